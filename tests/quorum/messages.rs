//! From an error, a log line or a text on a screen to the code that made it.

use serde_json::json;

use crate::support::{Project, hits, says, sites};

#[test]
fn a_log_line_finds_its_format_string_however_it_is_wrapped() {
    let project = Project::with(&[
        ("pay.py", "def charge(card):\n    log.warning('Card %s was declined after %d tries', card, 3)\n"),
        (
            "retry.go",
            "package m\nfunc retry() error {\n\treturn fmt.Errorf(`Card %v was declined after %d tries`, c, n)\n}\n",
        ),
        ("other.py", "def refund():\n    log.info('The refund was declined after review')\n"),
    ]);
    for line in [
        "Card 4242-XX was declined after 3 tries",
        "2024-03-01 12:00:07,114 WARNING [shop.pay] Card 4242-XX was declined after 3 tries",
        r#"{"time":"2024-03-01T12:00:07Z","level":"warn","msg":"Card \"4242\" was declined after 3 tries","user":7}"#,
        r#"time=2024-03-01T12:00:07Z level=WARN msg="Card 4242 was declined after 3 tries" user=7"#,
        "Checkout is down. The log has: shop.pay.PayError: Card 4242 was declined after 3 tries",
    ] {
        let answer = project.ask(line);
        assert_eq!(sites(&answer), ["pay.py:2", "retry.go:3"], "{line}");
        says(&answer["summary"], "The message is made at 2 places.");
    }
}

#[test]
fn a_string_over_several_lines_and_a_wrapped_error_are_found_in_all_their_parts() {
    let project = Project::with(&[
        (
            "mail.py",
            "def check():\n    raise MailError(\n        f\"Rule {rule}: the folder {name} \"\n        f\"is missing from {account}\"\n    )\n",
        ),
        ("store.ts", "function save() {\n  throw new Error(`could not save the order ${id}: ${cause}`);\n}\n"),
        ("disk.ts", "function write() {\n  throw new Error('the volume ' + name + ' has no space left');\n}\n"),
    ]);
    assert_eq!(
        sites(&project.ask("MailError: Rule A.b: the folder X/Y is missing from Work")),
        ["mail.py:3", "mail.py:4"]
    );
    let wrapped = project.ask("Error: could not save the order 17: the volume data has no space left");
    assert_eq!(sites(&wrapped), ["disk.ts:2", "store.ts:2"]);
}

#[test]
fn a_test_that_quotes_the_values_does_not_displace_the_code() {
    let project = Project::with(&[
        ("tests/test_a.py", "def test():\n    assert e == 'the weight of parcel Large-Box exceeds forty kilograms'\n"),
        ("a.py", "def weigh():\n    raise ValueError(f'the weight of parcel {name} exceeds {limit}')\n"),
    ]);
    let answer = project.ask("ValueError: the weight of parcel Large-Box exceeds forty kilograms");
    assert_eq!(json!([hits(&answer)[0]["path"], hits(&answer)[1]["group"]]), json!(["a.py", "Also quoted in"]));
}

#[test]
fn a_message_in_a_constant_leads_to_each_place_that_raises_it() {
    let source = "package m\nvar ErrLocked = errors.New(\"the account is locked for now\")\n\
        func a() error { return ErrLocked }\nfunc b() error { return ErrLocked }\n";
    let answer =
        Project::with(&[("go.mod", "module m\n"), ("m.go", source)]).ask("error: the account is locked for now");
    assert_eq!(sites(&answer), ["m.go:2", "m.go:3", "m.go:4"]);
}

fn translated() -> Project {
    let project = Project::with(&[
        ("src/Cart.tsx", "export function Cart() {\n  return t('cart.empty');\n}\n"),
        ("src/Inbox.tsx", "export function Inbox() {\n  return t('inbox.empty');\n}\n"),
        ("shop/views.py", "def pay():\n    return _('Pay by card')\n"),
        ("shop/locale/de/LC_MESSAGES/django.po", "msgid \"Pay by card\"\nmsgstr \"Mit der Karte bezahlen\"\n"),
    ]);
    for (locale, text) in
        [("de", "Der Korb ist leer"), ("en", "Your basket is empty"), ("fr", "Vide"), ("pt-BR", "Vazio")]
    {
        project.write(
            &format!("src/locales/{locale}.json"),
            format!("{:#}", json!({"cart": {"empty": text, "checkoutNow": "x"}})),
        );
    }
    project
}

#[test]
fn a_text_on_a_screen_leads_through_its_key_to_its_uses() {
    let project = translated();
    for (question, catalogue) in [
        ("where does the text \"Your basket is empty\" come from", "src/locales/en.json:3"),
        ("Your basket is empty", "src/locales/en.json:3"),
        ("\"Your basket is empty\"", "src/locales/en.json:3"),
        ("which component shows \"Der Korb ist leer\" on the screen?", "src/locales/de.json:3"),
    ] {
        assert_eq!(sites(&project.ask(question)), ["src/Cart.tsx:2", catalogue], "{question}");
    }
    let by_gettext = project.ask("where does the message \"Mit der Karte bezahlen\" come from");
    assert_eq!(sites(&by_gettext), ["shop/locale/de/LC_MESSAGES/django.po:2", "shop/views.py:2"]);
}

