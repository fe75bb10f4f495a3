//! What the values of TypeScript and JavaScript are known to be.

use expect_test::expect;
use quorum_graph::EdgeKind;

use crate::{check_calls, check_imports, check_kinds};

#[test]
fn builtin_methods_are_not_ours() {
    check_calls(
        r#"
//- a.ts
class Shelf {
  private jars = new Map<string, number>();
  get(name: string) { return this.jars.get(name); }
  push() { [1].map(Math.round).push(2); }
}
function use(shelf: Shelf) { shelf.get("rice"); }
"#,
        expect![[r#"
            use calls Shelf.get
        "#]],
    );
}

#[test]
fn a_factorys_object_has_methods() {
    check_calls(
        r#"
//- a.ts
function clamp() {}
function makeAmp() { return { louder() { clamp(); }, mute: () => 0 }; }
function makeRadio() { return { louder() {}, mute: () => 0 }; }
function use() { const amp = makeAmp(); amp.louder(); makeRadio().mute(); }
"#,
        expect![[r#"
            makeAmp.louder calls clamp
            use calls makeAmp
            use calls makeAmp.louder ?
            use calls makeRadio
            use calls makeRadio.mute ?
        "#]],
    );
}

#[test]
fn inheritance() {
    check_calls(
        r#"
//- a.ts
interface Named {}
interface Cargo extends Named {}
class Boat<Load> { horn() {} moor() {} }
class Barge extends Boat<Cargo> implements Named {
  constructor() { super(); }
  horn() { super.horn(); }
}
class Tug extends Barge { arrive() { this.moor(); } }
"#,
        expect![[r#"
            Cargo inherits Named
            Barge inherits Named
            Barge inherits Boat
            Barge.constructor calls Boat
            Barge.horn calls Boat.horn
            Tug inherits Barge
            Tug.arrive calls Boat.moor
        "#]],
    );
}

#[test]
fn injected_fields() {
    check_calls(
        r#"
//- a.ts
class Rooms { book() {} }
class Tables { book() {} }
class Desk {
  private tables?: Tables;
  constructor(private readonly rooms: Rooms) {}
  book() { this.rooms.book(); }
  dine() { this.tables?.book(); }
}
"#,
        expect![[r#"
            Desk.book calls Rooms.book
            Desk.dine calls Tables.book
        "#]],
    );
}

#[test]
fn a_tag_calls_its_component() {
    check_calls(
        r#"
//- a.tsx
import { memo } from "react";
const Chip = memo(() => <b />);
const Icons = { Star: () => <i /> };
function label() {}
function Page() { return <label><Chip /><Icons.Star /></label>; }
"#,
        expect![[r#"
            Page calls Chip
            Page calls Icons.Star
        "#]],
    );
}

#[test]
fn type_arguments_reach_callbacks_loops_and_awaits() {
    check_calls(
        r#"
//- a.ts
class Job { byCallback() {} byLoop() {} byAwait() {} byRecord() {} byGeneric() {} }
class Feed<T> { each(visit: (item: T) => void) {} }
type Later<T> = Promise<T | undefined>;
declare function first<T>(items: readonly T[]): T;
async function use(feed: Feed<Job>, all: Map<string, Job>, later: Later<Job>, named: Record<string, Job>, list: Job[]) {
  feed.each((job) => job.byCallback());
  for (const [, job] of all) job.byLoop();
  (await later)!.byAwait();
  named["a" + 1].byRecord();
  1 - first(list)!.byGeneric();
}
"#,
        expect![[r#"
            use calls Job.byCallback
            use calls Feed.each
            use calls Job.byLoop
            use calls Job.byAwait
            use calls Job.byRecord
            use calls Job.byGeneric
            use calls first
        "#]],
    );
}

#[test]
fn overloads_and_guards() {
    check_calls(
        r#"
//- a.ts
class Cat { feed() {} }
class Dog { feed() {} }
function adopt(): Cat;
function adopt(big: true): Dog;
function adopt(big?: true): any {}
declare function isCat(pet: unknown): pet is Cat;
function overloaded() { adopt(true).feed(); }
function guarded(pet: unknown) { if (isCat(pet)) pet.feed(); }
function tested(pet: Cat | Dog) { if (!(pet instanceof Dog)) return; pet.feed(); }
function either(pet: Cat | Dog) { pet.feed(); }
"#,
        expect![[r#"
            overloaded calls Dog.feed
            overloaded calls adopt
            guarded calls Cat.feed
            guarded calls isCat
            tested calls Dog.feed
            either calls Cat.feed
            either calls Dog.feed
        "#]],
    );
}

#[test]
fn prototypes_and_assigned_members() {
    check_calls(
        r#"
//- a.js
function Clock() { this.bell = new Bell(); }
Clock.prototype.strike = function () { this.bell.ring(); };
class Bell { ring() {} }
var app = {};
app.start = function () { this.listenOn(); };
app.listenOn = function () { new Clock().strike(); };
function bound() { app.start.call(app); }
"#,
        expect![[r#"
            Clock calls Bell
            Clock.strike calls Bell.ring
            app.start calls app.listenOn
            app.listenOn calls Clock
            app.listenOn calls Clock.strike
            bound calls app.start
        "#]],
    );
}

#[test]
fn decorators_and_getters() {
    check_calls(
        r#"
//- a.ts
function Injectable() { return (target: unknown) => {}; }
function Logged(...rest: unknown[]) {}
@Injectable()
export class Service {
  get size() { return 1; }
  @Logged
  run() { return this.size; }
}
"#,
        expect![[r#"
            Service calls Injectable
            Service.run calls Logged
            Service.run calls Service.size
        "#]],
    );
}

#[test]
fn typed_literals_implement_their_type() {
    check_kinds(
        &[EdgeKind::Conforms, EdgeKind::Overrides],
        r#"
//- a.ts
interface Store { save(): void }
class Disk implements Store { save() {} }
const memory: Store = { save() {} };
function open(): Store { return { save: () => {} }; }
declare function take(store: Store): void;
take({ save() {} });
"#,
        expect![[r#"
            Disk.save overrides Store.save
            memory references Store
            memory.save overrides Store.save
            open.save overrides Store.save
        "#]],
    );
}

#[test]
fn what_the_grammar_lacks_costs_no_definition_and_no_edge() {
    check_imports(
        r#"
//- a.ts
export type * from "./b";
import { sql } from "./b";
export interface Box<in out T> { open(): T }
export interface Pick {
  (first: string): Box<string>
  <T>(first: T): Box<T>
}
export function rows(box: Box<number>) {
  sql<{ id: number }>`select 1`;
  box.open();
}
//- b.ts
export function sql<T>(parts: TemplateStringsArray): T[] { return []; }
"#,
        expect![[r#"
            a.ts imports b.ts
            a.ts:rows calls b.ts:sql
            a.ts:rows calls a.ts:Box.open
        "#]],
    );
}

#[test]
fn jsdoc_declares_types() {
    check_calls(
        r#"
//- a.js
class Cart { total() {} }
class Bill { total() {} }
/** @returns {Promise<Bill>} */
function fetchBill() { return outside(); }
/** @param {Cart} cart */
async function pay(cart) {
  cart.total();
}
async function settle() {
  (await fetchBill()).total();
}
"#,
        expect![[r#"
            pay calls Cart.total ?
            settle calls Bill.total ?
            settle calls fetchBill
        "#]],
    );
}

#[test]
fn lookups_and_conditional_types_are_worked_out() {
    check_calls(
        r#"
//- a.ts
class Cart { total() {} }
class Bill { total() {} }
type Unboxed<T> = T extends Array<infer Item> ? Item : never;
interface Shop { bill: Bill }
function pay(cart: Unboxed<Cart[]>) { cart.total(); }
function settle(bill: Shop["bill"]) { bill.total(); }
"#,
        expect![[r#"
            pay calls Cart.total ?
            settle calls Bill.total
        "#]],
    );
}

#[test]
fn setters_promises_in_a_row_hooks_and_lazy_components() {
    check_calls(
        r#"
//- a.tsx
import React, { lazy, useRef } from "react";
class Cart { run() {} set total(value: number) {} }
class Bill { run() {} }
function fill(cart: Cart) { cart.total = 1; }
async function both(a: Promise<Cart>, b: Promise<Bill>) {
  const [, bill] = await Promise.all([a, b]);
  bill.run();
}
function held() { useRef<Cart>().current.run(); }
function made() { React.useMemo(() => new Bill()).run(); }
const Later = lazy(() => import("./page"));
function App() { return <Later />; }
//- page.tsx
export default function Page() {}
"#,
        expect![[r#"
            a.tsx:fill calls a.tsx:Cart.total
            a.tsx:both calls a.tsx:Bill.run
            a.tsx:held calls a.tsx:Cart.run
            a.tsx:made calls a.tsx:Bill
            a.tsx:made calls a.tsx:Bill.run ?
            a.tsx:App calls page.tsx:Page ?
        "#]],
    );
}
