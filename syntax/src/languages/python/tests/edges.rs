//! Python: its imports, and what its values are known to be.

use expect_test::expect;
use quorum_graph::EdgeKind;

use crate::{check_calls, check_imports, check_kinds};

#[test]
fn builtin_methods_are_not_ours() {
    check_imports(
        r#"
//- shop/codecs/json.py
def dumps(value): ...
//- shop/till.py
import json
class Queue:
    def append(self, item): ...
def get(key): ...
def ring_up(queue: Queue):
    prices, seen = {"tea": 2}, []
    seen.append(prices.get("tea"))
    json.dumps(seen)
def enqueue(queue: Queue):
    queue.append(get("tea"))
"#,
        expect![[r#"
            shop/till.py:enqueue calls shop/till.py:Queue.append
            shop/till.py:enqueue calls shop/till.py:get
        "#]],
    );
}

#[test]
fn callbacks_belong_to_the_function_around_them() {
    check_calls(
        r#"
//- a.py
def weigh(item): ...
def on_done(): ...
class Timer:
    def __init__(self, on_done): self.on_done = on_done
    def fire(self): self.on_done()
def order(items):
    def later(): weigh(1)
    return sorted(items, key=lambda item: weigh(item))
"#,
        expect![[r#"
            Timer.fire calls Timer.on_done
            order calls weigh
            order.later calls weigh
        "#]],
    );
}

#[test]
fn a_decorator_is_called_by_what_it_decorates() {
    check_calls(
        r#"
//- a.py
def traced(function): return function
class App:
    def route(self, path): ...
def route(path): ...
app = App()
@app.route("/")
@traced
def home(): ...
def visit(): home()
"#,
        expect![[r#"
            app calls App
            home calls App.route
            home calls traced
            visit calls home
        "#]],
    );
}

#[test]
fn type_arguments_and_metaclasses_are_no_bases() {
    check_calls(
        r#"
//- base.py
class Box[T]: ...
class Meta(type): ...
class Sealed: ...
//- a.py
import base
from base import Box
class Tea: ...
class Caddy(Box[Tea], base.Sealed, metaclass=base.Meta): ...
"#,
        expect![[r#"
            a.py:Caddy inherits base.py:Box
            a.py:Caddy inherits base.py:Sealed
        "#]],
    );
}

#[test]
fn aliases_and_dotted_names() {
    check_imports(
        r#"
//- east/__init__.py
//- east/bus.py
def times(): ...
//- west/bus.py
def times(): ...
def delays(): ...
//- trip.py
import east.bus
import west.bus as coach
from west.bus import delays as times
def dotted(): east.bus.times()
def module_alias(): coach.times()
def name_alias(): times()
"#,
        expect![[r#"
            trip.py imports east/bus.py
            trip.py imports west/bus.py
            trip.py:dotted calls east/bus.py:times
            trip.py:module_alias calls west/bus.py:times
            trip.py:name_alias calls west/bus.py:delays
        "#]],
    );
}

#[test]
fn packages_pass_names_on_within_all() {
    check_imports(
        r#"
//- kit/__init__.py
from ._core import build as make
from .extras import *
//- kit/_core.py
def build(): ...
def make(): ...
//- kit/extras.py
__all__ = ["polish"]
def polish(): ...
def hidden(): ...
//- use.py
import kit
from kit import *
def work(): make(), kit.polish(), hidden()
"#,
        expect![[r#"
            kit/__init__.py imports kit/_core.py
            kit/__init__.py imports kit/extras.py
            use.py imports kit/__init__.py
            use.py:work calls kit/_core.py:build
            use.py:work calls kit/extras.py:polish
        "#]],
    );
}

#[test]
fn each_leading_dot_climbs_one_package() {
    check_imports(
        r#"
//- a/__init__.py
//- a/conf.py
def load(): ...
//- a/b/conf.py
def load(): ...
//- a/b/c/conf.py
def load(): ...
//- a/b/c/use.py
from . import conf
from ..conf import load
from ...conf import load as outermost
def near(): conf.load()
def middle(): load()
def far(): outermost()
"#,
        expect![[r#"
            a/b/c/use.py imports a/b/c/conf.py
            a/b/c/use.py imports a/b/conf.py
            a/b/c/use.py imports a/conf.py
            a/b/c/use.py:near calls a/b/c/conf.py:load
            a/b/c/use.py:middle calls a/b/conf.py:load
            a/b/c/use.py:far calls a/conf.py:load
        "#]],
    );
}

#[test]
fn each_projects_src_folder_is_a_root() {
    check_imports(
        r#"
//- core/pyproject.toml
//- core/src/engine/parts.py
def spin(): ...
//- web/pyproject.toml
//- web/src/site_app/__init__.py
//- web/src/site_app/parts.py
from engine.parts import spin
def serve(): spin()
//- web/tests/test_parts.py
from site_app.parts import serve
def test_serve(): serve()
"#,
        expect![[r#"
            web/src/site_app/parts.py imports core/src/engine/parts.py
            web/src/site_app/parts.py:serve calls core/src/engine/parts.py:spin
            web/tests/test_parts.py imports web/src/site_app/parts.py
            web/tests/test_parts.py:test_serve calls web/src/site_app/parts.py:serve
        "#]],
    );
}

#[test]
fn fields_hold_what_the_constructor_put_there() {
    check_calls(
        r#"
//- a.py
class Oven:
    def start(self): ...
class Mixer:
    def start(self): ...
class Kitchen:
    def __init__(self, mixer: "Mixer | None"):
        self.oven = Oven()
        self.mixer = mixer
    def start(self): self.oven.start()
    def knead(self): self.mixer.start()
"#,
        expect![[r#"
            Kitchen.__init__ calls Oven
            Kitchen.start calls Oven.start
            Kitchen.knead calls Mixer.start
        "#]],
    );
}

#[test]
fn super_follows_the_resolution_order_of_a_diamond() {
    check_calls(
        r#"
//- a.py
class Base:
    def open(self): ...
    def close(self): ...
class Left(Base): ...
class Right(Base):
    def open(self): ...
class Both(Left, Right):
    def open(self): super().open()
    def finish(self): self.close()
"#,
        expect![[r#"
            Left inherits Base
            Right inherits Base
            Both inherits Left
            Both inherits Right
            Both.open calls Right.open
            Both.finish calls Base.close
        "#]],
    );
}

#[test]
fn elements_awaits_and_context_managers() {
    check_calls(
        r#"
//- a.py
from contextlib import contextmanager
from typing import Iterator, Optional
class Job:
    def by_loop(self): ...
    def by_key(self): ...
    def by_await(self): ...
    def by_with(self): ...
    def by_lambda(self): ...
    def by_append(self): ...
async def fetch() -> Optional[Job]: ...
@contextmanager
def claimed() -> Iterator[Job]: yield
async def work(jobs: list[Job], named: dict[str, Job]):
    for index, job in enumerate(jobs): job.by_loop()
    [value.by_key() for _, value in named.items()]
    (await fetch()).by_await()
    with claimed() as held: held.by_with()
    sorted(jobs, key=lambda each: each.by_lambda())
    kept = []
    kept.append(jobs[0])
    kept.pop().by_append()
"#,
        expect![[r#"
            work calls Job.by_loop
            work calls Job.by_key
            work calls Job.by_await
            work calls fetch
            work calls Job.by_with
            work calls claimed
            work calls Job.by_lambda
            work calls Job.by_append ?
        "#]],
    );
}

#[test]
fn generics_properties_and_descriptors() {
    check_calls(
        r#"
//- a.py
from typing import Generic, Self, TypeVar
T = TypeVar("T")
class Lazy(Generic[T]):
    def __get__(self, instance, owner) -> T: ...
class Store:
    def save(self): ...
    def load(self): ...
    def drop(self): ...
    def tuned(self) -> Self: ...
class Fast(Store):
    def drop(self): ...
def build(kind: type[T]) -> T: ...
class App:
    late: Lazy[Store] = Lazy()
    @property
    def store(self) -> Store: ...
    def run(self):
        self.store.save()
        self.late.load()
        build(Fast).tuned().drop()
"#,
        expect![[r#"
            Fast inherits Store
            App calls Lazy
            App.run calls Store.save
            App.run calls App.store
            App.run calls Store.load
            App.run calls Store.tuned
            App.run calls Fast.drop
            App.run calls build
        "#]],
    );
}

#[test]
fn assignments_and_tests_narrow() {
    check_calls(
        r#"
//- a.py
class Cat:
    def feed(self): ...
class Dog:
    def feed(self): ...
def tested(pet):
    if not isinstance(pet, Cat):
        return
    pet.feed()
def reassigned(pet: Cat):
    pet = Dog()
    pet.feed()
def matched(pet):
    match pet:
        case Dog(): pet.feed()
"#,
        expect![[r#"
            tested calls Cat.feed
            reassigned calls Dog
            reassigned calls Dog.feed
            matched calls Dog.feed
        "#]],
    );
}

#[test]
fn an_untyped_receiver_is_guessed_only_from_a_telling_name() {
    check_calls(
        r#"
//- a.py
import requests
class Mailer:
    def send_digest(self): ...
    def ping(self): ...
    def close(self): ...
def unknown(thing):
    thing.send_digest()
    thing.ping()
    thing.close()
def outside(session: requests.Session):
    session.send_digest()
"#,
        expect![[r#"
            unknown calls Mailer.send_digest ?
            unknown calls Mailer.ping ??
        "#]],
    );
}

#[test]
fn cycles_end() {
    check_calls(
        r#"
//- a.py
from b import B, loop
class A(B):
    def go(self): self.absent()
def ping(): return pong()
def pong(): return ping().again()
loop()
//- b.py
from a import A, loop
class B(A): ...
"#,
        expect![[r#"
            a.py:A inherits b.py:B
            a.py:ping calls a.py:pong
            a.py:pong calls a.py:ping
            b.py:B inherits a.py:A
        "#]],
    );
}

#[test]
fn types_constants_and_passed_functions_are_references() {
    check_kinds(
        &[EdgeKind::References, EdgeKind::Overrides],
        r#"
//- a.py
from typing import Union
LIMIT = 3
class Text:
    def show(self): ...
class Bold(Text):
    def show(self): ...
Part = Union[Text, "Bold"]
def render(part: Part): return LIMIT
def page(parts): return map(render, parts)
"#,
        expect![[r#"
            Bold.show overrides Text.show
            Part references Text
            Part references Bold
            render references LIMIT
            render references Part
            page references render
        "#]],
    );
}

#[test]
fn a_failed_type_test_rules_the_type_out() {
    check_calls(
        r#"
//- a.py
import http.cookiejar
class Cookies:
    def clear(self): ...
class Crumbs:
    def clear(self): ...
def reset(given: Cookies | Crumbs | http.cookiejar.CookieJar):
    if isinstance(given, Cookies):
        return
    elif isinstance(given, Crumbs):
        pass
    else:
        given.clear()
def tidy(given: Cookies | Crumbs):
    if isinstance(given, Cookies):
        return
    given.clear()
"#,
        expect![[r#"
            tidy calls Crumbs.clear
        "#]],
    );
}

#[test]
fn a_with_statement_uses_the_managers_methods() {
    check_kinds(
        &[EdgeKind::Calls, EdgeKind::References],
        r#"
//- a.py
class Lock:
    def __enter__(self): ...
    def __exit__(self, *error): ...
def guarded():
    with Lock(): ...
"#,
        expect![[r#"
            guarded calls Lock
            guarded references Lock.__enter__
            guarded references Lock.__exit__
        "#]],
    );
}

#[test]
fn setters_keywords_gathered_results_and_stored_models() {
    check_kinds(
        &[EdgeKind::Calls, EdgeKind::References],
        r#"
//- a.py
import asyncio, orm
class Order(orm.Model):
    total: int
    def ship(self): ...
class Till:
    @property
    def cash(self): ...
    @cash.setter
    def cash(self, value): ...
def make(): Order(total=1)
def fill(till: "Till"): till.cash = 1
def load(): Order.objects.filter(total=1).first().ship()
async def both(a: asyncio.Future[Till], b: asyncio.Future[Order]):
    _, order = await asyncio.gather(a, b)
    order.ship()
"#,
        expect![[r#"
            make calls Order
            make references Order.total
            fill references Till
            fill references Till.cash
            fill calls Till.cash
            load references Order
            load calls Order.ship ?
            both references Order
            both references Till
            both calls Order.ship
        "#]],
    );
}
