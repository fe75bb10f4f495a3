//! Whether an address is one that a route serves, in any framework's spelling of parameters.

use quorum_syntax::VERBS;

use super::Entry;

/// The parts of an address, without its host and its query.
pub(crate) struct Address<'a> {
    pub(super) parts: Vec<&'a str>,
    base: Base,
}

/// What may stand before an address.
#[derive(Clone, Copy, PartialEq)]
enum Base {
    Nothing,
    /// Fixed parts, as a client's base address has.
    Fixed,
    /// Whatever a helper or a variable gives.
    Any,
}

/// How well a route fits. The greatest is the best.
pub(crate) type Fit = (bool, usize, bool);

fn is_parameter(part: &str) -> bool {
    part.starts_with(':') || part.contains(['{', '<', '[', '*'])
}

fn takes_the_rest(part: &str) -> bool {
    part.contains('*') || ["<path:", "[...", ":path}", "...}", "..>"].iter().any(|sign| part.contains(sign))
}

impl<'a> Address<'a> {
    pub(crate) fn of(url: &'a str) -> Address<'a> {
        let url = url.split(['?', '#']).next().unwrap_or(url);
        let (base, path) = match url.split_once("://") {
            Some((_, rest)) => {
                let (host, path) = rest.split_once('/').unwrap_or((rest, ""));
                (if host.contains('{') { Base::Fixed } else { Base::Nothing }, path)
            }
            None if url.starts_with('{') => (Base::Any, url.split_once('}').map_or("", |(_, path)| path)),
            None => (Base::Fixed, url),
        };
        Address { parts: path.split('/').filter(|part| !part.is_empty()).collect(), base }
    }

    /// None if the route doesn't serve it with this method.
    pub(crate) fn fit(&self, method: &str, route: &Entry) -> Option<Fit> {
        let is_http = |method: &str| method == "ANY" || VERBS.contains(&method);
        let is_either_open = [method, &route.method].contains(&"ANY") && is_http(method) && is_http(&route.method);
        if route.method == Entry::COMMAND || !(route.method == method || is_either_open) {
            return None;
        }
        let (is_whole, same) = self.fit_path(&route.path)?;
        Some((is_whole, same, route.method == method))
    }

    /// Whether it fits with no base, and how many fixed parts the two have in common.
    fn fit_path(&self, path: &str) -> Option<(bool, usize)> {
        let wanted: Vec<&str> = path.split('?').next()?.split('/').filter(|part| !part.is_empty()).collect();
        let is_open = wanted.last().is_some_and(|last| takes_the_rest(last));
        let base = match (wanted.len().checked_sub(self.parts.len()), self.base) {
            (Some(0), _) => 0,
            (Some(base), Base::Any) if self.parts.first().is_some_and(|first| !is_parameter(first)) => base,
            (Some(base), Base::Fixed) if wanted[..base].iter().all(|part| may_be_in_base(part)) => base,
            (None, _) if is_open => 0,
            _ => return None,
        };
        let mut same = 0;
        for (wanted, given) in wanted[base..].iter().zip(&self.parts) {
            // In `/orders{query}`, what is filled in may be nothing.
            let plain = given.split_once('{').map_or(*given, |(plain, _)| plain);
            // Some frameworks take a path in any case, and no application has two that differ only so.
            match (wanted.eq_ignore_ascii_case(plain), is_parameter(wanted)) {
                (true, _) => same += 1,
                (_, true) => {}
                _ => return None,
            }
        }
        (same > 0 || (wanted.is_empty() && self.parts.is_empty() && self.base != Base::Any))
            .then_some((base == 0, same))
    }
}

/// A client's base address may hold the tenant or the language, but no other parameter.
fn may_be_in_base(part: &str) -> bool {
    !is_parameter(part)
        || ["org", "tenant", "workspace", "locale", "lang", "version"].iter().any(|it| part.contains(it))
}

/// How many fixed parts a real address shares with one that a request spells, if that may be it.
pub fn address_fit(real: &str, requested: &str) -> Option<usize> {
    let as_route = |address: &Address| format!("/{}", address.parts.join("/"));
    let real = Address { base: Base::Any, ..Address::of(real) };
    let requested = Address::of(requested);
    let (longer, shorter) =
        if real.parts.len() > requested.parts.len() { (&real, &requested) } else { (&requested, &real) };
    let end = Address { parts: longer.parts[longer.parts.len() - shorter.parts.len()..].to_vec(), base: Base::Nothing };
    let (given, pattern) = if real.parts.len() > requested.parts.len() { (&end, &requested) } else { (&real, &end) };
    given.fit_path(&as_route(pattern)).map(|(_, same)| same).filter(|&same| same > 0)
}

/// Django's `^orders/(?P<id>\d+)(.json)?/$` is `orders/<id>/`. Any other path stays as it is.
pub(super) fn without_regex(regex: &str) -> String {
    if !(regex.starts_with('^') || regex.ends_with('$') || regex.contains("(?P<")) {
        return regex.to_owned();
    }
    let mut path = String::new();
    let mut depth = 0_usize;
    let mut group_start = 0;
    for (at, character) in regex.char_indices() {
        match (character, depth) {
            ('(' | '[', 0) => {
                let named = regex[at..].strip_prefix("(?P<").and_then(|rest| rest.split_once('>'));
                group_start = path.len();
                path += &format!("<{}>", named.map_or("arg", |(name, _)| name));
                depth = 1;
            }
            ('(' | '[', _) => depth += 1,
            (')' | ']', _) => {
                depth = depth.saturating_sub(1);
                if depth == 0 && regex[at + 1..].starts_with('?') {
                    path.truncate(group_start);
                }
            }
            ('^' | '$' | '\\' | '?' | '+', _) | (_, 1..) => {}
            _ => path.push(character),
        }
    }
    path
}
