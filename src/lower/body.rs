//! Lowers a function's parameters and statements.

use super::linker::Linker;
use crate::base::{Span, Symbol};
use crate::ir::{Binary, BlockId, Builder, Compare, Flags, Hint, InstId, Op, Value};
use crate::sema::tree::{
    Case, Direction, Expr, ExprKind, Function, GlobalId, LocalId, Loop, Stmt, Storage,
};
use crate::target::{FlowControl, Target};
use crate::types::Ty;

pub struct Body<'b, 'p, 'a> {
    pub b: Builder<'b>,
    pub linker: &'b mut Linker<'p, 'a>,
    /// A reference to a method's object.
    pub this: Option<Value>,
    /// The `groupshared` parameters.
    pub shared: Vec<LocalId>,
    /// The constructs that `break` and `continue` leave.
    breaks: Option<InstId>,
    continues: Option<InstId>,
    has_precise_result: bool,
}

impl<'b, 'p, 'a> Body<'b, 'p, 'a> {
    pub fn new(b: Builder<'b>, linker: &'b mut Linker<'p, 'a>) -> Self {
        Body {
            b,
            linker,
            this: None,
            shared: Vec::new(),
            breaks: None,
            continues: None,
            has_precise_result: false,
        }
    }

    /// The IR's type for one of the checker's.
    pub fn stored(&mut self, ty: Ty) -> Ty {
        self.b.cx.types.stored(ty)
    }

