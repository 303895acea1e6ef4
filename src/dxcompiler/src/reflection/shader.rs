//! The object for the reflection of a shader.

use std::ffi::CString;

use hlslc::container::reflection::{Parameter, Shader};

use super::c_string;
use super::descriptions::{BindingDesc, ParameterDesc, ShaderDesc};
use super::interfaces::{ID3D12ShaderReflection, Lent};
use super::resources::Resources;
use crate::com::{Class, HResult, NarrowStr, Out, Result, Vtable};

/// `D3D_FEATURE_LEVEL_12_0`, which DXC gives for every shader.
const MIN_FEATURE_LEVEL: u32 = 0xc000;

/// `D3D12_SHVER_GEOMETRY_SHADER`, which is in the high half of a version.
const GEOMETRY_SHADER: u32 = 2;

pub struct ShaderObject {
    shader: Shader,
    creator: Option<CString>,
    inputs: Signature,
    outputs: Signature,
    patch_constants: Signature,
    resources: Resources,
}

/// The parameters of a signature, each after its semantic.
struct Signature(Vec<(CString, Parameter)>);

impl Signature {
    fn new(parameters: &[Parameter]) -> Signature {
        let rows = parameters.iter();
        let rows = rows.map(|parameter| (c_string(&parameter.semantic), parameter.clone()));
        Signature(rows.collect())
    }

    fn describe(&self, index: u32, description: Out<ParameterDesc>) -> Result {
        let (semantic, parameter) = self.0.get(index as usize).ok_or(HResult::E_INVALIDARG)?;
        let written = description.set(ParameterDesc {
            semantic: semantic.as_ptr(),
            semantic_index: parameter.semantic_index,
            register: parameter.register,
            system_value: parameter.system_value,
            component_type: parameter.component_type,
            mask: parameter.mask,
            read_write_mask: parameter.read_write_mask,
            stream: parameter.stream,
            min_precision: parameter.min_precision,
        });
        written.or(Err(HResult::E_INVALIDARG))
    }
}

impl ShaderObject {
    pub fn new(shader: &Shader, creator: Option<&str>, resources: Resources) -> ShaderObject {
        ShaderObject {
            shader: shader.clone(),
            creator: creator.map(c_string),
            inputs: Signature::new(&shader.inputs),
            outputs: Signature::new(&shader.outputs),
            patch_constants: Signature::new(&shader.patch_constants),
            resources,
        }
    }
}

impl Class for ShaderObject {
    const INTERFACES: &[Vtable<Self>] = &[Vtable::of::<dyn ID3D12ShaderReflection>()];
}

impl ID3D12ShaderReflection for ShaderObject {
    unsafe fn GetDesc(&self, description: Out<ShaderDesc>) -> Result {
        let shader = &self.shader;
        let counts = shader.counts;
        description.set(ShaderDesc {
            version: shader.version,
            creator: match &self.creator {
                Some(creator) => creator.as_ptr(),
                None => std::ptr::null(),
            },
            buffer_count: self.resources.buffer_count(),
            binding_count: self.resources.binding_count(),
            input_count: shader.inputs.len() as u32,
            output_count: shader.outputs.len() as u32,
            patch_constant_count: shader.patch_constants.len() as u32,

            input_primitive: shader.input_primitive,
            output_topology: shader.output_topology,
            max_output_vertices: shader.max_output_vertices,
            instances: shader.instances,
            control_points: shader.control_points,
            tessellator_output: shader.tessellator_output,
            tessellator_partitioning: shader.tessellator_partitioning,
            tessellator_domain: shader.tessellator_domain,

            instructions: counts.total,
            array_bytes: counts.array_bytes,
            array_accesses: counts.array_accesses,
            branches: counts.branches,
            floats: counts.floats,
            ints: counts.ints,
            uints: counts.uints,
            plain_samples: counts.plain_samples,
            comparison_samples: counts.comparison_samples,
            bias_samples: counts.bias_samples,
            gradient_samples: counts.gradient_samples,
            resource_loads: counts.resource_loads,
            resource_stores: counts.resource_stores,
            stream_cuts: counts.stream_cuts,
            stream_emits: counts.stream_emits,
            barriers: counts.barriers,
            atomics: counts.atomics,
            ..ShaderDesc::default()
        })
    }

    unsafe fn GetConstantBufferByIndex(&self, index: u32) -> Lent {
        self.resources.buffer(index as usize)
    }

    unsafe fn GetConstantBufferByName(&self, name: NarrowStr) -> Lent {
        self.resources.buffer_by_name(name)
    }

    unsafe fn GetResourceBindingDesc(&self, index: u32, description: Out<BindingDesc>) -> Result {
        self.resources.describe_binding(index as usize, description)
    }

    unsafe fn GetInputParameterDesc(&self, index: u32, description: Out<ParameterDesc>) -> Result {
        self.inputs.describe(index, description)
    }

    unsafe fn GetOutputParameterDesc(&self, index: u32, description: Out<ParameterDesc>) -> Result {
        self.outputs.describe(index, description)
    }

    unsafe fn GetPatchConstantParameterDesc(
        &self,
        index: u32,
        description: Out<ParameterDesc>,
    ) -> Result {
        self.patch_constants.describe(index, description)
    }

    unsafe fn GetVariableByName(&self, name: NarrowStr) -> Lent {
        self.resources.variable_by_name(name)
    }

    unsafe fn GetResourceBindingDescByName(
        &self,
        name: NarrowStr,
        description: Out<BindingDesc>,
    ) -> Result {
        self.resources.describe_binding_by_name(name, description)
    }

    // These four count instructions of the bytecode before DXIL.
    unsafe fn GetMovInstructionCount(&self) -> u32 {
        0
    }

    unsafe fn GetMovcInstructionCount(&self) -> u32 {
        0
    }

    unsafe fn GetConversionInstructionCount(&self) -> u32 {
        0
    }

    unsafe fn GetBitwiseInstructionCount(&self) -> u32 {
        0
    }

    unsafe fn GetGSInputPrimitive(&self) -> u32 {
        match self.shader.version >> 16 {
            GEOMETRY_SHADER => self.shader.input_primitive,
            _ => 0,
        }
    }

    /// DXC says no for every shader.
    unsafe fn IsSampleFrequencyShader(&self) -> bool {
        false
    }

    unsafe fn GetNumInterfaceSlots(&self) -> u32 {
        0
    }

    unsafe fn GetMinFeatureLevel(&self, level: Out<u32>) -> Result {
        level.set(MIN_FEATURE_LEVEL)
    }

    unsafe fn GetThreadGroupSize(&self, x: Out<u32>, y: Out<u32>, z: Out<u32>) -> u32 {
        let mut threads = 1_u32;
        for (place, size) in [x, y, z].into_iter().zip(self.shader.thread_group_size) {
            place.set_if_wanted(size);
            threads = threads.wrapping_mul(size);
        }
        threads
    }

    unsafe fn GetRequiresFlags(&self) -> u64 {
        self.shader.required_features
    }
}
