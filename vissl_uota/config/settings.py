"""The settings that this project reads, typed and bounded.

A field with a default is a key that it adds to VISSL's, and docs/configuration.md explains those.
What planning finds out about a run is no setting, and goes into runs/manifest.py.
"""

import sys
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator, ConfigDict, Field, JsonValue, SkipValidation

from vissl_uota.arbitration.estimators import UotaSettings
from vissl_uota.config.extensions import import_extensions
from vissl_uota.data.image_stats import with_range
from vissl_uota.data.preprocessing import Preprocessing
from vissl_uota.data.raw import MAX_CHANNELS
from vissl_uota.data.views.transforms import AnyTransform, first_view_size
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


def _optional(default: JsonValue) -> Any:
    """A key of VISSL's that a recipe may lack, and that gets no default in the config."""
    return Field(default, exclude=True)


def _a_range(value: JsonValue) -> JsonValue:
    with_range(Preprocessing(), value)
    return value


class _Lower(Section):
    model_config = ConfigDict(extra="ignore")


class Split(UpperSection):
    """What `DATA.TRAIN` and `DATA.TEST` have in common."""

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

    @property
    def has_own_labels(self) -> bool:
        """Whether the labels come with the images, and not from a file of their own."""
        in_a_file = any(path.endswith(".npy") for path in self.label_paths)
        return self.label_sources[:1] == ["disk_folder"] and not in_a_file

    @property
    def prefixes(self) -> tuple[str, str]:
        """The start of each listed path that is removed, and what replaces it."""
        return self.remove_img_path_prefix, self.new_img_path_prefix


class HeldOutSplit(Split):
    """`DATA.TEST`."""

    split: Literal["auto", "train", "val", "test", "all"] = "auto"


class TrainSplit(Split):
    """`DATA.TRAIN`."""

    split: Literal["train", "val", "test", "all"] = "train"
    global_batch: Count | None = None
    accumulation_steps: Count = 1


class Data(UpperSection):
    """`DATA`: where the images come from, and how they are read."""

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

    @property
    def cache_bytes(self) -> int:
        """The limit of the decoded cache. Tiles have none, since each would decode its image."""
        if self.cache_gb is None:
            return sys.maxsize if self.tile else 2 * 10**9
        return int(1e9 * self.cache_gb)


class Timm(UpperSection):
    """`MODEL.TRUNK.TIMM`: an architecture of timm, and the arguments that build it."""

    name: str = "resnet18"
    args: dict[str, _Free] = {}


class Trunk(UpperSection):
    """`MODEL.TRUNK`."""

    name: str
    timm: Timm


class Heads(UpperSection):
    """`MODEL.HEAD`, whose `PARAMS` has a `[name, arguments]` for each head."""

    params: list[Annotated[list[_Free], Field(min_length=1)]]


class Amp(UpperSection):
    """`MODEL.AMP_PARAMS`: mixed precision."""

    use_amp: bool
    dtype: Literal["auto", "bfloat16", "float16"] = "auto"


class WeightsInit(UpperSection):
    """`MODEL.WEIGHTS_INIT`. With `FOLLOW`, the trunk and its input become the file's own."""

    params_file: Text
    follow: bool = False


class Model(UpperSection):
    """`MODEL`."""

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


class Start(UpperSection):
    """`START`, which `model=` sets."""

    model: Text | None = None


class Teacher(UpperSection):
    """`TEACHER`, which `teacher=` sets. With `FROM_START`, the starting model teaches."""

    model: Text | None = None
    from_start: bool = False
    size: Count | None = None
    size_limit: Count = 224
    components: Count = 96
    cache_dir: Text | None = None
    cache_gb: NonNegative = 10.0


class Loss(_Lower):
    """`LOSS`. The settings of the loss lie in the section of its name."""

    name: str


class RateScaling(_Lower):
    """`auto_lr_scaling`: VISSL's scaling of the learning rate with the batch."""

    auto_scale: bool
    base_value: Positive
    base_lr_batch_size: Positive
    scaling_type: Literal["linear", "sqrt"]


class Schedule(_Lower):
    """A schedule of the learning rate. It has only the keys that its kind needs."""

    name: str
    start_value: NonNegative = _optional(0.0)
    end_value: NonNegative = _optional(0.0)
    base_value: NonNegative = _optional(0.0)
    value: NonNegative = _optional(0.0)
    values: list[NonNegative] = _optional([])
    update_interval: Literal["step", "epoch"] = _optional("step")
    milestones: list[Whole] = _optional([])
    schedulers: list["Schedule"] = _optional([])

    @property
    def floor(self) -> float:
        """The value that a cosine ends at, which the jump at the switch leaves where it is."""
        if self.name == "composite":
            return self.schedulers[-1].floor
        return self.end_value if self.name == "cosine" else 0.0

    @property
    def peak(self) -> float:
        """The highest rate of the schedule."""
        match self.name:
            case "composite":
                return max(part.peak for part in self.schedulers)
            case "constant":
                return self.value
            case "step" | "multistep":
                return max(self.values)
        return max(self.start_value, self.end_value, self.base_value)


