//! `quorum export`.

use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};

use crate::render::wording::counted;

use super::output;
use crate::export::{Extract, diagrams, edges, sqlite, vault};
use crate::map::Level;
use crate::router::Door;
use crate::{Error, Router};

pub(super) const EXAMPLES: &str = "\
Examples:
  quorum export --format edges | jq 'select(.kind == \"calls\")'
  quorum export --format dot --level communities | dot -Tsvg > map.svg
  quorum export --format mermaid --scope src/billing
  quorum export --format sqlite --output graph.db
  quorum export --format obsidian --output ~/vaults/shop";

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// The form to write it in
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// The file to write, or the folder of a vault [default: stdout]
    #[arg(long, short, value_name = "PATH", required_if_eq("format", "obsidian"))]
    output: Option<PathBuf>,
    /// Write over what is there
    #[arg(long, requires = "output")]
    force: bool,
    /// What a diagram's boxes are [default: files, or communities where Mermaid can't draw so many]
    #[arg(long, value_enum)]
    level: Option<Level>,
    /// Only this folder or glob; a leading ! leaves it out instead
    #[arg(long, value_name = "GLOB")]
    scope: Option<String>,
    /// Include the edges that are only one of a few candidates
    #[arg(long)]
    ambiguous: bool,
}

#[derive(Clone, Copy, Default, PartialEq, clap::ValueEnum)]
enum Format {
    /// One JSON object for each edge
    #[default]
    Edges,
    /// A database with the views `symbols` and `edges`
    Sqlite,
    /// A diagram for Graphviz
    Dot,
    /// A flowchart for Mermaid
    Mermaid,
    /// A folder of linked Markdown pages
    Obsidian,
}

pub(super) async fn run(arguments: Arguments, router: &Router) -> Result<(), Error> {
    arguments.check()?;
    let scope = router.scope(arguments.scope.as_deref())?;
    let index = super::with_progress(&router.progress, router.index_for(Door::Cli)).await?;
    let extract = Extract { graph: index.graph(), scope: scope.as_ref(), with_ambiguous: arguments.ambiguous };
    if scope.as_ref().is_some_and(|scope| !index.graph().files().any(|file| scope.holds(file.path()))) {
        return Err(Error::Usage(
            "no file is in that scope. Give a folder or a glob from the repository's root, such as src/**/*.ts."
                .to_owned(),
        ));
    }
    let file = arguments.output.as_deref();
    let bytes = match arguments.format {
        Format::Edges => return write(file, |out| edges::write(&extract, out)),
        Format::Obsidian => return write_vault(file.unwrap_or(Path::new(".")), vault::pages(&extract), router),
        Format::Sqlite => sqlite::bytes(&extract)?,
        Format::Dot => diagrams::dot(&extract, arguments.level).into_bytes(),
        Format::Mermaid => {
            let (text, remark) = diagrams::mermaid(&extract, arguments.level);
            remark.iter().for_each(output::complain);
            text.into_bytes()
        }
    };
    write(file, |out| out.write_all(&bytes))
}

impl Arguments {
    fn check(&self) -> Result<(), Error> {
        let is_taken = |path: &&PathBuf| path.read_dir().map_or(path.is_file(), |mut entries| entries.next().is_some());
        let fault = if let Some(path) = self.output.as_ref().filter(|_| !self.force).filter(is_taken) {
            format!("{} exists. Give another --output, or --force to write over it.", path.display())
        } else if self.level.is_some() && !matches!(self.format, Format::Dot | Format::Mermaid) {
            "--level is for diagrams. Give --format dot or --format mermaid.".to_owned()
        } else if self.format == Format::Sqlite && self.output.is_none() && io::stdout().is_terminal() {
            "a database is no text for a terminal. Give a file with --output.".to_owned()
        } else {
            return Ok(());
        };
        Err(Error::Usage(fault))
    }
}

fn write(file: Option<&Path>, content: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), Error> {
    let Some(file) = file.filter(|file| *file != Path::new("-")) else { return output::write(|out| content(out)) };
    crate::files::replace(file, content)
        .map_err(|cause| Error::Failed(format!("cannot write {}: {cause}. Give another --output.", file.display())))
}

fn write_vault(folder: &Path, pages: Vec<(String, String)>, router: &Router) -> Result<(), Error> {
    pages.iter().try_for_each(|(path, text)| write(Some(&folder.join(path)), |out| out.write_all(text.as_bytes())))?;
    output::complain(&format_args!("wrote {}. Open {} as a vault.", counted(pages.len(), "page"), folder.display()));
    let is_searched =
        |folder: PathBuf| router.index.repository.roots().iter().any(|(root, _)| folder.starts_with(root));
    if dunce::canonicalize(folder).is_ok_and(is_searched) {
        output::complain(&"it is inside the repository. Add it to .gitignore, or searches will find its pages.");
    }
    Ok(())
}
