"""`mlcourse lab` on a free loopback port, with a Jupyter home of its own."""

import contextlib
import os
import re
import socket
import subprocess
import time

from tests.grader.support import BIN


def jupyter_home(course):
    """Stands in for the user's own Jupyter folders."""
    return course.root / ".jupyter-home"


def lab_environment(course):
    home = jupyter_home(course)
    inherited = {name: value for name, value in os.environ.items() if "JUPYTER" not in name}
    folders = ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR")
    return inherited | {name: str(home / name) for name in folders}


def lab_command(course):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    return [BIN / "mlcourse", "lab", "--course", course.root, "--no-browser", "--port", str(port)]


@contextlib.contextmanager
def jupyter_server(course):
    """Yields the address and the token that the command prints."""
    log = course.root / "server.log"
    with log.open("w") as output:
        server = subprocess.Popen(
            lab_command(course),
            cwd=course.root.parent,
            env=lab_environment(course),
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
        )
    try:
        give_up = time.monotonic() + 300
        while not (found := re.search(r"(http://[\d.:]+)/lab\?token=(\w+)\s", log.read_text())):
            assert server.poll() is None and time.monotonic() < give_up, log.read_text()
            time.sleep(0.2)
        yield found[1], found[2]
    finally:
        server.terminate()
        try:
            server.wait(60)
        finally:
            server.kill()
