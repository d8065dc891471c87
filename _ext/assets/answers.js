// A chapter's answer boxes, and its tally of what is done.
(() => {
  "use strict";

  const { mark, saved } = window.pchAnswers;
  const { recall, remember } = saved;
  const HELP = `<summary>How to type an answer</summary>
    <p>Type it as you would write it: <code>0.25</code>, <code>25%</code>, <code>7pi/15</code>,
    <code>6.3x10^-2</code>, <code>√(2 log 3/n)</code> or <code>\\frac{a}{b}</code>. Greek letters can be
    typed or spelt out. The box shows how it read you. Where you could mean two things, as in
    <code>1/2n</code>, it takes whichever is right.</p>
    <p>A number is right if it is within 0.5% of the answer, or is the answer rounded as far as two significant
    figures, or to a whole percentage other than 0. A count must be exact, and a simulation within four
    standard errors. A formula must be exact too, or within 0.5% if it has decimals.</p>
    <p>The functions are <code>sqrt</code>, <code>cbrt</code>, <code>exp</code>, <code>log</code>
    (natural), <code>|x|</code>, <code>floor</code>, <code>ceil</code>, <code>sin</code>, <code>cos</code>, <code>tan</code>,
    <code>tanh</code> and their inverses, <code>n!</code>, <code>n!!</code>, <code>gamma</code>,
    <code>binomial(n, k)</code>, the normal law's <code>phi</code>, <code>Phi</code> and
    <code>Phibar</code>, and Lambert's <code>W(x)</code>, whose lower branch is <code>W(x, -1)</code>.</p>`;

  const make = (tag, properties) => Object.assign(document.createElement(tag), properties);

  // A box and a tick box each return the function that sets them to what is remembered.
  function box({ form, name, key }, parts, changed) {
    const [input, output] = ["input", "output"].map((tag) => form.querySelector(tag));
    const typedName = saved.typedName(name);
    function show({ correct, text = "" }) {
      if (correct === undefined) delete output.dataset.correct;
      else output.dataset.correct = correct;
      if (output.textContent !== text) output.textContent = text;
    }
    form.hidden = false;
    form.addEventListener("input", () => {
      show({});
      remember(typedName, input.value === recall(name) ? "" : input.value);
      changed();
    });
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      const reply = mark(input.value, key, parts);
      show(reply);
      // Trying another form never undoes a right answer.
      const isTrial = !reply.correct && saved.isRight(recall(name), { key });
      if (!isTrial) remember(name, input.value);
      remember(typedName, isTrial ? input.value : "");
      changed();
    });
    return () => {
      input.value = recall(typedName) || recall(name);
      show(input.value && !recall(typedName) ? mark(input.value, key, parts) : {});
    };
  }

  function tickBox(section, number, changed) {
    const input = make("input", { type: "checkbox" });
    const label = make("label", { className: "pch-tick" });
    label.append(input, ` I have done ${number}`);
    section.insertBefore(label, section.querySelector(":scope > details"));
    input.addEventListener("change", () => {
      remember(saved.tickName(number), input.checked ? "yes" : "");
      changed();
    });
    return () => (input.checked = Boolean(recall(saved.tickName(number))));
  }

  function exercise(heading, number, changed) {
    const section = heading.closest("section");
    const parts = [...section.querySelectorAll("form.pch-answer")].map((form) => ({
      form,
      name: form.dataset.exercise,
      key: JSON.parse(form.dataset.key),
      label: form.querySelector("label").textContent,
    }));
    const setters = parts.length ? parts.map((part) => box(part, parts, changed)) : [tickBox(section, number, changed)];
    const badge = make("span", { className: "pch-done", textContent: "✓ done", hidden: true });
    heading.insertBefore(badge, heading.querySelector(".headerlink"));
    return { number, section, parts, setters, badge };
  }

  addEventListener("DOMContentLoaded", () => {
    const exercises = [...document.querySelectorAll("article h3")].flatMap((heading) => {
      const number = heading.textContent.match(/^Exercise (\w+\.\d+)/)?.[1];
      return number ? [exercise(heading, number, count)] : [];
    });
    const tally = make("span");

    function count() {
      for (const each of exercises) each.badge.hidden = saved.stateOf(each) !== "done";
      const done = exercises.filter((each) => !each.badge.hidden).length;
      tally.textContent = `${done} of ${exercises.length} done. ${saved.whereKept()}`;
    }
    function restore() {
      for (const set of exercises.flatMap((each) => each.setters)) set();
      count();
    }

    const progress = make("div", { className: "pch-progress" });
    const wholeBook = make("a", { href: window.pchAnswers.progressPage, textContent: "Your progress in the whole book" });
    progress.append(tally, wholeBook, saved.forgetButton("this chapter's", exercises, restore));
    exercises[0].section.before(progress, make("details", { className: "pch-fold", innerHTML: HELP }));
    saved.follow(restore);
  });
})();
