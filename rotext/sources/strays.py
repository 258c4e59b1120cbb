"""What systems, editors and mail programs keep beside the documents."""

import re
from pathlib import Path

_STRAY_FOLDER = re.compile(
    r"\..*|__macosx|lost\+found|.*\.mozmsgs|\$recycle\.bin|system volume information|@eadir",
    re.I | re.S,
)
_STRAY_FILE = re.compile(
    r"\..*|~\$.*|.*(?:~|\.msf|\.lock|\.emlxpart)|thumbs\.db|desktop\.ini|(?:readme|licen[cs]e)(?:\.\w+)?"
    r"|dovecot[.-].*|courier(?:imap|pop)\w*|maildir(?:folder|size)|(?-i:subscriptions)"
    r"|rotext-journal\.sqlite.*"
    r"|cyrus\.(?:header|index|cache|squat|expunge|dav|annotations)"
    r"|table_of_contents|info\.plist|(?:msgfilterrules|popstate)\.dat|(?:filter|junk)log\.html"
    r"|nstmp-?\d*|.*[:\uf03a]zone\.identifier",
    re.I | re.S,
)


def is_stray(entry: Path) -> bool:
    """Pipes and sockets are stray too: opening one could wait for ever."""
    if entry.info.is_file():
        return is_stray_file(entry.name)
    if entry.info.is_dir():
        return _STRAY_FOLDER.fullmatch(entry.name) is not None or _is_apple_attachments(entry)
    return entry.exists() or is_stray_file(entry.name)


def is_stray_file(name: str) -> bool:
    return _STRAY_FILE.fullmatch(name) is not None


def _is_apple_attachments(folder: Path) -> bool:
    return folder.name == "Attachments" and any(folder.parent.glob("Messages/*.emlx"))
