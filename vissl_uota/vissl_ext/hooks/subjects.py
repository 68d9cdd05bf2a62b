"""Maps each image's subject once, before the first epoch that is steered."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path

import torch

from vissl_uota import console
from vissl_uota.arbitration import subjects
from vissl_uota.arbitration.ranks import rank
from vissl_uota.data.boxes import Boxes
from vissl_uota.data.views.transforms import first_view_size
from vissl_uota.evaluation.subject_sources import BoxMaps, CenterMaps, FeatureMaps, ImageRows
from vissl_uota.runs.subject_maps import SubjectMaps
from vissl_uota.vissl_ext.hooks.passes import PassHook
from vissl_uota.vissl_ext.hooks.teacher import TeacherRows
from vissl_uota.vissl_ext.task import UotaTask


class SubjectHook(PassHook):
    title = "subject maps"

    def on_start(self, task: UotaTask) -> None:
        """The workers are told where the maps will be, and open them when they are due."""
        dataset, boxed = task.datasets["train"], task.settings.subject_source == "boxes"
        side = subjects.BOX_SIDE if boxed else subjects.SIDE
        dataset.maps = self._maps = SubjectMaps(Path(task.checkpoint_folder), len(dataset), side)
        self._due = True

    def on_phase_start(self, task: UotaTask) -> None:
        first, own = task.settings.steer_epoch or 0, task.settings.subject_source == "model"
        if not self._due or task.train_phase_idx < first:
            return
        self._due, begun = False, task.iteration > first * len(task.dataloaders["train"])
        if begun and not self.lacks(task, self._maps):
            return
        resumed = Path(task.settings.checkpoint.resume_file or "").parent == self._maps.file.parent
        if begun and resumed and own and rank() == 0:
            console.warn(
                f"{self._maps.file} is missing or damaged, so the subjects are mapped with the "
                "present weights, and not with those of the switch."
            )
        with _source(task) as source:
            self.fill(task, self._maps, source)
        if rank() == 0:
            share = self._maps.steerable_share(
                subjects.largest_subject(task.settings.subject_source)
            )
            console.say(
                f"About {share:.0%} of the images have a subject that crops are steered to."
            )


def _source(task: UotaTask) -> AbstractContextManager[ImageRows]:
    match task.settings.subject_source:
        case "teacher":
            return TeacherRows(task, maps=True).in_use()
        case "boxes":
            return nullcontext(BoxMaps(Boxes(Path(task.settings.uota.boxes or ""))))
        case "center":
            return nullcontext(CenterMaps())
    return _own_maps(task)


@contextmanager
def _own_maps(task: UotaTask) -> Iterator[ImageRows]:
    dataset, backbone = task.datasets["train"], task.network.backbone
    size = FeatureMaps.size_for(first_view_size(dataset.settings.transforms) or 224)
    modes = {layer: layer.training for layer in backbone.modules()}
    backbone.eval()
    with torch.compiler.set_stance("force_eager"):  # compiled layers would pass over the hooks
        yield FeatureMaps(backbone, size, dataset.normalization, task.device)
    for layer, mode in modes.items():
        layer.train(mode)
