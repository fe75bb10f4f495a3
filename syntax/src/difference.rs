//! What an edit changes for other files.
//!
//! Another file reaches these facts only through the name of an export. If all that an export leads to is the same
//! before and after, but for its numbering, whatever was resolved through it still holds.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::expr::{Part, Parts};
use crate::{DefId, ExprId, Facts, Member, Name, ShapeId};

/// How two versions of a file differ, as seen from outside.
pub struct Difference {
    /// The exports that are new, gone or not as they were.
    pub names: Vec<Name>,
    /// For each old definition that an unchanged export leads to, the new one.
    pub moved: Vec<Option<DefId>>,
}

impl Difference {
    /// None if any name may now mean something else.
    pub fn between(old: &Facts, new: &Facts) -> Option<Difference> {
        let old_stars = old.list(old.shapes.first()?.bases);
        let new_stars = new.list(new.shapes.first()?.bases);
        if old_stars.len() != new_stars.len() || old.star_exports.is_some() != new.star_exports.is_some() {
            return None;
        }
        let [listed, relisted]: [FxHashSet<Name>; 2] =
            [old, new].map(|facts| facts.star_exports.iter().flatten().copied().collect());
        let mut names: Vec<Name> = listed.symmetric_difference(&relisted).copied().collect();

        let twin = |facts: &Facts, member: &Member| facts.member(ShapeId::MODULE, member.name, member.space).copied();
        names.extend(new.members(ShapeId::MODULE).iter().filter(|it| twin(old, it).is_none()).map(|it| it.name));
        let mut pairing =
            Pairing { old, new, pairs: Vec::new(), places: FxHashMap::default(), taken: FxHashSet::default() };
        let stars = old_stars.iter().zip(new_stars).map(|(&old, &new)| pairing.pair(Part::Expr(old), Part::Expr(new)));
        let stars: Vec<Option<usize>> = stars.collect();
        let mut roots = Vec::new();
        for member in old.members(ShapeId::MODULE) {
            let root =
                twin(new, member).and_then(|twin| pairing.pair(Part::Expr(member.value), Part::Expr(twin.value)));
            roots.push((member.name, root));
        }
        pairing.compare_all();
        let is_same = |root: Option<usize>| root.is_some_and(|place| !pairing.pairs[place].differs);
        if !stars.into_iter().all(is_same) {
            return None;
        }
        names.extend(roots.into_iter().filter(|&(_, root)| !is_same(root)).map(|(name, _)| name));

        let mut moved = vec![None; old.definitions.len()];
        for pair in pairing.pairs.iter().filter(|pair| !pair.differs) {
            if let (Part::Def(old), Part::Def(new)) = (pair.old, pair.new) {
                moved[old.0 as usize] = Some(new);
            }
        }
        Some(Difference { names, moved })
    }
}

struct Pair {
    old: Part,
    new: Part,
    differs: bool,
    /// The places of the pairs that are made from this one.
    holders: Vec<usize>,
}

/// Matches the old parts to the new, one to one, as the resolver tells some things apart by their identity.
struct Pairing<'f> {
    old: &'f Facts,
    new: &'f Facts,
    pairs: Vec<Pair>,
    places: FxHashMap<Part, usize>,
    taken: FxHashSet<Part>,
}

