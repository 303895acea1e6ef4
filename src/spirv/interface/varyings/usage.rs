//! Scans an entry point's code for the uses of inputs that affect how the inputs are declared.

use rustc_hash::FxHashSet;

use crate::base::Arena;
use crate::ir::{
    Context, EntryPoint, Function, GlobalId, GlobalKind, Inst, Interpolant, Op, Rate, SystemValue,
};

/// How an entry point reads its inputs.
#[derive(Default)]
pub struct InputUsage {
    /// The inputs of a pixel shader that `GetAttributeAtVertex` reads.
    read_at_vertex: FxHashSet<GlobalId>,
    /// Whether the code loads from an array of input vertices without a constant index.
    indexes_vertices_dynamically: bool,
}

impl InputUsage {
    pub fn scan(cx: &Context, entry: &EntryPoint, functions: &Arena<Function>) -> InputUsage {
        let mut usage = InputUsage::default();
        usage.scan_function(cx, &functions[entry.function]);
        if let Some(tessellation) = &entry.tessellation
            && let Some(hull) = &tessellation.hull
        {
            usage.scan_function(cx, &functions[hull.patch_function]);
        }
        usage
    }

    fn scan_function(&mut self, cx: &Context, function: &Function) {
        function.walk(function.body, &mut |_, inst| {
            self.scan_instruction(cx, function, inst)
        });
    }

    fn scan_instruction(&mut self, cx: &Context, function: &Function, inst: &Inst) {
        match inst.op {
            Op::Interpolate(Interpolant::Vertex) => {
                if let Some(load) = function.producer(inst.args[0])
                    && let Some(input) = load.args[0].as_global()
                {
                    self.read_at_vertex.insert(input);
                }
            }
            Op::Load => {
                if let Some(global) = inst.args[0].as_global()
                    && is_vertex_array(cx, global)
                {
                    let constant_index = inst.args.get(1).and_then(|index| index.as_constant());
                    self.indexes_vertices_dynamically |= constant_index.is_none();
                }
            }
            _ => {}
        }
    }

    /// Whether a pixel shader's input must be declared as an array of the primitive's vertices.
    pub fn is_read_at_vertex(&self, input: GlobalId) -> bool {
        self.read_at_vertex.contains(&input)
    }

    /// Whether an input must be declared even if no instruction loads it.
    pub fn must_declare(&self, cx: &Context, input: GlobalId) -> bool {
        // Declaring `SV_SampleIndex` is enough to make the shader run once for each sample.
        if let GlobalKind::Input(varying) = &cx.globals[input].kind
            && varying.system == Some(SystemValue::SampleIndex)
        {
            return true;
        }
        // Applications expect to find what DXC keeps. It may keep an input that only fed unread
        // vector lanes, and it keeps all of a vertex if the vertex is picked at run time.
        cx.globals_of_dead_components.contains(&input)
            || (self.indexes_vertices_dynamically && is_vertex_array(cx, input))
    }
}

/// Whether a global is an input that has an element for each vertex or control point.
fn is_vertex_array(cx: &Context, id: GlobalId) -> bool {
    matches!(&cx.globals[id].kind, GlobalKind::Input(varying) if varying.rate == Rate::Vertex)
}
