"""Where the firmware's time goes on the emulator, function by function.

watch_functions(emu)  # once the code in question is loaded
emu.trace()
...
print(report(emu.trace()))
"""

import functools
import re
from collections import defaultdict

from gridbot._flash.bundle import module_name, sources
from gridbot._flash.inlining import inline_constants
from gridbot._flash.shortening import short_names

_LIST_FUNCTIONS = """
def list_functions():
    import gc, sys
    kinds = (type(list_functions), type(lambda: gc))  # a method that calls super() is a closure
    for module_name, module in sys.modules.items():
        if module_name.startswith("gridbot"):
            for name, thing in module.__dict__.items():
                members = thing.__dict__ if isinstance(thing, type) else {"": thing}
                home = members.get("__module__", module_name)
                for member_name, member in members.items():
                    if type(member) in kinds:
                        print(home, (name + "." + member_name).strip("."), id(member))
    print(id(gc.collect))
list_functions()
del list_functions
"""


def watch_functions(emu, endings=("",)):
    """Have each call of the firmware's functions traced, or only of those whose names end so.

    Collections are traced too, as "gc". The firmware is interrupted for this, so the robot stops.
    """
    found = [line.split() for line in emu.python(_LIST_FUNCTIONS).splitlines()]
    collect = int(found.pop()[0])
    named = [(_full_name(module, name), int(address)) for module, name, address in found]
    functions = [(name, address) for name, address in named if name.endswith(endings)]
    emu.command("watch", functions=functions, gcCollect=collect)
    emu.serve()


def _full_name(module, name):
    """As the source has it, and not as `host flash` has shortened it."""
    return ".".join(_full_names().get((module, part), part) for part in name.split("."))


@functools.cache
def _full_names():
    texts = inline_constants(sources())
    short = short_names(texts)
    return {
        (module_name(name), short[full]): full
        for name, text in texts.items()
        for full in re.findall(r"(?:def|class) (\w+)", text)
        if full in short
    }


def report(trace, lines=40):
    """A table of the functions that took the most time, their callees' included."""
    durations = defaultdict(list)
    for name, _, duration in trace.calls:
        durations[name].append(duration)
    table = [f"{'function':40} {'calls':>6} {'share':>6} {'mean ms':>8} {'most ms':>8}"]
    for name, each in sorted(durations.items(), key=lambda item: -sum(item[1]))[:lines]:
        share, mean = sum(each) / trace.length, sum(each) / len(each)
        table.append(f"{name:40} {len(each):6} {share:6.1%} {mean:8.2f} {max(each):8.2f}")
    return "\n".join(table)
