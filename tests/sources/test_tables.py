import csv
import gzip
import io
import json
import zipfile
from itertools import islice, repeat
from pathlib import Path

import pytest
import xlsxwriter
from hypothesis import given
from hypothesis import strategies as st

from rotext.errors import InputError
from rotext.romanian import fold
from rotext.sources import read
from rotext.sources.files import scan_stream
from rotext.sources.limits import MAX_MESSAGE_BYTES, MEGABYTE
from rotext.sources.options import Options
from rotext.sources.streams import text_lines

CASES = Path(__file__).parent / "cases/tables"
CLEAN = (CASES / "clean.csv").read_text(encoding="utf-8")
ROWS = list(csv.reader(io.StringIO(CLEAN)))
RECORDS = [{"text": text, "label": label} for text, label in ROWS[1:]]
EXPECTED = [(fold(text), label) for text, label in ROWS[1:]]
COLUMNS = {name: [record[name] for record in RECORDS] for name in ROWS[0]}
GARBLED = [[cell.encode().decode("cp1252") for cell in row] for row in ROWS]
JSON_LINES = "".join(json.dumps(record) + "\n" for record in RECORDS)


@pytest.fixture
def table(tmp_path):
    def documents(content, name="t.csv", **options):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return list(read(tmp_path / name, **options))

    return documents


def pairs(documents):
    return [(fold(document.text), document.label) for document in documents]


def workbook(*merged, **sheets):
    file = io.BytesIO()
    with xlsxwriter.Workbook(file) as book:
        for title, rows in sheets.items():
            sheet = book.add_worksheet(title)
            for cells in merged:
                sheet.merge_range(cells, "")
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
    return file.getvalue()


@pytest.mark.parametrize("path", sorted(CASES.iterdir()), ids=lambda path: path.stem)
def test_every_form_gives_the_clean_rows(path, table):
    assert pairs(read(path, labelled=True)) == EXPECTED
    assert pairs(table(path.read_bytes(), "no-suffix")) == EXPECTED


FORMS = {
    "utf-16.csv": CLEAN.replace("\n", "\r\n").encode("utf-16"),
    "unmarked-utf-16.csv": CLEAN.encode("utf-16-le"),
    "mac.csv": CLEAN.replace("\n", "\r"),
    "padded.csv": CLEAN.replace("facturi", "facturi\0\0") + "\x1a",
    "title.csv": "Mesaje\nExportat,ieri\n" + CLEAN,
    "from-a-chat.csv": f"```csv\n{CLEAN}```\n",
    "packed.csv.gz": gzip.compress(CLEAN.encode()),
    "really-csv.xls": CLEAN,
    "book.xlsx": workbook(Note=[["Citește"]], Date=[["Mesaje"], [], *ROWS], Gol=[]),
    "lines.jsonl": "\ufeff\n" + JSON_LINES,
    "marked-twice.jsonl": "\ufeff\ufeff" + JSON_LINES,
    "joined.jsonl": "".join(f"\ufeff{line}" for line in JSON_LINES.splitlines(keepends=True)),
    "lines.json": JSON_LINES,
    "array.json": json.dumps(RECORDS, indent=1),
    "array.jsonl": json.dumps(RECORDS),
    "wrapped.json": json.dumps({"description": "a", "rows": RECORDS}),
    "annotated.jsonl": "\n".join(json.dumps({**r, "label": [r["label"]]}) for r in RECORDS),
    "from-jq.jsonl": "\n".join(json.dumps(record, indent=2) for record in RECORDS),
    "joined.json": json.dumps(RECORDS[:2]) + "\n" + json.dumps(RECORDS[2:]),
    "commas.jsonl": JSON_LINES.replace("}\n", "},\n"),
    "glued.jsonl": JSON_LINES.replace("}\n", "}", 1),
    "lists.json": json.dumps(COLUMNS),
    "columns.json": json.dumps({name: dict(enumerate(cells)) for name, cells in COLUMNS.items()}),
    "index.json": json.dumps(dict(enumerate(RECORDS)), indent=1),
    "split.json": json.dumps({"columns": ROWS[0], "index": [], "data": ROWS[1:]}),
    "garbled.json": json.dumps([{"text": text, "label": label} for text, label in GARBLED[1:]]),
    "garbled.xlsx": workbook(Date=GARBLED),
    "lost-letters.xlsx": workbook(
        Date=[[cell.encode("cp1250", "replace").decode("cp1250") for cell in row] for row in ROWS]
    ),
    "from-a-form.csv": CLEAN.encode("cp1252", "xmlcharrefreplace"),
}


