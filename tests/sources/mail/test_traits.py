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


def of_kind(kind, *fields, body="x"):
    found = parse_mail("\n".join([*fields, "", body]).encode()).traits
    return {trait.removeprefix(kind) for trait in found if trait.startswith(kind)}


@pytest.mark.parametrize(
    ("domain", "host", "is_own"),
    [
        ("ing.example", "mx.ing.example", True),
        ("news.ing.example", "ING.example", True),
        ("ing.example", "hosting.example", False),
        ("ing.example", "ing.example.verificare.example", False),
        ("firma.com.ro", "mx.firma.com.ro", True),
        ("firma.com.ro", "alta.com.ro", False),
    ],
)
def test_a_site_is_a_whole_registered_name(domain, host, is_own):
    fields = [f"From: a@{domain}", f"Message-ID: <1@{host}>", f"Reply-To: B <b@{host}>"]
    fields.append(f"Received: from {host} (envelope-from <a@{domain}>) by x")
    own = of_kind("own-site:", *fields, body=f"https://{host}/cont")
    assert own == ({"id", "relay", "link"} if is_own else set())
    assert ("reply-to:other-site" in traits(*fields)) != is_own


@pytest.mark.parametrize(
    ("link", "hosts"),
    [
        ("https://rau.example?email=ion@firma.example", {"rau.example"}),
        ("https://rau.example#ion@firma.example", {"rau.example"}),
        ("https://clic.example/L0/https:%2F%2Fa.example%2Fcont/1", {"clic.example", "a.example"}),
        ("https://clic.example/?u=https%3A%2F%2Fa.example", {"clic.example", "a.example"}),
    ],
)
def test_a_link_gives_the_hosts_that_it_leads_to(link, hosts):
    assert of_kind("link:", "From: a@b", body=link) == hosts


@pytest.mark.parametrize(
    ("kind", "body"), [(b"text/plain", "Vezi {}. Apoi"), (b"text/html", '<a href="{}">Vezi</a>')]
)
@pytest.mark.parametrize(
    ("original", "safe"),
    [
        (
            "https://a.example/cont",
            "https://eur03.safelinks.protection.outlook.com/"
            "?url=https%3A%2F%2Fa.example%2Fcont&data=05%7C02%7Cion%40firma.example&reserved=0",
        ),
        (
            "https://a-b.example/c",
            "https://urldefense.proofpoint.com/v2/url?u=https-3A__a-2Db.example_c&d=Dw&c=x_Y-z&e=",
        ),
        ("https://a-b.example/c", "https://urldefense.com/v3/__https://a-b.example/c__;!!A-d!F_g$"),
        ("https://a-b.example", "https://url.de.m.mimecastprotect.com/s/aB-c_9?domain=a-b.example"),
        ("https://a-b.example", "https://protect-eu.mimecast.com/s/aBc9?domain=a-b.example"),
    ],
)
def test_a_gateways_links_change_nothing(kind, body, original, safe):
    sent, delivered = (body.format(link).encode() for link in (original, safe))
    assert parse_mail(part(kind, delivered)) == parse_mail(part(kind, sent))


def test_an_ipv6_relay_gives_its_network_and_no_words():
    field = "Received: from a ([IPv6:2001:db8::dcab:beef]) by b"
    assert of_kind("relay-net:", field) == {"2001:db8"}
    assert of_kind("relay-word:", field) == of_kind("origin:", field) | {"a", "b"}
    assert of_kind("origin:", field) == {"from", "by"}


def test_a_time_with_no_semicolon_is_no_feature():
    field = "Received: by a.example with HTTP id Ab"
    assert traits(f"{field}\n\tMon, 05 Oct 2026 07:00:00.123 +0000 (UTC)") == traits(field)


@pytest.mark.parametrize(
    ("to", "count"),
    [("\"'ion@a.example'\" <ion@a.example>", "1+"), ("ion@a.example, Ana <ana@b.example>", "2+")],
)
def test_recipients(to, count):
    assert {"to:ion@a.example", f"recipients:{count}"} < traits(f"To: {to}")


def test_a_senders_name_is_repaired_like_a_subject():
    assert of_kind("from-name:", "From: Gr&#259;dini&#355;a <a@b.example>") == {"gradinita"}
