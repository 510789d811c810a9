"""Makes a course several times as large, from renamed copies of its chapters and modules."""

import re
from pathlib import Path

import yaml

from proofnotes.building.course_imports import module_names
from proofnotes.publishing.settings import load_settings

LABEL = re.compile(r"\b(eq|fig|tbl|sec|der|exr|exm|thm|def|lem)-([\w-]*\w)")
FORGET = '''\
"""A copy gains nothing from another's verdicts or cached algebra, just as a new chapter."""
import functools, gc, sys
from proofnotes.checker.judge import MEMORY

recall = MEMORY.get()

def on_entering(copy):
    def recall_for_this_copy(claim, setting, judge):
        return recall((copy, judge.__name__, claim), setting, lambda *_: judge(claim, setting))

    MEMORY.set(recall_for_this_copy)
    if getattr(sys, "course_copy", "") != copy:
        sys.course_copy = copy
        gc.unfreeze()
        for each in gc.get_objects():
            if type(each) is functools._lru_cache_wrapper:
                each.cache_clear()
        gc.collect()
        gc.freeze()
'''


def enlarge(course: Path, times: int) -> None:
    """The front page and the appendices stay single; the ledger and formula sheet grow."""
    pages = load_settings(course).pages
    chapters = [page for page in pages[1:] if not page.is_appendix]
    single = [page for page in pages if page not in chapters]
    shared_labels = {f"sec-{page.stem}" for page in single} | {
        label for page in single for label in re.findall(r"#([\w-]+)", page.source.read_text())
    }
    modules = [
        course / f"{name.replace('.', '/')}.py"
        for package in ("derivations", "report")
        for name in module_names(course, package)
        if name not in (package, "derivations.symbols")
    ]
    names = "|".join({path.stem for path in modules})
    config = yaml.safe_load((course / "_quarto.yml").read_text())
    (course / "forget.py").write_text(FORGET)

    def renamed(text: str, copy: str) -> str:
        text = LABEL.sub(lambda m: m[0] if m[0] in shared_labels else f"{m[1]}-{copy}-{m[2]}", text)
        text = re.sub(rf"\b(derivations|report)\.({names})\b", rf"\1.{copy}_\2", text)
        return re.sub(
            r"(?m)^(from (?:derivations|report) import )(.*)",
            lambda m: (
                m[1]
                + re.sub(
                    rf"\b({names})\b( as \w+)?",
                    lambda n: f"{copy}_{n[1]}{n[2] or f' as {n[1]}'}",
                    m[2],
                )
            ),
            text,
        )

    for copy in (f"part{number}" for number in range(2, times + 1)):
        for path in modules:
            forgetting = f"import forget; forget.on_entering({copy!r})\n"
            path.with_name(f"{copy}_{path.name}").write_text(
                forgetting + renamed(path.read_text(), copy)
            )
        for page in chapters:
            text = re.sub(rf"""(\(\s*["'])({names})\.""", rf"\1{copy}_\2.", page.source.read_text())
            text = re.sub(r"(?m)(?<=\w\.)$", f" ({copy})", renamed(text, copy), count=1)
            page.source.with_name(f"{copy}_{page.source.name}").write_text(text)
            config["book"]["chapters"].append(f"{copy}_{page.name}")
    (course / "_quarto.yml").write_text(yaml.safe_dump(config))
