"""Runs cells as Jupyter would, in this process, and keeps what they show."""

import ast
import base64
import builtins
import contextlib
import errno
import getpass
import io
import sys
import tempfile
import traceback
import warnings
from typing import Any, Self

from IPython.core.displayhook import DisplayHook
from IPython.core.displaypub import DisplayPublisher
from IPython.core.interactiveshell import InteractiveShell
from matplotlib.figure import Figure
from traitlets.config import Config

from autograder.sandbox.limits import Limits
from autograder.worker import figures

_KEPT_FORMATS = ["text/plain", "text/latex", "text/markdown", "image/png"]
_MOST_OUTPUTS = 100
_MOST_FIGURE_BYTES = 3 * 2**20


class Outputs:
    """One cell's outputs as (kind, text) pairs, kept small enough to send."""

    def __init__(self, room: int = 0) -> None:
        self.items: list[list[str]] = []
        self.cut = False
        self._text_room = room
        self._figure_room = _MOST_FIGURE_BYTES

    def add(self, kind: str, text: str) -> None:
        if kind == "image/png":
            fits = len(text) <= self._figure_room
            self._figure_room -= len(text) * fits
            kept = text if fits else ""
        else:
            kept = text[: max(self._text_room, 2000 * (kind == "error"))]
            self._text_room -= len(kept)
        if self.items and kind in ("stdout", "stderr") and self.items[-1][0] == kind:
            self.items[-1][1] += kept
        elif len(self.items) >= _MOST_OUTPUTS:
            kept = ""
        elif kept:
            self.items.append([kind, kept])
        self.cut |= len(kept) < len(text)

    def add_display(self, data: dict[str, Any]) -> None:
        for kind in reversed(_KEPT_FORMATS):
            if content := data.get(kind):
                is_bytes = isinstance(content, bytes)
                self.add(kind, base64.b64encode(content).decode() if is_bytes else str(content))
                return


class _Stream(io.TextIOBase):
    encoding = "utf-8"

    def __init__(self, shell: "NotebookShell", name: str) -> None:
        self._shell, self.name = shell, name

    def write(self, text: str) -> int:
        self._shell.outputs.add(self.name, text)
        return len(text)


class _Publisher(DisplayPublisher):
    def publish(self, data: dict[str, Any], *args: Any, **kwargs: Any) -> None:
        self.shell.outputs.add_display(data)

    def clear_output(self, wait: bool = False) -> None:
        self.shell.outputs.items.clear()


class _Hook(DisplayHook):
    shell: Any

    def write_output_prompt(self) -> None:
        pass

    def write_format_data(self, format_dict: dict[str, Any], md_dict: Any = None) -> None:
        self.shell.outputs.add_display(format_dict)


def _no_keyboard(*args: Any, **kwargs: Any) -> str:
    raise EOFError("nobody is at the keyboard while a notebook is graded")


class NotebookShell(InteractiveShell):
    outputs = Outputs()
    limits = Limits()

    @classmethod
    def warmed(cls) -> Self:
        config = Config()
        config.HistoryManager.enabled = False
        config.DisplayFormatter.active_types = _KEPT_FORMATS
        with tempfile.TemporaryDirectory() as profile:
            shell: Self = cls.instance(
                config=config,
                ipython_dir=profile,
                displayhook_class=_Hook,
                display_pub_class=_Publisher,
            )
        formatters = shell.display_formatter.formatters  # type: ignore[union-attr]
        formatters["image/png"].for_type(Figure, figures.as_png)
        shell.run("pass")
        return shell

    def take_over_process(self, limits: Limits) -> None:
        self.limits = limits
        sys.stdout, sys.stderr = _Stream(self, "stdout"), _Stream(self, "stderr")
        builtins.input = getpass.getpass = _no_keyboard

    def run(self, source: str) -> Outputs:
        self.outputs = outputs = Outputs(self.limits.cell_output_kb * 1024)
        self.run_cell(source)
        try:
            figures.show_open_figures()
        except Exception:
            self.showtraceback()
        self.outputs = Outputs()
        return outputs

    def transform_cell(self, raw_cell: str) -> str:
        """Plain Python skips IPython's slow search for magics. One line may be a bare magic."""
        with contextlib.suppress(SyntaxError, ValueError, RecursionError, MemoryError):
            if "\n" in raw_cell.strip():
                with warnings.catch_warnings(action="ignore"):
                    ast.parse(raw_cell)
                return f"{raw_cell.rstrip()}\n"
        return super().transform_cell(raw_cell)

    def describe(self, error: BaseException) -> str:
        """The error, any limit behind it, and the last line of the notebook that led to it."""
        text = "".join(traceback.format_exception_only(error)).strip()[:1000]
        if isinstance(error, MemoryError):
            text += f" (the memory limit is {self.limits.memory_mb} MB)"
        elif isinstance(error, RuntimeError) and "new thread" in text:
            text += f" (the limits are {self.limits.threads} threads, {self.limits.memory_mb} MB)"
        elif isinstance(error, OSError) and error.errno == errno.EFBIG:
            text += f" (the disk limit is {self.limits.disk_mb} MB)"
        elif isinstance(error, PermissionError):
            text += (
                " (graded code has no network, no files outside its own folder, "
                f"and a process limit of {self.limits.processes})"
            )
        frames = [
            (frame.f_code, line)
            for frame, line in traceback.walk_tb(error.__traceback__)
            if frame.f_globals is self.user_ns
        ]
        if frames:
            code, line = frames[-1]
            source = traceback.FrameSummary(code.co_filename, line, code.co_name).line
            where = "" if code.co_name == "<module>" else f" in {code.co_name}"
            text += f"\n  at line {line}{where}: {source}"
        return text

    def showtraceback(self, exc_tuple: Any = None, *args: Any, **kwargs: Any) -> None:
        # IPython's own tracebacks take longer to lay out than most notebooks take to run.
        if error := (exc_tuple or sys.exc_info())[1]:
            self.outputs.add("error", self.describe(error))

    def showsyntaxerror(self, *args: Any, **kwargs: Any) -> None:
        self.showtraceback()

    def showindentationerror(self) -> None:
        self.showtraceback()

    def system(self, cmd: str, *args: Any, **kwargs: Any) -> None:
        """Say so and carry on, as Jupyter does when a shell command fails."""
        self.outputs.add("stderr", f"Shell commands are not run during grading: {cmd}\n")

    def getoutput(self, cmd: str, *args: Any, **kwargs: Any) -> list[str]:
        self.system(cmd)
        return []

    def enable_matplotlib(self, gui: str | None = None) -> tuple[str, str]:
        return "inline", "inline"

    def ask_exit(self) -> None:
        raise SystemExit
