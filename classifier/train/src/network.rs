//! Trains the convolutional network, by backpropagation: Adam for its layers, and AdaGrad for its embeddings.

use fastrand::Rng;
use quorum_classifier::model::network::{
    Activations, CHANNELS, EMBEDDINGS, Layer, Network, Rows, TokenInput, add_scaled,
};

use crate::linear::Weights;
use crate::loss;

const BATCH: usize = 32;
const LAYER_RATE: f32 = 0.003;
const EMBEDDING_RATE: f32 = 0.3;
/// The share of tokens that are shown only by their meaning, as a word that no example has will be.
const WORD_DROPOUT: f32 = 0.2;
const POOLED_DROPOUT: f32 = 0.2;
const WEIGHT_DECAY: f32 = 0.02;
/// How slowly Adam's means of the gradient, and of its square, forget.
const MEMORIES: [f32; 2] = [0.9, 0.995];

pub(crate) struct Trainer {
    embeddings: Weights,
    network: Network,
    gradient: Network,
    means: Network,
    squares: Network,
    seen: usize,
    /// How many examples it will be shown. The rate falls to zero over them.
    total: usize,
}

impl Trainer {
    pub(crate) fn new(total: usize, random: &mut Rng) -> Trainer {
        let mut network = Network::default();
        for layer in network.layers() {
            let bound = (3.0 / (layer.inputs * layer.window.len()) as f32).sqrt();
            layer.parameters[layer.outputs..].fill_with(|| bound * (2.0 * random.f32() - 1.0));
        }
        let [gradient, means, squares] = [(); 3].map(|()| Network::default());
        Trainer { embeddings: Weights::new(EMBEDDINGS), network, gradient, means, squares, seen: 0, total }
    }

    pub(crate) fn learn(&mut self, tokens: &[TokenInput], label: usize, random: &mut Rng) {
        let kept = |token: &TokenInput| {
            let is_hidden = token.meaning[0] != 0.0 && random.f32() < WORD_DROPOUT;
            let features = token.features.in_buckets(EMBEDDINGS.buckets);
            features.take(if is_hidden { token.features.dense_count() } else { usize::MAX }).collect()
        };
        let features: Vec<Vec<(usize, f32)>> = tokens.iter().map(kept).collect();
        let row =
            |(token, features): (&TokenInput, &Vec<_>)| [&self.embeddings.sums(features)[..], &token.meaning].concat();
        let inputs: Rows = tokens.iter().zip(&features).map(row).collect();
        let mut activations = self.network.run(&inputs);
        let mask: Vec<f32> =
            (0..2 * CHANNELS).map(|_| f32::from(random.f32() >= POOLED_DROPOUT) / (1.0 - POOLED_DROPOUT)).collect();
        multiply(&mut activations.pooled, &mask);

        let errors = loss::of_intent(self.network.logits(&activations.pooled), label);
        let pooled = std::slice::from_ref(&activations.pooled);
        let mut of_pooled = backward(&self.network.output, &mut self.gradient.output, pooled, &[errors]).concat();
        multiply(&mut of_pooled, &mask);
        let of_inputs = self.backward_from_pooling(&inputs, &activations, &of_pooled);
        for (features, gradient) in features.iter().zip(&of_inputs) {
            self.embeddings.step(features, &gradient[..EMBEDDINGS.outputs], EMBEDDING_RATE);
        }
        self.seen += 1;
        if self.seen.is_multiple_of(BATCH) {
            self.step();
        }
    }

    fn backward_from_pooling(&mut self, inputs: &Rows, activations: &Activations, of_pooled: &[f32]) -> Rows {
        let Activations { projected, near, far, combined, attention, .. } = activations;
        let network = &self.network;
        let gradient = &mut self.gradient;
        let (of_maxima, of_means) = of_pooled.split_at(CHANNELS);

        let of_weights: Vec<f32> = combined.iter().map(|row| dot(row, of_means)).collect();
        let expected = dot(&of_weights, attention);
        let of_scores: Rows =
            of_weights.iter().zip(attention).map(|(slope, weight)| vec![weight * (slope - expected)]).collect();
        let mut of_combined = backward(&network.attention, &mut gradient.attention, combined, &of_scores);
        for (slopes, &weight) in of_combined.iter_mut().zip(attention) {
            add_scaled(slopes, of_means, weight);
        }
        for (channel, slope) in of_maxima.iter().enumerate() {
            if let Some(row) =
                (0..combined.len()).max_by(|&a, &b| combined[a][channel].total_cmp(&combined[b][channel]))
            {
                of_combined[row][channel] += slope;
            }
        }

        let mut of_near = backward(&network.far, &mut gradient.far, near, &where_active(of_combined.clone(), far));
        for (slopes, direct) in of_near.iter_mut().zip(&of_combined) {
            add_scaled(slopes, direct, 1.0);
        }
        let of_projected = backward(&network.near, &mut gradient.near, projected, &where_active(of_near, near));
        backward(&network.projection, &mut gradient.projection, inputs, &of_projected)
    }

