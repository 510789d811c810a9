"""The names of symbols: as LaTeX, and from LaTeX as speech or Unicode text."""

import re
import unicodedata

import sympy

_ACCENTS = {"hat": "\u0302", "tilde": "\u0303", "bar": "\u0304", "dot": "\u0307"}
_ACCENTED = re.compile(r"\\(?:wide)?(hat|tilde|bar|dot)\s*(\{[^{}]*\}|\\?\w+)")
_FONT = re.compile(r"\\(?:math[a-z]+|boldsymbol|operatorname\*?|text[a-z]*)\s*\{([^{}]*)\}")
_COMMAND = re.compile(r"\\([A-Za-z]+)")
_CAPITAL = re.compile(r"\\([A-Z][a-z]+)|(?<![A-Za-z\\])[A-Z](?![A-Za-z])")
_FAMILIES = {
    r"\mathcal{N}": "normal",
    **{
        rf"\operatorname{{{short}}}": name
        for short, name in {
            "Bern": "Bernoulli",
            "Bin": "binomial",
            "BetaBin": "beta-binomial",
            "Geom": "geometric",
            "NegBin": "negative binomial",
            "Unif": "discrete uniform",
            "U": "uniform",
            "Exp": "exponential",
            "InvGamma": "inverse Gamma",
            "St": "Student's t",
            "Cat": "categorical",
            "Dir": "Dirichlet",
        }.items()
    },
}
_SIGNS = {"ell": "ℓ", "star": "*", "ast": "*", "prime": "'"}
_TEXT_ESCAPES = {"\\": r"\textbackslash{}", "^": r"\textasciicircum{}", "~": r"\textasciitilde{}"}


def name_latex(name: str) -> str:
    """`lambda`, `w_0`, `x_bar` and `x'` print as expected. A name with a backslash is LaTeX."""
    stem = name.rstrip("'")
    primes = name[len(stem) :]
    if "\\" in stem:
        return name
    accented = re.sub(r"^([^\W_]+)_(hat|bar|tilde)(?=_|$)", r"\1\2", stem)
    spelled = sympy.latex(sympy.Symbol(re.sub(r"_star$", "_*", accented)))
    # In italics a word would read as a product of its letters.
    upright = re.sub(r"(?<![\\A-Za-z])[A-Za-z]{3,}|^[A-Za-z]{2}", r"\\mathrm{\g<0>}", spelled)
    return upright + primes


def bold(latex: str) -> str:
    """Embolden the letter of a name, and leave its accents and subscripts alone."""
    letter = r"\\(?!hat|tilde|bar|dot|math|wide|bold)[A-Za-z]+|(?<![\\A-Za-z])[A-Za-z]+"
    if r"\mathbf" in latex or r"\boldsymbol" in latex:
        return latex
    return re.sub(letter, lambda found: _bold_letter(found[0]), latex, count=1)


def _bold_letter(letter: str) -> str:
    return rf"\boldsymbol{{{letter}}}" if letter.startswith("\\") else rf"\mathbf{{{letter}}}"


def text_latex(text: str) -> str:
    """Plain text inside a formula."""
    escaped = re.sub(
        r"[\\^~#$%&_{}]", lambda sign: _TEXT_ESCAPES.get(sign[0], "\\" + sign[0]), text
    )
    return rf"\text{{{escaped}}}"


def name_spoken(latex: str) -> str:
    if latex in _FAMILIES:
        return _FAMILIES[latex]
    words = _ACCENTED.sub(r"\2 \1", _FONT.sub(r"\1", latex))
    words = _CAPITAL.sub(lambda letter: " capital " + (letter[1] or letter[0]), words)
    words = words.replace("_", " sub ").replace("^", " ").replace("'", " prime")
    return " ".join(re.sub(r"\\(var)?|[{}]", " ", words.replace("*", " star")).split())


def name_text(latex: str) -> str:
    text = _ACCENTED.sub(lambda found: found[2] + _ACCENTS[found[1]], _FONT.sub(r"{\1}", latex))
    return re.sub(r"[{}\s]", "", _COMMAND.sub(lambda found: _letter(found[1]), text))


def _letter(command: str) -> str:
    case = "CAPITAL" if command[0].isupper() else "SMALL"
    name = command.removeprefix("var").upper().replace("LAMBDA", "LAMDA")
    try:
        return unicodedata.lookup(f"GREEK {case} LETTER {name}")
    except KeyError:
        return _SIGNS.get(command, command)
