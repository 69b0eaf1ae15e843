//! The `cache` command.

use clap::{Args, Subcommand};
use console::style;
use engine::machine::Cache;
use serde_json::json;
use task::printable;
use task::words::{bytes, counted};

use super::exit::Exit;
use super::inputs::{Puzzles, start_of};
use super::options::Whole;
use super::output::{Done, Output, note};
use super::watch::{Watch, usual_cache};
use crate::{Error, Result};

#[derive(Args)]
pub(super) struct Arguments {
    #[command(subcommand)]
    action: Option<CacheAction>,
}

#[derive(Subcommand)]
enum CacheAction {
    /// Show the folder and its tables (the default)
    List,
    /// Build the largest tables for a puzzle that fit in memory
    Build(Box<Whole>),
    /// Remove every table
    Clear,
}

pub(super) fn run(arguments: &Arguments, output: &mut Output) -> Done<Exit> {
    let cache = usual_cache()?
        .ok_or_else(|| Error::input("this system has no cache folder").with_help("name one in MOVESPACE_CACHE"))?;
    match &arguments.action {
        Some(CacheAction::Build(arguments)) => build(arguments, &cache)?,
        Some(CacheAction::Clear) => {
            let entries = cache.entries().map_err(|error| failure(&cache, &error))?;
            entries.iter().try_for_each(|entry| entry.remove()).map_err(|error| failure(&cache, &error))?;
            let freed: u64 = entries.iter().map(|entry| entry.bytes).sum();
            note(&format!("removed {}, {}", counted(entries.len(), "file"), bytes(freed as f64)));
        }
        Some(CacheAction::List) | None => {}
    }
    list(&cache, output).map(|()| Exit::Answered)
}

fn failure(cache: &Cache, error: &std::io::Error) -> Error {
    Error::system(format!("cannot use {}: {error}", cache.folder.display()))
        .with_help("name another folder in MOVESPACE_CACHE")
}

fn build(arguments: &Whole, cache: &Cache) -> Result<()> {
    let (puzzle, watch) = (Puzzles::whole(&arguments.puzzle)?, Watch::new(&arguments.resources)?);
    if puzzle.single_task(&puzzle.legend).rearranging().is_none() {
        return Err(
            Error::input("this puzzle's searches use no tables").with_help("`solve` and `count` need nothing built")
        );
    }
    let board = puzzle.goal().map_or_else(|| start_of(&puzzle).cloned(), Ok)?;
    // Better to learn now than after minutes of work.
    std::fs::create_dir_all(&cache.folder)
        .and_then(|()| tempfile::tempfile_in(&cache.folder))
        .map_err(|error| failure(cache, &error))?;
    let built = watch.during(|| puzzle.solver(&watch.limits).build_tables(&board))?;
    note(&built.map_or("no table suits this puzzle and this much memory".into(), |tables| format!("ready: {tables}")));
    Ok(())
}

fn list(cache: &Cache, output: &mut Output) -> Done {
    let entries = cache.entries().map_err(|error| failure(cache, &error))?;
    let (folder, all) = (cache.folder.to_string_lossy(), entries.iter().map(|entry| entry.bytes).sum::<u64>());
    let names = entries.iter().map(|entry| (entry, entry.path.file_name().unwrap_or_default().to_string_lossy()));
    if output.is_json {
        let tables: Vec<_> =
            names.map(|(entry, file)| json!({ "file": file, "bytes": entry.bytes, "title": entry.title() })).collect();
        return output
            .json(&json!({ "folder": folder, "bytes": all, "most_bytes": cache.most_bytes, "tables": tables }));
    }
    let (count, all, most) = (counted(entries.len(), "table"), bytes(all as f64), bytes(cache.most_bytes as f64));
    output.line(style(format!("{}: {count}, {all} of at most {most}", printable(folder.chars()))).bold())?;
    for (entry, file) in names {
        let title = entry.title().unwrap_or_else(|| "unfinished, damaged or from another release".into());
        output.line(printable(format!("  {:>5}  {file}  {title}", bytes(entry.bytes as f64)).chars()))?;
    }
    Ok(())
}
