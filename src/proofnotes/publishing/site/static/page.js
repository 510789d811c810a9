// Starts the page: formulas, the marks' evidence, links into folded solutions, and search on disk.
(() => {
  const here = document.currentScript.src;
  const main = document.querySelector("main") ?? document.body;

  function wrapTables() {
    for (const table of main.querySelectorAll(":not(.pn-scroll) > table")) {
      const box = Object.assign(document.createElement("div"), { className: "pn-scroll" });
      table.replaceWith(box);
      box.append(table);
    }
  }

  function show(part) {
    proofnotes.typeset(part);
    proofnotes.fit(part);
  }

  function toggleEvidence({ target }) {
    const button = target.closest(".pn-verdict[aria-controls]");
    if (!button) return;
    const evidence = document.getElementById(button.getAttribute("aria-controls"));
    evidence.hidden = !evidence.hidden;
    button.ariaExpanded = !evidence.hidden;
    show(evidence);
  }

  function revealTarget() {
    const target = document.querySelector(":target");
    const folded = target?.closest("details:not([open])");
    if (folded) {
      folded.open = true;
      show(folded);
    }
    return target;
  }

  // This takes the place of Quarto's function, which needs a server.
  function searchFromDisk() {
    let index;
    window.readSearchData = () =>
      (index ??= new Promise((resolve, reject) => {
        const script = Object.assign(document.createElement("script"), {
          src: new URL("search-index.js", here),
          onload: () => resolve(new Fuse(proofnotes.searchIndex, kFuseIndexOptions)),
          onerror: reject,
        });
        document.head.append(script);
      }));
  }

  function refitOnResize() {
    let width = main.clientWidth;
    new ResizeObserver(() => {
      if (main.clientWidth !== width) requestAnimationFrame(() => proofnotes.fit(main));
      width = main.clientWidth;
    }).observe(main);
  }

  wrapTables();
  proofnotes.typeset(document.body);
  proofnotes.fit(main);
  refitOnResize();
  // Quarto calls this for the previews of footnotes.
  window.Quarto = { ...window.Quarto, typesetMath: proofnotes.typeset };
  if (location.protocol === "file:") searchFromDisk();
  document.addEventListener("click", toggleEvidence);
  main.addEventListener("click", ({ target }) => target.matches(".pn-fig > img") && target.parentNode.classList.toggle("pn-enlarged"));
  addEventListener("hashchange", revealTarget);
  main.addEventListener("toggle", ({ target }) => show(target), true);
  for (const shown of ["shown.bs.tab", "shown.bs.collapse"]) main.addEventListener(shown, () => proofnotes.fit(main));
  proofnotes.ready = new Promise((resolve) => addEventListener("load", resolve))
    .then(() => document.fonts.ready)
    .then(() => {
      proofnotes.fit(main);
      if (performance.getEntriesByType("navigation")[0]?.type === "navigate") revealTarget()?.scrollIntoView();
    });
})();
