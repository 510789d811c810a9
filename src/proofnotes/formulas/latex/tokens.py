"""LaTeX source as tokens that remember their line."""

import re
import unicodedata
from collections.abc import Iterable
from typing import NamedTuple

from proofnotes.formulas.latex.vocabulary import SYNONYMS

_TOKEN = re.compile(r"\\[A-Za-z]+|\\.|%[^\n]*|\s+|:=|<=>|==?>|<=|>=|\.\.\.|.", re.DOTALL)
_GREEK = re.compile(r"GREEK (SMALL|CAPITAL) LETTER (\w+)")


class Token(NamedTuple):
    """A command, a single character, or " " for any run of white space."""

    text: str
    line: int


def tokenise(source: str, line: int = 1) -> list[Token]:
    tokens = []
    for text in _TOKEN.findall(source):
        if text.isspace():
            tokens.append(Token(" ", line))
        elif text[0] != "%":
            tokens.append(Token(text if text.isascii() else _from_unicode(text), line))
        line += text.count("\n")
    return tokens


def _from_unicode(character: str) -> str:
    if len(character) == 1 and (greek := _GREEK.fullmatch(unicodedata.name(character, ""))):
        name = greek[2].lower().replace("lamda", "lambda")
        return "\\" + (name.title() if greek[1] == "CAPITAL" else name)
    return SYNONYMS.get(character, character)


def untokenise(tokens: Iterable[Token]) -> str:
    return join_latex(token.text for token in tokens)


def join_latex(texts: Iterable[str]) -> str:
    """Join pieces of LaTeX, with a space only where a command would swallow the next letter."""
    parts = [""]
    for text in texts:
        if text[:1].isalpha() and parts[-1][-1:].isalpha() and "\\" in parts[-1]:
            parts.append(" ")
        parts.append(text)
    return "".join(parts)


class TokenStack:
    """Tokens still to be read, onto which an expansion can be pushed back."""

    def __init__(self, tokens: Iterable[Token]) -> None:
        self._reversed = list(tokens)[::-1]

    def __bool__(self) -> bool:
        return bool(self._reversed)

    def pop(self) -> Token:
        return self._reversed.pop()

    def push(self, tokens: list[Token]) -> None:
        self._reversed.extend(reversed(tokens))

    def peek(self) -> str:
        """The next token that is not white space, or "" at the end."""
        texts = (token.text for token in reversed(self._reversed))
        return next((text for text in texts if text != " "), "")

    def take(self, text: str) -> bool:
        if self.peek() != text:
            return False
        while self.pop().text != text:
            pass
        return True

    def argument(self) -> list[Token]:
        """As TeX reads one: what a pair of braces holds, or else a single token."""
        if self.take("{"):
            return self._until("}")
        while self and self._reversed[-1].text == " ":
            self.pop()
        return [self.pop()] if self else []

    def optional_argument(self) -> list[Token] | None:
        return self._until("]") if self.take("[") else None

    def _until(self, closing: str) -> list[Token]:
        inside: list[Token] = []
        depth = 0
        while self:
            token = self.pop()
            if token.text == closing and depth <= 0:
                break
            depth += (token.text == "{") - (token.text == "}")
            inside.append(token)
        return inside
