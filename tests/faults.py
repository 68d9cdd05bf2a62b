"""Faults to plant in a command's own process, with `Command(prepare=...)`."""

import os
import resource
import signal
from functools import partial

import torch

from vissl_uota.vissl_ext.step import uota_train_step

from vissl.trainer.train_steps import TRAIN_STEP_REGISTRY


def _plant(step, action):
    def faulty(task):
        if task.iteration == step:
            action(task)
        return uota_train_step(task)

    TRAIN_STEP_REGISTRY["uota_train_step"] = faulty


def before_step(step, action, *arguments):
    return partial(_plant, step, partial(action, *arguments))


def signal_the_group(number, task):
    os.killpg(0, number)


def kill_in_the_next_save(task):
    def half_a_save(content, file):
        file.write(b"PK half a checkpoint")
        file.flush()
        os.kill(os.getpid(), signal.SIGKILL)

    torch.save = half_a_save


def fill_the_disk(task):
    """The kernel then refuses to let any file grow to a checkpoint's size."""
    signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (200_000, 200_000))


def spoil_the_weights(task):
    next(task.base_model.parameters()).data.fill_(torch.nan)


def note_peak_memory(file, task):
    file.write_text(str(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss))
