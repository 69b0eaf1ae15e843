"""Every question, with the answers of the command and of the literature."""

import dataclasses
import json
import math
import pickle
import subprocess
import sys

import pytest

import movespace

TACTILE = "BGB/GGB/RGB/BGR/RRR"


def command(*words):
    done = subprocess.run([sys.executable, "-m", "movespace", *words, "--json"], capture_output=True, check=False)
    return [json.loads(line) for line in done.stdout.splitlines()]


def as_json(value, like):
    """Leaves out what does not apply, and writes numbers as text wherever `like` does."""
    if dataclasses.is_dataclass(value):
        fields = {name: part for name, part in vars(value).items() if part is not None}
        return {name: as_json(part, like[name]) for name, part in fields.items()}
    if isinstance(value, list | tuple):
        return [as_json(*pair) for pair in zip(value, like, strict=True)]
    return str(value) if isinstance(like, str) else value


def test_levels_are_chosen_rated_and_compared():
    tiles = movespace.load("tiles:2x3")
    levels = tiles.generate(count=4, where="setbacks>=1", curve=True)
    assert [level.difficulty for level in levels] == sorted(tiles.rate(level.board).difficulty for level in levels)
    assert [level.dip for level in movespace.rate_pack((levels[-1:] + levels[:1]).to_pack())] == [False, True]
    assert not tiles.check(tiles.generate(count=1, unsolvable=True)[0].board)
    assert (tiles.profile().boards, tiles.profile().max_depth) == (360, 21)
    assert tiles.trial([level.board for level in levels], "weighted-a-star", weight=1.5).solved == 4
    assert movespace.load("sokoban").generate(discover=True, depth=20, count=1)[0].length == 20


@pytest.mark.parametrize(
    ("line", "ask"),
    [
        ("census pancake:5 --paths --diameter", lambda puzzle: puzzle.census(paths=True, diameter=True)),
        ("census golf-tee --winning --max-depth 5", lambda puzzle: puzzle.census(winning=True, max_depth=5)),
        ("census pancake:6 --verify --hardest all", lambda puzzle: puzzle.census(verify=True, hardest="all")),
        ("census tactile:4 --up-to-symmetry", lambda puzzle: puzzle.census(up_to_symmetry=True)),
        ("solve tiles:2x3 412053 --trace", lambda puzzle: puzzle.solve([[4, 1, 2], [None, 5, 3]], trace=True)),
        ("solve pancake:4 2143 --slack 1", lambda puzzle: puzzle.solve("2143", slack=1)),
        ("solve pancake:4 2143 --free flip2", lambda puzzle: puzzle.solve("2143", free="flip2")),
        ("replay skewb RU", lambda puzzle: puzzle.replay(puzzle.goal, "R U")),
        ("solve peg-triangle:4", lambda puzzle: puzzle.solve()),
        (f"solve tactile {TACTILE} --all", lambda puzzle: puzzle.solve(TACTILE, all=True)),
        (f"solve tactile {TACTILE} --limit 2", lambda puzzle: puzzle.solve(TACTILE, limit=2)),
        ("census water-sort --to-goal", lambda puzzle: puzzle.census(to_goal=True)),
        (
            "solve rush-hour ..B./AAB./..../....",
            lambda puzzle: puzzle.solve(map(list, ["..B.", "AAB.", *["...."] * 2])),
        ),
        ("count hanoi:4,pegs=4", lambda puzzle: puzzle.count()),
        ("generate klotski --hardest --count 2", lambda puzzle: puzzle.generate(hardest=True, count=2)),
        ("solve sokoban #@-$-.#", lambda puzzle: puzzle.solve("#@-$-.#")),
        ("replay sokoban #@$.# R", lambda puzzle: puzzle.replay("#@$.#", "R")),
        ("count lights-out:2x2 1111", lambda puzzle: puzzle.count([[1, 1], [1, 1]])),
        ("solve tiles:3x3 867254301 --at-most 30", lambda puzzle: puzzle.solve("867254301", at_most=30)),
        ("count golf-tee", lambda puzzle: puzzle.count()),
        ("check tiles:2x2 2130", lambda puzzle: puzzle.check([2, 1, 3, 0])),
        ("components hex-triangle:3", lambda puzzle: puzzle.components()),
        ("replay tiles:2x2 1203 3-2", lambda puzzle: puzzle.replay("1203", ["3-2"])),
        ("simulate golf-tee --runs 900 --seed 4", lambda puzzle: puzzle.simulate(runs=900, seed=4)),
        ("simulate nautilus --player greedy --runs 9", lambda puzzle: puzzle.simulate(player="greedy", runs=9)),
        ("rate golf-tee", lambda puzzle: puzzle.rate()),
        ("rate pancake:5 25143", lambda puzzle: puzzle.rate("25143")),
        ("generate pancake:6 --depth 2..4 --seed 3", lambda puzzle: puzzle.generate(depth=range(2, 5), seed=3)),
        ("generate golf-tee --pegs 5 --count 3", lambda puzzle: puzzle.generate(pegs=5, count=3)),
    ],
)
def test_answers_are_those_of_the_command(line, ask):
    expected, answer = command(*line.split()), ask(movespace.load(line.split()[1]))
    found = as_json(answer if isinstance(answer, list) else [answer], expected)
    for record in found + expected:
        for varying in ("seconds", "method", "nodes_expanded", "most_nodes_held", "reason"):
            record.pop(varying, None)
    assert found == expected


