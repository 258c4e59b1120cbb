"""What holds on a Maildir and on IMAP alike."""

import pytest

from rotext.sources import limits
from support.mailboxes import make_mail


def summary(decisions):
    return sorted((d.action, d.folder, d.reason) for d in decisions)


def test_a_plan_changes_nothing(box, model, tmp_path):
    box.deliver("Facturi", "Nepoftite", "Inbox", "unknown")
    before = box.everything()
    plan = box.sort(model, apply=False)
    assert summary(plan) == [
        ("move", "Facturi", ""),
        ("move", "Nepoftite", ""),
        ("stay", "Inbox", ""),
        ("stay", "Inbox", "unsure"),
    ]
    assert box.everything() == before
    assert not list(tmp_path.rglob("*journal*"))
    assert summary(box.sort(model)) == summary(plan)


@pytest.mark.parametrize("kind", ["maildir", "full", "no-move", "bare", "dotted"])
def test_mail_moves_whole_with_its_flags_and_comes_back(kind, new_box, model):
    box = new_box(kind)
    bill, own = box.deliver("Facturi", "Inbox")
    [bank] = box.deliver("Bancă", flags="FS")
    [deleted] = box.deliver("Nepoftite", flags="T")
    box.sort(model)
    assert box.contents() == {"Inbox": [own], "Facturi": [bill], "Bancă": [bank]}
    after = box.everything()
    assert (after["Facturi"], after["Bancă"]) == ([(bill, "")], [(bank, "FS")])
    originals = {(bill, "T"), (bank, "FST")} if kind == "bare" else set()
    assert set(after["Inbox"]) == {(own, ""), (deleted, "T")} | originals

    assert len(box.undo(apply=False)) == 2
    assert box.everything() == after
    box.undo()
    assert box.contents() == {"Inbox": sorted([bill, own, bank])}
    assert {(bill, ""), (bank, "FS"), (deleted, "T")} <= set(box.everything()["Inbox"])


def test_only_new_mail_is_looked_at(box, model):
    box.deliver("Inbox", "unknown")
    assert len(box.sort(model)) == 2
    box.deliver("Facturi")
    assert summary(box.sort(model)) == [("move", "Facturi", "")]
    assert box.sort(model) == []
    assert len(box.sort(model, again=True)) == 2


def test_mail_moved_back_is_learned_and_never_moved_again(box, model):
    [mail] = box.deliver("Nepoftite")
    box.sort(model)
    box.move(mail, "Nepoftite", "Inbox")
    assert summary(box.sort(model, apply=False)) == [("learn", "Inbox", "moved back")]
    assert model.learned_labels([mail]) == [None]
    assert summary(box.sort(model)) == [("learn", "Inbox", "moved back")]
    assert model.learned_labels([mail]) == ["Inbox"]
    model.forget(mail)
    assert model.classify(mail).label == "Nepoftite"
    assert box.sort(model) == []
    box.sort(model, again=True)
    assert box.contents() == {"Inbox": [mail]}


def test_a_mail_program_may_rewrite_the_mail_that_it_moves_back(maildir, model):
    [mail] = maildir.deliver("Facturi")
    maildir.sort(model)
    maildir.files("Facturi")[0].unlink()
    maildir.put(mail.replace(b"\r\n\r\n", b"\r\nStatus: RO\r\n\r\n").replace(b"\r", b""))
    assert summary(maildir.sort(model)) == [("learn", "Inbox", "moved back")]


def test_spam_that_is_sent_again_is_not_taken_for_a_correction(box, model):
    spam = make_mail("Nepoftite")
    first = box.put(b"Received: by mx; Mon, 4 Jan 2027 10:00:00 +0200\r\n" + spam)
    box.sort(model)
    box.move(first, "Nepoftite", "Facturi")
    box.put(b"Received: by mx; Mon, 4 Jan 2027 11:00:00 +0200\r\n" + spam)
    box.put(first + b"bonus\r\n")
    assert summary(box.sort(model)) == [("move", "Nepoftite", "")] * 2


def test_a_copy_of_filed_mail_stays_and_teaches_nothing(box, model):
    [mail] = box.deliver("Nepoftite")
    box.sort(model)
    box.put(mail)
    assert summary(box.sort(model)) == [("stay", "Inbox", "a copy is filed already")]
    assert model.learned_labels([mail]) == [None]


def test_a_model_that_cannot_learn_still_leaves_mail_moved_back(box, model, caplog):
    [mail] = box.deliver("Facturi")
    box.sort(model)
    box.move(mail, "Facturi", "Inbox")
    for apply in (False, True):
        decisions = box.sort(model.scoring_only(), apply=apply)
        assert summary(decisions) == [("stay", "Inbox", "moved back")]
    assert "scoring-only" in caplog.text


def test_undo_goes_back_run_by_run_and_teaches_nothing(box, model):
    [first] = box.deliver("Facturi")
    box.sort(model)
    second, refiled = box.deliver("Facturi", "Facturi")
    box.sort(model)
    box.sort(model)
    box.move(refiled, "Facturi", "Bancă")
    box.undo()
    assert box.contents() == {"Inbox": [second], "Facturi": [first], "Bancă": [refiled]}
    assert summary(box.sort(model)) == [("stay", "Inbox", "put back earlier")]
    assert model.learned_labels([second]) == [None]
    box.undo()
    assert box.undo() == []
    assert box.contents()["Inbox"] == sorted([first, second])
    box.sort(model, again=True)
    assert box.contents()["Facturi"] == sorted([first, second])


