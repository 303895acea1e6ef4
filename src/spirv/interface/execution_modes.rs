//! Declares an entry point's execution modes.
//!
//! Most come from its attributes, its semantics and the compiler's flags, and are declared before
//! its code is translated. The rest are added when the code turns out to need them, as a derivative
//! in a compute shader does.

use rspirv::spirv::{Capability, ExecutionMode, Op, Word};

use crate::base::{Code, Diagnostic, Result};
use crate::ir::{
    Context, Domain, EntryPoint, Geometry, GlobalKind, Hull, Mesh, Partitioning, Primitive,
    SystemValue, TessellatorOutput,
};
use crate::spirv::module::{Literal, Operand, extensions};
use crate::spirv::types::Builder;
use crate::target::stage_limits::QuadLayout;
use crate::target::{DenormalMode, ShaderModel, Stage};
use crate::types::Topology;

/// The width of the floats that `-Gis` and `-denorm` apply to.
const FLOAT_BITS: u32 = 32;

/// An attribute of a pixel shader that stands for an execution mode.
struct PixelAttribute {
    name: &'static str,
    mode: ExecutionMode,
    effect: AttributeEffect,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum AttributeEffect {
    PostDepthCoverage,
    EarlyAndLateTests,
    /// A promise of how the shader's depth compares with the rasterizer's.
    PromisesDepth,
    /// A promise of how the shader's stencil reference compares with the pipeline's, on front
    /// faces.
    PromisesFrontStencil,
    /// The same promise on back faces.
    PromisesBackStencil,
}

const fn row(name: &'static str, mode: ExecutionMode, effect: AttributeEffect) -> PixelAttribute {
    PixelAttribute { name, mode, effect }
}

/// The columns are the attribute's name, its mode and its effect.
#[rustfmt::skip]
const PIXEL_ATTRIBUTES: [PixelAttribute; 9] = {
    use AttributeEffect::*;
    use ExecutionMode as Mode;
    [
        row("vk::post_depth_coverage", Mode::PostDepthCoverage, PostDepthCoverage),
        row("vk::early_and_late_tests", Mode::EarlyAndLateFragmentTestsAMD, EarlyAndLateTests),
        row("vk::depth_unchanged", Mode::DepthUnchanged, PromisesDepth),
        row("vk::stencil_ref_unchanged_front", Mode::StencilRefUnchangedFrontAMD, PromisesFrontStencil),
        row("vk::stencil_ref_greater_equal_front", Mode::StencilRefGreaterFrontAMD, PromisesFrontStencil),
        row("vk::stencil_ref_less_equal_front", Mode::StencilRefLessFrontAMD, PromisesFrontStencil),
        row("vk::stencil_ref_unchanged_back", Mode::StencilRefUnchangedBackAMD, PromisesBackStencil),
        row("vk::stencil_ref_greater_equal_back", Mode::StencilRefGreaterBackAMD, PromisesBackStencil),
        row("vk::stencil_ref_less_equal_back", Mode::StencilRefLessBackAMD, PromisesBackStencil),
    ]
};

/// Adds execution modes to one entry point.
///
/// The default value is for an exported function. That can have no modes, so it ignores them.
#[derive(Default)]
pub struct ExecutionModes {
    /// The id of the entry point's function.
    function: Option<Word>,
    /// The arguments of `[numthreads]`.
    threads: Option<[u32; 3]>,
}

impl ExecutionModes {
    /// Declares the modes that do not depend on the code. `function` is the entry point's id.
    pub fn declare(b: &mut Builder, entry: &EntryPoint, function: Word) -> Result<ExecutionModes> {
        let modes = ExecutionModes {
            function: Some(function),
            threads: entry.threads,
        };
        if let Some(threads) = entry.threads {
            let thread_count = threads.into_iter().try_fold(1, u32::checked_mul);
            if thread_count.is_none() {
                let [x, y, z] = threads;
                let message = format!("a thread group of {x} x {y} x {z} threads is out of range");
                return Err(Diagnostic::error(Code::ThreadCount, entry.span, message).into());
            }
            modes.add_with(b, ExecutionMode::LocalSize, &threads);
        }
        if entry.stage == Stage::Pixel {
            modes.add_pixel_modes(b, entry);
            modes.add_pixel_attributes(b, entry)?;
        }
        if let Some(geometry) = &entry.geometry {
            modes.add_geometry_modes(b, geometry);
        }
        if let Some(mesh) = entry.mesh {
            modes.add_mesh_modes(b, mesh);
        }
        if let Some(tessellation) = &entry.tessellation {
            if let Some(domain) = tessellation.domain {
                modes.add_domain(b, domain);
            }
            if let Some(hull) = &tessellation.hull {
                modes.add_hull_modes(b, hull);
            }
        }
        modes.add_modes_of_flags(b);
        Ok(modes)
    }

