//! What joins an application by name: addresses, tables, settings, messages, templates and specs.

use expect_test::{Expect, expect};
use serde_json::json;

use crate::support::{Project, hops, named_by, says};

#[track_caller]
fn check(project: &Project, question: &str, expected: Expect) {
    let text = project.text(&["search", "--", question]);
    expected.assert_eq(text.rsplit_once("-- ").map_or(&text, |(answer, _)| answer));
}

/// A Django site with a template, a task, a signal and a setting.
fn allotments() -> Project {
    Project::with(&[
        ("plots/__init__.py", ""),
        ("plots/settings.py", "import os\n\nMOST_LITRES = int(os.environ.get(\"PLOTS_MOST_LITRES\", 40))\n"),
        (
            "plots/models.py",
            "from django.db import models\n\n\nclass Plot(models.Model):\n    name = models.CharField()\n\n\nclass Watering(models.Model):\n    plot = models.ForeignKey(Plot, related_name=\"waterings\")\n    litres = models.IntegerField()\n",
        ),
        (
            "plots/urls.py",
            "from django.urls import path\n\nfrom . import views\n\nurlpatterns = [\n    path(\"plots/<int:pk>/\", views.show_plot, name=\"plot\"),\n    path(\"plots/<int:pk>/water/\", views.water_plot, name=\"water\"),\n]\n",
        ),
        (
            "plots/views.py",
            "from django.shortcuts import render\n\nfrom .models import Watering\nfrom .tasks import open_valve\n\n\ndef show_plot(request, pk):\n    history = Watering.objects.filter(plot=pk)\n    return render(request, \"plot.html\", {\"history\": history})\n\n\ndef water_plot(request, pk):\n    open_valve.delay(pk)\n",
        ),
        (
            "plots/tasks.py",
            "from celery import shared_task\nfrom django.conf import settings\n\nfrom .models import Watering\n\n\n@shared_task\ndef open_valve(pk):\n    Watering.objects.create(plot_id=pk, litres=settings.MOST_LITRES)\n",
        ),
        (
            "plots/templates/plot.html",
            "<form method=\"post\" action=\"{% url 'water' plot.pk %}\">\n  <button>Give it a drink</button>\n</form>\n",
        ),
        ("compose.yaml", "services:\n  web:\n    environment:\n      PLOTS_MOST_LITRES: 25\n"),
    ])
}

