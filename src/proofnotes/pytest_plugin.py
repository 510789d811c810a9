"""Makes each derivation, LaTeX derivation block and crosscheck of a course a pytest test."""

from pathlib import Path

import pytest


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    """A course's `_quarto.yml` stands for its pages. Other projects pay for nothing but this."""
    if file_path.name == "_quarto.yml":
        root, is_course = file_path.parent, b"proofnotes" in file_path.read_bytes()
        if is_course or (root / "derivations").is_dir():
            from proofnotes.building.pytest_items import PagesFile

            return PagesFile.from_parent(parent, path=file_path, root=root)
    if file_path.suffix != ".py":
        return None
    for folder in file_path.parents:
        root = folder.parent
        if folder.name in ("derivations", "report") and (root / "_quarto.yml").is_file():
            if not (root / "derivations").is_dir():
                return None
            from proofnotes.building.pytest_items import ModuleFile

            return ModuleFile.from_parent(parent, path=file_path, root=root)
    return None
