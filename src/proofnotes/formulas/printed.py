"""A printed formula. It stands apart from the printers so that cached records load no SymPy."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Printed:
    """A formula as LaTeX, in words for a screen reader, and on one line for a terminal."""

    latex: str
    spoken: str
    text: str
