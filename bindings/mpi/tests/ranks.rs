//! Real ranks. Open MPI listens on every address, so each job gets a network of its own, with only loopback in it.
#![cfg(target_os = "linux")]

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Command, Output, Stdio};

use movespace::{CensusOptions, Limits, Puzzle};
use serde_json::{Value, json};

/// `None`, with the reason shown, where such a job cannot be started. In CI it must.
fn job(ranks: usize, arguments: &str, folder: &Path) -> Option<Command> {
    let alone = || {
        let mut command = Command::new("unshare");
        command.args(["--map-root-user", "--net", "sh", "-c", "ip link set lo up && exec \"$@\"", "sh", "mpirun"]);
        command
    };
    if !alone().arg("--version").output().is_ok_and(|output| output.status.success()) {
        let reason = "this needs mpirun, ip, and leave to make a network with unshare";
        assert!(std::env::var_os("CI").is_none(), "{reason}");
        eprintln!("skipped: {reason}");
        return None;
    }
    let mut command = alone();
    command.args([
        "--allow-run-as-root",
        "--oversubscribe",
        "--mca",
        "btl",
        "self,tcp",
        "--mca",
        "btl_tcp_if_include",
        "lo",
    ]);
    command.args([
        "--mca",
        "pml",
        "ob1",
        "--mca",
        "mpi_yield_when_idle",
        "1",
        "--timeout",
        "120",
        "-n",
        &ranks.to_string(),
    ]);
    command
        .arg(env!("CARGO_BIN_EXE_movespace-mpi"))
        .args(arguments.split(' '))
        .current_dir(folder)
        .stdin(Stdio::null());
    Some(command)
}

fn check(output: &Output, name: &str, max_depth: Option<usize>) {
    let mut options = CensusOptions::default();
    options.max_depth = max_depth;
    let expected = Puzzle::load(name).unwrap().census(&options, &Limits::default()).unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let found: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!((&found["depths"], &found["hardest"]), (&json!(expected.depths), &json!(expected.hardest)), "{name}");
}

#[test]
fn any_number_of_ranks_gives_the_same_table() {
    for (ranks, name) in [(1, "tactile"), (2, "tactile"), (3, "pancake:9"), (2, "golf-tee"), (3, "nautilus")] {
        let folder = tempfile::tempdir().unwrap();
        let Some(mut job) = job(ranks, &format!("census {name} --json --threads 2"), folder.path()) else { return };
        check(&job.output().unwrap(), name, None);
    }
}

#[test]
fn a_rank_that_dies_ends_the_job_and_other_ranks_go_on() {
    for (name, max_depth, options) in [("topspin:11", None, "--memory 6M"), ("tiles:4x4", Some(20), "--max-depth 20")] {
        let (folder, census) =
            (tempfile::tempdir().unwrap(), format!("census {name} {options} --json --threads 1 --work-dir work"));
        let Some(mut first) = job(3, &census, folder.path()) else { return };
        let mut launcher = first.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let mut lines = BufReader::new(launcher.stderr.as_mut().unwrap()).lines();
        assert!(lines.any(|line| line.unwrap().starts_with("note: depth 8:")));
        let children = std::fs::read_to_string(format!("/proc/{0}/task/{0}/children", launcher.id())).unwrap();
        let rank = children.split_whitespace().last().unwrap();
        assert!(Command::new("sh").args(["-c", "kill -9 \"$0\"", rank]).status().unwrap().success());
        let ended = launcher.wait_with_output().unwrap();
        assert!(!ended.status.success() && ended.stdout.is_empty());

        let again = job(2, &census, folder.path()).unwrap().output().unwrap();
        let notes = String::from_utf8_lossy(&again.stderr);
        assert!(notes.contains("going on from depth") && !notes.contains("depth 8:"), "{notes}");
        check(&again, name, max_depth);
    }
}

#[test]
fn bad_input_ends_every_rank_with_one_message() {
    let folder = tempfile::tempdir().unwrap();
    for (line, message) in
        [("census tactil", "did you mean `tactile`"), ("census tactile --boards list", "neither a list")]
    {
        let Some(mut job) = job(2, line, folder.path()) else { return };
        let output = job.output().unwrap();
        assert_eq!(output.status.code(), Some(2));
        assert_eq!(String::from_utf8_lossy(&output.stderr).matches(message).count(), 1);
    }
}
