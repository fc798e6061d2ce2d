from selenium.webdriver.support.ui import Select

TABLE = """Nr;Tag;Inhalt
1;03/04/1850;<script>alert(1)</script> Tea, coffee and cinnamon came from Ceylon.
2;05/06/1860;Rice came from Siam.
3;some day;Nobody knows when this was.
"""


def test_an_admin_uploads_files_and_watches_the_run(visitor, site, tmp_path):
    (tmp_path / "trade.csv").write_text(TABLE)
    for number in range(120):  # more than go in one request
        path = tmp_path / "letters" / str(1800 + number % 40) / f"letter-{number}.txt"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f"We have {number} chests of tea from Ceylon.")
    visitor.sign_in("admin")
    visitor.follow("Manage")
    visitor.follow("New collection")
    assert visitor.audit() == []
    visitor.type("[name=slug]", "trade")
    visitor.follow("Make it")

    visitor.press("Upload and preview")
    assert "Choose files or a folder first" in visitor.text()
    visitor.find("[name=files]").send_keys(str(tmp_path / "trade.csv"))
    visitor.find("#folder").send_keys(str(tmp_path / "letters"))
    visitor.until(lambda: visitor.find("#folder").get_property("files"))
    assert visitor.audit() == []
    visitor.follow("Upload and preview")

    assert "120 files" in visitor.text()
    for part, column in {"text": "Inhalt", "date": "Tag", "id": "Nr", "date_order": "dmy"}.items():
        Select(visitor.find(f"[name={part}]")).select_by_value(column)
    visitor.follow("Preview again")
    assert "1850-04-03" in visitor.text(".records")
    assert "<script>alert(1)</script>" in visitor.text(".records")
    assert visitor.audit() == []
    visitor.follow("Add the documents")

    visitor.find("#run:not([hx-get])")
    assert "Done. Documents: 122 added, 1 refused." in visitor.text()
    assert "some day" in visitor.text()
    assert visitor.audit() == []
    visitor.go("/c/trade/search/?q=Ceylon&from=1839&to=1839")
    assert "We have 39 chests" in visitor.text()

    visitor.go("/manage/c/trade/")
    visitor.follow("Delete")
    visitor.type("[name=slug]", "trade")
    visitor.follow("Delete the collection")
    assert "has been deleted" in visitor.text()


def test_a_reader_makes_a_token_and_signs_out(visitor):
    visitor.sign_in("reader")
    visitor.follow("reader", within="header")
    visitor.follow("a token")
    assert len(visitor.text("#token")) == 40
    assert visitor.audit() == []
    visitor.follow("Sign out")
    visitor.go("/account/")
    assert visitor.text("h1") == "Sign in"
