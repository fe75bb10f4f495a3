//! An example as the models see it, with the right output of each.

use std::ops::Range;

use fastrand::Rng;
use quorum_classifier::Intent;
use quorum_classifier::model::{Features, Role, Sentence};

use crate::examples::Example;
use crate::templates::{Fillers, Mark};

/// The share of questions that are read with no index, as `quorum classify` may read them.
const WITHOUT_INDEX: f32 = 0.25;

pub(crate) struct Lesson<'e> {
    example: &'e Example,
    pub(crate) sentence: Sentence<'e>,
    tokens: Vec<Range<usize>>,
}

impl<'e> Lesson<'e> {
    pub(crate) fn new(example: &'e Example) -> Lesson<'e> {
        let sentence = Sentence::new(&example.text);
        Lesson { example, tokens: sentence.spans().collect(), sentence }
    }

    /// Its position in [`Intent::ALL`].
    pub(crate) fn intent(&self) -> usize {
        Intent::ALL.iter().position(|intent| *intent == self.example.intent).unwrap_or_default()
    }

    /// Each token's features and role. A question that only describes something has none.
    pub(crate) fn roles(&self, fillers: &Fillers, random: &mut Rng) -> Vec<(Features, Role)> {
        if !self.example.intent.has_subjects() {
            return Vec::new();
        }
        let presence: Vec<_> =
            self.tokens.iter().map(|token| self.example.presence_at(token, fillers, random)).collect();
        let presence = (random.f32() >= WITHOUT_INDEX).then_some(&presence[..]);
        let roles = self.tokens.iter().map(|token| self.example.role_at(token));
        self.sentence.role_features(self.example.intent, presence).into_iter().zip(roles).collect()
    }

    /// For a path, its features, and whether its end is named first.
    pub(crate) fn direction(&self) -> Option<(Features, bool)> {
        let (from, to) = (self.marked(Mark::From)?, self.marked(Mark::To)?);
        let is_reversed = to.start < from.start;
        let (first, second) = if is_reversed { (to, from) } else { (from, to) };
        Some((self.sentence.direction_features(first, second), is_reversed))
    }

    fn marked(&self, mark: Mark) -> Option<Range<usize>> {
        let is_marked = |token: &Range<usize>| self.example.mark_at(token) == Some(mark);
        let start = self.tokens.iter().position(is_marked)?;
        Some(start..start + self.tokens[start..].iter().take_while(|token| is_marked(token)).count())
    }
}
