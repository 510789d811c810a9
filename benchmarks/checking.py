"""Our checker against SymPy's `simplify`, on the same labelled claims, in one run.

A claim file has one JSON object a line: `id`, `holds`, `setup` (Python, run after
`from sympy import *`), `lhs`, `rel`, `rhs` and `given`. Its code is run, so use files you trust.
The exit status is 1 if we accept a false claim or refute a true one.
"""

import argparse
import json
import multiprocessing
import statistics
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

import sympy

import proofnotes

CLAIMS = Path(__file__).parent / "claims"
DEFAULT_FILES = [CLAIMS / "errata.jsonl", CLAIMS / "traps.jsonl"]

Row = dict[str, Any]
Checker = Callable[[sympy.Rel, list[sympy.Basic]], str]


def read_rows(path: Path) -> list[Row]:
    return [json.loads(line) for line in path.read_text("utf-8-sig").splitlines() if line.strip()]


def claim_of(row: Row) -> tuple[sympy.Rel, list[sympy.Basic]]:
    names = dict(vars(sympy))
    exec(row["setup"], names)
    left, right, *given = (eval(text, names) for text in (row["lhs"], row["rhs"], *row["given"]))
    relation = sympy.Rel.ValidRelationOperator[row["rel"]]
    return relation(sympy.S(left), sympy.S(right), evaluate=False), given


def ours(claim: sympy.Rel, given: list[sympy.Basic]) -> str:
    return proofnotes.verify(claim, given).status.value


def simplify(claim: sympy.Rel, _given: list[sympy.Basic]) -> str:
    """The usual idiom. It takes no conditions, and it cannot refute."""
    gap = sympy.simplify(claim.lhs.doit() - claim.rhs.doit())
    if getattr(gap, "is_ZeroMatrix", False) or getattr(gap, "is_zero_matrix", False):
        gap = sympy.S.Zero
    return "proved" if claim.func(gap, 0) == sympy.true else "undecided"


@dataclass(frozen=True)
class Result:
    row: Row
    status: str
    seconds: float

    @property
    def is_right(self) -> bool:
        return self.status in (("proved", "tested") if self.row["holds"] else ("refuted",))

    @property
    def is_wrong(self) -> bool:
        return not self.is_right and self.status in ("proved", "tested", "refuted")


def _answer(checker: Checker, row: Row, pipe: Connection) -> None:
    claim, given = claim_of(row)
    pipe.send("ready")
    start = time.perf_counter()
    try:
        status = checker(claim, given)
    except Exception as error:
        status = f"crashed with {type(error).__name__}"
    pipe.send((status, time.perf_counter() - start))


def timed(checker: Checker, row: Row, limit: float) -> Result:
    """In a forked process, so that no claim gains from another's caches and a hang can be ended."""
    context = multiprocessing.get_context("fork")
    receiver, sender = context.Pipe(duplex=False)
    child = context.Process(target=_answer, args=(checker, row, sender))
    child.start()
    sender.close()
    try:
        receiver.recv()
        status, seconds = receiver.recv() if receiver.poll(limit) else ("timed out", limit)
    except EOFError:
        sys.exit(f"{row.get('id')}: this claim cannot be built, or it ended its process")
    finally:
        child.kill()
        child.join()
    return Result(row, status, seconds)


def table_row(name: str, results: list[Result]) -> str:
    true = [each for each in results if each.row["holds"]]
    false = [each for each in results if not each.row["holds"]]
    seconds = [each.seconds for each in results]
    cells = [
        name,
        f"{sum(each.is_right for each in results)} of {len(results)}",
        f"{sum(each.is_wrong for each in false)} of {len(false)}",
        f"{sum(each.is_wrong for each in true)} of {len(true)}",
        f"{sum(each.status == 'proved' for each in true)} of {len(true)}",
        f"{statistics.median(seconds) * 1000:.0f} ms",
        f"{sum(seconds):.1f} s",
    ]
    return f"| {' | '.join(cells)} |"


def main(arguments: list[str] | None = None) -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path, default=DEFAULT_FILES)
    parser.add_argument("--limit", type=float, default=10, help="seconds allowed for a claim")
    parser.add_argument("--no-peer", action="store_true", help="leave out SymPy, which is slow")
    args = parser.parse_args(arguments)
    rows = [row for path in args.files for row in read_rows(path)]
    checkers = {"proofnotes": ours} | ({} if args.no_peer else {"SymPy `simplify`": simplify})

    x = sympy.Symbol("x", positive=True)
    runs = {}
    for name, checker in checkers.items():
        checker(sympy.Eq(x * (x + 1), x**2 + x, evaluate=False), [])  # imports are not timed
        runs[name] = [timed(checker, row, args.limit) for row in rows]

    for result in runs["proofnotes"]:
        if not result.is_right:
            print(f"{result.row['id']}: labelled {result.row['holds']}, but {result.status}")
    print("| Checker | Right | False accepted | True refuted | True proved | Median | Total |")
    print("|---" * 7 + "|")
    for name, results in runs.items():
        print(table_row(name, results))
    own, *peer = (sum(each.seconds for each in results) for results in runs.values())
    if peer:
        print(f"\nproofnotes takes {own / peer[0]:.1%} of SymPy's time.")
    return int(any(result.is_wrong for result in runs["proofnotes"]))


if __name__ == "__main__":
    sys.exit(main())
