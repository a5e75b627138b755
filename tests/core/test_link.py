"""The two ends of the link, with no port and no clock."""

import random

import pytest

from gridbot_core.protocol import frame
from gridbot_core.protocol.board_end import ABSENT_MS, AGAIN, HEARTBEAT_MS, BoardLink
from gridbot_core.protocol.host_end import HostLink


class Counter:
    def __init__(self):
        self.count = self.stops = 0
        verbs = {"hello": lambda _: "hi", "count": self._count, "stop": self._stop}
        self.link = BoardLink("boot1", verbs, {})
        self.ask(0, "hello")

    def _count(self, words):
        self.count += 1
        if words:
            raise KeyboardInterrupt
        return str(self.count)

    def _stop(self, words):
        self.stops += 1
        return ""

    def ask(self, sequence, body, session="s", now=0):
        line = frame.encode(frame.TO_BOARD, session, sequence, body).strip()
        reply = self.link.answer(line, now)
        return frame.decode(reply.strip())[2] if reply else None


def test_a_request_takes_effect_once_however_often_it_comes():
    board = Counter()
    assert [board.ask(n, "count") for n in (1, 1, 2, 1, 2)] == [
        "ok 1",
        "ok 1",
        "ok 2",
        None,
        "ok 2",
    ]
    assert board.ask(0, "hello") is None
    assert board.ask(2, "count") == "ok 2"


def test_a_request_cut_short_by_ctrl_c_is_not_carried_out_again():
    board = Counter()
    with pytest.raises(KeyboardInterrupt):
        board.ask(1, "count interrupted")
    assert (board.ask(1, "count interrupted"), board.count) == ("no interrupted", 1)


def test_only_a_stop_is_obeyed_out_of_turn():
    board = Counter()
    board.ask(5, "count")
    assert board.ask(6, "count", session="other") == "stranger boot1"
    board.ask(0, "stop")
    board.ask(9, "stop", session="other")
    assert (board.count, board.stops) == (1, 2)
    assert board.ask(5, "count") == "ok 1"


def test_a_resend_is_no_heartbeat():
    board = Counter()
    board.ask(1, "count", now=0)
    board.ask(1, "count", now=HEARTBEAT_MS - 1)
    assert board.link.alive(HEARTBEAT_MS - 1)
    assert not board.link.alive(HEARTBEAT_MS)


def test_a_muted_board_answers_nothing_until_a_new_handshake():
    board = Counter()
    assert board.link.answer(b"#>damaged", 0) == AGAIN
    board.link.muted = True
    assert board.link.answer(b"#>damaged", 0) == b""
    assert [board.ask(0, "hello"), board.ask(1, "count"), board.ask(2, "stop")] == [None] * 3
    assert board.ask(0, "hello", session="new") == "ok hi"


@pytest.mark.parametrize("first", [0, 7, 95, 1995, 99_999_995])
def test_a_series_makes_the_frames_that_follow_until_they_need_another_digit(first):
    series = frame.Series(frame.encode(frame.TO_HOST, "a9", first, "ok 9 9"))
    last = min(first + 30, 10 ** len(str(first)) - 1)
    for sequence in range(first + 1, last + 1):
        assert series.advance()
        assert series.frame == frame.encode(frame.TO_HOST, "a9", sequence, "ok 9 9")
    assert series.advance() == (last == first + 30)


def test_a_request_that_was_expected_is_answered_just_as_any_other():
    plain, quick, expected = Counter(), Counter(), 0
    chance, sequence, session, body = random.Random(1), 0, "s", "count"
    for now in range(0, 60_000, 20):
        if chance.random() < 0.1:
            body = chance.choice(["count", "stop", "nonsense", "hello", "here", "bye"])
            session = chance.choice("st") if body == "hello" else session
        sequence += chance.choice([1] * 20 + [0, 2, -1])
        data = frame.encode(frame.TO_BOARD, session, sequence, body)
        if quick.link.expects(data):
            reply, expected = quick.link.answer_expected(now), expected + 1
        else:
            reply = quick.link.answer(data.strip(), now)
        quick.link.expect_next()
        assert reply == plain.link.answer(data.strip(), now)
        assert (quick.count, quick.stops) == (plain.count, plain.stops)
        for later in (now + HEARTBEAT_MS - 1, now + ABSENT_MS - 1):
            assert quick.link.alive(later) == plain.link.alive(later)
            assert quick.link.has_owner(later) == plain.link.has_owner(later)
    assert expected > 1000


def sends_until(host, end, reply=lambda sent: b""):
    count = 0
    for now in range(end):
        if sent := host.outgoing(now):
            count += 1
            assert host.receive(reply(sent), now) is None
    return count


def test_the_host_resends_ever_more_slowly_and_counts_the_silence():
    host = HostLink("s")
    host.request("poll", 0)
    assert sends_until(host, 3000) == 7
    assert host.unanswered == 6


@pytest.mark.parametrize("reply", [AGAIN, b"#<s 0 ok*00000000\r\n", b"\xff\xfe", b"boot log\r\n"])
def test_a_damaged_reply_is_not_silence(reply):
    host = HostLink("s")
    host.request("poll", 0)
    sends_until(host, 3000, lambda sent: reply)
    assert host.unanswered == 0


def test_its_own_echo_is_neither_a_reply_nor_a_sign_of_life():
    host = HostLink("s")
    host.request("poll", 0)
    sends_until(host, 3000, lambda sent: sent)
    assert host.unanswered >= 5


def test_a_reply_to_an_earlier_request_or_session_is_ignored():
    host = HostLink("s")
    host.request("hello", 0)
    host.request("poll", 0)
    host.outgoing(0)
    for session, sequence in (("s", 0), ("old", 1)):
        assert host.receive(frame.encode(frame.TO_HOST, session, sequence, "ok"), 1) is None
    assert host.receive(frame.encode(frame.TO_HOST, "s", 1, "ok 5"), 1) == ["ok", "5"]
