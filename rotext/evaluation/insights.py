"""Why a model answers as it does: its strongest words and its worst mistakes."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from random import Random
from typing import NamedTuple, Self

import numpy as np

from rotext.bayes.arrays import Floats, Indices
from rotext.document import Document, encodable
from rotext.evaluation.dataset import Dataset
from rotext.model.classifier import Classifier
from rotext.model.prediction import Explanation
from rotext.progress import track
from rotext.romanian import fold

_EXPLAINED, _LEAST_A_LABEL = 600, 10
_WORDS, _FORMS = 10, 6
_MISTAKES, _CAUSES = 10, 6
_SHOWN_CHARACTERS = 900


class Detail(IntEnum):
    """How much to explain. Of several folds, each has its mistakes, but one's words are enough."""

    NONE = 0
    MISTAKES = 1
    WORDS_TOO = 2


class Word(NamedTuple):
    lemma: str
    strength: float
    """The sum of its shares over the root of their number, so that weak, common words sink."""
    forms: list[str]


class Mistake(NamedTuple):
    lead: float
    """How far the guess was ahead of the next label."""
    id: str
    truth: str
    guess: str
    probability: float
    sure: bool
    pieces: list[tuple[str, float]]
    """The start of the text, each piece with its pull from the true label to the guess."""
    causes: list[str]
    """The words and header features that pulled hardest."""


@dataclass(frozen=True)
class Insights:
    words: dict[str, list[Word]] = field(default_factory=dict)
    mistakes: list[Mistake] = field(default_factory=list)

    @classmethod
    def of(
        cls,
        model: Classifier,
        dataset: Dataset,
        tested: Indices,
        guesses: Indices,
        leads: Floats,
        detail: Detail,
    ) -> Self:
        if not detail:
            return cls()
        wrong = np.flatnonzero(guesses != dataset.truths[tested])
        _, distinct = np.unique(dataset.groups[tested[wrong]], return_index=True)
        worst = sorted(wrong[distinct], key=lambda row: -leads[row])[:_MISTAKES]
        mistakes = [_mistake(model, dataset, tested[row], float(leads[row])) for row in worst]
        return cls(_strongest_words(model, dataset) if detail is Detail.WORDS_TOO else {}, mistakes)

    @classmethod
    def pooled(cls, folds: Sequence[Self]) -> Self:
        mistakes = sorted((mistake for fold in folds for mistake in fold.mistakes), reverse=True)
        return cls(folds[0].words, mistakes[:_MISTAKES])


def _strongest_words(model: Classifier, dataset: Dataset) -> dict[str, list[Word]]:
    sample_size = max(_LEAST_A_LABEL, _EXPLAINED // len(model.labels))
    words = {}
    for label in track(model.labels, "Finding the strongest words", len(model.labels)):
        own = np.flatnonzero(dataset.truths == dataset.number_of(label))
        distinct = list(dict(zip(dataset.groups[own], dataset.take(own), strict=True)).values())
        sample = Random(0).sample(distinct, min(sample_size, len(distinct)))
        if found := _gathered(model.explain(document, label) for document in sample):
            words[label] = found
    return words


def _gathered(explanations: Iterator[Explanation]) -> list[Word]:
    totals: dict[str, float] = defaultdict(float)
    lemmas: dict[str, Counter[str]] = defaultdict(Counter)
    forms: dict[str, Counter[str]] = defaultdict(Counter)
    for explanation in explanations:
        for share in explanation.shares:
            if share.kind == "word":
                totals[key := fold(share.lemma)] += share.share
                lemmas[key][share.lemma] += 1
                forms[key][share.form.lower()] += 1
    strengths = {key: total / lemmas[key].total() ** 0.5 for key, total in totals.items()}
    return [
        Word(
            lemmas[key].most_common(1)[0][0],
            strengths[key],
            [form for form, _ in forms[key].most_common(_FORMS)],
        )
        for key in sorted(strengths, key=strengths.__getitem__, reverse=True)[:_WORDS]
        if strengths[key] > 0
    ]


def _mistake(model: Classifier, dataset: Dataset, index: int, lead: float) -> Mistake:
    document, truth = dataset.documents[index], dataset.labels[dataset.truths[index]]
    wrong = model.explain(document)
    pulls = {(share.form, share.kind): share.share for share in wrong.shares}
    tokens = wrong.tokens
    if truth in model.labels:
        right = model.explain(document, truth)
        for share in right.shares:
            pulls[share.form, share.kind] = pulls.get((share.form, share.kind), 0) - share.share
        tokens = [(text, a - b) for (text, a), (_, b) in zip(tokens, right.tokens, strict=True)]
    causes = sorted(pulls, key=pulls.__getitem__, reverse=True)[:_CAUSES]
    return Mistake(
        lead,
        document.id,
        truth,
        wrong.label,
        wrong.prediction.probability,
        wrong.prediction.sure,
        list(_pieces(document, tokens)),
        [form for form, kind in causes if pulls[form, kind] > 0],
    )


def _pieces(document: Document, tokens: list[tuple[str, float]]) -> Iterator[tuple[str, float]]:
    """The tokens with the spaces between them put back."""
    content = encodable(document.content)
    room, position = _SHOWN_CHARACTERS, 0
    for text, pull in tokens:
        if room <= 0:
            yield " …", 0
            return
        start = content.find(text, position)
        if position and start > position:
            yield "\n" if "\n" in content[position:start] else " ", 0
        yield text[:_SHOWN_CHARACTERS], pull
        room, position = room - len(text) - 1, start + len(text)
