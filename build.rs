//! Takes in the WebAssembly engine that `publish` needs. The feature `publish` builds it here.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io};

fn main() -> io::Result<()> {
    let folder = PathBuf::from(env::var_os("OUT_DIR").unwrap_or_default());
    let module = folder.join("engine.wasm");
    println!("cargo::rerun-if-changed=web/built");
    fs::write(&module, fs::read("web/built/engine.wasm").unwrap_or_default())?;
    if env::var_os("CARGO_FEATURE_PUBLISH").is_some() && !build(&module, &folder) {
        // All else works without it, and `publish` says what is missing.
        println!("cargo::warning=`web/build-engine` failed, so this movespace cannot publish");
    }
    Ok(())
}

fn build(module: &Path, folder: &Path) -> bool {
    println!("cargo::rerun-if-changed=crates");
    let mut command = Command::new("bash");
    command.arg("web/build-engine").arg(module).env("CARGO_TARGET_DIR", folder.join("web")).stdout(io::stderr());
    // These are for this processor and this Rust, and the script may need another of each.
    for name in ["CARGO_ENCODED_RUSTFLAGS", "RUSTC", "RUSTC_WORKSPACE_WRAPPER"] {
        command.env_remove(name);
    }
    command.status().is_ok_and(|status| status.success())
}
