"""Signs that a run's embeddings are collapsing."""

import math
from collections.abc import Sequence

import torch
from torch import Tensor


def effective_rank(z: Tensor) -> float:
    """Return how many directions embeddings `[n, dim]` use (RankMe; Garrido et al., 2023)."""
    values = torch.linalg.svdvals(z.cpu().double().nan_to_num())
    return math.exp(torch.special.entr(values / values.sum().clamp_min(1e-30)).sum().item())


def sign_of_collapse(
    losses: Sequence[float], ranks: Sequence[float], chance_loss: float | None
) -> str | None:
    """Describe a sign of collapse, if each epoch's loss and effective rank so far show one."""
    recent = losses[2:][-3:]  # a run may begin at chance
    if chance_loss and len(recent) == 3 and all(abs(x / chance_loss - 1) < 0.005 for x in recent):
        return f"for three epochs the loss has stayed at {chance_loss:.2f}, which guessing gives"
    if len(ranks) > 1 and ranks[-1] < max(1.5, max(ranks[1:]) / 4):
        return f"the embeddings' effective rank is {ranks[-1]:.1f}, from {max(ranks):.1f}"
    return None
