"""Documents to the examples that a ledger keeps, on several cores if they are many."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, tee

from rotext.document import Document, SpamLabel, encodable
from rotext.errors import InputError
from rotext.model.analyzers import Analyzer
from rotext.model.batches import map_batches
from rotext.model.glossary import Glossary
from rotext.model.ledger import Example
from rotext.model.reader import Reader
from rotext.model.settings import Settings
from rotext.sources.inputs import note_skipped, unparsed
from rotext.sources.labels import SPAM_NAMES, among
from rotext.sources.mail.message import Item, RawMail, load
from rotext.sources.mail.traits import LINK


def digest_of(document: Document, analyzer: Analyzer) -> bytes:
    """The same for a mail however it travelled: only its sender, words and links count.

    Phishing may copy a mail, and change nothing but where its links lead.
    """
    from hashlib import blake2b  # It loads OpenSSL, which scoring can do without.

    words = " ".join(analyzer.form(document.content).split())
    links = sorted(trait for trait in document.traits if trait.startswith(LINK))
    identity = "\n".join([document.sender, words, *links]).encode(errors="replace")
    return blake2b(identity, digest_size=16).digest()


class _Packer:
    """Makes of each document what a ledger keeps, or None if it cannot be read."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._reader = Reader(settings, Glossary())

    def __reduce__(self) -> tuple[type[_Packer], tuple[Settings]]:
        return _Packer, (self._settings,)

    def pack(self, items: Sequence[Item]) -> list[Example | None]:
        """The examples have no label yet."""
        if self._reader.is_full:
            self._reader = Reader(self._settings, Glossary())
        documents = list(map(load, items))
        bags = self._reader.read(list(map(self._meant, documents))).pack()
        analyzer = self._reader.analyzer
        return [
            None if d.error else Example(digest_of(d, analyzer), "", d.date, bag, d.was_flagged)
            for d, bag in zip(documents, bags, strict=True)
        ]

    def _meant(self, document: Document) -> Document:
        """Whoever forwards a spam to report it must not be learned as its sender."""
        if document.forwarded and (label := document.label):
            names = [*SPAM_NAMES, self._settings.spam_label or ""]
            if isinstance(label, SpamLabel) or among([label], names):
                return document.forwarded
        return document


def as_examples(
    documents: Iterable[Document], settings: Settings, workers: int = 1
) -> Iterator[tuple[Item, Example]]:
    items, sent = tee(unparsed(documents, labelled=True))
    packed = chain.from_iterable(map_batches(_Packer.pack, _Packer(settings), sent, workers))
    for item, example in zip(items, packed, strict=True):
        if example:
            if not (label := " ".join(encodable(item.label or "").split())):
                raise InputError(f"{item.id or 'an example'} has no label; give every example one")
            # A source's own label is clean already, and its class may say more.
            yield item, example._replace(label=item.label if item.label == label else label)
        elif isinstance(item, RawMail):
            note_skipped(load(item))
        else:
            raise InputError(f"{item.id} cannot be learned: {item.error}")
