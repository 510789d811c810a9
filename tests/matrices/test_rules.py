from functools import cache

import pytest

from proofnotes.checker.proof.prover import prove
from proofnotes.formulas.setting import Setting
from tests.matrices.notation import proof, read
from tests.proof.rule_names import rule_names

proof_once = cache(proof)

S, T = "positive_definite(S)", "positive_definite(T)"
A, B = "invertible(A)", "invertible(B)"
FULL = "full_rank(X)", "m <= n"
SQUARES = "(y - X*w).T*(y - X*w)"
RIDGE = "(X.T*X + lam*Im).inv()"
HAT = "X*(X.T*X).inv()*X.T"
POSITIVE = "forall(c[j] > 0, (j, 1, m))"
PRIOR = "exp(-(w - mu).T*T.inv()*(w - mu)/2)/sqrt((2*pi)**m*det(T))"
LIKELIHOOD = f"exp(-{SQUARES}/(2*s))/(2*pi*s)**(n/2)"
MARGINAL = "(s*In + X*T*X.T)"
PRECISION = "(X.T*X/s + T.inv())"


def normal(value, mean, variance):
    return f"exp(-({value} - {mean})**2/(2*({variance})))/sqrt(2*pi*({variance}))"


TRUE = [
    # Words
    ("(A*X).T = X.T*A.T",),
    ("(A + B)**2 = A**2 + A*B + B*A + B**2",),
    (f"{SQUARES} = y.T*y - 2*w.T*X.T*y + w.T*X.T*X*w",),
    ("u*v.T*u*v.T = (u.T*v)*u*v.T",),
    ("u.T*A*v = v.T*A*u", "symmetric(A)"),
    ("norm(y - X*w)**2 = " + SQUARES,),
    ("norm(X)**2 = trace(X*X.T)",),
    ("trace(A*B*C) = trace(C.T*B.T*A.T)",),
    ("trace(A*u*u.T) = u.T*A*u",),
    ("trace(A*B*A.inv()) = trace(B)", A),
    (f"trace({HAT}) = m", *FULL),
    (f"trace(X*{RIDGE}*X.T) = m - lam*trace({RIDGE})",),
    # Inverses
    ("(A*B).inv() = B.inv()*A.inv()", A, B),
    ("(A.T).inv() = (A.inv()).T", "det(A) != 0"),
    ("A.inv() - B.inv() = A.inv()*(B - A)*B.inv()", A, B),
    (f"{HAT}*{HAT} = {HAT}", *FULL),
    (f"{RIDGE}*X.T = X.T*(X*X.T + lam*In).inv()",),
    ("(X.T*X/s + Im/lam).inv()/s = (X.T*X + s/lam*Im).inv()",),
    ("(S + X*T*X.T).inv() = S.inv() - S.inv()*X*(T.inv() + X.T*S.inv()*X).inv()*X.T*S.inv()", S, T),
    ("(T.inv() + X.T*S.inv()*X).inv()*X.T*S.inv() = T*X.T*(X*T*X.T + S).inv()", S, T),
    ("(S.inv() + C.inv()).inv() = S*(S + C).inv()*C", S, "positive_definite(C)"),
    ("(S + u*u.T).inv() = S.inv() - S.inv()*u*u.T*S.inv()/(1 + u.T*S.inv()*u)", S),
    ("(A + u*v.T).inv()*u = A.inv()*u/(1 + v.T*A.inv()*u)", A, "1 + v.T*A.inv()*u != 0"),
    ("(In + A*B).inv()*A = A*(In + B*A).inv()", "invertible(In + A*B)"),
    (
        f"w.T*{PRECISION}*w - 2*w.T*x = (w - {PRECISION}.inv()*x).T*{PRECISION}"
        f"*(w - {PRECISION}.inv()*x) - x.T*{PRECISION}.inv()*x",
        T,
    ),
    ("A.inv() = A.T", "A.T*A = In"),
    ("norm(A*u) = norm(u)", "A.T*A = In"),
    ("(In - A)**2 = In - A", "A*A = A"),
    ("w.T*T.inv()*w = w.T*w/s", T, "T = s*Im"),
    # Determinants
    ("det(a*A*B.T) = a**n*det(A)*det(B)",),
    ("log(det(S.inv())) = -log(det(S))", S),
    ("log(det(2*pi*s*In)) = n*log(2*pi*s)",),
    ("det(In + X*Z.T) = det(Im + Z.T*X)",),
    ("det(A + u*v.T) = det(A)*(1 + v.T*A.inv()*u)", A),
    (f"log(det({MARGINAL})) = n*log(s) + log(det(T)) + log(det({PRECISION}))", T),
    ("det(diag(c)) = Product(c[j], (j, 1, m))",),
    # Written out
    ("det(M) = M[1, 1]*M[2, 2] - M[1, 2]*M[2, 1]",),
    ("q.T*q = q[1]**2 + q[2]**2 + q[3]**2",),
    ("Matrix([[1, r], [r, 1]]).inv() = Matrix([[1, -r], [-r, 1]])/(1 - r**2)", "-1 < r < 1"),
    ("positive_definite(Matrix([[1, r], [r, 1]]))", "-1 < r < 1"),
    ("Matrix([[A, X]])*Matrix([[u], [w]]) = A*u + X*w",),
    ("det(Matrix([[A, X], [Z.T, D]])) = det(A)*det(D - Z.T*A.inv()*X)", A),
    (
        "Matrix([[In, X], [ZeroMatrix(m, n), Im]]).inv() = "
        "Matrix([[In, -X], [ZeroMatrix(m, n), Im]])",
    ),
    # Entries
    (f"Sum((y[i] - (X*w)[i])**2, (i, 1, n)) = {SQUARES}",),
    (f"Sum((y[i] - Sum(X[i, j]*w[j], (j, 1, m)))**2, (i, 1, n)) = {SQUARES}",),
    ("Sum(Sum(u[i]*A[i, j]*v[j], (i, 1, n)), (j, 1, n)) = u.T*A*v",),
    ("Sum(u[i + 1]**2, (i, 0, n - 1)) = u.T*u",),
    ("Sum(A[i, i], (i, 1, n)) = trace(A)",),
    ("(A*B)[i, j] = Sum(A[i, k]*B[k, j], (k, 1, n))", "1 <= i <= n", "1 <= j <= n"),
    ("w.T*diag(c)*w = Sum(c[j]*w[j]**2, (j, 1, m))",),
    ("w.T*diag(c).inv()*w = Sum(w[j]**2/c[j], (j, 1, m))", POSITIVE),
    ("diag(c)*w = diag(w)*c",),
    ("diag(c)*diag(w) = diag(w)*diag(c)",),
    # Derivatives
    ("Derivative(u.T*A*u, u) = (A + A.T)*u",),
    (f"Derivative({SQUARES} + lam*w.T*w, w) = 2*(X.T*X + lam*Im)*w - 2*X.T*y",),
    ("Derivative(Sum((y[i] - (X*w)[i])**2, (i, 1, n)), w) = -2*X.T*(y - X*w)",),
    ("Derivative(log(det(S)), S) = S.inv()", S),
    ("Derivative(u.T*S.inv()*u, S) = -S.inv()*u*u.T*S.inv()", S),
    ("Derivative(trace(A*S), S) = A.T", S),
    ("Derivative(log(1 + exp(x.T*w)), w) = x/(1 + exp(-x.T*w))",),
    ("Derivative(norm(w), w) = w/norm(w)", "w.T*w > 0"),
    ("Derivative(w.T*w, w) = 2*w", "w.T*w = 1"),
    ("Derivative(w.T*D*w, w[j]) = ((D + D.T)*w)[j]", "1 <= j <= m"),
    ("Derivative(Sum(c[j]*w[j]**2, (j, 1, m)), w) = 2*diag(c)*w",),
    (
        "Derivative(Sum(log(1 + exp((X*w)[i])), (i, 1, n)), w[j]) = "
        "Sum(X[i, j]/(1 + exp(-(X*w)[i])), (i, 1, n))",
        "1 <= j <= m",
    ),
    ("Derivative(log(det(S + s*In)), s) = trace((S + s*In).inv())", S),
    (f"Derivative({RIDGE}, lam) = -{RIDGE}**2",),
    ("Derivative(log(det(X.T*X)), X) = 2*X*(X.T*X).inv()", *FULL),
    ("Derivative(log(det(S + s*C)), s) = trace((S + s*C).inv()*C)", S, "positive_definite(C)"),
    ("Subs(Derivative(w.T*w, w), w, mu) = 2*mu",),
    # Properties and signs
    ("positive_definite(X.T*X + lam*Im)",),
    ("positive_definite(X.T*S.inv()*X)", S, *FULL),
    ("positive_definite((A - B).T*(A - B) + S)", S),
    (f"symmetric({HAT})", *FULL),
    ("(u - v).T*S.inv()*(u - v) >= 0", S),
    (f"{SQUARES} + s > 0",),
    ("u.T*S*u > 0", S, "u != ZeroMatrix(n, 1)"),
    ("trace(S*C) > 0", S, "positive_definite(C)"),
    ("det(In + X*X.T) >= 1",),
    (f"y.T*{HAT}*y <= y.T*y", *FULL),
    (f"{SQUARES} >= (y - {HAT}*y).T*(y - {HAT}*y)", *FULL),
    (f"x.T*{PRECISION}.inv()*x <= x.T*T*x", T),
    ("(u.T*v)**2 <= (u.T*u)*(v.T*v)",),
    ("trace(C.inv()*S) - n + log(det(C)/det(S)) >= 0", S, "positive_definite(C)"),
    ("2*u.T*S*v <= u.T*S*u + v.T*S*v", S),
    # Optimisers and linear equations
    (f"minimiser({SQUARES}, w, (X.T*X).inv()*X.T*y)", *FULL),
    (f"minimiser({SQUARES} + lam*w.T*w, w, {RIDGE}*X.T*y)",),
    (f"minimiser({SQUARES} + w.T*diag(c)*w, w, (X.T*X + diag(c)).inv()*X.T*y)", POSITIVE),
    (f"maximiser({PRIOR}, w, mu)", T),
    ("iff(X.T*(y - X*w) = ZeroMatrix(m, 1), X.T*X*w = X.T*y)",),
    ("iff(X.T*X*w = X.T*y, w = (X.T*X).inv()*X.T*y)", *FULL),
    (f"proportional({PRIOR}, exp(-w.T*T.inv()*w/2 + w.T*T.inv()*mu), w)", T),
    (
        f"proportional({LIKELIHOOD}*exp(-w.T*T.inv()*w/2), exp(-(w - {PRECISION}.inv()*X.T*y/s).T"
        f"*{PRECISION}*(w - {PRECISION}.inv()*X.T*y/s)/2), w)",
        T,
    ),
    (f"Integral(exp(-t*({SQUARES} + s)), (t, 0, oo)) = 1/({SQUARES} + s)",),
    # Gaussian integrals
    (f"Integral({PRIOR}, w) = 1", T),
    (f"Integral(w*{PRIOR}, w) = mu", T),
    (f"Integral((w - mu)*(w - mu).T*{PRIOR}, w) = T", T),
    (f"Integral(w.T*D*w*{PRIOR}, w) = trace(D*T) + mu.T*D*mu", T),
    (f"Integral(exp(x.T*w)*{PRIOR}, w) = exp(x.T*mu + x.T*T*x/2)", T),
    (
        f"Integral({normal('t', 'x.T*w', 's')}*{PRIOR}, w) = "
        + normal("t", "x.T*mu", "s + x.T*T*x"),
        T,
    ),
    (
        f"Integral({LIKELIHOOD}*{PRIOR}, w) = "
        f"exp(-(y - X*mu).T*{MARGINAL}.inv()*(y - X*mu)/2)/sqrt((2*pi)**n*det({MARGINAL}))",
        T,
    ),
]

