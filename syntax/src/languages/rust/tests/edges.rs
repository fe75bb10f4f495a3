//! Rust: its modules, its traits, and what its wrappers hold.

use expect_test::expect;

use crate::check_calls;

#[test]
fn use_trees_globs_and_workspace_crates() {
    check_calls(
        r#"
//- app/Cargo.toml
[package]
name = "app"
//- app/src/main.rs
mod report;
use lending_core::{prelude::*, shelf::{self, restock as refill}};
fn main() { lend(); shelf::count(); refill(); report::print(); }
fn title() {}
//- app/src/report.rs
pub fn print() { super::title(); crate::title(); }
//- core/Cargo.toml
[package]
name = "lending-core"
//- core/src/lib.rs
pub mod shelf;
pub mod prelude { pub use crate::shelf::lend; }
//- core/src/shelf/mod.rs
pub fn lend() {}
pub fn count() {}
pub fn restock() {}
"#,
        expect![[r#"
            app/src/main.rs:main calls app/src/report.rs:print
            app/src/main.rs:main calls core/src/shelf/mod.rs:lend
            app/src/main.rs:main calls core/src/shelf/mod.rs:count
            app/src/main.rs:main calls core/src/shelf/mod.rs:restock
            app/src/report.rs:print calls app/src/main.rs:title
        "#]],
    );
}

#[test]
fn traits_bounds_and_inherent_methods() {
    check_calls(
        r#"
//- lib.rs
trait Price { fn price(&self) -> u32; fn doubled(&self) -> u32 { self.price() * 2 } }
struct Book;
impl Book { fn new() -> Self { Self::blank() } fn blank() -> Self { Book } }
impl Price for Book { fn price(&self) -> u32 { 1 } }
fn concrete() { Book::new().price(); Book.doubled(); }
fn bounded<P>(item: &P) where P: Price { item.price(); }
fn boxed(item: Box<dyn Price>) { item.doubled(); }
"#,
        expect![[r#"
            Price.doubled calls Price.price
            Book.new calls Book.blank
            Book inherits Price
            concrete calls Price.doubled
            concrete calls Book.new
            concrete calls Book.price
            bounded calls Price.price
            boxed calls Price.doubled
        "#]],
    );
}

#[test]
fn wrappers_closures_patterns_and_macro_arguments() {
    check_calls(
        r#"
//- lib.rs
use std::sync::{Arc, Mutex};
struct Loan;
impl Loan { fn a(&self) {} fn b(&self) {} fn c(&self) {} fn d(&self) {} fn e(&self) {} fn len(&self) {} }
enum Event { Lent { loan: Loan }, Lost }
fn find() -> Result<Option<Loan>, ()> { todo!() }
fn all(shared: Arc<Mutex<Vec<Loan>>>, event: &Event, text: String) -> Result<(), ()> {
    find()?.map(|loan| loan.a());
    shared.lock().unwrap().iter().for_each(|loan| loan.b());
    if let Event::Lent { loan } = event { loan.c() }
    let Ok(Some(loan)) = find() else { return Ok(()) };
    assert_eq!(loan.d(), ());
    text.len();
    Ok(())
}
"#,
        expect![[r#"
            all calls Loan.a
            all calls find
            all calls Loan.b
            all calls Loan.c
            all calls Loan.d
        "#]],
    );
}

#[test]
fn a_blanket_impl_needs_its_trait_in_scope() {
    check_calls(
        r#"
//- lib.rs
mod ext; mod with; mod without;
//- ext.rs
pub trait Twice { fn twice(&self) {} }
impl<T: outside::Stream> Twice for T {}
//- with.rs
use crate::ext::Twice;
fn go(feed: outside::Feed) { feed.twice() }
//- without.rs
fn go(feed: outside::Feed) { feed.twice() }
"#,
        expect![[r#"
            ext.rs:T inherits ext.rs:Twice
            with.rs:go calls ext.rs:Twice.twice
        "#]],
    );
}

#[test]
fn an_impl_may_name_an_alias() {
    check_calls(
        r#"
//- lib.rs
struct Table<T>(T);
type Names = Table<String>;
impl Names { fn sorted(&self) {} }
fn go(names: Table<String>) { names.sorted() }
"#,
        expect![[r#"
            go calls Names.sorted
        "#]],
    );
}
