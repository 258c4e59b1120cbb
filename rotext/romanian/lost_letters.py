"""Romanian that has lost letters on its way, each to a mark.

A Windows code page has no ș or ț, and saves `ședința` as `?edin?a`. Latin-1 lacks ă too, and ASCII
all five. A wrong reading as UTF-8 leaves the replacement character, and Excel on a Mac writes `_`.
"""

import re
from collections.abc import Iterable
from functools import cache, partial
from itertools import islice, product

from rotext.romanian.lemmatizer import default_lemmatizer
from rotext.romanian.spelling import fold

# The letters that a mark may stand for, the likeliest first.
_COMMA_LETTERS, _ALL_LETTERS = "țș", "ățșâî"
_BLANK = "\ufffd"
_MARKS = f"?_{_BLANK}"
_MOST_SPELLINGS = 25
_ENOUGH_TO_TELL = 200
_MARKS_AN_ODD_ONE = 10
_MORE_THAN_CHANCE = 1.1

# What often follows ș or ț, and seldom a question: și, -ți, -ță, -ție, -ște. "(?i)" is a pattern.
_TELLTALE = re.compile(r"\?(?<![?(]\?)(?:i|ile|ilor|ă|(?:i[aei]|t[ei])(?!-))(?![\w=:])", re.I)
# A mark that a question would not leave: within a word, or in să, că and vă.
_ODD_MARK = re.compile(
    r"\?(?:[a-zăâî][a-zăâî?]*+(?![\w=])|(?<=[A-Z]\?)[A-Z]++\b|(?<=\b[scvSCV]\?) [a-z])"
)
# Not `bun?`, which need not be `bună`, nor `?a`, nor English that has lost its apostrophe.
_TELLS_OF_A_LOSS = re.compile(r"[scv]\?$|(?!\?[^in]$|\w++\?(?:[stmd]|ll|[rv]e)$).*\?\w", re.I)
# Not in a link, whose query starts with a question mark.
_WORD_WITH_QUESTION_MARKS = re.compile(
    r"(?<![\w?/=&\ufffd])(?<!\w\.)(?:[^\W\d_]*+\?++(?![A-Z][a-z]))++[^\W\d_]*+(?![\w=\ufffd])"
)
_WORD_WITH_BLANKS = r"(?<![\w?\ufffd])[a-zA-ZâîÂÎ?]*+{0}(?:\?*+[a-zA-ZâîÂÎ{0}])*+(?!\w)"
# After a lost letter, a sentence goes on or has a stop of its own.
_GOES_ON = re.compile(r"[.!:)-]|[,;]\s|\s++[a-zăâî\d?(-]")
_SHARE_THAT_ENDS_A_QUESTION = {True: 0.001, False: 0.03}
# The share of a word that only the lexicon has.
_RARE = 1e-9


def with_lost_letters(text: str) -> str:
    """If the text shows such a loss, each damaged word becomes the commonest that fits it."""
    if "?" in text:
        text = _without_question_marks(_one_a_letter(text, "?"))
    if _BLANK in text:
        text = _without_blanks(_one_a_letter(text, _BLANK), _BLANK)
    if "_" in text and " _i " in text and not _has_comma_letters(text):
        text = _without_blanks(text, "_")
    return text


def _has_comma_letters(text: str) -> bool:
    return any(map(text.__contains__, "șțȘȚ"))


def _one_a_letter(text: str, mark: str) -> str:
    """UTF-8 that was read as ASCII has a mark for each byte, as in `??i` and `??n`."""
    two = mark * 2
    doubled = two in text and text.count(f" {two}i ") + text.count(f" {two}n ")
    if doubled and doubled > len(re.findall(rf"[{mark}](?<![{mark}]{{2}})[a-z]", text)):
        return text.replace(two, mark)
    return text


def _without_blanks(text: str, blank: str) -> str:
    pattern = re.compile(_WORD_WITH_BLANKS.format(blank))
    damaged = [word for word in pattern.findall(text) if word.strip(blank)]
    # One blank may be half an emoji, and _i a variable. In another language, few words fit.
    if len(damaged) < 2 or max(map(len, damaged)) < 3:
        return text
    if 2 * _common_fits(damaged, _ALL_LETTERS) <= len(damaged):
        return text
    filled = {word: _best_fit(word, _ALL_LETTERS)[1] for word in set(damaged)}
    return pattern.sub(lambda word: filled.get(word[0], word[0]), text)


def _without_question_marks(text: str) -> str:
    if len(_ODD_MARK.findall(text)) * _MARKS_AN_ODD_ONE < text.count("?"):
        return text
    if not (letters := _lost_to_question_marks(text)):
        return text
    restored = cache(partial(_restored, letters))
    return _WORD_WITH_QUESTION_MARKS.sub(
        lambda word: restored(word[0], bool(_GOES_ON.match(text, word.end()))), text
    )


def _lost_to_question_marks(text: str) -> str:
    """Which letters, if any: people also leave out the space after a question."""
    damaged = filter(_TELLS_OF_A_LOSS.match, _WORD_WITH_QUESTION_MARKS.findall(text))
    odd = list(islice(damaged, _ENOUGH_TO_TELL))
    needed = 1 if _TELLTALE.search(text) and not _has_comma_letters(text) else 2
    # The lexicon is asked first, as the frequencies are slow to load.
    stems = (word.rstrip("?") for word in odd)
    fits = sum(bool(_in_lexicon(s, _COMMA_LETTERS) or _in_lexicon(s, _ALL_LETTERS)) for s in stems)
    if fits < max(needed, len(odd) / 2):
        return ""
    few, many = (_common_fits(set(odd), letters) for letters in (_COMMA_LETTERS, _ALL_LETTERS))
    if max(few, many) < needed:
        return ""
    return _ALL_LETTERS if many > _MORE_THAN_CHANCE * few else _COMMA_LETTERS


def _common_fits(words: Iterable[str], letters: str) -> int:
    return sum(_key(word, letters) in _commonest(letters) for word in words)


def _restored(letters: str, word: str, goes_on: bool) -> str:
    """The last question marks may be just that: `ora?` is a town, or asks the time."""
    chances = {word: 0.0}
    if bare := len(word.rstrip("?")):
        for end in range(bare, min(bare + 2, len(word)) + 1):
            share, fit = _best_fit(word[:end], letters)
            if end < len(word):
                share *= _SHARE_THAT_ENDS_A_QUESTION[goes_on]
            chances[fit + word[end:]] = share
    return max(chances, key=chances.__getitem__)


def _best_fit(word: str, letters: str) -> tuple[float, str]:
    """The commonest word's share of all text, and `word` with its letters for the marks."""
    share, whole = _commonest(letters).get(_key(word, letters), (0, ""))
    if not whole and (whole := _in_lexicon(word, letters)):
        # The lexicon is blind to diacritics, and would bear out alarmș by the English alarms.
        if word[-1] in _MARKS and (whole[-1] != "ă" or word[-1] == "_"):
            return 0, word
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
