"""Compiles the lexicon from its sources. The same sources always give the same bytes."""

from collections import defaultdict

from rotext.romanian.building import paradigms, sources, weights
from rotext.romanian.building.choice import Choice, choose
from rotext.romanian.building.endings import learn_endings
from rotext.romanian.lexicon import Edit, guess, pack
from rotext.romanian.spelling import fold, modern, respellings, without_chat_spelling

# How common, in Romanian text, each of these is beside standard Romanian.
_ENGLISH_SHARE = 0.02
_OLD_SPELLING_SHARE = 0.02
_CHAT_SPELLING_SHARE = 0.005
# Occurrences in a million words, above which an inflecting word's other forms are listed too.
_FREQUENT = 3
_RELATIVES_SHARE = 0.25
_UNKNOWN = Choice("", 0)


def build() -> bytes:
    """The bytes of a `Lexicon`."""
    spacy = sources.spacy_table()
    romanian, english = sources.frequencies("ro"), sources.frequencies("en")
    lexemes = paradigms.lexemes(sources.form_lemma_pairs(spacy) + sources.new_verbs())
    readings = weights.readings(lexemes, romanian)
    endings = learn_endings(readings)
    choices = choose(lexemes, readings)
    choices |= _unlisted_words(choices, romanian, english, endings)
    choices |= _english_words(choices, english)
    irregular = _with_folded(sources.irregular_words())
    old_spellings = _old_spellings(choices)
    lemmas = (
        _with_folded(sources.abbreviations(spacy))
        | {form: choice.lemma for form, choice in choices.items()}
        | irregular
    )
    return pack(
        lemmas, {old: new for old, new in old_spellings.items() if old not in irregular}, endings
    )


def _with_folded(lemmas: dict[str, str]) -> dict[str, str]:
    return {fold(form): lemma for form, lemma in lemmas.items()} | lemmas


def _unlisted_words(
    known: dict[str, Choice],
    romanian: dict[str, float],
    english: dict[str, float],
    endings: dict[str, Edit],
) -> dict[str, Choice]:
    """Frequent words that no table has. One with no relative is an adverb, a name or a loan."""
    guesses = {
        word: guess(endings, fold(word), word)
        for word in romanian
        if not any(fold(spelling) in known for spelling in (word, modern(word)))
        and not _is_playful(word, known, romanian)
    }
    family: defaultdict[str, float] = defaultdict(float)
    for word, lemma in guesses.items():
        family[fold(lemma)] += romanian[word]
    found: dict[str, Choice] = {}
    # The commonest spelling with diacritics comes last, and so speaks for the bare one.
    for word in sorted(guesses, key=lambda word: (not word.isascii(), romanian[word])):
        lemma, frequency = guesses[word], romanian[word]
        relatives = family[fold(lemma)] - frequency + known.get(lemma, _UNKNOWN).frequency
        alone = frequency > _FREQUENT and relatives < frequency * _RELATIVES_SHARE
        if alone or english.get(word, 0) > frequency:
            lemma = word
        found[word] = found[fold(word)] = Choice(lemma, frequency)
    return found


def _is_playful(word: str, known: dict[str, Choice], romanian: dict[str, float]) -> bool:
    """Whether it is a chat or stretched spelling of a much commoner word."""
    return any(
        known.get(spelling, _UNKNOWN).frequency * _CHAT_SPELLING_SHARE > romanian[word]
        for spelling in respellings(fold(word))
    )


def _english_words(known: dict[str, Choice], english: dict[str, float]) -> dict[str, Choice]:
    """English words stay as they are, unless Romanian has a better claim to the spelling."""
    found = {}
    for word in filter(str.isascii, english):
        as_written = known.get(word, _UNKNOWN).frequency
        as_chat = known.get(without_chat_spelling(word), _UNKNOWN).frequency * _CHAT_SPELLING_SHARE
        if (frequency := english[word] * _ENGLISH_SHARE) > max(as_written, as_chat):
            found[word] = Choice(word, frequency)
    return found


def _old_spellings(known: dict[str, Choice]) -> dict[str, str]:
    """Folded forms that had î for â (or, in `sînt`, for u), and their standard spelling."""
    forms = [form for form in known if "â" in form or form in ("sunt", "suntem", "sunteți")]
    found = {}
    for form in sorted(forms, key=lambda form: known[form].frequency):
        old = fold(form.replace("â", "i").replace("sunt", "sint"))
        standard, rival = known[form], known.get(old, _UNKNOWN)
        share = 1 if modern(rival.lemma) == standard.lemma else _OLD_SPELLING_SHARE
        if rival.frequency < standard.frequency * share:
            found[old] = fold(form)
    return found
