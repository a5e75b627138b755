"""Running code at the raw REPL with mpremote."""

import copy
import functools
import io
import struct
from contextlib import redirect_stdout

from mpremote.transport import TransportError
from mpremote.transport_serial import SerialTransport

from gridbot._flash.errors import LinkLostError
from gridbot._flash.line import Line


def execute(line: Line, code: bytes) -> tuple[bytes, bytes]:
    """What `code` prints, and its traceback if it raises."""
    # mpremote looks at its own deadlines only after an empty read, so a port that keeps printing
    # would hold it for ever. It gets the line in place of a port of its own.
    transport = copy.copy(_unconnected())
    transport.serial = line
    transport.is_pty = True  # which makes it wait in a read, and not look for a reply every 10 ms
    try:
        with redirect_stdout(io.StringIO()):  # mpremote prints what it did not expect
            printed, traceback = transport.exec_raw(code)
    except (TransportError, struct.error) as error:
        raise LinkLostError(str(error)) from None
    return printed, traceback


@functools.cache
def _unconnected() -> SerialTransport:
    """Made once, because on Windows mpremote lists the ports to make one, which is slow."""
    return SerialTransport("loop://")
