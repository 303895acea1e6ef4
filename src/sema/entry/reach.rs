//! Walks the code that a module's entry points and exports reach, and has each use in it checked.
//!
//! One header often serves many shaders, so code that a shader does not reach may use what its
//! target or its shader model lacks:
//!
//! ```text
//! float unused(float x) { return WaveMatch(x).x; }   // fine in 6.0: nothing calls it
//! float main() : SV_Target {
//!     if (false) return declared_only();             // fine: the branch is never taken
//!     return 1;
//! }
//! ```
//!
//! The walk starts from the entry points, the exports and the static initializers that have side
//! effects. A call adds its function to a queue, and naming a static variable adds its initializer.
//! Two kinds of statement are left out: the arm that an `if` with a constant condition never takes,
//! and whatever follows a `return`, a `break` or a `continue` in the same block.
//!
//! Lowering translates exactly this code, in this order, and relies on its having been checked. A
//! change to what either of the two skips must be made in both.

use std::collections::VecDeque;

use super::barrier_scopes::check_barrier_scope;
use super::checker::EntryChecker;
use super::reordering::ReorderingCall;
use super::roots::Root;
use crate::base::{IdMap, Span};
use crate::builtins::attributes::Attribute;
use crate::builtins::refused;
use crate::builtins::routines::Receiver;
use crate::builtins::signature::Step;
use crate::sema::tree::{
    Call, Callee, Case, Expr, ExprKind, Function, FunctionId, Global, GlobalId, LocalId, Loop,
    Stmt, Storage,
};

/// Checks the code that `roots` reach. Returns the functions in it, starting with the roots.
pub(super) fn check_reached_code(checker: &mut EntryChecker, roots: &[Root]) -> Vec<FunctionId> {
    let program = checker.program;
    let mut walk = ReachWalk {
        checker,
        queue: VecDeque::new(),
        functions: Vec::new(),
        is_function_reached: IdMap::default(),
        is_global_reached: IdMap::default(),
        current_function: None,
        reordering_calls: Vec::new(),
    };

    for (id, global) in program.globals.iter() {
        if let Storage::Static { has_effects, .. } = global.storage
            && has_effects
        {
            walk.reach_global(id);
        }
    }
    for root in roots {
        let span = program.functions[root.function].name.span;
        walk.reach_function(root.function, span);
        if let Some(patch_function) = root.patch_function {
            walk.reach_function(patch_function, span);
        }
    }

    while let Some(code) = walk.queue.pop_front() {
        match code {
            QueuedCode::Body(function, statements) => {
                walk.current_function = Some(function);
                walk.statements(statements);
                walk.current_function = None;
            }
            QueuedCode::Initializer(expr) => walk.expression(expr),
        }
    }
    walk.checker
        .check_reordering_stages(roots, &walk.reordering_calls);
    for root in roots {
        if let Some(stage) = root.stage {
            let function = &program.functions[root.function];
            for plane in walk.checker.clip_planes(function, stage) {
                walk.expression(plane);
            }
        }
    }
    walk.functions
}

/// Code that is reached and has not been walked yet.
enum QueuedCode<'a> {
    Body(FunctionId, &'a [Stmt<'a>]),
    Initializer(&'a Expr<'a>),
}

/// Whether the statement after a given one is reached.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Ending {
    FallsThrough,
    Jumps,
}

struct ReachWalk<'c, 'p, 'a> {
    checker: &'c mut EntryChecker<'p, 'a>,
    queue: VecDeque<QueuedCode<'a>>,
    /// The functions that have been reached, in order.
    functions: Vec<FunctionId>,
    is_function_reached: IdMap<Function<'static>, bool>,
    is_global_reached: IdMap<Global<'static>, bool>,
    /// The function whose body is being walked. An initializer is in none.
    current_function: Option<FunctionId>,
    reordering_calls: Vec<ReorderingCall>,
}

