"""The guesser for unknown words: what each ending does to the known words that have it."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from os.path import commonprefix

from rotext.romanian.lexicon import LONGEST_ENDING, SHORTEST_STEM
from rotext.romanian.spelling import fold

Edit = tuple[int, str]
_KEEP: Edit = (0, "")
_LEAST_EVIDENCE = 3


def learn_endings(lemmas: Mapping[str, str]) -> dict[str, Edit]:
    """From folded forms and their lemmas. An ending is kept only if it overrules a shorter one."""
    votes: defaultdict[str, Counter[Edit]] = defaultdict(Counter)
    for form, lemma in lemmas.items():
        shared = len(commonprefix([form, fold(lemma)]))
        if lemma[shared - 1 :] == "ă":  # A guess should end in ă even if the word was typed bare.
            shared -= 1
        edit = (len(form) - shared, lemma[shared:])
        for length in range(max(edit[0], 1), min(LONGEST_ENDING, len(form) - SHORTEST_STEM) + 1):
            votes[form[-length:]][edit] += 1
    endings: dict[str, Edit] = {}
    for ending in sorted(votes, key=len):
        shorter = (endings[ending[i:]] for i in range(1, len(ending)) if ending[i:] in endings)
        edit, count = votes[ending].most_common(1)[0]
        if count - votes[ending][next(shorter, _KEEP)] >= _LEAST_EVIDENCE:
            endings[ending] = edit
    return endings
