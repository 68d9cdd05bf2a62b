"""The settings that this project reads, typed and bounded.

A field with a default is a key that it adds to VISSL's, and docs/configuration.md explains those.
A `_derived` field is filled in while a run is planned.
"""

import sys
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator, ConfigDict, Field, JsonValue, SkipValidation

from vissl_uota.arbitration.estimators import UotaSettings
from vissl_uota.config.extensions import import_extensions
from vissl_uota.data.reading import MAX_CHANNELS, Reading
from vissl_uota.data.survey import with_range
from vissl_uota.data.views.transforms import AnyTransform, first_view_aspect, first_view_size
from vissl_uota.methods import METHODS, Method
from vissl_uota.validation import (
    AtLeastMinusOne,
    BelowOne,
    Count,
    NonNegative,
    Positive,
    Section,
    Share,
    UpperSection,
    Whole,
    called,
)

# YAML reads a folder or a partition called 2024 as a number.
Text = Annotated[str, BeforeValidator(lambda v: str(v or "") if type(v) is int or not v else v)]
_Free = SkipValidation[JsonValue]  # arguments of others, whose numbers checks.py bounds
_OrAll = Annotated[Count | Literal[-1], called("a positive whole number, or -1")]


def _derived(default: JsonValue = None) -> Any:
    return Field(default, exclude=True)


def _a_range(value: JsonValue) -> JsonValue:
    with_range(Reading(), value)
    return value


class _Lower(Section):
    model_config = ConfigDict(extra="ignore")


class Split(UpperSection):
    data_sources: list[str]
    data_paths: list[Text]
    dataset_names: list[Text]
    label_sources: list[str]
    label_paths: list[Text]
    label_type: Literal["standard", "sample_index", "zero"]
    remove_img_path_prefix: Text
    new_img_path_prefix: Text
    batchsize_per_replica: Count
    drop_last: bool
    data_limit: _OrAll
    transforms: list[AnyTransform]
    collate_function: str
    collate_function_params: dict[str, _Free]
    copy_to_local_disk: bool
    copy_destination_dir: Text
    image_list: str | None = _derived()
    image_root: str | None = _derived()
    dataset_file: str | None = _derived()
    local_copy: str | None = _derived()

    @property
    def prefixes(self) -> tuple[str, str]:
        return self.remove_img_path_prefix, self.new_img_path_prefix


class HeldOutSplit(Split):
    split: Literal["auto", "train", "val", "test", "all"] = "auto"


class TrainSplit(Split):
    split: Literal["train", "val", "test", "all"] = "train"
    global_batch: Count | None = None
    accumulation_steps: Count = 1
    boxes_digest: str = _derived("")


class Data(UpperSection):
    train: TrainSplit
    test: HeldOutSplit
    num_dataloader_workers: Whole
    size: Count | None = None
    view_pipeline: Literal["auto", "vissl", "opencv", "device"] = "auto"
    foreign_rate: Share = 0.0
    cache_gb: NonNegative | None = None
    range: Annotated[_Free, AfterValidator(_a_range)] = "auto"
    channels: Annotated[int, Field(ge=1, le=MAX_CHANNELS)] | None = None
    tile: Annotated[int, Field(ge=8)] | None = None
    any_way_up: bool = False
    reading_text: str | None = Field(None, alias="READING", exclude=True)

    @property
    def cache_bytes(self) -> int:
        """Without the cache a tile costs its whole image, so only the disk limits theirs."""
        if self.cache_gb is None:
            return sys.maxsize if self.tile else 2 * 10**9
        return int(1e9 * self.cache_gb)

    @property
    def reading(self) -> Reading:
        """Until the images have been seen, what the settings alone say."""
        if self.reading_text:
            return Reading.stored(self.reading_text)
        aspect = first_view_aspect(self.train.transforms or self.test.transforms)
        return with_range(Reading(self.channels or 3, tile=self.tile, aspect=aspect), self.range)


