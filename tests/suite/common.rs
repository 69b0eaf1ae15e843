//! Runs the command in a folder of its own.

use std::io::Write;
use std::process::{Command, Stdio};

pub struct Folder(pub tempfile::TempDir);

pub struct Done {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn with(self, name: &str, contents: impl AsRef<[u8]>) -> Self {
        std::fs::write(self.0.path().join(name), contents).unwrap();
        self
    }

    /// `line` is split as a shell would.
    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_movespace"));
        command.args(shlex::split(line).unwrap()).current_dir(self.0.path()).env_remove("CLICOLOR_FORCE");
        command.env("MOVESPACE_CACHE", self.0.path().join("cache")).env_remove("MOVESPACE_CACHE_SIZE");
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    pub fn run(&self, line: &str) -> Done {
        self.run_with_input(line, "")
    }

    pub fn run_with_input(&self, line: &str, input: &str) -> Done {
        finish(&mut self.command(line), input)
    }

    /// For a test that needs large tables, but is not about them.
    pub fn run_with_shared_tables(&self, line: &str) -> Done {
        finish(self.command(line).env("MOVESPACE_CACHE", concat!(env!("CARGO_TARGET_TMPDIR"), "/tables")), "")
    }
}

fn finish(command: &mut Command, input: &str) -> Done {
    let mut child = command.spawn().unwrap();
    child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Done { code: output.status.code().unwrap(), stdout: text(output.stdout), stderr: text(output.stderr) }
}
