//! Routes, what they run, and the requests that reach them.

use expect_test::{Expect, expect};

use crate::support::{Project, hops, named_by, says};

pub(crate) fn check_routes(files: &[(&str, &str)], expected: Expect) {
    let answer = Project::with(files).ask("list the routes");
    let row = |route: &serde_json::Value| {
        let [method, path, handler] =
            ["method", "route", "handler"].map(|key| route[key].as_str().unwrap_or("-").to_owned());
        format!("{method} {path} {handler}\n")
    };
    expected.assert_eq(&answer["report"]["routes"].as_array().unwrap().iter().map(row).collect::<String>());
}

#[test]
fn flask_nests_blueprints_and_a_mount_replaces_a_prefix() {
    check_routes(
        &[
            (
                "app.py",
                "from flask import Flask\nfrom shop import api\ndef make():\n    app = Flask('a')\n    app.register_blueprint(api.bp, url_prefix='/v2')\n    @app.route('/ping')\n    def ping(): ...\n",
            ),
            ("shop/__init__.py", ""),
            (
                "shop/api.py",
                "from flask import Blueprint\nfrom .carts import carts\nbp = Blueprint('api', __name__, url_prefix='/v1')\nbp.register_blueprint(carts)\n",
            ),
            (
                "shop/carts.py",
                "from flask import Blueprint\ncarts = Blueprint('c', __name__, url_prefix='/carts')\n@carts.route('/<int:id>', methods=['GET', 'PUT'])\ndef cart(id): ...\ndef empty(): ...\ncarts.add_url_rule('/', view_func=empty, methods=['DELETE'])\n",
            ),
        ],
        expect![[r#"
            GET /ping make.ping
            DELETE /v2/carts/ empty
            GET /v2/carts/<int:id> cart
            PUT /v2/carts/<int:id> cart
        "#]],
    );
}

#[test]
fn django_includes_modules_and_lists() {
    check_routes(
        &[
            ("site/__init__.py", ""),
            (
                "site/urls.py",
                "from django.urls import include, path\nurlpatterns = [path('blog/', include('blog.urls'))]\n",
            ),
            ("blog/__init__.py", ""),
            ("blog/views.py", "def index(request): ...\ndef edit(request): ...\nclass Feed:\n    def get(self): ...\n"),
            (
                "blog/urls.py",
                "from django.urls import include, path, re_path\nfrom . import views\nof_post = [path('edit/', views.edit)]\nurlpatterns = [\n    path('', views.index),\n    path('<slug:post>/', include(of_post)),\n    re_path(r'^feed/(?P<year>[0-9]{4})/$', views.Feed.as_view()),\n]\n",
            ),
        ],
        expect![[r#"
            ANY /blog/ index
            ANY /blog/<slug:post>/edit/ edit
            ANY /blog/feed/<year>/ Feed
        "#]],
    );
}

#[test]
fn express_mounts_routers_and_a_client_is_no_route() {
    check_routes(
        &[
            (
                "app.js",
                "const app = require('express')();\napp.use('/api', require('./api'));\napp.get('/', (req, res) => res.end());\n",
            ),
            (
                "api.js",
                "const { Router } = require('express');\nconst users = require('./users');\nconst router = Router();\nrouter.use('/users', users);\nmodule.exports = router;\n",
            ),
            (
                "users.js",
                "const router = require('express').Router();\nfunction list() {}\nfunction guard() {}\nrouter.get('/', guard, list);\nrouter.route('/:id').get(list).delete(() => {});\nmodule.exports = router;\n",
            ),
            (
                "client.js",
                "import axios from 'axios';\nconst api = axios.create();\nexport const save = (user) => api.post('/users', user);\n",
            ),
        ],
        expect![[r#"
            GET / -
            GET /api/users list
            DELETE /api/users/:id -
            GET /api/users/:id list
        "#]],
    );
}

#[test]
fn a_prefix_may_come_from_a_table_or_be_empty_by_default() {
    check_routes(
        &[
            (
                "pets.js",
                "const router = require('express').Router();\nrouter.get('/:id', () => {});\nmodule.exports = router;\n",
            ),
            (
                "app.js",
                "const pets = require('./pets');\nconst app = require('express')();\nconst rows = [{ at: '/cats', use: pets }, { at: '/dogs', use: pets }];\nfor (const row of rows) app.use(row.at, row.use);\n",
            ),
            (
                "urls.py",
                "prefix = ''\nif SUB:\n    prefix = f'{SUB}/'\ndef home(): ...\nurlpatterns = [path(f'{prefix}home/', home)]\n",
            ),
        ],
        expect![[r#"
            GET /cats/:id -
            GET /dogs/:id -
            ANY /home/ home
        "#]],
    );
}

#[test]
fn annotations_and_folders_declare_routes_too() {
    check_routes(
        &[
            ("nest/main.ts", "app.setGlobalPrefix('api');\n"),
            (
                "nest/cats.ts",
                "import { Controller, Get } from '@nestjs/common';\n@Controller('cats')\nexport class Cats {\n  @Get(':id')\n  one() {}\n}\n",
            ),
            ("next/app/(shop)/cart/[id]/route.ts", "export async function PUT() {}\n"),
            ("kit/src/routes/feed/+server.ts", "export const GET = () => {};\n"),
            (
                "Pets.java",
                "@RequestMapping(\"/pets\")\nclass Pets {\n  @PostMapping\n  void add() {}\n  @RequestMapping(value = \"/{id}\", method = RequestMethod.DELETE)\n  void drop() {}\n}\n",
            ),
        ],
        expect![[r#"
            GET /api/cats/:id Cats.one
            PUT /cart/[id] PUT
            GET /feed GET
            POST /pets Pets.add
            DELETE /pets/{id} Pets.drop
        "#]],
    );
}

#[test]
fn axum_and_gin_hand_routers_between_functions() {
    check_routes(
        &[
            (
                "main.rs",
                "fn main() {\n    let app = Router::new().nest(\"/v1\", todos());\n}\nfn todos() -> Router {\n    Router::new().route(\"/todos\", get(list).post(add))\n}\nfn list() {}\nfn add() {}\n",
            ),
            (
                "main.go",
                "package main\nimport \"github.com/gin-gonic/gin\"\nfunc main() {\n\tr := gin.Default()\n\tv2 := r.Group(\"/v2\")\n\tusers(v2.Group(\"/users\"))\n}\nfunc users(g *gin.RouterGroup) {\n\tg.GET(\"/:id\", show)\n}\nfunc show() {}\n",
            ),
        ],
        expect![[r#"
            GET /v1/todos list
            POST /v1/todos add
            GET /v2/users/:id show
        "#]],
    );
}

#[test]
fn a_flow_gives_its_steps_in_order_and_says_where_it_cannot_follow() {
    expect![[r#"
        POST /api/v1/orders is handled by create_order (api/shop/routes.py:10), which runs 3 steps in this repository. The longest chain:
        api/shop/routes.py:11    create_order  return {"id": checkout(body["skus"], print)}
        api/shop/checkout.py:12  checkout      order_id = store.insert_order(total)
        api/shop/store.py:6      insert_order
        A dynamic call ends the chain at api/shop/checkout.py:13.

        api/shop/routes.py:9-11  function create_order
           9  @router.post("")
          10  def create_order(body: dict):
          11      return {"id": checkout(body["skus"], print)}

        api/shop/checkout.py:10-14  function checkout  [step 1, from create_order:11]
          10  def checkout(skus, on_done):
          11      total = sum(price_of(sku) for sku in skus)
          12      order_id = store.insert_order(total)
          13      on_done(order_id)
          14      return order_id

        api/shop/checkout.py:6-7  function price_of  [step 2, from checkout:11]
          6  def price_of(sku):
          7      return PRICES[sku]

        api/shop/store.py:6-7  function insert_order  [step 3, from checkout:12]
          6  def insert_order(total):
          7      return connection.execute("INSERT INTO orders (total) VALUES (?)", [total]).lastrowid
        -- path-query · graph, symbol; grep, history, notes, semantic gated · fresh · receipt ID
    "#]].assert_eq(&Project::fixture("shop").text(&["search", "What happens on POST /api/v1/orders?"]));
}

#[test]
fn a_flow_may_be_named_by_a_word_or_by_the_end_of_its_path() {
    let project = Project::fixture("shop");
    assert_eq!(
        named_by(&project.ask("how does checkout work end to end?"), "graph"),
        ["checkout", "price_of", "insert_order"]
    );
    let answer = project.ask("what happens on GET /orders/7");
    assert_eq!(hops(&answer), ["read_order", "find_order"]);
    assert_eq!(answer["subjects"][0]["match"], "corrected");
    says(&project.ask("what happens on DELETE /nothing")["summary"], "No route here serves DELETE /nothing");
}

#[test]
fn a_blast_radius_names_its_flows_and_their_first_broken_step() {
    let answer = Project::fixture("shop").ask("what breaks if I change price_of");
    says(&answer["summary"], "POST /api/v1/orders, where checkout (api/shop/checkout.py:11) uses price_of");
    assert_eq!(answer["report"]["flows"].as_array().unwrap().len(), 1);
}

#[test]
fn a_changed_prefix_moves_the_routes_and_their_requests() {
    let project = Project::copy_of("shop");
    assert_eq!(hops(&project.ask("how does placeOrder reach checkout")), ["placeOrder", "create_order", "checkout"]);
    project.write("api/shop/main.py", "from shop import routes\napp.include_router(routes.router, prefix='/api/v2')\n");
    assert!(hops(&project.ask("how does placeOrder reach checkout")).is_empty());
}

#[test]
fn a_flow_runs_its_own_handler_and_what_is_injected_into_it() {
    let project = Project::with(&[
        ("rules.js", "exports.login = {};\n"),
        ("views.js", "function sign() {}\nconst login = wrap(() => sign());\nmodule.exports = { login };\n"),
        (
            "app.js",
            "const rules = require('./rules');\nconst views = require('./views');\napp.post('/login', check(rules.login), views.login);\n",
        ),
        ("api.py", "def user(): ...\nUser = Annotated[str, Depends(user)]\n@app.get('/me')\ndef me(who: User): ...\n"),
    ]);
    for question in
        ["what happens on POST /login", "how does login work end to end", "which handler serves POST /login"]
    {
        assert_eq!(hops(&project.ask(question)), ["POST /login", "login", "sign"], "{question}");
    }
    assert_eq!(hops(&project.ask("what happens on GET /me")), ["me", "user"]);
    says(&project.ask("what breaks if I change user")["report"]["flows"], "GET /me");
}
