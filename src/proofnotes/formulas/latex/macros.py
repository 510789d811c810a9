"""The author's macros: finding their definitions, and expanding them within limits."""

from collections import ChainMap
from collections.abc import Iterable, Mapping, MutableMapping
from dataclasses import dataclass

from proofnotes.errors import FormulaError
from proofnotes.formulas.latex.tokens import Token, TokenStack, tokenise, untokenise

MOST_TOKENS = 20_000
MOST_EXPANSIONS = 5_000
DEFINERS = frozenset(
    "\\" + name
    for name in [
        "newcommand",
        "renewcommand",
        "providecommand",
        "DeclareRobustCommand",
        "def",
        "gdef",
        "let",
        "DeclareMathOperator",
        "DeclarePairedDelimiter",
    ]
)


@dataclass(frozen=True)
class Macro:
    """`default` stands in for a first argument that is optional and left out."""

    body: tuple[str, ...]
    arity: int = 0
    default: tuple[str, ...] | None = None


def read_definitions(source: str, earlier: Mapping[str, Macro] | None = None) -> dict[str, Macro]:
    """The macros that a piece of LaTeX defines."""
    defined: dict[str, Macro] = {}
    macros = ChainMap(defined, earlier or {})  # type: ignore[arg-type]
    stack = TokenStack(tokenise(source))
    while stack:
        if (command := stack.pop().text) in DEFINERS:
            _define(command, stack, macros)
    return defined


def _define(command: str, stack: TokenStack, macros: MutableMapping[str, Macro]) -> None:
    stack.take("*")
    name = untokenise(stack.argument()).strip()
    if command == r"\let":
        stack.take("=")
        other = _texts(stack.argument())
        # A saved built-in keeps its meaning when its old name is redefined in terms of the copy.
        macro = macros.get("".join(other), Macro((r"\noexpand", *other)))
    elif command == r"\DeclareMathOperator":
        macro = Macro((r"\operatorname", "{", *_texts(stack.argument()), "}"))
    elif command == r"\DeclarePairedDelimiter":
        opening, closing = _texts(stack.argument()), _texts(stack.argument())
        macro = Macro((r"\left", *opening, "#", "1", r"\right", *closing), 1)
    elif command.endswith("def"):
        arity = 0
        while stack.take("#") and stack.argument():
            arity += 1
        if stack.peek() != "{":
            return  # Delimited parameters: the macro stays unknown, and is refused by name.
        macro = Macro(_texts(stack.argument()), arity)
    else:
        count = untokenise(stack.optional_argument() or []).strip()
        default = stack.optional_argument()
        macro = Macro(
            _texts(stack.argument()),
            int(count) if count in set("123456789") else 0,
            None if default is None else _texts(default),
        )
    if name.startswith("\\") and not (command == r"\providecommand" and name in macros):
        macros[name] = macro


def _texts(tokens: Iterable[Token]) -> tuple[str, ...]:
    return tuple(token.text for token in tokens)


def expand(tokens: list[Token], macros: Mapping[str, Macro]) -> list[Token]:
    """Replace each macro by its body, on the line of its use."""
    stack, done, expansions, size = TokenStack(tokens), [], 0, len(tokens)
    if size > MOST_TOKENS:
        raise FormulaError(f"the formula is longer than {MOST_TOKENS} tokens; split it")
    while stack:
        token = stack.pop()
        if token.text in DEFINERS:
            _define(token.text, stack, {})
        elif token.text == r"\noexpand":
            done += stack.argument()
        elif token.text not in macros:
            done.append(token)
        else:
            body, consumed = _body_at(token, macros[token.text], stack)
            expansions, size = expansions + 1, size + len(body) + consumed
            if expansions > MOST_EXPANSIONS or size > 5 * MOST_TOKENS:
                raise FormulaError(
                    f"the macro {token.text} never finishes expanding; is it defined by itself?"
                )
            stack.push(body)
    return done


def _body_at(use: Token, macro: Macro, stack: TokenStack) -> tuple[list[Token], int]:
    """The body with its arguments put in, and how many tokens those had."""
    arguments = []
    if macro.arity:
        stack.take("*")
    if macro.default is not None:
        given = stack.optional_argument()
        arguments.append(
            [Token(text, use.line) for text in macro.default] if given is None else given
        )
    while len(arguments) < macro.arity:
        arguments.append(stack.argument())
    numbered = {str(place): argument for place, argument in enumerate(arguments, 1)}
    body: list[Token] = []
    for before, text in zip(("", *macro.body), macro.body, strict=False):
        if before == "#" and text in numbered:
            body[-1:] = numbered[text]
        else:
            body.append(Token(text, use.line))
        if len(body) > 5 * MOST_TOKENS:
            break
    return body, sum(map(len, arguments))


# Shorthands so common that notes use them with the definition kept in a site's configuration.
USUAL_MACROS = read_definitions(r"""
    \def\R{\mathbb{R}} \def\N{\mathbb{N}} \def\Z{\mathbb{Z}} \def\dd{\mathrm{d}}
    \def\abs#1{\lvert #1\rvert} \def\norm#1{\lVert #1\rVert} \def\Tr{\tr}
    \def\iint{\int\int} \def\iiint{\int\int\int} \def\var{\Var} \def\cov{\Cov}
    \def\d{\mathrm{d}} \def\P{\mathbb{P}}
""")
