"""The LaTeX commands and words that the grammar knows."""


def _commands(names: str) -> frozenset[str]:
    return frozenset("\\" + name for name in names.split())


def _spellings(table: dict[str, str]) -> dict[str, str]:
    return {other: usual for usual, others in table.items() for other in others.split()}


GREEK = _commands("""
    alpha beta gamma delta epsilon varepsilon zeta eta theta vartheta iota kappa lambda mu nu xi
    pi varpi rho varrho sigma varsigma tau upsilon phi varphi chi psi omega
    Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega
""")
LETTERS = GREEK | _commands("ell hbar")

# Each sign under the one spelling that the grammar uses.
SYNONYMS = _spellings(
    {
        r"\frac": r"\dfrac \tfrac \cfrac \nicefrac \sfrac",
        r"\binom": r"\dbinom \tbinom",
        r"\cdot": r"\cdotp \centerdot · ⋅",
        r"\times": "×",
        "*": r"\ast \star ∗",
        "-": "− –",
        "/": r"\div \slash ÷",
        r"\leq": r"\le \leqslant \leqq <= ≤",
        r"\geq": r"\ge \geqslant \geqq >= ≥",
        r"\neq": r"\ne ≠",
        "<": r"\lt",
        ">": r"\gt",
        ":=": r"\coloneqq \triangleq \doteq \defeq ≔",
        r"\propto": r"\varpropto ∝",
        r"\approx": r"\simeq \approxeq \thickapprox ≈",
        r"\implies": r"\Rightarrow \Longrightarrow \therefore \rArr => ==> ⇒ ⟹",
        r"\iff": r"\Leftrightarrow \Longleftrightarrow \lrArr <=> ⇔ ⟺",
        r"\to": r"\rightarrow \longrightarrow →",
        r"\leftarrow": r"\gets \longleftarrow",
        r"\perp": r"\bot \Perp \indep ⊥",
        r"\dots": r"\ldots \cdots \dotsc \dotsb \dotsm \vdots \ddots ... …",
        r"\top": r"\intercal ⊤",
        "'": r"\prime ′ ’",
        "|": r"\vert",
        r"\|": r"\Vert \parallel",
        "[": r"\lbrack",
        "]": r"\rbrack",
        r"\{": r"\lbrace",
        r"\}": r"\rbrace",
        r"\\": r"\cr \newline",
        r"\quad": r"\qquad",
        r"\infty": "∞",
        r"\in": "∈",
        r"\sum": "∑",
        r"\prod": "∏",
        r"\int": "∫",
        r"\partial": "∂",
        r"\ell": "ℓ",
    }
)

IGNORED = _commands("""
    displaystyle textstyle scriptstyle limits nolimits nonumber notag allowbreak displaybreak
    middle big Big bigg Bigg bigl Bigl biggl Biggl bigr Bigr biggr Biggr bigm Bigm biggm Biggm
    small footnotesize scriptsize tiny large Large normalsize qedhere strut mathstrut relax pause
    hfill centering protect
""")
THIN_SPACES = _commands(", ; : ! > thinspace enspace medspace thickspace space") | {
    "~",
    "\\ ",
    "\\\n",
}
DROPPED_WITH_ARGUMENT = _commands("color hspace vspace phantom hphantom vphantom cssId require")
# These show their last argument, and the others only dress it.
WRAPPERS = {
    **dict.fromkeys(_commands("textcolor colorbox overset underset stackrel class"), 2),
    **dict.fromkeys(
        _commands("""
            boxed underbrace overbrace cancel bcancel xcancel smash mathop mathrel mathbin mathord
            mathclap ensuremath lefteqn alert shoveleft shoveright substack
        """),
        1,
    ),
}
REMARKS = _commands("tag intertext shortintertext eqref ref")
TEXTS = _commands("text textrm textit textsf texttt textbf textnormal textup mbox hbox emph")
UPRIGHT = _commands("mathrm operatorname mathsf mathtt mathit")
FONTS = _spellings(
    {
        r"\mathbf": r"\mathbf \boldsymbol \bm \pmb \bold \mathbfit \symbf \vec \vb",
        r"\mathcal": r"\mathcal \mathscr",
        r"\mathbb": r"\mathbb \mathbbm \mathds \Bbb",
        r"\mathfrak": r"\mathfrak",
    }
)
FONT_SWITCHES = {r"\bf": r"\mathbf", r"\rm": r"\mathrm", r"\cal": r"\mathcal", r"\it": r"\mathit"}
ACCENTS = _spellings(
    {
        r"\hat": r"\hat \widehat",
        r"\tilde": r"\tilde \widetilde",
        r"\bar": r"\bar \overline",
        **{accent: accent for accent in _commands("dot ddot check breve underline")},
    }
)

