import base64
import binascii

import pytest

from rotext.sources import parse_mail
from support.mails import TEXT, UTF8, multipart, part


@pytest.mark.parametrize(
    ("encoding", "body", "text"),
    [
        (b"BASE64;", base64.b64encode(UTF8).rstrip(b"="), TEXT),
        (b"base64", base64.encodebytes(UTF8[:4]) + base64.encodebytes(UTF8[4:]), TEXT),
        (
            b"base64",
            base64.encodebytes(UTF8) + b"-- \nLista noastra",
            f"{TEXT}\n-- \nLista noastra",
        ),
        (b"base64", b"Nu este codat.", "Nu este codat."),
        (b"Quoted Printable", b"fac= \ntur=C4=83 =3D 5 =zz", "factură = 5 =zz"),
        (b"x-uuencode", b"begin 644 a\n" + binascii.b2a_uu(UTF8) + b"`\nend\n", TEXT),
        (b"8-bit", UTF8, TEXT),
    ],
)
def test_transfer_encodings(encoding, body, text):
    mail = part(b"text/plain", body, b"Content-Transfer-Encoding: " + encoding)
    assert parse_mail(mail).text == text


@pytest.mark.parametrize(
    "raw",
    [
        b"Subject: a\r\rtext",
        b"Subject: a\r\r\n\r\r\ntext",
        b"\xef\xbb\xbf\nFrom x Thu Jan  1 00:00:00 1970\nSubject: a\n\ntext",
        b"Subject: a\ntext",
        b"To: b\nnot a header\nSubject : a\n\ntext",
        b"Subject: a\nContent-Type: text\n\ntext",
        b"Subject: a\nContent-Type: multipart/mixed\n\ntext",
        b"Subject: a\nContent-Type: multipart/mixed; boundary=b\n\npreamble\n--b\n\ntext",
        b"Subject: a\nContent-Type: multipart/mixed; boundary=b\n\n--c\nContent-ID: 1\n\ntext",
        b"Subject: a\nContent-Type: text/plain; format=flowed; DelSp=Yes\n\nte \nxt",
        b"Subject: a\nContent-Type: text/enriched\n\n<color><param>red</param>te</color>xt",
        b'Subject: a\nContent-Type: text/plain; name="a.txt"\n\ntext',
    ],
)
def test_odd_structure(raw):
    mail = parse_mail(raw)
    assert (mail.subject, mail.text) == ("a", "text")


def test_alternatives_of_marks_alone_give_the_last():
    parts = part(b"text/plain", b"!"), part(b"text/html", b"<p>:)"), part(b"text/html", b"<p>")
    assert parse_mail(multipart(b"alternative", *parts)).text == ":)"


def test_an_unknown_kind_of_text_is_read_only_if_it_is_the_whole_mail():
    odd = part(b"text/plaintext", b"doi")
    assert parse_mail(odd).text == "doi"
    assert parse_mail(multipart(b"mixed", b"\nunu", odd)).text == "unu"


def test_boundary_that_begins_like_another():
    inner = multipart(b"mixed", b"\nunu", b"\ndoi", boundary=b"b1")
    assert parse_mail(multipart(b"mixed", inner, b"\ntrei")).text == "unu\ndoi\ntrei"


@pytest.mark.parametrize(
    ("html", "text"),
    [(b"<p>seen", "seen"), (b"<img src=a>", "plain"), (b"<p>&zwnj;<img src=a>", "plain")],
)
def test_last_alternative_with_text_counts(html, text):
    parts = part(b"text/plain", b"plain"), part(b"text/html", html), part(b"text/calendar", b"x")
    assert parse_mail(multipart(b"alternative", *parts)).text == text


@pytest.mark.parametrize("kind", [b"message/rfc822", b"application/octet-stream; name=a.eml"])
def test_forwarded_mail_is_read(kind):
    forwarded = b"X-Spam-Flag: YES\r\nSubject: [SPAM] doi\r\n\r\ntrei"
    attached = part(kind, base64.b64encode(forwarded), b"Content-Transfer-Encoding: base64")
    assert parse_mail(multipart(b"mixed", b"\nunu", attached)).text == "unu\ndoi\ntrei"


@pytest.mark.parametrize(
    "header",
    [
        "attachment; filename=Factură mai.txt",
        'attachment; filename="=?utf-8?Q?Factur=C4=83?= mai.txt"',
        "attachment; filename*1*=%83%20mai.txt;\n filename*0*=utf-8'ro'Factur%C4",
    ],
)
def test_attachment_gives_only_its_name(header):
    def mail(disposition):
        attached = part(b"text/plain", b"secret", f"Content-Disposition: {disposition}".encode())
        return parse_mail(multipart(b"mixed", b"\nunu", attached))

    assert mail(header) == mail('attachment; filename="factura mai.txt"')
    assert mail(header).text == "unu"
    assert any("factura" in trait for trait in mail(header).traits)


SIGNED = b"""-----BEGIN PGP SIGNED MESSAGE-----
Hash: SHA256

unu
-----BEGIN PGP SIGNATURE-----
Version: GnuPG v2

iQEzBAEBCAAdFiEEabcdefghijklmnop
qrs=
=AbCd
-----END PGP SIGNATURE-----
"""


@pytest.mark.parametrize(
    "raw",
    [
        part(b"text/plain", SIGNED),
        part(b"text/plain", SIGNED.partition(b"-----END")[0]),
        part(b"text/html", b"<pre>" + SIGNED),
        part(b"text/plain", b"unu\nbegin 644 a.exe\n" + binascii.b2a_uu(UTF8) + b"`\nend\n"),
        multipart(b"signed", b"\nunu", part(b"application/pgp-signature", b"abc")),
        multipart(b"mixed", b"\nunu", multipart(b"encrypted", b"\nabc", boundary=b"c")),
    ],
)
def test_signatures_and_ciphertext_give_no_words(raw):
    assert parse_mail(raw).text == "unu"


def test_text_after_an_unfinished_signature_stays():
    assert parse_mail(b"\n-----BEGIN PGP SIGNATURE-----\n\nunu, doi").text == "unu, doi"
