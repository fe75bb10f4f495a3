//! The schema's versions. A released migration never changes; a change to the schema is a new one.

use rusqlite::{Connection, TransactionBehavior};

/// "QRMr", which marks a file as ours.
const APPLICATION_ID: i64 = 0x5152_4d72;
const MIGRATIONS: [&str; 1] = [include_str!("migrations/1.sql")];

/// What a database file holds.
#[derive(PartialEq)]
pub(crate) enum Holding {
    /// Ours, with this many migrations done. An empty file has none.
    Ours(usize),
    Newer(i64),
    Foreign,
}

impl Holding {
    pub(crate) const CURRENT: Holding = Holding::Ours(MIGRATIONS.len());
}

pub(crate) fn inspect(database: &Connection) -> rusqlite::Result<Holding> {
    // One statement sees one state, even while another process migrates.
    let sql = "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema) FROM pragma_application_id, pragma_user_version";
    database.query_row(sql, [], |row| {
        Ok(match (row.get(0)?, row.get(1)?, row.get::<_, i64>(2)?) {
            (0, 0, 0) => Holding::Ours(0),
            (APPLICATION_ID, version @ 1.., _) if version as usize <= MIGRATIONS.len() => {
                Holding::Ours(version as usize)
            }
            (APPLICATION_ID, version @ 1.., _) => Holding::Newer(version),
            _ => Holding::Foreign,
        })
    })
}

/// Brings one of our files up to date, and says what the file holds afterwards.
pub(crate) fn migrate(database: &mut Connection) -> rusqlite::Result<Holding> {
    let transaction = database.transaction_with_behavior(TransactionBehavior::Immediate)?;
    let done = match inspect(&transaction)? {
        Holding::Ours(done) => done,
        other => return Ok(other),
    };
    MIGRATIONS[done..].iter().try_for_each(|migration| transaction.execute_batch(migration))?;
    transaction.pragma_update(None, "application_id", APPLICATION_ID)?;
    transaction.pragma_update(None, "user_version", MIGRATIONS.len() as i64)?;
    transaction.commit().map(|()| Holding::CURRENT)
}
