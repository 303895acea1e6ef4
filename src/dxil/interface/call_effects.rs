//! Finds the global variables that a call of a `[noinline]` function may read or write.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use crate::dxil::llvm::{Module, Value, ValueKind};

/// The global variables of each function that has been asked about, by the function's index.
#[derive(Default)]
pub struct CallEffects {
    globals: FxHashMap<u32, BTreeSet<Value>>,
}

impl CallEffects {
    /// Returns the global variables that a function names, or one that it calls at any depth.
    pub fn globals_of(&mut self, module: &Module, function: u32) -> &BTreeSet<Value> {
        if !self.globals.contains_key(&function) {
            let found = self.scan(module, function);
            self.globals.insert(function, found);
        }
        &self.globals[&function]
    }

    fn scan(&mut self, module: &Module, function: u32) -> BTreeSet<Value> {
        let mut globals = BTreeSet::new();
        for &block in &module.functions[function as usize].blocks {
            for instruction in module.blocks[block].instructions() {
                if let ValueKind::CallFunction(callee) = module[instruction].kind {
                    globals.extend(self.globals_of(module, callee));
                }
                for &operand in module.operands(instruction) {
                    let object = module.underlying_object(operand);
                    if let ValueKind::Global(_) = module[object].kind {
                        globals.insert(object);
                    }
                }
            }
        }
        globals
    }
}
