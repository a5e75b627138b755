"""What goes on a board, and where. Paths are relative to the folder that it boots in.

Which modules it can use is read from the code, so there is no list to keep up.
A board gets the games' rules, the firmware's entry points, and all that these import. An entry
point is a module that no other imports, since it is loaded by name. One that is named after a
table of the profile, or after a kind of drive, goes only to a board whose profile has that. The
module for Wi-Fi, and what only it imports, goes only to a board with Wi-Fi settings.
"""

import ast
import functools
from collections.abc import Iterator, Mapping
from importlib.util import find_spec
from pathlib import Path, PurePosixPath
from typing import Any

from gridbot._profiles.drives import DRIVES
from gridbot._profiles.profile import Profile
from gridbot_core.archive import MOUNT_POINT

PACKAGES = ("gridbot_core", "gridbot_firmware")
MAIN = "main.py"
PACKAGE_INIT = "gridbot/__init__.py"  # what `import gridbot` finds: the folder hides any other
ARCHIVE_READER = "gridbot_firmware/archive.py"
SLOTS = ("gridbot/a", "gridbot/b")
LIB = "lib"  # where mip installs: in effect a third slot
POINTER = "lib/gridbot_slot.txt"  # under lib, so that mip can turn it to its own copy
PROFILE = "gridbot_profile.json"  # one in each slot, so that it changes with the code

_RULES = "gridbot_core/rules/"  # users' own programs on the board may use any of them
_FIRMWARE = "gridbot_firmware/"
_WIFI = "gridbot_firmware/wifi.py"
# The modules whose constants and arguments a user's program may name.
FOR_USERS = (_RULES, "gridbot_core/script/", "gridbot_firmware/scripts/")


def main_script() -> bytes:
    return (_folder("gridbot_firmware") / MAIN).read_bytes()


def package_init() -> Path:
    return _folder("gridbot_firmware") / "package_init.py"


def sources(profile: dict[str, Any] | None = None, *, wifi: bool = False) -> dict[str, Path]:
    """The modules for a board with this profile, or with any, by their paths within a slot."""
    found = {}
    for package in PACKAGES:
        folder = _folder(package)
        for path in folder.rglob("*.py"):
            found[path.relative_to(folder.parent).as_posix()] = path
    del found[f"gridbot_firmware/{MAIN}"], found[f"gridbot_firmware/{package_init().name}"]
    return {name: found[name] for name in sorted(used_modules(found, profile, wifi=wifi))}


def compiled_name(name: str) -> str:
    return name.removesuffix(".py") + ".mpy"


def module_name(name: str) -> str:
    return name.removesuffix(".py").removesuffix("/__init__").replace("/", ".")


def mounted_path(name: str) -> str:
    """Where a board finds that module or package once the archive is mounted, with no suffix."""
    package, *rest = module_name(name.replace(".mpy", ".py")).split(".")
    return "/".join([MOUNT_POINT, package.removeprefix("gridbot_")[0], *rest])


def _folder(package: str) -> Path:
    spec = find_spec(package)
    assert spec and spec.origin
    return Path(spec.origin).parent


def used_modules(
    paths: Mapping[str, Path], profile: dict[str, Any] | None, *, wifi: bool = False
) -> set[str]:
    """Of the modules in `paths`, those that this profile can use, or that any can."""
    imports = {name: _imported_files(name, path) & paths.keys() for name, path in paths.items()}
    imported = {other for name in paths for other in imports[name] if other != name}
    optional = {*Profile.model_fields, *DRIVES}
    chosen = optional if profile is None else {*profile, profile["drive"]["kind"]}

    def is_entry_point(name: str) -> bool:
        stem = PurePosixPath(name.removesuffix("/__init__.py")).stem
        if not name.startswith(_FIRMWARE):
            return name.startswith(_RULES)
        return stem in chosen if stem in optional else name not in imported

    used = [name for name in paths if is_entry_point(name)]
    left_out = [] if wifi or profile is None else [_WIFI]
    for name in used:
        used += imports[name].difference(used, left_out)
    return set(used)


@functools.cache
def _imported_files(name: str, path: Path) -> frozenset[str]:
    """Every file that importing this one may load. Some of them need not exist."""
    modules = [name.removesuffix(".py").replace("/", ".")]
    modules += _imported_names(ast.parse(path.read_bytes()))
    files = set()
    for module in modules:
        parts = module.split(".")
        files.add("/".join(parts) + ".py")
        files |= {"/".join([*parts[: end + 1], "__init__.py"]) for end in range(len(parts))}
    return frozenset(files)


def _imported_names(node: ast.AST) -> Iterator[str]:
    match node:
        case ast.If(test=ast.Name(id="TYPE_CHECKING")):
            pass  # A board never runs these.
        case ast.Import(names):
            yield from (alias.name for alias in names)
        case ast.ImportFrom(module, names):
            yield f"{module}"
            yield from (f"{module}.{alias.name}" for alias in names)
        case ast.Call(ast.Name(id="load"), [ast.Constant(str(module))]):
            yield f"gridbot_firmware.{module}"
        case _:
            for child in ast.iter_child_nodes(node):
                yield from _imported_names(child)
