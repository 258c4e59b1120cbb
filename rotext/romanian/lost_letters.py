"""Romanian that has lost letters on its way.

A Windows code page has no ș or ț, and saves `ședința` as `?edin?a`. Read as UTF-8, it loses its
other letters with diacritics too, each to a replacement character: a blank.
"""

import re
from collections.abc import Iterator
from functools import cache
from itertools import product

from rotext.romanian.lemmatizer import default_lemmatizer
from rotext.romanian.spelling import fold

# What often follows ș or ț, and seldom a question: și, -ți, -ță, -ție, -ște. "(?i)" is a pattern.
_TELLTALE = re.compile(r"\?(?<![?(]\?)(?:i|ile|ilor|ă|(?:i[aei]|t[ei])(?!-))(?![\w=])", re.I)
_QUESTION_MARKS_A_TELLTALE = 10
# Not in a link, whose query starts with a question mark.
_DAMAGED_WORD = re.compile(
    r"(?<![\w?/=&\ufffd])(?<!\w\.)(?:[^\W\d_]*+\?++(?![A-Z][a-z]))++[^\W\d_]*+(?![\w=\ufffd])"
)
_MOST_LOST = 4
_SHARE_THAT_ENDS_A_QUESTION = 0.003
# The share of a word that only the lexicon has.
_RARE = 1e-9
_BLANK = "\ufffd"
_WORD_WITH_BLANKS = re.compile(r"(?<![\w?\ufffd])[a-zA-Z?]*+\ufffd(?:\?*+[a-zA-Z\ufffd])*+(?!\w)")
_BLANKED = str.maketrans(dict.fromkeys("ăâîșț?", _BLANK))


def with_lost_letters(text: str) -> str:
    """If the text shows such a loss, each damaged word becomes the commonest that fits it."""
    return _without_blanks(_without_question_marks(text))


def _without_blanks(text: str) -> str:
    if _BLANK not in text:
        return text
    damaged = [word for word in _WORD_WITH_BLANKS.findall(text) if word.strip(_BLANK)]
    filled = {word: _filled(word) for word in set(damaged)}
    # In another language, few words fit, and those by chance.
    if 2 * sum(word != filled[word] for word in damaged) <= len(damaged):
        return text
    return _WORD_WITH_BLANKS.sub(lambda word: filled.get(word[0], word[0]), text)


def _filled(word: str) -> str:
    whole = _by_blanks().get(word.lower().translate(_BLANKED), word)
    letters = whole.upper() if word[1:].isupper() else whole
    return "".join(new if old in "?\ufffd" else old for old, new in zip(word, letters, strict=True))


def _without_question_marks(text: str) -> str:
    if "?" not in text or any(letter in text for letter in "șțȘȚ"):
        return text
    if len(_TELLTALE.findall(text)) * _QUESTION_MARKS_A_TELLTALE < text.count("?"):
        return text
    damaged = set(_DAMAGED_WORD.findall(text))
    # The lexicon is asked first, as the frequencies are slow to load.
    if not any(map(_fits_the_lexicon, filter(_TELLTALE.search, damaged))):
        return text
    restored = {word: _restored(word) for word in damaged}
    return _DAMAGED_WORD.sub(lambda word: restored[word[0]], text)


def _fits_the_lexicon(word: str) -> bool:
    return bool(bare := _guessable(word)) and any(map(_is_known, _spellings(bare)))


def _guessable(word: str) -> str:
    """The word without the question marks at its end, or "" if it has too many others."""
    bare = word.rstrip("?")
    return bare if bare.count("?") <= _MOST_LOST else ""


def _is_known(spelling: str) -> bool:
    return default_lemmatizer().knows(fold(spelling))


def _restored(word: str) -> str:
    if not (bare := _guessable(word)):
        return word
    # A last question mark may be just that: "ora?" is a town, or asks the time.
    marks = word[len(bare) :]
    chances = {word: 0.0}
    for spelling in _spellings(bare):
        share = _share(spelling) or _RARE * _is_known(spelling)
        chances[spelling + marks] = share * (_SHARE_THAT_ENDS_A_QUESTION if marks else 1)
    if marks in ("?", "??"):
        chances |= {spelling + marks[1:]: _share(spelling) for spelling in _spellings(f"{bare}?")}
    return max(chances, key=chances.__getitem__)


def _spellings(word: str) -> list[str]:
    """With ț first, as it is the likelier."""
    letters = "ȚȘ" if word[1:].isupper() else "țș"
    guesses = product(letters, repeat=word.count("?"))
    return [word.replace("?", "{}").format(*guess) for guess in guesses]


def _share(word: str) -> float:
    return _shares().get(_key(word), 0)


@cache
def _shares() -> dict[str, float]:
    return {_key(word): share for word, share in _rarest_first()}


@cache
def _by_blanks() -> dict[str, str]:
    words = {word.translate(_BLANKED): word for word, _ in _rarest_first()}
    # Blanks alone are lost quotes and dashes, or another alphabet.
    return {key: word for key, word in words.items() if key.strip(_BLANK)}


def _rarest_first() -> Iterator[tuple[str, float]]:
    """So that of words with one key, a dictionary keeps the commonest."""
    from wordfreq import get_frequency_dict

    return reversed(get_frequency_dict("ro", "small").items())


def _key(word: str) -> str:
    """Western Windows also turns ă into a."""
    return word.lower().replace("ă", "a").replace("â", "a").replace("î", "i")
