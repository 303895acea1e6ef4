//! A module: its functions, its entry points, and the globals and tables that they share.

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::{
    Binding, Bundle, Constants, DebugTable, EntryPoint, Function, FunctionId, InlineSpirv, Library,
    Loc, PipelineStorage, Subroutine, Value, ValueKind, Varying,
};
use crate::base::{Arena, Diagnostic, Id, Span};
use crate::types::{Object, Ty, TyKind, Types};

/// The most calls that a diagnostic lists. Of a longer chain, it lists the innermost.
const MAX_REPORTED_CALLS: usize = 12;

pub type GlobalId = Id<Global>;
/// A string in [`Context::names`].
pub type NameId = Id<String>;

/// The IR of one compile.
#[derive(Debug, Default)]
pub struct Module {
    pub cx: Context,
    pub functions: Arena<Function>,
    /// The entry points, in the order of their definitions. There is exactly one, unless the module
    /// is a library.
    pub entries: Vec<EntryPoint>,
    pub library: Library,
}

/// The tables that all of a module's functions share.
///
/// They are kept apart from the functions, so that a builder can borrow them and one function
/// mutably at the same time.
#[derive(Debug, Default)]
pub struct Context {
    pub types: Types,
    pub constants: Constants,
    /// The global variables. The resources among them are in the order of their declarations.
    pub globals: Arena<Global>,
    /// The strings that ops refer to: the names of variables, and the formats of `printf`.
    pub names: Arena<String>,
    pub call_sites: Arena<CallSite>,
    pub subroutines: Arena<Subroutine>,
    pub inline: InlineSpirv,
    /// For SPIR-V, the globals whose values fed vector components that nothing read. A pass has
    /// removed those uses. DXC may keep them, so the back end still declares these globals.
    pub globals_of_dead_components: FxHashSet<GlobalId>,
    pub reservations: Reservations,
    /// The source's variables and functions, if the options ask for full debug information.
    pub debug: Option<DebugTable>,
}

/// The uses of resources that affect the assignment of bindings, even if they are in dead code.
/// They are recorded before the passes remove that code.
#[derive(Debug, Default)]
pub struct Reservations {
    /// For DXIL, the sort key of each resource inside a struct or a `cbuffer`: the rank of the
    /// first function that uses the resource, and the position of that use in the function.
    pub ranks: FxHashMap<GlobalId, (u32, u32)>,
    /// The buffers that have a counter, in the order in which the counters are numbered.
    pub counters: IndexSet<GlobalId, FxBuildHasher>,
    /// Whether the source uses `ResourceDescriptorHeap`.
    pub resource_heap: bool,
    /// Whether the source uses `SamplerDescriptorHeap`.
    pub sampler_heap: bool,
}

/// A call that has been inlined.
#[derive(Clone, Copy, Debug)]
pub struct CallSite {
    /// The called function's id in the module as it was lowered. The passes renumber the functions.
    pub callee: FunctionId,
    /// The location of the call, which may itself have been inlined.
    pub loc: Loc,
}

/// A variable or a resource at module scope. As an operand, it is a reference.
#[derive(Clone, Debug)]
pub struct Global {
    pub name: String,
    /// The type of the global's contents.
    pub ty: Ty,
    pub kind: GlobalKind,
    pub span: Span,
}

/// Where a global is stored, and who can see it.
#[derive(Clone, Debug)]
pub enum GlobalKind {
    /// A `static` variable, of which each thread has its own. The entry point stores its initial
    /// value, and the passes turn it into a local variable.
    Static,
    /// A `static` variable that keeps its value from one function to the next, and so reaches the
    /// back end. It starts as zero. It is shared by a library's exports, by a subroutine and its
    /// callers or, in SPIR-V, by a hull shader and its patch function.
    Persistent,
    /// A read-only table that holds this constant, so that it can be indexed at run time.
    Table(Value),
    /// A `groupshared` variable.
    GroupShared,
    /// An input of a stage, which is only loaded. It is a scalar, a vector, a matrix or an array of
    /// those: a struct is split into several inputs.
    Input(Varying),
    /// An output of a stage, with the same types as an input. It is only stored, except that a hull
    /// shader's patch function loads the outputs of the control points.
    Output(Varying),
    /// An array of vertices, or the vertex of a stream, with the type that the source gives it. It
    /// stands for the varyings that hold its fields, until the passes have inlined every call and
    /// can redirect each access to a varying.
    Bundle(Bundle),
    /// A payload, or another parameter that the pipeline passes as a whole.
    Pipeline(PipelineStorage),
    /// A variable in the SPIR-V storage class with this number. It is declared with
    /// `[[vk::ext_storage_class]]`, or with `[[vk::ext_builtin_input]]` or
    /// `[[vk::ext_builtin_output]]`, which add a `BuiltIn` decoration.
    Inline { storage_class: u32 },
    /// A resource, or an array of resources with any number of dimensions.
    Resource(Binding),
    /// A specialization constant, from `[[vk::constant_id(id)]]`. It is a scalar that is only
    /// loaded, and is never folded to its default.
    Specialization { id: u32, default: Value },
}

