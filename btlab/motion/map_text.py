"""Reading a map's rows from text, a file or a list."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Sequence
from contextlib import suppress
from os import PathLike
from pathlib import Path
from reprlib import repr as brief

from btlab.motion.missing_files import advice_for_missing
from btlab.trees import TreeError

MapSource = str | PathLike[str] | Sequence[str]
MAX_SIDE = 1_000
MAX_CELLS = 100_000
MAX_TEXT = 1_000_000
"""More bytes than any map within the limits has, so that a wrong file is never read whole."""
TOO_LARGE = f"The limit is {MAX_CELLS:,} cells, and {MAX_SIDE:,} on a side. Use a smaller map."
BLANK = " \t"
VISIBLE_FLOOR = "write the floor as '.' and add tiles={'.': Tile()}"


def read_map(source: object, known: Collection[str]) -> tuple[str, ...]:
    """Return the rows of a map, if they make a rectangle of known characters.

    >>> read_map('''
    ...     ###
    ...     # #
    ... ''', known="# ")
    ('###', '# #')
    """
    name = "The map"
    if isinstance(source, PathLike) or (isinstance(source, str) and _names_a_file(source, known)):
        name = f"The map in {Path(source)}"
        rows = _rows_of(_read_file(Path(source)), name, in_file=True)
    elif isinstance(source, str):
        rows = _rows_of(source, name, in_file=False)
    elif isinstance(source, Sequence) and all(isinstance(row, str) for row in source):
        _check_length(sum(map(len, source)), name)
        rows = [plain_text(row).rstrip("\r\n") for row in source]
    else:
        raise TreeError(
            f"The map is {brief(source)}. Give it as text with a line for each row, as a list of "
            "strings, or as the name of a file."
        )
    if not any(rows):
        raise TreeError(f"{name} is empty. Give it a line of characters for each row, as in '# #'.")
    width = max(map(len, rows))
    if max(width, len(rows)) > MAX_SIDE or width * len(rows) > MAX_CELLS:
        raise TreeError(f"{name} has {width:,} columns and {len(rows):,} rows. {TOO_LARGE}")
    _check_characters(rows, known, name, could_be_a_name=rows == [source])
    _check_rectangle(rows, name)
    return tuple(rows)


def plain_text(text: str) -> str:
    """Return text in which an accented letter or an emoji is one character, however it is typed."""
    return unicodedata.normalize("NFC", text).replace("\N{VARIATION SELECTOR-16}", "")


def unknown_tile(character: str, known: Collection[str]) -> str:
    """Return the sentences that say what to do about a character that is no tile."""
    if character == "\t":
        return "A tab has no fixed width, so type a space for each cell of floor."
    if not character.isprintable():
        name = unicodedata.name(character, "control character").lower()
        return f"That is an invisible {name}. Delete it, or type a plain space in its place."
    return (
        f"That is not one of the tiles, which are {', '.join(map(repr, known))}. "
        f"Change it, or say what it is: tiles={{{character!r}: Tile(...)}}."
    )


def _names_a_file(text: str, known: Collection[str]) -> bool:
    """Tell a file's name from a map, which has only tiles and line ends in it."""
    if len(text) > MAX_SIDE or set(text) <= {*known, *BLANK, *"\r\n"}:
        return False
    ending = "txt|map" if "\n" in text else "[A-Za-z]{2,5}"  # "maps\new.txt" has two lines.
    with suppress(OSError):  # A row may be longer than any file's name.
        return bool(re.search(rf"\w\.({ending})\Z", text)) or Path(text).is_file()
    return False


def _read_file(path: Path) -> str:
    try:
        with path.expanduser().open("rb") as file:
            content = file.read(MAX_TEXT + 1)
        _check_length(len(content), f"The map in {path}")
        return content.decode("utf-8-sig")
    except FileNotFoundError:
        path = path.expanduser().absolute()
        advice = advice_for_missing(path, [".txt", ".map", ""])
        raise TreeError(f"There is no map {path}. {advice}") from None
    except OSError as error:
        raise TreeError(
            f"The map {path.absolute()} cannot be read: {error.strerror}. Check its name."
        ) from None
    except UnicodeDecodeError:
        raise TreeError(f"The map in {path} is not UTF-8 text. Save it as UTF-8.") from None


def _check_length(length: int, name: str) -> None:
    if length > MAX_TEXT:
        raise TreeError(f"{name} is too large. {TOO_LARGE}")


