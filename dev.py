"""Use, test and check gridbot from a checkout. It sets up what it needs in .venv and .tools.

python dev.py host ARGS...    the command line, as in: python dev.py host demo
python dev.py test [ARGS...]  the tests; ARGS go to pytest, and -m thorough runs the costly rest
python dev.py lint            ruff, strict mypy and import-linter; Biome and tsc on the page
python dev.py bench [NAME...] the benchmarks
python dev.py windows [ARGS...]
                              the tests on Windows' Python, under Wine; --short runs a few, and
                              other ARGS go to pytest there
python dev.py emulator [FILE.uf2] [test [ARGS...] | bench [PART...]]
                              the tests and the benchmark on an emulated board, or only one
"""

from __future__ import annotations

import hashlib
import os
import shutil
import signal
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
PAGE_PINS = ROOT / "host/gridbot/_web/pinned"
PICO_STUBS = "micropython-rp2-rpi-pico-stubs==1.29.0.post1"
PEER_BENCHMARKS = {"boat", "chips_move"}  # they need the bench extra, part of which is compiled
LINT_IMPORTS = "from importlinter.cli import lint_imports_command as main; main(['--no-logo'])"


def python(*args: str | Path) -> int:
    return run(PYTHON, *args, cwd=ROOT)


def run(*command: str | Path, cwd: Path | None) -> int:
    # The tests start hundreds of processes, which would each compile the source again.
    environment = {k: v for k, v in os.environ.items() if k != "PYTHONDONTWRITEBYTECODE"}
    child = subprocess.Popen(command, cwd=cwd, env=environment)
    # Ctrl-C reaches the child too, and it needs a moment to stop the robot.
    previous = signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        return child.wait()
    finally:
        signal.signal(signal.SIGINT, previous)


def install(label: str, *pip_args: str | Path) -> None:
    """Run pip, unless it has already done so for this project file in this place."""
    wanted = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + bytes(ROOT)).hexdigest()
    stamp = VENV / f"installed-{label}"
    if stamp.exists() and stamp.read_text() == wanted:
        return
    print(f"Installing the {label} packages (once) ...", file=sys.stderr)
    if not any(VENV.glob("installed-*")):
        venv.create(VENV, with_pip=True)
    pip = [
        str(PYTHON),
        "-m",
        "pip",
        "install",
        "--quiet",
        "--no-compile",
        "--disable-pip-version-check",
    ]
    if subprocess.call([*pip, *pip_args], cwd=ROOT, stdout=sys.stderr):
        sys.exit("pip failed; its message is above.")
    # hatchling writes these paths in UTF-8, and on Windows Python reads them in the code page.
    # Relative ones leave out the folders above this one, whose names may be in any alphabet.
    for file in VENV.glob("[Ll]ib/**/site-packages/*_gridbot.pth"):
        paths = [file.parent / line for line in file.read_text(encoding="utf-8").splitlines()]
        file.write_text("".join(f"{os.path.relpath(path, file.parent)}\n" for path in paths))
    stamp.write_text(wanted)


def page_tools() -> Path:
    """The folder of the programs that check the page's code. npm installs them once."""
    folder, lock = ROOT / ".tools/web", (PAGE_PINS / "package-lock.json").read_bytes()
    stamp = folder / "installed"
    if not (stamp.exists() and stamp.read_bytes() == lock):
        npm = shutil.which("npm") or sys.exit("Checking the page's code needs Node.js and npm.")
        print("Installing the page's tools (once) ...", file=sys.stderr)
        shutil.copytree(PAGE_PINS, folder, dirs_exist_ok=True)
        command = [npm, "ci", "--ignore-scripts", "--no-audit", "--no-fund"]
        if subprocess.call(command, cwd=folder, stdout=sys.stderr):
            sys.exit("npm failed; its message is above.")
        stamp.write_bytes(lock)
    return folder / "node_modules/.bin"


def page_tool(name: str, *args: str) -> int:
    return subprocess.call([shutil.which(name, path=page_tools()) or name, *args], cwd=ROOT)


def lint() -> int:
    install("stub", "--upgrade", "--target", ROOT / ".tools/pico-stubs", PICO_STUBS)
    results = [
        python("-m", "ruff", "check", "."),
        python("-m", "ruff", "format", "--check", "."),
        python("-m", "mypy"),
        python("-m", "mypy", "--config-file", "firmware/mypy.ini"),
        python("-c", LINT_IMPORTS),
        page_tool("biome", "check", "--error-on-warnings", "host"),
        page_tool("tsc", "--project", "tsconfig.json"),
        page_tool("tsc", "--project", "tsconfig.worker.json"),
    ]
    return max(results)


def emulator(*args: str) -> int:
    if args and args[0].lower().endswith(".uf2"):
        os.environ["GRIDBOT_UF2"], args = str(Path(args[0]).resolve()), args[1:]
    tests = "-m", "pytest", "-q", "-rs", "tests/emulator"
    if not args:
        return python(*tests) or python("-m", "benchmarks", "emulator")
    if args[0] == "bench":
        os.environ["GRIDBOT_TRIALS"] = ",".join(args[1:])
        return python("-m", "benchmarks", "emulator")
    return python(*tests, *args[1:]) if args[0] == "test" else main()


def main(task: str = "", *args: str) -> int:
    if task not in ("host", "test", "lint", "bench", "windows", "emulator"):
        print(__doc__, file=sys.stderr)
        return 0 if task in ("-h", "--help") else 2
    if task == "host":
        install("runtime", "--editable", ".")
        return run(PYTHON.with_name("host"), *args, cwd=None)
    install("development", "--editable", ".[dev]")
    if task == "test":
        # Most tests wait on a port or a child, so more workers than cores pay off.
        workers = "-n", "4", "--dist", "worksteal"
        return python("-m", "pytest", "-q", *workers, "-m", "not thorough", *args)
    if task == "bench":
        if not args or PEER_BENCHMARKS.intersection(args):
            install("benchmark", "--editable", ".[bench]")
        return python("-m", "benchmarks", *args)
    if task == "windows":
        return run(PYTHON, "-m", "support.wine", *args, cwd=ROOT / "tests")
    if task == "emulator":
        return emulator(*args)
    return lint()


if __name__ == "__main__":
    if sys.version_info < (3, 11):  # noqa: UP036 - this file is what an old Python meets first
        sys.exit("gridbot needs Python 3.11 or later.")
    sys.exit(main(*sys.argv[1:]))
