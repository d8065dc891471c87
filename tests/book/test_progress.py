"""The page of the reader's progress."""

import json

import pytest
from playwright.sync_api import expect

from tests.book.driving import serious_faults, visit
from tests.book.lessons import EXERCISES
from tests.book.test_answer_boxes import FIRST, answer, box, done

PROGRESS = "chapters/reference/progress.html"
# As readers' browsers hold them from earlier editions of the site.
STORED = {"1.1": "0.16", "1.2": "0,29", "1.4 ticked": "yes", "2.2": "20,000", "5.1": "2π"}


def store(page, answers):
    page.evaluate(
        "(all) => Object.entries(all).map(([k, v]) => localStorage[`pchlib-answer:${k}`] = v)",
        answers,
    )
    page.reload()


def stored(page):
    everything = page.evaluate("({...localStorage})").items()
    return {key.split(":")[1]: text for key, text in everything if key.startswith("pchlib-answer:")}


def having(page, state):
    return [text.split()[1] for text in page.locator(f"li:has(.pch-{state})").all_text_contents()]


def add_file(page, content):
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name="Add from a file").click()
    chooser.value.set_files({"name": "<b>.json", "mimeType": "application/json", "buffer": content})
    return page.locator("output[name=report]")


def test_each_exercise_is_listed_with_a_link_to_it(browser, site):
    with visit(browser, site / PROGRESS) as page:
        links = page.locator("article li a:first-child").evaluate_all(
            "(all) => all.map((a) => [a.text, a.href])"
        )
        assert page.problems == []
    for (words, address), exercise in zip(links, EXERCISES, strict=True):
        file, anchor = address.split("#")
        assert words == f"Exercise {exercise.number}" and file.endswith(f"{exercise.page}.html")
        assert anchor.startswith(words.lower().replace(" ", "-").replace(".", "-") + "-")


def test_what_was_stored_before_opens_and_new_work_is_counted(browser, site):
    with visit(browser, site / FIRST) as page:
        store(page, STORED)
        assert done(page) == ["1.1", "1.4"]
        page.get_by_role("link", name="Your progress in the whole book").click()
        expect(page.locator("output[name=tally]")).to_contain_text(f"3 of {len(EXERCISES)} done")
        assert (having(page, "done"), having(page, "begun")) == (
            ["1.1", "1.4", "2.2"],
            ["1.2", "5.1"],
        )

        other_tab = page.context.new_page()
        other_tab.goto((site / FIRST).as_uri())
        answer(other_tab, "1.2 training", "¼")
        expect(page.locator("summary", has_text="1. Reliable")).to_contain_text("3 of 6")
        assert page.problems == []


def test_forgetting_asks_first_and_can_be_undone(browser, site):
    with visit(browser, site / PROGRESS) as page:
        page.evaluate("localStorage.setItem('unrelated', 'kept')")
        store(page, STORED)
        forget = page.get_by_role("button", name="Forget the whole book's")
        forget.click()  # The question is dismissed.
        assert stored(page) == STORED
        page.on("dialog", lambda dialog: dialog.accept())
        forget.click()
        assert stored(page) == {} and having(page, "done") == []
        assert page.evaluate("localStorage.unrelated") == "kept"
        page.get_by_role("button", name="Bring the answers back").click()
        assert stored(page) == STORED


def test_a_file_carries_answers_and_replaces_no_right_one(browser, site):
    with visit(browser, site / PROGRESS) as page:
        store(page, STORED | {"1.3 (typed)": "(n/", "1.1 (typed)": "0.1"})
        with page.expect_download() as download:
            page.get_by_role("button", name="Save to a file").click()
        content = download.value.path().read_bytes()
    with visit(browser, site / PROGRESS) as page:
        store(page, {"1.1": "16%", "2.2": "7", "5.1": "3"})
        expect(add_file(page, content)).to_contain_text("file: 4. Different here, and kept: 3.")
        assert stored(page) == STORED | {"1.1": "16%", "5.1": "3", "1.3 (typed)": "(n/"}
        page.goto((site / FIRST).as_uri())
        expect(box(page, "1.3").get_by_role("textbox")).to_have_value("(n/")


def test_any_other_file_changes_nothing(browser, site):
    too_long = json.dumps({"pchlibAnswers": {"1.3": "n" * 10**6}}).encode()
    with visit(browser, site / PROGRESS) as page:
        for content in b"", b"null", b"{}", b'{"pchlibAnswers": {"1.3": 7}}', b"\xff", too_long:
            store(page, STORED)
            expect(add_file(page, content)).to_contain_text("Nothing was changed: “<b>.json”")
            assert stored(page) == STORED
        assert page.problems == []


@pytest.mark.parametrize(("theme", "width"), [("light", 1280), ("dark", 320)])
def test_the_page_fits_and_passes_axe(browser, site, theme, width):
    with visit(browser, site / PROGRESS, width, color_scheme=theme) as page:
        store(page, STORED)
        page.locator("summary", has_text="1. Reliable").click()
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        assert serious_faults(page) == []
