"""WebDataset shards and plain tar files. An image is read where it lies, by its offset."""

import json
import os
import tarfile
from collections.abc import Iterator
from contextlib import suppress
from itertools import groupby
from pathlib import Path

from vissl_uota.data.sources.entries import IMAGE_SUFFIXES, Entry, is_hidden, is_image
from vissl_uota.data.sources.vocabulary import column_for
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


def entries(root: Path, name: str) -> Iterator[Entry]:
    """The label is in a sample's .cls or .json, or is the folder that the image lies in."""
    file = root / name
    try:
        with tarfile.open(file, "r:") as tar:
            for key, group in groupby(_members(tar, file), lambda each: _parts(each)[0]):
                members = list(group)
                label = _label(tar, members) or ["", *key.split("/")][-2]
                for image in _images(members, file):
                    where = f"{image.offset_data} {image.size}"
                    yield Entry.inside(name, image.name.removeprefix("./"), KIND, where, label)
    except tarfile.TarError as problem:
        raise UsageError(
            f"The shard {file} is cut short, damaged or compressed: {problem}."
        ) from problem
    except OSError as problem:
        raise UsageError(f"Cannot read the shard {file}: {problem.strerror}.") from problem


def _members(tar: tarfile.TarFile, file: Path) -> Iterator[tarfile.TarInfo]:
    last = "its start"
    while member := tar.next():
        tar.members.clear()  # type: ignore[attr-defined]
        last = member.name
        if any(map(is_hidden, member.name.split("/"))) or member.isdir():
            continue
        if member.isreg() and not member.issparse():
            yield member
        elif is_image(member.name):
            raise UsageError(
                f"The shard {file} holds {member.name} as a link, and not as a file. Write it "
                "with `tar --dereference --hard-dereference`."
            )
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


def _label(tar: tarfile.TarFile, members: list[tarfile.TarInfo]) -> str:
    small = {_parts(each)[1]: each for each in members if each.size < _MOST_LABEL_BYTES}
    if not (member := small.get(".cls") or small.get(".json")):
        return ""
    text = tar.extractfile(member).read().decode("utf-8-sig", "replace")  # type: ignore[union-attr]
    if ".cls" in small:
        return text.strip()
    with suppress(ValueError, TypeError, AttributeError):
        facts = json.loads(text)
        label = list(facts.values())[column_for("label", list(facts))]  # type: ignore[index]
        return str(label) if isinstance(label, str | int) else ""
    return ""
