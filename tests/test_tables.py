"""Each untidy form of a table must give the values that were written, or a clear refusal."""

import bz2
import datetime
import doctest
import gzip
import io
import lzma
import subprocess
import sys
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pytest

from pchlib import tables
from pchlib.tables import _files, _table
from pchlib.tables._text import decoded

N = 24
RNG = np.random.default_rng(0)
MASS = (RNG.normal(size=N) * 2000).round(2)
LEGS = RNG.integers(900, 1100, N)
TOWN = RNG.choice(["Köln", "Leeds", "Oslo"], N)
KIND = RNG.choice(["cat", "dog"], N)
HEADER = ["mass", "legs", "town", "kind"]
ROWS = [list(row) for row in zip(MASS.tolist(), LEGS.tolist(), TOWN, KIND, strict=True)]
X = np.column_stack([MASS, LEGS, TOWN == "Köln", TOWN == "Leeds", TOWN == "Oslo"])


def text(rows=ROWS, header=HEADER, sep=",", number=str):
    def cell(value):
        word = number(value) if isinstance(value, int | float) else str(value)
        return f'"{word}"' if sep in word else word

    return "".join(sep.join(map(cell, row)) + "\n" for row in ([header] if header else []) + rows)


def changed(row, column, value):
    rows = [list(cells) for cells in ROWS]
    rows[row][column] = value
    return text(rows)


def with_column(name, values):
    return text([[v, *row] for v, row in zip(values, ROWS, strict=True)], [name, *HEADER])


def german(value):
    return f"{value:,}".translate(str.maketrans(",.", ".,"))


