"""Parse a long page a stretch at a time.

HTML's tree construction searches all the open elements at many a tag, and may reopen dozens. Done
in one go, a page that never closes them takes quadratic time, and 700 times its size in memory.
"""

import re
from collections.abc import Iterator

import turbohtml
from turbohtml import Comment, Document, Element, Node

# A stretch goes on a little further if it can then end between two words.
_STRETCH = re.compile(
    r"[^<]*+(?:<[^<]*+){0,10000}+(?:<(?!(?:br|div|li|p|td|tr)\b)[^<]*+){0,1000}+", re.I
)
# It lands inside whatever is open, even in a table, which would push text out.
_BOOKMARK = "<!---->"
_MOST_REOPENED = 100
_LONGEST_REOPENED = 1000


def parse_stretches(markup: str) -> Iterator[Document]:
    """Each begins inside the elements that the one before left open. Most pages have only one."""
    opening = ""
    for stretch in _STRETCH.finditer(markup):
        if stretch.end() == len(markup):
            yield _parse(opening + stretch[0])
            return
        page = _parse(opening + stretch[0] + _BOOKMARK)
        opening = _left_open(page)
        yield page


def _parse(markup: str) -> Document:
    return turbohtml.parse(markup, positions=False, allow_declarative_shadow_roots=False)


def _left_open(page: Document) -> str:
    """The start tags around the bookmark."""
    tags = []
    node: Node = page
    while children := node.children:
        if isinstance(node := children[-1], Element):
            tags.append(_start_tag(node))
    kept = [tag for tag in tags[:_MOST_REOPENED] if len(tag) <= _LONGEST_REOPENED]
    is_in_a_comment = isinstance(node, Comment) and node.data.endswith("<!--")
    return "".join(kept) + ("<!--" if is_in_a_comment else "")


def _start_tag(element: Element) -> str:
    attributes = (
        f' {name}="{turbohtml.escape(element.attr(name) or "")}"' for name in element.attrs
    )
    return f"<{element.tag}{''.join(attributes)}>"
