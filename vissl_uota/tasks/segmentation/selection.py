"""Choosing between a segmenter's probe and its finetuned copy, and saying how well it does."""

from vissl_uota import console
from vissl_uota.errors import how_many
from vissl_uota.evaluation.frozen_maps import FrozenMaps
from vissl_uota.evaluation.mask_probe import MaskProbe
from vissl_uota.evaluation.mask_scores import area_figures, paired_gain
from vissl_uota.evaluation.mask_trials import folds
from vissl_uota.tasks.finetuning import has_diverged
from vissl_uota.tasks.segmentation.mask_roles import MaskRoles
from vissl_uota.tasks.segmentation.scoring import figures_of, measure_areas
from vissl_uota.tasks.task_model import TaskModel

_MOST_CROSS_VALIDATED = 50


def better_of(probe: TaskModel, tuned: TaskModel, roles: MaskRoles) -> TaskModel:
    """Return the finetuned segmenter, unless it diverged or the probe is clearly better on val.

    Only a lead beyond the paired interval counts, so the choice hardly flatters the score.
    """
    if has_diverged(tuned):
        console.warn("Finetuning diverged, so the probe is kept.")
        tuned = probe
    if not roles.val:
        _say_untested(probe, roles)
        return tuned
    classes, of_probe = roles.val.legend.classes, measure_areas(probe, roles.val)
    of_tuned = of_probe if tuned is probe else measure_areas(tuned, roles.val)
    before, after = (figures_of(each, classes) for each in (of_probe, of_tuned))
    tested = how_many(after["val_images"], "held-out image")
    console.say(
        f"On {tested}, the probe's mIoU is {before['miou']:.1f} ± "
        f"{before['miou_interval']:.1f}. Finetuned, it is {after['miou']:.1f} ± "
        f"{after['miou_interval']:.1f}."
    )
    gain, margin = paired_gain(of_probe[None], of_tuned[None])
    if gain < -margin:
        console.say("The probe is kept.")
        tuned, after = probe, before
    ious = after["iou"].items()
    console.table(["class", "IoU"], [[name, f"{iou:.1f}"] for name, iou in ious if iou is not None])
    return tuned


def _say_untested(probe: TaskModel, roles: MaskRoles) -> None:
    """Cross-validating the finetuning would take five times as long, so a probe stands in."""
    console.say("It is not tested, because the data has no val split with masks.")
    masked = roles.train.only(
        range(0, len(roles.train), -(-len(roles.train) // _MOST_CROSS_VALIDATED))
    )
    if len(masked) > 1 and not probe.finetuned:
        classes = masked.legend.classes
        tester = MaskProbe(FrozenMaps.of(probe.pretrained), len(classes))
        counts = tester.run(folds(len(masked)), masked, masked).sum(0, keepdim=True)
        figures = area_figures(counts, classes, per_class=False)
        console.say(
            f"As a guide, a probe without finetuning has an mIoU of {figures['miou']:.1f} ± "
            f"{figures['miou_interval']:.1f} in cross-validation on {len(masked)} of the masks."
        )
