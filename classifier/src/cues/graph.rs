//! Cues of questions for the graph: its shape, a blast radius, a path.

use super::Group;
use crate::{Class, Relation};

const fn shape(relation: Relation, patterns: &'static [&'static str]) -> Group {
    Group { class: Class::ArchitectureShape, relation, patterns }
}

pub(super) const SHAPE: &[Group] = &[
    shape(
        Relation::UntestedHubs,
        &[
            "hubs|functions|symbols|classes|code .. no|without|lack|lacks|lacking|missing any|a? test|tests",
            "hubs|functions|symbols|classes|code .. untested|uncovered",
            "hubs|functions|symbols|classes|code .. not|aren't|isn't|never tested|covered",
            "untested .. hubs|functions|symbols|classes|code",
        ],
    ),
    shape(
        Relation::EntryPoints,
        &[
            "^ list|show|enumerate me? all? the|our? http|api|rest|cli? routes|endpoints|commands %",
            "^ what|which http|api|rest|cli? routes|endpoints|commands are there|defined|exposed|available|registered",
            "^ what|which http|api|rest|cli? routes|endpoints|commands exist",
            "^ what|which http|api|rest|cli? routes|endpoints|commands does|do .. have|expose|serve|offer|define",
            "^ what are all? the|our http|api|rest|cli? routes|endpoints %",
            "^ all the? http|api|rest? routes|endpoints %",
            "entry points of|in|to|into|for this|the",
            "main|all|the|list entry points|entrypoints %",
        ],
    ),
    shape(
        Relation::Diagnosis,
        &[
            "edges|links|relationships ... uncertain|unsure|ambiguous|inferred|doubtful|confidence|dangling|unresolved|guessed|guesses",
            "uncertain|unsure|ambiguous|inferred|doubtful|low-confidence|dangling|unresolved|self|collapsed .. edges|edge|links",
            "unresolved|dangling|ambiguous calls|imports|references",
            "diagnose|diagnosis|diagnostics|health|quality|confidence .. graph",
            "graph .. diagnostics|diagnosis|health|quality|stats|statistics|reliable|trustworthy|accurate",
            "reliable|trustworthy|accurate|complete is .. graph",
            "^ diagnose %",
            "self-loops",
        ],
    ),
    shape(
        Relation::Cycles,
        &[
            "circular|cyclic|cyclical|mutual import*|dependenc*|deps|module*|require*",
            "import|dependency|module|package|dep cycle|cycles|loops",
            "cycles in|between|among .. graph|packages|modules|imports|files|crates|dependencies",
            "any|find|list|detect cycles",
            "modules|files|packages|crates .. import|depend on? each other",
            "strongly connected",
        ],
    ),
    shape(
        Relation::DeadCode,
        &[
            "dead|unused|unreachable|unreferenced|orphan|orphaned|uncalled code|functions|exports|symbols|classes|files|modules|methods|types",
            "functions|code|files|modules|symbols|classes|exports|methods .. never called|used|imported|referenced",
            "functions|code|files|modules|symbols|classes|exports|methods .. nothing|nobody calls|uses|imports|references",
            "functions|files|modules|symbols|classes|exports|methods .. no callers|importers|dependents|references",
            "functions|code|files|modules|symbols|classes|exports|methods|definitions|types is|are unused|dead|unreachable",
        ],
    ),
    shape(
        Relation::FanOut,
        &[
            "fan-out|fanout %",
            "by|highest|most|largest|biggest|high fan-out|fanout",
            "most outgoing|dependencies|imports",
            "calls|call the most",
            "depend|depends on the most",
        ],
    ),
    shape(
        Relation::CallHubs,
        &[
            "most frequently|often|commonly|widely|heavily? called|invoked",
            "most-called",
            "called|invoked the? most",
            "called|invoked from|by the most",
            "the most callers|calls",
            "rank*|sort*|top|order* ... by .. callers|calls %",
        ],
    ),
    shape(
        Relation::FileHubs,
        &[
            "most .. imported|importers",
            "most-imported",
            "imported .. most|everywhere",
            "files|modules|file|module|packages ... fan-in|fanin|hubs|central|centrality|depended|depended-on|pagerank|in-degree|hang|hangs",
            "files|modules|file|module|packages ... rely|relies|depend|depends|lean|leans on .. most",
            "files|modules|file|module ... largest|biggest|highest|widest|most blast|dependents|incoming",
            "files|modules|file|module .. everything else? depend*|rely|relies|import*",
            "most|hub|central|core|god|key|load-bearing|depended-on|most-depended-on|fan-in depended|depended-on|central|important|used|connected|critical|referenced? on|upon? files|modules|file|module|packages",
        ],
    ),
    shape(
        Relation::SymbolHubs,
        &[
            "hubs|fan-in|fanin|centrality|pagerank|in-degree|chokepoints|hotspots|load-bearing|most-used|most-depended-on",
            "god node*|object*|class*|function*",
            "hub symbols|classes|functions|nodes|types",
            "most depended|depended-on|central|connected|relied",
            "most heavily|widely? used|referenced|important|critical symbols|classes|functions|types|abstractions|interfaces|parts|things|code",
            "symbols|classes|functions|types|interfaces are|get used|referenced the? most",
            "core|key|central abstractions",
            "holds|hold|ties|glues ... together",
            "everything else? depend*|rely|relies|hang* on|off|upon %",
            "the most dependents|references|connections",
            "single points|point of failure",
        ],
    ),
    shape(
        Relation::Communities,
        &[
            "communities|subsystems|layering",
            "clusters of .. files|modules|code|functions|symbols",
            "module|code|file|natural|main clusters|boundaries|groupings|seams",
            "cluster|group|partition|split the|this? .. codebase|code|files|modules|repo|monolith",
            "tightly|loosely|most|highly|strongly coupled",
            "coupling|cohesion between|across|of|in|metrics|hotspots|report",
            "module|package|import|dependency|crate dependency? graph|map|diagram|structure|matrix",
            "dependencies between .. modules|packages|layers|folders|directories|components|crates",
            "modules|packages|folders|layers|crates depend on each|one",
            "main|architectural|major|different layers|components|modules|parts|building|pieces|areas",
            "layer|layers violat*",
            "layers of|in this|the",
            "leaf modules|files|packages|nodes",
        ],
    ),
    shape(
        Relation::Overview,
        &[
            "overall|high-level|general|big-picture|bird's-eye|birds-eye|top-level .. architecture|structure|design|overview|layout|shape|view|map|picture",
            "architecture|structure|overview|layout|shape|map|tour|organization|organisation of this|the|our whole|entire? repo|repository|codebase|project|monorepo|code|app|system|architecture",
            "repo|repository|codebase|project|monorepo|code|architecture|architectural structure|overview|layout|architecture|map|shape|summary|smells",
            "repo|repository|codebase|project|monorepo|code|base is? structured|organized|organised|laid|layered|architected",
            "the architecture %",
            "^ architecture|overview %",
            "give|show|get|want|need me|us? an|a|the quick|short|brief? overview|tour %",
            "architecture|overview|tour of $folder %",
            "what does this|the repo|repository|codebase|project do %",
            "what is this repo|repository|codebase|project about? %",
            "what|which external|outside|third-party packages|libraries|dependencies does|do it|this|we .. use|import|have",
            "big picture",
            "lay of the land",
        ],
    ),
];

