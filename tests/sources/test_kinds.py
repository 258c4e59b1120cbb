import io
import sqlite3
import tarfile
import zipfile
from compression import bz2, gzip, lzma, zstd
from contextlib import closing

import pytest

from rotext.errors import InputError
from rotext.sources import read

MAIL = b"From: a@example.ro\nSubject: s\n\nSalut\n"
TABLE = b"text,label\nda,a\n"
OFFICE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(500)
PAGE = b"<!DOCTYPE html><html><style>p {color: red}</style><p>Salut</p></html>"
COMPRESSIONS = {"gz": gzip, "bz2": bz2, "xz": lzma, "zst": zstd}


@pytest.fixture
def saved(tmp_path):
    def path(name, content):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(content)
        return tmp_path / name

    return path


def tar(name, content, format):
    file = io.BytesIO()
    with tarfile.open(fileobj=file, mode="w", format=format) as archive:
        member = tarfile.TarInfo(name)
        member.size = len(content)
        archive.addfile(member, io.BytesIO(content))
    return file.getvalue()


def zipped(name):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr(name, TABLE)
    return file.getvalue()


def database():
    with closing(sqlite3.connect(":memory:")) as connection:
        connection.execute("create table mesaje (text, label)")
        return connection.serialize()


UNREADABLE = {
    "mail.tar": (tar("1.eml", MAIL, tarfile.PAX_FORMAT), "an archive; unpack it"),
    "mail.tgz": (gzip.compress(tar("t.csv", TABLE, tarfile.GNU_FORMAT)), "an archive; unpack it"),
    "takeout.zip": (zipped("t.csv"), "an archive; unpack it"),
    "letter.docx": (zipped("word/document.xml"), "save its text as .txt"),
    "letter.pdf": (b"%PDF-1.7", "save its text as .txt"),
    "mail.msg": (OFFICE, "Outlook"),
    "mail.pst": (b"!BDN\1\2SM" + bytes(5000), "Outlook"),
    "texts.db": (database(), "not text, mail or a table"),
    "page.xls": (PAGE, "a web page or XML under a workbook's name"),
    "web-archive.xls": (b"MIME-Version: 1.0\nContent-Type: multipart/related\n\n", "a web page"),
    "m.1": (b"2 M1e C6b405709\n\1\2N          000000000000002A\n" + MAIL, "dbox .* over IMAP"),
    "t.parquet": (b"PAR1\x15\4\x15\0" + TABLE * 100, "save it as CSV or JSON Lines"),
    "secret.eml": (b"CRYPTED\3\7\2", "Dovecot has encrypted it"),
}


@pytest.mark.parametrize("name", UNREADABLE)
def test_what_cannot_be_read_is_named(saved, name):
    content, cause = UNREADABLE[name]
    with pytest.raises(InputError, match=cause):
        list(read(saved(name, content)))


@pytest.mark.parametrize("content", [PAGE, b"Salut" + bytes(100)], ids=["page", "padded"])
def test_a_file_with_no_telling_name(saved, content):
    assert [document.text for document in read(saved("saved", content))] == ["Salut"]


@pytest.mark.parametrize("suffix", COMPRESSIONS)
def test_compressed_files_keep_their_kinds_and_labels(saved, suffix):
    compress = COMPRESSIONS[suffix].compress
    saved("data/ham/cur/1:2,SZ", compress(MAIL))
    table = saved(f"data/spam.csv.{suffix}", compress(b"text\nda\n") + compress(b"nu\n"))
    found = [(document.label, document.text) for document in read(table.parent)]
    assert found == [("ham", "Salut"), ("spam", "da"), ("spam", "nu")]


@pytest.mark.parametrize("suffix", COMPRESSIONS)
def test_damaged_compression_is_named(saved, suffix):
    packed = COMPRESSIONS[suffix].compress(TABLE * 100)
    for damaged in (packed[:-9], packed[:10] + b"\xff" * 12 + packed[22:]):
        with pytest.raises(InputError, match="damaged or cut short"):
            list(read(saved(f"t.csv.{suffix}", damaged)))
