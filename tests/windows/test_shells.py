"""Each command of the manual gives gridbot the same words in cmd and PowerShell as in sh."""

import json
import os
import shlex
import subprocess
import sys

from support import wine
from support.installing import TOOLS, install_from_conda
from support.manual import typed_commands

ECHO = "import json, sys; print(json.dumps(sys.argv[1:]))"


def assert_same_words(printed):
    lines = printed.splitlines()
    assert list(map(json.loads, lines)) == list(map(shlex.split, typed_commands()))


def test_in_cmd(tmp_path):
    (tmp_path / "words.py").write_text(ECHO)
    python = wine.windows_path(wine.BASE_PYTHON)
    lines = (f'@"{python}" -S words.py {command}\r\n' for command in typed_commands())
    (tmp_path / "all.cmd").write_bytes("".join(lines).encode())
    assert_same_words(wine.run("cmd", "/c", "all.cmd", cwd=tmp_path).stdout)


def test_in_powershell(tmp_path):
    """Its build for Linux, set to pass arguments as Windows PowerShell 5.1 does."""
    prefix = TOOLS / "powershell"
    install_from_conda("powershell", prefix)
    (tmp_path / "words.py").write_text(ECHO)
    lines = [f"& '{sys.executable}' -S words.py {command}" for command in typed_commands()]
    legacy = "$PSNativeCommandArgumentPassing = 'Legacy'"
    (tmp_path / "all.ps1").write_text("\n".join([legacy, *lines]))
    settings = {
        "PATH": f"{prefix / 'bin'}:{os.environ['PATH']}",
        "HOME": str(tmp_path),
        "DOTNET_ROOT": str(prefix / "lib/dotnet"),
        "POWERSHELL_TELEMETRY_OPTOUT": "1",
        "POWERSHELL_UPDATECHECK": "Off",
    }
    printed = subprocess.check_output(
        ["pwsh", "-NoProfile", "-File", "all.ps1"], cwd=tmp_path, env=settings, timeout=100
    )
    assert_same_words(printed)
