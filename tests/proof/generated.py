"""Seeded true claims about scalars, sums and integrals, and their mutants."""

import re

from proofnotes.errors import FormulaError
from tests.proof.notation import read
from tests.proof.slips import filled, slipped

# Real, positive, in (0, 1), a count, a term in i, and a polynomial in u
PIECES = {
    "R": ["x", "y", "(x - y)", "(2*x + 1)", "(x*y)", "(-z)", "(x + a)", "log(a)", "(z**2 - 1)"],
    "G": ["a", "b", "(a + b)", "(2*a)", "(a/b)", "(1 + x**2)", "exp(y)", "sqrt(c)", "(m + 1)"],
    "U": ["(a/(a + b))", "(1/(1 + c))", "exp(-s)", "(1/(1 + exp(z)))", "(1/3)"],
    "M": ["m", "n", "(m + 1)", "(2*n)", "(m + M)", "3"],
    "T": ["X[i]", "Y[i]", "(X[i] - mu)", "(X[i]*Y[i])", "log(P[i])", "X[i]**2", "(i*X[i])", "i"],
    "F": ["u", "(u**2 + x)", "(y*u - 1)", "(u - a)**2", "u**3"],
}
LAWS = {
    "scalar": [
        "(R1 + R2)**2 = R1**2 + 2*R1*R2 + R2**2",
        "(R1**2 - t**2)/(R1 - t) = R1 + t ; R1 != t",
        "R1/G1 + R2/G2 = (R1*G2 + R2*G1)/(G1*G2)",
        "log(G1**R1*G2) = R1*log(G1) + log(G2)",
        "sqrt(R1**2*G1) = abs(R1)*sqrt(G1)",
        "(G1*G2)**R1 = G1**R1*G2**R1",
        "R1**M1*R1**M2 = R1**(M1 + M2)",
        "log(R1**2) = 2*log(abs(R1)) ; R1 != 0",
        "1/(1 + exp(-log(U1/(1 - U1)))) = U1",
        "Max(R1, R2) - Min(R1, R2) = abs(R1 - R2)",
        "sin(R1 + R2) = sin(R1)*cos(R2) + cos(R1)*sin(R2)",
        "gamma(G1 + 2) = G1*(G1 + 1)*gamma(G1)",
        "beta(G1 + 1, G2)/beta(G1, G2) = G1/(G1 + G2)",
        "binomial(M1 + M2, M1) = factorial(M1 + M2)/(factorial(M1)*factorial(M2))",
        "Derivative(G1**t*R1 + t**3, t) = log(G1)*G1**t*R1 + 3*t**2",
        "Derivative(M1*log(t) + M2*log(1 - t), t) = M1/t - M2/(1 - t) ; 0 < t < 1",
        "Derivative(abs(t - R1), t) = sign(t - R1) ; t != R1",
        "R1**2 + G1 > 0",
        "log(G1) <= G1 - 1",
        "implies(R1*G1 < R2*G1, R1 < R2)",
        "iff(R1/G1 = R2, R1 = G1*R2)",
    ],
    "sum": [
        "Sum(R1*T1 + R2, (i, 1, M1)) = R1*Sum(T1, (i, 1, M1)) + M1*R2",
        "Sum((T1 - R1)**2, (i, 1, M1)) = Sum(T1**2, (i, 1, M1)) - 2*R1*Sum(T1, (i, 1, M1)) "
        "+ M1*R1**2",
        "Sum(T1, (i, 1, M1 + n)) = Sum(T1, (i, 1, M1)) + Sum(T1, (i, M1 + 1, M1 + n))",
        "Sum(T1*W[j], (i, 1, M1), (j, 1, M2)) = Sum(T1, (i, 1, M1))*Sum(W[j], (j, 1, M2))",
        "Sum(KroneckerDelta(i, j)*T1, (i, 1, n)) = Subs(T1, i, j) ; 1 <= j <= n",
        "log(Product(G1*exp(T1), (i, 1, M1))) = M1*log(G1) + Sum(T1, (i, 1, M1))",
        "Product(R1*T1, (i, 1, M1)) = R1**M1*Product(T1, (i, 1, M1))",
        "Sum(R1*k + R2, (k, 1, M1)) = R1*M1*(M1 + 1)/2 + R2*M1",
        "Sum(G1**k, (k, 0, M1)) = (1 - G1**(M1 + 1))/(1 - G1) ; G1 != 1",
        "Sum(k*U1**k, (k, 1, oo)) = U1/(1 - U1)**2",
        "Sum(k*G1**k/factorial(k), (k, 0, oo)) = G1*exp(G1)",
        "Sum(binomial(M1, k)*G1**k*G2**(M1 - k), (k, 0, M1)) = (G1 + G2)**M1",
        "Sum(1/((k + G1)*(k + G1 + 1)), (k, 0, M1)) = 1/G1 - 1/(M1 + G1 + 1)",
        "Sum(T1**2 + G1, (i, 1, n)) > 0",
    ],
    "integral": [
        "Integral(R1*u**2 + R2, (u, 0, G1)) = R1*G1**3/3 + R2*G1",
        "Integral(F1, (u, R1, R2)) = Integral(F1, (u, 0, R2)) - Integral(F1, (u, 0, R1))",
        "Integral(u**M1*(1 - u)**G1, (u, 0, 1)) = beta(M1 + 1, G1 + 1)",
        "Integral(u**G1*exp(-G2*u), (u, 0, oo)) = gamma(G1 + 1)/G2**(G1 + 1)",
        "Integral(G1*exp(-G1*u), (u, G2, oo)) = exp(-G1*G2)",
        "Integral(u*exp(-(u - R1)**2/(2*G1)), (u, -oo, oo)) = R1*sqrt(2*pi*G1)",
        "Integral(exp(-G1*u**2), (u, 0, R1)) = sqrt(pi/G1)*erf(sqrt(G1)*R1)/2",
        "Integral(cos(R1*u)*exp(-G1*u**2), (u, -oo, oo)) = sqrt(pi/G1)*exp(-R1**2/(4*G1))",
        "Integral(1/(u + G1), (u, 0, G2)) = log(1 + G2/G1)",
        "Integral(1/(G1 + u**2), (u, 0, oo)) = pi/(2*sqrt(G1))",
        "Integral(u**(-G1 - 2), (u, G2, oo)) = G2**(-G1 - 1)/(G1 + 1)",
        "Integral(abs(u - U1), (u, 0, 1)) = U1**2 - U1 + 1/2",
        "Integral(R1*f(u) + F1, (u, 0, 1)) = R1*Integral(f(u), (u, 0, 1)) "
        "+ Integral(F1, (u, 0, 1))",
    ],
}
SLIPS = [
    *[(r" \+ ", " - "), (r" - ", " + "), (r"\b1\b", "2"), (r"\b2\b", "3"), (r"\b1\b", "0")] * 2,
    (r"\b0\b", "1"), (r"\b0\b", "(-1)"), (r"\*\*2", ""), (r"(?<=\()-", ""), (r"/", "*"),
    (r"(?<!\*)\*(?!\*)", "/"), (r"(?<!\*)\*(?!\*)", " + "), (r" [+-] 1\b", ""), (r"\boo\b", "5"),
    (r"\bx\b", "y"), (r"\ba\b", "b"), (r"\bn\b", "m"), (r"\bm\b", "n"), (r"\bi\b", "j"),
    (r"\bX\b", "Y"), (r"\babs\b", ""), (r"\bsqrt\b", ""), (r"\blog\b", "exp"), (r"\bsin\b", "cos"),
    (r"\bMax\b", "Min"), (r"\bSum\b", "Product"), (r" <= ", " < "), (r" >= ", " > "),
    (r" <= ", " >= "),
    # These leave a claim true but on a thin set, or on an edge.
    *[(r" ; [^;]*[^; ]", ""), (r" < ", " <= "), (r" > ", " >= ")] * 3,
]  # fmt: skip
# So does a wider domain for a symbol, wherever it stands.
WIDER = [("a", "r"), ("b", "r"), ("c", "r"), ("v", "r"), ("n", "M"), ("N", "M"), ("P", "W")]
WIDER += [("a", "M"), ("b", "M"), ("m", "(M - 1)"), ("n", "(M - 1)")]


def identity(kind, random):
    return filled(random.choice(LAWS[kind]), PIECES, random)


def mutant(line, random):
    old, new = random.choice(WIDER)
    if random.random() < 0.6 and _is_readable(wider := re.sub(rf"\b{old}\b", new, line), line):
        return wider
    changed = slipped(line, SLIPS, random, lambda text: _is_readable(text, line))
    return changed + " ; where defined" * (random.random() < 0.15)


def _is_readable(text, original):
    try:
        read(text)
    except FormulaError:
        return False
    return text != original
