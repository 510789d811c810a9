"""A digest of formulas that is the same in every process, and differs wherever they do.

Neither `repr` nor `==` will do: both overlook some of the assumptions on SymPy's symbols.
"""

from dataclasses import dataclass, field, fields, is_dataclass
from fractions import Fraction
from typing import Any

import sympy
from sympy.core.function import AppliedUndef, UndefinedFunction
from sympy.core.symbol import Str

from proofnotes.building.cache import digest

PLAIN = (type(None), bool, int, float, str, Fraction)


def structure_digest(value: object) -> str | None:
    """None if it holds something that we cannot see all of, such as a Python function."""
    try:
        return _Walk().digest(value)
    except (_OpaqueError, RecursionError):
        return None


class _OpaqueError(Exception):
    pass


@dataclass
class _Walk:
    """`seen` keeps each part alive beside its digest, so that no other object takes its id."""

    seen: dict[int, tuple[object, str]] = field(default_factory=dict)
    dummies: dict[sympy.Dummy, int] = field(default_factory=dict)

    def digest(self, value: object) -> str:
        if type(value) in PLAIN:
            return repr(value)
        if id(value) not in self.seen:
            kind = type(value)
            parts = map(self.digest, self._parts(value))
            self.seen[id(value)] = value, digest(kind.__module__, kind.__qualname__, *parts)
        return self.seen[id(value)][1]

    def _parts(self, value: Any) -> list[object]:
        if is_dataclass(value) and not isinstance(value, type):
            return [getattr(value, each.name) for each in fields(value)]
        if isinstance(value, tuple | list):
            return list(value)
        if type(value) is dict:
            return list(value.items())
        if type(value) is frozenset:
            return [*sorted(map(self.digest, value))]
        if isinstance(value, UndefinedFunction):
            return [value.name, sorted(value._kwargs.items())]
        if isinstance(value, AppliedUndef):
            return [value.func, *value.args]
        if isinstance(value, sympy.Basic) and type(value).__module__.startswith("sympy."):
            return self._sympy_parts(value)
        raise _OpaqueError

    def _sympy_parts(self, value: Any) -> list[object]:
        if isinstance(value, sympy.Symbol | sympy.IndexedBase | Str):
            # A dummy's own number changes from run to run.
            number = self.dummies.setdefault(value, len(self.dummies)) if value.is_Dummy else None
            return [value.name, number, sorted(value.assumptions0.items()), *value.args]
        return list(value.args) or [sympy.srepr(value)]
