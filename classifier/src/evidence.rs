//! Weighs the loose signs of each class, for the many questions that fit no whole phrase of the cues.
//!
//! No sign decides alone. "Impact" is a word of many topics, but with a name and a verb of change it is a blast radius.

use crate::pattern;
use crate::tokens::Token;
use crate::{Class, Relation};

/// What a question gets for the class that its shape suggests. Signs must add up to more to change that.
pub(crate) const SHAPE: i32 = 22;
/// What it gets for the class of the cue that it has.
pub(crate) const CUE: i32 = 45;
/// With this much, a question about use or impact is about other repositories, whatever else it has.
pub(crate) const PLAINLY_ELSEWHERE: i32 = 36;

/// A weight, and patterns of which one must match.
type Sign = (i32, &'static [&'static str]);

const CHANGE: &str = "change|changed|changes|changing|fix|became|modify|modifying|modified|edit|editing|alter|altering|touch|touching|rename|renaming|remove|removing|removal|delete|deleting|drop|dropping|refactor*|rewrite|rewriting|replace|replacing|swap*|split|splitting|add|adding|bump*|lower*|raise|raising|tweak*|deprecat*|revert*|inline|inlining|move|moving|make|making|tighten*|widen*|narrow*|kill|rip|gone|away|becomes|instead|without";
const CONSEQUENCE: &str = "break|breaks|brake|breaking|breakage|broken|affect*|impact*|ripple*|regress*|fallout|consequence*|damage|hurt|hurts|retest*|rerun|re-run|rebuild|rebuilt|recompil*|cope|trouble|differently|recheck|survive|unaffected|exposure|compiling|risk|risks|risky|safe|safely|knock-on|cascade*|collateral|feel|notice|suffer*|red|spread*|footprint|repercussions|dependents|explode*|blow*";

const BLAST_RADIUS: &[Sign] = &[
    (12, &[CHANGE]),
    (
        18,
        &[
            CONSEQUENCE,
            "need|needs|has|have|must .. updat*|chang*|touch*|edit*|fix*|adapt*|adjust*",
            "how big|much|far|bad|wide|many ... job|work|change|effort|files|places",
            "go|goes|giving wrong",
            "scope|amount|size of .. work|change|damage|effort",
            "how much of",
            "is|what's|gets hit",
        ],
    ),
    (6, &["if|suppose|say|assuming|imagine|before|planning|going|about|thinking|considering"]),
    (5, &["would|will|could|might|else"]),
    (7, &["$"]),
    (
        12,
        &[
            "tests|specs|suites|test|spec ... cover*|run|rerun|re-run|exercis*|check",
            "which|what .. tests|specs|suites",
            "test set|selection|plan",
            "qa",
        ],
    ),
    (20, &["transitive*|ultimately|indirect*|recursively|downstream"]),
    (8, &["depend*|relies|rely|relying|callers|users|consumers"]),
    (-12, &["^ how|where|why is|are|does|do", "was|were|did"]),
    (-25, &["how do|can|should i"]),
];

const PATH_QUERY: &[Sign] = &[
    (14, &["$ ... $"]),
    (7, &["$"]),
    (
        15,
        &[
            "chain|chains|path|paths|flow|flows|trace|stack|hops|reach|reaches|reached|reachable|arrive|arrives|lead|leads|link|links|linked|follow|apart|beginning|connect|connected|connection|dots|end-to-end|callstack|callchain",
            "end to end",
            "control pass*|move*|go|goes|transfer*",
            "in order",
            "any way",
            "step by step",
            "all the way",
            "its way",
            "get|gets to|into",
            "end|ends|wind|winds up",
        ],
    ),
    (
        12,
        &[
            "call|calls|import|dependency|execution|control|request chain|chains|path|paths|flow|stack|sequence|route|trail",
        ],
    ),
    (5, &["call|calls|calling|invoke|invokes|invoked|trigger|triggers|hit|hits|control|execution"]),
    (
        8,
        &[
            "from ... to|into",
            "between ... and",
            "$code to $code",
            "starting|beginning|ending|starts|ends at|from|in",
            "to ... from",
            "to reach",
            "entry point",
        ],
    ),
    (6, &["eventually|ultimately|through|via|shortest|indirectly|intermediate|onward|onwards"]),
    (16, &["get|post|put|delete|patch $code", "$code route|endpoint|handler|command"]),
    (-10, &[CHANGE]),
    (-6, &["^ chain|trace|flow|connect|link !from|to|of|between|the|for|starting"]),
    (-14, &["^ how !does|do|is|are|can|would|we|to"]),
    (6, &["between $ and $"]),
];

