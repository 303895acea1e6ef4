//! An entry point's execution modes: those of its attributes and flags, and those that its ops call for.

use rspirv::spirv::{Capability, ExecutionMode, Op, Word};

use crate::base::{Code, Diagnostic, Result};
use crate::ir::{Context, EntryPoint, GlobalKind, Partitioning, SystemValue, Tessellated};
use crate::spirv::module::writer::{Literal, Operand};
use crate::spirv::types::builder::Builder;
use crate::target::stage_limits::QuadLayout;
use crate::target::{ShaderModel, Stage};

const EARLY_AND_LATE: &str = "SPV_AMD_shader_early_and_late_fragment_tests";

/// The attributes of a pixel shader that stand for an execution mode.
const ATTRIBUTE_MODES: [(&str, ExecutionMode); 9] = [
    ("vk::post_depth_coverage", ExecutionMode::PostDepthCoverage),
    (
        "vk::early_and_late_tests",
        ExecutionMode::EarlyAndLateFragmentTestsAMD,
    ),
    ("vk::depth_unchanged", ExecutionMode::DepthUnchanged),
    (
        "vk::stencil_ref_unchanged_front",
        ExecutionMode::StencilRefUnchangedFrontAMD,
    ),
    (
        "vk::stencil_ref_greater_equal_front",
        ExecutionMode::StencilRefGreaterFrontAMD,
    ),
    (
        "vk::stencil_ref_less_equal_front",
        ExecutionMode::StencilRefLessFrontAMD,
    ),
    (
        "vk::stencil_ref_unchanged_back",
        ExecutionMode::StencilRefUnchangedBackAMD,
    ),
    (
        "vk::stencil_ref_greater_equal_back",
        ExecutionMode::StencilRefGreaterBackAMD,
    ),
    (
        "vk::stencil_ref_less_equal_back",
        ExecutionMode::StencilRefLessBackAMD,
    ),
];

/// The default is for an exported function, which has no modes and leaves derivatives to its callers.
#[derive(Default)]
pub struct Modes {
    function: Option<Word>,
    threads: Option<[u32; 3]>,
}

fn has(cx: &Context, point: &EntryPoint, system: SystemValue) -> bool {
    point
        .inputs
        .iter()
        .chain(&point.outputs)
        .any(|&global| match &cx.globals[global].kind {
            GlobalKind::Input(varying) | GlobalKind::Output(varying) => {
                varying.system == Some(system)
            }
            _ => false,
        })
}

impl Modes {
    pub fn declare(b: &mut Builder, point: &EntryPoint, function: Word) -> Result<Modes> {
        let modes = Modes {
            function: Some(function),
            threads: point.threads,
        };
        if let Some(threads) = point.threads {
            if threads.into_iter().try_fold(1, u32::checked_mul).is_none() {
                return Err(Diagnostic::error(
                    Code::ThreadCount,
                    point.span,
                    "this thread group's size is out of range",
                )
                .into());
            }
            modes.add(b, ExecutionMode::LocalSize, &threads);
        }
        if point.stage == Stage::Pixel {
            modes.of_pixels(b, point);
            modes.of_attributes(b, point)?;
        }
        modes.of_primitives(b, point);
        modes.of_flags(b);
        Ok(modes)
    }

    /// `op` is `ExecutionMode` or `ExecutionModeId`, and the mode is the first of the operands.
    pub fn add_any(&self, b: &mut Builder, op: Op, operands: impl Iterator<Item = Operand>) {
        if let Some(function) = self.function {
            b.w.mode(op, function, operands);
        }
    }

    fn add(&self, b: &mut Builder, mode: ExecutionMode, values: &[u32]) {
        self.add_any(
            b,
            Op::ExecutionMode,
            [mode as Word].iter().chain(values).copied().map(Literal),
        );
    }

    fn add_with(
        &self,
        b: &mut Builder,
        (mode, capability): (ExecutionMode, Capability),
        values: &[u32],
    ) {
        b.w.need(capability);
        self.add(b, mode, values);
    }

