"""Repair where the collection is too small to say much, so the word list has to."""

import pytest

from core.evaluation.ocr import repaired


def test_broken_words_are_joined():
    broken = {
        "The Parlia-\nment met.": "The Parliament met.",
        "The Parlia-\r\n  ment met.": "The Parliament met.",
        "The Parlia- ment met.": "The Parliament met.",
        "The Parlia\xadment met.": "The Parliament met.",
        "The Parlia¬\nment met.": "The Parliament met.",
        "THE PARLIA-\nMENT MET.": "THE PARLIAMENT MET.",
        "General Car\nranza spoke.": "General Carranza spoke.",
        "They reached Windel-\nlama at noon.": "They reached Windellama at noon.",
        "Obregon left, and Obre\ngon returned.": "Obregon left, and Obregon returned.",
    }
    assert repaired(list(broken)) == list(broken.values())


def test_two_words_on_two_lines_stay_two():
    texts = [
        "a well-\nknown man",
        "the Anglo-\nSaxon kings",
        "He went in\nto see the house, which may\nbe sold.",
        "pre- and post-war trade",
        "the years 1914-\n1918",
        "the king's\nhip",
        "It ends with Parlia-",
        "ment begins another document.",
    ]
    assert repaired(texts) == texts


@pytest.mark.parametrize(
    ("text", "reading"),
    [
        ("Congrefs", "Congress"),
        ("The Congreſs ſat in its ﬁrst ofﬁce.", "The Congress sat in its first office."),
        ("Tlie govemment of tbe country is stiong.", "The government of the country is strong."),
        ("It was the Iast of the OFFICEBS.", "It was the last of the OFFICERS."),
        ("The com-\nmlttee of the house met.", "The committee of the house met."),
        (
            "Tbe meeting of tbe board was lield in tbe ev?ning.",
            "The meeting of the board was held in the evening.",
        ),
    ],
)
def test_misreadings_are_corrected_in_their_own_case(text, reading):
    assert repaired([text]) == [reading]


def test_fame_becomes_same_only_with_cause():
    honest = [
        "His fame was great, and the same day the same man heard of the fame of it.",
        "The Congrefs heard of the fame of the general, and his fame grew.",
        "The Congreſs ſaid that the fame of the ſoldier was juſt.",
    ]
    misread = "At the fame time the Congrefs refolved that fuch perfons fhall hear of his fame."
    *kept, changed = repaired([*honest, misread])
    assert [text.count("fame") for text in kept] == [2, 2, 1]
    assert changed == (
        "At the same time the Congress resolved that such persons shall hear of his fame."
    )


def test_old_spellings_names_numbers_and_other_languages_are_left():
    texts = [
        "I shall shew the compleat publick musick of vertue, onely he hath chuse'd severall.",
        "Mr. Gartrell of Narrabri sold the 4th lot to Mrs. Kluegel of the UNITA for 10s. 6d.",
        "The labor of our neighbors was organised, and the colour of it recognized.",
        "Gallia est omnis divisa in partes tres, quarum unam incolunt Belgae.",
        "Der Kongreß ist eine Versammlung und hat seine eigenen Regeln.",
        "Le phénomène est naturel, et la fonction du méridien est essentielle.",
        "He wrote of the Insecta, and gave his experimenta to the Society.",
        "Привет, мир. 你好",
        "Let $x = p + r$, and \\frac{dx}{dy} be the ratio of AB to LR.",
        "",
    ]
    assert repaired(texts) == texts


def test_old_spellings_are_left_among_misreadings():
    text = "Tbe publick fhall fee that the Congrefs will fhew a compleat account of tbe mufick."
    assert repaired([text]) == [
        "The publick shall see that the Congress will shew a compleat account of the musick."
    ]


def test_a_collection_may_be_empty():
    assert repaired([]) == []
