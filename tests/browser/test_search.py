import pytest
from selenium.webdriver import ActionChains, Keys


def count(visitor):
    return int(visitor.text("#count").split()[0].replace(",", ""))


def test_adding_a_former_name_brings_in_starred_documents(visitor):
    visitor.go("/")
    visitor.leave(lambda: visitor.type("[name=q]", '"Puerto Rico"\n'))
    alone = count(visitor)
    assert not visitor.all(".hit .star")
    assert visitor.all("#names .spark path")

    visitor.follow("Porto Rico", "#names")
    gain = count(visitor) - alone
    assert gain > 0
    assert f"Adds {gain} documents" in visitor.text(".offer.on")
    assert "Porto Rico" in visitor.text("[data-chart] .legend")
    starred = visitor.find(".hit:has(.star)")
    assert {mark.text.lower() for mark in starred.find_elements("tag name", "mark")} == {
        "porto rico"
    }
    assert visitor.audit() == []

    visitor.follow("Porto Rico", "#names")
    assert count(visitor) == alone


def test_a_suggestion_shows_other_names_and_is_taken_by_keyboard(visitor):
    visitor.go("/")
    visitor.type("[name=q]", "puerto r")
    visitor.until(lambda: "also Porto Rico" in visitor.text("[role=option]"))
    visitor.leave(lambda: visitor.find("[name=q]").send_keys(Keys.DOWN, Keys.ENTER))
    assert "Read as “Puerto Rico”" in visitor.text()


def test_dragging_on_the_chart_narrows_the_dates(visitor):
    visitor.go("/c/sotu/search/?q=tariff")
    everything = count(visitor)
    drag = ActionChains(visitor.driver).click_and_hold(visitor.find(".nsewdrag"))
    visitor.leave(
        drag.move_by_offset(40, 0).pause(0.2).move_by_offset(40, 0).pause(0.2).release().perform
    )
    first, last = (visitor.find(f"[name={end}]").get_attribute("value") for end in ("from", "to"))
    assert 0 < count(visitor) < everything
    assert all(first <= line.text[:4] <= last for line in visitor.all(".hit .muted"))


def test_queries_are_compared_and_read_as_a_concordance(visitor):
    visitor.go("/c/sotu/search/?q=railroad")
    visitor.press("Change the chart")
    visitor.type("[name=compare]", "canal")
    visitor.follow("Apply")
    assert visitor.text(".legend").split() == ["railroad", "canal"]
    visitor.follow("Concordance")
    visitor.follow("by the words after")
    assert len(visitor.all(".concordance mark")) == 50
    assert visitor.audit() == []
    visitor.follow("Collocates")
    link = visitor.find(".found td a")
    word = link.text
    visitor.leave(link.click)
    assert word in visitor.text(".concordance").lower()


def test_reading_steps_through_hits_and_documents(visitor):
    visitor.go("/c/sotu/search/?q=canal")
    visitor.leave(visitor.find(".hit a").click)
    title = visitor.text("h1")
    visitor.press("Next hit")
    assert visitor.text("#hit-count").startswith("Hit 2 of")
    assert visitor.text("mark.current").lower() == "canal"
    assert visitor.audit() == []
    visitor.follow("Next document")
    assert visitor.text("h1") != title
    assert "Result 2 of" in visitor.text(".steps")


def test_a_name_has_a_page_with_its_evidence(visitor):
    visitor.go("/c/sotu/search/?q=Hayti")
    visitor.follow("Other names")
    assert "Haiti" in visitor.text("#summary")
    assert visitor.all("[data-chart=names] .point")
    assert visitor.audit() == []
    visitor.leave(visitor.find("blockquote a").click)
    assert visitor.text("#hit-1") in ("Hayti", "Haiti")


def test_markup_in_a_query_stays_text_in_the_chart(visitor):
    visitor.go("/c/sotu/search/?q=war&compare=<b>peace</b>")
    assert "<b>peace</b>" in visitor.text(".legend")


def test_the_api_has_a_page_of_its_own(visitor):
    visitor.go("/api/")
    visitor.until(lambda: "/senses/uses/" in visitor.text("#api").replace("\u200b", ""))


@pytest.mark.parametrize(
    "path",
    [
        "",
        "search/?q=Hayti",
        "search/?q=canal&view=concordance",
        "senses/?q=commerce",
        "names/?q=Hayti",
    ],
)
def test_pages_fit_a_phone(visitor, path):
    context = visitor.driver.current_window_handle
    visitor.driver.browsing_context.set_viewport(context, viewport={"width": 390, "height": 800})
    try:
        visitor.go(f"/c/sotu/{path}")
        assert visitor.driver.execute_script("return document.documentElement.scrollWidth") <= 390
    finally:
        visitor.driver.browsing_context.set_viewport(
            context, viewport={"width": 1280, "height": 800}
        )
