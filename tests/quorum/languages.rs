//! What a user gets in each language, beyond the edges that its pack's fixtures guard.

use expect_test::{Expect, expect};

use crate::support::Project;

/// The answer without its heading and its last line, which has the receipt.
fn check(project: &Project, question: &str, expected: Expect) {
    let text = project.text(&["search", question]);
    let lines = text.lines().filter(|line| !line.starts_with("=== ") && !line.starts_with("-- "));
    expected.assert_eq(&lines.map(|line| format!("{line}\n")).collect::<String>());
}

fn verdict(project: &Project, question: &str) -> String {
    let text = project.text(&["search", question]);
    text.lines().find(|line| !line.starts_with("=== ")).unwrap().to_owned()
}

/// The same three things in each: `net_total` with one caller, a test of it, and a function that nothing uses.
const SHOPS: [(&str, &[(&str, &str)]); 5] = [
    (
        "NetTotal",
        &[
            ("CMakeLists.txt", "add_executable(shop main.cpp)\nadd_executable(cart_test tests/cart_test.cpp)\n"),
            ("cart.h", "int NetTotal(int n);\n"),
            (
                "cart.cpp",
                "#include \"cart.h\"\nint NetTotal(int n) { return n; }\nstatic int OldTotal() { return 0; }\n",
            ),
            ("main.cpp", "#include \"cart.h\"\nint main() { return NetTotal(1); }\n"),
            (
                "tests/cart_test.cpp",
                "#include <gtest/gtest.h>\n#include \"cart.h\"\nTEST(Cart, Adds) { NetTotal(1); }\n",
            ),
        ],
    ),
    (
        "NetTotal",
        &[
            ("Shop/Shop.csproj", "<Project></Project>"),
            (
                "Shop/Cart.cs",
                "namespace Shop;\npublic class Cart {\n  public int NetTotal() => 1;\n  public int Pay() => NetTotal();\n  private int OldTotal() => 0;\n}\n",
            ),
            ("Shop.Tests/Shop.Tests.csproj", "<Project></Project>"),
            (
                "Shop.Tests/CartTests.cs",
                "using Shop;\nusing Xunit;\npublic class CartTests {\n  [Fact] public void Adds() { new Cart().NetTotal(); }\n}\n",
            ),
        ],
    ),
    (
        "netTotal",
        &[
            ("composer.json", "{}"),
            (
                "src/Cart.php",
                "<?php\nnamespace Shop;\nclass Cart {\n  function netTotal() {}\n  function pay() { $this->netTotal(); }\n  private function oldTotal() {}\n}\n",
            ),
            (
                "tests/CartTest.php",
                "<?php\nuse Shop\\Cart;\nclass CartTest extends TestCase {\n  function testAdds() { (new Cart)->netTotal(); }\n}\n",
            ),
        ],
    ),
    (
        "net_total",
        &[
            ("Gemfile", "gem 'rspec'\n"),
            (
                "lib/cart.rb",
                "class Cart\n  def net_total; end\n  def pay = net_total\n  private\n  def old_total; end\nend\n",
            ),
            ("spec/cart_spec.rb", "RSpec.describe Cart do\n  it 'adds' do\n    Cart.new.net_total\n  end\nend\n"),
        ],
    ),
    (
        "netTotal",
        &[
            ("build.gradle.kts", ""),
            (
                "src/main/kotlin/Cart.kt",
                "package shop\nclass Cart {\n  fun netTotal() = 1\n  fun pay() = netTotal()\n  private fun oldTotal() = 0\n}\n",
            ),
            (
                "src/test/kotlin/CartTest.kt",
                "package shop\nclass CartTest {\n  @Test fun adds() { Cart().netTotal() }\n}\n",
            ),
        ],
    ),
];

/// The lines that `keeps` picks from what each shop prints. `NAME` stands for its function.
fn check_shops(arguments: &[&str], keeps: fn(&str) -> bool, expected: Expect) {
    let mut seen = String::new();
    for (name, files) in SHOPS {
        let arguments: Vec<String> = arguments.iter().map(|word| word.replace("NAME", name)).collect();
        let text = Project::with(files).text(&arguments.iter().map(String::as_str).collect::<Vec<_>>());
        seen.extend(text.lines().filter(|line| keeps(line)).map(|line| format!("{line}\n")));
    }
    expected.assert_eq(&seen);
}

