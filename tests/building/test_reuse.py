"""What is kept after an edit to a derivation, and what may not be."""

import re

import pytest
from sympy import Dummy, Function, IndexedBase, MatrixSymbol, Symbol

from benchmarks.building import MODULE
from benchmarks.building import SLOPE as SLOPE_LINE
from proofnotes.building import cache
from proofnotes.building.cache import Cache
from proofnotes.building.computing import compute
from proofnotes.building.known_verdicts import known_verdicts
from proofnotes.building.starting import start_course
from proofnotes.building.structure import structure_digest
from proofnotes.building.workers import Workers
from proofnotes.checker import judge
from proofnotes.checker.verdict import Evidence, Status, Verdict
from proofnotes.errors import ProofnotesError
from proofnotes.formulas import tree
from proofnotes.formulas.python_reader import read_python
from proofnotes.formulas.setting import Graph, Setting
from proofnotes.publishing.settings import load_settings
from tests.building.courses import contents, edit, write

REAL, POSITIVE = Symbol("x", real=True), Symbol("x", positive=True)


def root_of_square(x):
    return read_python("sqrt(x**2) = x", {"x": x})


@pytest.fixture
def judged(monkeypatch):
    """The claims that reach the checker itself."""
    claims, checker = [], judge._judged
    monkeypatch.setattr(judge, "_judged", lambda *both: claims.append(both) or checker(*both))
    return claims


def status(root, claim, *given):
    with known_verdicts(Cache(root)):
        return judge.check(claim, Setting(given)).status


def test_a_verdict_is_remembered_but_not_for_other_conditions(tmp_path, judged):
    positive, above = (read_python(each, {"x": REAL}) for each in ("x > 0", "x > -1"))
    for _ in range(2):
        assert status(tmp_path, root_of_square(POSITIVE)) == "proved"
        assert status(tmp_path, root_of_square(REAL), positive) == "proved"
    assert len(judged) == 2
    assert status(tmp_path, root_of_square(REAL)) == "refuted"
    assert status(tmp_path, root_of_square(REAL), above) == "refuted"


def test_one_judge_never_answers_for_another(tmp_path):
    def lenient(claim, setting):
        return Verdict(Status.PROVED, Evidence())

    with known_verdicts(Cache(tmp_path)):
        judge.MEMORY.get()(root_of_square(REAL), Setting(), lenient)
    assert status(tmp_path, root_of_square(REAL)) == "refuted"


def test_a_verdict_does_not_outlive_the_checker_or_damage(tmp_path, judged, monkeypatch):
    monkeypatch.setattr(cache, "TOOL", write(tmp_path / "tool", {"rule.py": "old"}))
    status(tmp_path, root_of_square(POSITIVE))
    write(tmp_path / "tool", {"rule.py": "newer"})
    status(tmp_path, root_of_square(POSITIVE))
    assert len(judged) == 2
    folder = Cache(tmp_path).folder
    for name, data in contents(folder).items():
        (folder / name).write_bytes(data.replace(b"proved", b"tested"))
    assert status(tmp_path, root_of_square(POSITIVE)) == "proved"
    assert len(judged) == 3


def test_whatever_can_change_a_verdict_changes_the_digest():
    n, a, b = Symbol("n", integer=True), tree.Variable(REAL), tree.Variable(Symbol("y"))
    first, second = Dummy("t"), Dummy("t")
    values = [
        *(REAL, POSITIVE, Symbol("x"), Dummy("x"), IndexedBase("x"), "x", 1, True, "1"),
        *(IndexedBase("x", positive=True), IndexedBase(Symbol("x"), positive=True)),
        *(MatrixSymbol("x", n, 1), MatrixSymbol("x", 1, n), MatrixSymbol("x", Symbol("n"), 1)),
        *(Function("f"), Function("g"), Function("f", positive=True), Function("f")(REAL)),
        *((first, first), (first, second), REAL / 2, REAL / 3, REAL * 0.5),
        *(tree.Sum(a, a), tree.Product(a, a), tree.Relation(a, b), tree.Relation(a, b, "<")),
        *(Setting(), Setting(where_defined=True), Setting(graph=Graph((a, b)))),
        Setting(graph=Graph((a, b), ((a, b),))),
    ]
    assert len(set(map(structure_digest, values)) - {None}) == len(values)
    assert structure_digest((first, REAL)) == structure_digest((second, Symbol("x", real=True)))
    assert structure_digest((REAL, len)) is None


SUMS = """\
from pathlib import Path
from sympy import Symbol
from proofnotes import derivation

x = Symbol("x", real=True)
KEPT = []

@derivation("A square")
def square(d):
    d.start("(x + 1)**2")
    middle = d.equals("(x + 1)*(x + 1)", "a product")
    return d.equals("x**2 + 2*x + 1", "multiply out")

@derivation("Twice")
def twice(d):
    d.start("x + x")
    return d.equals("2*x", "collect")

def lemma():
    @derivation("A lemma")
    def made(d):
        d.start("x*x")
        d.equals("x**2", "a power")
    return made
"""
USER = """\
import inspect
from derivations import sums
result = sums.square()
print("RAN", flush=True)
"""
MIDDLE = ("(x + 1)*(x + 1)", "(1 + x)*(1 + x)")


