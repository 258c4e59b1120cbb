"""The features of a mail's `Received` fields. Relays come again and again, so they are cached."""

import re
from functools import lru_cache
from itertools import chain

from rotext.romanian import fold
from rotext.sources.mail.hosts import site_of

RELAY = "relay:"

_SEPARATORS = bytes.maketrans(b"()[]<>=,:/", b" " * 10)
_DATE = re.compile(r" (?:(?:mon|tue|wed|thu|fri|sat|sun),? \w|\d{4}-\d\d-\d\d ).*")
_IPV6 = re.compile(
    r"(?<![^\s\[(])(?:ipv6:)?([0-9a-f]{4}:[0-9a-f]{0,4})(?::[0-9a-f]{0,4}){1,6}+(?![\w.])"
)
_CACHED = 4096


def without_id_and_time(received: str) -> str:
    route, semicolon, _ = received.partition(";")
    words = route.lower().split()
    if "id" in words[:-1]:
        del words[words.index("id") + 1]
    route = " ".join(words)
    return route if semicolon else _DATE.sub("", route)


def without_ipv6(route: str) -> str:
    """Runs of its digits would pass for words."""
    return _IPV6.sub("", route) if "::" in route or route.count(":") > 6 else route


@lru_cache(_CACHED)
def relay_traits(route: str) -> tuple[str, ...]:
    rest = without_ipv6(route)
    networks = [f"relay-net:{net}" for net in _IPV6.findall(route)] if rest != route else []
    words = fold(rest).encode().translate(_SEPARATORS).decode().split()
    return *networks, *chain.from_iterable(map(_word_traits, words))


@lru_cache(_CACHED)
def _word_traits(word: str) -> tuple[str, ...]:
    """A host, a network, or one of the software's own words."""
    if word.isalpha():
        return (f"relay-word:{word}",)
    parts = word.split(".")
    if len(parts) == 4 and parts[3].isdigit():
        return f"relay-net:{parts[0]}", f"relay-net:{parts[0]}.{parts[1]}"
    if len(parts) > 1 and parts[-1].isalpha() and "@" not in word:
        return RELAY + word, RELAY + site_of(word)
    return ()
