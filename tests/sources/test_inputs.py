import mailbox
import os
import plistlib
import subprocess
import sys

import pytest

from rotext.document import SpamLabel
from rotext.errors import InputError, UsageError
from rotext.sources import RawMail, load, read, scan
from rotext.sources.labels import label_key
from rotext.sources.mailboxes import maildir
from rotext.sources.mailboxes.folder_names import folder_name


def mail(text):
    return f"From: a@example.ro\nSubject: s\n\n{text}\n"


def mbox(*texts):
    return "".join(f"From - Thu Jan  2 10:00:00 2025\n{mail(text)}\n" for text in texts)


def emlx(text, flags=8590195713):
    properties = plistlib.dumps({"flags": flags, "subject": "s"}).decode()
    return f"{len(mail(text).encode()):<10}\n{mail(text)}{properties}"


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def write(tmp_path):
    def files(contents):
        for name, content in contents.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(content, encoding="utf-8")

    return files


def found(*inputs, **options):
    return [(document.label, document.text) for document in read(*inputs, **options)]


def test_entries_name_their_labels(write):
    write(
        {
            "d/ham.mbox": mbox("1", "2"),
            "d/new/deep/a": mail("3"),
            "d/nu spam.txt": "4",
            "d/oferte.csv": "text\n5\n",
            "d/spam/a.eml": mail("6"),
            "d/spam/b.txt": "7",
            "d/table.csv": "text,label\n8,HAM\n",
            **dict.fromkeys(["d/.DS_Store", "d/README.md", "d/spam/Thumbs.db", "d/.git/a"], "x"),
            "d/spam/cyrus.header": "Cyrus mailbox header",
        }
    )
    labels = ["ham", "ham", "new", "nu spam", "oferte", "spam", "spam", "ham"]
    assert found("d", labelled=True) == list(zip(labels, "12345678", strict=True))


def test_loose_files_have_no_label(write, caplog):
    write({"d/a.eml": mail("1"), **{f"e/{number}.txt": "x" for number in range(30)}})
    assert found("d") == [(None, "1")]
    for folder in "de":
        with pytest.raises(InputError, match=f"no labels; write LABEL={folder}"):
            found(folder, labelled=True)
    write({"d/spam/b.eml": mail("2")})
    assert found("d", labelled=True) == [("spam", "2")]
    assert "skipped 1 with no label (first: d/a.eml)" in caplog.text


def test_given_label_wins_and_spellings_are_one(write):
    write({"a.txt": "1", "b.csv": "text,clasa,tag\n2,x,y\n", "c=d.txt": "3"})
    inputs = "Bancă=a.txt", " BANCA =b.csv", "x=c=d.txt"
    assert found(*inputs, labelled=True) == [("Bancă", "1"), ("Bancă", "2"), ("x", "3")]
    assert found("c=d.txt") == [(None, "3")]
    assert label_key("Nu  Ştiu") == label_key("nu știu") != label_key("știu")


def test_a_table_whose_labels_give_way_is_noted(write, caplog):
    write({"a.csv": "text,label\n1,Spam\n2,ham\n3,ham\n", "d/b.csv": "text\n4\n"})
    assert found("spam=a.csv", "spam=d") == [("spam", text) for text in "1234"]
    assert caplog.messages == ["a.csv:3: every row counts as spam, though this one says ham"]


def test_a_stop_after_a_label_makes_no_new_label(write):
    labels = ["facturi", "facturi.", "Facturi ,", "C", "C++", ".", ","]
    write({"a.jsonl": "".join(f'{{"text": "x", "label": "{label}"}}\n' for label in labels)})
    assert [label for label, _ in found("a.jsonl", labelled=True)] == 3 * labels[:1] + labels[3:]


@pytest.mark.parametrize(
    "given", ["b.txt", "spam=b.txt", "spam=*.eml", "", "x" * 5000, "laroseda:dev"]
)
def test_missing_input_fails_at_once(write, given):
    write({"a.txt": "1"})
    with pytest.raises(InputError, match="no such file"):
        read("a.txt", given)


def test_maildir(tmp_path, write, caplog):
    root = mailbox.Maildir(tmp_path / "M")
    root.add(mail("1"))
    assert found("M") == [(None, "1")]
    for name, text in [("Banc&AQM-", "2"), ("Trash.2024", "x"), ("Trimise", "3")]:
        root.add_folder(name).add(mail(text))
    write({"M/cur/0:2,ST": mail("x"), "M/tmp/0": mail("x"), "M/cur/0:2,S": mail("0")})
    write({"M/dovecot.index": "x", "M/sieve/a": "x", "M/cur/.DS_Store": "x"})
    assert found("M") == [("Inbox", "0"), ("Inbox", "1"), ("Bancă", "2")]
    assert "M/.Trimise: left out" in caplog.text
    assert found("M/.Trimise") == [(None, "3")]
    assert found("ham=M") == [("ham", "0"), ("ham", "1"), ("ham", "2")]
    names = [folder.name for folder in maildir.folders(tmp_path / "M")]
    assert names == ["Inbox", "Bancă", "Trash.2024", "Trimise"]