    /// Adds any mode. `op` is `OpExecutionMode` or `OpExecutionModeId`, and the first operand is
    /// the mode's number.
    pub fn add_raw(&self, b: &mut Builder, op: Op, operands: impl Iterator<Item = Operand>) {
        if let Some(function) = self.function {
            b.writer.execution_mode(op, function, operands);
        }
    }

    fn add_with(&self, b: &mut Builder, mode: ExecutionMode, values: &[u32]) {
        let words = [mode as Word].into_iter().chain(values.iter().copied());
        self.add_raw(b, Op::ExecutionMode, words.map(Literal));
    }

    fn add(&self, b: &mut Builder, mode: ExecutionMode) {
        self.add_with(b, mode, &[]);
    }

    fn add_maximal_reconvergence(&self, b: &mut Builder) {
        b.writer.need_extension(extensions::MAXIMAL_RECONVERGENCE);
        self.add(b, ExecutionMode::MaximallyReconvergesKHR);
    }

    fn add_modes_of_flags(&self, b: &mut Builder) {
        if b.spirv_options().maximal_reconvergence {
            self.add_maximal_reconvergence(b);
        }
        if b.options.ieee_strict {
            b.writer
                .need_capability(Capability::SignedZeroInfNanPreserve);
            self.add_with(b, ExecutionMode::SignedZeroInfNanPreserve, &[FLOAT_BITS]);
        }
        if let Some(denormals) = b.options.denormals {
            let (capability, mode) = match denormals {
                DenormalMode::Preserve => {
                    (Capability::DenormPreserve, ExecutionMode::DenormPreserve)
                }
                DenormalMode::FlushToZero => (
                    Capability::DenormFlushToZero,
                    ExecutionMode::DenormFlushToZero,
                ),
            };
            b.writer.need_capability(capability);
            self.add_with(b, mode, &[FLOAT_BITS]);
        }
    }

    /// Adds the modes that follow from a pixel shader's outputs and from Direct3D's attributes.
    fn add_pixel_modes(&self, b: &mut Builder, entry: &EntryPoint) {
        let cx = b.cx;
        let has = |system| has_system_value(cx, entry, system);

        self.add(b, ExecutionMode::OriginUpperLeft);
        if entry.early_depth_stencil {
            self.add(b, ExecutionMode::EarlyFragmentTests);
        }
        if has(SystemValue::Depth) || has_conservative_depth(cx, entry) {
            self.add(b, ExecutionMode::DepthReplacing);
        }
        if has(SystemValue::DepthGreaterEqual) {
            self.add(b, ExecutionMode::DepthGreater);
        }
        if has(SystemValue::DepthLessEqual) {
            self.add(b, ExecutionMode::DepthLess);
        }
        if has(SystemValue::StencilRef) {
            self.add(b, ExecutionMode::StencilRefReplacingEXT);
        }
        if entry.waves_include_helpers {
            self.add_maximal_reconvergence(b);
            b.writer.need_capability(Capability::QuadControlKHR);
            self.add(b, ExecutionMode::RequireFullQuadsKHR);
        }
    }

