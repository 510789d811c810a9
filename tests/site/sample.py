"""Hand-made materials with one of everything, and a plain way to run a plan."""

from dataclasses import replace
from fractions import Fraction
from functools import cache
from pathlib import Path

import numpy as np
import sympy

from proofnotes.checker.verdict import Status
from proofnotes.deriving.distributions import Beta, Binomial
from proofnotes.deriving.records import (
    CounterexampleRecord,
    DerivationRecord,
    Kind,
    LineRecord,
    Printed,
)
from proofnotes.errors import Source
from proofnotes.publishing.materials import CrosscheckRecord, FigureRecord, TableRecord, ValueRecord
from proofnotes.publishing.pages.filling import fill
from proofnotes.publishing.settings import load_settings
from proofnotes.publishing.site.planning import plan
from proofnotes.report.explorers import explorer

COURSE = Path(__file__).with_name("course")
AWKWARD = 'a < b & c # $d$ _e_ 5% \\f "g" </script> *h*'
MARKER = "zebrafish"
HERE = Source("derivations/coin.py", 12)

DESIGN = np.array([[1, 0], [1, 1], [1, 2], [1, 3]])
TARGETS = np.array([1, 3, 2, 5])
DRAWS = np.random.default_rng(0).beta(8, 4, 500)


def tex(latex):
    return latex and Printed(latex, latex, latex)


def line(left, right, reason="algebra", relation="=", **fields):
    usual = {
        "kind": Kind.STEP,
        "status": Status.PROVED,
        "continues": False,
        "source": HERE,
        "evidence": "Proved by: cancelling. A search found no counterexample at 40 points.",
    }
    sides = {"left": tex(left), "relation": tex(relation), "right": tex(right)}
    return LineRecord(**sides, reason=reason, **usual | fields)


def derivation(name, title, *lines, conditions=(), **fields):
    return DerivationRecord(name, title, HERE, tuple(map(tex, conditions)), lines, **fields)


def picture(words):
    svg = (
        '<svg xmlns="http://www.w3.org/2000/svg" width="400pt" height="100pt"><text x="20" y="50" '
    )
    light, dark = (f'{svg}fill="{ink}">{words}</text></svg>'.encode() for ink in ("#000", "#fff"))
    return FigureRecord(AWKWARD, AWKWARD, light, dark)


def pitfall(example):
    return line("(a + b)^2", "a^2 + b^2", "square each term", kind=Kind.PITFALL,
                status=Status.REFUTED, counterexample=example)  # fmt: skip


def records():
    slope = r"\frac{d \ell}{d \lambda}"
    long = " + ".join(rf"\frac{{x_{k}^2}}{{2 \sigma^2}}" for k in range(9))
    derivations = [
        derivation(
            "coin.mle",
            "Maximum likelihood for a coin",
            line(r"\ell(\lambda)", r"\log p(m \mid N, \lambda)", "the log-likelihood",
                 ":=", kind=Kind.DEFINITION, status=None),
            line(slope, r"\frac{\textcolor{blue}{m}}{\lambda} - \frac{t}{1 - \lambda}", AWKWARD),
            line(slope, r"\frac{m - N \lambda}{\lambda (1 - \lambda)}", "common denominator",
                 continues=True, label="eq-score"),
            conditions=["0 < m < N", r"0 < \lambda < 1"],
            result=tex(r"\frac{m}{N}"),
            statement=tex(r"\hat\lambda = \frac{m}{N}"),
        ),
        derivation(
            "coin.long",
            AWKWARD,
            line(long, rf"\frac{{{long}}}{{1}}", "too wide for a phone", status=Status.TESTED),
            line(None, "x > 0", "a cited theorem", None, kind=Kind.ASSUMED, status=None),
        ),
        derivation("coin.built", "Built on others", line("a", "a"), uses=("coin.long",)),
        derivation(
            "coin.slips",
            "Three slips",
            pitfall(CounterexampleRecord(((tex("a = 1"), tex("b = 1")),), "4", "2", "off by 2")),
            pitfall(CounterexampleRecord(((tex("a = 1"),), (tex("a = 2"),)), "2", "9/5")),
            pitfall(CounterexampleRecord((), "1/2", "1/4", None, (tex("a"), tex("b")),
                                         (("0", "0", "1/2"), ("1", "1", "1/2")))),
        ),
        derivation(f"coin.{MARKER}", MARKER, line(MARKER, MARKER, MARKER, label="eq-secret"),
                   statement=tex(MARKER), uses=(f"coin.{MARKER}_lemma",)),
        derivation(f"coin.{MARKER}_lemma", MARKER, line(MARKER, MARKER, MARKER)),
    ]  # fmt: skip
    return {
        **{each.name: each for each in derivations},
        "coin.mean": ValueRecord(tex(r"\frac{154}{505}"), Fraction(154, 505)),
        "coin.counts": TableRecord(AWKWARD, (AWKWARD, tex("m")), (("few", "3"), ("many", "300"))),
        "coin.peak": picture("a peak"),
        "coin.secret_picture": picture(MARKER),
        "coin.grid": CrosscheckRecord("coin.mle", "The MLE", "a grid", 0.7, 0.70001, 1e-3, HERE),
        "coin.secret_check": CrosscheckRecord(f"coin.{MARKER}", MARKER, MARKER, 1, 1, 1e-3, HERE),
    }


