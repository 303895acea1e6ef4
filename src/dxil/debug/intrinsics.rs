//! Gives instructions their source locations, and inserts the calls of `llvm.dbg.value` and
//! `llvm.dbg.declare` that tell a debugger where each variable is.

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::scopes::DebugScopes;
use super::types;
use super::value_log::{DebugOperand, DebugValue, FunctionDebugValues, InsertionPoint};
use crate::base::IdMap;
use crate::dxil::llvm::debug_metadata::{DebugField, DebugNodeKind};
use crate::dxil::llvm::types::{I64, METADATA, VOID};
use crate::dxil::llvm::{FunctionAttributes, MdNode, Module, Value, ValueData, ValueKind};
use crate::ir::{Context, DebugTable};

/// The calls at one place: the last for each variable, by its inlined call and its first bit.
type Calls = IndexMap<(MdNode, Option<MdNode>, u64), Value, FxBuildHasher>;

/// Gives instructions their debug locations, and inserts the calls of the debug intrinsics.
pub(super) struct IntrinsicInserter<'a> {
    module: &'a mut Module,
    cx: &'a Context,
    table: &'a DebugTable,
    scopes: DebugScopes<'a>,
    /// The instructions of the finished code, and the globals that it reads.
    placed: IdMap<ValueData, bool>,
    /// The indices of the two intrinsics.
    value: u32,
    declare: u32,
}

impl<'a> IntrinsicInserter<'a> {
    /// Declares the two intrinsics in a module whose code is finished.
    pub(super) fn new(
        module: &'a mut Module,
        cx: &'a Context,
        table: &'a DebugTable,
        scopes: DebugScopes<'a>,
    ) -> IntrinsicInserter<'a> {
        let value = module.add_function(
            "llvm.dbg.value".into(),
            vec![VOID, METADATA, I64, METADATA, METADATA],
            FunctionAttributes::ReadNone,
        );
        let declare = module.add_function(
            "llvm.dbg.declare".into(),
            vec![VOID, METADATA, METADATA, METADATA],
            FunctionAttributes::ReadNone,
        );

        let mut placed = IdMap::default();
        for instruction in module.instructions() {
            placed[instruction] = true;
            if module[instruction].kind == ValueKind::Load {
                placed[module.underlying_object(module.operands(instruction)[0])] = true;
            }
        }

        IntrinsicInserter {
            module,
            cx,
            table,
            scopes,
            placed,
            value,
            declare,
        }
    }

    /// Returns the `DICompileUnit` that lists everything that was described.
    pub(super) fn finish(self) -> MdNode {
        self.scopes.compile_unit(self.module)
    }

    /// Adds the locations and the intrinsic calls to one function.
    pub(super) fn annotate_function(&mut self, logged: &FunctionDebugValues) {
        let function = &self.module.functions[logged.index as usize];
        let (blocks, value) = (function.blocks.clone(), function.value);
        if blocks.is_empty() {
            return;
        }
        self.scopes
            .enter_function(self.module, self.table.root(logged.span), value);
        let (mut calls, mut has_value) = (
            FxHashMap::<InsertionPoint, Calls>::default(),
            FxHashSet::default(),
        );
        for (debug_value, anchor) in logged
            .values
            .iter()
            .zip(logged.insertion_points(self.module, &self.placed))
        {
            if let Some(anchor) = anchor {
                self.describe_variable(
                    debug_value,
                    &mut has_value,
                    calls.entry(anchor).or_default(),
                );
            }
        }
        let mut calls_at = |anchor| {
            calls
                .remove(&anchor)
                .into_iter()
                .flat_map(Calls::into_values)
        };
        for block in blocks {
            let (mut body, mut last): (Vec<_>, _) =
                (calls_at(InsertionPoint::Start(block)).collect(), None);
            for instruction in std::mem::take(&mut self.module.blocks[block].body) {
                if self.module[instruction].kind != ValueKind::Alloca {
                    let location = self
                        .scopes
                        .location(self.module, self.module[instruction].loc.into());
                    (self.module.debug_locations.instructions[instruction], last) =
                        (location, location.or(last));
                }
                body.extend(
                    calls_at(InsertionPoint::Before(instruction))
                        .chain([instruction])
                        .chain(calls_at(InsertionPoint::After(instruction))),
                );
            }
            (
                self.module.blocks[block].body,
                self.module.debug_locations.terminators[block],
            ) = (body.into(), last);
        }
    }

    /// Adds a call for each scalar. One that has died needs a call only if `has_value` says that it had a value before.
    fn describe_variable(
        &mut self,
        debug_value: &DebugValue,
        has_value: &mut FxHashSet<(MdNode, u64)>,
        calls: &mut Calls,
    ) {
        let Some(location) = self.scopes.location(self.module, debug_value.declared) else {
            return;
        };
        let (source, whole) = (&self.cx.types, self.table.variables[&debug_value.name].ty);
        let (ty, start) = debug_value
            .path
            .iter()
            .fold((whole, 0), |(ty, start), &index| {
                let (part, offset) = types::part_and_offset(source, ty, index);
                (part, start + offset)
            });
        let (callee, values, pieces) = match &debug_value.operand {
            DebugOperand::Reference(_) => return,
            &DebugOperand::Memory(global) if self.module[global].kind != ValueKind::Alloca => {
                if self.placed[global] && debug_value.path.is_empty() {
                    self.scopes.add_global(
                        self.module,
                        debug_value.name,
                        debug_value.declared,
                        global,
                    );
                }
                return;
            }
            DebugOperand::Memory(pointer) => (
                self.declare,
                std::slice::from_ref(pointer),
                vec![(start, types::size_in_bits(source, ty))],
            ),
            DebugOperand::Scalars(scalars) => {
                let mut pieces = Vec::new();
                types::collect_pieces(source, ty, start, &mut pieces);
                (self.value, &scalars[..], pieces)
            }
        };
        let (variable, module) = (
            self.scopes
                .variable(self.module, debug_value.name, debug_value.declared),
            &mut *self.module,
        );
        for (&value, (start, bits)) in values.iter().zip(pieces) {
            let mut value = module.resolve_alias(value);
            let kind = module[value].kind;
            if kind != ValueKind::Undef
                && (kind.is_constant()
                    || self.placed[value]
                    || matches!(kind, ValueKind::Parameter(_)))
            {
                has_value.insert((variable, start));
            } else if callee == self.value && has_value.contains(&(variable, start)) {
                value = module.undef(module[value].ty);
            } else {
                continue;
            }
            // LLVM allows no piece that is the whole.
            let piece = [
                DebugField::Symbolic("DW_OP_bit_piece", 0x9d),
                DebugField::Number(start),
                DebugField::Number(bits),
            ]
            .map(|it| ("", it));
            let is_whole = whole.is_scalar() || bits == types::size_in_bits(source, whole);
            let nodes = [
                module.md_value(value),
                variable,
                module.debug_node(
                    DebugNodeKind::Expression,
                    if is_whole { &[] } else { &piece },
                ),
            ];
            let mut operands = nodes
                .map(|node| module.define(ValueKind::Metadata(node), METADATA, &[]))
                .to_vec();
            if callee == self.value {
                operands.insert(1, module.const_scalar(I64, 0));
            }
            let call = module.define(ValueKind::CallFunction(callee), VOID, &operands);
            module.debug_locations.instructions[call] = Some(location);
            calls.insert((variable, location.inlined_at, start), call);
        }
    }
}
