"""Where the firmware's time goes on the emulator, function by function.

watch_functions(emu)  # once the code in question is loaded
emu.trace()
...
print(report(emu.trace()))
"""

from collections import defaultdict

_LIST_FUNCTIONS = """
def list_functions():
    import gc, sys
    kinds = (type(list_functions), type(lambda: gc))  # a method that calls super() is a closure
    for module_name, module in sys.modules.items():
        if module_name.startswith("gridbot"):
            for name, thing in module.__dict__.items():
                members = thing.__dict__ if isinstance(thing, type) else {"": thing}
                for member_name, member in members.items():
                    if type(member) in kinds:
                        print((name + "." + member_name).strip("."), id(member))
    print("gc", id(gc.collect))
list_functions()
del list_functions
"""


def watch_functions(emu, endings=("",)):
    """Have each call of the firmware's functions traced, or only of those whose names end so.

    Collections are traced too, as "gc". The firmware is interrupted for this, so the robot stops.
    """
    found = [line.split() for line in emu.python(_LIST_FUNCTIONS).splitlines()]
    collect = int(found.pop()[1])
    functions = [(name, int(address)) for name, address in found if name.endswith(endings)]
    emu.command("watch", functions=functions, gcCollect=collect)
    emu.serve()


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
