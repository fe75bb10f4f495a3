//! Shell completions and man pages, made from the command line's grammar.

use std::io::Write;
use std::path::Path;

use clap::CommandFactory;
use clap_complete::Shell;

use super::arguments::Arguments;
use super::output;
use crate::Error;

pub(super) fn completions(shell: Shell) -> Result<(), Error> {
    // The generator panics on a closed pipe.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Arguments::command(), "quorum", &mut script);
    output::write(|out| out.write_all(&script))
}

pub(super) fn man(folder: Option<&Path>) -> Result<(), Error> {
    let command = Arguments::command().disable_help_subcommand(true);
    let Some(folder) = folder else { return output::write(|out| clap_mangen::Man::new(command).render(out)) };
    std::fs::create_dir_all(folder)
        .and_then(|()| clap_mangen::generate_to(command, folder))
        .map_err(|cause| Error::Failed(format!("cannot write to {}: {cause}. Give another folder.", folder.display())))
}
