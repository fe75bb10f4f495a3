//! Picks among functions of one name that are separate definitions, by how well the arguments fit each.

use quorum_syntax::pack::{ModuleSystem, Overloads};
use quorum_syntax::{Kind, Name, Space};

use super::Session;
use super::calls::{Signature, Signatures, Site};
use super::extensions::could_be_same;
use super::value::{At, UNNAMED, Value};

// How well one argument fits.
const EXACT: u32 = 12;
const CONVERTED: u32 = 5;
const AS_ANYTHING: u32 = 2;
pub(super) const PERHAPS: u32 = 1;

/// Each widens to those after it, and has its box beside it.
const NUMBERS: [[&str; 2]; 7] = [
    ["byte", "Byte"],
    ["short", "Short"],
    ["char", "Character"],
    ["int", "Integer"],
    ["long", "Long"],
    ["float", "Float"],
    ["double", "Double"],
];
const TRUTH: [&str; 2] = ["boolean", "Boolean"];

/// A primitive or a box: its rank among the numbers, and whether it is the box.
fn primitive(name: Name) -> Option<(Option<usize>, bool)> {
    let mut all = NUMBERS.iter().zip((0..).map(Some)).chain([(&TRUTH, None)]);
    all.find_map(|(names, rank)| names.iter().position(|known| Name::of(known) == name).map(|form| (rank, form == 1)))
}

/// Whether nothing else can stand for it.
fn is_final(name: Name) -> bool {
    name == Name::of("String") || primitive(name).is_some()
}

fn fit_of_outside(declared: Name, argument: Name) -> Option<u32> {
    match (primitive(declared), primitive(argument)) {
        _ if declared == argument => Some(EXACT),
        (Some((Some(to), false)), Some((Some(from), is_boxed))) if from <= to => {
            Some(if is_boxed { CONVERTED - 2 } else { EXACT - (to - from) as u32 })
        }
        (Some((to, _)), Some((from, _))) if to == from => Some(CONVERTED - 2),
        _ if is_final(declared) => None,
        (_, Some(_)) => (declared == Name::of("Number")).then_some(AS_ANYTHING),
        _ => Some(PERHAPS),
    }
}

