import pytest

from rotext.sources import parse_mail
from support.mails import CASES, CLEAN, part


def traits(*fields):
    return set(parse_mail("\n".join([*fields, "", "x"]).encode()).traits)


def test_relay_features_hold_no_id_or_time():
    first, second = (
        traits(f"Received: from mx.a.example ([192.0.2.1]) by b with SMTP\n\tid{rest}")
        for rest in ("\n Abc for <c@d>; Mon, 5 May", " Xy7 for <c@d>; Tue, 6 May")
    )
    assert first == second >= {"relay:a.example", "relay-net:192.0", "origin:smtp", "origin:for"}


def test_links_count_wherever_they_stand():
    mail = parse_mail(part(b"text/html", b"WWW.A.Example, <a href=http://x@b.example/c>aici</a>"))
    assert {t for t in mail.traits if t.startswith("link:")} == {"link:a.example", "link:b.example"}


def test_a_mailer_is_known_with_the_fields_that_it_writes():
    mailer = "X-Mailer: Microsoft Outlook Express 6"
    assert {"mailer:microsoft outlook express 6", "mailer-fields:microsoft outlook"} < traits(
        mailer
    )
    assert "mailer-fields:microsoft outlook x-priority" in traits(mailer, "X-Priority: 3")


def test_features_ignore_the_case_of_a_header():
    fields = ["From: Ana <a@b.example>", "X-Mailer: Mutt", "Message-ID: <1@b.example>"]
    fields += ["Date: Mon, 5 May 2025 10:00 EEST", "Received: from b.example id A", "List-Id: <x>"]
    assert traits(*fields) == traits(*map(str.upper, fields))


def test_verdict_and_mailbox_headers_change_nothing():
    added = b"X-Spam-Flag: YES\nX-Rotext-Label: spam\nX-Gmail-Labels: Spam\nStatus: RO\n"
    assert parse_mail(added + CLEAN) == parse_mail(CLEAN)


@pytest.mark.parametrize("name", ["base64", "iso-8859-2", "capitals", "no-diacritics", "crlf"])
def test_traits_ignore_spelling_and_encoding(name):
    raw = next(path for path in CASES if path.stem == name).read_bytes()
    assert parse_mail(raw).traits == parse_mail(CLEAN).traits
