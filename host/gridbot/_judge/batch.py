"""The kind of case in which a program reads one input and writes one answer."""

from abc import abstractmethod
from pathlib import Path

from gridbot._errors import UndecidedError
from gridbot._games.verdicts import ACCEPTED, PRESENTATION_ERROR, UNDECIDED, RejectedError
from gridbot._judge.limits import MAX_OUTPUT_BYTES
from gridbot._judge.program import Program
from gridbot._judge.suite import MAX_KEPT_OUTPUT, Case, Outcome
from gridbot._text.files import find
from gridbot._text.reader import MalformedError, Text


class BatchCase(Case):
    @abstractmethod
    def check(self, answer: Text) -> str | None:
        """The reading of the rules to which a right answer commits the program, if any.

        A wrong answer raises RejectedError, and a malformed one MalformedError.
        """

    @abstractmethod
    def allows_lines(self, count: int) -> bool:
        """Is an answer of so many lines worth the time that it takes to read?"""

    def judge(self, program: Program) -> Outcome:
        data: bytes | bytearray = program.output
        try:
            program.finish()
            source, data = self._answer(program)
            answer = Text.decode(source, data)
            if not self.allows_lines(lines := _count_lines(answer)):
                raise MalformedError(
                    f"{source} has {lines:,} lines, far more than an answer to this case needs"
                )
            outcome = Outcome(ACCEPTED, reading=self.check(answer))
        except RejectedError as rejected:
            outcome = Outcome(rejected.verdict, str(rejected))
        except MalformedError as error:
            outcome = Outcome(PRESENTATION_ERROR, str(error))
        except UndecidedError as error:
            outcome = Outcome(UNDECIDED, f"its answer cannot be checked. {error}")
        return outcome._replace(output=bytes(data[:MAX_KEPT_OUTPUT]))

    def _answer(self, program: Program) -> tuple[str, bytes]:
        """The name and the content of the answer's file if there is one, or else of stdout."""
        file_name = self.FILES[1]
        written = Path(find(program.folder / file_name))
        try:
            if written.is_file():
                with open(written, "rb") as file:
                    return file_name, file.read(MAX_OUTPUT_BYTES)
        except OSError as error:
            raise RejectedError(PRESENTATION_ERROR, f"{file_name}: {error.strerror}") from None
        if not program.output.strip():
            raise RejectedError(PRESENTATION_ERROR, f"no {file_name}, and nothing on stdout")
        return "stdout", bytes(program.output)


def _count_lines(answer: Text) -> int:
    content = answer.content.rstrip()
    return content.count("\n") + content.count("\r") - content.count("\r\n") + 1
