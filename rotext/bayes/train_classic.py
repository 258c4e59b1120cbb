"""Counts the words of a corpus by label."""

from collections.abc import Iterable

import numpy as np

from rotext.bayes.arrays import Indices, distinct
from rotext.bayes.bags import Bags
from rotext.bayes.classic import Classic, damped, label_totals, log_ratios
from rotext.bayes.folds import assign_folds
from rotext.bayes.forms import Forms
from rotext.bayes.keys import Kind, kinds_of
from rotext.bayes.matrices import incidence, one_hot, stack
from rotext.bayes.train_calibration import train_calibration

_USUAL_SLOPE = 2.0


def train_classic(
    batches: Iterable[Bags],
    forms: Forms,
    labels: Indices,
    leaders: Indices,
    min_examples: int,
    is_sample: bool,
) -> Classic:
    by_form = [incidence(b.word_documents, b.words, (b.size, len(forms))) for b in batches]
    terms = forms.terms()
    words = np.flatnonzero(kinds_of(terms) == Kind.TERM)
    keys = distinct(terms[words])
    term_of_form = incidence(words, keys.searchsorted(terms[words]), (len(terms), len(keys)))
    occurrences = (stack(by_form, len(terms)) @ term_of_form).astype(np.int32)
    is_kept = np.bincount(occurrences.indices, minlength=len(keys)) >= min_examples
    occurrences = occurrences[:, is_kept]

    membership = one_hot(labels).astype(np.int32)
    counts = (occurrences.T @ membership).toarray()
    margins = np.zeros(membership.shape)
    folds, is_evidence = assign_folds(labels, leaders)
    for fold in np.unique(folds):
        held = occurrences[folds == fold]
        rest = counts - (held.T @ membership[folds == fold]).toarray()
        is_known = rest.any(axis=1)
        held, rest = held[:, is_known], rest[is_known]
        evidence = held @ log_ratios(rest, label_totals(rest))
        margins[folds == fold] = damped(evidence, held.sum(axis=1)[:, None])
    calibration = train_calibration(
        margins[is_evidence], labels[is_evidence], _USUAL_SLOPE, is_sample
    )
    return Classic(keys[is_kept], counts, calibration)
