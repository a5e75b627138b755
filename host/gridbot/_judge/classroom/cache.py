"""Results in the user's cache, each under a digest of all that it depends on."""

import hashlib
import json
import os
from contextlib import suppress
from pathlib import Path
from typing import Any

from platformdirs import user_cache_path

from gridbot._errors import InputError
from gridbot._games.verdicts import NOT_JUDGED, UNDECIDED, RejectedError
from gridbot._judge.classroom.building import find_compiler
from gridbot._judge.classroom.grading import SubmissionResult, Watch, grade
from gridbot._judge.classroom.languages import language_of
from gridbot._judge.classroom.submissions import Submission
from gridbot._judge.judging import CaseResult, Judgement, held_to_reading, judgement_of
from gridbot._judge.limits import Limits
from gridbot._judge.suite import Suite
from gridbot._text.files import write_whole
from gridbot_core import __version__

_VERSION = 1


def grade_once(
    submission: Submission, suite: Suite, watch: Watch, *, limits: Limits, rejudge: bool
) -> SubmissionResult:
    """As `grade`, unless the result is known. A cache that fails costs only time."""
    path = _path(submission, suite, limits)
    if path and not rejudge:
        with suppress(OSError, ValueError, LookupError, TypeError, InputError):
            return _restored(json.loads(path.read_bytes()), submission, suite)
    result = grade(submission, suite, watch, limits)
    verdicts = {result.judgement.verdict, *(case.verdict for case in result.judgement.results)}
    if path and not verdicts & {NOT_JUDGED, UNDECIDED}:
        with suppress(OSError, InputError):
            path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            write_whole(path, json.dumps(_stored(result)))
    return result


def _path(submission: Submission, suite: Suite, limits: Limits) -> Path | None:
    """None if it cannot be built, which takes no time to learn again."""
    language = language_of(submission.path)
    if not (language and submission.files and submission.files[0].text):
        return None
    try:
        compiler = os.path.realpath(find_compiler(language))
    except RejectedError:
        return None
    causes = (
        (_VERSION, __version__, compiler, os.path.getmtime(compiler), limits),
        [(file.place, file.text) for file in submission.files],
        [(file.place, file.data) for file in submission.data],
        [(case, str(case)) for case in suite.cases],
    )
    digest = hashlib.sha256(ascii(causes).encode()).hexdigest()
    folder = os.environ.get("GRIDBOT_CACHE") or user_cache_path("gridbot")
    return Path(folder, "results", f"{digest}.json")


def _stored(result: SubmissionResult) -> dict[str, object]:
    judgement = result.judgement

    def fields(run: CaseResult) -> tuple[object, ...]:
        record = str(run.record) if run.record and run is judgement.failure else None
        measured = run.verdict, run.reason, run.seconds, run.memory_mib
        return measured, run.output.hex(), run.stderr.hex(), run.reading, record

    return {
        "version": _VERSION,
        "verdict": judgement.verdict,
        "reason": judgement.reason,
        "compiler_log": result.compiler_log,
        "cases": list(map(fields, judgement.results)),
    }


def _restored(stored: dict[str, Any], submission: Submission, suite: Suite) -> SubmissionResult:
    runs: list[CaseResult] = []
    for case, fields in zip(suite.cases, stored["cases"], strict=False):
        (verdict, reason, seconds, memory_mib), output, stderr, reading, record = fields
        printed = bytes.fromhex(output), bytes.fromhex(stderr)
        case, record = held_to_reading(case, runs), record and case.read_record(record)
        runs.append(
            CaseResult(case, verdict, reason, seconds, memory_mib, *printed, reading, record)
        )
    failure = judgement_of(runs, len(suite.cases)).failure
    judgement = Judgement(stored["verdict"], stored["reason"], len(suite.cases), runs, failure)
    return SubmissionResult(
        submission, judgement, stored["compiler_log"], suite.problem, from_cache=True
    )
