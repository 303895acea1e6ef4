//! Checks the IR's rules: structure and visibility here, and each op's types in `signature`.

mod signature;

use super::{
    Args, BlockId, Context, Def, Function, FunctionId, GlobalKind, Image, Inst, InstId, Local,
    Module, Op,
};
use super::{Operands, Value};
use crate::base::{Arena, IdMap};
use crate::types::Ty;

/// A broken rule, in words. It is a fault of the compiler, never of the shader.
type Verdict = Result<(), String>;

fn ensure(holds: bool, fault: &str) -> Verdict {
    if holds { Ok(()) } else { Err(fault.into()) }
}

pub fn verify(module: &Module) -> Verdict {
    module
        .functions
        .iter()
        .try_for_each(|(_, function)| verify_function(&module.cx, &module.functions, function))
}

pub fn verify_function(cx: &Context, callees: &Arena<Function>, function: &Function) -> Verdict {
    let mut verifier = Verifier {
        cx,
        callees,
        function,
        visible: IdMap::default(),
        state: IdMap::default(),
    };
    verifier
        .block(function.body, None)
        .map_err(|fault| format!("in `{}`: {fault}", function.name))
}

/// Checks what the back ends may take for granted after the shared passes.
pub fn verify_legal(cx: &Context, function: &Function) -> Verdict {
    let mut verdict = Ok(());
    function.walk(function.body, &mut |_, inst| {
        if let (Ok(()), Err(fault)) = (&verdict, legal(cx, function, inst)) {
            verdict = Err(describe(cx, function, inst, &fault));
        }
    });
    verdict
}

fn legal(cx: &Context, function: &Function, inst: &Inst) -> Verdict {
    let ty = |value: Value| cx.type_of(function, value);
    let has_resources = |ty: Ty| cx.types.contents(ty).has_resources;
    for &arg in &inst.args {
        let is_static = arg
            .as_global()
            .is_some_and(|id| matches!(cx.globals[id].kind, GlobalKind::Static));
        ensure(!is_static, "a static is left")?;
        ensure(
            !arg.as_global()
                .is_some_and(|id| matches!(cx.globals[id].kind, GlobalKind::Bundle(_))),
            "a bundle is left",
        )?;
        ensure(
            !has_resources(ty(arg)) || function.producer(arg).is_some(),
            "a resource has no source",
        )?;
    }
    for result in inst.results.iter().map(|id| function.locals[id].ty) {
        let is_source = matches!(inst.op, Op::HeapResource | Op::Inline(_))
            || inst.op == Op::Load && inst.args[0].as_global().is_some();
        let is_resolved = is_source && cx.types.as_resource(result).is_some();
        ensure(
            is_resolved || !has_resources(result.referent().unwrap_or(result)),
            "a resource is not resolved",
        )?;
    }
    match inst.op {
        Op::Access if cx.inline.instructions.iter().next().is_some() => Ok(()),
        Op::Call(_) | Op::Access | Op::NonUniform | Op::Emit(super::Emit::Append) => {
            Err("only the shared passes know this op".into())
        }
        Op::Extract | Op::Insert if !ty(inst.args[0]).is_vector() => ensure(
            cx.constants.bits(inst.args[1]).is_some(),
            "the index is not constant",
        ),
        Op::Image(Image::Load, operands) => {
            let offset = operands.position(Operands::OFFSET).map(|at| inst.args[at]);
            ensure(
                offset.is_none_or(|offset| offset.as_constant().is_some()),
                "the offset is not constant",
            )
        }
        _ => Ok(()),
    }
}

fn describe(cx: &Context, function: &Function, inst: &Inst, fault: &str) -> String {
    let name = |value: Value| cx.types.name(cx.type_of(function, value));
    let args: Vec<_> = inst.args.iter().take(16).map(|&arg| name(arg)).collect();
    let results: Vec<_> = inst
        .results
        .iter()
        .take(16)
        .map(|id| name(id.into()))
        .collect();
    format!(
        "{fault}: {:?} of {args:?} giving {results:?}, at {}",
        inst.op, inst.loc.span.start
    )
}

