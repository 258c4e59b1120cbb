"""Text to tokens. The rules read the folded text, so every spelling splits alike."""

import re
from bisect import bisect_right
from itertools import accumulate, pairwise

from rotext.romanian.spelling import fold, folded_widths

# Those of spaCy's Romanian rules that are no word without their full stop, and those of letters.
_ABBREVIATIONS = (
    "alin|ap|aprox|art|bd|bl|cca|dl|dna|dr|dv|dvs|etc|ex|fig|gh|ing|jud|lit|lt|nr|obs|pag|pct"
    "|prof|pt|samd|sc|sf|str|tel|univ"
)
_DOMAINS = "ro|md|com|net|org|eu|info|biz|io|co|uk|ru|edu|gov|ly|xyz"
_CURRENCIES = "lei|ron|euro?|usd|mdl"

# Every look ahead that can fail is bounded, which keeps the time linear.
_PATH = r"""(?:[^\s<>"„“”«»]*[\w/=])?"""
_LINK = (
    rf"(?:https?://|ftp://|www\.)\w{_PATH}"
    rf"|(?:[a-z0-9][a-z0-9-]{{0,62}}+\.){{1,5}}(?:{_DOMAINS})(?![\w@])(?:/{_PATH})?"
)
_ADDRESS = r"[a-z0-9][\w.+-]{0,63}+@[a-z0-9][a-z0-9-]*+(?:\.[a-z0-9][a-z0-9-]*+)*+"
_TOKEN = re.compile(
    rf"""
    [^\W\d_]++(?![\w.@:+'-])                            # most words
    | {_ADDRESS} | {_LINK}
    | (?:[a-z]\.){{2,6}}+ | (?:{_ABBREVIATIONS})\.(?!\.)
    | \d++(?:[.,:/]\d++)*+(?=(?:{_CURRENCIES})\b)       # the amount of 100lei
    | (?:\d++[.,:/](?=\d))*+[^\W_]++(?:[-'][^\W_]++)*+  # words, numbers and dates
    | [:;]-?(?:\)++|\(++|[dp]\b)                        # smileys
    | [\U0001f1e6-\U0001f1ff]{{2}}                      # flags
    | (\S)\1*+                                          # a mark, or a run of the same one
    """,
    re.VERBOSE,
)
_WHOLE_LINK = re.compile(_LINK)

# Short words that lean on the next one (s-a, într-o) or on the one before (dă-mi-l).
_PROCLITIC = re.compile(
    r"(?:c|ce|cu|de|dintr|far|i|l|le|m|mi|n|ne|pe|printr|intr|s|se|si|te|ti|v|vi)-(?=[aeiou])"
)
_ENCLITICS = frozenset(
    [
        "i",
        "l",
        "le",
        "li",
        "ma",
        "mi",
        "n",
        "ne",
        "ni",
        "o",
        "s",
        "se",
        "si",
        "te",
        "ti",
        "va",
        "vi",
    ]
)
_UNSPLIT = frozenset(["intr-adevar", "d-l", "d-le"])


def tokenize(text: str) -> list[str]:
    """The words, numbers, links, addresses, marks and emoji of a text, as they were written.

    No token spans whitespace or depends on what lies across it.
    """
    tokens: list[str] = []
    for chunk in text.split():
        if chunk.isalpha():
            tokens.append(chunk)
        elif chunk[-1] in ",!?" and chunk[:-1].isalpha():
            tokens += chunk[:-1], chunk[-1]
        else:
            tokens += _split(chunk)
    return tokens


def is_word(token: str) -> bool:
    """False for punctuation, symbols and smileys."""
    return token.isalnum() or fold(token).lstrip("-")[:1].isalnum()


def link_host(folded: str) -> str | None:
    """The host of a token that is a link, without `www.`."""
    if not _WHOLE_LINK.fullmatch(folded):
        return None
    authority = re.split(r"[/?#\\]", re.sub("^[a-z]+://", "", folded), maxsplit=1)[0]
    return authority.rpartition("@")[2].partition(":")[0].removeprefix("www.") or None


def _split(chunk: str) -> list[str]:
    folded = fold(chunk)
    cuts = [0]
    for match in _TOKEN.finditer(folded):
        if "-" in match[0] and match[0].replace("-", "").isalpha():
            cuts += [match.start() + cut for cut in _clitic_cuts(match[0])]
        cuts.append(match.end())
    if widths := folded_widths(chunk):
        # Characters that fold to nothing stay with the token before them.
        ends = list(accumulate(widths))
        cuts[1:] = [bisect_right(ends, cut) for cut in cuts[1:]]
    return [chunk[start:end] for start, end in pairwise(cuts)]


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
    end = len(word)
    while (hyphen := word.rfind("-", start, end)) > 0 and word[hyphen + 1 : end] in _ENCLITICS:
        cuts.append(end := hyphen)
    return sorted(cuts)
