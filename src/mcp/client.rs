//! Which client a call comes from. The name is the client's own word, so it is a label and proves nothing.

use rmcp::RoleServer;
use rmcp::service::RequestContext;

const MAX_NAME_CHARS: usize = 80;

pub(super) fn name(context: &RequestContext<RoleServer>) -> Option<String> {
    label(&context.client_info()?.name)
}

/// A name that is fit to be stored and shown. None if nothing is left of it.
fn label(name: &str) -> Option<String> {
    let label: String = name.trim().chars().filter(|c| !c.is_control()).take(MAX_NAME_CHARS).collect();
    (!label.is_empty()).then_some(label)
}
