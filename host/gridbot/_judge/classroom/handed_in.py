"""What was handed in, as one tree of folders and files. A zip is a folder, read in memory."""

import io
import os
import re
import unicodedata
import zipfile
import zlib
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path, PurePosixPath

from gridbot._client.scripts.source import decode_script
from gridbot._errors import InputError
from gridbot._judge.case_files import children, natural_order
from gridbot._judge.classroom.languages import Python, is_source, language_of
from gridbot._judge.limits import MIB
from gridbot._text.files import FilePath, file_error, read_bytes
from gridbot._text.quoting import printable, quoted
from gridbot._text.reader import SMALL_FILE, Text

MAX_SOURCE_BYTES = SMALL_FILE
MAX_DATA_BYTES = 2**18  # of any other file that a program may read
MAX_DEPTH = 50  # of the folders in one pupil's
MAX_UNPACKED_BYTES = 256 * MIB  # of the sources, data and zips in one zip, at every depth
_BYTES_PER_NAME = 1024  # what a name in a zip counts for, so that empty files have a limit too
# Archivers, editors and build tools leave these, and some of them hold sources.
_TOOL_FOLDERS = {"__MACOSX", "__pycache__", "CMakeFiles", "site-packages", "venv", "env", "backup"}
_ARCHIVES = (".zip", ".rar", ".7z", ".tar", ".gz", ".tgz")
_IMPORT = re.compile(r"^[ \t]*(?:from +([\w.]+) +)?(?:import|# *include)\b([^#;\n]*)", re.MULTILINE)
_NAME_IS_UTF8, _ENCRYPTED = 0x800, 0x1
# A name that starts at the root, goes up, or has a drive in it.
_LEADS_OUT = re.compile(r"^/.|(^|/)(\.[. ]+(/|$)|[A-Za-z]:)")


@dataclass(eq=False)
class Entry:
    place: PurePosixPath  # within all that was handed in
    path: Path  # on the disk, where it may go through a zip

    @property
    def name(self) -> str:
        return shown(self.place.name)


@dataclass(eq=False)
class File(Entry):
    unpacked: bytes | None = field(default=None, repr=False)
    in_zip: bool = False

    def read(self) -> str:
        """The text of a source, however it was saved."""
        data = self.unpacked
        if data is None:
            data = read_bytes(self.path, MAX_SOURCE_BYTES)[1]
        elif len(data) > MAX_SOURCE_BYTES:
            raise file_error(self.path, f"larger than the limit of {MAX_SOURCE_BYTES // MIB} MiB")
        decode = decode_script if isinstance(language_of(self.place), Python) else Text.decode
        return decode(self.name, data).content.removeprefix("\ufeff") + "\n"

    @cached_property
    def data(self) -> bytes | None:
        """The bytes of a file that is no source. None if it is too large, or cannot be read."""
        if self.in_zip:
            return self.unpacked
        try:
            return read_bytes(self.path, MAX_DATA_BYTES)[1]
        except InputError:
            return None

    @cached_property
    def text(self) -> str:
        """As `read`, but empty if it cannot be read."""
        try:
            return self.read()
        except InputError:
            return ""

    @cached_property
    def imports(self) -> set[str]:
        """The names that it imports or includes. "from a import b" gives "a" and "a.b"."""
        names: set[str] = set()
        for package, listed in _IMPORT.findall(self.text):
            *outer, last = package.split(".")
            names.update(outer, [last])
            names.update(f"{last}.{name}".lstrip(".") for name in re.findall(r"\w+", listed))
        return names - {""}


@dataclass(eq=False)
class Folder(Entry):
    entries: list[Entry] = field(default_factory=list, repr=False)

    def below(self) -> Iterator[Entry]:
        for entry in self.entries:
            yield entry
            if isinstance(entry, Folder):
                yield from entry.below()


@dataclass(eq=False)
class Unreadable(Entry):
    """A folder or an archive that cannot be opened."""

    reason: str


def handed_in(place: FilePath, exclude: Collection[FilePath] = ()) -> Folder:
    """The folder or zip `place`, or a folder that holds just that file."""
    path = Path(place)
    if not os.path.exists(path):
        raise file_error(place, "no such folder. Check the name")
    top = _read(PurePosixPath(), path, {os.path.realpath(each) for each in exclude})
    if isinstance(top, Unreadable):
        raise file_error(place, top.reason)
    if isinstance(top, Folder):
        return top
    return Folder(PurePosixPath(), path.parent, [File(PurePosixPath(path.name), path)])


def beside(file: File) -> list[File]:
    """The other files in its folder on the disk, and those in the folders there that it names."""
    words = set(re.findall(r"[\w-]+", file.text))
    found: list[Entry] = []
    for path in children(file.path.parent):
        place = file.place.with_name(path.name)
        if os.path.isfile(path) and path.name != file.path.name:
            found.append(File(place, path))
        elif path.name in words and isinstance(folder := _read(place, path, ()), Folder):
            found += folder.below()
    return [each for each in found if isinstance(each, File)]


def shown(name: str | PurePosixPath) -> str:
    # An archive from Windows may leave a name on the disk in bytes that are not UTF-8.
    text = str(name).encode(errors="surrogateescape").decode(errors="backslashreplace")
    return printable(unicodedata.normalize("NFC", text))


