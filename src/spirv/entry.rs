//! An entry point: its function, its execution modes, and the variables that it lists.

use rspirv::spirv::{Capability, ExecutionMode, ExecutionModel, Op as Spirv, StorageClass, Word};

use super::builder::Builder;
use super::function::Emitter;
use super::resources::Resources;
use super::varyings::Varyings;
use crate::base::{Code, Diagnostic, Diagnostics, Result, Warning};
use crate::ir::{Context, EntryPoint, Function, GlobalKind, Inst, SystemValue};
use crate::target::{ShaderModel, Stage};
use crate::types::Access;

const EARLY_AND_LATE: &str = "SPV_AMD_shader_early_and_late_fragment_tests";

/// The attributes of a pixel shader that stand for an execution mode.
const ATTRIBUTE_MODES: [(&str, ExecutionMode); 9] = [
    ("vk::post_depth_coverage", ExecutionMode::PostDepthCoverage),
    ("vk::early_and_late_tests", ExecutionMode::EarlyAndLateFragmentTestsAMD),
    ("vk::depth_unchanged", ExecutionMode::DepthUnchanged),
    ("vk::stencil_ref_unchanged_front", ExecutionMode::StencilRefUnchangedFrontAMD),
    ("vk::stencil_ref_greater_equal_front", ExecutionMode::StencilRefGreaterFrontAMD),
    ("vk::stencil_ref_less_equal_front", ExecutionMode::StencilRefLessFrontAMD),
    ("vk::stencil_ref_unchanged_back", ExecutionMode::StencilRefUnchangedBackAMD),
    ("vk::stencil_ref_greater_equal_back", ExecutionMode::StencilRefGreaterBackAMD),
    ("vk::stencil_ref_less_equal_back", ExecutionMode::StencilRefLessBackAMD),
];

pub struct Entry<'m> {
    pub point: &'m EntryPoint,
    pub varyings: Varyings,
    id: Word,
}

pub fn emit<'m>(
    b: &mut Builder<'m>,
    resources: &mut Resources,
    function: &'m Function,
    point: &'m EntryPoint,
    diagnostics: &mut Diagnostics,
) -> Result<()> {
    b.w.span = point.span;
    let model = match point.stage {
        Stage::Vertex => ExecutionModel::Vertex,
        Stage::Pixel => ExecutionModel::Fragment,
        Stage::Compute => ExecutionModel::GLCompute,
        other => return Err(Diagnostic::unsupported(point.span, format!("{} shaders", other.name())).into()),
    };
    if point.wave_size.is_some() {
        let warning = Diagnostic::warning(Warning::VulkanWaveSize, point.span, "SPIR-V cannot ask for a wave size");
        diagnostics.push(warning.help("set it in the pipeline, with `VK_EXT_subgroup_size_control`"));
    }
    let (id, name) = (b.w.open_function(), b.spirv().entry_name.as_ref().unwrap_or(&point.name));
    b.w.name(id, name);
    let mut entry = Entry { point, varyings: Varyings::new(b, point, function)?, id };
    entry.declare_modes(b);
    entry.declare_attribute_modes(b)?;
    if b.spirv().preserve_bindings {
        resources.keep_all(b)?;
    }

    let insts = &function.blocks[function.body].insts[..];
    let is_ordered = |&id: &_| touches_ordered_view(b.cx, function, &function.insts[id]);
    let first = (point.stage == Stage::Pixel).then(|| insts.iter().position(is_ordered)).flatten();
    match first.zip(first.and_then(|_| insts.iter().rposition(is_ordered))) {
        // The interlock must be taken once, outside all control flow.
        Some((first, last)) => {
            entry.declare_interlock(b);
            let mut emitter = Emitter::new(b, resources, &mut entry, function);
            for (run, then) in [
                (&insts[..first], Spirv::BeginInvocationInterlockEXT),
                (&insts[first..=last], Spirv::EndInvocationInterlockEXT),
            ] {
                emitter.run(run)?;
                if emitter.b.w.block().is_some() {
                    emitter.b.w.perform(then, Vec::new());
                }
            }
            emitter.run(&insts[last + 1..])?;
        }
        None => Emitter::new(b, resources, &mut entry, function).run(insts)?,
    }

    b.w.span = point.span;
    // Before SPIR-V 1.4 an entry point lists only its inputs and outputs.
    let lists_all = b.version() >= 4;
    let is_listed = |class| lists_all || matches!(class, StorageClass::Input | StorageClass::Output);
    let variables = b.w.close_function();
    if variables.iter().filter(|variable| variable.1 == StorageClass::PushConstant).count() > 1 {
        let error = Diagnostic::error(Code::VulkanBinding, point.span, "this uses more than one push constant block");
        return Err(error.help("put the members of all in one struct").into());
    }
    let interface: Vec<Word> = variables.into_iter().filter(|v| is_listed(v.1)).map(|v| v.0).collect();
    b.w.entry_point(model, id, name, &interface);
    Ok(())
}

