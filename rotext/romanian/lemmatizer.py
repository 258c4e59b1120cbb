"""Words to lemmas: a short chain of steps, each of which answers or passes."""

import re
from functools import cache, partial, reduce
from operator import iadd
from typing import NamedTuple

from rotext.errors import UsageError
from rotext.romanian.cache import open_lexicon
from rotext.romanian.chunk_cache import ChunkCache
from rotext.romanian.lexicon import Lexicon, guess
from rotext.romanian.spelling import fold, modern, respellings, tidy
from rotext.romanian.tokens import is_word, link_host, tokenize, with_hyphens, without_hyphen

_LONGEST_WORD = 40
# Never part of a word's token, unlike a dot or a hyphen.
_OPENING_MARKS, _CLOSING_MARKS = '("„“”«', ',!?:;)"“”»'

# The article or plural that a loan or an acronym takes after a hyphen: site-ului, TVA-ul.
_HYPHENATED_ENDINGS = frozenset(
    ["ul", "ului", "u", "lui", "uri", "urile", "urilor", "ii", "ilor", "ele", "elor", "lor"]
)
# The same with no hyphen, after a vowel that English does not sound: updateul.
_LOAN = re.compile("(.{3,}e)(?:ul|ului|uri|urile|urilor)")
_PREFIX = re.compile(
    "anti|auto|bio|cardio|contra|co|dez|electro|endo|euro|extra|hiper|hipo|imuno|inter|intra|macro"
    "|mega|micro|mini|mono|multi|nemai|neuro|ne|non|para|peri|poli|post|pre|pro|pseudo|re|semi|sub"
    "|super|supra|tele|trans|ultra"
)
_SHORTEST_AFTER_PREFIX = 5
_SHORTEST_AFTER_HYPHEN = 4


class Word(NamedTuple):
    """A word as it was written, and its dictionary form."""

    form: str
    lemma: str


# Twice as fast as calling the class, whose constructor is written in Python.
_new_word = partial(tuple.__new__, Word)


class Lemmatizer:
    """Finds lemmas in a lexicon, whatever the spelling. It looks at one word at a time."""

    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        self._find = lexicon.find
        self._chunks = ChunkCache(self._words)

    def knows(self, folded: str) -> bool:
        return self._find(folded) is not None

    def resolve(self, folded: str) -> tuple[str, str]:
        """A folded token's standard spelling and its lemma, both folded."""
        standard, lemma = self._find(folded) or self._unknown(folded, folded)
        return standard, lemma if lemma.isascii() else fold(lemma)

    def lemma(self, form: str) -> str:
        """The dictionary form, with its diacritics. Those that were typed settle a doubt."""
        typed = tidy(form)
        if found := self._find(typed):
            return found[1]
        folded = fold(typed)
        if typed != folded:
            found = self._find(modern(typed)) or self._find(folded)
        return (found or self._unknown(folded, typed))[1] or form

    def lemmatize(self, text: str) -> list[Word]:
        """The words of a text with their lemmas, without its punctuation."""
        return reduce(iadd, map(self._chunks.__getitem__, text.split()), [])

    def _words(self, chunk: str) -> tuple[Word, ...]:
        if chunk.isalpha():
            return (_new_word((chunk, self.lemma(chunk))),)
        # A word was most likely met before, without the punctuation.
        if (bare := chunk.lstrip(_OPENING_MARKS).rstrip(_CLOSING_MARKS)).isalpha():
            return self._chunks[bare]
        words: list[Word] = []
        for token in tokenize(chunk):
            if token.isalpha():
                words += self._chunks[token]
            elif is_word(token):
                words.append(_new_word((token, self.lemma(token))))
        return tuple(words)

    def _unknown(self, folded: str, typed: str) -> tuple[str, str]:
        """`typed` is `folded` with the writer's diacritics, which a guessed lemma keeps."""
        if not folded.isalpha():
            return self._not_letters(folded, typed)
        for spelling in respellings(folded):
            if found := self._find(spelling):
                return found
        if prefix := _PREFIX.match(folded):
            rest = folded[prefix.end() :]
            if len(rest) >= _SHORTEST_AFTER_PREFIX and (found := self._find(rest)):
                return prefix[0] + found[0], prefix[0] + found[1]
        if (loan := _LOAN.fullmatch(folded)) and (found := self._find(loan[1])):
            return folded, found[1]
        return folded, guess(self._lexicon.endings, folded, typed)

    def _not_letters(self, folded: str, typed: str) -> tuple[str, str]:
        if len(folded) < 2 or folded.isalnum():
            return folded, typed
        if not folded.strip(folded[0]):
            return folded[:2], folded[0]  # "!!!!" is an insistent "!".
        if "'" in (folded[0], folded[-1]):
            clitic = with_hyphens(folded)
            return self._find(clitic) or self._hyphenated(clitic, with_hyphens(typed))
        if "." in folded:
            if len(folded) > 2 and folded[-1] == "." and folded[:-1].isalpha():
                return self._find(folded[:-1]) or (folded[:-1], typed[:-1])
            return folded, link_host(folded) or typed
        if "-" in folded and folded.replace("-", "").isalnum() and len(folded) <= _LONGEST_WORD:
            return self._hyphenated(folded, typed)
        return folded, typed

    def _hyphenated(self, folded: str, typed: str) -> tuple[str, str]:
        head, _, last = typed.rpartition("-")
        if last in _HYPHENATED_ENDINGS:
            joined = "-" in head and self._find(fold(head).replace("-", ""))
            return folded, joined[1] if joined else head or typed
        if not head or not last:
            return folded, self.lemma(without_hyphen(typed))
        if len(last) < _SHORTEST_AFTER_HYPHEN or not last.isalpha():
            return folded, typed
        # E-mail is email; in a true compound it is the last part that inflects.
        return self._find(folded.replace("-", "")) or (folded, f"{head}-{self.lemma(last)}")


@cache
def default_lemmatizer() -> Lemmatizer:
    """The shared lemmatiser. The first call opens the lexicon, or builds it."""
    return Lemmatizer(open_lexicon())


def lemmatize(text: str) -> list[Word]:
    """The words of a text with their lemmas, without its punctuation.

    >>> [word.lemma for word in lemmatize("Cumparati facturile!")]
    ['cumpăra', 'factură']
    """
    if not isinstance(text, str):
        raise UsageError(f"{text!r:.60} is not a text; give a string, such as a Document's content")
    return default_lemmatizer().lemmatize(text)
