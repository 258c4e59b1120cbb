"""A mail's header and structure features.

Only what is named here becomes a feature. No verdict, folder, charset or transfer encoding is:
the first two give the label away, and the others change with the spelling of the text.

Senders, programs and relays come again and again, so what each brings is cached.
"""

import re
from functools import lru_cache
from itertools import chain

from rotext.romanian import fold, ungarbled
from rotext.sources.mail.body import Body
from rotext.sources.mail.headers import Headers, decode_header, mailbox
from rotext.sources.mail.hosts import linked_hosts, site_of
from rotext.sources.mail.relays import RELAY, relay_traits, without_id_and_time, without_ipv6

SENDER, DOMAIN, LIST, LINK = "from:", "from-domain:", "list:", "link:"
OWN_ID, OWN_RELAY, OWN_LINK = "own-site:id", "own-site:relay", "own-site:link"
ATTACHMENT_TYPE = "attachment-type:"
BOUNCE, INVITATION = ATTACHMENT_TYPE + "message/delivery-status", ATTACHMENT_TYPE + "text/calendar"
NAMING_KINDS = (SENDER, DOMAIN, "from-name:", LIST, "attachment:", LINK)
"""The features that name where one mail comes from, or what it brings."""
DELIVERY_KINDS = (RELAY, "relay-net:", "relay-word:", "origin:", "to:", "to-domain:")
"""Those that may tell only which account a mail came to."""
SENDING_KINDS = ("mailer-fields:", OWN_ID, OWN_RELAY, "to-self:")
"""Those that tell how a sender's mail is usually sent."""
PERSONAL_KINDS = (SENDER, "from-name:", "to:", "attachment:", "origin:", "relay-word:")
"""The features that may name a person, which a shared model must not hold."""

_MICROSOFT_FIELDS = ("x-mimeole", "x-priority", "x-msmail-priority", "importance")
# Which of these a mail has tells which program wrote it.
_TELLING_FIELDS = {
    name: f"has:{name}"
    for name in (
        *("from", "to", "cc", "subject", "date", "message-id", "reply-to", "sender", "errors-to"),
        *("in-reply-to", "references", "list-id", "list-unsubscribe", "precedence", "organization"),
        *("thread-index", "user-agent", "x-mailer", "x-originating-ip", *_MICROSOFT_FIELDS),
    )
}
_WORD = re.compile(r"[^\W\d_]{2,30}")
_LIST_ID = re.compile(r"<([^<>]++)>")
_QUOTED = re.compile(r'"[^"]*+"')
_BARE_FIRST = re.compile(r"""[^\s<>",;@]++@[^\s<>",;]++(?=\s*+[,;])""")
_SHAPES = bytes.maketrans(b"0123456789abcdefghijklmnopqrstuvwxyz", b"0" * 10 + b"a" * 26)
_LONGEST_FIELD = 300
_LONGEST_MAILER = 40
_MOST_RELAYS = 20
_CACHED = 4096

Traits = tuple[str, ...]


def traits_of(headers: Headers, body: Body, name: str, sender: str) -> Traits:
    """The distinct features of a mail, each a folded `kind:value`. Its sender comes folded."""
    raw = headers.raw
    relays = headers.every("received")[-_MOST_RELAYS:]
    routes = [without_id_and_time(relay[:_LONGEST_FIELD]) for relay in relays]
    hosts = linked_hosts(" ".join([body.text, *body.links]))
    mailer = raw("x-mailer") or raw("user-agent")
    microsoft = tuple(filter(headers.__contains__, _MICROSOFT_FIELDS))
    traits = [
        *_sender(name, sender),
        *_recipients(raw("to"), raw("cc"), sender),
        *filter(None, map(_TELLING_FIELDS.get, headers.names)),
        *_program(mailer[:_LONGEST_FIELD], raw("x-mimeole")[:_LONGEST_FIELD], microsoft),
        *_date(raw("date")[:_LONGEST_FIELD]),
        *_list(raw("list-id")[:_LONGEST_FIELD]),
        *chain.from_iterable(map(relay_traits, routes)),
        *_origin(routes[-1] if routes else ""),
        *chain.from_iterable(map(_link, hosts)),
    ]
    # Honest mail tends to stay within its sender's site.
    if site := site_of(domain_of(sender)):
        if site_of(domain_of(raw("message-id")[:_LONGEST_FIELD].partition(">")[0])) == site:
            traits.append(OWN_ID)
        if RELAY + site in traits:
            traits.append(OWN_RELAY)
        if site in map(site_of, hosts):
            traits.append(OWN_LINK)
        if "reply-to" in headers and site_of(domain_of(folded_mailbox(raw("reply-to"))[1])) != site:
            traits.append("reply-to:other-site")
    for filename, media_type in body.attachments:
        traits += [ATTACHMENT_TYPE + fold(media_type), *_words("attachment", filename)]
    if body.hidden:
        traits.append("html:hidden-text")
    return tuple(dict.fromkeys(traits))


