"""What a model may still know when it is given to others."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import chain

from rotext.bayes.forms import MARKERS, TRAIT
from rotext.model.ledger import Example
from rotext.model.reader import trait_form
from rotext.sources.mail.relays import RELAY
from rotext.sources.mail.traits import LINK, LIST, PERSONAL_KINDS

_PERSONAL = tuple(map(trait_form, PERSONAL_KINDS))
# A host may be a login or hold a customer's number.
_HOSTS = tuple(map(trait_form, (RELAY, LINK, LIST)))
# One sender may put a tag or a number in each mail's address.
_VARYING = re.compile(r"\+[^@]*+(?=@)|(?<=[-_.=])\w*\d\w*(?=[^@]*@)")


class Censor:
    """A word of a mail needs several senders, as replies and monthly bills repeat what is private.

    Anything else needs several examples. A text's rare word still counts towards its pieces.
    """

    fewest_sources = 5

    def __init__(self, examples: Sequence[Example]) -> None:
        self._sources = Counter[str]()
        self._mailed: set[str] = set()
        by_sender = defaultdict[str | None, list[str]](list)
        for example in examples:
            by_sender[example.sender and _VARYING.sub("", example.sender)].append(example.bag.forms)
        for address, bags in by_sender.items():
            forms = filter(_is_counted, chain.from_iterable(bag.split("\n") for bag in bags))
            # An address that most mail comes from, such as a contact form's, stands for many.
            if address and 2 * len(bags) <= len(examples):
                self._mailed.update(distinct := set(forms))
                self._sources.update(distinct)
            else:
                self._sources.update(forms)

    def may_name(self, form: str) -> bool:
        return self._sources[form] >= self.fewest_sources and not _is_address(form)

    def is_private(self, form: str) -> bool:
        return not self.may_name(form) if form in self._mailed else _is_address(form)


def _is_counted(form: str) -> bool:
    return form.startswith(_HOSTS) if form[0] == TRAIT else form not in MARKERS


def _is_address(form: str) -> bool:
    """A mail address, or a header feature that names a person."""
    return (len(form) > 1 and "@" in form) or form.startswith(_PERSONAL)
