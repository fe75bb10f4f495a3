//! The features that tell a sentence's intent.

use std::ops::Range;

use quorum_lexicon::{DIMENSIONS, Vector, stem};

use super::features::{Features, character_grams, hash, word_grams};
use super::network::TokenInput;
use super::{Sentence, mask};
use crate::tokens::Shape;
use crate::{Presence, vocabulary};

/// Words this far apart still count as a pair.
const PAIR_DISTANCE: usize = 6;
/// The network learns faster from inputs that are not tiny.
const MEANING_LENGTH: f32 = 5.0;

pub(super) fn features(sentence: &Sentence, presence: Option<&[Presence]>) -> Features {
    let all = 0..sentence.tokens.len();
    let asking = sentence.asking.clone();
    let mut features = Features::default();
    features.add_dense([1.0]);
    features.add_dense(meaning(sentence, all.clone()));
    features.add_dense(meaning(sentence, asking.clone()));

    features.add_block(word_grams("all", &marked_words(sentence, all.clone()), 3), 1.0);
    features.add_block(word_grams("asking", &marked_words(sentence, asking.clone()), 2), 1.0);
    features.add_block(pairs(&sentence.masks[asking.clone()]), 0.7);
    features.add_block(sides(&sentence.masks[asking.clone()]), 0.7);
    let plain = sentence.masks.iter().filter(|mask| !mask::is_mask(mask));
    features.add_block(plain.flat_map(|word| character_grams(word)).collect(), 1.0);

    let as_known = |at: usize| if is_defined_word(sentence, presence, at) { mask::NAME } else { &sentence.masks[at] };
    let has_known = |window: &&[usize]| window.iter().any(|&at| is_defined_word(sentence, presence, at));
    let positions: Vec<usize> = asking.clone().collect();
    for window in positions.windows(2).chain(positions.windows(3)).filter(has_known) {
        let words: Vec<&str> = std::iter::once("known").chain(window.iter().map(|&at| as_known(at))).collect();
        features.add(&words, 0.3);
    }

    let names = |range: Range<usize>| {
        let is_name = |mask: &&String| matches!(mask.as_str(), mask::NAME | "<file>" | "<route>" | "<constant>");
        sentence.masks[range].iter().filter(is_name).count().min(3).to_string()
    };
    let code = sentence.tokens.iter().filter(|token| token.is_code()).count().min(3).to_string();
    let grammar = sentence.masks.iter().filter(|word| vocabulary::is_grammar(word)).count().min(2).to_string();
    let length = (2 * all.len() * all.len() + 1).ilog2().to_string();
    features.add(&["names", &names(all.clone()), &names(asking)], 0.3);
    features.add(&["code", &code, &grammar], 0.3);
    features.add(&["length", &length, &names(all)], 0.3);
    features
}

/// A plain word that is also the name of a function or a type.
fn is_defined_word(sentence: &Sentence, presence: Option<&[Presence]>, at: usize) -> bool {
    !sentence.tokens[at].is_code() && presence.is_some_and(|presence| presence[at] == Presence::Defined)
}

/// The masks, with marks for where sentences start and clauses end.
fn marked_words<'s>(sentence: &'s Sentence, range: Range<usize>) -> Vec<&'s str> {
    let mut words = Vec::new();
    for at in range {
        let token = &sentence.tokens[at];
        if token.starts_sentence {
            words.push("^");
        }
        words.push(sentence.masks[at].as_str());
        if token.ends_clause {
            words.push(",");
        }
    }
    words
}

/// Pairs of words in their order, such as "what … break".
fn pairs(masks: &[String]) -> Vec<u32> {
    let mut pairs = Vec::new();
    for (at, first) in masks.iter().enumerate() {
        pairs.extend(masks[at + 1..].iter().take(PAIR_DISTANCE).map(|second| hash(&["pair", first, second])));
    }
    pairs
}

/// Which side of the name each word is on, which tells "what calls X" from "what does X call".
fn sides(masks: &[String]) -> Vec<u32> {
    let is_name = |mask: &String| matches!(mask.as_str(), mask::NAME | "<file>");
    let first = masks.iter().position(is_name);
    let last = masks.iter().rposition(is_name);
    let side = |at: usize| match first.zip(last) {
        None => "alone",
        Some((first, _)) if at < first => "before",
        Some((_, last)) if at > last => "after",
        Some(_) => "between",
    };
    masks.iter().enumerate().map(|(at, mask)| hash(&[side(at), &stem(mask)])).collect()
}

/// The sum of the plain words' vectors, at unit length. It carries over to words that no example has.
fn meaning(sentence: &Sentence, range: Range<usize>) -> [f32; DIMENSIONS] {
    let mut sum = [0.0; DIMENSIONS];
    for at in range {
        let word = &sentence.masks[at];
        if sentence.tokens[at].shape == Shape::Code || vocabulary::is_grammar(word) {
            continue;
        }
        for vector in word.split('-').filter_map(|part| Vector::of(&stem(part))) {
            for (total, value) in sum.iter_mut().zip(vector.values()) {
                *total += value;
            }
        }
    }
    let length = sum.iter().map(|value| value * value).sum::<f32>().sqrt().max(1.0);
    sum.map(|value| value / length)
}

/// What the network is given.
pub(super) fn token_inputs(sentence: &Sentence, presence: Option<&[Presence]>) -> Vec<TokenInput> {
    let input = |at: usize| {
        let token = &sentence.tokens[at];
        let mask = &sentence.masks[at];
        let is_capitalised = token.text.starts_with(char::is_uppercase);
        let signs = [
            token.starts_sentence,
            token.ends_clause,
            token.ends_question,
            token.is_possessive,
            token.is_code(),
            is_capitalised,
            sentence.asking.contains(&at),
            presence.is_some() && !token.is_code(),
            is_defined_word(sentence, presence, at),
            at == 0,
            at + 1 == sentence.tokens.len(),
        ];
        let mut features = Features::default();
        features.add_dense(signs.map(f32::from));
        features.add(&["word", mask], 1.0);
        // A capitalised word may be a name or, as in "the Changelog", mean what it says.
        let word = if token.shape == Shape::Proper { &token.word } else { mask };
        let mut meaning = [0.0; DIMENSIONS];
        if !mask::is_mask(word) {
            features.add_block(character_grams(word), 1.0);
            for vector in word.split('-').filter_map(|part| Vector::of(&stem(part))) {
                for (total, value) in meaning.iter_mut().zip(vector.values()) {
                    *total += MEANING_LENGTH * value;
                }
            }
        }
        TokenInput { features, meaning }
    };
    (0..sentence.tokens.len()).map(input).collect()
}
