"""Find the text of a page that its reader cannot see. In doubt, text counts as visible."""

from collections.abc import Iterable

from turbohtml import Document, Element, Node, Text

from rotext.sources.html.css import (
    BOX_PROPERTIES,
    INHERITED,
    UNKNOWN,
    Sheet,
    Style,
    colour,
    parse_style,
)

_WHITE = "fff"
_PAGE: Style = {"colour": UNKNOWN, "background": _WHITE}
_GONE = {(key, "none") for key in ("display", *BOX_PROPERTIES)}
_INVISIBLE = _GONE | {
    *(("size", "none"), ("colour", "transparent")),
    *(("visibility", "hidden"), ("visibility", "collapse")),
}
_BUILT_IN: dict[str, Style] = {"a": {"colour": UNKNOWN}, "table": {"size": "legible"}}
_IN_COLUMNS = ("flex", "inline-flex", "grid", "inline-grid")
_BOXED = (*_IN_COLUMNS, "block", "inline-block", "table", "inline-table", "table-cell", "list-item")


def remove_hidden(page: Document, sheet: Sheet) -> tuple[list[str], list[Element]]:
    """Take hidden text out of `page`. Returns it, and the elements whose style parts words."""
    styles = _styles(page, sheet)
    apart = []
    for element, style in styles.items():
        if (display := style.get("display")) in _BOXED or "gap" in style:
            apart.append(element)
        if display in _IN_COLUMNS:
            apart += [child for child in element.children if type(child) is Element]
    return _prune(page.root, styles) if page.root else [], apart


def _styles(page: Document, sheet: Sheet) -> dict[Element, Style]:
    """Each element's own style: its attributes, then the sheet, then its inline style."""
    styles: dict[Element, Style] = {}
    for selector, attribute, key in (
        ("font[color]", "color", "colour"),
        ("body[text]", "text", "colour"),
        ("[bgcolor]", "bgcolor", "background"),
        ("[background]", "background", "picture"),
    ):
        for element in page.select(selector):
            if value := element.attr(attribute):
                styles.setdefault(element, {})[key] = colour(value)
    for element in page.select("font[size]"):
        styles.setdefault(element, {})["size"] = "legible"
    for selector, style in [("[hidden]", {"display": "none"}), *sheet.ordered()]:
        try:
            matches = page.select(selector)
        except ValueError, RecursionError:
            continue  # browsers, too, pass over a selector that they do not know
        for element in matches:
            styles.setdefault(element, {}).update(style)
    for element in page.select("[style]"):
        if style := parse_style(element.attr("style") or ""):
            styles.setdefault(element, {}).update(style)
    for element, style in styles.items():
        if "!" in "".join(style):
            style.update({key[:-1]: value for key, value in style.items() if key[-1] == "!"})
        if "picture" in style:
            style["background"] = UNKNOWN
        if "shown" in style and style.get("display") == "none":
            style["display"] = style["shown"]
        if INHERITED in style.values():
            styles[element] = {key: value for key, value in style.items() if value != INHERITED}
    return styles


def _prune(root: Element, styles: dict[Element, Style]) -> list[str]:
    backgrounds = {_WHITE, *(style.get("background", _WHITE) for style in styles.values())}
    suspicious = _INVISIBLE | {("colour", shade) for shade in backgrounds - {UNKNOWN}}
    # Most of a page is plainly visible: go down only towards, and below, what may hide text.
    routes = _with_ancestors(
        element for element, style in styles.items() if not suspicious.isdisjoint(style.items())
    )
    hidden = []
    pending = [(root, _PAGE, False, False)] if routes else []
    while pending:
        element, look, suspect, unseen = pending.pop()
        own, built_in = styles.get(element), _BUILT_IN.get(element.tag)
        if own or built_in:
            look = {**look, **(built_in or {}), **(own or {})}
            if not _GONE.isdisjoint(look.items()):
                hidden.append(element.text)
                element.decompose()
                continue
            suspect = not suspicious.isdisjoint(look.items())
            blends_in = look["colour"] == look["background"] != UNKNOWN
            unseen = suspect and (blends_in or not _INVISIBLE.isdisjoint(look.items()))
        for child in element.children:
            if type(child) is Element:
                if suspect or child in routes:
                    pending.append((child, look, suspect, unseen))
            elif unseen and type(child) is Text:
                hidden.append(child.data)
                # Text of no size leaves no gap; text of the wrong colour does.
                gap = look.get("size") != "none" or child.data.isspace()
                child.data = " " * gap
    return [text.strip() for text in hidden if text.strip()]


def _with_ancestors(elements: Iterable[Element]) -> set[Node]:
    found: set[Node] = set()
    for element in elements:
        node: Node | None = element
        while node is not None and node not in found:
            found.add(node)
            node = node.parent
    return found
