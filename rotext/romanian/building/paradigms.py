"""Every reading of every form. The tables keep one lemma a form; this restores the others."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

# A form with the first ending proves one with the second: facturilor, so facturi.
_IMPLIED_NOMINAL = [
    ("ilor", "i"), ("ile", "i"), ("elor", "e"), ("elor", "ele"), ("ele", "e"), ("ei", "e"),
    ("ului", "ul"),
]  # fmt: skip
# The same from the pluperfect and the subjunctive, which no noun resembles.
_IMPLIED_VERBAL = [
    ("aserăm", "ă"), ("aserăm", "ați"), ("aserăm", "ăm"), ("aserăm", "atu"), ("iserăm", "iți"),
    ("iserăm", "im"), ("iserăm", "itu"), ("userăm", "utu"), ("seserăm", "se"), ("eze", "ez"),
    ("eze", "ezi"),
]  # fmt: skip
# The endings of a feminine noun that an adjective has too: not the plural in -i.
_AGREEING = ("ă", "a", "e", "ei", "elor")

VERB, ADJECTIVE, MASCULINE, FEMININE, INVARIABLE = "verb", "adjective", "masculine", "feminine", ""


class Lexeme(NamedTuple):
    """One word of the dictionary. The kind `MASCULINE` takes in the neuter."""

    lemma: str
    kind: str
    forms: list[str]
    borrowed: frozenset[str] = frozenset()
    """Of a noun or adjective made from a participle: the forms that are the verb's too."""


def lexemes(pairs: Iterable[tuple[str, str]]) -> list[Lexeme]:
    """The dictionary that pairs of a form and its lemma imply."""
    paradigms = _paradigms(pairs)
    found = []
    participles: dict[str, set[str]] = {}
    for lemma in [lemma for lemma, forms in paradigms.items() if _is_verb(lemma, forms)]:
        forms = paradigms.pop(lemma)
        forms |= _implied(forms, _IMPLIED_VERBAL)
        # Only a participle has a form in -u, for a clitic to follow: datu-mi-s-a.
        for participle in [form[:-1] for form in forms if form.endswith(("tu", "su"))]:
            participles[participle] = _agreeing(participle, paradigms.get(participle, set()))
            forms |= participles[participle]
        found.append(Lexeme(lemma, VERB, sorted(forms)))
    return found + _nominals(paradigms, participles)


def _nominals(paradigms: dict[str, set[str]], participles: dict[str, set[str]]) -> list[Lexeme]:
    for lemma, forms in paradigms.items():
        forms |= _implied(forms, _IMPLIED_NOMINAL)
        if lemma[-1] == "ă" and len(forms) > 1:
            forms.add(f"{lemma[:-1]}a")
    for lemma, forms in paradigms.items():
        if lemma in participles:
            forms |= participles[lemma]
            # Fumatul is a noun, but only a word for people has a plural like the verb's fumați.
            if f"{lemma[:-1]}ții" not in forms:
                forms.discard(f"{lemma[:-1]}ți")
        elif feminine := _feminine(lemma, forms):
            if forms & {f"{lemma}a", f"{lemma}ei"} or _has_both_plurals(lemma, forms):
                forms |= {feminine, f"{feminine[:-1]}a"} if feminine[-1] == "ă" else {feminine}
            taken = paradigms.get(feminine, ())
            forms |= {form for form in taken if form.endswith(_AGREEING) and form[-3:] != "ile"}
    of_verbs = {form for forms in participles.values() for form in forms}
    found = []
    for lemma, forms in paradigms.items():
        kind = MASCULINE if lemma in participles else _nominal_kind(forms)
        borrowed = forms & of_verbs if lemma in of_verbs else set()
        found.append(Lexeme(lemma, kind, sorted(forms), frozenset(borrowed)))
    return found


def _paradigms(pairs: Iterable[tuple[str, str]]) -> dict[str, set[str]]:
    paradigms: defaultdict[str, set[str]] = defaultdict(set)
    first_lemma: dict[str, str] = {}
    for form, lemma in pairs:
        paradigms[lemma].add(form)
        first_lemma.setdefault(form, lemma)
    for lemma, forms in paradigms.items():
        forms.add(lemma)
    for lemma in sorted(paradigms, key=len, reverse=True):
        # A chain, such as domnului to domnul to domn: a lemma has no article.
        base = first_lemma.get(lemma, lemma)
        articled = lemma in (f"{base}ul", f"{base}l") or lemma.endswith(("ele", "ului"))
        if articled and base != lemma and base in paradigms:
            paradigms[base] |= paradigms.pop(lemma)
    return dict(paradigms)


def _is_verb(lemma: str, forms: set[str]) -> bool:
    return lemma[-1] in "aeiî" and any(form.endswith(("ndu", "serăm")) for form in forms)


def _nominal_kind(forms: set[str]) -> str:
    if len(forms) == 1:
        return INVARIABLE
    if not any(form.endswith("lui") for form in forms):
        return FEMININE
    return ADJECTIVE if any(form.endswith(("a", "ă")) for form in forms) else MASCULINE


def _feminine(lemma: str, forms: set[str]) -> str | None:
    """The feminine of a word that may be an adjective, whose forms a noun may have taken."""
    if lemma[-1] in "aăei" or f"{lemma}uri" in forms:
        return None
    return f"{lemma[:-1]}are" if lemma.endswith("tor") else f"{lemma.removesuffix('u')}ă"


def _has_both_plurals(lemma: str, forms: set[str]) -> bool:
    return f"{lemma}e" in forms and any(
        form[-1] == "i" and len(form) == len(lemma) + 1 for form in forms
    )


def _implied(forms: set[str], rules: list[tuple[str, str]]) -> set[str]:
    proofs = tuple(proof for proof, _ in rules)
    return {
        form.removesuffix(proof) + implied
        for form in forms
        if form.endswith(proofs)
        for proof, implied in rules
        if form.endswith(proof) and len(form) > len(proof) + 1
    }


def _agreeing(participle: str, known: set[str]) -> set[str]:
    """A participle in both genders and numbers. Some change their vowel: ales, aleasă."""
    stem, last = participle[:-1], participle[-1]
    feminine = [form for form in known if form.endswith((f"{last}ă", f"{last}e"))]
    regular = [f"{participle}ă", f"{participle}e"]
    return {participle, stem + ("ți" if last == "t" else "și"), *regular, *feminine}
