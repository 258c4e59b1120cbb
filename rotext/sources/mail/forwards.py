"""The mail that another one forwards, as an attachment or in its text."""

import re

from rotext.document import Document
from rotext.romanian import fold
from rotext.sources.mail.body import is_attached_mail, open_message, subject_of
from rotext.sources.mail.hosts import linked_hosts, site_of
from rotext.sources.mail.mime import Part
from rotext.sources.mail.traits import folded_mailbox, quoted_traits

_FORWARD = re.compile(r"(?:fwd?|redir\w*+\.?) ?:", re.I)
# As mail programs name them, in English and in Romanian.
_FIELD = (
    r"[> \t*]*+(from|de la|subject|subiect|date|dat[aă]|sent|trimis(?:[aă]| la)?|to|c[aă]tre|cc"
    r"|reply-to|r[aă]spuns c[aă]tre|organization|importance)\*? ?:[*\s]*+(.*+)\n*+"
)
_QUOTED_FIELD = re.compile(f"^{_FIELD}", re.I | re.M)
_QUOTED_HEADER = re.compile(f"^(?:{_FIELD}){{3,12}}", re.I | re.M)
_QUOTE_MARKS = re.compile(r"^>++ ?", re.M)


def is_forward(subject: str) -> bool:
    return bool(_FORWARD.match(subject))


def attached_mail(message: Part) -> Part | None:
    """The first that is no forward itself."""
    parts = message.children() if message.type == "multipart/mixed" else []
    mails = (open_message(part.content()) for part in parts if is_attached_mail(part))
    return next((mail for mail in mails if not is_forward(subject_of(mail.headers))), None)


def quoted_mail(forward: Document, links: list[str]) -> Document | None:
    """What follows the first quoted header that is not of a forward too."""
    for header in _QUOTED_HEADER.finditer(forward.text):
        fields = {fold(name): value for name, value in _QUOTED_FIELD.findall(header[0])}
        subject = fields.get("subject") or fields.get("subiect", "")
        if (author := fields.get("from") or fields.get("de la")) and not is_forward(subject):
            text = forward.text[header.end() :]
            text = (_QUOTE_MARKS.sub("", text) if header[0].startswith(">") else text).strip()
            # Outlook writes `Name [mailto:address]`.
            raw = author.replace("[mailto:", "<").replace("]", ">").encode(errors="replace")
            name, sender = folded_mailbox(raw.decode("latin-1"))
            own_site = site_of(forward.sender.rpartition("@")[2])
            hosts = [h for h in linked_hosts(" ".join([text, *links])) if site_of(h) != own_site]
            traits = quoted_traits(name, sender, hosts)
            return Document(text, subject=subject.strip(), sender=sender, traits=traits)
    return None