def test_the_catalogue_is_that_of_the_command():
    expected = command("graphs", "--vertices", "3..5", "--greedy")
    assert as_json(movespace.graphs(range(3, 6), greedy=True), expected) == expected
    assert len(movespace.graphs(7, brief=True)) == 507
    assert as_json(movespace.builtins(), command("list")) == command("list")


def test_published_figures():
    assert movespace.load("tactile").census().states == 756_756
    assert movespace.load("golf-tee", empty=3).count().solutions == 85_258
    assert movespace.load("golf-tee", finish=0).count().solutions == 6_816


def test_counts_are_integers_of_any_size():
    components = movespace.load("tiles:45x45").components()
    assert components.reachable == math.factorial(45 * 45) // 2
    assert "e+" in repr(components)


def test_a_puzzle_comes_from_anything(tmp_path):
    pancakes = movespace.load("pancake:5")
    (tmp_path / "own.tws").write_text(pancakes.to_tws())
    flips = {"flip": {"reverse": "prefixes"}}
    kpuzzle = {
        "orbits": [{"orbitName": "A", "numPieces": 5, "numOrientations": 1}],
        "defaultPattern": {"A": {"pieces": [0, 1, 2, 3, 4]}},
        "moves": {f"F{n}": {"A": {"permutation": [*reversed(range(n)), *range(n, 5)]}} for n in range(2, 6)},
    }
    sources = [pancakes, pancakes.to_toml(), pancakes.to_tws(), tmp_path / "own.tws", str(tmp_path / "own.tws")]
    sources += [
        kpuzzle,
        json.dumps(kpuzzle),
        {"name": 'a "\n\x7f', "rules": "permute", "goal": range(1, 6), "moves": flips},
    ]
    assert [movespace.load(source).census().depths for source in sources] == [[1, 4, 12, 35, 48, 20]] * 8
    assert movespace.load(pancakes, moves="flip2, flip3").census().states == 6
    assert movespace.load("tiles:2x3", metric="multi").census().max_depth == 20


def test_pegs_keep_their_meaning_under_any_legend():
    puzzle = movespace.load({"rules": "jump", "legend": {"peg": ".", "hole": "x"}, "start": "..x."})
    assert (puzzle.start, puzzle.solve(puzzle.start).length) == ("x x . x", 2)


def test_answers_can_be_pickled():
    census = pickle.loads(pickle.dumps(movespace.load("tiles:2x3", goal="snail").census()))
    assert census.hardest[0].puzzle.solve(census.hardest[0]).length == census.max_depth == 21


def test_levels_make_a_pack(tmp_path):
    levels = movespace.load("tiles:2x3").generate(count=3)
    levels += movespace.load("golf-tee").generate(count=2)
    (tmp_path / "pack.toml").write_text(levels.to_pack("Mixed"))
    (pack,) = command("pack", str(tmp_path / "pack.toml"))
    assert [level["board"] for puzzle in pack["puzzles"] for level in puzzle["levels"]] == [
        level.board for level in levels
    ]
    assert "1" in movespace.load("tiles:2x2").generate(hardest=True).shortfall


@pytest.mark.parametrize("goal", [["C", "C#", "D"], [[10], [11]], ["dark red", "blue"], "C C# D"])
def test_a_piece_is_never_cut_or_dropped(goal):
    with pytest.raises(movespace.InputError):
        movespace.load({"rules": "permute", "goal": goal, "moves": {"flip": {"reverse": "prefixes"}}})


def test_a_solution_is_true_only_with_moves():
    tiles = movespace.load("tiles:2x2")
    assert tiles.solve(tiles.goal)
    assert not tiles.solve("2 1/3 0")
    assert tiles.solve("1 2/0 3") == tiles.solve("1 2/0 3")


def test_another_time_limit_keeps_the_tables():
    tactile = movespace.load("tactile")
    board = tactile.census().hardest[0]
    assert tactile.solve(board, time_limit=600).nodes_expanded > tactile.solve(board, time_limit=599).nodes_expanded


def test_levels_can_be_cut_and_joined():
    levels = movespace.load("tiles:2x3").generate(count=4)
    assert (levels[:1] + levels[2:]).to_pack().count("board = ") == 3
