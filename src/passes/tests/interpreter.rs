//! Runs integer IR directly, so that a test can compare a program with what the passes make of it.
//!
//! It knows only the ops that the tests generate. Memory is a list of cells, one for each global
//! and for each `var` that has been reached, and a cell holds a tree of [`Data`].

use std::collections::HashMap;

use crate::ir::{
    BlockId, Constant, Function, GlobalId, GlobalKind, Inst, InstId, Module, Op, Value, ValueKind,
    eval,
};
use crate::types::Ty;

/// Every number that the entry point stores to an output, in order, when each input holds `input`.
pub fn outputs(module: &Module, input: u64) -> Vec<u64> {
    let mut interpreter = Interpreter {
        module,
        cells: Vec::new(),
        outputs: Vec::new(),
    };
    for (_, global) in module.cx.globals.iter() {
        let contents = match global.kind {
            GlobalKind::Table(constant) => interpreter.read(&Locals::new(), constant),
            _ => interpreter.filled_with(global.ty, input),
        };
        interpreter.cells.push(contents);
    }
    interpreter.call(&module.functions[module.entries[0].function], Vec::new());
    interpreter.outputs
}

/// A value at run time.
#[derive(Clone, Debug, PartialEq)]
enum Data {
    Scalar(u64),
    /// A vector, a matrix, an array or a struct.
    Composite(Vec<Data>),
    /// A part of a memory cell. A resource is represented by the reference to its global.
    Reference {
        cell: usize,
        path: Vec<usize>,
    },
}

impl Data {
    fn whole_cell(cell: usize) -> Data {
        let path = Vec::new();
        Data::Reference { cell, path }
    }

    fn bits(&self) -> u64 {
        match self {
            Data::Scalar(bits) => *bits,
            _ => panic!("{self:?} is not a scalar"),
        }
    }

    /// The part at `path`. A scalar is its own only component.
    fn part(&mut self, path: &[usize]) -> &mut Data {
        match (self, path) {
            (Data::Composite(parts), [index, rest @ ..]) => parts[*index].part(rest),
            (whole, _) => whole,
        }
    }
}

/// The values of one call of a function.
type Locals = HashMap<Value, Data>;

/// The terminator that has ended a block, and its operands.
struct Jump {
    op: Op,
    values: Vec<Data>,
}

struct Interpreter<'a> {
    module: &'a Module,
    /// The globals in order, and then every variable that has been reached.
    cells: Vec<Data>,
    outputs: Vec<u64>,
}

