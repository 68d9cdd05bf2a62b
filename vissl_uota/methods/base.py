"""What a method is: typed settings, and per-view losses. It knows nothing of the weights."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import ClassVar, NamedTuple

import torch.nn.functional as F
from pydantic import ConfigDict, ValidationInfo, field_validator
from torch import Tensor, nn
from typing_extensions import Self

from vissl_uota.data.views.geometry import CropGeometry
from vissl_uota.data.views.patch_grids import PatchGrids
from vissl_uota.models.network import Network
from vissl_uota.validation import Count, Section


class Head(Section):
    """One entry of `MODEL.HEAD.PARAMS`: its name, its widths, and its other arguments."""

    model_config = ConfigDict(extra="allow")

    name: str
    dims: list[Count]


class Setup(Section):
    """What the rest of the recipe gives a method to work with.

    Attributes:
        sizes: Each view's side in pixels.
        heads: The layers on the backbone, in order.
        global_batch: The images of one pass, over all ranks.
    """

    sizes: list[Count]
    heads: list[Head]
    global_batch: Count = 1

    @property
    def embedding_dim(self) -> int:
        """The width of the last head's output."""
        return self.heads[-1].dims[-1]


class MethodSettings(Section):
    """The section `config.LOSS.NAME`. Each field of a subclass is a key, and needs a default."""

    num_crops: Count | None = None

    @field_validator("*", mode="before")
    @classmethod
    def _as_tuple(cls, value: object, field: ValidationInfo) -> object:
        """A recipe has only lists."""
        wanted = isinstance(cls.model_fields[field.field_name or ""].default, tuple)
        return tuple(value) if wanted and isinstance(value, list) else value

    def completed(self, setup: Setup) -> Self:
        """Return these settings with what follows from `setup` filled in, or raise `UsageError`."""
        return self

    def unused(self) -> dict[str, str]:
        """Return the dotted keys that would do nothing beside the others, each with the reason."""
        return {}

    def trained_views(self, setup: Setup) -> list[int]:
        """Return the numbers of the views that carry a loss."""
        return list(range(len(setup.sizes)))

    def teacher_views(self, setup: Setup) -> list[int]:
        """Return the numbers of the views that a momentum teacher embeds."""
        return []


class Progress(NamedTuple):
    """The number of steps before this one, and the share of the run that they are."""

    step: int
    done: float


class Batch(list[Tensor]):
    """A list with a tensor `[images, channels, height, width]` for each view, and facts about them.

    Index it, slice it, or pass it to the network whole. Each attribute is None in a run that does
    not have it.

    Attributes:
        clean: The unaugmented images, shaped like the first view, if the weights need them.
        foreign: Booleans `[views, images]`: which crops `DATA.FOREIGN_RATE` took from other images.
        teacher_features: `[images, width]`, for a method with `needs_teacher`: the teacher's
            features of the whole images, less their mean over the data set.
        geometry: Each crop's box, flip and turns. VISSL's own transforms do not report them.
        teacher_patches: For a method with `needs_patches`: the teacher's patch features of the
            whole images, as principal components. `under` cuts them to a view.
    """

    def __init__(
        self,
        views: Iterable[Tensor],
        clean: Tensor | None = None,
        foreign: Tensor | None = None,
        teacher_features: Tensor | None = None,
        geometry: CropGeometry | None = None,
        teacher_patches: PatchGrids | None = None,
    ) -> None:
        super().__init__(views)
        self.clean, self.foreign = clean, foreign
        self.teacher_features, self.geometry = teacher_features, geometry
        self.teacher_patches = teacher_patches


class ViewLosses(NamedTuple):
    """What a method returns for one batch.

    Attributes:
        losses: `[trained views, images]`, scaled so that their mean is the method's own loss.
        embeddings: `[trained views, images, dim]`, L2-normalised. The weights are made of these.
        targets: `[teacher views, images, dim]`. Those of views that carry no loss count towards
            an image's centre.
        chance: The loss of a network that only guesses, if the method has one.
        centres: `[images, dim]`, the clean images' embeddings, if the method has them already.
    """

    losses: Tensor
    embeddings: Tensor
    targets: Tensor | None = None
    chance: float | None = None
    centres: Tensor | None = None


class Method(nn.Module):
    """A self-supervised method. A subclass implements `forward`.

    Its buffers and teachers are saved with the run.

    Attributes:
        Settings: The class of `settings`.
        own_heads: Heads that VISSL lacks, by name. Each is called with a function that makes
            VISSL's `mlp` head of given widths, and with its arguments from the recipe.
        free_in_branches: The settings that shape none of the saved state.
        collapse_cure: What a user is told to do when the run seems to collapse.
        title: The method's name on the console.
        needs_teacher: The run must have a `teacher=`, and batches hold its `teacher_features`.
        needs_patches: With `needs_teacher`, batches also hold `teacher_patches` and `geometry`.
            Its one head is given `maps` and `components`, and serves `Network.with_maps`.
    """

    Settings: ClassVar[type[MethodSettings]] = MethodSettings
    own_heads: ClassVar[Mapping[str, Callable[..., nn.Module]]] = {}
    free_in_branches: ClassVar[tuple[str, ...]] = ()
    title: ClassVar[str] = ""
    needs_teacher: ClassVar[bool] = False
    needs_patches: ClassVar[bool] = False
    collapse_cure: ClassVar[str] = "Lower the learning rate."

    def __init__(self, settings: MethodSettings, setup: Setup, network: Network) -> None:
        super().__init__()
        self.settings = settings
        self.trained_views = settings.trained_views(setup)
        self.teacher_views = settings.teacher_views(setup)

    def forward(self, network: Network, batch: Batch, progress: Progress) -> ViewLosses:
        """Return the loss of each view of each image in `batch`. Call `network` exactly once."""
        raise NotImplementedError

    @staticmethod
    def embed(outputs: Sequence[Tensor]) -> Tensor:
        """Pick the normalised embeddings `[views, images, dim]` from a network's outputs."""
        return F.normalize(outputs[0], dim=-1)

    def after_step(self, network: Network, progress: Progress) -> None:
        """Called when the optimiser has moved the network."""
