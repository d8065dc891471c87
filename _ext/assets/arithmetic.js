// Reads tokens as arithmetic. It is the twin of arithmetic.py, which has the comments.
(() => {
  "use strict";

  const { rules, Unreadable, tokensOf, meanings } = window.pchAnswers;
  const { sqrt, cbrt, exp, log, log2, log10, sin, cos, tan, tanh, asin, acos, atan, atanh, abs, floor, ceil } = Math;

  // The root of w exp(w) = x, by bisection between -1 and the far end of the branch.
  function lambert(x, branch = 0) {
    if (!(x >= -exp(-1)) || !(branch === 0 || (branch === -1 && x < 0))) return NaN;
    if (x === 0) return 0;
    let [near, far] = [-1, branch ? -750 : 710];
    for (let step = 0; step < 200; step++) {
      const middle = (near + far) / 2;
      if (middle * exp(middle) < x) near = middle;
      else far = middle;
    }
    return far;
  }

  // Stirling's series, which is good to twelve digits from 20 on.
  function factorial(x) {
    if (!(x > -1)) return NaN;
    if (x < 20) return factorial(x + 1) / (x + 1);
    return sqrt(2 * Math.PI * x) * exp(x * log(x) - x + 1 / (12 * x) - 1 / (360 * x ** 3) + 1 / (1260 * x ** 5));
  }

  const phi = (z) => exp((-z * z) / 2) / sqrt(2 * Math.PI);

  // Near the middle, 1/2 - phi(z) (z + z^3/3 + z^5/15 + ...). Further out, the continued fraction for Mills' ratio.
  function Phibar(z) {
    if (z < 0) return 1 - Phibar(-z);
    let rest = 0;
    for (let k = 200; k > 0; k--) rest = z < 2 ? ((1 + rest) * z * z) / (2 * k + 1) : k / (z + rest);
    return z < 2 ? 1 / 2 - phi(z) * z * (1 + rest) : phi(z) / (z + rest);
  }

  const OPERATIONS = {
    "+": (a, b) => a + b,
    "-": (a, b) => (b === undefined ? -a : a - b),
    "*": (a, b) => a * b,
    "/": (a, b) => a / b,
    "^": (a, b) => a ** b,
  };
  const FUNCTIONS = {
    sqrt, cbrt, exp, log, log2, log10, sin, cos, tan, tanh, asin, acos, atan, atanh, abs, floor, ceil,
    phi, Phibar, factorial,
    Phi: (z) => Phibar(-z),
    factorial2: (n) => (Number.isInteger(n) ? 2 ** (n / 2) * factorial(n / 2) * (2 / Math.PI) ** (abs(n % 2) / 2) : NaN),
    gamma: (x) => factorial(x - 1),
    binomial: (n, k) => factorial(n) / factorial(k) / factorial(n - k),
    W: lambert,
  };

  function readings(typed, symbols, own) {
    const [tokens, trees, departures] = [tokensOf(typed, own), [], [[]]];
    while (trees.length < Math.min(departures.length, rules.mostReadings)) {
      const made = departures[trees.length];
      const { tree, doubts } = parse([...tokens, ""], [...symbols, ...Object.keys(rules.constants)], made);
      trees.push(tree);
      for (let at = Math.max(0, ...made) + 1; at <= doubts; at++) departures.push([...made, at]);
    }
    return trees;
  }

  function evaluate(tree, point) {
    const finite = (value) => (Number.isFinite(value) ? value : NaN);
    if (typeof tree === "string") return finite(point[tree] ?? rules.constants[tree] ?? Number(tree));
    const operands = tree.slice(1).map((each) => evaluate(each, point));
    return operands.some(Number.isNaN) ? NaN : finite((OPERATIONS[tree[0]] ?? FUNCTIONS[tree[0]])(...operands));
  }

  function written(tree, least = 0) {
    if (typeof tree === "string") return tree;
    const [name, ...operands] = tree;
    if (!rules.binding[name]) return `${name}(${operands.map((each) => written(each)).join(", ")})`;
    const [binding, left, right] = rules.binding[name];
    const text = (operands.length === 2 ? written(operands[0], left) : "") + name + written(operands.at(-1), right);
    return binding < least ? `(${text})` : text;
  }

  function parse(tokens, names, departures) {
    const [closers, functions] = [[], ["W_-1", ...Object.keys(FUNCTIONS)]];
    let [last, doubts] = ["", 0];

    const departs = () => departures.includes(++doubts);
    function take(...wanted) {
      const found = wanted.includes(tokens[0]);
      if (found) last = tokens.shift();
      return found;
    }
    function factorFollows() {
      if (tokens[0] === "|") return closers.at(-1) !== "|";
      if (meanings(tokens[0]).length) return last === ")";
      return ["(", "frac", "root", ...names, ...functions].includes(tokens[0]);
    }
    function enclosed(closer) {
      closers.push(closer);
      const tree = sum();
      if (!take(closers.pop())) throw new Unreadable("syntax");
      return tree;
    }
    function sum() {
      let tree = take("-") ? ["-", product()] : product();
      while (take("+", "-")) tree = [last, tree, product()];
      return tree;
    }
    function product() {
      let tree = signed();
      for (;;) {
        if (take("/")) {
          let divisor = signed();
          while (factorFollows() && !departs()) divisor = ["*", divisor, signed()];
          tree = ["/", tree, divisor];
        } else if (take("*") || factorFollows()) tree = ["*", tree, signed()];
        else return tree;
      }
    }
    function unbracketed() {
      let tree = signed();
      while ((factorFollows() || tokens[0] === "/") && departs()) tree = [take("/") ? "/" : "*", tree, signed()];
      return tree;
    }
    function signed() {
      if (take("+", "-")) return last === "-" ? ["-", signed()] : signed();
      let tree = atom();
      if (take("!", "!!")) tree = [last === "!" ? "factorial" : "factorial2", tree];
      if (take("%")) tree = ["/", tree, "100"];
      if (!take("^")) return tree;
      return ["^", tree, tree === "e" && tokens[0] !== "(" ? unbracketed() : signed()];
    }
    function atom() {
      if (take("(")) return enclosed(")");
      if (take("|")) return ["abs", enclosed("|")];
      if (take(...names)) return last;
      if (take("frac", "root", "binomial")) return pair(last);
      if (take(...functions)) return call(last);
      const numbers = meanings(tokens.shift());
      if (!numbers.length) throw new Unreadable("syntax");
      last = "";
      return new Set(numbers).size > 1 && departs() ? numbers.at(-1) : numbers[0];
    }
    function args() {
      closers.push(")");
      const first = sum();
      if (take(",")) return [first, enclosed(closers.pop())];
      if (!take(closers.pop())) throw new Unreadable("syntax");
      return [first];
    }
    function pair(name) {
      const [a, b = atom()] = take("(") ? args() : [atom()];
      return name === "root" ? ["^", b, ["/", "1", a]] : [name === "frac" ? "/" : name, a, b];
    }
    function call(name) {
      const power = take("^") && atom();
      const given = take("(") ? args() : [unbracketed()];
      if (given.length === 2 && name !== "W") throw new Unreadable("syntax");
      const tree = name === "W_-1" ? ["W", ...given, ["-", "1"]] : [name, ...given];
      return power ? ["^", tree, power] : tree;
    }

    return { tree: enclosed(""), doubts };
  }

  Object.assign(window.pchAnswers, { readings, evaluate, written });
})();
