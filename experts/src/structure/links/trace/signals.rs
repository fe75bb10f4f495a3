//! What is known of each place and each step of a region.

use quorum_graph::{EdgeKind, Kind, setting_key, words};
use rustc_hash::FxHashMap;

use super::region::{Arc, Place, Region};
use super::steps::{Sort, Way};
use crate::semantic::Signals;

/// What a place holds counts for this much at the one before it.
const FADING: f32 = 0.75;
/// A question starts with its action, so each word counts this much beside the one before.
const EARLIER: f32 = 0.8;
const REACH: usize = 5;
/// What more code than this uses says nothing of any one user.
const HUB_USERS: usize = 25;

const OF_READING: &[&str] = &["get", "list", "find", "is", "has", "can", "to", "format", "parse", "validate", "check"];
const OF_LISTENING: &[&str] =
    &["worker", "listener", "processor", "consumer", "subscriber", "process", "handle", "run"];
const OF_SENDING: &[&str] = &["send", "publish", "notify", "enqueue", "emit", "dispatch", "broadcast", "push", "mail"];
const OF_WRITING: &[&str] =
    &["save", "create", "insert", "update", "delete", "remove", "add", "upsert", "store", "set"];
const OF_ACTING: &[&str] = &["submit", "click", "on", "handle", "confirm"];
const OF_HELPING: &[&str] =
    &["util", "utils", "helper", "helpers", "log", "logger", "error", "errors", "common", "config"];
const OF_STARTING: &[&str] = &["main", "init", "setup", "new", "register", "routes", "default", "constructor"];

const SORTS: [(Sort, &str); 12] = [
    (Sort::Call, "by a call"),
    (Sort::Dispatch, "by a dispatch"),
    (Sort::Override, "by an override"),
    (Sort::Reference, "by a reference"),
    (Sort::Handles, "by a route"),
    (Sort::Request, "by a request"),
    (Sort::Message, "by a message"),
    (Sort::Renders, "by rendering"),
    (Sort::Nesting, "by nesting"),
    (Sort::OpenRequest, "by an open request"),
    (Sort::Namesake, "by a namesake"),
    (Sort::SharedName, "by a shared name"),
];

type Test<'t> = &'t dyn Fn(&Place) -> bool;

fn has_word(text: &str, wanted: &[&str]) -> bool {
    words::parts(text).any(|part| wanted.iter().any(|word| part.eq_ignore_ascii_case(word)))
}

fn starts_with(text: &str, wanted: &[&str]) -> bool {
    words::parts(text).next().is_some_and(|first| has_word(first, wanted))
}

pub(super) fn is_markup(path: &str) -> bool {
    [".tsx", ".jsx", ".vue", ".svelte"].iter().any(|end| path.ends_with(end))
}

fn scaled(count: usize) -> f32 {
    (count as f32).ln_1p() / 3.0
}

fn mean(values: &[f32]) -> f32 {
    values.iter().sum::<f32>() / values.len().max(1) as f32
}

fn best_of(a: &[f32], b: &[f32]) -> Vec<f32> {
    a.iter().zip(b).map(|(a, b)| a.max(*b)).collect()
}

/// Some values of each place, with the best of those that are below it, and above it.
struct Spread {
    below: Vec<Vec<f32>>,
    above: Vec<Vec<f32>>,
}

