//! The structs in which reflection's methods describe things, laid out as the host has them.
//!
//! `hlslc::container::reflection` explains the fields. Those whose names start with an underscore
//! served older shader models, and DXC leaves them 0.

use std::ffi::{c_char, c_void};

use crate::com::Bool;

/// `D3D12_SHADER_DESC`.
#[repr(C)]
#[derive(Default)]
pub struct ShaderDesc {
    pub version: u32,
    pub creator: *const c_char,
    pub _flags: u32,
    pub buffer_count: u32,
    pub binding_count: u32,
    pub input_count: u32,
    pub output_count: u32,
    pub instructions: u32,
    pub _temporary_registers: u32,
    pub array_bytes: u32,
    pub _definitions: u32,
    pub _declarations: u32,
    pub plain_samples: u32,
    pub resource_loads: u32,
    pub comparison_samples: u32,
    pub bias_samples: u32,
    pub gradient_samples: u32,
    pub floats: u32,
    pub ints: u32,
    pub uints: u32,
    pub _static_branches: u32,
    pub branches: u32,
    pub _macro_instructions: u32,
    pub array_accesses: u32,
    pub stream_cuts: u32,
    pub stream_emits: u32,
    pub output_topology: u32,
    pub max_output_vertices: u32,
    pub input_primitive: u32,
    pub patch_constant_count: u32,
    pub instances: u32,
    pub control_points: u32,
    pub tessellator_output: u32,
    pub tessellator_partitioning: u32,
    pub tessellator_domain: u32,
    pub barriers: u32,
    pub atomics: u32,
    pub resource_stores: u32,
}

/// `D3D12_SIGNATURE_PARAMETER_DESC`.
#[repr(C)]
pub struct ParameterDesc {
    pub semantic: *const c_char,
    pub semantic_index: u32,
    pub register: u32,
    pub system_value: u32,
    pub component_type: u32,
    pub mask: u8,
    pub read_write_mask: u8,
    pub stream: u32,
    pub min_precision: u32,
}

/// `D3D12_SHADER_INPUT_BIND_DESC`.
#[repr(C)]
pub struct BindingDesc {
    pub name: *const c_char,
    pub input_type: u32,
    pub register: u32,
    pub count: u32,
    pub flags: u32,
    pub return_type: u32,
    pub dimension: u32,
    pub samples: u32,
    pub space: u32,
    pub id: u32,
}

/// `D3D12_SHADER_BUFFER_DESC`.
#[repr(C)]
pub struct BufferDesc {
    pub name: *const c_char,
    pub kind: u32,
    pub variable_count: u32,
    pub size: u32,
    pub _flags: u32,
}

/// `D3D12_SHADER_VARIABLE_DESC`.
#[repr(C)]
#[derive(Default)]
pub struct VariableDesc {
    pub name: *const c_char,
    pub offset: u32,
    pub size: u32,
    pub flags: u32,
    pub _default_value: *const c_void,
    pub first_texture: u32,
    pub _texture_count: u32,
    pub first_sampler: u32,
    pub _sampler_count: u32,
}

/// `D3D12_SHADER_TYPE_DESC`.
#[repr(C)]
#[derive(Default)]
pub struct TypeDesc {
    pub class: u32,
    pub variable_type: u32,
    pub rows: u32,
    pub columns: u32,
    pub elements: u32,
    pub member_count: u32,
    pub offset: u32,
    pub name: *const c_char,
}

/// `D3D12_LIBRARY_DESC`.
#[repr(C)]
#[derive(Default)]
pub struct LibraryDesc {
    pub _creator: *const c_char,
    pub _flags: u32,
    pub function_count: u32,
}

/// `D3D12_FUNCTION_DESC`.
#[repr(C)]
#[derive(Default)]
pub struct FunctionDesc {
    pub version: u32,
    pub _creator: *const c_char,
    pub _flags: u32,
    pub buffer_count: u32,
    pub binding_count: u32,
    pub _instruction_counts: [u32; 21],
    pub _min_feature_level: u32,
    pub required_features: u64,
    pub name: *const c_char,
    pub _parameter_count: i32,
    pub _has_return: Bool,
    pub _has_level_9_vertex_shader: Bool,
    pub _has_level_9_pixel_shader: Bool,
}
