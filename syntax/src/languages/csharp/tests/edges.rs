//! C#: namespaces, partial classes, extension methods and lambdas.

use expect_test::expect;
use quorum_graph::EdgeKind;

use crate::{check_calls, check_kinds};

#[test]
fn global_usings_and_partial_classes_span_files() {
    check_calls(
        r#"
//- App/App.csproj
<Project Sdk="Microsoft.NET.Sdk"></Project>
//- App/Usings.cs
global using Shop.Carts;
//- App/Cart.cs
namespace Shop.Carts;
public partial class Cart { public void Add() { Check(); } }
//- App/Cart.Rules.cs
namespace Shop.Carts;
public partial class Cart { void Check() {} }
//- App/Other.cs
namespace Shop.Other;
public class Cart { public void Add() {} }
//- App/Page.cs
namespace Web;
class Page { void Show() { var cart = new Cart(); cart.Add(); } }
"#,
        expect![[r#"
            App/Cart.cs:Cart.Add calls App/Cart.Rules.cs:Cart.Check
            App/Page.cs:Page.Show calls App/Cart.cs:Cart
            App/Page.cs:Page.Show calls App/Cart.cs:Cart.Add
        "#]],
    );
}

#[test]
fn lambdas_get_their_types_from_queries_and_extensions() {
    check_calls(
        r#"
//- a.cs
using System.Collections.Generic;
using System.Linq;
using System.Threading.Tasks;
public record Line(int Count) { public int Price() => 1; public Tax Tax { get { return null; } } }
public class Tax { public int Price() => 2; }
public static class Lines { public static int Total(this IEnumerable<Line> all) => all.Sum(line => line.Price()); }
class Order {
    Task<List<Line>> Load() => null;
    async Task Taxes() { foreach (var tax in (await Load()).Select(line => line.Tax)) tax.Price(); }
    int Whole(List<Line> lines) => lines.Total();
}
"#,
        expect![[r#"
            Lines.Total calls Line.Price
            Order.Taxes calls Line.Tax
            Order.Taxes calls Tax.Price ?
            Order.Taxes calls Order.Load
            Order.Whole calls Lines.Total
        "#]],
    );
}

#[test]
fn generics_and_interfaces() {
    check_kinds(
        &[EdgeKind::Calls, EdgeKind::Inherits, EdgeKind::Overrides],
        r#"
//- a.cs
interface IStore<T> { T Find(int id); }
class User { public void Greet() {} }
class Users : IStore<User> { public User Find(int id) => new User(); }
class Page(IStore<User> users) {
    void Show() { users.Find(1)?.Greet(); }
    void Check(object it) { if (it is Users all) all.Find(2); }
}
"#,
        expect![[r#"
            Users inherits IStore
            Users.Find overrides IStore.Find
            Users.Find calls User
            Page.Show calls IStore.Find
            Page.Show calls User.Greet
            Page.Check calls Users.Find
        "#]],
    );
}

#[test]
fn both_branches_of_a_conditional_are_read() {
    check_calls(
        r#"
//- a.cs
class A {
    void Old() {}
    void New() {}
    void Run() {
#if NET8_0
        New();
#else
        Old();
#endif
    }
}
"#,
        expect![[r#"
            A.Run calls A.New
            A.Run calls A.Old
        "#]],
    );
}