class Timm(UpperSection):
    name: str = "resnet18"
    args: dict[str, _Free] = {}


class Trunk(UpperSection):
    name: str
    timm: Timm


class Heads(UpperSection):
    params: list[Annotated[list[_Free], Field(min_length=1)]]


class Amp(UpperSection):
    use_amp: bool
    dtype: Literal["auto", "bfloat16", "float16"] = "auto"


class WeightsInit(UpperSection):
    params_file: Text
    follow: bool = False


class Model(UpperSection):
    input_type: Literal["rgb", "bgr", "lab"]
    non_trainable_params: list[str]
    trunk: Trunk
    head: Heads
    amp_params: Amp
    weights_init: WeightsInit
    temp_frozen_params_iter_map: list[
        Annotated[tuple[str, Whole], Field(strict=False), called("[a parameter's name, steps]")]
    ]
    channels_last: bool = False
    compile: bool = False


class NamedModel(UpperSection):
    """
    Attributes:
        model: What the user called it. A path is made absolute.
        path: The file or folder that it was read from.
        about: A line for the console and the report.
    """

    model: Text | None = None
    path: str = _derived("")
    digest: str = _derived("")
    about: str = _derived("")


class Teacher(NamedModel):
    from_start: bool = False
    size: Count | None = None
    cache_dir: Text | None = None
    width: int = _derived(0)


class Loss(_Lower):
    name: str


class RateScaling(_Lower):
    auto_scale: bool
    base_value: Positive
    base_lr_batch_size: Positive
    scaling_type: Literal["linear", "sqrt"]


class Schedule(_Lower):
    """The parts of a composite schedule have only the keys that their kind needs."""

    name: str
    start_value: NonNegative = _derived(0.0)
    end_value: NonNegative = _derived(0.0)
    base_value: NonNegative = _derived(0.0)
    value: NonNegative = _derived(0.0)
    values: list[NonNegative] = _derived([])
    update_interval: Literal["step", "epoch"] = _derived("step")
    milestones: list[Whole] = _derived([])
    schedulers: list["Schedule"] = _derived([])

    @property
    def floor(self) -> float:
        """The value that a cosine ends at, which the jump at the switch leaves where it is."""
        if self.name == "composite":
            return self.schedulers[-1].floor
        return self.end_value if self.name == "cosine" else 0.0

    @property
    def peak(self) -> float:
        match self.name:
            case "composite":
                return max(part.peak for part in self.schedulers)
            case "constant":
                return self.value
            case "step" | "multistep":
                return max(self.values)
        return max(self.start_value, self.end_value, self.base_value)


class Rate(Schedule):
    auto_lr_scaling: RateScaling


class Schedules(_Lower):
    lr: Rate
    lr_head: Rate


class Optimizer(_Lower):
    name: str
    num_epochs: Count
    momentum: BelowOne
    betas: Annotated[list[BelowOne], Field(min_length=2, max_length=2)]
    regularize_bn: bool
    param_schedulers: Schedules
    lr_warmup_share: BelowOne = 0.0
    weight_decay_rise: Positive = 1.0
    layer_decay: Annotated[float, Field(gt=0, le=1)] = 1.0
    weight_scale: Positive | None = None
    stage_rates: list[Positive] = _derived([])


class Machine(UpperSection):
    device: Literal["cpu", "gpu"]
    num_threads: Count | None = None
    cpu_batch: Count | None = None


class Distributed(UpperSection):
    num_nodes: Count
    num_proc_per_node: Count
    backend: Literal["nccl", "gloo"]
    init_method: Literal["tcp", "env", "file"]
    run_id: Text
    timeout_minutes: Positive = 30


class Slurm(UpperSection):
    use_slurm: bool
    partition: Text
    constraint: Text
    log_folder: Text
    time_hours: Whole
    time_minutes: Whole
    num_cpu_per_proc: Count
    port_id: Annotated[int, Field(ge=1, le=65535)]
    additional_parameters: dict[str, _Free]


