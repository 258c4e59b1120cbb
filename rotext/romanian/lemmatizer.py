"""Words to lemmas: a short chain of steps, each of which answers or passes."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import chain
from typing import NamedTuple

from rotext.romanian.cache import open_lexicon
from rotext.romanian.lexicon import Lexicon
from rotext.romanian.spelling import fold, tidy
from rotext.romanian.tokens import is_word, link_host, tokenize

_LONGEST_WORD = 40
_CACHED_CHUNKS = 100_000

# The article or plural that a loan or an acronym takes after a hyphen: site-ului, TVA-ul.
_HYPHENATED_ENDINGS = frozenset(
    ["ul", "ului", "u", "lui", "uri", "urile", "urilor", "ii", "ilor", "ele", "elor", "lor"]
)
_PREFIX = re.compile(
    "anti|auto|bio|cardio|co|contra|electro|endo|euro|extra|hiper|hipo|imuno|inter|intra|macro"
    "|mega|micro|mini|mono|multi|neuro|ne|non|para|peri|poli|post|pre|pro|pseudo|re|semi|sub"
    "|super|supra|tele|trans|ultra"
)
_SHORTEST_AFTER_PREFIX = 5
_MISSPELT = re.compile(r"sh|tz|(.)\1(?:\1|$)")
_STRETCH = re.compile(r"(.)\1\1+|(.)\2$")
_INNER_I = re.compile(r"\Bî\B")


class Word(NamedTuple):
    """A word as it was written, and its dictionary form."""

    form: str
    lemma: str


class Lemmatizer:
    """Finds lemmas in a lexicon, whatever the spelling. It looks at one word at a time."""

    def __init__(self, lexicon: Lexicon) -> None:
        self._find = lexicon.find
        self._guess = lexicon.guess
        self._cached_words = lru_cache(_CACHED_CHUNKS)(self._words)

    def resolve(self, folded: str) -> tuple[str, str]:
        """A folded token's standard spelling and its lemma, both folded."""
        standard, lemma = self._find(folded) or self._unknown(folded, folded)
        return standard, lemma if lemma.isascii() else fold(lemma)

    def lemma(self, form: str) -> str:
        """The dictionary form, with its diacritics. Those that were typed settle a doubt."""
        typed = tidy(form)
        folded = fold(typed)
        if typed != folded and (found := self._find_typed(typed)):
            return found[1]
        return (self._find(folded) or self._unknown(folded, typed))[1] or form

    def lemmatize(self, text: str) -> list[Word]:
        """The words of a text with their lemmas, without its punctuation."""
        chunks = text.split()
        # Long chunks seldom recur, and would make the cache's size unbounded.
        if max(map(len, chunks), default=0) <= _LONGEST_WORD:
            return list(chain.from_iterable(map(self._cached_words, chunks)))
        return [
            word
            for chunk in chunks
            for word in (self._cached_words if len(chunk) <= _LONGEST_WORD else self._words)(chunk)
        ]

    def _words(self, chunk: str) -> list[Word]:
        return [Word(token, self.lemma(token)) for token in tokenize(chunk) if is_word(token)]

    def _find_typed(self, typed: str) -> tuple[str, str] | None:
        found = self._find(typed)
        if not found and "î" in typed[1:]:
            return self._find(_INNER_I.sub("â", typed))
        return found

    def _unknown(self, folded: str, typed: str) -> tuple[str, str]:
        """`typed` is `folded` with the writer's diacritics, which a guessed lemma keeps."""
        if len(typed) != len(folded):
            typed = folded
        if not folded.isalpha():
            return self._not_letters(folded, typed)
        if len(folded) > _LONGEST_WORD:
            return folded, typed
        if _MISSPELT.search(folded):
            for spelling in _respellings(folded):
                if found := self._find(spelling):
                    return found
        if prefix := _PREFIX.match(folded):
            rest = folded[prefix.end() :]
            if len(rest) >= _SHORTEST_AFTER_PREFIX and (found := self._find(rest)):
                return prefix[0] + found[0], prefix[0] + found[1]
        cut, tail = self._guess(folded)
        return folded, typed[: len(typed) - cut] + tail

    def _not_letters(self, folded: str, typed: str) -> tuple[str, str]:
        if "." in folded and (host := link_host(folded)):
            return folded, host
        if len(folded) > 1 and not folded[0].isalnum() and not folded.strip(folded[0]):
            return folded[:2], folded[0]  # "!!!!" is an insistent "!".
        if folded[-1:] == "." and folded[:-1].isalpha():
            return self._find(folded[:-1]) or (folded[:-1], typed[:-1])
        if "-" not in folded or "@" in folded or len(folded) > _LONGEST_WORD:
            return folded, typed
        head, _, last = typed.rpartition("-")
        if not head or not last:
            return folded, self.lemma(head or last)
        if last in _HYPHENATED_ENDINGS:
            joined = "-" in head and self._find(fold(head).replace("-", ""))
            return folded, joined[1] if joined else head
        if not last.isalpha() or not head[-1].isalpha():
            return folded, typed
        return self._find(folded.replace("-", "")) or (folded, f"{head}-{self.lemma(last)}")


def _respellings(folded: str) -> Iterator[str]:
    """What a word may be without chat spelling (shi, tzara) and stretched letters (daaa)."""
    for spelling in (folded, folded.replace("sh", "s").replace("tz", "t")):
        yield _STRETCH.sub(lambda run: run[0][:2], spelling)
        yield _STRETCH.sub(lambda run: run[0][0], spelling)


@cache
def default_lemmatizer() -> Lemmatizer:
    """The shared lemmatiser. The first call opens the lexicon, or builds it."""
    return Lemmatizer(open_lexicon())


def lemmatize(text: str) -> list[Word]:
    """The words of a text with their lemmas, without its punctuation.

    >>> [word.lemma for word in lemmatize("Cumparati facturile!")]
    ['cumpăra', 'factură']
    """
    return default_lemmatizer().lemmatize(text)
