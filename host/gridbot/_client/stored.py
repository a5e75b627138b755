"""Putting a program on the board, for its button to start."""

from gridbot._client.connection import Connection
from gridbot._client.packing import pack_all
from gridbot._errors import InputError
from gridbot._games.job import Job
from gridbot_core.protocol import verbs
from gridbot_core.protocol.messages import NewRun

# The board checks the whole file when its button is pressed, and that must stay quick.
MAX_STORED_COMMANDS = 20_000


def require_storable(job: Job) -> None:
    count = len(job.commands)
    if count > MAX_STORED_COMMANDS:
        raise InputError(
            f"{count} commands are past the limit of {MAX_STORED_COMMANDS} for a stored program."
            " Run it with the board connected instead."
        )


def store(link: Connection, job: Job, new: NewRun) -> None:
    link.request(f"{verbs.STORE} {verbs.NEW} {new.encode()}")
    for verb, words in ((verbs.ADD, job.things), (verbs.QUEUE, job.commands)):
        for request in pack_all(f"{verbs.STORE} {verb}", words):
            link.request(request)
    link.request(f"{verbs.STORE} {verbs.END}")
