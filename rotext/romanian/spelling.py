"""The spellings of a text that mean the same, brought to one. No lexicon is needed."""

import re
import unicodedata
from functools import lru_cache

# Whatever is not ASCII, a Romanian letter or everyday punctuation.
_UNUSUAL = re.compile(r"[^\x00-\x7făâîșțşţĂÂÎȘȚŞŢ„“”«»–—…€\xa0]+")

# Windows-1250 read as Latin-1 shows ș, Ș and ț as º, ª and þ. The rest is typography.
_STAND_INS = {"º": "s", "ª": "s", "þ": "t", "Þ": "t", "‐": "-", "‑": "-", "’": "'"}
_ROMANIAN_LETTERS = str.maketrans("şţºªþãǎ", "șțșșțăă")

# Capitals fold like small letters, so a letter is here if either case passes for Latin.
_CYRILLIC_AND_GREEK = "авекмнорстухѕіјһԁԛԝ" + "αβεζηικνορτυχ"
_LOOK_ALIKES = str.maketrans(_CYRILLIC_AND_GREEK, "abekmhopctyxsijhdqw" + "abezhiknoptyx")
_LOOK_ALIKE = re.compile(f"[{_CYRILLIC_AND_GREEK}]")
_MASKED = re.compile(rf"(?<![^\W\d_])(?=[^\W\d_]*?[{_CYRILLIC_AND_GREEK}])[^\W\d_]+")
_LATIN = re.compile("[a-z]")
_PLAYFUL = re.compile(r"sh|tz|(.)\1(?:\1|$)")
# Most surnames end in -escu or -eanu.
_SPOKEN_ARTICLE = re.compile(r"(?<=...)(?<!esc)(?<!ean)u(?:le)?$")
_STRETCH = re.compile(r"(.)\1\1+|(.)\2$")
_INNER_I = re.compile(r"\Bî\B")


def fold(text: str) -> str:
    """Lower case, with no diacritics, invisible characters, styled letters or look-alikes.

    Whitespace stays whitespace. Only a text of invisible characters and accents gives "".
    """
    text = text.lower()
    if text.isascii():
        return text
    # Chained replacements are several times as fast as str.translate.
    text = text.replace("ă", "a").replace("â", "a").replace("î", "i")
    text = text.replace("ș", "s").replace("ț", "t").replace("ş", "s").replace("ţ", "t")
    if text.isascii():
        return text
    return "\n".join([line if line.isascii() else _fold_unusual(line) for line in text.split("\n")])


def _fold_unusual(text: str) -> str:
    text, found = _UNUSUAL.subn(lambda run: "".join(map(_fold_character, run[0])), text)
    return _MASKED.sub(_unmask, text) if found and _LOOK_ALIKE.search(text) else text


def folded_widths(text: str) -> list[int] | None:
    """How many characters each one folds to, or None if it is plainly one for one."""
    if text.isascii() or not _UNUSUAL.search(text):
        return None
    return [len(fold(character)) for character in text]


def tidy(word: str) -> str:
    """Like `fold`, but the diacritics that were typed stay, as standard letters."""
    word = word.lower()
    if word.isascii():
        return word
    if not _UNUSUAL.search(word):
        return word.replace("ş", "ș").replace("ţ", "ț")
    typed = unicodedata.normalize("NFC", word).translate(_ROMANIAN_LETTERS)
    folded = fold(typed)
    visible = [character for character in typed if fold(character)]
    if len(visible) != len(folded):
        return folded
    return "".join(
        letter if _is_accented(letter) and fold(letter) == plain else plain
        for letter, plain in zip(visible, folded, strict=True)
    )


def _is_accented(letter: str) -> bool:
    return not unicodedata.is_normalized("NFD", letter)


def _unmask(word: re.Match[str]) -> str:
    """A Latin word without its look-alikes; a real Russian or Greek word as it is."""
    if _LATIN.search(word[0]) and (latin := word[0].translate(_LOOK_ALIKES)).isascii():
        return latin
    return word[0]


@lru_cache(maxsize=8192)
def _fold_character(character: str) -> str:
    parts = unicodedata.normalize("NFD", character.casefold().upper().casefold())
    return "".join(map(_plain, parts))


def _plain(character: str) -> str:
    """The plain form of one decomposed, case-folded character."""
    if character in _STAND_INS:
        return _STAND_INS[character]
    category = unicodedata.category(character)
    if category == "Cf" or category[0] == "M":
        return ""
    if category == "Cs":
        return "\N{REPLACEMENT CHARACTER}"
    plain = unicodedata.normalize("NFKD", character)
    # A token must not end inside a character, so only letters may become several: not ½ or ™.
    if plain != character and (plain.isalpha() if character.isalpha() else len(plain) == 1):
        return "".join(map(_fold_character, plain))
    # Small capitals, boxed letters and letters with a stroke have no decomposition.
    name = unicodedata.name(character, "")
    styled = re.search(r"LATIN (?:\w+ )?LETTER (?:SMALL CAPITAL )?([A-Z])(?: WITH |$)", name)
    return styled[1].lower() if styled else character


def modern(word: str) -> str:
    """A tidy word with today's â for the î that older and Moldovan spelling has inside it."""
    return _INNER_I.sub("â", word) if "î" in word[1:] else word


def without_chat_spelling(folded: str) -> str:
    """Keyboards without ș and ț gave rise to `shi` and `tzara`."""
    return folded.replace("sh", "s").replace("tz", "t")


def respellings(folded: str) -> list[str]:
    """What an unknown word may be in standard spelling, nearest first."""
    if not _PLAYFUL.search(folded):
        # Speech drops the article's l (contu), and a vocative adds to it (șefule).
        return [folded[: end.start()] + "ul"] if (end := _SPOKEN_ARTICLE.search(folded)) else []
    return [
        _STRETCH.sub(letters, spelling)
        for spelling in dict.fromkeys([folded, without_chat_spelling(folded)])
        for letters in (r"\1\1\2\2", r"\1\2")
    ]
