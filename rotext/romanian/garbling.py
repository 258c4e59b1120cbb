"""Romanian that another program garbled: `factură` as `facturÄƒ` or `factur&#259;`."""

import re
from functools import cache
from itertools import product

# Small letters come last, to win where two character sets garble î and Î alike.
_LETTERS = "ĂÂÎȘȚŞŢăâîșțşţ"
_MARKS = "„“”’«»–—…"
# Only as Europe's code pages garble them: in Russian, a В before one of these is a word.
_SYMBOLS = "\xa0©®°•€"
_EUROPEAN = ("cp1250", "cp1252", "iso8859-1", "iso8859-2", "iso8859-16")
_MISREADINGS = (
    *_EUROPEAN,
    *("mac-roman", "cp437", "cp850", "cp852", "cp1251"),  # Excel on a Mac, consoles, and Moldova
)
# How the first of a letter's two bytes shows in those, and the first two of a mark's three.
_LEADS = "ÂÃÄÅÈĂĆČĹ¬√ƒ≈»┬├─┼╚ГДЕИ"
_MARK_LEADS, _MARK_MIDDLES = "â‚ΓÔв", "€\x80‚ÄÇЂ"
# A pattern that opens with one class is searched three times as fast.
_SUSPECT = re.compile(
    rf"[{_LEADS}{_MARK_LEADS}](?:(?<=[{_LEADS}])[^\0-\x7fĂÂÎȘȚŞŢ]|[{_MARK_MIDDLES}].)"
    r"(?!(?<=»ö)[^aeiuAEIU√ƒ])"  # A Mac's Ț, but also how a German quotation may open.
)
# Looking for each is many times as fast as one pass of the pattern.
_SIGNS = _LEADS + _MARK_MIDDLES
# The reverse: in Windows-1250 and its kin, these happen to be valid UTF-8.
_LOOKED_LIKE_UTF8 = {word.encode("cp1250").decode(): word for word in ("Îşi", "ÎŞI", "CÂŞT")}
# Browsers send a form's letters so if its page's character set lacks them.
_REFERENCE = re.compile(r"&(?:amp;)?(#\d{3}|#x[\da-fA-F]{2,4}|[a-zA-Z](?:breve|circ|cedil));")
# R on Windows writes them so.
_CODE_POINT = re.compile(rf"<U\+({'|'.join(f'{ord(letter):04X}' for letter in _LETTERS)})>")


def ungarbled(text: str) -> str:
    if "&" in text:
        text = _REFERENCE.sub(_referred_letter, text)
    if "<U+" in text:
        text = _CODE_POINT.sub(lambda code: chr(int(code[1], 16)), text)
    if text.isascii():
        return text
    for garbled, word in _LOOKED_LIKE_UTF8.items():
        text = text.replace(garbled, word)
    if not any(map(text.__contains__, _SIGNS)):
        return text
    return _SUSPECT.sub(lambda found: _originals().get(found[0], found[0]), text)


def _referred_letter(reference: re.Match[str]) -> str:
    from html import unescape

    letter = unescape(f"&{reference[1]};")
    return letter if letter and letter in _LETTERS else reference[0]


@cache
def _originals() -> dict[str, str]:
    pairs = (*product(_SYMBOLS, _EUROPEAN), *product(_LETTERS + _MARKS, _MISREADINGS))
    originals = {each.encode().decode(charset, "replace"): each for each, charset in pairs}
    return originals | {"â€\x9d": "”"}  # Browsers keep a byte that Windows-1252 leaves undefined.
