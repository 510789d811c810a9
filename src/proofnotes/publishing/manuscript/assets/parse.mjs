// Reads {katex, dialect, macros, formulas: [[latex, isDisplay, isTyped]]} and writes, for each formula, KaTeX's
// parse tree or {error}. Symbols gain a `glyph`, since the tree has only their commands.
const request = await new Response(Deno.stdin.readable).json();
const katex = new Function("module", "exports", `${request.katex}; return module.exports`)(
  { exports: {} },
  {},
);

const ENTITIES = { "&lt;": "<", "&gt;": ">", "&amp;": "&", "&quot;": '"', "&#x27;": "'" };
const glyphs = new Map();

function glyph(latex) {
  if (!glyphs.has(latex)) {
    const mathml = katex.renderToString(latex, { output: "mathml", strict: false });
    const text = mathml.replace(/<annotation[^]*|<[^>]*>|\u2061/g, "");
    glyphs.set(latex, text.replace(/&[^;]+;/g, (entity) => ENTITIES[entity]));
  }
  return glyphs.get(latex);
}

const delimiter = (name) => (!name || name === "." ? "" : glyph(`\\left${name}\\right.`));

function symbol({ text, mode }) {
  if (!text.startsWith("\\")) return mode === "text" || !"-*".includes(text) ? text : glyph(text);
  if (text.startsWith("\\@")) return glyph(text);
  return glyph(mode === "text" ? `\\text{${text}}` : text);
}

function annotate(key, node) {
  if (key === "loc") return undefined;
  switch (node?.type) {
    case "atom":
    case "mathord":
    case "textord":
      return { ...node, glyph: symbol(node) };
    case "op":
      return node.name ? { ...node, glyph: glyph(node.name) } : node;
    case "leftright":
      return { ...node, left: delimiter(node.left), right: delimiter(node.right) };
    case "genfrac":
      return { ...node, left: delimiter(node.leftDelim), right: delimiter(node.rightDelim) };
    case "middle":
    case "delimsizing":
      return { ...node, glyph: delimiter(node.delim) };
    case "xArrow":
      return { ...node, glyph: glyph(`${node.label}{}`) };
    case "htmlmathml":
      return { type: node.type, mathml: node.mathml };
    default:
      return node;
  }
}

// The site's own script says which LaTeX is accepted. It is given a KaTeX that only parses.
const parser = { renderToString: (latex, settings) => katex.__parse(latex, settings) };
new Function("katex", request.dialect)(parser);
const [parseChecked, parseTyped] = [{}, request.macros].map(proofnotes.typesetter);

const trees = request.formulas.map(([latex, isDisplay, isTyped]) => {
  try {
    return JSON.stringify((isTyped ? parseTyped : parseChecked)(latex, isDisplay), annotate);
  } catch (error) {
    return JSON.stringify({ error: error.rawMessage ?? error.message });
  }
});
console.log(`[${trees.join(",")}]`);