    /// Adds the modes of a pixel shader's `[[vk::…]]` attributes.
    fn add_pixel_attributes(&self, b: &mut Builder, entry: &EntryPoint) -> Result<()> {
        let is_written =
            |row: &&PixelAttribute| entry.vulkan_modes.iter().any(|name| name == row.name);
        let attributes: Vec<&PixelAttribute> = PIXEL_ATTRIBUTES.iter().filter(is_written).collect();
        check_promises(b.cx, entry, &attributes)?;

        for attribute in attributes {
            self.add(b, attribute.mode);
            let writer = &mut b.writer;
            match attribute.effect {
                AttributeEffect::PostDepthCoverage => {
                    writer.need_capability(Capability::SampleMaskPostDepthCoverage);
                }
                AttributeEffect::EarlyAndLateTests => {
                    writer.need_extension(extensions::EARLY_AND_LATE_TESTS);
                }
                AttributeEffect::PromisesDepth => {}
                AttributeEffect::PromisesFrontStencil | AttributeEffect::PromisesBackStencil => {
                    writer.need_capability(Capability::StencilExportEXT);
                    writer.need_extension(extensions::EARLY_AND_LATE_TESTS);
                }
            }
        }
        Ok(())
    }

    fn add_geometry_modes(&self, b: &mut Builder, geometry: &Geometry) {
        let input = match geometry.input {
            Primitive::Point => ExecutionMode::InputPoints,
            Primitive::Line => ExecutionMode::InputLines,
            Primitive::Triangle => ExecutionMode::Triangles,
            Primitive::LineWithAdjacency => ExecutionMode::InputLinesAdjacency,
            Primitive::TriangleWithAdjacency => ExecutionMode::InputTrianglesAdjacency,
        };
        let output = match geometry.output {
            Topology::Point => ExecutionMode::OutputPoints,
            Topology::Line => ExecutionMode::OutputLineStrip,
            Topology::Triangle => ExecutionMode::OutputTriangleStrip,
        };
        self.add_with(b, ExecutionMode::OutputVertices, &[geometry.max_vertices]);
        self.add_with(b, ExecutionMode::Invocations, &[geometry.instances]);
        self.add(b, input);
        self.add(b, output);
    }

    fn add_mesh_modes(&self, b: &mut Builder, mesh: Mesh) {
        let output = match mesh.topology {
            Topology::Point => ExecutionMode::OutputPoints,
            Topology::Line => ExecutionMode::OutputLinesEXT,
            Topology::Triangle => ExecutionMode::OutputTrianglesEXT,
        };
        self.add(b, output);
        // Vulkan wants room for one vertex and one primitive, even in a shader that outputs none.
        self.add_with(
            b,
            ExecutionMode::OutputVertices,
            &[mesh.max_vertices.max(1)],
        );
        self.add_with(
            b,
            ExecutionMode::OutputPrimitivesEXT,
            &[mesh.max_primitives.max(1)],
        );
    }

    fn add_domain(&self, b: &mut Builder, domain: Domain) {
        let mode = match domain {
            Domain::Isoline => ExecutionMode::Isolines,
            Domain::Triangle => ExecutionMode::Triangles,
            Domain::Quad => ExecutionMode::Quads,
        };
        self.add(b, mode);
    }

    fn add_hull_modes(&self, b: &mut Builder, hull: &Hull) {
        if let Some(partitioning) = hull.partitioning {
            let spacing = match partitioning {
                // Direct3D's tessellator does not round to a power of two either. The shader must.
                Partitioning::Integer | Partitioning::Pow2 => ExecutionMode::SpacingEqual,
                Partitioning::FractionalOdd => ExecutionMode::SpacingFractionalOdd,
                Partitioning::FractionalEven => ExecutionMode::SpacingFractionalEven,
            };
            self.add(b, spacing);
        }
        match hull.topology {
            TessellatorOutput::Point => self.add(b, ExecutionMode::PointMode),
            TessellatorOutput::Line => {}
            TessellatorOutput::Clockwise => self.add(b, ExecutionMode::VertexOrderCw),
            TessellatorOutput::CounterClockwise => self.add(b, ExecutionMode::VertexOrderCcw),
        }
        self.add_with(b, ExecutionMode::OutputVertices, &[hull.output_points]);
    }

