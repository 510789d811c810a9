"""The names of the rules, read from the source, so that a new rule cannot go without tests."""

import ast
from pathlib import Path

from proofnotes import checker


def rule_names(folder):
    names = set()
    for path in (Path(checker.__file__).parent / folder).glob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Call) and ast.unparse(node.func).endswith((".use", "Standard")):
                constants = (x for x in ast.walk(node.args[0]) if isinstance(x, ast.Constant))
                names |= {each.value for each in constants}
    return names
