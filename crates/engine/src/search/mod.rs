//! Solutions: by sweeps, by heuristic search, or quickly.
//!
//! Sweeps end in a [`Route`], which knows the boards that lie on a shortest solution. Moves are then
//! chosen from it by the plain rules, in move order. IDA* finds the first in that order too, so the answer does
//! not depend on the method. The beam for pegs is the exception: it knows only some of those boards, but always
//! the same ones.

mod beam;
mod breadth_first;
mod commuting;
mod dead_ends;
mod evidence;
mod exhaustive;
mod greedy;
mod guided;
mod meeting;
mod method;
mod options;
mod outlook;
mod outward;
mod pagodas;
mod pegs;
mod phases;
mod planner;
mod problem;
mod quick;
mod route;
mod solution_dag;
mod theory;

pub use evidence::{Evidence, Fault, Freedom, Obstruction, Stranding};
pub use exhaustive::symmetries_for_speed;
pub use guided::Guided;
pub use meeting::Meeting;
pub use method::{Attempt, Closest, Method, Miss, Share, Shortest, Standing, Strength};
pub use options::{Algorithm, Heuristic, SolveOptions, Work};
pub use outlook::{Outlook, Ways};
pub use pegs::PegSearch;
pub use planner::{Doubt, Found, Planner};
pub use problem::{Problem, distances};
pub use quick::Quick;
pub use route::{Route, Walk};
pub use theory::Theory;

use method::EXHAUSTED;
