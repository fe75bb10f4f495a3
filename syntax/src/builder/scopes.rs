//! Lexical scopes, and the names that they bind.

use rustc_hash::FxHashMap;

use super::{Builder, Exprs};
use crate::{DefId, Expr, ExprId, Name, ShapeId, Space};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct ScopeId(u32);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct BindingId(pub(super) u32);

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum ScopeKind {
    /// Runs at another time than the code around it.
    Function,
    /// Its names are hidden from the functions inside it, as in a Python class.
    Class,
    Block,
    /// Its names hold only from their declarations on, and are found by [`Builder::local`] alone.
    Locals,
}

struct Scope {
    parent: Option<ScopeId>,
    kind: ScopeKind,
    /// The nearest function or module scope, itself included.
    body: ScopeId,
}

pub(crate) struct Binding {
    pub(super) scope: ScopeId,
    pub(super) name: Name,
    pub(super) space: Space,
    pub(crate) def: Option<DefId>,
    pub(crate) declared: Option<ExprId>,
    /// What it holds at this point of the walk.
    pub(super) current: Option<ExprId>,
    /// What other functions assign to it.
    pub(super) elsewhere: Exprs,
    /// What is merged into it, as by a second `interface` of its name.
    pub(crate) merged: Exprs,
    /// Whether a mere mention of it may lead to a definition.
    pub(crate) notable: bool,
}

impl Binding {
    pub(crate) fn current(&self) -> Option<ExprId> {
        self.current
    }
}

/// A name that is looked up once the whole file is known.
pub(super) struct Deferred {
    pub(super) expr: ExprId,
    pub(super) scope: ScopeId,
}

pub(super) struct Scopes {
    all: Vec<Scope>,
    pub(super) current: ScopeId,
    /// For each shape, the scope that holds its members.
    pub(super) members: Vec<ScopeId>,
    pub(super) bindings: Vec<Binding>,
    by_name: FxHashMap<(ScopeId, Name, Space), BindingId>,
    pub(super) deferred: Vec<Deferred>,
    /// Assignments to names of other functions, which may be declared further down.
    pub(super) late_assignments: Vec<(ScopeId, Name, ExprId)>,
}

impl Scopes {
    pub(super) fn new() -> Scopes {
        Scopes {
            all: vec![Scope { parent: None, kind: ScopeKind::Function, body: ScopeId::MODULE }],
            current: ScopeId::MODULE,
            members: Vec::new(),
            bindings: Vec::new(),
            by_name: FxHashMap::default(),
            deferred: Vec::new(),
            late_assignments: Vec::new(),
        }
    }

    fn get(&self, id: ScopeId) -> &Scope {
        &self.all[id.0 as usize]
    }

    fn add(&mut self, parent: Option<ScopeId>, kind: ScopeKind) -> ScopeId {
        let id = ScopeId(self.all.len() as u32);
        let body = parent.filter(|_| kind != ScopeKind::Function).map_or(id, |parent| self.get(parent).body);
        self.all.push(Scope { parent, kind, body });
        id
    }

    pub(super) fn add_members_scope(&mut self) {
        let scope = self.add(None, ScopeKind::Block);
        self.members.push(scope);
    }

    pub(super) fn look_up(&self, from: ScopeId, name: Name, space: Space) -> Option<BindingId> {
        let body = self.get(from).body;
        std::iter::successors(Some(from), |&scope| self.get(scope).parent).find_map(|id| {
            let scope = self.get(id);
            let binding = *self.by_name.get(&(id, name, space))?;
            // A class's body sees what it has assigned, but not the fields that its methods set.
            let in_class_body = || scope.body == body && self.bindings[binding.0 as usize].current.is_some();
            (scope.kind != ScopeKind::Locals && (scope.kind != ScopeKind::Class || in_class_body())).then_some(binding)
        })
    }

    pub(super) fn local(&self, name: Name) -> Option<BindingId> {
        let around = std::iter::successors(Some(self.current), |&scope| self.get(scope).parent);
        let mut locals = around.filter(|&id| self.get(id).kind == ScopeKind::Locals);
        locals.find_map(|id| self.by_name.get(&(id, name, Space::Value)).copied())
    }

    /// The binding of a name in any scope around here but the file's.
    pub(super) fn below_file(&self, name: Name, space: Space) -> Option<BindingId> {
        let around = std::iter::successors(Some(self.current), |&scope| self.get(scope).parent);
        around.take_while(|&id| id != ScopeId::MODULE).find_map(|id| self.by_name.get(&(id, name, space)).copied())
    }

    /// Whether the binding belongs to the function that is being walked.
    pub(super) fn is_local(&self, binding: BindingId) -> bool {
        self.get(self.bindings[binding.0 as usize].scope).body == self.get(self.current).body
    }
}

impl ScopeId {
    pub(crate) const MODULE: ScopeId = ScopeId(0);
}

