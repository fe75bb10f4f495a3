//! One model's vectors, cached by content for all repositories. Work is stored as it is done, so it can be resumed.

use std::path::{Path, PathBuf};
use std::time::Duration;

use quorum_graph::File;
use quorum_index::Snapshot;
use rusqlite::{Connection, OptionalExtension, Transaction, TransactionBehavior, params};
use rustc_hash::{FxHashMap, FxHashSet};

use super::model::Model;
use super::passages::{self, Passage};
use super::spot::Spot;
use crate::ExpertError;

const SCHEMA: &str = "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;
    CREATE TABLE IF NOT EXISTS passages (hash BLOB PRIMARY KEY, vector BLOB NOT NULL);
    CREATE TABLE IF NOT EXISTS files (key BLOB PRIMARY KEY, passages INTEGER NOT NULL, rows BLOB NOT NULL);";
/// As much as a kill can lose.
const BATCH: usize = 64;
const SPOT_BYTES: usize = 5;

/// A scale, then a signed byte for each dimension.
#[derive(Clone, Copy)]
pub(super) struct Vector<'b>(&'b [u8]);

impl Vector<'_> {
    fn pack(values: &[f32]) -> Vec<u8> {
        let scale = values.iter().fold(f32::MIN_POSITIVE, |most, value| most.max(value.abs())) / 127.0;
        scale.to_le_bytes().into_iter().chain(values.iter().map(|value| (value / scale).round() as i8 as u8)).collect()
    }

    pub(super) fn values(self) -> impl Iterator<Item = f32> {
        let (scale, bytes) =
            self.0.split_first_chunk().map_or((0.0, &[][..]), |(scale, bytes)| (f32::from_le_bytes(*scale), bytes));
        bytes.iter().map(move |&byte| f32::from(byte as i8) * scale)
    }

    pub(super) fn cosine(self, other: &[f32]) -> f32 {
        self.values().zip(other).map(|(a, b)| a * b).sum()
    }
}

/// All that a query needs of one file, in one read.
pub(super) struct Rows {
    count: usize,
    bytes: Vec<u8>,
}

impl Rows {
    /// In the order of the file's passages.
    pub(super) fn iter(&self) -> impl Iterator<Item = (Spot, Vector<'_>)> {
        self.bytes.chunks((self.bytes.len() / self.count.max(1)).max(1)).filter_map(|row| {
            let (&[a, b, c, d, is_definition], vector) = row.split_first_chunk::<SPOT_BYTES>()?;
            Some((Spot { line: u32::from_le_bytes([a, b, c, d]), is_definition: is_definition != 0 }, Vector(vector)))
        })
    }
}

pub(super) struct Vectors {
    database: Connection,
    path: PathBuf,
}

/// The files that have no rows yet, and the texts among them that have no vector.
pub(super) struct Backlog {
    files: Vec<(u128, Vec<Passage>)>,
    pub(super) unembedded: usize,
}

impl Vectors {
    pub(super) fn open(cache: &Path, model: &Model) -> Result<Vectors, ExpertError> {
        let folder = cache.join("vectors");
        let path = folder.join(format!("{}-1.db", model.id));
        std::fs::create_dir_all(&folder).map_err(|error| failed(&path, &error))?;
        let open = || {
            let database = Connection::open(&path)?;
            database.busy_timeout(Duration::from_secs(30))?;
            database.execute_batch(SCHEMA).map(|()| database)
        };
        // Of processes that make the file at once, all but one fail to set its journal.
        let database = open().or_else(|_| open()).map_err(|error| failed(&path, &error))?;
        Ok(Vectors { database, path })
    }

    fn checked<T>(&self, result: rusqlite::Result<T>) -> Result<T, ExpertError> {
        result.map_err(|error| failed(&self.path, &error))
    }