#[test]
fn one_key_in_many_locales_is_counted_in_text_and_listed_last_in_json() {
    let project = translated();
    let text = project.text(&["search", "checkoutNow"]);
    assert!(text.contains("en.json:4") && text.contains("[and in 3 other locales]"), "{text}");
    assert!(!text.contains("de.json") && !text.contains("cut"), "{text}");
    let answer = project.ask("checkoutNow");
    assert_eq!((hits(&answer).len(), &hits(&answer)[0]["other_locales"]), (4, &json!(3)));
}

#[test]
fn frames_of_java_and_go_are_found() {
    let java = "package com.shop;\nclass Cart {\n  int total() { return 1 / 0; }\n}\n";
    let project = Project::with(&[
        ("src/main/java/com/shop/Cart.java", java),
        ("src/main/java/com/other/Cart.java", java),
        ("pay/card.go", "package pay\nfunc Charge() { panic(x) }\n"),
    ]);
    let of_java = project.ask("java.lang.ArithmeticException: / by zero\n\tat com.shop.Cart.total(Cart.java:3)");
    assert_eq!(sites(&of_java), ["src/main/java/com/shop/Cart.java:3"]);
    let of_go = project.ask("panic: boom\n\ngoroutine 1 [running]:\nshop/pay.Charge()\n\t/build/pay/card.go:2 +0x1d");
    assert_eq!(sites(&of_go), ["pay/card.go:2"]);
}

#[test]
fn a_message_from_elsewhere_is_said_to_be_so() {
    let answer = Project::fixture("lending").ask("OSError: [Errno 28] No space left on device");
    assert_eq!(hits(&answer).len(), 0);
    says(&answer["summary"], "It probably comes from outside this repository.");
}

#[test]
fn a_frame_of_an_installed_package_is_not_one_of_ours() {
    let project = Project::with(&[("shop/db/models.py", "def save():\n    pass\n"), ("app.go", "package main\n")]);
    let trace =
        |path: &str| format!("Traceback (most recent call last):\n  File \"{path}\", line 2, in save\nKeyError: 'id'");
    let ours = project.ask(&trace("/venv/lib/python3.12/site-packages/shop/db/models.py"));
    assert_eq!(sites(&ours), ["shop/db/models.py:2"]);
    let theirs = project.ask(&trace("/venv/lib/python3.12/site-packages/orm/db/models.py"));
    assert!(!theirs["summary"].as_str().unwrap().contains("frame"), "{theirs}");
    let go =
        project.ask("panic: boom\n\ngoroutine 1 [running]:\nlib.Run()\n\t/go/pkg/mod/a.test/lib@v1.0.0/app.go:1 +0x1d");
    assert!(!go["summary"].as_str().unwrap().contains("frame"), "{go}");
}

#[test]
fn a_long_log_in_colour_finds_its_string() {
    let project = Project::with(&[("a.py", "def load():\n    log.info('Loading the plugin')\n")]);
    let line = |id: u32| {
        format!("\u{1b}[90m2024-03-01T10:02:35Z\u{1b}[0m INFO \u{1b}[1mLoading the plugin\u{1b}[0m id={id}\n")
    };
    assert_eq!(sites(&project.ask(&(0..500).map(line).collect::<String>())), ["a.py:2"]);
}

#[test]
fn a_long_entry_of_a_catalogue_goes_by_its_own_text() {
    let catalogue = "msgid \"Show in menus\"\nmsgstr \"Im Menü zeigen\"\n\nmsgid \"\"\n\"The slug is taken by \"\n\"another page\"\nmsgstr \"Der Kurzname ist schon vergeben\"\n";
    let code = "a = _('Show in menus')\nb = _('The slug is taken by another page')\n";
    let project = Project::with(&[("locale/de/LC_MESSAGES/app.po", catalogue), ("a.py", code)]);
    let found = sites(&project.ask("\"Der Kurzname ist schon vergeben\""));
    assert!(found.contains(&"a.py:2".to_owned()) && !found.contains(&"a.py:1".to_owned()), "{found:?}");
}

#[test]
fn pasted_lines_of_code_are_found_where_they_stand_together() {
    let both = "def f():\n    page = load(1)\n    page.save().publish()\n";
    let project = Project::with(&[("a.py", both), ("b.py", "def g():\n    page = load(1)\n")]);
    assert_eq!(sites(&project.ask("page = load(1)\npage.save().publish()")), ["a.py:2", "a.py:3"]);
}
