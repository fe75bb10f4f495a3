//! A question, from its form to its readings.

use crate::form::{self, Layout};
use crate::model::Sentence;
use crate::subjects::{self, Subjects};
use crate::tokens::{self, Shape, Token};
use crate::{
    Class, Classification, Intent, LookUp, Presence, Relation, Report, SubQuery, Text, change, literal, odds, past,
    report, sub_query, vocabulary,
};

/// A reading that is less likely than this is not worth asking, even if the likelier ones yield nothing.
const LEAST_CONFIDENCE: f32 = 0.04;
/// A message may look like any statement, and trying it as one costs little.
const LEAST_FOR_MESSAGE: f32 = 0.001;
const MAX_READINGS: usize = 3;
/// Under this, no reading is a good one.
const GOOD_CONFIDENCE: f32 = 0.3;
const SURE_CONFIDENCE: f32 = 0.9;
/// An error with this few words of prose is an error alone.
const MAX_WORDS_BESIDE_ERROR: usize = 3;

/// Fewer plain words only name a topic, and have none of the clues that a report is ranked by.
const MIN_REPORT_WORDS: usize = 8;

/// A question whose form and intent are known. Its subjects are chosen later, with the index's help.
pub struct Question<'q> {
    text: &'q str,
    layout: Layout,
    form: Form,
}

enum Form {
    /// A name, a pattern, a quoted text or a pasted error.
    Literal(Box<Classification>),
    /// A bug report or a feature request that is too long to be anything else.
    Report,
    /// A sentence or a few, with each intent's probability.
    Sentence(Vec<(Intent, f32)>),
}