@pytest.mark.parametrize("name", FORMS)
def test_other_ways_to_save_it(name, table):
    assert pairs(table(FORMS[name], name, labelled=True)) == EXPECTED
    assert pairs(table(FORMS[name], "no-suffix", labelled=True)) == EXPECTED


def test_letters_that_excel_lost_come_back_with_a_note(table, caplog):
    saved = CLEAN.replace("text,", "conținut,").encode("cp1250", "replace")
    assert b"con?inut" in saved
    assert pairs(table(saved, labelled=True)) == pairs(table(saved, "no-suffix")) == EXPECTED
    assert caplog.text.count("t.csv: letters such as ș were lost") == 1


@pytest.mark.parametrize(
    "content",
    [
        "| text | label |\n|:-----|------:|\n| da | a |\n",
        " text | label\n------+------\n da   | a\n(1 row)\n",
        "+------+-------+\n| text | label |\n+------+-------+\n| da | a |\n+------+-------+\n",
    ],
    ids=["markdown", "psql", "mysql"],
)
def test_a_ruled_line_is_no_row(table, content):
    assert pairs(table(content)) == pairs(table(content, "t.txt")) == [("da", "a")]


def test_dashes_typed_for_an_answer_keep_their_row(table):
    assert pairs(table("text\n---\nda\n")) == [("---", None), ("da", None)]


def test_a_failed_formula_is_an_empty_cell(table):
    documents = table("text;label\nda;#N/A\n#NAME?;a\nNA;NULL\n")
    assert pairs(documents) == [("da", None), ("", "a"), ("na", "NULL")]
    assert documents[1].row[0] == ("text", "#NAME?")


@pytest.mark.parametrize("label", ["NA", "NULL", "\\N", "nan"])
def test_a_label_that_may_mark_a_missing_one_is_kept_aloud(table, caplog, label):
    documents = table(f"text,label\nda,a\nnu,{label}\nba,{label}\n", labelled=True)
    assert [document.label for document in documents] == ["a", label, label]
    assert caplog.messages == [
        f"{documents[1].id}: {label} counts as a label; if it marks a missing one, empty such cells"
    ]


@pytest.mark.parametrize("last", ["Stare", ""])
def test_a_value_that_looks_like_a_name_makes_no_header(table, last):
    with pytest.raises(InputError, match="no text column among 'Nr', 'Canal', 'Sesizare'"):
        table(f"Nr,Canal,Sesizare,{last}\n1,SMS,da,Dosar\n2,fax,nu,Nou\n")


@pytest.mark.parametrize(
    ("options", "note"),
    [({}, "'rotext_label' is not read"), ({"label_column": "rotext_label"}, "own verdicts")],
)
def test_earlier_verdicts_are_pointed_out(table, caplog, options, note):
    table("text,label,rotext_label\nda,a,b\n", labelled=True, **options)
    assert note in caplog.text


def test_a_text_column_that_is_mostly_empty_is_named(table, caplog):
    table("Ce părere aveți?,Comentariu\nbun,\nslab,\nmerge,nu\n")
    assert "'Comentariu' is mostly empty" in caplog.text


def test_a_whole_number_is_one_label_however_it_is_written(table):
    documents = table("text;label\na;1\nb;1.0\nc;1,00\nd;10\ne;1.5\nf;1.000\ng;1,5\n")
    assert [each.label for each in documents] == ["1", "1", "1", "10", "1.5", "1.000", "1.5"]


