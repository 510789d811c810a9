"""End-to-end numeric checks of a derived result, by a method that shares no algebra with it."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from proofnotes.deriving.derivation import Derived
from proofnotes.errors import ProofnotesError
from proofnotes.publishing.materials import CrosscheckRecord
from proofnotes.report.inputs import floats
from proofnotes.report.placeable import Placeable, require_text

Comparison = Callable[[], tuple[Any, Any]]


class Crosscheck(Placeable):
    def __init__(
        self, function: Comparison, of: Derived, quantity: str, method: str, tolerance: float
    ) -> None:
        super().__init__(function)
        self.of, self.quantity, self.method, self.tolerance = of, quantity, method, tolerance

    def record(self) -> CrosscheckRecord:
        """Of two arrays, the pair of entries that differ most."""
        pair = self.function()
        if not isinstance(pair, tuple) or len(pair) != 2:
            raise self._error("A crosscheck returns two values: `return derived, independent`.")
        derived, independent = (floats(each).squeeze() for each in pair)
        if derived.shape != independent.shape or not derived.size:
            raise self._error(f"Cannot compare shapes {derived.shape} and {independent.shape}.")
        with np.errstate(invalid="ignore"):
            gaps = np.abs(derived - independent)
        worst = gaps.argmax()  # the first NaN, if there is one
        first, second = float(derived.flat[worst]), float(independent.flat[worst])
        if not gaps.flat[worst] <= self.tolerance:
            raise self._error(
                f"The crosscheck of {self.of.name} fails for {self.quantity}.\n"
                f"  derived:     {first:.12g}\n"
                f"  independent: {second:.12g} ({self.method})\n"
                f"They differ by {gaps.flat[worst]:.3g}, and the tolerance is {self.tolerance:g}."
            )
        if 0 < np.abs(derived).max() <= self.tolerance and np.abs(independent).max() > 0:
            raise self._error(
                f"The tolerance {self.tolerance:g} exceeds the value {first:.3g}, so this check "
                "shows nothing. Tighten it, or compare logarithms."
            )
        words = (self.of.name, self.quantity, self.method)
        return CrosscheckRecord(*words, first, second, self.tolerance, self.source, derived.size)

    def _error(self, message: str) -> ProofnotesError:
        return ProofnotesError(message, self.source)


def crosscheck(
    *, of: Derived, quantity: str, method: str, tolerance: float = 1e-6
) -> Callable[[Comparison], Crosscheck]:
    """Mark a function that returns `(derived, independent)`. `tolerance` is absolute."""
    require_text(quantity=quantity, method=method)
    if not isinstance(of, Derived):
        raise ProofnotesError("`of` names the derivation itself, as in of=coin.mle, with no call.")
    if not 0 <= tolerance < math.inf:
        raise ProofnotesError(f"`tolerance` must be finite and not negative, and is {tolerance}.")
    return lambda function: Crosscheck(function, of, quantity, method, tolerance)
