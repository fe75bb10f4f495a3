//! The `quorum` binary.

mod parser_heap;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    // SAFETY: there is no other thread yet, and tree-sitter has allocated nothing.
    unsafe { parser_heap::install() };
    quorum_search::run_command_line()
}
