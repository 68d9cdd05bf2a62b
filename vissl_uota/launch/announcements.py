"""What the console says before a run starts, and after it has ended."""

import shlex
from pathlib import Path

import numpy as np
import torch

from vissl_uota import console
from vissl_uota.arbitration.arbiter import Arbiter
from vissl_uota.config.recipe import Recipe
from vissl_uota.data.views.transforms import first_view_size
from vissl_uota.planning.images import training_images
from vissl_uota.planning.patches import table_bytes
from vissl_uota.planning.plan import RunPlan
from vissl_uota.runs.start_comparison import comparison_of


def announce(plan: RunPlan) -> None:
    """Print a labelled line for each thing that the user should check about the run."""
    recipe, settings, manifest = plan.recipe, plan.recipe.settings, plan.recipe.manifest
    rows = {"Recipe": _summary(recipe), "Machine": _machine(recipe), "Rate": plan.learning_rate}
    if rates := manifest.stage_rates:
        rows["Rate"] += f"; the trunk takes {rates[0]:.2g} to {rates[-1]:.2g} of it, by depth"
    if listing := plan.listings.get("TRAIN"):
        used = training_images(recipe, listing.images)
        limited = f"{used:,} of " if used < len(listing.images) else ""
        rows["Data"] = f"{limited}{listing.about}; {settings.data.view_pipeline} pipeline"
    if listing := plan.listings.get("TEST"):
        rows["Tested"] = listing.about
    if (pixels := recipe.preprocessing).ranges or pixels.channels != 3:
        scaled = f", black to white is {pixels.describe_ranges()}" if pixels.ranges else ""
        rows["Pixels"] = f"{pixels.channels} channel(s){scaled}"
    if start := manifest.start:
        rows["Start"] = start.about or start.path
    if teacher := manifest.teacher:
        about = "the starting model" if start and start.digest == teacher.digest else teacher.about
        rows["Teacher"] = f"{about}, shown {teacher.size} pixels"
        if teacher.patches:
            images = training_images(recipe, plan.listings["TRAIN"].images)
            rows["Patches"] = (
                f"up to {teacher.patches.cells:,} an image, as {teacher.patches.components} "
                f"components; {table_bytes(recipe, images) / 1e6:,.1f} MB of the run's disk"
            )
    if (switch := settings.switch_epoch) is not None:
        rows["UOTA"] = f"from epoch {switch + 1}, {Arbiter(settings=settings.uota).describe()}"
    if recipe.subject_source:
        rows["Steer"] = recipe.steering_in_words
    if settings.data.foreign_rate:
        rows["Foreign"] = f"{settings.data.foreign_rate:.0%} of local crops show another image"
    rows["Output"] = f"{plan.folder}"
    if recipe.resumes:
        rows["Output"] += f", resuming from {Path(manifest.resumed_from).name}"
    elif manifest.resumed_from:
        rows["Output"] += f", branching from {manifest.resumed_from}"
    for label, text in rows.items():
        console.say(f"{label:<8} {text}")


def say_whether_it_helped(recipe: Recipe) -> None:
    """Compare a finished run with its starting weights, or print the command that would."""
    settings, comparison = recipe.settings, comparison_of(recipe.folder)
    if comparison and comparison.epochs == settings.optimizer.num_epochs:
        level, headline, detail = comparison.verdict()
        console.say(f"{headline}: {detail}", {"good": "green", "bad": "red"}.get(level, "yellow"))
    elif (start := recipe.manifest.start) and not settings.test_model:
        # The starting model must see the images as the run does.
        pixels, size = recipe.preprocessing, first_view_size(settings.data.train.transforms)
        limits = [np.format_float_positional(each, trim="-") for each in np.ravel(pixels.ranges)]
        words = [start.name or start.path, recipe.folder, "--data", "LABELLED"]
        words += ["--size", size] if size else []
        words += ["--tile", pixels.tile] if pixels.tile else []
        words += ["--range", *limits] if limits else []
        console.say(f"To learn whether it helped: vissl-uota eval {shlex.join(map(str, words))}")


def _summary(recipe: Recipe) -> str:
    settings, trunk = recipe.settings, recipe.settings.model.trunk
    method = (settings.method and settings.method.title) or settings.loss.name
    names = {"timm": trunk.timm.name, "resnet": f"resnet{recipe['MODEL.TRUNK.RESNETS.DEPTH']}"}
    size = first_view_size(settings.data.train.transforms)
    passes = settings.data.train.accumulation_steps
    return (
        f"{recipe.name}: {method}{'+UOTA' if settings.uota.enabled else ''}, "
        f"{names.get(trunk.name, trunk.name)}{f' at {size} pixels' if size else ''}, "
        f"{settings.optimizer.num_epochs} epoch(s), global batch {settings.global_batch}"
        f"{f' in {passes} passes of {settings.pass_batch}' if passes > 1 else ''}"
    )


def _machine(recipe: Recipe) -> str:
    settings, amp = recipe.settings, recipe.settings.model.amp_params
    where = f"CPU, {settings.ranks} process(es) of {settings.machine.num_threads} thread(s)"
    if settings.on_gpu:
        where = f"{settings.ranks} x {torch.cuda.get_device_name()}"
    return f"{where}, {amp.dtype if amp.use_amp else 'float32'}"
