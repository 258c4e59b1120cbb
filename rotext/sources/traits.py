"""A mail's header and structure features.

Only what is named here becomes a feature. No verdict, folder, charset or transfer encoding is:
the first two give the label away, and the others change with the spelling of the text.
"""

import re

from rotext.romanian import fold
from rotext.sources.body import Body
from rotext.sources.headers import Headers

_WORD = re.compile(r"[^\W\d_]{2,30}")
_URL_HOST = re.compile(r"://(?:[^\s/@]{0,100}+@)?([\w.-]{1,253})")
_WWW_HOST = re.compile(r"www\.[\w.-]{1,249}")
_LIST_ID = re.compile(r"<([^<>]++)>")
_LONGEST_FIELD = 300


def traits_of(headers: Headers, body: Body) -> tuple[str, ...]:
    """The distinct features of a mail, each a folded `kind:value`."""
    name, address = headers.mailbox("from")
    domain = _domain(address)
    traits = [f"from:{address}", f"from-domain:{domain}"] if address else ["from:none"]
    traits += _words("from-name", name)
    if "reply-to" in headers and _domain(headers.mailbox("reply-to")[1]).lower() != domain.lower():
        traits.append("reply-to:other-domain")
    if list_id := headers.text("list-id"):
        traits.append(f"list:{found[1] if (found := _LIST_ID.search(list_id)) else list_id}")
    traits += _words("mailer", headers.text("x-mailer") or headers.text("user-agent"))
    traits.append(f"message-id:{_domain(headers.text('message-id')).strip('<>[] ') or 'none'}")

    traits += [f"part:{media_type}" for media_type in body.part_types]
    for filename, media_type in body.attachments:
        traits += [f"attachment-type:{media_type}", *_words("attachment", filename)]
    if body.hidden:
        traits.append("html:hidden-text")
    linked = " ".join([body.text, *body.links]).lower()
    for host in dict.fromkeys(_URL_HOST.findall(linked) + _WWW_HOST.findall(linked)):
        traits.append(f"link:{host.removeprefix('www.').rstrip('.')}")

    folded = fold("\n".join([trait[:_LONGEST_FIELD] for trait in traits]))
    return tuple(dict.fromkeys(folded.split("\n")))


def _domain(address: str) -> str:
    return address.rpartition("@")[2] if "@" in address else ""


def _words(kind: str, text: str) -> list[str]:
    return [f"{kind}:{word}" for word in _WORD.findall(fold(text[:_LONGEST_FIELD]))]
