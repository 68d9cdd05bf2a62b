"""An index from which images that lie in a compressed file are put together again.

An encoded image hardly compresses, so nearly all of its bytes stand in that file as they are, in
a few long pieces. The index has those pieces' places, and the bytes between them.

It begins with `rows + 1` offsets of records. A record is a series of `_PIECE`, each followed by
its own bytes.
"""

import mmap
import os
import struct
from collections.abc import Iterable
from pathlib import Path
from typing import BinaryIO

_ENDS = struct.Struct("<2q")
_PIECE = struct.Struct(
    "<3q"
)  # the length of its own bytes, then an offset and a length in the file
_BLOCK, _REACH, _FARTHEST = 512, 1 << 14, 1 << 20
_PATIENCE = 32  # after so many misses in a row, only one block in so many is looked for


def read(index: str, row: int, source: int) -> bytes:
    """`source` is a descriptor of the file that was indexed."""
    descriptor = os.open(index, os.O_RDONLY)
    try:
        start, end = _ENDS.unpack(os.pread(descriptor, _ENDS.size, 8 * row))
        record = os.pread(descriptor, end - start, start)
    finally:
        os.close(descriptor)
    parts, done = list[bytes](), 0
    while done < len(record):
        own, offset, length = _PIECE.unpack_from(record, done)
        done += _PIECE.size + own
        parts += record[done - own : done], os.pread(source, length, offset)
    return b"".join(parts)


def write(out: BinaryIO, images: Iterable[bytes], rows: int, source: Path, start: int) -> None:
    """`images` lie in `source` one after another, from `start` on."""
    ends = [out.seek(8 * (rows + 1))]
    with source.open("rb") as file, mmap.mmap(file.fileno(), 0, prot=mmap.PROT_READ) as stored:
        finder = _Finder(stored, start)
        for image in images:
            ends.append(ends[-1] + out.write(finder.record(image)))
    out.seek(0)
    out.write(struct.pack(f"<{rows + 1}q", *ends))


class _Finder:
    def __init__(self, stored: mmap.mmap, start: int) -> None:
        self._stored, self._place, self._misses = stored, start, 0

    def record(self, image: bytes) -> bytes:
        record, own, offset, length = bytearray(), bytearray(), 0, 0
        for first in range(0, len(image), _BLOCK):
            block = image[first : first + _BLOCK]
            found = self._find(block)
            if length and found != offset + length:
                record += _PIECE.pack(len(own), offset, length) + own
                own, length = bytearray(), 0
            if found < 0:
                own += block
            else:
                offset, length = offset if length else found, length + len(block)
        return bytes(record + _PIECE.pack(len(own), offset, length) + own)

    def _find(self, block: bytes) -> int:
        """It may lie behind, where a header that many images share has led too far ahead."""
        place, found = self._place, -1
        due = self._misses < _PATIENCE or self._misses % _PATIENCE == 0
        if self._stored[place : place + len(block)] == block:
            found = place
        elif due and len(block) == _BLOCK:  # a short one would fit by chance
            reach = _REACH + min(self._misses * _BLOCK, _FARTHEST)
            found = self._stored.find(block, place, place + reach)
            found = found if found >= 0 else self._stored.rfind(block, max(0, place - reach), place)
        self._place = place if found < 0 else found + len(block)
        self._misses = self._misses + 1 if found < 0 else 0
        return found
