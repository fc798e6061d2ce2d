"""Which words are names, which names are forms of one another, and what stands between two."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.names import spelling
from core.names.candidates import Candidates
from core.names.cues import Cue
from core.names.subject import Subject

TEXT = """We heard Senator Barack Obama, and then Barack Obama again, and later Mr. Obama.
They thanked Mrs. Obama for coming. Envoys of the Union of Myanmar left Myanmar to see
Côte d'Ivoire. Yesterday they came back, as they said yesterday. Nevertheless it rained.

GREAT FIRE RAGES IN CITY

Ships sailed to Guinea and to Papua New Guinea. We met the Republic of Korea. Snow hid Korea.
We met the People's Republic of Korea, and left the People's Republic of Korea.
We flew from London to Paris. It was left to UNESCO to report."""

CUES = {
    "Arvon, formerly Belka": (Cue.STATED, -1),
    "Corvia, which is now known as Dunmar": (Cue.STATED, 1),
    "Elsa Fane, née Elsa Grell": (Cue.STATED, -1),
    "Harn, who took the name of Ivor": (Cue.STATED, 1),
    "it changed its name from Jorvik to Kelso": (Cue.STATED, 1),
    "Lumen (Marden)": (Cue.BRACKET, 0),
    "Norla, or Orvin": (Cue.OR, 0),
    "Pell and Quorn": (Cue.LISTED, 0),
    "Rask took Selby": (Cue.NEAR, 0),
    "Tarn called Ulmer": (Cue.NEAR, 0),
    "Vesk, born in Wexby": (Cue.BECOMING, 0),
    "Yarl was replaced by Zorn": (Cue.SUCCESSION, 0),
    "Abend. Then came Brisk": (Cue.APART, 0),
}


@pytest.fixture
def build(once):
    texts = [TEXT, "Rain fell in Myanmar.", *(f"We saw that {words} was there." for words in CUES)]
    return once("mentions", lambda: [{"date": "1990", "text": text} for text in texts])


def forms(build, name):
    numbers = build.forms.of(build.mentions, build.mentions.find(name))
    return {build.mentions.label[number] for number in numbers}


@pytest.mark.parametrize(
    "name", ["Senator Barack Obama", "Union of Myanmar", "Myanmar", "Côte d'Ivoire", "UNESCO"]
)
def test_titles_particles_and_accents_belong_to_names(build, name):
    assert build.mentions.label[build.mentions.find(name)] == name


@pytest.mark.parametrize("words", ["Yesterday", "Nevertheless", "We", "FIRE", "GREAT FIRE RAGES"])
def test_opening_words_and_headlines_are_no_names(build, words):
    assert build.mentions.find(words) is None


def test_a_name_is_not_mentioned_by_a_neighbour_that_holds_it(build):
    assert len(Subject.asked(build, "Guinea").spans) == 1
    assert len(Subject.asked(build, "Republic of Korea").spans) == 1
    assert forms(build, "Guinea") == {"Guinea"}


def test_forms_are_titles_given_names_and_styles(build):
    assert forms(build, "Barack Obama") == {"Barack Obama", "Senator Barack Obama", "Mr. Obama"}
    assert forms(build, "Myanmar") == {"Myanmar", "Union of Myanmar"}
    assert forms(build, "Republic of Korea") == {"Republic of Korea", "Korea"}


def test_types_come_from_the_tagger(build):
    assert Subject.asked(build, "Barack Obama").kind == "person"
    assert Subject.asked(build, "london").kind == "place"


@pytest.mark.parametrize("words", CUES)
def test_cues(build, words):
    first = next(word for word in words.replace("Elsa ", "Elsa_").split() if word[0].isupper())
    met = Candidates(Subject.asked(build, first.replace("_", " "))).meetings
    [same] = np.flatnonzero(
        np.equal(*build.corpus.document_at(np.array([met.own, met.other])[..., 0]))
    )
    assert (met.cue[same], met.later[same]) == CUES[words]


def test_acronyms_respellings_and_endings():
    assert spelling.is_acronym("OAU", "Organization of African Unity")
    assert spelling.is_acronym("Ukrainian SSR", "Ukrainian Soviet Socialist Republic")
    assert not spelling.is_acronym("OAS", "Organization of African Unity")
    assert spelling.is_respelling("Hayti", "Haiti")
    assert spelling.is_respelling("Porto Rico", "Puerto Rico")
    assert not spelling.is_respelling("Ghana", "Guyana")
    assert not spelling.is_respelling("East Pakistan", "West Pakistan")
    assert spelling.is_derived("Cuba", "Cubans")
    assert not spelling.is_derived("Malaya", "Malaysia")


NAMES = st.lists(st.text("abeiosn", min_size=1, max_size=8).map(str.title), min_size=1, max_size=3)


@given(NAMES.map(" ".join), NAMES.map(" ".join))
def test_likeness_does_not_depend_on_which_name_is_asked_about(a, b):
    for compare in (spelling.likeness, spelling.is_respelling, spelling.is_derived):
        assert compare(a, b) == compare(b, a)