impl<'a> ReachWalk<'_, '_, 'a> {
    fn reach_function(&mut self, id: FunctionId, call_span: Span) {
        if std::mem::replace(&mut self.is_function_reached[id], true) {
            return;
        }
        self.functions.push(id);
        let function = &self.checker.program.functions[id];
        match function.definition {
            Some(definition) => self
                .queue
                .push_back(QueuedCode::Body(id, definition.statements)),
            None => self.checker.report_missing_body(function, call_span),
        }
    }

    fn reach_global(&mut self, id: GlobalId) {
        let global = &self.checker.program.globals[id];
        let Storage::Static { init, .. } = global.storage else {
            return;
        };
        if std::mem::replace(&mut self.is_global_reached[id], true) {
            return;
        }
        match init {
            Some(init) => self.queue.push_back(QueuedCode::Initializer(init)),
            None => self.checker.check_new_variable(global.ty, global.span),
        }
    }

    fn statements(&mut self, statements: &[Stmt<'a>]) -> Ending {
        for statement in statements {
            if self.statement(statement) == Ending::Jumps {
                return Ending::Jumps;
            }
        }
        Ending::FallsThrough
    }

    fn statement(&mut self, statement: &Stmt<'a>) -> Ending {
        match *statement {
            Stmt::Expr(expr) | Stmt::Declare(_, Some(expr)) => self.expression(expr),
            Stmt::Declare(local, None) => self.new_local(local),
            Stmt::InitializeOnce(global, init) => {
                self.expression(init);
                self.reach_global(global);
            }
            Stmt::If {
                test,
                then,
                otherwise,
                ..
            } => {
                if let ExprKind::Constant(truth) = test.kind {
                    return self.statements(if truth != 0 { then } else { otherwise });
                }
                self.expression(test);
                // What follows counts as reached even if both arms jump, as it does in lowering.
                self.statements(then);
                self.statements(otherwise);
            }
            Stmt::Loop(source_loop) => self.loop_statement(source_loop),
            Stmt::Switch {
                selector, cases, ..
            } => self.switch(selector, cases),
            Stmt::Return(result) => {
                self.optional_expression(result);
                return Ending::Jumps;
            }
            Stmt::Break | Stmt::Continue => return Ending::Jumps,
            Stmt::Discard(_) => {}
        }
        Ending::FallsThrough
    }

    fn new_local(&mut self, id: LocalId) {
        let local = &self.checker.program.locals[id];
        self.checker.check_new_variable(local.ty, local.span);
    }

    fn loop_statement(&mut self, source_loop: &Loop<'a>) {
        if source_loop.tests_first {
            self.loop_condition(source_loop);
        }
        let ending = self.statements(source_loop.body);
        if ending == Ending::Jumps && !source_loop.has_continue {
            return;
        }
        self.optional_expression(source_loop.step);
        if !source_loop.tests_first {
            self.loop_condition(source_loop);
        }
    }

    fn loop_condition(&mut self, source_loop: &Loop<'a>) {
        self.statements(source_loop.prelude);
        self.optional_expression(source_loop.test);
    }

    fn switch(&mut self, selector: &Expr<'a>, cases: &[Case<'a>]) {
        self.expression(selector);
        // A variable of one case is in scope in the later cases, where it has no initializer.
        let all_but_last_case = cases.iter().rev().skip(1);
        for statement in all_but_last_case.flat_map(|case| case.body) {
            if let Stmt::Declare(local, _) = *statement {
                self.new_local(local);
            }
        }
        for case in cases {
            self.statements(case.body);
        }
    }

    fn optional_expression(&mut self, expr: Option<&Expr<'a>>) {
        if let Some(expr) = expr {
            self.expression(expr);
        }
    }

