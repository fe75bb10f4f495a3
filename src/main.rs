//! The `quorum` binary.

use libmimalloc_sys::{mi_calloc, mi_free, mi_malloc, mi_realloc};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    let for_parsing =
        tree_sitter::Allocator { malloc: mi_malloc, calloc: mi_calloc, realloc: mi_realloc, free: mi_free };
    // SAFETY: there is no other thread yet, and tree-sitter has allocated nothing.
    unsafe { tree_sitter::set_allocator(Some(for_parsing)) };
    quorum_search::run_command_line()
}