def test_undo_takes_back_as_many_identical_mails_as_were_moved(box, model):
    [mail] = box.deliver("Facturi", folder="Facturi")
    box.put(mail)
    box.put(mail)
    box.sort(model)
    assert box.contents() == {"Facturi": [mail] * 3}
    box.undo()
    assert box.contents() == {"Inbox": [mail] * 2, "Facturi": [mail]}


@pytest.mark.parametrize("good", ["ham", "INBOX", "legitim"])
def test_a_spam_model_uses_the_junk_folder_and_the_inbox(good, account, train_as):
    classifier = train_as({"Inbox": good, "Nepoftite": "spam"})
    account.create("spam")
    account.create("ham")
    own, spam = account.deliver("Inbox", "Nepoftite")
    account.sort(classifier)
    assert account.contents() == {"Inbox": [own], "Nepoftite": [spam]}
    account.move(spam, "Nepoftite", "Inbox")
    account.sort(classifier)
    assert classifier.learned_labels([spam]) == [good]


@pytest.mark.parametrize(
    ("kind", "nested"), [("maildir", "Acte.2027"), ("full", "Acte/2027"), ("dotted", "Acte.2027")]
)
def test_folders_are_found_by_any_spelling_or_else_made(kind, nested, new_box, train_as):
    box = new_box(kind)
    box.create(nested)
    labels = {"Inbox": "Părinți & copii", "Facturi": "acte/2027", "Bancă": "BANCA"}
    own, bill, bank = box.deliver(*labels)
    assert ("move", "Părinți & copii", "new folder") in summary(box.sort(train_as(labels)))
    assert box.contents() == {"Părinți & copii": [own], nested: [bill], "Bancă": [bank]}


def test_mail_stays_if_its_label_is_a_path_or_the_trash(box, train_as, tmp_path):
    box.create("Trash")
    labels = {"Inbox": "../afară", "Facturi": str(tmp_path / "afară"), "Bancă": "Trash"}
    box.deliver(*labels)
    before = box.everything()
    assert summary(box.sort(train_as(labels))) == [("stay", "Inbox", "no folder for its label")] * 3
    assert box.everything() == before
    assert not list(tmp_path.rglob("*afar*"))


@pytest.mark.parametrize("name", ["Archives", "Arhivă"])
def test_new_mail_is_not_archived(box, train_as, name):
    box.create("Archives")
    labels = {"Inbox": name, "Facturi": "Archive", "Bancă": "Archives.2027"}
    box.create(labels["Bancă"].replace(".", "." if box.address[0] == "/" else "/"))
    mails = box.deliver(*labels)
    box.sort(train_as(labels))
    assert box.contents() == {"Inbox": sorted(mails)}


def test_a_mail_past_a_limit_stays_and_stops_nothing(box, model):
    large = make_mail("Facturi") + (b"x" * 1022 + b"\r\n") * (limits.MAX_MESSAGE_BYTES // 1024)
    (box.root / "new" / "1.large").write_bytes(large)
    box.deliver("Facturi")
    moved, stayed = summary(box.sort(model))
    assert moved == ("move", "Facturi", "")
    assert stayed[0] == "stay" and "larger than the limit" in stayed[2]
    [file] = box.root.glob("*/1.large*")
    file.unlink()


def test_mail_never_goes_to_a_folder_that_others_can_read(new_box, train_as):
    box = new_box("sharing")
    box.create("Comun/Acte")
    [bill] = box.deliver("Facturi")
    box.sort(train_as({"Inbox": "Inbox", "Facturi": "Comun/Acte"}))
    assert box.contents() == {"Inbox": [bill]}


def test_mail_never_goes_to_a_folder_that_was_deleted(account, train_as):
    account.create("Aruncate")
    account.create("Aruncate/Acte")
    [bill] = account.deliver("Facturi")
    account.sort(train_as({"Inbox": "Inbox", "Facturi": "Aruncate/Acte"}))
    assert account.contents() == {"Inbox": [bill]}


@pytest.mark.parametrize(("kind", "folder"), [("gmail", "Inbox"), ("full", "Facturi")])
def test_undo_takes_an_older_copy_only_where_that_is_the_one_mail(kind, folder, new_box, model):
    account = new_box(kind)
    [bill] = account.deliver("Facturi")
    account.put(bill, "Facturi")
    account.sort(model)
    account.client.delete_messages(account.uid(bill, "Facturi") + 1)
    account.undo()
    assert account.contents() == {folder: [bill]}


@pytest.mark.parametrize(("count", "action"), [(20, "learn"), (21, "stay")])
def test_a_whole_spam_folder_in_the_inbox_teaches_nothing(maildir, model, count, action):
    spam = maildir.deliver(*["Nepoftite"] * count)
    maildir.sort(model)
    for mail in spam:
        maildir.move(mail, "Nepoftite", "Inbox")
    assert summary(maildir.sort(model)) == [(action, "Inbox", "moved back")] * count
    assert set(model.learned_labels(spam)) == {"Inbox" if action == "learn" else None}
    assert maildir.sort(model, again=True) and list(maildir.contents()) == ["Inbox"]


def test_undo_names_a_folder_that_is_gone(maildir, model, caplog):
    maildir.deliver("Facturi")
    maildir.sort(model)
    maildir.path("Facturi").rename(maildir.path("Acte"))
    assert maildir.undo(apply=False) == []
    assert "renamed or deleted: '.Facturi'" in caplog.text


def test_a_correction_is_learned_before_new_mail_is_filed(maildir, model):
    [wanted] = maildir.deliver("Nepoftite")
    maildir.sort(model)
    maildir.move(wanted, "Nepoftite", "Inbox")
    maildir.put(wanted.replace(b"Message-ID: <", b"Message-ID: <2") + b"iar")
    assert [decision.action for decision in maildir.sort(model)] == ["learn", "stay"]
