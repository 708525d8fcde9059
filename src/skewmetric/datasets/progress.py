"""Progress display for downloads and feature extraction."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.markup import escape
from rich.progress import Progress


@contextmanager
def show_progress(title: str, total: int | None = None) -> Iterator[Callable[[int], None]]:
    """Show a progress bar on a terminal, or print `title` once if stderr is redirected.

    Parameters
    ----------
    title : str
        Description of the task.
    total : int or None
        Number of steps. None shows an indeterminate bar.

    Yields
    ------
    callable
        Advances the bar by a number of steps.
    """
    console = Console(stderr=True)
    if not console.is_terminal:
        console.print(escape(title))
    with Progress(console=console, transient=True, disable=not console.is_terminal) as progress:
        task = progress.add_task(escape(title), total=total)
        yield lambda step_count: progress.advance(task, step_count)
