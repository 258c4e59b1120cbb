from itertools import islice

import pytest

from rotext.romanian import fold
from rotext.sources import read
from support.tables import CLEAN, EXPECTED, pairs


def test_letters_that_excel_lost_come_back_with_a_note(table, caplog):
    saved = CLEAN.replace("text,", "conținut,").encode("cp1250", "replace")
    assert b"con?inut" in saved
    assert pairs(table(saved, labelled=True)) == pairs(table(saved, "no-suffix")) == EXPECTED
    assert caplog.text.count("t.csv: letters such as ș were lost") == 1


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


def test_charset_that_shows_only_late(table):
    content = b"text\n" + (b"a" * 999 + b"\n") * 1200 + "şi ţară\n".encode("cp1250")
    assert table(content)[-1].text == "şi ţară"


def test_files_in_two_charsets_joined(table):
    content = "text\nşi ţară\n".encode() + "şi ţară\n".encode("cp1250")
    assert [document.text for document in table(content)] == ["şi ţară"] * 2
