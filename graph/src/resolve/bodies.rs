//! From a prototype to the definitions that have its body.

use quorum_syntax::{DefId, Expr, ExprId, FunctionId, Kind, Name};
use smallvec::{SmallVec, smallvec};

use super::calls::{Signature, Signatures};
use super::evaluate::Effort;
use super::namespaces::Files;
use super::value::Value;
use super::{Link, Resolution, Session, Symbol};
use crate::{EdgeKind, FileId, places};

/// One function may have a body for each platform. More than this are separate programs.
const MAX_BODIES: usize = 3;
/// So many files that define one name are read, the nearest first.
const MAX_CANDIDATES: usize = 16;

impl<'a> Session<'a> {
    /// The definitions that run when a function is called: its bodies, or itself if none is in the repository.
    pub(super) fn definitions_of(&mut self, function: Signature<'a>) -> SmallVec<[(FileId, Option<DefId>); 2]> {
        let bodies = self.bodies(function);
        if bodies.is_empty() {
            return smallvec![(function.file, function.function.def)];
        }
        bodies.iter().map(|body| (body.file, body.function.def)).collect()
    }

    pub(super) fn signature(&mut self, file: FileId, id: FunctionId) -> Signature<'a> {
        let facts = self.facts(file);
        Signature { file, function: facts.function(id), parameters: facts.parameters(facts.function(id)), env: &[] }
    }

    pub(super) fn bodies(&mut self, prototype: Signature<'a>) -> Signatures<'a> {
        let Some(key) = prototype.function.body.filter(|_| prototype.file != self.prelude) else {
            return Signatures::new();
        };
        let inferred = self.effort.inferred;
        let mut files: Files = self.offering(key, "").into_iter().filter(|&file| self.may_use(file)).collect();
        let declared = prototype.function.def.map(|def| self.facts(prototype.file).definition(def));
        if declared.is_some_and(|it| it.private && it.kind == Kind::Function) {
            // A `static` function's body is in a file that includes the prototype.
            files = self.offering(key.within(Name::INTERNAL), "");
            files.retain(|file| self.kinship(prototype.file, *file).2);
        }
        files.extend([prototype.file, self.file]);
        files.sort_by_cached_key(|&file| (std::cmp::Reverse(self.kinship(prototype.file, file)), file));
        files.dedup();
        let mut candidates = Signatures::new();
        for file in files.into_iter().take(MAX_CANDIDATES) {
            for at in self.offered_either_way(file, key) {
                let Expr::Function(id) = self.facts(file).expr(at.expr) else { continue };
                let body = self.signature(file, id);
                if body.function.body.is_none() && self.is_of_same_class(prototype, body) {
                    candidates.push(body);
                }
            }
        }
        let exact: Signatures =
            candidates.iter().copied().filter(|&body| self.take_the_same(prototype, body)).collect();
        // A macro or an alias may hide that two types are the same.
        let mut bodies = if exact.is_empty() { candidates } else { exact };
        bodies.retain(|body| {
            body.parameters.len() == prototype.parameters.len()
                || prototype.parameters.is_empty() && body.function.receiver == ExprId::UNKNOWN
        });
        let best = bodies.first().map(|body| self.kinship(prototype.file, body.file));
        bodies.retain(|body| Some(self.kinship(prototype.file, body.file)) == best);
        bodies.truncate(MAX_BODIES);
        self.effort.inferred = inferred;
        bodies
    }

    /// How likely a file is to hold the bodies of a header's prototypes, for the file being resolved.
    fn kinship(&self, header: FileId, file: FileId) -> (bool, bool, bool, usize) {
        let stem = |path| places::split(path).1.split('.').next();
        let [header_path, path, user] = [header, file, self.file].map(|file| self.path(file));
        let closeness = places::closeness(path, header_path).max(places::closeness(path, user));
        (file == header || file == self.file, !self.program.is_test(file), stem(path) == stem(header_path), closeness)
    }

    /// Bodies are offered under their class's plain name, which nested classes often share.
    fn is_of_same_class(&mut self, prototype: Signature<'a>, body: Signature<'a>) -> bool {
        let Value::Instance(class, _) = self.in_signature(body, body.function.receiver) else { return true };
        let holder = prototype.function.def.and_then(|def| self.facts(prototype.file).definition(def).parent);
        class.file == prototype.file && self.facts(class.file).shape(class.id).def == holder
    }

    pub(super) fn link_prototypes(&mut self, out: &mut Resolution) {
        let facts = self.facts(self.file);
        for id in (0..facts.functions.len() as u32).map(FunctionId) {
            let Some(def) = facts.function(id).def.filter(|_| facts.function(id).body.is_some()) else { continue };
            self.effort = Effort::for_one_reference();
            let prototype = self.signature(self.file, id);
            for body in self.bodies(prototype) {
                let to = Symbol { file: body.file, def: body.function.def };
                out.links.push(Link::new(EdgeKind::Declares, Some(def), facts.definition(def).line, to));
            }
        }
    }
}
