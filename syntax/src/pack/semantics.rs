//! The choices by which the one resolver follows each language. None has a default, so a new pack must make them all.

use crate::{Name, Space};

/// What the resolver must know of a family.
#[derive(Debug)]
pub struct Semantics {
    /// How a name is found in another file.
    pub modules: ModuleSystem,
    /// When a value may stand for a type.
    pub typing: Typing,
    /// What a type gets from its bases.
    pub inheritance: Inheritance,
    /// What several functions of one name are.
    pub overloads: Overloads,
    /// How methods are declared apart from their type.
    pub extensions: Extensions,
    /// Where the members of a class itself are.
    pub statics: Statics,
    /// Whether a look-up of a member may run code.
    pub attributes: Attributes,
    /// The method that builds an instance.
    pub constructor: Name,
    /// Methods that give an iterator.
    pub iterate: &'static [Name],
    /// Methods of an iterator that give its next element.
    pub advance: &'static [Name],
    /// The prelude's type that a tuple has its methods from.
    pub sequence: Name,
    /// Whether a function may use type parameters that it doesn't list.
    pub has_unlisted_parameters: bool,
    /// The space in which the prelude's types are found.
    pub type_space: Space,
    /// The associated type whose methods can be called on the value itself, as Rust's `Deref::Target`.
    pub dereference: Option<Name>,
}

/// How a name is found in another file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ModuleSystem {
    /// A file is a module, all of its names can be imported, and a folder has its files as members.
    Submodules,
    /// A file is a module that lists its exports. One with neither imports nor exports shares the global scope.
    Exports,
    /// A folder is a package, whose files see each other.
    Folders,
    /// A file is a module, and a declaration in another gives it its place in a tree.
    Tree,
    /// A file says which namespaces its definitions are in, wherever it lies.
    Namespaces,
    /// The same, and some definitions are seen only by the files that include theirs. A prototype stands for a body.
    Includes,
    /// There are no rules. A call is matched with the definitions that have its name.
    Unknown,
}

/// When a value may stand for a type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Typing {
    /// When its type is declared to descend from that one.
    Nominal,
    /// When it has the members, as an object literal may.
    Structural,
    /// When its named type has all the methods of an interface, with the same signatures.
    MethodSets,
    /// Whenever it works. Most values have no declared type, so what is passed and used is evidence of it.
    Duck,
}

/// What a type gets from its bases.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Inheritance {
    /// Their members, and a call on a base may run the heir's.
    Overriding,
    /// As Go's embedded fields, whose members are promoted. Nothing dispatches back to the outer type.
    Embedding,
}

/// What several functions of one name are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Overloads {
    /// Signatures of one definition, which are tried in order.
    Signatures,
    /// Definitions for several traits or configurations. All that fit equally are called.
    PerImplementation,
    /// Definitions, own or inherited, of which the arguments pick one.
    ByArguments,
}

/// How methods are declared apart from their type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extensions {
    /// They are not.
    None,
    /// With a receiver of one of the package's own types.
    Receivers,
    /// In blocks, which may be for outside types too, and may hold functions with no receiver.
    Blocks,
    /// As functions that take a receiver of any type, and are found by their own name.
    Functions,
    /// The same, and a bare name finds those of the receivers around it.
    FunctionsInScope,
}

/// Where the members of a class itself are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Statics {
    /// Among those of its instances.
    Shared,
    /// In a space of their own.
    Apart,
    /// The same, and a class gets more from the modules that extend it, or hands a call on to an instance.
    Singleton,
    /// A path through a type names any of its methods, which may dispatch, or a variant, which is only data.
    Paths,
}

/// Whether a look-up of a member may run code.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Attributes {
    /// Only a property does.
    Declared,
    /// So do the getters that custom names after a field.
    Accessors,
    /// So do descriptors and a class's hook for what is missing, and a model has members that others give it.
    Hooked,
}

impl Semantics {
    /// Whether its languages have only outlines.
    pub fn is_outline(&self) -> bool {
        self.modules == ModuleSystem::Unknown
    }

    /// Whether functions of one name are separate definitions, and a call's reference holds its arguments.
    pub fn has_overloads(&self) -> bool {
        self.overloads != Overloads::Signatures
    }

    /// Whether a class has members that its instances lack.
    pub fn has_statics_apart(&self) -> bool {
        matches!(self.statics, Statics::Apart | Statics::Singleton)
    }

    /// Whether functions may be called as if they were a receiver's own.
    pub fn has_extension_functions(&self) -> bool {
        matches!(self.extensions, Extensions::Functions | Extensions::FunctionsInScope)
    }

    /// Whether a bare name may be a member of something that its file says nothing of.
    pub fn has_implicit_receivers(&self) -> bool {
        self.statics == Statics::Singleton || self.extensions == Extensions::FunctionsInScope
    }

    /// Whether a type's methods may lie in blocks that other files offer.
    pub fn has_blocks(&self) -> bool {
        matches!(self.extensions, Extensions::Receivers | Extensions::Blocks)
    }
}
