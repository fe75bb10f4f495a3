//! The vendor `milvus`: the passages of the vendor `embedding`, in a Milvus that a team shares.

#[cfg(feature = "milvus")]
mod collection;
#[cfg(feature = "milvus")]
mod shared;

use std::path::PathBuf;

use schemars::JsonSchema;
use serde::Deserialize;

#[cfg(feature = "milvus")]
pub(crate) use shared::milvus;

/// Hybrid search in a shared Milvus. It needs a build with the Cargo feature `milvus`.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[cfg_attr(not(feature = "milvus"), expect(dead_code, reason = "the schema is the same in every build"))]
pub(crate) struct Settings {
    /// Its gRPC address, such as http://localhost:19530. It may hold `${NAME}`.
    url: String,
    /// A token, or `user:password`. Give it as `${NAME}`, an environment variable.
    token: Option<String>,
    /// The default is `quorum_` and the model's id, so that vectors of two models never meet.
    collection: Option<String>,
    /// What the repository is known by. The default comes from git: its `origin`, or else its first commit.
    repository: Option<String>,
    /// Whether `quorum index` leaves the collection alone, as something else keeps it up to date.
    #[serde(default)]
    read_only: bool,
    /// As for the vendor `embedding`.
    model: Option<String>,
    /// As for the vendor `embedding`.
    folder: Option<PathBuf>,
    /// As for the vendor `embedding`.
    weights: Option<String>,
}

#[cfg(not(feature = "milvus"))]
pub(crate) fn milvus(_: Settings, _: &crate::Options) -> Result<super::Embedding, String> {
    Err("this build lacks it. Build Quorum with `--features milvus`".to_owned())
}
