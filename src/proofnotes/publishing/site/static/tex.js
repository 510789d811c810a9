// How a formula is set, both on the page and in the build's check of it.
globalThis.proofnotes ??= {};

proofnotes.typesetter = (courseMacros) => {
  // What authors are used to from LaTeX and MathJax, and KaTeX lacks.
  const macros = {
    "\\label": (context) => (context.consumeArgs(1), ""),
    "\\require": (context) => (context.consumeArgs(1), ""),
    "\\mbox": "\\text{#1}",
    "\\ensuremath": "#1",
    "\\DeclareMathOperator": "\\@ifstar\\pn@limits\\pn@operator",
    "\\pn@operator": "\\gdef#1{\\operatorname{#2}}",
    "\\pn@limits": "\\gdef#1{\\operatorname*{#2}}",
    ...courseMacros,
  };
  const environments = { multline: "gather", flalign: "align" };
  const adapted = (latex) =>
    latex
      .replace(/\\(?:re)?newcommand\*?\s*\{?(\\[a-zA-Z]+)\}?/g, "\\gdef$1{}\\renewcommand{$1}")
      .replace(/\\begin\{eqnarray\*?\}/g, "\\begin{darray}{rcl}")
      .replace(/\\end\{eqnarray\*?\}/g, "\\end{darray}")
      .replace(/\{(multline|flalign)\*?\}/g, (_, name) => `{${environments[name]}*}`);
  return (latex, displayMode) =>
    katex.renderToString(adapted(latex), {
      // KaTeX sets these only as displays, where MathJax takes them anywhere.
      displayMode: displayMode || /\\begin\{(align|gather|equation|multline)\*?\}/.test(latex),
      macros,
      globalGroup: true,
      strict: "ignore",
    });
};
