"""How the commands treat a kind of task: its labelled data, its scores and its predictions."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, Literal, NamedTuple, TypeAlias

from vissl_uota.data.collection import Collection
from vissl_uota.data.listing import ImageList

if TYPE_CHECKING:
    from torch import Tensor

    from vissl_uota.models.exported import Exported
    from vissl_uota.models.loading import Pretrained
    from vissl_uota.tasks.base import Task
    from vissl_uota.tasks.fitting import FitOptions
    from vissl_uota.tasks.task_model import TaskModel

Row = dict[str, Any]
Opened: TypeAlias = "Pretrained | Exported"
Scored: TypeAlias = "Pretrained | TaskModel | Exported"  # a `Pretrained` is only its backbone


class DataOptions(NamedTuple):
    """How the user has asked for labelled data to be read. None is not given.

    Attributes:
        split: The one to test on.
        classes: A file that lists the classes.
        ignore: The value of pixels that have no label.
    """

    split: str | None = None
    classes: Path | None = None
    ignore: int | None = None


class TrainingData(NamedTuple):
    """Labelled data that was found for fitting.

    Attributes:
        labelled: All of it, in the form that the workflow's `fit` takes.
        images: The training images, from which the intensity range is chosen.
        about: What was found, in words.
    """

    labelled: Any
    images: ImageList
    about: str


class EvalOptions(NamedTuple):
    """What the user has asked of `evaluate`, which explains these. Zero is not given.

    Attributes:
        costs: Returns each model's latency and file size, given the models as they were scored and
            the test images. With None, nothing is timed.
    """

    split: str | None = None
    intensity: Any = None
    tile: int = 0
    knn_only: bool = False
    shots: int = 0
    draws: int = 0
    per_class: bool = False
    costs: Callable[[Sequence[Scored], ImageList], list[Row]] | None = None

    @property
    def backbones_only(self) -> bool:
        """Whether a task model stands for its backbone."""
        return bool(self.shots or self.knn_only)


class Destination(NamedTuple):
    """Where predictions go.

    Attributes:
        output: Their file or folder, if they are to be written.
        draw: A folder for pictures of them, if any are wanted.
        inputs: The files and folders that are being read, and must not be overwritten.
        given: The data that the images are from, whose own ids the predictions may take.
        threshold: The score below which predictions are left out, or "auto" for the model's own.
    """

    output: Path | None = None
    draw: Path | None = None
    inputs: Sequence[Path] = ()
    given: Collection | None = None
    threshold: float | Literal["auto"] | None = None


class Workflow(ABC):
    """What fitting, `eval`, `predict` and `export` do for the tasks that name this workflow.

    Attributes:
        whole_image_outputs: If the ONNX file is made from `on_whole_images`, its outputs' names,
            each with its axes in words.
        takes_threshold: Whether `predict` heeds a `Destination`'s threshold.
    """

    whole_image_outputs: ClassVar[Mapping[str, str]] = {}
    takes_threshold: ClassVar[bool] = False

    @abstractmethod
    def find(self, task: type[Task], given: Collection, options: DataOptions) -> TrainingData:
        """Find the labelled images to learn from, and those to test on."""

    @abstractmethod
    def fit(
        self, task: type[Task], model: Pretrained, data: Any, options: FitOptions, progress: Path
    ) -> TaskModel:
        """Fit to what `find` has found. A long fit may keep its state in the file `progress`."""

    @abstractmethod
    def evaluate(
        self, models: Sequence[Opened], given: Collection, options: EvalOptions
    ) -> list[Row]:
        """Return each model's figures, all on the same images, from which none has learnt."""

    @abstractmethod
    def predict(self, model: TaskModel, images: ImageList, to: Destination) -> list[Row]:
        """Write and draw predictions as asked, and return a dict for each readable image."""

    @abstractmethod
    def as_text(self, model: TaskModel, images: ImageList) -> str:
        """Return predictions for the standard output, or refuse if they cannot be printed."""

    def as_text_for(self, model: TaskModel, images: ImageList, to: Destination) -> str:
        """Return `as_text`. Override it if the text depends on `to.given` or `to.threshold`."""
        return self.as_text(model, images)

    def on_whole_images(
        self, model: TaskModel, levels: Tensor, as_input: Callable[[Tensor], Tensor]
    ) -> tuple[Tensor, ...]:
        """Compute the `whole_image_outputs`, in operations that can be traced for any size.

        Args:
            levels: Images of one size, `[n, height, width, channels]`, from 0 to 255.
            as_input: Resizes and normalises such images, or parts of them, for the network.
        """
        raise NotImplementedError
