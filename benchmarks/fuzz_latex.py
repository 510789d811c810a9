"""Fuzz the LaTeX grammar and all that reads a document, and log each crash or hang.

    python benchmarks/fuzz_latex.py --minutes 60 --log failures.jsonl [NOTES...]
    python benchmarks/fuzz_latex.py --replay failures.jsonl

Inputs are well-formed formulas, damaged ones, and runs of random tokens. The displays of any NOTES
are damaged too. With --judge, each link goes on to the checker, which is far slower.
"""

import json
import random
import re
import signal
import time
import traceback
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

from proofnotes.errors import FormulaError
from proofnotes.formulas.latex import vocabulary as known
from proofnotes.formulas.latex.choices import readings
from proofnotes.formulas.latex.reader import read_latex
from proofnotes.formulas.latex.settling import Notation
from proofnotes.proofreading.cases import Case
from proofnotes.proofreading.claims.posing import Poser
from proofnotes.proofreading.definitions import unfolded
from proofnotes.proofreading.documents.files import Document, Passage
from proofnotes.proofreading.documents.scanning import scan
from proofnotes.proofreading.gathering import gather
from proofnotes.proofreading.judging import judge_case
from proofnotes.proofreading.links import read_link, sides_at

_words = str.split
# CPU seconds for one input, past which it counts as a hang.
PATIENCE = {False: 5, True: 60}
LEAVES = _words(r"""
    x y n a b p e T 0 1 2 10 0.5 3.14 x_i y_{ij} \theta \mu_0 \sigma^2 \pi \bar{x} \infty
    \mathbf{w} X \Sigma I \hat\beta x^{(i)} \theta' \text{const} c C
""")
FORMS = _words(r"""
    @+@ @-@ -@ @@ @\cdot{}@ @/@ (@) [@] \left(@\right) \frac{@}{@} {@}^{@} @^2 (@)^{-1} (@)^T @!
    \sqrt{@} \sqrt[@]{@} |@| \|@\| \log{}@ \exp(@) e^{@} \sin^2@ \Gamma(@) B(@,@) \binom{@}{@}
    {@\choose{}@} \sum_{i=1}^{n}@ \sum{}@ \sum_{x}@ \sum_{i\ne{}j}@ \prod_{i}@ \int_{@}^{@}@\,dx
    \int{}@\,d\theta \int_\Theta{}@d\sigma^2 \lim_{n\to{}@}@ \frac{d}{dx}@ \nabla_{\mathbf{w}}@
    \frac{\partial{}@}{\partial\sigma^2} \frac{\partial^2@}{\partial{}x_i\partial{}y} f(@) f'(@)
    g_i(@,@) p(@|@) p(x|\theta) P(X=@) p(y_1,\dots,y_n|@) E[@] \mathbb{E}_{x\sim{}q}[@] Var(@)
    \text{Cov}(@,@) \mathcal{N}(@|@,@) \text{dgamma}(@,@,@) \text{Beta}(@,@) \text{tr}(@) \det{}@
    \max(@,@) \arg\max_x@ [@]_{@}^{@} \left.@\right|_{x=@} 1\{@>@\} @+O(x^2) \underbrace{@}_{@}
    \begin{pmatrix}@&@\\@&@\end{pmatrix} \begin{cases}@&@>@\\@&\text{otherwise}\end{cases} \m{@}
    (@)' \frac{dg}{dx}(@) E(@)^2 \sum_0^n@ \int{}@\,dx \arg\min_x@
""")
SIGNS = [r"=", r"=", r"=", r"=", r"\propto", r"\approx", r"\leq", r":=", r"\equiv"]
ANNOTATIONS = [
    *("skip", "claim", "forget", "@ > @", "0 < @ < 1", "@ real", "@, @ integer", "@ function"),
    *("define @ = @", "read @ as @", "model @ -> @", "in @", "@ positive definite", "@ random"),
    *(r"@ \in \R^{@ \times @}", r"@ \in (@, @]", r"@ \in \{@, \dots, @\}", r"@ \perp @ | @"),
]
TOKENS = sorted(
    {*LEAVES, *known.SYNONYMS, *known.IGNORED, *known.WRAPPERS, *known.TEXTS, *known.FONTS}
    | {*known.ACCENTS, *known.RELATIONS, *known.FUNCTIONS, *known.WORDS, *known.BRACKETS.values()}
    | {token for form in FORMS for token in re.findall(r"\\[A-Za-z]+|\\.|[^@]", form)}
    | set(_words(r"\\ \def \let \newcommand #1 $ $$ % <!-- --> ``` \tag \label \bf \implies é ² ٣"))
)


class Hang(BaseException):
    pass


