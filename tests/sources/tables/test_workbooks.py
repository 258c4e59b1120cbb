import io
import zipfile

import pytest
import xlsxwriter

from rotext.errors import InputError
from rotext.sources import read
from support.tables import pairs, workbook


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
