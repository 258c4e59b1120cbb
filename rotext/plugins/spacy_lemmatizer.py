"""The `rotext_lemmatizer` component of spaCy."""

from spacy.tokens import Doc, Token

from rotext.romanian import default_lemmatizer, is_word, tokenize


def set_lemmas(doc: Doc) -> Doc:
    """Give each token its dictionary form. There is no state, so nothing to save."""
    lemma = default_lemmatizer().lemma
    before = ""
    for token in doc:
        text = token.text
        token.lemma_ = lemma(text) if is_word(text) else text
        if (text[0] == "-" or before.endswith("-")) and is_word(text) and is_word(before):
            _read_together(token.nbor(-1), token)
        before = text
    return doc


def _read_together(left: Token, right: Token) -> None:
    """spaCy cuts `d-na` as it does `s-a`, and leaves the hyphen of `mi-l` with the first word."""
    lemma = default_lemmatizer().lemma
    match tokenize(left.text_with_ws + right.text):
        case [whole]:
            affix, stem = (left, right) if left.text.endswith("-") else (right, left)
            affix.lemma_, stem.lemma_ = affix.lower_, lemma(whole)
        case [first, second] if not left.whitespace_:
            left.lemma_, right.lemma_ = lemma(first), lemma(second)
