"""Time `proofnotes check` on generated notes of 30 and of 300 pages.

    python benchmarks/proofreading.py [--pages 300] [--keep FOLDER]

A page has 340 words, inline definitions and two chains, six or seven links in all. Each chain has
its own letters and numbers, so no cache answers for another. One chain in ten has a slip.
"""

import json
import random
import re
import resource
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path
from typing import Annotated

import typer

PAGES_A_FILE = 10
LETTERS = [*"abcmrsuv", r"\alpha", r"\beta", r"\kappa", r"\nu", r"\rho", r"\eta", r"\omega"]
PROSE = "We now rearrange the terms, and keep only those in which the parameter appears. " * 12
# A, B and C stand for letters, and <1> and <2> for numbers. A slip turns the last ± into a minus.
CHAINS = r"""
\text{Var}(X) &= \frac{A(A+<1>)}{(A+B)(A+B+<1>)} - \left(\frac{A}{A+B}\right)^2 \\
&= \frac{A(A+<1>)(A+B) - A^2 (A+B+<1>)}{(A+B)^2 (A+B+<1>)} \\
&= \frac{<1> A B}{(A+B)^2 (A+B±<1>)}

p(\theta \mid y) &\propto p(y \mid \theta) p(\theta) \\
&\propto \theta^{<1> A} (1-\theta)^{B} \times \frac{\Gamma(C+<2>)}{\Gamma(C)} \theta^{C-1} \\
&\propto \theta^{<1> A} \theta^{C-1} (1-\theta)^{B} \\
&\propto \theta^{<1> A ± C - 1} (1-\theta)^{B}

\ell(\mu) &= \log \prod_{i=1}^n \frac{1}{\sqrt{<1> \pi A}} e^{-\frac{(y_i-\mu)^2}{<1> A}} \\
&= -\frac{n}{2} \log(<1> \pi A) - \frac{1}{<1> A} \sum_{i=1}^n (y_i-\mu)^2 \\
&= -\frac{n}{2} \log(<1> \pi A) - \frac{1}{<1> A} \sum_{i=1}^n (y_i^2 - 2 \mu y_i ± \mu^2)

E[X] &= \int_0^\infty x \, \frac{(<1> B)^A}{\Gamma(A)} x^{A-1} e^{-<1> B x} \, dx \\
&= \frac{(<1> B)^A}{\Gamma(A)} \int_0^\infty x^{A} e^{-<1> B x} \, dx \\
&= \frac{(<1> B)^A}{\Gamma(A)} \frac{\Gamma(A+1)}{(<1> B)^{A±1}} \\ &= \frac{A}{<1> B}

\frac{d}{dq} \left[ A \log q + (B + <1>) \log(<2> - q) \right]
&= \frac{A}{q} - \frac{B + <1>}{<2> - q} \\ &= \frac{A (<2> - q) - (B + <1>) q}{q (<2> - q)} \\
&= \frac{<2> A - (A + B ± <1>) q}{q (<2> - q)}

J(w) &= <1> (y - Xw)^T (y - Xw) + <2> \lambda w^T w \\
&= <1> (y^T y - 2 w^T X^T y + w^T X^T X w) + <2> \lambda w^T w \\
&= <1> y^T y - 2 \cdot <1> w^T X^T y + w^T (<1> X^T X ± <2> \lambda I) w

p(A_{<1>} \mid B) &= \sum_{C} p(A_{<1>}, C \mid B) \\
&= \sum_{C} p(A_{<1>} \mid C, B) p(C \mid B) \\
&= \sum_{C} p(A_{<1>} \mid C) p(C \mid B) && \text{by independence}

E[(<1> Y - A)^2] &= E[<1>^2 Y^2 - 2 \cdot <1> A Y + A^2] \\
&= <1>^2 E[Y^2] - 2 \cdot <1> A E[Y] + A^2 \\ &= <1>^2 \text{Var}(Y) ± (<1> E[Y] - A)^2

M(t) &= \sum_{k=0}^\infty e^{tk} \frac{(<1> A)^k e^{-<1> A}}{k!} \\
&= e^{-<1> A} \sum_{k=0}^\infty \frac{(<1> A e^t)^k}{k!} \\ &= \exp(-<1> A ± <1> A e^t)

h_{<2>} &= \frac{A B + <1> C}{z_{<1>}} \\ &= \frac{A B + <1> C}{A + <1>} \\
&= \frac{A}{A + <1>} B ± \frac{<1>}{A + <1>} C
""".strip().split("\n\n")


def page(number: int) -> str:
    draw = random.Random(number)
    parts = [f"## Section {number}"]
    for place in (2 * number, 2 * number + 1):
        values = dict(zip("ABC", (f"{each} " for each in draw.sample(LETTERS, 3)), strict=True))
        values |= {"<1>": str(2 + place // len(CHAINS)), "<2>": str(draw.randint(2, 99))}
        values["±"] = "-" if draw.random() < 0.1 else "+"
        text = f"{PROSE} Write $z_{{<1>}} = A + <1>$ and take $n = <2>$.\n\n"
        text += f"$$\n\\begin{{aligned}}\n{CHAINS[place % len(CHAINS)]}\n\\end{{aligned}}\n$$"
        parts.append(filled(text, values))
    return "\n\n".join(parts)


def filled(text: str, values: dict[str, str]) -> str:
    return re.sub("|".join(values), lambda found: values[found[0]], text)


def measure(pages: int, folder: Path) -> float:
    folder.mkdir(parents=True, exist_ok=True)
    for first in range(0, pages, PAGES_A_FILE):
        text = "\n\n".join(map(page, range(first, min(pages, first + PAGES_A_FILE))))
        (folder / f"chapter{first // PAGES_A_FILE:03}.qmd").write_text(text, "utf-8")
    before, start = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter()
    command = [sys.executable, "-m", "proofnotes", "check", "--json", str(folder)]
    links = json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=False).stdout)
    wall, after = time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN)
    cpu = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    counts = ", ".join(f"{n} {status}" for status, n in Counter(x["status"] for x in links).items())
    distinct = len({(each["left"], each["right"]) for each in links})
    print(f"{pages} pages: {wall:.1f} s, {cpu:.1f} s of CPU")
    print(f"  {len(links)} links, {distinct} distinct: {counts}")
    return wall


def main(pages: int = 300, keep: Annotated[Path | None, typer.Option()] = None) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        small, large = (measure(n, (keep or Path(scratch)) / str(n)) for n in (pages // 10, pages))
    print(f"Ten times the input took {large / small:.1f} times as long.")


if __name__ == "__main__":
    typer.run(main)
