import sys
import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rotext.romanian import fold
from rotext.romanian.spelling import tidy

TRICKY = "aAbcăâîșțşţĂȘãºªþÞßﬁİıςΣаеоржйЖαν𝐚ᴀⓐ½™… \n-.\u200b\u00ad\u0306\u0326\ufeff"


@pytest.mark.parametrize(
    ("written", "folded"),
    [
        ("Cumpărați ȘI Țara în câmp", "cumparati si tara in camp"),
        ("cumpăraţi şi", "cumparati si"),
        ("cumpa\u0306rat\u0326i", "cumparati"),
        ("ªtiinþã ºi ÞARÃ", "stiinta si tara"),
        ("gra\u200btu\u00adit\ufeff", "gratuit"),
        ("\u200b\u0301", ""),
        ("vіаgrа ВАNСА Ρayροl", "viagra banca paypol"),
        ("𝐆𝐫𝐚𝐭𝐢𝐬 ｇｒａｔｉｓ ⓖⓡⓐⓣⓘⓢ ɢʀᴀᴛɪꜱ 🅶🆁🅰🆃🅸🆂", "gratis gratis gratis gratis gratis"),
        ("oﬁciu într‑o", "oficiu intr-o"),
        ("Привет, сор и Αθήνα", "привет, сор и αθηνα"),
        ("email-ул", "email-ул"),
        ("½ ™ ´\u2003€", "½ ™ ´ €"),
        ("a\udcffb", "a\ufffdb"),
    ],
)
def test_fold(written, folded):
    assert fold(written) == folded


@pytest.mark.parametrize(
    ("written", "tidied"),
    [("PEŞTE", "pește"), ("pes\u0326te", "pește"), ("Þarã", "țară"), ("fа\u200bță", "față")],
)
def test_tidy_keeps_the_diacritics(written, tidied):
    assert tidy(written) == tidied


@settings(derandomize=True, max_examples=400)
@given(st.text(TRICKY) | st.text())
def test_every_spelling_folds_alike(text):
    folded = fold(text)
    spellings = [folded, text.upper(), unicodedata.normalize("NFD", text), tidy(text)]
    assert [fold(spelling) for spelling in spellings] == [folded] * len(spellings)


def test_every_character_keeps_the_promises_that_tokens_rest_on():
    for character in map(chr, range(sys.maxunicode + 1)):
        if unicodedata.category(character) in ("Cn", "Co"):
            continue
        folded = fold(character)
        assert fold(folded) == fold(character.upper()) == folded, ascii(character)
        assert fold(unicodedata.normalize("NFD", character)) == folded, ascii(character)
        assert folded.isalpha() or (len(folded) <= 1 and not character.isalpha()), ascii(character)
        assert folded.isspace() == character.isspace(), ascii(character)
