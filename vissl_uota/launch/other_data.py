"""Comparing the images that a run began with to those that its data holds now."""

from collections.abc import Callable

from vissl_uota import console
from vissl_uota.config.recipe import Recipe
from vissl_uota.data.listing import ImageList
from vissl_uota.data.sources.cells import text_of
from vissl_uota.errors import UsageError
from vissl_uota.launch.labels import has_own_labels
from vissl_uota.launch.lists import Listing
from vissl_uota.runs import checkpoints


def check_same_data(
    recipe: Recipe, name: str, kept: Listing, list_again: Callable[[], Listing]
) -> None:
    """A finished run refuses data that has changed in place. A half-done one ends as it began.

    Args:
        name: TRAIN or TEST.
        kept: The run's own list of that split.
    """
    newest = checkpoints.newest(recipe.folder)[0]
    finished = newest is not None and checkpoints.is_final(newest)
    labelled = has_own_labels(recipe.settings.splits[name])
    try:
        change = _change(kept.images, list_again().images, labelled)
    except UsageError as refusal:
        if finished:
            raise
        change = f"A new run would be refused: {refusal}"
    if change and finished:
        raise UsageError(
            f"The run in {recipe.folder} is finished, and had {kept.about}. {change} To train on "
            f"the data as it is now, choose another output=. With model={recipe.folder}, the new "
            "run starts from this one's weights."
        )
    if change:
        console.warn(f"The run resumes on what it began with, {kept.about}. {change}")


def _change(old: ImageList, new: ImageList, labelled: bool) -> str:
    """A sentence, or nothing if they are the same."""
    before, after = (_labels_by_file(each, labelled) for each in (old, new))
    kinds = {
        "more": [file for file in after if file not in before],
        "fewer": [file for file in before if file not in after],
        "relabelled": [file for file, label in before.items() if after.get(file, label) != label],
    }
    parts = [f"{len(each):,} {kind} (such as {each[0]})" for kind, each in kinds.items() if each]
    return f"The data now gives other images: {' and '.join(parts)}." if parts else ""


def _labels_by_file(images: ImageList, labelled: bool) -> dict[str, str]:
    pairs = zip(images.files(), images.entries(), strict=True)
    return {file: text_of(entry.class_name) if labelled else "" for file, entry in pairs}
