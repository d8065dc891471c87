// The controls of the figures that static.py writes, and their settings in the page's address.
(() => {
  "use strict";

  const SECONDS_TO_PLAY = 4;
  // Browsers refuse a page that rewrites its address at every step of a drag.
  const PAUSE_BEFORE_WRITING = 250;

  // A slider and a set of radio buttons, alike: a position among some words for the address.
  function control(row) {
    const slider = row.querySelector("[type=range]");
    const buttons = [...row.querySelectorAll("[type=radio]")];
    const names = slider ? slider.dataset.names.split("|") : buttons.map((each) => each.getAttribute("aria-label"));
    const values = slider ? JSON.parse(slider.dataset.values) : names;
    return {
      key: row.dataset.key,
      label: (slider ?? row).getAttribute("aria-label"),
      play: row.querySelector(".pch-play"),
      names,
      values,
      start: slider ? +slider.defaultValue : buttons.findIndex((each) => each.defaultChecked),
      get at() {
        return slider ? +slider.value : buttons.findIndex((each) => each.checked);
      },
      set at(position) {
        if (slider) slider.value = position;
        else buttons[position].checked = true;
      },
      // An address from another edition may name a value that is no stop here: take the nearest.
      find(word) {
        if (!slider) return names.indexOf(word);
        const distances = values.map((value) => Math.abs(value - parseFloat(word)));
        return distances.indexOf(Math.min(...distances));
      },
      showValue() {
        if (!slider) return;
        slider.setAttribute("aria-valuetext", names[this.at]);
        row.querySelector(".pch-value").textContent = names[this.at];
      },
    };
  }

  class Figure {
    constructor(element, number) {
      this.element = element;
      this.name = element.id || `figure${number}`;
      this.controls = [...element.querySelectorAll(".pch-control")].map(control);
      this.readout = element.querySelector(".pch-readout");
      this.alone = element.querySelector("[data-alone]");
      this.drawnAt = this.controls.map((each) => each.start);
      element.addEventListener("input", () => {
        this.stop();
        this.draw();
        clearTimeout(this.writing);
        this.writing = setTimeout(() => this.writeAddress(), PAUSE_BEFORE_WRITING);
      });
      element.addEventListener("change", () => this.writeAddress());
      for (const event of ["focusin", "pointerdown"]) {
        element.querySelector(".pch-controls").addEventListener(event, () => this.touch());
      }
      for (const each of this.controls) each.play?.addEventListener("click", () => this.play(each));
      for (const tool of element.querySelectorAll("[data-tool]")) {
        tool.addEventListener("click", () => this[tool.dataset.tool](tool));
      }
      const enlarge = element.querySelector("[data-tool=enlarge]");
      enlarge.hidden = !document.fullscreenEnabled;
      element.addEventListener("fullscreenchange", () => {
        enlarge.textContent = document.fullscreenElement ? "Leave full screen" : "Full screen";
      });
      const release = () => this.readout.style.removeProperty("min-height");
      for (const event of ["resize", "fullscreenchange"]) addEventListener(event, release);
      this.enable(true);
    }

    enable(on) {
      for (const each of this.element.querySelectorAll("input, button")) each.disabled = !on;
    }

    // The last control runs fastest.
    get state() {
      return this.controls.reduce((state, each) => state * each.names.length + each.at, 0);
    }

    load() {
      this.loading ??= pchPicture.load(this.element).then(
        async (picture) => {
          this.picture = picture;
          await this.draw();
          this.element.dataset.ready = "true";
        },
        () => {
          for (const each of this.controls) each.at = each.start;
          this.enable(false);
          this.readout.prepend("This figure's data didn't load, so it can't move. Try reloading the page. ");
        },
      );
      return this.loading;
    }

    // The states in which several controls have moved. After a failure, the next move asks again.
    loadRest() {
      this.loadingRest ??= this.picture.loadRest().then(
        () => this.draw(),
        () => {
          this.loadingRest = null;
          if (this.picture.has(this.state)) return;
          this.controls.forEach((each, at) => (each.at = this.drawnAt[at]));
          this.stop();
          this.draw();
          this.readout.prepend("That setting didn't load, so the controls have gone back. Try again, or reload. ");
        },
      );
      return this.loadingRest;
    }

    async touch() {
      await this.load();
      if (this.picture && this.controls.length > 1) await this.loadRest();
    }

    // If it has to wait for data, it returns a promise.
    draw() {
      if (!this.picture) return this.load();
      for (const each of this.controls) each.showValue();
      if (this.alone) this.alone.href = this.withSettings(this.alone.href);
      const waiting = !this.picture.has(this.state);
      this.element.setAttribute("aria-busy", waiting);
      this.say(waiting ? "Loading that setting…" : this.picture.paint(this.state));
      if (waiting) return this.loadRest();
      this.drawnAt = this.controls.map((each) => each.at);
    }

    say(text) {
      if (this.readout.textContent === text) return;
      // A readout that took another line keeps it, or the page below would bounce through a drag.
      this.readout.style.minHeight = `${this.readout.getBoundingClientRect().height}px`;
      this.readout.textContent = text;
    }

    readAddress() {
      const settings = new URLSearchParams(location.search);
      for (const each of this.controls) {
        const found = each.find(settings.get(`${this.name}.${each.key}`));
        each.at = found < 0 ? each.start : found;
      }
      if (this.controls.some((each) => each.at !== each.start)) this.draw();
    }

    withSettings(href) {
      const address = new URL(href);
      for (const each of this.controls) {
        const key = `${this.name}.${each.key}`;
        if (each.at === each.start) address.searchParams.delete(key);
        else address.searchParams.set(key, each.values[each.at]);
      }
      return address;
    }

    // An address that opens at this figure, as it stands. A deck's already names the slide.
    link(href) {
      const address = this.withSettings(href);
      if (this.element.id && !this.element.closest(".pch-stage")) address.hash = this.element.id;
      return address;
    }

    writeAddress() {
      clearTimeout(this.writing);
      history.replaceState(history.state, "", this.link(location));
    }

    async copyLink(button) {
      const { href } = this.link(Object.assign(new URL(location), { search: "" }));
      try {
        await navigator.clipboard.writeText(href);
      } catch {
        // A page that is served without HTTPS has no clipboard.
        return prompt("Copy this link:", href);
      }
      button.style.minWidth = `${button.offsetWidth}px`;
      button.textContent = "Copied";
      setTimeout(() => (button.textContent = "Copy link"), 2000);
    }

    async play(slider) {
      await this.load();
      const wasPlaying = this.playing === slider;
      this.stop();
      if (wasPlaying || !this.picture) return;
      const last = slider.names.length - 1;
      if (slider.at === last) slider.at = 0;
      this.draw();
      this.playing = slider;
      slider.play.setAttribute("aria-pressed", "true");
      this.readout.setAttribute("aria-live", "off");
      this.timer = setInterval(() => {
        if (!this.picture.has(this.state)) return;
        slider.at += 1;
        if (slider.at === last) this.stop();
        this.draw();
      }, (1000 * SECONDS_TO_PLAY) / last);
    }

    stop() {
      if (!this.playing) return;
      clearInterval(this.timer);
      this.playing.play.setAttribute("aria-pressed", "false");
      this.playing = null;
      this.readout.setAttribute("aria-live", "polite");
      this.writeAddress();
    }

    reset() {
      this.stop();
      for (const each of this.controls) each.at = each.start;
      this.draw();
      this.writeAddress();
    }

    enlarge() {
      if (document.fullscreenElement) document.exitFullscreen();
      else this.element.requestFullscreen();
    }

    async save(format, drawn) {
      await this.draw();
      const settings = this.controls.map((each) => `${each.label}: ${each.names[each.at]}`).join(";  ");
      const href = URL.createObjectURL(await drawn(this.element, settings));
      Object.assign(document.createElement("a"), { href, download: `${this.name}.${format}` }).click();
    }

    savePng() {
      return this.save("png", pchPicture.asPng);
    }

    saveSvg() {
      return this.save("svg", pchPicture.asSvg);
    }
  }

  // An address with settings and no anchor opens at the last figure that it sets.
  function goToSetFigure(figures) {
    const names = [...new URLSearchParams(location.search).keys()].map((key) => key.split(".")[0]);
    const figure = names.map((name) => figures.find((each) => each.name === name)).findLast(Boolean);
    const isNewVisit = performance.getEntriesByType("navigation").every(({ type }) => type === "navigate");
    const anchor = figure?.link(location).hash;
    if (anchor && isNewVisit && !location.hash) location.replace(anchor);
  }

  addEventListener("DOMContentLoaded", () => {
    const figures = [...document.querySelectorAll(".pch-explorer")].map((each, at) => new Figure(each, at + 1));
    for (const figure of figures) {
      const near = (entries) => entries.some((entry) => entry.isIntersecting) && figure.load();
      new IntersectionObserver(near, { rootMargin: "400px" }).observe(figure.element);
      figure.readAddress();
    }
    // Back and Forward within a page move the reader, and leave the figures as they are.
    addEventListener("popstate", () => {
      const address = figures.reduce((href, each) => each.withSettings(href), location);
      history.replaceState(history.state, "", address);
    });
    goToSetFigure(figures);
  });
})();
