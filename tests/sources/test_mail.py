import base64
import binascii
import pickle
import re
from email.message import EmailMessage
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rotext.errors import InputError
from rotext.romanian import fold
from rotext.sources import RawMail, load, parse_mail
from rotext.sources.limits import MAX_MESSAGE_BYTES, MAX_NESTING

CASES = sorted((Path(__file__).parent / "cases/mail").glob("*.eml"))
CLEAN = (Path(__file__).parent / "cases/mail/clean.eml").read_bytes()
TEXT = "Plăţile şi chitanţele întârziate"
UTF8, CP1250 = TEXT.encode(), TEXT.encode("cp1250")
seeded = settings(derandomize=True, deadline=None, max_examples=200, database=None)


def words(document):
    return set(re.findall(r"\w+", fold(document.content)))


def part(kind, body, *headers):
    return b"\n".join([b"Content-Type: " + kind, *headers, b"", body])


def multipart(subtype, *parts, boundary=b"b"):
    body = b"".join(b"--%s\n%s\n" % (boundary, each) for each in parts) + b"--%s--\n" % boundary
    return part(b"multipart/%s; boundary=%s" % (subtype, boundary), body)


@pytest.mark.parametrize("path", CASES, ids=lambda path: path.stem)
def test_every_form_gives_the_clean_words(path):
    assert words(parse_mail(path.read_bytes())) == words(parse_mail(CLEAN))


def test_fields():
    headers = (
        "Received: from a by b;\n Thu, 1 Jan 1970 03:00:00 +0200\nDate: 5 May 2025 10:00 +0000\n"
        'From: "Bancă <x@bank.example>" <Birou@Example.RO>\nSubject: Salut\n\nBună\n'
    )
    mail = parse_mail(headers.encode(), "id", "ham")
    assert (mail.text, mail.subject, mail.id, mail.label) == ("Bună", "Salut", "id", "ham")
    assert (mail.sender, mail.date) == ("birou@example.ro", 3600)


@pytest.mark.parametrize(
    ("stamp", "seconds"),
    [("1 Jan 1970 00:01 GMT", 60), ("marți, 5 mai", None), ("1 Jan 99999 00:00", None), ("", None)],
)
def test_date(stamp, seconds):
    assert parse_mail(f"Date: {stamp}\n\nx".encode()).date == seconds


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
    "tag",
    ["***SPAM***", "*****SPAM(5.2)*****", "[SPAM]", "{Spam?}", "[Possible spam: 90%]", "SPAM:"],
)
def test_verdict_tag_leaves_the_subject(tag):
    assert parse_mail(f"Subject: {tag} Despre spam\n\nx".encode()).subject == "Despre spam"


def test_list_tag_stays_in_the_subject():
    assert parse_mail(b"Subject: [spamtools] a\n\nx").subject == "[spamtools] a"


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


def test_spamassassin_report_gives_the_original():
    report = multipart(
        b"mixed",
        part(b"text/plain", b"Spam detection software has identified this"),
        part(b"message/rfc822; x-spam-type=original", CLEAN),
    )
    assert parse_mail(b"X-Spam-Flag: YES\n" + report) == parse_mail(CLEAN)


@pytest.mark.parametrize("name", ["base64", "iso-8859-2", "capitals", "no-diacritics", "crlf"])
def test_traits_ignore_spelling_and_encoding(name):
    raw = next(path for path in CASES if path.stem == name).read_bytes()
    assert parse_mail(raw).traits == parse_mail(CLEAN).traits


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


def test_limits_are_named():
    nested = b"Content-Type: message/rfc822\n\n"
    assert parse_mail(nested * MAX_NESTING + b"\nunu").text == "unu"
    with pytest.raises(InputError, match="100 levels"):
        parse_mail(nested * 5000)
    with pytest.raises(InputError, match="50 MB"):
        parse_mail(bytes(MAX_MESSAGE_BYTES + 1))


def test_load_reports_in_place_of_raising():
    item = pickle.loads(pickle.dumps(RawMail(b"Content-Type: message/rfc822\n\n" * 200, "a", "x")))
    document = load(item)
    assert (document.id, document.label, document.text) == ("a", "x", "")
    assert "100 levels" in document.error


prose = st.lists(st.text("abcăâîșțĂȘ=?_.,", min_size=1, max_size=30), min_size=1).map(" ".join)


@seeded
@given(
    prose.filter(lambda text: "=?" not in text),
    prose,
    st.sampled_from(["base64", "quoted-printable", "8bit"]),
    st.sampled_from(["utf-8", "iso-8859-16"]),
)
def test_reads_what_the_standard_library_writes(subject, text, encoding, charset):
    message = EmailMessage()
    message["Subject"] = subject
    message.set_content(f"ăș {text}", cte=encoding, charset=charset)
    message.add_attachment(b"\0\1", "application", "pdf", filename=subject)
    mail = parse_mail(message.as_bytes())
    # The writer sometimes drops or adds a space between encoded words.
    assert mail.subject.replace(" ", "") == subject.replace(" ", "")
    assert mail.text == f"ăș {text}"


SPLICES = [
    b"\n",
    b"\n\n",
    b"=?",
    b"?=",
    b"--b",
    b"<",
    b'"',
    b";",
    b"*0*=",
    b"\0",
    b"\xff",
    b"utf-7",
]


@seeded
@given(
    st.sampled_from(CASES),
    st.lists(
        st.tuples(st.integers(0, 700), st.integers(0, 9), st.sampled_from(SPLICES) | st.binary())
    ),
)
def test_no_mutation_raises(path, edits):
    raw = path.read_bytes()
    for position, cut, splice in edits:
        raw = raw[:position] + splice + raw[position + cut :]
    mail = parse_mail(raw)
    assert not re.search("[\ud800-\udfff]", "".join([mail.content, mail.sender, *mail.traits]))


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


@pytest.mark.parametrize("text", ["Felicitări: ați câștigat", "Nume: Ion\nE-mail: i@x.ro\n\nSalut"])
def test_a_text_that_starts_like_a_header_is_all_body(text):
    assert parse_mail(text.encode()).text == text


@pytest.mark.parametrize("field", ["Subject: Oferta", "Subject:"])
def test_a_body_with_no_blank_line_may_repeat_the_last_field(field):
    body = "Citat din mesaj despre: Oferta de azi"
    assert parse_mail(f"{field}\n{body}".encode()).text == body
