"""From an account to a model that sorts it."""

import rotext
from support.mailboxes import make_mail


def test_mail_that_was_not_filed_yet_is_sorted(box, cli):
    def put(topic, folder, days):
        head = "Date: {} Mar 2026 10:00 +0200\r\nFrom: {}@example.ro\r\n"
        made = (head.format(day, len(topic)).encode() + make_mail(topic) for day in days)
        return [box.put(raw, folder) for raw in made]

    personal, filed = put("Inbox", "Inbox", range(1, 32)), put("Facturi", "Facturi", range(1, 21))
    waiting = put("Facturi", "Inbox", range(21, 31))
    cli("train", box.address, "-m", "m")
    cli("sort", box.address, "-m", "m", "--apply")
    assert box.contents() == {"Inbox": sorted(personal), "Facturi": sorted(filed + waiting)}


def test_an_account_that_is_learned_as_ham_keeps_the_models_folders(box, cli):
    for folder in "Inbox", "Facturi":
        box.deliver(*[folder] * 3, folder=folder)
    cli("train", box.address, "-m", "m")
    for folder in "Inbox", "Facturi", "Bancă":
        box.deliver(folder, folder=folder)
    assert "learned 3, moved 0" in cli("learn", "inbox", box.address, "-m", "m").stdout
    assert cli.json("info", "-m", "m")["labels"] == {"Facturi": 4, "Inbox": 5}
    assert "moved 5" in cli("learn", "Facturi", box.address, "-m", "m").stdout


def test_so_it_does_from_python_and_in_a_test_set(box):
    for folder in "Inbox", "Facturi":
        box.deliver(*[folder] * 3, folder=folder)
    model = rotext.Classifier.train(box.address)
    box.deliver("Facturi", folder="Facturi")
    tested = rotext.evaluate(f"inbox={box.address}", model=model).labels
    assert (tested["Facturi"].support, tested["Inbox"].support) == (4, 3)
    assert model.learn_many(f"inbox={box.address}") == (1, 0, 0, 6)
    assert model.info()["labels"] == {"Facturi": 4, "Inbox": 3}
