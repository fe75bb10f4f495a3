//! What a question about history asks: which aspect, over what time, by whom, and about what.

use crate::model::Sentence;
use crate::tokens::{Shape, Token};
use crate::{Period, SubQuery, literal, period, sub_query, vocabulary};

const ADDING: &str = "add added adds introduce introduced introduces create created written land landed ship shipped \
    appear appeared first original originally old";
const REMOVING: &str = "remove removed removal delete deleted deletion dropped";
const AUTHORING: &str = "who who's whom blame author authors wrote contributors contributers maintains maintainer owns";
/// What is said of history itself, and so is no subject of it.
const OF_HISTORY: &str = "between during until git log history commit commits committed pr prs pull diff recent recently latest last lately \
    since ago before after earlier previous version versions release released modified touched edited updated merged \
    made put went got did evolved evolve always happened different mentioning reason top most often frequently churn \
    today yesterday day days week weeks month months year years sprint line lines someone anyone rewrite refactor \
    implementation look looked like against then now start started become broke past time -s --oneline";

/// The details of a question about history.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Past {
    /// What is wanted.
    pub aspect: Aspect,
    /// One commit to show.
    pub commit: Option<String>,
    /// When commits count.
    pub period: Period,
    /// How many days back they do.
    pub days: Option<u32>,
    /// Whose commits count.
    pub author: Option<String>,
    /// The words that say what they are about.
    pub topic: Vec<String>,
}

/// What is wanted of history.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Aspect {
    /// The commits, the newest first.
    #[default]
    Changes,
    /// The commit that added it.
    Origin,
    /// The commit that removed it.
    Removal,
    /// Who wrote it.
    Authors,
    /// The files that change most.
    Churn,
}

fn is_in(list: &str, token: &Token) -> bool {
    token.shape != Shape::Quoted && list.split_whitespace().any(|word| word == token.meant())
}

/// `sub_query.names` has the subjects that the model chose, if any.
pub(crate) fn add_past(sub_query: &mut SubQuery, sentence: &Sentence) {
    let tokens = &sentence.tokens[..];
    let says = |list| tokens.iter().any(|token| is_in(list, token));
    let aspect = match () {
        () if says("churn most-changed") || (says("most") && says("often frequently changed modified")) => {
            Aspect::Churn
        }
        () if says(REMOVING) => Aspect::Removal,
        () if says("last latest recent recently since") => Aspect::Changes,
        () if says(ADDING) => Aspect::Origin,
        () if says(AUTHORING) && !says("changed modified touched edited") => Aspect::Authors,
        () => Aspect::Changes,
    };
    let (period, of_period) = period::read(tokens);
    let is_point = |at: usize| of_period.contains(&at) || literal::is_commit(tokens[at].text);
    let commit =
        (0..tokens.len()).find(|&at| is_point(at) && of_period.is_empty()).map(|at| tokens[at].text.to_owned());
    let owns_commits = |at: usize| {
        tokens[at].is_possessive
            && tokens.get(at + 1).is_some_and(|next| is_in("commit commits change changes contributions", next))
    };
    let follows_by = |at: usize| at > 0 && is_in("by", &tokens[at - 1]) && !vocabulary::is_grammar(&tokens[at].word);
    let is_person = |at: usize| follows_by(at) || (tokens[at].shape != Shape::Code && owns_commits(at));
    let is_capitalised = |at: &usize| tokens[*at].text.starts_with(char::is_uppercase) && !is_point(*at);
    let person = (0..tokens.len()).find(|&at| is_person(at)).map_or(0..0, |at| {
        let first = (1..at).rev().take_while(is_capitalised).last().filter(|_| !follows_by(at)).unwrap_or(at);
        first..(at + 1..tokens.len()).take_while(is_capitalised).last().unwrap_or(at) + 1
    });

    let is_subject = |(at, token): &(usize, &Token)| {
        let is_said_of_history = [ADDING, REMOVING, AUTHORING, OF_HISTORY].iter().any(|list| is_in(list, token))
            || vocabulary::is_calendar(&token.word);
        let is_word_only =
            !token.is_code() && (vocabulary::is_filler(&token.word) || vocabulary::is_stop_word(&token.word));
        !(is_said_of_history || is_word_only || is_point(*at) || person.contains(at))
    };
    let subjects_in = |range: std::ops::Range<usize>| -> Vec<&Token> {
        range.map(|at| (at, &tokens[at])).filter(is_subject).map(|(_, token)| token).collect()
    };
    let all = subjects_in(0..tokens.len());
    let chosen = all.iter().find(|token| token.is_name() && sub_query.names.contains(&token.spelling()));
    let asked = subjects_in(sentence.asking.clone());
    let about = if asked.is_empty() { &all } else { &asked };
    let topic: Vec<String> = about.iter().map(|token| token.text.to_owned()).collect();
    let is_class = |token: &&&Token| token.is_name() && about.len() <= 2 && token.text.contains(char::is_lowercase);
    let name = chosen
        .filter(|token| token.is_code())
        .or_else(|| about.iter().find(|token| token.is_code()))
        .or_else(|| about.iter().find(is_class));
    let line = (0..tokens.len())
        .filter(|&at| !is_point(at))
        .find_map(|at| tokens[at].text.split('-').next()?.parse::<u32>().ok());
    sub_query.names = match (name, line) {
        (Some(file), Some(line)) if file.is_file() && says("line lines blame") => vec![format!("{}:{line}", file.text)],
        (Some(name), _) => vec![name.text.to_owned()],
        (None, _) => Some(topic.join(" ")).filter(|words| !words.is_empty()).into_iter().collect(),
    };
    let count = tokens
        .windows(2)
        .find_map(|pair| sub_query::number(&pair[0].word).filter(|_| is_in("commits changes", &pair[1])));
    sub_query.count = count.map(|count| count.max(1) as usize).or(sub_query.count);
    let author = Some(tokens[person].iter().map(|token| token.text).collect::<Vec<_>>().join(" "))
        .filter(|name| !name.is_empty());
    sub_query.past = Some(Past { aspect, commit, period, days: days(tokens), author, topic });
}

/// "Last week" may mean the calendar's, so a period is given room rather than cut short.
fn days(tokens: &[Token]) -> Option<u32> {
    tokens.iter().enumerate().find_map(|(at, token)| {
        let unit = token.word.trim_end_matches('s');
        let before = at.checked_sub(1).map(|before| &tokens[before]);
        let length = match unit {
            "today" => return Some(1).filter(|_| !before.is_some_and(|before| is_in("and until", before))),
            "yesterday" => return Some(2),
            "day" => 1,
            "week" => 7,
            "sprint" => 14,
            "month" => 31,
            "year" => 366,
            _ => return None,
        };
        match &*before?.word {
            "this" | "past" | "a" => Some(length),
            "last" => Some((2 * length).min(366)),
            count => Some(sub_query::number(count)?.saturating_mul(length).min(36_500)),
        }
    })
}
