"""The Board page's `recording`, which is the text of a CSV file. These need no board."""

from gridbot._errors import InputError
from gridbot._games.recording import Recording, parse_recording, read_recording
from gridbot._render.pictures.run import draw_run
from gridbot._web.actions.request import Reply, Request, view_of


def show(request: Request) -> Reply:
    return Reply(view=view_of(draw_run(_recording_of(request))), then="end")


def open_file(request: Request) -> Reply:
    return taken_up(read_recording(request.file), request.file)


def save_file(request: Request) -> Reply:
    return Reply(download=("run.csv", _recording_of(request).csv()))


def taken_up(recording: Recording, title: str) -> Reply:
    """It is shown, and takes the place of the page's last one."""
    view = view_of(draw_run(recording, title=title))
    return Reply(changes={"recording": recording.csv()}, view=view, then="end")


def _recording_of(request: Request) -> Recording:
    if not request.work["recording"]:
        raise InputError('there is no recording yet. Tick "Record each run", and run the robot.')
    return parse_recording("The recording", request.work["recording"])
