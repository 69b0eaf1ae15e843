//! Counts the boards of a puzzle, and solves the hardest: `cargo run --release --example census -- tiles:3x3`

use movespace::{CensusOptions, Limits, Puzzle};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let puzzle = Puzzle::load(std::env::args().nth(1).as_deref().unwrap_or("tactile"))?;
    let limits = Limits::default().time(std::time::Duration::from_secs(60));
    let census = puzzle.census(&CensusOptions::default(), &limits)?;
    println!("{} boards, by depth {:?}", census.states, census.depths);

    // One solver for all the boards, since it keeps its tables.
    let mut solver = puzzle.solver(&limits);
    for board in &census.hardest {
        let solution = solver.solve(board)?;
        println!("{board}: {}", solution.moves.map(|moves| moves.join(" ")).or(solution.reason).unwrap_or_default());
    }
    Ok(())
}
