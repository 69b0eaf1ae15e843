"""Exact answers for move puzzles: twisty puzzles, sliding tiles and peg solitaire.

>>> import movespace
>>> tactile = movespace.load("tactile")
>>> tactile.census().states
756756
>>> tactile.solve("BGB/GGB/RGB/BGR/RRR").length
8
"""

from ._answers import (
    Census,
    Check,
    Closest,
    Components,
    ComponentSize,
    Count,
    Cycle,
    Group,
    Invariant,
    Level,
    Levels,
    Outcome,
    Profile,
    RatedLevel,
    Rating,
    Replay,
    SamplePath,
    Simulation,
    Solution,
    SolutionMet,
    TraceStep,
    Trial,
)
from ._board import Board, BoardLike
from ._catalogue import Builtin, Graph, builtins, graphs, rate_pack
from ._errors import Error, InputError, LimitError, MachineError
from ._limits import Limits, Progress
from ._native import VERSION
from ._puzzle import Puzzle
from ._sources import load

__version__ = VERSION
__all__ = [
    "Board", "BoardLike", "Builtin", "Census", "Check", "Closest", "ComponentSize", "Components", "Count", "Cycle",
    "Error", "Graph", "Group", "InputError", "Invariant", "Level", "Levels", "LimitError", "Limits", "MachineError",
    "Outcome", "Profile", "Progress", "Puzzle", "RatedLevel", "Rating", "Replay", "SamplePath", "Simulation",
    "Solution", "SolutionMet", "TraceStep", "Trial", "builtins", "graphs", "load", "rate_pack",
]  # fmt: skip

# Tracebacks show the name that users can catch.
for _error in (Error, InputError, LimitError, MachineError):
    _error.__module__ = __name__
