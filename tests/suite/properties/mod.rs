//! Seeded property tests: on random puzzles, every fast path agrees with the plain rules.
//!
//! `MOVESPACE_TEST_ROUNDS=20 cargo test --release properties` tries twenty times as many.

mod census;
mod choices;
mod design;
mod disk;
mod formats;
mod guided;
mod play;
mod puzzles;
mod ratings;
mod reasons;
mod reference;
mod solve;
mod structure;
mod symmetry;
mod tasks;

use std::cell::Cell;

use engine::machine::{Instructions, StoreChoice, Tuning};
use fastrand::Rng;
use movespace::{Limits, Puzzle};

thread_local! {
    static SKIPPED: Cell<u64> = const { Cell::new(0) };
}

/// Passes over a case that is too large for the plain search, or that the property says nothing of.
fn skip() {
    SKIPPED.set(SKIPPED.get() + 1);
}

/// Runs `check` on `count` puzzles from `make`. A failure prints the seed and the puzzle file.
fn for_puzzles(count: u64, make: impl Fn(&mut Rng) -> String, check: impl FnMut(&Puzzle, &mut Rng)) {
    let read = |rng: &mut Rng| {
        let text = make(rng);
        (Puzzle::from_toml(&text).unwrap_or_else(|error| panic!("{error}\n{text}")), text)
    };
    for_cases(count, read, check);
}

/// `make` also describes each puzzle. At least a third of them must be checked with no `skip`.
fn for_cases(count: u64, make: impl Fn(&mut Rng) -> (Puzzle, String), mut check: impl FnMut(&Puzzle, &mut Rng)) {
    struct Blame<'a>(u64, &'a str);
    impl Drop for Blame<'_> {
        fn drop(&mut self) {
            if std::thread::panicking() {
                eprintln!("seed {}:\n{}", self.0, self.1);
            }
        }
    }
    let count = count * std::env::var("MOVESPACE_TEST_ROUNDS").map_or(1, |rounds| rounds.parse::<u64>().unwrap());
    let mut checked = 0;
    for seed in 0..count {
        let mut rng = Rng::with_seed(seed);
        let ((puzzle, text), skipped) = (make(&mut rng), SKIPPED.get());
        let _blame = Blame(seed, &text);
        check(&puzzle, &mut rng);
        checked += u64::from(SKIPPED.get() == skipped);
    }
    assert!(checked * 3 >= count, "only {checked} of {count} cases were checked");
}

/// Limits that send one job down many paths: each store with each instruction set, and at random
/// the layout, the number of threads, symmetry and the size of work items.
fn ways(rng: &mut Rng) -> Vec<(Limits, String)> {
    let mut ways = vec![(Limits::default().memory(1 << 30), "the default".to_owned())];
    for instructions in Instructions::available() {
        for store in [StoreChoice::Sparse, StoreChoice::Dense(rng.usize(..)), StoreChoice::Dense(rng.usize(..))] {
            let tuning = Tuning { instructions: Some(instructions), store: Some(store), acts_large: rng.u8(..3) == 0 };
            let limits = Limits { tuning, ..Limits::default() }
                .memory(1 << 30)
                .threads(rng.usize(1..=3))
                .symmetry(rng.u8(..4) > 0);
            let description = format!("{limits:?} {tuning:?}");
            ways.push((limits, description));
        }
    }
    ways
}
