"""Pupils' files for the judge: right programs, and the folders and zips that they come in."""

import io
import zipfile

from support.cli import ROOT

PUPILS = ROOT / "tests/host/judge/pupils"
SAPPER_C = (PUPILS / "sapper.c").read_text()
SAPPER_PY = (PUPILS / "sapper.py").read_text()
CHIPS_PASCAL = (PUPILS / "chips.pas").read_text()


def write(folder, files):
    for name, content in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
    return folder


def zipped(files, encoding=None):
    """A zip's bytes. With `encoding`, its names are written as an older archiver does, unmarked."""

    class Member(zipfile.ZipInfo):
        def _encodeFilenameFlags(self):  # noqa: N802
            return self.orig_filename.encode(encoding or "utf-8"), 0 if encoding else 0x800

    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for name, content in files.items():
            archive.writestr(Member(name), content, zipfile.ZIP_DEFLATED)
    return data.getvalue()
