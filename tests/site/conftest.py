from dataclasses import dataclass, replace
from pathlib import Path

import pytest

from proofnotes.publishing.pages.filling import fill
from proofnotes.publishing.pages.notes import Notes
from proofnotes.publishing.settings import load_settings
from tests.site import sample


@dataclass
class Built:
    notes: Notes
    jobs: list
    outputs: list
    files: dict
    folder: Path


@pytest.fixture(scope="session")
def built(toolchain, tmp_path_factory):
    """The sample course's site, in a folder below the one that a server would serve."""
    notes, plan = sample.planned(sample.COURSE, sample.materials(), toolchain)
    outputs = sample.run(plan.jobs, tmp_path_factory.mktemp("work"), toolchain)
    files = plan.assemble(outputs)
    folder = sample.write(tmp_path_factory.mktemp("served") / "my course", files)
    return Built(notes, plan.jobs, outputs, files, folder)


@pytest.fixture
def notes_of(tmp_path):
    """Fills a book whose chapters are the given templates, named one, two and so on."""

    def filled(*templates, settings="", files=(), materials=(), **changes):
        names = [f"{name}.qmd" for name in ("one", "two", "three")[: len(templates)]]
        pages = {f"templates/{name}": text for name, text in zip(names, templates, strict=True)}
        config = f"book:\n  chapters: [index.qmd, {', '.join(names)}]\n{settings}"
        sample.write(tmp_path, {"_quarto.yml": config, "index.qmd": "", **pages, **dict(files)})
        chosen = replace(load_settings(tmp_path), **changes)
        return fill(chosen, sample.records() | dict(materials))

    return filled
