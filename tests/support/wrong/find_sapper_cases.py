"""Search for sapper cases, and print them as lines of the suite. From the folder `tests`:

    python -m support.wrong.find_sapper_cases [TRIALS]

It looks for the mistakes that the suite's named cases let through, under either reading.
"""

import sys
from itertools import product
from random import Random

from gridbot import check_sapper, sapper_suite
from gridbot._text.reader import Text
from gridbot_core.rules.sapper import READINGS
from support.wrong.cover import fewest_cases
from support.wrong.sapper import WRONG

# A mistake, the reading of the solver that makes it, and the judge's reading.
TARGETS = set(product(WRONG, READINGS, READINGS))


def caught_by(program, targets):
    answers = {(name, own): WRONG[name](program, own) for name, own in {t[:2] for t in targets}}
    valid = {
        (answer, judged): check_sapper(program, Text("output", answer), trail=judged).valid
        for answer in set(answers.values())
        for judged in READINGS
    }
    return {target for target in targets if not valid[answers[target[:2]], target[2]]}


def random_program(random):
    # Where every length is even, no two lanes lie side by side and the readings agree.
    lengths = random.choice([(1, 2), (1, 2, 3, 4), (2, 4), (2, 4, 6, 8), range(1, 20)])
    return [(random.choice("NESW"), random.choice(lengths)) for _ in range(random.randint(5, 19))]


def main(trials=20_000):
    random, left, useful = Random(1), set(TARGETS), []
    for case in sapper_suite().cases:
        if not case.name.startswith("knot-"):
            left -= caught_by(case.program, left)
    wanted = set(left)
    for _ in range(trials):
        program = random_program(random)
        if news := caught_by(program, left):
            left -= news
            useful.append(tuple(program))
    catches = {program: caught_by(program, wanted) for program in useful}
    for number, program in enumerate(fewest_cases(catches), 1):
        print(f"knot-{number}", *(f"{way}{cells}".replace("E", "O") for way, cells in program))
    print("Not caught:", sorted(left), file=sys.stderr)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