const fn impact(patterns: &'static [&'static str]) -> Group {
    Group { class: Class::BlastRadius, relation: Relation::Impact, patterns }
}

/// These come before history, which has the same words for changes that are committed.
pub(super) const OWN_CHANGES: &[Group] = &[impact(&[
    "my|our|these|uncommitted|unstaged|staged|pending .. changes|change|edits|diff|patch|pr|branch ... break|breaks|affect|affects|impact|touch|safe|risky",
    "break|breaks|affected|impact|impacted|risk|risky|safe|radius ... my|our|these|uncommitted|unstaged|staged|pending .. changes|edits|diff|patch|pr|branch",
    "^ did|have i|we break|broken anything",
    "^ what did|have i|we break|broken %",
    "^ which|what tests|specs .. run|rerun|re-run %",
    "^ which|what tests|specs cover|exercise|reach|hit {}",
    "^ tests|specs to run %",
    "^ which|what tests|specs do|should|must|would i|we .. run|rerun|re-run",
    "^ review|summarize|summarise|check|analyze|analyse my|our .. changes|edits|diff|patch|pr|branch %",
    "my|our|the last|latest|previous commit .. break|broke|affect|impact",
])];

/// These come before the mechanisms, which are also "handled".
pub(super) const ROUTES: &[Group] = &[Group {
    class: Class::PathQuery,
    relation: Relation::Path,
    patterns: &["how is|does a|the? $route .. handled|served|processed|work", "handles|serves|handler for|of? $route"],
}];