def zipped(*names):
    with zipfile.ZipFile(stream := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name in names:
            archive.writestr(name, CLEAN)
    return stream.getvalue()


CLEAN = text()
NAMED = text([[f"r{i}", *row] for i, row in enumerate(ROWS)])
LINES = CLEAN.splitlines(keepends=True)


@pytest.fixture
def read(tmp_path):
    def read(content, target="kind", **options):
        path = tmp_path / "table.csv"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return tables.read(path, target, **options)

    return read


def assert_holds(table, rows=slice(None)):
    np.testing.assert_array_equal(table.x, X[rows])
    np.testing.assert_array_equal(table.y, KIND[rows] == "dog")
    assert (table.task, table.classes, table.rows_read) == ("classification", ("cat", "dog"), N)


def said(table):
    return " ".join(table.notes)


# The content, and what the notes must say of it.
FORMS = {
    "clean": (CLEAN, ""),
    "tabs": (text(sep="\t"), ""),
    "bars": (text(sep="|"), ""),
    "semicolons": (text(sep=";"), ""),
    "spaces": (text(sep=" "), ""),
    "aligned": ("".join(f"  {line.replace(',', '   ')[:-1]} \n" for line in LINES), ""),
    "spaces and tabs": (CLEAN.replace(",", " ", 30).replace(",", " \t"), ""),
    "row names": (NAMED, "for its name"),
    "row names and more": (f"Pets\n{NAMED}  \nSource: a survey\n".replace("\n", ",\n"), "its name"),
    "row numbers": (text([[i + 1, *row] for i, row in enumerate(ROWS)], sep=" "), "for its name"),
    "quoted row numbers": (text([[f'"{3 * i}"', *r] for i, r in enumerate(ROWS)]), "for its name"),
    "closing delimiters": (LINES[0] + "".join(line[:-1] + ",\n" for line in LINES[1:]), ""),
    "gzip": (gzip.compress(CLEAN.encode("utf-16")), ""),
    "bzip2": (bz2.compress(CLEAN.encode()), ""),
    "xz": (lzma.compress(CLEAN.encode(), preset=0), ""),
    "zip": (zipped("pets.csv"), ""),
    "zip from a desktop": (zipped("a/", "a/pets.csv", "a/.DS_Store", "__MACOSX/a/._pets.csv"), ""),
    "quick bzip2": (bz2.compress(CLEAN.encode(), 1), ""),
    "declared delimiter": ("sep=:\n" + text(sep=":"), "above the header"),
    "decimal commas": (text(sep=";", number=lambda v: str(v).replace(".", ",")), ""),
    "thousands points": (text(sep=";", number=german), ""),
    "quoted decimal commas": (text(number=german), ""),
    "thousands commas": (text(number="{:,}".format), ""),
    "thousands spaces": (text(number=lambda v: f"{v:,}".replace(",", "\u202f")), ""),
    "true minus": (CLEAN.replace("-", "−"), ""),
    "accounting": (text(number=lambda v: f"(${-v})" if v < 0 else f"${v}"), "units of '$'"),
    "named dollars": (text(number="R$ {}".format), "units of 'r$'"),
    "currency codes": (text(number="CHF {}".format), "units of 'chf'"),
    "long units": (text(number="{} pounds".format), "units of 'pounds'"),
    "two more headers": (
        text([["How heavy?", "How many?", "Where?", "What?"], ["kg", "n", "", ""], *ROWS]),
        "2 rows (2, 3): units",
    ),
    "units": (text(number="{} kg".format), "units of 'kg'"),
    "byte-order mark": (CLEAN.encode("utf-8-sig"), ""),
    "utf-16": (text(sep="\t").encode("utf-16"), ""),
    "utf-32": (CLEAN.encode("utf-32"), ""),
    "windows-1252": (CLEAN.encode("cp1252"), "--encoding"),
    "padded with NULs": (CLEAN.encode() + bytes(7), ""),
    "crlf": (CLEAN.replace("\n", "\r\n"), ""),
    "cr": (CLEAN.replace("\n", "\r"), ""),
    "padding": (CLEAN.replace(",", " , ").replace("\n", " \n"), ""),
    "header case": (text(header=[" MASS", "Legs", "Town", "Kind "]), ""),
    "label case": (changed(3, 3, f" {KIND[3].upper()}."), "In column 'kind', took"),
    "titles": ("Pets, by kind\nkind\n\nYear,2024\n" + CLEAN, "3 rows (1, 2, 4): above the header"),
    "grouped header": ("size,size,place,answer\n" + CLEAN, "row 1: above the header"),
    "units row": (text([["kg", "count", "", ""], *ROWS]), "row 2: units"),
    "empty rows": ("".join([*LINES[:3], "\n,,,\n  \n", *LINES[3:]]), "3 rows (4, 5, 6): empty"),
    "header again": ("".join([*LINES[:5], LINES[0], *LINES[5:]]), "row 6: the header again"),
    "footer": (CLEAN + "Source: a survey\n", "row 26: a single cell of text"),
    "total": (CLEAN + "Total,24000,,\n", "row 26: a total"),
    "margins": ("".join(f",{line[:-1]},,\n" for line in LINES), ""),
    "stray cell": ("".join([*LINES[:4], LINES[4][:-1] + ",,,7\n", *LINES[5:]]), "column 7"),
    "remark": ("".join([*LINES[:4], LINES[4][:-1] + ",check\n", *LINES[5:]]), "column 5"),
    "index": (with_column("", range(N)), "column 1: its 24 filled cell(s) have no header"),
    "counter": (with_column("case", range(1, N + 1)), "'case': it numbers the rows"),
    "numeric id": (with_column("PetID", RNG.permutation(N) * 7), "numbers the rows"),
    "text id": (with_column("tag", [f"N{i}A" for i in range(N)]), "identifiers or free text"),
    "dates": (with_column("seen", [f"0{i % 3 + 1}/02/2024" for i in range(N)]), "dates"),
    "worded dates": (with_column("seen", [f"May {i % 3 + 1}, 2024" for i in range(N)]), "dates"),
    "serial dates": (with_column("Date", range(45_000, 45_000 + 3 * N, 3)), "numbers the rows"),
    "constant": (with_column("site", ["A"] * N), "'site': it is constant"),
    "empty column": (with_column("age", [""] * N), "'age': it is empty"),
    "sparse": (with_column("age", [3, "", 5] * 8), "missing in 8 of 24 rows (--keep age"),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_written_values(read, form):
    content, note = FORMS[form]
    table = read(content)
    assert_holds(table)
    assert [name.lower() for name in table.features] == HEADER[:3]
    assert note in said(table) if note else not table.notes


@pytest.mark.parametrize("gap", ["", "NA", "n/a", "NaN", "Null", "?", "***", "-", "#REF!", "none"])
def test_a_gap_among_numbers_drops_its_row(read, gap):
    table = read(changed(2, 0, gap))
    assert_holds(table, np.arange(N) != 2)
    assert table.notes == ("Dropped row 4: a value is missing in 'mass'.",)


@pytest.mark.parametrize(("cell", "mark"), [("-200.0", -200), ("-200", "-200"), ("lost", "LOST")])
def test_sentinels(read, cell, mark):
    assert_holds(read(changed(2, 1, cell), missing=[mark]), np.arange(N) != 2)


@pytest.mark.parametrize("levels", [["None", "mild", "bad"], ["-", "+", "0"], ["1", "2", "3+"]])
def test_categories_that_resemble_gaps_or_numbers(read, levels):
    table = read(with_column("grade", levels * 8))
    assert table.x.shape == (N, 8)
    np.testing.assert_array_equal(table.x[:, :3].sum(axis=0), [8, 8, 8])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    "short", ["id\nab\n", "id\nJosé\n", "id\nZoë\nÅsa\n", "a;b\n1,5 €;O’Neil\n2 €;ö\n"]
)
def test_short_texts_are_decoded(short, encoding):
    assert decoded(short.encode(encoding)).text == short


@pytest.mark.parametrize("row", ["−1.5,−2.25\n", "£1,£2\n", "ÉÈ,ÑÜ\n", "1,≥5\n", "1,😀\n"])
@pytest.mark.parametrize("rows", [2, 24, 300])
def test_utf_8_that_is_thick_with_symbols_is_still_utf_8(row, rows):
    content = "a,b\n" + row * rows
    assert decoded(content.encode()) == (content, "utf_8")


def test_options_override_guesses(read):
    assert_holds(read(text(sep=" "), delimiter=" "))
    assert_holds(read(text(header=None), "4", header_row=0))
    assert_holds(read("a,b,c,kind\n" + CLEAN, header_row=2))
    assert read(
        CLEAN.replace("cat", "кот").replace("ö", "o").encode("cp1251"), encoding="cp1251"
    ).classes == ("dog", "кот")
    assert read(CLEAN, drop=["TOWN"]).features == ("mass", "legs")
    assert read(with_column("case", range(N)), keep=["case"]).features[0] == "case"


@pytest.mark.parametrize(("mark", "other"), [",.", ".,"])
def test_an_ambiguous_mark_is_refused_until_it_is_settled(read, mark, other):
    content = f"a;kind\n1{mark}250;cat\n987;dog\n"
    with pytest.raises(ValueError, match="--decimal"):
        read(content)
    assert read(content, decimal=mark).x[:, 0].tolist() == [1.25, 987]
    assert read(content, decimal=other).x[:, 0].tolist() == [1250, 987]


def test_a_long_file_that_changes_late(read):
    """pandas guesses types chunk by chunk, and the layout is guessed from the first rows."""
    content = "a,b,kind\n" + "1.5,7,1\n2.5,8,2\n" * 140_000 + "n.d.,7,1,,,note\n3.5,8,2.0\nEnd\n"
    table = read(content)
    assert table.x.sum(axis=0).tolist() == [4 * 140_000 + 3.5, 15 * 140_000 + 8]
    assert table.classes == ("1", "2")
    assert "row 280002: a value is missing in 'a'" in said(table)


def test_columns_of_one_name_are_both_cleaned(read):
    table = read("a,a,kind\n,1,cat\n2,5,dog\n3,4,cat\n5,,dog\n7,1,dog\n")
    assert table.x.tolist() == [[2, 5], [3, 4], [7, 1]]


def test_a_remark_may_hold_line_breaks(read):
    remarks = [f'"seen {i} times,\nand heard"' for i in range(N)]
    assert_holds(
        read("".join(f"{r},{line}" for r, line in zip(["remark", *remarks], LINES, strict=True)))
    )


REFUSALS = {
    "the file is empty": " \n",
    "header in row 1 is blank": ",,\n,,\n",
    "no rows of data": LINES[0],
    "no column 'kind' .did you mean 'kinds'": CLEAN.replace("kind", "kinds"),
    "2 columns are called": CLEAN.replace("town", "kind"),
    "--header-row 0": text(header=None),
    "--delimiter": text(sep=":"),
    "single class": CLEAN.replace("dog", "cat"),
    "missing in every row": "a,b,kind\n1,2,\n3,4,\n",
    "infinite value in row 4": changed(2, 0, "-Inf"),
    "too large": changed(2, 0, "1e300"),
    "row 4 has 'about 3'.*--missing 'about 3'": changed(2, 0, "about 3"),
    "row 4 has '12x'": changed(2, 0, "12x"),
    "row 26 has more cells": CLEAN + "1,234.5,950,Oslo,cat\n",
    "row 2 has more cells": "a,kind\n" + "".join(f"{7 * i},5,cat\n" for i in range(9)),
    "row 26 is never closed": CLEAN + '1,2,"Oslo,cat\n',
    "no column is left.*constant": "a,kind\n1,cat\n1,dog\n",
    "classes must repeat": text([[i % 3, f"pet {i}"] for i in range(9)], ["a", "kind"]),
    "stray quotation mark in row 2": 'a,b,kind\n1,"x,cat\n2,y,dog\n3,x",cat\n4,y,dog\n',
    "or give --encoding": CLEAN.encode("utf-16-le"),
    "end in an empty one": "a,b,kind\n1,5,cat,\n2,3,dog,\n",
    "are row names": 'a,b,kind\n"p",1,cat,\n"q",2,dog,\n',
    "not text": bytes(range(256)) * 4,
    "old or password-protected Excel": b"\xd0\xcf\x11\xe0" + bytes(99),
    "no readable .xlsx": zipped("[Content_Types].xml"),
    "zip file, or not of one table": zipped("cats.csv", "dogs.csv"),
    "damaged gzip": gzip.compress(CLEAN.encode())[:-20],
    "an ARFF file": gzip.compress(b"% pets\r\n\r\n@RELATION pets\r\n"),
}


ROW_NAMES = {
    "counted": range(1, N + 1),
    "from zero": range(N),
    "a subset": range(3, 3 * N + 3, 3),
    "shuffled": RNG.permutation(N) + 1,
    "resampled": [f"{i // 2 + 1}{'.1' * (i % 2)}" for i in range(N)],
    "words": [f"s{i}" for i in range(N)],
    "mixed": [f"{'g' * (i % 2)}{i}" for i in range(N)],
}


@pytest.mark.parametrize("names", ROW_NAMES)
@pytest.mark.parametrize("filled", [0, N // 5, N // 2, N])
@pytest.mark.parametrize("quote", ["", '"'])
def test_row_names_never_shift_the_columns(read, names, filled, quote):
    rows = [
        [f"{quote}{name}{quote}", MASS[i], LEGS[i], "odd" * (i < filled)]
        for i, name in enumerate(ROW_NAMES[names])
    ]
    try:
        table = read(text(rows, ["mass", "legs", "note"]), "legs", task="regression", drop=["note"])
    except ValueError as stop:
        assert "than the header" in str(stop)
    else:
        assert table.y.tolist() == LEGS.tolist()


@pytest.mark.parametrize("message", REFUSALS)
def test_refusals_name_the_cause_in_one_line(read, message):
    with pytest.raises(ValueError, match=message) as refusal:
        read(REFUSALS[message])
    assert str(refusal.value).isprintable()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"task": "regression"}, "regression needs numbers"),
        ({"task": "ranking"}, "task must be"),
        ({"encoding": "klingon"}, "no text encoding"),
        ({"encoding": "ascii"}, "not ascii text"),
        ({"delimiter": "::"}, "one ASCII character"),
        ({"decimal": ","}, "contradicts --decimal"),
        ({"drop": ["age"]}, "no column 'age'"),
        ({"drop": ["kind"]}, "is the target"),
        ({"sheet": "Pets"}, "for workbooks"),
        ({"header_row": -1}, "header row must be"),
        ({"header_row": 99}, "has only 25 rows"),
    ],
)
def test_bad_options(read, options, message):
    with pytest.raises(ValueError, match=message):
        read(CLEAN, **options)