impl GlobalKind {
    /// Whether a shader can never store to the global. For a resource, that is about the handle and
    /// not about the resource's contents.
    fn is_read_only(&self) -> bool {
        match self {
            GlobalKind::Table(_)
            | GlobalKind::Input(_)
            | GlobalKind::Resource(_)
            | GlobalKind::Specialization { .. } => true,
            GlobalKind::Static
            | GlobalKind::Persistent
            | GlobalKind::GroupShared
            | GlobalKind::Output(_)
            | GlobalKind::Inline { .. } => false,
            GlobalKind::Bundle(bundle) => bundle.is_read_only,
            GlobalKind::Pipeline(storage) => matches!(
                storage,
                PipelineStorage::HitAttributes | PipelineStorage::MeshPayload
            ),
        }
    }
}

impl Context {
    /// The type of a value that `function` uses.
    pub fn type_of(&self, function: &Function, value: Value) -> Ty {
        match value.kind() {
            ValueKind::Local(id) => function.locals[id].ty,
            ValueKind::Constant(id) => self.constants.ty(id),
            ValueKind::Global(id) => self.globals[id].ty.reference(),
        }
    }

    /// The type of the part that `index` picks out of a composite.
    pub fn part_type(&self, composite: Ty, index: Value) -> Ty {
        // Only a struct has parts of different types, and its index is always a constant.
        let position = self.constants.bits(index).unwrap_or(0);
        self.types.part(composite, position as u32)
    }

    /// The type of the value at `place`, which is a reference or a buffer followed by indices.
    pub fn place_type(&self, function: &Function, place: &[Value]) -> Ty {
        let root_ty = self.type_of(function, place[0]);
        let (mut ty, indices) = match self.types.kind(root_ty) {
            TyKind::Reference(referent) => (referent, &place[1..]),
            // A structured buffer's first index picks the element.
            TyKind::Resource(buffer) if buffer.is_structured() => (buffer.element, &place[2..]),
            TyKind::Resource(buffer) => (buffer.element, &place[1..]),
            TyKind::Object(Object::Node(_, record)) => (record, &place[2..]),
            other => unreachable!("a place's root is a reference or a buffer, not {other:?}"),
        };
        for &index in indices {
            ty = self.part_type(ty, index);
        }
        ty
    }

    /// Whether nothing can change the memory behind `root`, which is a reference or a buffer.
    pub fn is_read_only(&self, function: &Function, root: Value) -> bool {
        if let Some(id) = root.as_global() {
            return self.globals[id].kind.is_read_only();
        }
        match self.types.kind(self.type_of(function, root)) {
            TyKind::Resource(buffer) => !buffer.is_writable(),
            TyKind::Object(Object::Node(object, _)) => !object.has_writable_records(),
            _ => false,
        }
    }

    /// Adds a note to `diagnostic` for each inlined call that led to `loc`, innermost first.
    pub fn with_call_chain(&self, mut diagnostic: Diagnostic, loc: Loc) -> Diagnostic {
        let mut reported_calls = 0;
        let mut next_site = loc.inlined_at;
        while let Some(site) = next_site
            && reported_calls < MAX_REPORTED_CALLS
        {
            let call = self.call_sites[site].loc;
            if call.span != Span::NONE {
                diagnostic = diagnostic.related(call.span, "called from here");
                reported_calls += 1;
            }
            next_site = call.inlined_at;
        }
        diagnostic
    }
}
