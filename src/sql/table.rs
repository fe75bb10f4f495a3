//! A view of the graph as a virtual table of SQLite, so that a query reads only the rows that it needs.

use std::borrow::Cow;
use std::cell::RefCell;
use std::collections::HashMap;
use std::ffi::{CStr, CString, c_int};
use std::panic::AssertUnwindSafe;
use std::sync::Arc;

use quorum_index::Snapshot;
use rusqlite::types::{Null, ValueRef};
use rusqlite::vtab::{
    Context, Filters, IndexConstraintOp, IndexInfo, Module, VTab, VTabConnection, VTabCursor, sqlite3_vtab,
    sqlite3_vtab_cursor,
};
use rusqlite::{Connection, Result};

use crate::export::Extract;

/// The plan that reads every row. Any other is one more than the column that it looks up, and negative for `IS`.
const SCAN: c_int = 0;
/// For the planner: how many of the rows one value of a column that the graph can't look up is taken to leave.
const SHARE_OF_A_VALUE: f64 = 0.05;

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Cell<'g> {
    Null,
    Integer(i64),
    Text(Cow<'g, str>),
}

pub(super) struct Column {
    pub(super) name: &'static str,
    pub(super) is_integer: bool,
    /// About how many rows have one value, if the graph can look that up.
    pub(super) rows_of_a_value: Option<u32>,
}

/// The rows and columns of one view.
pub(super) trait View: 'static {
    type Row: Copy + Send;
    const NAME: &'static str;
    const COLUMNS: &'static [Column];

    /// About how many there are.
    fn count(extract: &Extract) -> usize;
    fn rows<'g>(extract: Extract<'g>) -> Box<dyn Iterator<Item = Self::Row> + 'g>;
    /// All the rows that have this value, and perhaps others. Only columns with `rows_of_a_value` are asked for.
    fn look_up(extract: &Extract, column: &str, value: &Cell) -> Vec<Self::Row>;
    fn cell<'g>(extract: &Extract<'g>, row: Self::Row, column: &str) -> Cell<'g>;
    /// Differs from that of every other row.
    fn id(row: Self::Row) -> i64;
}

#[derive(Clone)]
pub(super) struct Source {
    pub(super) index: Arc<Snapshot>,
    pub(super) with_ambiguous: bool,
}

impl Source {
    fn extract(&self) -> Extract<'_> {
        Extract { graph: self.index.graph(), scope: None, with_ambiguous: self.with_ambiguous }
    }
}

/// Makes the view, on a virtual table of its own.
pub(super) fn create<V: View>(database: &Connection, source: &Source) -> Result<()> {
    let name = V::NAME;
    let module = const { &Module::<Table<V>>::eponymous_only_module() };
    database.create_module(&*format!("stored_{name}"), module, Some(AssertUnwindSafe(source.clone())))?;
    let columns: Vec<&str> = V::COLUMNS.iter().map(|column| column.name).collect();
    database.execute_batch(&format!("CREATE VIEW {name} AS SELECT {} FROM stored_{name}", columns.join(", ")))
}

type RowsByValue<V> = HashMap<Cell<'static>, Vec<<V as View>::Row>>;

#[repr(C)]
struct Table<V: View> {
    base: sqlite3_vtab,
    source: Source,
    /// SQLite makes no index of its own for a join on a virtual table. So a column that the graph can't look up is
    /// scanned the first time, which leaves None here, and gets one of these the second.
    indexes: RefCell<HashMap<usize, Option<RowsByValue<V>>>>,
}

// SAFETY: only `base` is not Send by itself, and its pointers are SQLite's, which moves them with the connection.
unsafe impl<V: View> Send for Table<V> {}

// SAFETY: it is laid out as C would, and starts with `base`.
unsafe impl<V: View> VTab for Table<V> {
    type Aux = AssertUnwindSafe<Source>;
    type Cursor<'t> = Cursor<'t, V>;

    fn connect(
        _: &mut VTabConnection,
        source: Option<&Self::Aux>,
        _: &str,
        _: &str,
        _: &str,
        _: &[&str],
    ) -> Result<(Cow<'static, CStr>, Self)> {
        let declared = |it: &Column| format!("{} {}", it.name, if it.is_integer { "INTEGER" } else { "TEXT" });
        let columns: Vec<String> = V::COLUMNS.iter().map(declared).collect();
        let schema = CString::new(format!("CREATE TABLE x({})", columns.join(", ")))?;
        let source = source.ok_or(rusqlite::Error::InvalidQuery)?.0.clone();
        Ok((schema.into(), Table { base: sqlite3_vtab::default(), source, indexes: RefCell::default() }))
    }

