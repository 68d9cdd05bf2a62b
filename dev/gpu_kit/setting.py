"""What all checks of one call share: the machine, the mode and the images."""

import itertools
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from gpu_kit.unpack import extract_images
from vissl_uota.data.finding import find_images
from vissl_uota.data.scenes import write_scenes


@dataclass
class Setting:
    """
    Attributes:
        photographs: For the step benchmark, which otherwise generates its own.
        labelled_source: A folder with train/ and val/, or an archive of one.
    """

    machine: dict[str, Any]
    rehearsal: bool
    photographs: Path | None
    labelled_source: Path | None
    scratch: Path

    @cached_property
    def labelled(self) -> Path | None:
        source = self.labelled_source
        return (
            extract_images(source, self.scratch / "all") if source and source.is_file() else source
        )

    def sample(self, train: int, val: int) -> Path:
        """A folder of so many labelled images. Without real ones, they are generated."""
        folder = self.scratch / f"{train}_{val}"
        for seed, (split, count) in enumerate({"train": train, "val": val}.items()):
            if (folder / split).exists():
                continue
            if self.labelled is None:
                write_scenes(folder / split, count, seed, size=96)
                continue
            # The classes take turns, so that both splits get the same ones, as kNN needs.
            source = self.labelled / split
            groups = itertools.groupby(find_images(source).names(), lambda n: Path(n).parts[0])
            classes = [list(names) for _, names in itertools.islice(groups, min(train, val))]
            in_turn = filter(None, itertools.chain(*itertools.zip_longest(*classes)))
            for name in itertools.islice(in_turn, count):
                (folder / split / name).parent.mkdir(parents=True, exist_ok=True)
                (folder / split / name).symlink_to(source / name)
        return folder
