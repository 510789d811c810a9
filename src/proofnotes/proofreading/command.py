"""`proofnotes check`."""

import json
import sys
from collections.abc import Sequence
from pathlib import Path

from proofnotes.proofreading import reporting
from proofnotes.proofreading.proofreader import proofread


def run_check(
    paths: Sequence[Path], *, strict: bool = False, as_json: bool = False, verbose: bool = False
) -> int:
    """Prints the report, and gives the exit status."""
    result = proofread(paths, strict=strict)
    if as_json:
        for problem in (*result.problems, *result.warnings):
            print(problem, file=sys.stderr)
        print(json.dumps([reporting.as_json(each) for each in result.findings], indent=1))
    else:
        print("\n".join(reporting.report_lines(result, verbose=verbose)))
    return int(result.fails)
