"""Which of three ways to move makes the richest puzzle of one goal?"""

import movespace

DESIGNS = {
    "turn blocks": {"turn": {"turn": "clockwise", "block": 2}},
    "shift lines": {"up": {"shift": "up", "column": "each"}, "left": {"shift": "left", "row": "each"}},
    "flip prefixes": {"flip": {"reverse": "prefixes"}},
}

for name, moves in DESIGNS.items():
    puzzle = movespace.load({"rules": "permute", "goal": "RRR/GGG/BBB", "moves": moves})
    census = puzzle.census()
    games = puzzle.simulate(census.hardest[0], player="greedy", runs=200)
    print(f"{name}: {census.states} boards, {census.max_depth} moves at best, {games.mean_moves} without thinking")
