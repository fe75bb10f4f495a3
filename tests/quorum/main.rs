//! Tests through the real binary, and through the public library.

mod answers;
mod architecture;
mod bad_input;
mod bakeoff;
mod budget;
#[cfg(unix)]
mod command_vendor;
mod config;
mod files;
mod history;
mod library;
mod mcp;
mod receipts;
mod study;
mod support;
mod text_search;
mod vendors;
