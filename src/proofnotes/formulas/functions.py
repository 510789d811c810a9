"""The functions that a formula may call. Names and argument orders are SymPy's."""

from collections.abc import Callable

import sympy

_SYMPY_NAMES = """
    exp log sqrt sin cos tan cot sec csc asin acos atan acot atan2
    sinh cosh tanh coth asinh acosh atanh
    Abs sign floor ceiling Mod Max Min Heaviside KroneckerDelta
    factorial factorial2 binomial RisingFactorial FallingFactorial harmonic
    gamma loggamma polygamma beta lowergamma uppergamma betainc betainc_regularized
    erf erfc erfi erfinv erfcinv zeta polylog LambertW Ei expint besseli besselk besselj
"""

SCALAR_FUNCTIONS: dict[str, Callable[..., sympy.Expr]] = {
    name: getattr(sympy, name) for name in _SYMPY_NAMES.split()
}

# `diag` makes a diagonal matrix from a column; `norm` is the Euclidean or Frobenius norm.
MATRIX_FUNCTIONS = frozenset({"transpose", "inverse", "trace", "det", "diag", "norm"})
