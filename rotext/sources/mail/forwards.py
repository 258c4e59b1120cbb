"""The mail that another one forwards, as an attachment or in its text.

Spam, too, may carry a good mail, which must not be learned in its place. So the forwarder must be
of its recipient's own site, or be named in the original's header.
"""

import re

from rotext.document import Document
from rotext.romanian import fold
from rotext.sources.mail.body import is_attached_mail, open_message, subject_of
from rotext.sources.mail.headers import Headers
from rotext.sources.mail.hosts import linked_hosts, site_of
from rotext.sources.mail.mime import Part
from rotext.sources.mail.traits import domain_of, folded_mailbox, quoted_traits

_FORWARD = re.compile(r"(?:fwd?|redir\w*+\.?) ?:", re.I)
# As mail programs name them. Compiled on first use, as scoring has no need of them.
_FIELD = (
    r"^[> \t*]*+(from|de la|subject|subiect|date|dat[aă]|sent|trimis(?:[aă]| la)?|to|c[aă]tre|cc"
    r"|reply-to|r[aă]spuns c[aă]tre|organization|importance)\*? ?:[*\s]*+(.*+)\n*+"
)
_QUOTED_HEADER = f"(?:{_FIELD}){{3,12}}"


def attached_mail(message: Part) -> Part | None:
    """The first that is no forward itself."""
    parts = message.children() if message.type == "multipart/mixed" else []
    for mail in (open_message(part.content()) for part in parts if is_attached_mail(part)):
        if not _FORWARD.match(subject_of(mail.headers)):
            return mail if _is_passed_on(message.headers, "\n".join(mail.headers.values)) else None
    return None


def quoted_mail(forward: Document, headers: Headers, links: list[str]) -> Document | None:
    """What follows the first quoted header that is neither a forward's nor a colleague's."""
    if not _FORWARD.match(forward.subject):
        return None
    own_site = _site(forward.sender)
    for header in re.finditer(_QUOTED_HEADER, forward.text, re.I | re.M):
        fields = {fold(name): value for name, value in re.findall(_FIELD, header[0], re.I | re.M)}
        subject = fields.get("subject") or fields.get("subiect", "")
        name, sender = _quoted_mailbox(fields.get("from") or fields.get("de la", ""))
        if not (name or sender) or _FORWARD.match(subject) or _site(sender) == own_site:
            continue
        if not _is_passed_on(headers, header[0]):
            break
        text = forward.text[header.end() :]
        text = (re.sub(r"(?m)^>++ ?", "", text) if header[0].startswith(">") else text).strip()
        hosts = [h for h in linked_hosts(" ".join([text, *links])) if site_of(h) != own_site]
        traits = quoted_traits(name, sender, hosts)
        return Document(text, subject=subject.strip(), sender=sender, traits=traits)
    return None


def _is_passed_on(forward: Headers, original_header: str) -> bool:
    (_, forwarder), (_, recipient) = (folded_mailbox(forward.raw(name)) for name in ("from", "to"))
    is_inside = forwarder != recipient and _site(forwarder) == _site(recipient)
    return bool(forwarder) and (is_inside or forwarder in original_header.lower())


def _quoted_mailbox(value: str) -> tuple[str, str]:
    """Outlook writes `Name [mailto:address]`."""
    raw = value.replace("[mailto:", "<").replace("]", ">").encode(errors="replace")
    return folded_mailbox(raw.decode("latin-1"))


def _site(address: str) -> str:
    return site_of(domain_of(address))
