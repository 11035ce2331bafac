"""A notebook that has been run in a worker, and is run again whenever the worker is lost."""

from collections.abc import Sequence
from typing import Any, Self

from autograder.judge.results import Output
from autograder.notebooks.syntax import definitions_only
from autograder.sandbox.limits import MEGABYTE
from autograder.sandbox.process import GARBLED, Allowance, Sandbox, WorkerProcess
from autograder.sandbox.watchdog import Stopped

_MOST_OUTPUTS = 101
_ERROR_ROOM = 4000


class RunningNotebook:
    def __init__(self, sandbox: Sandbox, code: Sequence[str]) -> None:
        self.limits = sandbox.limits
        self.seconds_used = 0.0
        self.outputs: list[list[Output]] = [[] for _ in code]
        self.notes: list[str] = []
        self._sandbox = sandbox
        self._code = list(code)
        self._seen: set[int] = set()
        self._worker: WorkerProcess | None = None
        self._figure_room = self.limits.figures_mb * MEGABYTE

    def worker(self) -> WorkerProcess:
        """A worker in which every cell has run. Raises Stopped once all the time is spent."""
        while True:
            if self.seconds_used > (limit := self.limits.submission_seconds):
                raise Stopped(f"went past the limit of {limit:g} s for the whole notebook")
            if self._worker:
                return self._worker
            self._worker = worker = WorkerProcess(self._sandbox)
            if not all(self._run_cell(worker, index) for index in range(len(self._code))):
                self.close()

    def close(self) -> None:
        if self._worker:
            self._worker.close()
        self._worker = None

    def _run_cell(self, worker: WorkerProcess, index: int) -> bool:
        """False if the worker was lost. The cell is then cut down, to spare the next one."""
        source = self._code[index]
        if self.seconds_used > self.limits.submission_seconds / 2:
            source = definitions_only(source)
            self._note("Time was running out, so later cells gave only their definitions.")
        if not source.strip():
            return True
        allowance = Allowance(self.limits.cell_seconds)
        try:
            reply, _ = worker.exchange({"do": "run", "source": source}, allowance)
            if index not in self._seen:
                self.outputs[index] = self._accepted(reply, source)
        except Stopped as error:
            self.outputs[index].append(Output("error", f"Stopped: this cell {error}."))
            self._note(f"{_cell_called(source)} {error}; only its definitions were kept.")
            reduced = definitions_only(source)
            self._code[index] = "" if reduced == source else reduced
            return False
        finally:
            self._seen.add(index)
            self.seconds_used += allowance.spent
        return self.seconds_used <= self.limits.submission_seconds

    def _accepted(self, reply: dict[str, Any], source: str) -> list[Output]:
        """The worker limits its own output, but only this side can be relied on to."""
        items = reply.get("outputs")
        if not isinstance(items, list) or not all(map(_is_pair_of_strings, items)):
            raise Stopped(GARBLED)
        outputs = []
        cut = reply.get("cut") is True
        text_room = self.limits.cell_output_kb * 1024 + _ERROR_ROOM
        for kind, text in items[:_MOST_OUTPUTS]:
            if kind == "image/png":
                kept = text if len(text) <= self._figure_room else ""
                self._figure_room -= len(kept)
            else:
                kept = text[:text_room]
                text_room -= len(kept)
            cut |= len(kept) < len(text)
            outputs += [Output(kind[:20], kept)] if kept else []
        if cut:
            limit = (
                f"{self.limits.cell_output_kb} kB a cell, {self.limits.figures_mb} MB of figures"
            )
            outputs.append(Output("stderr", f"\n[Output cut. The limit is {limit}.]\n"))
            self._note(f"{_cell_called(source)} showed too much: its output was cut to {limit}.")
        return outputs

    def _note(self, note: str) -> None:
        if note not in self.notes:
            self.notes.append(note)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()


def _cell_called(source: str) -> str:
    return f"The cell that starts {source.strip().splitlines()[0][:40]!r}"


def _is_pair_of_strings(item: Any) -> bool:
    return isinstance(item, list) and [type(part) for part in item] == [str, str]
