"""The answers. Their fields have the names that the command's JSON has."""

from __future__ import annotations

import html
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal, SupportsIndex, overload

from . import _native
from ._board import Board, fitted
from ._errors import LimitError, bad_input
from ._records import Record

Outcome = Literal["solved", "unsolvable", "stopped", "too-long"]

_MOST_DRAWN = 120


def _figures(boards: Iterable[tuple[Board, str]], count: int) -> str:
    figures = "".join(
        f'<div style="margin:4px;text-align:center">{board.to_svg()}<div>{html.escape(caption)}</div></div>'
        for (board, caption), _ in zip(boards, range(_MOST_DRAWN), strict=False)
    )
    rest = f"<p>and {count - _MOST_DRAWN:,} more</p>" * (count > _MOST_DRAWN)
    return f'<div style="display:flex;flex-wrap:wrap">{figures}</div>{rest}'


@dataclass(frozen=True, repr=False)
class SamplePath(Record):
    """A board, and some moves from it."""

    board: Board
    moves: list[str]


@dataclass(frozen=True, repr=False)
class Census(Record):
    """The boards at each distance. In a notebook it draws its histogram."""

    states: int
    """The number of boards."""
    max_depth: int
    complete: bool
    """Whether that is every board. Each depth that is listed is exact in any case."""
    depths: list[int]
    """The number of boards at each depth."""
    minimal_trees: list[int] | None
    """With `paths`, by depth: the pairs of a board and a last move that end a shortest sequence."""
    shortest_sequences: list[int] | None
    """With `paths`, by depth."""
    diameter: int | None
    hardest: list[Board]
    """Some boards of the last depth."""
    path: SamplePath | None
    """A shortest way between the first depth and the last."""
    stopped: str | None
    """The limit that cut it short."""
    dead: int | None = None
    """With `to_goal`: the boards that can be reached, but not solved."""
    verified: bool | None = None
    """With `verify`: whether a second count agreed. False if a limit stopped it."""
    version: str = field(default="", compare=False)
    fingerprint: str = field(default="", compare=False)
    """The same for any two censuses that count the same moves from the same boards."""
    method: str = field(default="", compare=False)

    @property
    def table(self) -> dict[str, list[int]]:
        """The columns, for `pandas.DataFrame`."""
        columns = {"depth": list(range(len(self.depths))), "boards": self.depths}
        if self.minimal_trees is not None and self.shortest_sequences is not None:
            columns.update(minimal_trees=self.minimal_trees, shortest_sequences=self.shortest_sequences)
        return columns

    def to_svg(self) -> str:
        """The histogram."""
        return fitted(_native.histogram(self.depths))

    def _repr_html_(self) -> str:
        rest = "" if self.complete else f"; there may be more beyond{f' ({self.stopped})' if self.stopped else ''}"
        return f"<p><b>{self.states:,} in all</b>, to depth {self.max_depth}{html.escape(rest)}</p>{self.to_svg()}"


@dataclass(frozen=True, repr=False)
class Closest(Record):
    """The fewest pegs that a game with no solution can leave."""

    pegs: int
    moves: list[str]
    optimal: bool


@dataclass(frozen=True, repr=False)
class TraceStep(Record):
    """A board on the way to the goal, as the search saw it."""

    board: Board
    heuristic: int
    depth: int
    sum: int


@dataclass(frozen=True, repr=False)
class Invariant(Record):
    """A number that no move changes, and that differs between the board and the goal.

    It is the sum over the cells of a weight times what is counted there, plus the inversions, modulo `modulus`.
    """

    counts: Literal["pegs", "holes", "twists", "pieces"]
    label: str | None
    """Which pieces are counted."""
    weights: list[int]
    inversions_among: list[int] | None
    """An inversion is a pair of these cells whose pieces belong the other way round in the goal."""
    cycles: list[list[int]] | None
    """On those cells, each piece of the board belongs on the next cell of its cycle."""
    modulus: int
    board: int
    goal: int


