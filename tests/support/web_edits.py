"""Random edits to a page's work, and the command line's verdict on the files that it saves."""

from support.cli import command

START = {
    "boat": {"field": "size 4 4\n2\n1 1 1 2\n3 0 3 0\n", "route": "N 0 3\nE 3 3\n"},
    "sapper": {
        "trail": "N 2\nO 2\nS 1\nW 1\nN 2\nO 2\nN 2\n",
        "mines": "3 4\n",
        "rescue": "N 2\nO 1\nN 1\nO 2\n",
    },
}
FILES = {"boat": ("field", "route"), "sapper": ("trail", "rescue")}
_TOOLS = {"boat": ("route", "radars", "erase"), "sapper": ("trail", "mines", "rescue")}


def random_edit(page, work, random):
    """("type", a box, its text), or ("click", a tool, a cell)."""
    if random.random() < 0.3:
        return "click", random.choice(_TOOLS[page]), (random.randint(1, 3), random.randint(0, 3))
    if random.random() < 0.4:
        name = random.choice(sorted(START[page]))
        return "type", name, START[page][name]
    name = FILES[page][1]
    text, right = work[name], START[page][name]
    slips = [text.lower(), text[:-2], text + "\n\n", "\n" + text, text + "# done", " " + text]
    others = ["No solution", "0", f"4\n{right}", right.replace("O", "E"), right.replace(" ", ",")]
    return "type", name, random.choice([*slips, *others, right, right])


def checked(page, saved, folder, *options):
    """What `host check` says of files that are given as their names and texts."""
    for name, text in saved:
        (folder / name).write_text(text, encoding="utf-8")
    _, result, _ = command("check", page, *(folder / name for name, _ in saved), *options)
    return result["valid"]
