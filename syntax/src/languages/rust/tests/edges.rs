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

#[test]
fn a_renamed_reexport_brings_a_trait_into_scope() {
    check_calls(
        r#"
//- lib.rs
mod ext; mod prelude; mod user;
//- ext.rs
pub trait Twice { fn twice(&self) {} }
impl<T: Into<outside::Feed>> Twice for T {}
//- prelude.rs
pub use crate::ext::Twice as _;
//- user.rs
use crate::prelude::*;
struct Loan;
fn go(loan: Loan) { loan.twice() }
fn through_a_module() { outside::feeds::twice() }
"#,
        expect![[r#"
            ext.rs:T inherits ext.rs:Twice
            user.rs:go calls ext.rs:Twice.twice
        "#]],
    );
}

#[test]
fn a_blanket_method_outranks_the_preludes_stand_in() {
    check_calls(
        r#"
//- lib.rs
trait Sort { fn sorted(self) {} }
impl<I: Iterator> Sort for I {}
fn go(all: Vec<u8>) { all.iter().sorted() }
"#,
        expect![[r#"
            I inherits Sort
            go calls Sort.sorted
        "#]],
    );
}

#[test]
fn collections_and_ranges_have_their_own_impls() {
    check_calls(
        r#"
//- lib.rs
mod list; mod slice; mod set; mod range;
trait Size { fn size(&self); }
fn list(all: Vec<u8>) { all.size() }
fn array(all: [u8; 2]) { all.size() }
fn set(all: HashSet<u8>) { all.size() }
fn closed() { (0..=9).size() }
fn half_open() { (0..9).size() }
//- list.rs
impl<T> crate::Size for Vec<T> { fn size(&self) {} }
//- slice.rs
impl<T> crate::Size for [T] { fn size(&self) {} }
//- set.rs
impl<T> crate::Size for HashSet<T> { fn size(&self) {} }
//- range.rs
impl<T> crate::Size for RangeInclusive<T> { fn size(&self) {} }
"#,
        expect![[r#"
            lib.rs:list calls list.rs:Vec.size
            lib.rs:array calls slice.rs:[T].size
            lib.rs:set calls set.rs:HashSet.size
            lib.rs:closed calls range.rs:RangeInclusive.size
            list.rs:Vec inherits lib.rs:Size
            range.rs:RangeInclusive inherits lib.rs:Size
            set.rs:HashSet inherits lib.rs:Size
            slice.rs:[T] inherits lib.rs:Size
        "#]],
    );
}

#[test]
fn elements_pass_through_collect_push_and_max() {
    check_calls(
        r#"
//- lib.rs
struct Loan;
impl Loan { fn a(&self) {} fn b(&self) {} fn c(&self) {} fn d(&self) {} fn e(&self) {} }
fn go(loans: &[Loan], table: impl IndexMut<u8, Output = Loan>) {
    let set: HashSet<_> = loans.iter().collect();
    for loan in set { loan.a() }
    loans.iter().collect::<Vec<_>>()[0].b();
    let mut queue = VecDeque::new();
    queue.push_back(Loan);
    queue.pop_front().unwrap().c();
    std::cmp::max(Loan, Loan).d();
    table[0].e();
}
"#,
        expect![[r#"
            go calls Loan.a
            go calls Loan.b
            go calls Loan.c
            go calls Loan.d
            go calls Loan.e
        "#]],
    );
}

#[test]
fn fields_of_tuples_and_struct_patterns() {
    check_calls(
        r#"
//- lib.rs
struct Loan;
impl Loan { fn a(&self) {} fn b(&self) {} }
struct Shelf { loan: Loan }
fn go(pair: (u8, Loan), shelf: Shelf) {
    pair.1.a();
    let Shelf { loan } = shelf;
    loan.b();
}
"#,
        expect![[r#"
            go calls Loan.a
            go calls Loan.b
        "#]],
    );
}

#[test]
fn where_clauses_narrow_self_its_fields_and_associated_types() {
    check_calls(
        r#"
//- lib.rs
trait Price { fn price(&self); fn free(); }
struct Shelf<T>(T);
impl<T> Shelf<T> { fn field(&self) where T: Price { self.0.price() } }
trait Stock { type Unit: Price; fn own(&self) where Self: Price { self.price() } }
trait Sale where Self: Price {}
fn supertrait(sale: impl Sale) { sale.price() }
fn item<I: Iterator>(item: I::Item) where I::Item: Price { item.price() }
fn path<S: Stock>() { S::Unit::free() }
"#,
        expect![[r#"
            Shelf.field calls Price.price
            Stock.own calls Price.price
            supertrait calls Price.price
            item calls Price.price
            path calls Price.free
        "#]],
    );
}

#[test]
fn an_associated_type_is_that_of_its_own_impl() {
    check_calls(
        r#"
//- lib.rs
struct Shelf; struct Loan; struct Book;
impl Loan { fn close(&self) {} }
impl Book { fn close(&self) {} }
impl outside::Lend for Shelf { type Item = Loan; fn lend(item: Self::Item) { item.close() } }
impl outside::Hold for Shelf { type Item = Book; }
"#,
        expect![[r#"
            Shelf.lend calls Loan.close
        "#]],
    );
}

#[test]
fn a_traits_path_leads_to_the_impl_for_the_receiver_or_the_result() {
    check_calls(
        r#"
//- lib.rs
mod debug;
pub struct Fault;
impl fmt::Display for Fault { fn fmt(&self, out: &mut Formatter) {} }
impl outside::Error for Fault { fn custom(text: &str) -> Self { Fault } }
impl Default for Fault { fn default() -> Self { Fault } }
fn show(fault: &Fault, out: &mut Formatter) { fmt::Debug::fmt(fault, out) }
fn fail() -> Result<(), Fault> { Err(outside::Error::custom("no")) }
fn blank() -> Fault { Default::default() }
//- debug.rs
impl fmt::Debug for crate::Fault { fn fmt(&self, out: &mut Formatter) {} }
"#,
        expect![[r#"
            lib.rs:show calls debug.rs:Fault.fmt
            lib.rs:fail calls lib.rs:Fault.custom
            lib.rs:blank calls lib.rs:Fault.default
        "#]],
    );
}

#[test]
fn thread_locals_downcasts_and_macros_that_unwrap() {
    check_calls(
        r#"
//- lib.rs
struct Loan;
impl Loan { fn a(&self) {} fn b(&self) {} fn c(&self) {} fn d(&self) {} fn e(&self) {} }
trait Shout { fn shout(&self) {} }
impl Shout for str {}
thread_local! { static LAST: Loan = Loan; }
macro_rules! attempt { ($e:expr) => { match $e { Ok(value) => value, Err(_) => return } }; }
macro_rules! present { ($e:expr) => { if let Some(value) = $e { value } else { return } }; }
fn go(shared: Mutex<Loan>, maybe: Option<Loan>, fault: outside::Fault) {
    LAST.with(|loan| loan.a());
    attempt!(shared.lock()).b();
    present!(maybe).c();
    if let Ok(loan) = shared.lock() { loan.d() }
    fault.downcast_ref::<Loan>().unwrap().e();
    include_str!("notes").shout();
}
"#,
        expect![[r#"
            str inherits Shout
            go calls Loan.a
            go calls Loan.b
            go calls attempt
            go calls Loan.c
            go calls present
            go calls Loan.d
            go calls Loan.e
            go calls Shout.shout
        "#]],
    );
}

#[test]
fn an_outside_types_own_methods_come_first() {
    check_calls(
        r#"
//- lib.rs
mod ext; mod with; mod without;
//- ext.rs
pub trait Bits { fn bits(self) -> u32; fn sign(self) -> u32; }
impl Bits for f32 { fn bits(self) -> u32 { f32::bits(self) } fn sign(self) -> u32 { 0 } }
//- with.rs
use crate::ext::Bits;
fn go(x: f32) { x.bits(); x.sign(); }
//- without.rs
fn go(x: f32) { x.sign(); }
"#,
        expect![[r#"
            ext.rs:f32 inherits ext.rs:Bits
            with.rs:go calls ext.rs:f32.sign
        "#]],
    );
}

#[test]
fn a_type_parameter_may_be_written_for_each_configuration() {
    check_calls(
        r#"
//- lib.rs
struct Loan;
impl Loan { fn close(&self) {} }
struct Table<#[cfg(a)] S, #[cfg(not(a))] S = (), T = Loan>(S, T);
impl<S, T> Table<S, T> { fn first(&self) -> T { self.1 } }
fn go(table: Table<u8>) { table.first().close() }
"#,
        expect![[r#"
            go calls Loan.close
            go calls Table.first
        "#]],
    );
}

#[test]
fn a_glob_that_leads_back_does_not_hide_the_definition() {
    check_calls(
        r#"
//- lib.rs
mod prelude; mod visit;
use prelude::*;
fn go() { Walk::new() }
//- prelude.rs
pub use crate::visit::Walk;
//- visit/mod.rs
mod filter; mod walk;
pub use self::filter::*;
pub use self::walk::*;
//- visit/filter.rs
use crate::prelude::*;
//- visit/walk.rs
pub struct Walk;
impl Walk { pub fn new() {} }
"#,
        expect![[r#"
            lib.rs:go calls visit/walk.rs:Walk.new
        "#]],
    );
}
