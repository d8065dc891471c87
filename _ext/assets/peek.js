// Hovering, focusing or tapping a link to an equation, lemma, theorem, figure or term shows it in place.
// Each is a small script that adds itself to this map, since a page on disk may not fetch.
const pchStatements = new Map();

(() => {
  const STATEMENT = /^#((?:eq|lemma|theorem|fig)-[\dab-]+|term-[\w-]+)$/;
  const GAP = 8;
  const box = Object.assign(document.createElement("div"), { id: "pch-peek", hidden: true });
  box.setAttribute("role", "tooltip");
  document.body.append(box);
  const loads = new Map();
  let current, pause, touching;

  function load(anchor) {
    if (!loads.has(anchor)) {
      const script = document.createElement("script");
      script.src = `${document.documentElement.dataset.content_root}_static/statements/${anchor}.js`;
      loads.set(anchor, new Promise((done) => (script.onload = script.onerror = done)));
      document.head.append(script);
    }
    return loads.get(anchor);
  }

  function place(link) {
    box.style.left = box.style.top = 0;
    const { left, right, top, bottom } = link.getClientRects()[0];
    const { clientWidth, clientHeight } = document.documentElement;
    const { offsetWidth: width, offsetHeight: height } = box;
    const x = Math.max(GAP, Math.min((left + right - width) / 2, clientWidth - width - GAP));
    const above = bottom + GAP + height > clientHeight && top > clientHeight - bottom;
    const y = Math.min(above ? top - GAP - height : bottom + GAP, clientHeight - height - GAP);
    box.style.left = `${scrollX + x}px`;
    box.style.top = `${scrollY + Math.max(GAP, y)}px`;
  }

  // A box that fits on neither side would cover its link, which a second tap must reach.
  function makeRoom(link) {
    const { top, bottom } = link.getClientRects()[0];
    const [needed, below] = [box.offsetHeight + 2 * GAP, document.documentElement.clientHeight - bottom];
    if (needed > Math.max(top, below)) scrollBy({ top: Math.ceil(needed - below), behavior: "instant" });
  }

  function hide() {
    clearTimeout(pause);
    current?.removeAttribute("aria-describedby");
    current = undefined;
    box.hidden = true;
  }

  async function show(link, tapped) {
    hide();
    current = link;
    const anchor = link.hash.match(STATEMENT)[1];
    await load(anchor);
    if (current !== link) return;
    if (!pchStatements.has(anchor)) return tapped && link.click();
    box.innerHTML = pchStatements.get(anchor);
    if (tapped) {
      const textContent = anchor.startsWith("term") ? "Go to the glossary" : "Go there";
      box.append(Object.assign(document.createElement("a"), { href: link.href, textContent }));
    }
    box.hidden = false;
    link.setAttribute("aria-describedby", box.id);
    if (tapped) makeRoom(link);
    place(link);
  }

  function after(milliseconds, action) {
    clearTimeout(pause);
    pause = setTimeout(action, milliseconds);
  }

  function linkAt({ target }) {
    const link = target.closest?.("a.internal");
    const anchor = link?.hash.match(STATEMENT)?.[1];
    // A caption's label links to its own figure.
    return anchor && !link.closest(`figure#${anchor}`) ? link : undefined;
  }

  // The pauses let the pointer cross a link without a flash, and travel from a link to its box.
  addEventListener("pointerover", (event) => {
    const link = linkAt(event);
    if (box.contains(event.target) || (link && link === current)) clearTimeout(pause);
    else if (link && event.pointerType !== "touch") after(100, () => show(link));
  });
  addEventListener("pointerout", (event) => {
    if (event.pointerType === "touch") return;
    if (linkAt(event) || box.contains(event.target)) after(250, hide);
  });
  addEventListener("focusin", (event) => {
    if (linkAt(event)?.matches(":focus-visible")) show(linkAt(event));
  });
  addEventListener("focusout", (event) => event.target === current && !touching && hide());
  addEventListener("keydown", (event) => {
    touching = false;
    if (event.key === "Escape") hide();
  });

  // A finger can't hover. Its first tap shows the box, and a second follows the link.
  addEventListener("pointerdown", (event) => (touching = event.pointerType === "touch"));
  // Safari tells no listener on the window of a tap on plain text, but it does tell of this.
  addEventListener("pointerup", (event) => linkAt(event) || box.contains(event.target) || hide());
  addEventListener("click", (event) => {
    const link = linkAt(event);
    if (link && touching && link !== current) {
      event.preventDefault();
      show(link, true);
    } else if (event.target.closest?.("a")) hide();
  });
})();
