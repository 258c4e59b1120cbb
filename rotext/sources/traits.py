"""A mail's header and structure features.

Only what is named here becomes a feature. No verdict, folder, charset or transfer encoding is:
the first two give the label away, and the others change with the spelling of the text.
"""

import re
from functools import lru_cache
from itertools import chain

from rotext.romanian import fold
from rotext.sources.body import Body
from rotext.sources.headers import Headers

PERSONAL_KINDS = ("from:", "from-name:", "from-user:", "to:", "attachment:")
"""The features that name a person, which a shared model must not hold."""

# Which of these a mail has tells which program wrote it.
_TELLING_FIELDS = {
    name: f"has:{name}"
    for name in """from to cc subject date message-id reply-to sender errors-to in-reply-to
    references list-id list-unsubscribe precedence importance organization thread-index user-agent
    x-mailer x-priority x-msmail-priority x-mimeole x-originating-ip""".split()  # noqa: SIM905
}
_WORD = re.compile(r"[^\W\d_]{2,30}")
_URL_HOST = re.compile(r"://(?:[^\s/@]{0,100}+@)?([\w.-]{1,253})")
_WWW_HOST = re.compile(r"www\.[\w.-]{1,249}")
_LIST_ID = re.compile(r"<([^<>]++)>")
_RELAY_SEPARATORS = str.maketrans("()[]<>=,:/", " " * 10)
_SHAPES = str.maketrans("0123456789abcdefghijklmnopqrstuvwxyz", "0" * 10 + "a" * 26)
_RUN = re.compile(r"(?<=(.))\1+")
_LONGEST_FIELD = 300
_MOST_RELAYS = 20
_CACHED = 4096


def traits_of(headers: Headers, body: Body, sender_name: str, sender: str) -> tuple[str, ...]:
    """The distinct features of a mail, each a folded `kind:value`. `sender` comes folded."""
    sender, sender_name = sender[:_LONGEST_FIELD], sender_name[:_LONGEST_FIELD]
    site = _site(_domain(sender))
    relays = [value[:_LONGEST_FIELD].partition(";")[0] for value in headers.every("received")]
    route = fold(" ".join(relays[-_MOST_RELAYS:]))
    linked = " ".join([body.text, *body.links]).lower()
    hosts = dict.fromkeys(_URL_HOST.findall(linked) + _WWW_HOST.findall(linked))
    message_site = _site(_domain(_field(headers, "message-id").strip("<>[] ")))

    traits = [
        *_sender(sender_name, sender),
        *_recipients(headers, sender),
        *filter(None, map(_TELLING_FIELDS.get, headers.names)),
        *_words("mailer", headers.text("x-mailer") or headers.text("user-agent")),
        *_date(_field(headers, "date")),
        *chain.from_iterable(map(_relay, route.translate(_RELAY_SEPARATORS).split())),
        *_words("origin", relays[-1] if relays else ""),
        *chain.from_iterable(map(_link, hosts)),
        f"message-id:{message_site or 'none'}",
        *[f"part:{fold(media_type)}" for media_type in body.part_types],
    ]
    # Honest mail tends to stay within its sender's site.
    if site:
        traits += [
            f"own-site:{place}"
            for place, text in (("id", message_site), ("relay", route), ("link", " ".join(hosts)))
            if site in text
        ]
    if "reply-to" in headers and site not in _field(headers, "reply-to"):
        traits.append("reply-to:other-site")
    if list_id := _field(headers, "list-id"):
        traits.append(f"list:{found[1] if (found := _LIST_ID.search(list_id)) else list_id}")
    for filename, media_type in body.attachments:
        traits += [f"attachment-type:{fold(media_type)}", *_words("attachment", filename)]
    if body.hidden:
        traits.append("html:hidden-text")
    return tuple(dict.fromkeys(traits))


@lru_cache(_CACHED)
def _sender(name: str, address: str) -> tuple[str, ...]:
    words = _words("from-name", name)
    if not address:
        return ("from:none", *words)
    user, _, domain = address.rpartition("@")
    return (
        f"from:{address}",
        f"from-domain:{domain}",
        f"from-tld:{domain.rpartition('.')[2]}",
        f"from-shape:{_RUN.sub('', user.translate(_SHAPES))[:8]}",
        f"from-name-words:{min(len(words), 3)}",
        *_words("from-user", user),
        *words,
    )


def _recipients(headers: Headers, sender: str) -> list[str]:
    first = fold(headers.mailbox("to")[1][:_LONGEST_FIELD])
    count = headers.raw("to").count("@") + headers.raw("cc").count("@")
    traits = [f"recipients:{1 << count.bit_length() >> 1}+"]
    if first:
        traits += [f"to:{first}", f"to-domain:{_domain(first)}"]
    return [*traits, "to-self:yes"] if first and first == sender else traits


def _date(date: str) -> list[str]:
    """How the date is written, and never the date itself."""
    zone = [f"date-zone:{name}" for name in date.split()[5:6]]
    return [f"date-shape:{date.translate(_SHAPES)}", *zone]


@lru_cache(_CACHED)
def _relay(word: str) -> tuple[str, ...]:
    """A word of a Received field: a host, a network, or the software's own words. No queue ids."""
    if word.isalpha():
        return (f"relay-word:{word}",)
    parts = word.split(".")
    if len(parts) == 4 and parts[3].isdigit():
        return f"relay-net:{parts[0]}", f"relay-net:{parts[0]}.{parts[1]}"
    if len(parts) > 1 and parts[-1].isalpha() and "@" not in word:
        return f"relay:{word}", f"relay:{_site(word)}"
    return ()


@lru_cache(_CACHED)
def _link(host: str) -> tuple[str, str]:
    host = fold(host).removeprefix("www.").rstrip(".")
    return f"link:{host}", f"link-tld:{'ip' if host[-1:].isdigit() else host.rpartition('.')[2]}"


def _field(headers: Headers, name: str) -> str:
    return fold(headers.text(name)[:_LONGEST_FIELD])


def _domain(address: str) -> str:
    return address.rpartition("@")[2] if "@" in address else ""


def _site(host: str) -> str:
    return ".".join(host.split(".")[-2:])


def _words(kind: str, text: str) -> list[str]:
    return [f"{kind}:{word}" for word in _WORD.findall(fold(text[:_LONGEST_FIELD]))]
