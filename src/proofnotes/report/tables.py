"""Tables of text, numbers and formulas."""

from collections.abc import Callable, Iterable

from proofnotes.errors import ProofnotesError
from proofnotes.publishing.materials import Cell, TableRecord
from proofnotes.publishing.pages.number_formats import format_number
from proofnotes.report.placeable import Placeable, require_text
from proofnotes.report.values import FORMULAS, value_record

Rows = Callable[[], Iterable[Iterable[object]]]


class Table(Placeable):
    def __init__(
        self, function: Rows, caption: str, digits: int | None, places: int | None
    ) -> None:
        super().__init__(function)
        self.caption, self.digits, self.places = caption, digits, places

    def record(self) -> TableRecord:
        rows = [tuple(map(self._cell, row)) for row in self.function() or ()]
        if len(rows) < 2:
            raise ProofnotesError("A table's function gives its header, and then at least one row.")
        header, *body = rows
        for number, row in enumerate(body, start=1):
            if len(row) != len(header):
                raise ProofnotesError(
                    f"Row {number} has {len(row)} cells, and the header has {len(header)}."
                )
        return TableRecord(self.caption, header, tuple(body))

    def _cell(self, value: object) -> Cell:
        if value is None or isinstance(value, str):
            return value or ""
        record = value_record(value)
        if record is None:
            raise ProofnotesError(f"A cell holds text, a number or a formula, and not {value!r}.")
        if isinstance(record.number, float) and not isinstance(value, FORMULAS):
            digits = self.digits or (3 if self.places is None else None)
            return format_number(record.number, digits, self.places)
        return record.printed


def table(
    *, caption: str, digits: int | None = None, places: int | None = None
) -> Callable[[Rows], Table]:
    """Mark a function that returns or yields rows, the header first.

    Floats are rounded to `digits` significant digits (3 by default) or to decimal `places`. Exact
    values print exactly.
    """
    require_text(caption=caption)
    return lambda function: Table(function, caption, digits, places)
