"""Each limit stops code that a roomier limit lets through, and the message names it."""

import os
import signal
import subprocess
import sys

import pytest

from autograder.checks import Wrong
from autograder.judge.proxy import StudentProxy
from autograder.judge.running import RunningNotebook
from autograder.sandbox.process import Allowance
from tests.grader.support import confined

PRELUDE = "import os, socket, struct, threading, time, numpy as np, matplotlib.pyplot as plt"
BURN = "start = time.process_time()\nwhile time.process_time() - start < {}: pass"


def run(sandbox, source):
    with RunningNotebook(
        sandbox, [PRELUDE, f"{source}\nprint('FIN' + 'ISHED')", "1 + 1"]
    ) as running:
        running.worker()
    assert running.outputs[2][0].text == "2", "the next cell still runs"
    return "".join(output.text for output in running.outputs[1])


@pytest.mark.parametrize(
    ("limit", "tight", "roomy", "source", "message"),
    [
        ("cell_seconds", 0.2, 5, BURN.format(0.7), "time limit of 0.2 s"),
        ("cell_seconds", 0.2, 5, "time.sleep(1.5)", "time limit of 0.2 s"),
        ("memory_mb", 100, 600, "np.ones(300 * 2**17)", "memory limit is 100 MB"),
        (
            "threads",
            8,
            64,
            "[threading.Thread(target=time.sleep, args=[1]).start() for _ in range(20)]\n"
            "time.sleep(0.8)",
            "limit of 8 threads",
        ),
        (
            "processes",
            2,
            8,
            "[os.fork() or (time.sleep(1), os._exit(0)) for _ in range(4)]\ntime.sleep(0.8)",
            "limit of 2 processes",
        ),
        ("disk_mb", 2, 20, "open('a', 'wb').write(bytes(5 * 2**20))", "disk limit"),
        (
            "disk_mb",
            2,
            20,
            "[open(f'{n}', 'wb').write(bytes(2**20)) for n in range(5)]",
            "disk limit",
        ),
        (
            "disk_mb",
            2,
            20,
            "import tempfile\nfiles = [tempfile.TemporaryFile() for _ in range(5)]\n"
            "[file.write(bytes(2**20)) for file in files]; time.sleep(0.8)",
            "disk limit",
        ),
        ("files", 10, 100, "[open(f'{n}', 'w').close() for n in range(50)]", "limit of 10 files"),
        ("cell_output_kb", 1, 50, "print('x' * 20_000)", "limit is 1 kB"),
    ],
)
def test_a_limit_is_enforced_and_named(limit, tight, roomy, source, message):
    stopped = run(confined(**{limit: tight}), source)
    assert message in stopped and "FINISHED" not in stopped
    assert "FINISHED" in run(confined(**{limit: roomy}), source)


def test_limits_cannot_be_raised(sandbox):
    said = run(sandbox, "import resource; resource.setrlimit(resource.RLIMIT_AS, (-1, -1))")
    assert "not allowed to raise" in said


def test_the_whole_notebook_has_a_limit():
    code = [PRELUDE, *[BURN.format(0.3)] * 30, "def last(): return 7"]
    with RunningNotebook(confined(submission_seconds=1), code) as running:
        assert StudentProxy(running, Allowance(1)).call("last") == 7
        assert "Time was running out" in running.notes[0]
        running.seconds_used += 1
        with pytest.raises(Wrong, match="limit of 1 s for the whole notebook"):
            StudentProxy(running, Allowance(1)).call("last")


def test_a_busy_machine_causes_no_time_out():
    """Six spinners share the worker's one core, so 0.25 s of work takes well over the limit."""
    sandbox = confined(cell_seconds=0.6)
    core = {min(os.sched_getaffinity(0))}
    spin = "import time\nend = time.time() + 30\nwhile time.time() < end: pass"
    spinners = []
    try:
        with RunningNotebook(sandbox, [PRELUDE, "print(os.getpid())"]) as running:
            worker = running.worker()
            for _ in range(6):
                command = [sys.executable, "-S", "-c", spin]
                spinners.append(subprocess.Popen(command, start_new_session=True))
            for pid in (int(running.outputs[1][0].text), *(each.pid for each in spinners)):
                os.sched_setaffinity(pid, core)
            in_a_thread = (
                f"t = threading.Thread(target=exec, args=[{BURN.format(0.25)!r}, globals()])\n"
                "t.start(); t.join(); print('done')"
            )
            reply, _ = worker.exchange({"do": "run", "source": in_a_thread}, Allowance(0.6))
        assert reply["outputs"] == [["stdout", "done\n"]]
    finally:
        for each in spinners:
            each.send_signal(signal.SIGKILL)
            each.wait()


CHANNEL = """
import gc
channel = next(o for o in gc.get_objects() if type(o).__name__ == 'Server')._channel
def frame(text, blob=b''): return struct.pack('!II', len(text), len(blob)) + text + blob
def fine(): return 7
def hostile():
"""


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("return np.zeros(3 * 2**20)", "more than the limit of 16 MB"),
        ("channel.sendall(struct.pack('!II', 10, 2**32 - 1)); time.sleep(9)", "limit of 16 MB"),
        ("channel.sendall(frame(b'[[[[')); time.sleep(9)", "could not read"),
        ("channel.sendall(frame(b'[' * 10**6)); time.sleep(9)", "could not read"),
        ("channel.sendall(frame(b'7')); time.sleep(9)", "could not read"),
        ("""channel.sendall(frame(b'["dict","value",3]')); time.sleep(9)""", "could not read"),
        ("""channel.sendall(frame(b'["dict","callback",3]')); time.sleep(9)""", "could not read"),
        ("""channel.sendall(frame(b'["dict","value",["function",0]]')); input()""", "not read"),
        ("channel.sendall(frame(b'null')[:-1]); time.sleep(9)", "time limit"),
        ("[(channel.send(bytes([b])), time.sleep(0.01)) for b in frame(bytes(900))]", "time limit"),
        ("os.kill(os.getpid(), 19)", "time limit"),
        ("os.closerange(3, 256); time.sleep(9)", "made Python exit"),
        ("return np.empty((10**9, 0))", "could not read"),
        ("return object()", "an object of type object"),
        ("a = []; a.append(a); return a", "nested more than"),
        ("return dict.fromkeys(range(5001))", "more than 5000 keys"),
        ("return 10**400", "more than 64 bits"),
        ("raise ValueError('\\x1b[2J' + 'x' * 10**7)", r"ValueError: \?\[2J"),
    ],
)
def test_a_hostile_reply_fails_one_check_and_no_more(sandbox, body, message):
    with RunningNotebook(sandbox, [PRELUDE, f"{CHANNEL}    {body}"]) as running:
        with pytest.raises(Wrong, match=message) as caught:
            StudentProxy(running, Allowance(0.5)).call("hostile")
        assert len(str(caught.value)) < 2000
        running.close()
        assert StudentProxy(running, Allowance(5)).call("fine") == 7