const TYPED_SYMBOL: &[Sign] = &[
    (12, &["$"]),
    (
        16,
        &[
            "callers|callees|calls|call|calling|invoke*|importers|imports|imported|implement|implements|implementing|implementations|implementors|impls|satisf*|conform*|subclass*|subtypes|extends|extend|overrid*|overloads|inherit*|derive*|signature*|declar*|defined|definition*|def|members|methods|fields|props|properties|variants|params|parameters|arguments|exports|outline|constructor|superclass*|returns",
            "return type",
        ],
    ),
    (8, &["direct|directly|immediate|incoming|outgoing", "one hop|level"]),
    (
        10,
        &[
            "^ signature|callers|callees|subclasses|implementations|impls|overrides|importers|members|methods|definition|def|outline $",
        ],
    ),
    (4, &["functions|classes|types|structs|methods|who"]),
    (-12, &["^ how|why", "how does|do|is|are"]),
    (-8, &["$ ... and !$"]),
    (-10, &["was|were|did"]),
    (12, &["what's|what is? on|in the? $ interface|class|type|struct|trait"]),
];

const IDENTIFIER: &[Sign] = &[
    (10, &["$code"]),
    (
        18,
        &[
            "literal|mention*|occurrence*|occurs|appears|appear|grep|hardcoded|hard-coded|verbatim|regex|substring|cites|citing|referencing|containing|spelled|spelt|todo|todos|fixme|fixmes|hack|xxx",
            "files|file named|called|matching|ending",
            "text|exact|string match|search|text",
            "refer|refers to",
            "case insensitive|sensitive",
            "config|env|environment key|var|variable $code",
            "place|places|line|lines|comment|comments .. says|say|with|has|have",
            "$code ... used|set|referenced|references|usages",
        ],
    ),
    (
        16,
        &[
            "error|message|warning|exception|log|printed|prints|says|saying ... come|comes|coming|thrown|raised|emitted|logged",
            "file|line|where ... come|comes|coming from",
        ],
    ),
    (12, &["^ search|find|grep for"]),
    (4, &["where|wheres|where's|any|all|every|anywhere|everywhere"]),
    (
        14,
        &[
            "failed|exceeded|denied|refused|invalid|unexpected|unable|cannot|missing|forbidden|unauthorized|unsupported|timed",
            "not found|allowed|permitted|supported",
        ],
    ),
    (-14, &["how|why|when|handling|handled|handle|logic"]),
    (20, &["$sentence"]),
    (6, &["comments|comment|logs|word|lines|strings"]),
];

const HISTORY: &[Sign] = &[
    (
        16,
        &[
            "ago|yesterday|recently|lately|originally|original|previously|historically|formerly|january|february|march|april|june|july|august|september|october|november|december|monday|friday",
            "last|this|past .. week|weeks|month|months|year|years|sprint|quarter|release|night|days",
            "over time",
            "back in|then",
            "used to",
            "at what point",
            "how long has|have",
            "latest|last|recent|earliest change|edit|update|modification",
            "^ log for|of",
            "as of",
            "$year",
            "has|have ... ever been",
            "^ date|why'd",
            "was|were|did ... before|ever|always|later|earlier|first|initially",
        ],
    ),
    (
        16,
        &[
            "commits|merges|pr|prs|blame|revert|reverts|reverted|tag|diff|author|authors|authored|contribut*|changelog|cherry-pick*|bisect|backport*|hotfix|git|regression",
            "commit that|which|where|message|hash|sha|for",
            "which|what commit",
            "bug fix",
            "pull request",
        ],
    ),
    (
        13,
        &[
            "added|changed|changes|removed|deleted|renamed|introduced|modified|edited|touched|moved|landed|merged|pinned|bumped|rewritten|rewrote|wrote|put|shipped|broke|switched|migrated|dropped|deprecated|refactored|upgraded|disabled|fixed|went|came|reverted|editing|working",
        ],
    ),
    (9, &["was|were|did", "has|have anyone|anybody|someone|we|this|it"]),
    (7, &["who|when|why|reason|rationale|since|whose"]),
    (
        10,
        &[
            "who|anyone|anybody|someone .. put|wrote|added|edited|changed|touched|modified",
            "why was|were|did",
            "was the reason|rationale|motivation",
            "by whom",
            "who's been",
            "commit message|messages",
            "top|main .. contributors|authors",
        ],
    ),
    (14, &["$version"]),
    (30, &["$hash"]),
    (-12, &["^ how|where is|are|does|do", "if|would|will", "what happens", "how do|can i"]),
];

