from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rotext import Document
from rotext.evaluation.dataset import Dataset
from rotext.evaluation.splits import hold_out, k_folds, newest, thinned

SPELLINGS = ["Plăți {}", "plati  {}", "PLĂŢI\n{} "]
examples = st.lists(
    st.tuples(st.integers(0, 25), st.sampled_from(SPELLINGS), st.sampled_from("abc")), min_size=1
)


def sized(**sizes):
    return Dataset.of([Document(f"{k} {n}", k) for k, size in sizes.items() for n in range(size)])


def labels_in(dataset, indices):
    return Counter(document.label for document in dataset.take(indices))


@given(examples, st.floats(0.01, 0.99), st.integers(2, 6), st.integers())
def test_splits_lose_nothing_and_keep_duplicates_together(examples, share, count, seed):
    dataset = Dataset.of(
        [
            Document(spelling.format(text), label, date=place)
            for place, (text, spelling, label) in enumerate(examples)
        ]
    )
    everything = list(range(len(examples)))
    folds = k_folds(dataset, count, seed)
    for split in [hold_out(dataset, share, seed), newest(dataset, share), *folds]:
        assert sorted([*split.train, *split.test]) == everything
        assert not {examples[i][0] for i in split.train} & {examples[i][0] for i in split.test}
    assert sorted(index for fold in folds for index in fold.test) == everything


def test_a_hold_out_takes_its_share_of_each_label():
    dataset = sized(a=100, b=15, c=2, d=1)
    assert labels_in(dataset, hold_out(dataset, 0.2, 0).test) == {"a": 20, "b": 3, "c": 1}
    assert labels_in(dataset, hold_out(dataset, 0.99, 0).train) == dict.fromkeys("abcd", 1)


def test_a_flood_of_copies_does_not_swell_the_hold_out():
    dataset = Dataset.of(sized(a=50, b=50).documents + [Document("la fel", "a")] * 50)
    for seed in range(10):
        assert labels_in(dataset, hold_out(dataset, 0.2, seed).test) == {"a": 20, "b": 10}


def test_folds_are_even_in_size_and_labels():
    dataset = sized(a=52, b=11, c=7)
    tested = [labels_in(dataset, fold.test) for fold in k_folds(dataset, 5, 0)]
    assert {fold.total() for fold in tested} == {14}
    assert all(np.ptp([fold[label] for fold in tested]) == 1 for label in "abc")


@pytest.mark.parametrize(
    "make", [lambda data, seed: hold_out(data, 0.2, seed), lambda d, s: k_folds(d, 5, s)[0]]
)
def test_a_split_follows_the_seed_and_not_the_order_of_the_data(make):
    dataset = sized(a=30, b=30)

    def tested(dataset, seed):
        return {document.text for document in dataset.take(make(dataset, seed).test)}

    assert tested(dataset, 1) == tested(Dataset.of(dataset.documents[::-1]), 1)
    assert tested(dataset, 1) != tested(dataset, 2)


def test_the_newest_are_tested_unless_undated_or_seen_before():
    dates = [5, None, 9, 1, 8, 2, 3, 4, 6]
    documents = [Document(f"mesaj {n}", "a", date=date) for n, date in enumerate(dates)]
    late_copy = Document("mesaj 3", "a", date=10)
    assert newest(Dataset.of([*documents, late_copy]), 0.2).test.tolist() == [2, 4]


def test_thinned_training_sets_are_nested_and_keep_every_label():
    dataset = sized(a=100, b=5)
    split = hold_out(dataset, 0.2, 0)
    small, large = (thinned(dataset, split, share, 0).train for share in (0.1, 0.5))
    assert labels_in(dataset, small) == {"a": 8, "b": 1}
    assert set(small) < set(large) < set(split.train)


def test_thinning_does_not_depend_on_the_order():
    def kept(documents):
        dataset = Dataset.of(documents)
        return {
            d.text for d in dataset.take(thinned(dataset, hold_out(dataset, 0.2, 0), 0.2, 0).train)
        }

    documents = sized(a=50, b=20).documents
    assert kept(documents) == kept(documents[::-1])
