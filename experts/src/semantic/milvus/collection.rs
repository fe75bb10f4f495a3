//! One repository's rows in a Milvus collection. Every value in a filter is hexadecimal, so none needs quoting.

use std::time::Duration;

use milvus::v2::error::Result;
use milvus::v2::prelude::*;
use milvus::v2::request::{collection, dml, index};
use milvus::v2::{CollectionSchema, ConsistencyLevel, DataType, FieldSchema, TelemetryConfig};
use rustc_hash::FxHashSet;
use serde_json::{Value, json};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
const MAX_TEXT_BYTES: usize = 4_000;
/// Milvus returns no more than this for one search or query.
const MAX_ROWS: usize = 16_384;
const PAGE: usize = 4_000;

pub(super) struct Collection {
    client: ClientV2,
    name: String,
    /// The hash of the repository's identity.
    repo: String,
}

/// A passage. Its id is a hash of the repository, the path and the text.
pub(super) struct Row {
    pub(super) id: String,
    pub(super) path: String,
    /// The qualified name of its definition, by which it is found after its lines have moved.
    pub(super) name: String,
    pub(super) line: u32,
}

impl Collection {
    pub(super) async fn connect(url: String, token: Option<String>, name: String, repo: String) -> Result<Collection> {
        // The client brings a second provider of cryptography, so one must be chosen. This fails only if one has been.
        _ = rustls::crypto::aws_lc_rs::default_provider().install_default();
        let config = ConnectConfig::new()
            .uri(url)
            .connect_timeout(CONNECT_TIMEOUT)
            .telemetry(TelemetryConfig::new().enabled(false));
        let config = token.into_iter().fold(config, ConnectConfig::token);
        Ok(Collection { client: ClientV2::new(&config).await?, name, repo })
    }

    fn own_rows(&self) -> String {
        format!("repo == \"{}\"", self.repo)
    }

    /// The row that holds a digest of the files as they were last indexed, under a key that no search matches.
    fn state_id(&self) -> String {
        format!("{}00", self.repo)
    }

    pub(super) async fn exists(&self) -> Result<bool> {
        let request = collection::HasCollectionRequest::builder().collection_name(&self.name).build()?;
        Ok(self.client.has_collection(request).await?.exists())
    }

    pub(super) async fn create(&self, dimension: usize) -> Result<()> {
        let text = |name: &str, length: usize| {
            FieldSchema::new().name(name).data_type(DataType::VarChar).max_length(length as u32)
        };
        let words = Function::new()
            .name("bm25")
            .function_type(FunctionType::Bm25)
            .input_fields(["text"])
            .output_fields(["words"]);
        let schema = CollectionSchema::new()
            .add_field(text("id", 64).primary_key(true))
            .add_field(text("repo", 64))
            .add_field(text("path", MAX_TEXT_BYTES))
            .add_field(text("name", MAX_TEXT_BYTES))
            .add_field(FieldSchema::new().name("line").data_type(DataType::Int64))
            .add_field(text("text", MAX_TEXT_BYTES).enable_analyzer(true))
            .add_field(FieldSchema::new().name("meaning").data_type(DataType::FloatVector).dimension(dimension as u32))
            .add_field(FieldSchema::new().name("words").data_type(DataType::SparseFloatVector))
            .add_function(words);
        let request = collection::CreateCollectionRequest::builder().collection_name(&self.name).schema(schema);
        self.client.create_collection(request.build()?).await?;
        for (field, kind, metric) in [
            ("meaning", IndexType::AutoIndex, MetricType::Cosine),
            ("words", IndexType::SparseInvertedIndex, MetricType::Bm25),
        ] {
            let parameters = IndexParam::new().field_name(field).index_type(kind).metric_type(metric);
            // Milvus Lite can't be asked whether an index is built.
            let request =
                index::CreateIndexRequest::builder().collection_name(&self.name).index_param(parameters).sync(false);
            self.client.create_index(request.build()?).await?;
        }
        Ok(())
    }

