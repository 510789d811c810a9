import pytest
import sympy

from proofnotes import Normal
from proofnotes.errors import FormulaError, ShapeError
from proofnotes.formulas import tree
from proofnotes.formulas.printing import printed
from proofnotes.formulas.python_reader import read_python

N, m, i, J = sympy.symbols("N m i J", integer=True)
a, b, lam = sympy.symbols("a b lambda")
NAMES = {
    **{"N": N, "m": m, "i": i, "J": J, "a": a, "b": b, "lam": lam},
    "x": sympy.IndexedBase("x"),
    "X": sympy.MatrixSymbol("X", N, J),
    "w": sympy.MatrixSymbol("w", J, 1),
    "g": sympy.Function("g"),
    "beta": sympy.Symbol("beta"),
}


@pytest.mark.parametrize(
    ("text", "latex"),
    [
        ("m - N*lam", r"m - N \lambda"),
        ("(m + a)/2", r"\frac{m + a}{2}"),
        ("m/m", r"\frac{m}{m}"),
        ("(m + a) + (N - m)", "(m + a) + (N - m)"),
        ("a - (b - m)", "a - (b - m)"),
        ("-a*b", "-a b"),
        ("(-a)*b", "(-a) b"),
        ("a*-b", "a (-b)"),
        ("-a**2", "-a^{2}"),
        ("1 + b*a^2", "1 + b a^{2}"),
        ("(-a)**2", "(-a)^{2}"),
        ("(a**b)**m", "(a^{b})^{m}"),
        ("a**(N/2)", "a^{N/2}"),
        ("a*2", r"a \cdot 2"),
        ("2*(1/3)", r"2 \cdot \frac{1}{3}"),
        ("0.50", "0.50"),
        ("1.5e-3", r"1.5 \times 10^{-3}"),
        ("log(a)*b", r"\log(a) b"),
        ("b*log(a)", r"b \log a"),
        ("log(a)**2", r"(\log a)^{2}"),
        ("exp(a)**2", "(e^{a})^{2}"),
        ("factorial(N - m)", "(N - m)!"),
        ("beta*beta(a, b)", r"\beta \mathrm{B}(a, b)"),
        ("Sum(x[i] + a, (i, 1, N))", r"\sum_{i=1}^{N} (x_{i} + a)"),
        ("Sum(x[i], (i, 1, N))*a", r"\left( \sum_{i=1}^{N} x_{i} \right) a"),
        ("Sum(x[i], (i, 1, N))**2", r"\left( \sum_{i=1}^{N} x_{i} \right)^{2}"),
        ("Derivative(g(a), a)", "g'(a)"),
        ("Derivative(g(a), a)**2", "g'(a)^{2}"),
        ("Subs(Derivative(g(a), a, 2), a, b)", "g''(b)"),
        ("sin(a)**2", r"\sin^{2} a"),
        ("sin(a)**2*b", r"\sin^{2}(a) b"),
        ("sin(a)**-1", r"(\sin a)^{-1}"),
        ("sin(a)*cos(a)", r"\sin(a) \cos(a)"),
        ("log(binomial(N, m))", r"\log \binom{N}{m}"),
        ("a*a**m", r"a \cdot a^{m}"),
        ("E[a/2 | m]", r"\mathbb{E}\left[ \frac{a}{2} \;\middle|\; m \right]"),
        ("a + labelled(-b, 'cost')", r"a + \underbrace{(-b)}_{\text{cost}}"),
        ("Derivative(a*b, a)", r"\frac{d}{da} [a b]"),
        ("(X.T*X).inv()", r"(\mathbf{X}^{\top} \mathbf{X})^{-1}"),
        (
            "Derivative(w.T*w, w, 2) + X.T*X",
            r"\nabla_{\mathbf{w}}^{2} [\mathbf{w}^{\top} \mathbf{w}] + "
            r"\mathbf{X}^{\top} \mathbf{X}",
        ),
        ("(X*w)[i]", r"(\mathbf{X} \mathbf{w})_{i}"),
        ("p(x[i] = 1 | lam, m)", r"p(x_{i} = 1 \mid \lambda, m)"),
        ("E[lam | m]", r"\mathbb{E}[\lambda \mid m]"),
        ("0 < lam <= 1", r"0 < \lambda \leq 1"),
        ("coloured(a, 'green')", r"\textcolor{green}{a}"),
        ("labelled(a, '50% & $_')", r"\underbrace{a}_{\text{50\% \& \$\_}}"),
    ],
)
def test_a_stated_formula_prints_as_written(text, latex):
    assert printed(read_python(text, NAMES)).latex == latex


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ("lamm + 1", "did you mean lam"),
        ("2 a", r"\* for each product"),
        ("a(b + 1)", r"a\*\(\.\.\.\)"),
        ("a[1]", "IndexedBase"),
        ("log()", "does not take 0 arguments"),
        ("Sum(a, (i, 1))", r"\(symbol, lower, upper\)"),
        ("Max(a | b)", "a bar"),
        ("coloured(a, 'pink')", "not one of the colours"),
        ("[a for a in b]", "not part of the formula language"),
        ("-" * 70 + "a", "nests more than"),
        ("a + " * 2000 + "a", "5000 characters"),
    ],
)
def test_an_unreadable_formula_says_what_to_do(text, advice):
    with pytest.raises(FormulaError, match=advice):
        read_python(text, NAMES)


def test_shapes_that_do_not_fit_are_named():
    with pytest.raises(ShapeError, match="N by J and N by J"):
        read_python("trace(X*X)", NAMES)


def test_a_long_sum_is_not_deep():
    assert len(read_python(" + ".join(["a"] * 500), NAMES).terms) == 500


def test_a_decimal_is_exact():
    assert read_python("0.1", NAMES).value * 10 == 1


def test_sympys_own_functions_do_not_evaluate():
    assert read_python("log(1)", {"log": sympy.log}) == tree.Call("log", (tree.number(1),))


def test_speech_and_text():
    shown = printed(read_python("(m + a)/N**2", NAMES))
    assert shown.spoken == "open bracket m plus a close bracket over capital N squared"
    assert shown.text == "(m + a)/N²"


def test_speech_names_densities_and_closes_powers():
    names = NAMES | {"Normal": Normal, "Sigma": sympy.Symbol("Sigma")}
    spoken = printed(read_python("lam**m * Normal(a, Sigma).density(b)", names)).spoken
    assert spoken == (
        "lambda raised to the m power times normal of open bracket b given a, capital Sigma "
        "close bracket"
    )


def test_deep_nesting_is_read_at_once():
    assert printed(read_python("log(" * 50 + "a" + ")" * 50, NAMES)).text.count("log") == 50
