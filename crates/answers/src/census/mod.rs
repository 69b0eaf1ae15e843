//! The census: how many boards there are at each distance.

mod dense;
mod diameter;
mod needs;
mod run;
mod sample;
mod saved;
mod verify;

use std::path::PathBuf;

use engine::Limits;
use engine::machine::{Budget, Team};
use num_bigint::BigUint;
use run::Run;
use serde::Serialize;
use task::{Board, ErrorKind, Result};

use crate::Puzzle;
use crate::decimal::as_decimals;

/// What a census counts.
///
/// ```
/// let mut options = movespace::CensusOptions::default();
/// options.max_depth = Some(6);
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct CensusOptions {
    /// Count by moves from this board. Otherwise by moves to the goal; for pegs, blocks and stacks, from the start.
    pub from: Option<Board>,
    /// Count the same boards by the moves that they still need, and leave out those that cannot be solved.
    pub to_goal: bool,
    /// Stop after this depth.
    pub max_depth: Option<usize>,
    /// Also count the shortest move sequences.
    pub paths: bool,
    /// Count classes of symmetric boards, not boards.
    pub up_to_symmetry: bool,
    /// Keep only the boards that can still reach the goal.
    pub winning: bool,
    /// Also find the greatest distance between any two of the boards.
    pub diameter: bool,
    /// Count again, by a method that shares no kernel with the first. It fails if they differ.
    pub verify: bool,
    /// How many of the hardest boards to give. The default is 5.
    pub hardest: usize,
    /// Keep the levels in this folder. The census may then be larger than memory, and goes on where an earlier
    /// one in the folder stopped. With `paths` it is not used.
    pub work_dir: Option<PathBuf>,
    #[doc(hidden)]
    pub team: Team,
}

impl Default for CensusOptions {
    fn default() -> Self {
        Self {
            from: None,
            to_goal: false,
            max_depth: None,
            paths: false,
            up_to_symmetry: false,
            winning: false,
            diameter: false,
            verify: false,
            hardest: 5,
            work_dir: None,
            team: Team::default(),
        }
    }
}

/// The answer of [`Puzzle::census`].
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Census {
    /// The number of boards.
    pub states: u64,
    /// The greatest depth in the table.
    pub max_depth: usize,
    /// Whether the table has every board. If not, each depth that it has is still exact.
    pub complete: bool,
    /// The number of boards at each depth.
    pub depths: Vec<u64>,
    /// With `to_goal`, in a complete table: the boards that can be reached, but not solved.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub dead: Option<u64>,
    /// With `paths`, by depth: the pairs of a board and a last move that end a shortest sequence.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub minimal_trees: Option<Vec<u64>>,
    /// With `paths`, by depth: the shortest move sequences.
    #[serde(skip_serializing_if = "Option::is_none", serialize_with = "as_decimals")]
    pub shortest_sequences: Option<Vec<BigUint>>,
    /// With `diameter`: the greatest distance between any two of the boards.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub diameter: Option<usize>,
    /// Some boards of the greatest depth.
    pub hardest: Vec<Board>,
    /// A shortest way from the first of those to the goal, or from the board counted from to one of that depth.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub path: Option<SamplePath>,
    /// The limit that cut the census short, if one did.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stopped: Option<String>,
    /// With `verify`: whether a second count agreed. False if a limit stopped it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub verified: Option<bool>,
    /// The version of movespace.
    pub version: &'static str,
    /// The same for any two censuses that count the same moves from the same boards.
    pub fingerprint: String,
    /// How it was worked out, for people.
    #[serde(serialize_with = "as_store")]
    pub method: String,
}

/// Without what depends on the machine.
fn as_store<S: serde::Serializer>(method: &str, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(method.split(',').next().unwrap_or_default())
}

impl Census {
    pub(super) fn empty() -> Self {
        Self {
            states: 0,
            max_depth: 0,
            complete: false,
            depths: Vec::new(),
            dead: None,
            minimal_trees: None,
            shortest_sequences: None,
            diameter: None,
            hardest: Vec::new(),
            path: None,
            stopped: None,
            verified: None,
            version: env!("CARGO_PKG_VERSION"),
            fingerprint: String::new(),
            method: String::new(),
        }
    }
}

/// A board and some moves from it.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct SamplePath {
    /// Where the moves begin.
    pub board: Board,
    /// Single steps.
    pub moves: Vec<String>,
}

impl Puzzle {
    /// Counts the boards at each distance.
    ///
    /// A census that plainly cannot fit is refused with an error of kind
    /// [`Limit`](ErrorKind::Limit). One that reaches a limit on the way gives the depths
    /// that it finished, and says so in [`Census::stopped`].
    ///
    /// ```
    /// use movespace::{CensusOptions, Limits, Puzzle};
    ///
    /// let census = Puzzle::load("tactile")?.census(&CensusOptions::default(), &Limits::default())?;
    /// assert_eq!((census.states, census.max_depth), (756_756, 14));
    /// # Ok::<(), movespace::Error>(())
    /// ```
    pub fn census(&self, options: &CensusOptions, limits: &Limits) -> Result<Census> {
        // Ranks must make the same choices, so each works within the least that any has.
        let mut budget = Budget::new(limits);
        budget.memory = options.team.least(budget.memory);
        budget.threads = options.team.least(budget.threads as u64) as usize;
        options.verify.then(|| verify::check_options(options)).transpose()?;
        let mut census = self.census_within(options, &budget)?;
        if options.verify && census.stopped.is_none() {
            match verify::verify(self, &census, options, limits) {
                Err(error) if error.kind() == ErrorKind::Limit => census.stopped = Some(error.message().to_owned()),
                ending => ending?,
            }
        }
        census.verified = options.verify.then_some(census.stopped.is_none());
        Ok(census)
    }

    pub(crate) fn census_within(&self, options: &CensusOptions, budget: &Budget) -> Result<Census> {
        if options.winning || options.up_to_symmetry {
            self.check_one_goal()?;
        }
        let mut run = Run::new(self, options, budget)?;
        let mut census = run.finish()?;
        if options.diameter && options.team.leads() && census.complete && census.states > 0 {
            match diameter::diameter(&run.puzzle, &run.model, &run.roots, (census.max_depth, census.states), budget) {
                Err(error) if error.kind() == ErrorKind::Limit => census.stopped = Some(error.message().to_owned()),
                diameter => census.diameter = Some(diameter?),
            }
        }
        Ok(census)
    }
}
