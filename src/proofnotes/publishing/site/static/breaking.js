// Where formulas break and where a derivation's relations stand, on the site and on slides.
// KaTeX would break after any sign, even a conditioning bar, and never inside tall brackets.
proofnotes.breaking = (() => {
  // The cost of a break before each kind of thing. Each enclosing bracket adds to it.
  const [PHRASE, RELATION, TERM, LIST, FACTOR, BRACKET, COLOUR] = [0, 1, 2, 6, 8, 3, 3];
  // The cost of one more row, and of a row twice as wide as its room, which needs smaller type.
  const [ROW, TOO_WIDE] = [3, 35];
  const INDENT = 1.2;
  // A formula of so few characters stays whole in a sentence.
  const SHORT = 12;

  const span = (className) => Object.assign(document.createElement("span"), { className });
  const basesOf = (formula) => [...formula.querySelectorAll(".katex-html > .base")];
  const isBracketed = (atom) => atom.matches(".minner") && atom.firstElementChild?.matches(".mopen");
  const nesting = (atom) => atom.matches(".mopen") - atom.matches(".mclose");
  const isSpace = (atom) => atom.matches(".strut, .mspace");

  const atomsIn = (parent) => [...parent.children].flatMap((atom) => (isBracketed(atom) ? atomsIn(atom) : [atom]));

  function costBetween(before, atom, gap) {
    if (before.matches(".mopen, .mrel, .mbin, .mop") || atom.matches(".mclose, .mpunct")) return undefined;
    if (gap >= 1) return PHRASE;
    if (atom.matches(".mrel")) return atom.textContent === "∣" ? FACTOR : RELATION;
    if (atom.matches(".mbin")) return TERM;
    if (before.matches(".mpunct")) return LIST;
    const endsFactor = before.matches(".mclose, .minner") || before.querySelector(".mfrac, .mclose");
    return endsFactor && atom.textContent !== "d" ? FACTOR : undefined;
  }

  // The places where a row may start, with their distances from the start of the formula.
  function placesIn(formula) {
    const bases = basesOf(formula);
    const places = [{ cost: 0, x: bases[0].getBoundingClientRect().left }];
    let [before, depth, gap] = [undefined, 0, 0];
    for (const atom of bases.flatMap(atomsIn)) {
      if (isSpace(atom)) {
        gap += parseFloat(atom.style.marginRight) || 0;
        continue;
      }
      const cost = before && costBetween(before, atom, gap);
      if (cost !== undefined) {
        const inColour = Boolean(atom.style.color) && atom.style.color === before.style.color;
        places.push({ atom, cost: cost + BRACKET * depth + COLOUR * inColour, x: atom.getBoundingClientRect().left });
      }
      [before, depth, gap] = [atom, Math.max(0, depth + nesting(atom)), 0];
    }
    return [...places, { cost: 0, x: bases.at(-1).getBoundingClientRect().right }];
  }

  // Measures a formula that stands on one row, and gives the atoms that should start further rows.
  function bestBreaks(formula, room) {
    if (formula.querySelector(".newline, .tag")) return [];
    const places = placesIn(formula);
    const indent = INDENT * parseFloat(getComputedStyle(formula.querySelector(".katex")).fontSize);
    const best = [{ total: 0, starts: [] }];
    for (const end of places.slice(1)) {
      const options = best.map(({ total, starts }, index) => {
        const share = (end.x - places[index].x + (index ? indent : 0)) / room;
        const misfit = share > 1 ? TOO_WIDE * (share - 1) : 2 * (1 - share) ** 2;
        return { total: total + ROW + misfit + end.cost, starts: index ? [...starts, places[index].atom] : [] };
      });
      best.push(options.reduce((first, second) => (second.total < first.total ? second : first)));
    }
    return best.at(-1).starts;
  }

  function breakBefore(atom) {
    const indent = span("pn-break");
    // The strut gives the new row room for tall brackets.
    const strut = atom.closest(".base").firstElementChild;
    indent.style.cssText = `${strut.style.cssText} display: inline-block; width: ${INDENT}em`;
    const gap = span("pn-break");
    gap.style.cssText = "display: block; height: 0.45em";
    atom.before(gap, indent);
    for (const base of basesOf(atom.closest(".katex"))) base.style.display = "inline";
  }

  function unbreak(root) {
    root.querySelectorAll(".pn-break").forEach((each) => each.remove());
    root.querySelectorAll(".base[style]").forEach((each) => each.removeAttribute("style"));
  }

  // In a sentence, a formula breaks only outside brackets, and keeps the punctuation after it.
  function tie(formula) {
    let depth = 0;
    const bases = basesOf(formula);
    const isShort = bases.map((base) => base.textContent).join("").length <= SHORT;
    for (const base of isShort ? [] : bases.slice(0, -1)) {
      depth += [...base.children].reduce((sum, atom) => sum + nesting(atom), 0);
      if (depth <= 0) base.after(span("pn-may-break"));
    }
    const next = formula.nextSibling;
    const [punctuation] = (next?.nodeType === Node.TEXT_NODE && next.data.match(/^[,.;:!?)’”]+/)) || [];
    if (!punctuation) return;
    const tied = span("pn-tied");
    next.data = next.data.slice(punctuation.length);
    formula.replaceWith(tied);
    tied.append(formula, punctuation);
  }

  const widthOf = (formula) => basesOf(formula).reduce((sum, base) => sum + base.getBoundingClientRect().width, 0);

  // For each line of a derivation, the width before its relation, or null where its left side
  // takes a row of its own. `beside` is what a reason needs next to the widest line of a chain.
  function columns(lines, room, beside) {
    const chains = [];
    for (const { left, right, continues } of lines) {
      if (!continues || !chains.length) chains.push({ left, right: 0, length: 0 });
      const chain = chains.at(-1);
      chain.right = Math.max(chain.right, right);
      chain.length++;
    }
    const suits = (chain, column) => column + chain.right + beside <= room || column <= 0.13 * room;
    const shared = Math.max(0, ...chains.filter((each) => each.left <= 0.42 * room && suits(each, each.left)).map((each) => each.left));
    // To keep the relations in one column, a reason makes do with less.
    return chains.flatMap((chain) => {
      const { left, right, length } = chain;
      const stays = length === 1 ? left + right <= room || suits(chain, left) : left <= 0.42 * room && suits(chain, left);
      return Array(length).fill(left && left <= shared && suits(chain, shared - beside / 4) ? shared : stays || !left ? left : null);
    });
  }

  return { bestBreaks, breakBefore, unbreak, tie, widthOf, columns };
})();
