//! The table of attributes: where each may stand and what it takes.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Attribute {
    Branch,
    Flatten,
    Loop,
    Unroll,
    NumThreads,
    WaveSize,
    EarlyDepthStencil,
    WaveOpsIncludeHelperLanes,
    RootSignature,
    Binding,
    CounterBinding,
    ImageFormat,
    InputAttachmentIndex,
    CombinedImageSampler,
    PushConstant,
    ConstantId,
    Location,
    Index,
    Builtin,
    Offset,
    /// One of Vulkan's modes for a pixel shader, which the attribute's name tells apart.
    PixelMode,
    /// Advice that cannot change a result, or a setting of a stage that another entry point has.
    Inert,
    /// It would change the output, and is not built.
    Unsupported,
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Sites: u8 {
        /// `if` and `switch`.
        const BRANCH = 1;
        const LOOP = 1 << 1;
        const FUNCTION = 1 << 2;
        const GLOBAL = 1 << 3;
        const FIELD = 1 << 4;
        const PARAMETER = 1 << 5;
        /// Any other declaration or statement.
        const OTHER = 1 << 6;
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Takes {
    /// At least and at most so many.
    Integers(usize, usize),
    Text,
    Anything,
}

#[derive(Clone, Copy, Debug)]
pub struct Row {
    /// Letter case does not matter.
    pub name: &'static str,
    pub attribute: Attribute,
    pub sites: Sites,
    pub takes: Takes,
}

const fn row(name: &'static str, attribute: Attribute, sites: Sites, takes: Takes) -> Row {
    Row { name, attribute, sites, takes }
}

const NOTHING: Takes = Takes::Integers(0, 0);
const INTEGER: Takes = Takes::Integers(1, 1);
const VARYING: Sites = Sites::FIELD.union(Sites::PARAMETER).union(Sites::FUNCTION);

const fn pixel_mode(name: &'static str) -> Row {
    row(name, Attribute::PixelMode, Sites::FUNCTION, NOTHING)
}

const fn inert(name: &'static str, sites: Sites) -> Row {
    row(name, Attribute::Inert, sites, Takes::Anything)
}

pub static TABLE: &[Row] = &[
    row("unroll", Attribute::Unroll, Sites::LOOP, Takes::Integers(0, 1)),
    row("loop", Attribute::Loop, Sites::LOOP, NOTHING),
    row("branch", Attribute::Branch, Sites::BRANCH, NOTHING),
    row("flatten", Attribute::Flatten, Sites::BRANCH, NOTHING),
    row("numthreads", Attribute::NumThreads, Sites::FUNCTION, Takes::Integers(3, 3)),
    row("RootSignature", Attribute::RootSignature, Sites::FUNCTION, Takes::Text),
    row("WaveSize", Attribute::WaveSize, Sites::FUNCTION, Takes::Integers(1, 3)),
    row("earlydepthstencil", Attribute::EarlyDepthStencil, Sites::FUNCTION, NOTHING),
    row("WaveOpsIncludeHelperLanes", Attribute::WaveOpsIncludeHelperLanes, Sites::FUNCTION, NOTHING),
    row("vk::binding", Attribute::Binding, Sites::GLOBAL, Takes::Integers(1, 2)),
    row("vk::counter_binding", Attribute::CounterBinding, Sites::GLOBAL, INTEGER),
    row("vk::image_format", Attribute::ImageFormat, Sites::GLOBAL, Takes::Text),
    row("vk::input_attachment_index", Attribute::InputAttachmentIndex, Sites::GLOBAL, INTEGER),
    row("vk::combinedImageSampler", Attribute::CombinedImageSampler, Sites::GLOBAL, NOTHING),
    row("vk::push_constant", Attribute::PushConstant, Sites::GLOBAL, NOTHING),
    row("vk::constant_id", Attribute::ConstantId, Sites::GLOBAL, INTEGER),
    row("vk::location", Attribute::Location, VARYING, INTEGER),
    row("vk::index", Attribute::Index, VARYING, INTEGER),
    row("vk::builtin", Attribute::Builtin, VARYING, Takes::Text),
    row("vk::offset", Attribute::Offset, Sites::FIELD.union(Sites::GLOBAL), INTEGER),
    pixel_mode("vk::post_depth_coverage"),
    pixel_mode("vk::early_and_late_tests"),
    pixel_mode("vk::depth_unchanged"),
    pixel_mode("vk::stencil_ref_unchanged_front"),
    pixel_mode("vk::stencil_ref_greater_equal_front"),
    pixel_mode("vk::stencil_ref_less_equal_front"),
    pixel_mode("vk::stencil_ref_unchanged_back"),
    pixel_mode("vk::stencil_ref_greater_equal_back"),
    pixel_mode("vk::stencil_ref_less_equal_back"),
    inert("fastopt", Sites::LOOP),
    inert("allow_uav_condition", Sites::LOOP),
    inert("forcecase", Sites::BRANCH),
    inert("call", Sites::BRANCH),
    inert("noinline", Sites::FUNCTION),
    inert("shader", Sites::FUNCTION),
    inert("domain", Sites::FUNCTION),
    inert("partitioning", Sites::FUNCTION),
    inert("outputtopology", Sites::FUNCTION),
    inert("outputcontrolpoints", Sites::FUNCTION),
    inert("patchconstantfunc", Sites::FUNCTION),
    inert("maxtessfactor", Sites::FUNCTION),
    inert("maxvertexcount", Sites::FUNCTION),
    inert("instance", Sites::FUNCTION),
    inert("raypayload", Sites::OTHER),
    row("clipplanes", Attribute::Unsupported, Sites::FUNCTION, Takes::Anything),
];
