// Typesets the formulas, lays the slides out with the fonts that this machine has, and starts.
"use strict";

function typesetFormulas({ macros, colours }) {
  const tinted = (whole, command, name) =>
    Object.hasOwn(colours, name) ? `${command}{${colours[name].slice(1)}}` : whole;
  const recoloured = (latex) => latex.replace(/(\\(?:text)?color)\s*\{(\w+)\}/g, tinted);
  const own = Object.entries(macros).map(([name, latex]) => [name, recoloured(latex)]);
  for (const element of document.querySelectorAll(".math")) {
    let latex = recoloured(element.textContent).replace(/\\label\{[^{}]*\}/g, "");
    // KaTeX would number these rows by itself, and differently from the handouts.
    latex = latex.replace(/(\\(?:begin|end)\{(?:align|alignat|equation|gather))\}/g, "$1*}");
    katex.render(element.matches(".line-math") ? `\\displaystyle{}${latex}` : latex, element, {
      displayMode: element.matches(".display, .display-math"),
      macros: element.matches(".checked") ? {} : Object.fromEntries(own),
      // The speaker's window has no style sheet for KaTeX.
      output: element.closest(".notes") ? "mathml" : "htmlAndMathml",
      strict: false,
      throwOnError: false,
    });
  }
}

async function start() {
  typesetFormulas(JSON.parse(document.documentElement.dataset.options));
  await Promise.allSettled([...document.images].map((image) => image.decode()));
  document.body.getBoundingClientRect(); // Only a layout makes the browser ask for the fonts.
  await document.fonts.ready;
  shrinkToFit(document.querySelector(".opening .body"));
  document.querySelectorAll(".topic").forEach(flow);
  document.body.classList.remove("measuring");
  await Reveal.initialize({
    width: 1280,
    height: 720,
    margin: 0.02,
    center: false,
    hash: true,
    slideNumber: "c/t",
    transition: "none",
    pdfSeparateFragments: false,
    pdfMaxPagesPerSlide: 1,
    scrollActivationWidth: null,
    plugins: [RevealNotes],
  });
}

start();
