// Draws the states that packing.py stores. It needs no kernel and no network.
window.pchPicture = (() => {
  "use strict";

  function svgElement(name, attributes) {
    const element = document.createElementNS("http://www.w3.org/2000/svg", name);
    for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, value);
    return element;
  }

  // Adds a pack to what `figure` holds.
  async function unpack(figure, base64) {
    const letters = atob(base64);
    const packed = new Uint8Array(letters.length).map((_, at) => letters.charCodeAt(at));
    const stream = new Blob([packed]).stream().pipeThrough(new DecompressionStream("deflate"));
    const buffer = await new Response(stream).arrayBuffer();
    const length = new DataView(buffer).getUint32(0, true);
    const { lengths, readouts, columns, ...looks } = JSON.parse(new TextDecoder().decode(buffer.slice(4, 4 + length)));
    const bytes = new Uint8Array(buffer, 4 + length);
    let at = 0;
    for (const count of lengths) {
      const numbers = new Int16Array(count);
      for (let i = 0, sum = 0; i < count; i++, at++) {
        const step = bytes[at] | (bytes[at + bytes.length / 2] << 8);
        numbers[i] = sum += (step >> 1) ^ -(step & 1);
      }
      figure.arrays.push(numbers);
    }
    let row = columns.map(() => 0);
    for (const place of columns[0].keys()) {
      row = row.map((before, column) => before + columns[column][place]);
      figure.states.set(row[0], row.slice(1));
    }
    return Object.assign(figure, looks, { readouts: figure.readouts.concat(readouts) });
  }

  // It points out through whichever edge its tip is on.
  function arrowhead({ quanta }, [length, half], across, up) {
    const out = [(across === quanta) - (across === 0), (up === 0) - (up === quanta)];
    const [x, y] = out.map((part) => part / Math.hypot(...out));
    return `l${half * y - length * x} ${-half * x - length * y}l${-2 * half * y} ${2 * half * x}z`;
  }

  function outline(figure, part, [left, top, width, height], numbers) {
    const count = numbers.length / 2;
    const close = part.closed && count ? "Z" : "";
    let path = "";
    let pen = "M";
    for (let i = 0; i < count; i++) {
      if (numbers[i] === figure.penUp) {
        pen = close + "M";
        continue;
      }
      const x = left + (width * numbers[i]) / figure.quanta;
      const y = top + height * (1 - numbers[count + i] / figure.quanta);
      const marker = part.arrow ? arrowhead(figure, part.arrow, numbers[i], numbers[count + i]) : part.marker;
      path += `${pen}${x.toFixed(2)} ${y.toFixed(2)}${marker ?? ""}`;
      pen = marker ? "M" : "L";
    }
    return path + close;
  }

  function bitmap(part, levels) {
    const [height, width] = part.shape;
    const pixels = new ImageData(width, height);
    for (let i = 0; i < pixels.data.length; i++) {
      pixels.data[i] = part.palette[4 * levels[i >> 2] + (i & 3)];
    }
    const canvas = Object.assign(document.createElement("canvas"), { width, height });
    canvas.getContext("2d", { willReadFrequently: true }).putImageData(pixels, 0, 0);
    return canvas.toDataURL();
  }

  // Puts an element for one part into a picture, and returns the function that redraws it.
  function mount(figure, part, picture, box) {
    const [x, y, width, height] = box;
    // A nested svg clips what it holds to the axes.
    const frame = svgElement("svg", { x, y, width, height, viewBox: box.join(" "), role: "none" });
    frame.dataset[part.arrow ? "arrows" : "name"] = part.name;
    picture.querySelector(`[data-layer="${part.layer}"]`).append(frame);
    if (part.text) {
      const text = frame.appendChild(svgElement("text", { style: part.style, dy: "0.36em" }));
      return ([across = 0, up = 0, ...bytes]) => {
        text.setAttribute("x", x + (width * across) / figure.quanta);
        text.setAttribute("y", y + height * (1 - up / figure.quanta));
        text.textContent = new TextDecoder().decode(new Uint8Array(bytes));
      };
    }
    if (!part.palette) {
      const path = frame.appendChild(svgElement("path", { style: part.style }));
      return (numbers) => path.setAttribute("d", outline(figure, part, box, numbers));
    }
    const [left, top, across, down] = part.extent;
    const image = frame.appendChild(
      svgElement("image", {
        x: x + width * left,
        y: y + height * (1 - top),
        width: width * across,
        height: height * down,
        preserveAspectRatio: "none",
        style: part.smooth ? "" : "image-rendering:pixelated",
      }),
    );
    return (levels) => image.setAttribute("href", bitmap(part, levels));
  }

  // A script, because a page that was opened from disk may fetch nothing.
  function fetchPacked(address) {
    return new Promise((resolve, reject) => {
      const script = Object.assign(document.createElement("script"), { src: address, onerror: reject });
      // A site that was published again while the page was open would mix two editions' states.
      script.onload = () => (address.endsWith(`?v=${script.version}`) ? resolve(script.packed) : reject());
      document.head.append(script);
    });
  }

  // Takes over the figure's pictures. `paint` draws a state that it `has`, and returns its readout.
  async function load(explorer) {
    const address = explorer.dataset.src;
    const figure = await unpack({ arrays: [], readouts: [], states: new Map() }, await fetchPacked(address));
    // Markers elsewhere in the picture may refer to definitions inside a layer.
    for (const defs of explorer.querySelectorAll("[data-layer] defs")) defs.ownerSVGElement.append(defs);
    for (const layer of explorer.querySelectorAll("[data-layer]")) layer.replaceChildren();
    const painters = figure.parts.map((part) =>
      Object.entries(figure.boxes).map(([size, boxes]) =>
        mount(figure, part, explorer.querySelector(`.pch-${size}`), boxes[part.layer]),
      ),
    );
    const shown = [];
    return {
      has: (state) => figure.states.has(state),
      loadRest: async () => unpack(figure, await fetchPacked(address.replace(".js?", "-rest.js?"))),
      paint(state) {
        const [readout, ...arrays] = figure.states.get(state);
        arrays.forEach((array, part) => {
          if (shown[part] === array) return;
          shown[part] = array;
          for (const paint of painters[part]) paint(figure.arrays[array]);
        });
        return figure.readouts[readout];
      },
    };
  }

  // The picture on show as a file, in the theme's colours, with a line of settings beneath it.
  function asSvg(explorer, settings) {
    const shown = [...explorer.querySelectorAll(":scope > svg")].find((svg) => svg.getClientRects().length);
    const copy = shown.cloneNode(true);
    // The two pictures share their letters and markers.
    for (const defs of explorer.querySelectorAll(":scope > svg defs")) {
      if (!shown.contains(defs)) copy.append(defs.cloneNode(true));
    }
    const style = getComputedStyle(explorer);
    const paper = style.getPropertyValue("--pch-paper") || "white";
    const { width, height: above } = shown.viewBox.baseVal;
    const height = above + 16;
    const box = { width, height, viewBox: `0 0 ${width} ${height}` };
    for (const [key, value] of Object.entries(box)) copy.setAttribute(key, value);
    copy.setAttribute("style", "fill:currentColor;stroke-linejoin:round");
    copy.prepend(svgElement("rect", { width, height, fill: paper }));
    const size = Math.min(8, (1.8 * width) / settings.length);
    const font = { "font-size": size, "font-family": "sans-serif", "text-anchor": "middle" };
    copy.appendChild(svgElement("text", { x: width / 2, y: height - 8, ...font })).textContent = settings;
    // Drawing programs know less of CSS than browsers do.
    const text = new XMLSerializer()
      .serializeToString(copy)
      .replace(/var\(--pch-paper[^)]*\)/g, paper)
      .replace(/currentColor/gi, style.color);
    return new Blob([text], { type: "image/svg+xml" });
  }

  async function asPng(explorer, settings) {
    const image = new Image();
    image.src = `data:image/svg+xml,${encodeURIComponent(await asSvg(explorer, settings).text())}`;
    await image.decode();
    const canvas = document.createElement("canvas");
    Object.assign(canvas, { width: 4 * image.width, height: 4 * image.height });
    canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
    return new Promise((resolve) => canvas.toBlob(resolve));
  }

  return { load, asPng, asSvg };
})();
