"""A rank of two on a `cuda` device, on a machine without one.

Its tensors have devices, dtypes and strides but no values, so a read by the host fails. Autograd's
engine needs a real device, so a backward pass only leaves gradients of the right layout.
"""

import contextlib
from unittest import mock

import numpy as np
import torch
import torch.distributed as dist
from torch._subclasses.fake_tensor import FakeTensor, FakeTensorMode, unset_fake_temporarily
from torch.testing._internal.distributed.fake_pg import FakeStore
from torch.utils._python_dispatch import TorchDispatchMode
from torch.utils._pytree import tree_leaves

from vissl_uota.runs.image_tables import TeacherFeatures
from vissl_uota.runs.patch_table import PatchTable
from vissl_uota.vissl_ext.hooks.switch import UotaSwitchHook
from vissl_uota.vissl_ext.step import uota_train_step
from vissl_uota.vissl_ext.task import UotaTask

from vissl.config import AttrDict

aten = torch.ops.aten
_ONE_DTYPE = (aten.mm, aten.addmm, aten.bmm, aten.convolution, aten.linalg_solve_triangular)


class CudaRules(TorchDispatchMode):
    """What CUDA's kernels demand of their operands, and fake tensors do not check."""

    def __init__(self):
        super().__init__()
        self.seen, self.stepping = set(), False

    def __torch_dispatch__(self, operator, types, args=(), kwargs=None):
        if not any(map(_on_gpu, tree_leaves((args, kwargs)))):
            with unset_fake_temporarily():  # what stays on the host has values
                return operator(*args, **(kwargs or {}))
        name, kind = operator.overloadpacket.__name__, operator.overloadpacket
        tensors = [each for each in args if isinstance(each, torch.Tensor)]
        self.seen |= {(name, each.dtype) for each in tensors[:1]}
        if kind in _ONE_DTYPE:
            assert len({each.dtype for each in tensors}) == 1, f"{name} of mixed dtypes"
        if name.startswith(("_foreach_", "_fused_")):
            _check_one_kernel(name, args)
        if kind is aten._to_copy and args[0].is_cuda:
            assert (kwargs.get("device") or args[0].device).type == "cuda", "a copy to the host"
        if kind is aten._to_copy and not args[0].is_cuda:
            assert kwargs.get("non_blocking") or not self.stepping, "a copy that waits"
            like = args[0].shape, args[0].stride()
            return torch.empty_strided(
                *like, dtype=kwargs.get("dtype", args[0].dtype), device="cuda"
            )
        if kind is aten.batch_norm_stats:
            return _statistics(args[0])
        if kind is aten.batch_norm_gather_stats_with_counts:
            images, _, _, running_mean, *_, counts = args
            expected = (images if running_mean is None else running_mean).dtype
            assert counts.dtype == expected, f"Expected counts to have type {expected}"
            return _statistics(images)
        if kind is aten.batch_norm_update_stats:
            return _statistics(args[0])
        if kind is aten._fused_sgd_:
            return None
        if kind is aten.batch_norm_elemt:
            return torch.empty_like(args[0])
        return operator(*args, **(kwargs or {}))


def _on_gpu(value):
    return isinstance(value, FakeTensor) or (
        isinstance(value, torch.device) and value.type == "cuda"
    )


def _statistics(images):
    return tuple(images.new_empty(images.shape[1], dtype=torch.float32) for _ in range(2))


def _check_one_kernel(name, args):
    """Otherwise a foreach call falls back to one kernel a tensor."""
    lists = [each for each in args if isinstance(each, list) and each and torch.is_tensor(each[0])]
    if name.startswith("_fused_adam"):
        lists.pop()  # the step counts
    assert len({(t.dtype, t.device) for each in lists for t in each}) == 1, name
    for together in zip(*lists, strict=True):
        assert len({_layout(each) for each in together}) == 1, f"{name} over unlike tensors"


def _layout(tensor):
    return tensor.shape, *(step for n, step in zip(tensor.shape, tensor.stride()) if n > 1)  # noqa: B905


def _move(module, function, recurse=True):
    """`Module._apply`, whose own swaps tensors in a way that fake ones do not allow."""
    for layer in module.modules():
        for table in (layer._parameters, layer._buffers):
            for name, old in table.items():
                if old is not None and (new := torch.no_grad()(function)(old)) is not old:
                    learns = table is layer._parameters
                    table[name] = torch.nn.Parameter(new, old.requires_grad) if learns else new
    return module


@contextlib.contextmanager
def pretended_gpu():
    answers = {
        "torch.cuda.is_available": True,
        "torch.cuda.is_bf16_supported": True,
        "torch.cuda.current_device": 0,
        "torch.cuda.manual_seed": None,
        "torch.cuda.get_rng_state": None,
        "torch.cuda.set_rng_state": None,
        "torch.cuda.manual_seed_all": None,
        # SyncBN then leaves out its own wait for the device, which docs/performance.md names.
        "torch.cuda.is_current_stream_capturing": True,
    }
    with contextlib.ExitStack() as stack:
        stack.enter_context(FakeTensorMode(allow_non_fake_inputs=True))
        for name, answer in answers.items():
            stack.enter_context(mock.patch(name, return_value=answer))
        stack.enter_context(mock.patch.object(torch.nn.Module, "_apply", _move))
        yield stack.enter_context(CudaRules())


def dry_run(recipe):
    """The first step of each epoch. Returns each step's weights, and the kernels run."""
    dist.init_process_group("fake", store=FakeStore(), rank=0, world_size=2)

    def backward(loss):
        assert loss.is_cuda and loss.requires_grad and loss.dtype == torch.float32
        for parameter in task.base_model.parameters():
            parameter.grad = torch.empty_like(parameter)

    weights, settings = [], recipe.settings
    try:
        with pretended_gpu() as rules, mock.patch.object(FakeTensor, "backward", backward):
            task = UotaTask.from_config(AttrDict(recipe.for_vissl()))
            task.set_hooks([UotaSwitchHook(settings.switch_epoch, settings.uota.lr_factor)])
            task.prepare()
            task.distributed_model = mock.MagicMock(side_effect=task.base_model)  # in place of DDP
            if settings.method.needs_teacher:
                images, width = len(task.datasets["train"]), recipe.manifest.teacher.width
                task.datasets["train"].teacher_features = TeacherFeatures(
                    recipe.folder, images, width
                )
                task.datasets["train"].teacher_features.write([np.ones((images, width))])
            if settings.learns_patches:
                table = PatchTable(recipe.folder, recipe.manifest.teacher)
                table.begin(np.zeros((), table.header_type))
                table.write(range(images), np.ones(images, table.row_type))
                task.datasets["train"].teacher_patches = table
            rules.stepping = True
            for epoch in range(settings.optimizer.num_epochs):
                task.train, task.phase_idx, task.train_phase_idx = True, epoch, epoch
                task.iteration = epoch * len(task.dataloaders["train"])
                task.recreate_data_iterator("train", epoch, False, epoch)
                task.run_hooks("on_phase_start")
                uota_train_step(task)
                weights.append(task.last_batch.outcome.weights)
    finally:
        dist.destroy_process_group()
    return weights, rules.seen
