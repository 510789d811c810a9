// Shares a topic's blocks out over as many slides as they need.
"use strict";

// These can be divided between their children. The heads are repeated on each slide.
const DIVISIBLE = "div:not(.line, [data-columns], .float:has(img)), ul, ol, li, table, tbody, " +
  "blockquote, dl";
const HEADS = ".head, .caption, thead, caption, colgroup";
const LEADS_IN = ".lead-in, .run-in, h4, h5, h6";
// A picture gives up height down to this, rather than move to a slide of its own.
const SMALLEST_PICTURE = 340;

const bottomOf = (element) => element.getBoundingClientRect().bottom;
const shownIn = (body) => [...body.children].filter((each) => !each.matches(".notes"));

// Cuts off the end of `element` from the first child that overflows, and returns that end.
function divided(element, body) {
  const hasOwnText = [...element.childNodes].some((node) => node.nodeType === 3 && node.data.trim());
  if (!element.matches(DIVISIBLE) || hasOwnText) return null;
  const children = [...element.children].filter((child) => !child.matches(HEADS));
  let cut = children.findIndex((child) => bottomOf(child) > bottomOf(body) - 14);
  if (cut < 0) cut = children.length - 1;
  if (cut < 0) return null;
  const isBig = children[cut].offsetHeight > 0.75 * body.clientHeight;
  const inner = cut === 0 || isBig ? divided(children[cut], body) : null;
  if (!inner) {
    if (cut > 2 && cut === children.length - 1) cut -= 1; // A last line is not left by itself.
    if (cut > 1 && children[cut - 1].matches(LEADS_IN)) cut -= 1;
    cut = Math.max(cut, 1);
    if (cut === children.length) return null;
  }
  const rest = element.cloneNode(false);
  rest.removeAttribute("id");
  rest.classList.remove("fragment");
  rest.append(...[...element.children].filter((c) => c.matches(HEADS)).map((c) => c.cloneNode(true)));
  if (inner) rest.append(inner);
  else if (children[cut].matches(".continues")) rest.append(reminderOf(children[cut - 1]));
  rest.append(...children.slice(inner ? cut + 1 : cut));
  if (element.matches("ol")) rest.start = element.start + cut;
  // Two reminders in a row would mean that no line has found a place.
  if (cut === 1 && !inner && children[0].matches(".reminder")) {
    rest.querySelector(".reminder").remove();
    element.remove();
  }
  return rest;
}

// A chain that goes on to another slide starts there with the line that it had reached.
function reminderOf(line) {
  const copy = line.cloneNode(true);
  copy.classList.remove("fragment");
  copy.classList.add("reminder");
  copy.querySelector(".reason").replaceChildren();
  copy.querySelector(".counterexample")?.remove();
  if (copy.matches(".continues")) copy.querySelector(".left").textContent = "⋯";
  return copy;
}

function sizePictures(block, body, smallest) {
  const pictures = [...block.querySelectorAll("img")];
  const excess = body.scrollHeight - body.clientHeight;
  const height = Math.max(0, ...pictures.map((each) => each.offsetHeight)) - excess - 1;
  if (excess <= 0 || height < smallest) return;
  for (const picture of pictures) picture.style.maxHeight = `${height}px`;
}

// What follows a derivation waits for its last line, so as not to give the result away.
function finish(body) {
  const blocks = shownIn(body);
  body.classList.toggle("alone", blocks.length === 1);
  const first = blocks.findIndex((block) => block.querySelector(".fragment"));
  shrinkToFit(body);
  if (first >= 0) blocks.slice(first + 1).forEach((block) => block.classList.add("fragment"));
}

function flow(topic) {
  let slide = topic;
  let body = slide.querySelector(".body");
  const waiting = [...body.children];
  const heading = slide.querySelector("h2");
  fitWidth(heading);
  shrinkWhile(heading, () => heading.offsetHeight > 58);
  for (const block of waiting) fitWidth(block);
  body.replaceChildren();

  function turnOver() {
    finish(body);
    const next = slide.cloneNode(false);
    body = Object.assign(document.createElement("div"), { className: "body" });
    next.append(heading.cloneNode(true), body);
    next.classList.add("continued");
    slide.after(next);
    slide = next;
  }

  while (waiting.length) {
    const block = waiting.shift();
    const before = shownIn(body);
    const lead = before.at(-1)?.matches(LEADS_IN) ? before.at(-1) : null;
    const isFirst = before.length === (lead ? 1 : 0);
    body.append(block);
    if (block.matches(".notes")) continue;
    if (block.matches(".point") && before.length === 1) sizePictures(before[0], body, SMALLEST_PICTURE);
    sizePictures(block, body, isFirst ? SMALLEST_PICTURE / 2 : SMALLEST_PICTURE);
    const startsAfresh = !isFirst && block.matches('[data-kind="exr"]');
    if (body.scrollHeight <= body.clientHeight && !startsAfresh) continue;
    const spare = bottomOf(body) - block.getBoundingClientRect().top;
    const mustDivide = block.matches(DIVISIBLE) && block.offsetHeight > body.clientHeight && spare > 0.72 * body.clientHeight;
    // A little smaller is better than a second slide for the last line.
    const nearlyFits = isFirst && body.scrollHeight < 1.1 * body.clientHeight;
    if (startsAfresh || !(isFirst || mustDivide)) {
      const moved = lead ? [lead, block] : [block];
      moved.forEach((each) => each.remove());
      waiting.unshift(...moved);
    } else if (!nearlyFits) {
      const rest = divided(block, body);
      if (rest) waiting.unshift(rest);
    }
    while (waiting[0]?.matches(".notes")) body.append(waiting.shift());
    if (waiting.length) turnOver();
  }
  finish(body);
}
