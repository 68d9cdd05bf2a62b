"""Adding images to a list that are to get masks, and saying where those belong."""

from vissl_uota import console
from vissl_uota.data.masks import find_masks, has_masks
from vissl_uota.errors import UsageError
from vissl_uota.labelling.origin import short_path
from vissl_uota.labelling.patch_picker import PatchPicker


class MaskPicker(PatchPicker):
    """Picks the images to draw masks for."""

    def add_images_with_masks(self) -> int:
        """List the images that have masks already, so that `segment` learns from them too.

        Where all have one, as in a published data set, the choice is made among them instead.
        """
        if not has_masks(self._given):
            return 0
        try:
            known = find_masks(self._given)
        except UsageError as reason:
            console.warn(f"The masks that there are do not inform the choice: {reason}")
            return 0
        if not known.without_masks:
            console.note("All of the images have masks already, so some of those are chosen.")
            return 0
        before = len(self._labels.read()[0])
        self._labels.add(known.train.images, "train")
        return len(self._labels.read()[0]) - before

    def where_masks_belong(self) -> str:
        """Say how to name and save a mask, with the list's last image as an example."""
        images = self._labels.read()[1]
        image = images.path(len(images) - 1).resolve()
        mask = image.with_name(f"{image.stem}_mask.png")
        if image.parent.name == "images":
            mask = image.parent.with_name("masks") / f"{image.stem}.png"
        if mask.exists():
            return f"Keep the masks that there are, such as {short_path(mask)}."
        return (
            "Draw a mask for each, as a PNG of the image's size with a value or a colour for each "
            f"class. Save that of {short_path(image)} as {short_path(mask)}, and the others alike."
        )

    @property
    def next_command(self) -> str:
        """The `segment` command for this list, ready for a shell."""
        return self._origin.command("segment", self._labels.file, self._model, self._images)
