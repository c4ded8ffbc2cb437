import re
from pathlib import Path

from playwright.sync_api import expect

from tests.helpers import FABLE, add, decide, find, stored, treebank, universal_treebank
from tests.web.serving import press_keys
from workbench import settings
from workbench.team import accounts
from workbench.team.people import Role

HOSTILE = '<script>window.hit=1</script><img src="http://127.0.0.1:9/x" onerror="window.hit=1"> ![a](http://127.0.0.1:9/y)'
SLOW_SERVER = """{ const real = fetch; window.fetch = async (...call) => {
    const response = await real(...call);
    await new Promise(done => setTimeout(done, 700));
    return response;
} }"""


def go(page, title):
    page.get_by_role("link", name=title, exact=True).click()


def saved(page):
    expect(page.locator(".saved")).to_have_text("All saved")


def decisions(project):
    with project.database.reading() as transaction:
        return transaction.sql(
            "SELECT word_id, lemma FROM decision d JOIN parse p ON p.id = parse_id ORDER BY d.id"
        ).fetchall()


def test_the_whole_loop(visit, empty):
    page = visit()
    page.get_by_role("link", name="Add a text").click()
    page.locator("input[type=file]").set_input_files(
        {"name": "fable.txt", "mimeType": "text/plain", "buffer": FABLE.encode()}
    )
    expect(page.get_by_text(re.compile(r"\d(\.\d)?KB"))).to_be_visible()
    page.get_by_role("button", name="Import and tag").click()
    expect(page.get_by_text("fable: added")).to_be_visible()

    go(page, "Review")
    form = page.locator(".card mark").inner_text()
    page.keyboard.press("e")
    page.keyboard.type("i(ppopo/t")
    page.get_by_role("option", name="ἱπποπόταμος").click()
    page.locator("select[name=pos]").select_option("n")
    expect(page.locator("dialog select")).to_have_count(4)
    page.keyboard.press("Enter")
    expect(page.locator("dialog")).to_have_count(0)
    for key in ("Enter", "2", "u", "s"):
        page.keyboard.press(key)
    saved(page)
    expect(page.locator(".gauge")).to_contain_text("2 of ")

    page.get_by_role("button", name="Retrain").click()
    expect(page.get_by_text("Version 1 learned from 2 decisions")).to_be_visible()

    go(page, "Search")
    page.get_by_label("Query").fill('[lemma="ἱπποπόταμος" & verified]')
    page.keyboard.press("Enter")
    expect(page.locator(".concordance td:nth-child(3)")).to_have_text(form)
    assert "q=" in page.url

    go(page, "Texts")
    with page.expect_download() as download:
        page.get_by_role("link", name="Download").click()
    assert re.search(
        "\tἱπποπόταμος\tNOUN\t.*Verified=Yes", Path(download.value.path()).read_text("utf-8")
    )


def test_no_key_is_lost_on_a_slow_server(empty, visit):
    add(empty, treebank(120), "a.conllu")
    page = visit()
    page.locator(".card mark").wait_for()
    page.evaluate(SLOW_SERVER)
    pressed = press_keys(page, 200, 30)
    saved(page)
    assert len({word for word, *_ in pressed}) == 200
    assert decisions(empty) == [(word, lemma) for word, lemma, _ in pressed]


def test_no_key_is_lost_when_the_server_is_killed_or_two_tabs_are_open(empty, server, visit):
    add(empty, treebank(120), "a.conllu")
    first = visit()
    second = visit(beside=first)
    for tab in (first, second):
        tab.locator(".card mark").wait_for()
    pressed = press_keys(first, 10, 30) + press_keys(second, 10, 30)
    server.__exit__()
    pressed += press_keys(first, 15, 30) + press_keys(second, 15, 30)
    expect(first.get_by_text("This browser keeps")).to_be_visible()
    first.close()
    server.__enter__()
    second.reload()
    saved(second)
    assert len({word for word, *_ in pressed}) == 50
    assert sorted(decisions(empty)) == sorted((word, lemma) for word, lemma, _ in pressed)


def test_like_cases_are_accepted_and_undone_in_one_step(empty, visit):
    add(empty, "τὸν βλιτυρὸν ἔχει. τὸν βλιτυρὸν φέρει. τὸν βλιτυρὸν ὁρᾷ.")
    page = visit("/?query=βλιτυρόν")
    page.locator(".card mark").wait_for()
    page.keyboard.press("e")
    page.keyboard.type("βλιτυρεύς")
    page.keyboard.press("Enter")
    expect(page.locator(".offer")).to_contain_text("2 like cases")
    page.keyboard.press("a")
    expect(page.locator("dialog input:checked")).to_have_count(2)
    page.keyboard.press("Enter")
    expect(page.locator(".gauge")).to_contain_text("3 of 9 verified")
    page.keyboard.press("u")
    expect(page.locator(".gauge")).to_contain_text("1 of 9 verified")


def test_reading_and_correcting_by_keyboard(project, visit):
    page = visit("/read")
    expect(page.locator("[aria-current]").last).to_have_text("Γεωργός")
    page.keyboard.press("g")
    page.keyboard.type("5\n")
    expect(page.locator("aside header")).to_contain_text("κἀγὼ")
    page.keyboard.press("c")
    expect(page.locator(".running .verified")).to_have_count(18)
    for _ in range(3):
        page.keyboard.press("ArrowRight")
    page.keyboard.press("m")
    page.locator("dialog input").fill("μῦθον")
    page.keyboard.press("Enter")
    expect(page.locator(".running")).to_contain_text("τὸν μῦθον τοῦτον")
    assert sum(bool(word.decided) for word in stored(project)) == 17


