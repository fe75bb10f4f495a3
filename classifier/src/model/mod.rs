//! The learnt models. `classifier/train` fits them, and they are compiled in. The intent comes from a small network and a
//! logistic regression together; a token's role and a path's direction come from a regression each.
//!
//! A regression's file is a scale, as a little-endian `f32`, then a row of signed bytes for each bucket, with a weight for
//! each output. A change to any feature needs a new fit.

mod direction;
mod features;
mod intent;
mod mask;
pub mod network;
mod role;

use std::ops::Range;

pub use features::Features;
pub use role::Role;

use crate::tokens::{self, Token};
use crate::{Intent, Presence};

/// One model's size and file.
#[derive(Clone, Copy)]
pub struct Model {
    /// Its file in `classifier/models`.
    pub file: &'static str,
    /// How many rows features are hashed into.
    pub buckets: usize,
    /// How many probabilities it gives.
    pub outputs: usize,
    bytes: &'static [u8],
}

/// Gives each of [`Intent::ALL`] a probability.
pub const INTENT: Model = Model {
    file: "intent.bin",
    buckets: 1 << 15,
    outputs: Intent::ALL.len(),
    bytes: include_bytes!("../../models/intent.bin"),
};

/// Gives each of [`Role::ALL`] a probability, for one token.
pub const ROLE: Model = Model {
    file: "role.bin",
    buckets: 1 << 16,
    outputs: Role::ALL.len(),
    bytes: include_bytes!("../../models/role.bin"),
};

/// Says whether a path's start is named before its end, or after it.
pub const DIRECTION: Model =
    Model { file: "direction.bin", buckets: 1 << 14, outputs: 2, bytes: include_bytes!("../../models/direction.bin") };

impl Model {
    /// The probability of each output.
    pub(crate) fn predict(self, features: &Features) -> Vec<f32> {
        let mut logits = self.sums(features);
        softmax(&mut logits);
        logits
    }

    fn sums(self, features: &Features) -> Vec<f32> {
        let mut sums = vec![0.0; self.outputs];
        let Some((scale, rows)) = self.bytes.split_first_chunk() else { return sums };
        let scale = f32::from_le_bytes(*scale);
        for (bucket, value) in features.in_buckets(self.buckets) {
            for (sum, weight) in sums.iter_mut().zip(rows.get(bucket * self.outputs..).unwrap_or_default()) {
                *sum += scale * value * f32::from(weight.cast_signed());
            }
        }
        sums
    }

    /// The bytes of its scale and its rows.
    fn size(self) -> usize {
        size_of::<f32>() + self.buckets * self.outputs
    }
}

/// Probabilities from the logits of the regression and of the network. They err on different questions.
pub fn combined(regression: &[f32], network: &[f32]) -> Vec<f32> {
    let mut logits: Vec<f32> = regression.iter().zip(network).map(|(a, b)| 0.55 * a + 0.35 * b).collect();
    softmax(&mut logits);
    logits
}

/// Turns logits into probabilities.
pub fn softmax(logits: &mut [f32]) {
    let most = logits.iter().copied().fold(f32::MIN, f32::max);
    for logit in logits.iter_mut() {
        *logit = (*logit - most).exp();
    }
    let sum: f32 = logits.iter().sum();
    for logit in logits {
        *logit /= sum;
    }
}

/// A sentence or a few, as the models see them.
pub struct Sentence<'q> {
    pub(crate) tokens: Vec<Token<'q>>,
    /// Each token's word, or for a name, its kind.
    masks: Vec<String>,
    /// The tokens of the sentence that asks, where others give context.
    pub(crate) asking: Range<usize>,
}

impl<'q> Sentence<'q> {
    /// Splits a text.
    pub fn new(text: &'q str) -> Sentence<'q> {
        let tokens = tokens::split(text);
        Sentence { masks: tokens.iter().map(mask::of).collect(), asking: tokens::asking_sentence(&tokens), tokens }
    }

    /// The bytes of each token in the text.
    pub fn spans(&self) -> impl Iterator<Item = Range<usize>> {
        self.tokens.iter().map(|token| token.offset..token.offset + token.text.len())
    }

    /// What [`INTENT`] is given. `presence` has what the index knows of each token, if there is an index.
    pub fn intent_features(&self, presence: Option<&[Presence]>) -> Features {
        intent::features(self, presence)
    }

    /// What the network is given.
    pub fn token_inputs(&self, presence: Option<&[Presence]>) -> Vec<network::TokenInput> {
        intent::token_inputs(self, presence)
    }

    /// The probability of each of [`Intent::ALL`].
    pub(crate) fn intents(&self, presence: Option<&[Presence]>) -> Vec<f32> {
        combined(&INTENT.sums(&self.intent_features(presence)), &network::logits(&self.token_inputs(presence)))
    }

    /// What [`ROLE`] is given for each token.
    pub fn role_features(&self, intent: Intent, presence: Option<&[Presence]>) -> Vec<Features> {
        role::features(self, intent, presence)
    }

    /// What [`DIRECTION`] is given for the tokens of a path's two ends, in the order that they are written.
    pub fn direction_features(&self, first: Range<usize>, second: Range<usize>) -> Features {
        direction::features(self, first, second)
    }
}
