import pickle
import re
from email.message import EmailMessage

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rotext.errors import InputError
from rotext.sources import RawMail, load, parse_mail
from rotext.sources.limits import MAX_MESSAGE_BYTES, MAX_NESTING
from support.mails import CASES, CLEAN, multipart, part, seeded, words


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


@pytest.mark.parametrize(
    "tag",
    [
        *("***SPAM***", "*****SPAM(5.2)*****", "[SPAM]", "{Spam?}", "[Possible spam: 90%]"),
        *("SPAM:", "[!! SPAM]", "[Potential Spam]", "[Possible-Spam]", "[SPAM-HIGH]"),
        *("[PHISHING]", "[Bulk]", "{Definitely Spam?}", "[Norton AntiSpam]", "[SPAM Detected]"),
        *("[Likely Spam]", "***Mesaj SPAM***"),
    ],
)
def test_verdict_tag_leaves_the_subject(tag):
    assert parse_mail(f"Subject: {tag} Despre spam\n\nx".encode()).subject == "Despre spam"


@pytest.mark.parametrize("subject", ["[spamtools] a", "Ciment (bulk 25)", "Atentie (phishing)"])
def test_what_is_no_verdict_stays_in_the_subject(subject):
    assert parse_mail(f"Subject: {subject}\n\nx".encode()).subject == subject


def wrapped(report):
    original = part(b"message/rfc822; x-spam-type=original", CLEAN)
    return multipart(b"mixed", part(b"text/plain", report), original)


OWN_RELAY = b"Received: from localhost by mx\n\twith SpamAssassin (version 4.0.1);\n"
USUAL_REPORT = (
    b'Spam detection software, running on the system "mx",\n'
    b"has identified this incoming email as possible spam."
)


@pytest.mark.parametrize(
    "mail", [b"Received: by box\n" + wrapped(USUAL_REPORT), OWN_RELAY + wrapped(b"Mesaj suspect")]
)
def test_spamassassin_report_gives_the_original(mail):
    assert parse_mail(mail) == parse_mail(CLEAN)


def test_a_report_still_shows_that_its_mail_was_flagged():
    assert parse_mail(b"X-Spam-Flag: YES\n" + wrapped(USUAL_REPORT)).was_flagged


def test_a_broken_line_does_not_start_an_encoded_body():
    head = b"Content-Transfer-Encoding: base64\nSubject: pe\nluna mai\nKeywords: a\n"
    assert parse_mail(head + b"\nU2FsdXQ=\n").text == "Salut"


def test_a_sender_cannot_pass_off_its_text_as_a_report():
    forged = b"Received: by mx\n" + OWN_RELAY + b"X-Spam-Flag: YES\n" + wrapped(b"Cumperi pastile")
    assert "Cumperi pastile" in parse_mail(forged).text


@pytest.mark.parametrize("last", ["Tel: 0722\nIon", "https://x.ro", "E-mail: a@x.ro\n\nIon"])
def test_a_body_with_no_blank_line_before_it_is_read_whole(last):
    body = f"Bună ziua,\nColetul nu a sosit.\n{last}"
    assert parse_mail(f"From: a@x.ro\nSubject: Colet\n{body}".encode()).text == body


@pytest.mark.parametrize("later", ["To: b@x.ro", "List-Id: <l>", "Status: RO"])
def test_a_broken_line_among_the_fields_does_not_start_the_body(later):
    mail = parse_mail(f"From: a@x.ro\nSubject: Colet\nrupt\n{later}\n\nSalut".encode())
    assert mail.text == "Salut"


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


@pytest.mark.parametrize("text", ["Felicitări: ați câștigat", "Nume: Ion\nE-mail: i@x.ro\n\nSalut"])
def test_a_text_that_starts_like_a_header_is_all_body(text):
    assert parse_mail(text.encode()).text == text


@pytest.mark.parametrize("field", ["Subject: Oferta", "Subject:"])
def test_a_body_with_no_blank_line_may_repeat_the_last_field(field):
    body = "Citat din mesaj despre: Oferta de azi"
    assert parse_mail(f"{field}\n{body}".encode()).text == body