    /// Adds the fragment interlock that rasterizer-ordered views need. As in DXC, the inputs say
    /// what it orders: samples under `SV_SampleIndex`, coarse pixels under `SV_ShadingRate`, and
    /// otherwise pixels.
    pub fn need_interlock(&self, b: &mut Builder, entry: &EntryPoint) {
        if has_system_value(b.cx, entry, SystemValue::SampleIndex) {
            b.writer
                .need_capability(Capability::FragmentShaderSampleInterlockEXT);
            self.add(b, ExecutionMode::SampleInterlockOrderedEXT);
        } else if has_system_value(b.cx, entry, SystemValue::ShadingRate) {
            b.writer
                .need_capability(Capability::FragmentShaderShadingRateInterlockEXT);
            self.add(b, ExecutionMode::ShadingRateInterlockOrderedEXT);
        } else {
            b.writer
                .need_capability(Capability::FragmentShaderPixelInterlockEXT);
            self.add(b, ExecutionMode::PixelInterlockOrderedEXT);
        }
    }

    /// Adds the mode that a derivative needs outside a pixel shader, which says how threads form
    /// quads. An exported function leaves that to its callers.
    pub fn need_derivatives(&self, b: &mut Builder) -> Result<()> {
        if let None | Some(Stage::Pixel) = b.stage {
            return Ok(());
        }
        let Some(layout) = self.quad_layout() else {
            let what = "derivatives outside pixel shaders and thread groups that divide into quads";
            return Err(b.unsupported(what));
        };
        self.add_quad_layout(b, layout);
        Ok(())
    }

    /// Adds the mode that a quad operation needs. From shader model 6.6, one in a two-dimensional
    /// thread group works on the same threads as a derivative.
    pub fn need_quad_operations(&self, b: &mut Builder) {
        let is_square = self.quad_layout() == Some(QuadLayout::Square);
        if is_square && b.options.profile.model >= ShaderModel(6) {
            self.add_quad_layout(b, QuadLayout::Square);
        }
    }

    fn quad_layout(&self) -> Option<QuadLayout> {
        QuadLayout::of(self.threads?)
    }

    fn add_quad_layout(&self, b: &mut Builder, layout: QuadLayout) {
        match layout {
            QuadLayout::Linear => {
                b.writer
                    .need_capability(Capability::ComputeDerivativeGroupLinearKHR);
                self.add(b, ExecutionMode::DerivativeGroupLinearKHR);
            }
            QuadLayout::Square => {
                b.writer
                    .need_capability(Capability::ComputeDerivativeGroupQuadsKHR);
                self.add(b, ExecutionMode::DerivativeGroupQuadsKHR);
            }
        }
    }
}

/// Refuses a pixel shader that makes two promises about the same output.
fn check_promises(cx: &Context, entry: &EntryPoint, attributes: &[&PixelAttribute]) -> Result<()> {
    for promise in [
        AttributeEffect::PromisesFrontStencil,
        AttributeEffect::PromisesBackStencil,
        AttributeEffect::PromisesDepth,
    ] {
        // `SV_DepthGreaterEqual` and `SV_DepthLessEqual` are promises too.
        let mut is_promised =
            promise == AttributeEffect::PromisesDepth && has_conservative_depth(cx, entry);
        for attribute in attributes
            .iter()
            .filter(|attribute| attribute.effect == promise)
        {
            if is_promised {
                let name = attribute.name;
                let message =
                    format!("`[[{name}]]` contradicts another promise about the same value");
                return Err(Diagnostic::error(Code::InvalidAnnotation, entry.span, message).into());
            }
            is_promised = true;
        }
    }
    Ok(())
}

fn has_conservative_depth(cx: &Context, entry: &EntryPoint) -> bool {
    has_system_value(cx, entry, SystemValue::DepthGreaterEqual)
        || has_system_value(cx, entry, SystemValue::DepthLessEqual)
}

/// Whether the entry point has this system value as an input or as an output.
fn has_system_value(cx: &Context, entry: &EntryPoint, system: SystemValue) -> bool {
    let mut varyings = entry.inputs.iter().chain(&entry.outputs);
    varyings.any(|&global| match &cx.globals[global].kind {
        GlobalKind::Input(varying) | GlobalKind::Output(varying) => varying.system == Some(system),
        _ => false,
    })
}
