//! The `play` and `publish` commands.

use std::path::{Path, PathBuf};

use clap::Args;
use present::play::{SOURCES, Site};
use rules::read_file;
use serde_json::json;

use super::assets::{ASSETS, SITE};
use super::exit::Exit;
use super::files::{make_folder, save};
use super::inputs::{Puzzles, named_pack};
use super::options::Whole;
use super::output::{Done, Output, note};
use super::server::Server;
use super::watch::Watch;
use crate::{Error, Pack, Result};

/// Empty unless this was built with the feature `publish`, or after `web/build-engine`.
const BUILT_ENGINE: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/engine.wasm"));
/// `packs/make` writes them.
const BUILT_IN_PACKS: [&str; 13] = [
    include_str!("../../packs/tactile.toml"),
    include_str!("../../packs/twisty.toml"),
    include_str!("../../packs/beads.toml"),
    include_str!("../../packs/tiles.toml"),
    include_str!("../../packs/hexagons.toml"),
    include_str!("../../packs/pegs.toml"),
    include_str!("../../packs/klotski.toml"),
    include_str!("../../packs/rush-hour.toml"),
    include_str!("../../packs/hanoi.toml"),
    include_str!("../../packs/sorting.toml"),
    include_str!("../../packs/sokoban.toml"),
    include_str!("../../packs/ice.toml"),
    include_str!("../../packs/lights-out.toml"),
];

const ENGINE: &str = "engine.wasm";
const HOW_TO_BUILD: &str = "install movespace again with `--features publish`; or run `web/build-engine` in this \
                            version's source folder, and pass `--engine web/built/engine.wasm`";

#[derive(Args)]
#[command(mut_arg("puzzle", |puzzle| puzzle.required(false).default_value("").hide_default_value(true)
    .value_name("PUZZLE-or-PACK").help("A puzzle or a pack of levels [default: the built-in packs]")))]
struct Offered {
    #[command(flatten)]
    whole: Whole,
}

#[derive(Args)]
pub(super) struct Play {
    /// The port on 127.0.0.1; 0 takes any that is free [default: 7357, or the next that is free]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// Print the address, and open no browser
    #[arg(long)]
    no_open: bool,
    #[command(flatten)]
    offered: Offered,
}

#[derive(Args)]
pub(super) struct Publish {
    /// The folder to write: a new one, or one that was published to before
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
    /// The engine that web/build-engine made, if this movespace was built without it
    #[arg(long, value_name = "FILE")]
    engine: Option<PathBuf>,
    #[command(flatten)]
    offered: Offered,
}

impl Offered {
    fn site(&self, watch: &Watch) -> Result<Site> {
        let options = &self.whole.puzzle;
        let pack = match named_pack(options, watch)? {
            Some(pack) => pack,
            None if options.puzzle.is_empty() && options.changes_anything() => {
                return Err(Error::input("the built-in packs cannot be changed").with_help("name a puzzle"));
            }
            None if options.puzzle.is_empty() => {
                return Site::of(&BUILT_IN_PACKS.map(Pack::trusted).into_iter().collect::<Result<Vec<_>>>()?);
            }
            None => Site::pack_for(&*Puzzles::whole(options)?, &watch.limits, note)?,
        };
        Site::of(&[pack])
    }
}

pub(super) fn play(arguments: &Play, output: &mut Output) -> Done<Exit> {
    let watch = Watch::new(&arguments.offered.whole.resources)?;
    let site = json!(arguments.offered.site(&watch)?).to_string();
    let server = Server::bind(arguments.port, site, &watch.limits)?;
    let address = format!("http://127.0.0.1:{}/", server.port());
    match output.is_json {
        true => output.json(&json!({ "url": address }))?,
        false => output.line(format_args!("Playing at {address}  (Ctrl-C stops)"))?,
    }
    output.flush()?;
    if !arguments.no_open && open::that_detached(&address).is_err() {
        note("no browser could be opened, so go to that address yourself");
    }
    Ok(server.run().map(|()| Exit::Answered)?)
}

fn engine(file: Option<&Path>) -> Result<Vec<u8>> {
    let unreadable =
        |file: &Path, why| Error::input(format!("cannot read {}: {why}", file.display())).with_help(HOW_TO_BUILD);
    let module = match file {
        Some(file) if !file.is_file() => return Err(unreadable(file, "it is not a file".into())),
        Some(file) => std::fs::read(file).map_err(|error| unreadable(file, error.to_string()))?,
        None => BUILT_ENGINE.to_vec(),
    };
    let message = match module.windows(SOURCES.len()).any(|part| part == SOURCES.as_bytes()) {
        true if module.starts_with(b"\0asm") => return Ok(module),
        _ if module.is_empty() => "this movespace was built without the WebAssembly engine that a published site needs",
        _ => "the WebAssembly engine was not built from the same sources as this movespace",
    };
    Err(Error::input(message).with_help(HOW_TO_BUILD))
}

pub(super) fn publish(arguments: &Publish, output: &mut Output) -> Done<Exit> {
    let (folder, module) = (&arguments.output, engine(arguments.engine.as_deref())?);
    let names = || ASSETS.iter().map(|asset| asset.name).chain([SITE, ENGINE]);
    // Only an earlier site is ever replaced. Other files, such as a CNAME, stay as they are.
    let is_ours = read_file(&folder.join(SITE)).is_ok_and(|text| text.contains("\"sources\":\"sources-"));
    let taken = names().map(|name| folder.join(name)).find(|file| !is_ours && file.exists());
    if let Some(file) = taken.or_else(|| folder.is_file().then(|| folder.clone())) {
        return Err(Error::input(format!("{} exists, and is not part of a published site", file.display()))
            .with_help("name a new folder")
            .into());
    }
    let mut site = arguments.offered.site(&Watch::new(&arguments.offered.whole.resources)?)?;
    site.engine = Some(ENGINE);
    make_folder(folder)?;
    save(&folder.join(SITE), json!(site).to_string(), true)?;
    save(&folder.join(ENGINE), module, true)?;
    ASSETS.iter().try_for_each(|asset| save(&folder.join(asset.name), asset.text, true))?;
    match output.is_json {
        true => output.json(&json!({ "folder": folder.to_string_lossy(), "files": names().collect::<Vec<_>>() }))?,
        false => output.line(format_args!(
            "Wrote the site to {}. Put that folder on any web host; a browser will not run it straight from the disk.",
            folder.display()
        ))?,
    }
    Ok(Exit::Answered)
}
