"""WebDataset shards and plain tar files. An image is read where it lies, by its offset."""

import json
import os
import tarfile
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from vissl_uota.data.sources.cells import BAR, doubt_about, labels_in
from vissl_uota.data.sources.columns import Columns, Facts, Record
from vissl_uota.data.sources.entries import IMAGE_SUFFIXES, Entry, is_hidden, is_image
from vissl_uota.data.sources.layout import Layout
from vissl_uota.data.sources.notes import HIDDEN, Notes, PassedOver
from vissl_uota.errors import UsageError

KIND, SUFFIX = "tar", ".tar"
PACKED = (".tar.gz", ".tgz", ".tar.bz2", ".tar.xz", ".tar.zst", ".zip")
MAX_BYTES = 2_000_000_000
_MOST_LABEL_BYTES = 1_000_000


def read(file: str, where: str) -> bytes:
    offset, size = map(int, where.split())
    if size > MAX_BYTES:
        raise OSError(f"it has over {MAX_BYTES:,} bytes")
    descriptor = os.open(file, os.O_RDONLY)
    try:
        return os.pread(descriptor, size, offset)
    finally:
        os.close(descriptor)


def entries(root: Path, name: str, notes: Notes) -> Iterator[Entry]:
    """The label is in a sample's .cls or .json, or is the folder that the image lies in."""
    file = root / name
    samples = list(_samples(file, notes.passed))
    records = [each.record for each in samples if each.record]
    titles = list({title: None for record in records for title in record})
    columns, layout = Columns(titles, lambda: records, file), Layout(s.key for s in samples)
    for key, images, cls, record in samples:
        place = f"{file}, sample {key}"
        labels, split, doubt = columns.read(record, place) if record else Facts()
        if cls is not None:
            notes.understood["labels in .cls"] = None
            doubt = doubt_about(labels := labels_in(cls), place)
        label = layout.nearest_class(key) or "" if labels is None else BAR.join(labels)
        for member, where in images:
            yield Entry.inside(name, member, KIND, where, label)._replace(split=split, doubt=doubt)
    notes.understood[str(columns)] = None


class _Sample(NamedTuple):
    """`images` has each one's name and its place in the shard. The rest is its .cls and .json."""

    key: str
    images: list[tuple[str, str]]
    cls: str | None
    record: Record


def _samples(file: Path, passed: PassedOver) -> Iterator[_Sample]:
    try:
        with tarfile.open(file, "r:") as tar:
            for key, group in groupby(_members(tar, file, passed), lambda each: _parts(each)[0]):
                members = list(group)
                images, texts = _images(members, file), {}
                for each in (each for each in members if each not in images):
                    suffix = _parts(each)[1]
                    if images and suffix in (".cls", ".json") and each.size < _MOST_LABEL_BYTES:
                        content = tar.extractfile(each).read()  # type: ignore[union-attr]
                        texts[suffix] = content.decode("utf-8-sig", "replace")
                    else:
                        passed.add(each.name, "annotation image(s)" * is_image(each.name))
                places = [(e.name.removeprefix("./"), f"{e.offset_data} {e.size}") for e in images]
                if images:
                    record = _record(texts.get(".json", "{}"), passed)
                    yield _Sample(key, places, texts.get(".cls"), record)
    except tarfile.TarError as problem:
        raise UsageError(
            f"The shard {file} is cut short, damaged or compressed: {problem}."
        ) from problem
    except OSError as problem:
        raise UsageError(f"Cannot read the shard {file}: {problem.strerror}.") from problem


def _members(tar: tarfile.TarFile, file: Path, passed: PassedOver) -> Iterator[tarfile.TarInfo]:
    last = "its start"
    while member := tar.next():
        tar.members.clear()  # type: ignore[attr-defined]
        last = member.name
        if member.isdir():
            continue
        if any(map(is_hidden, member.name.split("/"))):
            passed.add(member.name, HIDDEN)
        elif member.isreg() and not member.issparse():
            yield member
        elif is_image(member.name):
            raise UsageError(
                f"The shard {file} holds {member.name} as a link, and not as a file. Write it "
                "with `tar --dereference --hard-dereference`."
            )
        else:
            passed.add(member.name)
    # tarfile takes a header that is cut or damaged for the end.
    if read(str(file), f"{tar.offset} {2 * tarfile.BLOCKSIZE}") != bytes(2 * tarfile.BLOCKSIZE):
        raise tarfile.ReadError(f"it has no proper end after {last}")


def _parts(member: tarfile.TarInfo) -> tuple[str, str]:
    """The key that a sample's files share, and the rest from the first dot of the file's name."""
    folder, slash, name = member.name.removeprefix("./").rpartition("/")
    key, dot, rest = name.partition(".")
    return folder + slash + key, dot + rest.lower()


def _images(members: list[tarfile.TarInfo], file: Path) -> list[tarfile.TarInfo]:
    """Beside `1.jpg`, `1.mask.png` is an annotation."""
    images = [each for each in members if is_image(each.name)]
    main = [each for each in images if _parts(each)[1] in IMAGE_SUFFIXES]
    if len(main) > 1:
        raise UsageError(
            f"The shard {file} is ambiguous: {main[0].name} and {main[1].name} could each be the "
            "sample's image. Give the other a longer extension, such as .mask.png."
        )
    return main or images


def _record(text: str, passed: PassedOver) -> Record:
    try:
        record = json.loads(text)
    except ValueError:
        record = None
    if isinstance(record, dict):
        return record
    passed.add("", ".json that holds no object")
    return {}
