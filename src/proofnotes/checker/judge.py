"""Gives a claim its verdict, from the counterexample search and the proof rules."""

from collections.abc import Callable, Iterable, Mapping
from contextvars import ContextVar
from dataclasses import replace
from functools import lru_cache

import sympy
from sympy.logic.boolalg import Boolean

from proofnotes.checker.densities import with_densities
from proofnotes.checker.limits import require_moderate
from proofnotes.checker.numeric.evaluation.structure import has_stack
from proofnotes.checker.numeric.search import Search
from proofnotes.checker.probability.judge import check_probability
from proofnotes.checker.probability.variables import is_probabilistic
from proofnotes.checker.proof.prover import prove
from proofnotes.checker.verdict import Evidence, Status, Verdict
from proofnotes.errors import UnsupportedError
from proofnotes.formulas import tree
from proofnotes.formulas.from_sympy import from_sympy
from proofnotes.formulas.setting import Graph, Setting
from proofnotes.formulas.tree import Node, Variable
from proofnotes.formulas.walk import (
    children,
    descendants,
    free_variables,
    replace_parts,
    substitute,
    unfold,
    written_out,
)

Judge = Callable[[Node, Setting], Verdict]
# A build puts its memory of verdicts here. So a verdict must depend on claim and setting alone.
MEMORY: ContextVar[Callable[[Node, Setting, Judge], Verdict] | None] = ContextVar(
    "memory", default=None
)


def verify(claim: sympy.Basic, given: Iterable[sympy.Basic] = ()) -> Verdict:
    """Judge an unevaluated SymPy relation, such as `Eq(a, b, evaluate=False)`.

    Raises `ContradictionError` where no value meets the conditions.
    """
    written = [claim, *([given] if isinstance(given, Boolean | str) else given)]
    for each in written:
        if not isinstance(each, Boolean | tree.Statement) or isinstance(each, sympy.Expr):
            raise TypeError(
                "a claim and each of its conditions is a SymPy relation, "
                f"such as Eq(a, b, evaluate=False); got {each!r}"
            )
    try:
        require_moderate(written, lambda part: part.args if isinstance(part, sympy.Basic) else ())
        statement, *conditions = map(from_sympy, [*written, *_index_ranges(written)])
    except UnsupportedError as error:
        return _undecided(error.message)
    return check(statement, Setting(tuple(conditions)))


def _index_ranges(statements: list[sympy.Basic]) -> list[sympy.Basic]:
    """A free `Idx` stays within the range that it was declared with."""
    free = {each for part in statements for each in getattr(part, "free_symbols", ())}
    return [
        relation(index, end, evaluate=False)
        for index in sorted((each for each in free if isinstance(each, sympy.Idx)), key=str)
        for relation, end in ((sympy.Ge, index.lower), (sympy.Le, index.upper))
        if end is not None
    ]


def check(claim: Node, setting: Setting) -> Verdict:
    """Judge a statement. Raises `ContradictionError` where no value meets the conditions."""
    try:
        require_moderate((claim, *setting.given), _meant_parts)
    except UnsupportedError as error:
        return _undecided(error.message)
    memory = MEMORY.get()
    return memory(claim, setting, _judged) if memory else _judged(claim, setting)


def _meant_parts(node: Node) -> Iterable[Node]:
    return [written_out(node)] if isinstance(node, tree.Named) else children(node)


@lru_cache(maxsize=1024)  # a move often asks what its line will ask again
def _judged(claim: Node, setting: Setting) -> Verdict:
    claim = unfold(claim)
    setting = replace(setting, given=_quantified(tuple(map(unfold, setting.given)), claim))
    if setting.densities:
        return _check_in_model(claim, setting)
    if any(map(is_probabilistic, (claim, *setting.given))):
        return check_probability(claim, setting)
    search = Search(claim, setting)
    if search.evidence.refutation:
        return Verdict(Status.REFUTED, search.evidence)
    if not search.evidence.points:
        _proof(tree.Truth(True), setting)  # the rules see contradictions that the search does not
    elif (rules := _proof(claim, setting)) is not None:
        return Verdict(Status.PROVED, replace(search.evidence, obstacle=None), rules)
    evidence = search.scrutinise()
    if evidence.refutation:
        return Verdict(Status.REFUTED, evidence)
    for tie in search.ties():
        if (rules := _proof_of_equality(claim, tie.values)) is not None:
            return Verdict(Status.REFUTED, Evidence(evidence.points, refutation=tie), rules)
    return Verdict(Status.UNDECIDED if evidence.obstacle else Status.TESTED, evidence)


