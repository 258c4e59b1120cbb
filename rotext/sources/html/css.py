"""The little of CSS that decides whether text can be seen, and where words part."""

import math
import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice

Style = dict[str, str]
"""What a style says of `display`, `visibility`, `size`, `colour` and `background`, of a `picture`
behind the text or a `gap` beside it, how it may be `shown` on some screens, and whether each of
`BOX_PROPERTIES` leaves "none" or "some" of its box.

A key that ends in "!" was declared important.
"""

UNKNOWN, INHERITED = "?", ""
BOX_PROPERTIES = frozenset(
    ["opacity", "height", "max-height", "width", "max-width", "left", "top", "text-indent"]
)
_COMMENT = re.compile(r"/\*.*?(?:\*/|$)|<!--|-->", re.S)
_EVERY_SCREEN = re.compile(r"(?:@media)?\s*+(?:only\s++)?(?:all|screen)\s*+", re.I)
_BRACE = re.compile(r"([{}])")
# Tags, classes, ids and attributes, one inside another. Other selectors can take long to match.
_SIMPLE_SELECTOR = re.compile(r"""(?:[\w.#*\[\]="'^$-]{1,100}+[\s>]*+){1,5}""")
_CONDITION = re.compile(r"^.*[+~]\s*+(?!\d)|(?<=[\w\]]):[\w-]++(?:\([^()]*+\))?", re.S)
_TAG = re.compile(r"(?<![^\s>])[a-zA-Z]")
_LENGTH = re.compile(r"(-?(?:\d{1,9}(?:\.\d*+)?|\.\d++))([a-z%]*+)")
_HEX = re.compile(r"#?([0-9a-f]{6})|#([0-9a-f]{3})")
_RGB = re.compile(r"rgba?\((\d{1,3})[, ]+(\d{1,3})[, ]+(\d{1,3})(?:[, /]+(\d?\.?\d+)%?)?\)")
# Of colours in percentages, only the one that hides text on the usual page.
_WHITE_IN_PERCENT = re.compile(r"(?:hsl\((?:[\w.%]++[, ]++){2}|rgb\((?:100%[, ]++){2})100% *+\)")
_NAMED = {
    "white": "fff", "silver": "bbb", "gray": "888", "grey": "888", "black": "000",
    "red": "f00", "maroon": "800", "yellow": "ff0", "olive": "880", "lime": "0f0", "green": "080",
    "aqua": "0ff", "cyan": "0ff", "teal": "088", "blue": "00f", "navy": "008",
    "fuchsia": "f0f", "magenta": "f0f", "purple": "808", "transparent": "transparent",
}  # fmt: skip
_SMALLEST_LEGIBLE = {"": 2, "px": 2, "pt": 1.5, "rem": 0.125, "em": 0.125, "%": 12.5}
_NARROWEST_GAP = {"px": 4, "pt": 3, "rem": 0.25, "em": 0.25}
_ANY_BACKGROUND = "body", {"picture": UNKNOWN}
_FAR_OFF_SCREEN = -999
# Each rule is a pass over the page. A longer sheet is not applied at all, which keeps time linear.
_MAX_RULES = 1000
_RULES_A_CHARACTER = 20


class Sheet:
    """The rules that a page has given so far."""

    def __init__(self, markup: str) -> None:
        self._rules: list[tuple[str, Style]] = []
        # Bare tags cost a sender next to nothing, and each would be matched against every rule.
        characters_a_tag = len(markup) // (markup.count("<") + 1)
        self._most = min(_MAX_RULES, _RULES_A_CHARACTER * characters_a_tag)

    def extend(self, css: str, media: str) -> None:
        is_doubtful = not any(map(_EVERY_SCREEN.fullmatch, (media or "all").split(",")))
        self._rules += islice(_rules(css, is_doubtful), self._most + 1 - len(self._rules))

    def ordered(self) -> list[tuple[str, Style]]:
        """Each (selector, style), the most specific last."""
        if len(self._rules) > self._most:
            return [_ANY_BACKGROUND]
        return sorted(self._rules, key=lambda rule: _specificity(rule[0]))


def _specificity(selector: str) -> tuple[int, int, int]:
    classes = selector.count(".") + selector.count("[")
    return selector.count("#"), classes, len(_TAG.findall(selector))


def _rules(sheet: str, is_doubtful: bool) -> Iterator[tuple[str, Style]]:
    # For each block that is open, whether it may not apply.
    doubts, selectors = [is_doubtful], ""
    pieces = _BRACE.split(_COMMENT.sub(" ", sheet))
    for text, brace in zip(pieces[::2], pieces[1::2], strict=False):
        if brace == "{":
            selectors = text.rpartition(";")[2].strip().replace(":root", "html")
            doubts.append(doubts[-1] or not _EVERY_SCREEN.fullmatch(selectors))
        elif len(doubts) > 1:
            doubts.pop()
            if selectors[:1] not in ("", "@") and (style := parse_style(text)):
                for selector in map(str.strip, selectors.split(",")):
                    yield from _rule(selector, style, is_nested=doubts[-1])
            selectors = ""


