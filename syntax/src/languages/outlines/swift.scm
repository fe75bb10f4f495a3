(class_declaration declaration_kind: "extension" name: (user_type (type_identifier) @name .)) @definition.extension
(class_declaration declaration_kind: "enum" name: (type_identifier) @name) @definition.enum
(class_declaration declaration_kind: ["class" "struct" "actor"] name: (type_identifier) @name) @definition.class
(protocol_declaration name: (type_identifier) @name) @definition.interface
(typealias_declaration "typealias" . (type_identifier) @name) @definition.type
(function_declaration "func" . (simple_identifier) @name) @definition.function
(protocol_function_declaration "func" . (simple_identifier) @name) @definition.function
(init_declaration "init" @name) @definition.constructor
(property_declaration (pattern (simple_identifier) @name) (computed_property)) @definition.function

(call_expression . (simple_identifier) @name) @reference.call
(call_expression . (navigation_expression (navigation_suffix (simple_identifier) @name))) @reference.call
