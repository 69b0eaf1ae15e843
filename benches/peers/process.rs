//! Times whole processes.

use std::fs::File;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc;
use std::time::{Duration, Instant};

/// A run that takes longer is ended.
const TIME_LIMIT: Duration = Duration::from_secs(240);

pub struct Run {
    pub seconds: f64,
    /// Peak resident memory, where the system tells.
    pub bytes: Option<u64>,
    /// Standard output and standard error together.
    pub output: String,
}

impl Run {
    pub fn was_ended(&self) -> bool {
        self.seconds >= TIME_LIMIT.as_secs_f64()
    }
}

/// The median of nine runs, or of as many as start within ten seconds.
pub fn measure(command: impl Fn() -> Command) -> Result<Run, String> {
    measure_with_input(command, None)
}

/// Like `measure`, with a file on standard input.
pub fn measure_with_input(command: impl Fn() -> Command, input: Option<&Path>) -> Result<Run, String> {
    let began = Instant::now();
    let mut runs = Vec::new();
    while runs.len() < 9 && (runs.is_empty() || began.elapsed().as_secs() < 10) {
        runs.push(run_once(command(), input).map_err(|error| format!("{:?}: {error}", command()))?);
    }
    runs.sort_by(|a, b| a.seconds.total_cmp(&b.seconds));
    Ok(runs.swap_remove((runs.len() - 1) / 2))
}

fn run_once(mut command: Command, input: Option<&Path>) -> std::io::Result<Run> {
    let (reader, writer) = std::io::pipe()?;
    command
        .stdin(input.map(File::open).transpose()?.map_or_else(Stdio::null, Stdio::from))
        .stdout(writer.try_clone()?)
        .stderr(writer);
    let began = Instant::now();
    let mut child = command.spawn()?;
    // The command holds the pipe open too.
    drop(command);
    let (sender, receiver) = mpsc::channel();
    std::thread::spawn(move || sender.send(std::io::read_to_string(reader)));
    let output = receiver.recv_timeout(TIME_LIMIT).unwrap_or_else(|_| child.kill().map(|()| String::new()))?;
    let bytes = wait(child)?;
    Ok(Run { seconds: began.elapsed().as_secs_f64(), bytes, output })
}

#[cfg(target_os = "linux")]
fn wait(child: Child) -> std::io::Result<Option<u64>> {
    // SAFETY: all zeros is a valid `rusage`, and the child is ours and has not been waited for.
    let (result, usage) = unsafe {
        let mut usage: libc::rusage = std::mem::zeroed();
        (libc::wait4(child.id() as libc::pid_t, &mut 0, 0, &mut usage), usage)
    };
    if result < 0 { Err(std::io::Error::last_os_error()) } else { Ok(Some(usage.ru_maxrss as u64 * 1024)) }
}

#[cfg(not(target_os = "linux"))]
fn wait(mut child: Child) -> std::io::Result<Option<u64>> {
    child.wait().map(|_| None)
}
