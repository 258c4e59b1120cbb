"""Changes to a stored model: corrections, forgetting and refits, safe among many processes."""

import sys
import time
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import batched, filterfalse
from typing import NamedTuple

from rotext.batching import grouped
from rotext.errors import ModelError, UsageError, quote_names
from rotext.model.fit import Fit
from rotext.model.ledger import DAY, Example, refuse_too_many
from rotext.model.records import Records, State
from rotext.model.scorer import Scorer
from rotext.model.settings import Settings
from rotext.model.store import Store
from rotext.sources.labels import Spellings

# Once this share of the ledger is new, a refit is due, and beats a step for each example.
_DUE = 0.05
_FEWEST_DOUBLED = 4
# A call that gives over this share of the ledger, or over this many, brings training data.
_BULK, _MOST_CORRECTIONS = 0.2, 1000
# So many at a time are corrections in a model of any size, and never a slip.
_FEW = 20
_NEARLY_ALL = 0.9
_QUICK_BYTES = 5_000_000
_STEPS_AT_ONCE = 100
_READ_AT_ONCE = 2000


class Changes(NamedTuple):
    """What became of the documents given to `learn` or `forget`."""

    learned: int = 0
    moved: int = 0
    forgotten: int = 0
    unchanged: int = 0


@dataclass
class _Edit:
    records: Records
    state: State
    fit: Fit | None


class Keeper:
    """Holds a store's latest fit, so that it is read again only when someone has changed it."""

    def __init__(self, store: Store) -> None:
        self.store = store
        self.current: tuple[State, Fit | None]
        with store.transaction() as records:
            state = records.state()
            self.current = state, records.fit(state)

    def refresh(self) -> None:
        with self.store.transaction() as records:
            self.current = self._latest(records)

    def learn(self, examples: Sequence[Example]) -> Changes:
        with self.store.transaction() as records:
            known = records.label_counts()
            _check_new_labels(known, examples)
            new, size = set(_news(records, known, examples)), sum(known.values())
            _check_labels_left(known, examples, filter(None, map(records.label_of, new)))
        most_steps = max(_FEW, _DUE * (size + len(new)))
        are_corrections = len(new) <= max(_FEW, min(_BULK * size, _MOST_CORRECTIONS))
        corrections = new if are_corrections else set()
        changes = self._enter(examples, step=len(new) <= most_steps)
        # Known examples count here, so that a run that was killed before its refit can be repeated.
        if len(examples) > most_steps and self.is_due():
            self.refit(corrections)
        elif changes.unchanged < len(examples):
            self._refit_if_quick(corrections)
        if changes.unchanged and len(examples) <= _FEW:
            again = self._teach_again([each for each in examples if each.digest not in new])
            return changes._replace(
                learned=changes.learned + again, unchanged=changes.unchanged - again
            )
        return changes

    def forget(self, digests: Collection[bytes]) -> Changes:
        with self._editing() as edit:
            forgotten = _withdraw(edit, digests)
            edit.state.forgotten += forgotten
        if forgotten:
            self._refit_if_quick()
        return Changes(forgotten=forgotten, unchanged=len(digests) - forgotten)

    def expire(self, keep: int | None, max_age: float | None) -> int:
        before = -sys.maxsize if max_age is None else time.time() - float(max_age) * DAY
        most = sys.maxsize if keep is None else min(int(keep), sys.maxsize)
        with self._editing() as edit:
            expired = edit.records.expire(before, most)
            if expired and len(edit.records.label_counts()) < 2:
                raise UsageError(
                    "that would leave fewer than two labels, so nothing was expired; keep more"
                )
            edit.state.forgotten += expired
        return expired

    def labels_of(self, digests: Iterable[bytes]) -> dict[bytes, str]:
        """Of those that the ledger holds."""
        with self.store.transaction() as records:
            return {digest: label for digest in digests if (label := records.label_of(digest))}

    def label_counts(self) -> dict[str, int]:
        with self.store.transaction() as records:
            return records.label_counts()

    def unfitted(self) -> int:
        """How many changes the last full fit has not seen."""
        with self.store.transaction() as records:
            state = records.state()
            return sum(records.label_counts(state.fitted_through).values()) + state.forgotten

    def is_due(self) -> bool:
        with self.store.transaction() as records:
            state = records.state()
            new, sizes = records.label_counts(state.fitted_through), records.label_counts()
        # Steps teach a young label little more than its own examples.
        has_doubled = any(new[label] > max(_FEWEST_DOUBLED, sizes[label] / 2) for label in new)
        is_much_new = sum(new.values()) > _DUE * sum(sizes.values())
        return bool(state.forgotten) or has_doubled or is_much_new

    def refit(self, insist_on: Collection[bytes] = ()) -> None:
        """Fits without a lock, then takes a step for each example that came in the meantime."""
        while True:
            self.refresh()
            before = self.current[0]
            examples, last_id = self.ledger()
            fit = Fit.train(examples, before.settings)
            # A refit may outvote the very correction that set it off.
            corrections = [example for example in examples if example.digest in insist_on]
            fit = _taught(fit, _mistaken(fit, corrections, before.settings), before.settings)
            with self._editing() as edit:
                state = edit.state
                if (state.origin, state.refits) != (before.origin, before.refits):
                    # Another process has refitted or retrained it, and may have seen more.
                    if state.fitted_through >= last_id and not state.forgotten:
                        return
                    continue
                if edit.records.last_id() < last_id or state.forgotten < before.forgotten:
                    continue  # A backup was restored.
                late, _ = edit.records.examples_after(last_id)
                if late and not fit:
                    continue
                edit.fit = _taught(fit, late, state.settings)
                state.refits += 1
                state.fitted_through = last_id
                state.forgotten -= before.forgotten
                return

    def ledger(self) -> tuple[list[Example], int]:
        """Every example, and the last id. Short reads keep no writer, and so no mail, waiting."""
        self.require_ledger(self.current[0])
        examples: dict[bytes, Example] = {}
        last_id = 0
        while True:
            with self.store.transaction() as records:
                page, last_id = records.examples_after(last_id, _READ_AT_ONCE)
            if not page:
                return list(examples.values()), last_id
            examples.update((example.digest, example) for example in page)

    def require_ledger(self, state: State) -> None:
        if state.examples is not None:
            raise ModelError(
                f"{self.store.name} is a scoring-only model, with no ledger of "
                "examples; use the model that it came from, or train your own"
            )

    def _enter(self, examples: Sequence[Example], step: bool) -> Changes:
        at_once = _STEPS_AT_ONCE if step else len(examples)
        entered = moved = 0
        for run in batched(examples, at_once, strict=False):
            with self._editing() as edit:
                known = edit.records.label_counts()
                news = _news(edit.records, known, run)
                moved += _withdraw(edit, news)
                entered += len(news)
                edit.records.add(news.values())
                if step:
                    edit.fit = _taught(edit.fit, news.values(), edit.state.settings)
        return Changes(learned=entered - moved, moved=moved, unchanged=len(examples) - entered)

    def _teach_again(self, known: Sequence[Example]) -> int:
        """Takes a step for each that the ledger has right, and the fit wrong. Returns how many."""
        with self._editing() as edit:
            spelt = _spelt_as(edit.state.labels, known)
            mistaken = _mistaken(edit.fit, spelt, edit.state.settings)
            fit = _taught(edit.fit, mistaken, edit.state.settings)
            # Two that contradict each other would take turns.
            if not mistaken or len(_mistaken(fit, spelt, edit.state.settings)) >= len(mistaken):
                return 0
            edit.fit = fit
        return len(mistaken)

    def _refit_if_quick(self, insist_on: Collection[bytes] = ()) -> None:
        with self.store.transaction() as records:
            is_quick = records.size() <= _QUICK_BYTES
            is_first = not records.state().labels and len(records.label_counts()) > 1
        if is_first or (is_quick and self.is_due()):
            self.refit(insist_on)

    def _latest(self, records: Records) -> tuple[State, Fit | None]:
        state, (known, fit) = records.state(), self.current
        return state, fit if state.revision == known.revision else records.fit(state)

    @contextmanager
    def _editing(self) -> Iterator[_Edit]:
        self.require_ledger(self.current[0])
        with self.store.transaction(write=True) as records:
            state, fit = self._latest(records)
            self.require_ledger(state)
            yield (edit := _Edit(records, state, fit))
            # A mistyped label must stop being given as soon as its example is put right.
            for label in filterfalse(records.has_label, edit.fit.labels if edit.fit else ()):
                edit.fit = edit.fit and edit.fit.without_label(label)
            if edit.fit is not fit:
                records.set_fit(state, edit.fit)
                records.shrink()
            if state != records.state():
                records.set_state(state)
        self.current = state, edit.fit