@dataclass(frozen=True, repr=False)
class Solution(Record):
    """How a search ended. `"unsolvable"` is always proved; `"stopped"` means that a limit came first.

    As a condition, it is true if it has moves, and raises `LimitError` if it stopped without any.
    """

    outcome: Outcome
    length: int | None
    """In the puzzle's metric. When stopped: of the best solution so far, if there is one."""
    moves: list[str] | None
    """Single steps: names, or `FROM-TO` in cell numbers."""
    optimal: bool
    """Whether it is proved that none is shorter."""
    reason: str | None
    """Why there is no solution, or why the search stopped."""
    lower_bound: int | None
    """Without a proof: no solution is shorter."""
    sequences: list[list[str]] | None
    """With `all` or `limit`: the shortest solutions."""
    complete: bool | None
    """Whether those are all."""
    closest: Closest | None
    trace: list[TraceStep] | None
    method: str | None = field(compare=False)
    nodes_expanded: int | None = field(compare=False)
    most_nodes_held: int | None = field(compare=False)
    evidence: list[Invariant] | None = None
    """Where there is no solution, and a short proof of that."""

    def __bool__(self) -> bool:
        if self.moves is None and self.outcome == "stopped":
            raise LimitError(f"it is not known whether the board can be solved: {self.reason}")
        return self.moves is not None


@dataclass(frozen=True, repr=False)
class Count(Record):
    """The number of shortest solutions; for pegs, of all solutions."""

    outcome: Outcome
    solutions: int | None
    """`None` when stopped."""
    length: int | None
    reason: str | None
    lower_bound: int | None
    solutions_up_to_order: int | None = None
    """Where the moves only twist pieces in place, as in Lights Out: those that differ in more than their order."""


@dataclass(frozen=True, repr=False)
class Check(Record):
    """Whether a board can be solved, and why. As a condition, it is true if it can."""

    solvable: bool | None
    """`None` if a limit came first. As a condition it then raises `LimitError`."""
    reason: str
    evidence: list[Invariant] | None = None
    """Where there is no solution, and a short proof of that."""

    def __bool__(self) -> bool:
        if self.solvable is None:
            raise LimitError(f"it is not known whether the board can be solved: {self.reason}")
        return self.solvable


@dataclass(frozen=True, repr=False)
class Cycle(Record):
    """The piece on each of some cells goes to the next, and has turned by `twist` when it has gone round."""

    cells: list[int]
    twist: int


@dataclass(frozen=True, repr=False)
class Replay(Record):
    """Moves played one by one. In a notebook it draws each board."""

    boards: list[Board]
    """The first, and one after each single step."""
    moves: list[str]
    length: int
    solved: bool
    order: int | None = None
    """Under `permute`: how often the moves must be made to bring every piece back as it was."""
    cycles: list[Cycle] | None = None

    def _repr_html_(self) -> str:
        return _figures(zip(self.boards, ["start", *self.moves], strict=False), len(self.boards))


@dataclass(frozen=True, repr=False)
class ComponentSize(Record):
    """So many components of one size."""

    size: int
    count: int


@dataclass(frozen=True, repr=False)
class Group(Record):
    """What the moves can do to the pieces, with the holes coming back."""

    order: int
    name: str | None


@dataclass(frozen=True, repr=False)
class Components(Record):
    """How all the arrangements fall apart."""

    configurations: int
    """Every arrangement of the pieces."""
    reachable: int | None
    """Those that can reach the goal."""
    isolated: int | None
    """Those that reach no other."""
    components: list[ComponentSize] | None
    """Those of more than one board, the largest first."""
    group: Group | None
    stopped: str | None
    """Why some of this is missing."""


@dataclass(frozen=True, repr=False)
class SolutionMet(Record):
    """A solution that a player came upon, in `count` games."""

    board: Board
    moves: list[str]
    length: int
    count: int


