"""The styles, scripts and fonts that every page loads, all from the site itself."""

import json
import re
from collections.abc import Mapping
from functools import cache
from importlib.resources import files

from proofnotes.publishing.jobs import Files
from proofnotes.publishing.palette import DARK, LIGHT, Palette
from proofnotes.publishing.toolchain import Toolchain

KATEX = "site_libs/katex"
OURS = "site_libs/proofnotes"
FONTS = "formats/revealjs/reveal/dist/theme/fonts/source-sans-pro"
STYLES = ("page.css", "derivations.css", "explorer.css")
SCRIPTS = ("tex.js", "breaking.js", "formulas.js", "previews.js", "page.js")
EXPLORER_SCRIPTS = ("numbers.js", "special.js", "matrices.js", "plot.js", "explorer.js")


@cache
def asset(name: str) -> bytes:
    return (files(__package__) / "static" / name).read_bytes().replace(b"\r\n", b"\n")


def theme_files() -> Files:
    """The theme of a course that names none."""
    themes = {
        f"pn-{mode}.scss": "/*-- scss:defaults --*/\n"
        + "".join(f"$pn-{name}: {value};\n" for name, value in _named(palette).items())
        for mode, palette in (("light", LIGHT), ("dark", DARK))
    }
    return {name: text.encode() + asset("theme.scss") for name, text in themes.items()}


def katex_files(toolchain: Toolchain) -> Files:
    dist = toolchain.katex
    paths = [dist / "katex.min.js", dist / "katex.min.css", *sorted(dist.glob("fonts/*.woff2"))]
    return {f"{KATEX}/{path.relative_to(dist).as_posix()}": path.read_bytes() for path in paths}


def site_files(toolchain: Toolchain, macros: Mapping[str, str], roles: Mapping[str, str]) -> Files:
    settings = f"globalThis.proofnotes = {{macros: {json.dumps(dict(macros))}}};\n"
    fonts = toolchain.quarto.share / FONTS
    return {
        **katex_files(toolchain),
        **{
            f"{OURS}/fonts/{path.name}": path.read_bytes()
            for path in (*sorted(fonts.glob("*.woff")), *fonts.glob("LICENSE"))
        },
        f"{OURS}/site.css": _colours(roles).encode() + b"\n".join(map(asset, STYLES)),
        f"{OURS}/site.js": settings.encode() + b"\n".join(map(asset, SCRIPTS)),
        f"{OURS}/explorers.js": b"\n".join(map(asset, EXPLORER_SCRIPTS)),
    }


def variables(palette: Palette) -> str:
    """The palette as CSS declarations."""
    return "".join(f"--pn-{name}:{value};" for name, value in _named(palette).items())


def made_local(outputs: Files) -> Files:
    """Quarto's own files, changed to need no other host and to load from disk.

    A browser refuses modules from disk, so Quarto's two become one ordinary script.
    """
    changed = dict(outputs)
    for path, content in outputs.items():
        if path.startswith("site_libs/bootstrap/") and path.endswith(".css"):
            changed[path] = re.sub(rb"""@import ?(url\()?(["'])https?://.*?\2\)?;""", b"", content)
    main, tabsets = "site_libs/quarto-html/quarto.js", "site_libs/quarto-html/tabsets/tabsets.js"
    if main in outputs and tabsets in outputs:
        module = outputs[tabsets].replace(b"export function", b"function")
        rest = re.sub(rb"^import .*", b"", outputs[main], flags=re.MULTILINE)
        changed[main] = b"(() => {const tabsets = (() => {%s\nreturn {init};})();%s\n})();" % (
            module,
            rest,
        )
        del changed[tabsets]
    return changed


def _named(palette: Palette) -> dict[str, str]:
    neutrals = {name: value for name, value in vars(palette).items() if name != "colours"}
    return {**palette.colours, **neutrals}


def _colours(roles: Mapping[str, str]) -> str:
    rules = [
        f"{selector} {{{variables(palette)}}}"
        for selector, palette in (("body", LIGHT), ("body.quarto-dark", DARK))
    ]
    for name in LIGHT.colours:
        rules.append(f'.katex [style*="color:{name};"] {{color: var(--pn-{name}) !important}}')
    for role, name in {**{name: name for name in LIGHT.colours}, **roles}.items():
        if re.fullmatch(r"[^\W\d][\w-]*", role):
            rules.append(f":where(main span.{role}) {{color: var(--pn-{name})}}")
    return "\n".join(rules) + "\n"
