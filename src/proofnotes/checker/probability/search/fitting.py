"""Makes a table meet the conditions and the hypotheses."""

from collections.abc import Iterator
from contextlib import suppress

from flint import fmpq, fmpq_mat

from proofnotes.checker.numeric.arithmetic.failures import Undefined
from proofnotes.checker.numeric.arithmetic.functions import call
from proofnotes.checker.numeric.arithmetic.scalars import Real
from proofnotes.checker.probability.search import pools
from proofnotes.checker.probability.search.evaluation import Scope
from proofnotes.checker.probability.search.statements import Statements
from proofnotes.checker.probability.search.tables import Null
from proofnotes.checker.probability.variables import (
    is_about_probabilities_alone,
    name_of,
    needs_joint,
)
from proofnotes.formulas import tree
from proofnotes.formulas.tree import Node, Variable
from proofnotes.formulas.walk import descendants, free_variables

MOST_DRAWS = 40
MOST_UNKNOWNS = 36
NUDGE = fmpq(1, 1009)


def fit(world: Statements, given: list[Node]) -> bool:
    """Draw parameters and domains, then solve for what the equations fix. All is checked after."""
    variables, table = world.variables, world.table
    hypotheses = [each for each in given if needs_joint(each)]
    conditions = [
        each for each in given if each not in hypotheses and not variables.mentioned(each)
    ]
    equations = [each for each in conditions + hypotheses if _is_solvable(each)]
    table.size = lambda plate: world.index(variables.size(plate), world.parameter)
    for draw in range(MOST_DRAWS):
        table.numbers.clear()
        if draw == MOST_DRAWS // 4:
            world.extra_values = pools.UNIT + pools.near_thresholds(given)
        if all(world.holds(each, world.parameter) for each in conditions if each not in equations):
            break
    else:
        return False
    for name in variables.random:
        table.domains[name] = _domain(world, name)
    if not all(table.domains.values()):
        return False
    if hypotheses and variables.parents is None:
        names = [name for name in variables.random if name not in variables.plates]
        table.ancestry((name, None) for name in table.random.sample(names, len(names)))
    if not all(_solve(world, equations[: count + 1]) for count in range(len(equations))):
        return False
    return _is_sound(world) and all(
        world.holds(x, world.parameter) for x in conditions + hypotheses
    )


def _is_solvable(statement: Node) -> bool:
    if isinstance(statement, tree.ForAll):
        return _is_solvable(statement.body)
    is_equation = isinstance(statement, tree.Relation) and statement.sign == "="
    is_real = not all(each.symbol.is_integer for each in free_variables(statement))
    if is_equation and is_about_probabilities_alone(statement):  # met by leaving edges out
        return False
    return is_equation and (is_real or needs_joint(statement))


def _in_support(world: Statements, name: str, value: Real) -> bool:
    def scope(variable: Variable, index: int | None) -> Real:
        return value if name_of(variable) == name else world.parameter(variable, index)

    return all(world.holds(each, scope) for each in world.variables.support(name))


def _domain(world: Statements, name: str) -> list[Real]:
    """Two or three values, and any that the claim names, as in x = 1."""
    variables, table = world.variables, world.table
    bound = {node.variable for node in variables.nodes if isinstance(node, tree.Binder)}
    named = [
        world.value(item.value, world.parameter)
        for item in variables.items
        if item.name == name
        and not variables.mentioned(item.value)
        and bound.isdisjoint(free_variables(item.value))
    ]
    pool = pools.SMALL
    if table.plan.spread:
        pool = table.random.choice(
            [pools.UNIT, pools.UNIT, pools.SMALL[:2], pools.WIDE, pools.WIDE]
        )
        pool = table.random.sample(pool, len(pool))
    pool = pool + pools.SMALL + pools.UNIT + pools.near_thresholds(variables.support(name))
    named = [each for each in named if isinstance(each, fmpq)]
    candidates = pools.allowed(variables.random[name], named + pool + pools.WIDE)
    size = max(2, len(set(named)) + table.plan.seed % 2 * table.plan.spread)
    is_whole = name in variables.plates and any(
        item.index is None for item in variables.items if item.name == name
    )
    if table.plan.spread and not is_whole and table.random.random() < 1.4 / len(variables.random):
        size = max(size, 3)
    inside = (each for each in candidates if _in_support(world, name, each))
    return sorted(value for _, value in zip(range(size), inside, strict=False))


