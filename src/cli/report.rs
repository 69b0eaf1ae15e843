//! The `report` command.

use std::path::PathBuf;

use clap::Args;
use present::report::Report;
use rules::read_file;
use task::words::counted;

use super::exit::Exit;
use super::files::{make_folder, save};
use super::inputs::{asked_pack, for_each_board};
use super::options::Question;
use super::output::{Done, Output, note};
use crate::Error;

#[derive(Args)]
pub(super) struct Arguments {
    /// The page to write [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Also save each drawing in this folder, which is new or empty
    #[arg(long, value_name = "DIR")]
    svg: Option<PathBuf>,
    #[command(flatten)]
    question: Question,
}

pub(super) fn run(arguments: &Arguments, output: &mut Output) -> Done<Exit> {
    if output.is_json || arguments.question.boards.is_some() {
        return Err(Error::input("a report is one page, for people")
            .with_help("leave out `--json` and `--boards`")
            .into());
    }
    // Only an earlier report is ever replaced, so that a slip of the hand costs nothing.
    let is_foreign = |file: &&PathBuf| file.is_file() && !read_file(file).is_ok_and(|text| Report::is_one(&text));
    if let Some(file) = arguments.output.as_ref().filter(is_foreign) {
        return Err(Error::input(format!("{} exists, and is not a report", file.display()))
            .with_help("choose another name")
            .into());
    }
    if let Some(folder) =
        arguments.svg.as_ref().filter(|folder| folder.read_dir().is_ok_and(|mut files| files.next().is_some()))
    {
        return Err(Error::input(format!("{} is not empty", folder.display()))
            .with_help("name a new folder for the drawings")
            .into());
    }
    let write = |report: Report, output: &mut Output| {
        match &arguments.output {
            Some(file) => save(file, &report.page, true).map(|()| note(&format!("wrote {}", file.display())))?,
            None => output.write(&report.page)?,
        }
        if let Some(folder) = &arguments.svg {
            make_folder(folder)?;
            report.drawings.iter().try_for_each(|(name, drawing)| save(&folder.join(name), drawing, false))?;
            note(&format!("wrote {} to {}", counted(report.drawings.len(), "drawing"), folder.display()));
        }
        Ok(Exit::Answered)
    };
    if let Some((pack, watch)) = asked_pack(&arguments.question)? {
        return write(watch.during(|| Report::of_pack(&pack, &watch.limits))?, output);
    }
    for_each_board(&arguments.question, output, |job, output| {
        write(job.watch.during(|| Report::new(job.puzzle, job.board, &job.watch.limits))?, output)
    })
}
