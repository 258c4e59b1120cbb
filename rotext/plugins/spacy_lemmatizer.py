"""The `rotext_lemmatizer` component of spaCy."""

from spacy.tokens import Doc

from rotext.romanian import default_lemmatizer, is_word


def set_lemmas(doc: Doc) -> Doc:
    """Give each token its dictionary form. There is no state, so nothing to save."""
    lemma = default_lemmatizer().lemma
    for token in doc:
        token.lemma_ = lemma(token.text) if is_word(token.text) else token.text
    return doc
