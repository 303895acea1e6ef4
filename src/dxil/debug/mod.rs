//! Debug information for DXIL: the finished code with its source lines and variables, and the PDB that holds it.

mod pdb;
mod scopes;
mod sources;
mod trace;
mod types;

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

pub use self::pdb::pdb;
use self::scopes::Scopes;
pub use self::sources::Sources;
use self::trace::{Anchor, Traced};
pub use self::trace::{Shown, Subject, Trace};
use super::llvm::debug::{Field, Form};
use super::llvm::types::{I64, METADATA, VOID};
use super::llvm::{Attributes, Definition, Kind, Module, Node, Value};
use crate::base::IdMap;
use crate::ir::{Context, DebugTable};
use crate::reflect::Locator;

/// Makes `module` a debug module, but for its sources.
pub fn annotate(module: &mut Module, cx: &Context, locator: Locator, optimised: bool) {
    let table = cx
        .debug
        .as_ref()
        .expect("lowering has made a table for `-Zi`");
    let mut intrinsic =
        |name: &str, signature| module.add_function(name.into(), signature, Attributes::Pure);
    let value = intrinsic(
        "llvm.dbg.value",
        vec![VOID, METADATA, I64, METADATA, METADATA],
    );
    let declare = intrinsic("llvm.dbg.declare", vec![VOID, METADATA, METADATA, METADATA]);
    let mut placed = IdMap::default();
    for instruction in module.instructions() {
        placed[instruction] = true;
        if module[instruction].kind == Kind::Load {
            placed[module.variable(module.operands(instruction)[0])] = true;
        }
    }

    let (traces, scopes) = (
        std::mem::take(&mut module.trace).functions,
        Scopes::new(cx, table, locator, optimised),
    );
    let mut annotator = Annotator {
        module,
        cx,
        table,
        scopes,
        placed,
        value,
        declare,
    };
    traces.iter().for_each(|traced| annotator.function(traced));
    let unit = annotator.scopes.compile_unit(annotator.module);
    let flags = [("Dwarf Version", 4), ("Debug Info Version", 3)].map(|(name, version)| {
        const WARN_ON_CONFLICT: u32 = 2;
        let flag = [
            module.number(WARN_ON_CONFLICT),
            module.text(name),
            module.number(version),
        ];
        ("llvm.module.flags", module.tuple(flag))
    });
    module
        .named_metadata
        .splice(0..0, [("llvm.dbg.cu", unit)].into_iter().chain(flags));
}

/// The calls at one place: the last for each variable, by its inlined call and its first bit.
type Calls = IndexMap<(Node, Option<Node>, u64), Value, FxBuildHasher>;

struct Annotator<'a> {
    module: &'a mut Module,
    cx: &'a Context,
    table: &'a DebugTable,
    scopes: Scopes<'a>,
    /// The instructions of the finished code, and the globals that it reads.
    placed: IdMap<Definition, bool>,
    /// The indices of the two intrinsics.
    value: u32,
    declare: u32,
}

impl Annotator<'_> {
    fn function(&mut self, traced: &Traced) {
        let function = &self.module.functions[traced.index as usize];
        let (blocks, value) = (function.blocks.clone(), function.value);
        if blocks.is_empty() {
            return;
        }
        self.scopes
            .enter(self.module, self.table.root(traced.span), value);
        let (mut calls, mut has_value) =
            (FxHashMap::<Anchor, Calls>::default(), FxHashSet::default());
        for (shown, anchor) in traced
            .shown
            .iter()
            .zip(traced.anchors(self.module, &self.placed))
        {
            if let Some(anchor) = anchor {
                self.show(shown, &mut has_value, calls.entry(anchor).or_default());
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
                (calls_at(Anchor::Start(block)).collect(), None);
            for instruction in std::mem::take(&mut self.module.blocks[block].body) {
                if self.module[instruction].kind != Kind::Alloca {
                    let location = self
                        .scopes
                        .location(self.module, self.module[instruction].loc);
                    (self.module.locations.instructions[instruction], last) =
                        (location, location.or(last));
                }
                body.extend(
                    calls_at(Anchor::Before(instruction))
                        .chain([instruction])
                        .chain(calls_at(Anchor::After(instruction))),
                );
            }
            (
                self.module.blocks[block].body,
                self.module.locations.terminators[block],
            ) = (body.into(), last);
        }
    }

    /// Adds a call for each scalar. One that has died needs a call only if `has_value` says that it had a value before.
    fn show(&mut self, shown: &Shown, has_value: &mut FxHashSet<(Node, u64)>, calls: &mut Calls) {
        let Some(location) = self.scopes.location(self.module, shown.declared) else {
            return;
        };
        let (source, whole) = (&self.cx.types, self.table.variables[&shown.name].ty);
        let (ty, start) = shown.path.iter().fold((whole, 0), |(ty, start), &index| {
            let (part, offset) = types::part(source, ty, index);
            (part, start + offset)
        });
        let (callee, values, pieces) = match &shown.subject {
            Subject::Reference(_) => return,
            &Subject::Memory(global) if self.module[global].kind != Kind::Alloca => {
                if self.placed[global] && shown.path.is_empty() {
                    self.scopes
                        .add_global(self.module, shown.name, shown.declared, global);
                }
                return;
            }
            Subject::Memory(pointer) => (
                self.declare,
                std::slice::from_ref(pointer),
                vec![(start, types::size_in_bits(source, ty))],
            ),
            Subject::Scalars(scalars) => {
                let mut pieces = Vec::new();
                types::pieces(source, ty, start, &mut pieces);
                (self.value, &scalars[..], pieces)
            }
        };
        let (variable, module) = (
            self.scopes
                .variable(self.module, shown.name, shown.declared),
            &mut *self.module,
        );
        for (&value, (start, bits)) in values.iter().zip(pieces) {
            let mut value = module.resolve(value);
            let kind = module[value].kind;
            if kind != Kind::Undef
                && (kind.is_constant() || self.placed[value] || matches!(kind, Kind::Parameter(_)))
            {
                has_value.insert((variable, start));
            } else if callee == self.value && has_value.contains(&(variable, start)) {
                value = module.undef(module[value].ty);
            } else {
                continue;
            }
            // LLVM allows no piece that is the whole.
            let piece = [
                Field::Word("DW_OP_bit_piece", 0x9d),
                Field::Number(start),
                Field::Number(bits),
            ]
            .map(|it| ("", it));
            let is_whole = whole.is_scalar() || bits == types::size_in_bits(source, whole);
            let nodes = [
                module.value_node(value),
                variable,
                module.debug_node(Form::Expression, if is_whole { &[] } else { &piece }),
            ];
            let mut operands = nodes
                .map(|node| module.define(Kind::Metadata(node), METADATA, &[]))
                .to_vec();
            if callee == self.value {
                operands.insert(1, module.scalar(I64, 0));
            }
            let call = module.define(Kind::CallFunction(callee), VOID, &operands);
            module.locations.instructions[call] = Some(location);
            calls.insert((variable, location.inlined_at, start), call);
        }
    }
}
