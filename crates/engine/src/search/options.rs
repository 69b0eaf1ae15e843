//! How to search, and what a search reports of its work.

use serde::Serialize;

/// A way to search.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Algorithm {
    /// Whatever suits the puzzle and the board.
    #[default]
    Auto,
    /// Always goes on from the board with the least depth plus estimate, and remembers every board.
    AStar,
    /// Depth-first searches to ever greater bounds, which remember next to nothing.
    IdaStar,
    /// Always goes on from the board with the least depth.
    Uniform,
    /// Always goes on from the board with the least estimate. Its solution need not be shortest.
    Greedy,
    /// Like A*, with the estimate times [`SolveOptions::weight`]. Its solution need not be shortest.
    WeightedAStar,
}

/// A way to estimate how many moves a board needs. None ever says too many.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Heuristic {
    /// Starts with [`Manhattan`](Self::Manhattan), and builds larger tables as the work grows.
    #[default]
    Auto,
    /// The moves that each piece would need alone, summed, over the most pieces that one move carries.
    Manhattan,
    /// The misplaced pieces, over the most pieces that one move carries.
    Hamming,
    /// For a rectangle of tiles: Manhattan, plus two for each tile that must leave its line to let others by.
    LinearConflict,
    /// Pattern databases from the start: tables of the exact needs of a few pieces each.
    Pdb,
}

impl Algorithm {
    #[doc(hidden)]
    pub const NAMES: [(&str, Self); 6] = [
        ("auto", Self::Auto),
        ("a-star", Self::AStar),
        ("ida-star", Self::IdaStar),
        ("uniform", Self::Uniform),
        ("greedy", Self::Greedy),
        ("weighted-a-star", Self::WeightedAStar),
    ];

    #[doc(hidden)]
    pub fn is_exact(self) -> bool {
        !matches!(self, Self::Greedy | Self::WeightedAStar)
    }
}

impl Heuristic {
    #[doc(hidden)]
    pub const NAMES: [(&str, Self); 5] = [
        ("auto", Self::Auto),
        ("manhattan", Self::Manhattan),
        ("hamming", Self::Hamming),
        ("linear-conflict", Self::LinearConflict),
        ("pdb", Self::Pdb),
    ];
}

/// How a `Solver` goes about it. Start from the default, and set what you need.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct SolveOptions {
    /// The search.
    pub algorithm: Algorithm,
    /// What guides the search.
    pub heuristic: Heuristic,
    /// For [`Algorithm::WeightedAStar`]: from 1 to 100. The default is 2.
    pub weight: Option<f64>,
    /// Whether every board gets the same pattern databases, however much work it is.
    #[doc(hidden)]
    pub fixes_tables: bool,
    /// Settle for a short solution, soon. With a time limit, improve it until the time is up.
    pub quick: bool,
    /// Settle for the first solution of at most so many moves, or prove that there is none.
    pub at_most: Option<usize>,
    /// When solutions are listed, also those that are up to so many moves longer than the shortest.
    pub slack: Option<usize>,
    /// The names of moves whose powers cost nothing before the first counted move and after the last.
    pub free: Vec<String>,
    /// Give each board of the solution with its estimate.
    pub trace: bool,
    /// About how many boards will be asked about. For many, large tables pay sooner.
    pub expected_boards: usize,
}

/// What it took to answer. It can differ with the threads, the tables in the cache and the release.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Work {
    /// The method that had the last word, for people to read.
    pub method: String,
    /// The boards whose moves were tried.
    pub nodes_expanded: u64,
    /// The most boards in memory at once, pattern databases aside.
    pub most_nodes_held: u64,
}

impl Work {
    pub(crate) fn add(&mut self, expanded: u64, held: u64) {
        self.nodes_expanded += expanded;
        self.most_nodes_held = self.most_nodes_held.max(held);
    }
}
