//! Reads a node shader's input and outputs from its parameters, and measures their records.
//!
//! A node has at most one input, whose type must suit the node's launch, and any number of outputs.
//! Its other parameters are system values, which are checked like a compute shader's.

use rustc_hash::FxHashMap;

use super::entry_error;
use super::node_settings::node_id_or;
use crate::base::{Code, Diagnostic, Result, Span, Symbols};
use crate::builtins::attributes::Attribute;
use crate::ir::{DispatchGridField, Launch, NodeParameter, NodeRecord, NodeShader};
use crate::sema::Program;
use crate::sema::tree::{Attributes, Function, Param};
use crate::target::Majorness;
use crate::types::{Coherence, LayoutRule, NodeObject, RecordScope, Scalar, Ty, TyKind, Types};

/// The semantic of the field that gives a broadcasting node's grid. Unlike any other semantic, DXC
/// knows it only in this letter case.
const DISPATCH_GRID_SEMANTIC: &str = "SV_DispatchGrid";

/// The `[NodeArraySize]` of an array of outputs that has no bound.
const UNBOUNDED: u32 = u32::MAX;

/// Fills in the input and the outputs of `node`, whose launch must have been set.
pub(super) fn read_into(
    node: &mut NodeShader,
    program: &Program,
    symbols: &Symbols,
    function: &Function,
) -> Result<()> {
    let mut reader = ParameterReader {
        program,
        symbols,
        launch: node.launch,
        output_positions: FxHashMap::default(),
    };
    let outputs = function.params.iter().filter(|param| {
        let object = program.types.as_node_object(param.ty);
        object.is_some_and(|(object, _)| object.is_output())
    });
    for (position, output) in (0..).zip(outputs) {
        reader
            .output_positions
            .insert(reader.name_of(output), position);
    }

    for param in function.params {
        let Some((object, record)) = program.types.as_node_object(param.ty) else {
            check_attribute_sites(param.specifiers.attributes, None, node.launch)?;
            continue;
        };
        check_attribute_sites(param.specifiers.attributes, Some(object), node.launch)?;

        let parameter = reader.parameter(param, object, record)?;
        if object.is_output() {
            node.outputs.push(parameter);
        } else if node.input.replace(parameter).is_some() {
            return Err(entry_error(param.span, "a node has only one input").into());
        }
    }
    Ok(())
}

/// Refuses an attribute that does not suit its parameter. `object` is `None` for a system value.
fn check_attribute_sites(
    attributes: Attributes,
    object: Option<NodeObject>,
    launch: Launch,
) -> Result<()> {
    let is_output = object.is_some_and(NodeObject::is_output);
    let is_output_array = object.and_then(NodeObject::array_element).is_some();
    let is_coalesced_input =
        object.is_some_and(NodeObject::is_input) && launch == Launch::Coalescing;

    for given in attributes.0 {
        let site = match given.attribute {
            Attribute::MaxRecords if !is_output && !is_coalesced_input => {
                "an output, or the input of a coalescing node,"
            }
            Attribute::MaxRecordsSharedWith | Attribute::AllowSparseNodes if !is_output => {
                "an output"
            }
            Attribute::NodeArraySize | Attribute::UnboundedSparseNodes if !is_output_array => {
                "an array of outputs"
            }
            _ => continue,
        };
        let message = format!("only {site} can have `[{}]`", given.attribute.name());
        return Err(entry_error(given.span, message).into());
    }
    Ok(())
}

/// Reads the parameters of one node.
struct ParameterReader<'p, 'a> {
    program: &'p Program<'a>,
    symbols: &'p Symbols,
    launch: Launch,
    /// The position of each output among the outputs, by the name of its parameter.
    output_positions: FxHashMap<&'p str, u32>,
}

