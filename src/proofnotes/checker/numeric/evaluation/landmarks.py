"""Works out, at the current point, where an integrand or a series bends, peaks or breaks."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial

from flint import fmpq

from proofnotes.checker.numeric.arithmetic.failures import Exhausted, NoValue
from proofnotes.checker.numeric.arithmetic.jets import standard_part
from proofnotes.checker.numeric.arithmetic.scalars import Real, Scalar, divide, midpoint
from proofnotes.checker.numeric.calculus.integrals import End, Landmarks, inside
from proofnotes.checker.numeric.calculus.roots import (
    LINE_GRID,
    UNIT_GRID,
    Function,
    coefficients,
    roots,
)
from proofnotes.checker.numeric.evaluation.algebra import index_range, scalar_code
from proofnotes.checker.numeric.evaluation.scope import Cell, Scope
from proofnotes.checker.numeric.evaluation.structure import (
    Feature,
    Kind,
    guards,
    infinity_sign,
    low_degree,
    outlines,
)
from proofnotes.formulas import tree
from proofnotes.formulas.tree import Node, Variable
from proofnotes.formulas.walk import free_variables

_MOST_BUMPS = 12
_MOST_STAIRS = 100
_MOST_STEPS = 200  # of about a radian each, in a scan for the zeros of a wave


def _is_finite_loop(binder: tree.Binder, variable: Variable) -> bool:
    if not isinstance(binder, tree.Sum | tree.Product) or binder.variable == variable:
        return False
    ends = (binder.lower, binder.upper)
    return all(
        end and not infinity_sign(end) and variable not in free_variables(end) for end in ends
    )


class _Site:
    """A feature, as one function of the variable for each value of the indices around it."""

    def __init__(self, feature: Feature, variable: Variable, scope: Scope) -> None:
        self.kind, self.degree = feature.kind, low_degree(feature.node, variable)
        self.loops = []
        for binder in feature.binders_in_use:
            assert isinstance(binder, tree.Ranged)
            indices = index_range(binder, scope)
            scope, cell = scope.inner(binder.variable)
            self.loops.append((scope, cell, indices))
        self.scope, cell = scope.inner(variable)
        self.function = self.scope.function(scalar_code(feature.node, self.scope), cell)

    def functions(self, fixed: tuple[tuple[Cell, fmpq], ...] = ()) -> Iterator[Function]:
        if len(fixed) == len(self.loops):
            yield partial(self._at, fixed)
            return
        self._load(fixed)
        _, cell, indices = self.loops[len(fixed)]
        for index in indices():
            yield from self.functions((*fixed, (cell, index)))

    def _load(self, fixed: tuple[tuple[Cell, fmpq], ...]) -> None:
        for cell, index in fixed:
            cell.value = index
        for scope, _, _ in self.loops:
            scope.enter()
        self.scope.enter()

    def _at(self, fixed: tuple[tuple[Cell, fmpq], ...], x: Scalar) -> Scalar:
        self._load(fixed)
        return self.function(x)


def landmark_finder(
    body: Node, variable: Variable, scope: Scope
) -> Callable[[End, End], Landmarks]:
    features = [*outlines(body, variable), *guards(body, frozenset([variable]))]
    sites = [
        _Site(feature, variable, scope)
        for feature in features
        if variable in free_variables(feature.node)
        and all(_is_finite_loop(binder, variable) for binder in feature.binders_in_use)
    ]
    # Polynomials first: their zeros and vertices refine the scan for the other zeros.
    sites.sort(key=lambda site: site.degree is None)

    def find(lower: End, upper: End) -> Landmarks:
        marks = Landmarks()
        for site in sites:
            try:
                for function in site.functions():
                    _note(site, function, marks, standard_part(lower), standard_part(upper))
            except Exhausted:
                raise
            except NoValue:
                continue
        del marks.bumps[_MOST_BUMPS:]
        return marks

    return find


def _note(site: _Site, function: Function, marks: Landmarks, lower: End, upper: End) -> None:
    def plain(x: Scalar) -> Real:
        return standard_part(function(x))

    if site.kind is Kind.BUMP:
        marks.bumps.append(plain)
    elif site.kind is Kind.WAVE:
        marks.frequencies.append(abs(coefficients(plain, 1)[1]))
    elif site.kind is Kind.STAIRS:
        if lower is not None and upper is not None:
            constant, slope = coefficients(plain, 1)
            first, last = sorted(int(midpoint(plain(end)).floor()) for end in (lower, upper))
            levels = range(first, min(last, first + _MOST_STAIRS) + 1)
            marks.breaks += [divide(level - constant, slope) for level in levels]
    elif site.kind is Kind.CENTRE:
        assert site.degree
        *_, lesser, leading = coefficients(plain, site.degree)
        with suppress(NoValue):
            marks.centres.append(divide(-lesser, leading * site.degree))
    elif site.degree:
        marks.breaks += roots(function, site.degree)
    else:
        found = roots(function, None, _grid(marks, lower, upper))
        marks.breaks += [_following(function, root) for root in found]


def _following(function: Function, root: Real) -> Scalar:
    """Under a derivative, a zero moves: a few chord steps give its jet."""
    value = function(root)
    if value is standard_part(value):
        return root
    step = fmpq(1, 2**50)
    slope = standard_part(function(root + step) - function(root - step)) / (2 * step)
    for _ in range(4):
        root = root - divide(function(root), slope)
    return root


def _grid(marks: Landmarks, lower: End, upper: End) -> list[fmpq]:
    if lower is not None and upper is not None:
        spread = [lower + (upper - lower) * share for share in UNIT_GRID]
        turns = float(max(marks.frequencies, key=float, default=0) * (upper - lower))
        steps = int(min(turns, _MOST_STEPS))
        spread += [lower + (upper - lower) * fmpq(3 * k + 1, 3 * steps + 1) for k in range(steps)]
    else:
        spread = [step + (lower or upper or 0) for step in LINE_GRID]
    known = [*marks.centres, *map(standard_part, marks.breaks)]
    spread += [mark + step for mark in known[:8] for step in (-1, 0, 1)]
    return [midpoint(x) for x in inside(spread, lower, upper)]