const CROSS_REPO_IMPACT: &[Sign] = &[
    (
        15,
        &[
            "services|repos|repositories|apps|clients|team|projects|consumers|teams|partners|partner|integrations|org|organization|organisation|company|customers|codebases|sdks|dependants|artifact|microservice|deployables",
            "!this|the|our .. repo|repository",
            "the|another|any .. service|app|frontend|backend|sdk|cli|gateway|client !class|bundle|code|side",
            "$service",
            "downstream|external packages|crates|modules|libraries",
        ],
    ),
    (
        12,
        &[
            "other|others|another|external|downstream|elsewhere|separately|separate|sibling|outside|third-party|deployed|across|consuming|anyone|anybody|mobile|ios|android|frontend|partner",
        ],
    ),
    (
        10,
        &[
            "our|ours|us|shared|published|publish|publishing|public",
            "this api|api's|library|package|crate|sdk|endpoint",
        ],
    ),
    (
        10,
        &[
            "use|uses|using|used|call|calls|consum*|depend*|rely|relies|import*|subscri*|listen*|pin|pins|pinned|vendor*|query|queries|hit|hits|read|reads|updating|regenerat*|require*|pull|pulls|parse|still|effect",
            CONSEQUENCE,
        ],
    ),
    (6, &["sdk|library|package|crate|api|endpoint|topic|schema|contract|proto|event|module", "$version", "$code"]),
    (4, &["^ who|who's|which|will|would|does|is|any"]),
    (-20, &["how|where|why is|are|does|do"]),
    (-60, &["only|just|within|inside|in this repo|repository|codebase"]),
    (
        12,
        &[
            "$service",
            "the|its !whole|entire|current|same|repo|repository .. repo|repository",
            "who ... vendors|pins|consumes|subscribes|embeds",
            "^ services|repos|apps|teams|consumers",
        ],
    ),
    (
        10,
        &[
            "the $word service|app|client|clients|team|sdks",
            "ios|android|external",
            "downstream !impact|effect|effects|of|callers",
            "where else",
            "built on this|our",
        ],
    ),
];

const ARCHITECTURE_SHAPE: &[Sign] = &[
    (
        26,
        &[
            "layer|layers|layered|cycles|cyclic|seams|islands|orphans|orphaned|modular|modularity|coupling|coupled|cohesion|topological|topology|clusters|bridges|outliers|tangled|spaghetti|architecture|architectural|architecturally|hub|bottleneck|bottlenecks|cluster|community|instability|abstractness|afferent|efferent|betweenness|leaves|unreferenced|unreachable|isolated|monolith|fan-out|fanout|boundaries|backbone|central|periphery|choke|independent|birds|bird's",
            "fan in|out",
            "mutually recursive|dependent",
            "high level",
            "nothing|nobody references|calls|uses|imports",
            "only tests",
            "call|import|dependency|symbol|module graph|overview|structure",
            "confidence|unsure|uncertain|resolved ... edges|calls|statically",
            "edges|calls|targets ... sure|unsure|ambiguous|guess*|certain",
        ],
    ),
    (
        10,
        &[
            "codebase|overall|whole|entire|anywhere|repo|repository|monorepo|project|globally|everything|nothing|nobody",
            "the code",
            "this thing",
        ],
    ),
    (
        9,
        &[
            "modules|files|packages|crates|functions|classes|symbols|parts|edges|calls|folders|directories|things|exports|ones",
        ],
    ),
    (9, &["most|least|deepest|longest|biggest|largest|highest|lowest|top|rank|ranked|ranking|cleanest|worst"]),
    (
        9,
        &[
            "depend*|import*|references|referenced|connected|resolved|unresolved|unsure|uncertain|confidence|statically|deleted",
        ],
    ),
    (-12, &["$code"]),
    (-6, &["^ how|where is|are|does|do"]),
];

const DOCS: &[Sign] = &[
    (
        40,
        &[
            "readme|docs|documentation|documented|document|tutorial|instructions|onboarding|writeup|write-up|guide|manual|adr|runbook",
            "written down|up",
        ],
    ),
    (16, &["$lib"]),
    (12, &["^ $lib", "what does $lib", "never used", "how do|can you|i ... with|in|using $"]),
    (20, &["how do|can|should|would i|you|one", "how to", "how should ... be used"]),
    (
        9,
        &[
            "syntax|flag|flags|option|options|parameter|argument|api|usage|example|examples|configure|config|setup|install|rule|plugin|hook|attribute|macro|default|vs|versus|deprecated|supported|upgrading|upgrade|migrating|replaces|equivalent|recommended",
        ],
    ),
    (10, &["in|with|using|on $lib", "in go|java|node|c"]),
    (50, &["read|open|show|summarize|summarise the? $record", "open|read|show ... document|doc|readme %"]),
    (-14, &["our|we|here", "this repo|codebase|project|app|service"]),
];