#[derive(Clone, Copy, Default, PartialEq)]
enum State {
    #[default]
    Ahead,
    /// The walk is inside this construct.
    Open,
    Behind,
}

struct Verifier<'a> {
    cx: &'a Context,
    callees: &'a Arena<Function>,
    function: &'a Function,
    visible: IdMap<Local, bool>,
    state: IdMap<Inst, State>,
}

impl Verifier<'_> {
    fn ty(&self, value: Value) -> Ty {
        self.cx.type_of(self.function, value)
    }

    /// `owner` is the block's construct and its position there.
    fn block(&mut self, id: BlockId, owner: Option<(&Inst, usize)>) -> Verdict {
        let (function, block) = (self.function, &self.function.blocks[id]);
        ensure(!block.insts.is_empty(), "a block is empty")?;
        for &param in &block.params {
            ensure(
                function.locals[param].def == Def::Param(id),
                "a parameter belongs to another block",
            )?;
            ensure(
                owner.is_none() || function.locals[param].ty.referent().is_none(),
                "a block takes a reference",
            )?;
            self.visible[param] = true;
        }
        for (index, &id) in block.insts.iter().enumerate() {
            let inst = &function.insts[id];
            let is_last = index + 1 == block.insts.len();
            ensure(
                inst.op.is_terminator() == is_last,
                "a block ends in exactly one terminator",
            )
            .and_then(|()| self.inst(id, owner))
            .map_err(|fault| describe(self.cx, function, inst, &fault))?;
            self.state[id] = State::Open;
            inst.blocks
                .iter()
                .enumerate()
                .try_for_each(|(index, inner)| self.block(inner, Some((inst, index))))?;
            self.state[id] = State::Behind;
            inst.results
                .iter()
                .for_each(|result| self.visible[result] = true);
        }
        let results = block
            .insts
            .iter()
            .flat_map(|&id| function.insts[id].results.iter());
        results
            .chain(block.params.iter().copied())
            .for_each(|local| self.visible[local] = false);
        Ok(())
    }

    fn passes(&self, args: &[Value], types: impl Iterator<Item = Ty>) -> Verdict {
        ensure(
            args.iter().map(|&arg| self.ty(arg)).eq(types),
            "the values passed on have the wrong types",
        )
    }

    fn enters(&self, args: &[Value], function: &Function, block: BlockId) -> Verdict {
        self.passes(
            args,
            function.blocks[block]
                .params
                .iter()
                .map(|&param| function.locals[param].ty),
        )
    }

    fn inst(&self, id: InstId, owner: Option<(&Inst, usize)>) -> Verdict {
        let (function, inst) = (self.function, &self.function.insts[id]);
        let args = &inst.args[..];
        ensure(
            self.state[id] == State::Ahead,
            "an instruction is in two places",
        )?;
        ensure(
            args.iter()
                .filter_map(|arg| arg.as_local())
                .all(|id| self.visible[id]),
            "an operand is not visible",
        )?;
        ensure(
            inst.results
                .iter()
                .all(|result| function.locals[result].def == Def::Result(id)),
            "a stray result",
        )?;
        let results: Args = inst.results.iter().map(Value::from).collect();
        let unless_void = |ty: Ty| (ty != Ty::VOID).then_some(ty).into_iter();
        let owns = |count: usize, passed: &[Value]| {
            ensure(inst.blocks.len() == count, "the wrong number of blocks")?;
            ensure(
                results
                    .iter()
                    .all(|&result| self.ty(result).referent().is_none()),
                "a result is a reference",
            )?;
            inst.blocks
                .iter()
                .try_for_each(|block| self.enters(passed, function, block))
        };
        match inst.op {
            Op::If(_) => self.passes(args, [Ty::BOOL].into_iter()).and(owns(2, &[])),
            Op::Loop(_) => owns(1, args),
            Op::Scope => ensure(args.is_empty(), "a scope has no operands").and(owns(1, &[])),
            Op::Switch(_) => {
                let selector = args.first().map(|&selector| self.ty(selector));
                ensure(
                    selector.is_some_and(|ty| ty.is_scalar() && ty.element().is_integer()),
                    "a bad selector",
                )?;
                let mut labels: Vec<_> = inst
                    .blocks
                    .iter()
                    .flat_map(|case| &function.blocks[case].labels)
                    .collect();
                labels.sort();
                ensure(labels.first() == Some(&&None), "there is no default")?;
                ensure(
                    labels.windows(2).all(|pair| pair[0] != pair[1]),
                    "a label is repeated",
                )?;
                owns(inst.blocks.len(), &args[1..])
            }
            Op::Exit(target) => {
                ensure(
                    self.state[target] == State::Open,
                    "the target does not enclose the exit",
                )?;
                self.passes(
                    args,
                    function.insts[target]
                        .results
                        .iter()
                        .map(|result| function.locals[result].ty),
                )
            }
            Op::Repeat => match owner {
                Some((
                    Inst {
                        op: Op::Loop(_),
                        blocks,
                        ..
                    },
                    _,
                )) => self.enters(args, function, blocks.at(0)),
                _ => Err("this is not a loop's own block".into()),
            },
            Op::Fallthrough => match owner {
                Some((
                    Inst {
                        op: Op::Switch(_),
                        blocks,
                        ..
                    },
                    index,
                )) if index + 1 < blocks.len() => self.enters(args, function, blocks.at(index + 1)),
                _ => Err("no case follows".into()),
            },
            Op::Return => self.passes(args, unless_void(function.result)),
            Op::Call(callee) => self
                .call(callee, args)
                .and(self.passes(&results, unless_void(self.callees[callee].result))),
            _ => {
                ensure(inst.blocks.is_empty(), "only a construct owns blocks")?;
                ensure(
                    signature::fits(self.cx, function, inst),
                    "the types do not fit the op",
                )
            }
        }
    }

    fn call(&self, callee: FunctionId, args: &[Value]) -> Verdict {
        self.enters(args, &self.callees[callee], self.callees[callee].body)
    }
}

