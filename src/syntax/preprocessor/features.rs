//! The answers of `__has_feature(name)` and `__has_extension(name)`.
//!
//! They are DXC's answers, so that a header takes the same branch under both compilers. DXC
//! inherits most of them from Clang, and they say nothing about HLSL: for example, DXC reports the
//! feature `is_enum` but refuses `__is_enum`.

use crate::target::Target;

/// The features that are reported for every target, with one space between each two.
const FEATURES: &str = "\
    arc_cf_code_audited assume_nonnull attribute_analyzer_noreturn attribute_availability \
    attribute_availability_app_extension attribute_availability_with_message \
    attribute_cf_consumed attribute_cf_returns_not_retained attribute_cf_returns_on_parameters \
    attribute_cf_returns_retained attribute_deprecated_with_message attribute_ext_vector_type \
    attribute_ns_consumed attribute_ns_consumes_self attribute_ns_returns_not_retained \
    attribute_ns_returns_retained attribute_objc_ivar_unused attribute_objc_method_family \
    attribute_overloadable attribute_unavailable_with_message attribute_unused_on_fields \
    c_thread_safety_attributes enumerator_attributes has_nothrow_assign has_nothrow_constructor \
    has_nothrow_copy has_trivial_assign has_trivial_constructor has_trivial_copy \
    has_trivial_destructor has_virtual_destructor is_abstract is_base_of is_class \
    is_constructible is_convertible_to is_empty is_enum is_final is_literal is_pod is_polymorphic \
    is_standard_layout is_trivial is_trivially_assignable is_trivially_constructible \
    is_trivially_copyable is_union nullability objc_bool objc_bridge_id \
    objc_bridge_id_on_typedefs objc_property_explicit_atomic objc_protocol_qualifier_mangling \
    ownership_holds ownership_returns ownership_takes underlying_type";

/// The names that `__has_extension` reports in addition to the features.
const EXTENSIONS: &str = "\
    c_alignas c_alignof c_atomic c_generic_selections c_static_assert cxx_atomic \
    cxx_binary_literals cxx_deleted_functions cxx_explicit_conversions cxx_inline_namespaces \
    cxx_local_type_template_args cxx_nonstatic_member_init cxx_override_control cxx_range_for \
    cxx_reference_qualified_functions cxx_rvalue_references cxx_variable_templates \
    cxx_variadic_templates";

pub fn has_feature(name: &str, target: Target) -> bool {
    match strip_underscores(name) {
        "hlsl_vk_buffer_pointer" => target == Target::Spirv,
        name => is_listed(name, FEATURES),
    }
}

pub fn has_extension(name: &str, target: Target) -> bool {
    has_feature(name, target) || is_listed(strip_underscores(name), EXTENSIONS)
}

fn is_listed(name: &str, list: &str) -> bool {
    list.split(' ').any(|listed| listed == name)
}

/// Turns `__name__` into `name`. Both spellings are accepted, so that a header can use the one that
/// no macro of the user's would replace.
fn strip_underscores(name: &str) -> &str {
    name.strip_prefix("__")
        .and_then(|rest| rest.strip_suffix("__"))
        .unwrap_or(name)
}
