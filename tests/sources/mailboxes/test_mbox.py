import gzip
import mailbox

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rotext.errors import InputError
from rotext.sources import read
from rotext.sources.limits import MEGABYTE
from rotext.sources.mailboxes.mbox import scan_mbox

FROM = b"From a@example.ro Thu Jan  2 10:00:00 2025\n"


def mbox(*bodies, separator=FROM):
    return b"".join(separator + b"Subject: s\n\n" + body + b"\n\n" for body in bodies)


def texts(tmp_path, data, name="box"):
    (tmp_path / name).write_bytes(data)
    return [document.text for document in read(tmp_path / name)]


@pytest.mark.parametrize(
    "separator",
    [
        FROM,
        b"From - Thu Jan 02 10:00:00 2025\n",
        b"From 1789@xxx Thu Jan 02 10:00:00 +0000 2025\n",
        b'From "a b"@example.ro Thu, 2 Jan 2025 10:00:00 +0200\n',
        b"From MAILER-DAEMON  Thu Jan  2 10:00 EET 2025 remote from x\n",
        b"From \n",
        "From ana@example.ro Sâ ian  4 10:00:00 2025\n".encode(),
        b"From - joi 2 ianuarie 2025, 10:00:00 +0200\n",
        b"From ion at example.ro  Thu Jan  2 10:00:00 2025\n",
        b'From "Ion Pop" Thu Jan  2 10:00:00 2025\n',
        b"From 1ana@example.ro 2025-01-02 10:00:00\n",
        b"From -7123456789012345678\n",
    ],
)
@pytest.mark.parametrize("line_end", [b"\n", b"\r\n"])
def test_separators(tmp_path, separator, line_end):
    data = mbox(b"unu", b"doi", separator=separator).replace(b"\n", line_end)
    assert texts(tmp_path, data) == ["unu", "doi"]


@pytest.mark.parametrize(
    "body",
    [
        "From here on\nNote: x",
        "From 10:30 Mon 5 May 2025\nLoc: sala",
        "From 2025-01-02 10:00:00 on\nNote: x",
        FROM.decode() + "a b",
    ],
)
def test_unquoted_from_splits_nothing(tmp_path, body):
    assert texts(tmp_path, mbox(f"a\n\n{body}".encode())) == [f"a\n\n{body}"]


def test_quoting_is_undone(tmp_path):
    assert texts(tmp_path, mbox(b">From a\n>>From b\n> From c")) == ["From a\n>From b\n> From c"]


def test_reads_what_the_standard_library_writes(tmp_path):
    box = mailbox.mbox(tmp_path / "box")
    for text in ("unu", "From doi"):
        box.add(f"Subject: s\n\n{text}\n")
    box.close()
    assert [(mail.id, mail.text) for mail in read(tmp_path / "box")] == [
        (f"{tmp_path}/box:1", "unu"),
        (f"{tmp_path}/box:2", "From doi"),
    ]


def test_gzip(tmp_path):
    packed = gzip.compress(mbox(b"unu")) + gzip.compress(mbox(b"doi"))
    assert texts(tmp_path, packed, "a.mbox.gz") == texts(tmp_path, packed) == ["unu", "doi"]
    with pytest.raises(InputError, match="cut short"):
        texts(tmp_path, packed[:-9])


@pytest.mark.parametrize(
    ("header", "kept"),
    [
        (b"X-Mozilla-Status: 0009", False),
        (b"X-Mozilla-Status2: 00200000", False),
        (b"X-Status: AD", False),
        (b"X-IMAP: 1234 5678", False),
        (b"X-Mozilla-Status: 8001\nX-Mozilla-Status2: 10800000\nX-Status: AF", True),
        (b"To: a\n\nX-Status: D", True),
    ],
)
def test_deleted_mail_is_skipped_aloud(tmp_path, caplog, header, kept):
    found = texts(tmp_path, FROM + header + b"\n\nunu\n\n" + mbox(b"doi"))
    assert len(found) == 1 + kept
    assert ("skipped 1 flagged as deleted" in caplog.text) != kept


def test_oversized_message_does_not_stop_the_rest():
    chunks = [mbox(b"unu", b""), *[b"a" * MEGABYTE] * 60, b"\n" + mbox(b"trei")]
    first, second, third = scan_mbox(chunks, "box", None)
    assert (second.id, "50 MB" in second.error) == ("box:2", True)
    assert (first.raw, third.raw) == (b"Subject: s\n\nunu\n", b"Subject: s\n\ntrei\n")


def test_what_is_no_mbox_is_refused(tmp_path):
    assert texts(tmp_path, b"", "a.mbox") == []
    with pytest.raises(InputError, match="not an mbox"):
        texts(tmp_path, b"Salut", "a.mbox")


@pytest.mark.parametrize(
    ("name", "separator", "cause"),
    [
        ("a.mbox", b"From ion\n", "its From lines are not an mbox's"),
        ("a.txt", b"From ion\n", "its From lines are not an mbox's"),
        ("a.mbox", b"", "joined with no From lines"),
    ],
)
def test_several_mails_do_not_pass_for_one(tmp_path, name, separator, cause):
    separator += b"From: a@example.ro\n"
    with pytest.raises(InputError, match=cause):
        texts(tmp_path, mbox(b"unu", b"doi", separator=separator), name)
    assert texts(tmp_path, mbox(b"unu", separator=separator), "a.txt") == ["unu"]


def test_an_mbox_with_old_macintosh_line_ends_does_not_pass_for_one_mail(tmp_path):
    data = mbox(b"unu", b"doi", separator=FROM + b"To: a\n").replace(b"\n", b"\r")
    with pytest.raises(InputError, match="export the mailbox again"):
        texts(tmp_path, data)


@given(st.integers(1, 3000))
def test_chunk_size_changes_nothing(size):
    data = mbox(b"unu", b"x" * 2500, b"From me", b"")
    chunks = [data[start : start + size] for start in range(0, len(data), size)]
    whole = list(scan_mbox([data], "box", None))
    assert len(whole) == 4
    assert list(scan_mbox(chunks, "box", None)) == whole
