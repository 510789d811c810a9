"""A derivation written in plain LaTeX on a course's page.

Nothing is taken for granted here, so that a published mark means the same everywhere: each symbol
is declared, each sum has its limits, and a formula with two readings is refused.
"""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from proofnotes.deriving import lines
from proofnotes.deriving.checking import record_lines
from proofnotes.deriving.conditions import declared_domains, printed_conditions
from proofnotes.deriving.records import DerivationRecord, Kind
from proofnotes.errors import FormulaError, ProofnotesError, Source
from proofnotes.formulas import tree
from proofnotes.formulas.latex import items, statements
from proofnotes.formulas.latex.macros import USUAL_MACROS, read_definitions
from proofnotes.formulas.latex.reader import only_reading, read_items
from proofnotes.formulas.printing import printed
from proofnotes.formulas.tree import Node
from proofnotes.proofreading.annotations import Annotations
from proofnotes.proofreading.cases import read_side
from proofnotes.proofreading.chains import Chain, Side, all_chains
from proofnotes.proofreading.declared import DeclaredNames
from proofnotes.proofreading.documents.events import Annotation
from proofnotes.proofreading.documents.scanning import scan
from proofnotes.proofreading.memory import Memory


def read_block(
    text: str, source: Source, *, name: str = "", title: str = "", macros: str = ""
) -> DerivationRecord:
    """Check the rows of a block that starts at `source`, with the course's `macros` in force.

    A line that fails is recorded as such. One that cannot be read raises `ProofnotesError`.
    """
    block = _Block(text, source, macros)
    written = list(block.written())
    if not written:
        raise FormulaError("this derivation has no lines; write rows such as a &= b", source)
    whole = block.whole
    given = written[0].setting.given
    return DerivationRecord(
        name,
        title,
        source,
        printed_conditions(given),
        record_lines(written),
        result=printed(whole.right) if whole else None,
        statement=printed(whole) if whole else None,
        domains=declared_domains(tree.And(tuple(line.claim for line in written)), given),
    )


class _Block:
    def __init__(self, text: str, source: Source, macros: str) -> None:
        self.source = source
        self.memory = Memory()
        self.whole: tree.Link | None = None
        known = {**USUAL_MACROS, **read_definitions(f"{macros}\n{text}")}
        annotations = Annotations(self.memory)
        for event in scan(text, tex=True):
            if isinstance(event, Annotation):
                with self._at(event.line):
                    if (
                        annotations.carry_out(event.text, known, source)
                        or self.memory.definitions
                        or annotations.respellings
                    ):
                        raise FormulaError(
                            "a comment here can only declare symbols, since readers do not see it; "
                            "write a definition as a row"
                        )
        with self._at(1):
            self.chains = all_chains(read_items(text.replace("$$", ""), known))
        self.sketches = {
            id(side): self._sketch(side) for chain in self.chains for side in chain.sides
        }
        with self._at(1):
            self.names = DeclaredNames(self.memory.declarations, list(self.sketches.values()))

    @contextmanager
    def _at(self, line: int) -> Iterator[None]:
        try:
            yield
        except ProofnotesError as error:
            raise type(error)(error.message, self._place(line)) from None

    def _place(self, line: int) -> Source:
        return replace(self.source, line=self.source.line + line - 1)

    def _sketch(self, side: Side) -> Node:
        usage = replace(self.memory.declarations.usage(), declared=True)
        with self._at(side.first_line):
            if side.pieced:
                raise FormulaError(r"a side runs over two rows; end the first with + or \times")
            return only_reading(lambda choices: read_side(side, usage, choices, "line"))

    def written(self) -> Iterator[lines.Line]:
        premise: Node | None = None
        for chain, following in zip(self.chains, [*self.chains[1:], None], strict=False):
            with self._at(chain.sides[0].first_line):
                if len(chain.sides) < 2 or chain.aside:
                    raise FormulaError(
                        r"a row holds one relation, and then at most && \text{a reason}"
                    )
                if not (chain.follows or (following and following.follows)):
                    premise = None
                elif len(chain.sides) > 2 or (chain.follows and premise is None):
                    raise FormulaError("an implication joins two single equations or inequalities")
                else:
                    earlier, premise = premise, self._link(chain, 1)
                    if chain.follows and earlier:
                        joined = tree.Equivalent if chain.follows == r"\iff" else tree.Implies
                        continues = bool(self.chains[self.chains.index(chain) - 1].follows)
                        yield self._line(
                            Kind.STEP, joined(earlier, premise), chain.sides[1], continues
                        )
                    self.whole = None
            if premise is None:
                yield from self._steps(chain)

    def _steps(self, chain: Chain) -> Iterator[lines.Line]:
        so_far: lines.Chain | None = None
        for number, side in enumerate(chain.sides[1:], 1):
            with self._at(side.first_line):
                head, body = (
                    self.sketches[id(each)] for each in chain.sides[number - 1 : number + 1]
                )
                defined = (
                    self.names.define(head, body)
                    if number == 1 and side.sign in ("=", ":=")
                    else None
                )
                if side.sign == ":=" and not defined:
                    raise FormulaError("only a name that is new, and not declared, can be defined")
                link = defined or self._link(chain, number)
                so_far = so_far or lines.Chain(link.left)
                shown = so_far.shown(link)
                so_far = so_far.extended(link)
                line = self._line(Kind.DEFINITION if defined else Kind.STEP, link, side, number > 1)
            yield replace(line, shown=shown if shown != link else None)
            self.whole = so_far.whole

    def _link(self, chain: Chain, number: int) -> tree.Link:
        left, right = (self.sketches[id(each)] for each in chain.sides[number - 1 : number + 1])
        link = statements.link(left, chain.sides[number].sign, right)
        if isinstance(link, tree.Rounded) and not link.digits:
            raise FormulaError(r"only a number can follow \approx")
        return self.names.link(link, self.sketches[id(chain.sides[0])])

    def _line(self, kind: Kind, claim: Node, side: Side, continues: bool) -> lines.Line:
        place = self._place(side.first_line)
        return lines.Line(
            kind, claim, self.names.setting, _reason(side), place, continues, side.label
        )


def _reason(side: Side) -> str:
    words = [each for each in items.flattened(side.remarks) if each.kind is not items.Kind.GROUP]
    if any(each.kind not in (items.Kind.TEXT, items.Kind.REMARK) for each in words):
        raise FormulaError(r'a reason goes in \text{...}, and a condition in a "% check:" comment')
    text = re.sub(r"\\([%&#_${}])", r"\1", " ".join(each.text.strip() for each in words))
    return text[1:-1] if re.fullmatch(r"\([^()]*\)", text) else text
