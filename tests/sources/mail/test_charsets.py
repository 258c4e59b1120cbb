import base64

import pytest

from rotext.romanian import fold
from rotext.sources import parse_mail
from support.mails import CP1250, TEXT, UTF8, part


@pytest.mark.parametrize("data", [UTF8, CP1250], ids=["utf-8", "cp1250"])
@pytest.mark.parametrize(
    "label",
    [
        *(b"", b"utf-8", b'"UTF8"', b"us-ascii", b"iso-8859-1", b"iso-8859-2", b"windows-1250"),
        *(b"win-1250", b"x-unknown", b"base64", b"idna", b"undefined"),
    ],
)
def test_charset_label_may_be_anything(label, data):
    # Under a Western label ă, ş and ţ come as ã, º and þ, which fold to the same letters.
    assert fold(parse_mail(part(b"text/plain; charset=" + label, data)).text) == fold(TEXT)


@pytest.mark.parametrize(
    ("charset", "text"),
    [
        ("iso-8859-16", "„Plățile” și €"),
        ("iso-8859-1", "Très cher, £5 à côté"),
        ("iso-8859-1", "It costs £5"),
        ("iso-8859-2", "AŢI CÂŞTIGAT"),
        ("koi8-r", "Привет"),
        ("iso-2022-jp", "まみむめも"),
        ("utf-7", TEXT),
        ("utf-16", TEXT),
    ],
)
def test_right_charset_label_is_honoured(charset, text):
    body = base64.encodebytes(text.encode(charset))
    mail = part(
        f"text/plain; charset={charset}".encode(), body, b"Content-Transfer-Encoding: base64"
    )
    assert parse_mail(mail).text == text


@pytest.mark.parametrize("word", [b"=?utf-7?q?+2D0-?=", b"=?utf-16le?q?=3D=D8?="])
def test_half_a_surrogate_pair_does_no_harm(word):
    assert parse_mail(b"Subject: a " + word + b"\n\nx").subject.encode().startswith(b"a")


@pytest.mark.parametrize("label", [b"", b"utf-8", b"iso-8859-1", b"iso-8859-2", b"windows-1250"])
@pytest.mark.parametrize(
    "text", ["Plățile şi ţara", "în România", "și tu", "ÎNȘTIINȚĂRI CÂŞTIGAŢI", "„da” – «nu»…"]
)
def test_utf8_with_a_damaged_byte(label, text):
    mail = parse_mail(part(b"text/plain; charset=" + label, text.encode() + b"\n\xff"))
    assert mail.text.splitlines()[0].lower() == text.lower()


def test_text_that_was_garbled_before_it_was_sent():
    garbled = "factură și plăți".encode().decode("cp1252")
    assert parse_mail(part(b"text/plain", garbled.encode())).text == "factură și plăți"


@pytest.mark.parametrize(
    ("sent", "read"),
    [
        ("pl&#259;&#x21B;i &Icirc;n &amp;#537;ir", "plăți În șir"),
        ("&lt;b&gt; &#060; &amp; &ecirc; &#127; &#259", None),
    ],
)
def test_references_to_romanian_letters_alone_are_undone_in_plain_text(sent, read):
    assert parse_mail(part(b"text/plain", sent.encode())).text == (read or sent)


def test_letters_that_the_senders_program_lost_come_back():
    sent = "Subject: Informații\n\nPlătiți factura și păstrați chitanța. E clar?"
    mail = parse_mail(sent.encode("cp1250", "replace"))
    assert f"Subject: {mail.subject}\n\n{mail.text}" == sent


def test_a_very_long_mail_keeps_its_question_marks():
    assert parse_mail(b"\n" + b"unu ?i " * 10_000).text.count("?") == 10_000


def test_an_ascii_label_does_not_make_romanian_western():
    assert parse_mail(part(b"text/plain; charset=US-ASCII", CP1250)).text == TEXT


def test_meta_label_does_not_overrule_the_bytes():
    assert parse_mail(part(b"text/html", b'<meta charset="latin1">' + CP1250)).text == TEXT


@pytest.mark.parametrize(
    "subject",
    [
        "Plăţile şi".encode(),
        "Plăţile\n\tşi".encode("cp1250"),
        b"=?UTF-8?q?Pl=C4=83=C5=A3ile_=c5=9fi?=",
        b"=?utf-8?Q?Pl=C4?=\n =?UTF-8?Q?=83=C5=A3ile_=C5=9Fi?=",
        b"=?utf-8?Q?Pl=C4=83=C5=A3ile =C5=9Fi?=",
        b"=?utf-8?Q?Pl=C4=83=C5\n =A3ile_=C5=9Fi?=",
        b"=?utf-8*ro?B?UGzEg8WjaWxlIMWfaQ?=",
        b"=?utf-8?B?UGzEg8WjaWxl\n IMWfaQ==",
        b"Pl=?iso-8859-2?Q?=E3=FE?=ile =?utf-8?Q?=C5=9F?=i",
        b"=??Q?Pl=E3=FEile_=BAi?=",
    ],
)
def test_subject_in_any_form(subject):
    assert parse_mail(b"Subject: " + subject + b"\n\nx").subject == "Plăţile şi"


@pytest.mark.parametrize(
    ("label", "codec", "text"),
    [
        ("IBM852", "cp852", "Aţi câştigat"),
        ("x-mac-romanian", "mac-romanian", "Ați câștigat"),
        ("utf-32", "utf-32", "Ați câștigat"),
        ("utf-16", "utf-16-le", "Ați câștigat"),
        ("utf-16", "utf-16-be", "Ați câștigat"),
        ("", "utf-16", "Ați câștigat"),
        ("utf-8", "utf-8", "a\0" * 8 + " Ați câștigat"),
        ("unicode-1-1-utf-7", "utf-7", "Ați câștigat"),
        ("windows-1250", "cp1250", "CÂŞTIG GARANTAT"),
        ("iso-8859-2", "latin2", "Îşi cere scuze"),
        ("", "cp1250", "ÎŞI CERE SCUZE"),
    ],
)
def test_a_rare_charset_and_one_that_passes_for_utf8(label, codec, text):
    assert (
        parse_mail(part(f"text/plain; charset={label}".encode(), text.encode(codec))).text == text
    )