def _gaps(world: Statements, equation: Node, scope: Scope) -> Iterator[Real]:
    if isinstance(equation, tree.ForAll):
        for each in world.steps(equation, scope):
            yield from _gaps(world, equation.body, each)
    elif isinstance(equation, tree.Relation):
        for point in world.each_point(scope):
            yield world.value(equation.left, point) - world.value(equation.right, point)


def _solve(world: Statements, equations: list[Node]) -> bool:
    """Try one block of numbers at a time: a parameter, a function or a conditional."""
    table = world.table

    def gaps() -> list[Real]:
        return [gap for each in equations for gap in _gaps(world, each, world.parameter)]

    def is_met() -> bool:
        return not any(map(world.sign, gaps()))

    with suppress(Undefined):
        if is_met() or (_take_root(world, equations[-1], world.parameter) and is_met()):
            return True
        before = gaps()
        blocks: dict[tuple, list[tuple]] = {}
        for key in table.numbers:
            blocks.setdefault(key[:2], []).append(key)
        if any(isinstance(node, tree.Apply) for node in descendants(equations[-1])):
            blocks = {block: keys for block, keys in blocks.items() if block[0] != "chance"}
        # Conditionals come last, and children before parents, as changing those disturbs least.
        newest_first = list(blocks.values())[::-1]
        for keys in sorted(newest_first, key=lambda keys: keys[0][0] == "chance"):
            if len(keys) > MOST_UNKNOWNS or _is_fixed(world, keys[0]):
                continue
            old = {key: table.numbers[key] for key in keys}
            with suppress(
                Undefined, Null, TypeError
            ):  # TypeError: a ball, where fractions are needed
                slopes = []
                for key in keys:
                    table.change(old | {key: old[key] + NUDGE})
                    slopes.append(
                        [(new - gap) / NUDGE for new, gap in zip(gaps(), before, strict=False)]
                    )
                steps = _least_change(slopes, before)
                table.change({key: old[key] - step for key, step in zip(keys, steps, strict=True)})
                if _is_sound(world) and is_met():
                    return True
            table.change(old)
    return False


def _is_fixed(world: Statements, key: tuple) -> bool:
    return key[0] == "parameter" and (key[1] in world.variables.indices or key[1].symbol.is_integer)


def _take_root(world: Statements, equation: Node, scope: Scope) -> bool:
    """Meet a hypothesis such as Var[x] = σ² by the choice of σ."""
    if isinstance(equation, tree.ForAll):
        return any(_take_root(world, equation.body, each) for each in world.steps(equation, scope))
    if isinstance(equation, tree.Relation):
        for side, other in ((equation.left, equation.right), (equation.right, equation.left)):
            match side:
                case tree.Pow(Variable() as root, tree.Number(2)) if not world.variables.copied(
                    root
                ):
                    square = world.value(other, next(world.each_point(scope)))
                    world.table.change({("parameter", root, None): call("sqrt", square)})
                    return True
    return False


def _least_change(slopes: list[list[Real]], gaps: list[Real]) -> list[fmpq]:
    """The shortest step that would close the gaps, were they linear in the numbers."""
    if any(len(row) != len(gaps) for row in slopes):
        raise Null
    jacobian = fmpq_mat(slopes)
    square = (jacobian.transpose() * jacobian).tolist()
    reduced, rank = fmpq_mat([[*row, gap] for row, gap in zip(square, gaps, strict=True)]).rref()
    weights = fmpq_mat(len(gaps), 1)
    for row in reduced.tolist()[:rank]:
        pivot = next(place for place, entry in enumerate(row) if entry)
        if pivot == len(gaps):
            raise Null
        weights[pivot, 0] = row[-1]
    return list((jacobian * weights).entries())


def _is_sound(world: Statements) -> bool:
    """After solving, the chances must still be chances, and each value must be of its kind."""
    totals: dict[tuple, Real] = {}
    for key, value in world.table.numbers.items():
        if key[0] == "chance":
            totals[key[:-1]] = totals.get(key[:-1], 0) + value
            if value < 0 or totals[key[:-1]] > 1:
                return False
        elif not pools.allowed(
            key[1], [value if isinstance(value, fmpq) else NUDGE * world.sign(value)]
        ):
            return False
    domains = world.table.domains.items()
    return all(_in_support(world, name, value) for name, domain in domains for value in domain)