def test_thunderbird(write):
    write(
        {
            "T/Inbox": mbox("1"),
            "T/Inbox.sbd/Facturi": mbox("2"),
            "T/Junk": "",
            "T/Lucru.sbd/2025": mbox("3"),
            "T/[Gmail].sbd/Spam": mbox("4"),
            **dict.fromkeys(["T/Coș", "T/Trash.sbd/a", "T/[Gmail].sbd/All Mail"], mbox("x")),
            **dict.fromkeys(["T/Inbox.msf", "T/msgFilterRules.dat"], "x"),
        }
    )
    assert found("T") == [("Inbox", "1"), ("Facturi", "2"), ("Lucru/2025", "3"), ("Spam", "4")]
    assert found("T/Junk") == []


def test_mails_by_number_leave_their_folder_whole(write):
    write({"T/Inbox": mbox("1") + mbox("2") + mbox("3")})
    picked = found("spam=T/Inbox:3", "T/Inbox:1", "ham=T/Inbox:3", "T")
    assert picked[:3] == [("spam", "3"), (None, "1"), ("ham", "3")]
    assert picked[3:] == [("Inbox", "1"), ("Inbox", "2"), ("Inbox", "3")]


def test_thunderbirds_numbered_files_and_leftovers(write):
    write({"T/INBOX-1": mbox("1"), "T/Junk-2": mbox("2"), "T/Lot-1": mbox("3")})
    write(dict.fromkeys(["T/Sent-1", "T/Trash-1", "T/Trash-1.sbd/a", "T/nstmp"], mbox("x")))
    assert found("T") == [("INBOX", "1"), ("Junk", "2"), ("Lot-1", "3")]


def test_sent_invoices_are_not_sent_mail(write):
    write({"T/Inbox": mbox("1"), "T/Facturi.sbd/Trimise": mbox("2"), "T/Trimise": mbox("3")})
    assert found("T") == [("Facturi/Trimise", "2"), ("Inbox", "1")]


@pytest.mark.parametrize("name", ["Nedorite", "Mesaje nedorite", "Corespondenta nedorita"])
def test_a_romanian_spam_folder_is_not_ham(write, name):
    write({"T/Inbox": mbox("1"), f"T/{name}": mbox("2")})
    assert found("ham=T") == [("ham", "1")]


def test_a_mailbox_may_be_named_like_dovecots_list(write):
    write({"T/Inbox": mbox("1"), "T/Subscriptions": mbox("2"), "U/subscriptions": "INBOX\n"})
    assert found("T", "U") == [("Inbox", "1"), ("Subscriptions", "2")]


def test_spam_folders_are_one_label_after_an_input_named_like_one(write):
    write({"T/Inbox": mbox("1"), "T/Junk": mbox("2"), "T/Spam": mbox("3"), "j": mbox("4")})
    assert {label for label, _ in found("Junk=j", "T")} == {"Inbox", "Junk"}


@pytest.fixture(params=["Maildir", "Thunderbird"])
def account(request, write):
    """The paths of an account, of its spam and of its bills."""
    if request.param == "Maildir":
        write(
            {"d/a/cur/1": mail("1"), "d/a/.Junk/cur/2": mail("2"), "d/a/.Facturi/cur/3": mail("3")}
        )
        return "d/a", "d/a/.Junk", "d/a/.Facturi"
    write({"d/a/Inbox": mbox("1"), "d/a/[Gmail].sbd/Spam": mbox("2"), "d/a/Plăți": mbox("3")})
    return "d/a", "d/a/[Gmail].sbd/Spam", "d/a/Plăți"


def test_an_account_given_as_ham_leaves_out_its_spam(account, caplog):
    whole, junk, _ = account
    assert found(f"ham={whole}", labelled=True) == [("ham", "1"), ("ham", "3")]
    assert f"{junk}: left out" in caplog.text
    assert found("d", labelled=True) == [("a", "1"), ("a", "3")]
    assert len(found("d")) == len(found(whole, labelled=True)) == len(found(f"spam={whole}")) == 3


def test_an_input_within_another_has_only_its_own_label(account, tmp_path, caplog):
    whole, junk, bills = account
    inputs = f"ham={whole}", f"spam={junk}", f"facturi={tmp_path / bills}"
    assert found(*inputs, labelled=True) == [("ham", "1"), ("spam", "2"), ("facturi", "3")]
    assert not caplog.text


