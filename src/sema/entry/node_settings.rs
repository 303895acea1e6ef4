//! Reads a node shader's attributes, and checks them against the way in which it is launched.
//!
//! ```text
//! [Shader("node")] [NodeLaunch("broadcasting")] [NodeID("blur", 2)]
//! [NumThreads(8, 8, 1)] [NodeMaxDispatchGrid(64, 64, 1)]
//! void blur(DispatchNodeInputRecord<Tile> input, [MaxRecords(4)] NodeOutput<Tile> output)
//! ```
//!
//! [`super::node_parameters`] reads the input and the outputs.

use std::ops::RangeInclusive;

use super::{entry_error, node_parameters};
use crate::base::{Code, Diagnostic, Result, Span, Symbols};
use crate::builtins::attributes::Attribute;
use crate::builtins::semantics;
use crate::ir::{Launch, NodeId, NodeShader, SystemValue};
use crate::sema::Program;
use crate::sema::tree::{Attributes, CheckedAttribute, Function};

/// Direct3D's bounds on each dimension of a dispatch grid, and on the thread groups in all of it.
const GRID_DIMENSIONS: RangeInclusive<u32> = 1..=0xffff;
const MAX_GRID_GROUPS: u64 = 0xff_ffff;

/// Direct3D's bound on `[NodeMaxRecursionDepth]`.
const MAX_RECURSION_DEPTH: u32 = 32;

/// Refuses a node's attribute on the entry point of another stage.
pub(super) fn refuse_node_attributes(attributes: Attributes) -> Result<()> {
    for given in attributes.0 {
        if given.attribute.describes_node() {
            let message = format!("only a node shader can have `[{}]`", given.attribute.name());
            let error = entry_error(given.span, message).help("a node has `[Shader(\"node\")]`");
            return Err(error.into());
        }
    }
    Ok(())
}

/// Returns the settings of the node shader `function`, or the first error in them.
pub(super) fn read_node(
    program: &Program,
    symbols: &Symbols,
    function: &Function,
) -> Result<NodeShader> {
    let attributes = function.specifiers.attributes;
    let launch = read_launch(attributes)?;
    let own_name = &symbols[function.name.name];

    let mut node = NodeShader {
        launch,
        id: node_id_or(attributes, own_name),
        is_program_entry: attributes.has(Attribute::NodeIsProgramEntry),
        // As in DXC, a negative index stands for none.
        local_root_index: attributes
            .last(Attribute::NodeLocalRootIndex)
            .map(|given| given.integers[0])
            .filter(|index| index.cast_signed() >= 0),
        shares_input_of: attributes.last(Attribute::NodeShareInputOf).map(node_id),
        dispatch_grid: read_grid(attributes, Attribute::NodeDispatchGrid, launch)?,
        max_dispatch_grid: read_grid(attributes, Attribute::NodeMaxDispatchGrid, launch)?,
        max_recursion_depth: read_recursion_depth(attributes)?,
        input: None,
        outputs: Vec::new(),
    };
    node_parameters::read_into(&mut node, program, symbols, function)?;

    if launch == Launch::Broadcasting {
        check_grid_source(&node, function.name.span)?;
    }
    check_system_values(symbols, function, launch)?;
    Ok(node)
}

/// The size of a thread launch's "group", which `[numthreads]` need not give.
pub(super) fn single_thread(attributes: Attributes) -> Result<[u32; 3]> {
    const ONE_THREAD: [u32; 3] = [1, 1, 1];

    if let Some(given) = attributes.get(Attribute::NumThreads)
        && given.integers != ONE_THREAD
    {
        let message = "a thread launch node can only have `[numthreads(1, 1, 1)]`";
        return Err(Diagnostic::error(Code::ThreadCount, given.span, message).into());
    }
    Ok(ONE_THREAD)
}

/// The node that `[NodeID]` names, or without that attribute the node called `default_name`.
pub(super) fn node_id_or(attributes: Attributes, default_name: &str) -> NodeId {
    match attributes.last(Attribute::NodeId) {
        Some(given) => node_id(given),
        None => NodeId {
            name: default_name.into(),
            index: 0,
        },
    }
}

