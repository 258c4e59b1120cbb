"""Header features that would leak a label."""

import re
from collections import Counter
from collections.abc import Callable, Sequence

from rotext.bayes.forms import MARKERS, SUBJECT, TRAIT
from rotext.model.leaks.latest import Ages
from rotext.model.ledger import Example, form_shares, forms_matching, spam_and_rest
from rotext.model.reader import trait_form
from rotext.sources.mail.relays import RELAY
from rotext.sources.mail.traits import DELIVERY_KINDS, NAMING_KINDS

_FEW, _MOST = 0.15, 0.5
_SAMPLE = 500
# A small label among many folders must not cost them their headers.
_WEIGHTY_SHARE = 0.25
# From so many, a label need only have mail about as often as the others.
_ENOUGH_MAILS = 20
_TRAIT_LINE = re.compile(f"\n({TRAIT}.*)")
_ANY_TRAIT, _ANY_RELAY = "", RELAY.removesuffix(":")
_NAMING = tuple(map(trait_form, NAMING_KINDS))
_DELIVERY = tuple(map(trait_form, DELIVERY_KINDS))


def leak_among(
    examples: Sequence[Example], spam: str | None, ages: Ages
) -> Callable[[str], bool] | None:
    """Tells the forms that a fit must do without, if any. The examples are in a random order."""
    if headerless_labels(examples):
        return lambda form: form.startswith(TRAIT) or form == MARKERS[SUBJECT]
    leaks = _only_in(*ages) | (_of_another_account(examples, spam) if spam else set())
    return leaks.__contains__ if leaks else None


def headerless_labels(examples: Sequence[Example]) -> list[str]:
    """Those that are bare text, or lack the relays as exported and sent mail does."""
    if bare := _labels_without(_ANY_TRAIT, examples):
        return bare
    unrouted = _labels_without(_ANY_RELAY, examples)
    return unrouted if len(unrouted) < len({example.label for example in examples}) else []


def _labels_without(start: str, examples: Sequence[Example]) -> list[str]:
    """Those that hardly have a trait that starts so, if having one would tell against them."""
    sizes = Counter(example.label for example in examples)
    mails = Counter(example.label for example in examples if example.has_trait(start))
    top_share = max(mails[label] / size for label, size in sizes.items())
    bare = sorted(
        label
        for label, size in sizes.items()
        if mails[label] <= _FEW * size * (top_share if mails[label] >= _ENOUGH_MAILS else 1)
    )
    is_weighty = sum(map(sizes.__getitem__, bare)) >= _WEIGHTY_SHARE * len(examples)
    return bare if mails and (is_weighty or len(bare) == len(sizes) - 1) else []


def _only_in(latest: Sequence[Example], earlier: Sequence[Example]) -> set[str]:
    """What is common in the latest mail and absent before, unless it names a sender or the like."""
    shares = form_shares(_TRAIT_LINE, latest)
    common = {trait for trait in shares if shares[trait] > _FEW and not trait.startswith(_NAMING)}
    return common and common.difference(forms_matching(_TRAIT_LINE, earlier))


def _of_another_account(examples: Sequence[Example], spam: str) -> set[str]:
    """Relays and recipients that most of the spam has and next to no ham, or the reverse."""
    sides = spam_and_rest(examples, spam)
    spams, hams = (form_shares(_TRAIT_LINE, side[:_SAMPLE]) for side in sides)
    return {
        trait
        for own, other in ((spams, hams), (hams, spams))
        for trait, share in own.items()
        if share > _MOST and other.get(trait, 0) <= _FEW * share and trait.startswith(_DELIVERY)
    }
