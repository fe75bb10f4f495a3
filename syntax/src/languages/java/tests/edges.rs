//! Java: its imports, its overloads, and its lambdas.

use expect_test::expect;
use quorum_graph::EdgeKind;

use crate::{check_calls, check_imports, check_kinds};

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

#[test]
fn imports_pick_among_namesakes() {
    check_imports(
        r#"
//- a/Clock.java
package a;
public class Clock { public static Clock now() { return null; } public static class Zone { public void shift() {} } }
//- b/Clock.java
package b;
public class Clock { public static Clock now() { return null; } public static void reset() {} }
//- c/Main.java
package c;
import a.Clock;
import static b.Clock.reset;
class Main { void run(Clock.Zone zone) { Clock.now(); reset(); zone.shift(); } }
"#,
        expect![[r#"
            c/Main.java imports a/Clock.java
            c/Main.java imports b/Clock.java
            c/Main.java:Main.run calls a/Clock.java:Clock.now
            c/Main.java:Main.run calls a/Clock.java:Clock.Zone.shift
            c/Main.java:Main.run calls b/Clock.java:Clock.reset
        "#]],
    );
}

#[test]
fn streams_patterns_and_references_carry_types() {
    check_calls(
        r#"
//- A.java
import java.util.*;
record Line(Tax tax) { int price() { return 1; } }
class Tax { int price() { return 2; } }
class A {
    void streamed(List<Line> all) { all.stream().map(line -> line.tax()).forEach(tax -> tax.price()); }
    void matched(Object it) { if (it instanceof Line line) line.price(); }
    void kept(Map<String, Tax> all) { for (var entry : all.entrySet()) entry.getValue().price(); }
}
"#,
        expect![[r#"
            A.streamed calls Line.tax
            A.streamed calls Tax.price
            A.matched calls Line.price
            A.kept calls Tax.price
        "#]],
    );
}

#[test]
fn overrides_and_super() {
    check_kinds(
        &[EdgeKind::Calls, EdgeKind::Inherits, EdgeKind::Overrides],
        r#"
//- A.java
interface Job { void run(); default void twice() { run(); } }
abstract class Base implements Job { Base(int n) {} public void run() {} }
class Mail extends Base { Mail() { super(1); } public void run() { super.run(); twice(); } }
"#,
        expect![[r#"
            Job.twice calls Job.run
            Base inherits Job
            Base.run overrides Job.run
            Mail inherits Base
            Mail.Mail calls Base
            Mail.run calls Job.twice
            Mail.run calls Base.run
            Mail.run overrides Base.run
        "#]],
    );
}
