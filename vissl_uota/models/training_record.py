"""What a checkpoint in VISSL's format says of its backbone and that backbone's input."""

import re
from dataclasses import replace

from pydantic import AliasPath, BaseModel, Field

from vissl_uota.data.reading import Reading
from vissl_uota.data.views.transforms import Transform, first_view_aspect
from vissl_uota.models.timm_models import Arguments
from vissl_uota.models.weight_files import WeightsFile

_TRAINING_ONLY = re.compile(r"pretrained.*|.*drop.*_rate|zero_init_last|checkpoint_path")
_PLAIN_RESNET = {"WIDTH_MULTIPLIER": 1, "NORM": "BatchNorm", "LAYER4_STRIDE": 2}


class TrainingRecord(BaseModel):
    """No value is held to today's bounds: a model that was trained must open."""

    transforms: list[Transform] = Field(validation_alias=AliasPath("DATA", "TRAIN", "TRANSFORMS"))
    reading_text: str | None = Field(None, validation_alias=AliasPath("DATA", "READING"))
    trunk: str = Field(validation_alias=AliasPath("MODEL", "TRUNK", "NAME"))
    timm: Arguments = Field({}, validation_alias=AliasPath("MODEL", "TRUNK", "TIMM"))
    resnet: Arguments = Field({}, validation_alias=AliasPath("MODEL", "TRUNK", "RESNETS"))

    @classmethod
    def of(cls, file: WeightsFile) -> "TrainingRecord | None":
        return cls.model_validate(file.vissl_config) if file.vissl_config else None

    @property
    def reading(self) -> Reading:
        return replace(Reading.stored(self.reading_text), aspect=first_view_aspect(self.transforms))

    @property
    def timm_name(self) -> str:
        return self.timm["NAME"]

    @property
    def shaping_arguments(self) -> Arguments:
        return {k: v for k, v in self.timm["ARGS"].items() if not _TRAINING_ONLY.fullmatch(k)}

    @property
    def plain_resnet(self) -> bool:
        return self.trunk == "resnet" and _PLAIN_RESNET.items() <= self.resnet.items()
