//! The patterns in which a row of the table of intrinsics is written.
//!
//! An intrinsic such as `lerp` has an overload for every float type and every shape, which is too
//! many to list. So a row is generic. From a call's arguments, the checker deduces one element type
//! `T` and one shape. The row's [`Elements`] and [`Shapes`] say which are allowed, and each of its
//! [`Slot`]s then gives the type of a parameter or of the result. In `isnan(half3)`, `T` is `half`
//! and the shape is three lanes, and the result's slot keeps that shape with `bool` for its
//! element.

use crate::ir::{Atomic, Builder, Direct3d, Op, Value, Vulkan};
use crate::target::{ShaderModel, Target};
use crate::types::{Scalar, Shape, Ty};

/// One overload of an intrinsic function.
#[derive(Clone, Copy, Debug)]
pub struct Intrinsic {
    pub name: &'static str,
    pub elements: Elements,
    pub shapes: Shapes,
    pub params: &'static [Slot],
    /// This is `None` for a function that returns `void`.
    pub result: Option<Slot>,
    /// The oldest shader model that has the intrinsic.
    pub model: ShaderModel,
    /// The target that has the intrinsic, if only one does.
    pub only: Option<Target>,
    /// One step for the result, if there is one, and then one for each `out` parameter. Every step
    /// gets the same `in` arguments.
    pub steps: &'static [Step],
}

/// Builds a value of the given type from the arguments.
pub type Expansion = fn(&mut Builder, &[Value], Ty) -> Value;

/// How lowering computes the result or one `out` parameter.
#[derive(Clone, Copy, Debug)]
pub enum Step {
    /// One op of the IR. On a matrix it is applied to each row.
    Op(Op),
    /// An expansion. On a matrix it is applied to each row.
    Each(Expansion),
    /// An op that only DXIL has, and its expansion for SPIR-V, for constant arguments and for older
    /// shader models. On a matrix either is applied to each row.
    Native(Direct3d, Expansion),
    /// As `Each`, where DXC computes one thing for DXIL and another for SPIR-V.
    ByTarget { dxil: Expansion, spirv: Expansion },
    /// An expansion that gets matrices whole.
    Whole(Expansion),
    /// An expansion that has an effect and gives no value.
    Perform(fn(&mut Builder, &[Value])),
    /// Shader model 6.8's `Barrier`, whose first argument may also be a writable resource.
    Barrier,
    /// An atomic operation on the memory that the first argument names. The old value goes to the
    /// `out` parameter, if there is one.
    Atomic(Atomic),
    /// `printf`, which takes a format and then any number of scalars and vectors.
    Print,
    /// `vk::RawBufferLoad` of any type that has a size. An alignment may follow the address.
    AddressLoad,
    /// `vk::RawBufferStore`, which takes a value too.
    AddressStore,
    /// Sets a SPIR-V execution mode. Any number of constants follow the mode's number.
    Mode(Vulkan),
    /// Casts one buffer pointer to another. A checked cast may only go to a base struct, or to a
    /// looser alignment.
    PointerCast { is_checked: bool },
}

/// The element types that `T` may be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Elements {
    Any,
    Numbers,
    /// Floats of up to 32 bits.
    Floats,
    FloatsAndDouble,
    Integers,
    Unsigned,
    /// Integers of 16 or 32 bits.
    NarrowIntegers,
    /// Signed integers of 16 or 32 bits.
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
    /// What `T` becomes when the arguments' common element type is `given`, or `None` if the call
    /// is an error. `sin(1)` has integers, for example, and `T` becomes `float`.
    pub fn admit(self, given: Scalar) -> Option<Scalar> {
        // A literal takes its default type. `half` and the min-precision types may be stored as
        // other types, but they stay types of their own.
        let concrete = if given == Scalar::Half || given.has_min_precision_name() {
            given
        } else {
            given.stored()
        };
        // In `asuint16(1)` the literal takes a 16-bit type, and not its default one.
        let is_narrow_literal = self == Elements::Width(16) && given.is_literal();
        if self.contains(concrete) && !is_narrow_literal {
            return Some(concrete);
        }
        // The type is not among these, so it is converted to one that is, where that is allowed.
        match self {
            Elements::Floats | Elements::FloatsAndDouble => Some(Scalar::F32),
            Elements::Numbers if concrete == Scalar::Bool => Some(Scalar::F32),
            Elements::Numbers | Elements::Integers => Some(Scalar::I32),
            Elements::Unsigned if given == Scalar::LiteralInt => Some(Scalar::U32),
            _ if is_narrow_literal && concrete.is_float() => Some(Scalar::F16),
            _ if is_narrow_literal => Some(Scalar::I16),
            _ => None,
        }
    }

    /// Whether `scalar` is one of these types as it is, with no conversion.
    fn contains(self, scalar: Scalar) -> bool {
        let bits = scalar.bits();
        let is_number = scalar.is_float() || scalar.is_integer();
        let is_exact_integer = scalar.is_integer() && !scalar.is_min_precision();
        match self {
            Elements::Any => true,
            Elements::Numbers => is_number,
            Elements::Floats => scalar.is_float() && bits < 64,
            Elements::FloatsAndDouble => scalar.is_float(),
            Elements::Integers => scalar.is_integer() && !scalar.has_min_precision_name(),
            Elements::Unsigned => is_exact_integer && !scalar.is_signed(),
            Elements::NarrowIntegers => is_exact_integer && bits < 64,
            Elements::NarrowSigned => is_exact_integer && bits < 64 && scalar.is_signed(),
            Elements::Width(width) => is_number && bits == width && !scalar.is_min_precision(),
            Elements::Atomic { integers, float } => {
                (integers && is_exact_integer && bits >= 32)
                    || (float && scalar.stored() == Scalar::F32)
            }
        }
    }

    /// How a message or the book names these types.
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

