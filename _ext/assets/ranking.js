// Which passages answer a query, best first: the places that it names, and then what lunr finds.
const pchRanking = (() => {
  const { words, stem, isFiller, speller } = pchWording;
  // What a reader may call each kind of place, and the anchors to try for it.
  const KINDS = [
    ["equation|equ|eqn|eqs?|formula|inequality", ["eq"]],
    ["lemma|lem", ["lemma"]],
    ["theorem|thm|th", ["theorem"]],
    ["figure|fig", ["fig", "figure"]],
    ["exercise|exer|ex|problem|question", ["exercise"]],
    ["chapter|chap|ch|primer", ["chapter"]],
    ["lab", ["lab"]],
  ];
  const NUMBER = String.raw`(?:[ab][.-]?\d+|\d+(?:[.-]\d+)?|\b[ab])\b`;
  const BARE = new RegExp(String.raw`^(${NUMBER})$|[(\[]\s*(${NUMBER})\s*[)\]]`);

  const passages = PCH_INDEX.passages.map((passage) => ({
    ...passage,
    stems: { title: words(passage.title).map(stem), text: words(passage.text).map(stem) },
  }));
  const named = (test) => passages.filter((passage) => passage.name && test(passage));

  function numberedPlaces(query) {
    const places = (kinds, number) => {
      const suffix = number.replace(/^([ab])(?=\d)/, "$1-").replace(".", "-");
      return kinds.flatMap((kind) => named(({ name }) => name === `${kind}-${suffix}`));
    };
    for (const [called, kinds] of KINDS) {
      const number = query.match(String.raw`\b(?:${called})[\s.:#(\[-]*(${NUMBER})`)?.[1];
      if (number) return places(kinds, number);
    }
    const [, alone, bracketed] = query.match(BARE) ?? [];
    if (bracketed) return places(["eq"], bracketed);
    return /\d/.test(alone) ? places(["eq", "exercise", "fig", "chapter"], alone) : [];
  }

  function namesakes(typed) {
    const name = typed.replaceAll("`", "").replace(/\(.*$/, "").trim();
    const ending = (end, fold = (text) => text) =>
      named((each) => each.kind === "object" && fold(`.${each.name}`).endsWith(fold(`.${end}`)))
        .sort((one, other) => one.name.split(".").length - other.name.split(".").length);
    const exact = [...ending(name), ...ending(name, (text) => text.toLowerCase())];
    const modules = named((each) => each.kind === "section" && each.name === name);
    // A name may be imported from a module other than the one that documents it.
    const moved = exact.length || modules.length ? [] : ending(name.split(".").pop());
    const phrase = words(typed).map(stem).join(" ");
    const terms = named((each) => each.kind === "term" && each.stems.title.join(" ") === phrase);
    return [...modules, ...exact, ...moved, ...terms];
  }

  const builder = new lunr.Builder();
  builder.field("title");
  builder.field("text");
  passages.forEach(({ stems, kind, name }, id) => {
    // The teaching comes before the exercises and the library.
    builder.add({ id, ...stems }, { boost: kind === "object" || name.startsWith("exercise") ? 0.5 : 1 });
  });
  const index = builder.build();
  const respell = speller(passages.flatMap(({ title, text }) => words(`${title} ${text}`)));

  // The passages that have every word, or failing that as many as any has, if that is half.
  // The exact phrase counts double.
  function byWords(query) {
    const terms = [...new Set(words(query).filter((word) => !isFiller(word)).map(stem))];
    const phrase = ` ${words(query).map(stem).join(" ")} `;
    const found = (terms.length ? index.query((all) => all.term(terms)) : []).map(({ ref, score, matchData }) => {
      const { title, text } = passages[ref].stems;
      const whole = ` ${[...title, ...text].join(" ")} `.includes(phrase);
      return { passage: passages[ref], score: whole ? 2 * score : score, held: Object.keys(matchData.metadata) };
    });
    const most = Math.max(0, ...found.map(({ held }) => held.length));
    const best = found.filter(({ held }) => held.length === most && most >= terms.length / 2);
    return { best: best.sort((one, other) => other.score - one.score), partial: most < terms.length };
  }

  // A formula is marked whole, and only for a number: a letter would light up most of them.
  function marksIn({ text }, held) {
    const pieces = text.match(/\ue000\d+\ue000|[\p{L}]+|\d+(?:[.,]\d+)*/gu) ?? [];
    const counts = (piece) => (word) => held.includes(stem(word)) && (piece[0] !== "\ue000" || /\d/.test(word));
    return [...new Set(pieces)].filter((piece) => words(piece).some(counts(piece)));
  }

  function mentionsOf(place) {
    const label = place?.title.match(/^Equation (\(.*\))|^([A-Z]\w+ [\w.]*\w)/);
    if (!label) return [];
    const mention = label[1] ?? label[2];
    const pattern = new RegExp(`${mention.replace(/[().]/g, "\\$&")}(?!\\.?\\d)`);
    return passages.filter((each) => pattern.test(each.text)).map((passage) => [passage, [mention]]);
  }

  /**
   * `hits` each have `marks`, the strings to highlight. `corrections` pairs a typed word with the
   * book's. `partial` says that no passage has every word.
   */
  function search(typed) {
    const isNamed = numberedPlaces(typed.toLowerCase()).length || namesakes(typed).length;
    const { query, corrections } = isNamed ? { query: typed, corrections: [] } : respell(typed);
    const places = numberedPlaces(query.toLowerCase());
    const first = [...places, ...namesakes(query)];
    const mentions = mentionsOf(places[0]);
    // A bare 5.4 may be a constant, as well as the number of an equation.
    const { best = [], partial } = mentions.length && !/^[\d.]+$/.test(query) ? {} : byWords(query);
    const marks = new Map(first.map((passage) => [passage, []]));
    for (const [passage, found] of [...best.map(({ passage, held }) => [passage, marksIn(passage, held)]), ...mentions]) {
      if (!marks.has(passage)) marks.set(passage, found);
    }
    const hits = [...marks].map(([passage, marks]) => ({ ...passage, marks }));
    return { hits, corrections, partial: Boolean(partial && !first.length) };
  }

  return { search };
})();
