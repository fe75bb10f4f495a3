//! How likely each intent is: the model's word on the prose, moved by the form that the prose stands in.

use crate::form::Layout;
use crate::model::Sentence;
use crate::{Class, Intent, Presence, vocabulary};

/// More prose than this is a report, whatever it says.
pub(crate) const MAX_QUESTION_WORDS: usize = 120;
/// The model has seen few questions of more words than this.
const USUAL_WORDS: usize = 50;
/// Around a pasted error, this few words only introduce it.
const INTRODUCTION_WORDS: usize = 12;

/// Every intent with its probability, those of the likeliest class first.
pub(crate) fn of_intents(sentence: &Sentence, layout: &Layout, presence: Option<&[Presence]>) -> Vec<(Intent, f32)> {
    let mut intents: Vec<(Intent, f32)> = Intent::ALL.into_iter().zip(sentence.intents(presence)).collect();
    let has_content = sentence.tokens.iter().any(|token| token.is_code() || vocabulary::is_content(&token.word));
    let asks = sentence.tokens.iter().any(|token| token.ends_question)
        || sentence.tokens.get(sentence.asking.start).is_some_and(|first| vocabulary::opens_request(&first.word));
    for (intent, probability) in &mut intents {
        match *intent {
            Intent::FIX => *probability = (*probability).max(report_floor(layout, asks)) * report_odds(layout),
            Intent::MESSAGE if layout.has_error => *probability = probability.max(0.01) * message_odds(layout, asks),
            Intent::UNKNOWN if !has_content => *probability *= 3.0,
            _ => {}
        }
    }
    let sum: f32 = intents.iter().map(|(_, probability)| probability).sum();
    for (_, probability) in &mut intents {
        *probability /= sum;
    }
    let all = intents.clone();
    let of_class = |class: Class| all.iter().filter(|(intent, _)| intent.class == class).map(|(_, it)| it).sum::<f32>();
    intents.sort_by(|a, b| of_class(b.0.class).total_cmp(&of_class(a.0.class)).then(b.1.total_cmp(&a.1)));
    intents
}

/// Prose that comes with pasted code and asks nothing is a report, however little the model thinks so.
fn report_floor(layout: &Layout, asks: bool) -> f32 {
    match (layout.has_paste, asks) {
        (true, false) => 0.05,
        (true, true) => 0.002,
        _ if layout.has_several_lines && !asks && layout.prose_words() > USUAL_WORDS / 2 => 0.15,
        _ if layout.has_several_lines && !asks => 0.005,
        _ => 0.0,
    }
}

fn report_odds(layout: &Layout) -> f32 {
    let signs = [layout.has_several_lines, layout.has_paste, layout.prose_words() > USUAL_WORDS];
    10f32.powi(signs.into_iter().filter(|sign| *sign).count() as i32)
}

fn message_odds(layout: &Layout, asks: bool) -> f32 {
    let only_introduces =
        layout.prose_words() <= INTRODUCTION_WORDS && (asks || layout.prose.trim_end().ends_with(':'));
    match (layout.has_several_lines, only_introduces) {
        (true, true) => 1_000.0,
        (true, false) => 1.0,
        (false, _) => 10.0,
    }
}