def test_limits(read, tmp_path, monkeypatch):
    with open(tmp_path / "huge.csv", "wb") as file:
        file.truncate(_files.MAX_BYTES + 1)
    with pytest.raises(ValueError, match="limit of 500 MB"):
        tables.read(tmp_path / "huge.csv", "kind")
    with pytest.raises(ValueError, match="limit is 10,000"):
        read("a," * 10_000 + "kind\n")
    for cells, shape in [(4 * N - 1, "24 by 4"), (4 * N, "24 by 5")]:
        monkeypatch.setattr(_table, "MAX_CELLS", cells)
        with pytest.raises(ValueError, match=f"{shape} is over the limit"):
            read(CLEAN)
    monkeypatch.setattr(_files, "MAX_BYTES", 10**6)
    for pack in (gzip.compress, bz2.compress):
        with pytest.raises(ValueError, match="once unpacked, is over the limit of 1 MB"):
            read(pack(bytes(2 * 10**6))[:-4])  # To read to the end would be to find it damaged.


def test_damaged_files_are_read_or_refused_but_never_crash(read):
    rng, outcomes = np.random.default_rng(1), set()
    for _ in range(300):
        content = bytearray("".join(LINES[: rng.integers(1, 12)]).encode())
        for place in rng.integers(len(content), size=rng.integers(1, 9)):
            content[place] = rng.choice(list(b',;"\n\r\t\0 .-e1\xff'))
        try:
            table = read(bytes(content))
        except ValueError as refusal:
            assert type(refusal) is ValueError and str(refusal).isprintable()
            outcomes.add("refused")
        else:
            assert np.isfinite(table.x).all() and len(table.x) == len(table.y) <= table.rows_read
            outcomes.add("read")
    assert outcomes == {"read", "refused"}


