from rotext.romanian.building.choice import choose
from rotext.romanian.building.endings import learn_endings
from rotext.romanian.building.paradigms import lexemes
from rotext.romanian.building.weights import readings
from rotext.romanian.lexicon import guess


def pairs(**paradigms):
    return [(form, lemma) for lemma, forms in paradigms.items() for form in forms.split()]


def lemmas(table, frequency):
    words = lexemes(table)
    choices = choose(words, readings(words, frequency))
    return {form: choice.lemma for form, choice in choices.items()}


CYCLE = pairs(
    lucra="lucră lucrează lucrându lucraserăm",
    lucră="lucra lucri lucrile",
    cânta="cântă cântează cântându cântaserăm",
    navă="nava navi navile",
)


def test_frequencies_settle_a_cycle_either_way():
    usual = dict.fromkeys(["cânta", "cântă", "cântează", "nava", "navă", "navile", "lucra"], 50)
    assert lemmas(CYCLE, usual | {"lucrează": 50})["lucra"] == "lucra"
    assert lemmas(CYCLE, usual | {"lucrile": 50})["lucra"] == "lucră"


def test_a_chain_through_an_article_is_followed():
    assert lemmas(pairs(pom="pomul pomi", pomul="pomului"), {})["pomului"] == "pom"


def test_a_participle_goes_to_its_verb_unless_it_has_an_article():
    table = pairs(ara="arându araserăm arat arează", arat="arați arată aratul aratului")
    found = lemmas(table, {"arează": 20, "arați": 5})
    assert (found["arați"], found["aratul"]) == ("ara", "arat")


def test_endings_are_learned_and_restore_diacritics():
    table = pairs(artist="artiștilor", dentist="dentiștilor", pianist="pianiștilor")
    endings = learn_endings(readings(lexemes(table), {"artiștilor": 5, "dentiștilor": 5}))
    assert guess(endings, "flautistilor", "flautiștilor") == "flautist"
