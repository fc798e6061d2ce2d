import csv
import io
from urllib.parse import parse_qs, urlsplit

import networkx as nx
import pytest
from selenium.webdriver import ActionChains, Keys

CHART = "document.querySelector('[data-chart=senses]')"


def asked(visitor):
    return {k: v[0] for k, v in parse_qs(urlsplit(visitor.driver.current_url).query).items()}


def test_a_newcomer_reaches_a_timeline_in_one_click(visitor):
    visitor.go("/")
    assert visitor.audit() == []
    example = visitor.find(".examples a")
    word = example.text
    visitor.leave(example.click)
    assert word in visitor.text("#summary")
    assert visitor.all("[data-chart=senses] .bars .point")
    assert visitor.audit() == []


@pytest.mark.parametrize("word", ["commerce", "education", "peace"])
def test_the_demo_words_have_paths_by_both_methods(visitor, word):
    visitor.go("/")
    visitor.type("[name=q]", word)
    visitor.follow("Senses over time")
    drawn = visitor.text("[data-chart=senses]")
    assert "Units and paths from usage" in drawn
    assert "Units and paths from lists of nouns" in drawn
    assert word in visitor.text(".path mark").lower()


def test_from_a_path_down_to_a_document_and_back(visitor):
    visitor.go("/c/sotu/senses/?q=commerce")
    visitor.press("The paths from lists")
    visitor.find("details .path h3 a").click()
    for heading in ("Its units", "Its clusters"):
        visitor.until(lambda heading=heading: heading in visitor.text(".drawer"))
        visitor.find(".drawer ul.plain a").click()
    graph = visitor.find(".drawer [data-chart=graph].drawn")
    terms = len(graph.find_elements("css selector", ".textpoint"))
    assert "commerce" in graph.text
    assert visitor.audit() == []

    visitor.press("Add context terms")
    visitor.until(lambda: len(visitor.all(".drawer .textpoint")) > terms)
    exported = nx.read_graphml(io.BytesIO(visitor.download("GraphML", "graphml")))
    assert len(exported) == len(visitor.all(".drawer .textpoint"))

    visitor.leave(visitor.find(".drawer .concordance a").click)
    assert visitor.text("#hit-1").lower() == "commerce"
    visitor.driver.back()
    visitor.control("Hide the context terms", ".drawer")
    visitor.driver.back()
    visitor.control("Add context terms", ".drawer")


def test_the_chart_works_by_mouse_and_keyboard(visitor):
    visitor.go("/c/sotu/senses/?q=commerce")
    point = visitor.all("[data-chart=senses] .scatterlayer .point")[3]
    ActionChains(visitor.driver).move_to_element(point).perform()
    assert "uses read" in visitor.text(".hovertext")
    ActionChains(visitor.driver).click().perform()
    visitor.find(".drawer .concordance mark")
    assert {"part", "period"} <= asked(visitor).keys()
    visitor.press("Close")
    assert asked(visitor) == {"q": "commerce"}

    chart, span = visitor.find("[data-chart=senses]"), f"return {CHART}.layout.xaxis.range"
    first, last = visitor.driver.execute_script(span)
    chart.send_keys(Keys.RIGHT, Keys.RIGHT, "+")
    assert "95% interval" in visitor.find("figure [aria-live]").get_attribute("textContent")
    start, end = visitor.driver.execute_script(span)
    assert end - start <= (last - first) / 2 + 1e-6
    chart.send_keys(Keys.ENTER)
    visitor.until(lambda: asked(visitor).get("period") == "1")


def test_the_chart_is_saved_as_it_is_drawn(visitor):
    visitor.go("/c/sotu/senses/?q=commerce")
    assert b"Occurrences per million words" in visitor.download("SVG", "svg")
    assert visitor.download("PNG", "png").startswith(b"\x89PNG")
    rows = csv.DictReader(
        io.StringIO(visitor.download("Shares from usage", "csv").decode("utf-8-sig"))
    )
    drawn = visitor.driver.execute_script(
        f"return {CHART}.data.filter(t => t.showlegend).flatMap(t => t.y)"
    )
    assert [float(row["share"]) if row["share"] else None for row in rows] == drawn


def test_the_reader_chooses_the_periods_and_compares_two_times(visitor):
    visitor.go("/c/sotu/senses/?q=education")
    visitor.press("Choose dates")
    visitor.type("[name=to]", "1949")
    visitor.type("[name=width]", "50")
    visitor.follow("Apply")
    assert "1850–1899 1900–1949" in " ".join(visitor.text().split())

    visitor.follow("Compare two")
    visitor.type("[name=b_from]", "1950")
    visitor.follow("Compare")
    assert "from 1950" in visitor.text("[data-chart=comparison]")
    assert visitor.audit() == []


def test_a_rare_word_says_why_it_has_no_senses(visitor):
    visitor.go("/c/sotu/senses/?q=ukulele")
    assert "does not occur here" in visitor.text("#summary")
