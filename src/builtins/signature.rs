//! The patterns in which an intrinsic's row is written.
//!
//! A call settles one element type `T` and one shape from its arguments. Each slot of the row is made from those.

use crate::ir::{Atomic, Builder, Direct3d, Op, Value, Vulkan};
use crate::target::{ShaderModel, Target};
use crate::types::{Scalar, Shape, Ty};

#[derive(Clone, Copy, Debug)]
pub struct Intrinsic {
    pub name: &'static str,
    pub elements: Elements,
    pub shapes: Shapes,
    pub params: &'static [Slot],
    pub result: Option<Slot>,
    pub model: ShaderModel,
    /// The only target that has it.
    pub only: Option<Target>,
    /// How the result is made, if there is one, and then each `out` parameter. They get the `in` arguments.
    pub steps: &'static [Step],
}

/// Builds a value of the given type from the arguments.
pub type Expansion = fn(&mut Builder, &[Value], Ty) -> Value;

#[derive(Clone, Copy, Debug)]
pub enum Step {
    /// On a matrix it is applied to each row, as is `Each`.
    Op(Op),
    Each(Expansion),
    /// An op that only DXIL has, and the arithmetic for SPIR-V and for constants.
    Native(Direct3d, Expansion),
    /// Like `Each`, where DXC computes one thing for DXIL and another for SPIR-V.
    ByTarget {
        dxil: Expansion,
        spirv: Expansion,
    },
    /// Gets matrices whole.
    Whole(Expansion),
    /// Gives no value.
    Perform(fn(&mut Builder, &[Value])),
    /// `Barrier`, whose first argument may also be a writable resource.
    Barrier,
    /// On the place in the first argument. The old value goes to the `out` parameter, if there is one.
    Atomic(Atomic),
    /// A format, and then any number of scalars and vectors.
    Print,
    /// Of any type that has a size. An alignment may follow the row's parameters.
    AddressLoad,
    AddressStore,
    /// Any number of constants follow the mode.
    Mode(Vulkan),
    /// From one buffer pointer to another. A checked one may only go to a base, or to a looser alignment.
    PointerCast {
        is_checked: bool,
    },
}

/// The element types that `T` may be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Elements {
    Any,
    Numbers,
    /// Up to 32 bits.
    Floats,
    FloatsAndDouble,
    Integers,
    Unsigned,
    /// Of 16 or 32 bits.
    NarrowIntegers,
    NarrowSigned,
    /// Any type of this width, with no conversion.
    Width(u32),
    /// What the destination of an atomic may be.
    Atomic {
        integers: bool,
        float: bool,
    },
}

impl Elements {
    /// What `T` becomes when the arguments combine to `given`.
    pub fn admit(self, given: Scalar) -> Option<Scalar> {
        let concrete = if given == Scalar::Half {
            given
        } else {
            given.stored()
        };
        let (float, integer, bits) = (concrete.is_float(), concrete.is_integer(), concrete.bits());
        let exact_integer = integer && !concrete.is_min_precision();
        let (fits, otherwise) = match self {
            Elements::Any => (true, None),
            Elements::Numbers => (float || integer, Some(Scalar::I32)),
            Elements::Floats => (float && bits < 64, Some(Scalar::F32)),
            Elements::FloatsAndDouble => (float, Some(Scalar::F32)),
            Elements::Integers => (
                exact_integer,
                Some(if concrete == Scalar::MinU16 {
                    Scalar::U32
                } else {
                    Scalar::I32
                }),
            ),
            Elements::Unsigned => (
                exact_integer && !concrete.is_signed(),
                (given == Scalar::LiteralInt).then_some(Scalar::U32),
            ),
            Elements::NarrowIntegers => (exact_integer && bits < 64, None),
            Elements::NarrowSigned => (exact_integer && bits < 64 && concrete.is_signed(), None),
            Elements::Width(16) if given.is_literal() => {
                (false, Some(if float { Scalar::F16 } else { Scalar::I16 }))
            }
            Elements::Width(width) => (
                bits == width && (float || integer) && !concrete.is_min_precision(),
                None,
            ),
            Elements::Atomic {
                integers,
                float: floats,
            } => (
                integers && exact_integer && bits >= 32
                    || floats && concrete.stored() == Scalar::F32,
                None,
            ),
        };
        if fits { Some(concrete) } else { otherwise }
    }

