"""The search page, opened from disk. What it should find is read from the chapters' sources."""

import re

import pytest
from playwright.sync_api import expect

from tests.book.driving import LESSONS, NOTEBOOKS, megabytes, serious_faults, source, visit
from tests.book.student_queries import QUERIES

FIRST_HITS = """(queries) => queries.map((query) => {
    const [hit] = pchRanking.search(query).hits;
    return hit ? `${hit.page}#${hit.anchor}` : "nothing";
})"""
TOP_HITS = """(queries) => queries.map((query) =>
    pchRanking.search(query).hits.slice(0, 3).map((hit) => `${hit.page}#${hit.anchor}`))"""
# The source's pattern for a number, the anchor that it gives, and what a reader may type.
NAMINGS = [
    (r"\\tag\{(.*?)\}", "eq", ["({})", "{}", "eq {}", "Eq. ({})", "equation ({})", "eqn{}"]),
    (r"^\(lemma-(\d)\)=", "lemma", ["Lemma {}", "lemma{}", "lem. {}", "proof of lemma {}"]),
    (r"^\(theorem-(\d)\)=", "theorem", ["Theorem {}", "thm {}", "Thm. {}"]),
    (r"^\(figure-(\d)\)=", "figure", ["Figure {}", "fig {}", "the paper's Fig. {}"]),
    (r"^\*\*Figure (\w+\.\d+)\.\*\*", "fig", ["Figure {}", "fig {}", "Fig.{}"]),
    (r"^### Exercise (\w+\.\d+)", "exercise", ["Exercise {}", "ex {}", "ex. {}", "problem {}"]),
]


@pytest.fixture(scope="module")
def searching(browser, site):
    with visit(browser, site / "search.html") as page:
        yield page


def hits_for(page, query):
    page.locator(".bd-search-container input").fill(query)
    expect(page.get_by_role("status")).to_contain_text(f"“{query}”")
    return page.locator("ul.search li")


def test_each_usual_name_gives_that_very_place_first(searching):
    expected = {
        naming.format(number): rf"{page}\.html#{kind}-{number.lower().replace('.', '-')}"
        + ("-.+" if kind == "exercise" else "")
        for pattern, kind, namings in NAMINGS
        for page in NOTEBOOKS
        for number in re.findall(pattern, source(page), re.M)
        for naming in namings
    }
    assert {"(28)", "Eq. (A.4)", "Lemma 3", "thm 1", "fig 2", "ex 4.2"} <= set(expected)
    found = dict(zip(expected, searching.evaluate(FIRST_HITS, list(expected)), strict=True))
    assert {q: hit for q, hit in found.items() if not re.fullmatch(expected[q], hit)} == {}


def test_each_function_is_found_by_its_long_and_short_names(searching, site):
    api = (site / "chapters/reference/api.html").read_text(encoding="utf-8")
    names = re.findall(r'<dt class="sig sig-object py" id="([\w.]+)"', api)
    assert "pchlib.bounds.vapnik" in names
    for spell in (str, lambda name: name.removeprefix("pchlib.") + "()"):
        found = searching.evaluate(FIRST_HITS, [spell(name) for name in names])
        assert [hit.partition("#")[2] for hit in found] == names
    short = [name.rpartition(".")[2] for name in names]
    assert [hit.rpartition(".")[2] for hit in searching.evaluate(FIRST_HITS, short)] == short


def test_chapters_and_the_glossarys_terms_are_found_by_name(searching):
    chapters = {f"chapter {int(page[9:11])}": page for page in LESSONS if page[9].isdigit()}
    pages = chapters | {
        "Primer B": "chapters/primers/fields",
        "lab 2": "chapters/labs/lab-2-clumps",
        "ghost samples": "chapters/reference/glossary",
        "reliable generalisation": "chapters/reference/glossary",
    }
    found = searching.evaluate(FIRST_HITS, list(pages))
    assert [hit.partition(".html")[0] for hit in found] == list(pages.values())


