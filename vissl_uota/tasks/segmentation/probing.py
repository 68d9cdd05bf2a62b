"""Linear probes from a few masks: on the student's pyramid, and on the teacher's features."""

from collections.abc import Iterable, Iterator

import numpy as np
import torch
from torch import Tensor, nn

from vissl_uota.devices import best_device
from vissl_uota.evaluation.cell_probe import CellProbe, Cells
from vissl_uota.evaluation.features import as_input
from vissl_uota.models.batch_norm import lagged
from vissl_uota.tasks.segmentation.decoder import Decoder
from vissl_uota.tasks.segmentation.samples import Samples
from vissl_uota.tasks.task_model import TaskModel

_CELLS, _LEAST_CELLS = 16_000, 16  # that a probe learns from: in all, and of each sample
_MOST_SAMPLES, _SAMPLES_FOR_NORMS = 500, 16
_NEVER = -100.0  # the logit of a class that no mask shows


def probed_rows(samples: Samples) -> list[int]:
    """Return the samples that a probe learns from. Each class has its share of them."""
    if len(samples) <= _MOST_SAMPLES:
        return list(range(len(samples)))
    rng, each = np.random.default_rng(0), _MOST_SAMPLES // len(samples.spots)
    drawn = [rng.permutation(np.unique(spots[:, 0]))[:each] for spots in samples.spots]
    return np.unique(np.concatenate(drawn)).astype(int).tolist()


def fit_probe(
    grids: Iterable[Tensor | None], masks: list[np.ndarray], classes: int
) -> nn.Conv2d | None:
    """Fit a layer from `grids`, each `[width, rows, columns]`, to the classes of their masks.

    A grid that is None is left out. If no labelled cell remains, there is no layer.
    """
    most = max(_LEAST_CELLS, _CELLS // len(masks))
    pairs = enumerate(zip(grids, masks, strict=True))
    parts = [Cells.sampled(g, mask, classes, most, n) for n, (g, mask) in pairs if g is not None]
    if not any(len(part.features) for part in parts):
        return None
    probe = CellProbe.fit(Cells(*map(torch.cat, zip(*parts, strict=True))))
    layer = nn.Conv2d(probe.weight.shape[1], classes, 1, device=probe.weight.device)
    weight, bias = layer.requires_grad_(False).parameters()
    weight.zero_()[probe.classes, :, 0, 0] = probe.weight
    bias.fill_(_NEVER)[probe.classes] = probe.bias
    return layer


@torch.no_grad()
def start_as_probe(model: TaskModel, samples: Samples) -> None:
    """Make a new segmenter a linear probe on its pyramid: the model's own, or a random one."""
    decoder, shape = model.head.decoder, model.pretrained.preprocessing.shape
    assert isinstance(decoder, Decoder)
    model.to(best_device()).eval()
    rows = probed_rows(samples)
    if model.pretrained.pyramid:
        decoder.pyramid.load_state_dict(model.pretrained.pyramid.state_dict())
    else:
        some = list(_maps(model, samples, rows[:: -(-len(rows) // _SAMPLES_FOR_NORMS)]))
        joined = {stride: torch.cat([each[stride] for each in some]) for stride in some[0]}
        _measure_norms(decoder.pyramid, joined, shape)
    grids = (decoder.pyramid(maps, shape)[0] for maps in _maps(model, samples, rows))
    layer = fit_probe(grids, [samples.targets[row] for row in rows], decoder.linear.out_channels)
    assert layer is not None
    decoder.linear.load_state_dict(layer.state_dict())


def _maps(model: TaskModel, samples: Samples, rows: list[int]) -> Iterator[dict[int, Tensor]]:
    normalization, device = model.pretrained.preprocessing.normalization, best_device()
    for row in rows:
        yield model.features(as_input([samples.pixels[row]], normalization, device)).maps


def _measure_norms(module: nn.Module, maps: dict[int, Tensor], shape: tuple[int, int]) -> None:
    """Give its batch norms the statistics of these maps. A single cell has none."""
    if all(each[:, 0].numel() > 1 for each in maps.values()):
        with lagged(module, rate=1.0):
            module(maps, shape)
