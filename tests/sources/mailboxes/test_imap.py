"""Addresses, passwords and folder lists. What needs a server is in tests/delivery/sorting."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rotext.errors import InputError, UsageError
from rotext.sources.mailboxes.folder_names import find_folder
from rotext.sources.mailboxes.imap_address import Address, ask_password, parse_address
from rotext.sources.mailboxes.imap_listing import Namespaces, folders_of

ANA = Address("ana", "example.ro")


@pytest.fixture(autouse=True)
def no_password(monkeypatch):
    monkeypatch.delenv("ROTEXT_IMAP_PASSWORD", raising=False)
    monkeypatch.delenv("ROTEXT_IMAP_PASSWORD_FILE", raising=False)


@pytest.mark.parametrize(
    ("text", "address"),
    [
        ("imaps://ana@example.ro", ANA),
        ("IMAPS://ana@Example.RO:993/", ANA),
        ("imaps://ana@firma.ro@example.ro", ANA._replace(user="ana@firma.ro")),
        ("imaps://ana%40firma.ro@example.ro", ANA._replace(user="ana@firma.ro")),
        ("imaps://ana@[::1]:1993/Bancă/2027", Address("ana", "::1", 1993, "Bancă/2027")),
        ("imaps://ana@example.ro/De%20citit", ANA._replace(folder="De citit")),
        ("mail/imaps", None),
    ],
)
def test_addresses(text, address):
    assert parse_address(text) == address


@pytest.mark.parametrize(
    "text",
    [
        "imaps://example.ro",
        "imaps://ana@",
        "imaps://ana@example.ro:99999",
        "imaps://ana%0d%0aLOGOUT@example.ro",
        "imap://ana@example.ro",
    ],
)
def test_wrong_addresses(text):
    with pytest.raises(UsageError, match="imaps://"):
        parse_address(text)


@given(st.sampled_from(["imap", "imaps"]), st.sampled_from(["ana", "a@b.ro"]), st.text("1a/@:#?=%"))
def test_a_password_in_the_address_is_refused_and_not_repeated(scheme, user, password):
    with pytest.raises(UsageError, match="ROTEXT_IMAP_PASSWORD") as raised:
        parse_address(f"{scheme}://{user}:{password}taina@example.ro")
    assert "taina" not in str(raised.value)


@pytest.mark.parametrize("saved", ["ț a ", "ț a \n", "\ufeffț a \r\nuser: ana\r\n"])
def test_a_password_file_as_editors_save_it(saved, tmp_path, monkeypatch):
    (tmp_path / "password").write_bytes(saved.encode())
    monkeypatch.setenv("ROTEXT_IMAP_PASSWORD_FILE", str(tmp_path / "password"))
    assert ask_password(ANA) == "ț a "


def test_a_missing_password(monkeypatch):
    monkeypatch.setattr("sys.stdin", None)
    with pytest.raises(UsageError, match="there is no password"):
        ask_password(ANA)
    monkeypatch.setenv("ROTEXT_IMAP_PASSWORD_FILE", "taina")
    with pytest.raises(InputError, match="cannot be read") as raised:
        ask_password(ANA)
    assert "taina" not in str(raised.value)


def test_a_password_from_settings_saved_on_windows(monkeypatch):
    monkeypatch.setenv("ROTEXT_IMAP_PASSWORD", "taina \r")
    assert ask_password(ANA) == "taina "


def test_shared_folders_may_have_no_prefix():
    cyrus = Namespaces.of([[(b"INBOX/", "/")], [(b"user/", "/")], [(b"", "/")]])
    names = [b"INBOX", b"Facturi", b"INBOX/Facturi", b"user/ion/Acte", "Anunturi"]
    folders = folders_of([((), b"/", name) for name in names], cyrus)
    assert [f.stored for f in folders if not f.is_set_aside] == ["INBOX", "INBOX/Facturi"]
    assert find_folder(folders, "Facturi").stored == "INBOX/Facturi"
