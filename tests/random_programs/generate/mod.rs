//! Makes a random, well-defined program from a seed.
//!
//! 1. Choose a few types and three globals: an input buffer, a constant or a static, and an output.
//! 2. Draw the statements of the body. Further variables and functions are made when a statement
//!    or an expression wants one.
//! 3. Observe every variable that may have changed, which mixes it into the program's hash.
//!
//! The order of evaluation never matters, by construction. Everything else that could make a
//! program undefined, such as overflow, depends on values. So the interpreter runs the program
//! after each outermost statement, and a statement that makes it undefined is drawn again.
//!
//! The test's default seeds were chosen for the programs that they give. A change to the number or
//! the order of the random draws gives other programs. A choice that is listed more than once for
//! [`Random::pick`] is that much more likely.

mod calls;
mod expressions;
mod places;
mod statements;
mod types;
mod variables;

use super::configuration::Dialect;
use super::interpret;
use super::scalar::Scalar;
use super::tree::{Block, Program, Purity, Storage, VariableId};
use super::types::Type;
use crate::support::random::Random;

/// The sizes of programs, as the number of outermost statements and how deep statements nest.
const PROGRAM_SIZES: [(usize, usize); 6] = [(3, 1), (3, 1), (2, 2), (3, 2), (3, 2), (2, 3)];

/// How often a random choice is drawn before the generator gives up on finding one that suits.
const MAX_ATTEMPTS: usize = 20;

/// A static counter that is only ever used as `ticks++` in an index, at most once in a statement.
/// Its final value shows whether the compiler evaluated an operand twice.
const TICKS: VariableId = 0;

/// Returns the program of a seed.
pub fn program(seed: u64, dialect: Dialect) -> Program {
    let mut generator = Generator {
        random_state: seed,
        has_long_vectors: dialect.has_long_vectors,
        ..Generator::default()
    };
    generator.program.seed = seed;

    generator.choose_scalars(dialect.has_16_bit_types);
    generator.choose_types();
    generator.choose_enumerators();
    generator.choose_globals();
    if generator.one_in(2) {
        generator.extend_body(|generator| {
            generator.add_initialized_static();
            Block::new()
        });
    }

    // The first statement is always a declaration.
    generator.extend_body(Generator::declaration);
    let (statement_count, depth) = generator.pick(&PROGRAM_SIZES);
    for _ in 1..statement_count {
        generator.extend_body(|generator| generator.statement(depth));
    }

    generator.observe_results();
    generator.program
}

#[derive(Clone, Default)]
struct Generator {
    random_state: u64,
    has_long_vectors: bool,
    /// The program so far.
    program: Program,
    /// The scalar types from which the program's types are made. They are few, so that the types
    /// of operands often match.
    scalars: Vec<Scalar>,
    /// The types that most variables have. They are few for the same reason.
    types: Vec<Type>,
    /// The globals that expressions may use. The first is the input buffer.
    globals: Vec<VisibleVariable>,
    function: FunctionContext,
}

/// A variable that is in scope.
#[derive(Clone, Copy)]
struct VisibleVariable {
    id: VariableId,
    is_writable: bool,
    /// For the counter of a loop, a number that the counter stays below.
    bound: Option<usize>,
}

/// What is known at the current point of the function that is being made, or of the program's body.
#[derive(Clone, Default)]
struct FunctionContext {
    locals: Vec<VisibleVariable>,
    /// The return type, or `None` for `void`.
    result_type: Option<Type>,
    purity: Purity,
    /// The number of calls between the program's body and this function.
    call_depth: usize,
    may_break: bool,
    may_continue: bool,
    /// Whether the current statement may still use [`TICKS`].
    may_tick: bool,
}

impl FunctionContext {
    fn is_pure(&self) -> bool {
        self.purity == Purity::Pure
    }

    /// Brings a writable local into scope.
    fn add_local(&mut self, id: VariableId) {
        self.locals.push(VisibleVariable {
            id,
            is_writable: true,
            bound: None,
        });
    }
}

impl Random for Generator {
    fn state(&mut self) -> &mut u64 {
        &mut self.random_state
    }
}

impl Generator {
    /// Calls `draw` until it gives statements that keep the program defined, and adds those to the
    /// body. Adds nothing if every attempt fails.
    fn extend_body(&mut self, draw: impl Fn(&mut Generator) -> Block) {
        let before = self.clone();
        for _ in 0..MAX_ATTEMPTS {
            let statements = draw(self);
            self.program.body.extend(statements);
            if interpret::run(&self.program).is_ok() {
                return;
            }

            // Undo all that the attempt made, but go on with new random numbers.
            *self = Generator {
                random_state: self.random_state,
                ..before.clone()
            };
        }
    }

    /// Ends the body by observing the variables that it may have written.
    fn observe_results(&mut self) {
        let mut written = Vec::new();
        for variable in self.function.locals.iter().chain(&self.globals) {
            // A structured buffer needs no hash, because the test compares its contents.
            let storage = self.program.variables[variable.id].storage;
            if variable.is_writable && !matches!(storage, Storage::Structured { .. }) {
                written.push(variable.id);
            }
        }
        written.push(TICKS);

        for id in written {
            self.extend_body(|generator| vec![generator.observation(id)]);
        }
    }
}