impl<'q> Question<'q> {
    /// Tells its form and its intent.
    pub fn new(text: &'q str) -> Question<'q> {
        let text = text.trim();
        let layout = Layout::of(text);
        let is_error_alone =
            layout.has_several_lines && layout.has_error && layout.prose_words() <= MAX_WORDS_BESIDE_ERROR;
        let may_be_literal = !layout.has_several_lines || layout.prose.is_empty();
        let form = if is_error_alone || (!layout.has_several_lines && form::is_logged(text)) {
            Form::Literal(Box::new(literal::message(text)))
        } else if layout.prose_words() > odds::MAX_QUESTION_WORDS {
            Form::Report
        } else if let Some(literal) = may_be_literal.then(|| literal::recognise(text)).flatten() {
            Form::Literal(Box::new(literal))
        } else {
            sentence_form(&layout)
        };
        Question { text, layout, form }
    }

    /// The class of its likeliest reading, as far as that is known without the index.
    pub fn class(&self) -> Class {
        match &self.form {
            Form::Literal(literal) => literal.class,
            Form::Report => Class::Conceptual,
            Form::Sentence(intents) => intents[0].0.class,
        }
    }

    /// The ways to read it, the best first. There is at least one. Those with no confidence are last resorts.
    pub fn readings(&self, index: Option<&dyn LookUp>) -> Vec<Classification> {
        if let Some(file) = self.as_file(index) {
            return vec![file];
        }
        let mut readings = match &self.form {
            Form::Literal(literal) => vec![self.with_words((**literal).clone())],
            Form::Report => vec![self.as_report(1.0)],
            Form::Sentence(intents) => self.sentence_readings(intents, index),
        };
        // A route that nothing here serves may still be requested, or written in a way that is not understood.
        if let Some(path) = readings[0].sub_query.names.iter().find_map(|name| path_of_route(name)) {
            let sub_query =
                SubQuery { text: Some(Text::Literal(path.to_owned())), ..SubQuery::new(Relation::Mentions) };
            let as_text = Classification::certain(Class::Identifier, "has a route's path", sub_query);
            readings.push(Classification { confidence: 0.0, ..as_text });
        }
        let has_topic = readings.iter().any(|reading| reading.class == Class::Conceptual);
        if !has_topic && is_described_in_words(&readings[0]) {
            let is_message = matches!(readings[0].sub_query.text, Some(Text::Message(_)));
            let mut topic = if is_message { self.as_report(0.0) } else { self.as_topic(Intent::TOPIC, 0.0) };
            // Beside a subject of several words, the rest only says how to answer.
            if let [subject] = &readings[0].sub_query.names[..]
                && subject.contains(' ')
            {
                topic.sub_query.words = subject.split(' ').map(str::to_owned).collect();
            }
            readings.push(topic);
        }
        readings
    }

    /// Its readings as a question about links. `best` is the first of its other readings.
    pub fn link_readings(&self, best: &Classification) -> Vec<crate::LinkReading> {
        let is_quoted = self.text.starts_with(['"', '\'']) && self.text.ends_with(['"', '\'']);
        if self.layout.has_several_lines || is_quoted {
            return Vec::new();
        }
        let tokens = Sentence::new(self.text).tokens;
        // What a test checks is often worded as a fault is.
        if matches!(self.form, Form::Report) && !crate::links::asks_which_tests(&tokens) {
            return Vec::new();
        }
        crate::links::readings(self.text, &tokens, best)
    }

    /// Its best reading of one class.
    pub fn reading_as(&self, class: Class, index: Option<&dyn LookUp>) -> Classification {
        let natural = self.readings(index).into_iter().find(|reading| reading.class == class);
        let reading = natural.unwrap_or_else(|| {
            // The end of a long text is where a question stands.
            let words: Vec<&str> = self.text.split_inclusive(char::is_whitespace).collect();
            let ending = words[words.len().saturating_sub(odds::MAX_QUESTION_WORDS)..].concat();
            let sentence = Sentence::new(&ending);
            let likeliest =
                odds::of_intents(&sentence, &self.layout, None).into_iter().find(|(it, _)| it.class == class);
            let intent = match likeliest {
                // A name or two alone say nothing of the relation.
                Some((intent, _)) if !sentence.tokens.iter().all(Token::is_name) && sentence.tokens.len() > 1 => intent,
                _ => Intent::ALL.into_iter().find(|intent| intent.class == class).unwrap_or(Intent::UNKNOWN),
            };
            self.read(&sentence, intent, 1.0, index, presence(&sentence, index).as_deref())
        });
        Classification { class, confidence: 1.0, reason: "given by the caller".to_owned(), ..reading }
    }

    /// A path with spaces in it looks like a sentence, unless the index has it.
    fn as_file(&self, index: Option<&dyn LookUp>) -> Option<Classification> {
        let extension = self.text.rsplit_once('.')?.1;
        let may_be_path =
            self.text.contains(' ') && !self.layout.has_several_lines && vocabulary::is_extension(extension);
        if !may_be_path || index?.presence(&[self.text]) == [Presence::Absent] {
            return None;
        }
        let sub_query = SubQuery { names: vec![self.text.to_owned()], ..SubQuery::new(Relation::Mentions) };
        Some(self.with_words(Classification::certain(Class::Identifier, "is a file's path", sub_query)))
    }

    fn sentence_readings(&self, intents: &[(Intent, f32)], index: Option<&dyn LookUp>) -> Vec<Classification> {
        let sentence = Sentence::new(&self.layout.prose);
        let presence = presence(&sentence, index);
        // "how does checkout reach charge" is about two functions only if they exist.
        let with_index = presence.as_deref().map(|presence| odds::of_intents(&sentence, &self.layout, Some(presence)));
        let intents = with_index.as_deref().unwrap_or(intents);
        let mut likely = vec![intents[0]];
        let mut others: Vec<(Intent, f32)> =
            intents[1..].iter().copied().filter(|it| it.1 >= LEAST_CONFIDENCE).collect();
        others.sort_by(|a, b| b.1.total_cmp(&a.1));
        likely.extend(others);
        likely.truncate(MAX_READINGS);
        let is_statement = sentence.tokens.first().is_some_and(|first| !vocabulary::opens_request(&first.word));
        let is_like_a_label = self.text.starts_with(char::is_uppercase) && !sentence.tokens.iter().any(Token::is_code);
        let may_be_message = |(intent, probability): &&(Intent, f32)| {
            let is_possible =
                (*probability >= LEAST_FOR_MESSAGE || is_like_a_label) && is_statement && sentence.tokens.len() > 2;
            *intent == Intent::MESSAGE
                && is_possible
                && !self.layout.has_several_lines
                && likely.iter().all(|(known, _)| known != intent)
        };
        likely.extend(intents.iter().find(may_be_message));

        let mut readings: Vec<Classification> = Vec::new();
        for (intent, probability) in likely {
            let reading = self.read(&sentence, intent, probability, index, presence.as_deref());
            let is_same = |known: &&mut Classification| {
                (known.class, known.sub_query.relation) == (reading.class, reading.sub_query.relation)
                    && (known.class == Class::Conceptual || known.sub_query == reading.sub_query)
            };
            match readings.iter_mut().find(is_same) {
                Some(known) => known.confidence += probability,
                None => readings.push(reading),
            }
        }
        // A question that names the library being searched is about its code.
        let is_own = |library: &String| {
            index.is_some_and(|index| index.presence(&[&library.to_lowercase()]) != [Presence::Absent])
        };
        if readings[0].sub_query.library.as_ref().is_some_and(is_own)
            && let Some(topic) = readings.iter().position(|reading| reading.class == Class::Conceptual)
        {
            readings[..=topic].rotate_right(1);
        }

        if readings[0].class == Class::Unknown
            || (readings[0].confidence < GOOD_CONFIDENCE && readings[0].class != Class::Conceptual)
        {
            let tokens = sentence.tokens.iter().zip(presence.iter().flatten());
            let known = tokens.filter(|(token, presence)| token.is_code() && **presence != Presence::Absent);
            if let Some((name, _)) = known.last() {
                let sub_query = SubQuery { names: vec![name.spelling()], ..SubQuery::new(Relation::Mentions) };
                let reading =
                    Classification::certain(Class::Identifier, "has no clear intent, but a known name", sub_query);
                readings.insert(0, self.with_words(Classification { confidence: readings[0].confidence, ..reading }));
            }
        }
        readings
    }

    fn read(
        &self,
        sentence: &Sentence,
        intent: Intent,
        confidence: f32,
        index: Option<&dyn LookUp>,
        presence: Option<&[Presence]>,
    ) -> Classification {
        let tokens = &sentence.tokens;
        let subjects = || Subjects::new(sentence, intent, index, presence);
        let record = tokens.iter().find(|token| token.is_decision_record());
        let mut sub_query = SubQuery::new(intent.relation);
        match intent {
            // Whatever the verb, a decision record is wanted with the lines that name it.
            _ if let Some(record) = record
                && intent.class != Class::History =>
            {
                sub_query = SubQuery { names: vec![record.text.to_owned()], ..SubQuery::new(Relation::Mentions) };
            }
            Intent::FIX
                if tokens.len() < MIN_REPORT_WORDS && !self.layout.has_paste && !tokens.iter().any(Token::is_code) =>
            {
                return self.as_topic(Intent::TOPIC, confidence);
            }
            Intent::FIX => return self.as_report(confidence),
            Intent::TOPIC if self.layout.has_paste => return self.as_report(confidence),
            _ if intent.relation == Relation::Topic => return self.as_topic(intent, confidence),
            Intent::MENTIONS => sub_query = self.mentions(tokens, &subjects()),
            Intent::MESSAGE => {
                let subjects = subjects();
                // A message has quotes of its own, around its values.
                let asks = tokens.iter().any(|token| token.ends_question || vocabulary::is_question_word(&token.word));
                let is_message = |token: &Token| {
                    token.shape == Shape::Quoted && !self.layout.has_error && (asks || token.is_quoted_text())
                };
                let quoted = subjects.lone_token().filter(|token| is_message(token));
                sub_query.text = Some(Text::Message(quoted.map_or(self.text, |token| token.text).to_owned()));
            }
            _ if intent.has_subjects() => sub_query.names = subjects().names(),
            _ => {}
        }
        sub_query::add_details(&mut sub_query, tokens);
        sub_query.is_rename = intent == Intent::RENAME && sub_query.depth.is_none();
        match intent.class {
            Class::History => past::add_past(&mut sub_query, sentence),
            Class::ArchitectureShape => keep_parts(&mut sub_query, tokens),
            Class::BlastRadius if intent.relation != Relation::Impact => {
                sub_query.names.retain(|name| Some(name.as_str()) != change::named_revision(tokens));
                if sub_query.names.is_empty() {
                    sub_query.revision = change::revision(tokens);
                }
            }
            _ => {}
        }
        // "who calls it" has no word but its verb.
        if intent.class == Class::TypedSymbol && sub_query.names.is_empty() && sub_query.words.len() < 2 {
            return self.as_topic(Intent::UNKNOWN, confidence);
        }
        Classification { class: intent.class, confidence, reason: reason(intent), sub_query }
    }

    fn mentions(&self, tokens: &[Token], subjects: &Subjects) -> SubQuery {
        let mut sub_query = SubQuery::new(Relation::Mentions);
        let names = subjects.names();
        let is_bag = tokens.iter().all(Token::is_name) || tokens.len() == 1;
        match (subjects.lone_token(), &names[..]) {
            _ if is_bag => sub_query.names = subjects::bag(tokens),
            (Some(token), [_]) if token.shape == Shape::Quoted => return literal::wanted(&format!("`{}`", token.text)),
            (Some(token), [_]) if !token.is_file() || token.text.contains('*') => return literal::wanted(token.text),
            (_, []) => sub_query.text = Some(Text::Message(self.text.to_owned())),
            (None, [words]) if words.contains(' ') => sub_query.text = Some(Text::Literal(words.clone())),
            _ => sub_query.names = names,
        }
        sub_query
    }

    fn as_topic(&self, intent: Intent, confidence: f32) -> Classification {
        let tokens = tokens::split(self.text);
        let mut sub_query = SubQuery::new(Relation::Topic);
        sub_query::add_details(&mut sub_query, &tokens);
        if intent.class == Class::Docs {
            sub_query.names =
                tokens.iter().filter(|token| token.is_code()).map(|token| token.text.to_owned()).collect();
            sub_query.library = tokens.iter().find(|it| vocabulary::is_library(it)).map(|token| token.text.to_owned());
        }
        Classification { class: intent.class, confidence, reason: reason(intent), sub_query }
    }

    /// Its reading as a topic of this code base.
    pub fn as_concept(&self) -> Classification {
        self.as_topic(Intent::TOPIC, 1.0)
    }

    /// Its reading as a trace through an application.
    pub fn as_trace(&self) -> Classification {
        crate::links::trace::reading(&Sentence::new(self.text).tokens, 1.0)
    }

    /// Its reading as a bug report or a feature request.
    pub fn as_report(&self, confidence: f32) -> Classification {
        let mut sub_query = SubQuery::new(Relation::Topic);
        sub_query.words = report::telling_words(&tokens::split(self.text));
        let report = Report::of(self.text, &self.layout.prose);
        sub_query.about.clone_from(&report.title);
        sub_query.report = Some(report);
        Classification { class: Class::Conceptual, confidence, reason: reason(Intent::FIX), sub_query }
    }

    fn with_words(&self, mut reading: Classification) -> Classification {
        let sentence = Sentence::new(self.text);
        sub_query::add_details(&mut reading.sub_query, &sentence.tokens);
        if reading.class == Class::History {
            past::add_past(&mut reading.sub_query, &sentence);
        }
        reading
    }
}

fn sentence_form(layout: &Layout) -> Form {
    let sentence = Sentence::new(&layout.prose);
    let intents = odds::of_intents(&sentence, layout, None);
    // One word is no sign of anything but itself, unless it is one such as "overview".
    let names_a_view = intents[0].0.class == Class::ArchitectureShape && intents[0].1 > SURE_CONFIDENCE;
    let (likeliest, probability) = intents[0];
    let asks_about_names =
        likeliest.has_subjects() && likeliest.class != Class::Identifier && probability > 2.0 * GOOD_CONFIDENCE;
    match &sentence.tokens[..] {
        [only]
            if !names_a_view
                && !layout.has_paste
                && vocabulary::is_content(&only.word)
                && only.text.chars().filter(|&c| tokens::is_unspaced_letter(c)).count() < 5 =>
        {
            Form::Literal(Box::new(Classification::certain(
                Class::Identifier,
                "is one word",
                literal::wanted(only.text),
            )))
        }
        [start, arrow, end] if arrow.is_arrow() => {
            let sub_query = SubQuery { names: vec![start.spelling(), end.spelling()], ..SubQuery::new(Relation::Path) };
            Form::Literal(Box::new(Classification::certain(Class::PathQuery, "is two names and an arrow", sub_query)))
        }
        tokens if is_bag_of_names(tokens) && !asks_about_names => {
            let sub_query = SubQuery { names: subjects::bag(tokens), ..SubQuery::new(Relation::Mentions) };
            Form::Literal(Box::new(Classification::certain(Class::Identifier, "is little but names", sub_query)))
        }
        _ => Form::Sentence(intents),
    }
}

/// Such as `Cart total Money`.
fn is_bag_of_names(tokens: &[Token]) -> bool {
    let is_class_like =
        |token: &Token| token.text.starts_with(char::is_uppercase) && token.text.contains(char::is_lowercase);
    let names = tokens
        .iter()
        .filter(|token| (token.is_code() || is_class_like(token)) && !vocabulary::is_library(token))
        .count();
    let has_grammar =
        tokens.iter().any(|token| vocabulary::is_grammar(&token.word) || token.ends_question || token.is_quoted_text());
    let is_title = tokens.iter().all(|token| !token.is_code() && is_class_like(token));
    names > 1 && names * 3 >= tokens.len() * 2 && !has_grammar && !is_title
}

fn presence(sentence: &Sentence, index: Option<&dyn LookUp>) -> Option<Vec<Presence>> {
    let names: Vec<String> = sentence.tokens.iter().map(Token::spelling).collect();
    Some(index?.presence(&names.iter().map(String::as_str).collect::<Vec<_>>()))
}

/// The `/orders/` of `POST /orders/{id}`, if it is long enough to search for.
fn path_of_route(name: &str) -> Option<&str> {
    let path = name.split_once(' ').map_or(name, |(_, path)| path);
    path.split(['{', ':', '?', '<']).next().filter(|path| path.starts_with('/') && path.len() > 4)
}

/// Whether a search for the topic may succeed where this reading finds nothing. A name that is plainly code and is
/// missing is an answer in itself.
fn is_described_in_words(reading: &Classification) -> bool {
    let SubQuery { relation, names, text, .. } = &reading.sub_query;
    match reading.class {
        Class::Unknown => reading.confidence < SURE_CONFIDENCE,
        Class::TypedSymbol | Class::PathQuery | Class::BlastRadius | Class::CrossRepoImpact
            if *relation != Relation::Changes =>
        {
            let is_words = |name: &String| tokens::split(name).iter().all(|token| !token.is_code());
            names.iter().any(is_words) || (names.is_empty() && *relation != Relation::Tests)
        }
        Class::Identifier => matches!(text, Some(Text::Message(_))) || (reading.confidence < 1.0 && text.is_some()),
        _ => false,
    }
}

/// A question about the whole is narrowed only by a folder or a file, or by the symbol that it may call dead.
fn keep_parts(sub_query: &mut SubQuery, tokens: &[Token]) {
    let may_be_symbol = sub_query.relation == Relation::DeadCode;
    let is_part = |token: &Token| (token.is_file() && !token.is_route()) || (token.is_code() && may_be_symbol);
    sub_query.names.retain(|name| tokens.iter().any(|token| is_part(token) && name.ends_with(&token.spelling())));
}

fn reason(intent: Intent) -> String {
    match intent {
        Intent::FIX => "reads as a bug report or a feature request".to_owned(),
        Intent::MESSAGE => "reads as a message, or a question about one".to_owned(),
        Intent::UNKNOWN => "reads as no question that a search can answer".to_owned(),
        _ => format!("reads as a question for: {}", intent.name),
    }
}
