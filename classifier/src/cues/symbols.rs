//! Cues of questions about one named symbol.

use super::Group;
use crate::{Class, Relation};

const fn about(relation: Relation, patterns: &'static [&'static str]) -> Group {
    Group { class: Class::TypedSymbol, relation, patterns }
}

pub(super) const ONE_HOP: &[Group] = &[
    about(
        Relation::Callees,
        &[
            "what|which|who .. does|do {$} call|invoke %",
            "what|which|who .. does|do {$} call|invoke directly|internally|into",
            "callees of|for {}",
            "functions|methods|what|everything .. called|invoked by|from|in|inside {$}",
            "outgoing calls of|from {}",
            "calls made by|from|in {}",
            "{$} callees",
        ],
    ),
    about(
        Relation::Callers,
        &[
            "callers|caller|callsites|call-sites|invocations|instantiations of|for|to {}",
            "call sites|site|hierarchy of|for {}",
            "who|who's .. calls|call|calling|invokes|invoke|invoking|instantiates|constructs {}",
            "who|what else? raises|throws|renders|mounts {$} %",
            "decorated|annotated with|by {$}",
            "what|what's|anything|anyone|something is|else|still|directly? calls|calling|invokes|invoking|instantiates|constructs {}",
            "does anything|anyone|something .. call|invoke {}",
            "functions|methods|code|places|files|modules|classes|tests|components|function|method that|which|directly? call|calls|calling|invoke|invokes|instantiate|construct|render {$}",
            "where is|are|does|do {$} being|get? called|invoked|instantiated|constructed|rendered",
            "where do|does we|it call|invoke|instantiate|construct {$}",
            "is {$} ever|still? called|invoked",
            "calls to|of {$}",
            "^ !direct|all|the {$} callers|callsites",
            "^ {$} call sites",
            "^ callers {$} %",
            "where it's|it is? called",
        ],
    ),
    about(
        Relation::Imports,
        &[
            "what|which .. does|do {$} import|require",
            "imports|dependencies of|in $file",
            "what|which .. does {$} depend on",
        ],
    ),
    about(
        Relation::Importers,
        &[
            "importers of|for {}",
            "who|what|anything|anyone is|else|still|directly? imports|importing|import|requires {}",
            "files|modules|code|places|packages|components|file|module that|which|directly? import|imports|importing|require {}",
            "where is|are {$} imported|re-exported|exported",
            "^ !direct|all|the {$} importers",
            "imports of {$}",
        ],
    ),
    about(
        Relation::Bases,
        &[
            "what|which .. does|do {$} extend|implement|inherit|override|derive|subclass",
            "superclass*|supertype*|ancestors|bases|mro of|for {$}",
            "base|parent class|classes|type|types of|for {$}",
        ],
    ),
    about(
        Relation::Implementations,
        &[
            "implementations|implementors|implementers|impls|subclasses|subtypes|overrides|overriders|descendants of|for {$}",
            "subclasses|subtypes|implementors|implementers|overrides of {}",
            "child|derived|concrete classes|types of|for {}",
            "who|what|anything|everything that|else? implements|extends|overrides|subclasses|implement|extend|override {$}",
            "classes|types|structs|interfaces|class|components|methods|subclasses|objects that|which|directly? implement|implements|implementing|extend|extends|extending|override|overrides|overriding|subclass|satisfy {}",
            "inherits|inherit|inheriting|derive|derives|deriving|derived from {$}",
            "where is {$} overridden|extended|subclassed",
            "^ {$} subclasses|implementations|implementors|subtypes|overrides %",
            "class|type hierarchy of|for {$}",
        ],
    ),
    about(
        Relation::Members,
        &[
            "what|which .. methods|fields|members|properties|attributes|functions|variants|props does|do {$} have|expose|define|export|provide|take|accept",
            "methods|fields|members|properties|attributes|variants|props are|is? defined|available? of|on|in {$} %",
            "symbols|functions|classes|exports|types|definitions are|is? exported|defined|declared from|in|by {$} %",
            "symbols|functions|classes|exports|types|definitions from|in|of $file",
            "what does {$} export|define|contain|expose",
            "what's|what is? defined|declared|exported? in|inside|from $file",
            "outline of|for? {$}",
            "public api|interface|surface of {$}",
            "^ {$} methods|members|fields|outline|exports %",
        ],
    ),
    about(
        Relation::Uses,
        &[
            "references|refs|usages|uses|users to|of|for {$} %",
            "who|what else? uses|references {$} %",
            "^ find usages|references|refs {$}",
            "^ {$} usages|references %",
        ],
    ),
];

pub(super) const DEFINITIONS: &[Group] = &[about(
    Relation::Definition,
    &[
        "where|where's is|are? {$} defined|declared",
        "where|where's is|are? {$} implemented|located %",
        "where does|do {$} live|lives",
        "file|module|what|who .. defines|declares {$}",
        "which|what file|module is|has|holds {$} in|defined|declared? %",
        "go|jump|navigate to the? def|definition|declaration of|for? {}",
        "goto def|definition? {$}",
        "definition|def|defn|declaration|signature|source|body|docstring|implementation code? of|for {$}",
        "return type|value of|for {$}",
        "type|parameters|params|arguments|args of|for $code",
        "what .. parameters|params|arguments|args does|do $code take|accept",
        "what does {$} return %",
        "what type is {$}",
        "^ {$} definition|declaration|signature|def %",
        "^ find|show|open|locate|get|view|print|display me? the? class|function|method|interface|type|enum|struct|trait|const|constant|component|hook {$} %",
        "^ find|show|open|locate|get|view|print|display me? the? {$} class|function|method|interface|type|enum|struct|trait|constant|component|hook %",
        "^ class|function|def|fn|func|interface|struct|trait|enum|type|const|method {$} %",
        "^ where|where's is? the? class|function|method|interface|type? $ class|function|method|interface|type? %",
        "^ show|open|view me? $code %",
        "^ what's|what is? $code %",
        "^ explain|describe $code %",
        "^ what does $code do %",
    ],
)];
