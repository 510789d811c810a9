from .checker.judge import verify as verify
from .checker.verdict import Status as Status
from .checker.verdict import Verdict as Verdict
