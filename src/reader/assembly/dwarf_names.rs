//! The names of the numbers in debug nodes. The tables have those that can describe HLSL. Any other
//! number is printed as it is, which LLVM's assembler accepts too.

/// The tag of a local variable that is not a parameter.
pub const AUTO_VARIABLE: u64 = 0x100;

pub const TAGS: &[(u64, &str)] = &[
    (0x01, "DW_TAG_array_type"),
    (0x02, "DW_TAG_class_type"),
    (0x04, "DW_TAG_enumeration_type"),
    (0x08, "DW_TAG_imported_declaration"),
    (0x0d, "DW_TAG_member"),
    (0x0f, "DW_TAG_pointer_type"),
    (0x10, "DW_TAG_reference_type"),
    (0x13, "DW_TAG_structure_type"),
    (0x15, "DW_TAG_subroutine_type"),
    (0x16, "DW_TAG_typedef"),
    (0x17, "DW_TAG_union_type"),
    (0x1c, "DW_TAG_inheritance"),
    (0x1f, "DW_TAG_ptr_to_member_type"),
    (0x24, "DW_TAG_base_type"),
    (0x26, "DW_TAG_const_type"),
    (0x2a, "DW_TAG_friend"),
    (0x30, "DW_TAG_template_value_parameter"),
    (0x35, "DW_TAG_volatile_type"),
    (0x37, "DW_TAG_restrict_type"),
    (0x3a, "DW_TAG_imported_module"),
    (0x3b, "DW_TAG_unspecified_type"),
    (0x42, "DW_TAG_rvalue_reference_type"),
    (AUTO_VARIABLE, "DW_TAG_auto_variable"),
    (0x101, "DW_TAG_arg_variable"),
    (0x4106, "DW_TAG_GNU_template_template_param"),
    (0x4107, "DW_TAG_GNU_template_parameter_pack"),
];

pub const ENCODINGS: &[(u64, &str)] = &[
    (0x02, "DW_ATE_boolean"),
    (0x04, "DW_ATE_float"),
    (0x05, "DW_ATE_signed"),
    (0x06, "DW_ATE_signed_char"),
    (0x07, "DW_ATE_unsigned"),
    (0x08, "DW_ATE_unsigned_char"),
    (0x10, "DW_ATE_UTF"),
];

pub const LANGUAGES: &[(u64, &str)] = &[(0x04, "DW_LANG_C_plus_plus"), (0x0c, "DW_LANG_C99")];

pub const VIRTUALITIES: &[(u64, &str)] = &[
    (1, "DW_VIRTUALITY_virtual"),
    (2, "DW_VIRTUALITY_pure_virtual"),
];

/// The flags, in the order in which they are printed. `DIFlagPublic` has the bits of the next two.
pub const FLAGS: &[(u64, &str)] = &[
    (3, "DIFlagPublic"),
    (1, "DIFlagPrivate"),
    (2, "DIFlagProtected"),
    (1 << 2, "DIFlagFwdDecl"),
    (1 << 5, "DIFlagVirtual"),
    (1 << 6, "DIFlagArtificial"),
    (1 << 7, "DIFlagExplicit"),
    (1 << 8, "DIFlagPrototyped"),
    (1 << 10, "DIFlagObjectPointer"),
    (1 << 11, "DIFlagVector"),
    (1 << 12, "DIFlagStaticMember"),
    (1 << 13, "DIFlagLValueReference"),
    (1 << 14, "DIFlagRValueReference"),
];

/// The name of an operation in a `DIExpression`, and its number of operands.
pub fn expression_operation(opcode: u64) -> Option<(&'static str, usize)> {
    match opcode {
        0x06 => Some(("DW_OP_deref", 0)),
        0x22 => Some(("DW_OP_plus", 1)),
        0x9d => Some(("DW_OP_bit_piece", 2)),
        _ => None,
    }
}
