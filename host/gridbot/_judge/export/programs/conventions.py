"""How Kattis and testlib call a validator, a checker and an interactor.

A problem's own function returns why the contestant is right, or raises RejectedError. Any other
exception is the jury's fault, and must never look like a verdict on the contestant.
"""

import os
import sys
from collections.abc import Callable
from typing import NoReturn

from gridbot._games.verdicts import ACCEPTED, PRESENTATION_ERROR, WRONG_ANSWER, RejectedError

# Takes an input, and returns it in its one clean form. Raises ValueError if it is not legal.
Clean = Callable[[bytes], str]
# Takes the input, the contestant's output and the jury's answer.
Check = Callable[[bytes, bytes, bytes], str]
# Takes the input, and talks with the contestant. Returns the contestant's final answer.
Interact = Callable[[bytes], str]

MAX_BYTES = 32 * 2**20
FAILED = "The judge failed"

KATTIS_CODES = {ACCEPTED: 42, WRONG_ANSWER: 43, PRESENTATION_ERROR: 43, FAILED: 1}
# The exit code, the words that start the message, and the outcome in an XML report.
TESTLIB_RESULTS = {
    ACCEPTED: (0, "ok", "accepted"),
    WRONG_ANSWER: (1, "wrong answer", "wrong-answer"),
    PRESENTATION_ERROR: (2, "wrong output format", "presentation-error"),
    FAILED: (3, "FAIL", "fail"),
}


def kattis_validator(clean: Clean) -> NoReturn:
    sys.exit(42 if _is_valid(clean) else 43)


def kattis_checker(check: Check) -> NoReturn:
    def judge(test: str, answer: str) -> str:
        return check(_read(test), _read_output(sys.stdin.fileno()), _read(answer))

    _kattis(judge)


def kattis_interactor(interact: Interact) -> NoReturn:
    _kattis(lambda test, _: f"it answers {interact(_read(test))}")


def testlib_validator(clean: Clean) -> NoReturn:
    sys.exit(0 if _is_valid(clean) else 3)


def testlib_checker(check: Check) -> NoReturn:
    def judge(test: str, output: str, answer: str) -> str:
        test_data, answer_data = _read(test), _read(answer)
        return check(test_data, _read_output(output), answer_data)

    arguments = sys.argv[1:]
    for option in ("--testset", "--group"):
        if option in arguments:
            at = arguments.index(option)
            del arguments[at : at + 2]
    _testlib(judge, arguments, 3, "INPUT OUTPUT ANSWER [REPORT [-appes]]")


def testlib_interactor(interact: Interact) -> NoReturn:
    def judge(test: str, tout: str, *_: str) -> str:
        with open(tout, "w", encoding="ascii") as for_the_checker:
            answer = interact(_read(test))
            for_the_checker.write(answer + "\n")
        return f"it answers {answer}"

    _testlib(judge, sys.argv[1:], 2, "INPUT TOUT [ANSWER [REPORT [-appes]]]")


def _is_valid(clean: Clean) -> bool:
    data = sys.stdin.buffer.read(MAX_BYTES)
    try:
        if clean(data).encode() != data:
            raise ValueError("it has stray characters, spaces or lines, or lacks its last newline")
    except ValueError as error:
        print(_ascii(f"The input is not valid: {error}"), file=sys.stderr)
        return False
    return True


def _kattis(judge: Callable[[str, str], str]) -> NoReturn:
    if len(sys.argv) < 4:
        sys.exit("The arguments are: INPUT ANSWER FEEDBACK_DIR")
    verdict, reason = _verdict(judge, sys.argv[1:3])
    with open(os.path.join(sys.argv[3], "judgemessage.txt"), "w", encoding="ascii") as message:
        message.write(f"{verdict}: {reason}\n")
    sys.exit(KATTIS_CODES[verdict])


def _testlib(judge: Callable[..., str], arguments: list[str], least: int, usage: str) -> NoReturn:
    form = [word.lower() for word in arguments[4:]]
    if len(arguments) < least or form not in ([], ["-appes"]):
        _testlib_exit(FAILED, f"The arguments are: {usage}")
    verdict, reason = _verdict(judge, arguments[:3])
    if len(arguments) > 3:
        try:
            with open(arguments[3], "w", encoding="ascii") as report:
                report.write(_xml_report(verdict, reason) if form else reason)
        except OSError as error:
            verdict, reason = FAILED, f"cannot write the report: {error.strerror}"
    _testlib_exit(verdict, reason)


def _testlib_exit(verdict: str, reason: str) -> NoReturn:
    code, words, _ = TESTLIB_RESULTS[verdict]
    print(words, reason, file=sys.stderr)
    sys.exit(code)


def _xml_report(verdict: str, reason: str) -> str:
    text = reason.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    outcome = TESTLIB_RESULTS[verdict][2]
    return f'<?xml version="1.0"?><result outcome = "{outcome}">{text}</result>\n'


def _verdict(judge: Callable[..., str], files: list[str]) -> tuple[str, str]:
    try:
        return ACCEPTED, _ascii(judge(*files))
    except RejectedError as rejected:
        return rejected.verdict, _ascii(str(rejected))
    except Exception as error:  # noqa: BLE001 - Python's own exit code, 1, means "wrong" to testlib
        return FAILED, _ascii(f"{type(error).__name__}: {error}")


def _read(file: str | int) -> bytes:
    with open(file, "rb") as opened:
        return opened.read(MAX_BYTES + 1)


def _read_output(file: str | int) -> bytes:
    try:
        data = _read(file)
    except FileNotFoundError:
        raise RejectedError(PRESENTATION_ERROR, "there is no output file") from None
    if len(data) > MAX_BYTES:
        raise RejectedError(PRESENTATION_ERROR, f"the output is over {MAX_BYTES >> 20} MiB")
    return data


def _ascii(message: str) -> str:
    return message.encode("ascii", "backslashreplace").decode("ascii")
