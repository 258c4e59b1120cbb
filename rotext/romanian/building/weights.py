"""How often each reading of a form occurs, estimated from the frequencies of forms alone.

A reading's frequency is taken to be its lexeme's, times the share that its ending has among
lexemes of that kind. Expectation maximisation fits both: `facturează` is rare and `facturile`
is common, so `factura` is mostly the noun.
"""

import re
from collections.abc import Hashable, Iterable, Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rotext.romanian.building.paradigms import INVARIABLE, VERB, Lexeme
from rotext.romanian.spelling import fold

_ROUNDS = 20
# The share of the counted text that was typed with no diacritics.
_TYPED_BARE = 0.07
# Occurrences in a million words that every lexeme is granted.
_UNSEEN = 0.05
# A form that several lexemes have says less about each than a form of its own.
_SHARED_EVIDENCE = 0.2
# Beside the count, the expectation matters only for forms too rare to have been counted.
_EXPECTATION_TRUST = 0.1
_NOMINAL_ENDING = re.compile("(?:ul(?:ui|e)?|(?:ur)?i(?:le|lor)?|e(?:le|lor)|[ei]i|[aăeou])$")
_VERBAL_ENDING = re.compile(
    "(?:ez[ei]?|ează|esc|eșt[ei]|ească|(?:se)?r(?:ă|ăm|ăți)|se(?:m|și)|[aăei]m|[aeiu]?[țș]i"
    "|[âi]ndu?|[aiu]i|au|[aiuâ]t[ăeu]?|[aiuâ]se|s[ăeu]?|[aăeiu])$"
)


class Reading(NamedTuple):
    form: str
    folded: str
    lexeme: Lexeme
    frequency: float
    """Occurrences in a million words."""
    share: float
    """Of its lexeme's occurrences, as is usual for that kind of lexeme."""


def readings(lexemes: list[Lexeme], frequency: Mapping[str, float]) -> list[Reading]:
    """Each form of each lexeme. A borrowed form gets what the lexeme's own forms predict."""
    owners = [lexeme for lexeme in lexemes for _ in lexeme.forms]
    forms = [form for lexeme in lexemes for form in lexeme.forms]
    folded = fold(" ".join(forms)).split()
    lexeme_of = np.repeat(np.arange(len(lexemes)), [len(lexeme.forms) for lexeme in lexemes])
    slot_of = _numbered(slot for lexeme in lexemes for slot in _slots(lexeme))
    own = np.array(
        [form not in lexeme.borrowed for form, lexeme in zip(forms, owners, strict=True)]
    )

    # Each reading is seen in two spellings: as it should be, and bare.
    spelling_of = _numbered(forms + folded)
    seen = np.array([frequency.get(spelling, 0.0) for spelling in forms + folded])
    habit = np.concatenate([own * (1 - _TYPED_BARE), own * _TYPED_BARE]) + 1e-12
    exact = spelling_of[: len(forms)]
    evidence = own * np.where(np.bincount(exact)[exact] > 1, _SHARED_EVIDENCE, 1)

    mass = np.ones(len(lexemes))
    share = np.ones(slot_of.max() + 1)
    for _ in range(_ROUNDS):
        expected = np.tile(mass[lexeme_of] * share[slot_of], 2) * habit
        claimed = seen * expected / np.bincount(spelling_of, expected)[spelling_of]
        counts = claimed.reshape(2, -1).sum(axis=0)
        exposure = np.bincount(lexeme_of, evidence * share[slot_of]) + 0.01
        mass = (np.bincount(lexeme_of, evidence * counts) + _UNSEEN * exposure) / exposure
        # Damped, so that a few very frequent words do not speak for their whole kind.
        voice = evidence / (mass[lexeme_of] + 20)
        share = np.bincount(slot_of, counts * voice) + 1e-3
        share /= np.bincount(slot_of, mass[lexeme_of] * voice) + 1
    expected = mass[lexeme_of] * share[slot_of]
    attested = np.maximum(mass - _UNSEEN, 0)[lexeme_of] * share[slot_of]
    fitted = np.where(own, counts + _EXPECTATION_TRUST * expected, attested)
    usual = share[slot_of] / np.bincount(lexeme_of, share[slot_of])[lexeme_of]
    return list(map(Reading, forms, folded, owners, fitted.tolist(), usual.tolist(), strict=True))


def _slots(lexeme: Lexeme) -> Iterable[tuple[str, str]]:
    """Each form's place in the paradigm: the lexeme's class and the form's ending."""
    lemma, kind = lexeme.lemma, lexeme.kind
    if kind != INVARIABLE and lemma[-1] in "aăei":
        kind += "ea" if lemma.endswith("ea") else lemma[-1]
    endings = _VERBAL_ENDING if lexeme.kind == VERB else _NOMINAL_ENDING
    if lexeme.kind == VERB and any(form.endswith(("eze", "ească")) for form in lexeme.forms):
        kind += "+"
    for form in lexeme.forms:
        ending = endings.search(form, max(1, len(form) - 7, min(len(form) - 1, len(lemma) - 2)))
        yield kind, "=" if form == lemma else ending[0] if ending else ""


def _numbered(keys: Iterable[Hashable]) -> NDArray[np.intp]:
    numbers: dict[Hashable, int] = {}
    return np.array([numbers.setdefault(key, len(numbers)) for key in keys])
