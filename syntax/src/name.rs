//! Names as hashes, so that files compare them without sharing a string table.

use rkyv::{Archive, Deserialize, Serialize};

use crate::Space;

/// The FNV-1a hash of an identifier.
#[derive(Archive, Serialize, Deserialize, Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Name(pub u64);

impl Name {
    /// The member that runs when a value is called.
    pub const CALL: Name = Name::of("__call__");
    /// The member that runs when a value that is no class is constructed.
    pub const CONSTRUCT: Name = Name::of("__construct__");
    /// The method that gives `value[key]`.
    pub const INDEX: Name = Name::of("__getitem__");
    /// The field of a prelude type that holds what a loop over it yields.
    pub const ELEMENT: Name = Name::of("__element__");
    /// The field of a prelude type that holds what awaiting it gives.
    pub const AWAITED: Name = Name::of("__awaited__");
    /// A module's default export.
    pub const DEFAULT: Name = Name::of("default");
    /// The value that stands for a whole module, as in `module.exports = value`.
    pub const WHOLE_MODULE: Name = Name::of("export=");

    /// Qualifies a type's name, to offer the blocks that add methods to it.
    pub const EXTENSIONS: Name = Name::of("<extensions>");
    /// Qualifies a type's path in its file, to offer the blocks that stand beside it.
    pub const OWN_BLOCKS: Name = Name::of("<own blocks>");
    /// Stands for a method's name, to offer the blocks that implement a trait, whose methods they need not list.
    pub const TRAITS: Name = Name::of("<traits>");
    /// Stands for the name of the type in a block that adds methods to every type.
    pub const ANY_TYPE: Name = Name::of("<any>");
    /// Qualifies a namespace's whole name, to offer that it exists, or a file's stem, to offer what makes it a module.
    pub const MODULES: Name = Name::of("<modules>");
    /// Qualifies the name of a macro that is offered.
    pub const MACROS: Name = Name::of("<macros>");
    /// The member that says which package a file is in, and the qualifier of what an importable package offers.
    pub const PACKAGE: Name = Name::of("<package>");
    /// The member that lists the imports whose names only their packages can tell.
    pub const IMPORTS: Name = Name::of("<imports>");

    /// Qualifies a trait's name, to say that an import brings it into scope under another.
    pub const RENAMED: Name = Name::of("<renamed>");
    /// Qualifies a method's name, to say that it only calls an outside type's method of that name.
    pub const FORWARDS: Name = Name::of("<forwards>");

    /// The namespace that holds all others.
    pub const ROOT: Name = Name::of("");
    /// Qualifies a type's whole name, to offer a part of it.
    pub const PARTS: Name = Name::of("<parts>");
    /// Qualifies what only its own file sees, and those that include that.
    pub const INTERNAL: Name = Name::of("<internal>");
    /// The keyword of an argument that goes to the last parameter.
    pub const LAST: Name = Name::of("<last>");

    /// The name under which the blocks are offered that give a type of this name a method, apart from the type's file.
    pub const fn blocks_with(self, method: Name) -> Name {
        method.within(self.within(Name::EXTENSIONS))
    }

    /// The name under which a member of a namespace is offered. That of a type is also its whole name.
    pub const fn in_namespace(self, namespace: Name, space: Space) -> Name {
        match space {
            Space::Type => self.within(namespace),
            _ => self.within(namespace).within(Name(space as u64 + 1)),
        }
    }

    /// The whole name of the namespace that these names spell, from this one on.
    pub(crate) fn with_path<'p>(self, names: impl IntoIterator<Item = &'p str>) -> Name {
        names.into_iter().filter(|name| !name.is_empty()).fold(self, |outer, name| Name::of(name.trim()).within(outer))
    }

    /// The member that runs when this field is read.
    pub const fn getter(self) -> Name {
        self.within(Name::of("<getters>"))
    }

    /// This name, qualified by another.
    pub const fn within(self, outer: Name) -> Name {
        Name(outer.0.rotate_left(23).wrapping_mul(0x9e37_79b9_7f4a_7c15) ^ self.0)
    }

    /// This name, as a member that another file gives to the class of that name.
    pub const fn accessor_of(self, class: Name) -> Name {
        self.within(class).within(Name::of("<accessors>"))
    }

    /// The member that runs when this one is assigned to.
    pub const fn setter(self) -> Name {
        Name(!self.0)
    }

    /// Hashes an identifier.
    pub const fn of(text: &str) -> Name {
        let bytes = text.as_bytes();
        let mut hash: u64 = 0xcbf2_9ce4_8422_2325;
        let mut index = 0;
        while index < bytes.len() {
            hash = (hash ^ bytes[index] as u64).wrapping_mul(0x0000_0100_0000_01b3);
            index += 1;
        }
        Name(hash)
    }
}
