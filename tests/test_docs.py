"""The manual is run: its commands, its snippets, its links and its names."""

import ast
import json
import os
import re
import shutil
import subprocess
import sys
import textwrap
from contextlib import ExitStack, contextmanager
from pathlib import Path

import click
import pytest
from click.testing import CliRunner

import gridbot
from gridbot._cli.main import cli
from gridbot._client.messages import DRIVE_FAULTS, FAULTS, REFUSALS
from gridbot_core.script.stops import STOPS
from support.cli import EXAMPLES, ROOT
from support.installing import needs_posix
from support.manual import LESSONS, PAGES, read, typed_commands
from support.rig_cable import RigCable, profile
from support.served import served

ENVIRONMENT = os.environ | {
    "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
    "PYTHONUTF8": "1",
}


def blocks(page):
    """Each block that is run or saved: its language, the name of its file if any, and its text."""
    found = re.findall(
        r"^ *```(\w*)(?: file=(\S+))?\n(.*?)^ *```", read(page), re.DOTALL | re.MULTILINE
    )
    return [
        (language, name, textwrap.dedent(text))
        for language, name, text in found
        if name or language in ("console", "python")
    ]


def run(command, folder, exit_code=0):
    done = subprocess.run(
        command,
        shell=isinstance(command, str),
        cwd=folder,
        env=ENVIRONMENT,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        timeout=90,
        check=False,
    )
    assert done.returncode == exit_code, f"{command}\n{done.stdout}"
    return done.stdout


def assert_shows(output, shown):
    """The page's lines are in the output, in order. Three dots stand for anything."""
    patterns = (re.escape(line.strip()).replace(r"\.\.\.", ".*") for line in shown)
    assert re.search(r"(?s:.*?)".join(patterns), output), output


@contextmanager
def left_running(command, shown):
    """A `host sim`, which must have printed what the page shows by the page's end."""
    with served(*command.split()[2:]) as server:
        yield server.port
        server.terminate()
        assert_shows(server.communicate(timeout=60)[0], shown)


@pytest.mark.parametrize(
    "page",
    [
        pytest.param(page, marks=pytest.mark.thorough) if page.name == "pictures.md" else page
        for page in PAGES + LESSONS
        if blocks(page)
    ],
    ids=lambda p: p.name,
)
def test_the_commands_and_snippets_do_what_the_page_shows(page, tmp_path):
    folder = shutil.copytree(EXAMPLES, tmp_path / "examples")
    port = "PORT"
    with ExitStack() as servers:
        for language, name, block in blocks(page):
            if name:
                (folder / name).write_text(block, encoding="utf-8")
                continue
            if language == "python":
                run([sys.executable, "-c", block], folder)
                continue
            for entry in re.split(r"^\$ ", block, flags=re.MULTILINE)[1:]:
                line, *shown = entry.splitlines()
                command, _, comment = line.replace("PORT", port).partition("  # ")
                if comment == "leave it running":
                    port = servers.enter_context(left_running(command, shown))
                    continue
                exit_code = int(comment[6:]) if comment.startswith("exits ") else 0
                assert_shows(run(command, folder, exit_code), shown)


def test_the_checks_of_a_first_xrp_show_what_they_should_in_a_rehearsal(tmp_path):
    """All but those that need a hand, or a board to flash."""
    page = read("docs/first-xrp.md")
    steps = dict(re.findall(r"^\| (\d+) \|[^|`]*`(host .*?)`", page, re.MULTILINE))
    with served("--board", "xrp", "--rehearse", 7) as server:
        sensors = json.loads(run(f"{steps['2']} --port {server.port} --json", tmp_path))["sensors"]
        assert sensors["encoders"] == [0, 0] and sensors["battery_v"] == pytest.approx(6, abs=0.2)
        for step, shown in ("5", "encoders agree"), ("6", "moved to 0 4"), ("7", "moved to 2 0"):
            assert shown in run(f"{steps[step]} --port {server.port} --at-start", tmp_path)
        truth = "".join(server.stdout.readline() for _ in range(4))
    assert_shows(truth, ["left wheel turned forward", "right wheel turned forward"])
    poses = re.findall(r"truly (\S+) mm ahead .* (\S+) mm to the right.* (\S+) degrees", truth)
    straight, turn = ([float(each) for each in pose] for pose in poses)
    assert straight[:2] == pytest.approx([600, 0], abs=20)
    assert turn[:2] == pytest.approx([0, 300], abs=20) and turn[2] == pytest.approx(90, abs=2)
    run(re.search(r"`(host show run .*?)`", page)[1], tmp_path)
    (tmp_path / "box.world").write_text(".....\n..O..\n.....\n..S..\n.....\n")  # 595 mm ahead
    with served("--board", "xrp", "--rehearse", 7, "--world", tmp_path / "box.world") as server:
        said = run(f"{steps['9']} --port {server.port} --at-start", tmp_path, exit_code=1)
    assert "was blocked, and is at 0 1" in said


