"""Run the command line as a user does: in a process of its own."""

import json
import os
import shlex
import shutil
import subprocess
import sysconfig
from pathlib import Path

from click.testing import CliRunner

from gridbot._cli.main import cli

ROOT = Path(__file__).resolve().parents[2]
EXAMPLES = ROOT / "examples"
HOST = [shutil.which("host", path=sysconfig.get_path("scripts"))]


def host(*args, stdin="", cwd=None, timeout=60):
    return subprocess.run(
        [*HOST, *map(str, args)],
        input=stdin,
        cwd=cwd,
        timeout=timeout,
        capture_output=True,
        encoding="utf-8",
        check=False,
    )


def host_json(*args, exit_code=0, **settings):
    done = host(*args, "--json", **settings)
    assert done.returncode == exit_code, done.stderr
    return json.loads(done.stdout)


def invoke(*args, stdin=None, exit_code=None):
    """In this process, which a board in simulated time needs. It must end with any `exit_code`."""
    done = CliRunner().invoke(cli, list(map(str, args)), input=stdin, catch_exceptions=False)
    assert exit_code in (None, done.exit_code), done.output
    return done


def command(*args):
    """As `invoke`. Its exit code, its JSON and its words."""
    done = invoke(*args, "--json")
    return done.exit_code, json.loads(done.stdout), done.stderr


def words_of(line):
    """A command line that gridbot has printed, as this system's shell splits it."""
    return shlex.split(line.replace("\\", "\\\\") if os.name == "nt" else line)
