"""The one codec, for every message. A message is a class that declares its fields:

    @message
    class Example(Message):
        count: int = field(NUMBER)                               # the first word
        names: list[str] = field(WORDS, default=[], rest=True)   # all the other plain words
        loud: bool = field(FLAG, default=False, named="loud")    # loud=1, left out at its default

Its arguments are those fields, in that order. It cannot be changed, but `replace` makes another.
"""

from gridbot_core.protocol.fields import decode_number

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any, Self, TypeVar, dataclass_transform

    # How a value is written, as a % format or a function, and the function that reads it.
    Kind = tuple[str | Callable[[Any], str], Callable[[Any], Any]]
    Declared = TypeVar("Declared", bound="Message")
else:

    def dataclass_transform(**_):
        """It only tells a type checker what arguments a message takes."""
        return lambda function: function


REQUIRED = object()  # in place of a default
REST = "..."  # in place of a name

WORD = ("%s", str)
WORDS = (" ".join, list)
NUMBER = ("%d", int)
FLAG = ("%d", lambda word: decode_number(word, 0, 1) == 1)


def between(low: int, high: int) -> "Kind":
    return "%d", lambda word: decode_number(word, low, high)


def each(kind: "Kind") -> "Kind":
    """For the rest of a message: any number of words of one kind."""
    return _joiner(" ", kind), lambda words: [kind[1](word) for word in words]


def listed(kind: "Kind", count: int = 0) -> "Kind":
    """One word such as 3,-4. With a `count`, it has so many parts, or none."""

    def read(word: str) -> "list[Any]":
        parts = word.split(",") if word else []
        if count and len(parts) not in (0, count):
            raise ValueError
        return [kind[1](part) for part in parts]

    return _joiner(",", kind), read


def _joiner(separator: str, kind: "Kind") -> "Callable[[Any], str]":
    form = kind[0]

    def write(values: "Any") -> str:
        # A comprehension would be one more call, and a board may answer on a script's stack.
        words = []
        for value in values:
            words.append(form % (value,) if isinstance(form, str) else form(value))
        return separator.join(words)

    return write


class Message:
    """It is a tuple of values, which may end early where the rest have their defaults.

    A moving robot is asked for its status all the time, and on a board this is the quickest form.
    """

    # An entry for each field. A place is "" for a plain word, or REST, or a name.
    NAMES: "tuple[str, ...]"
    KINDS: "tuple[Kind, ...]"
    DEFAULTS: "tuple[Any, ...]"
    PLACES: "tuple[str, ...]"
    _head: str  # one format for as many of the first fields as can share it
    _in_head: int

    def __init__(self, *values: object, **named: object) -> None:
        self._values = self._with(values, named) if named else values

    if not TYPE_CHECKING:

        def __getattr__(self, name):
            if name not in self.NAMES:
                raise AttributeError(name)
            index = self.NAMES.index(name)
            return (self._values if index < len(self._values) else self.DEFAULTS)[index]

    def replace(self, **changes: object) -> "Self":
        return type(self)(*self._with(self._values, changes))

    def encode(self) -> str:
        """What follows a request's verb, or a reply's "ok"."""
        values, in_head = self._values, self._in_head
        if len(values) < in_head:
            values += self.DEFAULTS[len(values) :]
        text = self._head % values[:in_head]
        for index in range(in_head, len(values)):
            value, place = values[index], self.PLACES[index]
            if not place or value != self.DEFAULTS[index]:
                form = self.KINDS[index][0]
                word = form % (value,) if isinstance(form, str) else form(value)
                if place and place != REST:
                    word = place + "=" + word
                text += " " + word if text and word else word
        return text

    @classmethod
    def decode(cls, words: list[str]) -> "Self":
        """Raises ValueError for a word that is missing, does not fit, or is left over."""
        plain, named, values = [], {}, []
        for word in words:
            name, equals, value = word.partition("=")
            if equals and name and name in cls.PLACES:
                named[name] = value
            else:
                plain.append(word)
        for (_, read), default, place in zip(cls.KINDS, cls.DEFAULTS, cls.PLACES):
            if place == REST:
                values.append(read(plain))
                plain = []
            elif place in named:
                values.append(read(named[place]))
            elif plain and not place:
                values.append(read(plain.pop(0)))
            elif place and default is not REQUIRED:
                values.append(default)
            else:
                raise ValueError
        if plain:
            raise ValueError
        return cls(*values)

    def _with(self, values: tuple[object, ...], named: dict[str, object]) -> tuple[object, ...]:
        every = list(values + self.DEFAULTS[len(values) :])
        for name, value in named.items():
            every[self.NAMES.index(name)] = value
        return tuple(every)


_declared = [0]  # MicroPython's classes keep no order, so each field is given a number


def field(
    kind: "Kind", *, default: object = REQUIRED, named: str = "", rest: bool = False
) -> "Any":
    _declared[0] += 1
    return _declared[0], kind, default, REST if rest else named


@dataclass_transform(frozen_default=True, field_specifiers=(field,))
def message(cls: "type[Declared]") -> "type[Declared]":
    """Turn a class's fields into its table."""
    members = cls.__dict__.items()
    rows = sorted([row + (name,) for name, row in members if name[0] != "_" and type(row) is tuple])
    for row in rows:
        delattr(cls, row[-1])
    _, cls.KINDS, cls.DEFAULTS, cls.PLACES, cls.NAMES = zip(*rows)
    forms = []
    for (form, _), place in zip(cls.KINDS, cls.PLACES):
        if place or not isinstance(form, str):
            break
        forms.append(form)
    cls._head, cls._in_head = " ".join(forms), len(forms)
    return cls
