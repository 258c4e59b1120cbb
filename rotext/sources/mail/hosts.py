"""The hosts that a mail links to, and the sites that hosts belong to."""

import re
from functools import lru_cache

from rotext.romanian import fold

_URL_HOST = re.compile(r"://(?:[^\s/@?#\\]{0,100}+@)?([\w.-]{1,253}+)")
_WWW_HOST = re.compile(r"\.(?<=[wW]{3}\.)([\w.-]{1,249}+)")
# The Public Suffix List would add to every start, and change what a stored model sees.
_SHARED_LEVELS = frozenset(["ac", "co", "com", "edu", "gov", "info", "net", "nom", "or", "org"])


def linked_hosts(text: str) -> list[str]:
    """Each once. A link that counts clicks gives its target too, if it shows it."""
    if "%2F%2F" in text:
        text = text.replace("%3A%2F%2F", "://").replace(":%2F%2F", "://")
    return list(dict.fromkeys(_URL_HOST.findall(text) + _WWW_HOST.findall(text)))


@lru_cache(4096)
def site_of(host: str) -> str:
    """The name that its owner registered, folded: `firma.ro`, or `firma.com.ro`."""
    labels = fold(host).rstrip(".").split(".")
    is_shared = len(labels) > 2 and len(labels[-1]) == 2 and labels[-2] in _SHARED_LEVELS
    return ".".join(labels[-3 if is_shared else -2 :])
