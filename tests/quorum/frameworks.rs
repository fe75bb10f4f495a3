//! The routes of each framework that has rows. `flows.rs` has the rules that they share.

use expect_test::expect;

use crate::flows::check_routes;

#[test]
fn rest_framework_registers_a_view_set_with_its_actions() {
    let source = "from django.urls import include, path\nfrom rest_framework import routers, viewsets\nfrom rest_framework.decorators import action\n\nclass Kilns(viewsets.ViewSet):\n    def list(self, request): ...\n\n    @action(detail=True, methods=['post'])\n    def fire(self, request, pk): ...\n\nrouter = routers.SimpleRouter()\nrouter.register('kilns', Kilns)\nurlpatterns = [path('api/', include(router.urls))]\n";
    check_routes(
        &[("urls.py", source)],
        expect![[r#"
        GET /api/kilns/ Kilns.list
        POST /api/kilns/<pk>/fire/ Kilns.fire
    "#]],
    );
}

#[test]
fn go_has_patterns_and_groups_and_a_logger_or_a_client_is_no_router() {
    let plain = "package main\n\nimport (\n\t\"log/slog\"\n\t\"net/http\"\n)\n\ntype Remote struct{}\n\nfunc (Remote) GET(path string, then func()) {}\n\nfunc list() {}\n\nfunc main() {\n\tmux := http.NewServeMux()\n\tmux.HandleFunc(\"GET /looms/{id}\", list)\n\tslog.Any(\"error\", list)\n\tRemote{}.GET(\"/elsewhere\", list)\n}\n";
    let chi = "package main\n\nimport \"github.com/go-chi/chi/v5\"\n\nfunc weave() {}\n\nfunc routes(r chi.Router) {\n\tr.Route(\"/cloth\", func(r chi.Router) {\n\t\tr.Post(\"/weave\", weave)\n\t})\n}\n";
    check_routes(
        &[("go.mod", "module mill\n"), ("main.go", plain), ("chi.go", chi)],
        expect![[r#"
        POST /cloth/weave weave
        GET /looms/{id} list
    "#]],
    );
}

#[test]
fn hono_and_fastify_mount_under_a_prefix() {
    let hono = "import { Hono } from 'hono';\nconst pots = new Hono();\npots.get('/:id', (c) => c.text(''));\nconst app = new Hono();\napp.route('/pots', pots);\n";
    let fastify = "import Fastify from 'fastify';\nasync function pans(fastify) {\n  fastify.post('/scrub', async () => {});\n}\nconst app = Fastify();\napp.register(pans, { prefix: '/pans' });\n";
    check_routes(
        &[("hono.ts", hono), ("fastify.ts", fastify)],
        expect![[r#"
        POST /pans/scrub -
        GET /pots/:id -
    "#]],
    );
}

#[test]
fn nest_has_versions_and_exclusions() {
    let main = "import { VersioningType } from '@nestjs/common';\nfunction start(app) {\n  app.enableVersioning({ defaultVersion: '1', type: VersioningType.URI });\n  app.setGlobalPrefix('api', { exclude: ['health'] });\n}\n";
    let controllers = "import { Controller, Get, Version, VERSION_NEUTRAL } from '@nestjs/common';\n@Controller('boats')\nexport class Boats {\n  @Get()\n  list() {}\n  @Get(':id')\n  @Version('2')\n  one() {}\n}\n@Controller('health')\nexport class Health {\n  @Get()\n  @Version(VERSION_NEUTRAL)\n  check() {}\n}\n";
    check_routes(
        &[("main.ts", main), ("controllers.ts", controllers)],
        expect![[r#"
        GET /api/v1/boats Boats.list
        GET /api/v2/boats/:id Boats.one
        GET /health Health.check
    "#]],
    );
}

#[test]
fn spring_serves_the_mappings_of_an_interface_and_not_those_of_a_client() {
    let imports =
        "import org.springframework.web.bind.annotation.*;\nimport org.springframework.cloud.openfeign.FeignClient;\n";
    let api = format!("{imports}interface Api {{\n  @GetMapping({{\"/owls\", \"/birds\"}})\n  String owls();\n}}\n");
    let barn = format!(
        "{imports}@RestController\n@RequestMapping(\"/barn\")\nclass Barn implements Api {{\n  public String owls() {{ return \"\"; }}\n}}\n"
    );
    let client = format!(
        "{imports}@FeignClient(name = \"vet\")\ninterface Vet {{\n  @GetMapping(\"/visits\")\n  String visits();\n}}\n"
    );
    check_routes(
        &[("Api.java", &api), ("Barn.java", &barn), ("Vet.java", &client)],
        expect![[r#"
        GET /barn/birds Barn.owls
        GET /barn/owls Barn.owls
    "#]],
    );
}

#[test]
fn rocket_and_actix_mount_their_handlers() {
    let rocket = "#[get(\"/<id>\")]\nfn star(id: u8) {}\n\nfn main() {\n    rocket::build().mount(\"/stars\", routes![star]);\n}\n";
    let actix = "use actix_web::{post, web, App};\n\n#[post(\"/land\")]\nasync fn land() {}\n\nfn app() {\n    App::new().service(web::scope(\"/moons\").service(land));\n}\n";
    check_routes(
        &[("Cargo.toml", "[package]\nname = \"sky\"\n"), ("src/main.rs", rocket), ("src/lib.rs", actix)],
        expect![[r#"
            POST /moons/land land
            GET /stars/<id> star
        "#]],
    );
}

#[test]
fn next_and_nuxt_go_by_the_names_of_files() {
    check_routes(
        &[
            ("apps/app/package.json", r#"{"dependencies": {"next": "15"}}"#),
            (
                "apps/app/src/app/(shop)/api/jam/[id]/route.ts",
                "function read() {}\nexport const GET = guarded(read);\n",
            ),
            ("apps/app/src/app/_drafts/route.ts", "export function GET() {}\n"),
            ("apps/app/src/pages/api/old.ts", "export default function old() {}\n"),
            ("site/nuxt.config.ts", "export default {};\n"),
            ("site/server/api/pies/[id].put.ts", "export default defineEventHandler(() => {});\n"),
        ],
        expect![[r#"
            GET /api/jam/[id] GET
            ANY /api/old old
            PUT /api/pies/[id] default
        "#]],
    );
}

#[test]
fn a_resource_of_flask_restx_serves_its_methods() {
    let source = "from flask import Blueprint\nfrom flask_restx import Api, Namespace, Resource\n\nbase = Blueprint('api', __name__, url_prefix='/api')\napi = Api(base)\nnests = Namespace('nests')\napi.add_namespace(nests, '/nests')\n\n@nests.route('/<id>')\nclass Nest(Resource):\n    def get(self, id): ...\n    def delete(self, id): ...\n    def count(self): ...\n";
    check_routes(
        &[("app.py", source)],
        expect![[r#"
        DELETE /api/nests/<id> Nest.delete
        GET /api/nests/<id> Nest.get
    "#]],
    );
}

#[test]
fn a_route_may_be_declared_by_a_record() {
    let huma = "package main\n\nimport \"github.com/danielgtaylor/huma/v2\"\n\nfunc moor() {}\n\nfunc routes(api huma.API) {\n\thuma.Register(api, huma.Operation{Method: http.MethodPost, Path: \"/boats/{id}\"}, moor)\n}\n";
    let hapi = "const Hapi = require('@hapi/hapi');\nconst server = Hapi.server();\nfunction list() {}\nserver.route({ method: 'GET', path: '/oars', handler: list });\n";
    check_routes(
        &[("go.mod", "module dock\n"), ("main.go", huma), ("server.js", hapi)],
        expect![[r#"
        POST /boats/{id} moor
        GET /oars list
    "#]],
    );
}

#[test]
fn koa_takes_a_path_with_no_slash_and_mounts_an_application() {
    let api = "import Koa from 'koa';\nimport Router from 'koa-router';\nconst api = new Koa();\nconst router = new Router();\nrouter.post('stars.create', async () => {});\ncache.get('key', () => 1);\napi.use(router.routes());\nexport default api;\n";
    let main = "import Koa from 'koa';\nimport mount from 'koa-mount';\nimport api from './api';\nconst app = new Koa();\napp.use(mount('/api', api));\n";
    check_routes(&[("api.ts", api), ("main.ts", main)], expect![["POST /api/stars.create -\n"]]);
}

#[test]
fn rails_has_resources_and_namespaces() {
    let routes = "Rails.application.routes.draw do\n  root \"kilns#index\"\n  namespace :admin do\n    resources :kilns, only: [:show] do\n      post :fire, on: :member\n    end\n  end\nend\n";
    let controller = "class Admin::KilnsController\n  def show; end\n  def fire; end\nend\n";
    check_routes(
        &[("config/routes.rb", routes), ("app/controllers/admin/kilns_controller.rb", controller)],
        expect![[r#"
            GET / -
            GET /admin/kilns/:id KilnsController.show
            POST /admin/kilns/:id/fire KilnsController.fire
        "#]],
    );
}

#[test]
fn laravel_has_groups_and_resources_and_symfony_has_attributes() {
    let routes = "<?php\nRoute::prefix('v1')->group(function () {\n    Route::post('kilns/{id}/fire', [Kilns::class, 'fire']);\n    Route::apiResource('kilns', Kilns::class)->only(['index']);\n});\n";
    let laravel = "<?php\nclass Kilns { function fire() {} function index() {} }\n";
    let symfony = "<?php\nuse Symfony\\Component\\Routing\\Attribute\\Route;\n#[Route('/pots')]\nclass Pots {\n    #[Route('/{id}', methods: ['DELETE'])]\n    function drop() {}\n}\n";
    check_routes(
        &[("routes/api.php", routes), ("app/Kilns.php", laravel), ("src/Pots.php", symfony)],
        expect![[r#"
        GET /api/v1/kilns Kilns.index
        POST /api/v1/kilns/{id}/fire Kilns.fire
        DELETE /pots/{id} Pots.drop
    "#]],
    );
}

#[test]
fn asp_net_has_controllers_and_minimal_apis() {
    let controller = "using Microsoft.AspNetCore.Mvc;\n[Route(\"api/[controller]\")]\npublic class KilnsController : ControllerBase {\n    [HttpPost(\"{id}/fire\")]\n    public void Fire(int id) {}\n}\n";
    let program = "var app = WebApplication.Create();\nvar pots = app.MapGroup(\"/pots\");\npots.MapGet(\"/{id}\", (int id) => id);\n";
    check_routes(
        &[("KilnsController.cs", controller), ("Program.cs", program)],
        expect![[r#"
        POST /api/kilns/{id}/fire KilnsController.Fire
        GET /pots/{id} -
    "#]],
    );
}

#[test]
fn ktor_nests_its_routes_and_spring_is_read_in_kotlin() {
    let ktor = "import io.ktor.server.routing.*\nfun Application.routes() {\n    routing {\n        route(\"/kilns\") {\n            post(\"/{id}/fire\") { }\n        }\n    }\n}\n";
    let spring = "import org.springframework.web.bind.annotation.*\n@RestController\n@RequestMapping(\"/pots\")\nclass Pots {\n    @GetMapping(\"/{id}\")\n    fun one() {}\n}\n";
    check_routes(
        &[("Routes.kt", ktor), ("Pots.kt", spring)],
        expect![[r#"
        POST /kilns/{id}/fire -
        GET /pots/{id} Pots.one
    "#]],
    );
}

#[test]
fn laravel_mounts_a_file_and_rails_spells_acronyms() {
    let provider = "<?php\nclass Routes { function boot() { Route::prefix('/remote')->group(base_path('routes/remote.php')); } }\n";
    let rails = "Rails.application.routes.draw do\n  get 'token', to: 'api/oauth#show'\nend\n";
    check_routes(
        &[
            ("app/Routes.php", provider),
            ("routes/remote.php", "<?php\nRoute::post('/ping', fn () => 1);\n"),
            ("config/routes.rb", rails),
            ("app/oauth_controller.rb", "class API::OAuthController\n  def show; end\nend\n"),
        ],
        expect![[r#"
            POST /remote/ping -
            GET /token OAuthController.show
        "#]],
    );
}