    pub(super) async fn load(&self) -> Result<()> {
        self.client
            .load_collection(collection::LoadCollectionRequest::builder().collection_name(&self.name).build()?)
            .await
            .map(drop)
    }

    async fn column(&self, filter: String, field: &str) -> Result<Vec<String>> {
        let request = QueryRequest::builder()
            .collection_name(&self.name)
            .filter(filter)
            .output_fields([field])
            .limit(PAGE as i64);
        let response = self.client.query(request.consistency_level(ConsistencyLevel::Strong).build()?).await?;
        Ok(response
            .results()
            .get_output_rows()?
            .iter()
            .filter_map(|row| Some(row.get(field)?.as_str()?.to_owned()))
            .collect())
    }

    /// Ids are hashes, so a full page is split by their next digit. That needs no order from the server.
    pub(super) async fn ids(&self) -> Result<FxHashSet<String>> {
        let mut ids = FxHashSet::default();
        let mut prefixes = vec![String::new()];
        while let Some(prefix) = prefixes.pop() {
            let page =
                self.column(format!("{} and id >= \"{prefix}\" and id < \"{prefix}g\"", self.own_rows()), "id").await?;
            if page.len() < PAGE {
                ids.extend(page)
            } else {
                prefixes.extend((0..16).map(|digit| format!("{prefix}{digit:x}")))
            }
        }
        Ok(ids)
    }

    pub(super) async fn state(&self) -> Result<Option<String>> {
        Ok(self.column(format!("id == \"{}\"", self.state_id()), "name").await?.pop())
    }

    pub(super) async fn set_state(&self, digest: String, any_vector: Vec<f32>) -> Result<()> {
        let mut row =
            self.encoded(&Row { id: self.state_id(), path: String::new(), name: digest, line: 0 }, "state", any_vector);
        row["repo"] = "".into();
        self.upsert(vec![row]).await
    }

    pub(super) fn encoded(&self, row: &Row, text: &str, vector: Vec<f32>) -> Value {
        let [name, text] = [&row.name, text].map(|text| &text[..text.floor_char_boundary(MAX_TEXT_BYTES)]);
        json!({"id": row.id, "repo": self.repo, "path": row.path, "name": name, "line": row.line, "text": text, "meaning": vector})
    }

    pub(super) async fn upsert(&self, rows: Vec<Value>) -> Result<()> {
        let insert = dml::InsertRequest::builder().collection_name(&self.name).rows(rows).build()?;
        self.client.upsert(dml::UpsertRequest::builder().insert(insert).build()?).await.map(drop)
    }

    pub(super) async fn delete(&self, ids: &[String]) -> Result<()> {
        let filter = format!("id in {}", json!(ids));
        self.client
            .delete(dml::DeleteRequest::builder().collection_name(&self.name).filter(filter).build()?)
            .await
            .map(drop)
    }

    /// By meaning and by words, fused by rank.
    pub(super) async fn search(&self, meaning: Vec<f32>, words: String, limit: usize) -> Result<Vec<Row>> {
        let limit = limit.min(MAX_ROWS) as i64;
        let by = |field: &str, vectors| {
            SubSearchRequest::builder().vector_field(field).vectors(vectors).filter(self.own_rows()).limit(limit)
        };
        let parts = vec![
            by("meaning", SearchVectors::Float(vec![meaning])).build()?,
            by("words", SearchVectors::EmbeddedText(vec![words])).build()?,
        ];
        let request =
            HybridSearchRequest::builder().collection_name(&self.name).sub_requests(parts).rerank(RRFRerank::new());
        let response =
            self.client.hybrid_search(request.output_fields(["path", "name", "line"]).limit(limit).build()?).await?;
        let mut rows = Vec::new();
        for result in response.results() {
            for found in result.rows()? {
                let found = found.to_entity_row()?;
                let text = |field: &str| found.get(field).and_then(Value::as_str).unwrap_or_default().to_owned();
                let line = found.get("line").and_then(Value::as_u64).and_then(|line| line.try_into().ok()).unwrap_or(1);
                rows.push(Row { id: text("id"), path: text("path"), name: text("name"), line });
            }
        }
        Ok(rows)
    }
}
