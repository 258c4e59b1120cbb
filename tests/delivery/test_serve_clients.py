"""The protocol, as spamc and the other clients speak it."""

import re
import zlib
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rotext.delivery.headers import stamp
from rotext.delivery.serving.protocol import read_request
from rotext.delivery.verdict import Verdict
from rotext.sources.limits import MAX_MESSAGE_BYTES, MAX_NESTING, MEGABYTE


@pytest.fixture(scope="module")
def server(serving, trained):
    with serving("serve", "-m", trained.path, "--listen", "127.0.0.1:0") as running:
        yield running


@pytest.fixture
def filtered(trained):
    return lambda mail: stamp(mail, Verdict.of(mail, trained).fields)


def request(verb, mail, *headers, version="1.5"):
    lines = [f"{verb} SPAMC/{version}", *headers, f"Content-length: {len(mail)}", "", ""]
    return "\r\n".join(lines).encode() + mail


def test_ping(server):
    assert server.spamc(b"", "-K") == b"SPAMD/1.5 0\n"


def test_check(server, sure_spam, sure_ham):
    assert re.fullmatch(rb"([5-9]|10)\.\d/5\.0\n", server.spamc(sure_spam, "-c", status=1))
    assert re.fullmatch(rb"[0-4]\.\d/5\.0\n", server.spamc(sure_ham, "-c"))


def test_symbols(server, sure_spam, sure_ham):
    assert server.spamc(sure_spam, "-y") == b"ROTEXT_SPAM"
    assert server.spamc(sure_ham, "-y") == b"ROTEXT_HAM"
    assert server.spamc(b"Subject: \n\n", "-y") == b"ROTEXT_UNSURE"


def test_reports(server, sure_spam, sure_ham):
    report = rb"[\d.]+/5\.0\nX-Rotext-Label: %b\nX-Rotext-Probability: [01]\.\d{4}\n"
    assert re.fullmatch(report % b"ham", server.spamc(sure_ham, "-R"))
    assert re.fullmatch(report % b"spam", server.spamc(sure_spam, "-r"))
    assert server.spamc(sure_ham, "-r") == b""


@pytest.mark.parametrize("options", [[], ["--headers"]])
def test_process_and_headers_give_what_filter_gives(server, filtered, sure_spam, options):
    assert b"X-Spam-Flag: YES\n" in server.spamc(sure_spam, "-E", *options, status=1)
    for mail in (
        b"X-Spam-Flag: NO\n" + sure_spam,
        sure_spam.replace(b"\n", b"\r\n"),
        b"From a@example.org Mon Jan  5 10:00:00 2026\n" + sure_spam + b"\xff no line end",
        b"To: a@example.org\n\r\nX-Spam-Flag: in the body\n\nof mixed line ends\n",
    ):
        assert server.spamc(mail, *options) == filtered(mail)


def test_spamc_is_not_led_to_damage_a_body_with_a_nul_byte(server, sure_spam):
    mail = sure_spam + b"before\0after\n"
    assert server.spamc(mail, "--headers", falls_back=True) == mail


def test_a_large_mail_comes_back_whole(server, filtered, sure_ham):
    mail = sure_ham + b"rand \0\n" * 200_000
    for _ in range(10):  # More than there is room for at once.
        assert server.spamc(mail, "-s", "9000000") == filtered(mail)


def test_a_mail_that_cannot_be_read_passes_with_the_reason(server):
    mail = b"Content-Type: message/rfc822\n\n" * (MAX_NESTING + 2)
    header, rest = server.spamc(b"X-Spam-Flag: YES\n" + mail).split(b"\n", 1)
    assert header.startswith(b"X-Rotext-Error: ") and rest == mail


def test_tell_is_off_and_spamc_says_so(server, new_mail):
    assert b"un/learned" not in server.spamc(new_mail, "-L", "spam", status=74)
    assert b"--allow-tell" in server.ask(request("TELL", new_mail, "Set: local"))


@pytest.mark.parametrize("padding", [0, 3 * MEGABYTE])
def test_zlib(server, filtered, sure_spam, padding):
    """Debian builds spamc without it."""
    mail = sure_spam + b" " * padding
    reply = server.ask(request("PROCESS", zlib.compress(mail), "Compress: zlib"))
    assert reply.split(b"\r\n\r\n", 1)[1] == filtered(mail)


