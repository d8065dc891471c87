// The browser's memory of the reader's work: a text for each name.
// "4.2" is the right answer or else the last one checked, "4.2 (typed)" what was typed since, and "4.4 ticked" a tick.
(() => {
  "use strict";

  const PREFIX = "pchlib-answer:";
  // A browser may refuse storage, or be full. What it didn't take lasts until the page is left.
  const unsaved = new Map();

  function stored(use) {
    try {
      return use(localStorage);
    } catch {
      return undefined;
    }
  }
  const recall = (name) => unsaved.get(name) ?? stored((store) => store.getItem(PREFIX + name)) ?? "";
  function remember(name, text) {
    unsaved.set(name, text);
    stored((store) => {
      if (text) store.setItem(PREFIX + name, text);
      else store.removeItem(PREFIX + name);
      unsaved.delete(name);
    });
  }
  function whereKept() {
    const works = stored((store) => (store.setItem(PREFIX, ""), store.removeItem(PREFIX), true));
    return works && !unsaved.size ? "Your answers stay in this browser." : "This browser won't keep your answers.";
  }

  // Another tab may change them, or a page that the reader went on to and has come back from.
  function follow(refresh) {
    addEventListener("storage", (event) => event.key !== PREFIX && refresh());
    addEventListener("pageshow", (event) => event.persisted && refresh());
    refresh();
  }

  const typedName = (part) => `${part} (typed)`;
  const tickName = (number) => `${number} ticked`;
  const namesOf = ({ number, parts }) => [tickName(number), ...parts.flatMap(({ name }) => [name, typedName(name)])];
  const isRight = (text, part) => Boolean(window.pchAnswers.mark(text, part.key).correct);

  // An exercise with no box is done when the reader says so.
  function stateOf(exercise) {
    const { number, parts } = exercise;
    if (parts.length ? parts.every((part) => isRight(recall(part.name), part)) : recall(tickName(number))) return "done";
    return namesOf(exercise).some(recall) ? "begun" : "";
  }

  // The button asks first, and then offers to undo what it did.
  function forgetButton(whose, exercises, refresh) {
    const button = Object.assign(document.createElement("button"), { type: "button" });
    const question = `Forget ${whose} answers`;
    let forgotten = [];
    button.textContent = question;
    button.addEventListener("click", () => {
      if (forgotten.length) {
        for (const [name, text] of forgotten.splice(0)) remember(name, recall(name) || text);
      } else if (confirm(`${question}?`)) {
        forgotten = exercises.flatMap(namesOf).filter(recall).map((name) => [name, recall(name)]);
        for (const [name] of forgotten) remember(name, "");
      }
      button.textContent = forgotten.length ? "Bring the answers back" : question;
      refresh();
    });
    return button;
  }

  window.pchAnswers.saved = {
    recall, remember, whereKept, follow, typedName, tickName, namesOf, isRight, stateOf, forgetButton,
  };
})();