    fn best_index(&self, info: &mut IndexInfo) -> Result<bool> {
        let all = V::count(&self.source.extract()) as f64;
        let mut best = (all, SCAN, None);
        for (at, constraint) in info.constraints().enumerate() {
            let sign = match constraint.operator() {
                IndexConstraintOp::SQLITE_INDEX_CONSTRAINT_EQ => 1,
                IndexConstraintOp::SQLITE_INDEX_CONSTRAINT_IS => -1,
                _ => continue,
            };
            let is_plain = info.collation(at)?.eq_ignore_ascii_case("binary");
            let column = usize::try_from(constraint.column()).ok().and_then(|column| V::COLUMNS.get(column));
            let Some(column) = column.filter(|_| is_plain && constraint.is_usable()) else { continue };
            let rows = column.rows_of_a_value.map_or(all * SHARE_OF_A_VALUE, f64::from).min(all * SHARE_OF_A_VALUE);
            if rows < best.0 {
                best = (rows, sign * (constraint.column() + 1), Some(at));
            }
        }
        // SQLite still tests each row, so a look-up may give too many.
        if let Some(at) = best.2 {
            info.constraint_usage(at).set_argv_index(1);
        }
        info.set_idx_num(best.1);
        info.set_estimated_rows(best.0.ceil() as i64);
        info.set_estimated_cost(best.0 + 1.0);
        Ok(true)
    }

    fn open(&self) -> Result<Cursor<'_, V>> {
        Ok(Cursor { base: sqlite3_vtab_cursor::default(), table: self, rows: Box::new(std::iter::empty()), row: None })
    }
}

impl<V: View> Table<V> {
    fn with_value(&self, at: usize, value: Cell<'static>) -> Box<dyn Iterator<Item = V::Row> + '_> {
        let extract = self.source.extract();
        let column = &V::COLUMNS[at];
        if column.rows_of_a_value.is_some() && value != Cell::Null {
            return Box::new(V::look_up(&extract, column.name, &value).into_iter());
        }
        let mut indexes = self.indexes.borrow_mut();
        let Some(index) = indexes.get_mut(&at) else {
            indexes.insert(at, None);
            return Box::new(V::rows(extract).filter(move |&row| V::cell(&extract, row, column.name) == value));
        };
        let index = index.get_or_insert_with(|| {
            let mut index = RowsByValue::<V>::new();
            for row in V::rows(extract) {
                index.entry(V::cell(&extract, row, column.name).owned()).or_default().push(row);
            }
            index
        });
        Box::new(index.get(&value).cloned().unwrap_or_default().into_iter())
    }
}

impl Cell<'_> {
    fn owned(self) -> Cell<'static> {
        match self {
            Cell::Null => Cell::Null,
            Cell::Integer(number) => Cell::Integer(number),
            Cell::Text(text) => Cell::Text(text.into_owned().into()),
        }
    }

    /// What a cell of a column must be to equal a value. None where only SQLite's own conversions can tell.
    fn equal_to(value: ValueRef, column: &Column) -> Option<Cell<'static>> {
        match (value, column.is_integer) {
            (ValueRef::Null, _) => Some(Cell::Null),
            (ValueRef::Integer(number), true) => Some(Cell::Integer(number)),
            (ValueRef::Text(text), false) => Some(Cell::Text(String::from_utf8_lossy(text).into_owned().into())),
            _ => None,
        }
    }
}

#[repr(C)]
struct Cursor<'t, V: View> {
    base: sqlite3_vtab_cursor,
    table: &'t Table<V>,
    rows: Box<dyn Iterator<Item = V::Row> + 't>,
    row: Option<V::Row>,
}

// SAFETY: it is laid out as C would, and starts with `base`.
unsafe impl<V: View> VTabCursor for Cursor<'_, V> {
    fn filter(&mut self, plan: c_int, _: Option<&CStr>, values: &Filters) -> Result<()> {
        let column = usize::try_from(plan.abs() - 1).ok();
        let sought =
            column.zip(values.iter().next()).and_then(|(at, it)| Some((at, Cell::equal_to(it, &V::COLUMNS[at])?)));
        self.rows = match sought {
            Some((_, Cell::Null)) if plan > SCAN => Box::new(std::iter::empty()),
            Some((column, value)) => self.table.with_value(column, value),
            None => V::rows(self.table.source.extract()),
        };
        self.next()
    }

    fn next(&mut self) -> Result<()> {
        self.row = self.rows.next();
        Ok(())
    }

    fn eof(&self) -> bool {
        self.row.is_none()
    }

    fn column(&self, context: &mut Context, column: c_int) -> Result<()> {
        let extract = self.table.source.extract();
        let column = V::COLUMNS[column as usize].name;
        match self.row.map_or(Cell::Null, |row| V::cell(&extract, row, column)) {
            Cell::Null => context.set_result(Null),
            Cell::Integer(number) => context.set_result(number),
            Cell::Text(text) => context.set_result(&*text),
        }
    }

    fn rowid(&self) -> Result<i64> {
        Ok(self.row.map_or(0, V::id))
    }
}
