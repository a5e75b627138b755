"""A pupil's work in a real browser. None of this needs Python, which is left loading for ever."""

import json

import pytest
from playwright.sync_api import expect

from support.cli import EXAMPLES, ROOT
from support.web import App, with_clipboard, with_no_python

pytestmark = pytest.mark.timeout(900)

ROUTE = (EXAMPLES / "BOAT.SOL").read_text()


@pytest.fixture
def visit(visit):
    def without_python(address="", script=""):
        def before(context):
            with_no_python(context)
            with_clipboard(context)
            context.add_init_script(script)

        return visit(address, before=before)

    return without_python


def second_tab(app):
    app.page.wait_for_selector("body:not(.saving)")
    other = App(app.page.context.new_page())
    other.load(app.page.url)
    return other


def test_two_tabs_see_each_others_changes(visit):
    first = visit("#python")
    first.write_script("old")
    second = second_tab(first)
    first.write_script("hers")
    second.says(".cm-content", "hers")
    second.box("pace").select_option("20")
    first.holds("pace", "20")
    first.load()
    first.says(".cm-content", "hers")
    second.press("Delete")
    first.says(".cm-content", "import gridbot")
    second.page.click("text=Bring it back")
    expect(first.documents.locator("option")).to_have_count(2)


@pytest.mark.thorough
def test_a_tab_that_has_missed_a_change_overwrites_nothing(visit):
    first = visit("#boat", "BroadcastChannel.prototype.postMessage = () => {}")
    first.box("route").fill("old")
    second = second_tab(first)
    first.box("route").fill("hers")
    first.page.wait_for_selector("body:not(.saving)")
    second.box("field").fill("theirs")
    second.says("#notice", 'kept as "Example, copy"')
    second.page.wait_for_selector("body:not(.saving)")
    first.load()
    first.holds("route", "hers")
    first.switch_to("Example, copy")
    first.holds("field", "theirs")


def test_examples_and_links_open_beside_her_work_each_with_its_own_undo(visit):
    app = visit("#python")
    app.write_script("hers")
    app.press("Rename")
    app.page.keyboard.type("<b>Mine\n")
    app.page.select_option("#example-scripts", label="find_wall.py")
    app.write_script("the example, changed")
    app.follow("python?script=a+friend%27s")
    app.write_script("the friend's, changed")
    app.load()
    app.press("Undo")
    app.holds("script", "a friend's")
    for name, script in [("<b>Mine", "hers"), ("find_wall.py", "the example, changed")]:
        app.switch_to(name)
        app.says(".cm-content", script)
    app.switch_to("From a link")
    app.press("Redo")
    app.says(".cm-content", "the friend's, changed")


def test_typing_is_undone_a_line_at_a_time_and_a_clear_is_at_once(visit):
    app = visit()
    app.page.clock.set_fixed_time(0)
    app.press("Clear the route")
    app.box("route").press_sequentially("N 0 5\nE 5 5")
    app.press("Sail")
    app.box("route").press_sequentially("55")
    app.box("route").press("Backspace")
    states = ["N 0 5\nE 5 55", "N 0 5\nE 5 555", "N 0 5\nE 5 5", "N 0 5\n", "", ROUTE]
    for state in states[1:]:
        app.box("route").press("Control+z")
        app.holds("route", state)
    for state in reversed(states[:-1]):
        app.box("route").press("Control+Shift+z")
        app.holds("route", state)
    app.box("field").fill("size 6 4\n1\n2 2 2 2\n")
    app.press("Clear the field")
    app.holds("field", "size 6 4\n0\n")


@pytest.mark.thorough
def test_a_link_holds_the_answer_only_if_asked_and_one_cut_short_opens_nothing(visit):
    app = visit("#sapper")
    app.box("trail").fill("N 3\nO 2\n")
    app.box("rescue").fill("N 3")
    link, with_answer = app.copy_link(), app.copy_link("Link with my answer")
    app.follow(link.partition("O+2")[0])
    app.says("#notice", "cut short")
    app.is_in("Example")
    for address, rescue in [(link, ""), (with_answer, "N 3")]:
        app.follow(address)
        app.holds("trail", "N 3\nO 2\n")
        app.holds("rescue", rescue)
    app.follow("boat?field=0%0A")  # as a link of 1.1.0 that was cut short
    app.holds("route", "")


