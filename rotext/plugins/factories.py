"""The spaCy factories. spaCy imports this module for all its users, so components load lazily."""

from collections.abc import Callable

from spacy.language import Language
from spacy.tokens import Doc


@Language.factory("rotext_lemmatizer", assigns=["token.lemma"])
def make_lemmatizer(nlp: Language, name: str) -> Callable[[Doc], Doc]:
    from rotext.plugins.spacy_lemmatizer import set_lemmas

    return set_lemmas


@Language.factory("rotext_classifier", default_config={"model": None}, assigns=["doc.cats"])
def make_classifier(nlp: Language, name: str, model: str | None) -> Callable[[Doc], Doc]:
    from rotext.plugins.spacy_classifier import ClassifierComponent

    return ClassifierComponent(model)