def _rows_of(text: str, name: str, in_file: bool) -> list[str]:
    """Return the lines of a text without what is round the map: blank lines and stray spaces."""
    _check_length(len(text), name)
    lines = re.split(r"\r\n|\r|\n", plain_text(text).removeprefix("\N{BYTE ORDER MARK}"))
    filled = [number for number, line in enumerate(lines) if line.strip(BLANK)]
    if not filled:
        is_all_floor = lines[0] and len(set(lines) - {""}) == 1
        return [line for line in lines if line and is_all_floor]
    first, last = filled[0], filled[-1]
    rows = lines[first : last + 1]
    margin = min((row[: -len(row.lstrip(BLANK))] for row in rows if row.strip(BLANK)), key=len)
    if "\t" not in margin and (in_file or not _is_indentation(len(margin), lines, rows)):
        margin = ""
    width = _width([row.removeprefix(margin) for row in rows])
    # A line of spaces that is just as wide as the map is a row of floor.
    floor = margin + " " * width
    while first > 0 and lines[first - 1] == floor:
        first -= 1
    while lines[last + 1 : last + 2] == [floor]:
        last += 1
    rows = [line.removeprefix(margin) for line in lines[first : last + 1]]
    return [row[:width] + row[width:].rstrip(BLANK) for row in rows]


def _is_indentation(margin: int, lines: list[str], rows: list[str]) -> bool:
    """Say whether the spaces that begin every row are the indentation of triple quotes."""
    opens, closes = not lines[0].strip(BLANK), not lines[-1].strip(BLANK)
    if not margin or not (opens or closes):
        return False
    deeper = margin - len(lines[-1]) if closes else margin
    has_left_side = all(row[margin : margin + 1].strip() for row in rows)
    width = _width([row[margin:] for row in rows])
    has_floor_on_right = all(row[margin : margin + width].endswith(" ") for row in rows)
    is_quoted = opens or lines[-1] != ""
    if deeper == 0 or (is_quoted and not has_floor_on_right and (has_left_side or deeper % 4 == 0)):
        return True
    raise TreeError(
        f"Every row of the map begins with {margin} space{'s' * (margin > 1)}, which could be "
        "floor or indentation. For indentation, put the closing quotes on a line of their own, "
        f"just as far in. For floor, give the rows as a list of strings, or {VISIBLE_FLOOR}."
    )


def _width(rows: list[str]) -> int:
    """Return the width that most rows have. Spaces after a map with a border do not count."""
    seen = [row.rstrip(BLANK) for row in rows]
    width = len(seen[0])
    has_right_side = min(width, len(rows)) >= 3 and all(len(row) == width for row in seen)
    if has_right_side and (" " not in seen[0] or " " not in seen[-1]):
        return width
    return Counter(len(row.rstrip("\t")) for row in rows if row.strip("\t")).most_common(1)[0][0]


def _check_characters(
    rows: list[str], known: Collection[str], name: str, could_be_a_name: bool
) -> None:
    for row, text in enumerate(rows):
        if unknown := set(text).difference(known):
            column = min(map(text.index, unknown))
            advice = unknown_tile(text[column], known)
            if could_be_a_name:
                advice += " If it is a file's name, there is no such file. Check its ending."
            elif others := sorted(set().union(*rows).difference(known, text[column])):
                advice += f" Also unknown: {brief(others)[1:-1]}."
            raise TreeError(
                f"{name} has {text[column]!r} at {_place(column, row)}. "
                f"{advice}{_excerpt(text, column)}"
            )


def _check_rectangle(rows: list[str], name: str) -> None:
    width = Counter(len(row) for row in rows if row).most_common(1)[0][0]
    for row, text in enumerate(rows):
        if len(text) != width:
            column, is_short = min(len(text), width), len(text) < width
            hint = f" If an editor has removed spaces from the row's end, {VISIBLE_FLOOR}."
            if row == 0 and all(other.startswith("  ") for other in rows[1:]):
                hint = " In indented triple quotes, begin the map on a new line."
            raise TreeError(
                f"{name} is ragged: a cell is {'missing' if is_short else 'left over'} at "
                f"{_place(column, row)}. That row is {len(text)} wide, and others are {width}. "
                f"Make all rows the same width.{hint * is_short}{_excerpt(text, column)}"
            )


def _place(column: int, row: int) -> str:
    return f"row {row}, column {column} (counting from 0, as in tiles[{column}, {row}])"


def _excerpt(text: str, column: int) -> str:
    """Return two more lines for a message: a part of the row, and a mark under one column."""
    first = max(column - 30, 0)
    shown = "".join(each if each.isprintable() else "?" for each in text[first : column + 30])
    return f"\n    {shown}\n    {' ' * (column - first)}^"