def test_a_line_up_to_the_limit_is_read_wherever_it_stands():
    line = [b"a" * MEGABYTE] * (MAX_MESSAGE_BYTES // MEGABYTE)
    assert list(map(len, text_lines([*line, b"\nb\n"]))) == [MAX_MESSAGE_BYTES + 1, 2]
    with pytest.raises(InputError, match=r"a line is .* limit"):
        next(text_lines(repeat(line[0])))


@pytest.mark.parametrize("plain_rows", [0, 20_000])
@pytest.mark.parametrize(
    ("charset", "text"),
    [
        ("cp852", "Vă mulţumim şi vă aşteptăm în ţară până mâine"),
        ("iso8859-16", "Vă așteptăm în țară cu „oferta” de 5 €"),
        ("mac-romanian", "Vă mulțumim și vă așteptăm în țară"),
        ("cp852", "Vă aşteptăm în ţară până mâine, cu un Citroën"),
        ("cp1250", "Vă aşteptăm în ţară cu „oferta” de 5 € – mâine"),
    ],
)
def test_a_table_in_an_old_code_page(charset, text, plain_rows, table):
    content = "text\n" + "Va multumim pentru comanda\n" * plain_rows + text
    assert table(content.encode(charset))[-1].text == text


def test_a_table_that_excel_saved_on_a_mac(table, caplog):
    saved = "text,label\rRomânii î_i pl_tesc factura _i mâine,nu_spam\r".encode("mac-roman")
    (row,) = table(saved)
    assert (row.text, row.label) == ("Românii își plătesc factura și mâine", "nu_spam")
    assert "were lost, and are guessed" in caplog.text


def test_a_last_line_with_no_end_has_the_code_page_of_the_rest(table):
    text = "Vă aşteptăm în ţară până mâine, să vă mulţumim.\ná"
    assert table(text.encode("cp852"), "t.txt")[0].text == text


@pytest.mark.parametrize(
    "rare", ["5 €", "s’a dus", "café", "20 °C", "© 2024", "«da»", "2 × 3", "a\xa0b", "„da”", "…"]
)
def test_one_sign_beyond_ascii_does_not_pass_for_another_code_page(rare, table):
    for mail in islice(read("mail"), 0, None, 20):
        text = f"{fold(mail.text).encode('ascii', 'ignore').decode().strip()} {rare}"
        assert table(text.encode("cp1250"), "t.txt")[0].text == text


@pytest.mark.parametrize(
    ("content", "options", "expected"),
    [
        ("Mesaj\nda, sigur\nnu; poate\n", {}, [("da, sigur", None), ("nu; poate", None)]),
        ("Raport\n\ntext\nda\nmesaj\n", {}, [("da", None), ("mesaj", None)]),
        (",text\n0,da\n1,nu\n", {}, [("da", None), ("nu", None)]),
        ("Mesaj;\nda;\nnu;de văzut\nba;\n", {}, [("da", None), ("nu", None), ("ba", None)]),
        ("Mesaje;;\nNr;Părere;Notă\n1;da;5\n", {"text_column": "parere"}, [("da", None)]),
        ("Mesaje\nid;text\n1;da, nu, ba\n", {}, [("da, nu, ba", None)]),
        ('text\tlabel\n"Bun" produs\ta\nda\tb\n', {}, [('"bun" produs', "a"), ("da", "b")]),
        ('"text","label"\n"a zis "da" azi","a"\n', {}, [('a zis "da" azi', "a")]),
        ('label, text\na, "da, nu"\n', {}, [("da, nu", "a")]),
        ("text,label\nda,a\ntext,label\nnu,b\n", {}, [("da", "a"), ("nu", "b")]),
        ("text,label\nda,a\nEtichetă,Mesaj\nb,nu\n", {}, [("da", "a"), ("nu", "b")]),
        ("id,text,label\n1,da,a\ntext,label\nnu,b\n", {}, [("da", "a"), ("nu", "b")]),
        ("label,text,\na,da,\nNr,Mesaj,Clasă\n1,nu,b\n", {}, [("da", "a"), ("nu", "b")]),
        ("text,label,canal\nda,dosar,sms\nnu,a,fax\n", {}, [("da", "dosar"), ("nu", "a")]),
        ("Nr,Canal,Mesaj,Loc\n1,fax,da,a\n2,SMS,nu,Dosar\n", {}, [("da", None), ("nu", None)]),
        ("Descriere:,Sesizări\nAutor:,Ana\nNr,Client,Mesaj\n1,Ion,da\n", {}, [("da", None)]),
        ("text,label,Canal,\nda,a,SMS,de văzut\nnu,b,fax,\n", {}, [("da", "a"), ("nu", "b")]),
        ("Autor,Ana\n\ntext,label,2025\nda,a,1\n", {}, [("da", "a")]),
        ("Autor,Ana\n\n,Mesaj,Nume\n0,da,Ion\n", {}, [("da", None)]),
        ("Client,Mesaj\nIon,da\nMesaj,Client\nnu,Ana\n", {}, [("da", None), ("nu", None)]),
        ("Raport,Iași,Nord\nMesaj,2025,2026\nda,1,2\n", {"text_column": "Mesaj"}, [("da", None)]),
        ("Nr,Mesaj\n1,da\n", {"text_column": "2"}, [("da", None)]),
        ("a,da\n1,2\n", {"text_column": "2"}, [("da", None), ("2", None)]),
        ("text,label\nda,mesaj\nmesaj,a\n", {}, [("da", "mesaj"), ("mesaj", "a")]),
        ("text,label\nda,a\ntext;label\n", {}, [("da", "a"), ("text;label", None)]),
        ('label,text\na,da\n"b,""da, nu"""\n', {}, [("da", "a"), ("da, nu", "b")]),
        ('text,label\nzic, "da" si nu,a\n', {}, [('zic, "da" si nu', "a")]),
        ("mesaj,text,tip,label\nx,da,y,a\n", {}, [("da", "a")]),
        ("text,clasa,categorie\nda,a,b\n", {}, [("da", None)]),
        ("Părere;Notă\nda;5\n", {"text_column": "parere", "label_column": "NOTA"}, [("da", "5")]),
        ("a\tda\nb\tnu\n", {"text_column": "2", "label_column": "1"}, [("da", "a"), ("nu", "b")]),
        (
            "da, nu, ba;a\nda, da, da;b\n",
            {"text_column": "1"},
            [("da, nu, ba", None), ("da, da, da", None)],
        ),
        ("text,label\n" + "a" * 500_000 + ",b", {}, [("a" * 500_000, "b")]),
    ],
    ids=lambda value: str(value)[:25],
)
def test_columns(table, content, options, expected):
    assert pairs(table(content, **options)) == expected


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        ("a,b\nda,nu\n", {}, "no text column among 'a', 'b'; name it with --text-column"),
        ("a,b\nda,nu\nmesaj,nu\nba,nu\n", {}, "no text column"),
        ("Mesaje;;\n;;\nNr;Părere;Notă\n1;da;5\n", {}, "no text column among 'Nr', 'Părere'"),
        (workbook(A=[["Mesaje"], ["Nr", "Părere"], [1, "da"]]), {}, "no text column among 'Nr'"),
        ("mesaj,comentariu\nda,nu\n", {}, "more than one column could hold the text"),
        ("text,text\nda,nu\n", {}, "more than one column"),
        ("text,clasa,categorie\nda,a,b\n", {"labelled": True}, "--label-column"),
        ("text,nota\nda,5\n", {"labelled": True}, "no labels; .* --label-column"),
        ("text,label\nda,a\n", {"label_column": "x"}, "no column 'x' among 'text', 'label'"),
        ('text,label\nda,a\n"nu,b\nba,c\n', {}, "quote opened on line 3"),
        ('text,label\n"nu,b\n"ba, da",c\n', {}, "quote opened on line 2"),
        ("da,a\nnu,b\n", {"text_column": "3"}, "no column '3' among '1', '2'"),
        ('sep="\na,b\n', {}, "no text column"),
        ("text,label\n", {"labelled": True}, "no examples"),
        (b"PK\3\4 cut short", {}, "not a workbook"),
        (b"%PDF-1.7", {}, "a PDF or a word processor's document"),
        (workbook(A=[["text,label"], ["da,a"]]), {}, "joined into one; .* Text to Columns"),
    ],
    ids=lambda value: str(value)[:25] if isinstance(value, str) else "",
)
def test_doubt_is_named(table, content, options, message):
    with pytest.raises(InputError, match=rf"t\.csv: .*{message}"):
        table(content, **options)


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
NUMBERED = {"text_column": "1", "label_column": "2"}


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


