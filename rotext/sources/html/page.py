"""A page's visible text, its links and what it hides."""

import re
from typing import NamedTuple, cast

from turbohtml import Comment, Document, Element

from rotext.romanian import ungarbled
from rotext.sources.html.css import Sheet
from rotext.sources.html.stretches import parse_stretches
from rotext.sources.html.visibility import remove_hidden

_NEVER_SHOWN = "head,title,style,script,template,iframe,noembed,datalist,rp,desc"
# Mail readers load no frames, and show what stands in for them.
_FRAMES = re.compile(r"</?(?:frameset|noframes|FRAMESET|NOFRAMES)")
# To a browser, all that follows these lies within them. Some mail readers go on to show it.
_NEVER_CLOSED = re.compile(
    r"<(?=[ist][ceift])"  # Only for speed.
    r"(?:(?:title|style|script|iframe|textarea)\b[^<>]*+(?<=/)>"
    r"|title>[^<]*+(?=</?(?:head|body|meta)\b))",
    re.I,
)
# Every other element, known or not, runs on within a line, and so within a word.
_BREAKS_WORDS = (
    "html,body,address,article,aside,blockquote,br,button,caption,center,dd,details,dialog,dir,div,"
    "dl,dt,fieldset,figcaption,figure,footer,form,h1,h2,h3,h4,h5,h6,header,hgroup,hr,input,legend,"
    "li,listing,main,marquee,menu,nav,ol,optgroup,option,p,plaintext,pre,section,select,summary,"
    "svg,table,td,text,textarea,th,tr,ul,xmp"
)
_BREAKING_TAGS = frozenset(_BREAKS_WORDS.split(","))
_PICTURE = 'img:not([width="0"],[width="1"])'
# Prices: 99<sup>99</sup>, and <del>199</del><b>149</b>.
_BETWEEN_NUMBERS = re.compile(
    r"<(?=su|/[ds][e>t])"  # Only for speed.
    r"(?:(?<=\d<)(?=sup\b[^<>]*+>\d)|(?=/(?:del|s|strike)>(?:<[^<>]*+>){0,5}+\d))"
)


class Page(NamedTuple):
    text: str
    """The visible text, each block on a new line."""
    links: list[str]
    hidden: list[str]


def render(markup: str) -> Page:
    # A comment that is never closed would swallow the rest: end it at the next ">".
    closed, end, rest = markup.rpartition("-->")
    markup = closed + end + rest.replace("<!--", "<!")
    markup = _NEVER_CLOSED.sub("", _FRAMES.sub("<br", markup))
    markup = _BETWEEN_NUMBERS.sub(" <", markup)
    texts, links, hidden, sheet = [], [], [], Sheet(markup)
    for page in parse_stretches(markup):
        links += [link.attr("href") or "" for link in page.select("a[href],area[href]")]
        for style in page.select("style"):
            sheet.extend(style.text, style.attr("media") or "")
        page.remove(_NEVER_SHOWN)
        unseen, blocks = remove_hidden(page, sheet)
        hidden += unseen
        texts.append(_text(page, blocks))
    # PHP's htmlentities can garble a text, which shows only once the entities are read.
    return Page(ungarbled("\n".join(filter(None, texts))), links, hidden)


def _text(page: Document, blocks: list[Element]) -> str:
    for block in blocks:
        if block.tag not in _BREAKING_TAGS:
            block.insert_before(Element("br"))
            block.insert_after(Element("br"))
    for comment in cast("list[Comment]", page.xpath("//comment()")):
        comment.decompose()
    page.strip_tags(f":not({_BREAKS_WORDS},{_PICTURE})")
    if page.root:
        page.root.normalize()
    return "\n".join(page.stripped_strings)
