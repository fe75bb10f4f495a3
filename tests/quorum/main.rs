//! Tests through the real binary, and through the public library.

mod answers;
mod architecture;
mod bad_input;
mod bakeoff;
mod brief;
mod budget;
mod cache;
mod changes;
#[cfg(unix)]
mod command_vendor;
mod config;
mod diffs;
#[cfg(unix)]
mod docs;
mod export;
#[cfg(unix)]
mod faults;
mod files;
mod flows;
mod frameworks;
mod generated;
mod groups;
mod history;
mod languages;
mod library;
#[cfg(unix)]
mod limits;
mod links;
mod mcp;
#[cfg(unix)]
mod mcp_http;
mod messages;
mod notes;
mod overlap;
mod patches;
mod reading;
mod receipts;
mod released;
mod renames;
mod runners;
mod setup;
mod sql;
mod study;
mod support;
mod text_search;
mod unnamed_uses;
mod vendors;
mod verdicts;
mod web;
mod work;
