//! The `movespace` command.

fn main() -> std::process::ExitCode {
    movespace::cli::run(std::env::args_os()).into()
}
