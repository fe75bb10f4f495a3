//! PHP: namespaces, traits, and the types of docblocks.

use expect_test::expect;

use crate::{check_calls, check_imports};

#[test]
fn names_go_by_namespace_and_use() {
    check_imports(
        r#"
//- src/Mail/Sender.php
<?php
namespace App\Mail;
class Sender { public static function make(): static {} public function send() {} }
function render() {}
//- src/Sms/Sender.php
<?php
namespace App\Sms;
class Sender { public function send() {} }
//- src/Job.php
<?php
namespace App;
use App\Mail\Sender as Mailer;
use function App\Mail\render;
class Job {
    public function __construct(private Sms\Sender $sms) {}
    public function mail() { render(); Mailer::make()->send(); }
    public function text() { $this->sms?->send(); }
}
"#,
        expect![[r#"
            src/Job.php imports src/Mail/Sender.php
            src/Job.php:Job.mail calls src/Mail/Sender.php:Sender.make
            src/Job.php:Job.mail calls src/Mail/Sender.php:Sender.send
            src/Job.php:Job.mail calls src/Mail/Sender.php:render
            src/Job.php:Job.text calls src/Sms/Sender.php:Sender.send
        "#]],
    );
}

#[test]
fn traits_and_parents_lend_methods() {
    check_calls(
        r#"
//- a.php
<?php
trait Logs { function log() {} }
class Base { function save() {} static function boot() {} }
class Post extends Base {
    use Logs;
    function save() { $this->log(); parent::save(); static::boot(); }
}
"#,
        expect![[r#"
            Post inherits Base
            Post inherits Logs
            Post.save calls Logs.log
            Post.save calls Base.save
            Post.save calls Base.boot
        "#]],
    );
}

#[test]
fn docblocks_give_types() {
    check_calls(
        r#"
//- a.php
<?php
class Line { function price() {} }
class Fee { function price() {} }
class Order {
    /** @var Line[] */
    private $lines;
    /** @return array<int, Fee> */
    function fees() {}
    function net() { foreach ($this->lines as $line) { $line->price(); } }
    function extra() { foreach ($this->fees() as $fee) { $fee->price(); } }
    /** @param Fee $it */
    function one($it) { $it->price(); }
}
"#,
        expect![[r#"
            Order.net calls Line.price
            Order.extra calls Fee.price
            Order.extra calls Order.fees
            Order.one calls Fee.price
        "#]],
    );
}

#[test]
fn a_facade_hands_calls_to_its_service() {
    check_calls(
        r#"
//- a.php
<?php
class Rates { function today() {} }
class Taxes { function today() {} }
/** @method static int today() */
class Rate extends Facade { static function getFacadeAccessor() { return Rates::class; } }
/** @see \Taxes */
class Tax extends Facade { static function getFacadeAccessor() { return 'tax'; } }
function rate() { Rate::today(); }
function tax() { Tax::today(); }
"#,
        expect![[r#"
            rate calls Rates.today
            tax calls Taxes.today
        "#]],
    );
}
