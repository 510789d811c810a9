"""Seeded true identities, their mutants, and a NumPy evaluator that owes the rules nothing."""

import math
from functools import reduce

import numpy as np

from proofnotes.errors import FormulaError
from proofnotes.formulas import tree
from proofnotes.formulas.shapes import shape_of
from tests.matrices.notation import SHAPES, read
from tests.proof.slips import filled, slipped

GIVEN = "positive_definite(S)", "positive_definite(T)", "invertible(A)"
# Square, invertible, definite (n by n and m by m), oblong, and columns of length n and m
PIECES = {
    "Q": ["A", "B", "B.T", "S", "(B + C)", "(B*C)", "(X*Z.T)", "(u*v.T)", "(B - a*In)", "diag(u)"],
    "V": ["A", "A.T", "S", "(A*S)", "A.inv()", "(s*A)", "(B.T*B + In)"],
    "P": ["S", "S.inv()", "(s*In)", "(A.T*A)", "(S + lam*In)", "(X*X.T + s*In)"],
    "R": ["T", "T.inv()", "(lam*Im)", "(Z.T*Z + Im)"],
    "O": ["X", "Z", "(X + Z)", "(B*X)", "(a*X)"],
    "U": ["u", "v", "(u - y)", "(B*v)", "(X*x)"],
    "W": ["x", "mu", "(x - c)", "(X.T*u)"],
}
LAWS = [
    "(Q1*Q2*O1).T = O1.T*Q2.T*Q1.T",
    "(Q1 + Q2)*(Q1 - Q2) = Q1*Q1 - Q1*Q2 + Q2*Q1 - Q2*Q2",
    "trace(Q1*O1*O2.T) = trace(O1.T*Q1.T*O2)",
    "U1.T*Q1*U2 = trace(Q1*U2*U1.T)",
    "(V1*V2).inv() = V2.inv()*V1.inv()",
    "V1.inv() + V2.inv() = V1.inv()*(V1 + V2)*V2.inv()",
    "(O1.T*O1 + lam*Im).inv()*O1.T = O1.T*(O1*O1.T + lam*In).inv()",
    "(P1 + O1*R1*O1.T).inv() = P1.inv() "
    "- P1.inv()*O1*(R1.inv() + O1.T*P1.inv()*O1).inv()*O1.T*P1.inv()",
    "(P1 + U1*U1.T).inv()*U1 = P1.inv()*U1/(1 + U1.T*P1.inv()*U1)",
    "U1.T*P1*U1 - 2*U2.T*U1 = (U1 - P1.inv()*U2).T*P1*(U1 - P1.inv()*U2) - U2.T*P1.inv()*U2",
    "det(s*V1*V2.inv()) = s**n*det(V1)/det(V2)",
    "det(In + O1*O2.T) = det(Im + O2.T*O1)",
    "det(V1 + U1*U2.T) = det(V1)*(1 + U2.T*V1.inv()*U1)",
    "det(P1 + O1*R1*O1.T) = det(P1)*det(R1)*det(R1.inv() + O1.T*P1.inv()*O1)",
    "det(Matrix([[V1, O1], [O2.T, D]])) = det(V1)*det(D - O2.T*V1.inv()*O1)",
    "Sum((U1[i] - (O1*W1)[i])**2, (i, 1, n)) = (U1 - O1*W1).T*(U1 - O1*W1)",
    "W1.T*diag(W2)*W1 = Sum(W2[j]*W1[j]**2, (j, 1, m))",
    "Derivative((U1 - O1*w).T*P1*(U1 - O1*w), w) = -2*O1.T*P1*(U1 - O1*w)",
    "Derivative(exp(w.T*O1.T*O2*w/9), w) = exp(w.T*O1.T*O2*w/9)*(O1.T*O2 + O2.T*O1)*w/9",
    "Derivative(trace(O1*D*O2.T), D) = O1.T*O2",
    "(U1 - U2).T*P1*(U1 - U2) >= 0",
    "U1.T*(P1 + O1*O1.T).inv()*U1 <= U1.T*P1.inv()*U1",
    "2*U1.T*P1*U2 <= U1.T*P1*U1 + U2.T*P1*U2",
    "positive_definite(O1.T*P1*O1 + R1)",
]
SLIPS = [
    (r"\.T", ""), (r"\.inv\(\)", ""), (r"\.inv\(\)", ".T"), (r" \+ ", " - "), (r" - ", " + "),
    (r"\b2\b", "3"), (r"\b1\b", "2"), (r"\bA\b", "B"), (r"\bB\b", "B.T"), (r"\bS\b", "A"),
    (r"\bX\b", "Z"), (r"\bu\b", "v"), (r"\bs\b", "a"), (r"\blam\b", "s"), (r"\bn\b", "m"),
    (r"\bT\b(?<!\.T)", "D"), (">=", "<="), ("<=", ">="),
]  # fmt: skip


