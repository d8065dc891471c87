// Reduces typed text to tokens. It is the twin of spelling.py, whose tables it is given.
(() => {
  "use strict";

  const { rules } = window.pchAnswers;

  class Unreadable extends Error {
    constructor(kind, word) {
      super(rules.advice[kind].replace("{}", () => word));
    }
  }

  const rewritten = (text, table) =>
    table.reduce((done, [pattern, meant]) => done.replace(RegExp(pattern, "gu"), meant.replaceAll("\\", "$")), text);
  const escaped = (word) => word.replace(/[$()*+.?[\\\]^{|}]/g, "\\$&");

  function tokensOf(typed, own) {
    if ([...typed].length > rules.mostCharacters) throw new Unreadable("long");
    const text = rewritten(rewritten(typed, rules.before).normalize("NFKC"), rules.after);
    const words = new Map(Object.entries({ ...rules.words, ...own }));
    const longestFirst = [...words.keys()].sort((a, b) => b.length - a.length).map(escaped);
    const tokens = [...text.matchAll(RegExp([rules.number, ...longestFirst, "([^ ])"].join("|"), "gu"))].map((found) => {
      if (!found[1]) return words.get(found[0]) ?? found[0];
      const whole = [...text.matchAll(/[A-Za-z]+|./gu)].find((word) => word.index + word[0].length > found.index);
      throw new Unreadable("unknown", whole[0]);
    });
    if (tokens.length > rules.mostTokens) throw new Unreadable("long");
    return tokens;
  }

  const meanings = (token) =>
    rules.numbers
      .filter(([form]) => RegExp(`^(?:${form})$`).test(token))
      .map(([, marks]) => token.replace(RegExp(marks, "g"), "").replace(",", ".").replace("−", "-"));

  Object.assign(window.pchAnswers, { Unreadable, tokensOf, meanings });
})();
