"""Fitting a segmenter: a probe, which is then finetuned on the masks and on unlabelled images."""

import copy
import hashlib
from pathlib import Path

import torch

from vissl_uota import console
from vissl_uota.data.listing import ImageList
from vissl_uota.data.masks import MaskData
from vissl_uota.errors import first_few
from vissl_uota.models.loading import Pretrained
from vissl_uota.tasks.base import Task
from vissl_uota.tasks.fitting import FitOptions
from vissl_uota.tasks.progress_file import ProgressFile
from vissl_uota.tasks.segmentation.finetuning import finetune_segmenter, step_count
from vissl_uota.tasks.segmentation.input_size import sized_for
from vissl_uota.tasks.segmentation.mask_roles import MaskRoles
from vissl_uota.tasks.segmentation.probing import start_as_probe
from vissl_uota.tasks.segmentation.pseudo_labels import pseudo_labelled, teachers_probe
from vissl_uota.tasks.segmentation.samples import Samples, labelled_samples
from vissl_uota.tasks.segmentation.selection import better_of
from vissl_uota.tasks.task_model import TaskModel
from vissl_uota.teachers.stored_patches import StoredPatches


def fit_segmenter(
    task: type[Task], model: Pretrained, data: MaskData, options: FitOptions, progress: Path
) -> TaskModel:
    """Return the segmenter, and print how well it does. `progress` keeps its state meanwhile."""
    model = sized_for(model, data.train, options.size_given)
    roles = MaskRoles.of(model, data, options.shots)
    pieces, labelled = labelled_samples(roles.train)
    classes, shape = data.legend.classes, model.preprocessing.shape
    if unseen := [name for n, name in enumerate(classes) if not labelled.areas[n]]:
        console.note(
            f"No training mask shows the class(es) {first_few(unseen)}, so it will find none."
        )
    torch.manual_seed(0)
    settings = {"legend": data.legend.as_json(), "shape": list(shape)}
    probe = TaskModel(model, task, settings, torch.from_numpy(roles.digests))
    start_as_probe(probe, labelled)
    unlabelled = _pseudo_labelled(model, roles, options, pieces, labelled)

    steps = step_count(labelled, unlabelled, options.epochs)
    kind = "tiles" if model.preprocessing.tile else "images"
    more = f" and {len(unlabelled):,} {kind} that the teacher has labelled" if unlabelled else ""
    console.say(
        f"Finetuning at {shape[1]} x {shape[0]} pixels for {steps:,} step(s), on "
        f"{len(roles.train):,} mask(s){more}."
    )
    tuned = copy.deepcopy(probe, {id(model.file): model.file})
    saved = ProgressFile(progress, _identity(probe, steps, labelled, unlabelled))
    finetune_segmenter(tuned, labelled, unlabelled, steps, saved)
    return better_of(probe, tuned, roles)


def _pseudo_labelled(
    model: Pretrained, roles: MaskRoles, options: FitOptions, pieces: ImageList, labelled: Samples
) -> Samples | None:
    """Return the unlabelled images with the teacher's answers, if there are both."""
    if not (teacher := StoredPatches.of(model)):
        if isinstance(options.unlabelled, ImageList):
            console.warn(
                f"The unlabelled images are not used, because {model.name} has no teacher to "
                "label them. Train pretrain/distil_dense_uota on them, and pass that run's folder."
            )
        return None
    if not (images := roles.unlabelled(model, options)):
        return None
    probe = teachers_probe(teacher, pieces, labelled, len(roles.train.legend.classes))
    return pseudo_labelled(teacher, probe, images) if probe else None


def _identity(probe: TaskModel, steps: int, labelled: Samples, unlabelled: Samples | None) -> str:
    """Hash all that finetuning depends on. Pseudo-labels follow from it, but for their rounding."""
    model = probe.pretrained
    facts = model.digest(), bool(model.pyramid), model.preprocessing, probe.settings, steps
    total = hashlib.sha256(repr(facts).encode())
    for array in (labelled.pixels, labelled.targets, *([unlabelled.pixels] if unlabelled else [])):
        total.update(array.data)
    return total.hexdigest()
