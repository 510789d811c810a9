"""Watches a course's module-level inputs. Every module's run asks, so this loads no NumPy."""

from typing import Any

import sympy

from proofnotes.deriving.desk import authors_frame
from proofnotes.errors import ProofnotesError

SYMBOLS = sympy.Symbol | sympy.MatrixSymbol | sympy.IndexedBase
_USED: dict[int, tuple[str, dict[Any, Any], dict[Any, str]]] = {}


def watch_named_inputs() -> None:
    """Remember what the course's own module-level inputs hold, now that something rests on them."""
    refuse_changed_inputs()
    module = authors_frame().f_globals
    if module.get("__name__", "").partition(".")[0] in ("report", "derivations"):
        for name, value in module.items():
            if isinstance(value, dict) and value and all(isinstance(k, SYMBOLS) for k in value):
                _USED[id(value)] = name, value, {key: repr(each) for key, each in value.items()}


def refuse_changed_inputs() -> None:
    """A page would show the new inputs beside numbers that came from the old ones."""
    for identity, (name, inputs, before) in list(_USED.items()):
        if changed := [key for key, was in before.items() if repr(inputs.get(key)) != was]:
            del _USED[identity]
            raise ProofnotesError(
                f"{name}[{changed[0]}] was changed after numbers were computed in its module. "
                f"Leave it as it is, and write {name} | {{{changed[0]}: ...}} for other inputs."
            )