    fn reconverge(&self, b: &mut Builder) {
        b.w.need_extension("SPV_KHR_maximal_reconvergence");
        self.add(b, ExecutionMode::MaximallyReconvergesKHR, &[]);
    }

    fn of_flags(&self, b: &mut Builder) {
        if b.spirv().maximal_reconvergence {
            self.reconverge(b);
        }
        if b.options.ieee_strict {
            self.add_with(
                b,
                (
                    ExecutionMode::SignedZeroInfNanPreserve,
                    Capability::SignedZeroInfNanPreserve,
                ),
                &[32],
            );
        }
        match b.options.denormals {
            Some("preserve") => self.add_with(
                b,
                (ExecutionMode::DenormPreserve, Capability::DenormPreserve),
                &[32],
            ),
            Some(_) => self.add_with(
                b,
                (
                    ExecutionMode::DenormFlushToZero,
                    Capability::DenormFlushToZero,
                ),
                &[32],
            ),
            None => {}
        }
    }

    fn of_pixels(&self, b: &mut Builder, point: &EntryPoint) {
        let [exact, greater, less] = [
            SystemValue::Depth,
            SystemValue::DepthGreaterEqual,
            SystemValue::DepthLessEqual,
        ]
        .map(|it| has(b.cx, point, it));
        let modes = [
            (ExecutionMode::OriginUpperLeft, true),
            (ExecutionMode::EarlyFragmentTests, point.early_depth_stencil),
            (ExecutionMode::DepthReplacing, exact || greater || less),
            (ExecutionMode::DepthGreater, greater),
            (ExecutionMode::DepthLess, less),
            (
                ExecutionMode::StencilRefReplacingEXT,
                has(b.cx, point, SystemValue::StencilRef),
            ),
        ];
        modes
            .into_iter()
            .filter(|mode| mode.1)
            .for_each(|(mode, _)| self.add(b, mode, &[]));
        if point.waves_include_helpers {
            self.reconverge(b);
            self.add_with(
                b,
                (
                    ExecutionMode::RequireFullQuadsKHR,
                    Capability::QuadControlKHR,
                ),
                &[],
            );
        }
    }

    fn of_attributes(&self, b: &mut Builder, point: &EntryPoint) -> Result<()> {
        let written = || {
            ATTRIBUTE_MODES
                .iter()
                .filter(|row| point.vulkan_modes.iter().any(|name| name == row.0))
        };
        let bounds_depth = has(b.cx, point, SystemValue::DepthGreaterEqual)
            || has(b.cx, point, SystemValue::DepthLessEqual);
        for (ending, others) in [
            ("_front", 0),
            ("_back", 0),
            ("depth_unchanged", usize::from(bounds_depth)),
        ] {
            if let Some((name, _)) = written()
                .filter(|row| row.0.ends_with(ending))
                .nth(1 - others)
            {
                let message =
                    format!("`[[{name}]]` contradicts another promise about the same value");
                return Err(Diagnostic::error(Code::InvalidAnnotation, point.span, message).into());
            }
        }
        for &(_, mode) in written() {
            self.add(b, mode, &[]);
            match mode {
                ExecutionMode::PostDepthCoverage => {
                    b.w.need(Capability::SampleMaskPostDepthCoverage)
                }
                ExecutionMode::DepthUnchanged => {}
                ExecutionMode::EarlyAndLateFragmentTestsAMD => b.w.need_extension(EARLY_AND_LATE),
                _ => {
                    b.w.need(Capability::StencilExportEXT);
                    b.w.need_extension(EARLY_AND_LATE);
                }
            }
        }
        Ok(())
    }

