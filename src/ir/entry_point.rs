//! An entry point: its stage, its inputs and outputs, and the settings from its attributes.

use super::named_enum::named_enum;
use super::{
    Emit, Function, FunctionId, Geometry, GlobalId, Mesh, NodeShader, Op, Prototype, Tessellation,
    Value,
};
use crate::base::Span;
use crate::target::{Stage, Stages};

/// One shader of a module.
#[derive(Clone, Debug)]
pub struct EntryPoint {
    pub name: String,
    pub stage: Stage,
    /// The shader's code. It has no parameters and no result: it loads the inputs from globals, and
    /// stores the outputs to globals.
    pub function: FunctionId,
    /// Each [`super::GlobalKind::Input`], used or not, in the order of the source's parameters.
    pub inputs: Vec<GlobalId>,
    /// Each [`super::GlobalKind::Output`]. Those of the return value come first, and then those of
    /// the parameters.
    pub outputs: Vec<GlobalId>,
    /// Each [`super::GlobalKind::Pipeline`], in the order of the source's parameters.
    pub pipeline_globals: Vec<GlobalId>,
    /// Set for a geometry shader.
    pub geometry: Option<Geometry>,
    /// Set for a hull shader or a domain shader.
    pub tessellation: Option<Tessellation>,
    /// Set for a mesh shader.
    pub mesh: Option<Mesh>,
    /// Set for a node shader.
    pub node: Option<Box<NodeShader>>,
    /// The entry point's function as the source declares it.
    pub prototype: Prototype,
    /// The arguments of `[numthreads]`, for a stage that runs in thread groups.
    pub threads: Option<[u32; 3]>,
    pub wave_size: Option<WaveSize>,
    /// Whether the shader has `[earlydepthstencil]`.
    pub early_depth_stencil: bool,
    /// Whether the shader has `[WaveOpsIncludeHelperLanes]`.
    pub waves_include_helpers: bool,
    /// The names of a pixel shader's attributes that stand for Vulkan execution modes, such as
    /// `vk::early_and_late_tests`.
    pub vulkan_modes: Vec<String>,
    /// The span of the `[RootSignature]` attribute. Its text is read from the tokens there, because
    /// they know the source location of each word.
    pub root_signature: Option<Span>,
    pub span: Span,
}

impl EntryPoint {
    /// An entry point with no inputs, outputs or attributes.
    pub fn new(name: String, stage: Stage, function: FunctionId, span: Span) -> EntryPoint {
        EntryPoint {
            prototype: Prototype::new(name.clone(), span),
            name,
            stage,
            function,
            inputs: Vec::new(),
            outputs: Vec::new(),
            pipeline_globals: Vec::new(),
            geometry: None,
            tessellation: None,
            mesh: None,
            node: None,
            threads: None,
            wave_size: None,
            early_depth_stencil: false,
            waves_include_helpers: false,
            vulkan_modes: Vec::new(),
            root_signature: None,
            span,
        }
    }

    /// The globals that hold a ray tracing shader's payload, attributes or callable data. The list
    /// is empty for any other stage.
    pub fn ray_parameters(&self) -> &[GlobalId] {
        if Stages::RAYS.has(self.stage) {
            &self.pipeline_globals
        } else {
            &[]
        }
    }

    /// The payload operand of the first `DispatchMesh`, if this is an amplification shader.
    /// `function` is the shader's code.
    pub fn mesh_payload(&self, function: &Function) -> Option<Value> {
        if self.stage != Stage::Amplification {
            return None;
        }

        let mut payload = None;
        function.walk(function.body, &mut |_, inst| {
            if payload.is_none() && inst.op == Op::Emit(Emit::DispatchMesh) {
                // The payload follows the three counts of thread groups.
                payload = Some(inst.args[3]);
            }
        });
        payload
    }
}

/// The arguments of `[WaveSize(least, most, preferred)]`. An argument that is left out is 0.
#[derive(Clone, Copy, Debug)]
pub struct WaveSize {
    pub least: u32,
    pub most: u32,
    pub preferred: u32,
}

named_enum! {
    /// A parameter that the pipeline passes to or from a shader as a whole, without semantics. Its
    /// global keeps the declared type.
    enum PipelineStorage {
        /// The struct that a hit shader or a miss shader loads and stores.
        RayPayload = "ray_payload",
        /// The struct that a callable shader loads and stores.
        CallableData = "callable_data",
        /// The struct that describes an intersection, which a hit shader loads.
        HitAttributes = "hit_attributes",
        /// The struct from the amplification shader, which a mesh shader loads.
        MeshPayload = "mesh_payload",
        /// The array that a mesh shader stores, with a `uint` for each corner of each primitive.
        Indices = "indices",
    }
}
