"""The symbols and graphs that these tests speak of."""

from itertools import pairwise

from sympy import Function, IndexedBase, MatrixSymbol, Symbol, symbols

from proofnotes.checker.probability.judge import check_probability
from proofnotes.checker.probability.rules.prover import prove
from proofnotes.checker.probability.variables import Variables
from proofnotes.errors import UnsupportedError
from proofnotes.formulas import tree
from proofnotes.formulas.python_reader import read_python
from proofnotes.formulas.setting import Graph, Setting

N = Symbol("N", integer=True, positive=True)
NAMES = {
    **{str(each): each for each in symbols("a b c d y theta alpha r s mu new", real=True)},
    **{str(each): each for each in symbols("i j n", integer=True)},
    **{name: Function(name) for name in "fgh"},
    "same_maximiser": tree.SameOptimiser,
    "N": N,
    "t": Symbol("t", integer=True, positive=True),
    "k": Symbol("k", integer=True),
    "sigma": Symbol("sigma", positive=True),
    "theta_": Symbol("theta'", real=True),
    "x": IndexedBase("x", real=True),
    "u": IndexedBase("u", real=True, shape=(N,)),
    "z": IndexedBase("z", real=True, shape=(N,)),
    "weight": IndexedBase("weight", real=True),
    "w": MatrixSymbol("w", N, 1),
}


def read(text):
    return read_python(text, NAMES)


def setting(graph, given=()):
    """A graph is written as paths: "a>b>c d"."""
    conditions = tuple(map(read, given))
    if not graph:
        return Setting(conditions)
    paths = [[read(name) for name in path.split(">")] for path in graph.split()]
    variables = tuple(dict.fromkeys(each for path in paths for each in path))
    edges = tuple(edge for path in paths for edge in pairwise(path))
    return Setting(conditions, Graph(variables, edges))


def verdict(claim, graph="", *given):
    return check_probability(read(claim), setting(graph, given))


def by_rules_alone(claim, graph="", *given):
    statement = read(claim)
    try:
        return prove(statement, Variables(statement, setting(graph, given)))
    except UnsupportedError:
        return None