@pytest.mark.thorough
def test_all_her_work_goes_to_another_pc_as_one_file(visit, tmp_path):
    here, there = visit(), visit("#sapper")
    here.box("route").fill("é")
    here.go("Sapper")
    here.box("rescue").fill("hers")
    name, text = here.save_file("Save all")
    there.box("rescue").fill("already there")
    for content, said in [
        (text[:-9], "not a whole file"),
        (text.replace('"version":1', '"version":2'), "a later gridbot"),
        (text.replace('"hers"', "7"), "damaged"),
        (text.replace('"earlier":[', '"earlier":[{"route":0},'), "damaged"),
        ("\ufeff" + text, "lists: 2."),
        (text, "lists: 0."),
    ]:
        (tmp_path / name).write_text(content, encoding="utf-8")
        there.open_file("Open all", tmp_path / name)
        there.says("#notice", said)
    there.holds("rescue", "hers")
    there.switch_to("Example")
    there.holds("rescue", "already there")
    there.go("Boat")
    there.switch_to("Example 2")
    there.holds("route", "é")
    there.press("Undo")
    there.holds("route", ROUTE)


def test_a_saved_file_of_the_first_version_opens(visit):
    app = visit("#python")
    app.open_file("Open all", ROOT / "tests/cases/browser-saved-work-1.json")
    app.is_in("Maze")
    app.press("Redo")
    app.says(".cm-content", "print(3)")
    assert '"file:helpers.py":"STEPS = 2\\n"' in app.save_file("Save all")[1]


@pytest.mark.thorough
def test_a_storage_that_is_full_or_refused_is_told(visit):
    app = visit()
    app.page.evaluate("""() => {
        const { put } = IDBObjectStore.prototype;
        globalThis.makeRoom = () => { IDBObjectStore.prototype.put = put; };
        IDBObjectStore.prototype.put = () => { throw new DOMException("", "QuotaExceededError"); };
    }""")
    app.box("route").fill("hers")
    app.says("#not-kept", "storage is full")
    app.page.evaluate("makeRoom()")
    app.go("Sapper")
    app.box("rescue").fill("N 1")
    app.load()
    app.go("Boat")
    app.holds("route", "hers")

    app = visit("", "IDBFactory.prototype.open = () => { throw new DOMException('') }")
    app.box("route").fill("hers")
    app.says("#not-kept", "refuses")
    assert "hers" in app.save_file("Save all")[1]


def test_documents_and_links_of_release_2_open(visit):
    stored = json.loads((ROOT / "tests/cases/browser-documents-1.json").read_text())
    app = visit("#sapper?v=2&trail=N+4%0A&mines=0+2&end")
    app.holds("trail", "N 4\n")
    app.page.evaluate(
        """documents => new Promise(resolve => {
            indexedDB.open(`gridbot ${location.pathname}`).onsuccess = ({ target }) => {
                const writing = target.result.transaction("documents", "readwrite");
                for (const each of documents) writing.objectStore("documents").put(each);
                writing.oncomplete = () => resolve(target.result.close());
            };
        })""",
        stored,
    )
    app.load()
    app.switch_to("Kept")
    app.holds("trail", "N 3\nO 2\n")
    app.press("Undo")
    app.holds("trail", "N 3\n")


def test_work_that_was_stored_in_the_first_format_opens_once(visit):
    stored = (ROOT / "tests/cases/browser-work-1.json").read_text()
    app = visit("#sapper")
    app.page.evaluate("work => localStorage[`gridbot ${location.pathname} sapper`] = work", stored)
    for _ in range(2):
        app.load()
        app.holds("trail", "N 3\nO 2\n")
        app.holds("reading", "cells")
    expect(app.documents.locator("option")).to_have_text(["Earlier work"])
    app.press("Undo")
    app.holds("trail", "N 3\n")