def identity(random):
    text = filled(random.choice(LAWS), PIECES, random)
    return text if _has_fitting_shapes(text) else identity(random)


def mutant(text, random):
    return slipped(text, SLIPS, random, _has_fitting_shapes)


def _has_fitting_shapes(text):
    try:
        claim = read(text)
    except FormulaError:
        return False
    return not isinstance(claim, tree.Link) or shape_of(claim.left) == shape_of(claim.right)


def seems_true(text):
    claim = read(text)
    for seed, sizes in enumerate([(3, 2), (2, 3), (3, 3), (4, 2), (1, 2), (2, 1)]):
        try:
            with np.errstate(all="raise", under="ignore"):
                if not _holds(claim, _point(np.random.default_rng(seed), *sizes)):
                    return False
        except (np.linalg.LinAlgError, FloatingPointError, IndexError):
            return False
    return True


def _point(random, n, m):
    point = {"n": n, "m": m, "a": random.normal(), "s": random.uniform(0.5, 2), "lam": 0.7}
    for names, shape in SHAPES.items():
        for name in names.split():
            point[name] = random.normal(size=[point.get(str(size)) or int(size) for size in shape])
    for name in "ST":
        point[name] = point[name] @ point[name].T + np.eye(len(point[name])) / 4
    return {name: np.atleast_2d(value) * 1.0 for name, value in point.items()}


def _holds(claim, point):
    if isinstance(claim, tree.Property):
        matrix = _value(claim.matrix, point)
        return np.allclose(matrix, matrix.T) and np.linalg.eigvalsh(matrix)[0] > 0
    left, right = _value(claim.left, point), _value(claim.right, point)
    slack = 1e-6 * (1 + np.abs(left).max())
    gaps = {"=": np.abs(left - right), ">=": right - left, "<=": left - right}
    return gaps[claim.sign].max() <= slack


def _inverse(matrix):
    if np.linalg.cond(matrix) > 1e12:
        raise np.linalg.LinAlgError
    return np.linalg.inv(matrix)


_FUNCTIONS = {
    "transpose": np.transpose,
    "inverse": _inverse,
    "trace": np.trace,
    "det": np.linalg.det,
    "diag": lambda column: np.diag(column[:, 0]),
    "exp": np.exp,
}


def _product(factors):
    scalars = [each.item() for each in factors if each.shape == (1, 1)]
    chain = [each for each in factors if each.shape != (1, 1)]
    for place in range(len(chain) - 1):
        if chain[place].shape[1] == chain[place + 1].shape[0]:
            pair = chain[place] @ chain[place + 1]
            return math.prod(scalars) * _product([*chain[:place], pair, *chain[place + 2 :]])
    return math.prod(scalars) * reduce(np.matmul, chain or [np.eye(1)])


def _value(node, point):
    def of(child, **changes):
        return _value(child, point | {name: np.atleast_2d(x) for name, x in changes.items()})

    def whole(child):
        return round(of(child).item())

    match node:
        case tree.Number(number):
            result = float(number)
        case tree.Variable(symbol):
            result = point[symbol.name]
        case tree.Identity(size):
            result = np.eye(whole(size))
        case tree.Add(terms):
            result = sum(map(of, terms))
        case tree.Neg(operand):
            result = -of(operand)
        case tree.Mul(factors):
            result = _product(list(map(of, factors)))
        case tree.Div(numerator, denominator):
            result = of(numerator) / of(denominator)
        case tree.Pow(base, exponent):
            result = np.linalg.matrix_power(of(base), whole(exponent))
        case tree.Call(name, (operand,)):
            result = _FUNCTIONS[name](of(operand))
        case tree.Matrix(rows):
            result = np.block([list(map(of, row)) for row in rows])
        case tree.Indexed(base, (index,)):
            result = of(base).ravel()[whole(index) - 1]
        case tree.Sum(body, index, lower, upper):
            places = range(whole(lower), whole(upper) + 1)
            result = sum(of(body, **{index.symbol.name: k}) for k in places)
        case tree.Derivative(body, by):
            here, name = of(by), by.symbol.name
            steps = np.eye(here.size).reshape(-1, *here.shape) * 1e-20j  # the complex step
            result = np.reshape(
                [of(body, **{name: here + h}).imag * 1e20 for h in steps], here.shape
            )
    return np.atleast_2d(result)