def without_suffix(entry: Entry) -> str:
    """Its name, less an ending that only says what kind of file it is."""
    if isinstance(entry, File) or _is_archive(entry.name):
        return re.sub(r"(?i)\.[\w+]+(\.txt)?$", "", entry.name)
    return entry.name


def _read(place: PurePosixPath, path: Path, excluded: Collection[str]) -> Entry:
    if not os.path.isdir(path):
        return _Unpacker().open(place, path, path) if _is_archive(path.name) else File(place, path)
    try:
        _check_depth(place)
        paths = [
            child
            for child in children(path)
            if not _is_litter(child.name) and os.path.realpath(child) not in excluded
            # A link may stand for a pupil's folder. One further down could lead in a circle.
            if os.path.isfile(child)
            or (os.path.isdir(child) and not (place.parts and os.path.islink(child)))
        ]
    except InputError as error:
        return Unreadable(place, path, str(error).removesuffix("."))
    return Folder(place, path, [_read(place / each.name, each, excluded) for each in paths])


class _Unpacker:
    """Opens one archive on the disk, and those in it. Nothing is written anywhere."""

    def __init__(self) -> None:
        self._room = MAX_UNPACKED_BYTES

    def open(self, place: PurePosixPath, path: Path, source: Path | io.BytesIO) -> Entry:
        if path.suffix.lower() != ".zip":
            return Unreadable(place, path, f"gridbot opens only zips. Unpack {shown(path.name)}")
        try:
            with zipfile.ZipFile(source) as archive:
                return self._folder(place, path, archive)
        except InputError as error:
            return Unreadable(place, path, str(error).removesuffix("."))
        except (zipfile.BadZipFile, zlib.error, EOFError, OSError, ValueError, RuntimeError):
            return Unreadable(place, path, f"{shown(path.name)} is damaged, or is not a zip")

    def _folder(self, place: PurePosixPath, path: Path, archive: zipfile.ZipFile) -> Folder:
        members = _members(archive)
        sizes = {member: _bytes_wanted(name, member) for name, member in members}
        size = sum(sizes.values()) + _BYTES_PER_NAME * len(archive.infolist())
        if size > self._room:
            raise InputError(f"the zip unpacks to more than {MAX_UNPACKED_BYTES // MIB} MiB.")
        self._room -= size
        folders = {PurePosixPath(): Folder(place, path)}

        def folder_at(name: PurePosixPath) -> Folder:
            _check_depth(place / name)
            if name not in folders:
                folders[name] = Folder(place / name, path / name)
                folder_at(name.parent).entries.append(folders[name])
            return folders[name]

        for name, member in members:
            if member.orig_filename.endswith(("/", "\\")):
                folder_at(name)
                continue
            siblings = folder_at(name.parent).entries
            data = _unpack(archive, member, sizes[member])
            if _is_archive(name.name):
                siblings.append(self.open(place / name, path / name, io.BytesIO(data)))
            else:
                unpacked = data if data or not member.file_size else None
                siblings.append(File(place / name, path / name, unpacked, in_zip=True))
        return folders[PurePosixPath()]


def _members(archive: zipfile.ZipFile) -> list[tuple[PurePosixPath, zipfile.ZipInfo]]:
    """Those that are not litter, with their names, in natural order."""
    import chardet  # slow to import

    # Windows writes names in its DOS code page, and macOS in UTF-8, and neither says which.
    unmarked = {
        member: member.orig_filename.encode("cp437")
        for member in archive.infolist()
        if not member.flag_bits & _NAME_IS_UTF8
    }
    encoding = chardet.detect(
        b" ".join(name for name in unmarked.values() if not name.isascii()),
        include_encodings=("utf-8", "cp866", "cp850"),
        no_match_encoding="cp866",
    )["encoding"]
    members = []
    for member in archive.infolist():
        name = member.filename
        if member in unmarked:
            name = unmarked[member].decode(encoding or "cp866", errors="replace")
        name = name.replace("\\", "/")
        if _LEADS_OUT.search(name) or "\0" in name:
            raise InputError(f"the name {quoted(name)} leads out of the zip.")
        path = PurePosixPath(name.lstrip("/"))
        if path.parts and not any(map(_is_litter, path.parts)):
            members.append((path, member))
    return sorted(members, key=lambda pair: natural_order(pair[0]))


def _bytes_wanted(name: PurePosixPath, member: zipfile.ZipInfo) -> int:
    if name.suffix.lower() == ".zip":
        return member.file_size
    if is_source(name):
        return min(member.file_size, MAX_SOURCE_BYTES + 1)
    return member.file_size if member.file_size <= MAX_DATA_BYTES else 0


def _unpack(archive: zipfile.ZipFile, member: zipfile.ZipInfo, size: int) -> bytes:
    if not size:
        return b""
    if member.flag_bits & _ENCRYPTED:
        raise InputError("the zip has a password. Unpack it.")
    # With the other methods, zipfile unpacks without a limit, however little is asked for.
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise InputError("the zip is not packed with the usual method, Deflate. Unpack it.")
    with archive.open(member) as file:
        return file.read(size)


def _check_depth(place: PurePosixPath) -> None:
    if len(place.parts) > MAX_DEPTH + 1:
        raise InputError(f"its folders are nested more than {MAX_DEPTH} deep.")


def _is_archive(name: str) -> bool:
    return name.lower().endswith(_ARCHIVES)


def _is_litter(name: str) -> bool:
    return name.startswith(".") or name in _TOOL_FOLDERS