BRACKETS = {
    "{": "}",
    "(": ")",
    "[": "]",
    r"\{": r"\}",
    r"\lvert": r"\rvert",
    r"\lVert": r"\rVert",
    r"\lfloor": r"\rfloor",
    r"\lceil": r"\rceil",
    r"\langle": r"\rangle",
}
ROUND = ("(", "[", r"\{")
FENCES = {"|": "Abs", r"\|": "norm", r"\lfloor": "floor", r"\lceil": "ceiling"}
MATRICES = frozenset({"matrix", "pmatrix", "bmatrix", "Bmatrix", "smallmatrix", "vmatrix", "array"})

COMPARISONS = {"=": "=", r"\neq": "!=", "<": "<", r"\leq": "<=", ">": ">", r"\geq": ">="}
CONNECTIVES = _commands("implies iff")
RELATIONS = frozenset({*COMPARISONS, ":="}) | _commands("""
    propto approx equiv sim in notin to leftarrow perp subset subseteq ll gg cong mapsto succ succeq
""")
TIMES = frozenset({r"\cdot", r"\times", "*"})
OPERATIONS = TIMES | {"+", "-", "/", r"\pm", r"\mp"}

# Functions that are written with or without brackets, by their names in the tree.
FUNCTIONS = {
    **{
        f"\\{name}": name
        for name in ["exp", "log", "sin", "cos", "tan", "cot", "sec", "csc", "det", "diag"]
    },
    **{
        f"\\{name}": name
        for name in ["sinh", "cosh", "tanh", "coth", "erf", "erfc", "logit", "expit"]
    },
    **{f"\\arc{name}": f"a{name}" for name in ["sin", "cos", "tan", "cot", "sinh", "cosh", "tanh"]},
    r"\ln": "log",
    r"\sgn": "sign",
    r"\tr": "trace",
}
MOMENTS = {r"\E": "E", r"\Var": "Var", r"\Cov": "Cov"}
OPTIMA = _commands("max min argmax argmin")

# What a word stands for, whether it is typed in \text, in \operatorname or as bare letters.
WORDS = {
    **{command[1:]: command for command in (*FUNCTIONS, *OPTIMA, r"\lim", r"\arg")},
    **_spellings(
        {
            r"\tr": "Tr trace Trace",
            r"\sgn": "sign",
            r"\expit": "sigmoid",
            r"\Var": "Var var",
            r"\Cov": "Cov cov",
            r"\Pr": "Pr Prob",
            r"\const": "const const. constant Const cst constants",
        }
    ),
}
INITIALS = frozenset(
    [
        "KL",
        "SE",
        "SD",
        "SS",
        "SSE",
        "SSR",
        "SST",
        "RSS",
        "TSS",
        "ESS",
        "MSE",
        "MLE",
        "MAP",
        "AIC",
        "BIC",
    ]
)
LETTER_OPERATORS = {r"\mathbb{E}": r"\E", r"\mathbb{V}": r"\Var", r"\mathbb{P}": r"\Pr"}
INDICATORS = frozenset({r"\mathbb{1}", r"\mathbf{1}", r"\mathbb{I}", "I", "1"})

# Those that mean something with no definition.
COMMANDS = _commands("frac binom sqrt left right Pr lim arg over choose mid").union(
    *(LETTERS, SYNONYMS, SYNONYMS.values(), IGNORED, THIN_SPACES, WRAPPERS, TEXTS, UPRIGHT, FONTS),
    *(ACCENTS, RELATIONS, FUNCTIONS, MOMENTS, OPTIMA),
)
