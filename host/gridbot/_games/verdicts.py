"""What a contest's judge can say about a program."""

from gridbot_core.rules import chips

# A board gives these three too, as the jury of chips.
ACCEPTED = chips.ACCEPTED
PRESENTATION_ERROR = chips.PRESENTATION_ERROR
WRONG_ANSWER = chips.WRONG_ANSWER

COMPILATION_ERROR = "Compilation Error"
IDLENESS = "Idleness Limit Exceeded"
MEMORY_LIMIT = "Memory Limit Exceeded"
RUNTIME_ERROR = "Runtime Error"
TIME_LIMIT = "Time Limit Exceeded"

# The verdicts on a program that has run, which are those that a transcript may hold.
VERDICTS = (
    ACCEPTED,
    WRONG_ANSWER,
    PRESENTATION_ERROR,
    IDLENESS,
    RUNTIME_ERROR,
    TIME_LIMIT,
    MEMORY_LIMIT,
)

# These two say that the judge has reached no verdict.
NOT_JUDGED = "Not Judged"
UNDECIDED = "Undecided"


class RejectedError(Exception):
    """Ends the judging of a case. The message is the reason for the verdict."""

    def __init__(self, verdict: str, reason: str) -> None:
        super().__init__(reason)
        self.verdict = verdict