class Rate(Schedule):
    """A whole schedule, as opposed to a part of a composite one."""

    auto_lr_scaling: RateScaling


class Schedules(_Lower):
    """`OPTIMIZER.param_schedulers`: the trunk's rate and the heads'."""

    lr: Rate
    lr_head: Rate


class Optimizer(_Lower):
    """`OPTIMIZER`."""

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


class Machine(UpperSection):
    """`MACHINE`."""

    device: Literal["cpu", "gpu"]
    num_threads: Count | None = None
    cpu_batch: Count | None = None


class Distributed(UpperSection):
    """`DISTRIBUTED`: the ranks, and how they meet."""

    num_nodes: Count
    num_proc_per_node: Count
    backend: Literal["nccl", "gloo"]
    init_method: Literal["tcp", "env", "file"]
    run_id: Text
    timeout_minutes: Positive = 30


class Slurm(UpperSection):
    """`SLURM`."""

    use_slurm: bool
    partition: Text
    constraint: Text
    log_folder: Text
    time_hours: Whole
    time_minutes: Whole
    num_cpu_per_proc: Count
    port_id: Annotated[int, Field(ge=1, le=65535)]
    additional_parameters: dict[str, _Free]


class Checkpointing(UpperSection):
    """`CHECKPOINT`: when a run saves and stops, and what it may go on from."""

    dir: Text
    auto_resume: bool
    checkpoint_frequency: Count
    checkpoint_iter_frequency: AtLeastMinusOne
    keep: Whole = 3
    allow_tuning: bool = False
    every_minutes: NonNegative = 30
    stop_after_epochs: Count | None = None
    branch_from: Text | None = None


class Knn(UpperSection):
    """`HOOKS.KNN`: kNN accuracy during training."""

    every_epochs: Whole | None = None
    images: Count = 4000
    labelled: Text | None = None


class Hooks(UpperSection):
    """`HOOKS`."""

    knn: Knn
    trackers: list[str] = []


class Settings(UpperSection):
    """The whole of `config`."""

    uota: UotaSettings
    data: Data
    model: Model
    start: Start
    teacher: Teacher
    loss: Loss
    optimizer: Optimizer
    machine: Machine
    distributed: Distributed
    slurm: Slurm
    checkpoint: Checkpointing
    hooks: Hooks
    test_only: bool
    test_model: bool
    seed_value: Annotated[int, Field(ge=0, lt=2**32)]
    log_frequency: Count
    multi_processing_method: Literal["forkserver", "fork", "spawn"]
    imports: list[str] = []

    @property
    def method(self) -> type[Method] | None:
        """The class of the run's method, or None for one of VISSL's own losses."""
        import_extensions(self.imports)  # in a job's or a rank's process, for the first time
        return METHODS.get(self.loss.name)

    @property
    def distils(self) -> bool:
        """Whether the method learns from a teacher's features."""
        return bool(self.method and self.method.needs_teacher)

    @property
    def learns_patches(self) -> bool:
        """Whether the method also learns from the teacher's patch features."""
        return bool(self.method and self.method.needs_teacher and self.method.needs_patches)

    @property
    def splits(self) -> dict[str, TrainSplit | HeldOutSplit]:
        """The settings of "TRAIN" and "TEST", as far as the run reads them."""
        used = {"TRAIN": not self.test_only, "TEST": self.test_model}
        return {name: getattr(self.data, name.lower()) for name in used if used[name]}

    @property
    def switch_epoch(self) -> int | None:
        """The first epoch with weighting, counted from 0, or None if there is none."""
        return self.uota.switch_epoch(self.optimizer.num_epochs)

    def teacher_size(self, native: int) -> int:
        """The size at which a teacher is shown images, given its own `native` one.

        It is capped: DINOv2's own 518 pixels in timm would be five times as many patches as 224.
        """
        most = max(self.teacher.size_limit, first_view_size(self.data.train.transforms) or 0)
        return self.teacher.size or min(native, most)

    @property
    def on_gpu(self) -> bool:
        """Whether the run trains on GPUs."""
        return self.machine.device == "gpu"

    @property
    def ranks(self) -> int:
        """The number of training processes on all nodes."""
        return self.distributed.num_nodes * self.distributed.num_proc_per_node

    @property
    def pass_batch(self) -> int:
        """The images that batch norm, Sinkhorn and the covariance see together, over all ranks."""
        return self.data.train.batchsize_per_replica * self.ranks

    @property
    def global_batch(self) -> int:
        """The images of a step: of all ranks, and all passes."""
        return self.pass_batch * self.data.train.accumulation_steps
