//! C and C++: includes with no build, prototypes, the preprocessor, and classes.

use expect_test::expect;
use quorum_graph::EdgeKind;

use crate::{check_calls, check_kinds};

#[test]
fn a_prototype_stands_for_its_body_and_static_stays_in_its_file() {
    check_kinds(
        &[EdgeKind::Calls, EdgeKind::Imports, EdgeKind::Declares],
        r#"
//- include/net/sock.h
int sock_open(int port);
//- src/sock.c
#include <net/sock.h>
static int check(int port) { return port; }
int sock_open(int port) { return check(port); }
//- src/main.c
#include <stdio.h>
#include "net/sock.h"
static int check(int n) { return n; }
int main(void) { printf("x"); return check(sock_open(80)); }
"#,
        expect![[r#"
            include/net/sock.h:sock_open references src/sock.c:sock_open
            src/main.c imports include/net/sock.h
            src/main.c:main calls src/main.c:check
            src/main.c:main calls src/sock.c:sock_open
            src/sock.c imports include/net/sock.h
            src/sock.c:sock_open calls src/sock.c:check
        "#]],
    );
}

#[test]
fn each_branch_of_a_conditional_is_read() {
    check_calls(
        r#"
//- a.c
void on_unix(void) {}
void on_windows(void) {}
void never(void) {}
void start(void) {
#ifdef _WIN32
    on_windows();
#else
    on_unix();
#endif
#if 0
    never();
#endif
}
"#,
        expect![[r#"
            start calls on_windows
            start calls on_unix
        "#]],
    );
}

#[test]
fn macros_do_not_hide_functions() {
    check_calls(
        r#"
//- a.c
#define API extern
#define TWICE(x) add(x, x)
API int add(int a, int b) { return a + b; }
static int __init __cold setup(struct list *all) {
    struct item *one;
    list_for_each_entry(one, all, link) {
        TWICE(1);
    }
    return add(1, 2);
}
"#,
        expect![[r#"
            setup calls TWICE
            setup calls add
            TWICE calls add
        "#]],
    );
}

#[test]
fn a_pointer_in_an_initialiser_is_a_dispatch() {
    check_kinds(
        &[EdgeKind::Calls, EdgeKind::Dispatches, EdgeKind::Overrides],
        r#"
//- ops.h
struct ops { int (*open)(int); int (*close)(int); };
//- disk.c
#include "ops.h"
static int disk_open(int n) { return n; }
static int disk_close(int n) { return n; }
const struct ops disk = { .open = disk_open, .close = disk_close };
//- use.c
#include "ops.h"
int use(const struct ops *ops) { return ops->open(1); }
"#,
        expect![[r#"
            disk.c:disk_open overrides ops.h:ops.open ?
            disk.c:disk_close overrides ops.h:ops.close ?
            use.c:use calls ops.h:ops.open
        "#]],
    );
}

#[test]
fn namespaces_overloads_and_smart_pointers() {
    check_kinds(
        &[EdgeKind::Calls, EdgeKind::Inherits, EdgeKind::Overrides],
        r#"
//- shape.hpp
#include <memory>
namespace geo {
class Shape {
 public:
  virtual double area() const = 0;
  void scale(double by);
  void scale(double x, double y);
};
class Disc : public Shape {
 public:
  double area() const override { return 3; }
};
std::unique_ptr<Shape> make();
}
//- shape.cpp
#include "shape.hpp"
namespace geo {
void Shape::scale(double by) { scale(by, by); }
void Shape::scale(double x, double y) {}
std::unique_ptr<Shape> make() { return std::make_unique<Disc>(); }
}
//- main.cpp
#include "shape.hpp"
#include <vector>
double total(const std::vector<std::shared_ptr<geo::Disc>>& all) {
  for (const auto& disc : all) disc->area();
  auto shape = geo::make();
  return shape->area();
}
"#,
        expect![[r#"
            main.cpp:total calls shape.hpp:Disc.area
            main.cpp:total calls shape.cpp:make
            main.cpp:total calls shape.hpp:Shape.area
            shape.cpp:Shape.scale calls shape.cpp:Shape.scale
            shape.cpp:make calls shape.hpp:Disc
            shape.hpp:Disc inherits shape.hpp:Shape
            shape.hpp:Disc.area overrides shape.hpp:Shape.area
        "#]],
    );
}

#[test]
fn a_macro_may_declare_or_be_a_part_of_a_string() {
    check_calls(
        r#"
//- a.cpp
int load(int from = {}) { return 0; }
void fail(const char *why) {}
void check(int n) { switch (n) { default: fail(QUOTED("=") " or " QUOTED("in") " expected"); } }
void start() { TRY_ASSIGN(const auto value, load()); check(1); }
"#,
        expect![[r#"
            check calls fail
            start calls load
            start calls check
        "#]],
    );
}

#[test]
fn a_static_prototype_has_no_body_in_another_unit() {
    check_kinds(
        &[EdgeKind::Declares],
        r#"
//- a/list.h
static int add(int x);
//- a/list.c
#include "list.h"
static int add(int x) { return x; }
//- b/sum.c
int add(int x) { return x; }
"#,
        expect![[r#"
            a/list.h:add references a/list.c:add
        "#]],
    );
}

#[test]
fn a_nested_namespace_is_found_by_its_path_or_an_alias() {
    check_calls(
        r#"
//- a.cpp
namespace util::files { void wipe() {} }
namespace fs = util::files;
void by_path() { util::files::wipe(); }
void by_alias() { fs::wipe(); }
"#,
        expect![[r#"
            by_path calls wipe
            by_alias calls wipe
        "#]],
    );
}