# Each rule, with claims that are false or undefined somewhere and that it must refuse
REFUSALS = {
    "matrix algebra": [
        ("A*B = B*A",),
        ("u.T*A*v = v.T*A*u",),
    ],
    "the trace is cyclic": [
        ("trace(A*B*C) = trace(B*A*C)",),
        ("trace(In) = trace(Im)",),
        ("trace(S*A) >= 0", S, "symmetric(A)"),
    ],
    "a matrix cancels its inverse": [
        ("A*A.inv() = In",),
        ("0*A.inv() = 0*A",),
        ("A**0*A.inv()**0 = In",),
        ("(A + B).inv()*(A + B) = In", A, B),
    ],
    "a definite matrix is invertible": [
        ("(X.T*X).inv()*X.T*X = Im",),
        ("(X.T*X).inv()*X.T*X = Im", "full_rank(X)"),
        ("(X*X.T).inv()*X*X.T = In", *FULL),
        ("(X.T*X + a*Im).inv()*(X.T*X + a*Im) = Im",),
        ("(S + A).inv()*(S + A) = In", S, "symmetric(A)"),
    ],
    "Sherman–Morrison formula": [
        ("(In + u*v.T).inv()*(In + u*v.T) = In",),
    ],
    "the inverse of a product": [
        ("(A*B).inv() = A.inv()*B.inv()", A, B),
    ],
    "relations between inverses": [
        (f"{HAT} = In", *FULL),
    ],
    "matrix equations": [
        ("X*X.T = In", "X.T*X = Im"),
        ("B = C", "A*B = A*C"),
        ("iff(X.T*X*w = X.T*y, X*w = y)", *FULL),
    ],
    "rules of determinants": [
        ("det(a*A) = a*det(A)",),
        ("det(-A) = -det(A)",),
        ("log(det(A)) = log(det(A))", A),
        ("det(In + S*A) > 0", S, "symmetric(A)"),
        ("u.T*A*u >= 0", "symmetric(A)", "det(A) > 0"),
    ],
    "the determinant or the inverse of a product": [
        ("det(X*Z.T) = det(Z.T*X)",),
    ],
    "det(I + AB) = det(I + BA)": [
        ("det(s*In + X*X.T) = det(s*Im + X.T*X)",),
        ("det(In + A*B*C) = det(In + B*A*C)",),
    ],
    "Schur complement": [
        ("det(Matrix([[A, B], [C, S]])) = det(A)*det(S) - det(B)*det(C)",),
    ],
    "entries of a matrix": [
        ("u[i] = u[i]",),
        ("u[2] = u[2]",),
    ],
    "a sum over entries is a matrix product": [
        ("Sum(u[i]**2, (i, 2, n)) = u.T*u",),
        ("Sum(u[i]**3, (i, 1, n)) = u.T*u",),
        ("Sum(u[i]*u[n + 1 - i], (i, 1, n)) = u.T*u",),
        ("Sum(u[i]**2, (i, 1, m)) = u.T*u", "m <= n"),
        ("Sum(u[i + 1]**2, (i, 0, n - 2)) = u.T*u",),
    ],
    "diagonal matrices": [
        ("diag(c)*diag(c).inv() = Im",),
        ("diag(c)*D = D*diag(c)",),
    ],
    "matrix calculus": [
        ("Derivative(u.T*A*u, u) = 2*A*u",),
        ("Derivative(trace(A*S.T), S) = A.T", S),
        ("Derivative(w.T*w, w) = ZeroMatrix(m, 1)", "w.T*w = 1"),
        ("Derivative(x.T*w, w) = ZeroMatrix(m, 1)", "w = mu"),
        ("Derivative(norm(w), w)*norm(w) = w",),
        ("Derivative(sqrt(x.T*w)**2, w) = x", "x.T*w >= 0"),
    ],
    "Jacobi's formula": [
        ("Derivative(log(det(A)), A) = A.inv()", "det(A) > 0"),
    ],
    "a sum of definite matrices": [
        ("positive_definite(X.T*X)",),
        ("positive_definite(S*C)", S, "positive_definite(C)"),
        ("positive_definite(A*A + In)",),
        ("positive_definite(S - u*u.T)", S),
        (f"positive_definite(In - {HAT})", *FULL),
    ],
    "matrices written out": [
        ("positive_definite(Matrix([[1, r], [r, 1]]))",),
        ("positive_definite(Matrix([[2, 1], [0, 2]]))",),
    ],
    "completing the square": [
        ("u.T*S*u > 0", S),
        (f"y.T*{HAT}*y < y.T*y", *FULL),
        ("y.T*X*X.T*y <= y.T*y",),
        ("w.T*X.T*X*w >= x.T*w",),
        (
            "implies(symmetric(A), (A*u - v).T*(A*u - v) >= 0) "
            "and u.T*A*A*u - 2*u.T*A*v + v.T*v >= 0",
        ),
    ],
    "Cauchy-Schwarz inequality": [
        ("(u.T*A*v)**2 <= (u.T*A*u)*(v.T*A*v)", "symmetric(A)"),
    ],
    "a definite quadratic has one optimiser": [
        (f"minimiser({SQUARES}, w, mu)", "X.T*X*mu = X.T*y"),
        (f"maximiser({SQUARES} + lam*w.T*w, w, {RIDGE}*X.T*y)",),
        ("minimiser(w.T*w, w, ZeroMatrix(m, 1))", "x.T*w >= 1"),
        ("minimiser((w.T*w - 1)**2, w, ZeroMatrix(m, 1))",),
    ],
    "Gaussian integral": [
        ("Integral(exp(-w.T*D*w/2), w) = sqrt((2*pi)**m/det(D))", "det(D) > 0", "symmetric(D)"),
        ("Integral(x.T*w*exp(-(x.T*w)**2), w) = 0",),
        ("Integral(x.T*w, w) = 0",),
        (f"Integral({PRIOR}/(x.T*w)*(x.T*w), w) = 1", T, "x.T*w > 0"),
    ],
    "a bound on a log-determinant": [
        ("trace(A) - log(det(A)) >= n", "symmetric(A)", "det(A) > 0"),
        ("trace(S) - log(det(S)) > n", S),
    ],
    "given equation": [
        ("A*B = B*A", "A = B*C"),
    ],
    "inverse by cofactors": [
        ("Matrix([[1, r], [r, 1]]).inv()*(1 - r**2) = Matrix([[1, -r], [-r, 1]])",),
    ],
    "matrix determinant lemma": [
        ("det(A + u*v.T) = det(A)*(1 + v.T*A.inv()*u)",),
    ],
}
FALSE = [case for cases in REFUSALS.values() for case in cases]


@pytest.mark.parametrize("case", TRUE, ids=str)
def test_a_true_claim_is_proved(case):
    assert proof_once(*case)


@pytest.mark.parametrize("case", FALSE, ids=str)
def test_a_claim_that_is_false_or_undefined_somewhere_is_refused(case):
    assert proof(*case) is None


def test_each_rule_proves_a_claim_and_refuses_one():
    names = rule_names("proof/matrices")
    assert names - {rule for case in TRUE for rule in proof_once(*case) or ()} == set()
    assert names == REFUSALS.keys()


@pytest.mark.parametrize(
    "claim",
    [
        "0*Piecewise((trace(A.inv()), det(A) != 0), (0, True)) + det(A)**2 > 0",
        "0*trace(Derivative(det(A), A)) + det(A)**2 > 0",
        "0*Piecewise((u[i], 1 <= i <= n), (0, True)) + i > 0",
    ],
)
def test_only_what_is_written_narrows_the_domain(claim):
    assert prove(read(claim), Setting(where_defined=True)) is None
