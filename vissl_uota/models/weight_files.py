"""Reading weights files without running code from them."""

import argparse
import pickle
from collections import OrderedDict
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import torch
import yaml
from safetensors import safe_open
from torch import Tensor, nn

from vissl_uota.errors import UsageError
from vissl_uota.file_types import is_onnx
from vissl_uota.models.detectron2_names import from_detectron2
from vissl_uota.models.published import FoundBackbone, find_backbone
from vissl_uota.runs import migrations

Weights = Mapping[str, Tensor]
DESCRIPTION = "vissl_uota"  # where a plain state dict's `_metadata` has an export's description


class _Inert:
    """Stands for an object of a training script. It becomes a dict, and none of its code runs."""

    def __new__(cls, *_: object) -> Any:
        return OrderedDict()


# What training scripts commonly leave beside the tensors.
_BOOKKEEPING = {
    "builtins": "dict list int float str bool",
    "collections": "defaultdict",
    "easydict": "EasyDict",
    "lightning.fabric.utilities.data": "AttributeDict",
    "lightning.pytorch.utilities.parsing": "AttributeDict",
    "lightning_fabric.utilities.data": "AttributeDict",
    "mmengine.logging.history_buffer": "HistoryBuffer",
    "omegaconf.base": "ContainerMetadata Metadata",
    "omegaconf.dictconfig": "DictConfig",
    "omegaconf.listconfig": "ListConfig",
    "omegaconf.nodes": "AnyNode BooleanNode FloatNode IntegerNode StringNode",
    "pathlib": "PosixPath WindowsPath",
    "pathlib._local": "PosixPath WindowsPath",
    "pytorch_lightning.callbacks.model_checkpoint": "ModelCheckpoint",
    "pytorch_lightning.utilities.parsing": "AttributeDict",
    "typing": "Any",
    "yacs.config": "CfgNode",
}
_OF_NUMPY: list[Any] = [np.float64(0).__reduce__()[0], np.zeros(0).__reduce__()[0]]
_HARMLESS: list[Any] = [
    *(argparse.Namespace, np.dtype, np.ndarray, *_OF_NUMPY),
    *(type(np.dtype(kind)) for kind in (np.float64, np.float32, np.int64)),
    *((each, f"numpy.core.multiarray.{each.__name__}") for each in _OF_NUMPY),
    *((_Inert, f"{home}.{name}") for home, names in _BOOKKEEPING.items() for name in names.split()),
]


class _ArraysOnly(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> Any:
        if module.split(".")[0] == "numpy" and name in ("ndarray", "dtype", "_reconstruct"):
            return super().find_class(module, name)
        raise pickle.UnpicklingError(f"it holds a {module}.{name}")


class _Untagged(yaml.SafeLoader):
    """VISSL tags its own dict class in the config that it saves."""


_Untagged.add_multi_constructor("tag:yaml.org,2002:python/", lambda *_: None)


class WeightsFile:
    """A PyTorch file, a safetensors file or a detectron2 pickle, whatever its name."""

    def __init__(self, path: Path) -> None:
        self.path, self.content = path, _read(path)
        if {"image_size", "mean", "std"} <= self.description.keys():
            self.content = migrations.upgrade_export(self.content, path)
        elif self.vissl_state:
            self.content = migrations.upgrade_checkpoint(self.content, path)

    @property
    def vissl_state(self) -> dict[str, dict[str, Tensor]]:
        """The "trunk" and the "heads" of a checkpoint in VISSL's format, or nothing."""
        return self.content.get("classy_state_dict", {}).get("base_model", {}).get("model", {})

    @cached_property
    def vissl_config(self) -> dict[str, Any]:
        """Our checkpoints hold it. Stock VISSL leaves it beside them."""
        beside = self.path.with_name("train_config.yaml")
        if not self.vissl_state:
            return {}
        if "config" in self.content or not beside.exists():
            return self.content.get("config", {})
        stock = yaml.load(beside.read_bytes(), _Untagged)
        return stock if isinstance(stock, dict) and {"MODEL", "DATA"} <= stock.keys() else {}

    @property
    def description(self) -> Mapping[str, str]:
        """What one of our exports says of its backbone, or nothing."""
        return self.content if isinstance(self.content.get("architecture"), str) else {}

    def backbone(self) -> FoundBackbone:
        """Return the backbone's tensors, under the names of its plain module."""
        if trunk := self.vissl_state.get("trunk"):
            keys = (k.removeprefix("base_model.").removeprefix("_feature_blocks.") for k in trunk)
            return FoundBackbone(dict(zip(keys, trunk.values(), strict=True)))
        if "image_size" in self.description and "state_dict" in self.content:
            return FoundBackbone(self.content["state_dict"])
        found = find_backbone(self.content)
        if not found.weights:
            raise UsageError(f"{self.path} is not a checkpoint: it holds no weights.")
        if "stem.conv1.norm.weight" in found.weights:
            return FoundBackbone({from_detectron2(k): v for k, v in found.weights.items()})
        return found


def _read(path: Path) -> dict[str, Any]:
    if is_onnx(path) and path.exists():
        raise UsageError(
            f"{path} is an ONNX file, which only `eval`, `predict` and `embed` take. Pass the "
            "model that it was exported from."
        )
    try:
        with path.open("rb") as file:
            start = file.read(9)
            if start[8:] == b"{":
                with safe_open(path, "pt") as tensors:
                    weights = {key: tensors.get_tensor(key) for key in tensors.keys()}  # noqa: SIM118
                    return {**(tensors.metadata() or {}), "state_dict": weights}
            file.seek(0)
            if path.suffix == ".pkl":
                content = _ArraysOnly(file).load()
            else:
                with torch.serialization.safe_globals(_HARMLESS):
                    content = torch.load(file, map_location="cpu", weights_only=True)
        if description := getattr(content, "_metadata", {}).get(DESCRIPTION):
            return {**description, "state_dict": content}
        return dict(content)
    except (FileNotFoundError, PermissionError) as problem:
        raise UsageError(f"Cannot read {path}: {problem.strerror}.") from problem
    except Exception as problem:  # each reader has its own errors for foreign bytes
        raise UsageError(
            f"{path} is not a checkpoint that can be read as weights only: it is another kind of "
            "file, is damaged, or holds Python objects."
        ) from problem


def load_strictly(network: nn.Module, weights: Weights, source: Path) -> None:
    """Fill every tensor of `network`, or name those that are missing or of another shape."""
    wanted = network.state_dict()
    stems = {key.split(".")[0] for key in wanted}
    needed = (key for key in wanted if not key.endswith("num_batches_tracked"))
    faults = [f"{key} is missing" for key in needed if key not in weights]
    for key, value in weights.items():
        if key in wanted and value.shape != wanted[key].shape:
            faults.append(f"{key} has the shape {list(value.shape)}, not {list(wanted[key].shape)}")
        elif key not in wanted and key.split(".")[0] in stems - {"head", "classifier"}:
            faults.append(f"{key} has no place in it")  # the weights are of a deeper network
    if faults:
        more = f"; and {len(faults) - 4} more" if len(faults) > 4 else ""
        raise UsageError(f"{source} does not fit the backbone: {'; '.join(faults[:4])}{more}.")
    network.load_state_dict({key: weights.get(key, value) for key, value in wanted.items()})
