//! Go: its packages, embedding, and interfaces that are fitted without saying so.

use expect_test::expect;
use quorum_graph::EdgeKind;

use crate::{check_calls, check_kinds};

#[test]
fn packages_span_files_and_modules() {
    check_calls(
        r#"
//- api/go.mod
module example.com/api
//- api/main.go
package main
import (
    "net/http"
    db "example.com/store/v2/rows"
)
func main() {
    table, err := db.Open()
    if err == nil { table.Close() }
    answer, _ := http.Get("x")
    answer.Body.Close()
}
//- store/go.mod
module example.com/store/v2
//- store/rows/open.go
package rows
func Open() (*Table, error) { return blank(), nil }
//- store/rows/table.go
package rows
type Table struct{}
func blank() *Table { return &Table{} }
func (t *Table) Close() {}
"#,
        expect![[r#"
            api/main.go:main calls store/rows/open.go:Open
            api/main.go:main calls store/rows/table.go:Table.Close
            store/rows/open.go:Open calls store/rows/table.go:blank
            store/rows/table.go:blank calls store/rows/table.go:Table
        "#]],
    );
}

#[test]
fn embedding_lends_methods() {
    check_calls(
        r#"
//- a.go
package a
type Lock struct{}
func (Lock) Hold() {}
func (Lock) Name() {}
type Door struct{ *Lock }
func (Door) Name() {}
func shut(doors map[string][]Door) {
    for _, door := range doors["front"] { door.Hold(); door.Name(); door.Lock.Name() }
}
"#,
        expect![[r#"
            Door inherits Lock
            shut calls Lock.Hold
            shut calls Lock.Name
            shut calls Door.Name
        "#]],
    );
}

#[test]
fn a_type_that_fits_an_interface_is_inferred_to_implement_it() {
    check_kinds(
        &[EdgeKind::Calls, EdgeKind::Inherits, EdgeKind::Overrides, EdgeKind::Conforms],
        r#"
//- a.go
package a
type Sender interface { Send(text string) error }
type Mail struct{}
func (m *Mail) Send(body string) error { return nil }
type Parcel struct{}
func (p Parcel) Send(weight int) error { return nil }
func notify(s Sender) { s.Send("") }
"#,
        expect![[r#"
            Mail references Sender ?
            Mail.Send overrides Sender.Send ?
            notify calls Sender.Send
        "#]],
    );
}

#[test]
fn ranges_switches_and_channels_carry_types() {
    check_calls(
        r#"
//- a.go
package a
type Line struct{}
type Fee struct{}
func (Line) Price() {}
func (Fee) Price() {}
func ranged(all map[string][]Line) { for _, line := range all["a"] { line.Price() } }
func switched(it any) { switch it := it.(type) { case Fee: it.Price() } }
func received(fees chan *Fee) { (<-fees).Price() }
func asserted(it any) { if line, ok := it.(Line); ok { line.Price() } }
"#,
        expect![[r#"
            ranged calls Line.Price
            switched calls Fee.Price
            received calls Fee.Price
            asserted calls Line.Price
        "#]],
    );
}

#[test]
fn generics_and_shadowing() {
    check_calls(
        r#"
//- a.go
package a
type Line struct{}
func (Line) Price() {}
type Box[T any] struct{ item T }
func (b Box[T]) Get() T { return b.item }
func First[T any](all []T) T { return all[0] }
func load() {}
func boxed(box Box[Line]) { box.Get().Price() }
func inferred(all []Line) { First(all).Price() }
func shadowed(load func()) { load() }
"#,
        expect![[r#"
            boxed calls Line.Price
            boxed calls Box.Get
            inferred calls Line.Price
            inferred calls First
        "#]],
    );
}