    pub(super) fn rows(&self, index: &Snapshot, file: File) -> Result<Option<Rows>, ExpertError> {
        let mut select =
            self.checked(self.database.prepare_cached("SELECT passages, rows FROM files WHERE key = ?"))?;
        let rows = |row: &rusqlite::Row| Ok(Rows { count: row.get::<_, u32>(0)? as usize, bytes: row.get(1)? });
        self.checked(select.query_row([passages::file_key(index, file).to_le_bytes()], rows).optional())
    }

    fn vector(&self, hash: u128) -> Result<Option<Vec<u8>>, ExpertError> {
        let mut select = self.checked(self.database.prepare_cached("SELECT vector FROM passages WHERE hash = ?"))?;
        self.checked(select.query_row([hash.to_le_bytes()], |row| row.get(0)).optional())
    }

    pub(super) fn backlog<'s>(
        &self,
        index: &'s Snapshot,
        root: &Path,
        files: impl Iterator<Item = File<'s>>,
    ) -> Result<Backlog, ExpertError> {
        let mut backlog = Vec::new();
        let mut new = FxHashSet::default();
        for file in files {
            if self.rows(index, file)?.is_none()
                && let Some(passages) = passages::of(index, root, file)
            {
                for passage in &passages {
                    new.extend(self.vector(passage.hash())?.is_none().then(|| passage.hash()));
                }
                backlog.push((passages::file_key(index, file), passages));
            }
        }
        Ok(Backlog { files: backlog, unembedded: new.len() })
    }

    /// `proceed` is told how many texts are done, and says whether to go on.
    pub(super) fn work_off(
        &self,
        backlog: &Backlog,
        model: &Model,
        proceed: &dyn Fn(usize) -> bool,
    ) -> Result<(), ExpertError> {
        let mut batch = FxHashMap::default();
        let mut waiting = Vec::new();
        let mut done = 0;
        for (file, left) in backlog.files.iter().zip((0..backlog.files.len()).rev()) {
            for passage in &file.1 {
                batch.extend(self.vector(passage.hash())?.is_none().then(|| (passage.hash(), passage.text.as_str())));
                if batch.len() == BATCH {
                    done += self.store(&mut batch, &mut waiting, model)?;
                    if !proceed(done) {
                        return Ok(());
                    }
                }
            }
            waiting.push(file);
            if left == 0 {
                proceed(done + self.store(&mut batch, &mut waiting, model)?);
            }
        }
        Ok(())
    }

    /// Embeds a batch, and completes the files that were waiting for it.
    fn store(
        &self,
        batch: &mut FxHashMap<u128, &str>,
        waiting: &mut Vec<&(u128, Vec<Passage>)>,
        model: &Model,
    ) -> Result<usize, ExpertError> {
        let (hashes, texts): (Vec<u128>, Vec<&str>) = batch.drain().unzip();
        let vectors = model.embed_all(&texts)?;
        let transaction = self.checked(Transaction::new_unchecked(&self.database, TransactionBehavior::Immediate))?;
        for (hash, vector) in hashes.iter().zip(&vectors) {
            self.checked(
                transaction
                    .execute("REPLACE INTO passages VALUES (?, ?)", params![hash.to_le_bytes(), Vector::pack(vector)]),
            )?;
        }
        for (key, passages) in waiting.drain(..) {
            let mut rows = Vec::new();
            for passage in passages {
                rows.extend(passage.spot.line.to_le_bytes().into_iter().chain([passage.spot.is_definition.into()]));
                rows.extend(self.vector(passage.hash())?.ok_or_else(|| failed(&self.path, &"a vector is gone"))?);
            }
            let values = params![key.to_le_bytes(), passages.len() as u32, rows];
            self.checked(transaction.execute("REPLACE INTO files VALUES (?, ?, ?)", values))?;
        }
        self.checked(transaction.commit()).map(|()| texts.len())
    }
}

fn failed(path: &Path, cause: &dyn std::fmt::Display) -> ExpertError {
    ExpertError::new(
        "cache",
        format!("cannot use {}: {cause}. It is only a cache: delete it, and run `quorum index`.", path.display()),
    )
}
