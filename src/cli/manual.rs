//! What shells, `man` and editors need to know of the command.

use clap::Args;
use clap_complete::Shell;
use clap_mangen::Man;
use clap_mangen::roff::{Roff, bold};
use rules::FAMILIES;

use super::exit::Exit;
use super::output::{Done, Output};

/// The generated script offers only options where a puzzle or a board belongs.
const BASH_PUZZLES: &str = r#"
_movespace_with_puzzles() {
    _movespace "$@"
    if [[ $COMP_CWORD -gt 1 && $2 != -* && $3 != -* && ! $3 =~ ^(cache|completions|help)$ ]]; then
        COMPREPLY=()
        [[ $COMP_CWORD -gt 2 ]] || while IFS= read -r name; do
            COMPREPLY+=("$name")
        done < <(compgen -W "NAMES" -- "$2"; compgen -f -- "$2")
    fi
}
complete -F _movespace_with_puzzles -o filenames -o bashdefault -o default movespace
"#;

#[derive(Args)]
pub(super) struct Completions {
    /// The shell
    shell: Shell,
}

pub(super) fn completions(arguments: &Completions, mut command: clap::Command, output: &mut Output) -> Done<Exit> {
    let mut script = Vec::new();
    clap_complete::generate(arguments.shell, &mut command, "movespace", &mut script);
    if arguments.shell == Shell::Bash {
        let names: Vec<&str> = FAMILIES.iter().map(|family| family.name).collect();
        script.extend(BASH_PUZZLES.replace("NAMES", &names.join(" ")).bytes());
    }
    output.file(&String::from_utf8_lossy(&script)).map(|()| Exit::Answered)
}

/// One page, with a section for each command.
pub(super) fn page(command: clap::Command, output: &mut Output) -> Done<Exit> {
    let (mut whole, mut page) = (command.disable_help_subcommand(true), Vec::new());
    whole.build();
    let man = Man::new(whole.clone());
    man.render_title(&mut page)?;
    man.render_name_section(&mut page)?;
    man.render_synopsis_section(&mut page)?;
    man.render_description_section(&mut page)?;
    for command in whole.get_subcommands().flat_map(|command| [command].into_iter().chain(command.get_subcommands())) {
        let (man, mut parts) = (Man::new(command.clone()), Vec::new());
        // The generated synopsis lists every option, and none with its value.
        let usage = command.clone().render_usage().to_string();
        Roff::new().text([bold(usage.trim_start_matches("Usage: "))]).to_writer(&mut parts)?;
        man.render_description_section(&mut parts)?;
        man.render_options_section(&mut parts)?;
        command.get_after_help().map_or(Ok(()), |_| man.render_extra_section(&mut parts))?;
        let paragraphs = String::from_utf8_lossy(&parts);
        let paragraphs = paragraphs.lines().map(|line| if line.starts_with(".SH") { ".PP" } else { line });
        let title = command.get_bin_name().unwrap_or_default().trim_start_matches("movespace ");
        page.extend(format!(".SH {}\n", title.to_uppercase()).bytes());
        page.extend(paragraphs.flat_map(|line| line.bytes().chain([b'\n'])));
    }
    man.render_extra_section(&mut page)?;
    let page = String::from_utf8_lossy(&page).replace(".SH EXTRA", ".SH EXAMPLES AND EXIT CODES");
    output.file(&page).map(|()| Exit::Answered)
}

pub(super) fn schema(output: &mut Output) -> Done<Exit> {
    output.file(include_str!("../../puzzles/schema.json")).map(|()| Exit::Answered)
}