/// Whether the instruction, or one inside it, has a rasterizer-ordered view as an operand.
fn touches_ordered_view(cx: &Context, function: &Function, inst: &Inst) -> bool {
    let touches = |inst: &Inst| {
        let resource = |&arg: &_| cx.types.as_resource(cx.type_of(function, arg));
        inst.args.iter().filter_map(resource).any(|resource| resource.access == Access::RasterOrdered)
    };
    let mut found = touches(inst);
    inst.blocks.iter().for_each(|block| function.walk(block, &mut |_, inner| found |= touches(inner)));
    found
}

impl Entry<'_> {
    fn has(&self, cx: &Context, system: SystemValue) -> bool {
        self.point.inputs.iter().chain(&self.point.outputs).any(|&global| match &cx.globals[global].kind {
            GlobalKind::Input(varying) | GlobalKind::Output(varying) => varying.system == Some(system),
            _ => false,
        })
    }

    fn declare_modes(&self, b: &mut Builder) {
        let (greater, less) =
            (self.has(b.cx, SystemValue::DepthGreaterEqual), self.has(b.cx, SystemValue::DepthLessEqual));
        let modes = [
            (ExecutionMode::OriginUpperLeft, self.point.stage == Stage::Pixel),
            (ExecutionMode::EarlyFragmentTests, self.point.stage == Stage::Pixel && self.point.early_depth_stencil),
            (ExecutionMode::DepthReplacing, greater || less || self.has(b.cx, SystemValue::Depth)),
            (ExecutionMode::DepthGreater, greater),
            (ExecutionMode::DepthLess, less),
            (ExecutionMode::StencilRefReplacingEXT, self.has(b.cx, SystemValue::StencilRef)),
            (ExecutionMode::MaximallyReconvergesKHR, b.spirv().maximal_reconvergence),
        ];
        modes.into_iter().filter(|mode| mode.1).for_each(|(mode, _)| b.w.mode(self.id, mode, &[]));
        if b.spirv().maximal_reconvergence {
            b.w.need_extension("SPV_KHR_maximal_reconvergence");
        }
        if let Some(threads) = self.point.threads.filter(|_| self.point.stage == Stage::Compute) {
            b.w.mode(self.id, ExecutionMode::LocalSize, &threads);
        }
    }

    fn declare_attribute_modes(&self, b: &mut Builder) -> Result<()> {
        let written = || ATTRIBUTE_MODES.iter().filter(|row| self.point.vulkan_modes.iter().any(|name| name == row.0));
        let bounds_depth =
            self.has(b.cx, SystemValue::DepthGreaterEqual) || self.has(b.cx, SystemValue::DepthLessEqual);
        for (ending, others) in [("_front", 0), ("_back", 0), ("depth_unchanged", usize::from(bounds_depth))] {
            if let Some((name, _)) = written().filter(|row| row.0.ends_with(ending)).nth(1 - others) {
                let message = format!("`[[{name}]]` contradicts another promise about the same value");
                return Err(Diagnostic::error(Code::InvalidAnnotation, self.point.span, message).into());
            }
        }
        for &(_, mode) in written() {
            b.w.mode(self.id, mode, &[]);
            match mode {
                ExecutionMode::PostDepthCoverage => b.w.need(Capability::SampleMaskPostDepthCoverage),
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

    fn declare_interlock(&self, b: &mut Builder) {
        let (mode, capability) = if self.has(b.cx, SystemValue::SampleIndex) {
            (ExecutionMode::SampleInterlockOrderedEXT, Capability::FragmentShaderSampleInterlockEXT)
        } else if self.has(b.cx, SystemValue::ShadingRate) {
            (ExecutionMode::ShadingRateInterlockOrderedEXT, Capability::FragmentShaderShadingRateInterlockEXT)
        } else {
            (ExecutionMode::PixelInterlockOrderedEXT, Capability::FragmentShaderPixelInterlockEXT)
        };
        b.w.need(capability);
        b.w.mode(self.id, mode, &[]);
    }

    /// How a compute shader's threads form quads, if they do: four in a row, or two by two.
    fn quads(&self) -> Option<(ExecutionMode, Capability)> {
        match self.point.threads.filter(|_| self.point.stage == Stage::Compute)? {
            [x, 1, 1] if x % 4 == 0 => {
                Some((ExecutionMode::DerivativeGroupLinearKHR, Capability::ComputeDerivativeGroupLinearKHR))
            }
            [x, y, _] if x % 2 == 0 && y % 2 == 0 => {
                Some((ExecutionMode::DerivativeGroupQuadsKHR, Capability::ComputeDerivativeGroupQuadsKHR))
            }
            _ => None,
        }
    }

    pub fn use_derivatives(&self, b: &mut Builder) -> Result<()> {
        if self.point.stage != Stage::Pixel {
            let what = "derivatives outside pixel shaders and thread groups that divide into quads";
            let (mode, capability) = self.quads().ok_or_else(|| Diagnostic::unsupported(b.w.span, what))?;
            b.w.need(capability);
            b.w.mode(self.id, mode, &[]);
        }
        Ok(())
    }

    /// From shader model 6.6, a quad operation in a two-dimensional group works on the threads that derivatives do.
    pub fn use_quads(&self, b: &mut Builder) {
        if let Some((mode @ ExecutionMode::DerivativeGroupQuadsKHR, capability)) = self.quads()
            && b.options.profile.model >= ShaderModel(6)
        {
            b.w.need(capability);
            b.w.mode(self.id, mode, &[]);
        }
    }
}
