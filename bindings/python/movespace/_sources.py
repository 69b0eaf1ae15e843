"""Where a puzzle comes from."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any, Literal, TypeAlias

from . import _native
from ._board import BoardLike, as_text, check_count
from ._errors import bad_input
from ._limits import some_whole, whole
from ._puzzle import Puzzle, changed, move_names
from ._toml import plain, write_puzzle

if TYPE_CHECKING:
    import networkx

AnyGraph: TypeAlias = "networkx.Graph[Any]"


def load(
    source: str | os.PathLike[str] | Mapping[str, object] | AnyGraph | Puzzle,
    *,
    goal: BoardLike | None = None,
    goals: Iterable[BoardLike] | None = None,
    metric: Literal["single", "multi", "piece"] | None = None,
    moves: str | Iterable[str] | None = None,
    empty: int | Iterable[int] | None = None,
    finish: int | None = None,
) -> Puzzle:
    """Make a puzzle, and change it as the command's options of the same names do.

    `source` is the name of a built-in; the path or the text of a TOML, `.tws` or KPuzzle file; a dict with the keys
    of such a file; another puzzle; or a NetworkX graph. A graph's nodes become cells in their order, and without a
    `goal` the first has the hole and each other a bead of its own. With `goals`, any one of them will do.

    >>> load("tiles:2x3", goal="blank-first").goal
    '0 1 2/3 4 5'
    >>> load({"rules": "permute", "goal": "1 2 3 4", "moves": {"flip": {"reverse": "prefixes"}}}).census().depths
    [1, 3, 6, 11, 3]
    """
    native = _read(source)
    if all(change is None for change in (goal, goals, metric, moves, empty, finish)):
        return source if isinstance(source, Puzzle) else Puzzle(native)
    if isinstance(goals, str):
        raise TypeError("`goals` is a list; one goal goes in `goal`")
    names = None if moves is None else list(move_names(moves))
    holes = (
        None
        if empty is None
        else [whole("empty", cell) for cell in (empty if isinstance(empty, Iterable) else [empty])]
    )
    texts = [as_text(one) for one in [*([] if goal is None else [goal]), *(goals or [])]]
    changes = names, [text for text, _ in texts], holes, some_whole("finish", finish), metric
    puzzle = changed(source if isinstance(source, Puzzle) else Puzzle(native), changes)
    for _, pieces in texts:
        check_count(pieces, puzzle.cells)
    return puzzle


def _read(source: object) -> _native.Puzzle:
    if isinstance(source, Puzzle):
        return source._native
    if isinstance(source, str) and ("\n" in source or source.lstrip().startswith("{") or re.match(r"rules *=", source)):
        return _native.Puzzle.load(source) if os.path.isfile(source) else _native.Puzzle.parse(source)
    if isinstance(source, str) and source == "tiles":
        raise bad_input("`tiles` needs a size here, since there is no board to take it from", "write it like tiles:3x3")
    if isinstance(source, str | os.PathLike):
        # A path object means the file, even where a built-in has its name.
        return _native.Puzzle.load(
            source if isinstance(source, str) or os.path.dirname(source) else os.path.join(".", source)
        )
    if isinstance(source, Mapping):
        boards = {key: as_text(source[key]) for key in ("goal", "start") if source.get(key) is not None}
        whole_file = plain({**source, **{key: text for key, (text, _) in boards.items()}})
        native = _native.Puzzle.parse(
            json.dumps(whole_file, indent=1) if "orbits" in source else write_puzzle(whole_file)
        )
        for _, pieces in boards.values():
            check_count(pieces, Puzzle(native).cells)
        return native
    if hasattr(source, "is_directed"):
        graph: Any = source
        if any(degree == 0 for _, degree in graph.degree):
            raise bad_input("a node of this graph has no edge", "remove it, since its bead could never move")
        return _read(
            {"name": str(graph.name) or None, "rules": "slide", "edges": edges_of(graph), "goal": range(len(graph))}
        )
    raise TypeError(f"a puzzle comes from a name, a path, text, a dict or a graph, not {type(source).__name__}")


def edges_of(graph: AnyGraph) -> list[tuple[int, int]]:
    if graph.is_directed():
        raise bad_input("this graph is directed, and a bead can always slide back", "use `graph.to_undirected()`")
    cells = {node: cell for cell, node in enumerate(graph)}
    return sorted({(min(cells[a], cells[b]), max(cells[a], cells[b])) for a, b in graph.edges() if a != b})
