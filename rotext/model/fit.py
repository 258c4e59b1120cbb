"""Everything that scoring needs, and how a ledger's examples become it."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Self

from rotext.bayes.bags import Bags
from rotext.bayes.gated import Gated
from rotext.bayes.table import Lesson, Method
from rotext.model.gaps import Gaps
from rotext.model.glossary import Glossary
from rotext.model.known_spam import KnownSpam
from rotext.model.ledger import Example, spam_and_rest, unpacked
from rotext.model.reader import Reader, trait_form
from rotext.model.senders import GoodSenders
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
    gaps: Gaps | None = None
    senders: GoodSenders | None = None
    known_spam: KnownSpam | None = None

    @classmethod
    def train(
        cls, examples: Iterable[Example], settings: Settings, censor: Censor | None = None
    ) -> Self | None:
        """None if there are not yet two labels. The order of the examples does not matter."""
        from rotext.model.training import train_method

        ordered = sorted(examples, key=lambda example: example.digest)
        labels = sorted({example.label for example in ordered})
        if len(labels) < 2:
            return None
        reader = Reader(settings, Glossary(), keep_meanings=True)
        spam = spam_among(labels, settings.spam_label)
        with working("Fitting"):
            method = train_method(ordered, labels, spam, reader.forms, settings, censor)
        meanings = reader.meanings.new
        if censor:
            meanings = {form: meanings[form] for form in filter(censor.may_name, meanings)}
        fit = cls(tuple(labels), method, Glossary().extended(meanings))
        if not spam:
            return fit
        spams, hams = spam_and_rest(ordered, spam)
        fit = replace(fit, gaps=Gaps.among(spams, hams, reader.forms))
        if censor:
            return fit
        known_spam = KnownSpam.among(spams, reader.forms)
        return replace(fit, senders=GoodSenders.among(spams, hams), known_spam=known_spam)

    def learn(self, example: Example, settings: Settings) -> Self:
        fit = self
        if example.label not in self.labels:
            labels = (*self.labels, example.label)
            fit = replace(self, labels=labels, method=self.method.with_label())
        reader = Reader(settings, self.glossary, keep_meanings=True)
        bags = Bags.unpack(reader.forms, [example.bag])
        # Spam comes through lists that are wanted, and must not take their footers along.
        is_spam = example.label == (spam := spam_among(fit.labels, settings.spam_label))
        sources = tuple(map(trait_form, [SENDER] if is_spam else [SENDER, LIST]))
        is_source = bags.forms.starting_with(sources)
        lesson = Lesson(bags, is_source, filters_mail=bool(spam) and example.is_mail)
        method = fit.method.learn(lesson, fit.labels.index(example.label))
        if is_spam:
            fit = replace(
                fit,
                senders=fit.senders and fit.senders.extended(spams=[example]),
                known_spam=fit.known_spam and fit.known_spam.extended([example], reader.forms),
            )
        elif method is self.method:
            return self  # Its sender can wait for a refit.
        elif fit.senders:
            fit = replace(fit, senders=fit.senders.extended(hams=[example]))
        return replace(fit, method=method, glossary=self.glossary.extended(reader.meanings.new))

    def unlearn(self, examples: Iterable[Example], label: str, settings: Settings) -> Self:
        method, forms = self.method, Reader(settings, self.glossary).forms
        for bags in unpacked(examples, forms):
            method = method.unlearn(bags, self.labels.index(label))
        return self if method is self.method else replace(self, method=method)

    def without_label(self, label: str) -> Self:
        """The last two labels stay until a refit."""
        if len(self.labels) <= 2:
            return self
        labels = tuple(kept for kept in self.labels if kept != label)
        return replace(
            self, labels=labels, method=self.method.without_label(self.labels.index(label))
        )
