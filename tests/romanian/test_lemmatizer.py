import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rotext.romanian import (
    Lemmatizer,
    Lexicon,
    Word,
    chunk_cache,
    default_lemmatizer,
    fold,
    is_word,
    lemmatize,
    tokenize,
)


def lemmas(text):
    return [word.lemma for word in lemmatize(text)]


@pytest.mark.parametrize(
    ("lemma", "forms"),
    [
        ("cumpăra", "cumpără cumpărați cumpăraţi cumparati CUMPĂRAȚI cumpãraþi cumpărat cumpărată"),
        ("factură", "factura factură facturi facturilor"),
        ("plăti", "plătiți platiti plătește plătit"),
        ("câștiga", "câștigați castigati cîștigați câștigat"),
        ("verifica", "verificați verifică verificate"),
        ("accesa", "accesați accesează accesat accesa accesezi accesăm"),
        ("loga", "logați loghezi loghează logat"),
        ("primi", "primi primiți primit"),
        ("pin", "PIN PIN-ul pinul"),
        ("cont", "contul contu"),
        ("șef", "șefule sefule"),
        ("update", "updateul updateurile update-ul"),
        ("munteanu", "Munteanu"),
        ("niciun", "niciun nicio niciunei"),
        ("într-adevăr", "într-adevăr intr-adevar intradevar"),
        ("fuma", "fumați fumează"),
        ("urgent", "urgentă urgentul"),
        ("urmă", "urma urmă urmele"),
        ("domn", "domnul domnului domnule dl."),
        ("bărbat", "bărbați bărbatul"),
        ("site", "site site-ul site-ului site-urile siteul"),
        ("email", "e-mail email e-mailurile emailul e-mail-ul"),
        ("tva", "TVA TVA-ul TVA-ului"),
        ("dumneavoastră", "dvs. dvs Dumneavoastra"),
        ("când", "când cand cînd cind"),
        ("fi", "sunt sînt sint sînteți"),
        ("și", "și si shi shiii"),
        ("țară", "țară tzara tara"),
        ("foarte", "foaaarte foarteee foartee"),
        ("copil", "copiii copiiiii"),
        ("gratuit", "gra\u200btuit grаtuіt 𝐠𝐫𝐚𝐭𝐮𝐢𝐭"),
        ("emag.ro", "https://www.emag.ro/a?b=c emag.ro http://banca.ro@emag.ro:80/x"),
        # Words that are in no table.
        ("blockchainist", "blockchainistul blockchainiștilor"),
        ("hiperfactură", "hiperfacturilor"),
        ("tehnico-economic", "tehnico-economice"),
    ],
)
def test_forms_of_one_word_share_a_lemma(lemma, forms):
    assert lemmas(forms) == [lemma] * len(forms.split())


@pytest.mark.parametrize(
    "text", ["shop shot meeting online business", "привет счет", "1.200,50 ion@firma.ro ii-a"]
)
def test_other_languages_and_numbers_stay(text):
    assert lemmas(text) == text.split()


def test_typed_diacritics_are_honoured_only_in_what_is_shown():
    assert lemmas("pește peste fată față că ca mîna") == [
        "pește",
        "peste",
        "fată",
        "față",
        "că",
        "ca",
        "mână",
    ]
    assert default_lemmatizer().resolve(fold("pește")) == ("peste", "peste")


def test_negation_is_kept():
    assert lemmas("N-am, nu-nțeleg fără") == ["nu", "avea", "nu", "înțelege", "fără"]
    assert lemmas("neînțeles neinteles neplătite") == ["neînțeles", "neînțeles", "neplătit"]
    assert all(lemma.startswith("ne") for lemma in lemmas("neavând nefiind nemaiplătind nenegând"))


@pytest.mark.parametrize(
    ("folded", "resolved"),
    [
        ("shi", ("si", "si")),
        ("cind", ("cand", "cand")),
        ("incilcind", ("incalcand", "incalca")),  # An old spelling of what looks like another.
        ("facturilor", ("facturilor", "factura")),
        ("!!!!", ("!!", "!")),
        ("", ("", "")),
    ],
)
def test_resolve_gives_the_standard_spelling_and_the_lemma(folded, resolved):
    assert default_lemmatizer().resolve(folded) == resolved


def test_every_word_of_the_lexicon_leads_to_a_standard_spelling():
    lexicon = default_lemmatizer()._lexicon
    found = [lexicon.find(word) for word in lexicon._words]
    assert len(found) > 500_000
    assert [entry for entry in found if not all(entry) or lexicon.find(entry[0]) != entry] == []


def test_a_tiny_lexicon_stands_in():
    lemmatizer = Lemmatizer(Lexicon.from_dict({"mâțele": "mâță"}))
    assert lemmatizer.lemmatize("MATZELE, facturilor!") == [
        Word("MATZELE", "mâță"),
        Word("facturilor", "facturilor"),
    ]


def test_the_chunk_cache_is_bounded(monkeypatch):
    monkeypatch.setattr(chunk_cache, "_MOST_KEPT", 10)
    lemmatizer = Lemmatizer(Lexicon.from_dict({}))
    forms = [*map(str, range(95)), "x" * 1000]
    assert [word.form for word in lemmatizer.lemmatize(" ".join(forms))] == forms
    assert list(lemmatizer._chunks) == forms[90:95]


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.text("aeinrstulăâîșțhz-.@/1ßﬁж\u200b\u0306\0\udcff ") | st.text())
def test_any_text_has_lemmas_and_its_case_changes_none(text):
    assert all(lemmas(text))
    assert lemmas(unicodedata.normalize("NFD", text)) == lemmas(text)
    assert [*map(fold, lemmas(text.upper()))] == [*map(fold, lemmas(text))]
    for token in tokenize(fold(text)):
        assert all(part == fold(part) != "" for part in default_lemmatizer().resolve(token))


@given(st.lists(st.sampled_from([*'("„“”«,!?:;)».- ', "dvs", "D", "p", "țară"])).map("".join))
def test_the_words_are_the_tokens_that_are_words(text):
    words = default_lemmatizer().lemmatize(text)
    assert [word.form for word in words] == list(filter(is_word, tokenize(text)))


def test_a_plural_with_its_article_is_not_taken_for_a_word_in_ie():
    words = default_lemmatizer().lemmatize("românii actorii hoții informații fotografii")
    assert [word.lemma for word in words] == ["român", "actor", "hoț", "informație", "fotografie"]


@pytest.mark.parametrize("apostrophe", "'’")
def test_clitics_may_be_joined_by_an_apostrophe(apostrophe):
    def meanings(text):
        return [default_lemmatizer().resolve(token) for token in tokenize(fold(text))]

    text = "s-a dus într-o zi, nu-i, dă-mi, fără-ndoială"
    assert meanings(text.replace("-", apostrophe)) == meanings(text)
    words = default_lemmatizer().lemmatize("l'am it's don't".replace("'", apostrophe))
    assert [word.lemma for word in words] == ["el", "avea", "it's", "don't"]


def test_an_old_spelling_that_the_tables_list_as_a_word_is_still_the_new_one():
    assert default_lemmatizer().resolve("curind") == ("curand", "curand")
