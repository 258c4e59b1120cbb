"""What an earlier filter added to one label's examples must not decide later mail."""

from dataclasses import replace

import pytest

from rotext import Classifier
from rotext.model.settings import METHODS
from support.footers import PLACES, mails, share_of_spam


@pytest.mark.parametrize("tag", ["[NESOLICITAT]", "*** Suspect ***", "{Marketing}"])
def test_spam_that_was_tagged_teaches_spam_that_is_not(tag):
    def titled(some, subject):
        return [replace(mail, subject=subject) for mail in some]

    model = Classifier.train(
        titled(mails("ham", 200), "Salut") + titled(mails("spam", 200), f"{tag} Salut")
    )
    assert all(v.sure for v in model.classify_many(titled(mails("spam", 20, 9), "Salut")))
    assert share_of_spam(model, titled(mails("ham", 50, 9), f"{tag} Salut")) == 0


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("stamped", ["ham", "spam"])
def test_a_notice_on_one_labels_examples_tells_nothing(stamped, method):
    templates = {"ham": "{}", "spam": "{}"} | {stamped: PLACES["footer"]}
    examples = [mail for label, t in templates.items() for mail in mails(label, 200, template=t)]
    model = Classifier.train(examples, method=method)
    for template in templates.values():
        assert share_of_spam(model, mails("spam", 50, 9, template)) > 0.95
        assert share_of_spam(model, mails("ham", 50, 9, template)) < 0.05