@dataclass(frozen=True, repr=False)
class Simulation(Record):
    """How a simulated player fared."""

    max_moves: int
    runs: int
    solved: int
    looped: int
    unfinished: int
    solved_interval: tuple[float, float]
    """The 95% interval for the chance that a game is solved."""
    mean_moves: float | None
    """Of the solved games."""
    mean_moves_interval: tuple[float, float] | None
    solutions_met: list[SolutionMet]
    """The 20 shortest."""
    stopped: str | None


@dataclass(frozen=True, repr=False)
class Rating(Record):
    """How hard a board is."""

    outcome: Outcome
    reason: str | None
    length: int | None
    percentile: float | None
    """How many in a hundred of the solvable boards need fewer moves."""
    solutions: int | None
    first_moves: int | None
    helpful_first_moves: int | None
    """Those that begin a shortest solution, or for pegs any solution."""
    setbacks: int | None
    """The fewest moves of a shortest solution that leave more pieces misplaced."""
    random_win_chance: float | None
    """For pegs."""
    first_losing_move: int | None
    """For pegs: the first jump, counted from 1, that can lose the game."""
    greedy: Simulation | None
    difficulty: float | None = None
    """Rises with how hard people find a board."""
    why: str | None = None
    bottlenecks: int | None = None
    traps: int | None = None
    lures: int | None = None
    dead_share: float | None = None
    surprise: float | None = None


@dataclass(frozen=True, repr=False)
class RatedLevel(Record):
    """A level of a pack."""

    level: int
    board: str
    length: int | None
    difficulty: float | None
    why: str | None
    dip: bool
    """Whether it is plainly easier than the level before."""
    looks_like: int | None
    """The first earlier level that it looks like."""


@dataclass(frozen=True, repr=False)
class Profile(Record):
    """What a designer wants to know of a mechanic. The last four are of a sample of 200 levels."""

    boards: int
    mean_depth: float
    max_depth: int
    dead_share: float
    one_solution_share: float | None
    low_difficulty: float | None
    median_difficulty: float | None
    high_difficulty: float | None


@dataclass(frozen=True, repr=False)
class Trial(Record):
    """How one search fares on a list of boards. The means are over those that it solved."""

    method: str
    solved: int
    mean_length: float | None
    mean_nodes: float | None
    most_held: int
    seconds: float


@dataclass(frozen=True, repr=False)
class Level(Record):
    """A board, and the length of a solution."""

    board: Board
    length: int
    optimal: bool
    scramble: str | None = None
    """If they were asked for: moves that make the board from the goal."""
    difficulty: float | None = None
    """If the level was chosen or ordered by it. `rate` gives every measure."""
    reason: str | None = None
    """Why it has no solution, where such boards were asked for."""


class Levels(list[Level]):
    """Distinct levels, the shortest first. In a notebook they draw themselves."""

    uniform: bool = False
    """Whether each board that fits had the same chance as any other of its depth."""
    shortfall: str | None = None
    """If it is proved that there are fewer than were asked for: how many, and why."""
    stopped: str | None = None
    """The limit that came before the last level did."""

    @overload
    def __getitem__(self, index: SupportsIndex) -> Level: ...
    @overload
    def __getitem__(self, index: slice) -> Levels: ...
    def __getitem__(self, index: SupportsIndex | slice) -> Level | Levels:
        return Levels(super().__getitem__(index)) if isinstance(index, slice) else super().__getitem__(index)

    def __add__(self, other: list[Level]) -> Levels:  # type: ignore[override]
        return Levels([*self, *other])

    def to_pack(self, name: str | None = None) -> str:
        """The text of a pack of the levels that are now in the list, for `movespace play`."""
        if not self:
            raise bad_input("there are no levels to make a pack of", "see `shortfall` for why")
        levels = [(level.board.puzzle._native, level.board, level.length, level.optimal) for level in self]
        return _native.pack(name or self[0].board.puzzle.name, levels)

    def _repr_html_(self) -> str:
        note = "".join(f"<p>{html.escape(text)}</p>" for text in (self.shortfall, self.stopped) if text)
        return _figures(((level.board, f"par {level.length}") for level in self), len(self)) + note