const UNKNOWN: &[Sign] = &[
    (
        42,
        &[
            "^ please? now? just? add|rename|delete|remove|refactor|revert|fix|write|create|implement|update|bump|deploy|push|merge|rewrite|clean|format|install|restart|undo|commit|generate|translate|make|run a|an|the|my|this|that|these|all|it|me|some|unit|tests",
            "^ please? rename|delete|refactor|fix $code",
            "^ can|could|would|will you please? add|rename|delete|remove|refactor|fix|write|create|implement|update|deploy|push|make|run",
        ],
    ),
    (14, &["^ sorry|thanks|thank|hi|hello|hey|good|ok|okay|oops|lol|hmm|please|nice|great|cool|wow|ugh"]),
    (14, &["tomorrow|tonight|lunch|coffee|weekend|morning|team|folks|guys|joke|weather"]),
    (-45, &["what|which|where|who|how !model", "callers|affected|break|breaks|list|overview|map|graph"]),
    (
        24,
        &[
            "^ i'm|i'll|brb going|back|grabbing|off|heading",
            "^ which|what model|llm|ai are",
            "that|this|it again",
            "like|as i said",
            "the first|second|third|last|other|previous result|one|hit|option|answer %",
            "nothing works",
        ],
    ),
];

const CONCEPTUAL: &[Sign] = &[
    (
        14,
        &[
            "how|where|why is|are|does|do !i|you|one",
            "^ explain|describe how|the",
            "what happens when|if|to",
            "how ... work|works",
        ],
    ),
    (4, &["^ !what|which|who|when|does|do|is|are|can|will|would|show|find|list ... and"]),
    (
        8,
        &[
            "logic|handling|handled|mechanism|algorithm|strategy|implementation|implemented|responsible|decide|decides|lifecycle",
        ],
    ),
];

const SIGNS: &[(Class, &[Sign])] = &[
    (Class::Conceptual, CONCEPTUAL),
    (Class::CrossRepoImpact, CROSS_REPO_IMPACT),
    (Class::History, HISTORY),
    (Class::BlastRadius, BLAST_RADIUS),
    (Class::PathQuery, PATH_QUERY),
    (Class::TypedSymbol, TYPED_SYMBOL),
    (Class::ArchitectureShape, ARCHITECTURE_SHAPE),
    (Class::Docs, DOCS),
    (Class::Identifier, IDENTIFIER),
    (Class::Unknown, UNKNOWN),
];

/// The signs of one class that a question has.
pub(crate) struct Evidence {
    pub(crate) class: Class,
    pub(crate) weight: i32,
    /// The words that speak for it.
    pub(crate) words: Vec<String>,
}

pub(crate) fn weigh(tokens: &[Token]) -> Vec<Evidence> {
    let of_class = |&(class, signs): &(Class, &[Sign])| {
        let mut evidence = Evidence { class, weight: 0, words: Vec::new() };
        for &(weight, patterns) in signs {
            let Some(found) = patterns.iter().find_map(|pattern| pattern::find(pattern, tokens)) else { continue };
            evidence.weight += weight;
            let word = tokens[found.span].first().map(|token| token.text.to_owned());
            evidence.words.extend(word.filter(|word| weight > 0 && !evidence.words.contains(word)));
        }
        evidence
    };
    SIGNS.iter().map(of_class).collect()
}

/// What a question of this class wants, going by single words.
pub(crate) fn relation(class: Class, tokens: &[Token]) -> Relation {
    let signs: &[(Relation, &str)] = match class {
        Class::TypedSymbol => &[
            (Relation::Callees, "callees|outgoing"),
            (Relation::Callees, "that|does $ .. calls|call|invokes|invoke"),
            (Relation::Callers, "callers|caller|calls|call|called|calling|invoke*|incoming"),
            (Relation::Importers, "import*"),
            (Relation::Bases, "superclass*|parent|base"),
            (
                Relation::Implementations,
                "implement|implements|implementing|implementations|implementors|impls|satisf*|conform*|subclass*|subtypes|extend*|overrid*|inherit*|derive*",
            ),
            (Relation::Members, "members|methods|fields|props|properties|variants|exports|outline"),
        ],
        Class::ArchitectureShape => &[
            (Relation::Diagnosis, "resolved|unresolved|unsure|uncertain|confidence"),
            (Relation::Cycles, "cycles|cyclic|tangled"),
            (Relation::DeadCode, "orphan*|unreferenced|unreachable|isolated|islands|nothing|nobody"),
            (Relation::FanOut, "fan out"),
            (Relation::FanOut, "calls|imports the most"),
            (
                Relation::Communities,
                "layer*|seams|modular*|coupl*|cohesion|topolog*|clusters|bridges|boundaries|monolith|chain",
            ),
            (Relation::FileHubs, "files|modules ... most|central|top|rank*"),
            (Relation::SymbolHubs, "most|hub|central|bottlenecks|backbone|top|rank*"),
        ],
        _ => &[],
    };
    signs
        .iter()
        .find(|(_, sign)| pattern::find(sign, tokens).is_some())
        .map_or(class.usual_relation(), |&(relation, _)| relation)
}
