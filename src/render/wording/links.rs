//! What is said of addresses, tables, settings, messages and traces.

use quorum_classifier::Inventory;
use quorum_experts::findings::{KeySort, Links, Role, VariantSort};

use super::phrases::{counted, listed};

pub(super) fn links(found: &Links) -> String {
    match found {
        Links::OfKey { sort, name, counts, spellings } => {
            let sort = match sort {
                KeySort::Address => "",
                KeySort::Table => "Table ",
                KeySort::Column => "Going by its name, column ",
                KeySort::Setting { is_guess: false } => "Setting ",
                KeySort::Setting { is_guess: true } => "Going by the words, setting ",
                KeySort::Message => "Message ",
            };
            let count = |&(role, count): &(Role, usize)| match count {
                0 => format!("no {} recognised", noun(role)),
                _ if role == Role::CallsThose => format!("{} of those", counted(count, "call")),
                _ => counted(count, noun(role)),
            };
            let counts: Vec<String> = counts.iter().map(count).collect();
            let spellings =
                if spellings.is_empty() { String::new() } else { format!(" Also known as {}.", listed(spellings, 4)) };
            format!("{sort}{name}: {}.{spellings}", counts.join(", "))
        }
        Links::Inventory { sort, count, of, words } => {
            let noun = match sort {
                Inventory::ScheduledJobs => "scheduled job",
                Inventory::Tasks => "task",
                Inventory::Listeners => "listener",
                Inventory::Commands => "command",
                Inventory::Flags => "flag",
                Inventory::Tables => "table",
                Inventory::Tests => "test",
                Inventory::Variants => "variant",
                Inventory::Environment => "environment variable",
            };
            match words.is_empty() {
                _ if *sort == Inventory::Tests => {
                    format!("The {} that best fit the words {}.", counted(*count, noun), listed(words, 6))
                }
                true => format!("{} recognised, outside tests.", counted(*count, noun)),
                false => format!("{count} of {}, narrowed by {}.", counted(*of, noun), listed(words, 4)),
            }
        }
        Links::Variants { sort: VariantSort::Subtypes, of, count } => {
            format!("Going by the words, the {} of {of}.", counted(*count, "subtype"))
        }
        Links::Variants { sort: VariantSort::InFolder, of, count } => {
            format!("Going by the words, the {} in {of}.", counted(*count, "definition"))
        }
        Links::Trace { steps, chains, words, lacking } => {
            let lacking = if lacking.is_empty() { String::new() } else { format!(" It lacks {}.", listed(lacking, 4)) };
            let parts = if *chains > 1 { format!(" from {chains} starts") } else { String::new() };
            format!(
                "The likeliest way, going by the words {}: {}{parts}.{lacking}",
                listed(words, 5),
                counted(*steps, "step")
            )
        }
    }
}

fn noun(role: Role) -> &'static str {
    match role {
        Role::Serves => "handler",
        Role::Registers => "registration",
        Role::Requests => "request",
        Role::CallsThose => "call",
        Role::Defines => "definition",
        Role::Listens => "listener",
        Role::Sends => "sender",
        Role::Names => "other use",
        Role::Writes => "write",
        Role::Reads => "read",
        Role::Applies => "further use",
        Role::Sets => "given value",
        Role::Alters => "migration",
        Role::Mentions => "other mention",
    }
}

pub(super) fn heading(role: Role) -> &'static str {
    match role {
        Role::Serves => "Served by",
        Role::Registers => "Registered in",
        Role::Requests => "Requested by",
        Role::CallsThose => "Those are called by",
        Role::Defines => "Defined in",
        Role::Listens => "Runs on it",
        Role::Sends => "Sent by",
        Role::Names => "Also named in",
        Role::Writes => "Written by",
        Role::Reads => "Read by",
        Role::Applies => "Takes effect in",
        Role::Sets => "Given a value in",
        Role::Alters => "Altered in",
        Role::Mentions => "In tests and documents",
    }
}
