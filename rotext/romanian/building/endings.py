"""The guesser for unknown words: what each ending does to the known words that have it."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import takewhile

from rotext.romanian.building.paradigms import ADJECTIVE, VERB
from rotext.romanian.building.weights import Reading
from rotext.romanian.lexicon import LONGEST_ENDING, SHORTEST_STEM, Edit

_KEEP: Edit = (0, "")
# In lexemes: by how much an edit must beat that of the next shorter ending.
_LEAST_LEAD = 0.3
_RARE_SHARE = 0.01
# The words that tables miss are mostly technical adjectives and nouns, and seldom verbs.
_VOTES = {ADJECTIVE: 2, VERB: 0.5}


def learn_endings(readings: Iterable[Reading]) -> dict[str, Edit]:
    """An ending is kept only if it overrules a shorter one."""
    votes: defaultdict[str, defaultdict[Edit, float]] = defaultdict(lambda: defaultdict(float))
    for (last_letters, edit), weight in _examples(readings).items():
        for length in range(max(edit[0], 1), len(last_letters) + 1):
            votes[last_letters[-length:]][edit] += weight
    endings: dict[str, Edit] = {}
    for ending in sorted(votes, key=len):
        shorter = (endings[ending[i:]] for i in range(1, len(ending)) if ending[i:] in endings)
        edit = max(votes[ending], key=votes[ending].__getitem__)
        if votes[ending][edit] - votes[ending][next(shorter, _KEEP)] >= _LEAST_LEAD:
            endings[ending] = edit
    return endings


def _examples(readings: Iterable[Reading]) -> dict[tuple[str, Edit], float]:
    """A lexeme's vote is shared among its forms as running text would share it."""
    examples: defaultdict[tuple[str, Edit], float] = defaultdict(float)
    for reading in readings:
        form, lexeme = reading.folded, reading.lexeme
        if reading.share < _RARE_SHARE or reading.form in lexeme.borrowed:
            continue
        if form.startswith("ne"):  # Thousands of negated participles would outvote their verbs.
            continue
        lemma = lexeme.lemma
        shared = _shared_letters(reading.form, lemma)
        if lemma[shared - 1 :] == "ă":  # The lemma ends in ă even if the word was typed bare.
            shared -= 1
        vote = _VOTES.get(lexeme.kind, 1)
        last_letters = form[max(SHORTEST_STEM, len(form) - LONGEST_ENDING) :]
        examples[last_letters, (len(form) - shared, lemma[shared:])] += reading.share * vote
    return examples


def _shared_letters(form: str, lemma: str) -> int:
    """How many they begin with in common."""
    return sum(takewhile(bool, map(str.__eq__, form, lemma, strict=False)))
