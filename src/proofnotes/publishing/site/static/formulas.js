// Sets formulas, and fits them and tables to the width that there is.
(() => {
  // The author's macros must not alter a checked formula.
  const [setChecked, setTyped] = [{}, proofnotes.macros].map(proofnotes.typesetter);
  const { bestBreaks, breakBefore, unbreak, tie, widthOf, columns } = proofnotes.breaking;
  const SMALLEST = 0.7;
  const all = (root, selector) => [...root.querySelectorAll(selector)];
  const overflows = (box) => box.scrollWidth > box.clientWidth + 1;
  const onPhone = matchMedia("(max-width: 575px)");

  function set(element) {
    const style = element.classList.contains("pn-large") ? "\\displaystyle " : "";
    const typeset = element.matches(".pn-checked") ? setChecked : setTyped;
    try {
      element.innerHTML = typeset(style + element.textContent, element.classList.contains("display"));
      if (!element.matches(".pn-large, .display")) tie(element);
    } catch (error) {
      element.classList.add("katex-error");
      console.error(error.message);
    }
    element.classList.add("pn-set");
  }

  // Each stage measures everything and then changes everything, so the page is laid out few times.
  function align(lists) {
    const measured = lists.map((list) => {
      const em = parseFloat(getComputedStyle(list).fontSize);
      const lines = [...list.children].map((line) => {
        const [left, right] = [".pn-left", ".pn-right"].map((side) => line.querySelector(side));
        const numbered = onPhone.matches ? 0 : (line.querySelector(".pn-number")?.offsetWidth ?? 0);
        return { left: left ? widthOf(left) + 0.45 * em : 0, right: widthOf(right) + 4 + numbered, continues: line.matches(".pn-continues") };
      });
      return onPhone.matches ? columns(lines, list.clientWidth - 1.2 * em, 0) : columns(lines, list.clientWidth - 3.7 * em, 6.5 * em);
    });
    lists.forEach((list, k) =>
      measured[k].forEach((column, row) => {
        list.children[row].classList.toggle("pn-stacked", column === null);
        list.children[row].style.setProperty("--left", column === null ? "" : `${Math.ceil(column)}px`);
      }),
    );
    const dropped = (reason) => reason.textContent && reason.offsetTop >= reason.previousElementSibling.offsetTop + reason.previousElementSibling.offsetHeight;
    lists.map((list) => all(list, ".pn-reason").some(dropped)).forEach((ruled, k) => lists[k].classList.toggle("pn-ruled", ruled));
  }

  function widenInline(root) {
    const inline = all(root, ".math.inline:not(.pn-large)").filter((each) => !each.closest("table"));
    inline.forEach((each) => each.classList.remove("pn-wide"));
    const tooWide = inline.filter((each) => {
      const block = each.closest("p, li, dd, div, figcaption, h1, h2, h3, h4");
      return block?.clientWidth && each.getBoundingClientRect().width > block.clientWidth;
    });
    tooWide.forEach((each) => each.classList.add("pn-wide"));
  }

  proofnotes.fit = (root) => {
    const boxes = all(root, ".math.display, .pn-right, .pn-left, .pn-scroll");
    boxes.forEach((box) => (box.style.fontSize = ""));
    unbreak(root);
    align(all(root, ".pn-lines").filter((list) => list.clientWidth));
    widenInline(root);
    const tooWide = boxes.filter((box) => !box.matches(".pn-scroll") && overflows(box) && box.querySelector(".base"));
    tooWide.flatMap((box) => bestBreaks(box, box.clientWidth - 4)).forEach(breakBefore);
    const scales = boxes.map((box) => (overflows(box) ? (box.clientWidth - 6) / box.scrollWidth : 1));
    boxes.forEach((box, index) => {
      if (scales[index] < 1) box.style.fontSize = `${Math.max(SMALLEST, scales[index])}em`;
    });
    // What still scrolls must be within reach of the keyboard.
    const scrolling = [...boxes, ...all(root, ".pn-wide, pre, div.sourceCode")];
    scrolling.map(overflows).forEach((scrolls, index) => {
      scrolling[index].classList.toggle("pn-more", scrolls);
      if (scrolls) scrolling[index].tabIndex = 0;
      else scrolling[index].removeAttribute("tabindex");
    });
  };

  const hintAtMore = ({ target: box }) =>
    box.tabIndex === 0 && box.classList.toggle("pn-more", box.scrollLeft + box.clientWidth < box.scrollWidth - 2);
  document.addEventListener("scroll", hintAtMore, true);

  // What is folded away is set when it opens, which spares the ledger hundreds of formulas.
  proofnotes.typeset = (root) => {
    all(root, "span.math:not(.pn-set)").filter((each) => !each.closest(".pn-evidence[hidden], details:not([open]) > :not(summary)")).forEach(set);
  };
})();