    fn step(&mut self) {
        let rate = LAYER_RATE * (1.0 - self.seen as f32 / self.total as f32);
        let [of_mean, of_square] = MEMORIES.map(|memory| 1.0 - memory.powi((self.seen / BATCH) as i32));
        let state = self.gradient.layers().into_iter().zip(self.means.layers()).zip(self.squares.layers());
        for (layer, ((gradient, means), squares)) in self.network.layers().into_iter().zip(state) {
            let state = gradient.parameters.iter_mut().zip(&mut means.parameters).zip(&mut squares.parameters);
            for (parameter, ((slope, mean), square)) in layer.parameters.iter_mut().zip(state) {
                *mean += (1.0 - MEMORIES[0]) * (*slope + 1e-12 - *mean);
                *square += (1.0 - MEMORIES[1]) * (*slope * *slope + 1e-12 - *square);
                *parameter -= rate * (*mean / of_mean / (*square / of_square).sqrt() + WEIGHT_DECAY * *parameter);
                *slope = 0.0;
            }
        }
    }

    pub(crate) fn logits(&self, tokens: &[TokenInput]) -> Vec<f32> {
        let row = |token: &TokenInput| [&self.embeddings.logits(&token.features)[..], &token.meaning].concat();
        self.network.logits(&self.network.run(&tokens.iter().map(row).collect::<Rows>()).pooled)
    }

    /// The network's file.
    pub(crate) fn bytes(&self) -> Vec<u8> {
        let mut bytes = self.embeddings.bytes();
        for layer in self.network.clone().layers() {
            bytes.extend(layer.parameters.iter().flat_map(|parameter| parameter.to_le_bytes()));
        }
        bytes
    }
}

/// Adds to the gradient of a layer's parameters, and returns that of its inputs.
fn backward(layer: &Layer, gradient: &mut Layer, inputs: &[Vec<f32>], of_outputs: &[Vec<f32>]) -> Rows {
    let mut of_inputs = vec![vec![0.0; layer.inputs]; inputs.len()];
    for (at, slopes) in of_outputs.iter().enumerate().filter(|(_, slopes)| slopes.iter().any(|it| it.abs() > 1e-6)) {
        add_scaled(&mut gradient.parameters, slopes, 1.0);
        for (row, start) in layer.reach(at, inputs.len()) {
            let weights = layer.parameters[start..].chunks_exact(layer.outputs);
            let of_weights = gradient.parameters[start..].chunks_exact_mut(layer.outputs);
            for (((&input, of_input), weights), of_weights) in
                inputs[row].iter().zip(&mut of_inputs[row]).zip(weights).zip(of_weights)
            {
                add_scaled(of_weights, slopes, input);
                *of_input += dot(weights, slopes);
            }
        }
    }
    of_inputs
}

/// A rectifier passes a gradient on only where it passed a value.
fn where_active(mut slopes: Rows, values: &Rows) -> Rows {
    for (slope, value) in slopes.iter_mut().flatten().zip(values.iter().flatten()) {
        *slope *= f32::from(*value > 0.0);
    }
    slopes
}

fn multiply(values: &mut [f32], factors: &[f32]) {
    for (value, factor) in values.iter_mut().zip(factors) {
        *value *= factor;
    }
}

/// Summed in lanes, so that the compiler may use vector instructions.
fn dot(a: &[f32], b: &[f32]) -> f32 {
    let (a_chunks, a_rest) = a.as_chunks::<16>();
    let (b_chunks, b_rest) = b.as_chunks::<16>();
    let mut lanes = [0.0; 16];
    for (a, b) in a_chunks.iter().zip(b_chunks) {
        for lane in 0..16 {
            lanes[lane] += a[lane] * b[lane];
        }
    }
    for width in [8, 4, 2, 1] {
        for lane in 0..width {
            lanes[lane] += lanes[lane + width];
        }
    }
    lanes[0] + a_rest.iter().zip(b_rest).map(|(a, b)| a * b).sum::<f32>()
}
