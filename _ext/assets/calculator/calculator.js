// The calculator's form: it reads the fields, draws the bars, and keeps the settings in the address.
(() => {
  const { read, written, rounded, raised } = pchNumbers;
  const form = document.querySelector("form.pch-calculator");
  const rungs = [...form.querySelectorAll(".pch-ladder > li")];
  const summary = form.querySelector(".pch-summary");
  const field = (name) => form.elements[name];
  const element = (tag, textContent) => Object.assign(document.createElement(tag), { textContent });

  const count = (most) => (value) => {
    if (value > most) return `The most is ${written(most)}.`;
    if (value < 1 || !Number.isInteger(value)) return "Type a whole number, 1 or more.";
  };
  const share = (least) => (value) => {
    if (value >= 1) return `It must be below 1.${value < 100 ? ` For ${value} in 100, type ${value}%.` : ""}`;
    if (value < least) return `The least is ${written(least)}.`;
  };
  const chance = (value) => (value >= 1e-4 ? `${Number((100 * (1 - value)).toPrecision(12))}% sure` : "all but sure");
  // What is wrong with a value, and otherwise how it was read.
  const FIELDS = {
    d: [count(1e15), (value) => `${written(value)} ${value > 1 ? "weights" : "weight"}`],
    epsilon: [share(1e-9), written],
    n: [count(1e18), (value) => `${written(value)} ${value > 1 ? "examples" : "example"}`],
    delta: [share(1e-300), (value) => `${written(value)}, so ${value > 0.5 ? "only " : ""}${chance(value)}`],
    v: [count(1e15), (value) => `${written(value)}, for the theorems`],
  };

  function reading(name) {
    const [fault, echo] = FIELDS[name];
    const typed = field(name).value.trim();
    if (name === "v" && !typed) return { note: "A hidden layer can raise it." };
    if (typed.length > 60) return { note: "That is too long for a number.", bad: true };
    try {
      const value = read(typed);
      return { value, note: fault(value) ?? echo(value), bad: Boolean(fault(value)) };
    } catch (error) {
      return { note: error.message, bad: true };
    }
  }

  // The axis runs over three equal steps, from 1 up for sizes and from 1 down for tolerances.
  function drawAxis(values, unknown) {
    const step = Math.max(unknown === "n" ? 3 : 2, ...values.map((value) => Math.ceil(Math.abs(Math.log10(value)) / 3)));
    const first = unknown === "n" ? 0 : -3 * step;
    const ticks = [0, 1, 2, 3].map((at) => first + at * step);
    const label = (power) => (Math.abs(power) <= 3 ? written(Number(`1e${power}`)) : `10${raised(power)}`);
    for (const axis of form.querySelectorAll(".pch-axis")) {
      const scale = element("div", "");
      scale.append(...ticks.map((power) => element("span", label(power))));
      axis.replaceChildren(scale, element("span", unknown === "n" ? "examples" : "tolerance"));
    }
    return (value) => (Math.log10(value) - first) / (3 * step);
  }

  // Rounding never strengthens a claim: what is enough goes up, and what is too little goes down.
  function shown(value, rung, unknown) {
    const round = rung.matches(".pch-is-necessary") ? Math.floor : Math.ceil;
    return written(unknown === "n" && value < 1e12 ? value : rounded(value, round));
  }

  function draw(results, unknown) {
    const place = drawAxis(results.flatMap(({ value }) => value ?? []), unknown);
    rungs.forEach((rung, at) => {
      const { value, reason = "" } = results[at] ?? {};
      const output = rung.querySelector("output");
      delete output.dataset.n;
      delete output.dataset.epsilon;
      if (value) output.dataset[unknown] = unknown === "n" ? BigInt(value) : value;
      output.value = value ? shown(value, rung, unknown) : reason && `No number. ${reason}`;
      rung.classList.toggle("pch-refused", Boolean(reason));
      rung.style.setProperty("--pch-length", value ? place(value) : 0);
    });
  }

  // The best theorem and the paper's rule, for the first promise.
  function headline(results, { d, v, n, epsilon, delta }, unknown) {
    const among = (kind) => rungs.filter((rung) => rung.parentNode === rungs[0].parentNode && rung.matches(kind));
    const value = (rung) => results[rungs.indexOf(rung)].value;
    const [proved, guessed] = [among(".pch-is-theorem:not(:has([data-method=massart]))"), among(".pch-is-heuristic")].map(
      (each) => each.filter(value).sort((one, other) => value(one) - value(other))[0]?.querySelector("output").value,
    );
    const size = `if the VC dimension is ${written(v)}`;
    const sure = `you can be ${chance(delta)} that every net’s gap is below`;
    const theorem =
      unknown === "n"
        ? `With ${proved} examples, by the best theorem, ${sure} ${written(epsilon)}, ${size}.`
        : `With n = ${written(n)}, ${proved ? `by the best theorem, ${sure} ${proved}` : "no general theorem bounds every net’s gap"}, ${size}.`;
    return guessed ? `${theorem} The paper’s heuristic for a perceptron with ${written(d)} weights says ${guessed}.` : theorem;
  }

  function update() {
    const unknown = field("find").value;
    const given = {};
    const faults = [];
    for (const name of Object.keys(FIELDS)) {
      const { value, note, bad = false } = reading(name);
      field(name).parentNode.hidden = name === unknown;
      field(name).setAttribute("aria-invalid", bad);
      field(name).nextElementSibling.textContent = note;
      if (name === unknown) continue;
      given[name] = value;
      if (bad) faults.push(`${field(name).labels[0].textContent}: ${note}`);
    }
    given.v ??= given.d;
    const results = faults.length ? [] : pchSolving.solveAll(given, unknown);
    draw(results, unknown);
    summary.textContent = faults.length ? `No answers yet. ${faults.join(" ")}` : headline(results, given, unknown);
  }

  // The address holds what was typed. It has n only when the tolerance is to be found.
  function remember() {
    const address = new URL(location);
    for (const name of Object.keys(FIELDS)) {
      const unused = name === field("find").value || (name === "v" && !field(name).value);
      if (unused) address.searchParams.delete(name);
      else address.searchParams.set(name, field(name).value);
    }
    history.replaceState(history.state, "", address);
  }

  function recall() {
    const settings = new URLSearchParams(location.search);
    for (const name of Object.keys(FIELDS)) field(name).value = settings.get(name) ?? field(name).defaultValue;
    field("find").value = settings.has("n") ? "epsilon" : "n";
    update();
  }

  form.addEventListener("input", () => {
    update();
    remember();
  });
  form.addEventListener("submit", (event) => event.preventDefault());
  addEventListener("popstate", recall);
  recall();
})();
