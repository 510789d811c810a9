"""The ways in which an evaluation can end without a value."""


class NoValue(Exception):
    """The message is plain text for the author."""


class Undefined(NoValue):
    """The expression certainly has no value here."""


class Misfit(Undefined):
    """The shapes of matrices do not fit."""


class Diverges(Undefined):
    """`sign` is 1 or -1 for a definite infinity, 0 for neither, and None where we cannot tell."""

    def __init__(self, reason: str, sign: int | None = None) -> None:
        super().__init__(reason)
        self.sign = sign


class Unknown(NoValue):
    """Our methods give no value. That says nothing about the claim."""


class Imprecise(Unknown):
    """More bits, or more terms of an expansion, may settle it."""

    def __init__(self, reason: str = "the error bounds stay too wide to compare the sides") -> None:
        super().__init__(reason)


class Unsettled(Unknown):
    """An integral or a sum is known to be finite, but its value was not found."""


class Exhausted(Unknown):
    def __init__(self) -> None:
        super().__init__("one point takes too much work: split the step, or use smaller numbers")
