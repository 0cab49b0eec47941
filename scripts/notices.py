"""The names and licence texts of the third-party code in a package."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

INTRODUCTION = """\
cerca's program and lib/ hold code from the projects below, each under its own licence. The libraries are
conda-forge's builds, stripped of symbols and of the folder that they were installed in. Each one's recipe there, by
the name and version given here, leads to its source. You may replace any of them with a build of your own.
"""


@dataclass
class Notice:
    name: str
    version: str
    licence: str
    texts: list[Path]


def read_json(path: Path) -> dict[str, Any]:
    return dict(json.loads(path.read_bytes()))


def conda_notices(toolchain: Path, used: set[Path]) -> Iterator[Notice]:
    packages = {package["name"]: package for package in map(read_json, toolchain.glob("conda-meta/*.json"))}

    def licence_folder(name: str) -> Path:
        info = Path(packages[name]["extracted_package_dir"]) / "info"
        if not info.is_dir():
            raise SystemExit(f"the licences of {name} were in {info}, which is gone; remove {toolchain} and run again")
        return info / "licenses"

    names = {str(path.relative_to(toolchain)) for path in used}
    for name, package in packages.items():
        if names.isdisjoint(package["files"]):
            continue
        texts = sorted(path for path in licence_folder(name).rglob("*") if path.is_file())
        texts += [toolchain / file for file in package["files"] if re.match(r"share/doc/[^/]+/LICEN", file)]
        if "GCC-exception" in package["license"]:
            # GCC's runtime libraries come with the exception's text, but not that of the licence itself.
            texts += [
                licence_folder("binutils_impl_linux-64") / "COPYING3",
                toolchain / "share/licenses/gcc-libs/RUNTIME.LIBRARY.EXCEPTION",
            ]
        yield Notice(name, package["version"], package["license"], texts)


def npm_notices(project: Path) -> Iterator[Notice]:
    for folder, package in read_json(project / "package-lock.json")["packages"].items():
        if folder and not package.get("dev") and (project / folder).is_dir():
            texts = sorted((project / folder).glob("licen[cs]e*", case_sensitive=False))
            yield Notice(folder.rpartition("node_modules/")[2], package["version"], package["license"], texts)


def write_notices(target: Path, toolchain: Path, used: set[Path], console: Path) -> None:
    """`used` is the toolchain's files that went into the package."""
    notices = sorted([*conda_notices(toolchain, used), *npm_notices(console)], key=lambda notice: notice.name)
    headings = [f"{notice.name} {notice.version}: {notice.licence}" for notice in notices]
    parts = [INTRODUCTION, "\n".join(headings) + "\n"]
    for heading, notice in zip(headings, notices, strict=True):
        parts.append(f"{'=' * 100}\n{heading}\n")
        parts += [path.read_text("utf-8", errors="replace") for path in notice.texts]
    target.write_text("\n".join(parts), "utf-8")