@pytest.fixture
def computed(small, capfd):
    """Gives the materials, and whether the module that uses the square had to run."""

    def run():
        with Workers(1) as workers:
            outcome = compute(load_settings(small), Cache(small), workers, reports=True)
        return outcome.materials, "RAN" in capfd.readouterr().out

    write(small, {"derivations/sums.py": SUMS, "report/user.py": USER})
    return run


@pytest.mark.parametrize(
    ("old", "new", "runs"),
    [
        (*MIDDLE, False),
        (
            "    middle =",
            '    d.equals("(1 + x)**2", "new")\n    middle =',
            False,
        ),
        ('"2*x", "collect"', '"x*2", "collect"', False),
        ("x**2 + 2*x + 1", "1 + 2*x + x**2", True),
        ("real=True", "positive=True", True),
        ('("A square")', '("A square", given=["x > 1"])', True),
        ("    middle =", "    KEPT.append(x)\n    middle =", True),
    ],
)
def test_a_module_runs_again_only_if_what_it_took_has_changed(small, computed, old, new, runs):
    computed()
    edit(small / "derivations/sums.py", old, new)
    materials, ran = computed()
    assert ran is runs
    assert computed() == (materials, False)


@pytest.mark.parametrize(
    "use",
    [
        "shown = inspect.getsource(sums).count('1 + x')",
        "shown = sums.square.record().lines[0].right.text.count('1 + x')",
        "shown = sums.KEPT[0]",
    ],
)
def test_a_module_that_can_see_a_middle_line_follows_it(small, computed, use):
    edit(small / "report/user.py", "print(", f"{use}\nprint(")
    if "KEPT" in use:
        edit(small / "derivations/sums.py", '"a product")', '"a product"); KEPT.append(middle)')
    before, _ = computed()
    edit(small / "derivations/sums.py", *MIDDLE)
    assert computed()[0]["user.shown"] != before["user.shown"]


SLOPE = """
@derivation("A slope")
def slope(d):
    f = d.define("f", "sin(x)**2", "a wave", of=x)
    d.start("Derivative(f, x)")
    d.equals("2*sin(x)*cos(x)", "chain rule")
    return f
"""
PUPIL = """\
from derivations.sums import slope, x
from proofnotes import derivation, differentiate

@derivation("Thrice")
def thrice(d):
    d.use(slope)
    d.start("Derivative(3*f, x)")
    return d.apply(differentiate, "by the slope above")
"""


def test_a_slope_matters_only_to_a_derivation_that_learns_it(small, computed):
    write(small, {"derivations/sums.py": SUMS + SLOPE, "derivations/pupil.py": PUPIL})
    edit(small / "report/user.py", "square", "slope")
    before, _ = computed()
    edit(small / "derivations/sums.py", "2*sin(x)*cos(x)", "sin(2*x)")
    after, ran = computed()
    assert not ran and after["pupil.thrice"] != before["pupil.thrice"]


def test_line_numbers_in_another_module_stay_right(small, computed):
    write(small, {"derivations/more.py": "from derivations.sums import lemma\nmade = lemma()"})
    before = computed()[0]["sums.made"].source.line
    edit(small / "derivations/sums.py", "    middle =", "\n    middle =")
    assert computed()[0]["sums.made"].source.line == before + 1


def test_a_file_that_an_edit_begins_to_read_is_followed_by_importers_too(small, computed):
    computed()
    write(small, {"form": "x**2 + 2*x + 1"})
    edit(small / "derivations/sums.py", '"x**2 + 2*x + 1"', 'Path("form").read_text()')
    before, ran = computed()
    write(small, {"form": "1 + 2*x + x**2"})
    assert not ran and computed()[0]["user.result"] != before["user.result"]


def test_the_benchmarks_edit_reaches_no_figure(tmp_path, capsys):
    start_course(course := tmp_path / "course")
    module = course / MODULE
    for _ in range(2):
        module.write_text(re.sub(SLOPE_LINE, "1*", module.read_text("utf-8")), "utf-8")
        capsys.readouterr()
        with Workers() as workers:
            compute(load_settings(course), Cache(course), workers, reports=True)
    assert capsys.readouterr().err == "Checking derivations (1 to do)\n"


def test_a_wrong_middle_line_is_found_though_the_result_stands(small, computed):
    computed()
    edit(small / "derivations/sums.py", "(x + 1)*(x + 1)", "(x + 1)*(x + 2)")
    for _ in range(2):
        with pytest.raises(ProofnotesError, match="Found 2 problems"):
            computed()
