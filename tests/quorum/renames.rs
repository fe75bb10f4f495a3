//! The checklist of a rename.

use crate::support::{Project, says, sites};

#[test]
fn a_checklist_has_every_line_but_a_namesakes_and_nothing_deeper() {
    let project = Project::with(&[
        ("cart.py", "class Cart:\n    def add_item(self): pass\nclass Gift(Cart):\n    def add_item(self): pass\n"),
        ("buy.py", "from cart import Cart\ndef buy(cart: Cart): cart.add_item()\ndef outer(): buy(None)\n"),
        ("menu.py", "class Menu:\n    def add_item(self): pass\ndef fill(menu: Menu): menu.add_item()\n"),
        ("page.html", "<button onclick=\"addItem()\">\n"),
        ("README.md", "Call add_item.\n"),
    ]);
    let answer = project.ask("what must change if I rename Cart.add_item");
    let mut found = sites(&answer);
    found.sort();
    assert_eq!(found, ["README.md:1", "buy.py:2", "cart.py:2", "cart.py:4", "page.html:1"]);
    says(&answer["summary"], "1 in templates, 1 in documents");
    says(&answer["summary"], "Left out: 2 uses of other things with that name.");
}

#[test]
fn a_column_with_no_definition_has_a_checklist_too() {
    let project = Project::with(&[("store.go", "package m\nconst query = `SELECT share_code FROM entries`\n")]);
    let answer = project.ask("what must change if I rename share_code");
    assert_eq!((&answer["verdict"], sites(&answer)), (&"found".into(), vec!["store.go:2".to_owned()]));
}
