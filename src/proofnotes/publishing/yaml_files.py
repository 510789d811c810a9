"""Reads YAML as Quarto does, remembering the line of each value."""

import re
from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path
from typing import Any

import yaml

from proofnotes.errors import SetupError, Source
from proofnotes.text_files import read_text

Keys = tuple[str | int, ...]
MOST_VALUES = 100_000


class _Loader(yaml.SafeLoader):
    """YAML 1.2, in which `no`, `16:9` and dates are text."""


_Loader.yaml_implicit_resolvers = {}
for _tag, _pattern in {
    "null": "|~|null|Null|NULL",
    "bool": "true|True|TRUE|false|False|FALSE",
    "int": "[-+]?(0|[1-9][0-9]*)",
    "float": r"[-+]?[0-9]*\.[0-9]+",
    "merge": "<<",
}.items():
    _Loader.add_implicit_resolver(f"tag:yaml.org,2002:{_tag}", re.compile(f"({_pattern})$"), None)


@dataclass(frozen=True)
class YamlFile:
    """`lines` gives the line of each value by its keys, such as ("book", "chapters", 2)."""

    name: str
    data: dict[str, Any]
    lines: dict[Keys, int]

    def source(self, keys: Keys) -> Source:
        while keys and keys not in self.lines:
            keys = keys[:-1]
        return Source(self.name, self.lines.get(keys, 1))

    def error(self, keys: Keys, message: str) -> SetupError:
        return SetupError(message, self.source(keys))

    def get(self, keys: Keys, default: Any = None) -> Any:
        value: Any = self.data
        for depth, key in enumerate(keys):
            if not isinstance(value, dict):
                raise self.error(keys[:depth], f"`{keys[depth - 1]}` must hold `key: value` lines.")
            value = value.get(key)
            if value is None:
                return default
        return value

    def mapping(self, keys: Keys) -> dict[str, Any]:
        self.get((*keys, ""))
        return {str(key): value for key, value in self.get(keys, {}).items()}

    def text(self, keys: Keys, default: str) -> str:
        value = self.get(keys, default)
        if not isinstance(value, str) or not value.strip():
            raise self.error(keys, f"`{keys[-1]}` must be text, and is {value!r}.")
        return value

    def choice(self, keys: Keys, value: object, choices: tuple[str, ...]) -> Any:
        """The one of `choices` that `value` spells, in either case."""
        spelled = str(value).lower()
        if spelled not in choices:
            near = get_close_matches(spelled, choices, n=1)
            hint = f"Did you mean `{near[0]}`?" if near else f"Choose from {', '.join(choices)}."
            raise self.error(keys, f"`{value}` is not known here. {hint}")
        return spelled


def read_yaml(path: Path, name: str) -> YamlFile:
    try:
        loader = _Loader(read_text(path))
        node = loader.get_single_node()
        lines = _lines(node, name)
        data = loader.construct_document(node) if node else {}
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        advice = " Indent with spaces, not tabs." if "'\\t'" in str(error.problem) else ""
        message = f"This is not valid YAML: {error.problem}.{advice}"
        raise SetupError(message, Source(name, line)) from None
    except (yaml.YAMLError, RecursionError):
        raise SetupError("This is not YAML that we can read.", Source(name, 1)) from None
    if not isinstance(data, dict):
        raise SetupError("The file must hold `key: value` lines.", Source(name, 1))
    return YamlFile(name, data, lines)


def _lines(root: yaml.Node | None, name: str) -> dict[Keys, int]:
    lines: dict[Keys, int] = {}

    def visit(node: yaml.Node | None, keys: Keys) -> None:
        if isinstance(node, yaml.MappingNode):
            children = [(str(key.value), key, value) for key, value in node.value]
        elif isinstance(node, yaml.SequenceNode):
            children = [(index, item, item) for index, item in enumerate(node.value)]  # type: ignore[misc]
        else:
            return
        for key, marked, child in children:
            source = Source(name, marked.start_mark.line + 1)
            if any(map(_has_false_space, (marked, child))):
                raise SetupError("YAML needs a plain space in place of a no-break space.", source)
            if (*keys, key) in lines:
                raise SetupError(f"`{key}` is already set on line {lines[*keys, key]}.", source)
            if len(lines) > MOST_VALUES:
                raise SetupError(f"The file expands to more than {MOST_VALUES} values.", source)
            lines[*keys, key] = source.line
            visit(child, (*keys, key))

    visit(root, ())
    return lines


def _has_false_space(node: yaml.Node) -> bool:
    """In an indent or after a key, as in settings that were copied from a web page."""
    is_bare = isinstance(node, yaml.ScalarNode) and not node.style
    return is_bare and bool(re.match("([\\w-]+:)?\N{NO-BREAK SPACE}", node.value))
