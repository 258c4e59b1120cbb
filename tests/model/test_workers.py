import os

import pytest

import rotext
from rotext import Classifier, Document, InputError
from rotext.model.batches import map_batches
from rotext.sources import scan
from support.models import scores


def test_workers_give_the_same_predictions_in_order(trained, mails):
    unreadable = Document("", id="box:2", error="cut short")
    items = [*scan("mail"), *mails, unreadable, *(mail.text for mail in mails)] * 2
    assert list(trained.classify_many(items, workers=2)) == list(trained.classify_many(items))


@pytest.fixture
def too_deep(tmp_path):
    path = tmp_path / "deep.eml"
    path.write_text("From: a@example.ro\n" + "Content-Type: message/rfc822\n\n" * 200)
    return path


def test_workers_classify_the_rest_of_what_was_read(trained, too_deep):
    inputs = ["mail", f"spam={too_deep}", "mail", "mail"]
    for labelled, errors in ((False, 1), (True, 0)):
        documents = rotext.read(*inputs, labelled=labelled)
        next(documents)
        verdicts = list(trained.classify_many(documents, workers=2))
        _, *listed = rotext.read(*inputs, labelled=labelled)
        assert verdicts == list(trained.classify_many(listed))
        assert sum(verdict.label is None for verdict in verdicts) == errors


def test_workers_train_the_same_model_and_name_what_they_skip(trained, mails, too_deep, caplog):
    def ledger(classifier):
        return classifier._keeper.ledger()[0]

    found = rotext.read("mail", f"spam={too_deep}", "mail", "mail", labelled=True)
    for data in (found, mails * 4):
        shared = Classifier.train(data, workers=2)
        assert ledger(shared) == ledger(trained)
        assert scores(shared, mails[:20]) == scores(trained, mails[:20])
    assert caplog.text.count("deep.eml: skipped: parts are nested") == 1
    with pytest.raises(InputError, match=r"deep\.eml cannot be learned"):
        Classifier.train(rotext.read("mail", "mail", "mail", f"spam={too_deep}"), workers=2)


def process_id(owner, batch):
    return os.getpid()


@pytest.mark.parametrize(("copies", "is_shared"), [(1, False), (3, True)])
def test_only_large_input_goes_to_other_processes(copies, is_shared):
    processes = set(map_batches(process_id, None, list(scan("mail")) * copies, workers=2))
    assert (os.getpid() not in processes) == is_shared
