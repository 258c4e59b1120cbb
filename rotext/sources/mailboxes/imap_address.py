"""`imaps://user@host[:port][/folder]`, and where its password comes from."""

import os
import re
import sys
from functools import cache
from getpass import getpass
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from rotext.errors import InputError, UsageError
from rotext.paths import from_home

_SCHEME = re.compile(r"\s*imap(s?):(?:/+|(?=.*@))", re.I)
_ADDRESS = re.compile(
    r"(?P<user>[^/]+)@(?P<host>[\w.-]+|\[[0-9a-f:.]+\])(?::(?P<port>[0-9]{1,5}))?"
    r"(?:/(?P<folder>.*))?",
    re.I,
)
_DEFAULT_PORT = 993
_LAST_PORT = 65535
PASSWORD_SOURCES = "ROTEXT_IMAP_PASSWORD or ROTEXT_IMAP_PASSWORD_FILE"


class Address(NamedTuple):
    user: str
    host: str
    port: int = _DEFAULT_PORT
    folder: str = ""

    @property
    def account(self) -> str:
        host = f"[{self.host}]" if ":" in self.host else self.host
        port = "" if self.port == _DEFAULT_PORT else f":{self.port}"
        return f"imaps://{self.user}@{host}{port}"

    def __str__(self) -> str:
        return f"{self.account}/{self.folder}" if self.folder else self.account


def parse_address(given: str) -> Address | None:
    """None for what is not meant as an address. No error repeats it: it may hold a password."""
    if not (scheme := _SCHEME.match(given)):
        return None
    rest = given[scheme.end() :]
    if ":" in rest.rpartition("@")[0]:
        raise UsageError(
            "a password in the address can be seen by other users; leave it out and set "
            f"{PASSWORD_SOURCES} (write an @ in a folder's name as %40)"
        )
    if not scheme[1]:
        raise UsageError("imap:// would send the password unencrypted; use imaps://")
    found = _ADDRESS.fullmatch(rest) if unquote(rest).isprintable() else None
    if not found or not 0 < (port := int(found["port"] or _DEFAULT_PORT)) <= _LAST_PORT:
        raise UsageError("that is not an IMAP address; write imaps://user@host[:port][/folder]")
    folder = unquote(found["folder"] or "").strip("/")
    return Address(unquote(found["user"]), found["host"].strip("[]").lower(), port, folder)


def ask_password(address: Address) -> str:
    """From the environment, else the first line of the file that it names, else the terminal."""
    # A file of settings that was saved on Windows leaves a carriage return.
    if password := os.environ.get("ROTEXT_IMAP_PASSWORD", "").rstrip("\r\n"):
        return password
    if name := os.environ.get("ROTEXT_IMAP_PASSWORD_FILE"):
        return _first_line(Path(from_home(name)))
    if sys.stdin and sys.stdin.isatty() and (password := typed_password(address.account)):
        return password
    typed_password.cache_clear()
    raise UsageError(f"there is no password for {address.account}; set {PASSWORD_SOURCES}")


@cache
def typed_password(account: str) -> str:
    """Asks once, however many of the account's folders are named."""
    try:
        return getpass(f"Password, {account}: ")
    except EOFError:
        return ""


def _first_line(path: Path) -> str:
    # The name is not shown, as the password itself is easily put in the wrong variable.
    try:
        with path.open(encoding="utf-8-sig") as file:
            password = file.readline().removesuffix("\n")
    except (OSError, UnicodeError) as error:
        cause = error.strerror if isinstance(error, OSError) else "not UTF-8"
        raise InputError(
            f"ROTEXT_IMAP_PASSWORD_FILE cannot be read ({cause}); check the file that it names"
        ) from None
    if not password:
        raise InputError("ROTEXT_IMAP_PASSWORD_FILE holds no password; put it on the first line")
    return password
