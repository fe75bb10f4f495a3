//! A small convolutional network for the intent. Unlike a bag of words, it can pick one phrase out of much context.
//!
//! Each token is a learnt embedding and its word's vector. Two convolutions follow, then the maximum of each channel
//! and a mean that is weighted by attention. The file has the embeddings, stored as a linear model's rows are, then
//! the layers' parameters as little-endian `f32`s.

use std::sync::LazyLock;

use quorum_lexicon::DIMENSIONS;

use super::{Features, Model, softmax};
use crate::Intent;

/// The rows that a token's features add up.
pub const EMBEDDINGS: Model =
    Model { file: "network.bin", buckets: 1 << 14, outputs: 48, bytes: include_bytes!("../../models/network.bin") };
/// How many channels the convolutions have.
pub const CHANNELS: usize = 96;
const PROJECTED: usize = 64;

/// What the network is given of one token.
#[derive(Clone)]
pub struct TokenInput {
    /// For its embedding.
    pub features: Features,
    /// Its word's vector, or zeros.
    pub meaning: [f32; DIMENSIONS],
}

/// A dense layer, applied to a window of rows.
#[derive(Clone)]
pub struct Layer {
    /// The rows that it reads, relative to the one that it writes.
    pub window: &'static [isize],
    /// The width of a row that it reads.
    pub inputs: usize,
    /// The width of a row that it writes.
    pub outputs: usize,
    /// The biases, then for each row of the window and each input, a weight for each output.
    pub parameters: Vec<f32>,
}

/// A row of numbers for each token.
pub type Rows = Vec<Vec<f32>>;

impl Layer {
    fn new(window: &'static [isize], inputs: usize, outputs: usize) -> Layer {
        Layer { window, inputs, outputs, parameters: vec![0.0; (1 + window.len() * inputs) * outputs] }
    }

    /// The rows of the window around one, each with where its weights start.
    pub fn reach(&self, at: usize, rows: usize) -> impl Iterator<Item = (usize, usize)> + use<> {
        let inputs = self.inputs;
        let outputs = self.outputs;
        self.window.iter().enumerate().filter_map(move |(place, &offset)| {
            let row = at.checked_add_signed(offset).filter(|&row| row < rows)?;
            Some((row, (1 + place * inputs) * outputs))
        })
    }

    fn apply(&self, rows: &[Vec<f32>]) -> Rows {
        let output = |at: usize| {
            let mut sums = self.parameters[..self.outputs].to_vec();
            for (row, start) in self.reach(at, rows.len()) {
                for (&input, weights) in rows[row].iter().zip(self.parameters[start..].chunks_exact(self.outputs)) {
                    add_scaled(&mut sums, weights, input);
                }
            }
            sums
        };
        (0..rows.len()).map(output).collect()
    }
}

/// Adds `factor` times the values to the sums.
#[inline]
pub fn add_scaled(sums: &mut [f32], values: &[f32], factor: f32) {
    if factor != 0.0 {
        for (sum, value) in sums.iter_mut().zip(values) {
            *sum += factor * value;
        }
    }
}

/// The layers, in their order.
#[derive(Clone)]
#[expect(missing_docs, reason = "`run` shows what each does")]
pub struct Network {
    pub projection: Layer,
    pub near: Layer,
    pub far: Layer,
    pub attention: Layer,
    pub output: Layer,
}

/// What each layer gave. Training needs them all.
#[expect(missing_docs, reason = "`run` shows what each is")]
pub struct Activations {
    pub projected: Rows,
    pub near: Rows,
    pub far: Rows,
    pub combined: Rows,
    pub attention: Vec<f32>,
    /// The maxima, then the weighted means.
    pub pooled: Vec<f32>,
}

impl Default for Network {
    fn default() -> Network {
        Network {
            projection: Layer::new(&[0], EMBEDDINGS.outputs + DIMENSIONS, PROJECTED),
            near: Layer::new(&[-1, 0, 1], PROJECTED, CHANNELS),
            far: Layer::new(&[-2, 0, 2], CHANNELS, CHANNELS),
            attention: Layer::new(&[0], CHANNELS, 1),
            output: Layer::new(&[0], 2 * CHANNELS, Intent::ALL.len()),
        }
    }
}

impl Network {
    /// In the order of the file.
    pub fn layers(&mut self) -> [&mut Layer; 5] {
        [&mut self.projection, &mut self.near, &mut self.far, &mut self.attention, &mut self.output]
    }

    /// Each row is a token's embedding, then its meaning.
    pub fn run(&self, tokens: &[Vec<f32>]) -> Activations {
        let projected = self.projection.apply(tokens);
        let near = rectified(self.near.apply(&projected));
        let far = rectified(self.far.apply(&near));
        let mut combined = near.clone();
        for (sums, row) in combined.iter_mut().zip(&far) {
            add_scaled(sums, row, 1.0);
        }
        let mut attention = self.attention.apply(&combined).concat();
        softmax(&mut attention);
        let mut pooled = vec![0.0f32; 2 * CHANNELS];
        let (maxima, means) = pooled.split_at_mut(CHANNELS);
        for (row, &weight) in combined.iter().zip(&attention) {
            add_scaled(means, row, weight);
            for (maximum, value) in maxima.iter_mut().zip(row) {
                *maximum = maximum.max(*value);
            }
        }
        Activations { projected, near, far, combined, attention, pooled }
    }

    /// One for each intent.
    pub fn logits(&self, pooled: &[f32]) -> Vec<f32> {
        self.output.apply(&[pooled.to_vec()]).concat()
    }
}

fn rectified(mut rows: Rows) -> Rows {
    for value in rows.iter_mut().flatten() {
        *value = value.max(0.0);
    }
    rows
}

/// What the compiled-in network says.
pub(super) fn logits(tokens: &[TokenInput]) -> Vec<f32> {
    static NETWORK: LazyLock<Network> = LazyLock::new(|| {
        let mut network = Network::default();
        let mut stored = EMBEDDINGS.bytes.get(EMBEDDINGS.size()..).unwrap_or_default().as_chunks().0;
        for layer in network.layers() {
            for (parameter, bytes) in layer.parameters.iter_mut().zip(stored) {
                *parameter = f32::from_le_bytes(*bytes);
            }
            stored = stored.get(layer.parameters.len()..).unwrap_or_default();
        }
        network
    });
    let row = |token: &TokenInput| [&EMBEDDINGS.sums(&token.features)[..], &token.meaning].concat();
    NETWORK.logits(&NETWORK.run(&tokens.iter().map(row).collect::<Rows>()).pooled)
}