impl<'a> Session<'a> {
    /// Those that fit best, the nearest first. None fits if the one that is called is inherited from outside.
    pub(super) fn best_overloads(&mut self, mut signatures: Signatures<'a>, site: Site<'a>) -> Signatures<'a> {
        let count = site.arguments.len();
        let takes_as_many = |signature: &Signature| {
            let required = signature.parameters.iter().filter(|it| !it.optional).count();
            required <= count && (count <= signature.parameters.len() || signature.parameters.iter().any(|it| it.rest))
        };
        // In Rust a path may give the receiver as an argument, and the prelude leaves out what it doesn't need.
        // A macro may stand for several arguments.
        let is_strict =
            self.semantics.overloads == Overloads::ByArguments && self.semantics.modules != ModuleSystem::Includes;
        if is_strict && signatures.iter().any(|it| it.file != self.prelude) || signatures.iter().any(takes_as_many) {
            signatures.retain(|signature| takes_as_many(signature));
        }
        if signatures.len() < 2 {
            return signatures;
        }
        let inferred = self.effort.inferred;
        let fits: Vec<Option<u32>> = signatures.iter().map(|&signature| self.fit_of_call(signature, site)).collect();
        self.effort.inferred = inferred;
        let best = fits.iter().copied().max().flatten();
        signatures.into_iter().zip(fits).filter(|(_, fit)| *fit == best).map(|(signature, _)| signature).collect()
    }

    fn fit_of_call(&mut self, signature: Signature<'a>, site: Site<'a>) -> Option<u32> {
        let has_rest = signature.parameters.last().is_some_and(|last| last.rest);
        let mut total = u32::from(!has_rest && site.arguments.len() >= signature.parameters.len());
        for (position, &argument) in site.arguments.iter().enumerate() {
            let declared = self.declared_for(signature, site, position).unwrap_or(Value::Unknown);
            let argument = self.value(site.at.to(argument));
            let argument = self.at_least(argument.alternatives()[0]);
            // An array may be given for all the rest.
            let is_last = has_rest && position + 1 == signature.parameters.len();
            total += 2 * self.fit(declared, argument).or(is_last.then_some(0))?;
        }
        Some(total)
    }

    pub(super) fn fit(&mut self, declared: Value<'a>, argument: Value<'a>) -> Option<u32> {
        match (self.at_least(declared), argument) {
            (Value::Outside(name), Value::Nothing) if primitive(name).is_some_and(|(_, is_boxed)| !is_boxed) => None,
            (declared, Value::Function(..) | Value::Overloads(_)) => self.fit_of_function(declared, argument),
            (_, Value::Outside(UNNAMED)) => Some(PERHAPS),
            _ if !argument.is_known() => Some(PERHAPS),
            (Value::Outside(name), _) if name == Name::of("Object") => Some(AS_ANYTHING),
            (Value::Outside(declared), Value::Outside(argument)) => fit_of_outside(declared, argument),
            (Value::Outside(name), Value::Instance(shape, _)) => {
                let lineage = self.lineage(shape);
                let facts = self.facts(shape.file);
                let is_open =
                    |ancestor: &Value| !matches!(ancestor, Value::Instance(shape, _) if shape.file != self.prelude);
                let is_it = |ancestor: &Value| matches!(ancestor, Value::Outside(known) if *known == name);
                let implied_base = match facts.shape(shape.id).def.map(|def| facts.definition(def).kind) {
                    Some(Kind::Enum) => Some(Name::of("Enum")),
                    Some(Kind::Type) => Some(Name::of("Delegate")),
                    _ => None,
                };
                if lineage.iter().any(is_it) || implied_base == Some(name) {
                    Some(CONVERTED)
                } else {
                    (!is_final(name) && lineage.iter().any(is_open)).then_some(PERHAPS)
                }
            }
            (Value::Instance(wanted, &[(_, to)]), Value::Instance(shape, &[(_, from)]))
                if shape == wanted && self.semantics.modules == ModuleSystem::Includes =>
            {
                // Pointers convert as what they point to does.
                let from = self.at_least(from);
                self.bounded(|session| session.fit(to, from))?
            }
            (declared @ Value::Instance(wanted, _), Value::Instance(shape, _)) => {
                if shape == wanted {
                    return (self.semantics.overloads == Overloads::ByArguments
                        || could_be_same(declared, argument, 3))
                    .then_some(EXACT);
                }
                let is_wanted = |ancestor: &Value| matches!(ancestor, Value::Instance(known, _) if *known == wanted);
                match self.lineage(shape).iter().position(is_wanted) {
                    Some(distance) => Some(EXACT - distance.min(6) as u32),
                    None => self.upcast(argument, wanted).map(|_| CONVERTED),
                }
            }
            (Value::Instance(wanted, _), Value::Outside(name)) => {
                (wanted.file == self.prelude && !is_final(name)).then_some(PERHAPS)
            }
            (Value::Unknown, _) => Some(AS_ANYTHING),
            _ => Some(PERHAPS),
        }
    }

    fn fit_of_function(&mut self, declared: Value<'a>, function: Value<'a>) -> Option<u32> {
        let wanted = self.signatures(declared, false);
        let given = self.signatures(function, false);
        match (wanted.first(), given.first()) {
            // A method that is referred to may take its receiver as an argument.
            (Some(wanted), Some(given)) => (given.function.def.is_some()
                || wanted.parameters.len() == given.parameters.len()
                || (wanted.parameters.is_empty() && given.parameters.iter().all(|it| it.optional)))
            .then_some(CONVERTED),
            _ => match declared {
                Value::Outside(name) if is_final(name) || name == Name::of("Object") => None,
                Value::Instance(..) => None,
                _ => Some(PERHAPS),
            },
        }
    }

    /// Whether two take the same types, as an override and the method that it overrides do.
    pub(super) fn take_the_same(&mut self, a: Signature<'a>, b: Signature<'a>) -> bool {
        a.parameters.len() == b.parameters.len()
            && a.parameters.iter().zip(b.parameters).all(|(first, second)| {
                let first = self.in_signature(a, first.declared);
                let second = self.in_signature(b, second.declared);
                could_be_same(first, second, if self.semantics.modules == ModuleSystem::Includes { 2 } else { 1 })
            })
    }

    /// The signatures of all that a member's name means in a type.
    pub(super) fn overloads_in(&mut self, supertype: At, name: Name) -> Signatures<'a> {
        let supertype = self.value(supertype);
        let lookups = self.find_directly(supertype, name, Space::Value);
        let all = self.contents(&lookups);
        self.signatures(all, false)
    }
}