def test_a_workbook_with_a_cover_sheet_and_an_offset_table(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["About", "this survey"])
    book.create_sheet("Blank")
    sheet = book.create_sheet("Pets")
    for row in [["Pets"], [], [None, *HEADER, "seen"]]:
        sheet.append(row)
    for i, (mass, legs, town, kind) in enumerate(ROWS):
        day = datetime.date(2024, 1, i % 3 + 1)
        sheet.append([None, mass, str(legs) if i % 2 else legs, str(town), str(kind), day])
    sheet["J9"] = "check this"
    book.save(path := tmp_path / "pets.xlsx")
    table = tables.read(path, "kind")
    assert_holds(table)
    assert all(
        words in said(table)
        for words in ["sheet 'Pets'", "1 cell(s) beside", "'seen': it holds dates"]
    )
    assert_holds(tables.read(path, "kind", sheet="pets", header_row=3))
    for sheet, message in [("Cats", "the sheets are 'Sheet', 'Blank'"), ("Blank", "is empty")]:
        with pytest.raises(ValueError, match=message):
            tables.read(path, "kind", sheet=sheet)


@pytest.mark.parametrize(
    ("y", "task", "expected", "classes"),
    [
        ([True, False] * 12, None, "classification", ("False", "True")),
        ([-1.0, 1.0] * 12, None, "classification", ("-1", "1")),
        ([10, 9, 2] * 8, None, "classification", ("2", "9", "10")),
        ([10, 9, 2] * 8, "regression", "regression", ()),
        ([0.5, 1.5, 2.0] * 8, None, "regression", ()),
        (list(range(12)) * 2, None, "regression", ()),
        (list(range(12)) * 2, "classification", "classification", tuple(map(str, range(12)))),
    ],
)
def test_the_task(y, task, expected, classes):
    table = tables.prepare(X, y, task=task)
    assert (table.task, table.classes) == (expected, classes)
    np.testing.assert_array_equal(table.y, np.unique(y, return_inverse=True)[1] if classes else y)
    assert table.y.dtype.kind == ("i" if classes else "f")


