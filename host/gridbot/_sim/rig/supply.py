"""What powers the motors: a battery behind a switch, and on an XRP the USB cable as well."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from .chip import Chip
    from .flaws import Flaws

_FULL_BATTERY_V = 6.0  # four cells
_USB_FRAME = 0x50110048  # the address of an rp2's register SOF_RD


class Supply:
    """An XRP joins the two through ideal diodes. Its switch, and then its divider, come after."""

    def __init__(self, table: "dict[str, Any] | None", chip: "Chip", flaws: "Flaws") -> None:
        self.switched_on = True
        self.usb_v = 0.0  # 0 while no PC is plugged in
        self.shares_usb = bool(table and table.get("shares_usb"))
        self._chip, self._flaws = chip, flaws
        if table:
            pin, full = chip.line(table["pin"]), _FULL_BATTERY_V / table["divider"] / 3.3
            # On a 3pi+ the pin also drives an emitter, and then shows that level instead.
            pin.voltage = lambda: pin.level if pin.mode == "out" else full * self.share()

    def share(self) -> float:
        """The motors' voltage, against a full battery's."""
        usb = self.usb_v / _FULL_BATTERY_V if self.shares_usb else 0
        return max(self._flaws.battery, usb) if self.switched_on else 0

    def __getitem__(self, address: int) -> int:
        """As machine.mem32, it has the one register that shows a PC: the count of USB's frames."""
        if address != _USB_FRAME:
            raise ValueError("the rig has no such register")
        return self._chip.now_us // 1000 % 2048 if self.usb_v else 0
