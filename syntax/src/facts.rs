//! What one file says, in a form that holds no path.

use std::ops::Range;

use rkyv::{Archive, Deserialize, Serialize};

use crate::{Claim, Expr, ExprId, List, Name, Space};

/// An index into [`Facts::definitions`].
#[derive(Archive, Serialize, Deserialize, Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct DefId(pub u32);

/// An index into [`Facts::shapes`].
#[derive(Archive, Serialize, Deserialize, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ShapeId(pub u32);

impl ShapeId {
    /// The shape whose members are the file's exports.
    pub const MODULE: ShapeId = ShapeId(0);
}

/// An index into [`Facts::functions`].
#[derive(Archive, Serialize, Deserialize, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct FunctionId(pub u32);

/// An index into [`Facts::imports`].
#[derive(Archive, Serialize, Deserialize, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ImportId(pub u32);

/// The facts of one file.
#[derive(Archive, Serialize, Deserialize, Clone, Debug, Default, PartialEq, Eq)]
pub struct Facts {
    /// The things that a user can ask about by name. A parent comes before its children.
    pub definitions: Vec<Definition>,
    /// The modules that the file names.
    pub imports: Vec<Import>,
    /// The places where the file may use a definition.
    pub references: Vec<Reference>,
    /// The symbols that a document names, the decision records that any file cites, and the new names of re-exports.
    pub mentions: Vec<Mention>,
    /// What frameworks join by keys.
    pub wires: Vec<Claim>,
    /// In a language without declared types, each member that is used on something other than `self`.
    pub member_uses: Vec<MemberUse>,
    /// All expressions.
    pub exprs: Vec<Expr>,
    /// Functions and function types, named or not.
    pub functions: Vec<Function>,
    /// Everything that has members.
    pub shapes: Vec<Shape>,
    /// The only names that a star import of this file gets, if it limits them. Sorted.
    pub star_exports: Option<Vec<Name>>,
    /// Why some of the file may be missing from these facts.
    pub damage: Option<Damage>,
    pub(crate) lists: Vec<ExprId>,
    pub(crate) members: Vec<Member>,
    pub(crate) parameters: Vec<Parameter>,
}

impl Facts {
    /// One expression.
    pub fn expr(&self, id: ExprId) -> Expr {
        self.exprs[id.0 as usize]
    }

    /// A list's items.
    pub fn list(&self, list: List) -> &[ExprId] {
        &self.lists[list.start as usize..][..list.len as usize]
    }

    /// One definition.
    pub fn definition(&self, id: DefId) -> &Definition {
        &self.definitions[id.0 as usize]
    }

    /// One function.
    pub fn function(&self, id: FunctionId) -> &Function {
        &self.functions[id.0 as usize]
    }

    /// A function's parameters, without its receiver.
    pub fn parameters(&self, function: &Function) -> &[Parameter] {
        &self.parameters[function.parameters.start as usize..function.parameters.end as usize]
    }

    /// One shape.
    pub fn shape(&self, id: ShapeId) -> &Shape {
        &self.shapes[id.0 as usize]
    }

    /// A shape's own members. A file that was not parsed has no shapes, and so no exports.
    pub fn members(&self, id: ShapeId) -> &[Member] {
        let range = self.shapes.get(id.0 as usize).map_or(0..0, |shape| shape.members.clone());
        &self.members[range.start as usize..range.end as usize]
    }

    /// A shape's own member of that name.
    pub fn member(&self, id: ShapeId, name: Name, space: Space) -> Option<&Member> {
        let members = self.members(id);
        members.binary_search_by_key(&(name, space), |member| (member.name, member.space)).ok().map(|at| &members[at])
    }

    /// The names under which other files find something here without naming the file.
    pub fn offers(&self) -> impl Iterator<Item = Name> {
        self.members(ShapeId::MODULE).iter().filter(|member| member.space == Space::Shared).map(|member| member.name)
    }

