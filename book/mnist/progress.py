"""Show progress on standard error, so that standard output holds only the report."""

import sys
from collections.abc import Iterable, Sequence

from rich.console import Console
from rich.progress import track

LOG_LINES_PER_STAGE = 10


def show_progress(steps: Sequence[int], name: str) -> Iterable[int]:
    """Draw a bar on a terminal; write lines to a log, where a bar would show only at the end."""
    console = Console(stderr=True)
    if console.is_interactive:
        yield from track(steps, f"{name:<13}", console=console)
        return
    interval = -(-len(steps) // LOG_LINES_PER_STAGE)
    for done, step in enumerate(steps):
        if done % interval == 0:
            print(f"{name}: {done + 1} of {len(steps)}", file=sys.stderr)
        yield step
