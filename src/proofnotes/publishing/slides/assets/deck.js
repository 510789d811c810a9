// Typesets the formulas, lays the slides out with the fonts that this machine has, and starts.
"use strict";

function typesetFormulas({ macros, colours }) {
  const tinted = (whole, name) => (Object.hasOwn(colours, name) ? `color:${colours[name]};` : whole);
  const [setChecked, setTyped] = [{}, macros].map(proofnotes.typesetter);
  for (const element of document.querySelectorAll(".math")) {
    const style = element.matches(".line-math") ? "\\displaystyle{}" : "";
    const set = element.matches(".checked") ? setChecked : setTyped;
    const html = set(style + element.textContent, element.matches(".display, .display-math"));
    element.innerHTML = html.replace(/color:(\w+);/g, tinted);
    // The speaker's window has no style sheet for KaTeX, so it gets the MathML alone.
    if (element.closest(".notes")) element.replaceChildren(element.querySelector("math"));
    else if (element.matches(".inline, .inline-math")) proofnotes.breaking.tie(element);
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

// After a slider has been dragged, the arrow keys go back to turning slides.
document.addEventListener("click", (event) => event.detail && event.target.closest(".pn-live") && document.activeElement.blur());

start();
