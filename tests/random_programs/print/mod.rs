//! Writes random programs as one execution test: a compute shader, and the `//@` directives that
//! give its inputs and the results that the interpreter expects.
//!
//! Each program has a namespace and buffers of its own, and leaves one hash for each thread group.
//!
//! ```text
//! //@ u0 => 81 7 7 960
//! namespace seed25 {
//!   (structs, globals and functions)
//!   void run() { int v4 = v1[group].m0; SEE(v4); }
//! }
//! void main(uint3 id : SV_GroupID) {
//!   group = id.x;
//!   hash = 0; seed25::run(); Hashes[0 + group] = hash;
//! }
//! ```
//!
//! Variables are named `v` and functions `f`, followed by their ids. Only what the program's body
//! uses is printed, so that a reduced program is short.

mod declarations;
mod expressions;
mod statements;

use std::collections::BTreeSet;

use self::declarations::{Bindings, enum_definition};
use super::interpret::{self, GroupState, HASH_FACTOR, HIGH_HALF_FACTOR};
use super::scalar::{Defined, FLOAT_ONE};
use super::tree::{FunctionId, GROUP_COUNT, Program, Storage, VariableId};
use super::types::{Majorness, Type};

/// Writes the execution test for programs that are compiled with this default majorness. Fails if
/// a program is undefined.
pub fn case(programs: &[Program], majorness: Majorness) -> Defined<String> {
    let mut bindings = Bindings::new(majorness);
    let mut hashes = String::new();
    let mut namespaces = String::new();
    let mut calls = String::new();
    for (index, program) in programs.iter().enumerate() {
        let final_states = interpret::run(program)?;
        for state in &final_states {
            hashes += &format!(" {}", state.hash);
        }
        namespaces += &Printer::new(program, &final_states).namespace(&mut bindings)?;
        calls += &format!(
            "  hash = 0; seed{}::run(); Hashes[{} + group] = hash;\n",
            program.seed,
            index * GROUP_COUNT
        );
    }

    Ok(format!(
        "//@ groups {GROUP_COUNT}
//@ u0 =>{hashes}
RWStructuredBuffer<uint> Hashes : register(u0);
static uint group, hash;
#define SEE(x) hash = hash * {HASH_FACTOR} + (uint)x
#define SEE_WIDE(x) SEE(x) + (uint)(x >> 32) * {HIGH_HALF_FACTOR}
#define SEE_FLOAT(x) SEE((int)((float)x * {FLOAT_ONE}))
{namespaces}
[shader(\"compute\")]
[numthreads(1, 1, 1)]
void main(uint3 id : SV_GroupID) {{
  group = id.x;
{calls}}}
"
    ))
}

/// Prints one program, and records which declarations the printed code needs.
struct Printer<'a> {
    program: &'a Program,
    /// The state in which the interpreter left each thread group.
    final_states: &'a [GroupState<'a>],
    /// The functions that have been called, and are yet to be printed.
    pending_functions: BTreeSet<FunctionId>,
    /// The variables that have been used, and are yet to be checked for a declaration.
    pending_variables: BTreeSet<VariableId>,
    /// The locals and parameters whose declarations have been printed.
    declared_locals: BTreeSet<VariableId>,
    /// The struct and the prototype of each method that has been printed.
    methods: Vec<(Type, String)>,
    uses_enum: bool,
}

impl<'a> Printer<'a> {
    fn new(program: &'a Program, final_states: &'a [GroupState<'a>]) -> Printer<'a> {
        Printer {
            program,
            final_states,
            pending_functions: BTreeSet::new(),
            pending_variables: BTreeSet::new(),
            declared_locals: BTreeSet::new(),
            methods: Vec::new(),
            uses_enum: false,
        }
    }

    /// Prints the program's namespace from the bottom up, so that each use is seen before its
    /// declaration is due. Fails if the reducer has removed the declaration of a local in use.
    fn namespace(mut self, bindings: &mut Bindings) -> Defined<String> {
        // A function calls only earlier functions.
        let mut functions = format!("void run() {}\n", self.block(&self.program.body));
        while let Some(id) = self.pending_functions.pop_last() {
            functions.insert_str(0, &self.function(id));
        }

        // An initializer uses only earlier globals. Each static member has a struct of its own.
        let mut owners = String::new();
        let mut globals = String::new();
        while let Some(id) = self.pending_variables.pop_last() {
            let variable = &self.program.variables[id];
            if variable.storage == Storage::StaticMember {
                let member = variable.ty.declare(&format!("v{id}"));
                owners += &format!("struct Owner{id} {{ static {member}; }};\n");
            }
            if !self.declared_locals.contains(&id) {
                globals.insert_str(0, &self.global(id, bindings)?);
            }
        }

        // The structs are declared first, because a method's prototype may name a later struct.
        let mut types = String::new();
        for ty in &self.program.structs {
            types += &format!("struct {};\n", ty.name());
        }
        for ty in &self.program.structs {
            types += &self.struct_definition(ty);
        }
        if self.uses_enum {
            types += &enum_definition(self.program.enumerators);
        }

        let seed = self.program.seed;
        Ok(format!(
            "\nnamespace seed{seed} {{\n{types}{owners}{globals}{functions}}}\n"
        ))
    }
}