    /// About how much memory they take.
    pub fn bytes(&self) -> usize {
        fn of<T>(items: &Vec<T>) -> usize {
            items.capacity() * size_of::<T>()
        }
        let names: usize = self.definitions.iter().map(|definition| definition.name.capacity()).sum();
        let of_uses = of(&self.imports) + of(&self.references) + of(&self.mentions) + of(&self.member_uses);
        let of_values = of(&self.exprs) + of(&self.lists) + of(&self.functions) + of(&self.parameters);
        let of_holders = of(&self.definitions) + of(&self.shapes) + of(&self.members);
        size_of::<Facts>() + names + of_uses + of_values + of_holders + of(&self.wires)
    }

    /// The name under which this file offers the blocks of methods for one of its own types.
    pub fn blocks_beside(&self, own_type: DefId) -> Name {
        let around = std::iter::successors(Some(own_type), |&def| self.definition(def).parent);
        around.fold(Name::OWN_BLOCKS, |key, def| Name::of(&self.definition(def).name).within(key))
    }

    /// The names of all members of all shapes.
    pub fn member_names(&self) -> impl Iterator<Item = Name> {
        self.members.iter().map(|member| member.name)
    }
}

/// Why a file's facts are incomplete.
#[derive(Archive, Serialize, Deserialize, Clone, Copy, Debug, PartialEq, Eq)]
pub enum Damage {
    /// The grammar did not understand the text from this line on.
    SyntaxError(u32),
    /// What is nested past the limit, from this line on, was left out.
    TooDeep(u32),
    /// The arguments of Rust macros that are nested past the limit were left out.
    DeepMacros,
    /// A component's template is in a language other than HTML, and was left out.
    OtherMarkup,
    /// Only the start of a long dump of SQL was read.
    TooLong,
    /// Of a conditional at this line whose branches are not whole statements, only the first branch was read.
    OtherBranch(u32),
    /// Parsing was given up.
    TooSlow,
    /// Extraction panicked.
    Crashed,
}

/// What sort of thing a definition is.
#[derive(Archive, Serialize, Deserialize, Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[expect(missing_docs, reason = "the names say it")]
pub enum Kind {
    File,
    Class,
    Interface,
    Enum,
    Type,
    Function,
    Method,
    Constructor,
    Property,
    Namespace,
    /// A namespace whose methods can be mixed into classes.
    Module,
    Variable,
    Field,
    Section,
    /// Methods that stand apart from their type, under its name.
    Extension,
    /// The call that registers a handler, with the code in its arguments. The graph names it.
    Route,
    /// A table that a schema declares.
    Table,
    /// A type or a service of a spec.
    Schema,
    /// What a spec offers or a query asks, a statement of a mapper, or a scenario.
    Operation,
    /// A button, a form or a link of a template.
    Element,
}

impl Kind {
    /// The word that answers use.
    pub fn as_str(self) -> &'static str {
        match self {
            Kind::File => "file",
            Kind::Class => "class",
            Kind::Interface => "interface",
            Kind::Enum => "enum",
            Kind::Type => "type",
            Kind::Function => "function",
            Kind::Method => "method",
            Kind::Constructor => "constructor",
            Kind::Property => "property",
            Kind::Namespace => "namespace",
            Kind::Module => "module",
            Kind::Variable => "variable",
            Kind::Field => "field",
            Kind::Section => "section",
            Kind::Extension => "impl",
            Kind::Route => "route",
            Kind::Table => "table",
            Kind::Schema => "schema",
            Kind::Operation => "operation",
            Kind::Element => "element",
        }
    }

    /// Whether it has a body that runs.
    pub fn is_function(self) -> bool {
        matches!(self, Kind::Function | Kind::Method | Kind::Constructor | Kind::Property)
    }

    /// Whether it declares a type, or a part of one.
    pub fn is_type(self) -> bool {
        matches!(self, Kind::Class | Kind::Interface | Kind::Enum | Kind::Type | Kind::Extension | Kind::Module)
    }

    /// Whether it holds a value, and is no function itself.
    pub fn is_data(self) -> bool {
        matches!(self, Kind::Variable | Kind::Field)
    }
}