def test_a_label_that_equals_the_number_of_the_text_column_is_no_header(table):
    rows = [["unu", 1], ["doi", 0], ["trei", 1]]
    for content in ("".join(f"{text},{label}\n" for text, label in rows), workbook(A=rows)):
        assert pairs(table(content, text_column=1)) == [(text, None) for text, _ in rows]


def test_every_row_keeps_its_cells_and_number(table):
    documents = table("id,text,label\n1, da ,a\n\n2,,b\n3,nu\n4,da,nu,a\n")
    assert [document.id.rpartition(":")[2] for document in documents] == ["2", "4", "5", "6"]
    assert documents[2].row == (("id", "3"), ("text", "nu"), ("label", ""))
    assert [bool(document.error) for document in documents] == [False, False, False, True]


def test_rows_unfit_for_training_are_counted_aloud(table, caplog):
    documents = table("text,label\nda,a\n,a\nnu,\nba, \nda,nu,a\n", labelled=True)
    assert pairs(documents) == [("da", "a")]
    assert "skipped 1 with no text" in caplog.text
    assert "skipped 2 with no label" in caplog.text
    assert "t.csv:6: skipped: the row has 3 cells" in caplog.text


def test_sheets_and_rows_can_be_named_in_the_input(tmp_path):
    book = tmp_path / "t.xlsx"
    book.write_bytes(workbook(Mai=[["text"], ["a"], ["b"]], **{"2024": [["text"], ["c"]]}))
    found = list(read(f"nou={book}#Mai", f"vechi={book}#2024"))
    assert pairs(found) == [("a", "nou"), ("b", "nou"), ("c", "vechi")]
    assert [row.text for row in read(*(each.id for each in found[::-1]))] == ["c", "b", "a"]
    with pytest.raises(InputError, match="no mail or row 4"):
        list(read(f"{book}#Mai:4"))


