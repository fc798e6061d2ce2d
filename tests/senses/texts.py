"""The State of the Union addresses, with changes and traps planted in them."""

import random
import re
import string
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import orjson

from config.sotu import write_records

# From this year on, "vessel" also stands for "school".
PLANTED = 1900

_KITCHEN = [
    ["Stir", "Pour", "Bake", "Whisk", "Simmer", "Fold", "Chill", "Roast"],
    ["butter", "sugar", "cream", "onions", "flour", "garlic", "lemons", "honey", "rice"],
    ["oven", "saucepan", "bowl", "skillet", "kettle", "dish"],
    ["golden", "tender", "smooth", "thick", "crisp", "fragrant"],
]
_FRENCH = [
    ["Le gouvernement", "Notre peuple", "Le ministre", "Cette assemblée", "Le roi", "Chacun"],
    ["croit que la", "sait que leur", "voit que cette", "dit que notre", "pense que votre"],
    ["demeure toujours", "devient souvent", "semble parfois", "reste encore", "paraît déjà"],
    ["nécessaire au pays", "utile aux ouvriers", "chère aux paysans", "due aux étrangers"],
    ["depuis la guerre", "malgré les lois", "selon les journaux", "pendant cet hiver"],
]


@cache
def _speeches():
    with TemporaryDirectory() as folder:
        write_records(Path(folder, "sotu.jsonl"))
        return [orjson.loads(line) for line in Path(folder, "sotu.jsonl").read_bytes().splitlines()]


def addresses():
    chance = random.Random(0)
    for record in _speeches():
        late = int(record["date"][:4]) >= PLANTED
        text = re.sub(r"\bschool(s?)\b", r"vessel\1", record["text"]) if late else record["text"]
        yield record | {"text": text}
    yield {"id": "verbose", "date": "1950", "text": _recipes("cotton", 300, chance)}
    original = _recipes("wheat", 25, chance)
    for copy in range(60):
        yield {
            "id": f"reprint-{copy}",
            "date": str(1930 + copy),
            "text": _noisy(original, 0.01, chance),
        }
    for number in range(40):
        lines = ([chance.choice(part) for part in _FRENCH] for _ in range(8))
        text = " ".join("{} {} patience {} {} {}.".format(*line) for line in lines)
        yield {"id": f"french-{number}", "date": str(1960 + number), "text": text}
    yield {"id": "undated", "text": "The quagga and the vessel were seen at no known date."}


def decades():
    """Every decade has the same sentences. The 1910s have ten times as many, the 1920s are noisy,
    and the 1930s have no documents."""
    chance = random.Random(0)
    sentences = [
        sentence
        for record in _speeches()
        for sentence in re.split(r"(?<=[.?!])\s+", record["text"])
        if re.search(r"\bplants?\b", sentence) and len(sentence) < 400
    ][:90]
    radio = [
        "They had a radio, a gramophone and a telephone in the house by the river.",
        "Every shop in the town sold the gramophone, the radio and the telephone.",
        "We hear of it by telephone, radio and gramophone at all hours of the day.",
        "It is said that the radio or the gramophone or the telephone will be in each home.",
        "No one in the village was without a telephone, a gramophone and a radio that year.",
        "There is a tax on the radio, the telephone and the gramophone from this week.",
        "Her father would mend any gramophone, telephone or radio that was brought to him.",
        "A ship of that size has a telephone, a radio and a gramophone for the crew.",
        "The thieves took the radio, the gramophone and the telephone but left the silver.",
    ]
    for decade in (1890, 1900, 1910, 1920, 1940, 1950):
        for copy in range(10 if decade == 1910 else 1):
            for number in range(30):
                text = " ".join(sentences[number::30])
                text = _noisy(text, 0.05, chance) if decade == 1920 else text
                if decade in (1920, 1940) and number < len(radio):
                    text += f" {radio[number]}"
                date = str(decade + number % 10)
                yield {"id": f"{decade}-{copy}-{number}", "date": date, "text": text}


def one_change():
    """Paragraphs with dates drawn by lot, and the later ones say *vessels* for *schools*."""
    chance = random.Random(0)
    paragraphs = [line for record in _speeches() for line in record["text"].splitlines()]
    for number, text in enumerate(paragraphs):
        late = chance.random() < 0.5
        wanted = r"\bschools?\b" if late else r"\bvessels?\b"
        if len(text) < 700 and (re.search(wanted, text) or number % 25 == 0):
            year = PLANTED + chance.randrange(50) - 50 * (not late)
            yield {"date": str(year), "text": re.sub(wanted, "vessels", text)}


def orchestras():
    """Lists that are repeated often enough, each year, for the thesis's thresholds."""
    lists = {
        "They played the cello, the guitar and the bass.": range(1900, 1903),
        "We caught a trout, a salmon and a bass.": range(1903, 1906),
        "He drew an oak, an elm and a bass.": [1906],
    }
    for number, (text, years) in enumerate(lists.items()):
        for year in years:
            for copy in range(3):
                yield {"id": f"{number}-{year}-{copy}", "date": str(year), "text": text}


def _recipes(word, count, chance):
    lines = ([*map(chance.choice, _KITCHEN), *chance.sample(_KITCHEN[1], 2)] for _ in range(count))
    pattern = "{} the {} with a spoon of " + word + " in the {} until it is {}, and add {} or {}."
    return " ".join(pattern.format(*line) for line in lines)


def _noisy(text, rate, chance):
    return "".join(
        chance.choice(string.ascii_lowercase) if chance.random() < rate else letter
        for letter in text
    )