#[test]
fn a_trace_goes_from_a_form_through_a_route_and_a_queue_to_a_table() {
    check(
        &allotments(),
        "what happens when I water a plot",
        expect![[r#"
        The likeliest way, going by the words water, plot: 4 steps.
        plots/templates/plot.html:1  <form method="post" action="{% url 'water' plot.pk %}">  [step 1; ANY /plots/<int:pk>/water/]
        plots/urls.py:7  path("plots/<int:pk>/water/", views.water_plot, name="water"),  [step 2]
        plots/views.py
          12  def water_plot(request, pk):  [step 3; open_valve]
          13    open_valve.delay(pk)
        plots/tasks.py
          8  def open_valve(pk):  [step 4; insert Watering]
          9    Watering.objects.create(plot_id=pk, litres=settings.MOST_LITRES)
    "#]],
    );
}

#[test]
fn a_real_address_finds_its_handler_and_its_requests() {
    check(
        &allotments(),
        "what serves POST https://example.com/plots/7/water/?soon=1",
        expect![[r#"
        POST /plots/7/water/: 1 handler, 1 registration, 1 request.

        Served by:

        plots/views.py:12-13  function water_plot  [ANY /plots/<int:pk>/water/]
          12  def water_plot(request, pk):
          13      open_valve.delay(pk)

        Registered in:
        plots/urls.py:7  ANY /plots/<int:pk>/water/  path("plots/<int:pk>/water/", views.water_plot, name="water"),

        Requested by:
        plots/templates/plot.html:1  <form> Give it a drink  <form method="post" action="{% url 'water' plot.pk %}">
    "#]],
    );
}

#[test]
fn a_table_has_its_model_its_writers_and_its_readers() {
    let project = allotments();
    check(
        &project,
        "who writes to the waterings table",
        expect![[r#"
        Table waterings: 1 definition, 1 write.

        Defined in:
        plots/models.py:8  Watering  class Watering(models.Model):

        Written by:
        plots/tasks.py
          8  open_valve  def open_valve(pk):
          9  open_valve  Watering.objects.create(plot_id=pk, litres=settings.MOST_LITRES)
    "#]],
    );
    check(
        &project,
        "who reads the Watering table",
        expect![[r#"
        Table Watering: 1 definition, 1 read.

        Defined in:
        plots/models.py:8  Watering  class Watering(models.Model):

        Read by:
        plots/views.py
          7  show_plot  def show_plot(request, pk):
          8  show_plot  history = Watering.objects.filter(plot=pk)
    "#]],
    );
}

#[test]
fn a_setting_is_followed_under_its_other_name() {
    check(
        &allotments(),
        "where does PLOTS_MOST_LITRES take effect",
        expect![[r#"
        Setting PLOTS_MOST_LITRES: 1 definition, 1 further use, 1 given value. Also known as MOST_LITRES.

        Defined in:
        plots/settings.py:3  MOST_LITRES  MOST_LITRES = int(os.environ.get("PLOTS_MOST_LITRES", 40))

        Takes effect in:
        plots/tasks.py
          8  open_valve  def open_valve(pk):
          9  open_valve  Watering.objects.create(plot_id=pk, litres=settings.MOST_LITRES)

        Given a value in:
        compose.yaml:4  PLOTS_MOST_LITRES: 25
    "#]],
    );
}

#[test]
fn tasks_tables_and_the_environment_are_listed() {
    let project = allotments();
    check(
        &project,
        "list the background tasks",
        expect![[r#"
        1 task recognised, outside tests.
        plots/tasks.py
          7  open_valve  @shared_task
          8  open_valve  def open_valve(pk):
    "#]],
    );
    check(
        &project,
        "list all tables",
        expect![[r#"
        2 tables recognised, outside tests.
        plots/models.py
          4  Plot      class Plot(models.Model):
          8  Watering  class Watering(models.Model):
    "#]],
    );
    check(
        &project,
        "which environment variables are there",
        expect![[r#"
        1 environment variable recognised, outside tests.
        plots/settings.py:3  MOST_LITRES  MOST_LITRES = int(os.environ.get("PLOTS_MOST_LITRES", 40))
    "#]],
    );
}

#[test]
fn queueing_a_task_counts_as_calling_it() {
    assert_eq!(named_by(&allotments().ask("who calls open_valve"), "symbol"), ["water_plot"]);
}

#[test]
fn sql_in_strings_is_a_read_or_a_write_and_a_migration_is_no_writer() {
    let project = Project::with(&[
        ("go.mod", "module kiln\n"),
        ("migrations/001.sql", "CREATE TABLE firings (id int);\nINSERT INTO firings VALUES (0);\n"),
        (
            "store.go",
            "package kiln\n\nfunc Start(db DB) {\n\tdb.Exec(`INSERT INTO firings (id) VALUES ($1)`, 1)\n}\n\nfunc Count(db DB) {\n\tdb.Query(\"SELECT count(*) FROM firings\")\n}\n",
        ),
    ]);
    check(
        &project,
        "who writes to the firings table",
        expect![[r#"
            Table firings: 1 write, 1 migration.

            Written by:
            store.go
              3  Start  func Start(db DB) {
              4  Start  db.Exec(`INSERT INTO firings (id) VALUES ($1)`, 1)

            Altered in:
            migrations/001.sql:2  INSERT INTO firings VALUES (0);
        "#]],
    );
}

#[test]
fn an_event_reaches_only_the_listener_of_its_name() {
    let project = Project::with(&[
        ("hub.ts", "import { EventEmitter } from 'events';\nexport const hub = new EventEmitter();\n"),
        ("gate.ts", "import { hub } from './hub';\nexport function admit() {\n  hub.emit('guest.arrived');\n}\n"),
        (
            "desk.ts",
            "import { hub } from './hub';\nfunction greet() {}\nfunction wave() {}\nhub.on('guest.arrived', greet);\nhub.on('guest.left', wave);\n",
        ),
    ]);
    assert_eq!(hops(&project.ask("how does admit reach greet")), ["admit", "greet"]);
    assert_eq!(project.ask("how does admit reach wave")["paths"], json!([]));
}

#[test]
fn a_value_on_a_channel_reaches_its_receiver() {
    let project = Project::with(&[
        ("go.mod", "module mill\n"),
        (
            "mill.go",
            "package mill\n\ntype Sack struct{}\n\ntype Mill struct{ sacks chan Sack }\n\nfunc (m *Mill) Deliver() { m.sacks <- Sack{} }\n\nfunc (m *Mill) Turn() {\n\tfor sack := range m.sacks {\n\t\tgrind(sack)\n\t}\n}\n\nfunc grind(sack Sack) {}\n",
        ),
    ]);
    assert_eq!(hops(&project.ask("how does Mill.Deliver reach grind")), ["Mill.Deliver", "Mill.Turn", "grind"]);
}

#[test]
fn a_token_leads_to_the_class_that_is_bound_to_it() {
    let project = Project::with(&[
        ("port.ts", "export const PRINTER = 'printer';\nexport interface Printer {\n  print(): void;\n}\n"),
        ("laser.ts", "export function warmUp() {}\nexport class Laser {\n  print() {\n    warmUp();\n  }\n}\n"),
        (
            "till.ts",
            "import { Inject } from '@nestjs/common';\nimport { PRINTER, Printer } from './port';\nexport class Till {\n  constructor(@Inject(PRINTER) private printer: Printer) {}\n  sell() {\n    this.printer.print();\n  }\n}\n",
        ),
        (
            "module.ts",
            "import { Laser } from './laser';\nimport { PRINTER } from './port';\nexport const providers = [{ provide: PRINTER, useClass: Laser }];\n",
        ),
    ]);
    let answer = project.ask("how does Till.sell reach warmUp");
    assert!(hops(&answer).ends_with(&["Laser.print", "warmUp"]), "{answer}");
}

#[test]
fn a_procedure_affects_its_own_clients_only() {
    let project = Project::with(&[
        (
            "server.ts",
            "import { initTRPC } from '@trpc/server';\nconst t = initTRPC.create();\nexport function tally() {}\nconst votes = t.router({\n  total: t.procedure.query(() => tally()),\n  title: t.procedure.query(() => 'x'),\n});\nexport const app = t.router({ votes });\n",
        ),
        (
            "client.ts",
            "declare const api: any;\nexport function showTotal() {\n  return api.votes.total.useQuery();\n}\nexport function showTitle() {\n  return api.votes.title.useQuery();\n}\n",
        ),
    ]);
    let answer = project.ask("what breaks if I change tally");
    let affected = named_by(&answer, "graph");
    assert!(affected.contains(&"showTotal") && !affected.contains(&"showTitle"), "{affected:?}");
}

#[test]
fn a_flow_runs_the_instance_that_its_router_depends_on() {
    let project = Project::with(&[(
        "main.py",
        "from fastapi import APIRouter, Depends\n\ndef weigh(): ...\n\nclass Limit:\n    def __call__(self):\n        weigh()\n\nlifts = APIRouter(prefix='/lifts', dependencies=[Depends(Limit())])\n\n@lifts.get('/up')\ndef go_up(): ...\n",
    )]);
    says(&project.ask("what happens on GET /lifts/up")["hits"], "weigh");
}

#[test]
fn a_template_is_among_the_users_of_the_method_that_it_binds() {
    let project = Project::with(&[
        (
            "dial.component.ts",
            "import { Component } from '@angular/core';\n@Component({ selector: 'app-dial', templateUrl: './dial.html' })\nexport class Dial {\n  turnUp() {}\n}\n",
        ),
        ("dial.html", "<button (click)=\"turnUp()\">Louder</button>\n"),
    ]);
    project.commit("ada", "2024-01-01", "Start");
    project.write(
        "dial.component.ts",
        "import { Component } from '@angular/core';\n@Component({ selector: 'app-dial', templateUrl: './dial.html' })\nexport class Dial {\n  raise() {}\n}\n",
    );
    let answer = project.json(&["affected", "--diff"]);
    assert_eq!(answer["report"]["risk"]["level"], "high");
    says(&answer["hits"], "dial.html");
}

#[test]
fn specs_are_linked_to_the_code_that_implements_them() {
    let project = Project::with(&[
        ("openapi.yaml", "openapi: 3.0.0\npaths:\n  /tides:\n    get:\n      operationId: listTides\n"),
        ("app.py", "from fastapi import FastAPI\napp = FastAPI()\n\n@app.get('/tides')\ndef list_tides(): ...\n"),
        ("schema.graphql", "type Query {\n  moonPhase: String\n}\n"),
        (
            "resolvers.ts",
            "export const resolvers = {\n  Query: {\n    moonPhase() {\n      return 'full';\n    },\n  },\n};\n",
        ),
        ("go.mod", "module sea\n"),
        ("sea.proto", "syntax = \"proto3\";\nservice Buoy {\n  rpc ReadSwell(Ask) returns (Swell);\n}\n"),
        (
            "buoy.go",
            "package sea\n\ntype buoyServer struct{ UnimplementedBuoyServer }\n\nfunc (s *buoyServer) ReadSwell(ask *Ask) {}\n",
        ),
        ("features/tide.feature", "Feature: Tides\n  Scenario: Ebb\n    Given the water is 3 metres deep\n"),
        (
            "features/steps/tide.py",
            "from behave import given\n\n@given('the water is {depth} metres deep')\ndef set_depth(context, depth): ...\n",
        ),
    ]);
    for (code, spec) in [
        ("app.py:list_tides", "openapi.yaml"),
        ("resolvers.ts:moonPhase", "schema.graphql"),
        ("buoy.go:ReadSwell", "sea.proto"),
        ("set_depth", "features/tide.feature"),
    ] {
        let answer = project.json(&["affected", code]);
        let is_linked = |hit: &serde_json::Value| hit["path"] == spec && hit["depth"].is_number();
        assert!(answer["hits"].as_array().unwrap().iter().any(is_linked), "{code}: {answer}");
    }
}

#[test]
fn a_spec_that_does_not_parse_is_listed_by_status() {
    let project = Project::with(&[
        ("openapi.yaml", "openapi: 3.0.0\npaths:\n  /tides:\n    get: [unclosed\n  \"\n"),
        ("schema.graphql", "type Query {\n  moonPhase: \n"),
    ]);
    let status = project.text(&["status"]);
    assert!(status.contains("openapi.yaml") && status.contains("schema.graphql"), "{status}");
}

#[test]
fn config_adds_rows_for_an_in_house_bus() {
    let project = Project::with(&[
        ("pigeon.py", "def release(topic): ...\ndef perch(topic, handler): ...\n"),
        ("loft.py", "from pigeon import release\n\ndef announce():\n    release('race.won')\n"),
        ("club.py", "from pigeon import perch\n\ndef cheer(): ...\n\nperch('race.won', cheer)\n"),
    ]);
    assert_eq!(project.ask("how does announce reach cheer")["paths"], json!([]));
    project.configure(json!({"index": {"frameworks": {"python": [
        {"does": "send", "names": ["release"], "from": ["pigeon"], "label": "event"},
        {"does": "listen", "names": ["perch"], "from": ["pigeon"], "label": "event"},
    ]}}}));
    assert_eq!(hops(&project.ask("how does announce reach cheer")), ["announce", "cheer"]);

    project.configure(json!({"index": {"frameworks": {"python": [{"does": "send", "names": ["release"]}]}}}));
    project.run(&["status"]).refuses(2, &["a row needs `from`"]);
}

#[test]
fn a_web_framework_with_no_rows_is_named() {
    let project = Project::with(&[("app.py", "import falcon\n\napp = falcon.App()\n")]);
    let answer = project.ask("list the routes");
    assert_eq!(answer["verdict"], "unsure");
    says(&answer["summary"], "falcon");
}

#[test]
fn a_setting_with_no_row_is_followed_into_its_field() {
    let project = Project::with(&[
        ("config.ts", "const raw = load();\nexport const config = { mail: {\n  retryLimit: raw.MAIL_RETRIES,\n} };\n"),
        (
            "mail.ts",
            "export function send(config: any, tries: number) {\n  return tries < config.mail.retryLimit;\n}\n",
        ),
    ]);
    check(
        &project,
        "where does MAIL_RETRIES take effect",
        expect![[r#"
        Setting MAIL_RETRIES: 1 read, 1 further use. Also known as retryLimit.

        Read by:
        config.ts:3  config  retryLimit: raw.MAIL_RETRIES,

        Takes effect in:
        mail.ts
          1  send  export function send(config: any, tries: number) {
          2  send  return tries < config.mail.retryLimit;
    "#]],
    );
}

#[test]
fn a_column_is_found_by_its_name_alone() {
    let project = allotments();
    project.write(
        "plots/models.py",
        "from django.db import models\n\n\nclass Plot(models.Model):\n    last_dug = models.DateTimeField()\n",
    );
    project.write(
        "plots/dig.py",
        "def dig(plot, now):\n    plot.last_dug = now\n\n\ndef is_fresh(plot):\n    return plot.last_dug\n",
    );
    check(
        &project,
        "who reads and writes the last_dug column",
        expect![[r#"
        Going by its name, column last_dug: 1 definition, 1 write, 1 read.

        Defined in:
        plots/models.py:5  Plot  last_dug = models.DateTimeField()

        Written by:
        plots/dig.py
          1  dig  def dig(plot, now):
          2  dig  plot.last_dug = now

        Read by:
        plots/dig.py
          5  is_fresh  def is_fresh(plot):
          6  is_fresh  return plot.last_dug
    "#]],
    );
}

#[test]
fn the_variants_of_a_thing_are_its_subtypes() {
    let source = "class SoilSensor: ...\nclass Probe(SoilSensor): ...\nclass Stake(SoilSensor): ...\nclass Hose: ...\n";
    check(
        &Project::with(&[("garden.py", source)]),
        "which soil sensors are supported",
        expect![[r#"
        Going by the words, the 2 subtypes of SoilSensor.
        garden.py
          2  Probe  class Probe(SoilSensor): ...
          3  Stake  class Stake(SoilSensor): ...
    "#]],
    );
}

#[test]
fn a_trace_crosses_an_in_house_queue_by_its_name_and_says_that_it_guessed() {
    let project = Project::with(&[
        ("queues.ts", "export const PrintQueue = makeQueue();\n"),
        ("page.ts", "export function orderPoster() {\n  fetch('/posters', { method: 'POST' });\n}\n"),
        (
            "api.ts",
            "import express from 'express';\nimport { PrintQueue } from './queues';\nconst app = express();\napp.post('/posters', () => PrintQueue.put('poster'));\n",
        ),
        (
            "worker.ts",
            "import { PrintQueue } from './queues';\nexport function printPosters() {\n  PrintQueue.take();\n}\n",
        ),
    ]);
    check(
        &project,
        "what happens when I order a poster, down to it being printed",
        expect![[r#"
        The likeliest way, going by the words order, poster, printed: 3 steps.
        page.ts
          1  export function orderPoster() {  [step 1; POST /posters]
          2    fetch('/posters', { method: 'POST' });
        api.ts:4  app.post('/posters', () => PrintQueue.put('poster'));  [step 2]
        worker.ts:2  export function printPosters() {  [step 3, guessed by name]
    "#]],
    );
}

#[test]
fn a_question_about_how_something_works_stays_a_topic() {
    assert_eq!(allotments().ask("how are the litres of a watering for a plot limited")["class"], "conceptual");
}

#[test]
fn a_view_set_writes_its_model_by_the_handlers_that_it_inherits() {
    let project = allotments();
    project.write(
        "plots/api.py",
        "from rest_framework import routers, viewsets\nfrom .models import Plot\n\nclass Plots(viewsets.ModelViewSet):\n    queryset = Plot.objects.all()\n\nclass Gallery(viewsets.ReadOnlyModelViewSet):\n    queryset = Plot.objects.all()\n\nrouter = routers.SimpleRouter()\nrouter.register('plots', Plots)\nrouter.register('gallery', Gallery)\n",
    );
    assert_eq!(named_by(&project.ask("who writes to the Plot table"), "symbol"), ["Plot", "Plots"]);
}

#[test]
fn no_path_from_a_route_to_what_a_script_runs_is_unsure() {
    let project = Project::with(&[
        (
            "api.js",
            "const app = require('express')();\nfunction start() {\n  spawn('job.js');\n}\napp.post('/runs', start);\nfunction ask() {\n  fetch('/runs', { method: 'POST' });\n}\n",
        ),
        ("job.js", "function finish() {}\nfinish();\n"),
    ]);
    assert_eq!(project.ask("how does `ask` reach `finish`")["verdict"], "unsure");
    assert_eq!(project.ask("how does `start` reach `finish`")["verdict"], "none");
}
