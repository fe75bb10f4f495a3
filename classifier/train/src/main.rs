//! Fits the classifier's models to `classifier/data`, and writes them to `classifier/models`.
//!
//! Given the name of a data file, it leaves that one out instead, and prints how well it is read.

mod evaluation;
mod examples;
mod lesson;
mod linear;
mod loss;
mod network;
mod templates;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use fastrand::Rng;
use quorum_classifier::model::network::EMBEDDINGS;
use quorum_classifier::model::{DIRECTION, INTENT, ROLE};

use examples::Example;
use lesson::Lesson;
use linear::Weights;
use templates::{Fillers, Template};

/// Each pass over the templates fills them afresh.
const EPOCHS: usize = 12;
const CANONICAL_REPEATS: usize = 11;
const SEED: u64 = 1;

struct Models {
    network: network::Trainer,
    regression: Weights,
    role: Weights,
    direction: Weights,
}

fn main() -> ExitCode {
    match run(std::env::args().nth(1)) {
        Ok(()) => ExitCode::SUCCESS,
        Err(cause) => {
            eprintln!("{cause}");
            ExitCode::FAILURE
        }
    }
}

fn folder(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(name)
}

fn run(left_out: Option<String>) -> Result<(), String> {
    let (templates, fillers) = templates::read(&folder("data"))?;
    let (held_out, others): (Vec<_>, Vec<_>) = templates.iter().partition(|it| Some(&it.file) == left_out.as_ref());
    if let Some(name) = left_out
        && held_out.is_empty()
    {
        return Err(format!(
            "classifier/data has no templates in {name}.txt. Give a file's name without its extension."
        ));
    }
    let mut random = Rng::with_seed(SEED);
    let models = train(others, &fillers, &mut random);
    if !held_out.is_empty() {
        evaluation::print(&models, &held_out, &fillers, &mut Rng::with_seed(SEED));
        return Ok(());
    }
    let files = [
        (EMBEDDINGS, models.network.bytes()),
        (INTENT, models.regression.bytes()),
        (ROLE, models.role.bytes()),
        (DIRECTION, models.direction.bytes()),
    ];
    for (model, bytes) in files {
        let file = folder("models").join(model.file);
        std::fs::write(&file, bytes).map_err(|error| format!("{}: {error}", file.display()))?;
    }
    Ok(())
}

fn train(mut templates: Vec<&Template>, fillers: &Fillers, random: &mut Rng) -> Models {
    let canonical: Vec<&Template> = templates.iter().copied().filter(|template| template.is_canonical()).collect();
    templates.extend(canonical.repeat(CANONICAL_REPEATS));
    let mut models = Models {
        network: network::Trainer::new(EPOCHS * templates.len(), random),
        regression: Weights::new(INTENT),
        role: Weights::new(ROLE),
        direction: Weights::new(DIRECTION),
    };
    for epoch in 1..=EPOCHS {
        eprintln!("epoch {epoch} of {EPOCHS}");
        random.shuffle(&mut templates);
        for template in &templates {
            let example = Example::of(template, fillers, random);
            let lesson = Lesson::new(&example, fillers, random);
            models.network.learn(&lesson.token_inputs(), lesson.intent(), random);
            models.regression.learn(
                &lesson.intent_features(),
                |logits| loss::of_intent(logits, lesson.intent()),
                random,
            );
            for (features, role) in lesson.roles() {
                models.role.learn(&features, |logits| loss::of_label(logits, role as usize), random);
            }
            if let Some((features, is_reversed)) = lesson.direction() {
                models.direction.learn(&features, |logits| loss::of_label(logits, usize::from(is_reversed)), random);
            }
        }
    }
    models
}
