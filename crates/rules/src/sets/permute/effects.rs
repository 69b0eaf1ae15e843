//! What an algorithm does to the board, and the moves that are defined by one.

use std::cell::{Cell, RefCell};
use std::collections::BTreeSet;

use task::words::{grouped, quoted};
use task::{Error, Result, Transform};

use super::algorithm::{Meaning, evaluate};
use super::generator::{Generator, Role};

/// The most moves as written, times what each costs. That is a few seconds.
const MOST_WORK: usize = 2_000_000_000;

/// What `text` does, and what the rotations in it do by themselves.
pub(super) fn effect(text: &str, generators: &[Generator], twists: &[u8]) -> Result<[Transform; 2]> {
    let rehearsal = Rehearsal::new(generators, twists);
    evaluate(text, generators, &rehearsal)?;
    let part = |only_rotates| evaluate(text, generators, &Effect { generators, twists, only_rotates });
    let rotates = rehearsal.used.take().into_iter().any(|index| rotation_in(&generators[index]).is_some());
    Ok([part(false)?, if rotates { part(true)? } else { Transform::identity(twists.len()) }])
}

/// A move that is in play is made with the puzzle held still, however it is defined.
pub(super) fn rotation_in(generator: &Generator) -> Option<&Transform> {
    match generator.role {
        Role::Rotation => Some(&generator.transform),
        Role::Helper => generator.rotation.as_ref(),
        Role::TwoWay | Role::OneWay => None,
    }
}

/// Works out the moves that are defined by a sequence, which may use each other in any order.
/// On failure, gives the index of the generator at fault.
pub(super) fn derive_sequences(generators: &mut [Generator], twists: &[u8]) -> Result<(), (usize, Error)> {
    let rehearsal = Rehearsal::new(generators, twists);
    let mut awaited = Vec::new();
    for (index, generator) in generators.iter().enumerate() {
        let text = generator.sequence.as_deref().unwrap_or_default();
        evaluate(text, generators, &rehearsal).map_err(|error| (index, error))?;
        awaited.push(rehearsal.used.take());
    }
    let mut ready: Vec<usize> = (0..generators.len()).filter(|&index| awaited[index].is_empty()).collect();
    while let Some(index) = ready.pop() {
        if let Some(text) = &generators[index].sequence {
            let [transform, rotation] = effect(text, generators, twists).map_err(|error| (index, error))?;
            generators[index].rotation = Some(rotation).filter(|it| *it != Transform::identity(twists.len()));
            generators[index].transform = transform;
        }
        ready.extend((0..awaited.len()).filter(|&other| awaited[other].remove(&index) && awaited[other].is_empty()));
    }
    let Some(stuck) = awaited.iter().position(|others| !others.is_empty()) else { return Ok(()) };
    // That one may only depend on a circle. So many steps further, the walk is on it.
    let index = awaited.iter().fold(stuck, |index, _| awaited[index].first().copied().unwrap_or(index));
    let error = Error::input(format!("{} is defined in a circle", quoted(&generators[index].name)));
    Err((index, error.with_help("a sequence must come down to moves that are given by their cells").at(0..0)))
}

struct Effect<'a> {
    generators: &'a [Generator],
    twists: &'a [u8],
    only_rotates: bool,
}

impl Meaning for Effect<'_> {
    type Value = Transform;

    fn nothing(&self) -> Transform {
        Transform::identity(self.twists.len())
    }

    fn generator(&self, index: usize) -> Result<Transform> {
        let generator = &self.generators[index];
        let part = if self.only_rotates { rotation_in(generator) } else { Some(&generator.transform) };
        Ok(part.cloned().unwrap_or_else(|| self.nothing()))
    }

    fn product(&self, first: Transform, second: &Transform) -> Result<Transform> {
        Ok(first.then(second, self.twists))
    }

    fn power(&self, value: &Transform, exponent: i64) -> Result<Transform> {
        Ok(if exponent == 1 { value.clone() } else { value.power(exponent, self.twists) })
    }
}

/// Goes through algorithms without moving a piece, to learn what they use and whether they are too much work.
struct Rehearsal {
    products: Cell<usize>,
    most_products: usize,
    used: RefCell<BTreeSet<usize>>,
}

impl Rehearsal {
    fn new(generators: &[Generator], twists: &[u8]) -> Self {
        // A move is looked up among the names, and then carried out on every cell.
        let most_products = MOST_WORK / (twists.len() + generators.len()).max(200);
        Self { products: 0.into(), most_products, used: RefCell::default() }
    }

    fn count(&self, products: usize) -> Result<()> {
        self.products.set(self.products.get() + products);
        if self.products.get() <= self.most_products {
            return Ok(());
        }
        Err(Error::input("too many moves are written out for a board of this size")
            .with_help(format!("the limit is about {}; write repeats like (R U)1000", grouped(self.most_products))))
    }
}

impl Meaning for Rehearsal {
    type Value = ();

    fn nothing(&self) {}

    fn generator(&self, index: usize) -> Result<()> {
        self.used.borrow_mut().insert(index);
        Ok(())
    }

    fn product(&self, (): (), (): &()) -> Result<()> {
        self.count(1)
    }

    fn power(&self, (): &(), exponent: i64) -> Result<()> {
        self.count(2 * exponent.unsigned_abs().max(1).ilog2() as usize)
    }
}