impl Interpreter<'_> {
    /// A value of type `ty` whose scalars all have these bits.
    fn filled_with(&self, ty: Ty, bits: u64) -> Data {
        let types = &self.module.cx.types;
        let Some(count) = types.part_count(ty) else {
            return Data::Scalar(bits);
        };
        let parts = (0..count).map(|index| self.filled_with(types.part(ty, index), bits));
        Data::Composite(parts.collect())
    }

    /// The run-time value of an operand. What is undefined reads as zero.
    fn read(&self, locals: &Locals, value: Value) -> Data {
        let constants = &self.module.cx.constants;
        match value.kind() {
            ValueKind::Local(_) => locals[&value].clone(),
            ValueKind::Global(id) => Data::whole_cell(id.index()),
            ValueKind::Constant(id) => match &constants[id] {
                Constant::Composite(parts) => Data::Composite(self.read_all(locals, parts)),
                _ => self.filled_with(constants.ty(id), constants.bits(value).unwrap_or(0)),
            },
        }
    }

    fn read_all(&self, locals: &Locals, values: &[Value]) -> Vec<Data> {
        values
            .iter()
            .map(|&value| self.read(locals, value))
            .collect()
    }

    /// Runs a function, and returns its result if it has one.
    fn call(&mut self, function: &Function, args: Vec<Data>) -> Vec<Data> {
        let mut locals = Locals::new();
        self.run_block(function, function.body, &mut locals, args)
            .values
    }

    fn run_block(
        &mut self,
        function: &Function,
        block: BlockId,
        locals: &mut Locals,
        args: Vec<Data>,
    ) -> Jump {
        for (&param, arg) in function.blocks[block].params.iter().zip(args) {
            locals.insert(param.into(), arg);
        }
        for &id in &function.blocks[block].insts {
            let inst = &function.insts[id];
            let operands = self.read_all(locals, &inst.args);
            if inst.op.is_terminator() {
                return Jump {
                    op: inst.op,
                    values: operands,
                };
            }

            let results = if inst.blocks.is_empty() {
                self.run_inst(function, inst, operands)
            } else {
                let jump = self.run_construct(function, id, locals, operands);
                if jump.op != Op::Exit(id) {
                    return jump;
                }
                jump.values
            };
            for (result, value) in inst.results.iter().zip(results) {
                locals.insert(result.into(), value);
            }
        }
        panic!("a block ends in a terminator")
    }

    /// Runs a construct's blocks until one of them leaves it.
    fn run_construct(
        &mut self,
        function: &Function,
        id: InstId,
        locals: &mut Locals,
        mut args: Vec<Data>,
    ) -> Jump {
        let blocks = function.insts[id].blocks;
        let case_labelled = |label| {
            let mut cases = blocks.iter();
            cases.position(|case| function.blocks[case].labels.contains(&label))
        };
        let mut position = match function.insts[id].op {
            Op::If(_) => usize::from(args.remove(0).bits() == 0),
            Op::Switch(_) => case_labelled(Some(args.remove(0).bits()))
                .or(case_labelled(None))
                .expect("a switch has a default"),
            _ => 0,
        };

        loop {
            let jump = self.run_block(function, blocks.at(position), locals, args);
            match jump.op {
                Op::Repeat => {}
                Op::Fallthrough => position += 1,
                Op::Unreachable => panic!("`unreachable` was reached"),
                _ => return jump,
            }
            args = jump.values;
        }
    }

    /// Runs an instruction that has no blocks, and returns its results.
    fn run_inst(&mut self, function: &Function, inst: &Inst, operands: Vec<Data>) -> Vec<Data> {
        let module = self.module;
        if let Some(root) = inst.op.place_start() {
            return self.access_memory(inst.op, &operands, root);
        }
        if let Op::Call(callee) = inst.op {
            return self.call(&module.functions[callee], operands);
        }

        let ty = module.cx.type_of(function, inst.result());
        if let Op::Var(_) = inst.op {
            let referent = ty.referent().expect("a variable is a reference");
            self.cells.push(self.filled_with(referent, 0));
            return vec![Data::whole_cell(self.cells.len() - 1)];
        }
        let operand_ty = module.cx.type_of(function, inst.args[0]);
        vec![compute(inst.op, operands, operand_ty, ty)]
    }

    /// Runs an `access`, a `load` or a `store`, whose address starts at the operand `root`.
    fn access_memory(&mut self, op: Op, operands: &[Data], root: usize) -> Vec<Data> {
        let Data::Reference { cell, mut path } = operands[root].clone() else {
            panic!("an address starts with a reference")
        };
        for index in &operands[root + 1..] {
            path.push(index.bits() as usize);
        }

        let globals = &self.module.cx.globals;
        let global_kind = (cell < globals.len()).then(|| &globals[GlobalId::new(cell)].kind);
        match (op, global_kind) {
            (Op::Access, _) | (_, Some(GlobalKind::Resource(_))) => {
                return vec![Data::Reference { cell, path }];
            }
            (Op::Load, _) => return vec![self.cells[cell].part(&path).clone()],
            (_, Some(GlobalKind::Output(_))) => self.outputs.push(operands[0].bits()),
            _ => *self.cells[cell].part(&path) = operands[0].clone(),
        }
        Vec::new()
    }
}

/// The result of an op that touches no memory cell. `operand_ty` is the type of its first operand.
fn compute(op: Op, mut operands: Vec<Data>, operand_ty: Ty, result_ty: Ty) -> Data {
    match op {
        // A buffer holds only a number that tells it from the other buffers.
        Op::RawLoad => {
            let Data::Reference { cell, path } = &operands[0] else {
                panic!("{:?} is not a buffer", operands[0])
            };
            // The indices are appended as digits in base 8, which no test's array is as long as.
            let mut number = *cell;
            for index in path {
                number = number * 8 + index;
            }
            Data::Scalar(number as u64)
        }
        Op::Construct => Data::Composite(operands),
        Op::Extract => {
            let index = operands[1].bits() as usize;
            operands[0].part(&[index]).clone()
        }
        Op::Insert => {
            let index = operands[1].bits() as usize;
            let mut composite = operands[0].clone();
            *composite.part(&[index]) = operands[2].clone();
            composite
        }
        Op::Swizzle(sources) => {
            let sources = sources[..result_ty.lanes().into()].iter();
            let components = sources.map(|&source| operands[0].part(&[source.into()]).clone());
            Data::Composite(components.collect())
        }
        _ => {
            let mut compute_component = |component: u16| {
                let bits: Vec<u64> = operands
                    .iter_mut()
                    .map(|operand| operand.part(&[component.into()]).bits())
                    .collect();
                let result = eval::scalar(op, operand_ty.element(), result_ty.element(), &bits);
                Data::Scalar(result.expect("the op has an answer"))
            };
            if result_ty.is_scalar() {
                compute_component(0)
            } else {
                Data::Composite((0..result_ty.lanes()).map(compute_component).collect())
            }
        }
    }
}
