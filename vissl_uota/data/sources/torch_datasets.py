"""Torch Datasets, and any other sequence of images, for the Python API.

PyTorch is imported late, since files are read without it.
"""

import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import cloudpickle
import numpy as np
from PIL import Image

from vissl_uota.data.raw import refuse_oversize
from vissl_uota.data.sources.columns import cell_text
from vissl_uota.data.sources.conventions import column_for, stated_split
from vissl_uota.data.sources.entries import Entry
from vissl_uota.errors import UsageError, as_usage_error


class TorchDatasets:
    """A torch Dataset that was passed as data, or a dict with one for each split.

    Args:
        given: The Dataset or the dict.
        file: Its pickled copy, which a run's processes load. It is never in the run's folder, from
            which no code may be loaded.
    """

    def __init__(self, given: Any, file: Path | None = None) -> None:
        import torch

        self.given, self.file = given, file
        self._named = dict(given) if isinstance(given, Mapping) else {"dataset": given}
        for each in self._named.values() or [given]:
            sized = hasattr(each, "__len__") and hasattr(each, "__getitem__")
            if not sized or isinstance(each, str | bytes | torch.utils.data.IterableDataset):
                raise UsageError(
                    f"Cannot read data from a {type(each).__name__}. Pass a path, a list of paths, "
                    "or a Dataset that has a length and an index."
                )
            if not len(each):
                raise UsageError(f"The {type(each).__name__} that was passed as data is empty.")

    def __str__(self) -> str:
        return f"the {type(next(iter(self._named.values()))).__name__}"

    def __reduce__(self) -> tuple[Any, ...]:
        return (TorchDatasets.load, (self.file,)) if self.file else (TorchDatasets, (self.given,))

    @classmethod
    def load(cls, file: Path) -> "TorchDatasets":
        """Load the copy that `for_other_processes` has written."""
        return cls(cloudpickle.loads(file.read_bytes()), file)

    @contextmanager
    def for_other_processes(self) -> Iterator["TorchDatasets"]:
        """Pickle the Datasets to a temporary file, with any class from a script or a notebook."""
        with tempfile.NamedTemporaryFile(prefix="vissl-uota-") as file:
            # Each object has its own way of refusing to be pickled.
            with as_usage_error(f"Workers cannot be sent {self}", Exception):
                cloudpickle.dump(self.given, file)
            file.flush()
            yield TorchDatasets(self.given, Path(file.name))

    def entries(self, labelled: bool) -> Iterator[Entry]:
        """Yield an entry for each item. Labels may cost a pass, so they need `labelled`."""
        for name, dataset in self._named.items():
            split = stated_split(name, "In data") if isinstance(self.given, Mapping) else ""
            for index in range(len(dataset)):
                label = self._label(dataset, index) if labelled else ""
                entry = Entry("", label, split)
                yield entry.in_container(name, str(index), "item", f"{index} {name}")

    def image(self, address: str) -> Image.Image | np.ndarray:
        """Return the item at an entry's address as a PIL image, or `[height, width, channels]`."""
        import torch

        index, name = address.split(" ", 1)
        image = _image_and_label(self._named[name][int(index)])[0]
        if isinstance(image, Image.Image):
            return image
        if isinstance(image, torch.Tensor):
            image = image.detach().cpu().movedim(0, -1) if image.ndim == 3 else image.detach().cpu()
            levels = image * 255.0
            # What ToTensor made of a picture is that picture.
            if image.is_floating_point() and levels.allclose(levels.round().clamp(0, 255), 0, 1e-3):
                image = levels.round().byte()
        values = np.asarray(image)
        if values.ndim not in (2, 3) or values.dtype.kind not in "uif":
            raise ValueError(f"it is an array of {values.dtype} with the shape {values.shape}")
        values = np.atleast_3d(values)
        refuse_oversize(values.shape[0] * values.shape[1], values.shape[2])
        return values

    @staticmethod
    def _label(dataset: Any, index: int) -> str:
        """Return an item's class, using `targets`, `classes` or `features` where they exist."""
        import torch

        targets = getattr(dataset, "targets", None)
        if targets is not None and len(targets) == len(dataset):
            label = targets[index]
        else:
            label = _image_and_label(dataset[index])[1]
        label = label.item() if getattr(label, "ndim", 1) == 0 else label
        label = int(label) if isinstance(label, float) and label.is_integer() else label
        while isinstance(dataset, torch.utils.data.Subset):
            dataset = dataset.dataset
        features = getattr(dataset, "features", None)
        feature = features.get("label") if isinstance(features, Mapping) else None
        classes = getattr(dataset, "classes", None) or getattr(feature, "names", ())
        if isinstance(label, int) and label in range(len(classes)):
            return str(classes[label])
        return cell_text(label) if isinstance(label, str | int) and label != -1 else ""


def _image_and_label(item: Any) -> tuple[Any, Any]:
    import torch

    image, label, kinds = item, None, Image.Image | np.ndarray | torch.Tensor
    if isinstance(item, Mapping):
        images = {key: each for key, each in item.items() if isinstance(each, kinds)}
        image = [*images.values(), None][column_for("path", list(images)) or 0]
        column = column_for("label", list(item))
        label = None if column is None else list(item.values())[column]
    elif isinstance(item, tuple | list):
        image, label = [*item, None, None][:2]
    if not isinstance(image, kinds):
        raise UsageError(
            f"An item of the Dataset is a {type(item).__name__} without an image. It must be a "
            "PIL image, an array or a tensor, alone, before its label, or in a dict."
        )
    return image, label
