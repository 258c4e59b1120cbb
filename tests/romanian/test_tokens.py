import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rotext.romanian import fold, is_word, tokenize

PIECES = [
    *"aAîȘţºßﬁаж𝐚ⓐ½²™12.,:;!?-‑'’@/_+)( \n\u200b\u0306\ufe0f😂",
    *["într", "mi", "s", "l", "NR", "dvs", "www.", "http://", ".ro", "lei", "nțeleg", "🇷🇴", "D"],
]
texts = st.lists(st.sampled_from(PIECES), max_size=12).map("".join) | st.text()


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("Dă-mi-l într-o zi", "Dă -mi -l într- o zi"),
        ("S-A dus și-ți spune", "S- A dus și -ți spune"),
        ("n-am, nu-i, nu-nțeleg", "n- am , nu -i , nu -nțeleg"),
        ("ce-i dându-i-se s-a-ntâmplat", "ce -i dându -i -se s- a -ntâmplat"),
        ("site-ului e-mailurile TVA-ul", "site-ului e-mailurile TVA-ul"),
        ("Cluj-Napoca într-adevăr 2-lea", "Cluj-Napoca într-adevăr 2-lea"),
        ("dvs. (Nr.5) ș.a.m.d. etc...", "dvs. ( Nr. 5 ) ș.a.m.d. etc ..."),
        ("1.200,50lei, 50% €3", "1.200,50 lei , 50 % € 3"),
        ("12.03.2024, 2024-03-12 10:30.", "12.03.2024 , 2024-03-12 10:30 ."),
        ("(https://a.ro/x?y=1&z).", "( https://a.ro/x?y=1&z ) ."),
        ("Salut.Eu cred", "Salut . Eu cred"),
        ("www.firma.eu firma.eu/x ec.europa.eu", "www.firma.eu firma.eu/x ec.europa.eu"),
        ("emag.ro/oferte, <ion.pop@firma.ro>", "emag.ro/oferte , < ion.pop@firma.ro >"),
        ("gata.Vino,acum!!! „da”", "gata . Vino , acum !!! „ da ”"),
        ("bun:)) 😂😂👍🇷🇴", "bun :)) 😂😂 👍 🇷🇴"),
        ("gra\u200btis! \u200b don't", "gra\u200btis ! don't"),
        ("Привет, мир", "Привет , мир"),
    ],
)
def test_tokens(text, tokens):
    assert tokenize(text) == tokens.split()


def test_words_are_told_from_marks():
    tokens = ["casă", "-mi", "într-", "12", "a@b.ro", "ⓐ", "-", "...", ":D", "€", "😂", "_"]
    assert [is_word(token) for token in tokens] == [True] * 6 + [False] * 6


@settings(derandomize=True, max_examples=1000)
@given(texts)
def test_tokens_are_blind_to_spelling_and_lose_nothing(text):
    tokens = tokenize(text)
    assert [fold(token) for token in tokens] == tokenize(fold(text))
    assert tokens == [token for chunk in text.split() for token in tokenize(chunk)]
    assert "".join(tokens) == "".join(chunk for chunk in text.split() if fold(chunk))
