"""Python values as Typst code. A user's text only ever reaches Typst inside a string literal."""

import re
from collections.abc import Mapping


class Code(str):
    """Typst code, to be written as it is."""


def literal(value: object) -> Code:
    match value:
        case Code():
            return value
        case str():
            escaped = re.sub(r'[\\"]', r"\\\g<0>", value)
            return Code('"' + re.sub(r"[\x00-\x1f\x85\u2028\u2029]", " ", escaped) + '"')
        case None:
            return Code("none")
        case bool():
            return Code(str(value).lower())
        case int() | float():
            return Code(repr(value))
        case Mapping():
            pairs = ", ".join(f"{literal(key)}: {literal(each)}" for key, each in value.items())
            return Code(f"({pairs or ':'})")
        case list() | tuple():
            return Code("(" + "".join(f"{literal(each)}, " for each in value) + ")")
    raise TypeError(f"Typst has no literal for {value!r}")


def call(function: str, /, *positional: object, **named: object) -> Code:
    """Named arguments that are None are left to their defaults."""
    arguments: list[str] = [literal(each) for each in positional]
    arguments += [f"{name}: {literal(each)}" for name, each in named.items() if each is not None]
    return Code(f"{function}({', '.join(arguments)})")
