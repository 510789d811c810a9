"""The course's symbols, each with one meaning. Computed formulas list them in this order."""

from sympy import IndexedBase, MatrixSymbol, Symbol, symbols

# Sizes and counts
N = Symbol("N", integer=True, positive=True)  # observations
m = Symbol("m", integer=True, nonnegative=True)  # heads among them
M = Symbol("M", integer=True, positive=True)  # future tosses
h = Symbol("h", integer=True, nonnegative=True)  # heads among those
J = Symbol("J", integer=True, positive=True)  # weights
i, j = symbols("i j", integer=True)

# The coin
a, b = symbols("a b", positive=True)
r = Symbol("r", real=True)  # the long-run share of heads
lam = Symbol("lambda", real=True)

# Observations: y[i] is one of them, and y_star is the next
D = Symbol("D")
tosses = IndexedBase("y", integer=True)
next_toss = Symbol("y_star", integer=True)
next_target = Symbol("y_star", real=True)

# Linear regression
sigma, tau = symbols("sigma tau", positive=True)
y = MatrixSymbol("y", N, 1)
X = MatrixSymbol("X", N, J)
x_star = MatrixSymbol("x_star", J, 1)
w = MatrixSymbol("w", J, 1)
Sigma = MatrixSymbol("Sigma", J, J)
mu = MatrixSymbol("mu", J, 1)
S = MatrixSymbol("S", J, J)
v = MatrixSymbol("v", J, 1)  # the weights' prior variances
