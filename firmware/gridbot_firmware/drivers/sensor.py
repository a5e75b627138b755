"""What the robot asks of every sensor. The drive asks each kind for what it alone can tell."""


class Sensor:
    def prepare(self) -> None:
        """A run begins. The robot stands at its start, and touches nothing."""

    def on_mine(self) -> bool:
        return False
