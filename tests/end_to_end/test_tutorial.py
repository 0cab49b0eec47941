"""Runs each `sh` block of docs/tutorial.md, and looks in its output for the `text` block after it."""

import contextlib
import os
import re
import signal
import socket
import subprocess
from pathlib import Path

from harness import BINARY, ENVIRONMENT, ROOT

END_OF_STEP = "-- end of step --"


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def pattern_of(shown):
    """The lines, in order, whatever their spacing and whatever lies between them. `…` stands for any text."""
    pieces = [piece.split() for piece in re.split("[\n…]", shown)]
    return ".*?".join(r"\s+".join(map(re.escape, words)) for words in pieces if words)


def test_the_tutorial_does_what_it_says(tmp_path):
    tutorial = (ROOT / "docs/tutorial.md").read_text().replace("8080", str(free_port()))
    steps = re.findall(r"^```sh\n(.*?)^```\n(?:\n```text\n(.*?)^```)?", tutorial, re.M | re.S)
    assert sum(bool(shown) for _, shown in steps) == tutorial.count("```text") > 0
    (tmp_path / "cerca").symlink_to(Path(BINARY).resolve())
    script = 'curl() { command curl --fail-with-body --noproxy "*" "$@"; }\n'
    script += "".join(f"{commands}echo '{END_OF_STEP}'\n" for commands, _ in steps)
    env = ENVIRONMENT | {"HOME": str(tmp_path), "PATH": f"{tmp_path}:{ENVIRONMENT['PATH']}"}
    log = tmp_path / "output"
    with log.open("w") as output:
        shell = subprocess.Popen(
            ["bash", "-ec", script], cwd=ROOT, env=env, stdout=output, stderr=output, process_group=0
        )
    try:
        assert shell.wait(600) == 0, log.read_text()
    finally:
        # A step that fails leaves the tutorial's server running.
        with contextlib.suppress(ProcessLookupError):
            os.killpg(shell.pid, signal.SIGKILL)
    for (commands, shown), printed in zip(steps, log.read_text().split(END_OF_STEP)[:-1], strict=True):
        assert re.search(pattern_of(shown), printed, re.S), f"{commands}printed\n{printed}\nand not\n{shown}"