class Inputs:
    def __init__(self, seed: int, displays: list[str]) -> None:
        self.random = random.Random(seed)
        self.displays = displays

    def filled(self, form: str, depth: int) -> str:
        return re.sub("@", lambda _: f" {self.formula(depth)} ", form).replace("{}", " ")

    def formula(self, depth: int) -> str:
        if depth == 0 or self.random.random() < 0.2:
            return self.random.choice(LEAVES)
        return self.filled(self.random.choice(FORMS), depth - 1)

    def chain(self) -> str:
        rows = (f"&{self.random.choice(SIGNS)} @" for _ in range(self.random.randint(1, 3)))
        return self.filled("@ " + r" \\ ".join(rows), self.random.randint(0, 4))

    def damaged(self, text: str) -> str:
        tokens = re.findall(r"\\[A-Za-z]+|\\.|\S|\n", text)
        for _ in range(self.random.randint(1, 4)):
            start = self.random.randrange(len(tokens) + 1)
            end = start + self.random.randint(0, 4)
            repeated = tokens[start:end] * self.random.choice((2, 2, 2, 20, 500))
            tokens[start:end] = self.random.choice(([], [self.random.choice(TOKENS)], repeated))
        return "".join(token + " " * (token[0] == "\\") for token in tokens)

    def display(self) -> str:
        draw = self.random.random()
        if draw < 0.1:
            return " ".join(self.random.choices(TOKENS, k=self.random.randint(1, 30)))
        if draw < 0.3 and self.displays:
            return self.damaged(self.random.choice(self.displays))
        return self.chain() if draw < 0.65 else self.damaged(self.chain())

    def document(self) -> str:
        parts = [rf"\newcommand{{\m}}[1]{{{self.filled(self.random.choice(FORMS), 0)} #1}}"]
        for _ in range(self.random.randint(1, 2)):
            if self.random.random() < 0.3:
                annotation = self.filled(self.random.choice(ANNOTATIONS), self.random.randint(0, 1))
                parts.append(f"<!-- check: {annotation} -->")
            parts.append(f"$$ {self.display()} $$")
        text = "\n".join(parts)
        return self.damaged(text) if self.random.random() < 0.1 else text


def read(text: str, judge: bool) -> None:
    for display in text.split("$$")[1::2]:
        with suppress(FormulaError):
            read_latex(display, Notation())
    tex = len(text) % 4 == 0
    source = text.replace("<!--", "%").replace("-->", "") if tex else text
    events = list(scan(source, tex=tex))
    for case in gather(Document(Path("fuzz"), [Passage("fuzz", events)])).cases:
        if judge:
            judge_case(case, strict=len(text) % 2 == 0)
        elif isinstance(case, Case):
            for place in case.places[:8]:
                _pose(case, place.number)


def _pose(case: Case, number: int) -> None:
    sides_at(case, number)
    for link, choices in readings(lambda each: read_link(case, number, each), usual_only=True):
        if not isinstance(link, FormulaError):
            with suppress(FormulaError):
                link = unfolded(link, case.context.definitions, (), values=True)[0]
                list(Poser(case.sketches, case.context, choices).pose(link))


def failure_of(text: str, judge: bool) -> str | None:
    signal.setitimer(signal.ITIMER_PROF, PATIENCE[judge])
    try:
        read(text, judge)
    except (Exception, Hang) as error:
        frames = traceback.extract_tb(error.__traceback__)
        ours = [frame for frame in frames if "proofnotes" in frame.filename] or frames
        return f"{type(error).__name__} in {Path(ours[-1].filename).name}, {ours[-1].name}"
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
    return None


def _hang(*_: object) -> None:
    raise Hang


def _fresh(minutes: float, seed: int, notes: list[Path]) -> Iterator[str]:
    pattern = re.compile(r"\\begin\{align\*?\}.*?\\end\{align\*?\}", re.DOTALL)
    inputs = Inputs(seed, [each for path in notes for each in pattern.findall(path.read_text())])
    deadline = time.monotonic() + 60 * minutes
    while time.monotonic() < deadline:
        yield inputs.document()


def main(
    notes: Annotated[list[Path] | None, typer.Argument()] = None,
    minutes: float = 60,
    seed: int = 0,
    log: Path | None = None,
    replay: Path | None = None,
    judge: bool = False,
) -> None:
    signal.signal(signal.SIGPROF, _hang)
    logged = (
        [json.loads(line)["input"] for line in replay.read_text().splitlines()] if replay else []
    )
    failures: Counter[str] = Counter()
    count, start = 0, time.monotonic()
    for text in logged if replay else _fresh(minutes, seed, notes or []):
        count += 1
        if failure := failure_of(text, judge):
            failures[failure] += 1
            if log and failures[failure] <= 50:
                with log.open("a") as file:
                    print(json.dumps({"failure": failure, "input": text}), file=file)
    for failure, times in failures.most_common():
        print(f"{times:6} {failure}")
    print(
        f"{count} inputs, {failures.total()} failures, in {time.monotonic() - start:.0f} s "
        f"({time.process_time():.0f} s of CPU)"
    )
    raise typer.Exit(bool(failures))


if __name__ == "__main__":
    typer.run(main)
