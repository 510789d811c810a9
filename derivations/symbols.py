"""The course's symbols, each with one meaning. Computed formulas list them in this order."""

from sympy import Function, IndexedBase, MatrixSymbol, Symbol, symbols

# The parameters of a Gamma or an inverse-Gamma prior
alpha, beta_ = symbols("alpha beta", positive=True)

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

# Any model
theta = Symbol("theta", real=True)  # its parameter
eta = Symbol("eta", real=True)  # the hyperparameters of its prior
G = Symbol("G", real=True)  # the process that generates the data
A, B, C = symbols("A B C")  # any random variables
f, g = Function("f"), Function("g")  # any functions
examples = IndexedBase("y", shape=(N,), real=True)
inputs = IndexedBase("x", shape=(N,), real=True)

# Urns
n = Symbol("n", integer=True, positive=True)  # balls in each urn
u = Symbol("u", integer=True, nonnegative=True)  # black ones in the chosen urn

# Categories: the coin's symbols, with one member for each category
K = Symbol("K", integer=True, positive=True)
k, c = symbols("k c", integer=True)
counts = IndexedBase("m", integer=True, nonnegative=True)
pseudo = IndexedBase("a", positive=True)
chances = IndexedBase("lambda", real=True)

# Other priors
phi = Symbol("phi", real=True)  # the parameter, on another scale
mu_0 = Symbol("mu_0", real=True)  # the mean of a normal, whose standard deviation is tau

# Approximations
t = Symbol("t", integer=True, positive=True)  # draws
draws = IndexedBase("theta", shape=(t,), real=True)
s = Symbol("s", positive=True)  # the standard deviation of one term of their average
theta_hat = Symbol("theta_hat", real=True)  # the posterior's peak
H = Symbol("H", positive=True)  # the curvature there
q = Function("q")  # a density that stands in for the posterior
