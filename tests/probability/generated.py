"""Seeded steps about random graphs, and an evaluator that sums over the whole joint table."""

import math
import re
from fractions import Fraction
from itertools import combinations, product
from random import Random

from proofnotes.formulas import tree
from tests.probability.models import read
from tests.proof.slips import slipped

NAMES = "abcd"
LAWS = [
    "p(A | B) = Sum(p(A, C | B), C)",
    "p(A, B | C) = p(A | B, C)*p(B | C)",
    "p(A | B, C) = p(B | A, C)*p(A | C)/Sum(p(B | A, C)*p(A | C), A)",
    "p(A) = Sum(Sum(p(A | B, C)*p(C | B)*p(B), B), C)",
    "p(A | D) = Sum(p(A | B, D)*p(B | D), B)",
    "p(A, B, C, D) = p(A)*p(B | A)*p(C | A, B)*p(D | A, B, C)",
    "E[A*B | C] = Sum(Sum(A*B*p(A, B | C), A), B)",
    "E[E[A*B | B, C] | C] = E[B*E[A | B, C] | C]",
    "Var[A | C] = E[Var[A | B, C] | C] + Var[E[A | B, C] | C]",
    "Cov[A + B, C - D] = Cov[A, C] - Cov[A, D] + Cov[B, C] - Cov[B, D]",
    "Cov[A, B] = E[Cov[A, B | C]] + Cov[E[A | C], E[B | C]]",
    "E[p(A = 1 | B, C) | C] = p(A = 1 | C)",
]
SLIPS = [
    *((rf"\b{old}\b", new) for old in NAMES for new in NAMES if old != new),
    *[(r", [abcd](?=[)\]])(?<!\), .)", ""), (r" \| [abcd](?=[)\]])", "")] * 6,
    (r" \+ ", " - "), (r" - ", " + "), (r"\*p", "/p"), (r"Var", "E"),
]  # fmt: skip


def graph(random):
    """Each variable's parents, in an order in which parents come first."""
    order = random.sample(NAMES, len(NAMES))
    edges = [pair for pair in combinations(order, 2) if random.random() < 0.5]
    return {name: [tail for tail, head in edges if head == name] for name in order}


def as_paths(parents):
    return " ".join([*parents, *(f"{tail}>{head}" for head in parents for tail in parents[head])])


def law(random):
    names = dict(zip("ABCD", random.sample(NAMES, len(NAMES)), strict=True))
    return re.sub(r"\b[ABCD]\b", lambda match: names[match[0]], random.choice(LAWS))


def mutant(text, random):
    return slipped(text, SLIPS, random, _is_readable)


def _is_readable(text):
    return not re.search(r"Cov\[[^,|]*[|\]](?!,| \w\], E)", text)


def is_true(text, parents):
    claim, random = read(text), Random(0)
    for domain in ((1, 3), (-2, 1), (1, 4)):
        points = [dict(zip(NAMES, row, strict=True)) for row in product(domain, repeat=len(NAMES))]
        chances = {}

        def chance(name, point, chances=chances, first=domain[0]):
            key = (name, *(point[parent] for parent in parents[name]))
            low = chances.setdefault(key, Fraction(random.randint(1, 100), 101))
            return low if point[name] == first else 1 - low

        joint = [(point, math.prod(chance(name, point) for name in NAMES)) for point in points]
        for point in random.sample(points, 6):
            try:
                if _value(claim.left, point, joint) != _value(claim.right, point, joint):
                    return False
            except ZeroDivisionError:
                continue
    return True


def _value(node, point, joint):
    def of(child, at=point):
        return _value(child, at, joint)

    def matching(items):
        pairs = [(x.left, x.right) if isinstance(x, tree.Relation) else (x, x) for x in items]
        return [(row, p) for row, p in joint if all(of(a, row) == of(b) for a, b in pairs)]

    def mean(function, given):
        rows = matching(given)
        return sum(p * function(row) for row, p in rows) / sum(p for _, p in rows)

    match node:
        case tree.Number(number):
            return number
        case tree.Variable(symbol):
            return Fraction(point[symbol.name])
        case tree.Add(terms):
            return sum(map(of, terms))
        case tree.Neg(operand):
            return -of(operand)
        case tree.Mul(factors):
            return math.prod(map(of, factors))
        case tree.Div(numerator, denominator):
            return of(numerator) / of(denominator)
        case tree.Sum(body, tree.Variable(symbol)):
            values = {row[symbol.name] for row, _ in joint}
            return sum(of(body, point | {symbol.name: value}) for value in values)
        case tree.Probability(outcomes, given):
            top, bottom = (sum(p for _, p in matching(x)) for x in (outcomes + given, given))
            return Fraction(top) / bottom
        case tree.Moment("E", (operand,), given):
            return mean(lambda row: of(operand, row), given)
        case tree.Moment(_, operands, given):
            first, last = (
                mean(lambda row, x=x: of(x, row), given) for x in (operands[0], operands[-1])
            )
            return (
                mean(lambda row: of(operands[0], row) * of(operands[-1], row), given) - first * last
            )