/// The shapes that a call may have.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shapes {
    Any,
    /// Vectors and scalars.
    Vectors,
    /// Vectors of two lanes or four.
    Pairs,
    Matrices,
    /// Square matrices.
    Squares,
    /// `mul`, whose operands have shapes of their own.
    Product,
}

/// The pattern for the type of one parameter, or of the result.
#[derive(Clone, Copy, Debug)]
pub struct Slot {
    /// The element type, or `None` for `T`.
    pub element: Option<Scalar>,
    pub shape: SlotShape,
    pub passing: Passing,
}

/// The shape of a slot.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SlotShape {
    /// The shape that was deduced for the call.
    Deduced,
    /// That shape with its rows and columns exchanged.
    Transposed,
    Fixed(Shape),
}

/// How an argument is passed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Passing {
    In,
    /// An `in` parameter whose value must be known when the shader is compiled.
    Constant,
    Out,
    /// The argument is memory and not a value, and its type alone decides `T`.
    Destination,
}

impl Slot {
    /// An `in` slot with the element type and the shape of the call.
    pub const GENERIC: Slot = Slot {
        element: None,
        shape: SlotShape::Deduced,
        passing: Passing::In,
    };

    /// This slot with a fixed element type.
    pub const fn of(self, element: Scalar) -> Slot {
        Slot {
            element: Some(element),
            ..self
        }
    }

    /// This slot as a scalar or a vector of fixed length.
    pub const fn lanes(self, lanes: u16) -> Slot {
        Slot {
            shape: SlotShape::Fixed(Shape::of_lanes(lanes)),
            ..self
        }
    }

    pub const fn passed(self, passing: Passing) -> Slot {
        Slot { passing, ..self }
    }

    /// The slot's type in a call with this element type and shape.
    pub fn instantiate(self, element: Scalar, shape: Shape) -> Ty {
        let shape = match self.shape {
            SlotShape::Deduced => shape,
            SlotShape::Transposed => {
                let (rows, columns) = shape.grid();
                Shape::Matrix(columns, rows)
            }
            SlotShape::Fixed(fixed) => fixed,
        };
        Ty::numeric(self.element.unwrap_or(element), shape)
    }

    /// The slot as the book's reference shows it, such as `out T`, `bool<>` or `uint4`.
    fn spelling(&self) -> String {
        let passing = match self.passing {
            Passing::In => "",
            Passing::Constant => "const ",
            Passing::Out => "out ",
            Passing::Destination => "inout ",
        };
        let ty = match (self.element.map(Scalar::name), self.shape) {
            (_, SlotShape::Transposed) => "transposed T".into(),
            (None, SlotShape::Deduced) => "T".into(),
            (Some(name), SlotShape::Deduced) => format!("{name}<>"),
            (Some(name), SlotShape::Fixed(Shape::Scalar)) => name.into(),
            (name, SlotShape::Fixed(shape)) => format!("{}{}", name.unwrap_or("T"), shape.count()),
        };
        format!("{passing}{ty}")
    }
}

impl Intrinsic {
    /// Limits the shapes that the intrinsic takes.
    pub const fn on(self, shapes: Shapes) -> Intrinsic {
        Intrinsic { shapes, ..self }
    }

    /// Marks the intrinsic as new in shader model 6.`minor`.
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

    /// The signature as messages and the book's reference show it, such as `T lerp(T, T, T)`.
    pub fn spelling(&self) -> String {
        let name = self.name;
        match self.steps {
            // These take more than their slots say.
            [Step::Mode(_)] => format!("void {name}(const uint, …)"),
            [Step::PointerCast { .. }] => {
                format!("vk::BufferPointer<T, A> {name}<T, A = 0>(pointer)")
            }
            [Step::Print] => format!("void {name}(string, …)"),
            [Step::AddressLoad] => {
                format!("T {name}<T = uint>(uint64_t, const uint alignment = 4)")
            }
            [Step::AddressStore] => {
                format!("void {name}<T>(uint64_t, T, const uint alignment = 4)")
            }
            _ => {
                let result = self.result.as_ref().map_or("void".into(), Slot::spelling);
                let params: Vec<String> = self.params.iter().map(Slot::spelling).collect();
                format!("{result} {name}({})", params.join(", "))
            }
        }
    }
}
