"""One request to a worker, with all the calls back and forth that it leads to.

A function never crosses: each side keeps its own, and the other side calls it by number.
"""

import functools
import time
from collections.abc import Callable, Collection
from typing import Any

from autograder.sandbox import wire
from autograder.sandbox.process import GARBLED, Allowance, WorkerProcess
from autograder.sandbox.watchdog import Stopped

# A check's function is called with pieces of the check's own data, so anything much larger is
# refused before it can use up the checker's memory.
_SLACK_BYTES = 2**16
_MOST_NESTING = 8


class Conversation:
    """Only `stand_ins`, which run in a worker themselves, may be given the student's functions."""

    def __init__(
        self,
        worker: WorkerProcess,
        allowance: Allowance,
        request: dict[str, Any],
        stand_ins: Collection[Callable[..., Any]],
    ) -> None:
        self._worker = worker
        self._allowance = allowance
        self._request = request
        self._stand_ins = stand_ins
        self._ours: list[Callable[..., Any]] = []
        self._nesting = 0

    def reply(self) -> dict[str, Any]:
        return self._until_reply(self._request)

    @functools.cached_property
    def _room(self) -> int:
        return 4 * len(wire.pack(self._request, lambda _: 0)) + _SLACK_BYTES

    def _until_reply(self, message: dict[str, Any]) -> dict[str, Any]:
        named: list[int] = []

        def theirs(number: int) -> Callable[..., Any]:
            named.append(number)
            return functools.partial(self._invoke, number)

        while True:
            named.clear()
            reply, size = self._worker.exchange(message, self._allowance, self._number, theirs)
            function = self._called_back(reply)
            if named and function not in self._stand_ins:
                raise Stopped(GARBLED)
            if not function:
                return reply
            if size > self._room and function not in self._stand_ins:
                message = {"raised": "the function that you were given got far more data than you"}
            else:
                message = self._answer(function, reply["args"], reply["kwargs"])

    def _number(self, function: Callable[..., Any]) -> int:
        self._ours.append(function)
        return len(self._ours) - 1

    def _called_back(self, reply: dict[str, Any]) -> Callable[..., Any] | None:
        if "callback" not in reply:
            return None
        number = reply["callback"]
        kinds = [type(reply.get(part)) for part in ("callback", "args", "kwargs")]
        if kinds != [int, tuple, dict] or not 0 <= number < len(self._ours):
            raise Stopped(GARBLED)
        return self._ours[int(number)]

    def _answer(self, function: Callable[..., Any], args: Any, kwargs: Any) -> dict[str, Any]:
        started = time.process_time()
        try:
            return {"value": function(*args, **kwargs), "rngs": wire.generators_in((args, kwargs))}
        except Exception as error:
            return {"raised": f"in the function that you were given: {error}"}
        finally:
            self._allowance.spend(time.process_time() - started)

    def _invoke(self, number: int, /, *args: Any, **kwargs: Any) -> Any:
        if self._nesting >= _MOST_NESTING:
            raise ValueError("calls are nested too deeply")
        self._nesting += 1
        try:
            request = {"do": "invoke", "number": number, "args": args, "kwargs": kwargs}
            return self._until_reply(request)["value"]
        finally:
            self._nesting -= 1
