//! Functions that take a receiver of any type, and are found by their own name.

use std::cmp::Reverse;

use quorum_syntax::{Expr, Name, Space};

use super::Session;
use super::generics::Bindings;
use super::members::{Lookup, Lookups};
use super::overloads::PERHAPS;
use super::value::{At, Value};

/// The extensions of one name that may apply to a value, the likeliest first.
#[derive(Default)]
pub(super) struct Applicable<'a> {
    pub(super) lookups: Lookups<'a>,
    /// Whether the value's type is known to be one that they take.
    pub(super) is_sure: bool,
}

impl<'a> Session<'a> {
    pub(super) fn extension_functions(&mut self, object: Value<'a>, name: Name, space: Space) -> Applicable<'a> {
        if matches!(object, Value::Module(_) | Value::Intersection([] | [Value::Module(_), ..])) {
            return Applicable::default();
        }
        let key = name.in_namespace(Name::EXTENSIONS, if space == Space::Callable { Space::Value } else { space });
        let mut files = self.nearest_first(key);
        let mut found = Vec::new();
        files.push(self.prelude);
        for offer in files.into_iter().flat_map(|file| self.offered_either_way(file, key)).collect::<Vec<At>>() {
            let facts = self.facts(offer.file);
            let Expr::Tuple(both) = facts.expr(offer.expr) else { continue };
            let &[receiver, member] = facts.list(both) else { continue };
            let declared = self.value(offer.to(receiver));
            if let Some(fit) = self.fit_of_receiver(declared, object) {
                let mut bindings = Bindings::new();
                self.unify(declared, object, &mut bindings);
                found.push((fit, Lookup::Member(offer.to(member), self.keep(&bindings))));
            }
        }
        found.sort_by_key(|(fit, _)| Reverse(*fit));
        let is_sure = found.first().is_some_and(|(fit, _)| *fit > PERHAPS);
        // Where the type doesn't tell, a name that the standard library has too is likelier to be its own.
        let is_standard = !is_sure && !found.is_empty() && self.is_standard_name(name, key);
        let prelude = self.prelude;
        found.retain(|(fit, lookup)| match lookup {
            Lookup::Member(at, _) if is_standard => at.file == prelude,
            _ => !is_sure || *fit > PERHAPS,
        });
        Applicable { lookups: found.into_iter().map(|(_, lookup)| lookup).collect(), is_sure }
    }

    fn is_standard_name(&mut self, name: Name, key: Name) -> bool {
        self.facts(self.prelude).member_names().any(|known| known == name || known == key)
    }

    fn fit_of_receiver(&mut self, declared: Value<'a>, object: Value<'a>) -> Option<u32> {
        let declared = self.at_least(declared);
        if !declared.is_known() {
            return Some(PERHAPS + 1);
        }
        let fits = |one: &Value<'a>| match self.at_least(*one) {
            // A type parameter with no bound may be anything, and so is nothing in particular.
            Value::Unknown if matches!(one, Value::Parameter(_)) => {
                self.fit(declared, Value::Outside(Name::of("Object"))).filter(|&fit| fit > PERHAPS)
            }
            Value::Intersection(parts) => {
                parts.iter().map(|&part| self.bounded(|it| it.fit_of_receiver(declared, part))?).max()?
            }
            Value::Class(&instance) => self.fit(declared, instance),
            one => self.fit(declared, one),
        };
        object.alternatives().iter().map(fits).max().flatten()
    }

    /// What `object.name` may mean: the type's own members, then extensions, of which the arguments may prefer one.
    pub(super) fn with_extensions(
        &mut self,
        own: Lookups<'a>,
        object: Value<'a>,
        name: Name,
        space: Space,
    ) -> Lookups<'a> {
        let has_own = super::members::has_member(&own);
        if has_own && !self.are_functions(&own) {
            return own;
        }
        let Applicable { lookups, is_sure } = self.extension_functions(object, name, space);
        if lookups.is_empty() || (has_own && !is_sure) {
            return own;
        }
        self.effort.inferred |= !is_sure;
        own.into_iter().filter(|_| has_own).chain(lookups).collect()
    }

    pub(super) fn are_functions(&mut self, lookups: &[Lookup<'a>]) -> bool {
        lookups.iter().all(|lookup| match *lookup {
            Lookup::Member(at, _) => {
                matches!(self.facts(at.file).expr(at.expr), Expr::Function(_) | Expr::Overloads(_))
            }
            _ => false,
        })
    }
}