def _news(
    records: Records, known: Collection[str], examples: Iterable[Example]
) -> dict[bytes, Example]:
    """Those that the ledger lacks or has under another label."""
    spelt = {example.digest: example for example in _spelt_as(known, examples)}
    return {digest: e for digest, e in spelt.items() if records.label_of(digest) != e.label}


def _spelt_as(known: Collection[str], examples: Iterable[Example]) -> list[Example]:
    labels = Spellings(known)
    return [example._replace(label=labels[example.label]) for example in examples]


def _check_new_labels(known: Collection[str], examples: Iterable[Example]) -> None:
    spellings = Spellings(known)
    if new := {spellings[example.label] for example in examples} - set(known):
        refuse_too_many([*known, *new])


def _check_labels_left(
    known: Mapping[str, int], examples: Iterable[Example], old_labels: Iterable[str]
) -> None:
    """A whole account under one label, or labels that are swapped, would undo the training."""
    moved, given = Counter(old_labels), {example.label for example in examples}
    emptied = {old for old in moved if moved[old] >= _NEARLY_ALL * known[old]}
    left = len({*known, *given} - emptied)
    is_lumped = len(given) == 1 and left < max(2, len(known) - 1)
    if moved.total() > _FEW and emptied and (is_lumped or 1 < len(emptied) == len(known)):
        raise UsageError(
            f"that would take nearly all examples from {quote_names(sorted(emptied))}, so nothing "
            "was learned; check the input and its labels, or train a new model"
        )


def _withdraw(edit: _Edit, digests: Iterable[bytes]) -> int:
    """Returns how many of them the ledger held."""
    by_label = grouped(filter(None, map(edit.records.remove, digests)), lambda old: old.label)
    for label, examples in by_label.items():
        if edit.fit and label in edit.fit.labels:
            edit.fit = edit.fit.unlearn(examples, label, edit.state.settings)
    return sum(map(len, by_label.values()))


def _taught(fit: Fit | None, examples: Iterable[Example], settings: Settings) -> Fit | None:
    for example in examples:
        fit = fit and fit.learn(example, settings)
    return fit


def _mistaken(fit: Fit | None, learned: Sequence[Example], settings: Settings) -> list[Example]:
    """Those that a step can mend. Under `classic` it would count them twice."""
    if not fit or not learned or settings.method != "weighted":
        return []
    best = Scorer(fit, settings).best_labels(learned)
    return [each for each, label in zip(learned, best, strict=True) if label != each.label]
