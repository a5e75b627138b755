"""Today's firmware answers what was added to protocol 1 as the release that added it did."""

import time

import pytest
from release.boards import each_later_release, recorded
from release.later import protocol
from release.released_host import ReleasedHost


@each_later_release
@pytest.mark.parametrize("name", protocol.BOARDS)
def test_every_reply(release, name, tmp_path):
    said = [exchange for board, *exchange in recorded("conversations", release) if board == name]
    with protocol.BOARDS[name](tmp_path) as port:
        host = ReleasedHost(port)
        for request, released in said:
            deadline = time.monotonic() + 60
            while not protocol.says_all_of(reply := protocol.ask(host, request), released):
                may_yet = protocol.is_repeated(request) and time.monotonic() < deadline
                assert may_yet, f"{request}: {reply!r} was {released!r}"
