//! Writes the calls of `[noinline]` functions, and the `DontInline` functions that they call.
//!
//! What a function does may add built-in variables and execution modes to its entry point. So each
//! entry point and each export gets its own copy of the subroutines that it reaches, which follow
//! it in the module. As in DXC, every argument is passed as a pointer to a variable.

use rspirv::spirv::{Op, StorageClass};

use super::emitter::{Emitter, EntryState};
use super::exports::{parameter_pointer_types, write_function_body};
use crate::base::{Arena, Result};
use crate::ir::{Direction, Function, Inst, SubroutineId};
use crate::spirv::interface::SharedVariables;
use crate::spirv::module::{Id, UsedVariable};
use crate::spirv::types::{AccessChain, Builder};
use crate::types::Ty;

impl Emitter<'_, '_> {
    /// Translates a call of a subroutine, and defines all its results.
    pub fn call_subroutine(&mut self, id: SubroutineId, inst: &Inst) {
        let prototype = &self.b.cx.subroutines[id].prototype;
        let known_id = self.entry.subroutine_ids.entry(id);
        let function = *known_id.or_insert_with(|| self.b.writer.new_id());

        let mut operands = vec![Id(function)];
        let mut outputs = Vec::new();
        for (&arg, param) in inst.args.iter().zip(&prototype.params) {
            let value = self.value(arg);
            let variable = self.b.variable(StorageClass::Function, value.ty, None);
            let argument = AccessChain::new(StorageClass::Function, variable, value.ty);
            argument.store(self.b, value);
            operands.push(Id(variable));
            if param.direction != Direction::In {
                outputs.push(argument);
            }
        }

        let mut results = inst.results.iter();
        let mut returned = None;
        let mut result_type = Ty::VOID;
        if prototype.result != Ty::VOID {
            returned = results.next();
            result_type = self.function.locals[inst.results.at(0)].ty;
        }
        let type_id = self.b.type_id(result_type);
        let call = self.b.writer.emit(Op::FunctionCall, type_id, operands);
        self.b.writer.keep(call);

        if let Some(returned) = returned {
            self.define(returned, call);
        }
        for (result, output) in results.zip(outputs) {
            let value = output.load(self.b);
            self.define(result, value.id);
        }
    }
}

/// Writes the subroutines that the function just closed has called, and those that they call.
/// Returns the global variables that they use, in any order and with repeats.
pub fn write_called_subroutines(
    b: &mut Builder,
    shared: &mut SharedVariables,
    entry: &mut EntryState,
    functions: &Arena<Function>,
) -> Result<Vec<UsedVariable>> {
    let mut used = Vec::new();
    let mut written = 0;
    while let Some((&id, &function_id)) = entry.subroutine_ids.get_index(written) {
        let function = &functions[b.cx.subroutines[id].function];
        b.writer.span = function.span;

        let pointer_types = parameter_pointer_types(b, function);
        let result_type = b.type_id(function.result);
        let pointers = b
            .writer
            .open_subroutine(function_id, result_type, &pointer_types);
        b.writer.name(function_id, &function.name);

        write_function_body(Emitter::new(b, shared, entry, function), pointers)?;
        used.extend(b.writer.close_function());
        written += 1;
    }
    Ok(used)
}
