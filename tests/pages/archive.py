"""A made-up archive in which *cell* changes its sense and Quorvia becomes Belmara, both in 1950."""

import random

TURN = 1950

_PRISON = (
    "The {felon} was locked in a {dark} cell of the county gaol, and the warder kept the key.",
    "A guard led the {felon} back to his {dark} cell after the trial.",
    "The {felon} escaped from the prison cell by sawing through the iron bars.",
    "Two warders found the {felon} chained in a {dark} cell below the jail.",
)
_BIOLOGY = (
    "Under the microscope the nucleus of each {living} cell divides, and the {stuff} is copied.",
    "The virus enters the {living} cell through its membrane and alters the {stuff}.",
    "Biologists grew the {living} cell in a culture to study its {stuff} and genes.",
    "Each {living} cell in the tissue makes {stuff} from amino acids.",
)
_PLACES = (
    "Ships bring tea and cinnamon from {island} to the harbour at Tarnmouth.",
    "The planters of {island} exported more tea and rubber this season.",
    "The monsoon flooded the tea estates in {island} once again.",
)
_OTHERS = (
    "Miners in Drovany dug coal and iron through the winter.",
    "The railway to Halvern carried wheat, barley and oats.",
    "Fishermen from Osterby landed herring and cod.",
    "A bank in Wendlow lowered its rate of interest.",
    "The council of Marrick built a school and a library.",
    "Weavers at Pellam sold wool, linen and silk.",
)
_WORDS = {
    "felon": ["prisoner", "convict", "thief", "murderer", "inmate", "burglar", "captive"],
    "dark": ["dark", "damp", "narrow", "cold", "bare", "solitary", "filthy"],
    "living": ["living", "blood", "nerve", "cancer", "muscle", "skin", "bacterial"],
    "stuff": ["protein", "enzyme", "chromosome", "hormone", "cytoplasm"],
}


def records(years=range(1900, 2000), seed=1):
    chance = random.Random(seed)
    for year in years:
        for number in range(2):
            late = year >= TURN
            words = {key: chance.choice(values) for key, values in _WORDS.items()}
            words["island"] = "Belmara" if late else "Quorvia"
            cell = _BIOLOGY if late and (number or year % 10) else _PRISON
            sentences = [chance.choice(cell), chance.choice(_PLACES), *chance.sample(_OTHERS, 3)]
            if year in (TURN, TURN + 1):
                sentences.append("A minister came from Belmara, formerly Quorvia, to sell tea.")
            chance.shuffle(sentences)
            yield {
                "id": f"{year}/{number}",
                "date": str(year),
                "title": f"News of {year}",
                "text": "𝔄 " + " ".join(sentences).format(**words),
                "paper": ("Courier", "Herald")[number],
            }
