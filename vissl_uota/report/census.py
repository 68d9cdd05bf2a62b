"""What the images of each split are like, found by decoding them."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from vissl_uota import console
from vissl_uota.data.decoding import BrokenImage, RawImage
from vissl_uota.data.listing import ImageList
from vissl_uota.evaluation.duplicates import digest_of


class _Look(NamedTuple):
    kind: str
    width: int
    height: int
    least: float
    most: float
    digest: int


@dataclass
class Census:
    """The figures of some splits of images.

    Attributes:
        splits: The figures of each, as docs/data.md lists them.
        unreadable: Each such image's path, with the reason.
    """

    splits: dict[str, dict[str, Any]] = field(default_factory=dict)
    unreadable: dict[str, str] = field(default_factory=dict)
    _by_digest: dict[int, dict[str, str]] = field(default_factory=lambda: defaultdict(dict))

    def add(self, split: str, images: ImageList, most_images: int) -> None:
        """Open at most `most_images` of a split's `images`, and add its figures."""
        rows = np.random.RandomState(0).permutation(len(images))[:most_images]
        sample = images.only(np.sort(rows))  # shards are read fastest in order
        sizes, kinds, ranges, copies = [], Counter[str](), dict[str, tuple[float, float]](), 0
        with console.progress_bar() as bar:
            looks = bar.track(sample.map(partial(_look, sample)), len(sample), description=split)
            for index, look in enumerate(looks):
                if isinstance(look, BrokenImage):
                    self.unreadable[str(look.path)] = look.reason
                    continue
                sizes.append((look.width, look.height))
                kinds[look.kind] += 1
                low, high = ranges.get(look.kind, (np.nan, np.nan))
                ranges[look.kind] = np.fmin(low, look.least), np.fmax(high, look.most)
                copies += split in self._by_digest[look.digest]
                self._by_digest[look.digest].setdefault(split, str(sample.path(index)))
        by_area = sorted(sizes, key=lambda size: size[0] * size[1])
        places = {"smallest": 0, "median": len(sizes) // 2, "largest": -1} if sizes else {}
        self.splits[split] = {
            "images": len(images),
            "opened": len(sample),
            "classes": dict(sorted(Counter(each.class_name for each in images.entries()).items())),
            "sizes": {name: list(by_area[place]) for name, place in places.items()},
            "depths": {
                kind: {"images": count, "range": np.nan_to_num(ranges[kind]).tolist()}
                for kind, count in kinds.most_common()
            },
            "copies": copies,
        }

    def duplicates(self) -> list[dict[str, str]]:
        """For each picture that is in several splits, its first path in each."""
        return [paths for paths in self._by_digest.values() if len(paths) > 1]


def _look(images: ImageList, index: int) -> _Look | BrokenImage:
    try:
        with images.open_whole(index) as photo:
            values = photo.raw.values if isinstance(photo, RawImage) else photo.pixels()
            kind = f"{photo.own_channels} x {values.dtype.name}"
            known = values[photo.raw.valid_mask()] if isinstance(photo, RawImage) else values
            least, most = map(float, (known.min(), known.max()) if known.size else [np.nan] * 2)
            return _Look(kind, photo.width, photo.height, least, most, digest_of(values))
    except BrokenImage as problem:
        return BrokenImage(problem.path, problem.reason)  # without the traceback and its arrays
