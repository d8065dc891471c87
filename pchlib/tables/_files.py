"""A text file or a workbook as a grid of cells under a header."""

import bz2
import gzip
import io
import itertools
import lzma
import os
import re
import warnings
import zipfile
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pchlib.tables import _numbers
from pchlib.tables._arrays import series_cells
from pchlib.tables._columns import MISSING, NO_NUMBER
from pchlib.tables._reading import Reading, find, listed, quoted
from pchlib.tables._table import check_cells
from pchlib.tables._text import Decoded, Rows, decoded, delimiter_of, head

MAX_BYTES = 500_000_000
MAX_COLUMNS = 10_000
_HEAD_ROWS = 200
_OTHER_FORMATS = {
    b"\xd0\xcf\x11\xe0": "an old or password-protected Excel file",
    b"PAR1": "a Parquet file",
    b"%PDF": "a PDF",
    rb"(?i)(\s*%.*\n)*+\s*@relation\s": "an ARFF file",
}
_PLAIN_CELLS = re.compile(r"(?i)[-., ]*\d([-\d., ]|e\+?)*")


class Grid(NamedTuple):
    """``columns`` lie under row ``header_row``, counted from 1, and may outnumber ``header``."""

    header: list[str]
    header_row: int
    columns: list[NDArray[Any]]


