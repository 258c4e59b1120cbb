"""Tables as forms, databases and R write them."""

import pytest

from rotext.errors import InputError
from support.tables import pairs

QUESTION = "Descrieți pe scurt experiența dvs."
FORM = f"Marcaj de timp,Cât de mulțumit sunteți de serviciile noastre?,{QUESTION}\n" + "".join(
    f"04.01.2027 10:0{n}:00,{label},colet {n}\n" for n, label in enumerate("aba")
)
ANSWERS = [("colet 0", "a"), ("colet 1", "b"), ("colet 2", "a")]


def test_a_long_name_may_be_given_as_the_error_showed_it(table):
    with pytest.raises(InputError) as error:
        table(FORM)
    _, label, text = str(error.value).split("'")[1::2]
    assert text == f"{QUESTION[:30]}…"
    assert pairs(table(FORM, text_column=text, label_column=label)) == ANSWERS


def test_a_header_above_times_is_no_row_when_the_columns_are_numbered(table):
    assert pairs(table(FORM, text_column=3, label_column=2)) == ANSWERS


@pytest.mark.parametrize("first", ["7", "NA", ""])
def test_a_first_row_with_a_missing_number_is_no_header(first, table):
    assert len(table(f"{first},da\n1,nu\n2,nu\n3,nu\n", text_column=2)) == 4


@pytest.mark.parametrize("escape", ["\\n", "\\r\\n", "_x000D_", "_x000D_\n"])
def test_an_escaped_line_break_parts_words(escape, table):
    assert table(f'text\n"Salut{escape}Coletul"\n')[0].text == "Salut\nColetul"


@pytest.mark.parametrize("cell", [r"vezi C:\nou", r"FIRMA\nicoleta", r"\\nas01"])
def test_a_path_holds_no_line_break(cell, table):
    [row] = table(f"text,label\n{cell},Lucru\\n2025\n")
    assert (row.text, row.label) == (cell, "Lucru\\n2025")


@pytest.mark.parametrize("others", [["0722111222"] * 3, ["101", "102", "103"]])
def test_a_named_sender_among_numbers_is_no_header(others, table):
    rows = "".join(f"{sender},salut {n},ham\n" for n, sender in enumerate(["Orange", *others]))
    assert len(table(rows, text_column=2)) == 4


def test_a_line_break_outside_quotes_is_an_error_of_its_row(table):
    rows = table("id;categorie;mesaj\n1;a;Bună ziua,\nfactura nu a sosit\n2 mai;b\n")
    assert [bool(row.error and "line breaks" in row.error) for row in rows] == [False, True, False]


def test_a_far_longer_column_than_the_text_is_named(table, caplog):
    table("Nume;Mesaj;Document\nIon Pop;Coletul nu a sosit;poza.jpg\n", text_column="Document")
    table("Nume;Textul sesizării;Mesaj\nIon Pop;Coletul nu a sosit;Vă rog\n")
    assert not caplog.text
    table("Nume;Textul sesizării;Document\nIon Pop;Coletul nu a sosit;poza.jpg\n")
    assert "--text-column 'Textul sesizării'" in caplog.text


@pytest.mark.parametrize(
    ("first", "second", "is_one"),
    [
        ("Preț", "Pre?", True),
        ("Garan?ie", "Garanție", True),
        ("Retur - produs", "Retur – produs", True),
        ("nu spam", "nu-spam", True),
        ("S", "?", False),
        ("bugs", "bug?", False),
        ("1-2", "12", False),
        ("I-II", "III", False),
        ("sursa", "turta", False),
    ],
)
def test_labels_that_a_program_respelt_are_one(first, second, is_one, table):
    rows = table(f"text;label\nda;{first}\nnu;{second}\n", labelled=True)
    assert (rows[0].label == rows[1].label) == is_one


@pytest.mark.parametrize("delimiter", "\t,;")
def test_r_leaves_the_row_numbers_out_of_its_header(delimiter, table):
    lines = ['"text"|"label"', '"1"|"colet 0"|"a"', '"2"|"colet 1"|"b"', '"7"|"colet 2"|"a"']
    assert pairs(table("\n".join(lines).replace("|", delimiter))) == ANSWERS


def test_a_delimiter_after_each_row_shifts_no_column(table):
    assert pairs(table('"id","text"\n"1","unu",\n"2","doi",\n')) == [("unu", None), ("doi", None)]


def test_r_on_windows_writes_letters_as_code_points(table):
    [document] = table("text,label\n<U+021A>ar<U+0103> <U+0041>,Pre<U+021B>\n")
    assert (document.text, document.label) == ("Țară <U+0041>", "Preț")


@pytest.mark.parametrize("line", ["{text}\t{label}", "{label}\t{text}"])
def test_two_stray_quotes_do_not_swallow_the_rows_between(line, table):
    rows = [("unu", "a"), ("doi", "b"), ('"trei', "a"), ("patru", "b"), ('de 15"', "a")]
    lines = [line.format(text=text, label=label) for text, label in [("text", "label"), *rows]]
    assert pairs(table("\n".join(lines))) == rows


def test_a_decimal_comma_in_a_quoted_text_is_no_label(table):
    text = "total: 120,0\nmultumim"
    assert pairs(table(f'text,label\nunu,0\n"{text}",0\n')) == [("unu", "0"), (text, "0")]


def test_a_quoted_text_may_have_a_tab_on_every_line(table):
    text = "salut\nnume:\tana\ntel:\t07"
    assert pairs(table(f'label\ttext\na\tunu\na\t"{text}"\n'))[1] == (text, "a")
