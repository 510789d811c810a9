"""A page's YAML header."""

import re
from typing import Any

import yaml

from proofnotes.errors import ProofnotesError, Source
from proofnotes.publishing.pages.stash import TOKEN, Stash
from proofnotes.publishing.pages.wording import suggestion
from proofnotes.publishing.settings import SOLUTIONS, Settings, Solutions
from proofnotes.publishing.yaml_files import _Loader

_HEADER = re.compile(r"\A\s*---[ \t]*\n(?!\n)(.*?)^(?:---|\.\.\.)[ \t]*$", re.MULTILINE | re.DOTALL)


def split_header(text: str, stash: Stash) -> tuple[dict[str, Any], str]:
    header = _HEADER.match(text)
    if not header:
        return {}, text
    file = next(iter(stash.texts))
    try:
        # YAML refuses the code points that mark a token, and formulas would need quoting.
        data = yaml.load(TOKEN.sub(r"⟦\1⟧", header[1]), _Loader)
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        raise ProofnotesError(
            f"The page's header is not valid YAML: {getattr(error, 'problem', error)}.",
            Source(file, mark.line + 2 if mark else 1),
        ) from None
    if not isinstance(data, dict | None):
        raise ProofnotesError("The page's header must hold `key: value` lines.", Source(file, 2))
    tokens = {f"⟦{token[1]}⟧": stash.as_markdown(token[0]) for token in TOKEN.finditer(header[1])}
    return _with_values(data or {}, tokens) if tokens else data or {}, text[header.end() :]


def _with_values(value: Any, tokens: dict[str, str]) -> Any:
    if isinstance(value, dict):
        return {key: _with_values(each, tokens) for key, each in value.items()}
    if isinstance(value, list):
        return [_with_values(each, tokens) for each in value]
    if isinstance(value, str):
        return re.sub("⟦[0-9]+⟧", lambda token: tokens.get(token[0], token[0]), value)
    return value


def solutions_mode(settings: Settings, metadata: dict[str, Any], stash: Stash) -> Solutions:
    """Takes our keys out of the header: `solutions`, on its own or under `proofnotes`."""
    ours = metadata.pop("proofnotes", None) or {}
    if not isinstance(ours, dict) or set(ours) - {"solutions"}:
        raise ProofnotesError(
            "In a page's header, `proofnotes` takes only `solutions`.", stash.locate("proofnotes:")
        )
    mode = ours.get("solutions", metadata.pop("solutions", settings.solutions))
    if mode not in SOLUTIONS:
        raise ProofnotesError(
            f"Solutions cannot be `{mode}`.{suggestion(str(mode), SOLUTIONS)}",
            stash.locate("solutions:"),
        )
    return "shown" if settings.instructor else mode


def html_options(metadata: dict[str, Any]) -> dict[str, Any]:
    """The options that apply to HTML, from a page's header or from the course's settings."""
    formats = metadata.get("format")
    html = formats.get("html") if isinstance(formats, dict) else None
    general = {key: value for key, value in metadata.items() if key != "format"}
    return general | (html if isinstance(html, dict) else {})
