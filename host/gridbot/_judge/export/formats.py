"""Lay a problem out as each kind of judge expects it: a text for each path."""

import re
import uuid
from collections.abc import Iterator

from gridbot._judge.export.assemble import assemble
from gridbot._judge.export.problems import Problem
from gridbot._judge.limits import Limits

Files = Iterator[tuple[str, str]]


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
