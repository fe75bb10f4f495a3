//! The one HTTP client. No vendor of the default config uses it.

use std::time::Duration;

use crate::ExpertError;
use crate::expert::with_causes;

const CONNECT_TIMEOUT: Duration = Duration::from_secs(20);

pub(crate) fn client(
    adjust: impl FnOnce(reqwest::ClientBuilder) -> reqwest::ClientBuilder,
) -> Result<reqwest::Client, ExpertError> {
    let builder = reqwest::Client::builder().user_agent(concat!("quorum/", env!("CARGO_PKG_VERSION")));
    adjust(builder.connect_timeout(CONNECT_TIMEOUT))
        .build()
        .map_err(|error| ExpertError::new("connect", format!("cannot set up HTTP: {}", with_causes(&error))))
}
