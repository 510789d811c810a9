"""What a move may consult, and the author's place and names."""

import importlib.util
import sys
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from types import FrameType
from typing import Any

import sympy

from proofnotes.checker.judge import check, is_proved
from proofnotes.deriving import distributions
from proofnotes.deriving.distribution import Distribution
from proofnotes.errors import FormulaError
from proofnotes.formulas.arrange import Habits, arrange
from proofnotes.formulas.python_reader import read_python
from proofnotes.formulas.setting import Setting
from proofnotes.formulas.tree import Definition, Link, Node, Sense, Variable


@dataclass(frozen=True)
class Desk:
    """`goal` is set in a chain of optimisers. `slopes` are the derivatives derived so far."""

    names: Mapping[str, Any]
    habits: Habits
    setting: Setting = field(default_factory=Setting)
    goal: tuple[Sense, Variable] | None = None
    slopes: Mapping[tuple[Definition, Node], Node] = field(default_factory=dict)

    def read(self, formula: object) -> Node:
        """A string keeps its form; a SymPy expression is arranged."""
        if isinstance(formula, str):
            return read_python(formula, self.names, self.habits)
        if isinstance(formula, Distribution) or _is_function(formula):
            raise FormulaError(
                f"{formula!r} is not a formula: call a derivation, or take a .density(x)"
            )
        if isinstance(formula, bool):
            raise FormulaError(
                f'Python has already made this {formula}: write it as a string, such as "m != 0"'
            )
        return arrange(formula, self.habits)

    def holds(self, statement: Node) -> bool:
        return check(statement, self.setting).status.passes

    def proves(self, statement: Node) -> bool:
        return is_proved(statement, self.setting)

    def variable(self, symbol: object) -> Variable:
        node = self.read(symbol)
        if not isinstance(node, Variable):
            raise FormulaError(f"{symbol} is not a symbol")
        return node

    def variables(self, symbols: object) -> tuple[Variable, ...]:
        return tuple(
            map(self.variable, symbols if isinstance(symbols, tuple | list) else [symbols])
        )

    def required_goal(self) -> tuple[Sense, Variable]:
        if self.goal is None:
            raise FormulaError("this belongs in a chain that begins with d.maximise or d.minimise")
        return self.goal


@dataclass(frozen=True)
class Move:
    """Computes the next line from the one above. It only suggests: the checker decides.

    A move that `tidies` may find nothing to do.
    """

    link: Callable[[Node, Desk], Link]
    tidies: bool = False


def authors_frame() -> FrameType:
    """The innermost caller outside this package."""
    frame = sys._getframe()
    while frame.f_back and frame.f_globals.get("__name__", "").startswith(
        ("proofnotes.", "contextlib")
    ):
        frame = frame.f_back
    return frame


def visible_names(module: Mapping[str, Any]) -> dict[str, Any]:
    """What a stated formula may name: distributions, the course's symbols.py, its own module.

    Symbols keep the order in which they were declared.
    """
    notation = f"{(module.get('__package__') or '').partition('.')[0]}.symbols"
    has_notation = not notation.startswith(".") and importlib.util.find_spec(notation)
    shared = vars(importlib.import_module(notation)) if has_notation else {}
    return {**distributions.FAMILIES, **shared, **module}


def _is_function(value: object) -> bool:
    return callable(value) and not isinstance(value, sympy.Basic)
