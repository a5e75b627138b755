"""gridbot as users get it: installed far from the checkout, with only what it declares.

The dependencies are not downloaded, but copied from the environment that runs the tests.
"""

import json
import os
import shutil
import subprocess
import sys
import sysconfig
import venv
from importlib.metadata import distribution, distributions
from pathlib import Path

import pytest
from packaging.requirements import Requirement

from support.cli import EXAMPLES, ROOT
from support.installing import unavailable
from support.web_parts import parts_at_hand

NO_NETWORK = """\
import sys
def forbid(event, _):
    if event in ("socket.connect", "socket.getaddrinfo"):
        raise SystemExit("gridbot reached for the network")
sys.addaudithook(forbid)
"""
OFFLINE = ["--quiet", "--no-index", "--no-deps", "--no-build-isolation", "--no-cache-dir"]


def run(*command, **options):
    done = subprocess.run(
        list(map(str, command)), capture_output=True, text=True, timeout=100, check=False, **options
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def copy_dependencies(package, site, copied):
    for requirement in map(Requirement, package.requires or ()):
        needed = not requirement.marker or requirement.marker.evaluate({"extra": ""})
        if needed and (found := distribution(requirement.name)).name not in copied:
            copied.add(found.name)
            for top in {file.parts[0] for file in found.files} - {"..", "__pycache__"}:
                source = found.locate_file(top)
                (shutil.copytree if source.is_dir() else shutil.copy2)(source, site / top)
            copy_dependencies(found, site, copied)


def install(source, folder):
    """Install into a new environment, and return a function that runs its commands."""
    home = folder / "environment"
    venv.create(home)
    paths = sysconfig.get_paths("venv", vars={"base": home, "platbase": home})
    scripts, site = Path(paths["scripts"]), Path(paths["purelib"])
    # pip and the build backend are lent for this one command.
    lent = os.environ | {"PYTHONPATH": sysconfig.get_path("purelib")}
    pip = [scripts / "python", "-m", "pip", "install", "--ignore-installed", "--no-compile"]
    run(*pip, *OFFLINE, source, env=lent, cwd=folder)
    (installed,) = distributions(path=[str(site)])
    copy_dependencies(installed, site, set())
    (site / "sitecustomize.py").write_text(NO_NETWORK)

    work = shutil.copytree(EXAMPLES, folder / "work")

    def command(name, *args):
        bare = {key: value for key, value in os.environ.items() if not key.startswith("PYTHON")}
        return run(scripts / name, *args, cwd=work, env=bare | {"PATH": ""})

    assert command("python", "-c", "import gridbot; print(gridbot.__file__)").startswith(str(site))
    return command


def arrival(output):
    facts = json.loads(output)
    return facts["outcome"], facts["position"]


@pytest.mark.timeout(600)  # it may wait for the page's parts to be fetched
def test_from_a_wheel_it_flashes_an_empty_board_that_then_plays_all_three(tmp_path, make_board):
    board = make_board()
    run(sys.executable, "-m", "pip", "wheel", *OFFLINE, "--wheel-dir", tmp_path, ROOT)
    command = install(next(tmp_path.glob("*.whl")), tmp_path)
    assert json.loads(command("host", "flash", "--port", board.port, "--json"))["compiled"]
    board.power_cycle()

    fast = ("--port", board.port, "--speed", "max", "--json")
    assert arrival(command("host", "plan", "boat", "BOAT.DAT", *fast)) == ("arrived", [39, 39])
    assert arrival(command("host", "plan", "sapper", "input.txt", *fast)) == ("arrived", [-2, -1])
    game = command(
        "gridbot", "solve", "chips", "-n", 8, "--seed", 1, "--port", board.port, "--json"
    )
    assert json.loads(game)["verdict"] == "Accepted"

    # The wheel also holds the examples, and the replay's script and styles.
    command("host", "examples", "out")
    command("host", "show", "boat", "out/boat-wait.dat", "-o", "replay.html")

    # And all of the page.
    with parts_at_hand():
        command("host", "web", "-o", "site")
    (written,) = (tmp_path / "work/site").glob("gridbot-*")
    page = ROOT / "host/gridbot/_web/page"
    wanted = {path.relative_to(page) for path in page.rglob("*.[jc]s*")}
    assert {path for path in wanted if not (written / path).exists()} == {Path("service-worker.js")}


@pytest.mark.thorough
def test_from_a_git_url_it_plans_the_boat_and_runs_it(tmp_path):
    if not shutil.which("git"):
        unavailable("git is not installed")
    # A repository of the files as they are now, committed or not.
    repository = tmp_path / "gridbot.git"
    run("git", "init", "--bare", repository)
    git = ["git", "--git-dir", repository, "--work-tree", ROOT, "-c", "commit.gpgsign=false"]
    run(*git, "add", ".", cwd=ROOT)
    author = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    run(*git, *author, "commit", "--no-verify", "--message", "Everything", cwd=ROOT)

    command = install(f"git+{repository.as_uri()}", tmp_path)
    output = command("host", "plan", "boat", "BOAT.DAT", "--send", "sim", "--json")
    assert arrival(output) == ("arrived", [39, 39])
