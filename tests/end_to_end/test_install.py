"""The package, and the library in a project outside the checkout."""

import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import harness
import pytest
from harness import BINARY, NEAR, ROOT, plumber

BUILD = Path(BINARY).parents[1]
CACHE = dict(re.findall(r"^(\w+):\w+=(.*)$", (BUILD / "CMakeCache.txt").read_text(), re.M))
# With the same settings and the same relative paths, ccache has every object already.
SETTINGS = (
    "BUILD_TYPE CXX_FLAGS_RELEASE CXX_COMPILER CXX_COMPILER_LAUNCHER LINKER_TYPE PREFIX_PATH COMPILE_WARNING_AS_ERROR"
)

pytestmark = pytest.mark.skipif("sanitize" in CACHE["CMAKE_CXX_FLAGS_RELEASE"], reason="such a build is not installed")


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def package(tmp_path_factory):
    folder = tmp_path_factory.mktemp("package")
    run(sys.executable, "-B", ROOT / "scripts/package.py", BUILD, folder / "made")
    return (folder / "made").rename(folder / "moved here")


def test_the_package_does_the_main_job_with_an_empty_environment(package, store, monkeypatch):
    monkeypatch.setattr(harness, "BINARY", str(package / "bin/cerca"))
    monkeypatch.setattr(harness, "ENVIRONMENT", {})
    store.run("config", "set", package / "presets/catalog.es.json")
    store.load([plumber(id="p", hours="Mo-Su 07:00-19:00")])
    for file in "p.csv", "p.xlsx":
        store.run("export", file)
        assert store.json("import", file)["unchanged"] == 1
    # Bogotá is five hours behind.
    for at, found in ("2026-12-01T23:30:00Z", 1), ("2026-12-01T11:30:00Z", 0):
        assert len(store.json("search", *NEAR, "plomero", "--available", "--at", at)["results"]) == found
    store.run("simulate", "--db", "trial.db", "--searches", 1500)
    assert store.json("train", "--db", "trial.db")["model"] == 1

    server = store.serve()
    assert server.ids(q="plomero") == ["p"] and "console.js" in server.send("GET", "/").body
    loaded = set(re.findall(r" (/.*\.so.*)", Path(f"/proc/{server.process.pid}/maps").read_text()))
    ours = {str(path) for path in (package / "lib").iterdir()}
    assert ours <= loaded
    for path in loaded - ours:
        assert re.match(r"(ld-|lib(c|m|mvec|dl|rt|pthread|resolv|util|nss_\w+)[.-])", Path(path).name), "not glibc's"


def test_the_package_does_not_know_where_it_was_built(package):
    files = [path for path in package.rglob("*") if path.is_file()]
    assert [path.name for path in files if sys.prefix.encode() in path.read_bytes()] == []


def test_the_notices_cover_libraries_headers_and_the_console(package):
    sections = (package / "THIRD-PARTY-NOTICES.txt").read_text().split("=" * 100 + "\n")[1:]
    sizes = {section.split()[0]: len(section) for section in sections}
    console = json.loads((ROOT / "console/package.json").read_text())["dependencies"]
    assert {"icu", "libstdcxx", "cli11", "libboost-headers", *console} <= sizes.keys() and "gtest" not in sizes
    # SQLite is in the public domain.
    assert {name for name, size in sizes.items() if size < 300} <= {"libsqlite", "sqlite"}


def configure(project, build, *options):
    settings = [f"-DCMAKE_{name}={CACHE['CMAKE_' + name]}" for name in SETTINGS.split()]
    run("cmake", "-G", "Ninja", "-S", project, "-B", build, *settings, *options)


def write_project(folder, *lines):
    folder.mkdir()
    shutil.copy(ROOT / "examples/nearby.cpp", folder)
    start = ["cmake_minimum_required(VERSION 3.28)", "project(app CXX)", "add_executable(app nearby.cpp)"]
    (folder / "CMakeLists.txt").write_text("\n".join([*start, *lines]))
    return folder


def test_find_package_on_an_installed_copy(tmp_path):
    run("cmake", "--install", BUILD, "--prefix", tmp_path / "installed")
    prefix = (tmp_path / "installed").rename(tmp_path / "moved here")
    assert re.fullmatch(r"cerca \d+\.\d+\.\d+\n", run(prefix / "bin/cerca", "--version", env={}))
    project = write_project(
        tmp_path / "app",
        "find_package(cerca 0.1 REQUIRED)",
        "target_link_libraries(app PRIVATE cerca::cerca)",
        "find_package(cerca 0.1 REQUIRED COMPONENTS learn files google)",
        "add_executable(operate operate.cpp headers.cpp)",
        "target_link_libraries(operate PRIVATE cerca::learn cerca::files cerca::google)",
    )
    shutil.copy(ROOT / "examples/operate.cpp", project)
    headers = sorted(path.name for path in (ROOT / "include/cerca").iterdir())
    (project / "headers.cpp").write_text("".join(f"#include <cerca/{name}>\n" for name in headers))
    configure(project, tmp_path / "build", f"-Dcerca_ROOT={prefix}")
    run("cmake", "--build", tmp_path / "build")
    assert run(tmp_path / "build/app").startswith("Plomería El Tubo, 0.6 km")
    assert not re.search("libzip|onnx|lightgbm|grpc", run("ldd", tmp_path / "build/app"))
    assert "undecided" in run(tmp_path / "build/operate")


def test_the_build_refuses_an_include_from_a_folder_that_is_not_allowed(tmp_path):
    for folder in "engine", "server", "text":
        (tmp_path / folder).mkdir()

    def check(source):
        (tmp_path / "server/routes.cpp").write_text(source)
        options = [f"-DFOLDER={tmp_path}/server", "-DALLOWED=text", "-P", ROOT / "cmake/check_includes.cmake"]
        return subprocess.run(["cmake", *options], capture_output=True, text=True)

    assert check('#include <fmt/format.h>\n#include "cerca/engine.h"\n#include "text/fold.h"').returncode == 0
    for line in '#include "engine/core.h"', "#include <engine/core.h>", '#include "../engine/core.h"':
        refusal = check(line)
        assert refusal.returncode == 1 and "engine/core.h" in refusal.stderr


def test_fetch_content_from_a_git_url(tmp_path, monkeypatch):
    origin, clone = tmp_path / "origin", tmp_path / "clone"
    for folder in "cmake", "include", "presets", "src":
        shutil.copytree(ROOT / folder, origin / folder)
    shutil.copy(ROOT / "CMakeLists.txt", origin)
    for command in "init -b main", "add .", "-c user.name=test -c user.email= -c commit.gpgsign=false commit -m all":
        run("git", *command.split(), cwd=origin)
    project = write_project(
        tmp_path / "app",
        "include(FetchContent)",
        f'FetchContent_Declare(cerca GIT_REPOSITORY "file://{origin}" GIT_TAG main SOURCE_DIR "{clone}")',
        "FetchContent_MakeAvailable(cerca)",
        "target_link_libraries(app PRIVATE cerca::cerca)",
    )
    configure(project, tmp_path / "fetching")
    # Built inside the clone, for the sake of those relative paths.
    configure(project, clone / "build", "-DFETCHCONTENT_FULLY_DISCONNECTED=ON")
    monkeypatch.setenv("CCACHE_BASEDIR", str(clone))
    run("cmake", "--build", clone / "build", "--parallel", "2")
    assert run(clone / "build/app").startswith("Plomería El Tubo, 0.6 km")
