"""Gives a method its turns within the step: momentum encoder, queue, prototypes, clean images."""

from vissl_uota.hooks.base import Hook, Task


class MethodHook(Hook):
    def on_forward(self, task: Task) -> None:
        sample = task.last_batch.sample
        task.loss.before_loss(task.base_model, sample["input"], task.iteration)
        if "clean" in sample:
            task.loss.embed_clean(task.base_model, sample["clean"])

    def on_update(self, task: Task) -> None:
        task.loss.after_update(task.base_model, task.where)