class Saving(UpperSection):
    dir: Text
    auto_resume: bool
    checkpoint_frequency: Count
    checkpoint_iter_frequency: AtLeastMinusOne
    keep: Whole = 3
    allow_tuning: bool = False
    retuned: list[str] = []
    fitted: list[str] = []
    every_minutes: NonNegative = 30
    stop_after_epochs: Count | None = None
    branch_from: Text | None = None
    resume_file: str | None = _derived()


class Knn(UpperSection):
    every_epochs: Whole | None = None
    images: Count = 4000
    labelled: Text | None = None
    data: str | None = _derived()
    image_list: str | None = _derived()


class Hooks(UpperSection):
    knn: Knn
    trackers: list[str] = []


class Settings(UpperSection):
    uota: UotaSettings
    data: Data
    model: Model
    start: NamedModel
    teacher: Teacher
    loss: Loss
    optimizer: Optimizer
    machine: Machine
    distributed: Distributed
    slurm: Slurm
    checkpoint: Saving
    hooks: Hooks
    test_only: bool
    test_model: bool
    seed_value: Annotated[int, Field(ge=0, lt=2**32)]
    log_frequency: Count
    multi_processing_method: Literal["forkserver", "fork", "spawn"]
    imports: list[str] = []

    @property
    def method(self) -> type[Method] | None:
        """None for VISSL's own losses."""
        import_extensions(self.imports)  # in a job's or a rank's process, for the first time
        return METHODS.get(self.loss.name)

    @property
    def splits(self) -> dict[str, TrainSplit | HeldOutSplit]:
        """Those that the run reads."""
        used = {"TRAIN": not self.test_only, "TEST": self.test_model}
        return {name: getattr(self.data, name.lower()) for name in used if used[name]}

    @property
    def switch_epoch(self) -> int | None:
        return self.uota.switch_epoch(self.optimizer.num_epochs)

    def teacher_size(self, native: int) -> int:
        """DINOv2's own 518 pixels in timm would be five times as many patches as at 224."""
        most = max(224, first_view_size(self.data.train.transforms) or 0)
        return self.teacher.size or min(native, most)

    @property
    def subject_source(self) -> str | None:
        """Where the maps come from that steer this run, if it is steered."""
        if not ((uota := self.uota).enabled and uota.steer):
            return None
        taught = self.teacher.model or (self.method and self.method.taught)
        best = "boxes" if uota.boxes else "teacher" if taught else "model"
        return best if uota.subjects == "auto" else uota.subjects

    @property
    def steer_epoch(self) -> int | None:
        """The first steered one. A model must learn something before it can map subjects."""
        source = self.subject_source
        return self.switch_epoch if source == "model" else 0 if source else None

    @property
    def steering_in_words(self) -> str:
        """For a steered run."""
        source = {
            "teacher": "the teacher's maps, where the subject is small",
            "model": "the model's own maps, where the subject is small",
            "boxes": f"the boxes in {self.uota.boxes}",
            "center": "the middle of each image",
        }[self.subject_source or ""]
        start = "never" if self.steer_epoch is None else f"from epoch {self.steer_epoch + 1}"
        return f"{self.uota.steer:.0%} of the crops, {start}, by {source}"

    @property
    def on_gpu(self) -> bool:
        return self.machine.device == "gpu"

    @property
    def ranks(self) -> int:
        return self.distributed.num_nodes * self.distributed.num_proc_per_node

    @property
    def pass_batch(self) -> int:
        """The images that batch norm, Sinkhorn and the covariance see together, over all ranks."""
        return self.data.train.batchsize_per_replica * self.ranks

    @property
    def global_batch(self) -> int:
        """The images of a step: of all ranks, and all passes."""
        return self.pass_batch * self.data.train.accumulation_steps
