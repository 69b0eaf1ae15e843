"""Boards."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any, TypeAlias

if TYPE_CHECKING:
    from ._puzzle import Puzzle

BoardLike: TypeAlias = "str | Iterable[object]"


class Board(str):
    """A board, as text like `"1 2/0 3"` that knows its puzzle. In a notebook it draws itself.

    `Puzzle.board` makes one.
    """

    puzzle: Puzzle

    def __new__(cls, text: str, puzzle: Puzzle) -> Board:
        board = super().__new__(cls, text)
        board.puzzle = puzzle
        return board

    def __reduce__(self) -> tuple[Any, ...]:
        return Board, (str(self), self.puzzle)

    def __deepcopy__(self, memo: object) -> Board:
        return self

    @property
    def rows(self) -> list[list[str]]:
        """The pieces of each row."""
        return [row.split(" ") for row in self.split("/")]

    @property
    def pieces(self) -> list[str]:
        """The piece on each cell."""
        return [piece for row in self.rows for piece in row]

    def to_svg(self) -> str:
        """A picture."""
        return self.puzzle._native.picture(self)

    def _repr_svg_(self) -> str:
        return self.to_svg()


def as_text(board: BoardLike) -> str:
    """Pieces, or rows of them, as the text of a board. `None` is a hole."""
    if isinstance(board, str):
        return board
    if isinstance(board, bytes | Mapping | set) or not isinstance(board, Iterable):
        raise TypeError(f"a board is text, a list of pieces or a list of rows, not {type(board).__name__}")
    parts = list(board)
    if any(isinstance(part, Iterable) and not isinstance(part, str) for part in parts):
        return "/".join(as_text(row if isinstance(row, Iterable) else [row]) for row in parts)
    return " ".join("." if piece is None else str(piece) for piece in parts)
