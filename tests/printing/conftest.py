import pytest

from proofnotes.publishing.handouts import planning as handouts
from tests.printing.awkward import COURSE, publish


@pytest.fixture(scope="session")
def pdfs():
    return publish(handouts, COURSE)


@pytest.fixture
def one_page(tmp_path):
    """Makes a course whose only page has this text, and gives its folder."""

    def make(text, settings=""):
        (tmp_path / "templates").mkdir(exist_ok=True)
        (tmp_path / "templates" / "index.qmd").write_text(f"# Only\n\n{text}\n", encoding="utf-8")
        (tmp_path / "_quarto.yml").write_text(
            f"book:\n  title: Small\n  chapters: [index.qmd]\n{settings}", encoding="utf-8"
        )
        return tmp_path

    return make