def test_every_page_shows_what_users_wrote_as_text(empty, visit):
    add(
        empty,
        f"# newdoc id = a\n# meta::title = {HOSTILE}\n1\t{HOSTILE}\t_\t_\t_\t_\t_\t_\t_\t_\n2\tβλιτυρὸν\t_\t_\t_\t_\t_\t_\t_\t_\n3\tἔχει\t_\t_\t_\t_\t_\t_\t_\t_\n",
        "a.conllu",
    )
    decide(empty, find(empty, "ἔχει"), "ἔχω<script>")
    page = visit()
    expect(page.locator(".passage")).to_contain_text(HOSTILE)
    for title, clicked, expected in (
        ("Read", None, HOSTILE), ("Texts", None, HOSTILE), ("Search", "List the words", "ἔχω<script>"),
        ("Lexicon", "Unknown words", "βλιτυρός"), ("Models", None, "The shipped model"),
        ("Audit", "Doubtful decisions", "ἔχω<script>"), ("Team", None, "owner"),
    ):  # fmt: skip
        go(page, title)
        if clicked:
            page.get_by_text(clicked).first.click()
        expect(page.get_by_test_id("stMain")).to_contain_text(expected)
    page.goto(page.url.replace("team", "search?q=[<script>"))
    expect(page.get_by_role("alert")).to_contain_text("[<script>")
    assert page.evaluate("window.hit") is None


def test_two_annotators_and_a_curator(project, visit):
    def signed_in(name):
        page = visit("/read")
        expect(page.locator("body")).not_to_contain_text("Γεωργός")
        page.get_by_label("Name").fill(name)
        page.get_by_label("Password").fill("long enough")
        page.keyboard.press("Enter")
        page.locator(".card").wait_for()
        return page

    for name, role in (("anna", Role.ANNOTATOR), ("ben", Role.ANNOTATOR), ("cleo", Role.CURATOR)):
        accounts.add(project, name, "long enough", role)
    cleo = signed_in("cleo")
    go(cleo, "Team")
    cleo.get_by_text("Assignments").click()
    for name in ("anna", "ben"):
        cleo.get_by_role("combobox", name="Person").click()
        cleo.get_by_role("option", name=name).click()
        for end in ("From", "To"):
            cleo.get_by_role("textbox", name=end).fill("3")
        cleo.get_by_role("button", name="Assign", exact=True).click()
        expect(cleo.get_by_text(f"{name}: fable 3–3")).to_be_visible()
    cleo.get_by_label("Words that two annotators answer blind").fill("100")
    cleo.get_by_role("button", name="Save").click()
    expect(cleo.get_by_text("Saved.")).to_be_visible()
    assert settings.values(project)["double"] == 1

    answers = []
    for name, key in (("anna", "1"), ("ben", "2")):
        page = signed_in(name)
        page.reload()
        expect(page.locator(".card header")).to_contain_text("fable 3")
        expect(page.get_by_role("link", name="Models")).to_have_count(0)
        answers.append(page.locator(".card").get_attribute("data-word"))
        page.keyboard.press(key)
        saved(page)
    assert answers[0] == answers[1]

    go(cleo, "Review")
    cleo.get_by_role("combobox", name="Queue").click()
    cleo.get_by_role("option", name="Flagged and disputed").click()
    expect(cleo.locator(".notes")).to_contain_text(re.compile("anna: .* ben: "))
    cleo.keyboard.press("2")
    expect(cleo.get_by_text("Nothing is flagged or disputed.")).to_be_visible()
    go(cleo, "Texts")
    with cleo.expect_download() as download:
        cleo.get_by_role("link", name="Download").click()
    assert Path(download.value.path()).read_text("utf-8").count("Verified=Yes") == 1


def test_a_tree_and_a_name_are_corrected_while_reading(visit, empty):
    add(empty, "ὁ λύκος τοὺς ἵππους διώκει.")
    page = visit("/read")
    page.locator(".running .word", has_text="ἵππους").click()
    page.keyboard.press("t")
    horses, wolf = (page.locator(".tree g", has_text=form) for form in ("ἵππους", "λύκος"))
    expect(horses).to_contain_text("OBJ")
    horses.drag_to(wolf)
    page.get_by_label("relation").select_option("ATR")
    page.keyboard.press("Enter")
    expect(horses).to_contain_text("ATR ✓")
    assert find(empty, "ἵππους").head == 2
    page.keyboard.press("u")
    expect(horses).to_contain_text("OBJ")
    page.keyboard.press("v")
    expect(page.locator(".tree g.verified")).to_have_count(6)
    page.keyboard.press("p")
    page.get_by_label("words").select_option("2")
    page.keyboard.press("Enter")
    expect(page.locator(".running .name")).to_have_text(["ἵππους", "διώκει"])
    assert [word.entity for word in stored(empty)[3:5]] == ["B-PERS", "I-PERS"]


def test_the_editor_takes_its_features_from_another_tagset(visit, empty, command, tmp_path):
    (tmp_path / "ud.conllu").write_text(universal_treebank(100), "utf-8")
    command("train", "ud.conllu", "-o", "ud", "--epochs", 8, "--no-parse")
    command("-p", empty.folder, "models", "use", "ud")
    add(empty, "τὸν λύκον")
    page = visit("/read")
    expect(page.locator(".choices li").first).to_contain_text("accusative")
    page.keyboard.press("e")
    page.locator("select[name=Case]").select_option("Dat")
    page.keyboard.press("Enter")
    expect(page.locator(".history")).to_contain_text("dative")
    assert stored(empty)[0].decided == ("ὁ", "DET|Case=Dat|Definite=Def")


def test_the_openapi_page_needs_no_other_host(visit):
    expect(visit("/api/docs").locator("[data-path='/tag']")).to_be_visible()