#[cfg(test)]
mod tests {
    use crate::ir::text::parse_unverified;

    fn refuses(body: &str, fault: &str) {
        let text = format!(
            "fn f(%c: bool, %x: int, %r: &float[2]) {{\n{}\n}}",
            body.replace(';', "\n")
        );
        let found = super::verify(&parse_unverified(&text)).expect_err(body);
        assert!(found.contains(fault), "{found}");
    }

    #[test]
    fn a_value_is_not_visible_after_its_block() {
        refuses(
            "scope ^0 { %a: int = neg %x; exit ^0 }; %b: int = neg %a; return",
            "not visible",
        );
    }

    #[test]
    fn a_block_has_one_terminator() {
        refuses("%a: int = neg %x", "terminator");
        refuses("return; return", "terminator");
    }

    #[test]
    fn an_exit_gives_the_results_of_an_enclosing_construct() {
        refuses("scope ^0 { exit ^0 }; exit ^0", "does not enclose");
        refuses("%a: float = scope ^0 { exit ^0 %x }; return", "wrong types");
    }

    #[test]
    fn repeat_and_fallthrough_end_only_their_own_blocks() {
        refuses(
            "loop ^0 { if ^1 %c { repeat } else { exit ^0 }; repeat }; return",
            "loop's own",
        );
        refuses(
            "switch ^0 %x; case default { fallthrough }; return",
            "no case follows",
        );
    }

    #[test]
    fn operands_have_the_types_that_the_op_takes() {
        for inst in [
            "%a: int = add %x, 1u",
            "%a: bool = add %c, %c",
            "%a: int = sin %x",
            "%a: double = bitcast %x",
            "%a: int2 = construct %x",
            "store %x, %r, 0",
            "%a: float = load %r, 0.0",
        ] {
            refuses(&format!("{inst}; return"), "do not fit");
        }
    }
}
