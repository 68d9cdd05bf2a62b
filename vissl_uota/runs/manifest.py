"""The manifest: what planning found out about a run, as opposed to what its config asks for.

It is saved as `manifest.json` and inside each checkpoint. The ranks read it, and planning starts
from it when the run resumes.
"""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, PlainSerializer, PlainValidator

from vissl_uota.data.preprocessing import Preprocessing
from vissl_uota.files import atomic_write

NAME = "manifest.json"
FORMAT_VERSION = 2  # of runs and of exports. migrations.py reads the earlier ones.


def _parsed(value: Preprocessing | dict[str, Any]) -> Preprocessing:
    return Preprocessing.from_json(json.dumps(value)) if isinstance(value, dict) else value


_Preprocessing = Annotated[Preprocessing, PlainValidator(_parsed), PlainSerializer(asdict)]


class _Facts(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class ImageSet(_Facts):
    """One list of images in the run's folder.

    Attributes:
        file: The list.
        root: The folder that its names are relative to.
        paths: Where the images were looked for, and `split` is the part that was taken.
        about: Which images these are, in words.
        fingerprint: Tells the same images again after they have moved. Empty if it is not known.
    """

    file: str
    root: str
    paths: list[str] = []
    split: str = ""
    about: str = ""
    fingerprint: str = ""


class NamedModel(_Facts):
    """The model that `model=` or `teacher=` named.

    Attributes:
        name: Its name on huggingface.co, or its absolute path. Empty for a bare `PARAMS_FILE`.
        path: The file or folder that it was read from.
        digest: Tells the same network again, wherever it is read from.
        about: A line for the console.
    """

    name: str = ""
    path: str
    digest: str = ""
    about: str = ""


class Start(NamedModel):
    """The weights that the run started from, with all that the recipe takes over from them.

    Attributes:
        trunk: The section `MODEL.TRUNK` that builds the model, if the recipe follows it.
        preprocessing: The model's own input, if the run's views follow it.
    """

    trunk: dict[str, Any] | None = None
    preprocessing: _Preprocessing | None = None


class PatchLayout(_Facts):
    """The grids of patch features that a teacher gives, each at its image's own aspect ratio.

    Attributes:
        stride: The side of a cell, in the pixels that the teacher is shown.
        box: The rows and columns under an image's largest view, as far as `cells` allows.
        cells: The most that one image has.
        window: The most cells along a side that the teacher is shown at once.
        channels: The width of a cell as the teacher gives it, and `components` as it is stored.
    """

    stride: int
    box: list[int]
    cells: int
    window: int
    channels: int
    components: int


class Teacher(NamedModel):
    """The teacher, which is shown images `size` pixels high and gives `width` features.

    With `patches`, that is the height of an image's largest view.
    """

    size: int
    width: int
    patches: PatchLayout | None = None


class SubjectSource(_Facts):
    """Where the maps come from that steer the crops.

    Attributes:
        kind: A value of `UOTA.SUBJECTS`, or "model" for maps that a run has made of its own
            features. Such maps are only ever read from the run's folder.
        first_epoch: The first steered epoch, counted from 0. None is never.
    """

    kind: Literal["teacher", "boxes", "center", "model"]
    first_epoch: int | None = 0
    boxes_digest: str = ""


class Request(_Facts):
    """What the run was asked for, before planning filled anything in. It resumes with this.

    Attributes:
        recipe: Tells the recipe from others. See `Recipe.identity`.
        data: The paths of `data=`.
        explicit: The dotted keys that the user set.
        settings: The whole config, so that later defaults and shipped recipes do not change it.
    """

    recipe: str
    data: list[str]
    explicit: list[str]
    settings: dict[str, Any] = Field(repr=False)


class Manifest(_Facts):
    """All that is known of a run beside its config. Planning fills it in step by step.

    Attributes:
        images: The lists under "TRAIN", "TEST" and "KNN", where the run has them.
        preprocessing: How the images are read. `Recipe.preprocessing` is the one to use.
        view_sizes: The height of each view of an image, in pixels.
        stage_rates: The share of the learning rate that each stage of the trunk takes.
        fitted: The `UOTA` keys that planning changed to keep the weights uneven, with their values.
        global_batch: The images of a step, which are taken in so many `passes`.
        resumed_from: The checkpoint that this launch goes on from. A new branch's is another run's.
        dataset_file: The pickle of a `Dataset` that was passed as the data, for this launch.
        local_copies: For each split that has one, the folder of this launch's copy of its images.
    """

    format_version: int = FORMAT_VERSION
    images: dict[str, ImageSet] = {}
    preprocessing: _Preprocessing | None = None
    view_sizes: list[int] = []
    start: Start | None = None
    stage_rates: list[float] = []
    teacher: Teacher | None = None
    subjects: SubjectSource | None = None
    fitted: dict[str, float | str] = {}
    global_batch: int | None = None
    passes: int = 1
    mixed_precision: bool | None = None
    resumed_from: str = ""
    dataset_file: str = ""
    local_copies: dict[str, str] = {}
    request: Request | None = None

    @classmethod
    def read(cls, folder: Path) -> "Manifest":
        """Read the run's `manifest.json`. If that is missing or damaged, nothing is known."""
        try:
            return cls(**json.loads((folder / NAME).read_bytes()))
        except (OSError, ValueError, TypeError):
            return cls()

    def write(self, folder: Path) -> None:
        """Save it as the run's `manifest.json`."""
        with atomic_write(folder / NAME) as file:
            file.write(json.dumps(self.model_dump(), indent=2).encode())
