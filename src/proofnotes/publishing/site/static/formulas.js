// Sets formulas, and fits them and tables to the width that there is.
(() => {
  const typeset = proofnotes.typesetter(proofnotes.macros);
  const SMALLEST = 0.78;
  const NARROW_LEFT = 0.13;
  const ROOM_FOR_FORMULAS = 0.76;
  const all = (root, selector) => [...root.querySelectorAll(selector)];
  const overflows = (box) => box.scrollWidth > box.clientWidth + 1;
  const unbrokenWidth = (box) => all(box, ".katex-html > .base").reduce((sum, part) => sum + part.offsetWidth, 0);

  function set(element) {
    const style = element.classList.contains("pn-large") ? "\\displaystyle " : "";
    try {
      element.innerHTML = typeset(style + element.textContent, element.classList.contains("display"));
    } catch (error) {
      element.classList.add("katex-error");
      console.error(error.message);
    }
    element.classList.add("pn-set");
  }

  // Each stage measures everything and then changes everything, so the page is laid out few times.
  function stack(root) {
    const lists = all(root, ".pn-lines");
    lists.forEach((list) => list.classList.remove("pn-stacked"));
    const cramped = lists.filter((list) => {
      const widest = (selector) => Math.max(0, ...all(list, selector).map(unbrokenWidth));
      const left = widest(".pn-line:not(.pn-continues) > .pn-left");
      return left > NARROW_LEFT * list.clientWidth && left + widest(".pn-right") > ROOM_FOR_FORMULAS * list.clientWidth;
    });
    cramped.forEach((list) => list.classList.add("pn-stacked"));
    const dropped = (reason) => reason.textContent && reason.offsetLeft <= reason.previousElementSibling.offsetLeft;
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
    stack(root);
    widenInline(root);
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

  proofnotes.typeset = (root) => {
    all(root, "span.math:not(.pn-set)").filter((each) => !each.closest(".pn-evidence[hidden]")).forEach(set);
  };
})();
