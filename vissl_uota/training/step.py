"""The train step. It runs VISSL's hooks at VISSL's moments, and never waits for the device."""

from random import Random

import torch

from vissl_uota.arbitration.ranks import rank
from vissl_uota.data.foreign import swap_local_crops
from vissl_uota.data.views.batch import image_rng
from vissl_uota.losses import UotaLoss
from vissl_uota.training.task import UotaTask

from vissl.trainer.train_steps import register_train_step
from vissl.trainer.train_steps.standard_train_step import LastBatchInfo, construct_sample_for_model


@register_train_step("uota_train_step")
def uota_train_step(task: UotaTask) -> UotaTask:
    sample = construct_sample_for_model(next(task.data_iterator), task)
    batch = task.last_batch = LastBatchInfo(sample=sample, target=sample["target"])
    _seed_step(task)
    if rate := task.config.DATA.FOREIGN_RATE:
        rng = Random(f"foreign/{task.config.SEED_VALUE}/{task.iteration}/{rank()}")
        sample["foreign"] = swap_local_crops(sample["input"], rate, rng)

    inputs = batch.sample["input"]
    if isinstance(task.loss, UotaLoss):
        inputs = [inputs[view] for view in task.loss.trained_views]
    # Ranks may have different numbers of test batches, so there they must not wait for each other.
    model = task.model if task.train else task.base_model
    mixed = task.autocast_dtype is not None
    with (
        torch.set_grad_enabled(task.train),
        torch.autocast(task.device.type, task.autocast_dtype, enabled=mixed),
    ):
        outputs = model(inputs)
        batch.model_output = outputs[0] if len(outputs) == 1 else outputs
        task.run_hooks("on_forward")
        loss = task.loss(batch.model_output, batch.target)
    batch.loss = loss.detach()
    _update_meters(task)
    task.run_hooks("on_loss_and_meter")
    if task.train:
        task.tally.add(batch.loss, getattr(task.loss, "weights", None))
        _descend(task, loss)
    return task


def _seed_step(task: UotaTask) -> None:
    """Dropout then depends only on seed, step and rank, and no checkpoint needs a generator."""
    seed = image_rng(task.config.SEED_VALUE, ~task.iteration, rank()).getrandbits(32)
    torch.default_generator.manual_seed(seed)
    if task.device.type == "cuda":
        torch.cuda.manual_seed(seed)


def _update_meters(task: UotaTask) -> None:
    if task.meters and (task.config.METERS.enable_training_meter or not task.train):
        output = task.last_batch.model_output
        scores = [
            x.detach().float().cpu() for x in (output if isinstance(output, list) else [output])
        ]
        for meter in task.meters:
            meter.update(scores, task.last_batch.target.cpu())


def _descend(task: UotaTask, loss: torch.Tensor) -> None:
    scaler = task.amp_grad_scaler
    task.optimizer.zero_grad()
    scaler.scale(loss).backward()
    scaler.unscale_(task.optimizer)  # clipping and LARC need the true gradients
    task.run_hooks("on_backward")
    scaler.step(task.optimizer, where=task.where)
    scaler.update()
    task.run_hooks("on_update")
    task.num_updates += task.get_global_batchsize()
