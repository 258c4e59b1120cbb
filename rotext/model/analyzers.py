"""The ways to turn a token into a term. All share one tokeniser, so that they compare fairly."""

from functools import cache
from typing import TYPE_CHECKING

from rotext.errors import ModelError
from rotext.model.settings import PIPELINE_PREFIX
from rotext.romanian import default_lemmatizer, fold, tokenize

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.lookups import Table


class Analyzer:
    """Lower-cased forms, as they are. The other analyzers refine this one."""

    has_lexicon = False
    """Whether terms come from data that an upgrade could change."""

    def prepare(self, text: str) -> str:
        """The text to tokenise, token for token."""
        return text

    def form(self, written: str) -> str:
        """What the analyzer receives of a token or a text, and what a ledger keeps."""
        return written.lower()

    def resolve(self, form: str) -> tuple[str, str]:
        """A form's standard spelling and its term."""
        return form, form

    def show(self, written: str, term: str) -> str:
        """A term as a person should see it."""
        return term


class Folded(Analyzer):
    form = staticmethod(fold)  # type: ignore[assignment]


class Lemma(Folded):
    has_lexicon = True

    def resolve(self, form: str) -> tuple[str, str]:
        return default_lemmatizer().resolve(form)

    def show(self, written: str, term: str) -> str:
        """With its diacritics, unless they make it another word than the one that was scored."""
        for spelling in (written, fold(written)):
            if fold(lemma := default_lemmatizer().lemma(spelling)) == term:
                return lemma
        return term


class Stem(Analyzer):
    has_lexicon = True

    def __init__(self) -> None:
        from Stemmer import Stemmer

        self._stem = Stemmer("romanian").stemWord

    def resolve(self, form: str) -> tuple[str, str]:
        return form, fold(self._stem(form))


class SpacyLookup(Analyzer):
    """spaCy's stock lookup lemmatiser, which matches the exact text, case included."""

    has_lexicon = True

    def form(self, written: str) -> str:
        return written

    def resolve(self, form: str) -> tuple[str, str]:
        return form, _lookup_table().get(form, form).lower()


class SpacyPipeline(Analyzer):
    """An installed pipeline. It needs each word's context, so its lemmas replace the text."""

    def __init__(self, name: str) -> None:
        self._nlp = _installed_pipeline(name)

    def prepare(self, text: str) -> str:
        from spacy.tokens import Doc

        doc = self._nlp(Doc(self._nlp.vocab, words=tokenize(text)))
        return " ".join(
            token.lemma_ if len(tokenize(token.lemma_)) == 1 else token.text for token in doc
        )


def make_analyzer(name: str) -> Analyzer:
    if name.startswith(PIPELINE_PREFIX):
        return SpacyPipeline(name.removeprefix(PIPELINE_PREFIX))
    return _BY_NAME[name]()


_BY_NAME = {"raw": Analyzer, "folded": Folded, "stem": Stem, "spacy": SpacyLookup, "lemma": Lemma}


@cache
def _lookup_table() -> Table:
    from spacy.lookups import load_lookups

    return load_lookups("ro", ["lemma_lookup"]).get_table("lemma_lookup")


@cache
def _installed_pipeline(name: str) -> Language:
    import spacy

    # The name can come from a model file, and spacy.load would import any package so named.
    if name not in spacy.util.get_installed_models():
        raise ModelError(
            f"no spaCy pipeline named {name!r} is installed; "
            "install it (python -m spacy download NAME) or choose another analyzer"
        )
    return spacy.load(name, exclude=["parser", "ner"])
