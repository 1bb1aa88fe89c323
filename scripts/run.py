"""Runs hearhear from a checkout, having installed what it needs from the lock file.

./run debate "TOPIC"    or any other hearhear command; ./run --help lists them
./run test [OPTIONS]    the quick tests; -m MARKER runs the marked ones instead
./run lint              ruff, mypy and import-linter
./run docs              write .env.example and the reference pages again
./run lock [--upgrade]  write the lock file and requirements.txt again
./run python ...        Python, with every package installed
"""

import hashlib
import json
import os
import re
import shutil
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import lock

ROOT = lock.ROOT
VENV = ROOT / ".cache" / "venv"
BIN = VENV / ("Scripts" if os.name == "nt" else "bin")
PYTHON = str(BIN / "python")
RECORD = VENV / "installed.json"
EVERYTHING = ["base", "local", "postgres", "ci"]


class SetUpFailed(Exception):
    pass


def main(arguments: list[str]) -> None:
    match arguments:
        case ["test", *options]:
            marked = any(option.startswith("-m") for option in options)
            set_up(EVERYTHING if marked else ["base", "postgres", "test"], optional=["local"])
            os.chdir(ROOT)
            become(
                PYTHON,
                "-m",
                "pytest",
                *(options or ["-q", "-n", "auto", "--maxprocesses=8", "--dist=worksteal"]),
            )
        case ["lint"]:
            set_up(EVERYTHING)
            checks = ("ruff check .", "ruff format --check .", "mypy", "lint-imports")
            sys.exit(max([tool(*check.split()) for check in checks]))
        case ["docs"]:
            set_up(["base"])
            sys.exit(tool("python", "-m", "scripts.reference"))
        case ["lock", *options]:
            relock(options)
        case ["python", *options]:
            set_up(EVERYTHING)
            become(PYTHON, *options)
        case []:
            print(__doc__)
        case _:
            set_up(["base", "postgres"] if names_postgres(arguments) else ["base"], ["local"])
            become(PYTHON, "-P", "-m", "hearhear", *arguments)


def names_postgres(arguments: Sequence[str]) -> bool:
    saved = Path(".env").read_bytes() if Path(".env").is_file() else b""
    lines = [*saved.replace(b"\0", b"").decode("latin-1").splitlines(), *arguments]
    lines += [f"{name}={value}" for name, value in os.environ.items() if "HEARHEAR_" in name]
    return any(re.match(r"[^#]*(postgres(ql)?://|METRICS_PORT *= *\d)", line) for line in lines)


def relock(options: Sequence[str]) -> None:
    command = lock.COMPILE.split()
    if not shutil.which("uv"):
        with turn():
            install([pin for pin in lock.pins() if pin.name == "uv"], "uv")
        command[0] = str(BIN / "uv")
    if subprocess.call([*command, *options], cwd=ROOT):
        sys.exit(1)
    (ROOT / "requirements.txt").write_text(lock.requirements_txt(), encoding="utf-8", newline="\n")


def set_up(parts: Sequence[str], optional: Sequence[str] = ()) -> None:
    if set(parts) | set(optional) <= set(recorded()):
        return
    with turn():
        add(["build", *parts])
        if "project" not in recorded():
            installer("--no-build-isolation", "--editable", str(ROOT))
            record("project")
        record(*parts)
        try:
            add(optional)
            record(*optional)
        except SetUpFailed:
            say("The embedded model can't be installed here. Set a key or a server in .env.")


def add(parts: Sequence[str]) -> None:
    install(lock.needed(parts), ", ".join(part for part in parts if part != "build"))


def install(pins: Sequence[lock.Pin], title: str) -> None:
    done = recorded()
    missing = [pin for pin in pins if f"{pin.name}==" not in done]
    if missing:
        say(f"Installing {len(missing)} packages ({title}) in {VENV}. This happens once.")
        requirements = VENV / "installing.txt"
        requirements.write_text(lock.as_text(missing), encoding="utf-8")
        installer("--require-hashes", "--requirement", str(requirements))
        record(*(f"{pin.name}==" for pin in missing))


def installer(*options: str) -> None:
    """Overwrites what it finds, since an interrupted run may have left half a package."""
    if shutil.which("uv"):
        command = ["uv", "pip", "install", "--python", PYTHON, "--reinstall"]
    else:
        command = [PYTHON, "-m", "pip", "install", "--ignore-installed", "--no-compile", "-q"]
        if not (VENV / "has-pip").exists():
            add_pip()
    step(*command, "--quiet", "--no-deps", *options)


def add_pip() -> None:
    for remnant in VENV.glob("**/site-packages/pip-*.dist-info"):
        shutil.rmtree(remnant)
    if subprocess.call([PYTHON, "-m", "ensurepip"], stdout=subprocess.DEVNULL):
        raise SetUpFailed("This Python has no pip. Install uv, or Debian's python3-venv.")
    (VENV / "has-pip").touch()


def step(*command: str) -> None:
    environment = {"PIP_DISABLE_PIP_VERSION_CHECK": "1", **os.environ}
    if subprocess.call(command, stdin=subprocess.DEVNULL, stdout=sys.stderr, env=environment):
        raise SetUpFailed("Setting up failed. Check the network and the disk, then run this again.")


@contextmanager
def turn() -> Iterator[None]:
    """Waits for any other run to finish installing, and starts afresh if the lock has changed."""
    VENV.parent.mkdir(exist_ok=True)
    with (VENV.parent / "venv.lock").open("w") as file:
        if sys.platform != "win32":
            import fcntl

            fcntl.flock(file, fcntl.LOCK_EX)
        if not recorded():
            step(sys.executable, "-m", "venv", "--clear", "--without-pip", str(VENV))
            record("venv")
        yield


def recorded() -> list[str]:
    """The parts and packages that are wholly installed from today's lock."""
    try:
        return list(json.loads(RECORD.read_bytes())[fingerprint()])
    except (OSError, ValueError, KeyError):
        return []


def record(*done: str) -> None:
    draft = RECORD.with_suffix(".draft")
    draft.write_text(json.dumps({fingerprint(): sorted({*recorded(), *done})}))
    draft.replace(RECORD)


def fingerprint() -> str:
    return hashlib.sha256(f"{ROOT} {sys.version}".encode() + lock.LOCK.read_bytes()).hexdigest()


def with_tools() -> dict[str, str]:
    return {**os.environ, "PATH": f"{BIN}{os.pathsep}{os.environ.get('PATH', '')}"}


def tool(name: str, *options: str) -> int:
    return subprocess.call([str(BIN / name), *options], cwd=ROOT, env=with_tools())


def become(*command: str) -> None:
    """Signals then reach the command itself. Windows can only start a child."""
    if os.name == "nt":
        sys.exit(subprocess.call(command, env=with_tools()))
    os.execve(command[0], command, with_tools())


def say(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


if __name__ == "__main__":
    try:
        main(sys.argv[1:])
    except (SetUpFailed, OSError) as failure:
        sys.exit(str(failure))
    except KeyboardInterrupt:
        say("Interrupted. Run this again to carry on.")
        sys.exit(130)
