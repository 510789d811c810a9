"""The `@derivation` decorator: runs an author's function once, and checks its lines once."""

import inspect
from collections.abc import Callable, Iterable
from contextvars import ContextVar
from functools import cached_property
from typing import Any, Generic, TypeVar

from proofnotes.deriving.checking import record_lines
from proofnotes.deriving.clashes import refuse_clashing_names
from proofnotes.deriving.conditions import declared_domains, printed_conditions
from proofnotes.deriving.definitions import definitions_in
from proofnotes.deriving.desk import visible_names
from proofnotes.deriving.failures import describe_failure
from proofnotes.deriving.model import Model
from proofnotes.deriving.notebook import as_markdown, as_text
from proofnotes.deriving.records import DerivationRecord
from proofnotes.deriving.results import Origin, members, stamped
from proofnotes.deriving.sheet import Sheet
from proofnotes.deriving.values import as_node
from proofnotes.deriving.writer import Derivation
from proofnotes.errors import ProofnotesError, Source
from proofnotes.formulas.printing import printed
from proofnotes.formulas.tree import And, Named, Node, Variable
from proofnotes.formulas.walk import free_variables

Result = TypeVar("Result")

_UNCHECKED_RESULT = (
    "return what one of this derivation's own lines gave, or a tuple of such: only that was checked"
)
_NO_LINES = "this derivation has no lines: follow d.start with d.equals, d.apply or the like"
_NOT_SYMPY = (
    "a line's value is no SymPy expression, and has no .{}. Use its name in a string, as in "
    '"replace(value, x, 2)", or convert it with sympy.sympify(value)'
)
_running: ContextVar[tuple["Derived[Any]", ...]] = ContextVar("running", default=())


def derivation(
    title: str, *, given: Iterable[object] = (), model: Model | None = None
) -> Callable[[Callable[[Derivation], Result]], "Derived[Result]"]:
    """Make a function into a derivation. Every line must hold wherever all of `given` does."""
    if not isinstance(title, str):
        raise TypeError('a derivation needs a title: @derivation("What it shows")')
    conditions: list[object] = list(given) if _is_collection(given) else [given]
    return lambda write: Derived(write, title, conditions, model)


def _is_collection(value: object) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str)


class Derived(Generic[Result]):
    """A derivation. Call it for its result."""

    def __init__(
        self,
        write: Callable[[Derivation], Result],
        title: str,
        given: list[object],
        model: Model | None,
    ) -> None:
        self.title = title
        self.name = f"{write.__module__.removeprefix('derivations.')}.{write.__name__}"
        self.source = Source(write.__code__.co_filename, write.__code__.co_firstlineno)
        self.uses: list[Derived[Any]] = []
        self.__doc__ = write.__doc__
        self._write, self._given, self._model = write, given, model

    def __call__(self) -> Result:
        running = _running.get()
        if self in running:
            circle = " -> ".join(each.name for each in (*running, self))
            raise ProofnotesError(f"these derivations use each other: {circle}", self.source)
        if running and self not in running[-1].uses:
            running[-1].uses.append(self)
        return self._outcome[1]

    @property
    def written(self) -> Sheet:
        """The lines, not yet checked."""
        return self._outcome[0]

    def defined(self, name: str) -> Named:
        """What `d.define(name, ...)` gave."""
        self()
        if name not in self.written.defined:
            known = ", ".join(self.written.defined) or "nothing"
            raise ProofnotesError(f"{self.name} defines {known}, not {name}", self.source)
        return self.written.defined[name]

    @property
    def has_run(self) -> bool:
        return "_outcome" in vars(self)

    def offered(self, *, only_taken: bool = False) -> list[object]:
        """All that its users can learn from it. A build reruns them if what they took changes."""
        sheet, result = self._outcome
        called = result, _scope(sheet), sheet.defined, [each.name for each in self.uses]
        taught = sheet.grounds.given, [*sheet.slopes.items()], [*sheet.grounds.derived.items()]
        return [called] if only_taken and not sheet.has_taught else [called, taught]

    @cached_property
    def _outcome(self) -> tuple[Sheet, Result]:
        token = _running.set((*_running.get(), self))
        try:
            names = visible_names(self._write.__globals__)
            names |= inspect.getclosurevars(self._write).nonlocals
            written = Sheet(self._given, self._model, names, self.source)
            result = self._write(Derivation(written))
        except AttributeError as error:
            if isinstance(error.obj, Node):
                error.args = (_NOT_SYMPY.format(error.name),)
            raise
        finally:
            _running.reset(token)
        if not written.lines:
            raise ProofnotesError(_NO_LINES, self.source)
        if any(each is None or written.statement_of(each) is None for each in members(result)):
            raise ProofnotesError(_UNCHECKED_RESULT, self.source)
        refuse_clashing_names(written.lines)
        # A result may also have come by way of a module's variable.
        self.uses = list(dict.fromkeys([*self.uses, *(e.derivation for e in written.origins)]))
        return written, stamped(result, Origin(self, *_scope(written)))

    def record(self) -> DerivationRecord:
        return self._record

    @cached_property
    def _record(self) -> DerivationRecord:
        written, result = self._outcome
        statement = written.statement_of((None, *members(result))[-1])
        is_single = result is not None and not isinstance(result, tuple)
        claims, conditions = _claims(written), written.conditions()
        return DerivationRecord(
            self.name,
            self.title,
            self.source,
            printed_conditions(conditions),
            record_lines(written.lines),
            printed(as_node(_meaning(result, written))) if is_single else None,
            printed(statement) if statement else None,
            tuple(each.name for each in self.uses),
            tuple(map(printed, definitions_in(statement))) if statement else (),
            declared_domains(claims, conditions),
            self._model.premises(claims) if self._model else (),
        )

    def require(self) -> None:
        """Raise unless every line passes, here and in each derivation that this one uses."""
        if failures := [describe_failure(line) for line in self.record().lines if not line.passes]:
            raise ProofnotesError("\n\n".join(failures))
        for used in self.uses:
            used.require()

    def _repr_markdown_(self) -> str:
        record, used = self.record(), list(self.uses)
        for each in used:
            used += [other for other in each.uses if other not in used]
        return as_markdown(record, [each.record() for each in used])

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(as_text(self.record()))

    def __repr__(self) -> str:
        return f"<derivation {self.name}: {self.title}>"


def _claims(written: Sheet) -> And:
    return And(tuple(each for line in written.lines for each in (line.claim, line.shown) if each))


def _scope(written: Sheet) -> tuple[tuple[Node, ...], tuple[Variable, ...]]:
    return tuple(written.conditions()), free_variables(_claims(written))


def _meaning(result: object, written: Sheet) -> object:
    """A page that places a defined name wants the formula behind it."""
    is_own_name = isinstance(result, Named) and result in written.defined.values()
    return result.definition.body if isinstance(result, Named) and is_own_name else result