@pytest.mark.parametrize(
    "nested", ["Acte/2027", "Acte/.2027", ".Acte.directory/2027", "Acte.sbd/2027"]
)
@pytest.mark.parametrize("inbox", ["", "Inbox"])
def test_nested_maildirs_are_labels(inbox, nested, tmp_path, write):
    write({f"M/{inbox}/cur/1": mail("1"), f"M/{nested}/cur/2": mail("2"), "M/.git/a/cur/3": "x"})
    write({"M/rotext-journal.sqlite": "x"})
    (tmp_path / "M" / nested / "up").symlink_to(tmp_path)
    assert found("M") == [("Inbox", "1"), ("Acte/2027", "2")]
    parent = (tmp_path / "M" / nested).parent
    assert found("a=M", f"b={parent}") == [("a", "1"), ("b", "2")]


@pytest.mark.parametrize(
    "layout", ["{}/cur/1", "{}/1.eml", "{}.mbox/Data/1.eml", "{}.mbox", "{}"], ids=str
)
@pytest.mark.parametrize(
    ("folders", "labels"),
    [
        (["Bulk", "Junk", "spam"], ["Bulk", "Junk", "Junk"]),
        (["E-mail nedorit"], ["E-mail nedorit"]),
        (["Bulk"], ["Bulk"]),
    ],
)
def test_the_spam_folders_of_an_account_are_one_label(layout, folders, labels, write):
    form = mail if "/" in layout else mbox
    write({f"d/{layout.format(name)}": form(name) for name in ["Inbox", *folders]})
    given = {document.text: document.label for document in read("d", labelled=True)}
    assert [given[name] for name in folders] == labels
    good = [name for name, label in given.items() if not isinstance(label, SpamLabel)]
    assert sorted(good) == (["Bulk", "Inbox"] if "Junk" in folders else ["Inbox"])
    assert [text for _, text in found("ham=d", labelled=True)] == good


def test_spam_is_one_label_across_inputs(write):
    write({"a/Inbox": mbox("1"), "a/Junk": mbox("2"), "b/Inbox": mbox("3"), "b/Bulk": mbox("4")})
    write({"c.mbox": mbox("5"), "d.csv": "text,label\n6,spam\n7,junk\n8,bulk\n"})
    labels = [label for label, _ in found("a", "b", "spam=c.mbox")]
    assert labels == ["Inbox", "Junk", "Junk", "Inbox", "Junk"]
    assert [label for label, _ in found("d.csv")] == ["spam", "junk", "bulk"]


def test_spam_is_not_learned_as_good_mail_at_any_depth(write):
    write({"d/inbox/1": mail("1"), "d/inbox/spam/2": mail("2")})
    write({"e/Prieteni": mbox("3"), "e/Junk": mbox("4")})
    assert found("d", "ham=e", labelled=True) == [("inbox", "1"), ("ham", "3")]


def test_a_folder_of_texts_is_no_trash_whatever_its_name(tmp_path, write):
    write({"d/drumuri/a.txt": "1", "d/gunoi/a.txt": "2", "d/Trash/a.eml": mail("x")})
    (tmp_path / "d/Bin").symlink_to(".")
    (tmp_path / "d/Drafts").symlink_to(".")
    assert found("d", labelled=True) == [("drumuri", "1"), ("gunoi", "2")]


def test_a_plain_folder_takes_its_given_label_whole(write):
    write({"d/ham/a.txt": "1", "d/spam/a.txt": "2"})
    assert found("mail=d") == [("mail", "1"), ("mail", "2")]


def test_a_pattern_after_a_label_is_expanded(write):
    write(
        {"d/b.eml": mail("2"), "d/a.eml": mail("1"), "d/c.txt": "3", "[a].txt": "4", "a.txt": "5"}
    )
    assert found("spam=d/*.eml", "[a].txt") == [("spam", "1"), ("spam", "2"), (None, "4")]


def test_an_emlx_is_the_mail_inside_it(write):
    write({"1.emlx": emlx("ședință"), "a.eml": mail("ședință"), "b.txt": "12\nmere"})
    assert next(scan("1.emlx")).raw == next(scan("a.eml")).raw
    assert found("b.txt") == [(None, "12\nmere")]


