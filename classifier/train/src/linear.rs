//! Rows of weights for hashed features, trained by AdaGrad: a logistic regression, or the network's embeddings.

use fastrand::Rng;
use quorum_classifier::model::network::add_scaled;
use quorum_classifier::model::{Features, Model};

const RATE: f32 = 0.3;
/// AdaGrad's starting sum. It keeps a rare feature from taking as large a step as a common one has earned.
const DAMPING: f32 = 0.2;
/// The share of an example's features that each step hides, so that no answer rests on one of them.
const DROPOUT: f32 = 0.3;

pub(crate) struct Weights {
    model: Model,
    rows: Vec<f32>,
    /// For each row, the sum of its gradients' squares.
    squares: Vec<f32>,
}

impl Weights {
    pub(crate) fn new(model: Model) -> Weights {
        Weights { model, rows: vec![0.0; model.buckets * model.outputs], squares: vec![DAMPING; model.buckets] }
    }

    /// One step of logistic regression.
    pub(crate) fn learn(&mut self, features: &Features, loss: impl Fn(Vec<f32>) -> Vec<f32>, random: &mut Rng) {
        let kept = features.in_buckets(self.model.buckets).filter(|_| random.f32() >= DROPOUT);
        let kept: Vec<(usize, f32)> = kept.map(|(bucket, value)| (bucket, value / (1.0 - DROPOUT))).collect();
        self.step(&kept, &loss(self.sums(&kept)), RATE);
    }

    pub(crate) fn step(&mut self, features: &[(usize, f32)], gradient: &[f32], rate: f32) {
        let square: f32 = gradient.iter().map(|slope| slope * slope).sum();
        for &(bucket, value) in features {
            self.squares[bucket] += square * value * value;
            let row = &mut self.rows[bucket * self.model.outputs..];
            add_scaled(row, gradient, -rate * value / self.squares[bucket].sqrt());
        }
    }

    pub(crate) fn sums(&self, features: &[(usize, f32)]) -> Vec<f32> {
        let mut sums = vec![0.0; self.model.outputs];
        for &(bucket, value) in features {
            add_scaled(&mut sums, &self.rows[bucket * self.model.outputs..], value);
        }
        sums
    }

    pub(crate) fn logits(&self, features: &Features) -> Vec<f32> {
        self.sums(&features.in_buckets(self.model.buckets).collect::<Vec<_>>())
    }

    /// The model's file.
    pub(crate) fn bytes(&self) -> Vec<u8> {
        let scale =
            self.rows.iter().fold(f32::MIN_POSITIVE, |most, weight| most.max(weight.abs())) / f32::from(i8::MAX);
        let rows = self.rows.iter().map(|weight| ((weight / scale).round() as i8).cast_unsigned());
        scale.to_le_bytes().into_iter().chain(rows).collect()
    }
}
