(call target: (identifier) @_word (arguments . (alias) @name) (#eq? @_word "defmodule")) @definition.module
(call target: (identifier) @_word (arguments . (alias) @name) (#eq? @_word "defprotocol")) @definition.interface
(call
  target: (identifier) @_word
  (arguments . [(identifier) @name
                (call target: (identifier) @name)
                (binary_operator left: (call target: (identifier) @name) operator: "when")])
  (#any-of? @_word "def" "defp" "defdelegate" "defguard" "defguardp" "defmacro" "defmacrop")) @definition.function

; A type's specification looks like a call, and so does each keyword.
(unary_operator
  operator: "@"
  operand: (call (arguments . (binary_operator left: (call target: (identifier) @name) operator: "::")))) @ignore.call
(call
  target: (identifier) @name
  (#not-match? @name "^(def.*|alias|case|cond|doc|for|if|impl|import|moduledoc|quote|require|spec|unless|use|with)$")) @reference.call
(call target: (dot right: (identifier) @name)) @reference.call
(binary_operator operator: "|>" right: (identifier) @name) @reference.call
