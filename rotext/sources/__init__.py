"""Mail, mailboxes, folders, tables and named corpora, read as Documents."""

from rotext.sources.inputs import read, scan
from rotext.sources.mail.message import RawMail, load, parse_mail

__all__ = ["RawMail", "load", "parse_mail", "read", "scan"]
