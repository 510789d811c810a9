import json

import pytest

from proofnotes.building import assembly
from proofnotes.building.build import build
from proofnotes.building.starting import start_course
from proofnotes.publishing.jobs import Job, Plan
from proofnotes.publishing.site import planning
from tests.building.courses import SMALL, write


@pytest.fixture
def small(tmp_path):
    return write(tmp_path / "cours d'été", SMALL)


@pytest.fixture(scope="session")
def starter(tmp_path_factory, toolchain):
    """The starter course, built in every format. Copy it before changing it."""
    root = tmp_path_factory.mktemp("starter") / "mon cours d'été"
    start_course(root)
    build(root)
    return root


@pytest.fixture
def without_quarto(monkeypatch, toolchain):
    """Each page's output is a dump of all that Quarto and the last step would have been given."""

    def plan(notes, settings, toolchain):
        jobs = [
            job for job in planning.plan(notes, settings, toolchain).jobs if job.batch == "site"
        ]
        bodies = {
            page.name: json.dumps(page.body, default=_fields).encode() for page in notes.pages
        }
        return Plan(
            [
                Job(job.name, {**job.files, job.page: bodies[job.page]}, dump, page=job.page)
                for job in jobs
            ]
        )

    monkeypatch.setitem(assembly.PLANNERS, "html", plan)


def _fields(value):
    return getattr(value, "__dict__", None) or repr(value)


def dump(jobs, folder, toolchain):
    return [
        {f"{job.page}.html": b"".join((folder / name).read_bytes() for name in sorted(job.files))}
        for job in jobs
    ]