fn node_id(given: &CheckedAttribute) -> NodeId {
    NodeId {
        name: given.text.into(),
        index: given.integers.first().copied().unwrap_or(0),
    }
}

fn read_launch(attributes: Attributes) -> Result<Launch> {
    let Some(given) = attributes.last(Attribute::NodeLaunch) else {
        return Ok(Launch::Broadcasting);
    };
    if let Some(&launch) = Launch::ALL
        .iter()
        .find(|launch| launch.name() == given.text)
    {
        return Ok(launch);
    }
    let message = "`NodeLaunch` takes \"broadcasting\", \"coalescing\" or \"thread\"";
    Err(Diagnostic::error(Code::InvalidAttribute, given.span, message).into())
}

/// Reads `[NodeDispatchGrid]` or `[NodeMaxDispatchGrid]`, whichever `attribute` is.
fn read_grid(
    attributes: Attributes,
    attribute: Attribute,
    launch: Launch,
) -> Result<Option<[u32; 3]>> {
    let Some(given) = attributes.last(attribute) else {
        return Ok(None);
    };
    if launch != Launch::Broadcasting {
        let message = format!("only a broadcasting node can have `[{}]`", attribute.name());
        return Err(entry_error(given.span, message).into());
    }

    let grid = [given.integers[0], given.integers[1], given.integers[2]];
    let is_in_range = grid.iter().all(|size| GRID_DIMENSIONS.contains(size))
        && grid.map(u64::from).iter().product::<u64>() <= MAX_GRID_GROUPS;
    if !is_in_range {
        let note = format!(
            "a grid has 1 to {} thread groups along each axis, and at most {MAX_GRID_GROUPS} in all",
            GRID_DIMENSIONS.end()
        );
        let [x, y, z] = grid;
        let message = format!("a dispatch grid of {x} x {y} x {z} groups is out of range");
        let error = Diagnostic::error(Code::InvalidAttribute, given.span, message).note(note);
        return Err(error.into());
    }
    Ok(Some(grid))
}

fn read_recursion_depth(attributes: Attributes) -> Result<u32> {
    let Some(given) = attributes.last(Attribute::NodeMaxRecursionDepth) else {
        return Ok(0);
    };
    let depth = given.integers[0];
    if depth > MAX_RECURSION_DEPTH {
        let message =
            format!("`NodeMaxRecursionDepth` takes at most {MAX_RECURSION_DEPTH}, not {depth}");
        return Err(Diagnostic::error(Code::InvalidAttribute, given.span, message).into());
    }
    Ok(depth)
}

/// A broadcasting node's grid is either fixed, or comes from its record and has a bound.
fn check_grid_source(node: &NodeShader, span: Span) -> Result<()> {
    let record = node.input.as_ref().and_then(|input| input.record);
    let record_has_grid = record.is_some_and(|record| record.dispatch_grid.is_some());

    let message = match (node.dispatch_grid, node.max_dispatch_grid) {
        (None, None) => "a broadcasting node needs `[NodeDispatchGrid]` or `[NodeMaxDispatchGrid]`",
        (Some(_), Some(_)) => {
            "a node cannot have both `[NodeDispatchGrid]` and `[NodeMaxDispatchGrid]`"
        }
        (None, Some(_)) if !record_has_grid => {
            "`[NodeMaxDispatchGrid]` needs an input record that has an `SV_DispatchGrid`"
        }
        _ => return Ok(()),
    };
    Err(entry_error(span, message).into())
}

/// Refuses a parameter whose system value the launch does not give. The fields of a struct may
/// have such a semantic, as long as the code does not read them.
fn check_system_values(symbols: &Symbols, function: &Function, launch: Launch) -> Result<()> {
    for param in function.params {
        let Some(semantic) = param.specifiers.semantic else {
            continue;
        };
        let (name, _) = semantics::split_index(&symbols[semantic.name]);
        let is_given = match semantics::system_value(name) {
            Some(SystemValue::GroupIndex | SystemValue::GroupThreadId) => launch != Launch::Thread,
            Some(_) => launch == Launch::Broadcasting,
            None => continue,
        };
        if !is_given {
            let message = format!("a {} launch node has no `{name}`", launch.name());
            return Err(Diagnostic::error(Code::InvalidSemantic, semantic.span, message).into());
        }
    }
    Ok(())
}
