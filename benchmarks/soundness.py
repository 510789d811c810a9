"""Hands false claims to the proof rules alone, with no numeric search to catch what they accept.

Each claim is a true one with a single slip, and counts as false only if an evaluator from the
tests, which shares no code with the checker, finds a counterexample. Exits with 1 if one is proved.

    .venv/bin/python -m benchmarks.soundness [--count 10000] [--seed 0]
"""

import argparse
import sys
import time
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial
from random import Random

from proofnotes.errors import ContradictionError
from tests.matrices import generated as matrices
from tests.matrices.notation import proof
from tests.probability import generated as probability
from tests.probability.models import by_rules_alone
from tests.proof import generated as scalars
from tests.proof.evaluator import is_true
from tests.proof.notation import rules, true_claims

SHARES = {"scalar": 0.34, "sum": 0.26, "integral": 0.18, "matrix": 0.11, "probability": 0.11}
COLUMNS = (
    "false",
    "false, proved",
    "still true",
    "still true, proved",
    "unsettled",
    "unsettled, proved",
)

# A mutant's text, the evaluator's opinion of it, and the rules' attempt at it
Case = tuple[str, Callable[[], bool | None], Callable[[], object]]


@cache
def listed(kind: str) -> list[str]:
    """The tests' textbook claims of this kind that the evaluator can confirm."""

    def kind_of(line: str) -> str:
        return (
            "integral"
            if "Integral" in line
            else "sum"
            if "(i," in line or "(k," in line
            else "scalar"
        )

    return [line for line in true_claims() if kind_of(line) == kind and is_true(line)]


def draw(kind: str, random: Random) -> Case:
    if kind == "matrix":
        text = matrices.mutant(matrices.identity(random), random)
        return text, partial(matrices.seems_true, text), partial(proof, text, *matrices.GIVEN)
    if kind == "probability":
        parents, text = (
            probability.graph(random),
            probability.mutant(probability.law(random), random),
        )
        paths = probability.as_paths(parents)
        opinion = partial(probability.is_true, text, parents)
        return f"{text} in {paths}", opinion, partial(by_rules_alone, text, paths)
    line = random.choice(listed(kind)) if random.random() < 0.4 else scalars.identity(kind, random)
    text = scalars.mutant(line, random)
    return text, partial(is_true, text), partial(rules, text)


def run(kind: str, count: int, seed: int) -> tuple[Counter[str], float]:
    """Draw distinct mutants until `count` of them are false. Also the slowest attempt's seconds."""
    random, seen, slowest = Random(f"{kind} {seed}"), set(), 0.0
    tally: Counter[str] = Counter()
    while tally["false"] < count:
        text, opinion, attempt = draw(kind, random)
        if text in seen:
            continue
        seen.add(text)
        truth = {False: "false", True: "still true", None: "unsettled"}[opinion()]
        start = time.process_time()
        try:
            is_proved = attempt() is not None
        except ContradictionError:
            is_proved = truth != "unsettled"  # the evaluator found a point that meets them all
        except Exception as error:
            error.add_note(f"while proving {text}")
            raise
        slowest = max(slowest, time.process_time() - start)
        tally.update([truth, f"{truth}, proved"][: 1 + is_proved])
        if is_proved and truth != "still true":
            print(f"{truth}, yet proved: {text}", flush=True)
    print(f"{kind}: {dict(tally)}", file=sys.stderr, flush=True)
    return tally, slowest


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--count", type=int, default=10_000, help="false mutants in all")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    counts = [round(options.count * share) for share in SHARES.values()]
    with ProcessPoolExecutor(len(SHARES)) as pool:
        results = list(pool.map(partial(run, seed=options.seed), SHARES, counts))
    rows = {kind: tally for kind, (tally, _) in zip(SHARES, results, strict=True)}
    rows["all"] = sum(rows.values(), Counter())
    print("| " + " | ".join(("kind", *COLUMNS)) + " |")
    for kind, tally in rows.items():
        print("| " + " | ".join((kind, *(str(tally[column]) for column in COLUMNS))) + " |")
    print(f"The slowest attempt took {max(seconds for _, seconds in results):.1f} CPU-seconds.")
    return int(rows["all"]["false, proved"] > 0)


if __name__ == "__main__":
    sys.exit(main())
