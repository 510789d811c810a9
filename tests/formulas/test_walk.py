import sympy

from proofnotes.formulas import tree
from proofnotes.formulas.printing import printed
from proofnotes.formulas.python_reader import read_python
from proofnotes.formulas.walk import free_variables, substitute

NAMES = {name: sympy.Symbol(name) for name in "tyni"} | {
    "a": sympy.IndexedBase("a"),
    "c": sympy.IndexedBase("c"),
}


def read(text):
    return read_python(text, NAMES)


def substituted(text, old, new):
    node = read(text) if isinstance(text, str) else text
    return printed(substitute(node, {read(old): read(new)})).text


def test_a_bound_variable_is_not_free_but_its_limits_are():
    assert free_variables(read("Integral(t*y, (t, 0, n))")) == (read("y"), read("n"))
    assert free_variables(read("Integral(t, (t, 0, t))")) == (read("t"),)


def test_substitution_does_not_capture():
    assert substituted("Integral(t*y, (t, 0, 1))", "y", "t") == "∫[t'=0..1] t'·t"


def test_substitution_leaves_a_bound_variable_alone():
    assert substituted("Integral(t, (t, 0, t))", "t", "2") == "∫[t=0..2] t"


def test_a_derivative_is_taken_before_a_value_goes_in():
    assert substituted("Derivative(t*y, t)", "t", "2") == "(d/dt (t·y)) at t=2"
    assert substituted("Derivative(t*y, t)", "y", "t") == "(d/dt' (t'·t)) at t'=t"


def test_a_name_is_written_out_when_its_meaning_would_change():
    named = tree.Named(tree.Definition("f", (read("t"),), read("t*y")), (read("t"),))
    assert substituted(named, "t", "2") == "f(2)"
    assert substituted(named, "y", "2") == "t·2"


def test_families_add_member_by_member():
    assert substituted("a[i]", "a", "a + c") == "a[i] + c[i]"
