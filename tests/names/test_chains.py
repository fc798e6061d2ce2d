from core.names.chains import chain_of, summarise


def entry(name, order, year, relation="renamed", confidence=0.9, **more):
    given = {"name": name, "order": order, "change_year": year, "relation": relation}
    return given | {"confidence": confidence, "likely": confidence >= 0.5, "own_form": False} | more


def chain(name, known):
    def ask(q):
        return {"name": q, "documents": 9, "direct": [], "indirect": known.get(q, [])}

    return [(link["old"], link["new"], link["year"]) for link in chain_of(ask(name), ask)]


def test_a_chain_is_the_same_from_each_of_its_names():
    known = {
        "A": [entry("B", "later", 1914), entry("X", "later", 1950, confidence=0.2)],
        "B": [entry("A", "earlier", 1914), entry("C", "later", 1924)],
        "C": [entry("B", "earlier", 1924)],
    }
    for name in known:
        assert chain(name, known) == [("A", "B", 1914), ("B", "C", 1924)]


def test_a_name_that_came_back_makes_no_loop():
    first = {"name": "A", "order": "earlier", "year": 1971}
    known = {
        "A": [
            entry("B", "earlier", 1997, first_change={"name": "B", "order": "later", "year": 1971})
        ],
        "B": [entry("A", "later", 1997, first_change=first)],
    }
    for name in known:
        assert chain(name, known) == [("A", "B", 1971), ("B", "A", 1997)]


def test_a_split_has_two_successors():
    known = {"AB": [entry("A", "later", 1993, "split"), entry("B", "later", 1993, "split")]}
    assert chain("AB", known) == [("AB", "A", 1993), ("AB", "B", 1993)]


def test_initials_and_undated_changes_are_no_links():
    known = {"A": [entry("AA", "later", 1950, "concurrent"), entry("B", "later", None)]}
    assert chain("A", known) == []


def test_a_name_without_changes_says_so():
    answer = {"name": "A", "documents": 9, "direct": [], "indirect": [], "chain": []}
    assert "never changed" in summarise(answer)
