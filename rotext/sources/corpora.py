"""The corpora that can be given by name: those that ship with rotext, and public ones."""

import json
import logging
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from rotext.document import Document
from rotext.errors import InputError, UsageError
from rotext.paths import bundled
from rotext.romanian import cache_folder
from rotext.sources.files import scan_file
from rotext.sources.folders import scan_folder
from rotext.sources.mail.message import Item
from rotext.sources.options import Options

log = logging.getLogger(__name__)

PARTS = ("train", "test")


@dataclass(frozen=True, slots=True)
class Corpus:
    name: str
    description: str
    licence: str
    citation: str = ""
    files: list[dict[str, str]] = field(default_factory=list)
    """A public corpus's downloads, each with its `name`, `part`, `url` and `sha256`."""

    @property
    def bundled(self) -> bool:
        return not self.files

    @property
    def folder(self) -> Path:
        return bundled("corpora") if self.bundled else cache_folder() / "corpora" / self.name

    @property
    def cached(self) -> bool:
        """Whether it can be read with no download."""
        return all((self.folder / file["name"]).is_file() for file in self.files)


_BUNDLED = (
    Corpus("mail", "Romanian mail, ham or spam; model-written and model-labelled", "MIT"),
    Corpus("mail-folders", "The same messages, labelled by folder", "MIT"),
    Corpus("worked-example", "The counts of the classic method's worked example", "MIT"),
)


@cache
def corpora() -> dict[str, Corpus]:
    """Every corpus by name, the bundled ones first."""
    listed = tomllib.loads((bundled("corpora") / "public.toml").read_text(encoding="utf-8"))
    public = [Corpus(name, **entry) for name, entry in listed.items()]
    return {corpus.name: corpus for corpus in (*_BUNDLED, *public)}


def is_corpus(name: str) -> bool:
    """Whether `name` is a corpus, or a public one's `:train` or `:test` part."""
    base, colon, part = name.partition(":")
    return base in corpora() and (not colon or (part in PARTS and not corpora()[base].bundled))


def fetch(name: str) -> Path:
    """Download what the cache lacks of a corpus, verify every checksum, and return its folder."""
    if not is_corpus(name):
        raise UsageError(f"there is no corpus {name!r}; choose from {', '.join(corpora())}")
    corpus = corpora()[name.partition(":")[0]]
    if not corpus.cached:
        log.warning("downloading %s (%s); cite %s", corpus.name, corpus.licence, corpus.citation)
    for file in corpus.files:
        _download(file, corpus.folder)
    return corpus.folder


def _download(file: dict[str, str], folder: Path) -> None:
    import pooch

    pooch.get_logger().setLevel(logging.WARNING)  # it prints its progress otherwise
    url = file["url"]
    try:
        pooch.retrieve(url, f"sha256:{file['sha256']}", file["name"], folder)
    except OSError as error:
        cure = f"check the connection, or save it as {folder / file['name']}"
        raise InputError(f"cannot download {url} ({type(error).__name__}); {cure}") from error
    except ValueError as error:
        raise InputError(f"{url} has the wrong checksum and was discarded; try again") from error


def scan_corpus(name: str) -> Iterator[Item]:
    folder = fetch(name)
    base, _, part = name.partition(":")
    corpus = corpora()[base]
    options = Options()
    if base == "mail":
        yield from scan_folder(folder / "mail", options)
    elif base == "mail-folders":
        for mbox in sorted(folder.glob("mail/*/*.mbox")):
            yield from scan_file(mbox, mbox.stem, options)
    elif base == "worked-example":
        yield from scan_file(folder / "worked-example.jsonl", None, options)
    else:
        for wanted in [part] if part else PARTS:
            if base == "laroseda":
                yield from _laroseda(corpus, wanted)
            else:
                for path in _paths(corpus, wanted):
                    yield from scan_file(path, None, options)


def _paths(corpus: Corpus, part: str) -> list[Path]:
    return [corpus.folder / file["name"] for file in corpus.files if file["part"] == part]


def _laroseda(corpus: Corpus, part: str) -> Iterator[Document]:
    """Its authors publish all the reviews, and the test ones again: the rest are for training."""

    def reviews(part: str) -> list[dict[str, str]]:
        files = (json.loads(path.read_bytes()) for path in _paths(corpus, part))
        return [review for file in files for review in file["reviews"]]

    chosen = reviews("test")
    if part == "train":
        held_out = {review["index"] for review in chosen}
        chosen = [review for review in reviews("all") if review["index"] not in held_out]
    for review in chosen:
        text = f"{review['title']}\n{review['content']}".strip()
        label = "pos" if int(review["starRating"]) > 3 else "neg"
        yield Document(text, label, f"laroseda:{review['index']}")
