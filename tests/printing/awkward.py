"""Hand-made records for the course in this folder, and a plain way to run its jobs."""

import tempfile
from dataclasses import replace
from pathlib import Path

from proofnotes.checker.verdict import Status
from proofnotes.deriving.records import (
    CounterexampleRecord,
    DerivationRecord,
    Kind,
    LineRecord,
    Printed,
)
from proofnotes.errors import Source
from proofnotes.publishing.jobs import merged
from proofnotes.publishing.materials import CrosscheckRecord, FigureRecord, TableRecord
from proofnotes.publishing.pages.filling import fill
from proofnotes.publishing.settings import load_settings
from proofnotes.publishing.toolchain import find_toolchain

COURSE = Path(__file__).parent / "course"
SIGNS = '< & # $ _ % \\ " λ σ² *a* @b `c` [d] // <i>'
SOURCE = Source("derivations/coin.py", 1)
PLOT = (
    b'<svg xmlns="http://www.w3.org/2000/svg" width="460pt" height="260pt" viewBox="0 0 46 26">'
    b'<path d="M1 25 Q23 -20 45 25" fill="none" stroke="#9c4a9e" stroke-width="0.2"/></svg>'
)


def formula(latex, spoken="some words"):
    return Printed(latex, spoken, latex)


def line(left, right, reason, **rest):
    fields = {"kind": Kind.STEP, "status": Status.PROVED} | rest
    return LineRecord(
        left=formula(left or "x", "the left side"),
        relation=formula("=", "equals"),
        right=right if isinstance(right, Printed) else formula(right),
        continues=not left,
        reason=reason,
        source=SOURCE,
        **fields,
    )


def derivation(name, title, *lines, **rest):
    return DerivationRecord(f"coin.{name}", title, SOURCE, (formula("0 < m < N"),), lines, **rest)


def terms(letter, count):
    return " + ".join(rf"\frac{{{letter}_{{{i}}}}}{{2}}" for i in range(count))


def materials():
    slip = CounterexampleRecord(((formula("N = 2"), formula("m = 1")),), "1/4", "1/2", "off by 2")
    gammas = r"\,".join(rf"\Gamma\left(a_{{{i}}} + m\right)" for i in range(12))
    derivations = [
        derivation(
            "mle",
            "Maximum likelihood",
            line(r"\ell", r"m \log \lambda", "a name", kind=Kind.DEFINITION, status=None),
            line(
                r"\frac{d\ell}{d\lambda}", r"\frac{m}{\lambda} - \frac{N-m}{1-\lambda}", "log rules"
            ),
            line(
                None,
                formula(r"\frac{\textcolor{green}{m - N\lambda}}{\lambda(1-\lambda)}", "the score"),
                "common denominator",
                label="eq-score",
                status=Status.TESTED,
            ),
            result=formula(r"\frac{m}{N}", "m over N"),
            statement=formula(r"\hat\lambda = \frac{m}{N}", "lambda hat equals m over N"),
        ),
        derivation(
            "awkward",
            f"Title {SIGNS}",
            line("a", "b", f"Reason {SIGNS}", kind=Kind.ASSUMED, status=None),
            line(None, "c", "a reason that goes on " * 9),
        ),
        derivation(
            "wide",
            "Wide lines",
            line(terms("l", 9), terms("r", 9), "both sides are wide"),
            line(None, terms("s", 30), "this must be broken", label="eq-broken"),
            line(None, rf"\textcolor{{blue}}{{\exp\left({terms('e', 22)}\right)}}", "in brackets"),
            line(None, gammas, "a product"),
            line(None, rf"\frac{{{terms('f', 24)}}}{{3}}", "this must be fitted"),
            line(terms("w", 25), "0", "a wide left side"),
            statement=formula(f"S = {terms('s', 30)}"),
        ),
        derivation(
            "long",
            "Many lines",
            line("T", terms("t", 2), "start"),
            *(line(None, terms("t", 2 + i % 5), f"move {i}") for i in range(28)),
        ),
        derivation(
            "slip",
            "A pitfall",
            line(
                "p", "q", "tempting", kind=Kind.PITFALL, status=Status.REFUTED, counterexample=slip
            ),
        ),
    ]
    wide_row = tuple(
        formula(rf"\frac{{\alpha + m_{{{i}}}}}{{\alpha + \beta + N}}") for i in range(9)
    )
    return {each.name: each for each in derivations} | {
        "coin.plot": FigureRecord(f"Caption {SIGNS}", "An arch", PLOT, PLOT),
        "coin.counts": TableRecord("Counts", ("Prior", formula("m")), ((f"Cell {SIGNS}", "3"),)),
        "coin.broad": TableRecord("Broad", tuple(f"Column {i}" for i in range(9)), (wide_row,) * 2),
        "coin.tall": TableRecord(
            "Tall", ("Name", "n"), tuple((f"row {i}", str(i)) for i in range(45))
        ),
        "coin.check": CrosscheckRecord("coin.mle", "The MLE", "a grid", 0.7, 0.7, 1e-6, SOURCE),
    }


def publish(planning, root, **changes):
    """The files that a format's `planning` module publishes for the course at `root`."""
    settings, toolchain = replace(load_settings(root), **changes), find_toolchain()
    plan = planning.plan(fill(settings, materials()), settings, toolchain)
    outputs = {}
    for job in plan.jobs:
        job = replace(job, files=merged([job.files, *(outputs[name] for name in job.needs)]))
        with tempfile.TemporaryDirectory() as folder:
            write(job.files, Path(folder))
            [outputs[job.name]] = job.run([job], Path(folder), toolchain)
    return plan.assemble(list(outputs.values()))


def write(files, folder):
    for path, content in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(content)
