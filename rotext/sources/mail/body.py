"""Walk a mail's parts and gather what its reader sees."""

import re
from dataclasses import dataclass, field

from rotext.errors import InputError
from rotext.romanian import ungarbled
from rotext.sources.limits import MAX_NESTING
from rotext.sources.mail.gateways import unwrapped
from rotext.sources.mail.headers import Headers
from rotext.sources.mail.mime import Part
from rotext.sources.mail.smime import signed_content

_FORWARDED = {"message/rfc822", "message/global", "message/news"}
_READABLE = {"text/plain", "text/html", "text/enriched", "text/richtext", "text/markdown"}
_ENVELOPE = re.compile(rb"(?:\xef\xbb\xbf)?\s*+(?:>?From (?!\s*+:).*+\n)?")
_VERDICTS = ("spam", "junk", "unsure", "phishing", "bulk")
_VERDICT_TAG = re.compile(
    r"(?:(?<!\*)\*++|[\[{(])[ !?]{0,4}"
    r"(?:(?:possible|potential|probable|probably|suspected|posibil)[ -])?"
    r"(?:spam|junk|unsure)(?:[ :-]{1,2}(?:low|medium|high))?"
    r"(?:[ :?!=\d.,%/+-]|\([\d.]++\)){0,20}(?:\*++|[\]})]):?"
    r"|^(?:\[|\{|\*\*++)(?:[\w ?!-]{0,20}?\b(?:anti)?spam\b[\w ?!:.]{0,20}+)(?:[\]}]|\*\*++)"
    r"|^(?:spam ?:|[\[*]++ ?(?:phishing|bulk) ?[\]*]++)",
    re.I,
)
_ARMOUR = re.compile(
    r"-----BEGIN (?:PGP SIGNED MESSAGE-----[>\s]*+(?:Hash: \S++)?"
    r"|(?:PGP[A-Z ]{1,30}|PKCS7|CERTIFICATE|[A-Z ]{1,20} KEY)-----"
    r"(?:[>\s]*+(?:Version|Comment|Charset|MessageID):.*+)*"
    r"(?:[>\s]*+(?:[A-Za-z0-9+/=]{20,}+|[A-Za-z0-9+/=]++(?=[ \t]*+$| =| -----END)))*"
    r"[>\s]*+(?:-----END [A-Z0-9 ]++-----)?)",
    re.M,
)
_UUENCODED_FILE = re.compile(r"begin [0-7]{3,4} (.{1,255}+)\n(?:[ -`]*+\n)+end$", re.M)
_ENRICHED_COMMAND = re.compile(r"<param>[^<]*+</param>|</?[a-z-]{1,60}>", re.I)
_LETTER = re.compile(r"\w")
_FLOWED_QUOTE = re.compile(r" \n>*+ ?")


@dataclass(slots=True)
class Body:
    """What the walk over a mail's parts found."""

    text: str = ""
    attachments: list[tuple[str, str]] = field(default_factory=list)
    """The (file name, media type) of each part that is not read. The name may be ""."""
    links: list[str] = field(default_factory=list)
    """The targets of HTML links. Addresses that are written out stay in `text`."""
    hidden: list[str] = field(default_factory=list)
    """The pieces of HTML text that a reader cannot see."""


def open_message(raw: bytes) -> Part:
    """The outermost part of a mail, whatever its line ends, with or without an envelope line."""
    if b"\r" in raw:
        raw = raw.replace(b"\r\r\n", b"\n").replace(b"\r\n", b"\n")
        if b"\n" not in raw:
            raw = raw.replace(b"\r", b"\n")
    envelope = _ENVELOPE.match(raw)
    return Part(raw[envelope.end() :] if envelope else raw)


def subject_of(headers: Headers) -> str:
    """The subject, less any tag of an earlier filter, which would give the label away."""
    subject = ungarbled(headers.text("subject"))
    if any(map(subject.lower().__contains__, _VERDICTS)):
        return " ".join(_VERDICT_TAG.sub(" ", subject).split())
    return subject


def is_attached_mail(part: Part) -> bool:
    if part.type in _READABLE:
        return False
    return part.type in _FORWARDED or part.filename.lower().endswith(".eml")


def read_body(message: Part) -> Body:
    body = Body()
    body.text = unwrapped(_read(message, body, depth=0, leading=True).strip())
    return body


def _read(part: Part, body: Body, depth: int, leading: bool) -> str:
    """The visible text of `part`; all else goes into `body`. A `leading` part opens its mail."""
    if depth > MAX_NESTING:
        raise InputError(f"parts are nested past the limit of {MAX_NESTING} levels; leave it out")
    if part.type.startswith("multipart/"):
        return _read_multipart(part, body, depth, leading)
    filename = part.filename
    if is_attached_mail(part):
        forwarded, part.body = open_message(part.content()), b""
        return f"{subject_of(forwarded.headers)}\n{_read(forwarded, body, depth + 1, True)}"
    # Under another name it is a signed document, such as cerere.pdf.p7m.
    is_smime = filename.lower() == "smime.p7m" or (not filename and "pkcs7-mime" in part.type)
    if is_smime and (content := signed_content(part.content())):
        signed, part.body, content = open_message(content), b"", b""
        return _read(signed, body, depth + 1, leading)
    disposition = part.disposition
    attached = disposition == "attachment" or (filename and disposition != "inline" and not leading)
    # Where it is all that there is, a reader is shown any kind of text.
    is_shown = part.type in _READABLE or (depth == 0 and part.type.startswith("text/"))
    if attached or not is_shown:
        body.attachments.append((filename, part.type))
        return ""
    return _read_text(part, body)


def _read_multipart(part: Part, body: Body, depth: int, leading: bool) -> str:
    if part.type == "multipart/encrypted":
        return ""
    children = part.children()
    if not children:
        return _read_text(part, body)
    part.body = b""  # or each level of nesting would keep its own copy
    if part.type != "multipart/alternative":
        texts = [
            _read(child, body, depth + 1, leading and child is children[0]) for child in children
        ]
        return "\n".join(filter(None, texts))
    # A reader is shown the last alternative that has something to read.
    marks = ""
    while children:
        if _LETTER.search(text := _read(children.pop(), body, depth + 1, leading).strip()):
            return text
        marks = marks or text
    return marks


def _read_text(part: Part, body: Body) -> str:
    text = part.text()
    if part.type == "text/html":
        from rotext.sources.html.page import render

        page = render(text)
        body.links += map(unwrapped, page.links)
        body.hidden += page.hidden
        text = page.text
    elif part.type in ("text/enriched", "text/richtext"):
        text = _ENRICHED_COMMAND.sub("", text)
    elif "delsp" in part.headers.raw("content-type").lower():
        text = _unflow(text, part.headers.parameters("content-type"))
    if "-----BEGIN " in text:
        text = _ARMOUR.sub("", text)
    if "\nend" in text:
        body.attachments += [(name, "text/x-uuencode") for name in _UUENCODED_FILE.findall(text)]
        text = _UUENCODED_FILE.sub("", text)
    return text


def _unflow(text: str, parameters: dict[str, str]) -> str:
    """Rejoin words that flowed text cut in two, which it may do only under `delsp=yes`."""
    flowed = parameters.get("format", "").lower() == "flowed"
    if not flowed or parameters.get("delsp", "").lower() != "yes":
        return text
    return _FLOWED_QUOTE.sub("", text.replace("\n-- \n", "\n--\n"))