def test_a_guess_at_the_task_names_its_override(read):
    assert "--task regression" in said(read(with_column("stars", [1, 2, 3] * 8), "stars"))
    assert "task='regression'" in said(tables.prepare(X, [1, 2, 3] * 8))


@pytest.mark.parametrize("nullable", [False, True])
def test_a_data_frame_is_cleaned_as_a_file_is_and_left_unchanged(nullable):
    frame = pd.DataFrame(ROWS, columns=HEADER, index=RNG.permutation(N))
    frame = frame.assign(id=range(N), seen=pd.date_range("2024", periods=N, tz="UTC"))
    frame = frame.convert_dtypes() if nullable else frame.astype({"town": "category"})
    frame.iloc[2, 2] = frame.iloc[5, 0] = frame.iloc[7, 3] = None
    before = frame.copy()
    table = tables.prepare(frame, frame["kind"])
    assert_holds(table, ~np.isin(np.arange(N), [2, 5, 7]))
    assert (table.features, table.target) == (("mass", "legs", "town"), "kind")
    pd.testing.assert_frame_equal(frame, before)


def test_a_target_with_gaps_is_not_its_own_input():
    frame = pd.DataFrame({"a": [1, 2, 3, 4], "y": [0, 1, np.nan, 1]})
    assert tables.prepare(frame, frame["y"]).features == ("a",)


