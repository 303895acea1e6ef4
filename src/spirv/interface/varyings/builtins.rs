//! Describes Vulkan's built-in variables, and looks up the names in `[[vk::builtin]]`.

use rspirv::spirv::{BuiltIn, Capability};

use super::stage_varying::{PRE_RASTERIZER_STAGES, StageSide};
use crate::base::{Code, Diagnostic, Result, Span};
use crate::target::{Stage, Stages};
use crate::types::{Scalar, Ty};

/// A built-in variable with the type that Vulkan gives it, whatever type the shader declares.
#[derive(Clone, Copy)]
pub struct BuiltInVariable {
    pub builtin: BuiltIn,
    /// The type of the variable, or of its elements if it is an array.
    pub ty: Ty,
    /// The least length, if the variable is an array. All the varyings that map to the array share
    /// it, and it grows to have an element for each of their scalars.
    pub min_length: Option<u32>,
    pub capability: Option<Capability>,
}

impl BuiltInVariable {
    pub const BASE_VERTEX: Self =
        Self::uint(BuiltIn::BaseVertex).needing(Capability::DrawParameters);
    pub const BASE_INSTANCE: Self =
        Self::uint(BuiltIn::BaseInstance).needing(Capability::DrawParameters);

    pub const fn new(builtin: BuiltIn, ty: Ty) -> Self {
        BuiltInVariable {
            builtin,
            ty,
            min_length: None,
            capability: None,
        }
    }

    pub const fn uint(builtin: BuiltIn) -> Self {
        Self::new(builtin, Ty::UINT)
    }

    pub const fn array(builtin: BuiltIn, element: Ty, min_length: u32) -> Self {
        BuiltInVariable {
            min_length: Some(min_length),
            ..Self::new(builtin, element)
        }
    }

    /// The same variable, with a capability that it needs.
    pub const fn needing(self, capability: Capability) -> Self {
        BuiltInVariable {
            capability: Some(capability),
            ..self
        }
    }

    /// The variable for a mesh shader's indices under `SPV_EXT_mesh_shader`. It has an element for
    /// each primitive, with a lane for each of the primitive's corners.
    pub fn mesh_indices(corners: u16) -> Self {
        let builtin = match corners {
            1 => BuiltIn::PrimitivePointIndicesEXT,
            2 => BuiltIn::PrimitiveLineIndicesEXT,
            _ => BuiltIn::PrimitiveTriangleIndicesEXT,
        };
        Self::new(builtin, Ty::vector(Scalar::U32, corners))
    }

    /// The variable for a mesh shader's indices under `SPV_NV_mesh_shader`: one flat array.
    pub const NV_MESH_INDICES: Self = Self::array(BuiltIn::PrimitiveIndicesNV, Ty::UINT, 1);

    pub fn is_array(self) -> bool {
        self.min_length.is_some()
    }

    /// Whether two loads of the variable in one invocation may give different values.
    pub fn is_volatile(self, stage: Stage) -> bool {
        match self.builtin {
            // A ray tracing shader can move to another wave while it runs.
            BuiltIn::SubgroupSize | BuiltIn::SubgroupLocalInvocationId => Stages::RAYS.has(stage),
            // Reporting a hit shortens the ray.
            BuiltIn::RayTmaxKHR => stage == Stage::Intersection,
            // `discard` turns a lane into a helper.
            BuiltIn::HelperInvocation => true,
            _ => false,
        }
    }

    /// Whether Vulkan lacks the variable in this stage. A pixel shader may still declare it, so
    /// that the shader can share a struct with the stage before.
    pub fn is_absent(self, stage: Stage) -> bool {
        stage == Stage::Pixel
            && matches!(self.builtin, BuiltIn::PointSize | BuiltIn::CullPrimitiveEXT)
    }
}

/// A variable that `[[vk::builtin]]` can name.
struct NamedBuiltIn {
    name: &'static str,
    variable: BuiltInVariable,
    /// The stages that have it as an input.
    inputs: Stages,
    /// The stages that have it as an output.
    outputs: Stages,
}

