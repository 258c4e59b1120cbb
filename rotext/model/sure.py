"""When a verdict is sure: by its label's cutoff, and for spam by what else the model knows."""

from collections.abc import Sequence
from itertools import compress

import numpy as np

from rotext.bayes.arrays import Mask
from rotext.bayes.bags import Bags
from rotext.bayes.spam_cutoff import USUAL_CUTOFF
from rotext.bayes.table import Scores
from rotext.document import Document
from rotext.model.fit import Fit
from rotext.model.mail_kinds import KINDS


class SureRule:
    def __init__(self, fit: Fit, spam_label: str | None, min_precision: float | None) -> None:
        self._fit = fit
        self._spam = spam = fit.labels.index(spam_label) if spam_label in fit.labels else None
        self.cutoffs = fit.method.cutoffs(spam, min_precision)
        own = 1.0 if spam is None else float(self.cutoffs[spam])
        self.gap_cutoffs = fit.gaps.above(own) if fit.gaps else {}
        self._copy_cutoff = own if min_precision or own >= 1 else min(own, USUAL_CUTOFF)

    def applied(self, documents: Sequence[Document], bags: Bags, scores: Scores) -> Mask:
        fit, best = self._fit, scores.scores.argmax(axis=1)
        trust = scores.trust[np.arange(len(best)), best] * scores.knows_a_word
        is_sure: Mask = trust > self.cutoffs[best]
        if not (is_spam := (best == self._spam) & (trust > self._copy_cutoff)).any():
            return is_sure
        if fit.gaps and self.gap_cutoffs:
            is_sure &= ~is_spam | (trust > fit.gaps.cutoffs_for(bags))
        if fit.known_spam and (is_doubted := is_spam & ~is_sure).any():
            is_sure |= fit.known_spam.copied_in(bags, is_doubted)
        is_sure[is_spam] &= ~self.have_good_senders(list(compress(documents, is_spam)))
        return is_sure

    def have_good_senders(self, documents: Sequence[Document]) -> Mask:
        senders = self._fit.senders
        return senders.sent(documents) if senders else np.zeros(len(documents), bool)

    def cutoffs_of_spam_kinds(self) -> dict[str, float]:
        """Those of the gaps that some of the model's spam is in."""
        met = compress(KINDS, self._fit.gaps.shares) if self._fit.gaps else ()
        return {kind: self.gap_cutoffs[kind] for kind in met if kind in self.gap_cutoffs}

    def gaps(self, bags: Bags | None = None) -> list[str]:
        """The kinds of these documents, or of the model's spam, that need more to be sure."""
        common = self._fit.gaps.common_in(bags) if self._fit.gaps else []
        return [kind for kind in common if kind in self.gap_cutoffs]
