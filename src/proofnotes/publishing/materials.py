"""Everything that a page can place, computed once and held as plain data. Text is plain text."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction

from proofnotes.deriving.records import DerivationRecord, Printed
from proofnotes.errors import Source

Cell = str | Printed


@dataclass(frozen=True)
class ValueRecord:
    """A formula, a number or a distribution. `number` is set where it has a numeric value."""

    printed: Printed
    number: Fraction | float | None = None


@dataclass(frozen=True)
class TableRecord:
    caption: str
    header: tuple[Cell, ...]
    rows: tuple[tuple[Cell, ...], ...]


@dataclass(frozen=True)
class FigureRecord:
    """The same picture as SVG for a light page, which print uses too, and for a dark one."""

    caption: str
    alt: str
    light_svg: bytes
    dark_svg: bytes


@dataclass(frozen=True)
class ExplorerRecord:
    """`script` describes the live plot to the page's JavaScript; `still` is what print shows."""

    script: str
    still: FigureRecord


@dataclass(frozen=True)
class CrosscheckRecord:
    """An end-to-end numeric check of the derivation named in `of`, by a separate method.

    Of `count` pairs of values that were compared, this is the pair that differs most.
    """

    of: str
    quantity: str
    method: str
    derived: float
    independent: float
    tolerance: float
    source: Source
    count: int = 1


Material = (
    DerivationRecord | ValueRecord | TableRecord | FigureRecord | ExplorerRecord | CrosscheckRecord
)

# By the name that a template uses, such as "coin.mle" or "coin.weak.mean".
Materials = Mapping[str, Material]