def quoted_traits(name: str, sender: str, hosts: list[str]) -> Traits:
    """Those that a forward still shows of its original. That the rest are missing says nothing."""
    return tuple(dict.fromkeys(chain(_sender(name, sender), *map(_link, hosts))))


def folded_mailbox(value: str) -> tuple[str, str]:
    """A folded name and address. A long field is read whole, but not kept."""
    read = _cached_mailbox if len(value) <= _LONGEST_FIELD else _cached_mailbox.__wrapped__
    return read(value)


@lru_cache(_CACHED)
def _cached_mailbox(value: str) -> tuple[str, str]:
    name, address = mailbox(value)
    return fold(ungarbled(name[:_LONGEST_FIELD])), fold(address[:_LONGEST_FIELD])


@lru_cache(_CACHED)
def _sender(name: str, address: str) -> Traits:
    words = _words("from-name", name)
    if not address:
        return ("from:none", *words)
    return (
        SENDER + address,
        DOMAIN + domain_of(address),
        f"from-tld:{domain_of(address).rpartition('.')[2]}",
        f"from-name-words:{min(len(words), 3)}",
        *words,
    )


def _recipients(to: str, cc: str, sender: str) -> list[str]:
    # Outlook repeats an address as its name.
    count = _QUOTED.sub("", f"{to},{cc}").count("@")
    traits = [f"recipients:{1 << count.bit_length() >> 1}+"]
    if first := folded_mailbox(bare[0] if (bare := _BARE_FIRST.match(to)) else to)[1]:
        traits += [f"to:{first}", f"to-domain:{domain_of(first)}"]
    return [*traits, "to-self:yes"] if first and first == sender else traits


@lru_cache(_CACHED)
def _program(mailer: str, library: str, fields: tuple[str, ...]) -> Traits:
    """Spam that claims to be from a well-known program seldom has all that program's fields."""
    mailer = fold(decode_header(mailer))[:_LONGEST_MAILER]
    return (
        f"mailer:{mailer or 'none'}",
        f"mailer-fields:{' '.join([*_WORD.findall(mailer)[:2], *fields]) or 'none'}",
        f"mimeole:{fold(decode_header(library)) or 'none'}",
    )


def _date(date: str) -> list[str]:
    """How the date is written, and never the date itself."""
    words = date.lower().split()
    shape = " ".join(words).encode("ascii", "ignore").translate(_SHAPES).decode()
    return [f"date-shape:{shape}", *[f"date-zone:{zone}" for zone in words[5:6]]]


@lru_cache(_CACHED)
def _list(list_id: str) -> Traits:
    name = found[1] if (found := _LIST_ID.search(list_id)) else list_id
    return (LIST + fold(decode_header(name)),) if name else ()


@lru_cache(_CACHED)
def _origin(route: str) -> Traits:
    return tuple(_words("origin", without_ipv6(route)))


@lru_cache(_CACHED)
def _link(host: str) -> Traits:
    host = fold(host).removeprefix("www.").rstrip(".")
    tld = "ip" if host[-1:].isdigit() else host.rpartition(".")[2]
    return LINK + host, f"link-tld:{tld}"


def domain_of(address: str) -> str:
    return address.rpartition("@")[2] if "@" in address else ""


def _words(kind: str, text: str) -> list[str]:
    return [f"{kind}:{word}" for word in _WORD.findall(fold(text[:_LONGEST_FIELD]))]
