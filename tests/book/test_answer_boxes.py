"""The answer boxes, used as a student uses them."""

import random

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from pchlib.book import check
from pchlib.book.exercises.checks import Number
from pchlib.book.exercises.questions import question
from tests.book.driving import LESSONS, visit
from tests.book.lessons import exercises_of
from tests.book.printed_answers import boxed, near_misses, output_pieces, prose_pieces
from tests.book.typed_cases import CASES

FIRST, SECOND = "chapters/01-reliable-generalization.html", "chapters/02-known-results.html"
# One round trip for many answers. The tests of memory below use the keyboard.
SUBMIT = """(rows) => rows.map(([part, text]) => {
    const form = document.querySelector(`form.pch-answer[data-exercise="${part}"]`);
    form.querySelector('input').value = text;
    form.querySelector('button').click();
    const output = form.querySelector('output');
    return [JSON.parse(output.dataset.correct ?? 'null'), output.textContent];
})"""
# A mistaken formula is kept as a Python function, so the page is given its values.
MARK_VALUES = """(form, mistakes) => mistakes.map((values) => {
    const key = { ...JSON.parse(form.dataset.key), points: values.map((v) => ({ v })) };
    const { correct, text } = pchAnswers.mark('v', { ...key, spellings: { v: 'v' } });
    return [correct, text];
})"""
REFUSE_STORAGE = """Object.defineProperty(window, 'localStorage', {
    get() { throw new DOMException('refused', 'SecurityError'); }
})"""


def box(page, part):
    return page.locator(f"form.pch-answer[data-exercise='{part}']")


def answer(page, part, text):
    field = box(page, part).get_by_role("textbox", name=question(part).label)
    field.fill(text)
    field.press("Enter")


def done(page):
    return [text.split()[1] for text in page.locator("h3:has(.pch-done:visible)").all_inner_texts()]


def assert_replies_as_check_does(page, rows):
    """Each row is (part, text). Returns each verdict."""
    replies = page.evaluate(SUBMIT, rows)
    assert page.problems == []
    for (part, text), (correct, reply) in zip(rows, replies, strict=True):
        feedback = check(part, text)
        assert reply == feedback.reply, (part, text)
        assert correct == (feedback.correct if feedback.marked else None), (part, text)
    return [correct for correct, _ in replies]


def assert_the_box_marks(page, part, pieces):
    """It takes what the solution prints, refuses half and twice that, and knows the mistakes."""
    verdicts = assert_replies_as_check_does(page, [(part, each) for each in pieces])
    assert any(verdicts), f"the solution never states {part}"
    answer = question(part).answer
    if isinstance(answer, Number):
        text, mistakes = answer.value, [f"{wrong:.9g}" for wrong in answer.mistakes.values()]
        replies = page.evaluate(SUBMIT, [(part, wrong) for wrong in mistakes])
    else:
        text = check(part, pieces[verdicts.index(True)]).reading
        values = [list(map(float, answer.results(rule))) for rule in answer.mistakes.values()]
        replies = box(page, part).evaluate(MARK_VALUES, values)
    for hint, (correct, reply) in zip(answer.mistakes, replies, strict=True):
        assert correct is False and hint in reply
    scaled = [(part, f"({text})/2"), (part, f"({text})"), (part, f"2*({text})")]
    assert assert_replies_as_check_does(page, scaled) == [False, True, False]
    expect(box(page, part)).to_contain_text(question(part).wanted)


@pytest.mark.parametrize("name", LESSONS)
def test_each_box_takes_its_answer_as_printed_and_replies_as_check_does(browser, site, name):
    every = [part for exercise in exercises_of(name) for part in boxed(exercise)]
    with visit(browser, site / f"{name}.html") as page:
        assert page.locator("form.pch-answer").count() == len(every)
        for exercise in filter(boxed, exercises_of(name)):
            pieces = prose_pieces(exercise) + output_pieces(exercise, site)
            assert near_misses(exercise, pieces) == []
            for part in boxed(exercise):
                assert_the_box_marks(page, part, pieces)
        assert_replies_as_check_does(page, [case[:2] for case in CASES if case[0] in every])


