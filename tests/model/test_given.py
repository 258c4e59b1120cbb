import email
import mailbox
from pathlib import Path

import numpy as np
import pytest

from rotext import Classifier, UsageError

MAILS = Path(__file__).parents[1] / "sources/cases/mail"


@pytest.mark.parametrize(
    ("many", "cause"),
    [
        ({"text": ["Cumpărați"]}, "columns or keys"),
        (np.array([["Cumpărați", "spam"]]), "columns or keys"),
        (["Cumpărați", float("nan")], "a text is missing"),
    ],
)
def test_a_table_is_not_taken_for_its_texts(trained, many, cause):
    with pytest.raises(UsageError, match=cause):
        list(trained.classify_many(many))


def test_the_standard_librarys_messages_score_like_their_bytes(tmp_path):
    model, box = Classifier.starter(), mailbox.mbox(tmp_path / "box")
    raws = [path.read_bytes() for path in sorted(MAILS.glob("*.eml"))]
    raws = [raw for raw in raws if raw.startswith(b"From:")]
    for raw in raws:
        box.add(raw)
    box.flush()
    assert len(raws) > 10
    expected = list(model.classify_many(raws))
    assert list(model.classify_many(map(email.message_from_bytes, raws))) == expected
    assert list(model.classify_many(box)) == expected
    box.close()


def test_a_message_that_is_given_wrongly():
    model, message = Classifier.starter(), email.message_from_string("Subject: a\n\nplăți")
    with pytest.raises(UsageError, match="give its bytes"):
        model.classify(message)
    with pytest.raises(UsageError, match="many documents"):
        model.classify_many(message)
