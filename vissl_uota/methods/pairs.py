"""For methods that compare each trained view with some target views of its image."""

from collections.abc import Sequence

import torch
import torch.nn.functional as F
from torch import Tensor

from vissl_uota.errors import UsageError
from vissl_uota.methods import Method, MethodSettings, Network, Setup


class PairedMethod(Method):
    """A method whose targets are its teacher's views or, without a teacher, its trained views.

    Attributes:
        pairs: The `pair_shares` of the targets and the trained views.
    """

    pairs: Tensor

    def __init__(self, settings: MethodSettings, setup: Setup, network: Network) -> None:
        super().__init__(settings, setup, network)
        pairs = pair_shares(self.teacher_views or self.trained_views, self.trained_views)
        self.register_buffer("pairs", pairs, persistent=False)

    def by_view(self, losses: Tensor) -> Tensor:
        """Sum the pairs' losses `[targets, trained, images]` into `[trained, images]`."""
        return (self.pairs.to(losses)[..., None] * losses).sum(0)


def pair_shares(targets: Sequence[int], trained: Sequence[int]) -> Tensor:
    """`[targets, trained]`: each pair's share of the loss, with none for a view and itself.

    Summing pair losses over the targets with these shares gives the per-view losses.
    """
    pairs = (torch.tensor(targets)[:, None] != torch.tensor(trained)).double()
    return pairs * (len(trained) / pairs.sum())


def cosines(targets: Tensor, trained: Tensor) -> Tensor:
    """Return `[targets, trained, images]`, given two normalised `[views, images, dim]`."""
    return torch.einsum("tid,vid->tvi", targets.to(trained), trained)


def info_nce(positive: Tensor, negative: Tensor) -> Tensor:
    """`-log p` of the positive, given its logit and the log-sum-exp of the negatives' logits."""
    return -F.logsigmoid(positive - negative)


def cross_entropies(pairs: Tensor, targets: Tensor, logits: Tensor) -> Tensor:
    """The per-view losses `[trained, images]` of `logits`, against the targets' distributions.

    Cross-entropy is linear in its target, so a view's targets are summed, by the shares `pairs`,
    before it is taken.
    """
    summed = torch.tensordot(-pairs.T.to(targets), targets, dims=1)
    return torch.linalg.vecdot(summed, logits.log_softmax(-1))


def chosen_views(key: str, chosen: Sequence[int] | None, sizes: Sequence[int]) -> list[int]:
    """Return the views that the setting `key` has `chosen`, sorted and checked. None is all."""
    made = range(len(sizes))
    if chosen is not None and not (chosen and set(chosen) <= set(made)):
        raise UsageError(
            f"The loss's {key} is {chosen}, but the transforms make {len(sizes)} views, "
            f"numbered 0 to {len(sizes) - 1}."
        )
    return sorted(set(made if chosen is None else chosen))


def paired_views(
    sizes: Sequence[int], **trained_then_targets: Sequence[int] | None
) -> dict[str, list[int]]:
    """Check the two settings that choose a student's views and a teacher's, and fill them in."""
    views = {key: chosen_views(key, chosen, sizes) for key, chosen in trained_then_targets.items()}
    trained, targets = views
    if len({sizes[view] for view in views[targets]}) > 1:
        raise UsageError(f"The views of {targets}, {views[targets]}, must be of one size.")
    if len({*views[trained], *views[targets]}) == 1:
        raise UsageError(f"{trained} and {targets} name the same one view; a pair needs two.")
    return views
