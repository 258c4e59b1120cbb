import pytest

from rotext import Classifier, ModelError
from rotext.model.settings import METHODS


def knows(model, text):
    # Alone under `classic`, every unknown word has the same score.
    return model.classify(text).scores != model.classify("zzqqzzqq").scores


@pytest.mark.parametrize("method", METHODS)
def test_an_export_holds_no_address_and_nothing_rare(mails, tmp_path, method):
    raw = (
        "Received: from pc (Authenticated sender: zamfira) by mx for <zamfira.pop@example.ro>\n"
        "From: Zamfira <zamfira{}@example.ro>\n\nscrie la zamfira@example.ro despre {} {}"
    )
    private = [
        (raw.format(i, "qwxqwx" if i < 4 else "", "quokka").encode(), "ham") for i in range(8)
    ]
    original = Classifier.train([*mails, *private], method=method)
    exported, agreement = original.export()
    exported.save(path := tmp_path / "shared")

    assert knows(exported, "quokka") and knows(original, "qwxqwx")
    assert not knows(exported, "qwxqwx")
    assert b"zamfira" not in path.read_bytes() and b"qwxqwx" not in path.read_bytes()
    names = [s.form for s in exported.explain(private[0][0]).shares if s.kind == "header"]
    assert not [name for name in names if "zamfira" in name]
    # Under `classic`, each word that is left out votes for the smaller label.
    assert (0.8 if method == "classic" else 0.85) < agreement <= 1


def mails_with(word, senders, count):
    raw = "From: om{}@example.ro\n\nCodul este {} pentru luna {}"
    return [(raw.format(i % senders, word, i).encode(), "ham") for i in range(count)]


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(("senders", "is_shared"), [(1, False), (4, False), (5, True)])
def test_a_word_needs_five_senders(mails, method, senders, is_shared):
    original = Classifier.train([*mails[::8], *mails_with("qwxqwx", senders, 12)], method=method)
    assert knows(original, "qwxqwx")
    assert knows(original.export().classifier, "qwxqwx") == is_shared


def test_the_pieces_of_one_senders_changing_words_are_not_shared(mails):
    bills = [mail for month in "abcdefgh" for mail in mails_with(f"qwxqwx{month}", 1, 1)]
    original = Classifier.train([*mails[::8], *bills])
    assert knows(original, "qwxqwx") and not knows(original.export().classifier, "qwxqwx")


def test_a_contact_form_stands_for_many_senders(mails):
    original = Classifier.train([*mails[::40], *mails_with("qwxqwx", 1, 30)])
    assert knows(original.export().classifier, "qwxqwx")


@pytest.mark.parametrize(
    "sender", ["root (Cron Daemon)", "banca@example.ro", "banca+{}@example.ro", "re-a{}@example.ro"]
)
def test_one_senders_words_and_hosts_stay_private(mails, sender):
    raw = "Received: from pc (Authenticated sender: zamfira.pop)\nFrom: {}\n\nqwxqwx {} http://c-44.ro"
    bills = [(raw.format(sender.format(month), month).encode(), "ham") for month in range(8)]
    exported = Classifier.train([*mails[::8], *bills]).export().classifier
    known = [share.form for share in exported.explain(bills[0][0]).shares if share.share]
    assert not {"qwxqwx", "relay:zamfira.pop", "link:c-44.ro"} & set(known)


def test_an_export_that_would_know_no_word_is_refused():
    other = [(raw + b" bis", "spam") for raw, _ in mails_with("premiu", 4, 20)]
    with pytest.raises(ModelError, match="too few senders"):
        Classifier.train(mails_with("factura", 4, 20) + other).export()


def test_a_list_with_one_sender_stays_private(mails):
    raw = "From: robot@example.ro\nList-Id: <secret.example.ro>\n\nRaportul {}"
    posts = [(raw.format(number).encode(), "ham") for number in range(8)]
    original = Classifier.train([*mails[::8], *posts])
    for model, is_known in ((original, True), (original.export().classifier, False)):
        forms = [share.form for share in model.explain(posts[0][0]).shares]
        assert ("list:secret.example.ro" in forms) == is_known
