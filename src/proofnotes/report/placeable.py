"""What the decorators of `proofnotes.report` make."""

import inspect
from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any

from proofnotes.errors import ProofnotesError, Source
from proofnotes.publishing.materials import Material


class Placeable(ABC):
    """An author's function whose result a page can place by name. It runs only when recorded."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self.function = function
        self.source = source_of(function)

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return self.function(*args, **kwargs)

    @abstractmethod
    def record(self) -> Material: ...


def source_of(function: Callable[..., Any]) -> Source:
    code = inspect.unwrap(function).__code__
    return Source(code.co_filename, code.co_firstlineno)


def require_text(**texts: object) -> None:
    for name, text in texts.items():
        if not isinstance(text, str) or not text.strip():
            raise ProofnotesError(f"`{name}` must be some words for the reader, and is {text!r}.")
