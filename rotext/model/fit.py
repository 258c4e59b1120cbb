"""Everything that scoring needs, and how a ledger's examples become it."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Self

import numpy as np

from rotext.bayes.bags import Bags, without_forms
from rotext.bayes.gated import Gated
from rotext.bayes.table import Method
from rotext.model.glossary import Glossary
from rotext.model.ledger import Example, batched_bags, first_copies
from rotext.model.reader import Reader, trait_form
from rotext.model.settings import Settings
from rotext.progress import working
from rotext.sources.labels import spam_among
from rotext.sources.mail.traits import LIST, SENDER

if TYPE_CHECKING:
    from rotext.model.sharing import Censor


@dataclass(frozen=True)
class Fit:
    labels: tuple[str, ...]
    method: Method | Gated
    glossary: Glossary

    @classmethod
    def train(
        cls, examples: Iterable[Example], settings: Settings, censor: Censor | None = None
    ) -> Self | None:
        """None if there are not yet two labels. The order of the examples does not matter."""
        from rotext.bayes.folds import leaders_of
        from rotext.bayes.train_classic import train_classic
        from rotext.bayes.train_gated import train_gated
        from rotext.bayes.train_weighted import train_weighted
        from rotext.model.banners import without_banner
        from rotext.model.header_leaks import leak_among
        from rotext.model.latest import by_age

        ordered = sorted(examples, key=lambda example: example.digest)
        labels = sorted({example.label for example in ordered})
        if len(labels) < 2:
            return None
        numbers = {label: number for number, label in enumerate(labels)}
        truths = np.array([numbers[example.label] for example in ordered])
        leaders = leaders_of(first_copies(ordered), truths)
        reader = Reader(settings, Glossary(), keep_meanings=True)
        forms, least = reader.forms, censor.fewest_sources if censor else 1

        spam = spam_among(labels, settings.spam_label)
        ages = by_age(ordered)
        is_leak, cleaned = leak_among(ordered, spam, ages), without_banner(ordered, ages)

        def batches() -> Iterator[Bags]:
            bags: Iterator[Bags] = (Bags.unpack(forms, batch) for batch in batched_bags(cleaned))
            if is_leak:
                bags = without_forms(bags, is_leak)
            return without_forms(bags, censor.is_private) if censor else bags

        # Spam is purged and mail is kept, so a mailbox does not show how much of each comes.
        is_sample = not spam
        method: Method | Gated
        with working("Fitting"):
            if settings.method == "classic":
                method = train_classic(batches(), forms, truths, leaders, least, is_sample)
            elif spam and len(labels) > 2:
                method = train_gated(batches, forms, truths, leaders, least, numbers[spam])
            else:
                method = train_weighted(batches(), forms, truths, leaders, least, is_sample).method
        meanings = reader.meanings.new
        if censor:
            meanings = {form: meanings[form] for form in filter(censor.may_name, meanings)}
        return cls(tuple(labels), method, Glossary().extended(meanings))

    def learn(self, example: Example, settings: Settings) -> Self:
        fit = self
        if example.label not in self.labels:
            labels = (*self.labels, example.label)
            fit = replace(self, labels=labels, method=self.method.with_label())
        reader = Reader(settings, self.glossary, keep_meanings=True)
        bags = Bags.unpack(reader.forms, [example.bag])
        # Spam comes through lists that are wanted, and must not take their footers along.
        is_spam = example.label == spam_among(fit.labels, settings.spam_label)
        sources = tuple(map(trait_form, [SENDER] if is_spam else [SENDER, LIST]))
        is_source = np.array([form.startswith(sources) for form in bags.forms])
        method = fit.method.learn(bags, fit.labels.index(example.label), is_source)
        if method is self.method:
            return self
        return replace(fit, method=method, glossary=self.glossary.extended(reader.meanings.new))

    def unlearn(self, examples: Iterable[Example], label: str, settings: Settings) -> Self:
        method, forms = self.method, Reader(settings, self.glossary).forms
        for batch in batched_bags(examples):
            method = method.unlearn(Bags.unpack(forms, batch), self.labels.index(label))
        return self if method is self.method else replace(self, method=method)

    def without_label(self, label: str) -> Self:
        """The last two labels stay until a refit."""
        if len(self.labels) <= 2:
            return self
        labels = tuple(kept for kept in self.labels if kept != label)
        return replace(
            self, labels=labels, method=self.method.without_label(self.labels.index(label))
        )
