"""Which images to draw masks or boxes for: those that together show most kinds of patch.

The patches of all images are clustered into kinds. A choice is worth the sum, over the kinds, of
the logarithm of how many such patches it holds. So a few patches of something new, such as a
distant cyclist or a scratch, count for more than another thousand of road.
"""

import warnings
from collections.abc import Sequence
from typing import NamedTuple

import torch
import torch.nn.functional as F
from torch import Tensor

_KINDS, _CLUSTERED, _ROUNDS, _NEIGHBOURS = 256, 30_000, 10, 5
_WIDTH = 128  # wider features are projected at random, which nearly keeps their angles


class Patches(NamedTuple):
    """A sample of one image's patches.

    Attributes:
        features: `[n, width]`, in half precision.
        counts: `[n]`, how many of the image's patches each stands for.
    """

    features: Tensor
    counts: Tensor

    @classmethod
    def sampled(cls, grid: Tensor, most: int, generator: torch.Generator) -> "Patches":
        """Draw about `most` cells of `grid` `[width, rows, columns]`, rather the unusual ones."""
        cells = F.normalize(grid.flatten(1).T.float().cpu(), dim=1)
        chance = torch.ones(len(cells))
        if len(cells) > most:
            unusual = (cells - cells.mean(0)).square().sum(1).square() + 1e-12
            chance = (most / 2 * (1 / len(cells) + unusual / unusual.sum())).clamp(max=1)
        kept = torch.rand(len(cells), generator=generator) < chance
        cells = cells[kept]
        if cells.shape[1] > _WIDTH:
            always = torch.Generator().manual_seed(0)
            cells = cells @ torch.randn(cells.shape[1], _WIDTH, generator=always) / _WIDTH**0.5
        return cls(cells.half(), 1 / chance[kept])

    @classmethod
    def joined(cls, parts: Sequence["Patches"]) -> "Patches":
        """Join the samples of an image's tiles."""
        return cls(*map(torch.cat, zip(*parts, strict=True)))


class Kinds(NamedTuple):
    """The kinds of patch in some images.

    Attributes:
        counts: `[images, kinds]`, how many patches of each kind each image has.
        apart: `[kinds]`, how far each lies from its nearest others. Kinds count by it, or one kind
            of defect would drown among hundreds that only divide the noise of a surface.
    """

    counts: Tensor
    apart: Tensor

    @classmethod
    def among(cls, images: Sequence[Patches], seed: int) -> "Kinds":
        """Cluster the images' patches by k-means."""
        from sklearn.cluster import KMeans  # slow to import

        generator = torch.Generator().manual_seed(seed)
        share = _CLUSTERED / sum(len(each.features) for each in images)
        drawn = (f[torch.rand(len(f), generator=generator) < share] for f, _ in images)
        sample = torch.cat(list(drawn)).float().numpy()
        kinds = min(_KINDS, len(sample))
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # flat images have fewer distinct patches than kinds
            clusters = KMeans(kinds, n_init=1, max_iter=_ROUNDS, random_state=seed % 2**32)
            centres = F.normalize(torch.from_numpy(clusters.fit(sample).cluster_centers_), dim=1)
        counts = [(f.float() @ centres.T).argmax(1).bincount(n, kinds).float() for f, n in images]
        nearest = (centres @ centres.T).topk(min(kinds, 1 + _NEIGHBOURS)).values
        return cls(torch.stack(counts), (1 - nearest).mean(1).relu())

    def choose(self, listed: int, count: int) -> list[int]:
        """Return `count` more rows, each the one that adds most, or all that are left.

        The first `listed` images are chosen already. A kind counts for more if it is small, which
        is if the images that have it have few such patches.
        """
        weights = self.apart * self.counts.count_nonzero(0) / self.counts.sum(0).clamp(min=1)
        held, free = self.counts[:listed].sum(0), list(range(listed, len(self.counts)))
        chosen: list[int] = []
        while free and len(chosen) < count:
            gains = (self.counts[free] / (1 + held)).log1p_() @ weights
            chosen.append(free.pop(int(gains.argmax())))
            held += self.counts[chosen[-1]]
        return chosen
