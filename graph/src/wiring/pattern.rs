//! Whether an address is one that a route serves, in any framework's spelling of parameters.

use super::Entry;

/// The parts of an address, without its host and its query.
pub(crate) struct Address<'a> {
    pub(super) parts: Vec<&'a str>,
    /// Whether more may stand before it, as a client's base address does.
    may_have_base: bool,
}

/// How well a route fits. The greatest is the best.
pub(crate) type Fit = (bool, usize, bool);

fn is_parameter(part: &str) -> bool {
    part.starts_with(':') || part.contains(['{', '<', '[', '*'])
}

fn takes_the_rest(part: &str) -> bool {
    part.contains('*') || ["<path:", "[...", ":path}"].iter().any(|sign| part.contains(sign))
}

impl<'a> Address<'a> {
    pub(crate) fn of(url: &'a str) -> Address<'a> {
        let url = url.split(['?', '#']).next().unwrap_or(url);
        let (host, path) = match url.split_once("://") {
            Some((_, rest)) => rest.split_once('/').unwrap_or((rest, "")),
            None if url.starts_with('{') => url.split_once('/').unwrap_or((url, "")),
            None => ("", url),
        };
        let may_have_base = !url.contains("://") || host.contains('{');
        Address { parts: path.split('/').filter(|part| !part.is_empty()).collect(), may_have_base }
    }

    /// None if the route doesn't serve it with this method.
    pub(crate) fn fit(&self, method: &str, route: &Entry) -> Option<Fit> {
        if route.method == Entry::COMMAND || !(route.method == method || [method, &route.method].contains(&"ANY")) {
            return None;
        }
        let wanted: Vec<&str> = route.path.split('/').filter(|part| !part.is_empty()).collect();
        let is_open = wanted.last().is_some_and(|last| takes_the_rest(last));
        let base = match wanted.len().checked_sub(self.parts.len()) {
            Some(0) => 0,
            Some(base) if self.may_have_base && !wanted[..base].iter().any(|part| is_parameter(part)) => base,
            None if is_open => 0,
            _ => return None,
        };
        let mut same = 0;
        for (wanted, given) in wanted[base..].iter().zip(&self.parts) {
            // In `/orders{query}`, what is filled in may be nothing.
            let plain = given.split_once('{').map_or(*given, |(plain, _)| plain);
            match (*wanted == plain, is_parameter(wanted)) {
                (true, _) => same += 1,
                (_, true) => {}
                _ => return None,
            }
        }
        (same > 0 || (wanted.is_empty() && self.parts.is_empty())).then_some((base == 0, same, route.method == method))
    }
}