class Header(NamedTuple):
    """What the user has said of the header: that it names ``target``, and perhaps its ``row``."""

    target: str
    row: int | None

    def within(self, rows: Rows) -> int:
        """The first row about as full as the table, unless a row of words names the target."""
        if self.row is not None:
            return min(self.row, len(rows))
        filled = [sum(map(bool, map(str.strip, row))) for row in rows]
        sizes = sorted(size for size in filled if size) or [0]
        usual = sizes[len(sizes) // 2]
        wide = [i for i, size in enumerate(filled) if size > max(1, usual / 2)]
        first = next((i for i in wide if filled[i] >= usual - 1), 0)
        words = [i for i in wide[:50] if i == first or not any(map(_numbers.is_number, rows[i]))]
        naming = [i for i in words if find(self.target, rows[i])]
        return 1 + max(naming, key=lambda i: min(filled[i], usual), default=first)


def _unzipped(stream: io.BytesIO) -> Any:
    archive = zipfile.ZipFile(stream)
    if "[Content_Types].xml" in archive.namelist():  # a workbook
        return io.BytesIO(stream.getvalue())
    # Folders, and what a desktop hides in them, are not tables.
    (name,) = (n for n in archive.namelist() if not re.search(r"(^|/)(\.|__MACOSX/|$)", n))
    return archive.open(name)


_PACKED: dict[bytes, tuple[str, Callable[[io.BytesIO], Any]]] = {
    b"\x1f\x8b": ("gzip", gzip.open),
    rb"BZh\d1AY": ("bz2", bz2.open),
    b"\xfd7zXZ": ("xz", lzma.open),
    b"PK\x03\x04": ("zip", _unzipped),
}


def load(path: str | os.PathLike[str]) -> bytes:
    """The file's bytes, unpacked unless it is a workbook."""
    name = repr(os.fspath(path))
    try:
        with open(os.path.expanduser(path), "rb") as file:
            _check_bytes(size := os.fstat(file.fileno()).st_size, name)  # 0 for a pipe
            _check_bytes(len(data := file.read(size or MAX_BYTES + 1)), name)
    except OSError as error:
        raise ValueError(f"cannot read {name}: {str(error.strerror).lower()}") from None
    for start, (kind, unpack) in _PACKED.items():
        if re.match(start, data):
            try:
                data = unpack(io.BytesIO(data)).read(MAX_BYTES + 1)
            except Exception:  # Each format fails in its own way.
                raise ValueError(f"{name} is a damaged {kind} file, or not of one table") from None
            _check_bytes(len(data), f"{name}, once unpacked,")
    for start, kind in _OTHER_FORMATS.items():
        if re.match(start, data):
            raise ValueError(f"{name} is {kind}: save the table as plain CSV or .xlsx")
    return data


def _check_bytes(size: int, what: str) -> None:
    if size > MAX_BYTES:
        raise ValueError(f"{what} is over the limit of {MAX_BYTES // 10**6} MB: sample its rows")


def as_utf_8(data: bytes, encoding: str | None, reading: Reading) -> bytes:
    """The file's text, with plain line breaks."""
    try:
        text, found = Decoded(data.decode(encoding), "") if encoding else decoded(data)
    except LookupError:
        raise ValueError(f"there is no text encoding called {encoding!r}") from None
    except UnicodeError:
        raise ValueError(f"the file is not {encoding} text: give --encoding") from None
    text = text.strip("\ufeff\x1a\0").replace("\r\n", "\n").replace("\r", "\n")
    if len(re.findall("[\x00-\x08\x0e-\x19]", text[:4096])) > 2 + len(text[:4096]) / 50:
        raise ValueError("the file is not text: save the table as CSV or .xlsx, or give --encoding")
    if not text or text.isspace():
        raise ValueError("the file is empty")
    if found in ("cp1252", "latin_1"):
        reading.encoding_note = "Read the file as Western European: --encoding overrides that."
        reading.notes.append(reading.encoding_note)
    return text.replace("\0", "").encode()


def from_text(text: bytes, wanted: Header, delimiter: str | None, reading: Reading) -> Grid:
    if delimiter is None and (declared := re.match(rb'"?sep=(.)"?\n', text)):
        delimiter = declared[1].decode()
    elif delimiter is None:
        delimiter = delimiter_of(text, lambda row: find(wanted.target, row), "\t;,| ")
    delimiter = "\t" if delimiter in ("tab", r"\t") else delimiter
    if len(delimiter.encode()) != 1 or delimiter in '"\n\r':
        raise ValueError(f"the delimiter must be one ASCII character or 'tab', not {delimiter!r}")
    rows, starts = head(text, delimiter, _HEAD_ROWS + (wanted.row or 0))
    if (at := wanted.within(rows)) < (wanted.row or 0):
        raise ValueError(f"--header-row is {wanted.row}, but the file has only {at} rows")
    header = _names(rows, at, reading)
    if len(header) < 2:
        raise ValueError(
            f"found only one column, {quoted(''.join(header))}: if there are more, "
            "name what separates them with --delimiter"
        )
    if _has_row_names(header, rows[at:], text[starts[at] : starts[min(at + 1, len(rows))]]):
        reading.notes.append("Took each row's first cell for its name: the header is one short.")
        header.insert(0, "")
    _numbers.settle_decimal(rows[at:], reading, points_are_decimal=delimiter == ",")
    raw = {j for name in (*reading.verbatim, *reading.group) for j in find(name, header)}
    return Grid(header, at, _body(text, starts[at], delimiter, rows, at, reading, raw))


def _has_row_names(header: list[str], body: Rows, first_line: bytes) -> bool:
    """R writes distinct names, with no header: words, or numbers that are quoted or count rows."""
    body, last = [row for row in body if any(row[1:])], max(np.flatnonzero(header))
    names, longer = [row[0] for row in body], [row for row in body if len(row) > len(header)]
    if len(longer) <= len(body) * 0.75 or len(set(names)) < len(names):
        return False
    words = not any(map(_numbers.is_number, names))
    in_quotes = first_line.startswith(b'"')
    if sum(bool(row[last + 1]) for row in longer) > len(body) * 0.75:
        return in_quotes or words or names == [str(i + 1) for i in range(len(names))]
    # The last column is sparse, or a delimiter closes each row. R alone quotes just one number.
    if in_quotes and not words and first_line.count(b'"') < 2 * len(header):
        return True
    if sum(map(_is_fraction, names)) <= len(names) * 0.75:  # R calls a resampled row 7.1.
        raise ValueError(
            "the rows are one cell longer than the header, and end in an empty one: if the first "
            "cells are row names, begin the header with a delimiter, and if not, end it with one"
        )
    return False


def _is_fraction(cell: str) -> bool:
    return _numbers.is_number(cell) and bool(re.search(r"[.,]\d", cell))


def _names(rows: Rows, at: int, reading: Reading) -> list[str]:
    width = max(map(len, rows), default=0)
    if width > MAX_COLUMNS:
        raise ValueError(f"the table has {width:,} columns, and the limit is {MAX_COLUMNS:,}")
    if at == 0 or not rows:
        return [str(j + 1) for j in range(width)]
    above = [i + 1 for i, row in enumerate(rows[: at - 1]) if "".join(row).strip()]
    reading.dropped_rows(above, f"above the header in row {at} (--header-row overrides that)")
    if not "".join(rows[at - 1]).strip():
        raise ValueError(f"the header in row {at} is blank: give another with --header-row")
    return [" ".join(cell.replace("\ufeff", "").split()) for cell in rows[at - 1]]


def _body(
    text: bytes, start: int, delimiter: str, top: Rows, at: int, reading: Reading, raw: set[int]
) -> list[NDArray[Any]]:
    import pandas as pd

    # pandas reads plain numbers and their gaps, which is quick. We judge the gaps in the rest.
    gaps = {gap for gap in (*MISSING, *NO_NUMBER, *reading.missing) if gap.encode() in text}
    tops = itertools.zip_longest(*top[at + 1 :], fillvalue="")  # The first row may hold units.
    plain = {j for j, some in enumerate(tops) if _PLAIN_CELLS.fullmatch("".join({*some} - gaps))}
    width = max(map(len, top))
    lines = text.count(b"\n", start, -1) + 1
    while True:
        check_cells(lines, width)
        (stream := io.BytesIO(text)).seek(start)
        try:
            with warnings.catch_warnings(action="ignore", category=pd.errors.DtypeWarning):
                frame = pd.read_csv(
                    stream,
                    sep=r"\s+" if delimiter == " " else delimiter,
                    names=range(width),
                    index_col=False,
                    decimal=reading.decimal or reading.usual_decimal or ".",
                    na_values=dict.fromkeys(plain - raw, gaps),
                    dtype=dict.fromkeys(raw, object),
                    keep_default_na=False,
                    skip_blank_lines=False,
                    skipinitialspace=True,
                )
            break
        except pd.errors.ParserError as error:
            if opened := re.search(r"inside string starting at row (\d+)", str(error)):
                row = at + int(opened[1]) + 1
                raise ValueError(f"a quotation mark in row {row} is never closed") from None
            longer = re.search(r"saw (\d+)", str(error))
            if longer is None or int(longer[1]) > MAX_COLUMNS:
                raise ValueError(f"the file is not a table: {str(error).strip()}") from None
            width = max(int(longer[1]), width + width // 2)
    # A cell of several lines, with a row's worth of delimiters for each, has swallowed rows.
    texts = frame.select_dtypes(exclude="number").stack() if lines > len(frame) else {}
    for (i, _), cell in texts.items():
        if 0 < str(cell).count("\n") * (width - 1) == str(cell).count(delimiter):
            raise ValueError(f"a stray quotation mark in row {at + i + 1} joins it to the next")
    return [series_cells(series) for _, series in frame.items()]


def from_workbook(data: bytes, wanted: Header, sheet: str | None, reading: Reading) -> Grid:
    from openpyxl.reader.excel import ExcelReader
    from openpyxl.utils import range_boundaries

    def top(name: str) -> Rows:
        book[name].reset_dimensions()  # The size that a sheet declares may be wrong.
        return _as_text(itertools.islice(book[name].values, _HEAD_ROWS + (wanted.row or 0)))

    def fit(name: str) -> tuple[bool, int]:
        rows, at = heads[name], wanted.within(heads[name])
        return bool(rows and find(wanted.target, rows[at - 1])), sum(map(any, rows[at:]))

    try:
        with warnings.catch_warnings(action="ignore"):  # of styles and the like, which we ignore
            parts = zipfile.ZipFile(io.BytesIO(data)).infolist()
            _check_bytes(sum(part.file_size for part in parts), "the unpacked workbook")
            (reader := ExcelReader(io.BytesIO(data), read_only=True, data_only=True)).read()
            book = reader.wb
            sheets = [page.title for page in book.worksheets]
            chosen = sheets if sheet is None else [sheets[i] for i in find(sheet, sheets)]
            if not chosen:
                known = listed([quoted(name) for name in sheets], 20)
                raise ValueError(f"there is no sheet {quoted(sheet)}; the sheets are {known}")
            heads = {name: top(name) for name in chosen}
            at = wanted.within(rows := heads[name := max(chosen, key=fit)])
            naming = rows[at - 1 : at] if at else rows
            width = max((j + 1 for row in naming for j, cell in enumerate(row) if cell), default=0)
            if not width:
                raise ValueError(f"sheet {quoted(name)} is empty, or its header is blank")
            if len(chosen) > 1:
                note = f"Read sheet {quoted(name)} of {len(chosen)}: --sheet picks another."
                reading.notes.append(note)
            grid = _cells_within(book[name].values, width, reading)
            part = next(to.target for page, to in reader.parser.find_sheets() if page.name == name)
            # A cell merged down several rows belongs to each. A streamed sheet doesn't list them.
            for span in re.findall(rb"mergeCell ref=.(\w+:\w+)", reader.archive.read(part)):
                column, first, _, last = range_boundaries(span.decode())
                grid[first:last, column - 1 : column] = grid[first - 1 : first, column - 1 : column]
    except (ValueError, MemoryError):
        raise
    except Exception:  # A damaged workbook fails in zipfile, zlib, the XML parser or openpyxl.
        raise ValueError("the file is a zip archive, but no readable .xlsx workbook") from None
    header = _names(_as_text(grid[: at or 1]), at, reading)
    texts = [[c if isinstance(c, str) else "" for c in row] for row in grid[at : at + _HEAD_ROWS]]
    _numbers.settle_decimal(texts, reading, points_are_decimal=False)
    return Grid(header, at, list(grid[at:].T))


def _as_text(rows: Iterable[Any]) -> Rows:
    return [["" if cell is None else str(cell) for cell in row] for row in rows]


def _cells_within(rows: Iterable[Any], width: int, reading: Reading) -> NDArray[Any]:
    """Only columns with a header are stored, so a far stray cell costs nothing."""
    filled, strays = {}, 0
    for i, row in enumerate(rows):
        strays += len(row[width:]) - row[width:].count(None)
        if any(cell is not None for cell in row[:width]):
            check_cells(i + 1, width)
            filled[i] = row[:width]
    if strays:
        reading.notes.append(f"Dropped {strays:,} cell(s) beside the table: they have no header.")
    grid = np.full((max(filled, default=-1) + 1, width), None)
    for i, row in filled.items():
        grid[i, : len(row)] = row
    return grid