def test_a_sheet_that_is_passed_over_is_named(table, caplog):
    book = workbook(Ian=[["Mesaj"], ["a"]], Feb=[["Mesaj client"], ["b"]])
    assert pairs(table(book, "t.xlsx")) == [("a", None)]
    assert "are not read: 'Feb'" in caplog.text


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("t.csv", "Titlu,Mesaj,label\nBun,chiar bun,a\n,slab,b\n"),
        ("t.jsonl", '{"Titlu":"Bun","Mesaj":"chiar bun","label":"a"}\n'
         '{"Mesaj":"slab","label":"b"}'),
    ],
)  # fmt: skip
def test_a_title_is_joined_to_the_text_if_asked_for(name, content, table, caplog):
    joined = table(content, name, text_column=["mesaj", "titlu"])
    assert pairs(joined) == [("chiar bun\nbun", "a"), ("slab", "b")]
    assert not caplog.text
    assert pairs(table(content, name))[0] == ("chiar bun", "a")
    assert "--text-column 'Titlu' --text-column 'Mesaj'" in caplog.text
    with pytest.raises(InputError, match="no column 'corp'"):
        table(content, name, text_column=["corp", "mesaj"])


def test_columns_are_joined_by_number_too(table):
    assert pairs(table("a,x,b\n", text_column=[1, 3], label_column=2)) == [("a\nb", "x")]


def test_sheets(table):
    book = workbook(Mai=[["text", "label"], ["da", 1]], Iunie=[["text", "label"], ["nu", 0]])
    with pytest.raises(InputError, match=r"'Mai', 'Iunie'.*--sheet"):
        table(book, "t.xlsx")
    with pytest.raises(InputError, match="no sheet 'Iulie'"):
        table(book, "t.xlsx", sheet="Iulie")
    assert pairs(table(book, "t.xlsx", sheet="iunie")) == [("nu", "0")]


