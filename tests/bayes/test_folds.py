from random import Random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rotext import Classifier, Document
from rotext.bayes.folds import assign_folds, leaders_of
from rotext.model.settings import METHODS


@given(st.lists(st.integers(1, 4), min_size=20, max_size=60))
def test_copies_share_a_fold_and_count_once(copies):
    firsts = np.cumsum(copies) - copies
    originals = firsts.repeat(copies)
    folds, is_evidence = assign_folds(np.zeros_like(originals), originals)
    assert (folds == folds[originals]).all()
    assert np.flatnonzero(is_evidence).tolist() == firsts.tolist()
    assert np.ptp(np.bincount(folds[firsts])) <= 1


def test_a_label_of_one_text_is_still_in_every_fold():
    labels = np.repeat([0, 1], 10)
    folds, is_evidence = assign_folds(labels, leaders_of(np.r_[np.zeros(10, int), 10:20], labels))
    assert np.bincount(folds[:10]).tolist() == [2] * 5 and is_evidence.all()


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("differ_in", ["marks", "sender"])
def test_copies_do_not_vouch_for_each_other(mails, method, differ_in):
    random = Random(0)
    meaningless = [(mail.text, random.choice("ab")) for mail in mails[::8]]
    model = Classifier.train(
        [
            Document(text + " !" * n, label)
            if differ_in == "marks"
            else Document(text, label, sender=f"om{n}", traits=(f"from:om{n}",))
            for text, label in meaningless
            for n in range(3)
        ],
        method=method,
        min_precision=0.9,
    )
    assert model.info()["coverage"] == 0


def test_a_copy_under_another_label_shares_the_fold_and_still_counts():
    originals = np.r_[0:39, 0]
    folds, is_evidence = assign_folds(np.repeat([0, 1], 20), originals)
    assert folds[-1] == folds[0] and is_evidence.all()
