"""usage: package.py BUILD_FOLDER NEW_FOLDER

Lays out the program with the libraries that it loads, so that it runs wherever the folder is put.
"""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

from notices import write_notices

ROOT = Path(__file__).resolve().parents[1]
TOOLCHAIN = Path(sys.prefix)


def output_of(*command: str | Path) -> str:
    return subprocess.check_output(command, text=True, env={"PATH": os.environ["PATH"]})


def libraries_of(program: Path) -> dict[str, Path]:
    """By the name that each is loaded under. The others are glibc's, which every supported system has."""
    found = {name: Path(path).resolve() for name, path in re.findall(r"(\S+) => (/\S+)", output_of("ldd", program))}
    return {Path(name).name: path for name, path in found.items() if path.is_relative_to(TOOLCHAIN.resolve())}


def headers_compiled_into(build: Path) -> set[Path]:
    """A library that is all headers leaves no other trace in the program."""
    objects = [
        path for path in output_of("ninja", "-C", build, "-t", "inputs", "cerca_cli").split() if path.endswith(".o")
    ]
    lines = set(output_of("ninja", "-C", build, "-t", "deps", *objects).splitlines())
    paths = {(build / line.strip()).resolve() for line in lines if line.startswith(" ")}
    return {path for path in paths if path.is_relative_to(TOOLCHAIN.resolve() / "include")}


def copy_binary(source: Path, target: Path, new_prefix: str) -> None:
    """Strips it, and replaces the toolchain's folder in its strings, as conda did when it installed it."""
    target.parent.mkdir(parents=True, exist_ok=True)
    subprocess.run(
        [TOOLCHAIN / "bin/x86_64-conda-linux-gnu-strip", "--strip-unneeded", "-o", target, source], check=True
    )
    old = os.fsencode(TOOLCHAIN)

    def moved(string: re.Match[bytes]) -> bytes:
        return string[0].replace(old, new_prefix.encode()).ljust(len(string[0]), b"\0")

    target.write_bytes(re.sub(re.escape(old) + b"[^\0]*", moved, target.read_bytes()))
    target.chmod(0o755)


def lay_out(build: Path, folder: Path) -> None:
    program = build / "bin/cerca"
    libraries = libraries_of(program)
    # Its search path for libraries becomes $ORIGIN/../lib. Theirs is already their own folder.
    copy_binary(program, folder / "bin/cerca", "$ORIGIN/..")
    for name, path in libraries.items():
        # So OpenSSL takes its settings and root certificates from the system's /etc/ssl.
        copy_binary(path, folder / "lib" / name, "/etc")
    shutil.copytree(ROOT / "presets", folder / "presets")
    used = {*libraries.values(), *headers_compiled_into(build)}
    write_notices(folder / "THIRD-PARTY-NOTICES.txt", TOOLCHAIN.resolve(), used, ROOT / "console")


if __name__ == "__main__":
    lay_out(*(Path(argument).absolute() for argument in sys.argv[1:]))
