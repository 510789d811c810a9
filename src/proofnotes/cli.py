"""The command line. Each command imports its own work, so that `--help` is instant."""

import io
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

from proofnotes.errors import ProofnotesError, SetupError

app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
    epilog="Exit status: 0 all is well; 1 the mathematics or the document is wrong; "
    "2 the call or the set-up is wrong.",
)

Course = Annotated[Path, typer.Argument(metavar="[DIR]", help="The course's folder.")]
Jobs = Annotated[
    int | None, typer.Option("--jobs", "-j", min=1, help="Worker processes. [default: one a core]")
]
Formats = Annotated[
    list[str] | None,
    typer.Option("--format", "-f", metavar="html|pdf|slides", help="Only this format. Repeatable."),
]
Draft = Annotated[
    bool,
    typer.Option("--draft", help="Go on past undecided lines, and stamp each page as a draft."),
]
Instructor = Annotated[
    bool, typer.Option("--instructor", help="The edition with all solutions, in its own folder.")
]


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"proofnotes {version('proofnotes')}")
        raise typer.Exit


@app.callback()
def main(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version and exit.")
    ] = False,
) -> None:
    """Lecture notes whose mathematics is checked."""


@app.command()
def new(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="Where to put the course.")],
    example: Annotated[
        str | None, typer.Option(metavar="bayes", help="Copy the Bayesian machine learning course.")
    ] = None,
) -> None:
    """Start a course. No file is ever overwritten."""
    from proofnotes.building.starting import start_course

    with _reporting():
        print(start_course(folder, example))


@app.command()
def verify(course: Course = Path(), jobs: Jobs = None) -> None:
    """Check every derivation. It needs no Quarto."""
    from proofnotes.building.build import verify

    with _reporting():
        print(verify(course, jobs))


@app.command()
def build(
    course: Course = Path(),
    formats: Formats = None,
    chapters: Annotated[
        list[str] | None,
        typer.Option("--chapter", "-c", metavar="NAME", help="Only this page. Repeatable."),
    ] = None,
    draft: Draft = False,
    instructor: Instructor = False,
    jobs: Jobs = None,
) -> None:
    """Check the course; write its site, handouts and slides."""
    from proofnotes.building.build import build
    from proofnotes.building.request import Request

    request = Request(tuple(formats or ()), tuple(chapters or ()), draft, instructor)
    with _reporting():
        built = build(course, request, jobs)
        print(built.summary, built.news, sep="\n")


@app.command()
def preview(
    course: Course = Path(),
    port: Annotated[
        int | None, typer.Option(min=0, max=65535, help="[default: 4200, or any free port]")
    ] = None,
    browser: Annotated[bool, typer.Option(help="Open the page in a browser.")] = True,
    formats: Formats = None,
    draft: Draft = False,
    instructor: Instructor = False,
    jobs: Jobs = None,
) -> None:
    """Serve the site on this machine, and rebuild it on each save."""
    from proofnotes.building.preview import preview
    from proofnotes.building.request import Request

    with _reporting():
        preview(course, Request(tuple(formats or ()), (), draft, instructor), port, browser, jobs)


@app.command()
def check(
    paths: Annotated[
        list[Path], typer.Argument(help=".tex, .qmd, .md, .Rmd or .ipynb files, or folders.")
    ],
    strict: Annotated[
        bool, typer.Option("--strict", help="Take every link as a claim; undecided ones fail.")
    ] = False,
    as_json: Annotated[bool, typer.Option("--json", help="List each link's verdict.")] = False,
    verbose: Annotated[
        bool,
        typer.Option(
            "--verbose", "-v", help="Show every link's conditions, or why it is unchecked."
        ),
    ] = False,
) -> None:
    """Proofread the mathematics in existing notes."""
    from proofnotes.proofreading.command import run_check

    with _reporting():
        raise typer.Exit(run_check(paths, strict=strict, as_json=as_json, verbose=verbose))


@contextmanager
def _reporting() -> Iterator[None]:
    # Being told to stop then unwinds as Ctrl-C does, so that scratch files are removed.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    if isinstance(sys.stdout, io.TextIOWrapper):  # its encoding may lack a λ
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        yield
    except BrokenPipeError:
        raise
    except ProofnotesError as error:
        print(error, file=sys.stderr)
        raise typer.Exit(error.exit_status) from None
    except OSError as error:
        print(f"{error.filename}: {error.strerror}." if error.filename else error, file=sys.stderr)
        raise typer.Exit(SetupError.exit_status) from None
