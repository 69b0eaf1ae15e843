//! Goals that are turned, and puzzles with several.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use task::{Error, Goal, Piece, Result, Transform};

use super::Definition;

/// For each kind that a goal names: the piece that an untwisted one stands for.
pub type Renaming = FxHashMap<u16, Piece>;

impl Definition {
    /// The same puzzle with its goals as `transform` leaves them.
    pub fn turned(&self, transform: &Transform) -> Self {
        let (before, twists) = (self.goal.pattern(self.cells()), self.legend.twists_by_kind());
        let landed = |(&source, &twist): (&u16, &u8)| Some(before[usize::from(source)]?.twisted(twist, &twists));
        let mut faces = self.faces.clone();
        if let Some(faces) = faces.as_mut().map(Arc::make_mut) {
            let colours = faces.turned(transform, &self.legend.twists_by_cell());
            faces.faces.iter_mut().zip(colours).for_each(|(face, colour)| face.shows = colour);
        }
        Self {
            goal: Goal::Pattern(transform.source.iter().zip(&transform.twist).map(landed).collect()),
            alternatives: self.alternatives.iter().map(|other| other.turned(transform)).collect(),
            faces,
            source: None,
            ..self.clone()
        }
    }

    /// How to call the pieces so that `other` becomes this puzzle's goal, if that can be done.
    pub fn renaming(&self, other: &Goal) -> Option<Renaming> {
        let (twists, mut renaming) = (self.legend.twists_by_kind(), Renaming::default());
        let mut pairs = other.pattern(self.cells()).into_iter().zip(self.goal.pattern(self.cells()));
        let is_renamed = pairs.all(|pair| match pair {
            (Some(old), Some(new)) => {
                let count = twists[usize::from(old.kind)];
                let name = new.twisted(count - old.twist, &twists);
                count == twists[usize::from(new.kind)] && *renaming.entry(old.kind).or_insert(name) == name
            }
            (old, new) => old == new,
        });
        is_renamed.then_some(renaming)
    }

    /// The same puzzle for each of its goals alone.
    pub fn each_goal(&self) -> &[Self] {
        if self.alternatives.is_empty() { std::slice::from_ref(self) } else { &self.alternatives }
    }

    /// The other ways to hold the solved puzzle that the moves in play may reach. As a rule there are none, since some
    /// piece stays put.
    pub fn other_holds(&self) -> Vec<&Transform> {
        let Some(faces) = self.faces.as_ref().filter(|faces| !faces.has_fixed()) else { return Vec::new() };
        let (fits, twists) = (faces.fitting(self), self.legend.twists_by_cell());
        faces.rotations.iter().skip(1).filter(|rotation| fits(&faces.after(rotation, &twists))).collect()
    }

    /// Refuses a question that has no meaning for several goals.
    pub fn check_one_goal(&self) -> Result<()> {
        if self.alternatives.is_empty() {
            return Ok(());
        }
        Err(Error::input("this question takes only one goal")
            .with_help("several serve to solve, count, check and replay, and for a census from whole boards"))
    }
}