def test_workbook_rows_keep_their_numbers(table):
    (document,) = table(workbook(A=[[], [], ["", "text"], [], ["", "da"]]), "t.xlsx")
    assert (document.text, document.id[-2:]) == ("da", ":5")


@pytest.mark.parametrize(("number", "style"), [(40721234567, "[h]:mm"), (-1e12, "yyyy-mm-dd")])
def test_a_number_that_no_date_can_hold_is_named(table, number, style):
    with xlsxwriter.Workbook(file := io.BytesIO()) as book:
        book.add_worksheet().write(0, 0, number, book.add_format({"num_format": style}))
    with pytest.raises(InputError, match="too large for its cell's date or time format"):
        table(file.getvalue(), "t.xlsx")


def test_a_stray_cell_in_the_far_corner_is_named(table):
    with xlsxwriter.Workbook(file := io.BytesIO()) as book:
        (sheet := book.add_worksheet()).write("A1", "text")
        sheet.write("XFD1048576", "x")
    with pytest.raises(InputError, match="delete the stray cells"):
        table(file.getvalue(), "t.xlsx")


def test_empty_columns_at_the_right_are_not_kept(table):
    rows = ["text,label", "unu,", "doi,a,,notă"]
    documents = table("".join(f"{row}{',' * (16_383 - row.count(','))}\n" for row in rows))
    assert [document.row for document in documents] == [
        (("text", "unu"), ("label", "")),
        (("text", "doi"), ("label", "a"), ("", ""), ("", "notă")),
    ]


def test_a_merged_label_stands_for_each_of_its_rows(table):
    rows = [
        [],
        ["", "Mesaje"],
        ["", "Categorie", "Mesaj", "Detalii"],
        ["", "", "", "Ziua"],
        ["", "facturi", "unu"],
        ["", "", "doi"],
        [],
        ["", "", "fără"],
        ["", "curieri", "trei"],
        ["", "", "patru"],
    ]
    merged = "B2:D2", "B3:B4", "C3:C4", "B5:B7", "C6:C7", "B9:B20", "A5:A9", "F5:F9", "B30:B31"
    documents = table(workbook(*merged, A=rows), "t.xlsx")
    assert pairs(documents) == [
        ("", None),
        ("unu", "facturi"),
        ("doi", "facturi"),
        ("fara", None),
        ("trei", "curieri"),
        ("patru", "curieri"),
    ]


def test_a_merged_label_needs_no_header(table):
    book = workbook("A1:A2", A=[["a", "da"], ["", "nu"]])
    documents = table(book, "t.xlsx", text_column="2", label_column="1")
    assert pairs(documents) == [("da", "a"), ("nu", "a")]


def test_ods_is_read_though_its_merged_cells_are_not(table):
    def row(*texts):
        cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
        return f"<table:table-row>{''.join(map(cell.format, texts))}</table:table-row>"

    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as ods:
        ods.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        ods.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        rows = row("text", "label") + row("da", "a")
        ods.writestr("content.xml", f'<table:table table:name="A">{rows}</table:table>')
    assert pairs(table(file.getvalue(), "t.ods")) == [("da", "a")]


def test_merged_labels_lost_in_a_csv_are_named_as_the_cause(table, caplog):
    table("Categorie;Mesaj\na;unu\na;doi\n;trei\n", labelled=True)
    assert "merged cells" not in caplog.text
    table("Categorie;Mesaj\na;unu\n;doi\nb;trei\n;patru\n", labelled=True)
    assert "merged cells are saved as CSV" in caplog.text


