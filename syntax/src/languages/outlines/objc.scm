(class_interface "@interface" . (identifier) @name) @definition.interface
(protocol_declaration "@protocol" . (identifier) @name) @definition.interface
(class_implementation "@implementation" . (identifier) @name) @definition.class
; A method goes by the first word of its selector.
(method_definition (method_type) . (identifier) @name) @definition.function
(function_definition
  declarator: [(function_declarator declarator: (identifier) @name)
               (pointer_declarator declarator: (function_declarator declarator: (identifier) @name))]) @definition.function

(message_expression receiver: (_) . method: (identifier) @name) @reference.call
(call_expression function: (identifier) @name) @reference.call
