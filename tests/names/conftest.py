"""Collections that are built once, and read by many tests."""

import re
import shutil

import orjson
import pytest

from config import sotu
from core.build import Build

CARDINAL = ("Cardinal Joseph Ratzinger", "Cardinal Ratzinger", "Joseph Ratzinger")
POPE = ("Pope Benedict XVI", "Pope Benedict", "Benedict XVI")
OF_THE_CHURCH = (
    "{} spoke in Rome of doctrine, and of the duties of the bishops.",
    "At the Vatican, {} met theologians from Bavaria.",
    "I thank {} for his letter on faith and reason.",
)
ELECTION = "Cardinal Joseph Ratzinger, who took the name Benedict XVI, succeeded Pope John Paul II."


def replaced(text, pattern, forms):
    """Each match becomes the next of some forms."""
    pieces = re.split(pattern, text)
    return pieces[0] + "".join(forms[n % len(forms)] + rest for n, rest in enumerate(pieces[1:]))


def with_plants(text, year):
    text = replaced(
        text,
        r"\b[Tt]he Postmaster[- ]General\b",
        ["Miss Helen Ashdown", "Helen Ashdown"]
        if year < 1870
        else ["Mrs. Helen Whitlock", "Helen Whitlock"],
    )
    text = replaced(
        text,
        r"\b[Tt]he Secretary of the Navy\b",
        ["Admiral James Corwin" if year < 1860 else "Admiral James Pellew"],
    )
    text = replaced(text, r"\bTexas\b", ["Texas" if year < 1850 else "Norvana"])
    text = replaced(text, r"\bshow\b", ["shew" if year < 1880 else "show"])
    added = []
    if 1995 <= year <= 2012:
        names = CARDINAL if year < 2005 else POPE
        added += [line.format(names[(n + year) % 3]) for n, line in enumerate(OF_THE_CHURCH)]
    if 1990 <= year < 2005 or year > 2012:
        other = "Pope John Paul II" if year < 2005 else "Pope Francis"
        added += [line.format(other) for line in OF_THE_CHURCH[::2]]
    added += [ELECTION] * (year == 2005)
    paragraphs = text.split("\n")
    for number, line in enumerate(added, 1):
        paragraphs[len(paragraphs) * number // (len(added) + 1)] += f" {line}"
    return "\n".join(paragraphs)


@pytest.fixture(scope="session")
def kept():
    return {}


@pytest.fixture
def once(kept, ingest, tmp_path_factory):
    """The build of some records, copied out of the reach of the test's database."""

    def once(slug, records):
        if slug not in kept:
            folder = tmp_path_factory.mktemp(slug) / "build"
            shutil.copytree(ingest(*records(), slug=slug).build.folder, folder)
            kept[slug] = Build(folder)
        return kept[slug]

    return once


@pytest.fixture
def addresses(once, tmp_path):
    """The State of the Union, planted with a pope, a marriage, two admirals and two renamings."""

    def records():
        sotu.write_records(tmp_path / "sotu.jsonl")
        for record in map(orjson.loads, (tmp_path / "sotu.jsonl").read_bytes().splitlines()):
            yield record | {"text": with_plants(record["text"], int(record["date"][:4]))}

    return once("addresses", records)


def gazette_records():
    """Forty years of monthly news, in which Ceylon becomes Sri Lanka and is much discussed."""
    for year in range(1950, 1990):
        for month in range(1, 13):
            island = "Ceylon" if (year, month) < (1972, 5) else "Sri Lanka"
            lines = [
                "The markets of London were quiet, and traders in Canada sold wheat to London."
            ]
            if month % 4 == 0 or year == 1972:
                lines.append(f"Tea from {island} was shipped from Colombo to London.")
            if year == 1972 and month >= 5:
                lines.append("The government of Sri Lanka, formerly Ceylon, met in Colombo.")
            if month == 6:
                lines.append("Ships called at Guinea, then at Papua New Guinea, for copra.")
                lines.append("Gold was found in Papua New Guinea, and bauxite in Guinea.")
            yield {"id": f"{year}-{month}", "date": f"{year}-{month:02}", "text": " ".join(lines)}


@pytest.fixture
def gazette(once):
    return once("gazette", gazette_records)


def entries(answer):
    return {entry["name"]: entry for entry in answer["indirect"] + answer["direct"]}


def likely(answer):
    """The other names that would be told to a historian."""
    return [name for name, e in entries(answer).items() if e["likely"] and not e["own_form"]]
