"""A mark that the texts of one label were exported with, such as a bullet or quotes."""

import re
from collections.abc import Sequence

from rotext.batching import grouped
from rotext.bayes.forms import EDGE, MARKERS
from rotext.model.ledger import Example, form_shares

_FEWEST, _SAMPLE = 50, 300
_NEARLY_ALL, _HALF = 0.9, 0.5
# A sentence's own marks may be what the labels are about, as with questions.
_MARK_LINE = re.compile(r"\n([^\w\s.,?!]++)(?!.)")


def export_marks(examples: Sequence[Example]) -> set[str]:
    """The forms that a fit must do without. The examples are in a random order."""
    texts = grouped((each for each in examples if not each.is_mail), lambda each: each.label)
    shares = [
        form_shares(_MARK_LINE, own[:_SAMPLE]) for own in texts.values() if len(own) >= _FEWEST
    ]
    marks = {
        mark
        for own in shares
        for mark in own
        if own[mark] > _NEARLY_ALL
        and any(other.get(mark, 0) < _HALF * own[mark] for other in shares)
    }
    # The mark hid the first or the last word, which would then tell the other labels.
    return marks and {*marks, MARKERS[EDGE]}
