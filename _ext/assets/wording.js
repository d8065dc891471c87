// The words of a query or a passage, and the book's spelling of a word that was mistyped.
const pchWording = (() => {
  const FORMULA = /\ue000(\d+)\ue000/g;
  const WORD = /\b[ab]\.\d+|[1-9]\d{0,2}(?:,\d{3})+(?!\d)(?:\.\d+)?|\d+(?:\.\d+)*|[α-ω]|[^\P{L}α-ω]+/gu;
  const WORD_OR_DECIMAL = /[\p{L}\p{M}]+|(?<![\d.,])\d+(?:\.\d{1,9}|,\d\d?)(?![.,]?\d)/gu;
  const GREEK = {
    α: "alpha", β: "beta", γ: "gamma", δ: "delta", ε: "epsilon", eps: "epsilon", ζ: "zeta", η: "eta", θ: "theta",
    κ: "kappa", λ: "lambda", μ: "mu", ν: "nu", ξ: "xi", π: "pi", ρ: "rho", σ: "sigma", τ: "tau", φ: "phi", χ: "chi",
  };
  const spelt = new Map(Object.entries(GREEK));

  /** In lower case and without accents. A formula gives its own words, and 6,750 is 6750. */
  function words(text) {
    const whole = text.replace(FORMULA, (_, at) => ` ${PCH_INDEX.formulaWords[at] ?? ""} `);
    const plain = whole.normalize("NFKD").replace(/\p{M}|(?<=\p{L})['’]s\b/gu, "").toLowerCase();
    return (plain.match(WORD) ?? []).map((word) => spelt.get(word) ?? word.replaceAll(",", ""));
  }

  const stems = new Map();
  function stem(word) {
    if (!stems.has(word)) {
      // The book writes "generalisation" and the paper "generalization".
      const root = lunr.stemmer(new lunr.Token(word.replace(/(?<=...)is(?=ation|e[drs]?$|ing$)/, "iz")));
      // lunr names a node of its word tree by its letters and numeric ids run together, so digits can collide.
      stems.set(word, root.toString().replace(/\d/g, (digit) => "０１２３４５６７８９"[digit]));
    }
    return stems.get(word);
  }

  // These only frame a question, as in "where does 280 come from".
  const ASKING = new Set(["come", "comes", "explain", "please"]);
  const isFiller = (word) => ASKING.has(word) || !lunr.stopWordFilter(new lunr.Token(word));

  /** From all the book's words, a function that puts right those of a query that it never uses. */
  function speller(all) {
    const uses = new Map();
    for (const word of all) uses.set(word, (uses.get(word) ?? 0) + 1);
    const known = new Set([...uses.keys()].map(stem));
    const tree = lunr.TokenSet.fromArray([...uses.keys()].filter((word) => !/\d/.test(word)).sort());
    const commonest = (some) => some.sort((one, other) => uses.get(other) - uses.get(one))[0];

    // First a word that was only begun, then one slip, and in a long word two.
    function nearest(word) {
      const slips = [1, 2].filter((count) => word.length > 3 * count + 1);
      const guesses = [lunr.TokenSet.fromString(`${word}*`), ...slips.map((count) => lunr.TokenSet.fromFuzzyString(word, count))];
      const near = guesses.map((guess) => tree.intersect(guess).toArray().filter((each) => uses.has(each)));
      return commonest(near.find((some) => some.length) ?? []);
    }

    // 4.76 and 4.75 are both 4.758, cut short.
    function inFull(number) {
      const places = number.split(".")[1].length;
      const fits = (each) => each.startsWith(number) || (each.includes(".") && Number(each).toFixed(places) === number);
      return uses.has(number) ? number : commonest([...uses.keys()].filter(fits));
    }

    function better(piece) {
      if (/\d/.test(piece)) return inFull(piece.replace(",", "."));
      const [word = "", ...more] = words(piece);
      const isStrange = word.length > 2 && word.length < 30 && !more.length && !known.has(stem(word)) && !isFiller(word);
      const found = isStrange && nearest(word);
      return found && /^\p{Lu}/u.test(piece) ? found[0].toUpperCase() + found.slice(1) : found;
    }

    return (typed) => {
      const corrections = [];
      const query = typed.replace(WORD_OR_DECIMAL, (piece) => {
        const read = better(piece) || piece;
        if (read !== piece) corrections.push([piece, read]);
        return read;
      });
      return { query, corrections };
    };
  }

  return { words, stem, isFiller, speller };
})();
