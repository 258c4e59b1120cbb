"""One mail, from its bytes to a Document."""

import re
from dataclasses import replace
from typing import NamedTuple

from rotext.document import Document
from rotext.errors import InputError
from rotext.romanian import with_lost_letters
from rotext.sources.limits import MAX_MESSAGE_BYTES, too_large
from rotext.sources.mail.body import open_message, read_body, subject_of
from rotext.sources.mail.forwards import attached_mail, quoted_mail
from rotext.sources.mail.headers import is_mail_field
from rotext.sources.mail.mime import Part
from rotext.sources.mail.traits import folded_mailbox, traits_of

# A stranger could make every word a new guess, which is slow.
_LONGEST_RESTORED = 50_000
_REPORT = re.compile(rb"\s*+Spam detection software.{0,150}?identified this incoming email", re.S)


class RawMail(NamedTuple):
    """A mail that has been found but not parsed: cheap to send to another process."""

    raw: bytes
    id: str = ""
    label: str | None = None


Item = Document | RawMail


def parse_mail(raw: bytes, id: str = "", label: str | None = None, whole: bool = True) -> Document:
    """Read one mail, however damaged. Raises InputError only past a limit."""
    if len(raw) > MAX_MESSAGE_BYTES:
        raise too_large()
    message = _opened(raw)
    document = _document(_without_report(message), id, label, whole)
    document.was_flagged = message.headers.raw("x-spam-flag").upper() == "YES"
    return document


def _document(message: Part, id: str, label: str | None, whole: bool) -> Document:
    headers = message.headers
    subject = subject_of(headers)
    attached = attached_mail(message) if whole else None  # Reading empties the parts.
    body = read_body(message)
    name, sender = folded_mailbox(headers.raw("from"))
    subject, text = _restored(subject, body.text)
    document = Document(
        text,
        label,
        id,
        subject=subject,
        sender=sender,
        traits=traits_of(headers, body, name, sender),
        date=headers.date() if whole else None,
    )
    if attached:
        document.forwarded = _document(attached, id, label, whole=False)
    elif whole:
        document.forwarded = quoted_mail(document, headers, body.links)
    return document


def load(item: Item, whole: bool = True) -> Document:
    """The Document for something that `scan` found. One that cannot be read has `error` set.

    Scoring needs neither the date nor `forwarded`, and saves the time of parsing them.
    """
    if isinstance(item, Document):
        return item
    try:
        return parse_mail(*item, whole)
    except InputError as error:
        return Document("", item.label, item.id, error=str(error))


def title_of(item: Item) -> str:
    """Its subject, for which a mail's body need not be read, or else its text."""
    if isinstance(item, RawMail):
        return subject_of(_opened(item.raw).headers)
    return item.subject or item.text


def with_label(item: Item, label: str | None) -> Item:
    return item._replace(label=label) if isinstance(item, RawMail) else replace(item, label=label)


def _opened(raw: bytes) -> Part:
    """A text that begins like `Felicitări: ...` has no header, and is all body."""
    message = open_message(raw)
    names = message.headers.names
    is_mail = not names or raw.startswith(b"From ") or any(map(is_mail_field, names))
    return message if is_mail else Part(b"\n" + raw)


def _restored(subject: str, text: str) -> tuple[str, str]:
    """Together, as a subject is too short to show that it has lost letters."""
    if len(subject) + len(text) <= _LONGEST_RESTORED:
        subject, _, text = with_lost_letters(f"{subject}\n{text}").partition("\n")
    return subject, text


def _without_report(message: Part) -> Part:
    """The original of a mail that SpamAssassin wrapped in its report, which is a verdict.

    A sender could pass off spam as the report. But that one's relay would not be the topmost, and
    a text that opens as the usual report does sells nothing.
    """
    if message.type != "multipart/mixed" or b"x-spam-type=original" not in message.body:
        return message
    match message.children():
        case [report, original] if "x-spam-type=original" in original.headers.raw("content-type"):
            is_local = "with SpamAssassin" in message.headers.raw("received")
            if is_local or (report.type == "text/plain" and _REPORT.match(report.content())):
                return open_message(original.content())
    return message
