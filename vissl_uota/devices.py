"""What this machine can compute with: its cores, their number formats, and GPUs that work.

PyTorch is imported late, since running an ONNX file needs only the cores.
"""

from __future__ import annotations

import re
import warnings
from pathlib import Path
from typing import TYPE_CHECKING

import joblib

from vissl_uota import console

if TYPE_CHECKING:
    import torch

_INSTALL = "https://pytorch.org/get-started/locally lists the builds"


def core_count() -> int:
    """Return how many cores this process may use, within its affinity and its CPU quota."""
    return joblib.cpu_count()


def cpu_has_bfloat16() -> bool:
    """Return whether the CPU has native bfloat16. Emulated, it is far slower than float32."""
    processors = Path("/proc/cpuinfo")
    return processors.exists() and bool(re.search("(avx512|amx)_bf16", processors.read_text()))


def gpu_fault(count: int) -> str | None:
    """Return why the first `count` GPUs cannot be used and what to do, or None if they can.

    No CUDA context is made, so a launcher that asks takes no memory from its ranks.
    """
    import torch

    build = f"PyTorch {torch.__version__}"
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # PyTorch's own words for the same faults
            torch.cuda.init()
    except RuntimeError as problem:
        cause = str(problem).split(". ")[0].rstrip(".")
        return (
            f"{build}, built for CUDA {torch.version.cuda}, cannot start the GPU: {cause}. Update "
            "the NVIDIA driver, or install a PyTorch for the CUDA version that `nvidia-smi` shows "
            f"({_INSTALL})."
        )
    kernels = re.findall(r"(sm|compute)_(\d+)(\d)", " ".join(torch.cuda.get_arch_list()))
    for index in range(count if kernels else 0):  # a ROCm build names none in this form
        major, minor = torch.cuda.get_device_capability(index)
        # A binary runs on later GPUs of its generation, and PTX on all later GPUs.
        older = (kernel for kernel in kernels if (int(kernel[1]), int(kernel[2])) <= (major, minor))
        if not any(kind != "sm" or int(generation) == major for kind, generation, _ in older):
            return (
                f"{build} has no kernels for GPU {index}, {torch.cuda.get_device_name(index)} "
                f"(sm_{major}{minor}), only for {', '.join(torch.cuda.get_arch_list())}. Install a "
                f"PyTorch for another CUDA version, an older one for an older GPU ({_INSTALL}), or "
                "choose other GPUs with CUDA_VISIBLE_DEVICES."
            )
    return None


def no_gpu_cause() -> str:
    """Return a sentence on why PyTorch finds no GPU, to append to a message, or ""."""
    import torch

    if torch.backends.cuda.is_built():
        return ""
    return f" This PyTorch, {torch.__version__}, is a build without CUDA ({_INSTALL})."


def best_device() -> torch.device:
    """Return the first GPU if it works, and otherwise the CPU."""
    import torch

    if not torch.cuda.device_count():
        return torch.device("cpu")
    if fault := gpu_fault(1):
        console.warn(f"{fault} Going on with the CPU.")
    return torch.device("cpu" if fault else "cuda")