def test_json_values_and_bad_lines(table):
    lines = [
        '{"text": "da \\ud83d", "label": 0}',
        '{"label": 1.0, "text": null}',
        '{"text": "nu", "label": NaN}',
        '{"text": "cut',
        '{"label": "a"}',
        '{"text": ["a"]}',
        "5",
    ]
    documents = table("\n".join(lines), "t.jsonl")
    assert pairs(documents[:3]) == [("da ?", "0"), ("", "1"), ("nu", None)]
    assert [bool(document.error) for document in documents] == [False] * 3 + [True] * 4
    with pytest.raises(InputError, match=r"not valid JSON .*line 3"):
        table('[\n{"text": "a"},\n?]', "t.json")


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("t.txt", "__label__a da\nnu\n\n__label__a __label__b ba\n"),
        (
            "t.jsonl",
            '{"text": "da", "label": ["a"]}\n{"text": "nu", "label": []}\n\n'
            '{"text": "ba", "label": ["a", "b"]}',
        ),
    ],
)
def test_only_a_text_with_one_label_is_an_example(table, caplog, name, content):
    assert [document.text for document in table(content, name)] == ["da", "nu", "ba"]
    assert pairs(table(content, name, labelled=True)) == [("da", "a")]
    assert f"{name}:4: skipped" in caplog.text


def test_an_array_of_strings_is_texts(table):
    assert pairs(table('["da", "nu"]', "t.json")) == [("da", None), ("nu", None)]


def test_first_record_may_lack_its_text(table):
    documents = table('{"label": "a"}\n{"text": "da", "label": "a"}', "t.jsonl", labelled=True)
    assert pairs(documents) == [("da", "a")]
    with pytest.raises(InputError, match="no text column among 'a'"):
        table('{"a": 1}', "t.jsonl")


def test_record_may_lack_the_named_label(table):
    lines = '{"text": "nu"}\n{"text": "da", "nota": 5}'
    assert pairs(table(lines, "t.jsonl", labelled=True, label_column="nota")) == [("da", "5")]


def test_charset_that_shows_only_late(table):
    content = b"text\n" + (b"a" * 999 + b"\n") * 1200 + "şi ţară\n".encode("cp1250")
    assert table(content)[-1].text == "şi ţară"


def test_files_in_two_charsets_joined(table):
    content = "text\nşi ţară\n".encode() + "şi ţară\n".encode("cp1250")
    assert [document.text for document in table(content)] == ["şi ţară"] * 2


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


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("t.json", json.dumps([["da", "a"]] * 99)),
        ("t.jsonl", '["da", "a"]\n' * 99),
        ("t.jsonl", "da,a\n" * 99),
    ],
)
def test_json_of_the_wrong_shape_is_one_error(table, name, content):
    with pytest.raises(InputError, match="none of the first 50 records"):
        table(content, name)


@pytest.mark.parametrize(
    "record", [{"text": {"ro": "da"}, "label": {"id": 1}}, {"text": ["da", "nu"], "label": ["a"]}]
)
def test_a_nested_record_is_no_data_frame(table, record):
    (document,) = table(json.dumps(record), "t.json")
    assert "'text' is nested" in document.error


@pytest.mark.parametrize("name", ["lines.jsonl", "array.json"])
def test_json_from_a_chat(table, name):
    assert pairs(table(f"```json\n{FORMS[name]}\n```\n", name)) == EXPECTED


def test_a_record_may_hold_another_that_has_a_text(table):
    line = json.dumps({"reply_to": {"text": "nu"}, "text": "da"}) + "\n"
    assert pairs(table(line * 2, "t.json")) == [("da", None)] * 2


def test_prose_with_a_comma_on_each_line_is_no_table(table):
    prose = "Mesaj, de la Ion\nSalut, ce faci\nBine, tu"
    assert [document.text for document in table(prose, "n.txt")] == [prose]


def test_a_records_spans_are_not_taken_for_records(table):
    spans = '"spans": [{"start": 0, "text": "Ion", "label": "PER"}]'
    record = f'{{"mesaj": "Ion a platit", "label": ["ham"], {spans}}}'
    assert pairs(table(record, "t.json")) == [("ion a platit", "ham")]
    wrapper = '{"text": "Recenzii", "data": [{"text": "bun", "label": "pos"}]}'
    assert pairs(table(wrapper, "t.json")) == [("bun", "pos")]


def test_a_label_that_fasttext_repeats_is_one(table):
    assert pairs(table("__label__spam __label__spam premiu\n", "t.txt")) == [("premiu", "spam")]
