import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

import rotext
from rotext.romanian import with_lost_letters


def saved_on_windows(text):
    return text.encode("cp1250", "replace").decode("cp1250")


@pytest.mark.parametrize(
    "text",
    [
        "ședința se ține și mâine, în oraș",
        "Ați primit același preț? Da.",
        "aș vrea să știți de ce?",
        "CUMPĂRAȚI ȘI CÂȘTIGAȚI",
        "șoferilor și-a dat amenzi",
        "și https://example.ro/ora?i=1 sau example.ro/?i",
    ],
)
def test_letters_come_back(text):
    assert with_lost_letters(saved_on_windows(text)) == text


@pytest.mark.parametrize("letters", ["șțȘȚ", "şţŞŢ"], ids=["comma", "cedilla"])
@pytest.mark.parametrize(
    "text", ["Mâine plătiți această factură?", "CÂND și cât", "două mașini și o țară"]
)
def test_letters_come_back_after_a_reading_as_utf8(text, letters):
    saved = text.translate(str.maketrans("șțȘȚ", letters)).encode("cp1250", "replace")
    assert with_lost_letters(saved.decode(errors="replace")) == text


@pytest.mark.parametrize("text", ["don’t, it’s “fine”", "un café très s’il", "– “ ”"])
def test_what_another_language_lost_is_not_guessed(text):
    saved = text.encode("cp1252").decode(errors="replace")
    assert with_lost_letters(saved) == saved


@pytest.mark.parametrize(
    "harm",
    [
        lambda text: text.encode("latin-1", "replace").decode("latin-1"),
        lambda text: text.encode("ascii", "replace").decode(),
        lambda text: text.encode().decode("ascii", "replace"),
        lambda text: text.encode().decode("ascii", "replace").replace("\ufffd", "?"),
        lambda text: text.translate(str.maketrans("ășț", "___")),
    ],
    ids=["Latin-1", "ASCII", "bytes", "bytes in ASCII", "Excel on a Mac"],
)
def test_letters_come_back_from_other_character_sets(harm):
    text = "Bună ziua, vă rugăm să plătiți până mâine și factura din față. Unde? În oraș"
    assert with_lost_letters(harm(text)).lower() == text.lower()


def test_a_question_is_no_lost_letter_where_only_others_are_lost():
    assert with_lost_letters("?i pre?ul e bun? A?tept") == "și prețul e bun? Aștept"


def test_a_lost_dash_is_no_letter():
    assert with_lost_letters("m\ufffdine \ufffd dup\ufffd") == "mâine \ufffd după"


def test_western_windows_also_flattens_a():
    assert with_lost_letters("fa?a de ?ara ?i cumpara?i") == "fața de țara și cumparați"


def test_a_word_that_nothing_fits_is_not_invented():
    assert with_lost_letters("?i Zgr?ixulescu") == "și Zgr?ixulescu"


@pytest.mark.parametrize(
    "text",
    [
        "Cât e ora? Vii tu?",
        "cine te sapa?ia zi, la ce ora?",
        "ce faci ma?ia-te de mana",
        "La ce ora? Și ?i",
        "caută (?i)start",
        "where were you all day?i'm sure, ce ora?",
        "La ce ora? " * 20 + "?i",
        "for _i in my_list: self._count += _i",
    ],
)
def test_real_questions_stay(text):
    assert with_lost_letters(text) == text


@pytest.mark.parametrize("lost", ["șțȘȚ", "ășțĂȘȚ", "ăâîșțĂÂÎȘȚ"])
def test_nearly_every_word_of_the_mail_corpus_comes_back(lost):
    whole = "\n".join(mail.text for mail in rotext.read("mail"))
    saved = whole.translate(str.maketrans(dict.fromkeys(lost, "?")))
    words = zip(*(t.lower().split() for t in (whole, saved, with_lost_letters(saved))), strict=True)
    is_back = [word == restored for word, damaged, restored in words if word != damaged]
    assert sum(is_back) > 0.95 * len(is_back) > 1000


@given(st.text("?????\ufffd\ufffd_iiteaăprsnİ{} -/=A"))
def test_only_the_marks_of_a_loss_change(text):
    assume(" ??" not in text and " \ufffd\ufffd" not in text)  # Those may be one letter's bytes.
    for before, after in zip(text, with_lost_letters(text), strict=True):
        assert after == before or (before in "?_\ufffd" and after in "ăâîșțĂÂÎȘȚ")