pub(super) const IMPACT: &[Group] = &[impact(&[
    "blast radius of|for? {}",
    "blast radius|zone",
    "blast-radius",
    "transitive|indirect|recursive|upstream|downstream|reverse|transitively .. callers|dependents|dependants|importers|users|dependencies|deps|usages|consumers|closure|uses of|for|on {}",
    "transitive|reverse|downstream .. dependents|callers|dependency|deps|closure|impact|effects",
    "^ who|what|which|everything|anything .. depends|depend|relies|rely|calls|call|uses|imports on? {} directly or|and indirectly|transitively",
    "everything|anything|all ... that|which? ends|end|eventually|ultimately|transitively|indirectly up? calling|calls|call|using|uses|reaches|reaching|depends|depending|imports on? {}",
    "who|what|which .. transitively|indirectly|eventually|ultimately calls|call|uses|use|depends|depend|imports|import on? {}",
    "callers of {} and their callers",
    "callers|dependents of {} ... levels|recursively|transitively|depth|hops",
    "safe|okay|ok|dangerous|risky to remove|delete|change|rename|drop|refactor|modify|move|inline|edit|touch|deprecate {}",
    "can|could i|we safely remove|delete|change|rename|drop|refactor|move {}",
    "can|could i|we remove|delete|change|rename|drop|get|move {} without|safely",
    "can|could i|we remove|delete|drop {$}",
    "risky|risk|dangerous is|of|would {}",
    "impact|effect|effects|consequences|fallout|ramifications|implications|repercussions|cost of|from|if|when changing|modifying|removing|renaming|deleting|editing|refactoring|making|dropping|adding|moving|replacing|updating|touching|i|we {}",
    "ripple|knock-on|downstream effect*|impact|consequences of? {}",
    "^ impact|affected analysis? of|for|on|by? {$}",
    "impact analysis",
    "what|who|which|anything|something|will|would|does ... break|breaks|fail|fails|affected|impacted|change|updating|update|updated|suffer ... if|when|after i|we|you|someone .. change|changed|remove|removed|rename|renamed|delete|deleted|modify|modified|edit|refactor|drop|add|make|move|touch|alter|replace|update|swap {}",
    "if|when|suppose|say|before i|we|you|someone .. change|changed|remove|removed|rename|renamed|delete|deleted|modify|modified|edit|refactor|drop|add|make|move|touch|alter|replace|update|swap {} ... break*|fail*|affect*|impact*|updat*|else|happen*|care*",
    "if {$} changes|changed|starts|stops|throws|becomes|returns|goes|were|is|gets|fails|breaks ... break*|affect*|impact*|updating",
    "affected|impacted|break|breaks|change|updating .. if|when {$} changes|changed|starts|stops|becomes|goes|were|is|gets|returns|throws",
    "affected|impacted|broken by {}",
    "what happens if|when i|we change|remove|rename|delete|drop {}",
    "change|changing|edit|editing|refactor|refactoring|remove|removing|rename|renaming|modify|modifying|delete|deleting|rewrite|touch {} ... affected|impacted|affect|break|breaks|spread|ripple|propagate|fallout",
    "tests|specs ... rerun|re-run|affected|impacted",
    "tests|specs .. to|should|must|do ... run ... after|for|if|when|given",
    "what|which .. does|do|would|will|could|might|did my|this|these|the|our .. change|changes|diff|edit|edits|patch|pr|branch .. break|affect|impact|touch",
    "what|who|which .. would|will|could|might|is|gets|are .. affected|impacted",
    "what else? would|will|could|might? break|breaks if|when|without|after",
    "how far does|would|will ... spread|reach|propagate|ripple",
])];

