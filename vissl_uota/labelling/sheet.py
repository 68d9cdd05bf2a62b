"""Changing single cells of a CSV file's text, and leaving every other byte as it is."""

import codecs
import io
import re
from collections.abc import Mapping

from vissl_uota.data.sources.tables import SPACE, TextTable, trimmed


class Sheet:
    """The text of a list that has a header. Rows are addressed by the number of their first line.

    Args:
        table: The list as the reader has understood it.
        content: Its bytes.
        lines: The line number of each row.
    """

    def __init__(self, table: TextTable, content: bytes, lines: list[int]) -> None:
        self._mark = codecs.BOM_UTF8 if content.startswith(codecs.BOM_UTF8) else b""
        self._lines = ["", *io.StringIO(content.decode("utf-8-sig"), newline="")]
        self._titles, self._header, self._rows = list(table.titles), table.start, lines
        self._newline = _ending(self._lines[self._header]) or "\n"
        self._delimiter = table.delimiter
        if table.delimiter == SPACE:  # a single column, whose cells may hold unquoted commas
            self._delimiter = "\t" if table.file.suffix.lower() == ".tsv" else ","
            for line in lines:
                text = self._lines[line]
                self._lines[line] = self._quoted(trimmed(text)) + _ending(text)
        self._cell = re.compile(rf' *"(?:[^"]|"")*"(?!") *|(?! *")[^{self._delimiter}\r\n]*')

    def __bytes__(self) -> bytes:
        return self._mark + "".join(self._lines).encode()

    def set(self, line: int, title: str, text: str) -> None:
        """Replace one cell of a row."""
        cells, ending = self._cells(line)
        cells += [""] * (len(self._titles) - len(cells))
        cells[self._titles.index(title)] = self._quoted(text)
        self._lines[line] = self._delimiter.join(cells) + ending

    def set_column(self, title: str, texts: list[str]) -> None:
        """Give each row its text in a column, which is added at the end if it is new."""
        if title not in self._titles:
            self._titles.append(title)
            self.set(self._header, title, title)
        for line, text in zip(self._rows, texts, strict=True):
            self.set(line, title, text)

    def append(self, cells: Mapping[str, str]) -> None:
        """Add a last row with these cells by title. Its other cells are blank."""
        if not _ending(next(filter(None, reversed(self._lines)))):
            self._lines.append(self._newline)
        texts = (self._quoted(cells.get(title, "")) for title in self._titles)
        self._lines.append(self._delimiter.join(texts) + self._newline)

    def _cells(self, line: int) -> tuple[list[str], str]:
        """Return a row's cells as they are spelt, and its line ending."""
        cells, start, last = [], 0, line
        while True:
            if not (cell := self._cell.match(self._lines[line], start)):  # it has a line break
                last += 1
                self._lines[line] += self._lines[last]
                self._lines[last] = ""
                continue
            cells.append(cell[0])
            if not self._lines[line].startswith(self._delimiter, cell.end()):
                return cells, self._lines[line][cell.end() :]
            start = cell.end() + 1

    def _quoted(self, text: str) -> str:
        """Quote at any delimiter, since a spreadsheet may split at several."""
        return '"' + text.replace('"', '""') + '"' if re.search('[",;|\t\r\n]', text) else text


def _ending(line: str) -> str:
    return line[len(line.rstrip("\r\n")) :]
