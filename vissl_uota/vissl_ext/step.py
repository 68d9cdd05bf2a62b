"""The train step. It runs VISSL's hooks at VISSL's moments, and never waits for the device."""

from contextlib import nullcontext
from random import Random

import torch

from vissl_uota.arbitration.ranks import rank, world_size
from vissl_uota.data.foreign import local_views, swap_local_crops
from vissl_uota.data.views.batch import image_rng
from vissl_uota.methods import Batch
from vissl_uota.vissl_ext.losses import UotaLoss
from vissl_uota.vissl_ext.task import UotaTask

from vissl.trainer.train_steps import register_train_step
from vissl.trainer.train_steps.standard_train_step import LastBatchInfo, construct_sample_for_model


@register_train_step("uota_train_step")
def uota_train_step(task: UotaTask) -> UotaTask:
    """Take one step: a forward and a backward pass for each part of the batch, then an update."""
    shares = task.pass_shares()
    if task.train:
        task.optimizer.zero_grad()
    for number, share in enumerate(shares):
        sample = construct_sample_for_model(next(task.data_iterator), task)
        task.last_batch = LastBatchInfo(sample=sample, target=sample["target"], outcome=None)
        # The ranks average their gradients once, in the last pass.
        alone = number + 1 < len(shares) and task.distributed_model is not None
        with task.distributed_model.no_sync() if alone else nullcontext():
            loss = _forward(task, part=number * world_size() + rank())
            if task.train:
                task.amp_grad_scaler.scale(loss * share).backward()
    if task.train:
        _descend(task)
    return task


def _forward(task: UotaTask, part: int) -> torch.Tensor:
    """The loss of the last batch, which is that `part` of the step's global batch."""
    _seed_part(task, part)
    loss = _loss_of_a_method(task, part) if isinstance(task.loss, UotaLoss) else _vissls_loss(task)
    task.last_batch.loss = loss.detach()
    task.run_hooks("on_loss_and_meter")
    return loss


def _loss_of_a_method(task: UotaTask, part: int) -> torch.Tensor:
    sample = task.last_batch.sample
    views, geometry, foreign = sample["input"], sample.get("geometry"), None
    if rate := task.settings.data.foreign_rate:
        rng = Random(f"foreign/{task.settings.seed_value}/{task.iteration}/{part}")
        foreign = swap_local_crops(views, rate, rng, geometry)
    features, patches = sample.get("teacher_features"), sample.get("teacher_patches")
    batch = Batch(views, sample.get("clean"), foreign, features, geometry, patches)
    outcome = task.last_batch.outcome = task.loss(task.network, batch, task.progress, task.weighted)
    task.run_hooks("on_forward")
    task.figures.add(outcome.loss.detach(), outcome.weights)
    if outcome.weights is not None and foreign is not None:
        # Global crops are never foreign, and would reward weights that only know the size.
        by_view = dict(zip(task.loss.objective.method.trained_views, outcome.weights, strict=True))
        local = [v for v in local_views([each.shape[-1] for each in views]) if v in by_view]
        task.figures.add_ranking(*(torch.stack([x[v] for v in local]) for x in (by_view, foreign)))
    return outcome.loss


def _vissls_loss(task: UotaTask) -> torch.Tensor:
    # Ranks may have different numbers of test batches, so there they must not wait for each other.
    batch, model = task.last_batch, task.model if task.train else task.base_model
    precision = torch.autocast(task.device.type, task.autocast_dtype, bool(task.autocast_dtype))
    with torch.set_grad_enabled(task.train), precision:
        outputs = model(batch.sample["input"])
        batch.model_output = outputs[0] if len(outputs) == 1 else outputs
        task.run_hooks("on_forward")
        loss = task.loss(batch.model_output, batch.target)
    if task.train:
        task.figures.add(loss.detach(), None)
    _update_meters(task)
    return loss


def _seed_part(task: UotaTask, part: int) -> None:
    """Dropout then depends only on seed, step and part, and no checkpoint needs a generator."""
    seed = image_rng(task.settings.seed_value, ~task.iteration, part).getrandbits(32)
    torch.default_generator.manual_seed(seed)
    if task.device.type == "cuda":
        torch.cuda.manual_seed(seed)


def _update_meters(task: UotaTask) -> None:
    if task.meters and (task.config.METERS.enable_training_meter or not task.train):
        output = task.last_batch.model_output
        outputs = output if isinstance(output, list) else [output]
        scores = [each.detach().float().cpu() for each in outputs]
        for meter in task.meters:
            meter.update(scores, task.last_batch.target.cpu())


def _descend(task: UotaTask) -> None:
    scaler = task.amp_grad_scaler
    scaler.unscale_(task.optimizer)  # clipping and LARC need the true gradients
    task.run_hooks("on_backward")
    scaler.step(task.optimizer, where=task.where)
    scaler.update()
    if isinstance(task.loss, UotaLoss):
        task.loss.objective.after_step(task.network, task.progress)
    task.run_hooks("on_update")
    task.num_updates += task.get_global_batchsize()
