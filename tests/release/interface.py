"""Describes the public interface of gridbot."""

import dataclasses
import inspect
import json
import re
import shlex
import sys

import click
from click.testing import CliRunner

import gridbot
from gridbot._cli.main import cli

_POSITIONAL = ("POSITIONAL_ONLY", "POSITIONAL_OR_KEYWORD")
# Users get the first three from a function, and a Transport is only a protocol.
_NEVER_CALLED = ("Board", "Profile", "Suite", "Transport")
_SPECIAL = {"__enter__", "__exit__", "__iter__", "__len__", "__getitem__", "__str__"}


def describe_api():
    """A flat table, such as {"Board.go": its parameters, "Board.info": None}."""
    with gridbot.connect("sim") as board:
        # These set attributes that their classes do not declare.
        samples = {
            "Board": board,
            "ChipsGame": gridbot.ChipsGame(3),
            "Field": gridbot.Field(),
            "Picture": gridbot.draw_boat(gridbot.Field()),
            "Radar": gridbot.Radar(3, 3, 1, 1),
        }
    return describe_names({name: getattr(gridbot, name) for name in gridbot.__all__}, samples)


def documented(table, pages):
    """The part of a table of names that these pages show as code. Only that is promised."""
    text = "\n".join(page.read_text(encoding="utf-8") for page in pages)
    code = " ".join(span for _, span in re.findall(r"(`+)(.+?)\1", text, re.DOTALL))
    shown = set(re.findall(r"\w+", code)) | _SPECIAL
    return {
        name: parameters
        and {
            key: facts
            for key, facts in parameters.items()
            if key in shown or facts["place"] is not None
        }
        for name, parameters in table.items()
        if shown.issuperset(name.split()[0].split("."))
    }


def describe_names(things, samples):
    table = {}
    for name, thing in things.items():
        if inspect.isclass(thing):
            table |= _describe_class(name, thing, samples.get(name))
        else:
            table[name] = _parameters(thing) if callable(thing) else None
    return table


def _describe_class(name, kind, sample):
    ours = [base for base in kind.__mro__ if base.__module__.startswith("gridbot")]
    made_by_users = name not in _NEVER_CALLED and not issubclass(kind, Exception)
    table = {name: _parameters(kind) if made_by_users else None}
    for base in kind.__mro__[1:-1]:
        if base.__module__ == "builtins" or base.__name__ in gridbot.__all__:
            table[f"{name} is a {base.__name__}"] = None
    if issubclass(kind, tuple):
        table[f"{name} unpacks as {' '.join(kind._fields)}"] = None
    if issubclass(kind, gridbot.GridbotError):
        table[f"{name} exits with {kind.exit_code}"] = None
    members = {member for base in ours for member in vars(base)}
    members |= set(getattr(sample, "__dict__", ())) | set(getattr(kind, "model_fields", ()))
    if dataclasses.is_dataclass(kind):
        members |= {field.name for field in dataclasses.fields(kind)}
    for member in sorted(members):
        if member in _SPECIAL:
            table[f"{name}.{member}"] = None
        elif not member.startswith("_"):
            method = inspect.getattr_static(kind, member, None)
            if isinstance(method, staticmethod):
                method = method.__func__
            table[f"{name}.{member}"] = _parameters(method) if inspect.isfunction(method) else None
    return table


def _parameters(function):
    """For each: its place (None if it is given only by name), and its default if it has one."""
    table = {}
    for place, parameter in enumerate(inspect.signature(function).parameters.values()):
        facts = {"place": place if parameter.kind.name in _POSITIONAL else None}
        if parameter.default is not parameter.empty:
            facts["default"] = repr(parameter.default)
        elif parameter.kind.name.startswith("VAR_"):
            facts["default"] = "any number"
        table[parameter.name] = facts
    return table


def describe_options(command=cli, name="host"):
    """A flat table, such as {"host jog --port": what it takes}. Arguments go by their place."""
    table, place = {name: {}}, 0
    for parameter in command.params:
        facts = {"required": parameter.required, "values": parameter.nargs}
        facts["choices"] = list(getattr(parameter.type, "choices", ()))
        if isinstance(parameter, click.Option):
            facts |= {"flag": parameter.is_flag, "repeats": parameter.multiple}
            table |= {f"{name} {flag}": facts for flag in parameter.opts + parameter.secondary_opts}
        else:
            place += 1
            table[f"{name} argument {place}"] = facts
    if isinstance(command, click.Group):
        context = click.Context(command)
        for verb in command.list_commands(context):
            table |= describe_options(command.get_command(context, verb), f"{name} {verb}")
    return table


def run_command_lines(port, lines):
    """Runs them here, in order. For each: its exit code and, with --json, its keys and types.

    BOARD in a line stands for `port`.
    """
    options, outcomes = describe_options(), []
    stand_ins = {"BOARD": port, "PYTHON": sys.executable}
    for line in lines:
        words = [stand_ins.get(word, word) for word in shlex.split(line)]
        for length in (1, 2):
            if f"host {' '.join(words[:length])} --json" in options:
                words.insert(length, "--json")
                break
        done = CliRunner().invoke(cli, words, catch_exceptions=False)
        printed = json.loads(done.stdout) if "--json" in words and done.stdout else {}
        if line == "ports":
            printed["ports"].clear()  # they are the computer's own
        outcomes.append({"line": line, "exit": done.exit_code, "keys": sorted(_keys(printed))})
    return outcomes


def _keys(value, path=""):
    """Such as "first.position[]: number". A null may be anything another time."""
    if isinstance(value, dict):
        found = {f"{path}.{key}".lstrip(".") for key in value}
        return found.union(*(_keys(value[key], f"{path}.{key}".lstrip(".")) for key in value))
    if isinstance(value, list):
        return set().union(*(_keys(item, f"{path}[]") for item in value))
    if value is None:
        return set()
    kinds = {bool: "boolean", str: "text", int: "number", float: "number"}
    return {f"{path}: {kinds[type(value)]}"}