/// These come after the one-hop cues, which are more exact.
pub(super) const LOOSE_IMPACT: &[Group] = &[impact(&[
    "what|who|everything|anything|files|modules|code|things|functions else|that|which? depends|depend|relies|rely|depending on|upon {}",
    "dependents|dependants|rdeps of|for|on {}",
    "downstream of {$}",
    "^ {$} dependents|impact %",
    "tests .. cover|covers|exercise|exercises|reach|touch {$}",
])];

pub(super) const PATHS: &[Group] = &[Group {
    class: Class::PathQuery,
    relation: Relation::Path,
    patterns: &[
        "{$} ->|=>|-->|→ {$}",
        "< is|are|can|could|does {} be|get|ever? reached|reachable|triggered|invoked|called|hit|executed from|by|via {$}",
        "< how is|are|does {} get? reached|reachable|triggered|invoked|called from {}",
        "< is|are {} reachable from {}",
        "path|paths|chain|chains|route|routes|flow|trace|calls|stack|hops|steps|sequence|trail|graph|way|link from {} down|up|through|all? to|into|until {}",
        "path|paths|chain|chains|route|routes|flow|trace|calls|stack|hops|steps|sequence|trail|graph|way|link ... calls|imports|lead|leads|going|running|starting from {} down|up|through|all? to|into|until {}",
        "get|gets|go|goes|got|travel|travels|flow|flows|lead|leads|me|us|control from {} down|up|through? to|into {}",
        "path|paths|chain|route|connection|connections|link|relationship|relation|hops|calls|sit|sits|lie|lies|dependency between {} and {}",
        "what links|connects|ties|joins {} to|and|with {}",
        "how is|are {} connected|linked|related|wired|tied up? to|with {}",
        "how is|are {$} and {$} connected|linked|related",
        "is|are {$} connected|linked to {$}",
        "does|do|can|could|would|will|might {} ever|eventually|somehow|ultimately|transitively|indirectly|actually? reach|reaches {}",
        "does|do|can|could|would|will|might {} ever|eventually|somehow|ultimately? end|ends|wind|winds up calling|in|at|invoking|hitting|using|importing|reaching|triggering|inside {}",
        "does|do|can|could|would|will|might {} ever|eventually|somehow|ultimately|transitively|indirectly call|invoke|hit|trigger|import|use|touch|depend on? {}",
        "how does|do {} get|gets|lead|leads|flow|flows|arrive|connect|propagate|travel down|through? to|into|at {$}",
        "how does|do {$} get|gets|lead|leads|flow|flows|arrive|connect|make its? way? down|through? to|into|at {}",
        "how does|do {$} call|invoke|trigger|hit|import {$} %",
        "^ does|can|could|will {$} call|invoke|import|trigger|hit|lead|depend to|on? {$}",
        "why does|do|is {} depend|depends|import|imports|pull|pulling|importing on|in? {$}",
        "{} can|could reach {$}",
        "how {$} reaches|calls|gets|ends|leads up? calling|to? {$}",
        "^ trace|follow|path|route from? {$} to|into|through {}",
        "^ from {$} to {$}",
        "^ path $ $ %",
        "does|do|can|could|would|will {$} get|lead|flow to|into {$}",
        "via|through what does|do {$} call|invoke|reach {$} %",
        "call|execution|control chain|path|flow|tree|stack|trace starting|beginning? from|at|of|for {$}",
        "^ trace|follow|walk ... from|of|through {$}",
        "^ trace {$} %",
        "what happens|runs on|for|after|when|at|during .. $route",
        "how does|do {$} work|flow|run end-to-end|e2e",
        "how does|do {$} work|flow|run end to end",
        "how does|do {$} work|flow|run from? start to finish",
        "what happens when i|we|you run|call {$} %",
        "^ flow of|for|from {$} %",
    ],
}];
