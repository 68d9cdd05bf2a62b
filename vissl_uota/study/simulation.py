"""Lemma 1 and Theorem 1 on a problem whose truth is known: estimating a mean from views.

An image is the truth, 0, plus its subject's own deviation plus a nuisance such as its pose. A view
draws the nuisance anew in part, which lowers the estimate's variance and costs no bias. But it may
also lose the subject and show background, which is biased. Both grow with the strength.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import torch
from matplotlib.figure import Figure
from torch import Tensor

from vissl_uota import console
from vissl_uota.arbitration import robust_view_weights, view_weights
from vissl_uota.arbitration.estimators import AUTHORS_TAU_PER_DIMENSION
from vissl_uota.files import write_result

VIEWS, IMAGES, DIM = 8, 32, 8
NUISANCE = 2.0  # its standard deviation, where the subject's is 1
BACKGROUND = 3.0  # its mean, in every dimension
MOST_LOST = 0.25  # the share of views without their subject at strength 1
STRENGTHS = tuple(step / 10 for step in range(11))
WEIGHTINGS: dict[str, Callable[[Tensor], Tensor]] = {
    "unweighted": lambda z: torch.ones(z.shape[:2], dtype=z.dtype),
    "UOTA": lambda z: view_weights(z, tau=AUTHORS_TAU_PER_DIMENSION * DIM),
    "UOTA, tau / 4": lambda z: view_weights(z, tau=AUTHORS_TAU_PER_DIMENSION * DIM / 4),
    "robust": robust_view_weights,
}


@dataclass
class Error:
    """An estimator's error at one strength, summed over the dimensions."""

    squared_bias: float
    variance: float

    @property
    def mse(self) -> float:
        return self.squared_bias + self.variance


def draw_views(strength: float, trials: int, seed: int) -> Tensor:
    """Draw views, `[trials, views, images, dim]`. A seed gives all strengths the same draws."""
    generator = torch.Generator().manual_seed(seed)

    def normal(views: int) -> Tensor:
        return torch.randn(trials, views, IMAGES, DIM, generator=generator, dtype=torch.float64)

    nuisance = (1 - strength**2) ** 0.5 * normal(1) + strength * normal(VIEWS)
    kept = normal(1) + NUISANCE * nuisance
    background = BACKGROUND + (1 + NUISANCE**2) ** 0.5 * normal(VIEWS)
    lost = torch.rand(trials, VIEWS, IMAGES, 1, generator=generator) < MOST_LOST * strength**4
    return torch.where(lost, background, kept)


def simulate(
    strengths: Sequence[float] = STRENGTHS, trials: int = 400, seed: int = 0
) -> dict[str, list[Error]]:
    """Each weighting's error at each strength."""
    errors: dict[str, list[Error]] = {name: [] for name in WEIGHTINGS}
    for strength in strengths:
        samples = draw_views(strength, trials, seed)
        for name, weigh in WEIGHTINGS.items():
            # The weighted mean minimises Eq. 12 with a squared distance as the loss.
            estimates = torch.stack([(weigh(z)[..., None] * z).mean((0, 1)) for z in samples])
            variance, bias = torch.var_mean(estimates, dim=0, correction=0)
            errors[name].append(Error(bias.square().sum().item(), variance.sum().item()))
    return errors


def show_simulation(plot: Path) -> None:
    """Print each weighting's mean squared error, and draw its parts into the PNG file `plot`."""
    errors = simulate()
    rows = [
        [f"{strength:.1f}", *(f"{each[step].mse:.3f}" for each in errors.values())]
        for step, strength in enumerate(STRENGTHS)
    ]
    console.table(["MSE at strength", *errors], rows)
    figure = Figure(figsize=(9, 3), layout="constrained")
    titles = {"squared_bias": "Squared bias", "variance": "Variance", "mse": "Mean squared error"}
    for axes, (part, title) in zip(figure.subplots(1, 3), titles.items(), strict=True):
        for name, each in errors.items():
            axes.plot(STRENGTHS, [getattr(error, part) for error in each], ".-", label=name)
        axes.set(title=title, xlabel="augmentation strength", ylim=(0, None))
        axes.spines[["top", "right"]].set_visible(False)
    figure.axes[0].legend(frameon=False)
    with write_result(plot, signature=b"Matplotlib") as file:
        figure.savefig(file, format="png", dpi=110)
    console.say(f"The plot is {plot}")