def test_exim_gets_a_report_with_no_length(server, sure_spam):
    reply = server.ask(request("REPORT", sure_spam, "User: nobody", version="1.2"))
    assert re.match(rb"SPAMD/1.1 0 EX_OK\r\nSpam: True ; [\d.]+ / 5.0\r\n\r\nX-Rotext", reply)


def test_haraka_sends_no_length_and_gets_one_decimal(server, sure_spam):
    mail = b"X-Envelope-From: a@example.org\r\n" + sure_spam.replace(b"\n", b"\r\n")
    reply = server.ask(b"HEADERS SPAMC/1.4\r\nUser: default\r\n\r\n" + mail)
    head, headers, body = reply.split(b"\r\n\r\n")
    assert re.search(rb"Spam: True ; \d+\.\d / \d+\.\d$", head)
    assert b"\r\nX-Spam-Flag: YES\r\n" in headers and not body


def test_a_client_need_not_close_its_half(server, sure_ham):
    for question in (request("CHECK", sure_ham), b"PING SPAMC/1.2\r\n"):
        with server.connect() as connection, connection.makefile("rb") as reply:
            connection.sendall(question)
            assert re.match(rb"SPAMD/1.\d 0 ", reply.read())


@given(st.binary(max_size=60), st.integers(1, 50))
def test_packets_may_be_cut_anywhere(mail, size):
    whole = request("CHECK", mail, "USER: Ana")
    chunks = (whole[start : start + size] for start in range(0, len(whole), size))
    found = read_request(chunks, lambda: None)
    assert (found.verb, found.headers["user"], found.mail) == ("CHECK", "ana", mail)


BAD_REQUESTS = {
    "76 .* no spamd request": lambda: b"GET / HTTP/1.1\r\n\r\n",
    "76 .* ends inside": lambda: b"CHECK SPAMC/1.5\r\nUser: a",
    "76 .* no colon": lambda: b"CHECK SPAMC/1.5\r\nUser\r\n\r\n",
    "76 .* send fewer": lambda: b"CHECK SPAMC/1.5\r\n" + b"A: b\r\n" * 50_000,
    "76 .* not a number": lambda: b"CHECK SPAMC/1.5\r\nContent-length: -1\r\n\r\n",
    "76 .* size is not": lambda: request("PROCESS", b"whole mail")[:-1],
    "76 .* count its bytes": lambda: request("PROCESS", b"half") + b" and more",
    "76 .* use zlib": lambda: request("CHECK", b"x", "Compress: lz4"),
    "76 .* damaged": lambda: request("CHECK", b"not zlib", "Compress: zlib"),
    "76 .* cut short": lambda: request("CHECK", zlib.compress(b"mail")[:-1], "Compress: zlib"),
    "65 .* larger": lambda: b"CHECK SPAMC/1.5\r\nContent-length: 99999999999\r\n\r\n",
    "65 .* limit": lambda: b"CHECK SPAMC/1.5\r\n\r\n" + bytes(MAX_MESSAGE_BYTES + MEGABYTE),
    "65 .* 50 MB": lambda: request(
        "CHECK", zlib.compress(bytes(MAX_MESSAGE_BYTES + 1), 1), "Compress: zlib"
    ),
}


@pytest.mark.parametrize("refusal", BAD_REQUESTS)
def test_a_bad_request_gets_one_line(server, refusal):
    assert re.fullmatch(f"SPAMD/1.0 {refusal}.*\r\n", server.ask(BAD_REQUESTS[refusal]()).decode())


def test_a_hundred_clients_each_get_their_own_mail_while_others_idle(server, filtered, raw_mails):
    idle = [server.connect() for _ in range(20)]
    mails = raw_mails[::2]
    with ThreadPoolExecutor(100) as clients:
        replies = list(clients.map(lambda mail: server.ask(request("PROCESS", mail)), mails))
    assert [reply.split(b"\r\n\r\n", 1)[1] for reply in replies] == list(map(filtered, mails))
    assert all(b"PONG" in server.ask(b"PING SPAMC/1.5\r\n\r\n", waiting) for waiting in idle)