    /// Visits the operands in the order in which they are evaluated.
    fn expression(&mut self, expr: &Expr<'a>) {
        match expr.kind {
            ExprKind::Constant(_) | ExprKind::Text(_) | ExprKind::Local(_) | ExprKind::This => {}
            ExprKind::Global(id) => {
                self.checker.check_global_use(id, expr.span);
                self.reach_global(id);
            }
            ExprKind::Field(operand, _)
            | ExprKind::BitField { unit: operand, .. }
            | ExprKind::Contents(operand)
            | ExprKind::Swizzle(operand, _)
            | ExprKind::Cast(operand) => self.expression(operand),
            ExprKind::Index(first, second) | ExprKind::Sequence(first, second) => {
                if self
                    .checker
                    .program
                    .types
                    .as_node_object(first.ty)
                    .is_some()
                {
                    self.checker.check_node_object(expr.span);
                }
                self.expression(first);
                self.expression(second);
            }
            ExprKind::Assign(target, operand)
            | ExprKind::Update {
                target, operand, ..
            } => {
                // As in DXC, the right side is evaluated before the left.
                self.expression(operand);
                self.expression(target);
            }
            ExprKind::Texel { image, at, plane } => {
                self.expression(image);
                self.optional_expression(plane);
                self.expression(at);
            }
            ExprKind::Choose {
                test,
                then,
                otherwise,
            } => {
                self.expression(test);
                self.expression(then);
                self.expression(otherwise);
            }
            ExprKind::HeapEntry { index, .. } => {
                // An entry that was never given a resource type is not evaluated.
                if self.checker.program.types.as_resource(expr.ty).is_some() {
                    self.expression(index);
                    self.checker.check_descriptor_heap(expr.span);
                }
            }
            ExprKind::Construct([]) => self.checker.check_new_variable(expr.ty, expr.span),
            ExprKind::Construct(operands)
            | ExprKind::Assemble(operands)
            | ExprKind::Apply(_, operands) => {
                for operand in operands {
                    self.expression(operand);
                }
            }
            ExprKind::Call(call) => self.call(call, expr.span),
        }
    }

    fn call(&mut self, call: &Call<'a>, span: Span) {
        match call.callee {
            Callee::Function(id) => self.function_call(id, call, span),
            Callee::Intrinsic(row, _) => {
                self.arguments(call);
                if let [Step::Barrier] = row.steps {
                    let outcome = check_barrier_scope(&self.checker.program.types, call);
                    self.checker.report(outcome);
                }
                self.checker
                    .check_builtin(row.name, row.model, row.only, span);
            }
            Callee::Method(row, _) => {
                self.arguments(call);
                self.checker
                    .check_builtin(row.name, row.model, row.only, span);
            }
            Callee::Refused(row) => {
                let error = refused::error_for(row.name, span);
                let error = error.expect("a refused function belongs to a feature");
                self.checker.diagnostics.push(error);
            }
            Callee::Routine(row) => {
                self.checker.check_pipeline_call(row, call, span);
                if let Receiver::DxNamespace | Receiver::HitObjectType = row.receiver
                    && let Some(caller) = self.current_function
                {
                    let receiver = row.receiver;
                    self.reordering_calls.push(ReorderingCall {
                        caller,
                        receiver,
                        span,
                    });
                }
                self.arguments(call);
            }
        }
    }

    fn function_call(&mut self, id: FunctionId, call: &Call<'a>, span: Span) {
        let attributes = self.checker.program.functions[id].specifiers.attributes;
        // A call of a `[[vk::ext_type_def]]` function only defines a type, and evaluates nothing.
        if attributes.has(Attribute::TypeDefinition) {
            return;
        }
        let is_import = self.checker.import_if_undefined(id);
        self.arguments(call);
        // A `[[vk::ext_instruction]]` function stands for one instruction, and needs no body.
        if !is_import && !attributes.has(Attribute::Instruction) {
            self.reach_function(id, span);
        }
    }

    fn arguments(&mut self, call: &Call<'a>) {
        self.optional_expression(call.object);
        for argument in call.args {
            self.expression(argument.expr);
        }
    }
}
