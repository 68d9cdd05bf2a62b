"""Shared memory that a worker fills again and again.

Fresh shared memory for every batch would cost a worker a sixth of its time in page faults.
"""

from collections import defaultdict, deque
from collections.abc import Hashable, Sequence

import numpy as np
import torch
from torch import Tensor

PREFETCH = 2  # the batches that a worker makes ahead; the loader must ask for no more

_buffers: dict[Hashable, deque[Tensor]] = defaultdict(deque)


def stack(views: Sequence[np.ndarray], part: Hashable) -> Tensor:
    """Stack uint8 views for one `part` of a batch.

    In a worker, the result is overwritten `PREFETCH + 1` batches later. A loader asks for that one
    only once it has moved on from this one, so its consumer must copy before taking the next.
    """
    if torch.utils.data.get_worker_info() is None:
        return torch.from_numpy(np.stack(views))
    ring, shape = _buffers[part], (len(views), *views[0].shape)
    buffer = ring.popleft() if len(ring) > PREFETCH else None
    if buffer is None or buffer.shape != shape:
        buffer = torch.empty(shape, dtype=torch.uint8).share_memory_()
    ring.append(buffer)
    np.stack(views, out=buffer.numpy())
    return buffer
