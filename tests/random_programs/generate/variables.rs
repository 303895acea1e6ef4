//! Adds variables to a random program, and chooses its globals.

use super::calls::MAX_CALL_DEPTH;
use super::{Generator, VisibleVariable};
use crate::random_programs::scalar::Scalar;
use crate::random_programs::tree::{
    Expr, GROUP_COUNT, Op, Statement, Storage, Variable, VariableId,
};
use crate::random_programs::types::{Type, UINT, Value};
use crate::support::random::Random;

/// The storage of the first global, which gives each thread group different values.
const INPUT_STORAGES: &[Storage] = &[
    Storage::Structured { writable: false },
    Storage::Structured { writable: false },
    Storage::ByteAddress { writable: false },
];

/// The storage of the second global, which starts the same in every thread group.
const UNIFORM_STORAGES: &[Storage] = &[
    Storage::ConstantBuffer,
    Storage::ConstantBuffer,
    Storage::StaticConst,
    Storage::Static,
    Storage::Static,
];

/// The storage of the third global, which the program may write.
const OUTPUT_STORAGES: &[Storage] = &[
    Storage::Structured { writable: true },
    Storage::Structured { writable: true },
    Storage::ByteAddress { writable: true },
    Storage::Static,
    Storage::GroupShared,
];

impl Generator {
    /// Adds the counter [`super::TICKS`] and the three globals that every program has.
    pub(super) fn choose_globals(&mut self) {
        self.program.variables.push(Variable {
            ty: UINT,
            storage: Storage::Static,
            initial_values: vec![vec![0]],
            initializer: None,
        });

        for storages in [INPUT_STORAGES, UNIFORM_STORAGES, OUTPUT_STORAGES] {
            let storage = self.pick(storages);
            let mut types = self.types.clone();
            // The element of a buffer is a struct, a vector or a matrix, of more than one scalar.
            if let Storage::Structured { .. } | Storage::ByteAddress { .. } = storage {
                types.retain(|ty| !matches!(ty, Type::Array(..)) && ty.leaf_count() > 1);
            }
            let ty = self.pick(&types);
            let id = self.add_global(&ty, storage);

            // Groupshared memory has no initializer, so the body starts by clearing it.
            if storage == Storage::GroupShared {
                let zero = Expr::literal(Scalar::Int, 0).cast(&ty);
                let clear = self.variable_expr(id).assign(zero);
                self.program.body.push(Statement::Evaluate(clear));
            }
        }
    }

    /// Adds a static whose initializer is an expression of the constants and statics before it.
    pub(super) fn add_initialized_static(&mut self) {
        // The initializer cannot use a buffer, which is indexed by a static that the entry point
        // has not yet set. It cannot call either, because functions are declared after globals.
        let (usable, mut hidden): (Vec<_>, Vec<_>) = self.globals.iter().partition(|global| {
            matches!(
                self.program.variables[global.id].storage,
                Storage::ConstantBuffer | Storage::StaticConst | Storage::Static
            )
        });
        self.globals = usable;
        self.function.call_depth = MAX_CALL_DEPTH;

        let ty = self.any_type();
        let initializer = self.expr(&ty, 2);

        // The hidden globals go in front, which makes the input buffer the first again.
        hidden.append(&mut self.globals);
        self.globals = hidden;
        self.function.call_depth = 0;

        let storage = self.pick(&[Storage::Static, Storage::StaticMember]);
        let id = self.add_global(&ty, storage);
        self.program.variables[id].initializer = Some(initializer);
    }

    /// Adds a global, and brings it into scope.
    pub(super) fn add_global(&mut self, ty: &Type, mut storage: Storage) -> VariableId {
        // A constant buffer cannot hold a long vector.
        if storage == Storage::ConstantBuffer && ty.has_long_vectors() {
            storage = Storage::StaticConst;
        }

        // A byte-address buffer is not listed: it is written only by stores of a whole element.
        let is_writable = matches!(
            storage,
            Storage::Structured { writable: true }
                | Storage::Static
                | Storage::StaticMember
                | Storage::GroupShared
        );
        let id = self.add_variable(ty, storage);
        self.globals.push(VisibleVariable {
            id,
            is_writable,
            bound: None,
        });
        id
    }

    /// Adds a variable with random initial values, without bringing it into scope.
    pub(super) fn add_variable(&mut self, ty: &Type, storage: Storage) -> VariableId {
        let value_count = match storage {
            Storage::Local | Storage::GroupShared | Storage::StaticMember => 0,
            Storage::Static | Storage::StaticConst | Storage::ConstantBuffer => 1,
            Storage::Structured { .. } | Storage::ByteAddress { .. } => GROUP_COUNT,
        };
        let initial_values = (0..value_count).map(|_| self.value(ty)).collect();
        self.program.variables.push(Variable {
            ty: ty.clone(),
            storage,
            initial_values,
            initializer: None,
        });
        self.program.variables.len() - 1
    }

    /// Draws a value of any type.
    fn value(&mut self, ty: &Type) -> Value {
        let mut value = Vec::new();
        for scalar in ty.leaves() {
            value.push(self.number(scalar));
        }
        ty.truncate_bit_fields(value)
    }

    /// Makes the expression that names a variable.
    pub(super) fn variable_expr(&self, id: VariableId) -> Expr {
        Expr::new(&self.program.variables[id].ty, Op::Variable(id), [])
    }
}
