"""The generated JavaScript, run by Quarto's engine, against SymPy at 30 digits."""

import json
import subprocess

import pytest
import sympy
from sympy import Rational, Sum

from proofnotes.errors import ProofnotesError, UnsupportedError
from proofnotes.formulas.from_sympy import from_sympy
from proofnotes.formulas.javascript import FUNCTIONS, javascript
from proofnotes.formulas.tree import Variable
from proofnotes.publishing.site.assets import asset
from proofnotes.report.explorers import explorer

x, a, b = sympy.symbols("x a b", real=True)
i, j, n = sympy.symbols("i j n", integer=True)
NAMES = {Variable(each): str(each) for each in (x, a, b, n)}
POINTS = [
    {x: Rational(3, 10), a: 301, b: 699, n: 40},
    {x: Rational(1, 64), a: Rational(1, 100), b: Rational(5, 2), n: 0},
    {x: Rational(7, 8), a: 3, b: 12, n: 5},
]
ONE_ARGUMENT = """exp log sqrt sin cos tan asin acos atan sinh cosh tanh asinh atanh Abs sign floor
    ceiling Heaviside factorial gamma loggamma erf erfc"""
A = sympy.ImmutableMatrix([[0, x, 2], [a, 1, 0], [1, b, x]])
COLUMN = sympy.ImmutableMatrix([1, x, 3])
TOTAL_PROBABILITY = Sum(sympy.binomial(50 * n, i) * x**i * (1 - x) ** (50 * n - i), (i, 0, 50 * n))
EXPRESSIONS = [
    *(getattr(sympy, name)(x) for name in ONE_ARGUMENT.split()),
    *(getattr(sympy, name)(a, b) for name in ("atan2", "Mod", "Max", "Min", "KroneckerDelta")),
    *(sympy.erf(-3 * x), sympy.erfc(9 * x), sympy.erfc(-x), sympy.acosh(b), sympy.gamma(-x)),
    *(sympy.polygamma(0, a), sympy.polygamma(1, b), sympy.polygamma(3, x)),
    *(sympy.RisingFactorial(x, n), sympy.FallingFactorial(x, n), sympy.binomial(n, 3)),
    sympy.binomial(x, n),
    sympy.lowergamma(a, b) / sympy.gamma(a),
    sympy.uppergamma(a, b) / sympy.gamma(a),
    sympy.betainc(b, 2, 0, x),
    sympy.functions.special.beta_functions.betainc_regularized(a, b, x, 1),
    x ** (a - 1) * (1 - x) ** (b - 1) / sympy.beta(a, b),
    x ** (10 * a) * (1 - x) ** (10 * b) / sympy.beta(10 * a, 10 * b),
    sympy.log(sympy.exp(10 * a) + sympy.exp(10 * b)),
    TOTAL_PROBABILITY,
    Sum(Sum(x**j, (j, 0, i)), (i, 1, n)) * sympy.Product(x - i, (i, 1, 3)),
    (-b) ** n + (x - 1) ** 3 + Rational(10**400 + 1, 3) / (b * 10**400),
    sympy.Piecewise((1, (x < 0.1) | (a > 100)), (x, True)),
    sympy.Determinant(A),
    sympy.Trace(sympy.MatMul(COLUMN.T, sympy.Inverse(A), COLUMN)),
    sympy.Trace(sympy.MatAdd(sympy.MatPow(A, -2), sympy.MatMul(x, sympy.Transpose(A)))),
]


def exact(expression, point):
    return 1 if expression == TOTAL_PROBABILITY else float(expression.subs(point).doit().evalf(30))


def test_values_agree_with_sympy(toolchain, tmp_path):
    codes = [javascript(from_sympy(each), NAMES) for each in EXPRESSIONS]
    assert not [name for name in FUNCTIONS - {"sqrt"} if f"M.{name}(" not in "".join(codes)]
    points = json.dumps([{str(k): float(v) for k, v in each.items()} for each in POINTS])
    program = b"\n".join(map(asset, ("numbers.js", "special.js", "matrices.js"))).decode() + (
        "const [M, L] = [proofnotes.numbers, proofnotes.matrices];"
        f"console.log(JSON.stringify({points}.map(v => [{', '.join(codes)}].map(M.float))));"
    )
    (tmp_path / "run.js").write_text(program, encoding="utf-8")
    command = [toolchain.quarto.program("deno"), "run", "--no-config", tmp_path / "run.js"]
    for point, values in zip(POINTS, json.loads(subprocess.check_output(command)), strict=True):
        for expression, value in zip(EXPRESSIONS, values, strict=True):
            wanted = pytest.approx(exact(expression, point), rel=1e-10, abs=1e-300)
            assert value == wanted, (expression, point)


@pytest.mark.parametrize(
    "expression", [sympy.Integral(x, (x, 0, a)), Sum(x**i, (i, 0, sympy.oo)), sympy.zeta(x)]
)
def test_what_has_no_closed_form_is_refused(expression):
    with pytest.raises(UnsupportedError, match=type(expression).__name__):
        javascript(from_sympy(expression), NAMES)


@pytest.mark.parametrize(
    ("more", "words"),
    [
        (lambda plot: plot.curve(a * x + b), "Nothing sets b"),
        (lambda plot: plot.readout(a * x, "slope"), "runs along the axis"),
        (lambda plot: plot.curve(sympy.log(-a)), "no value anywhere"),
        (lambda plot: plot.curve(x, colour="mauve"), "no colour"),
        (lambda plot: plot.slider(b, 0, 1, start=1, label="b", log=True), "log scale"),
        (lambda plot: plot.slider(b, 0, 1, start=2, label="b"), "outside"),
        (lambda plot: (plot.let({a: 1}), plot.curve(x)), "set twice"),
        (lambda plot: None, "something to draw"),
    ],
)
def test_a_faulty_explorer_is_explained(more, words):
    @explorer(caption="A line.", alt="A line.")
    def faulty(plot):
        plot.x(x, 0, 1, label="x")
        plot.y(label="y")
        plot.slider(a, 1, 2, start=1, label="slope")
        more(plot)

    with pytest.raises(ProofnotesError, match=words):
        faulty.record()