def test_apple_mail(write, caplog):
    write(
        {
            "A/INBOX.mbox/0A1B/Data/1/Messages/1.emlx": emlx("1"),
            "A/INBOX.mbox/0A1B/Data/1/Messages/2.partial.emlx": emlx("2"),
            "A/INBOX.mbox/0A1B/Data/1/Messages/2.2.emlxpart": "x",
            "A/INBOX.mbox/0A1B/Data/1/Messages/3.emlx": emlx("x", flags=3),
            "A/INBOX.mbox/0A1B/Data/1/Attachments/2/2/anexa.txt": "x",
            "A/INBOX.mbox/Info.plist": "x",
            "A/INBOX.mbox/Junk.mbox/0A1B/Data/Messages/4.emlx": emlx("3"),
            "A/Lucru.mbox/2025.mbox/mbox": mbox("4"),
            "A/Sent Messages.mbox/0A1B/Data/Messages/5.emlx": emlx("x"),
        }
    )
    inbox = [("INBOX", "1"), ("INBOX", "2"), ("Junk", "3")]
    assert found("A") == [*inbox, ("Lucru/2025", "4")]
    assert found("A/INBOX.mbox") == inbox
    assert "3.emlx: skipped, as it is flagged as deleted" in caplog.text


@pytest.mark.parametrize(
    ("stored", "name"),
    [("&AhgAIA-x", "Ș x"), ("R&-D", "R&D"), ("A&B-C", "A&B-C"), ("INBOX.a", "a")],
)
def test_folder_names(stored, name):
    assert folder_name(stored) == name


def test_unreadable_file_does_not_stop_a_folder(tmp_path, write, caplog):
    deep = "Content-Type: message/rfc822\n\n" * 200
    write({"d/x/a.pdf": "%PDF-1.7", "d/x/b.eml": deep, "d/x/d.txt": "1"})
    (tmp_path / "d/x/c").symlink_to("gone")
    (tmp_path / "d/x/loop").symlink_to("..")
    os.mkfifo(tmp_path / "d/x/pipe")
    assert [bool(document.error) for document in read("d")] == [True, True, True, False]
    assert found("d", labelled=True) == [("x", "1")]
    assert all(f"d/x/{name}: skipped" in caplog.text for name in ("a.pdf", "b.eml", "c"))


def test_name_in_a_legacy_charset(write):
    write({os.fsdecode("d/plăţi/a.txt".encode("cp1250")): "1"})
    assert [(document.label, document.id) for document in read("d")] == [("plăţi", "d/plăţi/a.txt")]


@pytest.mark.parametrize(
    "text",
    [
        "Text, imagini și altele",
        "Salut, Ana\nmesaj, trimis\nazi",
        "Mesaj\nBună ziua",
        "Notă: vino\n\nmâine",
        "From here on\nwe talk",
        "[1] {vezi} nota",
        "Date: ieri\nNimic altceva",
    ],
)
def test_prose_is_one_document(write, text):
    write({"a.txt": text})
    assert found("a.txt") == [(None, text)]


@pytest.mark.parametrize(
    "table",
    [
        'Etichetă\t"Corpul\nmesajului"\nx\tBună\n',
        "sep=:\nlabel:text\nx:Bună\n",
        f"label | **Text**{' ' * 60}\nx | Bună\n",
        'Export, mai 2026\n\n"label";"text"\nx;Bună\n',
    ],
)
def test_a_table_saved_as_text_is_told_from_prose(write, table):
    write({"a.txt": table})
    assert found("a.txt") == [("x", "Bună")]


def test_scan_then_load_is_read(write):
    write({"a.mbox": mbox("1"), "b.html": "<p>2<style>x</style>"})
    items = list(scan("a.mbox", "b.html"))
    assert isinstance(items[0], RawMail)
    assert [load(item) for item in items] == list(read("a.mbox", "b.html"))
    assert found("b.html") == [(None, "2")]


@pytest.mark.parametrize(
    ("content", "texts"),
    [
        (mail("1"), ["1"]),
        (emlx("1"), ["1"]),
        (mbox("1", "2"), ["1", "2"]),
        ("text,label\n1,a\n2,b\n", ["1", "2"]),
        ('{"text": "1"}\n{"text": "2"}\n', ["1", "2"]),
        ("1\n2\n", ["1\n2"]),
    ],
)
def test_standard_input(content, texts):
    script = "from rotext.sources import read; print([each.text for each in read('-')])"
    run = subprocess.run(
        [sys.executable, "-c", script], input=content.encode(), capture_output=True
    )
    assert run.stdout.decode().strip() == str(texts)


def test_standard_input_only_once():
    with pytest.raises(UsageError, match="once"):
        read("-", "spam=-")


def test_a_folder_that_has_been_on_windows_and_on_a_mac(tmp_path):
    strays = ["Banca\u0306/1.txt:Zone.Identifier", "$RECYCLE.BIN/1.txt", "@eaDir/1.txt"]
    for name in ["Banca\u0306/1.txt", *strays]:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text("extras de cont")
    assert [document.label for document in read(tmp_path)] == ["Bancă"]
