"""The classifier as programs see it."""

import copy
import logging
import os
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any, NamedTuple, Self, Unpack

from rotext.bayes.keys import Kind, kinds_of
from rotext.errors import InputError, ModelError, UsageError, quote_names
from rotext.model.analyzers import make_analyzer
from rotext.model.fit import Fit
from rotext.model.gaps import gap_note
from rotext.model.given import Data, Given, as_document, as_item, as_items, labelled
from rotext.model.learning import Changes, Keeper
from rotext.model.ledger import Example
from rotext.model.packing import digest_of
from rotext.model.prediction import Explanation, Prediction
from rotext.model.records import State
from rotext.model.scorer import Scorer
from rotext.model.settings import Options, Settings
from rotext.model.store import FORMAT, Store
from rotext.paths import bundled, from_home
from rotext.sources.labels import among, spam_among

log = logging.getLogger(__name__)


class Export(NamedTuple):
    classifier: Classifier
    agreement: float
    """The share of the original's examples on which the two give the same label."""


class Classifier:
    """A model: empty from `Classifier()`, or from `train` or `load`.

    Once a model has a file, `learn`, `forget` and `refit` change that file at once.

    >>> model = Classifier.train([("Cumpărați acum!", "spam"), ("Raportul e gata", "ham")])
    >>> model.classify("cumpara").label
    'spam'
    """

    def __init__(self, **options: Unpack[Options]) -> None:
        self._open(Store.new(State(Settings(**options))))

    @classmethod
    def train(cls, data: Data, *, workers: int = 1, **options: Unpack[Options]) -> Self:
        """Repeats count once. Contradictions are left out, and so is mail not yet filed."""
        from rotext.model.selection import select_examples

        examples, settings = select_examples(labelled(data), Settings(**options), workers)
        if settings.spam_label:
            _named(settings.spam_label, sorted({example.label for example in examples}))
        model = cls._holding(State(settings), Fit.train(examples, settings), examples)
        _note(model.gaps)
        return model

    @classmethod
    def load(cls, path: str | os.PathLike[str], min_precision: float | None = None) -> Self:
        """Opens a model file. `min_precision` stands in for the one that it was trained with."""
        return cls.__new__(cls)._open(Store(Path(from_home(path))), min_precision)

    @classmethod
    def starter(cls, min_precision: float | None = None) -> Self:
        """The spam model that ships with rotext. It knows only model-written mail."""
        return cls.load(bundled("models") / "starter.rotext", min_precision)

    def save(self, path: str | os.PathLike[str], overwrite: bool = False) -> None:
        """A model that has no file yet moves into this one; any other is copied there."""
        from rotext.model.saving import save

        path = Path(from_home(path))
        if self.path and path.exists() and path.samefile(self.path):
            return
        with (store := self._keeper.store).being_saved(path):
            save(store, path, overwrite, is_private=self.has_ledger)

    def classify(self, document: Given) -> Prediction:
        return self._scorer().predict(as_item(document))

    def classify_many(self, documents: Iterable[Given], workers: int = 1) -> Iterator[Prediction]:
        """Streams a prediction for each document, in order. Workers start on large input only."""
        return self._scorer().predict_many(as_items(documents), workers)

    def explain(self, document: Given, label: str | None = None) -> Explanation:
        """Takes apart the score of `label`, by default the best one."""
        if (loaded := as_document(document)).error:
            raise InputError(f"{loaded.id or 'the mail'} cannot be read: {loaded.error}")
        return self._scorer().explain(loaded, label and _named(label, self.labels))

    def learn(self, document: Given, label: str) -> Changes:
        """Takes effect at once. A known document is moved, or taught again if it is mistaken."""
        if (loaded := as_document(document)).is_empty:
            raise InputError(f"{loaded.id or 'the document'} is empty; give a text or a whole mail")
        if loaded.content in self.labels and label not in self.labels:
            raise UsageError(f"{loaded.content!r} is a label; give the document first")
        return self.learn_many([(loaded, label)])

    def learn_many(self, data: Data, workers: int = 1) -> Changes:
        """Reads all the data first, so that bad input changes nothing."""
        from rotext.model.lessons import select_lessons

        self.refresh()  # The file may have been trained anew, with another analyzer.
        self._keeper.require_ledger(self._state)
        lessons = select_lessons(labelled(data), self._keeper, workers)
        changes = self._keeper.learn(lessons)
        spam = self.spam_label
        if spams := [lesson for lesson in lessons if lesson.label == spam]:
            _note(self._scorer().gaps_of(spams))
        return changes

    def forget(self, document: Given) -> Changes:
        """Its last trace goes with the next refit, which a small model does at once."""
        return self.forget_many([document])

    def forget_many(self, documents: Iterable[Given]) -> Changes:
        return self._keeper.forget(set(self._digests(documents)))

    def learned_labels(self, documents: Iterable[Given]) -> list[str | None]:
        """The label that each document was learned under, if the ledger holds it."""
        digests = list(self._digests(documents))
        return list(map(self._keeper.labels_of(digests).get, digests))

    def refit(self) -> None:
        """Makes the model what `train` would make of its ledger. Scoring and learning go on."""
        self._keeper.refit()
        _note(self.gaps)

    def expire(self, keep: int | None = None, max_age: float | None = None) -> int:
        """Forgets all but each label's `keep` newest, and what is over `max_age` days old."""
        return self._keeper.expire(keep, max_age)

    def refresh(self) -> None:
        """Picks up what other processes have done to the file. Cheap if they did nothing."""
        self._keeper.refresh()

    def scoring_only(self) -> Self:
        """A copy with the same scores and no ledger."""
        return self._scoring_copy(self.settings)

    def without_min_precision(self) -> Self:
        """A scoring-only copy that is sure by the default rule, to see what the precision costs."""
        return self._scoring_copy(replace(self.settings, min_precision=None))

    def export(self) -> Export:
        """A scoring-only model to share: no addresses, and nothing that only a few wrote."""
        from rotext.model.sharing import Censor

        self.refresh()
        examples, _ = self._keeper.ledger()
        original = self._scorer().best_labels(examples)
        fit = Fit.train(examples, self.settings, Censor(examples))
        if not fit or Kind.TERM not in kinds_of(fit.method.keys):
            raise ModelError("too few senders or texts share any word for an export; learn more")
        exported = Scorer(fit, self.settings).best_labels(examples)
        same = sum(map(str.__eq__, original, exported, strict=True))
        counts = dict(sorted(Counter(example.label for example in examples).items()))
        return Export(self._holding(State(self.settings, counts), fit), same / len(examples))

    def info(self) -> dict[str, Any]:
        """What `rotext info --format json` prints."""
        with self._keeper.store.transaction() as records:
            examples, size = self._state.examples or records.label_counts(), records.size()
        fit = self._keeper.current[1]
        return {
            "labels": examples,
            **asdict(self.settings),
            "pieces": self.settings.uses_pieces,
            "spam_label": self.spam_label,
            "features": len(fit.method.keys) if fit else 0,
            "sure_above": self.sure_above,
            "spam_sure_above": self._scorer().sure.cutoffs_of_spam_kinds() if fit else {},
            "coverage": fit.method.calibration.coverage(self._scorer().sure.cutoffs) if fit else 0,
            "scoring_only": not self.has_ledger,
            "unfitted_changes": self._keeper.unfitted(),
            "refit_due": self.refit_due,
            "format": FORMAT,
            "bytes": size,
        }

    @property
    def labels(self) -> tuple[str, ...]:
        """The labels that it can give: none until it has examples of two."""
        return tuple(self._state.labels)

    @property
    def spam_label(self) -> str | None:
        return spam_among(self.labels, self.settings.spam_label)

    @property
    def sure_above(self) -> dict[str, float]:
        """The calibrated probability above which each label is sure; 1 if it never is."""
        cutoffs = self._scorer().sure.cutoffs.tolist() if self.labels else []
        return dict(zip(self.labels, cutoffs, strict=True))

    @property
    def gaps(self) -> list[str]:
        """The kinds, such as "in English", of which it has seen much spam and little good mail."""
        return self._scorer().sure.gaps() if self.spam_label else []

    @property
    def settings(self) -> Settings:
        stored = self._state.settings
        if self._min_precision is None:
            return stored
        return replace(stored, min_precision=self._min_precision)

    @property
    def path(self) -> Path | None:
        return self._keeper.store.path

    @property
    def has_ledger(self) -> bool:
        return self._state.examples is None

    @property
    def refit_due(self) -> bool:
        return self._keeper.is_due()

    def __repr__(self) -> str:
        place = f"at {self.path}" if self.path else "in memory"
        return f"<rotext.Classifier of [{quote_names(self.labels)}], {place}>"

    def __copy__(self) -> Self:
        return copy.deepcopy(self)

    def __getstate__(self) -> tuple[Store, float | None]:
        """A copy lives in memory, and leaves the original's file alone."""
        return self._keeper.store, self._min_precision

    def __setstate__(self, state: tuple[Store, float | None]) -> None:
        self._open(*state)

    def _open(self, store: Store, min_precision: float | None = None) -> Self:
        self._keeper = Keeper(store)
        self._min_precision = Settings(min_precision=min_precision).min_precision
        self._cached: tuple[Settings, Scorer] | None = None
        return self

    @classmethod
    def _holding(cls, state: State, fit: Fit | None, examples: Iterable[Example] = ()) -> Self:
        store = Store.new(state)
        with store.transaction(write=True) as records:
            records.add(examples)
            records.set_fit(state, fit)
            state.fitted_through = records.count()
            state.origin = os.urandom(8).hex() if state.fitted_through else state.revision
            records.set_state(state)
        return cls.__new__(cls)._open(store)

    def _scoring_copy(self, settings: Settings) -> Self:
        return self._holding(State(settings, self.info()["labels"]), self._scorer().fit)

    @property
    def _state(self) -> State:
        return self._keeper.current[0]

    def _scorer(self) -> Scorer:
        state, fit = self._keeper.current
        if not fit:
            raise ModelError(
                f"{self._keeper.store.name} knows fewer than two labels; "
                "learn examples of a second label"
            )
        cached = self._cached
        if not cached or cached[1].fit is not fit or cached[0] != state.settings:
            self._cached = cached = state.settings, Scorer(fit, self.settings, self.spam_label)
        return cached[1]

    def _digests(self, documents: Iterable[Given]) -> Iterator[bytes]:
        self.refresh()
        analyzer = make_analyzer(self.settings.analyzer)
        return (digest_of(as_document(item), analyzer) for item in as_items(documents))


def _note(gaps: list[str]) -> None:
    for kind in gaps:
        log.warning(gap_note(kind))


def _named(wanted: str, labels: Sequence[str]) -> str:
    if not (found := among(labels, [wanted])):
        raise UsageError(f"there is no label {wanted!r}; use one of {', '.join(labels)}")
    return found[0]
