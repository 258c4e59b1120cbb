"""A corpus as two sparse matrices: documents by units, and units by features.

A unit is a distinct form or a distinct pair of terms.
"""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from rotext.bayes.arrays import Indices, Keys, Mask, distinct, distinct_by_document
from rotext.bayes.bags import Bags
from rotext.bayes.forms import Forms
from rotext.bayes.keys import Index

_MOST_FEATURES = 600_000
_MOST_WEIGHTS = 12_000_000
# Features seen once help a small corpus or one of titles, and only slow any other.
_MOST_EXAMPLES_WITH_SINGLES, _MOST_WORDS_WITH_SINGLES = 500, 10
_DOCUMENTS_AT_ONCE = 2000


class Corpus(NamedTuple):
    units: sparse.csr_array
    features: sparse.csr_array
    keys: Keys
    counts: sparse.csr_array
    """In how many documents of each group each feature occurs."""
    min_examples: int
    """The rarest features that were kept occur in this many documents."""

    def only(self, is_wanted: Mask, min_examples: int) -> Corpus:
        """With the wanted features that are in so many documents, and the units that bring any."""
        is_kept = is_wanted & (self.counts.sum(axis=0) >= min_examples)
        features = self.features[:, is_kept]
        is_useful = np.diff(features.indptr) > 0
        return Corpus(
            self.units[:, is_useful],
            features[is_useful],
            self.keys[is_kept],
            self.counts[:, is_kept],
            min_examples,
        )


def incidence(
    rows: NDArray[np.integer], columns: Indices, shape: tuple[int, int]
) -> sparse.csr_array:
    """How often each (row, column) occurs."""
    cells = (rows.astype(np.int32), columns.astype(np.int32))
    return sparse.csr_array((np.ones(len(rows), np.float32), cells), shape)


def one_hot(groups: Indices, count: int = 0) -> sparse.csr_array:
    return incidence(np.arange(len(groups)), groups, (len(groups), count or int(groups.max()) + 1))


def stack(blocks: list[sparse.csr_array], width: int) -> sparse.csr_array:
    """Joins blocks that were made while their columns were still being numbered."""
    for block in blocks:
        block.resize(block.shape[0], width)
    return sparse.vstack(blocks, format="csr")


def build_corpus(
    batches: Iterable[Bags],
    forms: Forms,
    groups: sparse.csr_array,
    labels: int,
    min_examples: int,
) -> Corpus:
    """`groups` is documents by groups. The rarest features go until the rest fit the limits."""
    word_blocks, pair_lists = [], []
    for bags in batches:
        word_blocks.append(incidence(*bags.distinct_words(), (bags.size, len(forms))))
        keys, numbers = np.unique(bags.pair_keys(), return_inverse=True)
        documents, numbers = distinct_by_document(bags.pair_documents, numbers)
        pair_lists.append((documents.astype(np.int32), keys[numbers]))
    sizes = [block.shape[0] for block in word_blocks]
    words = stack(word_blocks, len(forms))
    word_keys, word_features = _features_of(forms)
    word_counts = _document_counts(words, word_features, groups)
    pair_keys, pair_frequency = np.unique(
        np.concatenate([keys for _, keys in pair_lists]), return_counts=True
    )
    word_frequency = word_counts.sum(axis=0).astype(np.intp)
    is_small = sum(sizes) <= _MOST_EXAMPLES_WITH_SINGLES
    is_terse = words.nnz <= _MOST_WORDS_WITH_SINGLES * sum(sizes)
    least = max(min_examples, 1 if is_small or is_terse else 2)
    least = _least_frequency(np.r_[word_frequency, pair_frequency], labels, least)

    pair_keys = pair_keys[pair_frequency >= least]
    pair_index = Index(pair_keys)
    pair_blocks = []
    for size, (owners, keys) in zip(sizes, pair_lists, strict=True):
        found, columns = pair_index.find(keys)
        pair_blocks.append(incidence(owners[found], columns, (size, len(pair_keys))))
    pairs = stack(pair_blocks, len(pair_keys))
    is_kept = word_frequency >= least
    word_features = word_features[:, is_kept]
    is_useful: Mask = np.diff(word_features.indptr) > 0
    themselves = sparse.eye_array(len(pair_keys), dtype=np.float32, format="csr")
    return Corpus(
        sparse.hstack([words[:, is_useful], pairs], format="csr"),
        sparse.block_diag([word_features[is_useful], themselves], format="csr"),
        np.concatenate([word_keys[is_kept], pair_keys]),
        sparse.hstack([word_counts[:, is_kept], (groups.T @ pairs).tocsr()], format="csr"),
        least,
    )


def _features_of(forms: Forms) -> tuple[Keys, sparse.csr_array]:
    runs = list(forms.features())
    keys = distinct(np.concatenate([distinct(run.keys) for run in runs]))
    index = Index(keys)
    blocks = []
    for bounds, mentions in runs:
        columns = index.find(mentions)[1].astype(np.int32)
        cells = np.ones(len(columns), np.float32), columns, bounds.astype(np.int32)
        blocks.append(sparse.csr_array(cells, (len(bounds) - 1, len(keys))))
    return keys, stack(blocks, len(keys))


def _document_counts(
    units: sparse.csr_array, features: sparse.csr_array, groups: sparse.csr_array
) -> sparse.csr_array:
    """Multiplies the two factors out a slice at a time, with each group's documents together."""
    order = np.argsort(groups.indices, kind="stable")
    slices = []
    for start in range(0, len(order), _DOCUMENTS_AT_ONCE):
        documents = order[start : start + _DOCUMENTS_AT_ONCE]
        present = units[documents] @ features
        present.data[:] = 1
        slices.append(groups[documents].T.tocsr() @ present)
    # Summed once: a running total would be copied, ever larger, for each slice.
    row_groups = np.tile(np.arange(groups.shape[1]), len(slices))
    return one_hot(row_groups).T.tocsr() @ sparse.vstack(slices, format="csr")


def _least_frequency(frequencies: Indices, labels: int, least: int) -> int:
    room = min(_MOST_FEATURES, _MOST_WEIGHTS // labels)
    if len(frequencies) > room:
        least = max(least, int(np.partition(frequencies, -room - 1)[-room - 1]) + 1)
    return least
