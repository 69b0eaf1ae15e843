//! The session layer against the plain rules.

use std::collections::BTreeSet;

use movespace::Metric;
use movespace::Rules;
use present::play::{Position, Progress, Scene, Unfinished};

use super::solve::random_board;
use super::{for_puzzles, puzzles};

#[test]
fn games_follow_the_plain_rules() {
    for_puzzles(150, puzzles::any, |puzzle, rng| {
        let start = random_board(puzzle, rng);
        let (controls, mut steps) = (Scene::new(puzzle, &start.legend).controls, Vec::new());
        let places: Vec<_> = controls.iter().filter_map(|control| control.at).collect();
        assert!(rules::pairs(places.len()).all(|[a, b]| task::distance(places[a], places[b]) > 0.39));
        for _ in 0..12 {
            let position = Position::new(puzzle, start.clone(), &steps).unwrap();
            let replay = puzzle.replay(&start, &puzzle.step_names(&steps).join(" ")).unwrap();
            // A move of several steps that ends where it began is no move.
            let mut counted: Vec<usize> = Vec::new();
            for &step in &steps {
                counted.push(step);
                let first = counted.len() - puzzle.group_steps(&counted).last().unwrap().len();
                let is_idle = puzzle.after(&start, &counted[..first]) == puzzle.after(&start, &counted);
                counted.truncate(if is_idle && puzzle.metric != Metric::Single { first } else { counted.len() });
            }
            assert_eq!(
                (&position.board, position.length),
                (&replay.boards[steps.len()], puzzle.group_steps(&counted).count())
            );
            assert_eq!(position.solved, replay.solved);
            for (standing, piece) in position.pieces.iter().zip(&position.board.cells) {
                assert_eq!(standing.as_ref().map_or(0, |standing| start.cells[standing.id].kind), piece.kind);
            }
            let turns: Vec<Vec<usize>> = position.offers.into_iter().map(|offer| offer.steps).collect();
            assert!(controls.iter().all(|control| turns.contains(&vec![control.step])));
            let is_legal = |&step: &usize| puzzle.operators()[step].is_legal(&position.board.cells);
            let singles: BTreeSet<usize> = turns.iter().filter(|turn| turn.len() == 1).map(|turn| turn[0]).collect();
            assert_eq!(singles, (0..puzzle.steps.len()).filter(is_legal).collect());
            if let Some(step) = (0..=puzzle.steps.len()).find(|step| !singles.contains(step)) {
                assert!(Position::new(puzzle, position.board, &[step]).is_err());
            }
            assert!(puzzle.rules() == Rules::Slide || turns.len() == singles.len());
            steps.extend(rng.choice(turns).unwrap_or_default());
        }
    });
}

#[test]
fn a_code_gives_back_what_went_in_and_no_damage_passes() {
    let rng = &mut fastrand::Rng::with_seed(1);
    for _ in 0..200 {
        let mut progress = Progress { still: rng.bool(), last: "/é".repeat(rng.usize(..90)), ..Progress::default() };
        for _ in 0..rng.usize(..6) {
            let number = |rng: &mut fastrand::Rng| rng.u32(..) >> rng.u32(..32);
            let turns: Vec<Vec<u32>> =
                (0..rng.usize(..9)).map(|_| (0..rng.usize(1..4)).map(|_| number(rng)).collect()).collect();
            progress.solved.insert(rng.u32(..), number(rng));
            progress
                .games
                .insert(rng.u32(..), Unfinished { played: rng.u32(..=turns.len() as u32), turns, shown: rng.bool() });
        }
        let mut code = progress.to_code();
        assert_eq!(Progress::from_code(&format!(" {}\n{} ", &code[..9], &code[9..])).unwrap(), progress);
        assert_eq!(progress.clone().merged(Progress::default()).solved, progress.solved);
        let place = rng.usize(..code.len());
        code.replace_range(place..=place, if &code[place..=place] == "A" { "B" } else { "A" });
        assert!(Progress::from_code(&code).is_err(), "{code}");
    }
}
