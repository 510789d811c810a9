"""The combining character for each of LaTeX's accents."""

from proofnotes.publishing.manuscript.katex import Node

ACCENTS = {
    "hat": "\u0302",
    "tilde": "\u0303",
    "bar": "\u0304",
    "breve": "\u0306",
    "dot": "\u0307",
    "ddot": "\u0308",
    "mathring": "\u030a",
    "check": "\u030c",
    "acute": "\u0301",
    "grave": "\u0300",
    "vec": "\u20d7",
    "overrightarrow": "\u20d7",
    "overleftarrow": "\u20d6",
    "overleftrightarrow": "\u20e1",
}
TEXT_ACCENTS = {
    "^": ACCENTS["hat"],
    "~": ACCENTS["tilde"],
    "=": ACCENTS["bar"],
    "u": ACCENTS["breve"],
    ".": ACCENTS["dot"],
    '"': ACCENTS["ddot"],
    "r": ACCENTS["mathring"],
    "v": ACCENTS["check"],
    "'": ACCENTS["acute"],
    "`": ACCENTS["grave"],
    "H": "\u030b",
    "c": "\u0327",
}


def accent_mark(node: Node) -> str | None:
    name = node["label"].removeprefix("\\").removeprefix("wide")
    return ACCENTS.get(name) or TEXT_ACCENTS.get(name)
