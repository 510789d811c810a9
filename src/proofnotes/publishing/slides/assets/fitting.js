// Makes a block no wider than its slide: by aligning, then wrapping, then smaller type.
"use strict";

const widthOf = (element) => element.getBoundingClientRect().width;
const emOf = (element) => parseFloat(getComputedStyle(element).fontSize);

function shrinkWhile(element, isTooBig) {
  const floor = 1;
  for (let size = emOf(element); isTooBig() && size > floor; ) {
    size *= 0.95;
    element.style.fontSize = `${size}px`;
  }
}

// KaTeX sets a formula as a row of `.base` boxes, between which a line may break.
const basesOf = (element) => [...element.querySelectorAll(".katex-html > .base")].map(widthOf);
const unbrokenWidth = (element) => basesOf(element).reduce((sum, each) => sum + each, 0);

// Relations line up in one column. A left side too wide for it gets a row of its own, and a
// reason with no room beside its line goes under it.
function alignLines(derivation) {
  const lines = [...derivation.querySelectorAll(".line")];
  const [room, em] = [widthOf(lines[0]), emOf(lines[0])];
  const chains = [];
  for (const line of lines) {
    const [left, right] = [".left", ".right"].map((side) => unbrokenWidth(line.querySelector(side)));
    if (!line.matches(".continues") || !chains.length) chains.push({ left, right: 0, lines: [] });
    const chain = chains.at(-1);
    chain.right = Math.max(chain.right, right);
    chain.lines.push({ line, right });
  }
  const fits = (chain, column) => column + chain.right <= room - 3 * em || column <= 0.15 * room;
  const short = chains.filter((chain) => chain.left <= 0.3 * room && fits(chain, chain.left));
  const shared = Math.max(0, ...short.map((chain) => chain.left));
  for (const chain of chains) {
    let column = chain.left && chain.left <= shared && fits(chain, shared) ? shared : chain.left;
    if (!fits(chain, column) || (column > 0.45 * room && chain.lines.length > 1)) {
      chain.lines[0].line.classList.add("stacked");
      column = 1.5 * em;
    }
    for (const { line, right } of chain.lines) {
      line.style.setProperty("--left", `${Math.ceil(column + 1) / em}em`);
      const spare = room - column - right - widthOf(line.querySelector(".end")) - 1.5 * em;
      const reason = line.querySelector(".reason");
      reason.style.width = "max-content";
      const needed = widthOf(reason);
      reason.style.width = "";
      const beside = needed <= spare || (spare >= 5 * em && needed <= 1.8 * spare);
      line.classList.toggle("wide", !beside);
    }
  }
}

const overflows = (element) => element.scrollWidth > element.clientWidth + 8;

function fitWidth(block) {
  const within = (selector) => [block, ...block.querySelectorAll(selector)].filter((each) =>
    each.matches(selector));
  within(".derivation").filter((each) => each.querySelector(".line")).forEach(alignLines);
  for (const table of within("table")) {
    shrinkWhile(table, () => widthOf(table) > table.parentElement.clientWidth + 1);
  }
  for (const formula of within(".math")) {
    if (formula.closest("table, .notes")) continue;
    let holder = formula;
    while (getComputedStyle(holder).display === "inline") holder = holder.parentElement;
    const tag = formula.querySelector(".tag");
    const { paddingLeft, paddingRight } = getComputedStyle(holder);
    const room = () =>
      holder.clientWidth - parseFloat(paddingLeft) - parseFloat(paddingRight) -
      (tag ? 2 * widthOf(tag) : 0);
    // Slightly smaller type is better than a wrapped line, or than a relation left by itself.
    const keepsWhole = !formula.matches(".inline, .inline-math") &&
      (basesOf(formula).length <= 2 || unbrokenWidth(formula) < 1.25 * room());
    const needed = () => (keepsWhole ? unbrokenWidth(formula) : Math.max(0, ...basesOf(formula)));
    shrinkWhile(formula, () => needed() > room() + 0.5);
  }
}

const isOverfull = (body) => body.scrollHeight > body.clientHeight || overflows(body);

// The last resort, for one thing that is too big for a slide and cannot be divided.
function shrinkToFit(body) {
  for (let zoom = 0.95; isOverfull(body) && zoom > 0.02; zoom *= 0.95) {
    for (const child of body.children) child.style.zoom = zoom;
  }
}
