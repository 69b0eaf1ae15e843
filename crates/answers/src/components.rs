//! How all the arrangements of a puzzle's pieces fall apart.

use engine::Limits;
use engine::machine::Budget;
use engine::search::Problem;
use engine::structure::{Allowance, Family, Pieces};
use num_bigint::BigUint;
use rules::Metric;
use serde::Serialize;
use task::{Error, ErrorKind, Piece, Rearranging, Result, Setting};

use crate::Puzzle;
use crate::decimal::{as_decimal, as_some_decimal};
use crate::roots::model_board;

/// The work that may go into counting the boards that reach the goal. It is only ever much with identical pieces.
const MOST_FOR_REACHABLE: f64 = 5e9;
const MOST_GOAL_CELLS: usize = 4_000_000;

/// The answer of [`Puzzle::components`].
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Components {
    /// Every arrangement of each set's pieces, in every orientation.
    #[serde(serialize_with = "as_decimal")]
    pub configurations: BigUint,
    /// Those that can reach the goal. `None` if that is too much work.
    #[serde(skip_serializing_if = "Option::is_none", serialize_with = "as_some_decimal")]
    pub reachable: Option<BigUint>,
    /// Those that reach no other. `None` when stopped.
    #[serde(skip_serializing_if = "Option::is_none", serialize_with = "as_some_decimal")]
    pub isolated: Option<BigUint>,
    /// The components of more than one board, the largest first. `None` when stopped.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub components: Option<Vec<ComponentSize>>,
    /// What the moves can do to the pieces of the goal, with the holes coming back to where they were.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub group: Option<Group>,
    /// Why some of this is missing.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stopped: Option<String>,
}

/// The components of one size.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct ComponentSize {
    /// The boards in each.
    #[serde(serialize_with = "as_decimal")]
    pub size: BigUint,
    /// How many there are.
    #[serde(serialize_with = "as_decimal")]
    pub count: BigUint,
}

/// A group of rearrangements, which tells identical pieces apart.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Group {
    /// The number of rearrangements.
    #[serde(serialize_with = "as_decimal")]
    pub order: BigUint,
    /// `trivial`, or a product like `S5 × A4` of symmetric, alternating and cyclic (`C3`) groups and Wilson's `PGL(2,5)`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
}

impl Puzzle {
    /// Counts the sets of boards that can reach each other, by group theory wherever that is enough.
    ///
    /// At a limit it gives what it has, and says so in [`Components::stopped`]. It is an error
    /// to ask this of a puzzle with no group, such as a peg game.
    ///
    /// ```
    /// use movespace::{Limits, Puzzle};
    ///
    /// let components = Puzzle::load("tiles:4x4")?.components(&Limits::default())?;
    /// assert_eq!(components.reachable, Some(10_461_394_944_000u64.into()));
    /// assert_eq!(components.group.unwrap().name.unwrap(), "A15");
    /// # Ok::<(), movespace::Error>(())
    /// ```
    pub fn components(&self, limits: &Limits) -> Result<Components> {
        self.check_one_goal()?;
        let (budget, model) = (Budget::new(limits), model_board(self)?);
        let statement = self.clone().with_metric(Metric::Single)?.statement(&model.legend)?;
        let task =
            statement.single.rearranging().filter(|_| !statement.is_solitaire && self.goal.is_made_of(&model.cells));
        let task = task.ok_or_else(|| {
            let message = match statement.single.is_reversible() && !statement.is_solitaire {
                true => "components are only worked out for permutation puzzles and sliding tiles",
                false => "some moves cannot be undone, so the boards do not fall into components",
            };
            Error::input(message)
                .with_advice("a census with {} counts the boards that can reach the goal", [Setting::Winning])
        })?;
        let pieces = Pieces { task: &task, legend: &model.legend, board: &model.cells };
        let configurations = pieces.configurations();
        let mut answer = Components {
            configurations,
            reachable: None,
            isolated: None,
            components: None,
            group: None,
            stopped: None,
        };
        // Whether a board can reach the goal does not depend on which is which of the pieces that it leaves open.
        let (legend, merged) = (model.legend.with_unnamed(), Problem::merged(&statement, &model.cells));
        let simpler = Pieces { task: &task.with_legend(&legend), legend: &legend, board: &merged };
        let goals = self.goal.boards(&merged, &legend, (MOST_GOAL_CELLS / merged.len()).max(1));
        let reached = goals
            .ok_or_else(|| Error::limit("too many boards fit this goal to tell which can reach it"))
            .and_then(|goals| answer.reach(simpler.task, &goals, &budget));
        answer.reachable = answer.reachable.map(|boards| boards * &answer.configurations / simpler.configurations());
        let sizes = match &answer.reachable {
            Some(all) if *all == answer.configurations && self.goal().is_some() => {
                Ok([(all.clone(), 1u8.into())].into())
            }
            _ => pieces.components(&mut Allowance::new(f64::INFINITY, &budget)),
        };
        let listed = sizes.map(|mut sizes| {
            answer.isolated = Some(sizes.remove(&1u8.into()).unwrap_or_default());
            answer.components =
                Some(sizes.into_iter().rev().map(|(size, count)| ComponentSize { size, count }).collect());
        });
        match listed.and(reached) {
            Err(error) if error.kind() == ErrorKind::Limit => {
                answer.stopped = Some(error.on_one_line());
            }
            other => other?,
        }
        Ok(answer)
    }
}

impl Components {
    /// Fills in `group` and `reachable`. Of goals that reach each other, only the first counts.
    fn reach(&mut self, task: &Rearranging, goals: &[Vec<Piece>], budget: &Budget) -> Result<()> {
        let (mut families, mut reachable) = (Vec::<(Family, Vec<Vec<Piece>>)>::new(), BigUint::default());
        let (twists, allowance) = (&task.twists_by_kind, &mut Allowance::new(MOST_FOR_REACHABLE, budget));
        'goals: for goal in goals {
            let known = families
                .iter()
                .enumerate()
                .find_map(|(index, (family, _))| Some((index, family.bring_home(task, goal)?)));
            let (index, home) = known.unwrap_or_else(|| (families.len(), goal.clone()));
            if index == families.len() {
                let family = Family::new(task, goal, &mut Allowance::new(f64::INFINITY, budget))?;
                self.group.get_or_insert_with(|| Group { order: family.group.order(), name: family.group.name() });
                families.push((family, Vec::new()));
            }
            let (family, counted) = &mut families[index];
            for other in counted.iter() {
                if family.group.obstacle(&home, other, twists, allowance)?.is_none() {
                    continue 'goals;
                }
            }
            reachable += family.placements() * family.group.reach(&home, twists, allowance)?;
            counted.push(home);
        }
        self.reachable = Some(reachable);
        Ok(())
    }
}
