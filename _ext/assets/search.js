// The search page: it shows what ranking.js finds, as the reader types.
(async () => {
  const MARK = "\ue000";
  const PAGE_OF_HITS = 30;
  const field = document.querySelector(".bd-search-container input[name=q]");
  const summary = document.querySelector("#search-results .search-summary");
  const list = document.querySelector("#search-results ul");
  const advice = summary.textContent.trim();

  const packed = Uint8Array.from(atob(PCH_INDEX.formulas), (letter) => letter.charCodeAt(0));
  const inflated = new Blob([packed]).stream().pipeThrough(new DecompressionStream("deflate"));
  const formulas = await new Response(inflated).json();

  const escaped = (text) => text.replace(/[^\p{L}\d ]/gu, (sign) => `\\u{${sign.codePointAt(0).toString(16)}}`);
  const anyOf = (marks) =>
    new RegExp(`(?<![\\p{L}\\d\\u{e000}])(${marks.map(escaped).join("|") || "(?!)"})(?![\\p{L}\\d])`, "u");

  function element(tag, className, text = "", marks = []) {
    const made = Object.assign(document.createElement(tag), { className });
    text.split(MARK).forEach((piece, at) => {
      if (at % 2) {
        const home = marks.includes(MARK + piece + MARK) ? made.appendChild(element("span", "highlighted")) : made;
        return home.insertAdjacentHTML("beforeend", formulas[piece]);
      }
      const parts = marks.length ? piece.split(anyOf(marks)) : [piece];
      made.append(...parts.map((part, odd) => (odd % 2 ? element("span", "highlighted", part) : part)));
    });
    return made;
  }

  // The forty words that hold most of the different marks.
  function snippet({ text, marks }) {
    const words = text.split(" ");
    const pattern = new RegExp(anyOf(marks), "gu");
    const starts = [...text.matchAll(pattern)].map(({ index }) =>
      Math.max(0, text.slice(0, index).split(" ").length - 10),
    );
    const excerpt = (start) => words.slice(start, start + 40).join(" ");
    const variety = (start) => new Set(excerpt(start).match(pattern)?.map((mark) => mark.toLowerCase())).size;
    const best = starts.reduce((one, other) => (variety(other) > variety(one) ? other : one), starts[0] ?? 0);
    return `${best ? "… " : ""}${excerpt(best)}${best + 40 < words.length ? " …" : ""}`;
  }

  // Sphinx's highlighter marks parts of words too, so a letter or two would light up the page.
  const isWorthMarking = (mark) => mark.length > 2 && !mark.includes(MARK);

  function item(hit) {
    const link = element("a", "", hit.title);
    const marks = new Set(hit.marks.join(" ").toLowerCase().split(" ").filter(isWorthMarking));
    const query = marks.size ? `?${new URLSearchParams({ highlight: [...marks].join(" ") })}` : "";
    link.href = `${hit.page}${query}#${hit.anchor}`;
    const made = element("li", "");
    made.append(link, element("span", "pch-where", hit.chapter));
    made.append(element("div", "context", snippet(hit), hit.marks));
    return made;
  }

  function append(hits) {
    list.append(...hits.slice(0, PAGE_OF_HITS).map(item));
    if (hits.length <= PAGE_OF_HITS) return;
    const more = element("button", "btn btn-outline-primary", "Show more");
    const row = list.appendChild(element("li", ""));
    row.append(more);
    more.onclick = () => {
      append(hits.slice(PAGE_OF_HITS));
      row.nextElementSibling.querySelector("a").focus();
      row.remove();
    };
  }

  function show() {
    const query = field.value.trim().slice(0, 200);
    const { hits, corrections, partial } = pchRanking.search(query);
    const found = [
      `${hits.length} ${hits.length === 1 ? "place" : "places"} found for “${query}”.`,
      ...corrections.map(([typed, word]) => `“${typed}” was read as “${word}”.`),
      partial ? "None has all the words, so these have some of them." : "",
    ];
    summary.textContent = hits.length ? found.join(" ") : query ? `Nothing found for “${query}”. ${advice}` : advice;
    list.replaceChildren();
    append(hits);
  }

  let pause;
  field.addEventListener("input", () => {
    clearTimeout(pause);
    pause = setTimeout(() => {
      history.replaceState(null, "", `?${new URLSearchParams({ q: field.value })}`);
      show();
    }, 200);
  });
  field.value ||= new URLSearchParams(location.search).get("q") ?? "";
  field.focus();
  show();
})();
