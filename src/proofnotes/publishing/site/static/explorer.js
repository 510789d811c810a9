// Brings each explorer to life: sliders, a play button, a cursor, and the values of its layers.
(() => {
  const M = proofnotes.numbers;
  const { draw, format } = proofnotes.plot;
  const SWEEP_MILLISECONDS = 9000;

  function element(tag, properties, ...children) {
    const made = Object.assign(document.createElement(tag), properties);
    made.append(...children);
    return made;
  }
  const toned = (colour) => `--tone: var(--pn-${colour ?? "ink"})`;

  function normalised(values, xs, isBars) {
    const weight = (k) => (isBars ? 1 : ((xs[k + 1] ?? xs[k]) - (xs[k - 1] ?? xs[k])) / 2);
    const parts = values.map((value, k) => (Number.isFinite(value.m) ? M.mul(value, M.of(weight(k))) : M.of(0)));
    const total = M.add(...parts);
    return values.map((value) => M.div(value, total));
  }

  function computed(layer, samples, inputs) {
    const single = (formula, otherwise) => (formula ? M.float(formula(inputs)) : otherwise);
    if (layer.at) return { ...layer, at: single(layer.at) };
    if (layer.kind === "points") return { ...layer, ys: layer.ys.slice(0, Math.max(0, single(layer.count, Infinity))) };
    const heights = (formula) => {
      const values = samples.map((x) => formula({ ...inputs, x }));
      return (layer.normalise ? normalised(values, samples, layer.kind === "bars") : values).map(M.float);
    };
    const last = single(layer.until, Infinity);
    const ys = heights(layer.value ?? layer.upper).filter((_, k) => samples[k] <= last);
    return { ...layer, xs: samples, ys, lows: layer.lower && heights(layer.lower) };
  }

  // The input counts notches. The value is kept apart, so that the start is exactly the author's.
  class Slider {
    constructor(description, changed) {
      Object.assign(this, description);
      const span = this.high - this.low;
      this.notches = this.log ? 100 : Math.floor(span / (this.step ?? span / 100) + 1e-9);
      this.input = element("input", { type: "range", min: 0, max: this.notches });
      this.shown = element("span", {});
      const symbol = element("span", { className: "math inline" }, `${this.symbol} =`);
      const value = element("span", { className: "pn-value", ariaHidden: true }, symbol, " ", this.shown);
      this.element = element("label", { className: "pn-slider", style: toned(this.colour) }, this.label, value, this.input);
      this.input.addEventListener("input", () => (this.moveTo(this.input.valueAsNumber), changed()));
      this.reset();
    }

    reset() {
      const warp = this.log ? Math.log : (value) => value;
      const share = (warp(this.start) - warp(this.low)) / (warp(this.high) - warp(this.low));
      this.show(Math.round(share * this.notches), this.start);
    }

    moveTo(notch) {
      const share = notch / this.notches;
      const gap = this.step ?? (this.high - this.low) / this.notches;
      let value = this.log ? Number((this.low * (this.high / this.low) ** share).toPrecision(3)) : this.low + notch * gap;
      if (this.step) value = this.low + Math.round((value - this.low) / this.step) * this.step;
      this.show(notch, Math.max(this.low, Math.min(this.high, Number(value.toFixed(12)) || value)));
    }

    show(notch, value) {
      this.value = value;
      this.input.value = notch;
      this.input.style.setProperty("--share", `${(100 * notch) / this.notches}%`);
      this.input.ariaValueText = this.shown.textContent = format(value, 6);
    }
  }

  class Explorer {
    constructor(figure) {
      this.description = figure.describe(M, proofnotes.matrices);
      this.sliders = this.description.sliders.map((each) => new Slider(each, () => this.moved(each)));
      this.played = this.sliders.find((each) => each.play) ?? this.sliders[0];
      this.build(figure);
      this.update();
      new ResizeObserver(() => requestAnimationFrame(() => this.draw())).observe(figure);
    }

    build(figure) {
      const keyed = this.description.layers.filter((layer) => layer.label && layer.kind !== "readout");
      const keys = keyed.map(({ kind, dashed, colour, label }) =>
        element("span", { style: toned(colour) }, element("i", { className: `pn-key-${dashed ? "dashed" : kind}` }), label),
      );
      this.svg = document.createElementNS("http://www.w3.org/2000/svg", "svg");
      Object.assign(this.svg, { role: "img", ariaLabel: figure.dataset.alt, tabIndex: 0 }).classList.add("pn-plot");
      this.svg.onpointermove = (event) => this.point(this.nearest(event.clientX));
      this.svg.onpointerleave = this.svg.onblur = () => this.point(undefined);
      this.svg.onkeydown = (event) => this.key(event);
      this.cursorText = element("div", { className: "pn-cursor", ariaLive: "polite" });
      this.readouts = element("div", { className: "pn-readouts" });
      this.button = element("button", { type: "button", className: "pn-play", onclick: () => (this.frame ? this.pause() : this.play()) });
      const reset = element("button", { type: "button", onclick: () => this.reset() }, "Reset");
      const controls = element(
        "div",
        { className: "pn-controls" },
        element("div", { className: "pn-sliders" }, ...this.sliders.map((each) => each.element)),
        element("div", { className: "pn-actions" }, this.button, reset, this.readouts),
      );
      const legend = element("div", { className: "pn-legend" }, ...keys);
      figure.prepend(element("div", { className: "pn-live" }, legend, this.svg, this.cursorText, controls));
      proofnotes.typeset?.(figure); // A deck sets all its formulas later.
      this.pause();
    }

    update() {
      const { data, layers, x } = this.description;
      const inputs = { ...data, ...Object.fromEntries(this.sliders.map((each, k) => [`s${k}`, each.value])) };
      this.layers = layers.map((layer) => computed(layer, x.samples, inputs));
      const readouts = this.layers.filter((layer) => layer.kind === "readout");
      this.readouts.replaceChildren(
        ...readouts.map(({ label, at, digits }) => element("span", {}, `${label}: `, element("b", {}, format(at, digits)))),
      );
      this.draw();
    }

    draw() {
      const { label, samples } = this.description.x;
      const k = this.cursor;
      this.X = draw(this.svg, this.description, this.layers, samples[k]);
      const read = this.layers.filter((layer) => layer.label && layer.xs === samples && k < layer.ys.length);
      const words = read.map(({ label, ys, lows }) => `${label} ${lows ? `${format(lows[k])} to ` : ""}${format(ys[k])}`);
      this.cursorText.textContent = k === undefined ? "" : [`${label} ${format(samples[k], 4)}`, ...words].join(" · ");
    }

    nearest(clientX) {
      const { left, width } = this.svg.getBoundingClientRect();
      const place = ((clientX - left) * this.svg.clientWidth) / width; // a slide is scaled
      const distances = this.description.x.samples.map((x) => Math.abs(this.X(x) - place));
      return distances.indexOf(Math.min(...distances));
    }

    point(index) {
      this.cursor = index;
      this.draw();
    }

    key(event) {
      const last = this.description.x.samples.length - 1;
      const stride = Math.ceil(last / 50);
      const from = this.cursor ?? Math.floor(last / 2);
      const to = { ArrowLeft: from - stride, ArrowRight: from + stride, Home: 0, End: last }[event.key];
      if (to === undefined) return;
      event.preventDefault();
      event.stopPropagation();
      this.point(Math.max(0, Math.min(last, to)));
    }

    moved({ symbol }) {
      if (symbol === this.played.symbol) this.pause();
      this.update();
    }

    reset() {
      this.pause();
      this.sliders.forEach((each) => each.reset());
      this.update();
    }

    play() {
      const { input, notches } = this.played;
      const from = input.valueAsNumber < notches ? input.valueAsNumber : 0;
      const started = performance.now();
      const advance = () => {
        const notch = Math.min(notches, from + Math.floor((notches * (performance.now() - started)) / SWEEP_MILLISECONDS));
        if (notch !== input.valueAsNumber) {
          this.played.moveTo(notch);
          this.update();
        }
        if (notch < notches) this.frame = requestAnimationFrame(advance);
        else this.pause();
      };
      this.button.textContent = this.button.value = "Pause";
      advance();
    }

    pause() {
      cancelAnimationFrame(this.frame);
      this.frame = undefined;
      this.button.textContent = this.button.value = "Play";
    }
  }

  for (const figure of document.querySelectorAll("figure.pn-explorer")) figure.explorer = new Explorer(figure);
})();
