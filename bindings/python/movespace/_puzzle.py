"""A puzzle, and the questions that it answers."""

from __future__ import annotations

import html
import json
import os
import sys
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any, Literal, TypeAlias

from . import _native
from ._answers import (
    Census,
    Check,
    Components,
    Count,
    Level,
    Levels,
    Profile,
    Rating,
    Replay,
    Simulation,
    Solution,
    Trial,
)
from ._board import Board, BoardLike, as_text, check_count, fitted
from ._errors import bad_input
from ._limits import Limits, settings, some_whole, span, watch, whole
from ._records import build

if TYPE_CHECKING:
    import networkx

if sys.version_info >= (3, 11):
    from typing import Unpack
elif TYPE_CHECKING:
    from typing_extensions import Unpack

_Search: TypeAlias = tuple[str, str, bool, bool, int | None, int | None, tuple[str, ...], float | None]
_Algorithm: TypeAlias = Literal["auto", "a-star", "ida-star", "uniform", "greedy", "weighted-a-star"]
_Heuristic: TypeAlias = Literal["auto", "manhattan", "hamming", "linear-conflict", "pdb"]
_Changes: TypeAlias = tuple[list[str] | None, list[str], list[int] | None, int | None, str | None]

_USUAL_SEARCH = ("auto", "auto", False, False, None, None, (), None)
_MOST_SOLUTIONS = 1_000_000
_FACTS = ("name", "rules", "metric", "cells", "moves", "notes")


def _from_text(text: str) -> Puzzle:
    return Puzzle(_native.Puzzle.parse(text))


def changed(puzzle: Puzzle, changes: _Changes) -> Puzzle:
    made = Puzzle(puzzle._native.changed(*changes))
    made._origin = puzzle, changes
    return made


def move_names(moves: str | Iterable[str]) -> tuple[str, ...]:
    return tuple(moves.replace(",", " ").split() if isinstance(moves, str) else moves)


def _joined(moves: str | Iterable[str]) -> str:
    return moves if isinstance(moves, str) else " ".join(map(str, moves))