const NAMED_BUILTINS: [NamedBuiltIn; 7] = [
    NamedBuiltIn {
        name: "PointSize",
        variable: BuiltInVariable::new(BuiltIn::PointSize, Ty::FLOAT),
        inputs: Stages::HULL
            .union(Stages::DOMAIN)
            .union(Stages::GEOMETRY)
            .union(Stages::PIXEL),
        outputs: PRE_RASTERIZER_STAGES.union(Stages::HULL),
    },
    NamedBuiltIn {
        name: "HelperInvocation",
        variable: BuiltInVariable::new(BuiltIn::HelperInvocation, Ty::BOOL),
        inputs: Stages::PIXEL,
        outputs: Stages::empty(),
    },
    NamedBuiltIn {
        name: "BaseVertex",
        variable: BuiltInVariable::BASE_VERTEX,
        inputs: Stages::VERTEX,
        outputs: Stages::empty(),
    },
    NamedBuiltIn {
        name: "BaseInstance",
        variable: BuiltInVariable::BASE_INSTANCE,
        inputs: Stages::VERTEX,
        outputs: Stages::empty(),
    },
    NamedBuiltIn {
        name: "DrawIndex",
        variable: BuiltInVariable::uint(BuiltIn::DrawIndex).needing(Capability::DrawParameters),
        inputs: Stages::VERTEX
            .union(Stages::MESH)
            .union(Stages::AMPLIFICATION),
        outputs: Stages::empty(),
    },
    NamedBuiltIn {
        name: "DeviceIndex",
        variable: BuiltInVariable::uint(BuiltIn::DeviceIndex).needing(Capability::DeviceGroup),
        inputs: Stages::all(),
        outputs: Stages::empty(),
    },
    NamedBuiltIn {
        name: "ViewportMaskNV",
        variable: BuiltInVariable::array(BuiltIn::ViewportMaskNV, Ty::INT, 1)
            .needing(Capability::ShaderViewportMaskNV),
        inputs: Stages::empty(),
        outputs: PRE_RASTERIZER_STAGES,
    },
];

/// The variable that `[[vk::builtin(name)]]` names. `declared` is the type that the attribute
/// stands on, without its arrays, and `span` is where it is declared.
pub fn by_name(name: &str, declared: Ty, side: StageSide, span: Span) -> Result<BuiltInVariable> {
    let error = |message| Err(Diagnostic::error(Code::VulkanBuiltIn, span, message).into());
    let Some(row) = NAMED_BUILTINS.iter().find(|row| row.name == name) else {
        return error(format!(
            "`{name}` is not a built-in variable that `[[vk::builtin]]` can name"
        ));
    };

    let (stages, direction) = if side.is_input {
        (row.inputs, "input")
    } else {
        (row.outputs, "output")
    };
    if !stages.has(side.stage) {
        let stage = side.stage.description();
        return error(format!("`{name}` cannot be an {direction} of {stage}"));
    }

    let mut variable = row.variable;
    if !is_equal_but_for_sign(declared, variable.ty) {
        let expected = variable.ty.element().name();
        return error(format!("the built-in variable `{name}` is a `{expected}`"));
    }
    // `SPV_NV_mesh_shader` has the mask without the extension that introduced it.
    if side.stage == Stage::Mesh && variable.builtin == BuiltIn::ViewportMaskNV {
        variable.capability = None;
    }
    Ok(variable)
}

/// Whether two numeric types have as many lanes, of the same width and the same kind of scalar.
fn is_equal_but_for_sign(left: Ty, right: Ty) -> bool {
    let left_scalar = left.element();
    let right_scalar = right.element();
    left.lanes() == right.lanes()
        && left_scalar.bits() == right_scalar.bits()
        && left_scalar.is_float() == right_scalar.is_float()
        && (left_scalar == Scalar::Bool) == (right_scalar == Scalar::Bool)
}