def test_the_page_and_check_reply_alike_to_random_text(browser, site):
    bits = [*"ns2 3()/^-+*|,.!%e√π²½{}=", "1,466", "0.5", "log", "Phi", r"\frac", "W", "sin", "E-1"]
    rng = random.Random(0)
    texts = ["".join(rng.choices(bits, k=rng.randint(1, 7))) for _ in range(600)]
    with visit(browser, site / FIRST) as page:
        verdicts = assert_replies_as_check_does(
            page, [(p, t) for t in texts for p in ("1.2", "1.3")]
        )
    assert verdicts.count(False) > 80


def test_a_later_try_keeps_a_right_answer_and_what_was_typed(browser, site):
    with visit(browser, site / FIRST) as page:
        for typed in "0.16", "a guess", "0.5":
            answer(page, "1.1", typed)
        expect(box(page, "1.1").locator("output")).to_have_attribute("data-correct", "false")
        page.reload()
        assert done(page) == ["1.1"]
        expect(box(page, "1.1").get_by_role("textbox")).to_have_value("0.5")


def test_answers_are_remembered_counted_and_forgotten(browser, site):
    with visit(browser, site / SECOND) as page:
        page.on("dialog", lambda dialog: dialog.accept())
        answer(page, "2.2", "20,000")
        page.goto((site / FIRST).as_uri())
        answer(page, "1.2", "0,29")
        answer(page, "1.5", "<b>7</b>")
        assert done(page) == []
        answer(page, "1.2 training", "1/4")
        page.get_by_label("I have done 1.4").check()
        box(page, "1.1").get_by_role("textbox").fill("0.16")

        page.reload()
        assert done(page) == ["1.2", "1.4"]
        expect(page.locator(".pch-progress")).to_contain_text("2 of 6 done")
        expect(box(page, "1.2").get_by_role("textbox")).to_have_value("0,29")
        expect(box(page, "1.2").locator("output")).to_have_attribute("data-correct", "true")
        expect(box(page, "1.5").get_by_role("textbox")).to_have_value("<b>7</b>")
        expect(box(page, "1.1").get_by_role("textbox")).to_have_value("0.16")
        expect(box(page, "1.1").locator("output")).to_be_empty()

        page.get_by_role("button", name="Forget this chapter's").click()
        assert done(page) == []
        page.get_by_role("button", name="Bring the answers back").click()
        assert done(page) == ["1.2", "1.4"]
        page.get_by_role("button", name="Forget this chapter's").click()
        page.reload()
        expect(box(page, "1.2").get_by_role("textbox")).to_have_value("")
        page.goto((site / SECOND).as_uri())
        assert done(page) == ["2.2"]
        assert page.problems == []


def test_the_boxes_work_when_storage_is_refused(browser, site):
    with visit(browser, site / FIRST) as page:
        page.on("dialog", lambda dialog: dialog.accept())
        page.add_init_script(REFUSE_STORAGE)
        page.reload()
        answer(page, "1.1", "16%")
        assert done(page) == ["1.1"]
        expect(page.locator(".pch-progress")).to_contain_text("won't keep")
        page.get_by_role("button", name="Forget this chapter's").click()
        assert done(page) == []


@pytest.mark.parametrize(("theme", "width"), [("light", 1280), ("dark", 375)])
def test_answered_boxes_fit_the_page_and_pass_axe(browser, site, theme, width):
    with visit(browser, site / FIRST, width, color_scheme=theme) as page:
        page.evaluate(SUBMIT, [("1.1", "0.16"), ("1.2", "1,466"), ("1.3", "n" * 100)])
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        ours = ".pch-answer, .pch-progress, .pch-tick, .pch-done"
        assert Axe().run(page, context=ours).response["violations"] == []
