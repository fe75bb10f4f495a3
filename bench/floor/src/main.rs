//! The least that an indexer built on tree-sitter must do.

use std::path::{Path, PathBuf};

use rayon::prelude::*;
use tree_sitter::{Language, Parser};

fn grammar(path: &Path) -> Option<Language> {
    let grammar = match path.extension()?.to_str()? {
        "py" => tree_sitter_python::LANGUAGE,
        "ts" => tree_sitter_typescript::LANGUAGE_TYPESCRIPT,
        "tsx" => tree_sitter_typescript::LANGUAGE_TSX,
        "rs" => tree_sitter_rust::LANGUAGE,
        "go" => tree_sitter_go::LANGUAGE,
        "java" => tree_sitter_java::LANGUAGE,
        "c" | "h" => tree_sitter_c::LANGUAGE,
        "cc" | "cpp" | "hpp" => tree_sitter_cpp::LANGUAGE,
        "cs" => tree_sitter_c_sharp::LANGUAGE,
        "kt" => tree_sitter_kotlin_sg::LANGUAGE,
        "php" => tree_sitter_php::LANGUAGE_PHP,
        "rb" => tree_sitter_ruby::LANGUAGE,
        _ => return None,
    };
    Some(grammar.into())
}

fn parse(parser: &mut Parser, path: &Path) -> Option<()> {
    parser.set_language(&grammar(path)?).ok()?;
    parser.parse(std::fs::read(path).ok()?, None).map(drop)
}

fn main() {
    let root = std::env::args_os().nth(1).unwrap_or_else(|| ".".into());
    let paths: Vec<PathBuf> = ignore::Walk::new(root).flatten().map(ignore::DirEntry::into_path).collect();
    let parsed = paths.par_iter().map_init(Parser::new, |parser, path| parse(parser, path)).flatten().count();
    println!("{parsed} files");
}