    pub fn description(self) -> &'static str {
        match self {
            Elements::Any => "any type",
            Elements::Numbers => "numbers",
            Elements::Floats => "floats",
            Elements::FloatsAndDouble => "floats and doubles",
            Elements::Integers => "integers",
            Elements::Unsigned => "unsigned integers",
            Elements::NarrowIntegers => "16- and 32-bit integers",
            Elements::NarrowSigned => "16- and 32-bit signed integers",
            Elements::Width(16) => "16-bit numbers",
            Elements::Width(_) => "32-bit numbers",
            Elements::Atomic {
                integers: false, ..
            } => "`float`",
            Elements::Atomic { float: false, .. } => "32- and 64-bit integers",
            Elements::Atomic { .. } => "32- and 64-bit integers and `float`",
        }
    }
}

/// The shapes that a call may settle on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shapes {
    Any,
    /// Scalars too.
    Vectors,
    /// Two lanes or four.
    Pairs,
    Matrices,
    Squares,
    /// `mul`, whose operands have shapes of their own.
    Product,
}

#[derive(Clone, Copy, Debug)]
pub struct Slot {
    /// `None` is `T`.
    pub element: Option<Scalar>,
    pub form: Form,
    pub passing: Passing,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    Settled,
    Transposed,
    Fixed(Shape),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Passing {
    In,
    /// Its value must be known when the shader is compiled.
    Constant,
    Out,
    /// The memory itself, whose type alone settles `T`.
    Place,
}

impl Slot {
    pub const GENERIC: Slot = Slot {
        element: None,
        form: Form::Settled,
        passing: Passing::In,
    };

    pub const fn of(self, element: Scalar) -> Slot {
        Slot {
            element: Some(element),
            ..self
        }
    }

    pub const fn lanes(self, lanes: u8) -> Slot {
        Slot {
            form: Form::Fixed(Shape::of_lanes(lanes)),
            ..self
        }
    }

    pub const fn passed(self, passing: Passing) -> Slot {
        Slot { passing, ..self }
    }

    pub fn instantiate(self, element: Scalar, shape: Shape) -> Ty {
        let shape = match self.form {
            Form::Settled => shape,
            Form::Transposed => Shape::Matrix(shape.grid().1, shape.grid().0),
            Form::Fixed(fixed) => fixed,
        };
        Ty::numeric(self.element.unwrap_or(element), shape)
    }
}

impl Intrinsic {
    pub const fn on(self, shapes: Shapes) -> Intrinsic {
        Intrinsic { shapes, ..self }
    }

    pub const fn since(self, minor: u8) -> Intrinsic {
        Intrinsic {
            model: ShaderModel(minor),
            ..self
        }
    }

    pub const fn only(self, target: Target) -> Intrinsic {
        Intrinsic {
            only: Some(target),
            ..self
        }
    }

    /// As the reference shows it, such as `T lerp(T, T, T)`.
    pub fn spelling(&self) -> String {
        let slot = |slot: &Slot| {
            let passing = ["", "const ", "out ", "inout "][slot.passing as usize];
            match (slot.element.map(Scalar::name), slot.form) {
                (None, Form::Settled) => format!("{passing}T"),
                (Some(name), Form::Settled) => format!("{passing}{name}<>"),
                (_, Form::Transposed) => "transposed T".into(),
                (name, Form::Fixed(Shape::Scalar)) => format!("{passing}{}", name.unwrap_or("T1")),
                (name, Form::Fixed(shape)) => {
                    format!("{passing}{}{}", name.unwrap_or("T"), shape.count())
                }
            }
        };
        let params: Vec<String> = self.params.iter().map(slot).collect();
        match self.steps {
            [Step::Mode(_)] => return format!("void {}(const uint, …)", self.name),
            [Step::PointerCast { .. }] => {
                return format!("vk::BufferPointer<T, A> {}<T, A = 0>(pointer)", self.name);
            }
            [Step::Print] => return format!("void {}(string, …)", self.name),
            [Step::AddressLoad] => {
                return format!(
                    "T {}<T = uint>(uint64_t, const uint alignment = 4)",
                    self.name
                );
            }
            [Step::AddressStore] => {
                return format!(
                    "void {}<T>(uint64_t, T, const uint alignment = 4)",
                    self.name
                );
            }
            _ => {}
        }
        format!(
            "{} {}({})",
            self.result.as_ref().map_or("void".into(), slot),
            self.name,
            params.join(", ")
        )
    }
}