def _proof(claim: Node, setting: Setting) -> tuple[str, ...] | None:
    return None if any(map(has_stack, (claim, *setting.given))) else prove(claim, setting)


def _proof_of_equality(
    claim: Node, values: Mapping[sympy.Basic, sympy.Basic]
) -> tuple[str, ...] | None:
    """Balls can show that two numbers differ, but only algebra can show that they are equal."""
    is_rational = all(isinstance(value, sympy.Rational) for value in values.values())
    if not (isinstance(claim, tree.Relation) and is_rational):
        return None
    known = {from_sympy(name): from_sympy(value) for name, value in values.items()}
    numbers = {name: value for name, value in known.items() if isinstance(name, Variable)}
    members = tuple(tree.Relation(*pair) for pair in known.items() if pair[0] not in numbers)
    return _proof(substitute(replace(claim, sign="="), numbers), Setting(members))


def is_proved(claim: Node, setting: Setting) -> bool:
    return claim == tree.And(()) or check(claim, setting).status is Status.PROVED


def _undecided(obstacle: str) -> Verdict:
    return Verdict(Status.UNDECIDED, Evidence(obstacle=obstacle))


def _quantified(given: tuple[Node, ...], claim: Node) -> tuple[Node, ...]:
    """Read 0 < p[i] as "for every i" where i is nothing but an index that the claim binds."""
    bound = {part.variable for part in descendants(claim) if isinstance(part, tree.Binder)}

    def without_indices(part: Node) -> Node | None:
        return part.base if isinstance(part, tree.Indexed) else None

    others = [claim, *(replace_parts(condition, without_indices) for condition in given)]
    indices = bound.difference(*map(free_variables, others))
    quantified = []
    for condition in given:
        for index in free_variables(condition):
            if index in indices:
                condition = tree.ForAll(condition, index)
        quantified.append(condition)
    return tuple(quantified)


def _check_in_model(claim: Node, setting: Setting) -> Verdict:
    """A claim about a model with formulas follows from those formulas, or from its graph alone."""
    concrete = unfold(with_densities(claim, setting, is_proved))
    if is_probabilistic(concrete):
        for statement in dict.fromkeys((claim, concrete)):
            # A table that refutes it need not be this model's, so only a pass counts here.
            if (verdict := _check_by_graph(statement, setting)).status.passes:
                return verdict
        concrete = unfold(with_densities(claim, setting, is_proved, by_joint=True))
    if is_probabilistic(concrete):
        return _undecided(
            "it does not follow from the graph, and the model's formulas do not give each of its "
            "probabilities: check that each variable has a distribution and stays in its range"
        )
    plain = tuple(each for each in setting.given if not is_probabilistic(each))
    verdict = check(concrete, Setting(plain, where_defined=setting.where_defined))
    used = ("the model's densities",) if verdict.rules and concrete != claim else ()
    return replace(verdict, rules=used + verdict.rules)


def _check_by_graph(claim: Node, setting: Setting) -> Verdict:
    """Forget the formulas and the ranges of the variables, which only makes the claim stronger."""
    assert setting.graph
    graph = setting.graph
    given = tuple(
        condition
        for condition in setting.given
        if is_probabilistic(condition) or set(graph.variables).isdisjoint(free_variables(condition))
    )
    plain = {vector: Variable(sympy.Symbol(vector.symbol.name)) for vector in graph.vectors}

    def as_single(part: Node) -> Node | None:
        if isinstance(part, tree.Indexed) and part.base in plain:
            entry = sympy.Function(f"{part.base.symbol}_entry")
            return tree.Apply(entry, (plain[part.base], *part.indices))
        return plain.get(part) if isinstance(part, Variable) else None

    variables = tuple(plain.get(each, each) for each in graph.variables)
    edges = tuple((plain.get(tail, tail), plain.get(head, head)) for tail, head in graph.edges)
    return check_probability(
        replace_parts(claim, as_single), Setting(given, Graph(variables, edges))
    )
