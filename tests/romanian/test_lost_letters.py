import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

import rotext.sources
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


@pytest.mark.parametrize(
    ("saved", "text"),
    [
        ("Nu ?tiu ce s? fac,Tristețe", "Nu știu ce să fac,Tristețe"),
        ("Bun? ziua. V? mul?umim din São Paulo", "Bună ziua. Vă mulțumim din São Paulo"),
        ("?i pre?ul? Tu? Ai fost la mare?", "și prețul? Tu? Ai fost la mare?"),
        ("?i pre?ul e alarm? azi", "și prețul e alarm? azi"),
        (
            "zi _i noapte, pre_ul la @ion_ e _nou_ _i mic _i bun",
            "zi și noapte, prețul la @ion_ e _nou_ și mic și bun",
        ),
        ("foarte bun\ufffd", "foarte bun\ufffd"),
    ],
)
def test_lost_letters_among_whole_ones_and_real_marks(saved, text):
    assert with_lost_letters(saved) == text


def test_a_subject_is_restored_with_its_body():
    mail = rotext.sources.parse_mail(b"Subject: Factur? nou?, &#238;n\n\nV? rug?m s? pl?ti?i")
    assert (mail.subject, mail.text) == ("Factură nouă, în", "Vă rugăm să plătiți")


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
        "I don?t know, it?s late and I can?t, we?re done",
        "L?h?tel est tr?s pr?s de la gare, c?est d?j? r?serv? pour l??t?",
        "Gr??e aus M?nchen, sch?ne Gr??e f?r Sie, k?nnen wir sp?ter",
        "(?i)a sau (?s)b, ?a ?a",
        "for (var _i = 0; _i < n; _i++) { var _a = a[_i]; }",
        "x = a?i:j;",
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
