"""What is known at a place in a proof, and the operations that depend on knowing it."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from copy import copy
from dataclasses import dataclass, field
from typing import Any

from flint import fmpq

from proofnotes.checker.proof import (
    cases,
    conditions,
    equality,
    facts,
    powers,
    rational,
    reading,
    rewriting,
    signs,
    statements,
)
from proofnotes.checker.proof.values import (
    ANY,
    NONNEGATIVE,
    NONZERO,
    POSITIVE,
    Atom,
    AtomT,
    Exhausted,
    Fact,
    Meter,
    Monomial,
    Signs,
    Substitution,
    Unproved,
    Value,
)
from proofnotes.checker.proof.variables import Member, Symbol, declared_signs
from proofnotes.formulas.tree import Node, Variable

ALLOWANCE = 80_000

Form = tuple[Value, Callable[["Context"], Signs]]


@dataclass
class Proof:
    """What all the contexts of one proof share."""

    atoms: dict[tuple[type, tuple[Any, ...]], Any] = field(default_factory=dict)
    factorisations: dict[Value, tuple[fmpq, rational.Factors]] = field(default_factory=dict)
    rules: dict[str, None] = field(default_factory=dict)
    splits: list[tuple[Value, tuple[Signs, ...]]] = field(default_factory=list)
    with_matrices: dict[int, tuple[Node, bool]] = field(default_factory=dict)
    running: set[tuple[Value, int]] = field(default_factory=set)
    meter: Meter = field(default_factory=Meter)
    work: int = 0
    deadline: int = 0
    depth: int = 0


class Context:
    """A set of points, described by facts. A child starts with all that its parent knows.

    `lenient` contexts leave out the points at which a written formula is undefined. A symbol in
    `approaching` stays close enough to its value there, or large enough where that is None.
    `roaming` symbols take infinitely many values, so "close enough" may not depend on them.
    """

    def __init__(self, lenient: bool = False) -> None:
        self.proof = Proof()
        self.lenient = lenient
        self.given: tuple[Node, ...] = ()
        self.bindings: dict[Variable, Any] = {}
        self.facts: list[Fact] = []
        self.rewrites: dict[Atom, Value] = {}
        self.pending: list[cases.Disjunction] = []
        self.universals: list[conditions.Universal] = []
        self.instances: set[object] = set()
        self.integers: set[Atom] = set()
        self.matrices: Any = None
        self.instantiating = False
        self.inductions = 0
        self.approaching: dict[Symbol, Value | None] = {}
        self.roaming: frozenset[Atom] = frozenset()
        self.known: dict[Value, Signs] = {}
        self.tried: dict[tuple[Value, int], int] = {}
        self.forms: dict[frozenset[Monomial], tuple[Form, ...]] = {}

    def child(self) -> Context:
        other = copy(self)
        for name, part in vars(self).items():
            if isinstance(part, dict | list | set):
                setattr(other, name, part.copy())
        return other

    def binding(self, variable: Variable, meaning: Any) -> Context:
        other = self.child()
        other.bindings[variable] = meaning
        return other

    @contextmanager
    def reading(self, bindings: dict[Variable, Any], lenient: bool) -> Iterator[None]:
        """For a while, read formulas with other bindings. What is learnt meanwhile stays."""
        before = self.bindings, self.lenient
        self.bindings, self.lenient = bindings, lenient
        try:
            yield
        finally:
            self.bindings, self.lenient = before

    def strict(self) -> AbstractContextManager[None]:
        """Only a formula as written may narrow the domain. What a rule makes must be defined."""
        return self.reading(self.bindings, lenient=False)

    # Book-keeping

    def spend(self, work: int = 1) -> None:
        self.proof.work += work
        if self.proof.work > ALLOWANCE:
            raise Exhausted

    def use(self, rule: str) -> None:
        self.proof.rules[rule] = None

    def succeeds(self, rule: Callable[..., bool], *args: Any) -> bool:
        """Try a rule. If it fails, the proof does not name what it used."""
        used = dict(self.proof.rules)
        with suppress(Unproved):
            if rule(*args):
                return True
        self.proof.rules = used
        return False

    def suggest(self, value: Value, *cases: Signs) -> None:
        """Note that a proof by cases on the value's sign might succeed where this one fails."""
        self.proof.splits.append((value, cases or tuple(frozenset({s}) for s in (1, -1, 0))))

    # Atoms

    def intern(self, kind: type[AtomT], args: tuple[Any, ...]) -> AtomT:
        atoms = self.proof.atoms
        if (atom := atoms.get((kind, args))) is None:
            self.spend()
            atom = atoms[kind, args] = kind(args, len(atoms))
            atom.meter = self.proof.meter
            atom.created(self)
        return atom

    def rewritten(self, atom: Atom) -> Value:
        return self.rewrites.get(atom, atom.value)

    def atom(self, kind: type[Atom], *args: Any) -> Value:
        return self.rewritten(self.intern(kind, args))

    def symbol(self, variable: Variable) -> Symbol:
        name = variable.symbol
        return self.intern(Symbol, (name, bool(name.is_integer), declared_signs(name)))

    def fresh(self, integer: bool = False, declared: Signs = ANY) -> Symbol:
        return self.intern(Symbol, (len(self.proof.atoms), integer, declared))

    # Values. Each raises Unproved unless its result is defined on the whole context.

    def scalar(self, node: Node) -> Value:
        return reading.scalar(node, self)

    def divide(self, numerator: Value, denominator: Value) -> Value:
        return numerator * rational.whole_power(denominator, -1, self)

    def power(self, base: Value, exponent: Value) -> Value:
        return powers.power(base, exponent, self)

    def log(self, value: Value) -> Value:
        return powers.log(value, self)

    def exp(self, value: Value) -> Value:
        return powers.exp(value, self)

    def substitute(self, value: Value, values: Substitution) -> Value:
        with self.strict():
            return rewriting.substitute(value, values, self)

    def derivative(self, value: Value, symbol: Symbol) -> Value:
        with self.strict():
            return rewriting.derivative(value, symbol, self)

    def cancel(self, value: Value) -> Value:
        return rational.cancel(value, self)

    def simplify(self, value: Value) -> Value:
        return equality.simplify(value, self)

    # Questions. False means "not shown".

    def signs(self, value: Value, wanted: Signs | None = None) -> Signs:
        """The signs that are not ruled out. The search stops once it settles `wanted`."""
        return signs.signs(value, self, wanted)

    def glance(self, value: Value) -> Signs:
        """The signs that the quick rules do not rule out."""
        return signs.signs(value, self, None, quick=True)

    def own_signs(self, atom: Atom) -> Signs:
        return signs.own_signs(atom, self)

    def has_sign(self, value: Value, wanted: Signs) -> bool:
        return self.signs(value, wanted) <= wanted

    def is_positive(self, value: Value) -> bool:
        return self.has_sign(value, POSITIVE)

    def is_nonnegative(self, value: Value) -> bool:
        return self.has_sign(value, NONNEGATIVE)

    def is_nonzero(self, value: Value) -> bool:
        return self.has_sign(value, NONZERO)

    def is_zero(self, value: Value) -> bool:
        return equality.is_zero(value, self)

    def is_integer(self, value: Value) -> bool:
        return facts.is_integer(value, self)

    def is_defined(self, value: Value) -> bool:
        """Is a value from a narrower context defined on all of this one?"""
        try:
            with self.strict():
                rewriting.confirm(value, self)
        except Unproved:
            return False
        return True

    def holds(self, statement: Node) -> bool:
        return statements.holds(statement, self)

    # Knowledge

    def require(self, value: Value, wanted: Signs) -> None:
        """A condition for a formula, as written, to be defined."""
        if not self.has_sign(value, wanted):
            if not self.lenient:
                raise Unproved("a formula may be undefined")
            self.assume(value, wanted)

    def require_integer(self, value: Value) -> None:
        if not self.is_integer(value):
            atom = (value - value.constant.floor()).atom
            if not (self.lenient and isinstance(atom, Symbol)):
                raise Unproved("an index may not be an integer")
            self.integers.add(atom)

    def note(self, value: Value, rule: Callable[[Context], Signs]) -> None:
        """Keep a way to find the value's signs from the form in which it was written."""
        if len(value.terms) > 1:
            self.forms[value.shape] = (*self.forms.get(value.shape, ())[-3:], (value, rule))

    def assume(self, value: Value, allowed: Signs) -> None:
        facts.assume(value, allowed, self)

    def introduce(self, value: Value, allowed: Signs) -> None:
        """A quick `assume`, for a bound on a fresh symbol."""
        self.facts.append((value, allowed))
        signs.learn(value, allowed, self)

    def deduce(self, value: Value) -> None:
        """Pass what is known of a product's sign on to its factors."""
        for base, allowed in facts.consequences(value, self.glance(value), self):
            signs.learn(base, allowed, self)

    def trust(self, value: Value) -> None:
        facts.trust(value, self)

    def instantiate(self, member: Member) -> None:
        conditions.instantiate(member, self)
