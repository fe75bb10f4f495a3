(class_declaration name: (identifier) @name) @definition.class
(mixin_declaration (identifier) @name) @definition.module
(extension_declaration name: (identifier) @name) @definition.module
(enum_declaration name: (identifier) @name) @definition.enum
(type_alias . (type_identifier) @name) @definition.type
(function_declaration signature: (function_signature name: (identifier) @name)) @definition.function
(method_declaration
  signature: (method_signature
    [(function_signature name: (identifier) @name) (getter_signature name: (identifier) @name)])) @definition.function
(method_declaration
  signature: (method_signature
    [(constructor_signature name: (identifier) @name . (formal_parameter_list))
     (factory_constructor_signature name: (identifier) @name . (formal_parameter_list))])) @definition.constructor
(declaration (function_signature name: (identifier) @name)) @definition.function

(call_expression
  function: [(identifier) @name
             (member_expression property: (identifier) @name)
             (null_aware_member_expression property: (identifier) @name)]) @reference.call
(cascade_call_expression property: (identifier) @name) @reference.call
(new_expression type: (type . (type_identifier) @name)) @reference.call
(const_object_expression type: (type . (type_identifier) @name)) @reference.call
