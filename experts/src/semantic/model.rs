//! A sentence-embedding model in ONNX form: getting it, and running it in process.

use std::path::PathBuf;
use std::sync::Arc;

use rten::{RunOptions, ThreadPool, Value};
use tokenizers::{Tokenizer, TruncationParams};

use super::hub;
use crate::expert::off_thread;
use crate::{ExpertError, Options};

const DEFAULT_MODEL: &str = "Xenova/all-MiniLM-L6-v2";
const DEFAULT_WEIGHTS: &str = "onnx/model_quantized.onnx";
const TOKENIZER: &str = "tokenizer.json";
const MAX_TOKENS: usize = 128;

/// Where a model's two files are, or are to be put.
#[derive(Clone)]
pub(super) struct Source {
    /// Its name on the hub. None for the user's own folder.
    hub_name: Option<String>,
    folder: PathBuf,
    weights: String,
}

impl Source {
    pub(super) fn new(
        model: Option<String>,
        folder: Option<PathBuf>,
        weights: Option<String>,
        options: &Options,
    ) -> Result<Source, String> {
        let weights = weights.unwrap_or_else(|| DEFAULT_WEIGHTS.to_owned());
        let is_plain = |path: &str| {
            path.split('/')
                .all(|name| !name.starts_with('.') && !name.is_empty() && !name.contains(['\\', ':', '?', '#']))
        };
        match (model, folder) {
            (Some(_), Some(_)) => Err("give `model` or `folder`, not both".to_owned()),
            (None, Some(folder)) => {
                Ok(Source { hub_name: None, folder: options.folder("folder").join(folder), weights })
            }
            (model, None) => {
                let name = model.unwrap_or_else(|| DEFAULT_MODEL.to_owned());
                if !is_plain(&name) || !is_plain(&weights) {
                    return Err(format!("`model` is a name such as {DEFAULT_MODEL}. For a path, use `folder`"));
                }
                Ok(Source { folder: options.setting.cache.join("models").join(&name), hub_name: Some(name), weights })
            }
        }
    }

    /// Downloads what is missing first.
    pub(super) async fn load(&self) -> Result<Model, ExpertError> {
        for file in [TOKENIZER, &self.weights] {
            let path = self.folder.join(file);
            if let Some(name) = &self.hub_name
                && !hub::is_downloaded(&path)
            {
                hub::download(name, file, &path).await.map_err(|cause| {
                    let way_out = "Try again, or put the model's files in a folder and give that as `folder`";
                    ExpertError::new("download", format!("cannot download {file} of {name}: {cause}. {way_out}."))
                })?;
            }
        }
        let source = self.clone();
        off_thread(move || Model::read(&source)).await
    }
}

pub(super) struct Model {
    network: rten::Model,
    tokenizer: Tokenizer,
    /// Tells its vectors from any other model's.
    pub(super) id: String,
}

impl Model {
    fn read(source: &Source) -> Result<Model, ExpertError> {
        let failed = |file: &str, cause: &dyn std::fmt::Display| {
            let way_out = if source.hub_name.is_some() {
                "Delete it, and it is downloaded again"
            } else {
                "Check `folder` and `weights`"
            };
            ExpertError::new(
                "model",
                format!("cannot load {}: {cause}. {way_out}.", source.folder.join(file).display()),
            )
        };
        let mut tokenizer =
            Tokenizer::from_file(source.folder.join(TOKENIZER)).map_err(|error| failed(TOKENIZER, &error))?;
        let cut = TruncationParams { max_length: MAX_TOKENS, ..TruncationParams::default() };
        tokenizer.with_padding(None).with_truncation(Some(cut)).map_err(|error| failed(TOKENIZER, &error))?;
        let bytes =
            std::fs::read(source.folder.join(&source.weights)).map_err(|error| failed(&source.weights, &error))?;
        let id = format!("{:016x}", xxhash_rust::xxh3::xxh3_64(&bytes));
        let network = rten::ModelOptions::with_all_ops()
            .prepack_weights(true)
            .load(bytes)
            .map_err(|error| failed(&source.weights, &error))?;
        Ok(Model { network, tokenizer, id })
    }

    /// The mean of the text's token vectors, at unit length.
    pub(super) fn embed(&self, text: &str) -> Result<Vec<f32>, ExpertError> {
        self.run(text, None)
    }

    /// Each text runs alone on one core: in a batch, a quantised model's result would depend on the other texts.
    pub(super) fn embed_all(&self, texts: &[&str]) -> Result<Vec<Vec<f32>>, ExpertError> {
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        let share = |texts: &[&str]| {
            let pool = Arc::new(ThreadPool::with_num_threads(1));
            let options = || Some(RunOptions::default().with_thread_pool(Some(Arc::clone(&pool))));
            texts.iter().map(|text| self.run(text, options())).collect::<Vec<_>>()
        };
        std::thread::scope(|scope| {
            let workers: Vec<_> =
                texts.chunks(texts.len().div_ceil(cores).max(1)).map(|texts| scope.spawn(|| share(texts))).collect();
            workers
                .into_iter()
                .flat_map(|worker| worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
                .collect()
        })
    }

    fn run(&self, text: &str, options: Option<RunOptions>) -> Result<Vec<f32>, ExpertError> {
        let failed = |cause: &dyn std::fmt::Display| {
            ExpertError::new(
                "model",
                format!("the model failed: {cause}. It must be a sentence encoder like {DEFAULT_MODEL}."),
            )
        };
        let encoded = self.tokenizer.encode_fast(text, true).map_err(|error| failed(&error))?;
        let tokens: Vec<i32> = encoded.get_ids().iter().map(|&token| token as i32).collect();
        let mut inputs = Vec::new();
        for &id in self.network.input_ids() {
            let values = match self.network.node_info(id).and_then(|info| info.name()) {
                Some("input_ids") => tokens.clone(),
                name => vec![i32::from(name == Some("attention_mask")); tokens.len()],
            };
            inputs.push((id, Value::from_shape([1, tokens.len()], values).map_err(|error| failed(&error))?.into()));
        }
        let first = *self.network.output_ids().first().ok_or_else(|| failed(&"it has no output"))?;
        let [output] = self.network.run_n(inputs, [first], options).map_err(|error| failed(&error))?;
        let ([_, _, width], values) = output.into_shape_vec::<f32, 3>().map_err(|error| failed(&error))?;
        let sums: Vec<f32> = (0..width).map(|at| values.iter().skip(at).step_by(width).sum()).collect();
        let length = sums.iter().map(|sum| sum * sum).sum::<f32>().sqrt().max(f32::MIN_POSITIVE);
        Ok(sums.iter().map(|sum| sum / length).collect())
    }
}
