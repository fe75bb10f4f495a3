(variable_declaration ["const" "var"] . (identifier) @name [(struct_declaration) (union_declaration)]) @definition.class
(variable_declaration ["const" "var"] . (identifier) @name (enum_declaration)) @definition.enum
(function_declaration name: (identifier) @name) @definition.function

(call_expression function: [(identifier) @name (field_expression member: (identifier) @name)]) @reference.call
