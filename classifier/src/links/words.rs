//! The cue words of a question.

use super::Inventory;
use crate::tokens::Token;
use crate::vocabulary;

const MAX_WORDS_OF_INVENTORY: usize = 20;

pub(super) struct Words<'a>(pub(super) &'a [Token<'a>]);

impl Words<'_> {
    pub(super) fn has(&self, words: &[&str]) -> bool {
        self.0.iter().any(|token| !token.is_code() && words.contains(&&*token.word))
    }

    pub(super) fn has_stem(&self, stems: &[&str]) -> bool {
        self.0.iter().any(|token| !token.is_code() && stems.iter().any(|stem| token.word.starts_with(stem)))
    }

    /// Those beside one of the nouns, and then the names. The word before a noun is the likelier: "the orders table".
    pub(super) fn keys(&self, nouns: &[&str]) -> Vec<String> {
        let is_noun = |token: &Token| token.is_one_of(nouns);
        let before = self.0.windows(2).filter(|pair| is_noun(&pair[1])).map(|pair| &pair[0]);
        let after = self.0.windows(2).filter(|pair| is_noun(&pair[0])).map(|pair| &pair[1]);
        let names = self.0.iter().filter(|token| token.is_name());
        let keys = before.chain(after).chain(names).filter(|it| it.is_name() || vocabulary::is_content(&it.word));
        keys.map(|token| token.text.to_owned()).collect()
    }

    pub(super) fn inventory(&self) -> Option<Inventory> {
        let asks_for_all = self.has(&["list", "all", "every", "which", "what", "show", "enumerate", "inventory"]);
        if !asks_for_all
            || self.0.len() > MAX_WORDS_OF_INVENTORY
            || (self.0.iter().any(Token::is_code) && !self.has(&["list", "subcommands", "commands"]))
            || self.has(&["happens", "why"])
            || (self.has(&["how"]) && !self.has(&["often"]))
        {
            return None;
        }
        let is_many =
            |plural: &[&str], singular: &[&str]| self.has(plural) || (self.has(&["every"]) && self.has(singular));
        let has_jobs = is_many(&["jobs", "tasks", "crons", "workers", "processors"], &["job", "task"]);
        let is_timed = self.has_stem(&["cron", "schedul", "periodic", "recurring", "timer"]);
        if is_timed && (has_jobs || self.has(&["runs", "run"])) {
            Some(Inventory::ScheduledJobs)
        } else if has_jobs {
            Some(Inventory::Tasks)
        } else if is_many(
            &["listeners", "events", "signals", "subscribers", "receivers"],
            &["listener", "event", "signal"],
        ) {
            Some(Inventory::Listeners)
        } else if self.has(&["env", "environment"]) && is_many(&["variables", "vars"], &["variable", "var"]) {
            Some(Inventory::Environment)
        } else if is_many(&["flags"], &["flag"]) && !self.has(&["feature"]) {
            Some(Inventory::Flags)
        } else if is_many(&["commands", "subcommands"], &["command", "subcommand"]) {
            Some(Inventory::Commands)
        } else if is_many(&["tables"], &["table"]) {
            Some(Inventory::Tables)
        } else {
            let asks_what_exists = self.has(&["supported", "support", "available", "exist", "list", "there"]);
            asks_what_exists.then_some(Inventory::Variants)
        }
    }

    pub(super) fn sorts_of_write(&self) -> Vec<&'static str> {
        let sorts: [(&str, &[&str]); 3] =
            [("insert", &["insert", "creat"]), ("update", &["updat"]), ("delete", &["delet", "remov"])];
        let named = sorts.into_iter().filter(|(_, stems)| self.has_stem(stems)).map(|(sort, _)| sort);
        if self.has_stem(&["writ", "wrote", "sav", "modif", "chang"]) { Vec::new() } else { named.collect() }
    }
}