impl Builder<'_> {
    pub(crate) fn scope(&self) -> ScopeId {
        self.scopes.current
    }

    /// The scope of the function or module that is being walked.
    pub(crate) fn body_scope(&self) -> ScopeId {
        self.scopes.get(self.scopes.current).body
    }

    pub(crate) fn open_scope(&mut self, kind: ScopeKind) {
        self.scopes.current = self.scopes.add(Some(self.scopes.current), kind);
    }

    pub(crate) fn close_scope(&mut self) {
        self.scopes.current = self.scopes.get(self.scopes.current).parent.unwrap_or(ScopeId::MODULE);
    }

    /// Makes every name of the current scope a member of the shape.
    pub(crate) fn expose_scope_as(&mut self, shape: ShapeId) {
        self.scopes.members[shape.0 as usize] = self.scopes.current;
    }

    pub(crate) fn binding(&mut self, id: BindingId) -> &mut Binding {
        &mut self.scopes.bindings[id.0 as usize]
    }

    pub(crate) fn find_in(&self, scope: ScopeId, name: Name, space: Space) -> Option<BindingId> {
        self.scopes.by_name.get(&(scope, name, space)).copied()
    }

    /// The binding that a name has so far.
    pub(crate) fn find(&self, name: &str, space: Space) -> Option<BindingId> {
        self.scopes.look_up(self.scopes.current, Name::of(name), space)
    }

    /// The scope's binding of that name, which is made if it has none.
    pub(crate) fn declare(&mut self, scope: ScopeId, name: Name, space: Space) -> BindingId {
        let Scopes { by_name, bindings, .. } = &mut self.scopes;
        *by_name.entry((scope, name, space)).or_insert_with(|| {
            let elsewhere = Exprs::new();
            let merged = Exprs::new();
            let def = None;
            let declared = None;
            let current = None;
            bindings.push(Binding { scope, name, space, def, declared, current, elsewhere, merged, notable: false });
            BindingId(bindings.len() as u32 - 1)
        })
    }

    /// Binds a name in the current scope to a definition or an import.
    pub(crate) fn bind_notable(&mut self, name: &str, space: Space, value: ExprId) -> BindingId {
        let binding = self.declare(self.scope(), Name::of(name), space);
        self.binding(binding).notable = true;
        self.assign(binding, value);
        binding
    }

    /// Binds a parameter or another name that is no definition, in the current scope.
    pub(crate) fn bind_local(&mut self, name: &str, space: Space, value: ExprId) -> BindingId {
        let binding = self.declare(self.scope(), Name::of(name), space);
        self.assign(binding, value);
        binding
    }

    pub(crate) fn bind_member(&mut self, shape: ShapeId, name: Name, space: Space, value: ExprId) -> BindingId {
        let binding = self.declare(self.members_of(shape), name, space);
        self.binding(binding).current = Some(value);
        binding
    }

    /// Makes a shape's members names of the current scope too.
    pub(crate) fn bind_members_here(&mut self, shape: ShapeId) {
        let members = self.scopes.bindings.iter().filter(|binding| binding.scope == self.members_of(shape));
        let members: Vec<_> = members.filter_map(|binding| Some((binding.name, binding.current?))).collect();
        for (name, value) in members {
            let binding = self.declare(self.scope(), name, Space::Value);
            self.binding(binding).notable = true;
            self.refine(binding, value);
        }
    }

    /// Gives one shape the values among the members of another, which was made last.
    pub(crate) fn copy_members(&mut self, from: ShapeId, to: ShapeId) {
        let scope = self.members_of(from);
        let latest = self.scopes.bindings.iter().rev();
        let members =
            latest.take_while(|it| it.scope.0 >= scope.0).filter(|it| it.scope == scope && it.space == Space::Value);
        for (name, value) in members.filter_map(|it| Some((it.name, it.current?))).collect::<Vec<_>>() {
            self.bind_member(to, name, Space::Value, value);
        }
    }

    /// Records that some method stores a value in a member.
    pub(crate) fn assign_member(&mut self, binding: BindingId, value: ExprId) {
        self.binding(binding).elsewhere.push(value);
    }

    /// The value of a name here, and whether a mere mention of it is worth a reference.
    pub(crate) fn name(&mut self, text: &str, space: Space) -> (ExprId, bool) {
        let local = self.find(text, space).filter(|&id| space == Space::Value && self.scopes.is_local(id));
        match local.and_then(|id| self.value_here(id)) {
            Some(known) => known,
            None => (self.deferred(Name::of(text), space), true),
        }
    }

    /// The value of a name once its scope has run.
    pub(crate) fn deferred(&mut self, name: Name, space: Space) -> ExprId {
        let expr = self.add(Expr::Free { name, space });
        self.scopes.deferred.push(Deferred { expr, scope: self.scopes.current });
        expr
    }
}
