"""Romanian that has lost letters on its way, each to a mark.

A Windows code page has no ș or ț, and saves `ședința` as `?edin?a`. Latin-1 lacks ă too, and ASCII
all five. A wrong reading as UTF-8 leaves the replacement character, and Excel on a Mac writes `_`.
"""

import re
from collections.abc import Iterable
from functools import cache, partial
from itertools import product

from rotext.romanian.lemmatizer import default_lemmatizer
from rotext.romanian.spelling import fold

# The letters that a mark may stand for, the likeliest first.
_COMMA_LETTERS, _ALL_LETTERS = "țș", "ățșâî"
_BLANK = "\ufffd"
_MARKS = f"?_{_BLANK}"
_MOST_SPELLINGS = 25

# What often follows ș or ț, and seldom a question: și, -ți, -ță, -ție, -ște. "(?i)" is a pattern.
_TELLTALE = re.compile(r"\?(?<![?(]\?)(?:i|ile|ilor|ă|(?:i[aei]|t[ei])(?!-))(?![\w=])", re.I)
_QUESTION_MARKS_A_TELLTALE = 10
# Not in a link, whose query starts with a question mark.
_WORD_WITH_QUESTION_MARKS = re.compile(
    r"(?<![\w?/=&\ufffd])(?<!\w\.)(?:[^\W\d_]*+\?++(?![A-Z][a-z]))++[^\W\d_]*+(?![\w=\ufffd])"
)
_WORD_WITH_BLANKS = r"(?<![\w?\ufffd])[a-zA-ZâîÂÎ?]*+{0}(?:\?*+[a-zA-ZâîÂÎ{0}])*+(?!\w)"
_SHARE_THAT_ENDS_A_QUESTION = 0.003
# The share of a word that only the lexicon has.
_RARE = 1e-9


def with_lost_letters(text: str) -> str:
    """If the text shows such a loss, each damaged word becomes the commonest that fits it."""
    if "?" in text and not _has_any(text, "șțȘȚ"):
        text = _without_question_marks(_one_a_letter(text, "?"))
    if _BLANK in text:
        text = _without_blanks(_one_a_letter(text, _BLANK), _BLANK)
    if " _i " in text and not _has_any(text, "șțȘȚ"):
        text = _without_blanks(text, "_")
    return text


def _has_any(text: str, letters: str) -> bool:
    return any(map(text.__contains__, letters))


def _one_a_letter(text: str, mark: str) -> str:
    """UTF-8 that was read as ASCII has a mark for each byte, as in `??i` and `??n`."""
    doubled = text.count(f" {mark * 2}i ") + text.count(f" {mark * 2}n ")
    if doubled and doubled > len(re.findall(rf"[{mark}](?<![{mark}]{{2}})[a-z]", text)):
        return text.replace(mark * 2, mark)
    return text


def _without_blanks(text: str, blank: str) -> str:
    pattern = re.compile(_WORD_WITH_BLANKS.format(blank))
    damaged = [word for word in pattern.findall(text) if word.strip(blank)]
    # In another language, few words fit, and those by chance.
    if not damaged or 2 * _common_fits(damaged, _ALL_LETTERS) <= len(damaged):
        return text
    filled = {word: _best_fit(word, _ALL_LETTERS)[1] for word in set(damaged)}
    return pattern.sub(lambda word: filled.get(word[0], word[0]), text)


def _without_question_marks(text: str) -> str:
    if len(_TELLTALE.findall(text)) * _QUESTION_MARKS_A_TELLTALE < text.count("?"):
        return text
    damaged = set(_WORD_WITH_QUESTION_MARKS.findall(text))
    # The lexicon is asked first, as the frequencies are slow to load.
    telling = (word.rstrip("?") for word in damaged if _TELLTALE.search(word))
    possible = _COMMA_LETTERS if "ă" in text else _ALL_LETTERS
    if not any(_in_lexicon(word, possible) for word in telling):
        return text
    letters = _lost_from(damaged) if possible == _ALL_LETTERS else possible
    restored = {word: _restored(word, letters) for word in damaged}
    return _WORD_WITH_QUESTION_MARKS.sub(lambda word: restored[word[0]], text)


def _lost_from(damaged: Iterable[str]) -> str:
    """Marks within a word tell it. One at its end may be a question: `bun?` need not be `bună`."""
    telling = [word for word in damaged if "?" in word.rstrip("?") or len(word) == 2]
    return max(_COMMA_LETTERS, _ALL_LETTERS, key=partial(_common_fits, telling))


def _common_fits(words: Iterable[str], letters: str) -> int:
    return sum(_key(word, letters) in _commonest(letters) for word in words)


def _restored(word: str, letters: str) -> str:
    """The last question marks may be just that: `ora?` is a town, or asks the time."""
    chances = {word: 0.0}
    if bare := len(word.rstrip("?")):
        for end in range(bare, min(bare + 2, len(word)) + 1):
            share, fit = _best_fit(word[:end], letters)
            chances[fit + word[end:]] = share * (_SHARE_THAT_ENDS_A_QUESTION if word[end:] else 1)
    return max(chances, key=chances.__getitem__)


def _best_fit(word: str, letters: str) -> tuple[float, str]:
    """The commonest word's share of all text, and `word` with its letters for the marks."""
    share, whole = _commonest(letters).get(_key(word, letters), (0, ""))
    if not whole and (whole := _in_lexicon(word, letters)):
        share = _RARE
    if len(whole) != len(word):
        return 0, word
    pairs = zip(word, whole.upper() if word[1:].isupper() else whole, strict=True)
    return share, "".join(new if old in _MARKS else old for old, new in pairs)


def _in_lexicon(word: str, letters: str) -> str:
    """The first spelling that it knows, or ""."""
    if len(letters) ** sum(map(word.count, _MARKS)) > _MOST_SPELLINGS:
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
    return str.maketrans({"ă": "a", "â": "a", "î": "i"} | dict.fromkeys(letters + _MARKS, _BLANK))
