//! Makes a program from a seed. Variables and functions are made when something wants one.
//!
//! The order of evaluation never matters, by construction. All else that could make a program undefined depends on
//! values, so the interpreter runs it after each outermost statement, and a statement that it objects to is drawn again.

mod expressions;
mod places;
mod statements;

use std::rc::Rc;

use super::interpret;
use super::tree::{Expr, GROUPS, Op, Program, Statement, Storage, Variable, VariableId};
use super::types::{Majorness, Number, Scalar, Shape, Struct, Type, UINT};
use crate::support::random::Random;

/// A program's outermost statements, and how deep constructs nest in them.
const SIZES: [(usize, usize); 6] = [(3, 1), (3, 1), (2, 2), (3, 2), (3, 2), (2, 3)];

/// The most scalars in a type.
const LARGEST: usize = 14;

/// A static that only `ticks++` names, at most once in a statement. It shows an operand that is evaluated twice.
const TICKS: VariableId = 0;

#[derive(Clone, Copy)]
struct Visible {
    id: VariableId,
    is_writable: bool,
    /// A loop's counter stays below this.
    bound: Option<usize>,
}

/// What is known about the function that is being made.
#[derive(Clone, Default)]
struct Frame {
    locals: Vec<Visible>,
    result: Option<Type>,
    is_pure: bool,
    /// The calls between the program's body and this function.
    calls: usize,
    may_break: bool,
    may_continue: bool,
    may_tick: bool,
}

#[derive(Clone, Default)]
struct Generator {
    state: u64,
    program: Program,
    /// The program's scalars and types are few, so that they meet often.
    scalars: Vec<Scalar>,
    types: Vec<Type>,
    globals: Vec<Visible>,
    frame: Frame,
}

pub fn program(seed: u64, has_16_bits: bool) -> Program {
    let mut generator = Generator {
        state: seed,
        ..Generator::default()
    };
    generator.program.seed = seed;
    generator.choose_types(has_16_bits);
    generator.choose_enumerators();
    generator.choose_globals();
    if generator.one_in(2) {
        generator.extend(Generator::initialized_static);
    }
    generator.extend(Generator::declaration);
    let (statements, depth) = generator.pick(&SIZES);
    for _ in 1..statements {
        generator.extend(|generator| generator.statement(depth));
    }
    let changed = generator
        .frame
        .locals
        .iter()
        .chain(&generator.globals)
        .filter(|visible| visible.is_writable);
    for id in changed
        .map(|visible| visible.id)
        .chain([TICKS])
        .collect::<Vec<_>>()
    {
        if !matches!(
            generator.program.variables[id].storage,
            Storage::Structured { .. }
        ) {
            generator.extend(|generator| vec![generator.observe(id)]);
        }
    }
    generator.program
}

impl Random for Generator {
    fn state(&mut self) -> &mut u64 {
        &mut self.state
    }
}

impl Generator {
    /// Adds to the program's body the first statements from `draw` that keep it defined.
    fn extend(&mut self, draw: impl Fn(&mut Generator) -> Vec<Statement>) {
        let before = self.clone();
        for _ in 0..20 {
            let statements = draw(self);
            self.program.body.extend(statements);
            if interpret::run(&self.program).is_ok() {
                return;
            }
            *self = Generator {
                state: self.state,
                ..before.clone()
            };
        }
    }

    fn choose_types(&mut self, has_16_bits: bool) {
        use Scalar::*;
        let rare = [Int64, Uint64, Double, Int16, Uint16, Half];
        self.scalars = vec![
            self.pick(&[Int, Float]),
            self.pick(&[Int, Uint, Float]),
            self.pick(&[Bool, Int, Uint, Float]),
        ];
        if has_16_bits || self.one_in(4) {
            let first = if has_16_bits {
                self.pick(&[0, 3, 3])
            } else {
                0
            };
            self.scalars[1] = self.pick(&rare[first..first + 3]);
        }
        let (scalar, rows, columns) = (self.scalar(), 2 + self.below(2), 2 + self.below(2));
        self.types = vec![
            Type::Numeric(scalar, Shape::Matrix(rows, columns)),
            self.numeric(),
        ];
        for _ in 0..3 {
            let ty = std::iter::repeat_with(|| self.aggregate())
                .find(|ty| ty.count() <= LARGEST)
                .expect("it never ends");
            if matches!(ty, Type::Struct(_)) {
                self.program.structs.push(ty.clone());
            }
            self.types.push(ty);
        }
    }

    /// Their range decides whether the enum is signed, and whether it has 64 bits.
    fn choose_enumerators(&mut self) {
        let extreme = self.pick(&[
            3,
            7,
            200,
            -4,
            -100,
            0x8000_0000,
            0xffff_ffff,
            0x1_0000_0005,
            -0x8000_0001,
        ]);
        self.program.enumerators = vec![self.below(3) as Number, extreme];
        self.program
            .enumerators
            .insert(1, self.program.enumerators[0] + 1);
    }

    fn bit_fields(&mut self) -> Type {
        let scalar = self.pick(&[Scalar::Uint, Scalar::Uint, Scalar::Int]);
        let mut widths: Vec<usize> = (0..1 + self.below(3)).map(|_| 1 + self.below(10)).collect();
        widths.push(32 - widths.iter().sum::<usize>());
        let members = vec![(Type::Numeric(scalar, Shape::Scalar), None); widths.len()];
        Type::Struct(Rc::new(Struct {
            name: format!("S{}", self.program.structs.len()),
            members,
            widths,
        }))
    }

