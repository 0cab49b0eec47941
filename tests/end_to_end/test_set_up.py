"""./run's download of micromamba, against a local server."""

import functools
import hashlib
import http.server
import shutil
import subprocess
import threading

import pytest
from harness import ROOT

INSTALLER = b'#!/bin/sh\nwhile [ "$1" != --prefix ]; do shift; done\nmkdir -p "$2/bin"\n'


@pytest.mark.parametrize("checksum_of, installs", [(INSTALLER, True), (b"something else", False)])
def test_a_download_is_used_only_if_it_matches_its_checksum(tmp_path, checksum_of, installs):
    (tmp_path / "micromamba").write_bytes(INSTALLER)
    (tmp_path / "micromamba.sha256").write_text(hashlib.sha256(checksum_of).hexdigest() + "\n")
    tools = tmp_path / "tools"
    tools.mkdir()
    for tool in "bash chmod curl dirname mkdir mv rm sha256sum touch uname".split():
        (tools / tool).symlink_to(shutil.which(tool))
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=tmp_path)
    with http.server.HTTPServer(("127.0.0.1", 0), handler) as release:
        threading.Thread(target=release.serve_forever, daemon=True).start()
        address = f"http://127.0.0.1:{release.server_port}/micromamba"
        done = subprocess.run(
            ["bash", "-euc", "source scripts/toolchain.sh; use_environment environment.yml"],
            cwd=ROOT,
            env={"PATH": str(tools), "HOME": str(tmp_path), "CERCA_MICROMAMBA_URL": address},
            capture_output=True,
            text=True,
        )
        release.shutdown()
    assert (done.returncode == 0) == installs, done.stderr
    assert len(list(tmp_path.glob(".cache/cerca/env-*/.complete"))) == installs
    assert (tmp_path / ".cache/cerca/bin/micromamba").exists() == installs
