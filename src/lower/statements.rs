//! Lowers statements to the IR's structured control flow. Loops are in [`super::loops`].
//!
//! Two kinds of dead code are never lowered: the arm that an `if` with a constant condition does
//! not take, and whatever follows a `return`, a `break` or a `continue` in the same block. Such
//! code may use what the target lacks, because the walk in `sema::entry` skips it too.
//!
//! An `if` or a switch of the IR owns its blocks. `open` makes it with empty blocks, which are then
//! filled. Each block ends with a *terminator*, such as `Op::Exit`, which leaves the construct that
//! it names.

use super::function_lowerer::{FunctionLowerer, IF_ARMS, NO_RESULTS, NOT_A_PARAMETER};
use crate::ir::{BlockId, Hint, Op, Value};
use crate::sema::tree::{Case, Expr, ExprKind, GlobalId, LocalId, Stmt};
use crate::target::FlowControl;
use crate::types::Ty;

/// The label `default`. Any other label is the bits of its value.
const DEFAULT_LABEL: Option<u64> = None;

/// What a block hands to its terminator when its construct gives no value.
const NO_VALUES: [Value; 0] = [];

impl<'a> FunctionLowerer<'_, '_, 'a> {
    pub fn statements(&mut self, statements: &[Stmt<'a>]) {
        for statement in statements {
            if self.b.is_terminated() {
                break;
            }
            self.statement(statement);
        }
    }

    /// Lowers `statements` into `block`, and ends it with `terminator` unless they have ended it.
    pub fn statement_block(&mut self, block: BlockId, terminator: Op, statements: &[Stmt<'a>]) {
        self.fill_block(block, terminator, |this| {
            this.statements(statements);
            NO_VALUES
        });
    }

    fn statement(&mut self, statement: &Stmt<'a>) {
        match *statement {
            Stmt::Expr(expr) => {
                self.value(expr);
            }
            Stmt::Declare(local, init) => self.declaration(local, init),
            Stmt::InitializeOnce(global, init) => self.static_local_declaration(global, init),
            Stmt::If {
                hint,
                test,
                then,
                otherwise,
            } => self.if_statement(hint, test, then, otherwise),
            Stmt::Loop(source_loop) => self.loop_statement(source_loop),
            Stmt::Switch {
                hint,
                selector,
                cases,
            } => self.switch(hint, selector, cases),
            Stmt::Return(None) => self.b.perform(Op::Return, &[]),
            Stmt::Return(Some(result)) => {
                let mut value = self.copied_value(result);
                if self.has_precise_result {
                    value = self.mark_precise(value);
                }
                self.b.perform(Op::Return, &[value]);
            }
            Stmt::Break => {
                let target = self.break_target.expect("`break` is in a loop or a switch");
                self.b.perform(Op::Exit(target), &[]);
            }
            Stmt::Continue => {
                let target = self.continue_target.expect("`continue` is in a loop");
                self.b.perform(Op::Exit(target), &[]);
            }
            Stmt::Discard(span) => self.at(span).perform(Op::Discard, &[]),
        }
    }

    /// `local_variable` only creates a local's variable, unless it exists. `declare_local` gives
    /// the local its first value: it stores that to the variable, or makes a local that is never
    /// written a mere name for the value.
    fn declaration(&mut self, local: LocalId, init: Option<&Expr<'a>>) {
        // The variable must exist first, because its own initializer may be what writes it, as in
        // `int x = f(x)` with an `out` parameter.
        if self.module.program.locals[local].is_written {
            self.local_variable(local, NOT_A_PARAMETER);
        }
        let first_value = init.map(|init| self.copied_value(init));
        self.declare_local(local, first_value, NOT_A_PARAMETER);
    }

    /// A static local's initializer runs the first time that control reaches it. A hidden static
    /// flag records that it has run.
    fn static_local_declaration(&mut self, global: GlobalId, init: &Expr<'a>) {
        let name = &self.module.symbols[self.module.program.globals[global].name];
        let flag_name = format!("{name}.is_set");
        let flag = self
            .module
            .declare_static_flag(self.b.cx, flag_name, init.span);

        let is_set = self.at(init.span).load(&[flag]);
        let (branch, arms) = self
            .b
            .open(Op::If(Hint::None), &[is_set], NO_RESULTS, IF_ARMS);
        self.statement_block(arms.at(0), Op::Exit(branch), &[]);
        self.fill_block(arms.at(1), Op::Exit(branch), |this| {
            let truth = this.b.int(Ty::BOOL, 1);
            this.b.store(truth, &[flag]);
            this.initialize_static(global, init);
            NO_VALUES
        });
    }

    fn if_statement(
        &mut self,
        hint: Hint,
        test: &Expr<'a>,
        then: &[Stmt<'a>],
        otherwise: &[Stmt<'a>],
    ) {
        if let ExprKind::Constant(truth) = test.kind {
            self.statements(if truth != 0 { then } else { otherwise });
            return;
        }

        // `-Gfa` and `-Gfp` apply to an `if` that has no attribute of its own. They act as
        // `[flatten]` and as `[branch]`, whose hint is to keep the control flow.
        let hint = match (hint, self.module.options.flow_control) {
            (Hint::None, Some(FlowControl::Flatten)) => Hint::Flatten,
            (Hint::None, Some(FlowControl::Branch)) => Hint::Keep,
            _ => hint,
        };
        let condition = self.value(test);
        let (branch, arms) =
            self.at(test.span)
                .open(Op::If(hint), &[condition], NO_RESULTS, IF_ARMS);
        self.statement_block(arms.at(0), Op::Exit(branch), then);
        self.statement_block(arms.at(1), Op::Exit(branch), otherwise);
    }

    /// Each case becomes a block that falls through to the next. The IR's switch always has a
    /// default, so an empty one is added at the end if the source has none.
    fn switch(&mut self, hint: Hint, selector: &Expr<'a>, cases: &[Case<'a>]) {
        let selector_value = self.value(selector);

        // A variable of one case is in scope in the later cases, so it is made before the switch.
        // The last case has no later one. When a case reaches the declaration itself, it finds this
        // variable and makes no second one.
        let all_but_last_case = cases.iter().rev().skip(1);
        for statement in all_but_last_case.flat_map(|case| case.body) {
            if let Stmt::Declare(local, _) = *statement {
                let first_value = None;
                self.declare_local(local, first_value, NOT_A_PARAMETER);
            }
        }

        let has_default = cases
            .iter()
            .any(|case| case.labels.contains(&DEFAULT_LABEL));
        let block_count = cases.len() + usize::from(!has_default);
        self.set_location(selector.span);
        let (switch, blocks) =
            self.b
                .open(Op::Switch(hint), &[selector_value], NO_RESULTS, block_count);

        let outer_target = self.break_target.replace(switch);
        for (index, case) in cases.iter().enumerate() {
            let is_last = index + 1 == cases.len();
            let terminator = if is_last {
                Op::Exit(switch)
            } else {
                Op::Fallthrough
            };
            self.case(blocks.at(index), case, terminator);
        }
        if !has_default {
            let default = Case {
                labels: &[DEFAULT_LABEL],
                body: &[],
            };
            self.case(blocks.at(cases.len()), &default, Op::Exit(switch));
        }
        self.break_target = outer_target;
    }

    fn case(&mut self, block: BlockId, case: &Case<'a>, terminator: Op) {
        self.b.function.blocks[block].labels = case.labels.into();
        self.statement_block(block, terminator, case.body);
    }
}
