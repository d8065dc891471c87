// The page of the reader's progress: each exercise's state, and a file in which to carry the answers.
addEventListener("DOMContentLoaded", () => {
  "use strict";

  const { saved, exercises } = window.pchAnswers;
  const { recall, remember } = saved;
  const MOST_BYTES = 1e6;
  const make = (tag, properties) => Object.assign(document.createElement(tag), properties);
  const panel = document.querySelector("form.pch-progress");
  const find = (name) => panel.elements.namedItem(name);

  const chapters = [...document.querySelectorAll("article details")].map((fold) => {
    const rows = [...fold.querySelectorAll("li")].map((item) => ({
      exercise: exercises.find(({ number }) => number === item.textContent.match(/Exercise (\w+\.\d+)/)[1]),
      badge: item.firstElementChild.appendChild(make("span")),
    }));
    const [bar, count] = [make("progress", { max: rows.length, ariaHidden: true }), make("span")];
    const share = make("span", { className: "pch-share" });
    share.append(bar, count);
    fold.querySelector("summary").append(share);
    return { rows, bar, count };
  });

  function refresh() {
    for (const { rows, bar, count } of chapters) {
      for (const { exercise, badge } of rows) {
        const state = saved.stateOf(exercise);
        Object.assign(badge, { className: state && `pch-${state}`, textContent: state === "done" ? "✓ done" : state });
      }
      bar.value = rows.filter(({ badge }) => badge.className === "pch-done").length;
      count.textContent = `${bar.value} of ${rows.length}`;
    }
    const done = chapters.reduce((total, { bar }) => total + bar.value, 0);
    find("tally").value = `${done} of ${exercises.length} done. ${saved.whereKept()}`;
  }

  function save() {
    const answers = Object.fromEntries(exercises.flatMap(saved.namesOf).filter(recall).map((name) => [name, recall(name)]));
    const file = new Blob([JSON.stringify({ pchlibAnswers: answers }, null, 1)], { type: "application/json" });
    make("a", { href: URL.createObjectURL(file), download: "my-answers.json" }).click();
  }

  async function answersIn(file) {
    try {
      const answers = file.size <= MOST_BYTES && JSON.parse(await file.text()).pchlibAnswers;
      return answers instanceof Object && Object.values(answers).every((text) => typeof text === "string") && answers;
    } catch {
      return false;
    }
  }

  // An answer here gives way only to a right one, and only if it is wrong. Unchecked text hides no answer here.
  async function load(file) {
    const answers = await answersIn(file);
    if (!answers) return `Nothing was changed: “${file.name}” is not a file that this page saved.`;
    const differs = (name) => answers[name] && answers[name] !== recall(name);
    function mayTake(name, { parts }) {
      const part = parts.find((each) => [each.name, saved.typedName(each.name)].includes(name));
      if (name !== part?.name) return !recall(name) && !(part && recall(part.name));
      return !recall(name) || (saved.isRight(answers[name], part) && !saved.isRight(recall(name), part));
    }
    const differing = exercises.flatMap(saved.namesOf).filter(differs);
    const taken = exercises.flatMap((each) => saved.namesOf(each).filter((name) => differs(name) && mayTake(name, each)));
    for (const name of taken) remember(name, answers[name]);
    refresh();
    return `Answers taken from the file: ${taken.length}. Different here, and kept: ${differing.length - taken.length}.`;
  }

  find("save").addEventListener("click", save);
  find("load").addEventListener("click", () => find("file").click());
  find("file").addEventListener("change", async ({ target }) => {
    if (target.files.length) find("report").value = await load(target.files[0]);
    target.value = "";
  });
  find("report").before(saved.forgetButton("the whole book's", exercises, refresh));
  if (location.protocol === "file:" && !exercises.some(saved.stateOf)) {
    find("report").value = "Opened from disk, some browsers keep each page's answers apart. Each chapter still counts its own.";
  }
  panel.hidden = false;
  saved.follow(refresh);
});