/// A named thing. Lines count from 1.
#[derive(Archive, Serialize, Deserialize, Clone, Debug, PartialEq, Eq)]
pub struct Definition {
    /// Its plain name.
    pub name: String,
    /// What it is.
    pub kind: Kind,
    /// The definition whose name qualifies this one.
    pub parent: Option<DefId>,
    /// The line of its name.
    pub line: u32,
    /// The byte of that line at which its name starts, counted from 1. It is 0 if no token spells the name.
    pub column: u32,
    /// Its first line, with decorators and overload signatures.
    pub start_line: u32,
    /// The last line of its signature.
    pub header_end_line: u32,
    /// Its last line.
    pub end_line: u32,
    /// The lines of its docstring, or of the comment above it. Empty if it has neither.
    pub doc: Range<u32>,
    /// Whether its module exports it, or lists it in `__all__`.
    pub exported: bool,
    /// Whether a decorator receives it, which may register it somewhere.
    pub decorated: bool,
    /// Whether it is a member that a value of its type may lack.
    pub optional: bool,
    /// Whether it is a member that the language, or custom, keeps to its own class.
    pub private: bool,
    /// How many types it is declared to extend or implement, wherever they are.
    pub supertypes: u8,
    /// Whether the source marks it as a test, or as code that only tests are built with.
    pub test: bool,
    /// Where types fit interfaces without saying so: a hash of a method's parameter and result types. Else 0.
    pub signature: u32,
}

impl Definition {
    /// That of a method of a generic interface, which any method of its name may fill.
    pub const ANY_SIGNATURE: u32 = 2;

    /// A top-level definition on one line, with nothing else to say of it.
    pub fn new(name: String, kind: Kind, line: u32) -> Definition {
        Definition {
            name,
            kind,
            parent: None,
            line,
            column: 0,
            start_line: line,
            header_end_line: line,
            end_line: line,
            doc: 0..0,
            exported: false,
            decorated: false,
            optional: false,
            private: false,
            supertypes: 0,
            test: false,
            signature: 0,
        }
    }
}

/// A module, as a file names it.
#[derive(Archive, Serialize, Deserialize, Clone, Debug, PartialEq, Eq)]
pub struct Import {
    /// Such as `./cart.js` or `..models`.
    pub specifier: String,
    /// Where it is named.
    pub line: u32,
}

/// A place that may use a definition.
#[derive(Archive, Serialize, Deserialize, Clone, Copy, Debug, PartialEq, Eq)]
pub struct Reference {
    /// How it uses it.
    pub role: Role,
    /// The definition that the place is in, if any.
    pub owner: Option<DefId>,
    /// What is used.
    pub expr: ExprId,
    /// The last name written there, if any.
    pub name: Option<Name>,
    /// The line of that name.
    pub line: u32,
    /// The byte of that line at which it starts, counted from 1. It is 0 if the name is no token, as in a comment.
    pub column: u32,
    /// Whether it runs only after an error.
    pub in_handler: bool,
    /// Whether it is an import that doesn't run when the file is loaded: one of types only, or one in a function.
    pub is_deferred: bool,
}

/// `receiver.name`, where only what is passed in, or what else is used, may tell the receiver's class.
#[derive(Archive, Serialize, Deserialize, Clone, Copy, Debug, PartialEq, Eq)]
pub struct MemberUse {
    /// The definition that it is in, if any.
    pub owner: Option<DefId>,
    /// Its line.
    pub line: u32,
    /// The value of the receiver.
    pub object: ExprId,
    /// The last name of the receiver.
    pub receiver: Name,
    /// The member.
    pub name: Name,
    /// Whether it is called, and not just read.
    pub is_call: bool,
}