    /// Each list of modes is in the order of the IR's enum.
    fn of_primitives(&self, b: &mut Builder, point: &EntryPoint) {
        use ExecutionMode::*;
        if let Some(geometry) = &point.geometry {
            let inputs = [
                InputPoints,
                InputLines,
                Triangles,
                InputLinesAdjacency,
                InputTrianglesAdjacency,
            ];
            self.add(b, OutputVertices, &[geometry.max_vertices]);
            self.add(b, Invocations, &[geometry.instances]);
            self.add(b, inputs[geometry.input as usize], &[]);
            self.add(
                b,
                [OutputPoints, OutputLineStrip, OutputTriangleStrip][geometry.output as usize],
                &[],
            );
        }
        if let Some(mesh) = point.mesh {
            self.add(
                b,
                [OutputPoints, OutputLinesEXT, OutputTrianglesEXT][mesh.topology as usize],
                &[],
            );
            // Vulkan wants room for one of each, even in a shader that gives none.
            self.add(b, OutputVertices, &[mesh.max_vertices.max(1)]);
            self.add(b, OutputPrimitivesEXT, &[mesh.max_primitives.max(1)]);
        }
        let Some(tessellation) = &point.tessellation else {
            return;
        };
        if let Some(domain) = tessellation.domain {
            self.add(b, [Isolines, Triangles, Quads][domain as usize], &[]);
        }
        let Some(hull) = &tessellation.hull else {
            return;
        };
        match hull.partitioning {
            // Direct3D's tessellator does not round to powers of two either: that is left to the shader.
            Some(Partitioning::Integer | Partitioning::Pow2) => self.add(b, SpacingEqual, &[]),
            Some(Partitioning::FractionalOdd) => self.add(b, SpacingFractionalOdd, &[]),
            Some(Partitioning::FractionalEven) => self.add(b, SpacingFractionalEven, &[]),
            None => {}
        }
        match hull.topology {
            Tessellated::Point => self.add(b, PointMode, &[]),
            Tessellated::Line => {}
            Tessellated::Clockwise => self.add(b, VertexOrderCw, &[]),
            Tessellated::CounterClockwise => self.add(b, VertexOrderCcw, &[]),
        }
        self.add(b, OutputVertices, &[hull.output_points]);
    }

    pub fn use_interlock(&self, b: &mut Builder, point: &EntryPoint) {
        let interlock = if has(b.cx, point, SystemValue::SampleIndex) {
            (
                ExecutionMode::SampleInterlockOrderedEXT,
                Capability::FragmentShaderSampleInterlockEXT,
            )
        } else if has(b.cx, point, SystemValue::ShadingRate) {
            (
                ExecutionMode::ShadingRateInterlockOrderedEXT,
                Capability::FragmentShaderShadingRateInterlockEXT,
            )
        } else {
            (
                ExecutionMode::PixelInterlockOrderedEXT,
                Capability::FragmentShaderPixelInterlockEXT,
            )
        };
        self.add_with(b, interlock, &[]);
    }

    /// How the threads of a group form quads, if they do: four in a row, or two by two.
    fn quads(&self) -> Option<(ExecutionMode, Capability)> {
        match QuadLayout::of(self.threads?)? {
            QuadLayout::Linear => Some((
                ExecutionMode::DerivativeGroupLinearKHR,
                Capability::ComputeDerivativeGroupLinearKHR,
            )),
            QuadLayout::Square => Some((
                ExecutionMode::DerivativeGroupQuadsKHR,
                Capability::ComputeDerivativeGroupQuadsKHR,
            )),
        }
    }

    pub fn use_derivatives(&self, b: &mut Builder) -> Result<()> {
        if b.stage.is_some_and(|stage| stage != Stage::Pixel) {
            let what = "derivatives outside pixel shaders and thread groups that divide into quads";
            let quads = self
                .quads()
                .ok_or_else(|| Diagnostic::unsupported(b.w.span, what))?;
            self.add_with(b, quads, &[]);
        }
        Ok(())
    }

    /// From shader model 6.6, a quad operation in a two-dimensional group works on the threads that derivatives do.
    pub fn use_quads(&self, b: &mut Builder) {
        if let Some(quads @ (ExecutionMode::DerivativeGroupQuadsKHR, _)) = self.quads()
            && b.options.profile.model >= ShaderModel(6)
        {
            self.add_with(b, quads, &[]);
        }
    }
}
