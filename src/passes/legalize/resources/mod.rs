//! Traces every resource to a global or to the descriptor heap.
//!
//! Folding has already done so for all but those that are chosen at run time. A phi of resources becomes a phi of
//! numbers, which say the source and the indices into it. Each use loads the resource afresh, and where there are
//! several sources the use is repeated for each.

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::base::{Code, Diagnostic, Result};
use crate::ir::{
    Args, Builder, Compare, Context, Effect, Flags, Function, Inst, InstId, Loc, Op, Value,
};
use crate::passes::analysis::{ValueGraph, for_each_phi_input};
use crate::passes::context::PassContext;
use crate::passes::context::error_at;
use crate::passes::editor::{Editor, edit};
use crate::passes::simplify;
use crate::passes::simplify::split_phis;
use crate::types::{Scalar, Ty};

/// The numbers for one resource travel in a vector.
const MOST_INDICES: usize = 3;

pub fn run(unit: &mut PassContext) -> Result<()> {
    if unit.may_have(|inst| {
        inst.op == Op::Bitcast && holds_resources(unit.cx, unit.function, inst.args[0])
    }) {
        edit(unit.cx, unit.function, &mut see_through_casts);
        simplify::resimplify(unit)?;
    }
    if !unit.may_have(|inst| !is_resolved(unit.cx, unit.function, inst)) {
        return Ok(());
    }
    if expand_indexing(unit)? {
        simplify::resimplify(unit)?;
        split_phis::run(unit)?;
    }
    if let Some(mut merges) = Merges::of(unit)? {
        edit(unit.cx, unit.function, &mut |editor: &mut Editor, id| {
            merges.rewrite(editor, id)
        });
        simplify::resimplify(unit)?;
    }
    let (cx, function) = (&*unit.cx, &*unit.function);
    let Some(inst) = unit.find(|inst| !is_resolved(cx, function, inst)) else {
        return Ok(());
    };
    let is_unset = inst
        .args
        .iter()
        .any(|&arg| arg.as_constant().is_some() && holds_resources(cx, function, arg));
    Err(match is_unset {
        true => unset(cx, inst.loc),
        false => unresolved(
            cx,
            inst.loc,
            "a whole array of resources changes here",
            "choose an element of the array instead",
        ),
    })
}

/// Gives each use of a resource the type that it was declared with.
fn see_through_casts(editor: &mut Editor, id: InstId) -> bool {
    let (inst, b) = (editor.inst(id).clone(), &mut editor.b);
    let original = |&arg: &Value| {
        let cast = b
            .function
            .operands_of(arg, Op::Bitcast)
            .filter(|_| holds_resources(b.cx, b.function, arg));
        cast.map_or(arg, |args| args[0])
    };
    let args: Args = inst.args.iter().map(original).collect();
    if inst.op == Op::Extract && args != inst.args {
        let element = b.extract_at(args[0], args[1]);
        let ty = b.ty(inst.result());
        let element = if b.ty(element) == ty {
            element
        } else {
            b.emit(Op::Bitcast, &[element], ty)
        };
        editor.replace_results(id, &[element]);
        return false;
    } else if !moves(&inst) {
        editor.inst_mut(id).args = args;
    }
    true
}

/// Whether it only passes its operands on.
fn moves(inst: &Inst) -> bool {
    matches!(inst.op, Op::Construct | Op::Extract | Op::Insert) || !inst.passed().is_empty()
}

fn unset(cx: &Context, loc: Loc) -> Box<Diagnostic> {
    unresolved(
        cx,
        loc,
        "it is used before it is set",
        "assign it a global resource first",
    )
}

fn unresolved(cx: &Context, loc: Loc, why: &str, help: &str) -> Box<Diagnostic> {
    error_at(
        cx,
        loc,
        Diagnostic::error(
            Code::UnresolvedResource,
            loc.span,
            "cannot tell which resource this is",
        )
        .label(why)
        .help(help),
    )
}

fn holds_resources(cx: &Context, function: &Function, value: Value) -> bool {
    let ty = cx.type_of(function, value);
    !ty.is_numeric() && cx.types.contents(ty).has_resources
}

fn is_source(inst: &Inst) -> bool {
    inst.op == Op::HeapResource || inst.op == Op::Load && inst.args[0].as_global().is_some()
}

/// Whether each resource that the instruction takes is a single one, straight from its source.
fn is_resolved(cx: &Context, function: &Function, inst: &Inst) -> bool {
    let mut resources = inst
        .args
        .iter()
        .filter(|&&arg| holds_resources(cx, function, arg));

    resources.all(|&arg| {
        !moves(inst)
            && function
                .producer(arg)
                .is_some_and(|it| is_source(it) || matches!(it.op, Op::Inline(_)))
    })
}

