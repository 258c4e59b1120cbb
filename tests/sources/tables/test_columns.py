import pytest

from rotext.errors import InputError
from support.tables import pairs, workbook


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
