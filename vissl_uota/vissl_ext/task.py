"""VISSL's task, with this project's loader, optimisers and mixed precision."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import torch
from fvcore.common.param_scheduler import ParamScheduler
from torch import Tensor, nn

from vissl_uota.arbitration.ranks import global_sum
from vissl_uota.compat.patches import reading_checkpoints
from vissl_uota.config.recipe import Recipe
from vissl_uota.data.loader import BatchOrder, Collated, Loader, map_tensors
from vissl_uota.methods import Progress
from vissl_uota.models.depthwise import train_depthwise_in_float32
from vissl_uota.models.loading import initial_weights
from vissl_uota.runs import checkpoints, epochs, migrations
from vissl_uota.runs.epoch_figures import EpochFigures
from vissl_uota.vissl_ext.classy_optimizers import OPTIMIZERS, JumpingSchedule
from vissl_uota.vissl_ext.datasets import FastDataset, build_dataset
from vissl_uota.vissl_ext.losses import loss_of
from vissl_uota.vissl_ext.model import HostedNetwork, load_initial_weights
from vissl_uota.vissl_ext.parameters import in_stages, with_missed_parameters

from classy_vision.optim import ClassyOptimizer
from classy_vision.tasks import register_task
from vissl.config import AttrDict
from vissl.optimizers import get_optimizer_param_groups
from vissl.trainer import SelfSupervisionTask
from vissl.utils.env import get_machine_local_and_dist_rank


@register_task("uota_task")
class UotaTask(SelfSupervisionTask):
    """The state of a rank's training, which VISSL's trainer and our hooks share.

    Attributes:
        weighted: Whether the switch has come.
        figures: The current phase's figures.
        epoch_line: What hooks have found out about this epoch, for `epochs.jsonl`.
        broken: The images that could not be read in the whole run, with the reason.
        stopping: Whether the ranks have agreed to save and stop.
    """

    def __init__(self, config: AttrDict) -> None:
        self.recipe = Recipe.from_vissl(config.to_dict())
        self.settings, self.manifest = self.recipe.settings, self.recipe.manifest
        self.weighted = False
        super().__init__(config)
        self.figures = EpochFigures(self.device)
        self.epoch_line: epochs.Line = {}
        self.broken: dict[str, str] = {}
        self.stopping = False

    def set_amp_args(self) -> None:
        """Set up PyTorch's mixed precision, in place of apex's."""
        amp = self.settings.model.amp_params
        self.autocast_dtype = getattr(torch, amp.dtype) if amp.use_amp else None
        scaled = self.autocast_dtype is torch.float16
        self.amp_grad_scaler = torch.amp.GradScaler(self.device.type, enabled=scaled)

    def prepare(self, pin_memory: bool = False) -> "UotaTask":
        """Build the data, the model, the loss and the optimiser, and restore a checkpoint."""
        # All ranks start from the same network and queue, whatever the run's length.
        torch.manual_seed(self.settings.seed_value)
        if self.device.type == "cuda":
            torch.backends.cudnn.benchmark = not self.config.REPRODUCIBILITY.CUDDN_DETERMINISTIC
        with reading_checkpoints(checkpoints.read):
            super().prepare(pin_memory)
        if self.checkpoint is not None:
            self.broken = self.checkpoint["broken"]
            # VISSL holds the checkpoint for the whole run, and reads only its counters again.
            for restored in ("classy_state_dict", "loss"):
                self.checkpoint.pop(restored, None)
        if self.settings.model.compile:
            self.base_model.trunk.compile(dynamic=False)
            if self.settings.learns_patches:
                self.base_model.features = torch.compile(self.base_model.features, dynamic=False)
        return self

    def prepare_optimizer(self) -> None:
        """Group the parameters, and give each stage of the trunk its share of the rate."""
        model, cfg = self.base_model, self.config
        schedules, decay_norms = self.optimizer_schedulers, self.settings.optimizer.regularize_bn
        groups = get_optimizer_param_groups(model, cfg.MODEL, cfg.OPTIMIZER, schedules)
        groups = with_missed_parameters(groups, model, decay_norms)
        if rates := self.manifest.stage_rates:
            groups = in_stages(groups, model.trunk, rates)
        self.optimizer.set_param_groups(groups)

    def _set_classy_state(self, state: dict[str, Any]) -> None:
        saved = state["optimizer"]["optim"]
        if self.device.type == "cpu":  # the optimiser would keep these, and with them the file
            saved = map_tensors(Tensor.clone, saved)
        saved = migrations.upgrade_optimizer(saved, self.optimizer.optimizer.state_dict())
        super()._set_classy_state({**state, "optimizer": {"optim": saved}})

    def _build_model(self) -> nn.Module:
        model = super()._build_model()
        if self.autocast_dtype and self.device.type == "cpu":
            train_depthwise_in_float32(model)
        if self.settings.model.channels_last:
            model = model.to(memory_format=torch.channels_last)
        return model

    def _restore_model_weights(self, model: nn.Module) -> nn.Module:
        path = Path(self.settings.model.weights_init.params_file)
        load_initial_weights(model, *initial_weights(path), path)
        return model

    def _build_loss(self) -> nn.Module:
        if not self.settings.method:
            return super()._build_loss()
        self.network = HostedNetwork(self.base_model, self.autocast_dtype, self._run_model)
        loss = loss_of(self.recipe)
        loss.attach(self.network)
        return loss

    def _run_model(self, views: list[Tensor], **options: bool) -> Any:
        """A pass without gradients is no business of the other ranks."""
        return (self.model if torch.is_grad_enabled() else self.base_model)(views, **options)

    def _build_optimizer(self) -> ClassyOptimizer:
        settings = self.config.OPTIMIZER
        if settings.name in OPTIMIZERS:
            return OPTIMIZERS[settings.name].from_config(settings.to_dict())
        return super()._build_optimizer()

    def _build_optimizer_schedulers(self) -> dict[str, ParamScheduler]:
        schedules = super()._build_optimizer_schedulers()
        for name in ("lr", "lr_head"):
            shape = getattr(self.settings.optimizer.param_schedulers, name)
            schedules[name] = JumpingSchedule(schedules[name], shape.floor, shape.peak)
        return schedules

    def build_datasets(self, current_train_phase_idx: int = 0) -> tuple[dict[str, Any], Any]:
        """Return each split's data set, and the keys of its inputs and targets."""
        needs_clean = self.settings.uota.center == "clean" and not self.settings.distils
        datasets = {}
        for split in self.available_splits:
            clean_from = self.settings.switch_epoch if needs_clean and split == "TRAIN" else None
            datasets[split.lower()] = build_dataset(self.recipe, split, clean_from)
        limit, train = self.settings.data.cache_bytes, datasets.get("train")
        if limit and isinstance(train, FastDataset):
            train.start_cache(limit, local_rank=get_machine_local_and_dist_rank()[0])
        last = self.config.DATA[self.available_splits[-1]]
        return datasets, {"input": last.INPUT_KEY_NAMES, "target": last.TARGET_KEY_NAMES}

    def build_dataloaders(
        self, pin_memory: bool, current_train_phase_idx: int = 0
    ) -> dict[str, Loader]:
        """Return a loader for each split, whose order depends only on the seed and the epoch."""
        loaders, settings = {}, self.settings
        workers, start = settings.data.num_dataloader_workers, settings.multi_processing_method
        for split, dataset in self.datasets.items():
            per_rank, drop_last = dataset.settings.batchsize_per_replica, dataset.settings.drop_last
            seed, train = settings.seed_value, split == "train"
            each_step = settings.data.train.accumulation_steps if train else 1
            order = BatchOrder(len(dataset), per_rank, seed, train, drop_last, each_step)
            loaders[split] = Loader(dataset, order, self.device, workers, start, pin_memory)
        self._loaders = list(loaders.values())
        return loaders

    def recreate_data_iterator(
        self, phase_type: str, epoch: int, compute_start_iter: bool, train_phase_idx: int
    ) -> None:
        """Begin a phase. The place within an epoch follows from the step count alone."""
        loader = self.dataloaders[phase_type]
        self.figures, self.epoch_line = EpochFigures(self.device), {}
        if phase_type == "train":
            loader.order.epoch = train_phase_idx
            loader.order.first_step = self.iteration - train_phase_idx * len(loader)
            if loader.order.first_step > 0:
                self.figures.totals = dict(self.checkpoint["tally"])
        self.data_iterator: Iterator[Collated] = iter(loader)

    def pass_shares(self) -> list[float]:
        """The share of the coming step's images that each of its passes holds."""
        if not self.train:
            return [1.0]
        order = self.dataloaders["train"].order
        return order.shares(self.iteration % len(order))

    def get_global_batchsize(self) -> int:
        return self.dataloaders[self.phase_type].order.size

    @property
    def num_batches_per_phase(self) -> int:
        return len(self.dataloaders[self.phase_type])

    @property
    def where(self) -> float:
        """The share of all training steps that is done."""
        if "train" not in self.dataloaders:
            return 0.0
        return self.iteration / (self.num_train_phases * len(self.dataloaders["train"]))

    @property
    def progress(self) -> Progress:
        """How far training has come, as methods are told it."""
        return Progress(self.iteration, self.where)

    @property
    def learning_rate(self) -> float:
        """The rate of the last step."""
        return self.optimizer.param_groups[0]["lr"]

    def get_classy_state(self, deep_copy: bool = False) -> dict[str, Any]:
        """Return VISSL's state for a checkpoint, with that of the gradient scaler."""
        state = super().get_classy_state(deep_copy)
        if self.amp_grad_scaler.is_enabled():
            state["amp"] = self.amp_grad_scaler.state_dict()
        return state

    def wait_for_ranks(self) -> None:
        """Return once every rank has called this."""
        global_sum(torch.zeros(1, device=self.device)).item()

    def close(self) -> None:
        """End the loaders' workers."""
        for loader in getattr(self, "_loaders", ()):
            loader.close()
