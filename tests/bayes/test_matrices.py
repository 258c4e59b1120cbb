import numpy as np
import pytest

from rotext import Document
from rotext.bayes.matrices import build_corpus, one_hot
from rotext.model.glossary import Glossary
from rotext.model.reader import Reader
from rotext.model.settings import Settings

WORDS = ["factura", "facturile", "factor", "premiu", "premii", "premier", "colet", "colector"]


# Documents are counted 2,000 at a time, so the larger corpus has groups that span two slices.
@pytest.mark.parametrize("size", [30, 4500])
def test_counts_each_feature_once_for_every_document_of_a_group(size):
    chance = np.random.default_rng(0)
    reader = Reader(Settings(), Glossary())
    bags = reader.read([Document(" ".join(words)) for words in chance.choice(WORDS, (size, 4))])
    groups = chance.choice([0, 1, 3], size)
    corpus = build_corpus([bags], reader.forms, one_hot(groups, 5), labels=2, min_examples=1)

    mentions = corpus.units.toarray() @ corpus.features.toarray()
    assert mentions.max() > 1
    expected = [np.count_nonzero(mentions[groups == group], axis=0) for group in range(5)]
    assert np.array_equal(corpus.counts.toarray(), expected)
