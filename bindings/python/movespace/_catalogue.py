"""Lists of puzzles: the built-ins, packs, and the catalogue of beads on small graphs."""

from __future__ import annotations

import json
import os
import sys
from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from . import _native
from ._answers import RatedLevel
from ._errors import bad_input
from ._limits import Limits, some_whole, span, watch, whole
from ._puzzle import Puzzle
from ._records import Record, build
from ._sources import AnyGraph, edges_of, load

if TYPE_CHECKING:
    import networkx

if sys.version_info >= (3, 11):
    from typing import Unpack
elif TYPE_CHECKING:
    from typing_extensions import Unpack


@dataclass(frozen=True, repr=False)
class Builtin(Record):
    """A family of puzzles that `load` knows by name."""

    name: str
    usage: str
    example: str
    summary: str


@dataclass(frozen=True, repr=False)
class Graph(Record):
    """A graph as a puzzle with one hole and distinct beads."""

    id: str
    graph6: str
    edges: list[tuple[int, int]]
    states: int | None
    """The boards that can reach the goal."""
    share: float | None
    """Their share of all arrangements."""
    diameter: int | None
    """The most moves that a board needs, wherever the goal has its hole."""
    variations: int | None
    """The starts that need so many."""
    layout: list[int] | None
    """The vertices in their best order round a circle."""
    reduces_to: list[str] | None
    """The graphs that are left once a bead is placed."""
    greedy_mean: float | None

    def puzzle(self) -> Puzzle:
        """The puzzle, with the hole on vertex 0."""
        return load(f"beads:graph6={self.graph6}")

    def to_networkx(self) -> networkx.Graph[int]:
        """The graph itself."""
        return self.puzzle().to_networkx()


def builtins() -> list[Builtin]:
    """List the built-in puzzles."""
    return [build(Builtin, family) for family in json.loads(_native.builtins())]


def rate_pack(pack: str | os.PathLike[str], **limits: Unpack[Limits]) -> list[RatedLevel]:
    """Rate each level of a pack, which is given by its path or as its text."""
    return [build(RatedLevel, level) for level in json.loads(_native.rate_pack(watch(limits), os.fspath(pack)))]


def graphs(
    vertices: int | range | None = None,
    *,
    given: Iterable[str | bytes | AnyGraph] | AnyGraph | None = None,
    min_degree: int | None = None,
    max_degree: int | None = None,
    two_connected: bool = False,
    no_dull: bool = False,
    greedy: bool = False,
    brief: bool = False,
    **limits: Unpack[Limits],
) -> list[Graph]:
    """List every connected graph with so many `vertices`, or the `given` ones, that the filters pass.

    A given graph is a line of graph6 or a NetworkX graph. Its vertices are renumbered as its ID decodes.
    `min_degree` is 2 with `vertices`, and else 0. Graphs that are not connected are always left out.
    `greedy` adds the mean moves of that player, and `brief` leaves out all that takes a search.

    >>> [graph.diameter for graph in graphs(4)]
    [6, 7, 4]
    """
    if (vertices is None) == (given is None):
        raise bad_input("it is not clear which graphs are meant", "give either `vertices` or `given`")
    if isinstance(given, str | bytes):
        given = given.splitlines()
    elif hasattr(given, "edges"):
        given = [given]  # type: ignore[list-item]
    options = {
        "min_degree": (2 if given is None else 0) if min_degree is None else whole("min_degree", min_degree),
        "max_degree": some_whole("max_degree", max_degree),
        "two_connected": bool(two_connected),
        "no_dull": bool(no_dull),
        "greedy": bool(greedy),
        "brief": bool(brief),
    }
    counts = None if vertices is None else span("vertices", vertices)
    lines = _native.graphs(watch(limits), [_graph6(graph) for graph in given or ()], counts, json.dumps(options))
    return [build(Graph, json.loads(line)) for line in lines]


def _graph6(graph: str | bytes | AnyGraph) -> str:
    if isinstance(graph, str):
        return graph.strip()
    if isinstance(graph, bytes):
        return graph.decode("latin-1").strip()
    import networkx

    plain: networkx.Graph[int] = networkx.empty_graph(len(graph))
    plain.add_edges_from(edges_of(graph))
    return _graph6(networkx.to_graph6_bytes(plain))
