// Draws computed layers as SVG, at the width that there is, so that text stays legible on a phone.
proofnotes.plot = (() => {
  const MARGIN = { top: 10, right: 14, bottom: 44, left: 44 };
  const SUPERSCRIPTS = { "-": "⁻", ...Object.assign({}, [..."⁰¹²³⁴⁵⁶⁷⁸⁹"]) };

  function format(value, digits = 3) {
    if (!Number.isFinite(value)) return "undefined";
    const size = Math.abs(value);
    if (size === 0 || (size >= 1e-4 && size < 1e6)) {
      return String(Number.isInteger(value) ? value : Number(value.toPrecision(digits))).replace("-", "−");
    }
    const [head, power] = value.toExponential(digits - 1).split("e");
    const ten = `10${[...String(Number(power))].map((each) => SUPERSCRIPTS[each]).join("")}`;
    return Number(head) === 1 ? ten : `${format(Number(head), digits)}×${ten}`;
  }

  function niceStep(span, count) {
    const power = 10 ** Math.floor(Math.log10(span / count));
    return power * [1, 2, 5, 10].find((each) => (each * power * count) / span > 0.999);
  }

  function ticks({ low, high, log, step }, count) {
    if (log && high / low >= 10) {
      const powers = ticks({ low: Math.log10(low), high: Math.log10(high), step: 1 }, count);
      return powers.map((each) => Number(`1e${each}`));
    }
    const gap = Math.max(niceStep(high - low, count), step ? 1 : 0);
    const first = Math.ceil(low / gap - 1e-9);
    return Array.from({ length: Math.floor(high / gap + 1e-9) - first + 1 }, (_, k) => (first + k) * gap);
  }

  // A density may have a pole at an end of its axis, which must not flatten everything else.
  function limitsFor(layers, log) {
    const heights = layers.flatMap(({ kind, ys = [], lows = [] }) => {
      const edge = kind === "curve" && ys.length > 200 && !log ? 2 : 0;
      return [...ys.slice(edge, ys.length - edge), ...lows];
    });
    const finite = heights.filter((y) => Number.isFinite(y) && (!log || y > 0));
    if (!finite.length) return [log ? 0.1 : 0, 1];
    let [low, high] = [Math.min(...finite), Math.max(...finite)];
    if (log) {
      high = 10 ** Math.floor(Math.log10(high) + 1);
      return [Math.max(10 ** Math.floor(Math.log10(low)), high * 1e-12), high];
    }
    if (low > 0 && (low < high / 2 || low === high || layers.some((each) => each.kind === "bars" || each.fill))) low = 0;
    const gap = niceStep(high - low || Math.abs(high) || 1, 6);
    return [Math.floor(low / gap) * gap, Math.floor(high / gap + 1.1) * gap];
  }

  function scale({ low, high, log }, from, to) {
    const warp = log ? Math.log : (value) => value;
    return (value) => {
      const place = from + ((warp(value) - warp(low)) / (warp(high) - warp(low))) * (to - from);
      return Math.round(Math.max(-1e5, Math.min(1e5, place)) * 10) / 10;
    };
  }

  function shape(tag, attributes, ...children) {
    const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
    for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
    element.append(...children);
    return element;
  }

  // The stretches of a curve between the places where it has no value, as lists of indices.
  function stretches(count, defined) {
    const found = [[]];
    for (let index = 0; index < count; index++) defined(index) ? found.at(-1).push(index) : found.push([]);
    return found.filter((each) => each.length);
  }

  function marks(layer, X, Y, { top, bottom, bars }) {
    const { xs, ys, lows } = layer;
    const floor = Number.isFinite(Y(0)) ? Math.min(Y(0), bottom) : bottom;
    const defined = (k) => [ys[k], lows ? lows[k] : 0, Y(ys[k])].every(Number.isFinite);
    const runs = ys ? stretches(ys.length, defined) : [];
    const line = (run) => `M${run.map((k) => [X(xs[k]), Y(ys[k])]).join("L")}`;
    const back = (run) => run.toReversed().map((k) => `L${X(xs[k])},${lows ? Y(lows[k]) : floor}`).join("");
    const area = () => shape("path", { class: "pn-area", d: runs.map((run) => `${line(run)}${back(run)}Z`).join("") });
    if (layer.kind === "band") return [area()];
    if (layer.kind === "curve") {
      const stroke = shape("path", { class: `pn-stroke ${layer.dashed ? "pn-dashed" : ""}`, d: runs.map(line).join("") });
      return layer.fill ? [area(), stroke] : [stroke];
    }
    if (layer.kind === "points") return runs.flat().map((k) => shape("circle", { class: "pn-solid", cx: X(xs[k]), cy: Y(ys[k]), r: 4 }));
    if (layer.kind === "bars") {
      const share = 0.8 / bars.length;
      return runs.flat().map((k) => {
        const left = xs[k] - 0.4 + share * bars.indexOf(layer);
        const [y, height] = [Math.min(Y(ys[k]), floor), Math.abs(Y(ys[k]) - floor)];
        return shape("rect", { class: "pn-solid", x: X(left), width: X(left + share) - X(left), y, height, rx: 1.5 });
      });
    }
    const drawn = layer.kind === "vertical" && Number.isFinite(X(layer.at));
    return drawn ? [shape("path", { class: "pn-stroke pn-dotted", d: `M${X(layer.at)},${top}V${bottom}` })] : [];
  }

  // Gives the function from x to pixels.
  function draw(svg, { x, y }, layers, cursor) {
    const width = svg.clientWidth || 600;
    const height = Math.round(Math.max(230, Math.min(330, width * 0.48)));
    const [low, high] = y.limits ?? limitsFor(layers, y.log);
    const up = { low, high, log: y.log };
    const across = x.bars ? { ...x, low: x.low - 0.6, high: x.high + 0.6 } : x;
    const upTicks = ticks(up, 6);
    const longest = Math.max(...upTicks.map((each) => format(each, 6).length));
    const [left, right] = [Math.max(MARGIN.left, 30 + 7 * longest), width - MARGIN.right];
    const [top, bottom] = [MARGIN.top, height - MARGIN.bottom];
    const [X, Y] = [scale(across, left, right), scale(up, bottom, top)];
    const text = (words, place) => shape("text", { "text-anchor": "middle", ...place }, words);
    const frame = { top, bottom, bars: layers.filter((each) => each.kind === "bars") };
    const view = [left, top - 4, right - left, bottom - top + 5];

    svg.setAttribute("height", height);
    svg.replaceChildren(
      ...upTicks.flatMap((tick) => [
        shape("path", { class: "pn-gridline", d: `M${left},${Y(tick)}H${right}` }),
        text(format(tick, 6), { x: left - 7, y: Y(tick) + 4, "text-anchor": "end" }),
      ]),
      ...ticks(across, width / 60).flatMap((tick) => [
        shape("path", { class: "pn-axis", d: `M${X(tick)},${bottom}v4` }),
        text(format(tick, 6), { x: X(tick), y: bottom + 18 }),
      ]),
      shape("path", { class: "pn-axis", d: `M${left},${bottom}H${right}` }),
      text(x.label, { class: "pn-axis-label", x: (left + right) / 2, y: height - 6 }),
      text(y.label, { class: "pn-axis-label", transform: `translate(13,${(top + bottom) / 2}) rotate(-90)` }),
      // An inner svg clips what runs past the axes.
      shape(
        "svg",
        { x: view[0], y: view[1], width: view[2], height: view[3], viewBox: view.join(" ") },
        ...layers.map((layer) => shape("g", { style: `--tone: var(--pn-${layer.colour})` }, ...marks(layer, X, Y, frame))),
        ...(cursor === undefined ? [] : [shape("path", { class: "pn-axis", d: `M${X(cursor)},${top}V${bottom}` })]),
      ),
    );
    return X;
  }

  return { draw, format };
})();
