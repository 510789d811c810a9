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

const { bestBreaks, breakBefore, columns, widthOf: unbrokenWidth } = proofnotes.breaking;

// Relations line up in one column. A left side too wide for it gets a row of its own, and a
// reason with no room beside its line goes under it.
function alignLines(derivation) {
  const lines = [...derivation.querySelectorAll(".line")];
  const [room, em] = [widthOf(lines[0]), emOf(lines[0])];
  const measured = lines.map((line) => {
    const [left, right] = [".left", ".right"].map((side) => unbrokenWidth(line.querySelector(side)));
    return { left, right, continues: line.matches(".continues") };
  });
  columns(measured, room - 3 * em, 6 * em).forEach((found, index) => {
    const [line, column] = [lines[index], found ?? 1.5 * em];
    line.classList.toggle("stacked", found === null && !measured[index].continues);
    line.style.setProperty("--left", `${Math.ceil(column + 1) / em}em`);
    const spare = room - column - measured[index].right - widthOf(line.querySelector(".end")) - 1.5 * em;
    const reason = line.querySelector(".reason");
    reason.style.width = "max-content";
    const needed = widthOf(reason);
    reason.style.width = "";
    const beside = needed <= spare || (spare >= 5 * em && needed <= 1.8 * spare);
    line.classList.toggle("wide", !beside);
  });
}

const overflows = (element) => element.scrollWidth > element.clientWidth + 8;

function widestRow(formula) {
  const boxes = [...formula.querySelectorAll(".katex-html > .base")].map((base) => base.getBoundingClientRect());
  return Math.max(0, ...boxes.map((box) => box.right)) - Math.min(...boxes.map((box) => box.left));
}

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
    if (!formula.matches(".inline, .inline-math") && unbrokenWidth(formula) > room()) {
      bestBreaks(formula, room()).forEach(breakBefore);
    }
    shrinkWhile(formula, () => widestRow(formula) > room() + 0.5);
  }
}

const isOverfull = (body) => body.scrollHeight > body.clientHeight || overflows(body);

// The last resort, for one thing that is too big for a slide and cannot be divided.
function shrinkToFit(body) {
  for (let zoom = 0.95; isOverfull(body) && zoom > 0.02; zoom *= 0.95) {
    for (const child of body.children) child.style.zoom = zoom;
  }
}
