"""The `rotext_lemmatizer` component of spaCy."""

from spacy.tokens import Doc, Token

from rotext.romanian import default_lemmatizer, is_word, tokenize


def set_lemmas(doc: Doc) -> Doc:
    """Give each token its dictionary form. There is no state, so nothing to save."""
    lemma = default_lemmatizer().lemma
    for token in doc:
        text = token.text
        if len(text) == 2 and text[1] == "-" and _opens_a_loan(token):
            token.lemma_ = text.lower()
        else:
            token.lemma_ = lemma(text) if is_word(text) else text
    return doc


def _opens_a_loan(token: Token) -> bool:
    """spaCy cuts `e-mail` as it does `s-a`, but that `e-` is no verb."""
    span = token.doc[token.i : token.i + 2]
    return len(span) == 2 and len(tokenize(span.text)) == 1