/// A name that no scope binds.
#[derive(Archive, Serialize, Deserialize, Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mention {
    /// The section or the definition that it is in, if any.
    pub owner: Option<DefId>,
    /// Its line.
    pub line: u32,
    /// A symbol's plain name, or a [`Record`](crate::Record)'s.
    pub name: Name,
    /// The name before the dot, if there is one.
    pub qualifier: Option<Name>,
}

/// How a place uses a definition.
#[derive(Archive, Serialize, Deserialize, Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// Calls or constructs it.
    Call,
    /// Calls it or one of its overloads without naming it, as Rust's `?` does.
    MayCall,
    /// Reads it, which runs it if it is a property.
    Read,
    /// Assigns to it, which runs its setter if it has one.
    Write,
    /// Names it, such as in a type.
    Mention,
    /// Extends or implements it.
    Inherit,
    /// The owner adds methods to this type.
    Extend,
    /// The owner is a value that is declared to have this type.
    Conform,
    /// The owner is a method of an object literal, and fills this member of the literal's declared type.
    Override,
    /// The owner is a route that runs it.
    Handle,
    /// A framework runs it before the owner.
    Inject,
    /// Imports it.
    Import,
    /// Imports it only to export it again.
    Reexport,
    /// Imports a module to offer all of its names as the file's own.
    ReexportAll,
}

/// A signature, with what the body returns.
#[derive(Archive, Serialize, Deserialize, Clone, Debug, PartialEq, Eq)]
pub struct Function {
    /// Its definition, if it has a name.
    pub def: Option<DefId>,
    /// What explicit type arguments bind.
    pub type_parameters: List,
    /// What a call gives.
    pub returns: ExprId,
    /// What a true result proves about the first argument.
    pub guard: ExprId,
    /// The type of its `this`, where no shape around it says that.
    pub receiver: ExprId,
    /// For a prototype, the name under which its body is offered.
    pub body: Option<Name>,
    pub(crate) parameters: Range<u32>,
}

impl Function {
    /// The position that stands for the receiver among the parameters.
    pub const RECEIVER: u32 = u32::MAX;
}

/// A function's parameter.
#[derive(Archive, Serialize, Deserialize, Clone, Copy, Debug, PartialEq, Eq)]
pub struct Parameter {
    /// What a keyword argument calls it.
    pub name: Name,
    /// Its declared type. For a rest parameter, that of each argument.
    pub declared: ExprId,
    /// Whether a call may leave it out.
    pub optional: bool,
    /// Whether it takes all remaining arguments.
    pub rest: bool,
}

/// Something with members: a module, class, interface, namespace or literal.
#[derive(Archive, Serialize, Deserialize, Clone, Debug, PartialEq, Eq)]
pub struct Shape {
    /// Its definition, if it has a name.
    pub def: Option<DefId>,
    /// What type arguments bind. Those that don't evaluate to a type parameter are passed over.
    pub type_parameters: List,
    /// Values whose members it takes on: base classes, spread objects, star-exported modules.
    pub bases: List,
    /// Types that it promises to fit, without taking their members.
    pub interfaces: List,
    /// Its [`Expr::This`], or the type that it adds methods to.
    pub this: ExprId,
    /// The name under which other files offer further parts of it, and what is nested in it.
    pub whole_name: Option<Name>,
    pub(crate) members: Range<u32>,
}

/// A name in a shape.
#[derive(Archive, Serialize, Deserialize, Clone, Copy, Debug, PartialEq, Eq)]
pub struct Member {
    /// Its name.
    pub name: Name,
    /// The space of its name.
    pub space: Space,
    /// What it holds.
    pub value: ExprId,
    /// Whether it is known only from assignments, so that a base's declaration outranks it.
    pub implicit: bool,
}
