//! How well the models read templates that they were not trained on.

use fastrand::Rng;
use quorum_classifier::model::{Role, combined};
use quorum_classifier::{Class, Intent};

use crate::Models;
use crate::examples::Example;
use crate::lesson::Lesson;
use crate::templates::{Fillers, Template, label};

/// Prints each question that gets the wrong class, and then the shares that are right.
pub(crate) fn print(models: &Models, templates: &[&Template], fillers: &Fillers, random: &mut Rng) {
    let mut classes = Vec::new();
    let mut intents = Vec::new();
    let mut subjects = Vec::new();
    let mut directions = Vec::new();
    let mut by_regression = Vec::new();
    let mut by_network = Vec::new();
    for template in templates {
        let example = Example::of(template, fillers, random);
        let lesson = Lesson::new(&example, fillers, random);
        let regression = models.regression.logits(&lesson.intent_features());
        let network = models.network.logits(&lesson.token_inputs());
        let probabilities = combined(&regression, &network);
        let is_right = |probabilities: &[f32]| likeliest_class(probabilities) == example.intent.class;
        if !is_right(&probabilities) {
            let read_as = label(Intent::ALL[likeliest(&probabilities)]);
            println!("  {}: {}, read as {read_as}", example.text, label(example.intent));
        }
        classes.push(is_right(&probabilities));
        by_regression.push(is_right(&combined(&regression, &regression)));
        by_network.push(is_right(&combined(&network, &network)));
        intents.push(likeliest(&probabilities) == lesson.intent());
        for (features, role) in lesson.roles() {
            let guess = likeliest(&models.role.logits(&features));
            if role != Role::Other || guess != Role::Other as usize {
                subjects.push(guess == role as usize);
            }
        }
        if let Some((features, is_reversed)) = lesson.direction() {
            directions.push(likeliest(&models.direction.logits(&features)) == usize::from(is_reversed));
        }
    }
    let measures = [
        ("class", classes),
        ("class, by the regression alone", by_regression),
        ("class, by the network alone", by_network),
        ("class and relation", intents),
        ("tokens that have a role, or are given one", subjects),
        ("direction", directions),
    ];
    for (name, results) in measures {
        let right = results.iter().filter(|is_right| **is_right).count();
        println!("{:.3} of {}: {name}", right as f32 / results.len().max(1) as f32, results.len());
    }
}

fn likeliest(scores: &[f32]) -> usize {
    (0..scores.len()).max_by(|&a, &b| scores[a].total_cmp(&scores[b])).unwrap_or_default()
}

fn likeliest_class(probabilities: &[f32]) -> Class {
    let mut of_class = vec![0.0; Class::ALL.len()];
    for (intent, probability) in Intent::ALL.iter().zip(probabilities) {
        of_class[intent.class as usize] += probability;
    }
    Class::ALL[likeliest(&of_class)]
}
