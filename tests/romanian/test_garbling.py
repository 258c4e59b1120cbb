import pytest

import rotext
from rotext.romanian import ungarbled

TEXT = "În țară, în Țările de Jos, „plăți” și cât mai multe şedinţe – azi…"


@pytest.mark.parametrize("charset", ["iso8859-1", "mac-roman", "cp437", "cp850", "cp852", "cp1251"])
def test_utf8_that_was_read_in_another_character_set(charset):
    assert ungarbled(TEXT.encode().decode(charset)) == TEXT


@pytest.mark.parametrize("charset", ["cp1250", "cp1252"])
def test_even_if_that_set_lacks_some_of_the_bytes(charset):
    assert ungarbled(TEXT.encode().decode(charset, "replace")).lower() == TEXT.lower()


def test_as_a_browser_garbles_quotes_and_prices():
    assert ungarbled("â€žnouÄƒâ€\x9d â€¢ 100Â\xa0lei, 20 â‚¬") == "„nouă” • 100\xa0lei, 20 €"


@pytest.mark.parametrize(
    "text",
    [
        "«Класс В» и ДЕНЬГИ в Европе",
        "├── ș ┼─┐",
        "«ȘTIAȚI»? √2 ≈ 1,4",
        "PĂȘUNE, ÇA, CÂȚI",
        "»öffnen«",
        "В\xa0Европе",
    ],
)
def test_what_only_looks_garbled_stays(text):
    assert ungarbled(text) == text


def test_the_mail_corpus_stays_in_either_case():
    whole = "\n".join(mail.text for mail in rotext.read("mail"))
    assert ungarbled(whole + whole.upper()) == whole + whole.upper()
