"""What a task is: its labels, its head, its loss, its metric and the form of its predictions."""

from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import Any, ClassVar, NamedTuple, TypeVar

from torch import Tensor, nn

from vissl_uota.data.labels import with_labels_only
from vissl_uota.data.listing import ImageList
from vissl_uota.errors import UsageError, did_you_mean
from vissl_uota.models.backbone import Backbone, Features
from vissl_uota.tasks.workflow import Workflow


class Example(NamedTuple):
    """A labelled image, and the part of it that the network is shown.

    Attributes:
        path: The image's path.
        label: Its cell in a list's `label` column, or the name of its folder.
        box: The left, top, right and bottom of that part, as shares of the image's sides.
    """

    path: Path
    label: str
    box: tuple[float, float, float, float] = (0.0, 0.0, 1.0, 1.0)

    @classmethod
    def of(cls, images: ImageList, row: int) -> "Example":
        """Return the whole of one image of a list."""
        return cls(images.path(row), images.entry(row).class_name)


class Task(nn.Module):
    """The head of a task model, with the rules for fitting, scoring and applying it.

    A subclass builds its layers in `__init__(self, backbone, **settings)`. The settings and the
    state dict are saved in the task model's file.

    Attributes:
        name: The `task` field of that file. `register_task` sets it.
        columns: The names of the values that `prediction` returns.
        output_name: What an ONNX file calls its output.
        needs_maps: Whether `forward` reads feature maps, and not only the pooled features.
        joins_maps_of_tiles: Whether a task that needs maps can still read images in tiles.
        labels_are_classes: Whether the labels name classes, of which there must be two.
        learning_rate: AdamW's, while the head is fitted on the frozen backbone.
        tile_pooling: How the features of an image's tiles are joined, "mean" or "max".
        fitter: A procedure that takes the place of `fitting.fit`, with the same arguments.
        workflow: How the commands find, score and write this task's labels, if an image has more
            than one row of a table can hold. With one, only `forward` and `metadata` are needed.
    """

    name: ClassVar[str]
    columns: ClassVar[tuple[str, ...]] = ("value",)
    output_name: ClassVar[str] = "outputs"
    needs_maps: ClassVar[bool] = False
    joins_maps_of_tiles: ClassVar[bool] = False
    labels_are_classes: ClassVar[bool] = False
    learning_rate: ClassVar[float] = 1e-2
    fitter: ClassVar[Callable[..., Any] | None] = None
    workflow: ClassVar[Workflow | None] = None
    tile_pooling = "mean"

    def __init__(self, backbone: Backbone) -> None:
        super().__init__()

    @classmethod
    def labelled(cls, images: ImageList, place: str) -> ImageList:
        """Return those of `images` that have a label. `place` names them in a refusal."""
        return with_labels_only(images, place)

    @classmethod
    def settings_for(cls, examples: list[Example]) -> dict[str, Any]:
        """Return the keywords of `__init__` for these training images, as values of JSON."""
        return {}

    def check_test_labels(self, labels: list[str], model: str) -> None:
        """Refuse, or warn of, the distinct `labels` that `eval` is about to test `model` on."""

    def target(self, example: Example) -> Tensor:
        """Return what the network should give for one example."""
        raise NotImplementedError

    def pool(self, backbone: Backbone, images: Tensor) -> Tensor:
        """Return the `features.pooled` of `predictions` and `novelty`, which may be wider."""
        return backbone(images)

    def forward(self, features: Features) -> Tensor:
        """Turn the backbone's features of `n` images into outputs `[n, ...]`."""
        raise NotImplementedError

    def loss(self, outputs: Tensor, targets: Tensor) -> Tensor:
        """Return each image's loss, `[n]`, from the outputs and the stacked targets."""
        raise NotImplementedError

    def measure(self, outputs: Tensor, targets: Tensor) -> dict[str, Tensor]:
        """Return named values for each image, each `[n, ...]`, from which `score` is made.

        `eval` compares two models by the value "hit", from 0 to 1, if both have it.
        """
        return {"loss": self.loss(outputs, targets)}

    def score(self, measures: dict[str, Tensor], per_class: bool) -> dict[str, Any]:
        """Return the figures of `eval`, from all test images' measures. The default is means."""
        return {name: round(values.double().mean().item(), 4) for name, values in measures.items()}

    def decode(self, outputs: Tensor) -> Tensor:
        """Turn outputs into what `predict` and an ONNX file give, such as probabilities."""
        return outputs

    def prediction(self, decoded: Tensor) -> tuple[Any, ...]:
        """Return a value for each of `columns`, from one image's decoded output."""
        return tuple(decoded.flatten().tolist())

    def predictions(self, features: Features) -> list[tuple[Any, ...]]:
        """Return each image's `prediction`. Override it for a column that needs the features."""
        return [self.prediction(decoded) for decoded in self.decode(self(features)).cpu()]

    def why_no_novelty(self) -> str | None:
        """Return why this head gives no `novelty`, as a sentence. None if it gives one."""
        return f"The task {self.name} has none."

    def novelty(self, features: Features) -> Tensor:
        """Return how unlike the training images each is, `[n]`. Above 0.5, it is unknown."""
        raise NotImplementedError

    def metadata(self) -> dict[str, str]:
        """Return what a program needs to read the decoded output, for the files' metadata."""
        return {}


TASKS: dict[str, type[Task]] = {}
# Each is imported, and so registered, when it is first named.
_BUILT_IN = {
    "classifier": "vissl_uota.tasks.classification",
    "segmenter": "vissl_uota.tasks.segmentation.task",
    "detector": "vissl_uota.tasks.detection.task",
}
_Registered = TypeVar("_Registered", bound=type[Task])


def register_task(name: str) -> Callable[[_Registered], _Registered]:
    """Make a `Task` known by `name`, so that its models can be fitted and opened."""

    def register(task: _Registered) -> _Registered:
        home = TASKS[name].__module__ if name in TASKS else _BUILT_IN.get(name)
        if home not in (None, task.__module__):
            raise UsageError(f"The task {name} exists already. Register yours by another name.")
        task.name, TASKS[name] = name, task
        return task

    return register


def task_named(name: str) -> type[Task]:
    """Return a registered task. A file only names its task, and imports none but our own."""
    if name in _BUILT_IN:
        import_module(_BUILT_IN[name])
    if name not in TASKS:
        near = did_you_mean(str(name), TASKS.keys() | _BUILT_IN)
        raise UsageError(
            f"The task {name!r} is not known.{near} For a task of your "
            "own, import the module that registers it, and give its name to the Python API."
        )
    return TASKS[name]
