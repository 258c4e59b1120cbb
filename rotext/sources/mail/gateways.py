"""Links that a mail gateway has put inside its own, on delivery."""

import re

_REST_OF_QUERY = r"(?:[\w&;=%.|-]*[\w=%|-])?"
# Compiled on first use, as most mail has none.
_WRAPPED = (
    r"https://(?:"
    r"\w{1,20}+\.safelinks\.protection\.outlook\.com/[\w/.-]{0,40}+"
    rf"""\?url=(?P<microsoft>[^\s&<>"]++){_REST_OF_QUERY}"""
    rf"|urldefense(?:\.proofpoint)?\.com/v2/url\?u=(?P<proofpoint_2>[\w.-]++){_REST_OF_QUERY}"
    r"""|urldefense\.com/v3/__(?P<proofpoint_3>(?:(?!/v3/__)[^\s<>"])+?)__;[\w!=-]*+\$?"""
    r"|[\w.-]{1,30}\.mimecast(?:protect)?\.com/s/[\w-]++\?domain=(?P<mimecast>[\w.-]*\w)"
    r")"
)


def unwrapped(text: str) -> str:
    """With its links as their sender wrote them. Mimecast shows only their hosts."""
    if ".safelinks." in text or "/urldefense." in text or ".mimecast" in text:
        return re.sub(_WRAPPED, _original, text)
    return text


def _original(link: re.Match[str]) -> str:
    from urllib.parse import unquote

    if link["proofpoint_2"]:
        return unquote(link["proofpoint_2"].replace("-", "%").replace("_", "/"))
    if link["mimecast"]:
        return f"https://{link['mimecast']}"
    return link["proofpoint_3"] or unquote(link["microsoft"])