impl Pairing<'_> {
    /// None if either is already matched to something else.
    fn pair(&mut self, old: Part, new: Part) -> Option<usize> {
        if let Some(&place) = self.places.get(&old) {
            return (self.pairs[place].new == new).then_some(place);
        }
        self.taken.insert(new).then(|| {
            self.places.insert(old, self.pairs.len());
            self.pairs.push(Pair { old, new, differs: false, holders: Vec::new() });
            self.pairs.len() - 1
        })
    }

    fn compare_all(&mut self) {
        let mut differing = Vec::new();
        let mut place = 0;
        while let Some(&Pair { old, new, .. }) = self.pairs.get(place) {
            let [old_parts, new_parts] = [(self.old, old), (self.new, new)].map(|(facts, part)| inside(facts, part));
            let is_alike = old_parts.len() == new_parts.len() && self.is_alike(old, new);
            let mut pairs = old_parts.into_iter().zip(new_parts);
            if !(is_alike && pairs.all(|(old, new)| self.hold(place, old, new))) {
                differing.push(place);
            }
            place += 1;
        }
        while let Some(place) = differing.pop() {
            self.pairs[place].differs = true;
            differing.append(&mut self.pairs[place].holders);
        }
    }

    fn hold(&mut self, holder: usize, old: Part, new: Part) -> bool {
        self.pair(old, new).map(|place| self.pairs[place].holders.push(holder)).is_some()
    }

    /// Whether two things are the same but for their parts.
    fn is_alike(&self, old: Part, new: Part) -> bool {
        let before = self.old;
        let after = self.new;
        match (old, new) {
            (Part::Expr(old), Part::Expr(new)) => {
                let is_constant = old <= ExprId::PRIMITIVE || new <= ExprId::PRIMITIVE;
                if is_constant { old == new } else { before.expr(old).split().0 == after.expr(new).split().0 }
            }
            (Part::Import(old), Part::Import(new)) => {
                before.imports[old.0 as usize].specifier == after.imports[new.0 as usize].specifier
            }
            (Part::Def(old), Part::Def(new)) => {
                let old = before.definition(old);
                let new = after.definition(new);
                (&old.name, old.kind, old.optional, old.private) == (&new.name, new.kind, new.optional, new.private)
            }
            (Part::Function(old), Part::Function(new)) => {
                let [old, new] = [(before, old), (after, new)].map(|(facts, id)| {
                    let function = facts.function(id);
                    let parameters = facts.parameters(function).iter().map(|it| (it.name, it.optional, it.rest));
                    ((function.type_parameters.len, function.body), parameters)
                });
                old.0 == new.0 && old.1.eq(new.1)
            }
            (Part::Shape(old), Part::Shape(new)) => {
                let [old, new] = [(before, old), (after, new)].map(|(facts, id)| {
                    let shape = facts.shape(id);
                    let members = facts.members(id).iter();
                    let lengths = [shape.type_parameters, shape.bases, shape.interfaces].map(|list| list.len);
                    ((lengths, shape.whole_name), members.map(|it| (it.name, it.space, it.implicit)))
                });
                old.0 == new.0 && old.1.eq(new.1)
            }
            _ => false,
        }
    }
}

/// All that the resolver can reach from a part in one step.
fn inside(facts: &Facts, part: Part) -> Vec<Part> {
    let parts: Parts = match part {
        Part::Expr(id) => facts.expr(id).split().1,
        Part::Def(id) => facts.definition(id).parent.map(Part::Def).into_iter().collect(),
        Part::Function(id) => {
            let function = facts.function(id);
            let types = facts.parameters(function).iter().map(|it| it.declared).chain([
                function.returns,
                function.guard,
                function.receiver,
            ]);
            let own = function.def.map(Part::Def).into_iter().chain([Part::List(function.type_parameters)]);
            own.chain(types.map(Part::Expr)).collect()
        }
        Part::Shape(id) => {
            let shape = facts.shape(id);
            let lists = [shape.type_parameters, shape.bases, shape.interfaces].map(Part::List);
            let values = facts.members(id).iter().map(|member| member.value).chain([shape.this]);
            shape.def.map(Part::Def).into_iter().chain(lists).chain(values.map(Part::Expr)).collect()
        }
        Part::Import(_) | Part::List(_) => Parts::new(),
    };
    let mut flat = Vec::with_capacity(parts.len());
    for part in parts {
        match part {
            Part::List(list) => flat.extend(facts.list(list).iter().copied().map(Part::Expr)),
            other => flat.push(other),
        }
    }
    flat
}
