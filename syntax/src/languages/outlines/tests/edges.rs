//! Outlines: each query finds definitions, and calls by their names.

use expect_test::expect;

use crate::check_calls;

#[test]
fn swift() {
    check_calls(
        r#"
//- a.swift
struct OrderLine { func netPrice() -> Int { 1 } }
extension OrderLine { var grossPrice: Int { addTax(self.netPrice()) } }
func addTax(_ net: Int) -> Int { net }
func makeLine() { print(OrderLine()) }
"#,
        expect![[r#"
            OrderLine.grossPrice calls OrderLine.netPrice ?
            OrderLine.grossPrice calls addTax ?
            makeLine calls OrderLine ?
        "#]],
    );
}

#[test]
fn scala() {
    check_calls(
        r#"
//- a.scala
class OrderLine { def netPrice(): Int = 1 }
object Taxes { def addTax[T](net: T): T = net; def run() = addTax[Int](new OrderLine().netPrice()) }
"#,
        expect![[r#"
            Taxes.run calls OrderLine ?
            Taxes.run calls OrderLine.netPrice ?
            Taxes.run calls Taxes.addTax ?
        "#]],
    );
}

#[test]
fn dart() {
    check_calls(
        r#"
//- a.dart
class OrderLine { int netPrice() { return addTax(1); } }
int addTax(int net) => net;
void main() { OrderLine().netPrice(); }
"#,
        expect![[r#"
            OrderLine.netPrice calls addTax ?
            main calls OrderLine ?
            main calls OrderLine.netPrice ?
        "#]],
    );
}

#[test]
fn lua() {
    check_calls(
        r#"
//- a.lua
local function add_tax(net) return net end
function Line:net_price() return add_tax(1) end
M.show_all = function(line) line:net_price() end
"#,
        expect![[r#"
            net_price calls add_tax ?
            show_all calls net_price ?
        "#]],
    );
}

#[test]
fn elixir_joins_clauses_and_skips_specs() {
    check_calls(
        r#"
//- a.ex
defmodule Shop.Taxes do
  @spec add_tax(integer) :: integer
  def add_tax(0), do: 0
  def add_tax(net) when net > 0, do: net
  defp show_all(net), do: net |> add_tax
  def run, do: Shop.Taxes.show_all(1)
end
"#,
        expect![[r#"
            Shop.Taxes.show_all calls Shop.Taxes.add_tax ?
            Shop.Taxes.run calls Shop.Taxes.show_all ?
        "#]],
    );
}

#[test]
fn zig() {
    check_calls(
        r#"
//- a.zig
const Line = struct { pub fn netPrice(self: Line) u32 { return addTax(1); } };
fn addTax(net: u32) u32 { return net; }
pub fn main(line: Line) void { _ = line.netPrice(); }
"#,
        expect![[r#"
            Line.netPrice calls addTax ?
            main calls Line.netPrice ?
        "#]],
    );
}

#[test]
fn objective_c() {
    check_calls(
        r#"
//- a.m
static int addTax(int net) { return net; }
@implementation Line
- (int)priceFor:(int)count inRegion:(int)region { return addTax(count); }
- (void)inRegion {}
- (void)show { [self priceFor:1 inRegion:2]; }
@end
"#,
        expect![[r#"
            Line.priceFor calls addTax ?
            Line.show calls Line.priceFor ?
        "#]],
    );
}

#[test]
fn a_script_calls_its_own_helper_and_a_plain_name_is_only_possible() {
    check_calls(
        r#"
//- a.sh
show_usage() { :; }
build() { show_usage; push_image; }
build; clean
//- b.sh
show_usage() { :; }
push_image() { :; }
clean() { :; }
//- c.lua
show_usage()
"#,
        expect![[r#"
            a.sh calls a.sh:build ?
            a.sh calls b.sh:clean ??
            a.sh:build calls a.sh:show_usage ?
            a.sh:build calls b.sh:push_image ?
        "#]],
    );
}