def test_what_a_student_types_is_answered_in_the_top_three(searching):
    found = searching.evaluate(TOP_HITS, list(QUERIES))
    missed = {
        query
        for (query, target), hits in zip(QUERIES.items(), found, strict=True)
        if not any(re.search(target, hit, re.I) for hit in hits)
    }
    # Three are in other words than the book's, and 9.2 is also an equation, exercise and figure.
    known = {"how do I use my own csv file", "typos in the paper", "importance sampling", "9.2"}
    assert missed <= known


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("Poison clumping", "Poisson clumping"),
        ("Vapnick", "Vapnik"),
        ("Hoefding", "Hoeffding"),
        ("Rademaker", "Rademacher"),
        ("Lemam 3", "Lemma 3"),
        ("bounds.vapnick", "bounds.vapnik"),
        ("talag", "talagrand"),
        ("5,4 d", "5.4 d"),
        ("278.7", "278.73"),
    ],
)
def test_a_slip_is_forgiven_and_the_reader_is_told(searching, typed, meant):
    status = searching.get_by_role("status")
    expected = hits_for(searching, meant).locator("a").all_inner_texts()
    expect(status).not_to_contain_text("was read as")
    assert hits_for(searching, typed).locator("a").all_inner_texts() == expected != []
    slip, word = re.search("“([^“]*)” was read as “(.*?)”", status.inner_text()).groups()
    assert typed.replace(slip, word) == meant


def test_a_number_is_found_and_marked_in_prose_and_in_mathematics(searching):
    for typed, printed in ("6750", "6,750"), ("6,750", "6,750"), ("200512", "200,512"):
        assert hits_for(searching, typed).locator(".highlighted", has_text=printed).count()
    assert hits_for(searching, "5.4 d").locator("a[href$='#eq-39']").count() == 1
    assert hits_for(searching, "5.4").locator("a[href$='#eq-39'], a[href$='#eq-5-4']").count() == 2


def test_the_reader_is_told_when_no_place_has_every_word(searching):
    assert hits_for(searching, "committee zqzq").count() > 0
    expect(searching.get_by_role("status")).to_contain_text("None has all the words")


def test_snippets_hold_the_word_and_no_tex_code_or_solution(searching):
    snippets = hits_for(searching, "covariances").locator(".context")
    assert snippets.count() > 10 and snippets.locator("mjx-container").count() > 10
    assert snippets.locator(".highlighted").first.inner_text().lower().startswith("covariance")
    texts = searching.evaluate("PCH_INDEX.passages.map(({title, text}) => `${title} ${text}`)")
    raw = r"\\[a-zA-Z(\[]|(?<!US)\$|>>>|import numpy|def \w+\("
    assert [text for text in texts + snippets.all_inner_texts() if re.search(raw, text)] == []

    solutions = re.findall(
        r"\{dropdown\} Solution\n+([A-Za-z ,]{40})", "".join(map(source, LESSONS))
    )
    assert solutions and not [start for start in solutions if start in " ".join(texts)]


def test_the_rest_of_a_long_list_is_a_click_away(searching):
    hits = hits_for(searching, "net")
    before = hits.count()
    searching.get_by_role("button", name="Show more").click()
    assert hits.count() > before


@pytest.mark.parametrize("query", ["<img src=x onerror=alert()>", "zqzq ([\\", "the", "(987)"])
def test_a_query_stays_text_and_a_miss_gets_advice(searching, query):
    assert hits_for(searching, query).count() == 0
    expect(searching.get_by_role("status")).to_contain_text("Lemma 3")
    assert searching.locator("#search-results img").count() == 0 and searching.problems == []


def test_the_search_page_is_light_and_accessible_and_its_icon_covers_nothing(searching):
    hits_for(searching, "(31)")
    assert megabytes(searching) <= 3
    assert serious_faults(searching, "body") == []
    field = searching.locator(".bd-search-container input")
    padding = field.evaluate("(field) => parseFloat(getComputedStyle(field).paddingLeft)")
    icon = searching.locator(".bd-search-container .fa-magnifying-glass").bounding_box()
    assert icon["x"] + icon["width"] <= field.bounding_box()["x"] + padding


def test_a_reader_searches_from_any_page_and_lands_on_the_marked_place(browser, site):
    with visit(browser, site / "chapters/reference/glossary.html") as page:
        page.keyboard.press("Control+k")
        page.keyboard.type("Lemma 3\n")
        page.locator("ul.search a").first.click()
        expect(page.locator("#lemma-3")).to_be_in_viewport(ratio=1)
        expect(page.locator("#lemma-3")).to_have_css("outline-style", "solid")

        page.go_back()
        link = (
            hits_for(page, "double descent")
            .locator("a[href*='12-since']:not([href*='#fig'])")
            .first
        )
        section = link.get_attribute("href").partition("#")[2]
        link.click()
        expect(page.locator(f"#{section} > :is(h2, h3)")).to_be_in_viewport(timeout=60_000)
        expect(page.locator(f"#{section} .highlighted", has_text="descent").first).to_be_visible()
        page.get_by_role("link", name="Hide Search Matches").click()
        expect(page.locator(".highlighted")).to_have_count(0)
        assert page.problems == []
