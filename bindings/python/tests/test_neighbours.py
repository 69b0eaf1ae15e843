"""pandas, NetworkX and notebooks."""

from xml.etree import ElementTree

import networkx
import pandas
import pytest

import movespace


def test_pandas_takes_the_tables():
    tiles = movespace.load("tiles:2x3")
    assert pandas.DataFrame(tiles.census(paths=True).table).boards.sum() == 360
    assert pandas.DataFrame(movespace.graphs(5)).states.max() == 120
    assert pandas.DataFrame(tiles.components().components).to_dict("records") == [{"size": 360, "count": 2}]
    levels = pandas.DataFrame(tiles.generate(depth=7, count=3))
    assert list(pandas.DataFrame([tiles.solve(board) for board in levels.board]).length) == [7] * 3
    assert tiles.board(pandas.Series(range(6)).to_numpy().reshape(2, 3)).rows == [["0", "1", "2"], ["3", "4", "5"]]


def test_graphs_go_to_and_from_networkx():
    grid = networkx.grid_2d_graph(2, 3)
    assert movespace.load(grid).census().states == 360
    assert networkx.is_isomorphic(movespace.load("tiles:2x3").to_networkx(), grid)
    (entry,) = movespace.graphs(given=[grid, networkx.path_graph(3)], min_degree=2)
    assert (entry.states, entry.diameter) == (360, 21)
    assert sorted(entry.to_networkx().edges) == sorted(entry.edges)
    assert movespace.graphs(given=networkx.to_graph6_bytes(grid)) == [entry]
    with pytest.raises(movespace.InputError, match="directed"):
        movespace.load(grid.to_directed())


@pytest.mark.parametrize("name", ["tiles:2x3", "lrx:5", "peg-triangle:4"])
def test_the_state_graph_has_the_depths_of_the_census(name):
    puzzle = movespace.load(name)
    graph = puzzle.export()
    distances = networkx.single_source_shortest_path_length(graph, puzzle.start or puzzle.goal)
    assert distances == dict(graph.nodes(data="depth"))
    assert len(graph) == puzzle.census().states
    assert all(puzzle.replay(source, move).boards[-1] == target for source, target, move in graph.edges(data="move"))
    assert puzzle.rules == "jump" or networkx.is_strongly_connected(graph)


def test_tables_arrays_and_views_are_read_by_their_values():
    table = pandas.DataFrame([[1, 2, 3], [4, 5, None]])
    assert movespace.load({"rules": "slide", "goal": table}).goal == "1 2 3/4 5 0"
    assert (
        movespace.load({"rules": "slide", "goal": "0 1 2", "edges": networkx.path_graph(3).edges}).census().states == 3
    )
    turn = {"cycles": table.columns.to_numpy().reshape(1, 3), "one-way": table.any().any()}
    assert movespace.load({"rules": "permute", "goal": "a b c", "moves": {"m": turn}}).moves == ["m"]
    assert len(movespace.graphs(given=networkx.path_graph(4))) == 1


def test_things_draw_themselves_and_labels_stay_text():
    puzzle = movespace.load({"name": "<i>", "rules": "permute", "goal": "<b> & c", "moves": {"m": {"shift": "left"}}})
    drawings = [puzzle, puzzle.census(), puzzle.generate(count=2), puzzle.replay(puzzle.goal, "m m")]
    pages = [puzzle.goal._repr_svg_()] + [drawing._repr_html_() for drawing in drawings]
    trees = [ElementTree.fromstring(f"<div>{page}</div>") for page in pages]
    assert [len(tree.findall(".//{*}svg")) for tree in trees] == [1, 1, 1, 2, 3]
    assert not any("<i>" in page or "<b><" in page or "><b></text>" in page for page in pages)
    assert "<b>" in [label.text for label in trees[0].findall(".//{*}text")]