def test_declared_categories_are_not_amounts():
    codes = pd.Series([1, 2, 30], dtype="category")
    table = tables.prepare(codes.to_frame("a"), codes)
    np.testing.assert_array_equal(table.x, np.eye(3))
    assert table.classes == ("1", "2", "30")


def test_arrays_lists_and_masks():
    assert_holds(tables.prepare([row[:3] for row in ROWS], KIND[:, None]))
    assert_holds(tables.prepare(np.ma.masked_equal(X, MASS[4]), KIND), np.arange(N) != 4)
    assert tables.prepare(np.arange(N), MASS).x.shape == (N, 1)


@pytest.mark.parametrize(
    ("x", "y", "message"),
    [
        (X, KIND[1:], "24 rows but y has 23"),
        (X, X, "one column"),
        (X[:0], KIND[:0], "no rows"),
        (X[None], KIND, "one row for each sample"),
        (X, None, "one row for each sample"),
        ([[1, 2], [3]], [0, 1], "same length"),
        (X + 1j, KIND, "complex"),
        (X, np.where(MASS > 0, np.inf, MASS), "infinite"),
        (X, np.ones(N), "single class"),
        (pd.DataFrame({"a": [[1], [2]]}), [0, 1], "lists"),
    ],
)
def test_bad_arrays(x, y, message):
    with pytest.raises(ValueError, match=message):
        tables.prepare(x, y)


def test_arrays_do_not_import_pandas():
    code = (
        "import sys; from pchlib import tables; tables.prepare([[1], [2]], ['a', 'b']);"
        "sys.exit('pandas' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


@pytest.mark.parametrize("name", tables.__all__)
def test_docstrings(name):
    (example,) = doctest.DocTestFinder(recurse=False).find(getattr(tables, name))
    failed, tried = doctest.DocTestRunner().run(example)
    assert tried and not failed
