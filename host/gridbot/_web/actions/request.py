"""What an action is given, and what it gives back. page/types.d.ts has the page's side."""

import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal, NamedTuple, TypedDict

from gridbot._errors import InputError
from gridbot._games.route import Cell
from gridbot._render.pictures.picture import Picture, scene_of
from gridbot._render.pictures.replay import player
from gridbot._text.quoting import quoted
from gridbot._web.actions.wording import in_the_pages_words

Work = Mapping[str, str]  # the values of a page's form, by the names of its controls
View = dict[str, Any]  # see view_of

_PATIENCE_MS = 1000


class Page:
    """The page, as an action sees it while it is at work.

    `send` takes an event's name and its JSON. `receive` waits for a JSON list of messages.
    """

    def __init__(self, send: Callable[[str, str], None], receive: Callable[[int], str]) -> None:
        self._send = send
        self._receive = receive

    def tell(self, event: str, data: object = None) -> None:
        self._send(event, json.dumps(data))

    def progress(self, text: str) -> None:
        self.tell("progress", text)

    def ask(self, question: str, data: object = None) -> Any:
        """For an action to which the page sends nothing but answers."""
        self.tell(question, data)
        while not (messages := self.messages(_PATIENCE_MS)):
            pass
        return messages[0][1]

    def messages(self, wait_ms: int) -> list[tuple[str, Any]]:
        """What the page has sent, each as its kind and its data.

        It needs a browser that can suspend WebAssembly.
        """
        messages: list[tuple[str, Any]] = json.loads(self._receive(wait_ms))
        return messages


@dataclass(frozen=True, kw_only=True)
class Request:
    page: Page
    work: Work
    settings: Work = field(default_factory=dict)  # the Board page's work, for a board's actions
    value: str = ""  # of the button that was pressed
    file: str = ""  # the path of a file that the user has opened
    start: Sequence[int] = (0, 0)  # the cell that was clicked, or where a drag began
    end: Sequence[int] = (0, 0)  # where the drag is now
    side: str = "N"  # of the cell, to which the click was nearest
    panel: int = 0  # which of the picture's boards that was on
    track: Sequence[Any] = ()  # the steps that a script's robot has made so far
    painted: Sequence[Any] = ()  # and the cells that it has painted
    # What the library has said. It is shown with the next question, or else with the reply.
    told: list[str] = field(default_factory=list)

    def number(self, name: str, meaning: str) -> int:
        """The whole number in a control."""
        try:
            return int(self.work[name])
        except ValueError:
            typed = quoted(self.work[name])
            raise InputError(f"{meaning} must be a whole number, not {typed}.") from None


class NewDocument(TypedDict):
    name: str
    values: dict[str, str]  # Those that are left out are as in a blank document.


class Reply(TypedDict, total=False):
    changes: dict[str, str]  # to the work
    document: NewDocument  # to open beside the present one, which stays as it is
    view: View  # without one, the page asks for it after any changes
    then: Literal["play", "end"]  # what the player does with the view
    summary: str  # for a page that has no picture
    traceback: str  # of a user's script
    verdict: dict[str, Any]  # on a script's run: the `summary` and `valid`, as in a view
    spent: bool  # the worker may not be used again
    notice: str
    download: tuple[str, str]  # a file's name and its text
    error: str


class Verdict(NamedTuple):
    """What the library's checker says of the user's answer."""

    valid: bool
    reason: str

    def __str__(self) -> str:
        return f"{'Valid' if self.valid else 'Invalid'}: {self.reason.rstrip('.')}."


class Handle(NamedTuple):
    """A ring round a cell of the picture."""

    cell: Cell
    panel: int = 0
    draggable: bool = False


def view_of(
    picture: Picture,
    handles: Iterable[Handle] = (),
    *,
    summary: str = "",
    valid: bool | None = None,
    best: str = "",
    conceals: bool = False,
) -> View:
    """A picture for the page's player, and what stands in the form beside it.

    `best` is the planner's answer. A view that `conceals` keeps its outcome until its end.
    """
    scene = scene_of(picture)
    return player(replace(scene, caption=in_the_pages_words(scene.caption))) | {
        "low": scene.plot.low,
        "high": scene.plot.high,
        "handles": [handle._asdict() for handle in handles],
        "summary": in_the_pages_words(summary),
        "valid": valid,
        "best": best,
        "conceals": conceals,
    }


def opened(name: str, **values: str) -> Reply:
    return Reply(document=NewDocument(name=name, values=values))
