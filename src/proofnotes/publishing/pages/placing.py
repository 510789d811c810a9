"""The functions with which a template places computed things by name."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

from proofnotes.deriving.records import DerivationRecord, Printed
from proofnotes.errors import ProofnotesError
from proofnotes.publishing.materials import (
    CrosscheckRecord,
    ExplorerRecord,
    FigureRecord,
    Materials,
    TableRecord,
    ValueRecord,
)
from proofnotes.publishing.pages import pieces
from proofnotes.publishing.pages.number_formats import format_number
from proofnotes.publishing.pages.pieces import Piece, Target
from proofnotes.publishing.pages.stash import Placed, Stash
from proofnotes.publishing.pages.wording import suggestion

Record = TypeVar("Record")

PLACED_BY = {
    DerivationRecord: "derivation",
    ValueRecord: "formula",
    TableRecord: "table",
    FigureRecord: "figure",
    ExplorerRecord: "explorer",
    CrosscheckRecord: "crosscheck",
}


def label_for(prefix: str, name: str) -> str:
    """The label of something placed by name: "coin.weak_prior" gives "fig-coin-weak-prior"."""
    return "-".join([prefix, *re.findall(r"[^\W_]+", name)])


@dataclass
class Placer:
    materials: Materials
    stash: Stash

    def functions(self) -> dict[str, Callable[..., str]]:
        names = [*PLACED_BY.values(), "equation", "number", "ledger", "formula_sheet"]
        return {name: getattr(self, name) for name in names}

    def derivation(self, name: str) -> str:
        record = self._find(name, DerivationRecord)
        target = Target(label_for("der", name), "Derivation", title=record.title, by_default=True)
        return self._place(name, pieces.Derivation(record, target))

    def formula(self, name: str, *, display: bool = False, label: str | None = None) -> str:
        found: Any = self._find(name, ValueRecord, DerivationRecord)
        printed = found.printed if isinstance(found, ValueRecord) else found.result
        return self._formula(name, printed, display, label)

    def equation(self, name: str, *, label: str | None = None) -> str:
        found: Any = self._find(name, DerivationRecord, ValueRecord)
        printed = found.printed if isinstance(found, ValueRecord) else _concluding(found)
        return self._formula(name, printed, True, label)

    def number(
        self,
        name: str,
        digits: int | None = None,
        *,
        places: int | None = None,
        percent: bool = False,
        exact: bool = False,
    ) -> str:
        value = self._find(name, ValueRecord)
        if value.number is None:
            raise ProofnotesError(
                f"{name} is {value.printed.text}, which is not a number. Place it with formula()."
            )
        return self._place(name, format_number(value.number, digits, places, percent, exact))

    def table(self, name: str, *, label: str | None = None) -> str:
        record = self._find(name, TableRecord)
        return self._place(name, pieces.Table(record, _target("tbl", name, label)))

    def figure(self, name: str, *, label: str | None = None) -> str:
        record = self._find(name, FigureRecord)
        return self._place(name, pieces.Figure(name, record, _target("fig", name, label)))

    def explorer(self, name: str, *, label: str | None = None) -> str:
        record = self._find(name, ExplorerRecord)
        return self._place(name, pieces.Explorer(name, record, _target("fig", name, label)))

    def crosscheck(self, name: str) -> str:
        return self._place(name, pieces.Crosscheck(self._find(name, CrosscheckRecord)))

    def ledger(self) -> str:
        return self._place("ledger()", pieces.Ledger())

    def formula_sheet(self, *, numbered: bool = False) -> str:
        return self._place("formula_sheet()", pieces.FormulaSheet(numbered=numbered))

    def _formula(self, name: str, printed: Printed | None, display: bool, label: str | None) -> str:
        if printed is None:
            raise ProofnotesError(f"{name} has no result to show. Return one from the derivation.")
        target = None if label is None else _target("eq", name, label)
        return self._place(name, pieces.Formula(printed, display or target is not None, target))

    def _place(self, name: str, piece: Piece | Printed) -> str:
        return self.stash.keep(Placed(name, piece))

    def _find(self, name: str, *kinds: type[Record]) -> Record:
        if not isinstance(name, str):
            raise ProofnotesError('Give the name in quotes, as in derivation("coin.mle").')
        found = self.materials.get(name)
        if isinstance(found, kinds):
            return found
        if found is not None:
            right = PLACED_BY[type(found)]
            raise ProofnotesError(f'{name} is of another kind. Place it with {right}("{name}").')
        alike = [each for each, record in self.materials.items() if isinstance(record, kinds)]
        hint = suggestion(name, alike or self.materials)
        raise ProofnotesError(f'There is no {PLACED_BY[kinds[0]]} named "{name}".{hint}')


def _concluding(record: DerivationRecord) -> Printed | None:
    """Its last equation, with what the names in it stand for."""
    if not (record.statement and record.definitions):
        return record.statement

    def joined(form: str, where: str, comma: str) -> str:
        names = comma.join(getattr(each, form) for each in record.definitions)
        return getattr(record.statement, form) + where + names

    return Printed(
        joined("latex", r", \quad \text{where } ", r", \quad "),
        joined("spoken", ", where ", ", and "),
        joined("text", ", where ", ", "),
    )


def _target(prefix: str, name: str, label: str | None) -> Target:
    if label is not None and not re.fullmatch(rf"{prefix}-[\w-]*\w", str(label)):
        raise ProofnotesError(f'This label must look like "{prefix}-name", and is {label!r}.')
    return Target(label or label_for(prefix, name), "", by_default=label is None)
