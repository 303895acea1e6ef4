//! The [`Builder`], which joins the module's writer to the IR's types and to the options.
//!
//! Its methods are grouped by subject in `value_types.rs`, `constants.rs`, `values.rs` and
//! `inline_decorations.rs`.

use rspirv::spirv::{Capability, Scope, Word};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::base::{Diagnostic, IdMap, Span};
use crate::ir::{Constant, Context, GlobalId};
use crate::reflect::Placements;
use crate::spirv::module::Writer;
use crate::target::{Options, SpirvOptions, Stage};
use crate::types::Ty;

/// A SPIR-V value with its IR type. Several IR types may share one SPIR-V type, as `float` and
/// `min16float` do, so the id alone would not say enough.
#[derive(Clone, Copy, Debug)]
pub struct TypedId {
    pub id: Word,
    pub ty: Ty,
    /// The bits of the value, if it is known to be a scalar constant.
    pub constant_bits: Option<u64>,
}

/// A short list of values, such as the operands of an instruction.
pub type TypedIds = SmallVec<[TypedId; 4]>;

impl TypedId {
    /// A value that is not known to be a constant.
    pub fn new(id: Word, ty: Ty) -> TypedId {
        TypedId {
            id,
            ty,
            constant_bits: None,
        }
    }
}

/// Writes SPIR-V in terms of the IR's types. One builder serves the whole module.
pub struct Builder<'m> {
    pub writer: Writer,
    pub cx: &'m Context,
    pub options: &'m Options,
    /// The bindings and the locations that were assigned. It is filled only for reflection.
    pub placements: Placements,
    /// The stage of the entry point that is being written. An exported function has none.
    pub stage: Option<Stage>,
    /// The SPIR-V type of each IR type that has been declared.
    pub(super) type_ids: FxHashMap<Ty, Word>,
    /// The id of each IR constant that has been declared.
    pub(super) constant_ids: IdMap<Constant, Option<Word>>,
    /// The id of each specialization constant that has been declared.
    pub(super) specialization_ids: FxHashMap<GlobalId, Word>,
}

impl<'m> Builder<'m> {
    /// `start` is where an error points if the options alone cause it.
    pub fn new(cx: &'m Context, options: &'m Options, start: Span) -> Builder<'m> {
        let mut writer = Writer::new(options.profile.model, options.spirv.max_id);
        writer.span = start;
        writer.features.add_inline_requests(&cx.inline);
        if options.spirv.vulkan_memory_model {
            writer.need_capability(Capability::VulkanMemoryModel);
        }
        Builder {
            writer,
            cx,
            options,
            placements: Placements::default(),
            stage: None,
            type_ids: FxHashMap::default(),
            constant_ids: IdMap::default(),
            specialization_ids: FxHashMap::default(),
        }
    }

    pub fn spirv_options(&self) -> &'m SpirvOptions {
        &self.options.spirv
    }

    /// The N of the SPIR-V 1.N that is being written.
    pub fn spirv_minor(&self) -> u8 {
        self.options.spirv.env.spirv_minor()
    }

    /// Whether the module uses Vulkan's memory model. In that model each access says which threads
    /// it is coherent with. In the older one, a decoration on the variable says so.
    pub fn uses_vulkan_memory_model(&self) -> bool {
        self.writer.features.has(Capability::VulkanMemoryModel)
    }

    /// The widest scope that atomics and barriers use. In Vulkan's memory model `Device` is a
    /// feature of its own, and Direct3D promises no more than `QueueFamily` does.
    pub fn device_scope(&self) -> Scope {
        if self.uses_vulkan_memory_model() {
            Scope::QueueFamily
        } else {
            Scope::Device
        }
    }

    /// The error for something in the current code that this back end cannot translate.
    pub fn unsupported(&self, what: &str) -> Box<Diagnostic> {
        Diagnostic::unsupported(self.writer.span, what).into()
    }
}