def test_the_commands_mean_the_same_in_sh_cmd_and_powershell():
    """They hold only such words as all three leave alone. tests/windows tries the real shells."""
    option = r"--?[a-z][a-z\d-]*|--"  # PowerShell splits one that holds a dot or a comma
    plain = r"(?:-(?=\d)|~/)?[\w./][\w.,:/-]*|[+-]|:[\w./]+"
    quoted = r'"[^"$`%!\\]+"'
    word = f"(?:{option}|{plain}|{quoted})"
    portable = re.compile(rf"(?:host|mpremote|pip|python)(?: +{word})*")
    assert len(typed_commands()) > 100
    assert [line for line in typed_commands() if not portable.fullmatch(line)] == []


@pytest.mark.parametrize("page", PAGES + LESSONS, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", read(page)):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", read(linked), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]


def test_the_readme_lists_every_page():
    assert [page.name for page in PAGES[1:] if f"docs/{page.name}" not in read("README.md")] == []


def test_the_api_page_has_every_public_name():
    for name in gridbot.__all__:
        assert getattr(gridbot, name)
        assert name == "__version__" or re.search(rf"`{name}\b", read("docs/api.md")), name


def test_the_protocol_page_has_every_request(tmp_path):
    verbs = RigCable(profile("gantry"), tmp_path)._firmware.verbs
    assert [v for v in verbs if f"`{v}" not in read("docs/protocol.md")] == []


def test_the_troubleshooting_page_has_every_fault():
    page = read("docs/troubleshooting.md")
    names = {*REFUSALS, *STOPS, *FAULTS, *(name.split("-")[0] for name in DRIVE_FAULTS)}
    assert [name for name in names if f"`{name}" not in page] == []


def test_the_messages_that_the_manual_explains_are_in_the_code():
    sources = [
        path
        for folder in ("_client", "_flash", "_transports")
        for path in (ROOT / "host/gridbot" / folder).rglob("*.py")
    ]
    sources += (ROOT / "shared/gridbot_core/protocol").glob("*.py")
    nodes = (node for path in sources for node in ast.walk(ast.parse(read(path))))
    strings = "\n".join(str(node.value) for node in nodes if isinstance(node, ast.Constant))
    for page in ("docs/troubleshooting.md", "docs/wifi.md"):
        tables = re.findall(r"^\| The message says.*?\n$", read(page), re.DOTALL | re.MULTILINE)
        cells = re.findall(r"^\| (`.*?`) \|", "".join(tables), re.MULTILINE)
        parts = [part for quote in "".join(cells).split("`")[1::2] for part in quote.split("...")]
        assert parts, page
        assert [part for part in parts if part.strip() not in strings] == []


def commands(command=cli, path=()):
    yield path
    if isinstance(command, click.Group):
        context = click.Context(command)
        for name in command.list_commands(context):
            yield from commands(command.get_command(context, name), (*path, name))


def test_every_help_has_an_example():
    for path in commands():
        shown = CliRunner().invoke(cli, [*path, "--help"])
        assert f"Example: host {' '.join(path)}" in shown.output, path


@pytest.mark.skipif(not shutil.which("bash"), reason="needs bash")
@pytest.mark.parametrize("name", ["host", "gridbot"])
def test_completion_works_in_bash(name, tmp_path):
    needs_posix("bash")
    script = f"""
        eval "$(_{name.upper()}_COMPLETE=bash_source {name})"
        ask() {{
            COMP_WORDS=({name} "$@"); COMP_CWORD=$#; COMPREPLY=()
            _{name}_completion {name}; echo "${{COMPREPLY[*]}}"
        }}
        ask pl; ask plan s; ask plan boat --ti
    """
    assert run(["bash", "-c", script], tmp_path) == "plan play\nsapper\n--time-limit\n"
