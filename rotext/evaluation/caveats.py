"""What a reader must know of the data before trusting its figures."""

from collections.abc import Collection, Iterator, Sequence

import numpy as np

from rotext.evaluation.dataset import Dataset
from rotext.evaluation.results import Metrics, Plan, SureVerdicts
from rotext.evaluation.splits import Split
from rotext.evaluation.wording import listed, percent, unpromised
from rotext.model.gaps import gap_note

# A share that is tested is worth a word if it is so many times off the one asked for.
_FAR_OFF = 2
_MANY_ALIKE, _NOTABLE_SHARE = 50, 0.1


def of_copies(dataset: Dataset, splits: Sequence[Split], plan: Plan) -> Iterator[str]:
    is_given = plan.kind in ("test", "model")
    groups = dataset.groups[splits[0].test] if is_given else dataset.groups
    if repeats := len(groups) - len(np.unique(groups)):
        where = "each count in the test" if is_given else "stay on one side of each split"
        yield f"duplicates, which {where}: {repeats}"
    labelled, _ = dataset.distinct
    if conflicts := np.count_nonzero(np.bincount(labelled) > 1):
        yield f"texts that stand under two labels, and so cannot all be right: {conflicts}"


def of_numbered_copies(dataset: Dataset) -> Iterator[str]:
    """Only the user knows whether they are one row under several ids, or a form that recurs."""
    _, firsts = np.unique(dataset.groups, return_index=True)
    texts = (each.content.encode(errors="replace") for each in dataset.take(firsts))
    alike = len(firsts) - len({hash(text.translate(None, b"0123456789")) for text in texts})
    if alike >= max(_MANY_ALIKE, _NOTABLE_SHARE * len(firsts)):
        yield (
            f"examples that differ from another only in numbers: {alike}; if those are ids "
            "of the same text, take them out, or the figures are too high"
        )


def of_dates(dataset: Dataset, split: Split, share: float) -> Iterator[str]:
    if undated := sum(document.date is None for document in dataset.documents):
        yield f"examples with no date, which count as the oldest: {undated}"
    tested = len(split.test) / len(dataset.documents)
    if len(split.test) > 1 and not share / _FAR_OFF <= tested <= share * _FAR_OFF:
        yield f"{percent(tested)} of the examples are tested, as those of one date stay together"


def of_labels(unknown: Sequence[str], untested: Collection[str]) -> Iterator[str]:
    if unknown:
        yield f"labels that were not learned and count as mistakes: {listed(unknown)}"
    if untested:
        yield f"labels with no example to test on: {listed(sorted(untested))}"


def of_overlap(overlap: int | None, tested: int, where: str) -> Iterator[str]:
    if overlap is None:
        yield "a scoring-only model cannot tell whether it learned the test examples"
    elif overlap:
        yield (
            f"{overlap} of {tested} test examples {where}, which flatters the figures; "
            "test on new examples"
        )


def of_results(metrics: Metrics) -> Iterator[str]:
    commonest = max(metrics.labels, key=lambda label: metrics.labels[label].support)
    if metrics.accuracy <= (share := metrics.labels[commonest].support / metrics.examples) < 1:
        yield (
            f"always answering {commonest!r} would be right at least as often ({percent(share)}); "
            "go by each label's figures, and check that the labels follow from the texts"
        )
    yield from _of_precision(metrics.sure)
    yield from map(gap_note, metrics.sure.gaps)


def _of_precision(sure: SureVerdicts) -> Iterator[str]:
    if not (asked := sure.min_precision):
        return
    if sure.never:
        yield unpromised(asked, sure.never)
    if sure.precision is not None and sure.precision_interval[1] < asked:
        yield (
            f"only {percent(sure.precision)} of the sure verdicts are right, where {asked:g} was "
            "asked; the test examples differ from the training data, so train on more like them"
        )
