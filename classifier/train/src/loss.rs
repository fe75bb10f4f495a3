//! The gradients of the losses, by logit.

use quorum_classifier::Intent;
use quorum_classifier::model::softmax;

/// The gradient of the cross-entropy.
pub(crate) fn of_label(mut logits: Vec<f32>, label: usize) -> Vec<f32> {
    softmax(&mut logits);
    logits[label] -= 1.0;
    logits
}

/// The gradient of the cross-entropy of the intent, plus that of its class, which matters more.
pub(crate) fn of_intent(mut probabilities: Vec<f32>, label: usize) -> Vec<f32> {
    softmax(&mut probabilities);
    let is_of_class = |at: usize| Intent::ALL[at].class == Intent::ALL[label].class;
    let of_class: f32 = (0..probabilities.len()).filter(|&at| is_of_class(at)).map(|at| probabilities[at]).sum();
    let error = |at: usize| {
        let within_class = if is_of_class(at) { probabilities[at] / of_class.max(f32::MIN_POSITIVE) } else { 0.0 };
        2.0 * probabilities[at] - f32::from(at == label) - within_class
    };
    // Numbers too small to matter would make the arithmetic many times slower.
    (0..probabilities.len()).map(error).map(|error| if error.abs() < 1e-6 { 0.0 } else { error }).collect()
}
