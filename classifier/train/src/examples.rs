//! Fills a template as different people would type it, about different code bases.

use std::ops::Range;

use fastrand::Rng;
use quorum_classifier::model::Role;
use quorum_classifier::{Intent, Presence};

use crate::templates::{Fillers, Mark, Part, Template};

const CODE_KINDS: [&str; 10] = ["fn", "cls", "sym", "new", "const", "key", "flag", "file", "dir", "mod"];

/// One question.
pub(crate) struct Example {
    pub(crate) text: String,
    pub(crate) intent: Intent,
    slots: Vec<FilledSlot>,
    uses_backticks: bool,
    /// How often a name is an ordinary word.
    plain_share: f32,
}

struct FilledSlot {
    bytes: Range<usize>,
    kind: String,
    mark: Option<Mark>,
}

impl Example {
    pub(crate) fn of(template: &Template, fillers: &Fillers, random: &mut Rng) -> Example {
        let uses_backticks = random.f32() < 0.22;
        let plain_share = if template.is_canonical() { 0.65 } else { 0.3 };
        let mut example =
            Example { text: String::new(), intent: template.intent, slots: Vec::new(), uses_backticks, plain_share };
        let padding = |place: &str, chance: f32, random: &mut Rng| {
            fillers.padding.get(place).filter(|_| random.f32() < chance).and_then(|all| random.choice(all))
        };
        for (place, chance) in [("before", 0.18), ("opener", 0.12)] {
            if let Some(parts) = padding(place, chance, random) {
                example.append(parts, fillers, random);
                example.text.push(' ');
            }
        }
        let start = example.text.len();
        example.append(&template.parts, fillers, random);
        example.vary_capital(start, random);
        if let Some(parts) = padding("after", 0.12, random) {
            example.text += if example.text.ends_with(['?', '.', '!']) { " " } else { ". " };
            example.append(parts, fillers, random);
        }
        if example.text.ends_with(['?', '.']) && random.f32() < 0.25 {
            example.text.pop();
        }
        example
    }

    fn append(&mut self, parts: &[Part], fillers: &Fillers, random: &mut Rng) {
        for part in parts {
            match part {
                Part::Text(text) if random.f32() < 0.08 => self.text += &with_typo(text, random),
                Part::Text(text) => self.text += text,
                Part::Slot { kind, mark } => {
                    let mut value = filler(kind, self.plain_share, fillers, random).to_owned();
                    if kind == "fn" && random.f32() < 0.12 {
                        value += "()";
                    }
                    let is_quoted = self.text.ends_with(['"', '\'', '`']);
                    if self.uses_backticks && !is_quoted && CODE_KINDS.contains(&kind.as_str()) {
                        value = format!("`{value}`");
                    }
                    let bytes = self.text.len()..self.text.len() + value.len();
                    self.slots.push(FilledSlot { bytes, kind: kind.clone(), mark: *mark });
                    self.text += &value;
                }
            }
        }
    }

    fn vary_capital(&mut self, at: usize, random: &mut Rng) {
        if self.slot_at(&(at..at + 1)).is_none()
            && let Some(letter) = self.text.get_mut(at..=at)
        {
            match random.u8(..4) {
                0 => letter.make_ascii_lowercase(),
                1 => letter.make_ascii_uppercase(),
                _ => {}
            }
        }
    }

    fn slot_at(&self, token: &Range<usize>) -> Option<&FilledSlot> {
        self.slots.iter().find(|slot| slot.bytes.start < token.end && token.start < slot.bytes.end)
    }

    pub(crate) fn mark_at(&self, token: &Range<usize>) -> Option<Mark> {
        self.slot_at(token)?.mark
    }

    pub(crate) fn role_at(&self, token: &Range<usize>) -> Role {
        match self.mark_at(token) {
            None => Role::Other,
            Some(Mark::It | Mark::From | Mark::To) => Role::Subject,
            Some(Mark::In) => Role::Holder,
            Some(Mark::Via) => Role::Waypoint,
        }
    }

    /// What an index might say of a token. Most subjects exist, and so by chance do some plain words.
    pub(crate) fn presence_at(&self, token: &Range<usize>, fillers: &Fillers, random: &mut Rng) -> Presence {
        let slot = self.slot_at(token);
        let is_marked = slot.is_some_and(|slot| slot.mark.is_some());
        let is_usual_name = || fillers.values["plain-fn"].iter().any(|name| *name == self.text[token.clone()]);
        let (defined, minor) = match slot.map(|slot| slot.kind.as_str()) {
            Some("fn" | "cls" | "sym" | "file" | "dir" | "mod") if is_marked => (0.9, 0.05),
            Some("fn" | "cls" | "sym" | "file" | "dir" | "mod") => (0.55, 0.05),
            Some("const" | "route") => (0.25, 0.25),
            _ if is_usual_name() => (0.3, 0.2),
            _ => (0.08, 0.1),
        };
        match random.f32() {
            draw if draw < defined => Presence::Defined,
            draw if draw < defined + minor => Presence::Minor,
            _ => Presence::Absent,
        }
    }
}

fn filler<'f>(kind: &str, plain_share: f32, fillers: &'f Fillers, random: &mut Rng) -> &'f str {
    let is_plain = random.f32() < plain_share;
    let kind = match kind {
        "sym" => return filler(if random.f32() < 0.6 { "fn" } else { "cls" }, plain_share, fillers, random),
        "fn" if is_plain => ["plain-fn", "plain-fn", "any-word", "word"][random.usize(..4)],
        "cls" if random.f32() < 0.02 => "lib",
        "cls" if is_plain => "plain-cls",
        kind => kind,
    };
    let values = &fillers.values[kind];
    &values[random.usize(..values.len())]
}

/// Drops a letter, or swaps two.
fn with_typo(text: &str, random: &mut Rng) -> String {
    let mut letters: Vec<char> = text.chars().collect();
    let inner: Vec<usize> = (1..letters.len().saturating_sub(1))
        .filter(|&at| letters[at - 1..=at + 1].iter().all(char::is_ascii_lowercase))
        .collect();
    match random.choice(inner) {
        Some(at) if random.bool() => letters.swap(at, at + 1),
        Some(at) => drop(letters.remove(at)),
        None => {}
    }
    letters.into_iter().collect()
}