    pub fn at(&mut self, span: Span) -> &mut Builder<'b> {
        self.b.loc = span.into();
        &mut self.b
    }

    pub fn variable(&mut self, name: Option<Symbol>, ty: Ty) -> Value {
        let name = self
            .b
            .cx
            .names
            .push(name.map_or_else(String::new, |name| self.linker.symbols[name].into()));
        self.b.emit(Op::Var(name), &[], ty.reference())
    }

    pub fn store(&mut self, value: Value, place: &[Value], precise: bool) {
        self.b.flags.set(Flags::PRECISE, precise);
        self.b.store(value, place);
        self.b.flags.remove(Flags::PRECISE);
    }

    pub fn function(&mut self, function: &Function<'a>) {
        let entry = self.b.block;
        self.this = function
            .this
            .map(|owner| self.b.function.add_param(entry, owner.reference()));
        self.has_precise_result = function
            .specifiers
            .modifiers
            .contains(crate::syntax::ast::Modifiers::PRECISE);
        super::inline_spirv::require(self.b.cx, function);
        let Some(definition) = function.definition else {
            return;
        };
        if let Some(this) = self.this {
            self.b.show_variable("this", this, None);
        }
        for ((param, local), position) in function
            .params
            .iter()
            .zip(definition.params.iter())
            .zip(1..)
        {
            let ty = self.stored(param.ty);
            if param.direction == Direction::In {
                let value = self.b.function.add_param(entry, ty);
                self.declare(local, Some(value), Some(position));
            } else {
                self.shared.extend(param.is_shared().then_some(local));
                let reference = self.b.function.add_param(entry, ty.reference());
                self.bind(local, reference, Some(position));
            }
        }
        self.statements(definition.statements);
        if !self.b.is_terminated() {
            let result = Some(self.b.function.result)
                .filter(|&ty| ty != Ty::VOID)
                .map(|ty| self.b.cx.constants.undefined(ty));
            self.b.perform(Op::Return, result.as_slice());
        }
    }

    pub fn initializer(&mut self, id: GlobalId) {
        let global = &self.linker.program.globals[id];
        if let Storage::Static {
            init: Some(init), ..
        } = global.storage
        {
            self.initialize(id, init);
        } else {
            let reference = self.linker.global(self.b.cx, id);
            self.start_queries(global.ty, &mut smallvec::smallvec![reference]);
        }
        self.b.perform(Op::Return, &[]);
    }

    fn initialize(&mut self, id: GlobalId, init: &Expr<'a>) {
        let (value, reference) = (self.copied_value(init), self.linker.global(self.b.cx, id));
        self.store(value, &[reference], self.linker.program.globals[id].precise);
    }

    /// Makes a local stand for a value or a reference. `argument` is a parameter's position, for a debugger.
    fn bind(&mut self, id: LocalId, subject: Value, argument: Option<u32>) -> Value {
        let local = self.linker.program.locals[id];
        if let (Some(name), Some(table)) = (local.name, &mut self.b.cx.debug) {
            table.blocks.extend(local.scope);
            let outer = std::mem::replace(&mut self.b.loc, local.span.into());
            self.b
                .show_variable(&self.linker.symbols[name], subject, argument);
            self.b.loc = outer;
        }
        *self.linker.locals[id].insert(subject)
    }

    /// The variable of a local, which is made the first time that it is asked for.
    fn storage(&mut self, id: LocalId, argument: Option<u32>) -> Value {
        let local = self.linker.program.locals[id];
        self.at(local.span);
        self.linker.locals[id].unwrap_or_else(|| {
            let ty = self.stored(local.ty);
            let variable = self.variable(local.name, ty);
            self.bind(id, variable, argument)
        })
    }

    /// A local that is never written again is a name for its first value, and needs no variable.
    fn declare(&mut self, id: LocalId, first: Option<Value>, argument: Option<u32>) {
        let local = self.linker.program.locals[id];
        if let Some(first) = first
            && !local.is_written
            && !local.precise
            && self.linker.locals[id].is_none()
        {
            self.bind(id, first, argument);
            return;
        }
        let reference = self.storage(id, argument);
        match first {
            Some(first) => self.store(first, &[reference], local.precise),
            None => self.start_queries(local.ty, &mut smallvec::smallvec![reference]),
        }
    }

    /// Fills a block of a construct, and ends it with `terminator` unless it has ended.
    pub fn fill<const N: usize>(
        &mut self,
        block: BlockId,
        terminator: Op,
        contents: impl FnOnce(&mut Self) -> [Value; N],
    ) {
        let outer = std::mem::replace(&mut self.b.block, block);
        let values = contents(self);
        if !self.b.is_terminated() {
            self.b.perform(terminator, &values);
        }
        self.b.block = outer;
    }

    fn fill_with(&mut self, block: BlockId, terminator: Op, statements: &[Stmt<'a>]) {
        self.fill(block, terminator, |this| {
            this.statements(statements);
            []
        });
    }

    fn statements(&mut self, statements: &[Stmt<'a>]) {
        for statement in statements {
            if self.b.is_terminated() {
                break;
            }
            self.statement(statement);
        }
    }

    fn statement(&mut self, statement: &Stmt<'a>) {
        match *statement {
            Stmt::Expr(expr) => _ = self.value(expr),
            Stmt::Declare(id, init) => {
                // Its own initializer may be what writes it.
                if self.linker.program.locals[id].is_written {
                    self.storage(id, None);
                }
                let first = init.map(|init| self.copied_value(init));
                self.declare(id, first, None);
            }
            Stmt::InitializeOnce(id, init) => {
                let name = format!(
                    "{}.is_set",
                    &self.linker.symbols[self.linker.program.globals[id].name]
                );
                let flag = self.linker.flag(self.b.cx, name, init.span);
                let is_set = self.at(init.span).load(&[flag]);
                let (branch, arms) = self.b.open(Op::If(Hint::None), &[is_set], &[], 2);
                self.fill(arms.at(0), Op::Exit(branch), |_| []);
                self.fill(arms.at(1), Op::Exit(branch), |this| {
                    let set = this.b.int(Ty::BOOL, 1);
                    this.b.store(set, &[flag]);
                    this.initialize(id, init);
                    []
                });
            }
            Stmt::If {
                test:
                    &Expr {
                        kind: ExprKind::Constant(truth),
                        ..
                    },
                then,
                otherwise,
                ..
            } => {
                self.statements(if truth != 0 { then } else { otherwise });
            }
            Stmt::If {
                hint,
                test,
                then,
                otherwise,
            } => {
                let condition = self.value(test);
                let hint = match (hint, self.linker.options.flow_control) {
                    (Hint::None, Some(FlowControl::Flatten)) => Hint::Flatten,
                    (Hint::None, Some(FlowControl::Branch)) => Hint::Keep,
                    _ => hint,
                };
                let (branch, arms) = self.at(test.span).open(Op::If(hint), &[condition], &[], 2);
                self.fill_with(arms.at(0), Op::Exit(branch), then);
                self.fill_with(arms.at(1), Op::Exit(branch), otherwise);
            }
            Stmt::Loop(repetition) => self.repetition(repetition),
            Stmt::Switch {
                hint,
                selector,
                cases,
            } => self.switch(hint, selector, cases),
            Stmt::Return(result) => {
                let mut result = result.map(|result| self.copied_value(result));
                if let Some(value) = result.as_mut().filter(|_| self.has_precise_result) {
                    *value = self.keep_precise(*value);
                }
                self.b.perform(Op::Return, result.as_slice());
            }
            Stmt::Break => self.b.perform(
                Op::Exit(self.breaks.expect("the checker found its target")),
                &[],
            ),
            Stmt::Continue => self.b.perform(
                Op::Exit(self.continues.expect("the checker found its target")),
                &[],
            ),
            Stmt::Discard(span) => self.at(span).perform(Op::Discard, &[]),
        }
    }

    fn leave_unless(
        &mut self,
        repetition: &Loop<'a>,
        construct: InstId,
        trips_left: Option<Value>,
    ) {
        self.statements(repetition.prelude);
        if let Some(test) = repetition.test.filter(|_| !self.b.is_terminated()) {
            let condition = self.value(test);
            self.at(test.span);
            self.stay_if(condition, construct);
        }
        if let Some(trips_left) = trips_left.filter(|_| !self.b.is_terminated()) {
            let left = self.b.load(&[trips_left]);
            let zero = self.b.uint(0);
            let has_more = self.b.compare(Compare::Ne, left, zero);
            self.stay_if(has_more, construct);
        }
    }

    fn stay_if(&mut self, condition: Value, construct: InstId) {
        let (branch, arms) = self.b.open(Op::If(Hint::None), &[condition], &[], 2);
        self.fill(arms.at(0), Op::Exit(branch), |_| []);
        self.fill(arms.at(1), Op::Exit(construct), |_| []);
    }

    /// In DXC's DXIL, a loop with `[unroll(N)]` stops after N trips whatever its test says. This makes the variable that
    /// counts them down.
    fn trip_counter(&mut self, repetition: &Loop<'a>) -> Option<Value> {
        let (Hint::Unroll(Some(most)), Target::Dxil) =
            (repetition.hint, self.linker.options.target)
        else {
            return None;
        };
        self.at(repetition.span);
        let trips_left = self.variable(None, Ty::UINT);
        let most = self.b.uint(most.into());
        self.b.store(most, &[trips_left]);
        Some(trips_left)
    }

    fn repetition(&mut self, repetition: &Loop<'a>) {
        let trips_left = self.trip_counter(repetition);
        let (construct, blocks) =
            self.at(repetition.span)
                .open(Op::Loop(repetition.hint), &[], &[], 1);
        let outer = (self.breaks.replace(construct), self.continues);
        self.fill(blocks.at(0), Op::Repeat, |this| {
            if repetition.tests_first {
                this.leave_unless(repetition, construct, trips_left);
            }
            if let Some(trips_left) = trips_left {
                let left = this.b.load(&[trips_left]);
                let one = this.b.uint(1);
                let fewer = this.b.binary(Binary::Sub, left, one);
                this.b.store(fewer, &[trips_left]);
            }
            if repetition.has_continue {
                let (scope, blocks) = this.b.open(Op::Scope, &[], &[], 1);
                this.continues = Some(scope);
                this.fill_with(blocks.at(0), Op::Exit(scope), repetition.body);
            } else {
                this.statements(repetition.body);
            }
            this.statements(repetition.step.map(Stmt::Expr).as_slice());
            if !repetition.tests_first {
                this.leave_unless(repetition, construct, trips_left);
            }
            []
        });
        (self.breaks, self.continues) = outer;
    }

    fn switch(&mut self, hint: Hint, selector: &Expr<'a>, cases: &[Case<'a>]) {
        let value = self.value(selector);
        // A variable of one case is in scope in the later ones.
        for statement in cases.iter().rev().skip(1).flat_map(|case| case.body) {
            if let Stmt::Declare(id, _) = *statement {
                self.declare(id, None, None);
            }
        }
        let has_default = cases.iter().any(|case| case.labels.contains(&None));
        let implied = (!has_default).then_some(Case {
            labels: &[None],
            body: &[],
        });
        let (construct, blocks) = self.at(selector.span).open(
            Op::Switch(hint),
            &[value],
            &[],
            cases.len() + usize::from(!has_default),
        );
        let outer = self.breaks.replace(construct);
        for (index, case) in cases.iter().chain(&implied).enumerate() {
            self.b.function.blocks[blocks.at(index)].labels = case.labels.into();
            self.fill_with(
                blocks.at(index),
                if index + 1 < cases.len() {
                    Op::Fallthrough
                } else {
                    Op::Exit(construct)
                },
                case.body,
            );
        }
        self.breaks = outer;
    }
}
