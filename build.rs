//! Takes in the WebAssembly engine if `web/build-engine` has made one, and notes which sources this build has,
//! so that an engine from others is never published.

use std::io::Result;
use std::path::{Path, PathBuf};
use std::{env, fs};

/// Nothing in these reaches the engine.
const LEFT_OUT: [&str; 4] = ["bridge.rs", "cli", "fuzzing", "properties"];

fn main() -> Result<()> {
    let mut hash = 0xcbf2_9ce4_8422_2325;
    for entry in sorted(Path::new("src"))?.iter().filter(|path| !LEFT_OUT.iter().any(|name| path.ends_with(name))) {
        println!("cargo::rerun-if-changed={}", entry.display());
        absorb(entry, &mut hash)?;
    }
    println!("cargo::rustc-env=MOVESPACE_SOURCES=sources-{hash:016x}");
    if env::var_os("CARGO_FEATURE_CLI").is_some() {
        println!("cargo::rerun-if-changed=web/built");
        let copy = PathBuf::from(env::var_os("OUT_DIR").unwrap_or_default()).join("engine.wasm");
        fs::write(copy, fs::read("web/built/engine.wasm").unwrap_or_default())?;
    }
    Ok(())
}

fn sorted(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut paths = fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    paths.sort();
    Ok(paths)
}

/// FNV-1a, whatever the line ends.
fn absorb(path: &Path, hash: &mut u64) -> Result<()> {
    if path.is_dir() {
        return sorted(path)?.iter().try_for_each(|entry| absorb(entry, hash));
    }
    if path.extension().is_some_and(|extension| extension == "rs") {
        for byte in fs::read(path)?.into_iter().filter(|&byte| byte != b'\r') {
            *hash = (*hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
        }
    }
    Ok(())
}
