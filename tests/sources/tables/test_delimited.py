import csv
import io
from itertools import repeat

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rotext.errors import InputError
from rotext.sources.files import scan_stream
from rotext.sources.limits import MAX_MESSAGE_BYTES, MEGABYTE
from rotext.sources.options import Options
from rotext.sources.streams import text_lines
from support.tables import NUMBERED, ROWS


def test_a_line_up_to_the_limit_is_read_wherever_it_stands():
    line = [b"a" * MEGABYTE] * (MAX_MESSAGE_BYTES // MEGABYTE)
    assert list(map(len, text_lines([*line, b"\nb\n"]))) == [MAX_MESSAGE_BYTES + 1, 2]
    with pytest.raises(InputError, match=r"a line is .* limit"):
        next(text_lines(repeat(line[0])))


LOOSE = [
    ("Salut, ce faci", "1"),
    ('a zis "da", apoi „nu”', "0"),
    ("ieftin; foarte ieftin", "1"),
    ('"Bun" produs', "0"),
    ('"Citat fără sfârșit', "1"),
    ("simplu", "0"),
    ('monitor de 24"', "1"),
    ("gata, mulțumesc, pa", "2"),
]


@pytest.mark.parametrize(
    ("header", "line", "options"),
    [
        ("text\tlabel\n", "{text}\t{label}", {}),
        ("label|text\n", "{label}|{text}", {}),
        ("", "{text}\t{label}", NUMBERED),
        ("", "{label}\t{text}", {"text_column": "2", "label_column": "1"}),
        ("text\tlabel\n", "{text}\t{label}", NUMBERED),
        ("0\t1\n", "{text}\t{label}", {"text_column": "0", "label_column": "1"}),
        ("2024\tlabel\n", "{text}\t{label}", {"text_column": "2024"}),
        ("text,label\n", '"{escaped}",{label}', {}),
    ],
)
@pytest.mark.parametrize("rows", [LOOSE, LOOSE[:5], LOOSE[:6], LOOSE[4:6]], ids=len)
def test_a_writer_that_does_not_double_quotes(table, header, line, options, rows):
    lines = [line.format(text=t, escaped=t.replace('"', '\\"'), label=label) for t, label in rows]
    documents = table(header + "\n".join(lines), **options)
    assert [(document.text, document.label) for document in documents] == rows


@pytest.mark.parametrize("delimiter", ",;")
@pytest.mark.parametrize("order", [1, -1])
def test_a_text_typed_without_quotes_keeps_its_commas(table, delimiter, order):
    rows = [*LOOSE[:4], LOOSE[-1]]
    content = "\n".join(delimiter.join(row[::order]) for row in [("text", "label"), *rows])
    assert [(document.text, document.label) for document in table(content)] == rows


@pytest.mark.parametrize("row", ["da,a, b", "da, nu, a", "2,5 lei, ieftin,a"])
def test_other_commas_too_many_are_an_error_of_their_row(table, row):
    assert "put its text in quotes" in table(f"text,label\n{row}")[0].error


@pytest.mark.parametrize("rows", [LOOSE[:6], LOOSE[:2], LOOSE[:1]], ids=len)
@pytest.mark.parametrize(("header", "options"), [("", {"text_column": "1"}), ("text\n", {})])
def test_one_text_a_line(table, rows, header, options):
    texts = [text for text, _ in rows]
    documents = table(header + "\n".join(texts), "t.txt", **options)
    assert [document.text for document in documents] == texts


def test_a_line_of_quotes_that_never_close_is_one_error(table):
    (document,) = table("text,label\n" + '"a,' * 200_000)
    assert "200001 cells" in document.error


def test_one_column_has_no_delimiter_however_late_one_shows(table):
    assert table("text\n" + "da, nu\n" * 300 + "ba; da")[-1].text == "ba; da"


def test_merged_labels_lost_in_a_csv_are_named_as_the_cause(table, caplog):
    table("Categorie;Mesaj\na;unu\na;doi\n;trei\n", labelled=True)
    assert "merged cells" not in caplog.text
    table("Categorie;Mesaj\na;unu\n;doi\nb;trei\n;patru\n", labelled=True)
    assert "merged cells are saved as CSV" in caplog.text


@given(st.text("aș\r\n"), st.integers(1, 5))
def test_lines_do_not_depend_on_chunks(text, size):
    data = text.encode()
    chunks = [data[start : start + size] for start in range(0, len(data), size)]
    assert list(text_lines(chunks)) == list(io.StringIO(text, newline=None))


@given(
    st.lists(st.text('aș ,;\t|"\n').map(lambda text: f"x{text}x"), min_size=1),
    st.sampled_from(",;\t|"),
    st.booleans(),
)
def test_reads_what_the_standard_library_writes(texts, delimiter, has_header):
    file = io.StringIO()
    # With no header, it takes a plain row to show which of the delimiters is meant.
    texts = texts if has_header else [*texts[:40], "da"]
    rows = [*ROWS[:has_header], *([text, "1"] for text in texts)]
    csv.writer(file, delimiter=delimiter).writerows(rows)
    stream = io.BufferedReader(io.BytesIO(file.getvalue().encode()))
    options = Options() if has_header else Options(**NUMBERED)
    assert [row.text for row in scan_stream(stream, "t.csv", None, options)] == texts


def test_prose_with_a_comma_on_each_line_is_no_table(table):
    prose = "Mesaj, de la Ion\nSalut, ce faci\nBine, tu"
    assert [document.text for document in table(prose, "n.txt")] == [prose]
