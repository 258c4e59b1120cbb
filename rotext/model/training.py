"""Fits a method to a ledger's examples, less what would leak their labels."""

from collections.abc import Iterator, Sequence

import numpy as np

from rotext.bayes.bags import Bags, without_forms
from rotext.bayes.folds import leaders_of
from rotext.bayes.forms import Forms
from rotext.bayes.gated import Gated
from rotext.bayes.table import Method
from rotext.bayes.train_classic import train_classic
from rotext.bayes.train_gated import train_gated
from rotext.bayes.train_weighted import train_weighted
from rotext.model.leaks.banners import without_banner
from rotext.model.leaks.headers import leak_among
from rotext.model.leaks.latest import by_age
from rotext.model.leaks.marks import export_marks
from rotext.model.leaks.stamps import without_stamps
from rotext.model.ledger import Example, first_copies, unpacked
from rotext.model.settings import Settings
from rotext.model.sharing import Censor


def train_method(
    examples: Sequence[Example],
    labels: Sequence[str],
    spam: str | None,
    forms: Forms,
    settings: Settings,
    censor: Censor | None,
) -> Method | Gated:
    """The examples are in a random order."""
    numbers = {label: number for number, label in enumerate(labels)}
    truths = np.array([numbers[example.label] for example in examples])
    leaders = leaders_of(first_copies(examples), truths)
    least = censor.fewest_sources if censor else 1
    ages = by_age(examples)
    marks = export_marks(examples)
    unwanted = [
        leak_among(examples, spam, ages),
        marks.__contains__ if marks else None,
        censor.is_private if censor else None,
    ]
    # Spam is purged and mail is kept, so a mailbox does not show how much of each comes.
    is_sample = not spam

    def fitted(some: Sequence[Example]) -> Method | Gated:
        def batches() -> Iterator[Bags]:
            bags = unpacked(some, forms)
            for is_unwanted in filter(None, unwanted):
                bags = without_forms(bags, is_unwanted)
            return bags

        if settings.method == "classic":
            return train_classic(batches(), forms, truths, leaders, least, is_sample)
        if spam and len(labels) > 2:
            return train_gated(batches, forms, truths, leaders, least, numbers[spam])
        return train_weighted(batches(), forms, truths, leaders, least, is_sample).method

    examples = without_banner(examples, ages)
    if spam and (unstamped := without_stamps(examples, spam)) is not examples:
        method = fitted(unstamped)
        # Else the passage was no stamp, but what the label is about.
        if method.calibration.tells_apart(numbers[spam]):
            return method
    return fitted(examples)
