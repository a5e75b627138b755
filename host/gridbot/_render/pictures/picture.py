"""The picture that the public API hands out."""

from dataclasses import replace
from typing import Any

from gridbot._render.pictures import kind_of
from gridbot._render.pictures.replay import replay
from gridbot._render.pictures.scene import Scene
from gridbot._render.pictures.still import still
from gridbot._text.files import FilePath, file_name, write_whole


class Picture:
    """What `draw_boat` and its like return. It shows itself in a notebook."""

    def __init__(self, scene: Scene) -> None:
        self._scene = scene

    def __repr__(self) -> str:
        return f"<Picture {self._scene.title!r}: {self._scene.caption}>"

    def svg(self) -> str:
        """A still, with axes and a legend."""
        return still(self._scene)

    def html(self) -> str:
        """A replay: one page that needs no network."""
        return replay(self._scene)

    def save(self, path: FilePath) -> None:
        """Write the still or the replay, as the name ends in .svg or .html."""
        path = file_name(path)
        write_whole(path, self.svg() if kind_of(path) == "svg" else self.html())

    def _repr_svg_(self) -> str:
        return self.svg()


def scene_of(picture: Picture) -> Scene:
    """For gridbot's own page, which lays a picture out in its own way."""
    return picture._scene


def revised(picture: Picture, **changes: Any) -> Picture:
    """The picture with other values for some fields of its Scene."""
    return Picture(replace(scene_of(picture), **changes))


def judged(picture: Picture, valid: bool) -> Picture:
    """An answer can be wrong although no command of it fails, as "No solution" can."""
    if valid or scene_of(picture).failed:
        return picture
    return revised(picture, failed=True, blames_command=False)
