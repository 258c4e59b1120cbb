"""Romanian spelling, tokens and lemmas."""

from rotext.romanian.cache import cache_folder
from rotext.romanian.garbling import ungarbled
from rotext.romanian.lemmatizer import Lemmatizer, Word, default_lemmatizer, lemmatize
from rotext.romanian.lexicon import Lexicon
from rotext.romanian.lost_letters import with_lost_letters
from rotext.romanian.spelling import fold
from rotext.romanian.tokens import is_word, tokenize, tokenize_each

__all__ = [
    "Lemmatizer",
    "Lexicon",
    "Word",
    "cache_folder",
    "default_lemmatizer",
    "fold",
    "is_word",
    "lemmatize",
    "tokenize",
    "tokenize_each",
    "ungarbled",
    "with_lost_letters",
]
