"""Write a problem package, laid out as each kind of judge expects it."""

import re
import shutil
import uuid
from collections.abc import Iterable, Iterator
from pathlib import Path

from gridbot._errors import InputError
from gridbot._judge.export.assemble import assemble
from gridbot._judge.export.problems import PROBLEMS, Problem
from gridbot._judge.limits import Limits
from gridbot._text.files import FilePath, file_error, file_name
from gridbot._text.quoting import described

Files = Iterator[tuple[str, str]]  # a text for each path


def export_problem(
    problem: str, folder: FilePath, *, format: str, trail: str | None = None
) -> list[Path]:
    """Write "boat", "sapper" or "chips" into a new or empty folder, and return the files.

    `format` is "kattis" or "testlib". The sapper also takes `trail="cells"`.
    """
    _require_one_of(PROBLEMS, problem, "problem")
    _require_one_of(FORMATS, format, "format")
    root = Path(file_name(folder))
    try:
        if root.exists() and (not root.is_dir() or any(root.iterdir())):
            raise file_error(root, "that is not an empty folder. Name a new or an empty one")
        texts = dict(FORMATS[format](PROBLEMS[problem](trail)))
        _write_all(root, texts)
    except OSError as error:
        raise file_error(error.filename or root, f"cannot write it: {error.strerror}") from None
    return [root / name for name in texts]


def _require_one_of(names: Iterable[str], value: object, noun: str) -> None:
    if value not in list(names):
        raise InputError(f"{described(value)} is not a {noun}. There are: {', '.join(names)}.")


def _write_all(root: Path, texts: dict[str, str]) -> None:
    """Write every file or none: a package that lacks some tests would look whole to a judge."""
    root.mkdir(parents=True, exist_ok=True)
    try:
        for name, text in texts.items():
            path = root / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text, encoding="utf-8", newline="\n")
            if text.startswith("#!"):
                path.chmod(path.stat().st_mode | 0o111)
    except BaseException:
        for top in {root / Path(name).parts[0] for name in texts}:
            if top.is_dir():
                shutil.rmtree(top)
            else:
                top.unlink(missing_ok=True)
        raise


def kattis_files(problem: Problem) -> Files:
    """Kattis's problem package format in its "legacy" version, which DOMjudge imports too."""
    identity = uuid.uuid5(uuid.NAMESPACE_OID, f"gridbot {problem.name}")
    validation = "custom interactive" if problem.dialogue else "custom"
    yield (
        "problem.yaml",
        f"name: {problem.name.title()}\nuuid: {identity}\nvalidation: {validation}\n",
    )
    yield ".timelimit", f"{Limits().seconds:g}\n"
    yield "problem_statement/problem.en.tex", _latex(problem.statement)
    # DOMjudge reads no LaTeX and no .interaction file, so this one has the example in it.
    yield "problem_statement/problem.txt", _with_example(problem)
    if problem.dialogue:
        yield f"data/sample/001-{problem.tests[0].name}.interaction", problem.dialogue
    for number, test in enumerate(problem.tests, 1):
        group = "sample" if number == 1 else "secret"
        yield f"data/{group}/{number:03}-{test.name}.in", test.input
        yield f"data/{group}/{number:03}-{test.name}.ans", test.answer

    yield "input_validators/validator.py", _jury(problem, "kattis", "validator", "problem.clean")
    if problem.dialogue:
        role, function = "interactor", "problem.interact"
    else:
        role, function = "checker", problem.check
    yield f"output_validators/{role}/{role}.py", _jury(problem, "kattis", role, function)
    yield from _solutions(problem, "submissions/accepted/", "submissions/wrong_answer/")


def testlib_files(problem: Problem) -> Files:
    """testlib sets no layout, so the names are the usual ones of judges that follow it."""
    yield "statement.md", _with_example(problem)
    for number, test in enumerate(problem.tests, 1):
        yield f"tests/{number:03}", test.input
        yield f"tests/{number:03}.a", test.answer

    yield "validator.py", _jury(problem, "testlib", "validator", "problem.clean")
    yield "checker.py", _jury(problem, "testlib", "checker", problem.check)
    if problem.dialogue:
        yield "interactor.py", _jury(problem, "testlib", "interactor", "problem.interact")
    yield from _solutions(problem, "solutions/", "solutions/wrong/")


FORMATS = {"kattis": kattis_files, "testlib": testlib_files}


def _with_example(problem: Problem) -> str:
    if problem.dialogue:
        example = f"`<` marks the jury's lines and `>` yours.\n\n```\n{problem.dialogue}```\n"
    else:
        sample = problem.tests[0]
        example = f"```\n{sample.input}```\n\n```\n{sample.answer}```\n"
    return f"{problem.statement}\n## Example\n\n{example}"


def _jury(problem: Problem, convention: str, role: str, function: str) -> str:
    summary = f"The {role} of the problem {problem.name}, in the {convention} convention."
    return _program(problem, f"conventions.{convention}_{role}({function})", summary)


def _solutions(problem: Problem, right_folder: str, wrong_folder: str) -> Files:
    summary = f"A right solution of the problem {problem.name}."
    yield f"{right_folder}solution.py", _program(problem, f"{problem.right}()", summary)
    for name, function in problem.wrong.items():
        summary = f"A wrong solution of the problem {problem.name}: it {name.replace('_', ' ')}."
        yield f"{wrong_folder}{name}.py", _program(problem, f"{function}()", summary)


def _program(problem: Problem, call: str, summary: str) -> str:
    source = (
        f"from gridbot._judge.export.programs import conventions, {problem.name} as problem\n"
        f"def main(): {call}"
    )
    return assemble(source, summary)


def _latex(markdown: str) -> str:
    text = re.sub(r"^# (.*)", r"\\problemname{\1}", markdown, flags=re.MULTILINE)
    text = re.sub(r"^## (.*)", r"\\section*{\1}", text, flags=re.MULTILINE)
    return re.sub(r"`([^`]*)`", r"\\texttt{\1}", text)