def _rule(selector: str, style: Style, is_nested: bool) -> Iterator[tuple[str, Style]]:
    """One that hangs on a screen, a pseudo-class or a sibling may show text, but not hide it."""
    if not _SIMPLE_SELECTOR.fullmatch(wider := _CONDITION.sub("", selector)):
        # Its background may lie behind any text, unless it is a pseudo-element's or a frame's.
        if _has_background(style) and "::" not in selector and not selector.endswith("%"):
            yield _ANY_BACKGROUND
        return
    if wider == selector and not is_nested:
        yield selector, style
        return
    if _has_background(style):
        yield wider, {"picture": UNKNOWN}
    if (display := style.get("display!") or style.get("display")) and display != "none":
        yield wider, {"shown": display}
    if opened := {key: value for key, value in style.items() if _opens(key.rstrip("!"), value)}:
        yield wider, opened


def _has_background(style: Style) -> bool:
    return any(key.startswith(("background", "picture")) for key in style)


def _opens(key: str, value: str) -> bool:
    return value in ("some", "legible", "visible") or (value == INHERITED and key in BOX_PROPERTIES)


@lru_cache(maxsize=1024)
def parse_style(declarations: str) -> Style:
    values, important = {}, set()
    for declaration in _COMMENT.sub("", declarations).lower().split(";"):
        name, _, value = declaration.partition(":")
        value, bang, _ = value.partition("!")
        if value := value.strip():
            values[name.strip()] = value
            if bang:
                important.add(name.strip())
    style = {}
    for name, value in values.items():
        if meaning := _interpret(name, value, values):
            key, meant = meaning
            style[key + "!" * (name in important)] = INHERITED if value == "inherit" else meant
    return style


def _interpret(name: str, value: str, others: dict[str, str]) -> tuple[str, str] | None:
    match name:
        case "display" | "visibility":
            return name, value
        case "color":  # A heading may be cut out of its background.
            is_cut_out = "text" in map(others.get, ("background-clip", "-webkit-background-clip"))
            return "colour", UNKNOWN if is_cut_out else colour(value)
        case "background" | "background-image" if "url(" in value or "gradient(" in value:
            return "picture", UNKNOWN
        case "position" if value in ("absolute", "fixed"):
            return "picture", UNKNOWN
        case "background" | "background-color":
            shade = colour(value)
            return "background", INHERITED if value == "none" or shade == "transparent" else shade
        case "font-size" | "font":
            return _font_size(value)
        case _ if name in BOX_PROPERTIES:
            return (name, left) if (left := _box_left(name, _number(value), others)) else None
        case "float" if value != "none":
            return "gap", "yes"
        case (
            "margin" | "padding" | "margin-left" | "margin-right" | "padding-left" | "padding-right"
        ):
            sides = value.split()
            return ("gap", "yes") if any(map(_parts_words, sides[1::2] or sides)) else None
    return None


def _box_left(name: str, size: float, others: dict[str, str]) -> str | None:
    """None for a size of zero whose overflow is not said here."""
    if name in ("left", "top", "text-indent"):
        return "none" if size <= _FAR_OFF_SCREEN else "some"
    if size:
        return "some"
    overflow = others.get("overflow-y" if "height" in name else "overflow-x")
    return "none" if name == "opacity" or (overflow or others.get("overflow")) == "hidden" else None


def _parts_words(space: str) -> bool:
    length = _LENGTH.match(space)
    return bool(length and float(length[1]) >= _NARROWEST_GAP.get(length[2], math.inf))


def _number(value: str) -> float:
    return float(length[1]) if (length := _LENGTH.match(value)) else 1


def _font_size(value: str) -> tuple[str, str] | None:
    if length := _LENGTH.match(value):
        size, unit = float(length[1]), length[2]
        if 0 <= size < _SMALLEST_LEGIBLE.get(unit, 0.01):
            return "size", "none"
        if unit in ("em", "%"):
            return None  # a multiple of nothing is still nothing
    return "size", "legible"


@lru_cache(maxsize=1024)
def colour(value: str) -> str:
    """A colour as three hex digits, so that shades too close to tell apart are equal."""
    value = value.strip().lower()
    if digits := _HEX.fullmatch(value):
        if digits[2]:
            return digits[2]
        channels = list(bytes.fromhex(digits[1]))
    elif rgb := _RGB.fullmatch(value):
        if (opacity := float(rgb[4] or 1)) != 1:
            return UNKNOWN if opacity else "transparent"
        channels = [min(int(channel), 255) for channel in rgb.groups()[:3]]
    else:
        return "fff" if _WHITE_IN_PERCENT.fullmatch(value) else _NAMED.get(value, UNKNOWN)
    return "".join(f"{round(channel / 17):x}" for channel in channels)
