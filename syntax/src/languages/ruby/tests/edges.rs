//! Ruby: reopened classes, mixins, accessors, and constants by nesting.

use expect_test::expect;
use quorum_graph::EdgeKind;

use crate::{check_calls, check_imports, check_kinds};

#[test]
fn constants_go_by_nesting_and_need_no_require() {
    check_calls(
        r#"
//- app/billing/invoice.rb
module Billing
  class Invoice
    def self.issue; end
  end
end
//- app/invoice.rb
class Invoice
  def self.issue; end
end
//- app/billing/run.rb
module Billing
  class Run
    def near = Invoice.issue
    def far = ::Invoice.issue
  end
end
"#,
        expect![[r#"
            app/billing/run.rb:Billing.Run.near calls app/billing/invoice.rb:Billing.Invoice.issue
            app/billing/run.rb:Billing.Run.far calls app/invoice.rb:Invoice.issue
        "#]],
    );
}

#[test]
fn a_reopened_class_is_one_class() {
    check_imports(
        r#"
//- lib/cart.rb
require_relative "cart/totals"
class Cart
  def initialize; end
  def pay = total
end
//- lib/cart/totals.rb
class Cart
  def total; end
end
//- lib/shop.rb
require "cart"
def buy
  cart = Cart.new
  cart.total
end
"#,
        expect![[r#"
            lib/cart.rb imports lib/cart/totals.rb
            lib/cart.rb:Cart.pay calls lib/cart/totals.rb:Cart.total
            lib/shop.rb imports lib/cart.rb
            lib/shop.rb:buy calls lib/cart.rb:Cart
            lib/shop.rb:buy calls lib/cart/totals.rb:Cart.total
        "#]],
    );
}

#[test]
fn mixins_and_accessors() {
    check_calls(
        r#"
//- a.rb
module Named
  def label; end
end
module Finds
  def find; end
end
class Printer
  def print; end
end
class Base
  def save; end
end
class Post < Base
  include Named
  extend Finds
  attr_reader :printer
  def initialize
    @printer = Printer.new
  end
  def save
    label
    printer.print
    Post.find
    super
  end
end
"#,
        expect![[r#"
            Post inherits Base
            Post inherits Named
            Post.initialize calls Printer
            Post.save calls Named.label
            Post.save calls Printer.print ?
            Post.save calls Post.printer
            Post.save calls Finds.find
            Post.save calls Base.save
        "#]],
    );
}

#[test]
fn associations_and_callbacks() {
    check_kinds(
        &[EdgeKind::Calls, EdgeKind::References],
        r#"
//- app/models/post.rb
class Post < ApplicationRecord
  has_many :comments
  belongs_to :author, class_name: "User"
  before_save :tidy
  def tidy
    comments.each { |comment| comment.hide }
    author.hide
  end
end
//- app/models/comment.rb
class Comment < ApplicationRecord
  def hide; end
end
//- app/models/user.rb
class User < ApplicationRecord
  def hide; end
end
"#,
        expect![[r#"
            app/models/post.rb:Post references app/models/post.rb:Post.tidy
            app/models/post.rb:Post.comments references app/models/comment.rb:Comment
            app/models/post.rb:Post.author references app/models/user.rb:User
            app/models/post.rb:Post.tidy calls app/models/comment.rb:Comment.hide ?
            app/models/post.rb:Post.tidy calls app/models/post.rb:Post.comments
            app/models/post.rb:Post.tidy calls app/models/post.rb:Post.author
            app/models/post.rb:Post.tidy calls app/models/user.rb:User.hide
        "#]],
    );
}

#[test]
fn a_module_may_have_its_own_methods() {
    check_calls(
        r#"
//- a.rb
module Copy
  module_function

  def call = tidy
  def tidy; end
end
module Move
  extend self
  def call; end
end
def copy = Copy.call
def move = Move.call
"#,
        expect![[r#"
            Copy.call calls Copy.tidy
            copy calls Copy.call
            move calls Move.call
        "#]],
    );
}
