"""What each kind of label is called. The prefixes are Quarto's, with "der" for a derivation."""

FLOATS = {"fig": "Figure", "tbl": "Table", "lst": "Listing"}
THEOREMS = {
    "thm": "Theorem",
    "lem": "Lemma",
    "cor": "Corollary",
    "prp": "Proposition",
    "cnj": "Conjecture",
    "def": "Definition",
    "exm": "Example",
    "exr": "Exercise",
    "rem": "Remark",
    "alg": "Algorithm",
    "nte": "Note",
    "tip": "Tip",
    "wrn": "Warning",
    "imp": "Important",
    "cau": "Caution",
}
NOUNS = {
    "sec": "Section",
    "eq": "Equation",
    "der": "Derivation",
    "sol": "Solution",
    **FLOATS,
    **THEOREMS,
}
