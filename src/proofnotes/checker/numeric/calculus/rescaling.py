"""Spares an inner integral its quadrature when its integrand has only been rescaled."""

from contextlib import suppress

from flint import arb

from proofnotes.checker.numeric.arithmetic.failures import Imprecise, Undefined
from proofnotes.checker.numeric.calculus.integrals import Piece
from proofnotes.checker.numeric.calculus.quadrature import Estimate

_GOOD_BITS = 60


class Template:
    """An integral, and its integrand at the peak, on both flanks, and where each tail dies out."""

    def __init__(self, piece: Piece, estimate: Estimate) -> None:
        self.ends, self.estimate = (piece.lower, piece.upper), estimate
        self.values = self._sampled(piece)

    def _sampled(self, piece: Piece) -> list[arb]:
        with suppress(Imprecise, Undefined):
            values = [arb(piece.function(x)) for x in self.estimate.probes]
            if all(value.rel_accuracy_bits() > _GOOD_BITS and value != 0 for value in values):
                return values
        return []

    def rescaled(self, piece: Piece) -> Estimate | None:
        if not self.values or (piece.lower, piece.upper) != self.ends:
            return None
        values = self._sampled(piece)
        ratios = [new / old for new, old in zip(values, self.values, strict=False)]
        if not ratios or not all(ratio.overlaps(ratios[0]) for ratio in ratios):
            return None
        return Estimate(self.estimate.value * ratios[0], self.estimate.size * abs(ratios[0]))
