"""Shows how far a stage has come: a bar on a terminal, and one line elsewhere."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager


@contextmanager
def progress(doing: str, total: int) -> Iterator[Callable[[str], None]]:
    """Gives a function to call with the name of each task that ends."""
    if not (total and sys.stderr.isatty()):
        if total:
            print(f"{doing} ({total} to do)", file=sys.stderr, flush=True)
        yield lambda name: None
        return
    from rich import progress as bars
    from rich.console import Console

    columns = (
        doing,
        bars.BarColumn(),
        bars.MofNCompleteColumn(),
        bars.TextColumn("{task.description}", markup=False),
    )
    # With no refreshing thread and no redirection, workers can be forked while the bar is shown.
    with bars.Progress(
        *columns,
        console=Console(stderr=True),
        transient=True,
        auto_refresh=False,
        redirect_stdout=False,
        redirect_stderr=False,
    ) as bar:
        task = bar.add_task("", total=total)
        yield lambda name: bar.update(task, advance=1, description=name, refresh=True)