/// Turns a run-time index into a local array of resources into a choice among its elements.
fn expand_indexing(unit: &mut PassContext) -> Result<bool> {
    let (mut changed, mut verdict) = (false, Ok(()));
    edit(
        unit.cx,
        unit.function,
        &mut |editor: &mut Editor, id: InstId| {
            let (b, inst) = (&editor.b, editor.inst(id).clone());
            let is_indexed = matches!(inst.op, Op::Extract | Op::Insert)
                && b.cx.constants.bits(inst.args[1]).is_none();
            if !is_indexed || !holds_resources(b.cx, b.function, inst.args[0]) || verdict.is_err() {
                return true;
            }
            let (array, index, ty) = (inst.args[0], inst.args[1], b.ty(inst.args[0]));
            let Some(length) = b.cx.types.part_count(ty) else {
                return true;
            };
            verdict = unit.budget.spend(b.cx, 4 * length as usize, inst.loc);
            if verdict.is_err() {
                return true;
            }
            let element = [b.cx.types.part(ty, 0)];
            let value = if inst.op == Op::Extract {
                let labels: Vec<u64> = (0..length.into()).collect();
                editor.choose(index, &labels, &element, |editor, at| {
                    [editor.b.extract(array, at as u32)][..].into()
                })[0]
            } else {
                let mut part = |at: u32| {
                    let choices = [inst.args[2], editor.b.extract(array, at)];
                    editor.choose(index, &[at.into(); 2], &element, |_, choice| {
                        choices[choice..=choice].into()
                    })[0]
                };
                let parts: Args = (0..length).map(&mut part).collect();
                editor.b.emit(Op::Construct, &parts, ty)
            };
            editor.replace_results(id, &[value]);
            changed = true;
            false
        },
    );
    verdict.map(|()| changed)
}

/// Where a resource comes from.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Source {
    /// `None` is the descriptor heap.
    global: Option<Value>,
    indices: usize,
    flags: Flags,
}

impl Source {
    /// The source that an instruction reads, and the indices into it.
    fn of(inst: &Inst) -> (Source, &[Value]) {
        let global = (inst.op == Op::Load).then(|| inst.args[0]);
        let indices = &inst.args[usize::from(global.is_some())..];
        (
            Source {
                global,
                indices: indices.len(),
                flags: inst.flags,
            },
            indices,
        )
    }
}

struct Merges {
    sources: IndexSet<Source, FxBuildHasher>,
    /// The type that each phi had, and the sources that can reach it if it is used.
    phis: FxHashMap<Value, (Ty, Vec<u64>)>,
    /// The type that they all have now: the source's number, then its indices.
    code: Ty,
}

impl Merges {
    /// Finds the phis of resources and changes their types.
    fn of(unit: &mut PassContext) -> Result<Option<Merges>> {
        let (cx, function) = (&*unit.cx, &*unit.function);
        let (mut incoming, mut phis) = (ValueGraph::default(), FxHashMap::default());
        let mut sources = IndexSet::<Source, FxBuildHasher>::default();
        for_each_phi_input(function, &mut |value, phi| {
            let ty = function.locals[phi].ty;
            if cx.types.as_resource(ty).is_some() {
                incoming.add_edge(phi.into(), value);
                phis.insert(Value::from(phi), (ty, Vec::new()));
                sources.extend(
                    function
                        .producer(value)
                        .filter(|inst| is_source(inst))
                        .map(|inst| Source::of(inst).0),
                );
            }
        });
        let mut users = Vec::new();
        function.walk(function.body, &mut |_, inst| {
            users.extend(
                (inst.passed().is_empty() && inst.args.iter().any(|arg| phis.contains_key(arg)))
                    .then_some(inst),
            );
        });
        for inst in users {
            let mut copies = 1usize;
            for &arg in inst
                .args
                .iter()
                .filter(|arg| phis.contains_key(arg))
                .collect::<Vec<_>>()
            {
                let mut numbers = Vec::new();
                for origin in incoming
                    .reachable_from(vec![arg])
                    .into_iter()
                    .filter(|origin| !phis.contains_key(origin))
                {
                    unit.budget.spend(cx, 1, inst.loc)?;
                    match function
                        .producer(origin)
                        .map(|origin| is_source(origin).then(|| Source::of(origin).0))
                    {
                        Some(Some(source)) if source.indices <= MOST_INDICES => {
                            numbers
                                .extend(sources.get_index_of(&source).map(|number| number as u64));
                        }
                        Some(_) => {
                            let why = "it is chosen at run time from an array that is unbounded or deeply nested";
                            return Err(unresolved(
                                cx,
                                inst.loc,
                                why,
                                "choose the indices instead of the resource",
                            ));
                        }
                        None => {}
                    }
                }
                numbers.sort_unstable();
                numbers.dedup();
                if numbers.is_empty() {
                    return Err(unset(cx, inst.loc));
                }
                copies = copies.saturating_mul(numbers.len());
                phis.entry(arg).and_modify(|phi| phi.1 = numbers);
            }
            unit.budget.spend(cx, copies.saturating_mul(8), inst.loc)?;
        }
        let Some(indices) = sources
            .iter()
            .map(|source| source.indices.min(MOST_INDICES))
            .max()
        else {
            return Ok(None);
        };
        let code = Ty::vector(Scalar::U32, 1 + indices as u8);
        phis.keys()
            .filter_map(|phi| phi.as_local())
            .for_each(|phi| unit.function.locals[phi].ty = code);
        Ok(Some(Merges {
            sources,
            phis,
            code,
        }))
    }

