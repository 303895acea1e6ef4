//! A module: its functions, its entry points, and the tables they share.

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::{
    Binding, Constants, EntryPoint, Function, InlineSpirv, Library, Loc, PipelineStorage, Value,
    ValueKind, Varying,
};
use crate::base::{Arena, Diagnostic, Id, Span};
use crate::types::{Ty, TyKind, Types};

/// Of a longer chain, a diagnostic shows the innermost calls.
const CALLS_SHOWN: usize = 12;

pub type GlobalId = Id<Global>;
/// A variable's name.
pub type NameId = Id<String>;

#[derive(Debug, Default)]
pub struct Module {
    pub cx: Context,
    pub functions: Arena<Function>,
    /// In the order of their definitions. Only a library has more or fewer than one.
    pub entries: Vec<EntryPoint>,
    pub library: Library,
}

/// What the functions share. It stands apart from them so that a builder can borrow it beside one function.
#[derive(Debug, Default)]
pub struct Context {
    pub types: Types,
    pub constants: Constants,
    /// Resources come in the order of their declarations.
    pub globals: Arena<Global>,
    pub names: Arena<String>,
    pub call_sites: Arena<CallSite>,
    pub inline: InlineSpirv,
    /// For SPIR-V, the globals that fed lanes which nothing read. DXC may keep them, so they are still declared.
    pub unread: FxHashSet<GlobalId>,
    pub reservations: Reservations,
    /// Only when a debugger is to be told of variables and calls.
    pub debug: Option<super::DebugTable>,
}

/// What decides bindings because the source names it, even if only dead code does.
#[derive(Debug, Default)]
pub struct Reservations {
    /// For DXIL: the rank of the function that first names each resource, and the position of that use in it.
    pub ranks: rustc_hash::FxHashMap<GlobalId, (u32, u32)>,
    /// The buffers that have a counter, in the order in which the counters are numbered.
    pub counters: IndexSet<GlobalId, FxBuildHasher>,
    pub resource_heap: bool,
    pub sampler_heap: bool,
}

/// A call that was inlined.
#[derive(Clone, Copy, Debug)]
pub struct CallSite {
    /// In the module as it was lowered.
    pub callee: super::FunctionId,
    pub loc: Loc,
}

#[derive(Clone, Debug)]
pub struct Global {
    pub name: String,
    pub ty: Ty,
    pub kind: GlobalKind,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum GlobalKind {
    /// One for each thread. The entry point stores its first value.
    Static,
    /// A static that a library's exports share, or in SPIR-V a hull shader and its patch function. It starts as zero,
    /// keeps its value from one function to the next, and reaches the back end.
    Persistent,
    /// A constant table that is indexed at run time.
    Table(Value),
    GroupShared,
    /// A scalar, a vector, a matrix or an array of those: structs are taken apart. It is only loaded.
    Input(Varying),
    /// The same, and only stored, except that a hull shader's patch function loads the points.
    Output(Varying),
    /// An array of vertices, or a stream's vertex, as the source sees it. It stands for these varyings, which hold its
    /// leaves in order, until the passes have followed every access through the calls.
    Bundle(super::Bundle),
    Pipeline(PipelineStorage),
    /// A variable in this SPIR-V storage class: `[[vk::ext_storage_class]]`, or with a `BuiltIn` decoration
    /// `[[vk::ext_builtin_input]]` and `[[vk::ext_builtin_output]]`.
    Inline {
        storage_class: u32,
    },
    /// A resource, or an array of them of any rank.
    Resource(Binding),
    /// `[[vk::constant_id]]`: a scalar that is only loaded and never folds.
    Specialization {
        id: u32,
        default: Value,
    },
}

impl Context {
    pub fn type_of(&self, function: &Function, value: Value) -> Ty {
        match value.kind() {
            ValueKind::Local(id) => function.locals[id].ty,
            ValueKind::Constant(id) => self.constants.ty(id),
            ValueKind::Global(id) => self.globals[id].ty.reference(),
        }
    }

    /// The type of what `index` picks out of a composite.
    pub fn part_type(&self, composite: Ty, index: Value) -> Ty {
        self.types
            .part(composite, self.constants.bits(index).unwrap_or(0) as u32)
    }

    /// The type of what a place holds.
    pub fn place_type(&self, function: &Function, place: &[Value]) -> Ty {
        let (start, path) = match self.types.kind(self.type_of(function, place[0])) {
            TyKind::Reference(referent) => (referent, &place[1..]),
            TyKind::Resource(buffer) if buffer.is_structured() => (buffer.element, &place[2..]),
            TyKind::Resource(buffer) => (buffer.element, &place[1..]),
            other => unreachable!("a place's root is a reference or a buffer, not {other:?}"),
        };
        path.iter()
            .fold(start, |ty, &index| self.part_type(ty, index))
    }

    /// Whether nothing can change what lies under the root of a place.
    pub fn is_read_only(&self, function: &Function, root: Value) -> bool {
        match root.as_global() {
            Some(id) => match &self.globals[id].kind {
                GlobalKind::Static
                | GlobalKind::Persistent
                | GlobalKind::GroupShared
                | GlobalKind::Output(_)
                | GlobalKind::Inline { .. } => false,
                GlobalKind::Bundle(bundle) => bundle.is_read_only,
                GlobalKind::Pipeline(passed) => matches!(
                    passed,
                    PipelineStorage::HitAttributes | PipelineStorage::MeshPayload
                ),
                _ => true,
            },
            None => self
                .types
                .as_resource(self.type_of(function, root))
                .is_some_and(|buffer| !buffer.is_writable()),
        }
    }

    /// Adds the calls that led to `loc`.
    pub fn with_call_chain(&self, diagnostic: Diagnostic, loc: Loc) -> Diagnostic {
        std::iter::successors(loc.inlined_at, |&site| self.call_sites[site].loc.inlined_at)
            .map(|site| self.call_sites[site].loc.span)
            .filter(|&span| span != Span::NONE)
            .take(CALLS_SHOWN)
            .fold(diagnostic, |diagnostic, span| {
                diagnostic.related(span, "called from here")
            })
    }
}
