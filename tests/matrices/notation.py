"""The symbols that these tests speak of, and the proof rules with no search beside them."""

from sympy import Function, Identity, MatrixSymbol, symbols

from proofnotes.checker.proof.prover import prove
from proofnotes.formulas import tree
from proofnotes.formulas.python_reader import read_python
from proofnotes.formulas.setting import Setting

n, m = symbols("n m", integer=True, positive=True)
SHAPES = {
    "A B C S": (n, n),
    "D T": (m, m),
    "X Z": (n, m),
    "u v y": (n, 1),
    "w x mu c": (m, 1),
    "M": (2, 2),
    "q": (3, 1),
}
NAMES = {
    **{
        name: MatrixSymbol(name, *shape)
        for names, shape in SHAPES.items()
        for name in names.split()
    },
    **{str(each): each for each in symbols("a b r t", real=True)},
    **{str(each): each for each in symbols("lam s", positive=True)},
    **{str(each): each for each in symbols("i j k", integer=True)},
    "In": Identity(n),
    "Im": Identity(m),
    "n": n,
    "m": m,
    "g": Function("g"),
    "minimiser": lambda value, variable, point: tree.Optimiser(value, point, variable, "min"),
    "maximiser": lambda value, variable, point: tree.Optimiser(value, point, variable, "max"),
}


def read(text):
    return read_python(text, NAMES)


def proof(claim, *given):
    return prove(read(claim), Setting(tuple(map(read, given))))