class Puzzle:
    """A puzzle, from `load`. It can be pickled, and asked from several threads at once.

    A board is text in any spelling that the command takes, a list of pieces, or a list of rows. Where none is given,
    the puzzle's `start` is used. Every search releases the GIL, stops at Ctrl-C, and takes the keywords `threads`,
    `memory` (bytes, or text like `"512M"`), `time_limit` (seconds), `symmetry` (a bool) and `progress` (a function of a
    `Progress`). A puzzle keeps the tables of its last search for the next one.
    """

    name: str | None
    rules: Literal["permute", "slide", "hex-slide", "jump", "blocks", "stack", "rewrite"]
    metric: Literal["single", "multi", "piece"]
    cells: int
    moves: list[str]
    """Every single move, as solutions name it."""
    notes: list[str]
    """What was set aside in reading it."""

    def __init__(self, native: _native.Puzzle) -> None:
        if not isinstance(native, _native.Puzzle):
            raise TypeError("a puzzle is made by `movespace.load`")
        self._native, self._facts = native, json.loads(native.describe())
        self._solvers: dict[object, _native.Solver] = {}
        self._origin: tuple[Puzzle, _Changes] | None = None
        vars(self).update((name, self._facts[name]) for name in _FACTS)

    def __setattr__(self, name: str, value: object) -> None:
        if name in _FACTS:
            raise AttributeError(f"`{name}` cannot be set; `load(puzzle, ...)` makes a changed puzzle")
        super().__setattr__(name, value)

    def __reduce__(self) -> tuple[Any, ...]:
        # No file holds several goals.
        return (changed, self._origin) if self._origin else (_from_text, (self.to_toml(),))

    def __repr__(self) -> str:
        return f"<Puzzle{f' {self.name!r}' if self.name else ''}: {self.rules}, {self.cells} cells>"

    def _repr_html_(self) -> str:
        shown = self.start or self.goal
        caption = "" if shown else ", with its cells numbered"
        return f"<p><b>{html.escape(self.name or self.rules)}</b>{caption}</p>{fitted(self._native.picture(shown))}"

    @property
    def goal(self) -> Board | None:
        """The solved board, where the goal accepts only one."""
        return Board(self._facts["goal"], self) if self._facts["goal"] else None

    @property
    def start(self) -> Board | None:
        """The board that is used when none is given."""
        return Board(self._facts["start"], self) if self._facts["start"] else None

    def board(self, board: BoardLike) -> Board:
        """Read a board.

        >>> movespace.load("tiles:2x2").board([[1, 2], [None, 3]])
        '1 2/0 3'
        """
        if isinstance(board, Board) and board.puzzle is self:
            return board
        text, pieces = as_text(board)
        found = Board(self._native.board(text), self)
        check_count(pieces, len(found.pieces))
        return found

    def scramble(self, moves: str | Iterable[str]) -> Board:
        """The board that these moves make from the goal."""
        return Board(self._native.scramble(_joined(moves)), self)

    def replay(self, board: BoardLike | None, moves: str | Iterable[str]) -> Replay:
        """Play moves from a board. One that the rules forbid raises `InputError`."""
        return build(Replay, json.loads(self._native.replay(self._or_start(board), _joined(moves))), self)

    def to_toml(self) -> str:
        """Its puzzle file."""
        return self._native.to_toml()

    def to_tws(self) -> str:
        """Its twsearch definition."""
        return self._native.to_tws()

    def census(
        self,
        board: BoardLike | None = None,
        *,
        max_depth: int | None = None,
        to_goal: bool = False,
        paths: bool = False,
        up_to_symmetry: bool = False,
        winning: bool = False,
        diameter: bool = False,
        hardest: int | Literal["all"] = 5,
        verify: bool = False,
        work_dir: str | os.PathLike[str] | None = None,
        **limits: Unpack[Limits],
    ) -> Census:
        """Count the boards by their moves to the goal; by moves from `board` if given.

        Pegs, blocks and stacks are counted from their start, and `to_goal` counts the same boards by the moves that
        they still need. `paths` also counts move sequences, `up_to_symmetry` counts classes of boards, and `winning`
        keeps only those that can reach the goal. With a `work_dir` it may be larger than memory, and resumes.
        """
        switches = paths, up_to_symmetry, winning, diameter, to_goal, verify
        numbers = some_whole("max_depth", max_depth), sys.maxsize if hardest == "all" else whole("hardest", hardest)
        answer = self._native.census(self._alone(limits), self._given(board), switches, numbers, work_dir)
        return build(Census, json.loads(answer), self)

    def solve(
        self,
        board: BoardLike | None = None,
        *,
        all: bool = False,
        limit: int | None = None,
        quick: bool = False,
        at_most: int | None = None,
        slack: int | None = None,
        free: str | Iterable[str] = (),
        algorithm: _Algorithm = "auto",
        heuristic: _Heuristic = "auto",
        weight: float | None = None,
        trace: bool = False,
        **limits: Unpack[Limits],
    ) -> Solution:
        """Find a shortest solution, or with `quick` a short one, soon.

        `all` lists every shortest one, up to a million, and `limit` up to so many. `trace` gives each board on the way
        with its estimate. `at_most` settles for the first solution of up to so many moves. `slack` also lists
        those up to so many moves longer. The moves in `free` cost nothing at either end.
        """
        most = some_whole("limit", limit, 1) or (_MOST_SOLUTIONS if all or slack is not None else None)
        lengths = some_whole("at_most", at_most, 0), some_whole("slack", slack, 0)
        search = algorithm, heuristic, quick, trace, *lengths, move_names(free), weight
        answer = self._ask(lambda solver, text: solver.solve(text, most), board, limits, search)
        if most:
            answer["sequences"] = [moves.split() for moves in answer["sequences"]]
        return build(Solution, answer, self)

    def count(self, board: BoardLike | None = None, **limits: Unpack[Limits]) -> Count:
        """Count the shortest solutions; for pegs, all solutions."""
        return build(Count, self._ask(_native.Solver.count, board, limits))

    def check(self, board: BoardLike | None = None, **limits: Unpack[Limits]) -> Check:
        """Say whether a board can be solved, and why."""
        return build(Check, self._ask(_native.Solver.check, board, limits))

    def rate(self, board: BoardLike | None = None, **limits: Unpack[Limits]) -> Rating:
        """Measure how hard a board is."""
        return build(Rating, self._ask(_native.Solver.rate, board, limits), self)

    def profile(self, **limits: Unpack[Limits]) -> Profile:
        """The designer's figures: a row of `tabulate --design`."""
        return build(Profile, json.loads(self._native.profile(self._alone(limits))))

    def trial(
        self,
        boards: Iterable[BoardLike],
        algorithm: _Algorithm,
        heuristic: _Heuristic = "manhattan",
        weight: float | None = None,
        **limits: Unpack[Limits],
    ) -> Trial:
        """How one search fares on these boards: a row of `compare`."""
        search = algorithm, heuristic, False, False, None, None, (), weight
        return build(Trial, json.loads(self._native.trial(self._alone(limits), [*map(self.board, boards)], search)))

    def components(self, **limits: Unpack[Limits]) -> Components:
        """Count the sets of boards that can reach each other, and name the group."""
        return build(Components, json.loads(self._native.components(self._alone(limits))))

    def simulate(
        self,
        board: BoardLike | None = None,
        *,
        player: Literal["random", "no-loop", "greedy"] = "random",
        runs: int = 1000,
        max_moves: int = 1_000_000,
        seed: int = 0,
        **limits: Unpack[Limits],
    ) -> Simulation:
        """Let a player who does not think ahead play many games. With no board, greedy starts from the hardest."""
        start = None if board is None and not self.start and player == "greedy" else self._or_start(board)
        numbers = whole("runs", runs, 1), whole("max_moves", max_moves), whole("seed", seed)
        return build(Simulation, json.loads(self._native.simulate(self._alone(limits), start, player, numbers)), self)

    def generate(
        self,
        *,
        depth: int | range | None = None,
        pegs: int | range | None = None,
        hardest: bool = False,
        count: int = 10,
        rising: bool = False,
        one_solution: bool = False,
        up_to_symmetry: bool = False,
        scrambles: bool = False,
        where: str | Iterable[str] = (),
        sort: str | None = None,
        apart: int | None = None,
        curve: bool = False,
        discover: bool = False,
        unsolvable: bool = False,
        seed: int = 0,
        **limits: Unpack[Limits],
    ) -> Levels:
        """Draw distinct solvable boards: any, at a `depth`, with so many `pegs`, or the `hardest`.

        `rising` spreads them evenly over the depths, and `up_to_symmetry` allows no two that are copies of each other.
        With `scrambles`, each level has moves that make it from the goal. `where`, `sort`, `apart` and `curve` choose
        levels by their ratings, `discover` searches for layouts too, and `unsolvable` draws boards with no solution.
        """
        asked = {
            "depth": depth,
            "pegs": pegs,
            "hardest": 0 if hardest else None,
            "unsolvable": 0 if unsolvable else None,
        }
        kinds = [(kind, *span(kind, numbers)) for kind, numbers in asked.items() if numbers is not None] or [
            ("any", 0, 0)
        ]
        if len(kinds) > 1:
            raise bad_input(
                "`depth`, `pegs`, `hardest` and `unsolvable` each choose the boards", "give only one of them"
            )
        switches = rising, one_solution, up_to_symmetry, scrambles, curve, discover
        choice = [where] if isinstance(where, str) else list(where), sort, some_whole("apart", apart)
        numbers = whole("count", count, 1), whole("seed", seed)
        answer = json.loads(self._native.generate(self._alone(limits), kinds[0], switches, choice, numbers))
        levels = Levels(build(Level, level, self) for level in answer["levels"])
        levels.uniform, levels.shortfall, levels.stopped = map(answer.get, ("uniform", "shortfall", "stopped"))
        return levels

    def to_networkx(self) -> networkx.Graph[int]:
        """The cells, with an edge between neighbours. For the boards and moves, see `export`."""
        import networkx

        if self.rules in ("permute", "stack"):
            raise bad_input(
                f"the cells of a `{self.rules}` puzzle have no neighbours", "`export` gives the graph of its boards"
            )
        graph: networkx.Graph[int] = networkx.empty_graph(self.cells)
        graph.add_edges_from(self._facts["edges"])
        return graph

    def export(
        self, board: BoardLike | None = None, *, max_depth: int | None = None, **limits: Unpack[Limits]
    ) -> networkx.MultiDiGraph[Board]:
        """The boards that `census` counts, each with its `depth`, and an arc for each `move` between them."""
        import networkx

        answer = self._native.network(self._alone(limits), self._given(board), some_whole("max_depth", max_depth))
        found, moves = json.loads(answer)
        boards = [Board(text, self) for text, _ in found]
        graph: networkx.MultiDiGraph[Board] = networkx.MultiDiGraph()
        graph.add_nodes_from((board, {"depth": depth}) for board, (_, depth) in zip(boards, found, strict=True))
        graph.add_edges_from((boards[source], boards[target], {"move": move}) for source, target, move in moves)
        return graph

    def _given(self, board: BoardLike | None) -> Board | None:
        return None if board is None else self.board(board)

    def _or_start(self, board: BoardLike | None) -> Board:
        if found := self._given(board) or self.start:
            return found
        raise bad_input("no board is given, and the puzzle has no `start`", "pass one, or make one with `scramble`")

    def _alone(self, limits: Limits) -> _native.Watch:
        """For a job that gets all the memory."""
        self._solvers.clear()
        return watch(limits)

    def _ask(
        self,
        question: Callable[[_native.Solver, str], str],
        board: BoardLike | None,
        limits: Limits,
        search: _Search = _USUAL_SEARCH,
    ) -> Any:
        text, (threads, memory, seconds, symmetry) = self._or_start(board), settings(limits)
        key = threads, memory, symmetry, search
        # A solver is taken out while it works, so no two threads share one, and an interrupted one is dropped.
        solver = self._solvers.pop(key, None) or _native.Solver(self._native, self._alone(limits), search)
        watch(limits, solver.watch)
        solver.set_time_limit(seconds)
        answer = json.loads(question(solver, text))
        solver.watch.report_to(None)
        self._solvers = {key: solver}
        return answer
