"""Romanian that has lost letters on its way, each to a mark.

A Windows code page has no ș or ț, and saves `ședința` as `?edin?a`. Latin-1 lacks ă too, and ASCII
all five. A wrong reading as UTF-8 leaves the replacement character, and Excel on a Mac writes `_`.
"""

import re
from functools import cache, partial
from itertools import islice

from rotext.romanian.blanks import (
    ALL_LETTERS,
    BLANK,
    COMMA_LETTERS,
    best_fit,
    common_fits,
    in_lexicon,
)

_ENOUGH_TO_TELL = 200
_MARKS_AN_ODD_ONE = 10
_MORE_THAN_CHANCE = 1.1

# What often follows ș or ț, and seldom a question: și, -ți, -ță, -ție, -ște. "(?i)" is a pattern.
_TELLTALE = re.compile(r"\?(?<![?(]\?)(?:i|ile|ilor|ă|(?:i[aei]|t[ei])(?!-))(?![\w=:])", re.I)
# A mark that a question would not leave: within a word, or in să, că and vă.
_ODD_MARK = re.compile(
    r"\?(?:[a-zăâî][a-zăâî?]{0,40}+(?![\w=])|(?<=[A-Z]\?)[A-Z]++\b|(?<=\b[scvSCV]\?) [a-z])"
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


def with_lost_letters(text: str) -> str:
    """If the text shows such a loss, each damaged word becomes the commonest that fits it."""
    if "?" in text:
        text = _without_question_marks(_one_a_letter(text, "?"))
    if BLANK in text:
        text = _without_blanks(_one_a_letter(text, BLANK), BLANK)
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
    if 2 * common_fits(damaged, ALL_LETTERS) <= len(damaged):
        return text
    filled = {word: best_fit(word, ALL_LETTERS)[1] for word in set(damaged)}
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
    fits = sum(bool(in_lexicon(s, COMMA_LETTERS) or in_lexicon(s, ALL_LETTERS)) for s in stems)
    if fits < max(needed, len(odd) / 2):
        return ""
    few, many = (common_fits(set(odd), letters) for letters in (COMMA_LETTERS, ALL_LETTERS))
    if max(few, many) < needed:
        return ""
    return ALL_LETTERS if many > _MORE_THAN_CHANCE * few else COMMA_LETTERS


def _restored(letters: str, word: str, goes_on: bool) -> str:
    """The last question marks may be just that: `ora?` is a town, or asks the time."""
    chances = {word: 0.0}
    if bare := len(word.rstrip("?")):
        for end in range(bare, min(bare + 2, len(word)) + 1):
            share, fit = best_fit(word[:end], letters)
            if end < len(word):
                share *= _SHARE_THAT_ENDS_A_QUESTION[goes_on]
            chances[fit + word[end:]] = share
    return max(chances, key=chances.__getitem__)
