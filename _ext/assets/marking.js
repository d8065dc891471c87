// Marks typed text by a box's key, as `check` does in a notebook. A reply has no `correct` if it is only advice.
(() => {
  "use strict";

  const { rules, Unreadable, readings, evaluate, written } = window.pchAnswers;
  const { messages } = rules;

  function judgeReading(tree, { points, bands }) {
    const values = points.map((point) => evaluate(tree, point));
    let reading = written(tree);
    if (values.some(Number.isNaN)) return { message: messages.unreal, reading };
    const holds = ({ low, high, needsDecimals }) =>
      values.every((value, at) => low[at] <= value && value <= high[at]) && (reading.includes(".") || !needsDecimals);
    const message = bands.find(holds)?.message ?? messages.wrong;
    const isArithmetic = !Object.keys(points[0]).length && !/^-?[0-9.]+$/.test(reading);
    if (isArithmetic) reading += ` = ${Number(values[0].toPrecision(7))}`;
    return { correct: message === messages.right, message, reading };
  }

  // By the reading that does best: a right one, or else one that earns a hint.
  function judge(typed, key) {
    if (!typed.trim()) return { message: messages.blank };
    try {
      const found = readings(typed, Object.keys(key.points[0]), key.spellings).map((tree) => judgeReading(tree, key));
      const marked = found.filter((each) => "correct" in each);
      const hinted = marked.find((each) => each.message !== messages.wrong);
      return marked.find((each) => each.correct) ?? hinted ?? marked[0] ?? found[0];
    } catch (problem) {
      if (problem instanceof Unreadable) return { message: problem.message };
      throw problem;
    }
  }

  // `parts` has the key and label of each box of the same exercise.
  window.pchAnswers.mark = (typed, key, parts = []) => {
    let { correct, message, reading } = judge(typed, key);
    const other = message === messages.wrong && parts.find((part) => judge(typed, part.key).correct);
    if (other) message = messages.otherPart.replace("{}", other.label);
    const sign = correct === undefined ? "" : correct ? "✓ " : "✗ ";
    return { correct, text: sign + message + (reading ? ` ${messages.reading.replace("{}", reading)}` : "") };
  };
})();
