"""One clean mail in many forms, and ways to write and compare mails."""

import re
from pathlib import Path

from hypothesis import settings

from rotext.romanian import fold

FOLDER = Path(__file__).parents[1] / "sources/cases/mail"
CASES = sorted(FOLDER.glob("*.eml"))
CLEAN = (FOLDER / "clean.eml").read_bytes()
TEXT = "Plăţile şi chitanţele întârziate"
UTF8, CP1250 = TEXT.encode(), TEXT.encode("cp1250")
seeded = settings(max_examples=200)


def words(document):
    return set(re.findall(r"\w+", fold(document.content)))


def part(kind, body, *headers):
    return b"\n".join([b"Content-Type: " + kind, *headers, b"", body])


def multipart(subtype, *parts, boundary=b"b"):
    body = b"".join(b"--%s\n%s\n" % (boundary, each) for each in parts) + b"--%s--\n" % boundary
    return part(b"multipart/%s; boundary=%s" % (subtype, boundary), body)
