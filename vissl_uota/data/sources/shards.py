"""WebDataset shards and plain tar files. An image is read in place, by its offset."""

import json
import os
import tarfile
from collections.abc import Iterator
from contextlib import suppress
from itertools import groupby
from pathlib import Path
from typing import Any

from vissl_uota.data.sources.columns import Columns, Record, parse_labels
from vissl_uota.data.sources.conventions import is_hidden
from vissl_uota.data.sources.entries import HIDDEN, Entry, ScanLog
from vissl_uota.data.sources.folders import Layout
from vissl_uota.errors import UsageError, as_usage_error
from vissl_uota.file_types import IMAGE_SUFFIXES, is_image

KIND, SUFFIX = "tar", ".tar"
MAX_BYTES = 2_000_000_000
_MAX_LABEL_BYTES = 1_000_000


def read(file: str, address: str) -> bytes:
    """Read one member of a shard. `address` is its offset and its size, as `scan` wrote them."""
    offset, size = map(int, address.split())
    if size > MAX_BYTES:
        raise OSError(f"it has over {MAX_BYTES:,} bytes")
    with open(file, "rb", buffering=0) as shard:  # noqa: PTH123
        return os.pread(shard.fileno(), size, offset)


def scan(root: Path, name: str, log: ScanLog) -> Iterator[Entry]:
    """Yield the images of the shard `root / name`.

    The label comes from a sample's .cls file, from its .json file, or from its folder.
    """
    file = root / name
    samples = _samples(file, log)
    records = [each.record for each in samples if each.record]
    titles = list({title: None for record in records for title in record})
    columns, layout = Columns(titles, lambda: records, file), Layout(s.key for s in samples)
    for sample in samples:
        place = f"{file}, sample {sample.key}"
        entry = columns.read(sample.record, place) if sample.record else Entry("")
        if sample.cls is not None:
            entry = entry._replace(label_error="").with_labels(parse_labels(sample.cls), place)
        elif entry.label is None:
            entry = entry._replace(label=layout.nearest_class(sample.key) or "")
        for member, address in sample.images:
            yield entry.in_container(name, member, KIND, address)
    if any(each.cls is not None for each in samples):
        log.remarks.append("labels in .cls")
    log.remarks.append(str(columns))


class _Sample:
    """The members that share a key: each image's name and address, its .cls and its .json."""

    def __init__(self, key: str, members: list[tarfile.TarInfo], tar: Any, log: ScanLog) -> None:
        self.key, images, texts = key, _images(members, tar.name), {}
        self.images = [(e.name.removeprefix("./"), f"{e.offset_data} {e.size}") for e in images]
        for each in (each for each in members if each not in images):
            suffix = _key_and_suffix(each)[1]
            if images and suffix in (".cls", ".json") and each.size < _MAX_LABEL_BYTES:
                texts[suffix] = tar.extractfile(each).read().decode("utf-8-sig")
            else:
                log.skip(each.name, "annotation image(s)" if is_image(each.name) else "")
        self.cls, self.record = texts.get(".cls"), _record(texts.get(".json", "{}"), log)


def _samples(file: Path, log: ScanLog) -> list[_Sample]:
    with (
        as_usage_error(f"Cannot read the shard {file}", OSError),
        as_usage_error(f"The shard {file} is cut short, damaged or compressed", tarfile.TarError),
        as_usage_error(f"The shard {file} has a .cls or .json that is not UTF-8", UnicodeError),
        tarfile.open(file, "r:") as tar,
    ):
        groups = groupby(_members(tar, file, log), lambda each: _key_and_suffix(each)[0])
        samples = [_Sample(key, list(members), tar, log) for key, members in groups]
    return [each for each in samples if each.images]


def _members(tar: tarfile.TarFile, file: Path, log: ScanLog) -> Iterator[tarfile.TarInfo]:
    last = "its start"
    while member := tar.next():
        tar.members.clear()  # type: ignore[attr-defined]
        last = member.name
        if member.isdir():
            continue
        if any(map(is_hidden, member.name.split("/"))):
            log.skip(member.name, HIDDEN)
        elif member.isreg() and not member.issparse():
            yield member
        elif is_image(member.name):
            raise UsageError(
                f"The shard {file} holds {member.name} as a link, and not as a file. Write it "
                "with `tar --dereference --hard-dereference`."
            )
        else:
            log.skip(member.name)
    # tarfile takes a header that is cut or damaged for the end.
    if read(str(file), f"{tar.offset} {2 * tarfile.BLOCKSIZE}") != bytes(2 * tarfile.BLOCKSIZE):
        raise tarfile.ReadError(f"it has no proper end after {last}")


def _key_and_suffix(member: tarfile.TarInfo) -> tuple[str, str]:
    """Split a member's name at the first dot of its file name, as WebDataset does."""
    folder, slash, name = member.name.removeprefix("./").rpartition("/")
    key, dot, rest = name.partition(".")
    return folder + slash + key, dot + rest.lower()


def _images(members: list[tarfile.TarInfo], file: str) -> list[tarfile.TarInfo]:
    """Return a sample's images. Beside `1.jpg`, `1.mask.png` is an annotation."""
    images = [each for each in members if is_image(each.name)]
    main = [each for each in images if _key_and_suffix(each)[1] in IMAGE_SUFFIXES]
    if len(main) > 1:
        raise UsageError(
            f"The shard {file} is ambiguous: {main[0].name} and {main[1].name} could each be the "
            "sample's image. Give the other a longer extension, such as .mask.png."
        )
    return main or images


def _record(text: str, log: ScanLog) -> Record:
    with suppress(ValueError):
        if isinstance(record := json.loads(text), dict):
            return record
    log.skip("", ".json that holds no object")
    return {}
