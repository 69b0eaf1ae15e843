//! The `rate` command.

use console::style;
use present::report::describe_rating;
use serde_json::json;
use task::words::counted;

use super::exit::Exit;
use super::inputs::{asked_pack, for_each_board, start_of};
use super::options::Question;
use super::output::{Done, Output};
use super::solve::{Solvers, heading, verdict};
use super::tables::{Table, TableFormat};
use super::watch::Watch;
use crate::{Pack, SolveOptions};

fn rate_pack(pack: &Pack, watch: &Watch, output: &mut Output) -> Done<Exit> {
    let (mut table, mut exit) =
        (Table::new(TableFormat::Text, vec!["level", "difficulty", "remarks", "why"]), Exit::Answered);
    for level in watch.during(|| pack.rate(&watch.limits))? {
        let (rating, remarks) = (&level.rating, level.remarks());
        exit = exit.max(rating.outcome.into());
        let (difficulty, why) =
            (rating.difficulty.map(|it| format!("{it:.1}")), rating.why.as_ref().or(rating.reason.as_ref()));
        match output.is_json {
            true => output.json(&level),
            false => table.add(vec![json!(level.level), json!(difficulty), json!(remarks), json!(why)], output),
        }?;
    }
    table.flush(output).map(|()| exit)
}

pub(super) fn rate(question: &Question, output: &mut Output) -> Done<Exit> {
    if let Some((pack, watch)) = asked_pack(question)? {
        return rate_pack(&pack, &watch, output);
    }
    let mut solvers = Solvers::default();
    for_each_board(question, output, |job, output| {
        let (board, solver) =
            (job.board.map_or_else(|| start_of(job.puzzle), Ok)?, solvers.of(job, &SolveOptions::default())?);
        // A list has one line a board, with no room for the measures that take longest.
        let is_brief = job.number.is_some() && !output.is_json;
        let extras = answers::Extras { percentile: !is_brief, greedy: !is_brief };
        let rating = job.watch.during(|| solver.rate_with(board, extras))?;
        if output.is_json {
            return output.json(&rating).map(|()| rating.outcome.into());
        }
        if let Some((difficulty, why)) = rating.difficulty.zip(rating.why.as_ref()).filter(|_| is_brief) {
            return output
                .line(format_args!("{}difficulty {difficulty:.1}. {why}", heading(job)))
                .map(|()| Exit::Answered);
        }
        let headline = match (rating.length, rating.reason.as_deref()) {
            (Some(length), None) => format!("solved in {} at best", counted(length, "move")),
            (Some(length), Some(reason)) => {
                format!("solved in {} at best; some measures are missing: {reason}", counted(length, "move"))
            }
            (None, reason) => verdict(rating.outcome, reason, None),
        };
        output.line(style(heading(job) + &headline).bold())?;
        rating.why.iter().try_for_each(|why| output.line(format_args!("{why}\n")))?;
        let lines = describe_rating(job.puzzle, &rating);
        let width = lines.iter().map(|line| line.1.chars().count()).max().unwrap_or(0);
        for (measure, value, meaning) in lines {
            output.line(format_args!(
                "  {measure:<21}{}  {}",
                style(format!("{value:<width$}")).bold(),
                style(meaning).dim()
            ))?;
        }
        Ok(rating.outcome.into())
    })
}
