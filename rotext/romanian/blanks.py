"""Which word fits one that has marks in place of some of its letters."""

from collections.abc import Iterable
from functools import cache
from itertools import product

from rotext.romanian.lemmatizer import default_lemmatizer
from rotext.romanian.spelling import fold

# The letters that a mark may stand for, the likeliest first.
COMMA_LETTERS, ALL_LETTERS = "țș", "ățșâî"
BLANK = "\ufffd"
_MARKS = f"?_{BLANK}"
# Each is a look-up for every letter that it may stand for.
_MOST_MARKS = {COMMA_LETTERS: 4, ALL_LETTERS: 2}
# The share of a word that only the lexicon has.
_RARE = 1e-9


def common_fits(words: Iterable[str], letters: str) -> int:
    """How many of them fit a word that is common enough to have been counted."""
    return sum(_key(word, letters) in _commonest(letters) for word in words)


def best_fit(word: str, letters: str) -> tuple[float, str]:
    """The commonest word's share of all text, and `word` with its letters for the marks."""
    share, whole = _commonest(letters).get(_key(word, letters), (0, ""))
    if not whole and (whole := in_lexicon(word, letters)):
        # The lexicon is blind to diacritics, and would bear out alarmș by the English alarms.
        if word[-1] in _MARKS and (whole[-1] != "ă" or word[-1] == "_"):
            return 0, word
        share = _RARE
    if len(whole) != len(word):
        return 0, word
    pairs = zip(word, whole.upper() if word[1:].isupper() else whole, strict=True)
    return share, "".join(new if old in _MARKS else old for old, new in pairs)


def in_lexicon(word: str, letters: str) -> str:
    """The first spelling that it knows, or ""."""
    if sum(map(word.count, _MARKS)) > _MOST_MARKS[letters]:
        return ""
    spellings = map("".join, product(*(letters if old in _MARKS else old for old in word)))
    knows = default_lemmatizer().knows
    return next((spelling for spelling in spellings if knows(fold(spelling))), "")


@cache
def _commonest(letters: str) -> dict[str, tuple[float, str]]:
    from wordfreq import get_frequency_dict

    rarest_first = reversed(get_frequency_dict("ro", "small").items())
    return {_key(word, letters): (share, word) for word, share in rarest_first}


def _key(word: str, letters: str) -> str:
    return word.lower().translate(_blanking(letters))


@cache
def _blanking(letters: str) -> dict[int, str]:
    """Western Windows also turns ă into a."""
    return str.maketrans({"ă": "a", "â": "a", "î": "i"} | dict.fromkeys(letters + _MARKS, BLANK))
