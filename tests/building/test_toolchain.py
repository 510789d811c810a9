"""Finding Quarto, and installing it once. A stand-in takes the place of the download."""

import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from proofnotes.errors import SetupError
from proofnotes.publishing import toolchain
from tests.building.courses import write


@pytest.fixture
def installs(tmp_path, monkeypatch):
    """Lists what was in the folder at the start of each install."""
    found = []

    def install(spec, prefix, alone):
        found.append(list(prefix.glob("*")))
        time.sleep(0.1)
        write(prefix, {"bin/quarto": spec})

    monkeypatch.setenv("PROOFNOTES_TOOLS", str(tmp_path / "tools"))
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(toolchain, "install_package", install)
    return found


@pytest.mark.parametrize(
    ("said", "used"), [("1.10.2", True), ("1.9.0", True), ("1.8.27", False), ("broken", False)]
)
def test_a_quarto_on_the_path_is_used_if_it_is_recent(tmp_path, installs, said, used):
    command = write(tmp_path, {"quarto": f"#!/bin/sh\necho {said}\n"}) / "quarto"
    command.chmod(0o755)
    assert (toolchain.find_quarto().command == command) is used
    assert len(installs) == (not used)


def test_builds_that_start_together_install_once(installs):
    with ThreadPoolExecutor() as pool:
        texts = list(pool.map(lambda _: toolchain.find_quarto().command.read_text(), range(3)))
    assert texts == [f"quarto =={toolchain.QUARTO_VERSION}"] * 3
    assert len(installs) == 1


def test_an_interrupted_install_starts_again_from_nothing(installs, monkeypatch):
    def interrupted(spec, prefix, alone):
        write(prefix, {"bin/quarto": "half"})
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(toolchain, "install_package", interrupted)
        toolchain.find_quarto()
    assert toolchain.find_quarto().command.read_text() != "half"
    assert installs == [[]]


def test_with_no_network_the_error_says_what_to_install(installs, monkeypatch):
    def offline(spec, prefix, alone):
        raise RuntimeError("error sending request")

    monkeypatch.setattr(toolchain, "install_package", offline)
    with pytest.raises(SetupError, match=r"(?s)sending request.*Quarto 1\.9 or later.*verify"):
        toolchain.find_quarto()
