"""Finds Quarto and KaTeX, and installs them from conda-forge into the user's cache if need be."""

import os
import platform
import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Literal

from platformdirs import user_cache_path

from proofnotes.errors import SetupError

OLDEST_QUARTO = (1, 9)
QUARTO_VERSION = "1.9.38"
KATEX_VERSION = "0.16.9"
INSTALLED = ".installed"


@dataclass(frozen=True)
class Quarto:
    """Run `command` with `variables` added to the environment."""

    command: Path
    version: str
    variables: Mapping[str, str]

    def environment(self) -> dict[str, str]:
        return {**os.environ, **self.variables}

    @property
    def share(self) -> Path:
        """Quarto's resources, among them reveal.js."""
        return Path(self.environment().get("QUARTO_SHARE_PATH") or self._folders[1])

    def program(self, name: Literal["deno", "pandoc", "typst"]) -> Path:
        """One of the programs that come with Quarto."""
        if told := self.environment().get(f"QUARTO_{name.upper()}"):
            return Path(told)
        tools = Path(self._folders[0], "tools")
        machine = "aarch64" if platform.machine().lower() in ("arm64", "aarch64") else "x86_64"
        found = shutil.which(name, path=os.pathsep.join(map(str, (tools / machine, tools))))
        if found is None:
            raise SetupError(f"The Quarto at {self.command} has no {name}. Reinstall or remove it.")
        return Path(found)

    @cached_property
    def _folders(self) -> list[str]:
        asked = [str(self.command), "--paths"]
        return subprocess.check_output(asked, env=self.environment(), text=True).splitlines()


@dataclass(frozen=True)
class Toolchain:
    """`katex` is KaTeX's `dist` folder."""

    quarto: Quarto
    katex: Path

    @property
    def versions(self) -> dict[str, str]:
        return {"quarto": self.quarto.version, "katex": KATEX_VERSION}


def find_toolchain() -> Toolchain:
    return Toolchain(find_quarto(), find_katex())


def tools_folder() -> Path:
    return Path(os.environ.get("PROOFNOTES_TOOLS") or user_cache_path("proofnotes")).resolve()


def find_quarto() -> Quarto:
    """A recent Quarto on the PATH or from the `[quarto]` extra; otherwise our pinned one."""
    for folder in (None, sysconfig.get_path("scripts")):
        command = shutil.which("quarto", path=folder)
        if command and (version := _recent_version(command)):
            return Quarto(Path(command), version, {})
    prefix = _installed(
        "quarto",
        QUARTO_VERSION,
        advice="Connect to the network once, or install Quarto 1.9 or later from quarto.org, or "
        "install proofnotes with its [quarto] extra.",
    )
    return _activated(prefix)


def find_katex() -> Path:
    """KaTeX's `dist` folder, which holds katex.min.js, katex.min.css and fonts/."""
    prefix = _installed(
        "katex",
        KATEX_VERSION,
        advice="Connect to the network once, or copy the folder katex-"
        f"{KATEX_VERSION} into {tools_folder()} from a machine that has built a course.",
        alone=True,
    )
    return next(prefix.glob("**/node_modules/katex/dist"))


@cache
def _recent_version(command: str) -> str | None:
    try:
        said = subprocess.run([command, "--version"], capture_output=True, text=True, timeout=60)
    except (OSError, subprocess.TimeoutExpired):
        return None
    match = re.match(r"(\d+)\.(\d+)\S*", said.stdout.strip())
    return match[0] if match and (int(match[1]), int(match[2])) >= OLDEST_QUARTO else None


def _activated(prefix: Path) -> Quarto:
    """What conda's activation scripts set, without a shell."""
    windows = sys.platform == "win32"
    base = prefix / "Library" if windows else prefix
    programs = base / "bin"
    variables = {
        f"QUARTO_{variable}": shutil.which(name, path=programs) or str(programs / name)
        for variable, name in {
            "DENO": "deno",
            "PANDOC": "pandoc",
            "ESBUILD": "esbuild",
            "TYPST": "typst",
            "DART_SASS": "sass",
        }.items()
    }
    if plugin := next(base.glob("lib/deno_dom.*"), None):
        variables["QUARTO_DENO_DOM"] = str(plugin)
    variables["QUARTO_SHARE_PATH"] = str(base / "share" / "quarto")
    variables["QUARTO_CONDA_PREFIX"] = str(base)
    return Quarto(programs / ("quarto.cmd" if windows else "quarto"), QUARTO_VERSION, variables)


def _installed(package: str, version: str, advice: str, alone: bool = False) -> Path:
    """The package's folder. It counts as installed only once its marker has been written."""
    prefix = tools_folder() / f"{package}-{version}"
    if (prefix / INSTALLED).exists():
        return prefix
    from filelock import FileLock

    try:
        prefix.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{prefix}.lock"):
            if not (prefix / INSTALLED).exists():
                print(f"Installing {package} {version} into {prefix}, once.", file=sys.stderr)
                shutil.rmtree(prefix, ignore_errors=True)
                install_package(f"{package} =={version}", prefix, alone)
                (prefix / INSTALLED).touch()
    except Exception as error:  # rattler's errors share no base class
        reason = str(error).strip().partition("\n")[0]
        raise SetupError(
            f"Could not install {package} {version} from conda-forge ({reason}).\n{advice}\n"
            "`proofnotes verify` and `proofnotes check` work without it."
        ) from None
    return prefix


def install_package(spec: str, prefix: Path, alone: bool) -> None:
    """Install a package from conda-forge, with its dependencies unless it is wanted `alone`."""
    import asyncio

    import rattler

    downloads = prefix.with_name(f"{prefix.name}.downloads")

    async def install() -> None:
        records = await rattler.solve(
            ["conda-forge"],
            [spec],
            gateway=rattler.Gateway(cache_dir=downloads / "index"),
            virtual_packages=rattler.VirtualPackage.detect(),
        )
        if alone:
            records = [each for each in records if each.name.normalized == spec.split()[0]]
        await rattler.install(records, prefix, cache_dir=downloads, execute_link_scripts=False)

    shutil.rmtree(downloads, ignore_errors=True)
    try:
        asyncio.run(install())
    finally:
        shutil.rmtree(downloads, ignore_errors=True)