    fn rewrite(&mut self, editor: &mut Editor, id: InstId) -> bool {
        let inst = editor.inst(id).clone();
        if !inst.passed().is_empty() {
            editor.inst_mut(id).args = inst
                .args
                .iter()
                .map(|&arg| self.encode(&mut editor.b, arg))
                .collect();
        } else if inst.args.iter().any(|arg| self.phis.contains_key(arg)) {
            let results = self.dispatch(editor, &inst, inst.args.clone());
            editor.replace_results(id, &results);
            return false;
        }
        true
    }

    /// The numbers for a resource. Any other value is itself.
    fn encode(&self, b: &mut Builder, value: Value) -> Value {
        if b.cx.types.as_resource(b.ty(value)).is_none() {
            return value;
        }
        let Some(inst) = b
            .function
            .producer(value)
            .filter(|inst| is_source(inst))
            .cloned()
        else {
            return b.cx.constants.zero(self.code);
        };
        let (source, indices) = Source::of(&inst);
        let mut lanes = vec![
            b.uint(
                self.sources
                    .get_index_of(&source)
                    .expect("every source is listed") as u32,
            ),
        ];
        lanes.extend(indices.iter().map(|&index| b.convert(index, Scalar::U32)));
        lanes.resize(self.code.lanes().into(), b.uint(0));
        b.vector(&lanes)
    }

    /// Loads from one source. With `guard`, the indices count only if the code names that source.
    fn decode(&self, b: &mut Builder, code: Value, number: u64, guard: bool) -> Value {
        let source = self.sources[number as usize];
        let mut args: Args = source.global.into_iter().collect();
        for lane in 1..=source.indices as u8 {
            let (mut index, zero) = (b.lane(code, lane), b.uint(0));
            if guard {
                let (named, this) = (b.lane(code, 0), b.uint(number as u32));
                let is_named = b.compare(Compare::Eq, named, this);
                index = b.select(is_named, index, zero);
            }
            args.push(index);
        }
        // Lanes that took different ways here hold different indices.
        b.flags = source.flags
            | if source.indices > 0 {
                Flags::NON_UNIFORM
            } else {
                Flags::empty()
            };
        let resource = b.emit(
            source.global.map_or(Op::HeapResource, |_| Op::Load),
            &args,
            self.phis[&code].0,
        );
        b.flags = Flags::empty();
        resource
    }

    /// Repeats `inst` for each source of each merged operand, and gives the results of the one that applies.
    fn dispatch(&self, editor: &mut Editor, inst: &Inst, args: Args) -> Args {
        let types = editor.b.function.result_types(inst);
        let Some(position) = args.iter().position(|arg| self.phis.contains_key(arg)) else {
            let copy = editor.b.append(inst.op, &args, &types);
            editor.inst_mut(copy).flags = inst.flags;
            return editor.inst(copy).results.iter().map(Value::from).collect();
        };
        let (code, numbers) = (args[position], &self.phis[&args[position]].1);
        // Derivatives need every lane of a quad, so all the copies run before one is chosen. They write nothing.
        let runs_all = inst.op.effect() == Effect::Convergent && numbers.len() > 1;
        let variant = |editor: &mut Editor, at: usize| {
            let mut args = args.clone();
            args[position] = self.decode(&mut editor.b, code, numbers[at], runs_all);
            self.dispatch(editor, inst, args)
        };
        if numbers.len() == 1 {
            return variant(editor, 0);
        }
        let selector = editor.b.lane(code, 0);
        if runs_all {
            let results: Vec<Args> = (0..numbers.len()).map(|at| variant(editor, at)).collect();
            editor.choose(selector, numbers, &types, |_, at| results[at].clone())
        } else {
            editor.choose(selector, numbers, &types, variant)
        }
    }
}