    fn aggregate(&mut self) -> Type {
        if self.one_in(8) {
            return self.bit_fields();
        }
        if self.one_in(2) {
            return Type::Array(Rc::new(self.ty()), self.pick(&[1, 2, 2, 3, 3, 4, 5]));
        }
        let members = (0..1 + self.below(3)).map(|_| {
            let (ty, majorness) = (
                self.ty(),
                self.pick(&[None, None, Some(Majorness::Row), Some(Majorness::Column)]),
            );
            let majorness = majorness.filter(|_| ty.holds_matrices());
            (ty, majorness)
        });
        let members = members.collect();
        Type::Struct(Rc::new(Struct {
            name: format!("S{}", self.program.structs.len()),
            members,
            widths: Vec::new(),
        }))
    }

    fn scalar(&mut self) -> Scalar {
        self.pick(&self.scalars.clone())
    }

    fn numeric(&mut self) -> Type {
        let shape = match self.below(8) {
            0..3 => Shape::Scalar,
            3..7 => Shape::Vector(self.pick(&[1, 2, 2, 3, 3, 4, 4])),
            _ => self.pick(
                &[(1, 1), (1, 3), (2, 1), (4, 1), (2, 2), (2, 4), (4, 2)]
                    .map(|(r, c)| Shape::Matrix(r, c)),
            ),
        };
        Type::Numeric(self.scalar(), shape)
    }

    fn ty(&mut self) -> Type {
        if self.one_in(3) {
            self.numeric()
        } else {
            self.pick(&self.types.clone())
        }
    }

    /// Mostly small, so that most arithmetic is defined.
    fn number(&mut self, scalar: Scalar) -> Number {
        let sign = if !scalar.is_unsigned() && self.one_in(6) {
            -1
        } else {
            1
        };
        match scalar {
            Scalar::Bool => self.below(2) as Number,
            _ if scalar.is_float() => sign * self.below(20) as Number * scalar.one() / 2,
            Scalar::Uint if self.one_in(12) => self.below(1 << 32) as Number,
            Scalar::Int64 | Scalar::Uint64 if self.one_in(12) => {
                sign * self.below(1 << 40) as Number
            }
            _ if self.one_in(60) => sign * self.below(1 << (8 * scalar.bytes() - 1)) as Number,
            _ => sign * self.below(12) as Number,
        }
    }

    fn variable(&mut self, ty: &Type, storage: Storage) -> VariableId {
        let count = match storage {
            Storage::Local | Storage::GroupShared | Storage::StaticMember => 0,
            Storage::Static | Storage::StaticConst | Storage::ConstantBuffer => 1,
            Storage::Structured { .. } | Storage::ByteAddress { .. } => GROUPS,
        };
        let mut value = || {
            ty.truncate(
                ty.leaves()
                    .into_iter()
                    .map(|leaf| self.number(leaf))
                    .collect(),
            )
        };
        let initial = (0..count).map(|_| value()).collect();
        self.program.variables.push(Variable {
            ty: ty.clone(),
            storage,
            initial,
            initializer: None,
        });
        self.program.variables.len() - 1
    }

    fn name(&self, id: VariableId) -> Expr {
        Expr::new(&self.program.variables[id].ty, Op::Variable(id), [])
    }

    fn choose_globals(&mut self) {
        use Storage::*;
        self.program.variables.push(Variable {
            ty: UINT,
            storage: Static,
            initial: vec![vec![0]],
            initializer: None,
        });
        let (input, output) = (
            Structured { writable: false },
            Structured { writable: true },
        );
        let choices: [&[Storage]; 3] = [
            &[input, input, ByteAddress { writable: false }],
            &[ConstantBuffer, ConstantBuffer, StaticConst, Static, Static],
            &[
                output,
                output,
                ByteAddress { writable: true },
                Static,
                GroupShared,
            ],
        ];
        for storages in choices {
            let storage = self.pick(storages);
            let suits = |ty: &&Type| match storage {
                Structured { .. } | ByteAddress { .. } => {
                    !matches!(ty, Type::Array(..)) && ty.count() > 1
                }
                _ => true,
            };
            let ty = self.pick(&self.types.iter().filter(suits).cloned().collect::<Vec<_>>());
            let name = self.global(&ty, storage);
            if storage == GroupShared {
                self.program.body.push(Statement::Evaluate(
                    name.assign(Expr::literal(Scalar::Int, 0).cast(&ty)),
                ));
            }
        }
    }

    /// A static that is set from the constants and the statics before it. It adds no statement.
    fn initialized_static(&mut self) -> Vec<Statement> {
        // The buffers are indexed by a static that is not yet set, and no function is declared yet.
        let is_ready = |visible: &Visible| {
            let storage = self.program.variables[visible.id].storage;
            matches!(
                storage,
                Storage::ConstantBuffer | Storage::StaticConst | Storage::Static
            )
        };
        let (ready, mut others): (Vec<_>, Vec<_>) =
            self.globals.iter().copied().partition(is_ready);
        self.globals = ready;
        self.frame.calls = expressions::CALL_DEPTH;
        let ty = self.ty();
        let initializer = self.expr(&ty, 2);
        self.frame.calls = 0;
        others.append(&mut self.globals);
        self.globals = others;

        let storage = self.pick(&[Storage::Static, Storage::StaticMember]);
        let id = self.global(&ty, storage).root().expect("it is a variable");
        self.program.variables[id].initializer = Some(initializer);
        Vec::new()
    }

    fn global(&mut self, ty: &Type, storage: Storage) -> Expr {
        let is_writable = matches!(
            storage,
            Storage::Structured { writable: true }
                | Storage::Static
                | Storage::StaticMember
                | Storage::GroupShared
        );
        let id = self.variable(ty, storage);
        self.globals.push(Visible {
            id,
            is_writable,
            bound: None,
        });
        self.name(id)
    }
}
