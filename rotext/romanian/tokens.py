"""Text to tokens. The rules read the folded text, so every spelling splits alike."""

import re
from bisect import bisect_right
from collections.abc import Iterable
from itertools import accumulate, pairwise

from rotext.romanian.spelling import fold, folded_widths

# Most of spaCy's Romanian abbreviations, and those of addresses and business letters.
_ABBREVIATIONS = (
    "alin|ap|aprox|art|bd|bl|cca|dl|dna|dr|dv|dvs|etc|ex|fig|gh|ing|jud|lit|lt|nr|obs|pag|pct"
    "|prof|pt|samd|sc|sf|str|tel|univ"
)
_ABBREVIATED = frozenset(_ABBREVIATIONS.split("|"))
_DOMAINS = "ro|md|com|net|org|eu|info|biz|io|co|uk|ru|edu|gov|ly|xyz"
_CURRENCIES = "lei|ron|euro?|usd|mdl"

# Every look ahead that can fail is bounded, which keeps the time linear.
_PATH = r"""(?:[^\s<>"„“”«»]*[\w/=])?"""
_LINK = (
    rf"(?:https?://|ftp://|www\.)\w{_PATH}"
    r"|(?![a-z]{1,63}+\.eu(?![\w/]))"  # "Salut.Eu cred" only lacks a space.
    rf"(?:[a-z0-9][a-z0-9-]{{0,62}}+\.){{1,5}}(?:{_DOMAINS})(?![\w@])(?:/{_PATH})?"
)
_ADDRESS = r"[a-z0-9][\w.+-]{0,63}+@[a-z0-9][a-z0-9-]*+(?:\.[a-z0-9][a-z0-9-]*+)*"
_TOKEN = re.compile(
    rf"""(
    [a-z][a-z0-9]*+(?![\w.@:+'-])                       # most words
    | (?P<plain>[!-/<-@\[-`{{-~„“”])(?P=plain)*          # most marks
    | {_ADDRESS} | (?P<link>{_LINK})
    | (?:[a-z]\.){{2,6}} | (?:{_ABBREVIATIONS})\.(?!\.)
    | \d++(?:[.,:/]\d++)*(?=(?:{_CURRENCIES})\b)        # the amount of 100lei
    | (?:\d++[.,:/](?=\d))*[^\W_]++(?:[-'][^\W_]++)*    # words, numbers and dates
    | [:;]-?(?:\)++|\(++|[dp]\b)                        # smileys
    | [\U0001f1e6-\U0001f1ff]{{2}}                      # flags
    | (?P<mark>\S)(?P=mark)*                            # a mark, or a run of it
    )""",
    re.VERBOSE,
)
_SCHEME = re.compile("^[a-z]+://")
_AFTER_HOST = re.compile(r"[/?#\\]")

# Short words that lean on the next one (s-a, într-o) or on the one before (dă-mi-l).
_PROCLITIC = re.compile(
    "(?:c|ce|cu|dac|de|dintr|far|i|intr|l|le|m|mi|n|ne|parc|pe|printr|s|se|si|te|ti|v|vi)"
    "-(?=[aeiou])"
)
_ENCLITIC = re.compile("[inos]|l[ei]?|m[ai]|n[ei]|[st][ei]|v[ai]")
# A word that lost its î to the one before: nu-nțeleg, se-mparte.
_ELIDED = re.compile("-(?:n[cdfgjstvz]|m[bp])[a-z]{2}")
_APOSTROPHE = re.compile(r"'(?!s$)")  # Not the English one.
_UNSPLIT = frozenset(["intr-adevar", "d-l", "d-le"])


def tokenize(text: str) -> list[str]:
    """The words, numbers, links, addresses, marks and emoji of a text, as they were written.

    No token spans whitespace or depends on what lies across it.
    """
    return tokenize_each(text.split())[0]


def tokenize_each(chunks: Iterable[str]) -> tuple[list[str], list[int]]:
    """The tokens of many texts end to end, and where each text's end. Fast if each is one word."""
    tokens: list[str] = []
    ends = []
    for chunk in chunks:
        if chunk.isalpha() or chunk.isdecimal():
            tokens.append(chunk)
        elif (
            (word := chunk[:-1]).isalpha()
            and (mark := chunk[-1]) in '.,!?:;)"”»'
            and (mark != "." or fold(word) not in _ABBREVIATED)
        ):
            tokens += word, mark
        else:
            for piece in chunk.split():
                tokens += _split(piece)
        ends.append(len(tokens))
    return tokens, ends


def is_word(token: str) -> bool:
    """False for punctuation, symbols and smileys."""
    return token.isalnum() or (token if token.isascii() else fold(token)).lstrip("-'")[:1].isalnum()


def without_hyphen(clitic: str) -> str:
    """The word that a clitic stands for."""
    return f"î{clitic[1:]}" if _ELIDED.match(fold(clitic)) else clitic.strip("-")


def with_hyphens(folded: str) -> str:
    """Clitics were once joined by an apostrophe, as in `s'a`, and some still type them so."""
    return _APOSTROPHE.sub("-", folded)


def link_host(folded: str) -> str | None:
    """The host of a token that is a link, without `www.`."""
    match = _TOKEN.match(folded)
    if not match or match["link"] != folded:
        return None
    authority = _AFTER_HOST.split(_SCHEME.sub("", folded), maxsplit=1)[0]
    return authority.rpartition("@")[2].partition(":")[0].removeprefix("www.") or None


def _split(chunk: str) -> list[str]:
    folded = fold(chunk)
    # The same as findall, less a tuple of groups for each token.
    tokens = _TOKEN.split(folded)[1 :: _TOKEN.groups + 1]
    if "-" in folded or "'" in folded:
        tokens = [part for token in tokens for part in _parted(token)]
    if folded == chunk:
        return tokens
    cuts = list(accumulate(map(len, tokens)))
    if widths := folded_widths(chunk):
        # Characters that fold to nothing stay with the token before them.
        ends = list(accumulate(widths))
        cuts = [bisect_right(ends, cut) for cut in cuts]
    return _cut(chunk, cuts)


def _parted(token: str) -> list[str]:
    word = with_hyphens(token) if "'" in token else token
    if "-" in word and word.replace("-", "").isalpha() and (cuts := _clitic_cuts(word)):
        return _cut(token, [*cuts, len(token)])
    return [token]


def _cut(text: str, ends: list[int]) -> list[str]:
    return [text[start:end] for start, end in pairwise([0, *ends])]


def _clitic_cuts(word: str) -> list[int]:
    """Where a hyphenated word parts. The hyphen stays with the clitic."""
    if word in _UNSPLIT:
        return []
    start = 0
    cuts = []
    # In "ce-i" it is the second word that leans.
    if (proclitic := _PROCLITIC.match(word)) and word[proclitic.end() :] != "i":
        start = proclitic.end()
        cuts.append(start)
    if elided := _ELIDED.search(word, start + 1):
        start = elided.start()
        cuts.append(start)
    end = len(word)
    while (hyphen := word.rfind("-", start + 1, end)) > 0:
        if not _ENCLITIC.fullmatch(word, hyphen + 1, end):
            break
        cuts.append(end := hyphen)
    return sorted(cuts)
