"""./run's check of the platform, and its download of micromamba, against a local server."""

import functools
import hashlib
import http.server
import os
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
    for tool in "bash chmod curl dirname getconf mkdir mv rm sha256sum touch uname".split():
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


@pytest.mark.parametrize(
    "tool, script, named",
    [
        ("uname", "echo Darwin arm64", "Darwin arm64"),
        ("getconf", "echo glibc 2.17", "glibc 2.17"),
        ("getconf", "exit 1", "a system without glibc"),
    ],
)
def test_another_platform_is_refused_before_anything_is_installed(tmp_path, tool, script, named):
    for name, body in (tool, script), ("micromamba", "exit 9"):
        (tmp_path / name).write_text(f"#!/bin/sh\n{body}\n")
        (tmp_path / name).chmod(0o755)
    env = {"PATH": f"{tmp_path}:{os.environ['PATH']}", "HOME": str(tmp_path)}
    done = subprocess.run([ROOT / "run", "demo"], env=env, capture_output=True, text=True)
    assert done.returncode == 1 and f"glibc 2.28 or later, and this is {named};" in done.stderr
