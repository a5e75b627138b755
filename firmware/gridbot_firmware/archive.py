"""Importing the modules from their archive. `host flash` installs this as __init__."""

from gridbot_core.archive import ARCHIVE, LENGTH_BYTES, LINE_BYTES, MOUNT_POINT

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_SUFFIX = __file__[-3:]  # This file is bytecode or source as the modules are.
_STATUS = {_SUFFIX: (0x8000,) + (0,) * 9, "/": (0x4000,) + (0,) * 9}


class Archive:
    """As much of a file system as `import` needs. To all else it is an empty folder."""

    def __init__(self, path: str) -> None:
        self._path = path

    def mount(self, *options: bool) -> None:
        pass

    umount = mount

    def ilistdir(self, path: str) -> "Any":
        return iter(())

    def stat(self, path: str) -> "tuple[int, ...]":
        # `import` swallows whatever this raises, and a branch could raise a waiting Ctrl-C.
        # So it takes every module to be there, and `open` finds out.
        return _STATUS[path[-3:]]

    def open(self, path: str, mode: str) -> "Any":
        file: Any = open(self._path, "rb")  # noqa: SIM115 - `import` closes it
        wanted = path.encode()
        low, high = 0, int.from_bytes(file.read(LENGTH_BYTES), "big") // LINE_BYTES
        while low < high:
            middle = (low + high) // 2
            file.seek(LENGTH_BYTES + middle * LINE_BYTES)
            name, start = file.read(LINE_BYTES).split()
            if name < wanted:
                low = middle + 1
            elif name > wanted:
                high = middle
            else:
                file.seek(int(start))
                # Bytecode says where it ends. Source does so by being compressed.
                if _SUFFIX == "mpy":
                    return file
                return __import__("deflate").DeflateIO(file, 0, 0, True)
        file.close()
        raise ImportError("gridbot was installed without " + path)


def _mount() -> None:
    import vfs

    try:
        vfs.umount(MOUNT_POINT)  # An earlier import has mounted it, if sys.modules was cleared.
    except OSError:
        pass
    vfs.mount(Archive(__file__.rsplit("gridbot_firmware/", 1)[0] + ARCHIVE), MOUNT_POINT)


if __name__ == "gridbot_firmware":
    _mount()