impl<'p> ParameterReader<'p, '_> {
    fn name_of(&self, param: &Param) -> &'p str {
        let symbols = self.symbols;
        param.name.map_or("", |name| &symbols[name])
    }

    /// Describes a parameter of the type `object<record>`.
    fn parameter(&self, param: &Param, object: NodeObject, record: Ty) -> Result<NodeParameter> {
        if let Some(semantic) = param.specifiers.semantic {
            let message = format!("a `{}` has no semantic", object.name());
            return Err(Diagnostic::error(Code::InvalidSemantic, semantic.span, message).into());
        }

        let attributes = param.specifiers.attributes;
        let mut parameter = NodeParameter {
            object,
            record: None,
            max_records: attributes.integer(Attribute::MaxRecords).unwrap_or(0),
            is_coherent: param.specifiers.coherence() == Coherence::Global,
            target: None,
            shares_max_records_with: self.shared_output(param)?,
            array_size: array_size(attributes)?,
            allows_sparse_nodes: attributes.has(Attribute::AllowSparseNodes)
                || attributes.has(Attribute::UnboundedSparseNodes),
        };
        if !object.is_empty() {
            parameter.record = Some(self.record(record)?);
        }
        if object.is_output() {
            parameter.target = Some(node_id_or(attributes, self.name_of(param)));
        } else {
            self.check_input(&parameter, param.span)?;
        }
        Ok(parameter)
    }

    /// Checks that a parameter which is no output is the kind of input that the launch gives.
    fn check_input(&self, input: &NodeParameter, span: Span) -> Result<()> {
        let (scope, expected) = match self.launch {
            Launch::Broadcasting => (RecordScope::Dispatch, "`[RW]DispatchNodeInputRecord`"),
            Launch::Coalescing => (
                RecordScope::Group,
                "`[RW]GroupNodeInputRecords` or `EmptyNodeInput`",
            ),
            Launch::Thread => (RecordScope::Thread, "`[RW]ThreadNodeInputRecord`"),
        };
        let suits_launch = match input.object {
            NodeObject::InputRecords { scope: given, .. } => given == scope,
            NodeObject::EmptyInput => self.launch == Launch::Coalescing,
            _ => false,
        };
        if !suits_launch {
            let launch = self.launch.name();
            let message = format!(
                "a {launch} launch node cannot take a `{}`",
                input.object.name()
            );
            let error = entry_error(span, message).note(format!("its input is {expected}"));
            return Err(error.into());
        }

        let tracks_sharing = input.record.is_some_and(|record| record.tracks_sharing);
        if tracks_sharing && input.object != NodeObject::SHARED_INPUT {
            let message = "only a `RWDispatchNodeInputRecord` can receive a record that has \
                           `[NodeTrackRWInputSharing]`";
            return Err(entry_error(span, message).into());
        }
        Ok(())
    }

    /// The position of the output that `[MaxRecordsSharedWith]` names.
    fn shared_output(&self, param: &Param) -> Result<Option<u32>> {
        let attributes = param.specifiers.attributes;
        let Some(given) = attributes.get(Attribute::MaxRecordsSharedWith) else {
            return Ok(None);
        };
        match self.output_positions.get(given.text) {
            Some(&position) if given.text != self.name_of(param) => Ok(Some(position)),
            _ => {
                let message = "`MaxRecordsSharedWith` takes the name of another output";
                Err(Diagnostic::error(Code::InvalidAttribute, given.span, message).into())
            }
        }
    }

    /// Measures a record, which is laid out like an element of a structured buffer.
    fn record(&self, ty: Ty) -> Result<NodeRecord> {
        let types = &self.program.types;
        let layout = types.layout(ty, Majorness::default(), LayoutRule::Packed);
        let mut dispatch_grid = None;
        self.find_dispatch_grid(ty, 0, &mut dispatch_grid)?;
        Ok(NodeRecord {
            ty,
            size: layout.size,
            alignment: layout.align,
            dispatch_grid,
            tracks_sharing: self.program.shared_records.contains(&ty),
        })
    }

    /// Looks for `SV_DispatchGrid` in the part of a record that has the type `ty` and starts at
    /// byte `start`. Bases and nested structs are searched, and arrays are not.
    fn find_dispatch_grid(
        &self,
        ty: Ty,
        start: u32,
        found: &mut Option<DispatchGridField>,
    ) -> Result<()> {
        let types = &self.program.types;
        let Some(id) = types.as_struct(ty) else {
            return Ok(());
        };
        // The limit on a type's scalars bounds this search only if it stays out of empty structs.
        if types.contents(ty).leaves == 0 {
            return Ok(());
        }

        let layout = types.struct_layout(id, LayoutRule::Packed);
        let fields = types[id]
            .fields
            .iter()
            .zip(self.program.field_specifiers[id]);
        for ((field, specifiers), offset) in fields.zip(&layout.offsets) {
            let offset = start + offset;
            let semantic = specifiers.semantic;
            let Some(semantic) =
                semantic.filter(|given| self.symbols[given.name] == *DISPATCH_GRID_SEMANTIC)
            else {
                self.find_dispatch_grid(field.ty, offset, found)?;
                continue;
            };

            let message = match dispatch_grid_field(types, field.declared, offset) {
                _ if found.is_some() => "a record has only one `SV_DispatchGrid`",
                None => "`SV_DispatchGrid` must be one to three of `uint` or `uint16_t`",
                grid => {
                    *found = grid;
                    continue;
                }
            };
            return Err(Diagnostic::error(Code::InvalidSemantic, semantic.span, message).into());
        }
        Ok(())
    }
}

/// Describes a field with `SV_DispatchGrid`, unless its type `ty` cannot hold a grid's size.
fn dispatch_grid_field(types: &Types, ty: Ty, offset: u32) -> Option<DispatchGridField> {
    let (component, count) = match types.kind(ty) {
        TyKind::Numeric(scalar, shape) if !ty.is_matrix() => (scalar, shape.count().into()),
        TyKind::Array(element, Some(length)) if element.is_scalar() => (element.element(), length),
        _ => return None,
    };
    if !matches!(component, Scalar::U32 | Scalar::U16) || count > 3 {
        return None;
    }
    Some(DispatchGridField {
        offset,
        component,
        count,
    })
}

/// The length of an array of outputs, or 0 if its attributes give none.
fn array_size(attributes: Attributes) -> Result<u32> {
    let is_unbounded = attributes.has(Attribute::UnboundedSparseNodes);
    match attributes.last(Attribute::NodeArraySize) {
        Some(given) if is_unbounded && given.integers[0] != UNBOUNDED => {
            let message = "`NodeArraySize` and `UnboundedSparseNodes` contradict each other";
            Err(Diagnostic::error(Code::InvalidAttribute, given.span, message).into())
        }
        Some(given) => Ok(given.integers[0]),
        None if is_unbounded => Ok(UNBOUNDED),
        None => Ok(0),
    }
}
