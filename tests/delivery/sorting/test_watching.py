"""`rotext sort --watch`, as a real process."""

import rotext
from support.mailboxes import make_mail
from support.programs import wait_until


def test_it_files_learns_and_lets_itself_be_undone(box, model, watcher):
    [own] = box.deliver("Inbox")
    running = watcher(box, model.path, "--apply")
    assert running.next() == ("stay", "Inbox")
    [spam] = box.deliver("Nepoftite")
    assert running.next() == ("move", "Nepoftite")
    box.move(spam, "Nepoftite", "Inbox")
    # It may look between the copying and the deleting that make up a move.
    while (decision := running.next()) != ("learn", "Inbox"):
        assert decision == ("stay", "Inbox")
    assert model.learned_labels([spam]) == ["Inbox"]

    [bill] = box.deliver("Facturi")
    assert running.next() == ("move", "Facturi")
    box.undo()
    assert running.next() == ("stay", "Inbox")
    assert running.stop() == ""
    assert box.contents() == {"Inbox": sorted([own, spam, bill])}


def test_a_copy_becomes_a_correction_once_the_filed_mail_is_deleted(account, model, watcher):
    [spam] = account.deliver("Nepoftite")
    running = watcher(account, model.path, "--apply")
    assert running.next() == ("move", "Nepoftite")
    account.put(spam)
    assert running.next() == ("stay", "Inbox")
    account.client.delete_messages(account.uid(spam, "Nepoftite"))
    assert running.next() == ("learn", "Inbox")


def test_nothing_is_fetched_twice_even_for_a_plan(account, model, watcher):
    running = watcher(account, model.path)
    for topic in ("Facturi", "unknown", "Inbox", "Bancă"):
        account.deliver(topic)
        running.next()
    assert running.stop() == ""
    assert account.bodies_fetched(sessions=1) == 4
    assert list(account.contents()) == ["Inbox"]


def test_it_outlasts_a_dropped_connection(account, model, watcher):
    account.deliver("Inbox")
    running = watcher(account, model.path, "--apply")
    assert running.next() == ("stay", "Inbox")
    account.client.logout()
    account.server.admin("kick", account.user)
    assert "trying again" in running.process.stderr.readline()
    account.connect()
    account.deliver("Facturi")
    assert running.next() == ("move", "Facturi")
    assert running.stop() == ""


def test_it_refits_when_due_and_follows_the_model(maildir, model, watcher):
    running = watcher(maildir, model.path, "--apply")
    maildir.deliver("Bancă")
    assert running.next() == ("move", "Bancă")
    assert model.expire(keep=50)

    def is_refitted():
        return not rotext.Classifier.load(model.path).refit_due

    wait_until(is_refitted)
    other = [
        (make_mail(topic), label) for topic, label in [("Bancă", "Facturi"), ("Inbox", "ham")] * 60
    ]
    rotext.Classifier.train(other).save(model.path, overwrite=True)
    # The first mail may meet a pass that began under the old model.
    for _ in range(2):
        maildir.deliver("Bancă")
        decision = running.next()
    assert decision == ("move", "Facturi")