#[test]
fn each_has_a_command_for_its_tests() {
    check_shops(
        &["search", "which tests cover NAME"],
        |line| line.starts_with("Run:"),
        expect![[r#"
        Run: cmake -B build
        Run: cmake --build build
        Run: env 'GTEST_FILTER=Cart.Adds:*/Cart.Adds/*' ctest --test-dir build --output-on-failure
        Run: (cd Shop.Tests && dotnet test --filter 'FullyQualifiedName~CartTests')
        Run: vendor/bin/phpunit tests/CartTest.php
        Run: bundle exec rspec spec/cart_spec.rb
        Run: gradle test --tests CartTest
    "#]],
    );
}

#[test]
fn each_has_dead_code() {
    check_shops(
        &["search", "dead code"],
        |line| line.contains("otal"),
        expect![[r#"
        cart.cpp:3  static int OldTotal() { return 0; }
        Shop/Cart.cs:5  Cart.OldTotal  private int OldTotal() => 0;
        src/Cart.php:6  Cart.oldTotal  private function oldTotal() {}
        lib/cart.rb:5  Cart.old_total  def old_total; end
        src/main/kotlin/Cart.kt:5  Cart.oldTotal  private fun oldTotal() = 0
    "#]],
    );
}

#[test]
fn each_has_renames() {
    check_shops(
        &["rename", "NAME", "subtotal"],
        |line| line.starts_with('+') && !line.starts_with("+++"),
        expect![[r#"
            +int subtotal(int n) { return n; }
            +int subtotal(int n);
            +int main() { return subtotal(1); }
            +TEST(Cart, Adds) { subtotal(1); }
            +  [Fact] public void Adds() { new Cart().subtotal(); }
            +  public int subtotal() => 1;
            +  public int Pay() => subtotal();
            +  function subtotal() {}
            +  function pay() { $this->subtotal(); }
            +  function testAdds() { (new Cart)->subtotal(); }
            +  def subtotal; end
            +  def pay = subtotal
            +    Cart.new.subtotal
            +  fun subtotal() = 1
            +  fun pay() = subtotal()
            +  @Test fun adds() { Cart().subtotal() }
        "#]],
    );
}

#[test]
fn each_reads_a_file_as_windows_saves_it() {
    for (name, files) in SHOPS {
        let clean = Project::with(files);
        let saved = Project::with(&[]);
        for (path, text) in files {
            saved.write(path, format!("\u{feff}{}", text.replace('\n', "\r\n")));
        }
        let question = format!("who calls {name}");
        assert!(verdict(&clean, &question).contains("2 call"), "{}", verdict(&clean, &question));
        assert_eq!(verdict(&saved, &question), verdict(&clean, &question));
    }
}

#[test]
fn a_new_parameter_breaks_the_calls_and_overrides_that_no_longer_fit() {
    let project = Project::with(&[
        ("ICart.cs", "interface ICart { void Pay(int sum); }\n"),
        ("Cart.cs", "class Cart : ICart {\n  public void Pay(int sum) {}\n}\n"),
        ("Page.cs", "class Page {\n  void Buy(ICart cart) { cart.Pay(1); }\n}\n"),
    ]);
    project.commit("Author", "2024-01-01", "Start");
    project.write("ICart.cs", "interface ICart { void Pay(int sum, bool now); }\n");
    check(
        &project,
        "review my diff",
        expect![[r#"
            1 definition changed since HEAD. Risk is high: 2 uses of what is gone, 0 untouched uses of a changed signature, 2 dependents within depth 3, 0 used definitions with no test.
            Signature changed: ICart.Pay (ICart.cs:1).
            Modules: . (3).
            No test reaches it.

            Still use what was removed, renamed or moved:
            Cart.cs:2  Cart.Pay  public void Pay(int sum) {}  [ICart.Pay; not touched by the diff]
            Page.cs:2  Page.Buy  void Buy(ICart cart) { cart.Pay(1); }  [ICart.Pay; not touched by the diff]
        "#]],
    );
}

#[test]
fn an_outline_says_that_it_goes_by_names_and_is_not_renamed() {
    let source =
        "local function net_total() end\nlocal function pay()\n  net_total()\nend\nlocal function old_total() end\n";
    let project = Project::with(&[("cart.lua", source)]);
    check(
        &project,
        "who calls net_total",
        expect![[r#"
        Unsure. 1 call of net_total (cart.lua:1), in 1 file. But in Lua, calls are matched by name, and other uses are not followed.
        No call of that name stayed unresolved.
        cart.lua:3  pay  net_total()  [INFERRED]

        Other mentions:
        cart.lua:1  net_total  local function net_total() end
    "#]],
    );
    check(
        &project,
        "dead code",
        expect![[r#"
        Unsure. No definition looks dead. But in Lua, calls are matched by name, and other uses are not followed.
        Left out are a library's exports, entry points, subclasses, overrides, decorated handlers and tests. A name that is put together at run time is not seen.
    "#]],
    );
    project.run(&["rename", "net_total", "subtotal"]).refuses(2, &["Lua", "matched by name"]);
}

#[test]
fn a_laravel_setting_is_followed_through_its_config() {
    let project = Project::with(&[
        ("config/mail.php", "<?php\nreturn [\n    'smtp' => [\n        'host' => env('RELAY_HOST'),\n    ],\n];\n"),
        ("app/Sender.php", "<?php\nclass Sender {\n  function send() { connect(config('mail.smtp.host')); }\n}\n"),
    ]);
    check(
        &project,
        "what does RELAY_HOST control",
        expect![[r#"
        Setting RELAY_HOST: 1 read, 1 further use.

        Read by:
        config/mail.php
          4  'host' => env('RELAY_HOST'),
          5  ],
          6  ];

        Takes effect in:
        app/Sender.php:3  Sender.send  function send() { connect(config('mail.smtp.host')); }
    "#]],
    );
}

#[test]
fn a_join_table_is_written_through_its_relation() {
    let source = "<?php\nclass Post extends Model {\n  function tags() { return $this->belongsToMany(Tag::class, 'post_tags'); }\n  function label($ids) { $this->tags()->sync($ids); }\n  function count() { $this->tags()->count(); }\n}\n";
    check(
        &Project::with(&[("app/Post.php", source)]),
        "who writes the post_tags table",
        expect![[r#"
        Table post_tags: 1 other use, 1 write.

        Also named in:
        app/Post.php:3  Post.tags  function tags() { return $this->belongsToMany(Tag::class, 'post_tags'); }

        Written by:
        app/Post.php:4  Post.label  function label($ids) { $this->tags()->sync($ids); }
    "#]],
    );
}

#[test]
fn the_frames_of_dotnet_and_php_are_read() {
    let project = Project::with(&[
        ("Shop/Cart.cs", "class Cart {\n  void Pay() {}\n}\n"),
        ("src/Cart.php", "<?php\nfunction pay() {}\n"),
    ]);
    for (trace, place) in [
        ("System.Exception: boom\n   at Cart.Pay() in /src/Shop/Cart.cs:line 2", "Shop/Cart.cs"),
        ("Exception: boom\nStack trace:\n#0 /var/www/src/Cart.php(2): pay()\n#1 {main}", "src/Cart.php"),
    ] {
        let answer = project.ask(trace);
        assert_eq!(crate::support::sites(&answer)[0], format!("{place}:2"));
    }
}

/// The lines that a rename leaves for review.
fn to_review(files: &[(&str, &str)], symbol: &str) -> Vec<String> {
    let renaming = Project::with(files).json(&["rename", symbol, "other"]);
    let site = |it: &serde_json::Value| format!("{}:{}", it["path"].as_str().unwrap(), it["line"]);
    renaming["review"].as_array().unwrap().iter().map(site).collect()
}

#[test]
fn a_rename_flags_what_it_cannot_decide() {
    let mixins = "module Sorts\n  def flush = save_it\nend\nmodule Dry\n  def save_it; end\nend\nclass Agent\n  include Sorts\n  def save_it; end\nend\n";
    assert_eq!(to_review(&[("a.rb", mixins)], "Agent.save_it"), ["a.rb:2", "a.rb:5"]);
    assert_eq!(to_review(&[("a.kt", OVERLOADS)], "a.kt:1"), ["a.kt:3"]);
    let getter = [
        ("Post.php", "<?php\nclass Post { function getTitle() {} }\n"),
        ("post.html.twig", "<h1>title</h1>\n{{ post.title }}\n"),
    ];
    assert_eq!(to_review(&getter, "Post.getTitle"), ["post.html.twig:2"]);
}

const OVERLOADS: &str =
    "private fun pick(it: Offset) = 1\nprivate fun pick(it: Size) = 2\nfun main() { pick(outside().size) }\n";

#[test]
fn what_may_be_used_unseen_is_not_dead() {
    let project = Project::with(&[
        ("a.kt", OVERLOADS),
        (
            "A.cs",
            "static class Texts { public static void Shout(this string it) {} }\nclass App { static void Main() { \"a\".Shout(); } }\n",
        ),
        ("a.c", "#ifdef WIN\ntypedef int lock_t;\n#else\ntypedef long lock_t;\n#endif\nint main() { lock_t it; }\n"),
        (
            "b.c",
            "#define GET(name) name##_get\nstatic int size_get() { return 0; }\nint main() { return GET(size)(); }\n",
        ),
        ("c.c", "static int forgotten() { return 0; }\n"),
    ]);
    let answer = project.ask("dead code");
    assert_eq!(crate::support::hits(&answer).iter().map(|hit| &hit["path"]).collect::<Vec<_>>(), ["c.c"]);
}

#[test]
fn an_android_module_is_tested_whole() {
    let project = Project::with(&[
        ("gradlew", ""),
        ("app/build.gradle.kts", "android {\n}\n"),
        ("app/src/main/kotlin/Cart.kt", "fun netTotal() = 1\n"),
        ("app/src/androidTest/kotlin/CartTest.kt", "class CartTest {\n  @Test fun adds() { netTotal() }\n}\n"),
    ]);
    let text = project.text(&["search", "which tests cover netTotal"]);
    assert!(text.contains("Run: ./gradlew -p app connectedAndroidTest\n"), "{text}");
}

#[test]
fn a_listed_listener_and_a_razor_form_are_linked() {
    let laravel = "<?php\nclass Paid {}\nclass Thanks { function handle($event) {} }\nclass Events { protected $listen = [Paid::class => [Thanks::class]]; }\nfunction pay() { event(new Paid()); }\n";
    let controller =
        "public class CartController : Controller {\n  [HttpPost(\"cart/empty\")]\n  public void Empty() {}\n}\n";
    let view = "<form asp-action=\"Empty\"><button>Clear</button></form>\n";
    let project =
        Project::with(&[("a.php", laravel), ("CartController.cs", controller), ("Views/Cart/Index.cshtml", view)]);
    check(
        &project,
        "what listens to Paid",
        expect![[r#"
        Message Paid: 1 listener.

        Runs on it:
        a.php:4  Events  class Events { protected $listen = [Paid::class => [Thanks::class]]; }
    "#]],
    );
    check(
        &project,
        "who requests POST /cart/empty",
        expect![[r#"
        POST /cart/empty: 1 handler, 1 request.

        Served by:
        CartController.cs
          2  CartController.Empty  [HttpPost("cart/empty")]  [POST /cart/empty]
          3  CartController.Empty  public void Empty() {}

        Requested by:
        Views/Cart/Index.cshtml:1  <form> Clear  <form asp-action="Empty"><button>Clear</button></form>
    "#]],
    );
}

#[test]
fn a_dotnet_event_leads_to_its_handlers() {
    let source = "class Cart {\n  public event EventHandler Paid;\n  int Total;\n  void Pay(int Sum) { Total += Sum; Paid?.Invoke(this, null); }\n}\nclass Mailer {\n  Mailer(Cart cart) { cart.Paid += OnPaid; }\n  void OnPaid(object from, EventArgs it) {}\n}\n";
    check(
        &Project::with(&[("a.cs", source)]),
        "how does Cart.Pay reach Mailer.OnPaid",
        expect![[r#"
        Cart.Pay reaches Mailer.OnPaid in 1 step.
        a.cs:4  Cart.Pay       void Pay(int Sum) { Total += Sum; Paid?.Invoke(this, null); }  [sends, INFERRED]
        a.cs:8  Mailer.OnPaid
    "#]],
    );
}

#[test]
fn a_body_that_no_longer_fits_its_prototype_breaks_its_callers() {
    for body in ["void Cart::settle(int sum) {}", "void Cart::pay(int sum, int tip) {}"] {
        let project = Project::with(&[
            ("cart.h", "struct Cart {\n  void pay(int sum);\n};\n"),
            ("cart.cpp", "#include \"cart.h\"\nvoid Cart::pay(int sum) {}\n"),
            ("main.cpp", "#include \"cart.h\"\nint main() { Cart cart; cart.pay(1); }\n"),
        ]);
        project.commit("Author", "2024-01-01", "Start");
        project.write("cart.cpp", format!("#include \"cart.h\"\n{body}\n"));
        let text = project.text(&["search", "review my diff"]);
        assert!(text.contains("Risk is high") && text.contains("main.cpp:2"), "{text}");
    }
}