x = sympy.Symbol("x", real=True)
a, b = sympy.symbols("a b", positive=True)
N, m, u, t, T, i, d = sympy.symbols("N m u t T i d", integer=True)


@explorer(caption="From prior to posterior.", alt=AWKWARD)
def updating(plot):
    plot.x(x, 0, 1, label="bias")
    plot.y(label="density")
    plot.slider(a, 1, 1000, start=301, log=True, label="prior heads", colour="blue")
    plot.slider(N, 0, 1000, start=10, label="tosses", play=True)
    plot.let({m: sympy.floor(7 * N / 10), b: 699})
    plot.curve(Beta(a, b), AWKWARD, dashed=True)
    plot.curve(x**m * (1 - x) ** (N - m), "likelihood", normalise=True)
    plot.curve(Beta(a + m, b + N - m).density(x), "posterior", fill=True)
    plot.vertical(m / N, "MLE")
    plot.readout((a + m) / (a + b + N), "mean")


@explorer(caption="Urns.", alt="Bars.")
def urns(plot):
    plot.x(u, 0, 10, label="urn")
    plot.y(label="probability", limits=(0, 1))
    plot.slider(m, 0, 10, start=3, label="black balls")
    evidence = sympy.Sum((i / 10) ** m * (1 - i / 10) ** (10 - m), (i, 0, 10))
    plot.bars((u / 10) ** m * (1 - u / 10) ** (10 - m) / evidence, "posterior")
    plot.bars(Binomial(10, u / 10).density(m), "likelihood", normalise=True)


@explorer(caption="Ridge.", alt="A band.")
def ridge(plot):
    X, y, new = (sympy.MatrixSymbol(*each) for each in (("X", N, d), ("y", N, 1), ("z", d, 1)))
    inverse = (X.T * X + a * sympy.Identity(d)).inv()
    mean, spread = sympy.Trace(new.T * inverse * X.T * y), sympy.Trace(new.T * inverse * new)
    plot.x(x, -1, 4, label="input")
    plot.y(label="output")
    plot.slider(a, 0.01, 100, start=0.25, log=True, label="penalty")
    plot.let({X: DESIGN, y: TARGETS, new: [1, x]})
    plot.band(mean - sympy.sqrt(spread), mean + sympy.sqrt(spread), "band", colour="purple")
    plot.curve(mean, "mean", colour="purple")
    plot.points(DESIGN[:, 1], TARGETS, "data")


@explorer(caption="Monte Carlo error.", alt="A falling line.")
def sampling(plot):
    g = sympy.IndexedBase("g")
    plot.x(t, 1, 500, label="samples", log=True)
    plot.y(label="error", log=True)
    plot.slider(T, 1, 500, start=200, label="samples so far")
    plot.let({g: DRAWS})
    plot.curve(abs(sympy.Sum(g[i], (i, 1, t)) / t - sympy.Rational(2, 3)), "error", until=T)


@cache
def materials():
    explorers = (updating, urns, ridge, sampling)
    return records() | {f"live.{each.function.__name__}": each.record() for each in explorers}


def planned(root, materials, toolchain, **changes):
    settings = replace(load_settings(root), formats=("html",), **changes)
    notes = fill(settings, materials)
    return notes, plan(notes, settings, toolchain)


def run(jobs, folder, toolchain):
    """Each job's outputs, running together the jobs that may be."""
    batches = {}
    for job in jobs:
        batches.setdefault(job.batch or job.name, []).append(job)
    outputs = {}
    for number, batch in enumerate(batches.values()):
        work = folder / str(number)
        for job in batch:
            write(work, job.files)
        made = batch[0].run(batch, work, toolchain)
        outputs |= {job.name: files for job, files in zip(batch, made, strict=True)}
    return [outputs[job.name] for job in jobs]


def write(folder, files):
    for path, content in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder
