"""host boards"""

import json

import click

import gridbot
from gridbot._cli.output import deliver, json_option, result
from gridbot._cli.paths import OUTPUT, PROFILE
from gridbot._text.files import file_error


@click.command(epilog="Example: host boards gantry")
@click.argument("name", required=False, type=PROFILE, metavar="[NAME|FILE]")
@click.option(
    "-o",
    "--output",
    type=OUTPUT,
    metavar="FILE",
    help="Write the profile to FILE as JSON, in the form that a board reads.",
)
@json_option
def boards(name: str | None, output: str | None) -> None:
    """List the robot profiles, or check one and show its wiring."""
    if name is None:
        if output:
            raise click.UsageError("-o needs a profile's name or file.")
        _list()
        return
    profile = gridbot.load_profile(name)
    exported = ""
    if output:
        if output.lower().endswith(".toml"):
            raise file_error(output, "-o writes the board's JSON, not TOML. Name a .json file")
        exported = deliver(json.dumps(profile.for_board()) + "\n", output)
    result(
        exported or _describe(profile),
        **_facts(profile),
        wiring=[{"pin": w.pin, "key": w.key, "goes_to": w.goes_to} for w in profile.wires()],
        profile=profile.for_board(),
    )


def _list() -> None:
    profiles = [gridbot.load_profile(name) for name in gridbot.shipped_profiles()]
    profiles.sort(key=lambda profile: profile.wired)
    width = max(len(profile.name) for profile in profiles)
    result(
        "".join(f"{profile.name:{width}}  {profile.description}\n" for profile in profiles),
        boards=[_facts(profile) for profile in profiles],
    )


def _facts(profile: "gridbot.Profile") -> dict[str, object]:
    return profile.model_dump(include={"name", "description", "chip"}) | {"wired": profile.wired}


def _describe(profile: "gridbot.Profile") -> str:
    lines = [": ".join(filter(None, (profile.name, profile.description)))]
    facts = f"Chip {profile.chip}, drive {profile.drive.kind}"
    if profile.cell_mm:
        facts += f", cells of {profile.cell_mm} mm"
    if profile.travel_mm:
        facts += "; travel " + ", ".join(f"{mm} mm {side}" for side, mm in profile.travel_mm)
    lines.append(facts + ".")
    if wires := sorted(profile.wires(), key=lambda wire: wire.pin):
        lines += ["", f"GPIO  {'Key':20} Goes to"]
        lines += [f"{wire.pin:4}  {wire.key:20} {wire.goes_to}" for wire in wires]
    if profile.notes:
        lines += ["", *profile.notes.splitlines()]
    # A profile may come from a stranger, and a terminal obeys control characters.
    return "".join("".join(filter(str.isprintable, line)) + "\n" for line in lines)
