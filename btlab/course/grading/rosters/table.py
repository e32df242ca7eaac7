"""Reading a CSV file, and writing it back the way that it was written."""

import csv
import io
import re
from dataclasses import dataclass
from pathlib import Path

from bs4 import UnicodeDammit
from bs4.dammit import EncodingDetector

from btlab.trees import TreeError

MAX_BYTES = 50_000_000
EXPORT = "Export the gradebook from the platform as CSV, and give that file unchanged"

Rows = list[list[str]]


@dataclass
class Table:
    """Rows of equal length, of which the first is the header."""

    name: str
    rows: Rows
    separator: str
    line_end: str
    is_quoted: bool
    encoding: str
    byte_order_mark: bytes

    @property
    def header(self) -> list[str]:
        """The names of the columns, without spaces round them."""
        return [cell.strip() for cell in self.rows[0]]

    def column(self, number: int) -> list[str]:
        """Return the cells under one name, without spaces round them."""
        return [row[number].strip() for row in self.rows[1:]]

    def find(self, *names: str) -> list[int]:
        """Return the numbers of the columns that have these names, whatever their capitals."""
        header = [cell.casefold() for cell in self.header]
        return [header.index(name.casefold()) for name in names if name.casefold() in header]

    def written(self, rows: Rows) -> bytes:
        """Return a file like this one, with other rows."""
        text = io.StringIO()
        csv.writer(
            text,
            delimiter=self.separator,
            lineterminator=self.line_end,
            quoting=csv.QUOTE_ALL if self.is_quoted else csv.QUOTE_MINIMAL,
        ).writerows(rows)
        return self.byte_order_mark + text.getvalue().encode(self.encoding)


def read_table(path: Path) -> Table:
    """Return the table in a file with commas, semicolons or tabs. Empty rows are left out."""
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise TreeError(f"Cannot read {path}: {error.strerror}. Check --roster.") from error
    if len(data) > MAX_BYTES:
        raise TreeError(f"{path.name} is over the limit of 50 MB. Export only one assignment.")
    # Latin-1 takes any bytes and gives them back, so no cell is changed by a wrong guess.
    decoded = UnicodeDammit(data, user_encodings=["utf-8", "cp1252", "latin-1"])
    text = re.sub(r"^sep=.\s+", "", decoded.unicode_markup or "")  # That line is only for Excel.
    if "\0" in text or not text.strip():
        what = "is a spreadsheet, or is not text" if text.strip() else "is empty"
        raise TreeError(f"{path.name} {what}. {EXPORT}.")
    first = text.lstrip().splitlines()[0][:100_000]
    csv.field_size_limit(MAX_BYTES)  # Moodle puts a student's whole online text in one cell.
    separator = max(",;\t", key=lambda each: len(next(csv.reader([first], delimiter=each))))
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, strict=True)
    rows: Rows = []
    try:
        for row in reader:
            if not "".join(row).strip():
                continue
            width = len(rows[0] if rows else row)
            if "".join(row[width:]).strip():
                raise csv.Error(f"it has {len(row)} cells, and the first row has {width}")
            rows.append((row + [""] * width)[:width])
    except csv.Error as error:
        raise TreeError(f"{path.name}, line {reader.line_num}: {error}. {EXPORT}.") from error
    if len(rows) < 2:
        raise TreeError(f"{path.name} lists no students. {EXPORT}.")
    unmarked, _ = EncodingDetector.strip_byte_order_mark(data)
    return Table(
        path.name,
        rows,
        separator,
        line_end="\r\n" if f"{first}\r" in text else "\n",
        is_quoted=first.count('"') >= 2 * len(rows[0]),
        encoding=decoded.original_encoding or "utf-8",
        byte_order_mark=data[: len(data) - len(unmarked)],
    )