impl Region<'_> {
    fn spread(&self, own: impl Fn(&Place) -> Vec<f32>) -> Spread {
        let [below, above] = [Way::Down, Way::Up].map(|way| {
            let mut values: Vec<Vec<f32>> = self.places.iter().map(&own).collect();
            let is_telling = |arc: &&Arc| {
                arc.sort != Sort::SharedName && (way == Way::Down || self.places[arc.to].steps_up <= HUB_USERS)
            };
            for _ in 0..REACH {
                let before = values.clone();
                for arc in self.arcs.iter().filter(is_telling) {
                    let (near, far) = if way == Way::Down { (arc.from, arc.to) } else { (arc.to, arc.from) };
                    for (value, further) in values[near].iter_mut().zip(&before[far]) {
                        *value = value.max(FADING * further);
                    }
                }
            }
            values
        });
        Spread { below, above }
    }

    pub(super) fn place_signals(&self) -> Signals {
        let mut signals = Signals::new(self.places.len());
        self.add_words(&mut signals);
        self.add_roles(&mut signals);
        signals
    }

    fn add_words(&self, signals: &mut Signals) {
        let fits = &self.fits;
        let place = |at: usize| &self.places[at];
        signals.add_relative("name", |at| fits.coverage(&place(at).in_name));
        signals.add_relative("surroundings", |at| fits.coverage(&place(at).in_surroundings));
        signals.add_relative("body", |at| fits.coverage(&place(at).in_body));
        signals.add_relative("anywhere", |at| fits.coverage(&place(at).anywhere));
        signals.add_relative("body, by BM25", |at| fits.body(place(at).node).map_or(0.0, |body| body.bm25));
        signals.add_relative("file, by BM25", |at| fits.file_bm25(place(at).node.file()));
        signals.add("share of the name", |at| {
            mean(&place(at).terms.iter().map(|&term| fits.closeness(term)).collect::<Vec<_>>())
        });
        signals.add("words of the name not asked", |at| {
            scaled(place(at).terms.iter().filter(|&&term| fits.closeness(term) < 0.2).count())
        });
        signals.add("words of the name asked", |at| scaled(place(at).in_name.iter().filter(|&&fit| fit > 0.5).count()));
        signals.add_relative("phrase in the name", |at| {
            let in_pairs = place(at).in_name.windows(2).map(|pair| pair[0] * pair[1]);
            fits.coverage(&in_pairs.collect::<Vec<_>>())
        });
        signals.add_relative("first words", |at| {
            fits.coverage(
                &place(at).anywhere.iter().zip(0..).map(|(fit, nth)| fit * EARLIER.powi(nth)).collect::<Vec<_>>(),
            )
        });
        self.add_twins(signals);
        let in_product = self.words_of_names();
        let plainly = |by_word: &[f32]| by_word.iter().zip(&in_product).map(|(fit, weight)| fit * weight).sum();
        signals.add_relative("name, by common words", |at| plainly(&place(at).in_name));
        signals.add_relative("anywhere, by common words", |at| plainly(&place(at).anywhere));
        let views = [
            (
                self.spread(|place| place.in_name.clone()),
                ["names below", "names above", "names along", "common names along"],
            ),
            (
                self.spread(|place| place.anywhere.clone()),
                ["words below", "words above", "words along", "common words along"],
            ),
        ];
        for (Spread { below, above }, names) in views {
            signals.add_relative(names[0], |at| fits.coverage(&below[at]));
            signals.add_relative(names[1], |at| fits.coverage(&above[at]));
            signals.add_relative(names[2], |at| fits.coverage(&best_of(&below[at], &above[at])));
            signals.add_relative(names[3], |at| plainly(&best_of(&below[at], &above[at])));
        }
        let anchors = self.spread(|place| place.anchored.clone());
        signals.add("is an anchor", |at| f32::from(place(at).is_anchor()));
        signals.add("anchors below", |at| mean(&anchors.below[at]));
        signals.add("anchors above", |at| mean(&anchors.above[at]));
    }

    /// A word that names have is the application's own, and a rare one may be only the story's.
    fn words_of_names(&self) -> Vec<f32> {
        let names_with = |word: usize| self.places.iter().filter(|place| place.in_name[word] > 0.9).count();
        (0..self.fits.words.len()).map(|word| scaled(names_with(word).min(12))).collect()
    }

    /// Each layer of an application tends to give an action the same name.
    fn add_twins(&self, signals: &mut Signals) {
        let key = |at: usize| setting_key(self.places[at].node.name());
        let mut twins: FxHashMap<String, (usize, f32)> = FxHashMap::default();
        for (at, place) in
            self.places.iter().enumerate().filter(|(_, place)| words::parts(place.node.name()).count() > 1)
        {
            let (count, best) = twins.entry(key(at)).or_default();
            *count += 1;
            *best = best.max(self.fits.coverage(&place.anywhere));
        }
        let of = |at: usize| twins.get(&key(at)).copied().filter(|twins| twins.0 > 1).unwrap_or_default();
        signals.add("twins", |at| scaled(of(at).0.min(5)));
        signals.add_relative("best twin", |at| of(at).1);
    }

    fn add_roles(&self, signals: &mut Signals) {
        let node = |at: usize| self.places[at].node;
        let has_edge = |place: &Place, kind| place.node.outgoing().any(|edge| edge.kind == kind);
        let roles: [(Test, [&'static str; 3]); 5] = [
            (&|place| place.entry.is_some(), ["is an entry", "entry below", "entry above"]),
            (&|place| !place.writes.is_empty(), ["writes", "write below", "write above"]),
            (&|place| has_edge(place, EdgeKind::Requests), ["requests", "request below", "request above"]),
            (&|place| self.listeners.contains(&place.node.id), ["listens", "listener below", "listener above"]),
            (
                &|place| starts_with(place.node.name(), OF_SENDING),
                ["sounds like a sender", "sender below", "sender above"],
            ),
        ];
        for (has_role, names) in roles {
            let Spread { below, above } = self.spread(|place| vec![f32::from(has_role(place))]);
            signals.add(names[0], |at| f32::from(has_role(&self.places[at])));
            signals.add(names[1], |at| below[at][0]);
            signals.add(names[2], |at| above[at][0]);
        }
        signals.add("only gets", |at| f32::from(self.places[at].entry.as_ref().is_some_and(|it| it.method == "GET")));
        signals.add("reads", |at| f32::from(has_edge(&self.places[at], EdgeKind::Reads)));
        signals.add("sounds like a reader", |at| f32::from(starts_with(node(at).name(), OF_READING)));
        signals.add("sounds like a writer", |at| f32::from(starts_with(node(at).name(), OF_WRITING)));
        signals.add("sounds like an action", |at| f32::from(has_word(node(at).name(), OF_ACTING)));
        signals.add("sounds like a start", |at| f32::from(starts_with(node(at).name(), OF_STARTING)));
        signals.add("sounds like a listener", |at| {
            f32::from(has_word(&node(at).qualified(), OF_LISTENING) || has_word(node(at).path(), OF_LISTENING))
        });
        signals.add("is among helpers", |at| f32::from(has_word(node(at).path(), OF_HELPING)));
        signals.add("is an element", |at| f32::from(node(at).kind() == Kind::Element));
        signals.add("is a link", |at| f32::from(node(at).name().starts_with("<a>")));
        signals.add("is no function", |at| {
            f32::from(matches!(node(at).kind(), Kind::File | Kind::Class | Kind::Constructor | Kind::Property))
        });
        signals.add("is a component", |at| {
            f32::from(is_markup(node(at).path()) && node(at).name().starts_with(char::is_uppercase))
        });
        signals.add("is abstract", |at| f32::from(node(at).parent().is_some_and(|it| it.kind() == Kind::Interface)));
        signals.add("size", |at| scaled(node(at).lines().len().min(150)));
        signals.add("users", |at| scaled(self.places[at].steps_up));
        signals.add("uses", |at| scaled(self.places[at].steps_down));
        signals.add("has one user", |at| f32::from(self.places[at].steps_up == 1));
        signals.add("is a leaf", |at| f32::from(self.places[at].steps_down == 0));
        signals.add("is unused", |at| f32::from(self.places[at].steps_up == 0));
    }

    /// Those of each step, taken one way. The place that it leads to has its own.
    pub(super) fn step_signals(&self, way: Way) -> Signals {
        let mut signals = Signals::new(self.arcs.len());
        let ends = |at: usize| {
            let arc = self.arcs[at];
            if way == Way::Down { (arc.from, arc.to) } else { (arc.to, arc.from) }
        };
        let near = |at: usize| &self.places[ends(at).0];
        let far = |at: usize| &self.places[ends(at).1];
        for (sort, name) in SORTS {
            signals.add(name, |at| f32::from(self.arcs[at].sort == sort));
        }
        signals.add("is the only choice", |at| {
            f32::from(1 == if way == Way::Down { near(at).steps_down } else { near(at).steps_up })
        });
        signals.add("choices", |at| scaled(if way == Way::Down { near(at).steps_down } else { near(at).steps_up }));
        signals.add("stays in the file", |at| f32::from(near(at).node.file().id == far(at).node.file().id));
        signals.add("keeps the name", |at| {
            let shared = near(at).terms.iter().filter(|term| far(at).terms.contains(term)).count();
            2.0 * shared as f32 / (near(at).terms.len() + far(at).terms.len()).max(1) as f32
        });
        signals.add("leaves an entry", |at| f32::from(near(at).entry.is_some()));
        signals.add("leaves a write", |at| f32::from(!near(at).writes.is_empty()));
        signals.add("leaves a request", |at| {
            f32::from(near(at).node.outgoing().any(|edge| edge.kind == EdgeKind::Requests))
        });

        let words = self.spread(|place| place.anywhere.clone());
        let beyond = if way == Way::Down { &words.below } else { &words.above };
        let own = |at: usize| &near(at).anywhere;
        let gain = |at: usize| self.fits.coverage(&best_of(own(at), &beyond[ends(at).1])) - self.fits.coverage(own(at));
        signals.add_relative("adds words", gain);
        let held = |at: usize| self.fits.coverage(&beyond[ends(at).1]);
        let mut best = vec![f32::MIN_POSITIVE; self.places.len()];
        for at in 0..self.arcs.len() {
            best[ends(at).0] = best[ends(at).0].max(held(at));
        }
        signals.add("beside the best choice", |at| (held(at) / best[ends(at).0]).powi(3));
        signals
    }
}
