"""One lemma for each spelling: the likeliest of its readings."""

from collections import defaultdict
from typing import NamedTuple

from rotext.romanian.building.paradigms import ADJECTIVE, FEMININE, INVARIABLE, MASCULINE, Lexeme
from rotext.romanian.building.weights import Reading
from rotext.romanian.spelling import fold

# A lexeme whose forms all belong to another as well soaks up whatever the other's fit leaves
# over, so it has to win by a margin.
_INVARIABLE_TRUST = 0.05
_FEMININE_OF_ADJECTIVE_TRUST = 0.2
# The verb is credited with all of a participle's occurrences, so the noun wins at half of them.
_PARTICIPLE_AS_NOUN_TRUST = 2
# Mail addresses its reader, so there iubiți is "love" more often than in the counted text.
_IMPERATIVE_AS_NOUN_TRUST = 0.5
# Of lemmas that differ only in diacritics, a bare spelling leans to its own: ca, not că.
_AS_TYPED_TRUST = 3


class Choice(NamedTuple):
    lemma: str
    frequency: float
    """Of all the spelling's readings together."""


def choose(lexemes: list[Lexeme], readings: list[Reading]) -> dict[str, Choice]:
    """For every folded form, and every form with diacritics."""
    agreeing = {form for lexeme in lexemes if lexeme.kind == ADJECTIVE for form in lexeme.forms}
    by_spelling: defaultdict[str, list[Reading]] = defaultdict(list)
    for reading in readings:
        by_spelling[reading.folded].append(reading)
        if reading.form != reading.folded:
            by_spelling[reading.form].append(reading)
    return {
        spelling: Choice(rivals[0].lexeme.lemma, rivals[0].frequency)
        if len(rivals) == 1
        else _likeliest(spelling, rivals, agreeing)
        for spelling, rivals in by_spelling.items()
    }


def _likeliest(spelling: str, rivals: list[Reading], agreeing: set[str]) -> Choice:
    folded: defaultdict[str, float] = defaultdict(float)
    shown: defaultdict[str, float] = defaultdict(float)
    for reading in rivals:
        lemma, weight = reading.lexeme.lemma, reading.frequency * _trust(reading, agreeing)
        folded[fold(lemma)] += weight
        shown[lemma] += weight * (_AS_TYPED_TRUST if reading.form == spelling else 1)
    best = max(shown, key=lambda lemma: (folded[fold(lemma)], shown[lemma]))
    return Choice(best, sum(reading.frequency for reading in rivals))


def _trust(reading: Reading, agreeing: set[str]) -> float:
    lemma, kind = reading.lexeme.lemma, reading.lexeme.kind
    if kind == INVARIABLE:
        return _INVARIABLE_TRUST
    if reading.form in reading.lexeme.borrowed:
        if reading.form.endswith("ți"):
            return _IMPERATIVE_AS_NOUN_TRUST
        return _PARTICIPLE_AS_NOUN_TRUST if kind == MASCULINE else 1
    if kind == FEMININE and lemma in agreeing and lemma.endswith(("ă", "oare")):
        return _FEMININE_OF_ADJECTIVE_TRUST
    return 1
