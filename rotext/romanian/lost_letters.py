"""Romanian that was saved in a Windows code page, which has no ș or ț: `?edin?a` for `ședința`."""

import re
from functools import cache
from itertools import product

from rotext.romanian.lemmatizer import default_lemmatizer
from rotext.romanian.spelling import fold

# What often follows ș or ț, and seldom a question: și, -ți, -ță, -ție, -ște.
_TELLTALE = re.compile(r"\?(?<!\?\?)(?:i|i[aei]|ile|ilor|ă|t[ei](?!-))(?![\w=])", re.I)
_QUESTION_MARKS_A_TELLTALE = 10
# Not in a link, whose query starts with a question mark.
_DAMAGED_WORD = re.compile(
    r"(?<![\w?/=&])(?<!\w\.)(?:[^\W\d_]*+\?++(?![A-Z][a-z]))++[^\W\d_]*+(?![\w=])"
)
_MOST_LOST = 4
_SHARE_THAT_ENDS_A_QUESTION = 0.003
# The share of a word that only the lexicon has.
_RARE = 1e-9


def with_lost_letters(text: str) -> str:
    """If its question marks stand for ș and ț, each word becomes the commonest that fits it."""
    if "?" not in text or any(letter in text for letter in "șțȘȚ"):
        return text
    if len(_TELLTALE.findall(text)) * _QUESTION_MARKS_A_TELLTALE < text.count("?"):
        return text
    restored = {word: _restored(word) for word in set(_DAMAGED_WORD.findall(text))}
    if not any(word != whole and _TELLTALE.search(word) for word, whole in restored.items()):
        return text
    return _DAMAGED_WORD.sub(lambda word: restored[word[0]], text)


def _restored(word: str) -> str:
    if not (bare := word.rstrip("?")) or bare.count("?") > _MOST_LOST:
        return word
    # A last question mark may be just that: "ora?" is a town, or asks the time.
    marks = word[len(bare) :]
    chances = {word: 0.0}
    for spelling in _spellings(bare):
        share = _share(spelling) or _RARE * default_lemmatizer().knows(fold(spelling))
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
    from wordfreq import get_frequency_dict

    # The commonest come first, and must be written last.
    shares = reversed(get_frequency_dict("ro", "small").items())
    return {_key(word): share for word, share in shares}


def _key(word: str) -> str:
    """Western Windows also turns ă into a."""
    return word.lower().replace("ă", "a").replace("â", "a").replace("î", "i")
