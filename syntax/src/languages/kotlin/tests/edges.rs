//! Kotlin: its calls to and from Java, extensions, companions and receivers.

use expect_test::expect;

use crate::check_calls;

#[test]
fn java_and_kotlin_call_each_other() {
    check_calls(
        r#"
//- Store.java
package shop;
public class Store {
    public Item getBest() { return null; }
    void show(Item item) { item.label(); }
}
//- Item.kt
package shop
class Item { fun label() = "" }
fun best(store: Store) = store.best.label()
"#,
        expect![[r#"
            Item.kt:best calls Item.kt:Item.label
            Item.kt:best calls Store.java:Store.getBest
            Store.java:Store.show calls Item.kt:Item.label
        "#]],
    );
}

#[test]
fn extensions_and_companions() {
    check_calls(
        r#"
//- text.kt
package text
fun String.slug(): String = this
fun Int.slug(): String = ""
//- post.kt
package blog
import text.slug
class Post(val title: String) {
    fun path() = title.slug()
    companion object { fun blank(): Post = Post("") }
}
fun start() { Post.blank().path() }
"#,
        expect![[r#"
            post.kt:Post.path calls text.kt:slug
            post.kt:Post.blank calls post.kt:Post
            post.kt:start calls post.kt:Post.path
            post.kt:start calls post.kt:Post.blank
        "#]],
    );
}

#[test]
fn scope_functions_and_lambdas_with_receivers() {
    check_calls(
        r#"
//- a.kt
class Page { fun title() {} }
class Book { fun title() {} }
fun page(build: Page.() -> Unit) {}
fun built() { page { title() } }
fun applied(book: Book) { book.apply { title() } }
fun passed(page: Page?) { page?.let { it.title() } }
fun listed(books: List<Book>) { books.forEach { it.title() } }
fun cast(any: Any) { if (any is Page) any.title() }
"#,
        expect![[r#"
            built calls Page.title
            built calls page
            applied calls Book.title
            passed calls Page.title
            listed calls Book.title
            cast calls Page.title
        "#]],
    );
}

#[test]
fn a_run_of_modifiers_is_no_call() {
    check_calls(
        r#"
//- a.kt
internal expect open class Lock()

public abstract class Step {
    abstract fun run()
}
class First : Step() { override fun run() {} }
class Guard : Lock()
"#,
        expect![[r#"
            First calls Step
            First inherits Step
            Guard calls Lock
            Guard inherits Lock
        "#]],
    );
}
