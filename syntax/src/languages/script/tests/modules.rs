//! The modules of TypeScript and JavaScript.

use expect_test::expect;

use crate::{check_calls, check_imports};

#[test]
fn commonjs() {
    check_imports(
        r#"
//- named.js
exports.plain = function () {};
module.exports.arrow = () => 1;
//- object.js
function inner() {}
module.exports = { outer: inner };
//- whole.js
module.exports = function whole() {};
//- use.js
const { plain, arrow: renamed } = require("./named");
const whole = require("./whole");
function use() {
  plain(); renamed(); whole();
  require("./object").outer();
}
"#,
        expect![[r#"
            use.js imports named.js
            use.js imports whole.js
            use.js imports object.js
            use.js:use calls named.js:plain
            use.js:use calls named.js:arrow
            use.js:use calls whole.js:whole
            use.js:use calls object.js:inner
        "#]],
    );
}

#[test]
fn barrels() {
    check_imports(
        r#"
//- kit/index.ts
export * from "./tools";
export { drill as bore } from "./power";
export * as power from "./power";
//- kit/tools/index.ts
export * from "./saw";
export * from "..";
//- kit/tools/saw.ts
export function saw() {}
//- kit/power.ts
export function drill() {}
export function bore() {}
export function sand() {}
//- use.ts
import { bore, power, saw, absent } from "./kit";
export function use() { saw(); bore(); power.sand(); absent(); }
"#,
        expect![[r#"
            kit/index.ts imports kit/tools/index.ts
            kit/index.ts imports kit/power.ts
            kit/tools/index.ts imports kit/tools/saw.ts
            kit/tools/index.ts imports kit/index.ts
            use.ts imports kit/index.ts
            use.ts:use calls kit/power.ts:drill
            use.ts:use calls kit/power.ts:sand
            use.ts:use calls kit/tools/saw.ts:saw
        "#]],
    );
}

#[test]
fn default_exports() {
    check_imports(
        r#"
//- a.ts
export default function chosen() {}
export function other() {}
//- b.ts
class Van { go() {} }
export default Van;
//- c.ts
export { default as Car } from "./b";
//- use.ts
import other from "./a";
import { Car } from "./c";
export function use() { other(); new Car().go(); }
"#,
        expect![[r#"
            c.ts imports b.ts
            use.ts imports a.ts
            use.ts imports c.ts
            use.ts:use calls a.ts:chosen
            use.ts:use calls b.ts:Van
            use.ts:use calls b.ts:Van.go
        "#]],
    );
}

#[test]
fn dynamic_imports_but_not_their_look_alikes() {
    check_imports(
        r#"
//- a.ts
export function draw() {}
//- b.ts
export function draw() {}
//- c.ts
export function draw() {}
//- use.ts
// await import("./c")
const hint = 'import("./c")';
async function awaited() { const { draw } = await import("./a"); draw(); }
function chained() { import("./b").then((loaded) => loaded.draw()); }
"#,
        expect![[r#"
            use.ts imports a.ts
            use.ts imports b.ts
            use.ts:awaited calls a.ts:draw
            use.ts:chained calls b.ts:draw
        "#]],
    );
}

#[test]
fn js_specifiers_name_their_sources() {
    check_imports(
        r#"
//- a.tsx
export function view() {}
//- b.mts
export function tick() {}
//- b.ts
export function tick() {}
//- use.ts
import { view } from "./a.js";
import { tick } from "./b.mjs";
view(); tick();
"#,
        expect![[r#"
            use.ts imports a.tsx
            use.ts imports b.mts
            use.ts calls a.tsx:view
            use.ts calls b.mts:tick
        "#]],
    );
}

#[test]
fn paths_are_inherited_and_tried_in_order() {
    check_imports(
        r#"
//- tsconfig.json
{ "extends": ["@absent/tsconfig", "./config/base"] }
//- config/base.json
{
  // Comments and trailing commas are allowed.
  "compilerOptions": { "paths": { "~/*": ["../first/*", "../second/*"], }, },
}
//- first/a.ts
export {};
//- second/a.ts
export {};
//- second/b.ts
export {};
//- use.ts
import "~/a";
import "~/b";
"#,
        expect![[r#"
            use.ts imports first/a.ts
            use.ts imports second/b.ts
        "#]],
    );
}

#[test]
fn each_app_has_its_own_paths() {
    check_imports(
        r#"
//- one/tsconfig.json
{ "compilerOptions": { "baseUrl": "src" } }
//- one/src/text.ts
export {};
//- one/src/use.ts
import "text";
//- two/tsconfig.json
{ "references": [{ "path": "./tsconfig.app.json" }] }
//- two/tsconfig.app.json
{ "compilerOptions": { "paths": { "text": ["./lib/words.ts"] } } }
//- two/lib/words.ts
export {};
//- two/use.ts
import "text";
"#,
        expect![[r#"
            one/src/use.ts imports one/src/text.ts
            two/use.ts imports two/lib/words.ts
        "#]],
    );
}

#[test]
fn workspace_packages_need_no_install_and_no_build() {
    check_imports(
        r##"
//- packages/geo/package.json
{ "name": "@map/geo", "exports": { ".": { "types": "./dist/public.d.ts" }, "./units/*": "./src/convert/*.ts" } }
//- packages/geo/src/index.ts
export {};
//- packages/geo/src/public.ts
export {};
//- packages/geo/src/convert/miles.ts
export {};
//- examples/react/package.json
{ "name": "react" }
//- examples/react/index.js
export {};
//- app/package.json
{ "imports": { "#log": "./src/log.js" } }
//- app/src/log.ts
export {};
//- app/src/use.ts
import "@map/geo";
import "@map/geo/units/miles";
import "#log";
import "react";
"##,
        expect![[r#"
            app/src/use.ts imports packages/geo/src/public.ts
            app/src/use.ts imports packages/geo/src/convert/miles.ts
            app/src/use.ts imports app/src/log.ts
        "#]],
    );
}

#[test]
fn a_name_means_what_is_in_scope() {
    check_calls(
        r#"
//- a.ts
export function score() {}
//- b.ts
export function score() {}
//- use.ts
import { score } from "./a";
class Card {
  score() {}
  imported() { score(); }
  own() { this.score(); }
  shadowed(score: () => void) { score(); }
}
"#,
        expect![[r#"
            use.ts:Card.imported calls a.ts:score
            use.ts:Card.own calls use.ts:Card.score
        "#]],
    );
}

#[test]
fn namespaces_merge_with_their_namesakes() {
    check_calls(
        r#"
//- a.ts
interface Shape { area(): number }
namespace Shape {
  export function unit(): Shape.Square { throw 0; }
  export interface Square extends Shape { side(): number }
}
function use() { Shape.unit().side(); Shape.unit().area(); }
"#,
        expect![[r#"
            Shape.Square inherits Shape
            use calls Shape.area
            use calls Shape.unit
            use calls Shape.Square.side
        "#]],
    );
}
