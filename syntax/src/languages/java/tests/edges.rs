//! Java: its imports, its overloads, and its lambdas.

use expect_test::expect;
use quorum_graph::EdgeKind;

use crate::{check_calls, check_kinds};

#[test]
fn packages_and_static_and_wildcard_imports() {
    check_calls(
        r#"
//- src/app/Main.java
package app;
import static util.Texts.clip;
import model.*;
class Main { void run() { clip(""); new Order.Line().total(); Helper.help(); } }
//- src/app/Helper.java
package app;
class Helper { static void help() {} }
//- src/model/Order.java
package model;
public class Order { public static class Line { public void total() {} } }
//- src/util/Texts.java
package util;
public class Texts { public static void clip(String text) {} }
"#,
        expect![[r#"
            src/app/Main.java:Main.run calls src/app/Helper.java:Helper.help
            src/app/Main.java:Main.run calls src/model/Order.java:Order.Line
            src/app/Main.java:Main.run calls src/model/Order.java:Order.Line.total
            src/app/Main.java:Main.run calls src/util/Texts.java:Texts.clip
        "#]],
    );
}

#[test]
fn arguments_pick_an_overload() {
    check_calls(
        r#"
//- A.java
class Text { void done() {} }
class Count { void done() {} }
class A {
    Text of(String text) { return null; }
    Count of(long number) { return null; }
    void text() { of("a").done(); }
    void count() { of(1).done(); }
}
"#,
        expect![[r#"
            A.text calls Text.done
            A.text calls A.of
            A.count calls Count.done
            A.count calls A.of
        "#]],
    );
}

#[test]
fn lambdas_references_and_anonymous_classes() {
    check_kinds(
        &[EdgeKind::Calls, EdgeKind::Inherits, EdgeKind::Overrides],
        r#"
//- A.java
import java.util.List;
interface Repository<T> { List<T> all(); }
class Order { void ship() {} Order paid() { return this; } void log() {} }
class Orders implements Repository<Order> { public List<Order> all() { return null; } }
class Service {
    private Repository<Order> orders;
    void run(Order last) {
        orders.all().stream().map(Order::paid).forEach(order -> order.ship());
        new Thread(new Runnable() { public void run() { last.log(); } });
    }
}
"#,
        expect![[r#"
            Orders inherits Repository
            Orders.all overrides Repository.all
            Service.run calls Repository.all
            Service.run calls Order.ship
            Service.run calls Order.paid
            Service.run.run calls Order.log
        "#]],
    );
}
