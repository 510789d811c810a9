"""A tree on one line, in the words of a vocabulary: terminal text or speech."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import reduce

from proofnotes.errors import UnsupportedError
from proofnotes.formulas import tree
from proofnotes.formulas.printing.names import name_latex
from proofnotes.formulas.printing.precedence import Binding, binding, chained, signed
from proofnotes.formulas.printing.vocabulary import Vocabulary, fill, remainder
from proofnotes.formulas.tree import Node


@dataclass(frozen=True)
class LinearPrinter:
    vocabulary: Vocabulary

    def show(self, node: Node) -> str:
        if isinstance(node, tree.Statement):
            return self._statement(node)
        shown = self._leaf(node) or self._operation(node) or self._calculus(node)
        if shown is None:
            raise UnsupportedError(f"cannot print a {type(node).__name__}")
        return shown

    def sides(self, link: tree.Link) -> tuple[str, str, str]:
        left, right = (self._tight(side, Binding.RELATION) for side in (link.left, link.right))
        equals = self._say("=")
        match link:
            case tree.Relation(sign=sign):
                return left, self._say(sign), right
            case tree.UpToConstant():
                return left, equals, self._say("constant", right)
            case tree.SameOptimiser(variable=variable):
                left = self._operator(link.left_sense, self.show(variable), link.left)
                return (
                    left,
                    equals,
                    self._operator(link.right_sense, self.show(variable), link.right),
                )
            case tree.Optimiser(variable=variable, index=index):
                left = self._operator(link.sense, self.show(variable), link.left)
                if index:
                    left = self._say("index", self._say("bracket", left), self.show(index))
                return left, equals, right
            case tree.Expansion():
                return left, equals, self._say("remainder", right, self.show(remainder(link)))
        return left, self._say(type(link).__name__), right

    def _say(self, phrase: str, *parts: str) -> str:
        return fill(self.vocabulary.phrases[phrase], parts)

    def _tight(self, node: Node, level: Binding = Binding.ATOM) -> str:
        return self.show(node) if binding(node) >= level else self._say("bracket", self.show(node))

    def _operator(self, phrase: str, scope: str, body: Node) -> str:
        return self._say(phrase, scope, self._tight(body, Binding.OPERATOR))

    def _listed(self, items: Iterable[Node], given: Sequence[Node] = ()) -> str:
        shown = ", ".join(map(self.show, items))
        return self._say("given", shown, self._listed(given)) if given else shown

    def _arguments(self, items: Sequence[Node], given: Sequence[Node] = ()) -> str:
        """Speech has no brackets of its own to show where arguments end."""
        simple = len(items) == 1 and not given and binding(items[0]) is Binding.ATOM
        listed = self._listed(items, given)
        return (
            self._say("bracket", listed)
            if self.vocabulary.brackets_arguments and not simple
            else listed
        )

    def _leaf(self, node: Node) -> str | None:
        match node:
            case tree.Number(value, typed):
                return typed or str(value)
            case tree.Constant(name):
                return self._say(name)
            case tree.Variable(symbol):
                return self.vocabulary.spell(name_latex(symbol.name))
            case tree.Indexed(base, indices):
                return self._say("index", self._tight(base), self._arguments(indices))
            case tree.Identity() | tree.Zeros():
                return self._say(type(node).__name__.lower())
            case tree.Marked(body):
                return self.show(body)
            case tree.Named(definition, ()):
                return self.vocabulary.spell(definition.latex)
            case tree.Named(definition, args):
                split = len(args) - definition.conditioned
                arguments = self._arguments(args[:split], args[split:])
                return self._say("call", self.vocabulary.spell(definition.latex), arguments)
            case tree.Probability(outcomes, given):
                return self._say("p", self._arguments(outcomes, given))
            case tree.Moment(name, operands, given):
                return self._say(name, self._arguments(operands, given))
        return None

    def _operation(self, node: Node) -> str | None:
        match node:
            case tree.Add((first, *others)):
                return reduce(self._add_term, others, self._tight(first, Binding.SIGNED))
            case tree.Neg(operand):
                return self._say("negative", self._tight(operand, Binding.OPERATOR))
            case tree.Mul((*others, last)):
                factors = [self._factor(each, Binding.PRODUCT) for each in others]
                factors.append(self._factor(last, Binding.OPERATOR))
                return reduce(lambda done, factor: self._say("times", done, factor), factors)
            case tree.Div(top, bottom):
                return self._say(
                    "over", self._tight(top, Binding.PRODUCT), self._tight(bottom, Binding.POWER)
                )
            case tree.Pow(base, exponent) if exponent == tree.number(2):
                return self._say("square", self._tight(base))
            case tree.Pow(base, exponent):
                return self._say("power", self._tight(base), self._tight(exponent))
            case tree.Call(name, args) if name in self.vocabulary.functions:
                return fill(self.vocabulary.functions[name], [self._tight(each) for each in args])
            case tree.Call(name, args):
                return self._say("call", name, self._arguments(args))
            case tree.Apply(function, args):
                name = self.vocabulary.spell(name_latex(function.__name__))
                return self._say("call", name, self._arguments(args))
            case tree.Piecewise(values, conditions):
                return self._say("bracket", ", ".join(map(self._case, values, conditions)))
            case tree.Matrix(rows):
                return self._say("matrix", "; ".join(map(self._listed, rows)))
        return None

    def _add_term(self, done: str, term: Node) -> str:
        negative, size = signed(term)
        return self._say("minus" if negative else "plus", done, self._tight(size, Binding.OPERATOR))

    def _factor(self, node: Node, level: Binding) -> str:
        return self._tight(node, Binding.POWER if binding(node) is Binding.FRACTION else level)

    def _case(self, value: Node, condition: Node) -> str:
        phrase = "otherwise" if condition == tree.Truth(True) else "case"
        return self._say(phrase, self.show(value), self.show(condition))

    def _scope(self, node: tree.Ranged) -> str:
        if node.lower and node.upper:
            return self._say("range", *map(self.show, (node.variable, node.lower, node.upper)))
        return self.show(node.variable)

    def _calculus(self, node: Node) -> str | None:
        match node:
            case tree.Ranged(body):
                return self._operator(type(node).__name__, self._scope(node), body)
            case tree.SimplexIntegral(body, variable, size):
                region = self._say("simplex", self.show(variable), self.show(size))
                return self._operator("Integral", region, body)
            case tree.Limit(body, variable, point, side):
                phrase = "limit" + ("+-" if point == tree.INFINITY else side)
                operand = self._tight(body, Binding.OPERATOR)
                return self._say(phrase, self.show(variable), self.show(point), operand)
            case tree.At(body, variable, value):
                return self._say("at", self._tight(body), self.show(variable), self.show(value))
            case tree.Derivative(body, by, order):
                inner = tree.Derivative(body, by, order - 1) if order > 1 else body
                return self._say("derivative", self.show(by), self._tight(inner))
        return None

    def _statement(self, node: tree.Statement) -> str:
        match node:
            case tree.Link():
                return " ".join(self.sides(node))
            case tree.And() if chain := chained(node):
                return " ".join(
                    [self.show(chain[0].left), *(" ".join(self.sides(r)[1:]) for r in chain)]
                )
            case tree.And(parts) | tree.Or(parts):
                word = f" {type(node).__name__.lower()} "
                return word.join(self._tight(part, Binding.RELATION) for part in parts)
            case tree.Not(operand):
                return f"not {self._tight(operand)}"
            case tree.Truth(value):
                return str(value).lower()
            case tree.ForAll(body):
                return f"{self._tight(body, Binding.RELATION)} for every {self._scope(node)}"
            case tree.Property(name, matrix):
                verb = "has" if name == "full_rank" else "is"
                return f"{self.show(matrix)} {verb} {name.replace('_', ' ')}"
            case tree.Convergence(operand, finite):
                return f"{self.show(operand)} {'is finite' if finite else 'diverges'}"
            case tree.Independent(first, second, given):
                pair = self._say("independent", self._listed(first), self._listed(second))
                return self._say("given", pair, self._listed(given)) if given else pair
        raise UnsupportedError(f"cannot print a {type(node).__name__}")
