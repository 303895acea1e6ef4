//! The arithmetic ops: binary operators, comparisons and mathematical functions.
//!
//! A signature such as `x, y -> value` lists an op's operands and then its result.

use crate::ir::named_enum::named_enum;

named_enum! {
    /// `left, right -> value`, elementwise. Both operands have the result's type, which says
    /// whether the operation is on floats, signed integers or unsigned integers.
    ///
    /// `And`, `Or` and `Xor` take integers or `bool`s, the shifts take integers, and the others
    /// take integers or floats.
    enum Binary {
        Add = "add",
        Sub = "sub",
        Mul = "mul",
        Div = "div",
        /// The remainder, which has the sign of the dividend.
        Rem = "rem",
        And = "and",
        Or = "or",
        Xor = "xor",
        /// A left shift. The count has already been masked to less than the type's width.
        Shl = "shl",
        /// A right shift, which is arithmetic if the type is signed. The count is masked too.
        Shr = "shr",
    }
}

impl Binary {
    /// Whether swapping the operands leaves the result the same.
    pub fn commutes(self) -> bool {
        matches!(
            self,
            Binary::Add | Binary::Mul | Binary::And | Binary::Or | Binary::Xor
        )
    }
}

named_enum! {
    /// `left, right -> truth`, elementwise. The operands have one type, and the result has a `bool`
    /// for each component.
    ///
    /// If an operand is a NaN, only `Ne` is true. Only `Eq` and `Ne` take `bool` operands.
    enum Compare {
        Eq = "eq",
        Ne = "ne",
        Lt = "lt",
        Le = "le",
        Gt = "gt",
        Ge = "ge",
    }
}

impl Compare {
    /// The comparison that is true when this one is false, provided that no operand is a NaN.
    pub fn opposite(self) -> Compare {
        match self {
            Compare::Eq => Compare::Ne,
            Compare::Ne => Compare::Eq,
            Compare::Lt => Compare::Ge,
            Compare::Le => Compare::Gt,
            Compare::Gt => Compare::Le,
            Compare::Ge => Compare::Lt,
        }
    }
}

named_enum! {
    /// The unary operators and the mathematical intrinsics. All are pure.
    ///
    /// Unless its comment says otherwise, an op is `x -> value`: it works elementwise on a float
    /// scalar or vector, and its operands and its result all have one type. Only the first group,
    /// and the ops that name `double`, take 64-bit elements.
    enum Math {
        // Ops that take elements of any width.
        /// `x -> -x`, of floats or integers.
        Neg = "neg",
        /// `x -> !x`. It is bitwise on integers and logical on `bool`s.
        Not = "not",
        /// `x -> |x|`, of floats or signed integers.
        Abs = "abs",
        /// `x, y -> smaller`, of floats or integers. Given a number and a NaN, it gives the number.
        Min = "min",
        /// `x, y -> larger`. It treats types and NaNs as `Min` does.
        Max = "max",
        /// `x, y, z -> x * y + z`, of floats or integers. It may or may not be fused.
        Mad = "mad",
        /// `x, y, z -> x * y + z`, fused, and only of `double`s.
        Fma = "fma",
        /// `x -> value`. Clamps to the range from 0 to 1.
        Saturate = "saturate",
        /// `x, low, high -> value`, of floats or integers.
        Clamp = "clamp",

        // Elementwise float functions, as HLSL's intrinsics of the same names.
        Floor = "floor",
        Ceil = "ceil",
        /// `x -> value`. Rounds to the nearest integer, and a tie to the even one.
        Round = "round",
        Trunc = "trunc",
        Frac = "frac",
        /// `x, y -> remainder`
        Fmod = "fmod",
        Sqrt = "sqrt",
        Rsqrt = "rsqrt",
        Exp = "exp",
        Exp2 = "exp2",
        Log = "log",
        Log2 = "log2",
        /// `base, exponent -> power`
        Pow = "pow",
        Sin = "sin",
        Cos = "cos",
        Tan = "tan",
        Asin = "asin",
        Acos = "acos",
        Atan = "atan",
        /// `y, x -> angle`
        Atan2 = "atan2",
        Sinh = "sinh",
        Cosh = "cosh",
        Tanh = "tanh",
        /// `x, y, weight -> x + weight * (y - x)`
        Lerp = "lerp",
        /// `low, high, x -> value`
        SmoothStep = "smoothstep",
        /// `x -> bool`, for each component.
        IsNan = "isnan",
        /// `x -> bool`, for each component.
        IsInf = "isinf",

        // Elementwise functions of bits. The first four take 32-bit integers.
        /// `x -> uint`. Counts the bits that are set.
        CountBits = "countbits",
        /// `x -> uint`. Finds the lowest bit that is set, and gives all ones if there is none.
        FirstBitLow = "firstbitlow",
        /// `x -> uint`. Finds the highest bit that is set, or in a negative `int` the highest that
        /// is clear. The position counts from the lowest bit, and is all ones if there is none.
        FirstBitHigh = "firstbithigh",
        /// `x -> reversed`
        ReverseBits = "reversebits",
        /// `uint -> float`. Reads the low 16 bits as a half-precision float.
        F16ToF32 = "f16tof32",
        /// `float -> uint`. Gives a half-precision float in the low 16 bits.
        F32ToF16 = "f32tof16",
        /// `uint low, uint high -> double`
        MakeDouble = "makedouble",
        /// `double -> uint`. Gives the low 32 bits.
        DoubleLow = "doublelow",
        /// `double -> uint`. Gives the high 32 bits.
        DoubleHigh = "doublehigh",

        // Functions of a whole vector of `bool`s.
        /// `vector -> bool`
        Any = "any",
        /// `vector -> bool`
        All = "all",

        // Functions of whole vectors of floats.
        /// `vector, vector -> scalar`
        Dot = "dot",
        /// `vector -> scalar`
        Length = "length",
        /// `vector -> vector`
        Normalize = "normalize",
        /// `vector, vector -> vector`, all with three components.
        Cross = "cross",
        /// `incident, normal -> vector`
        Reflect = "reflect",
        /// `incident, normal, ratio -> vector`. The ratio of refractive indices is a scalar.
        Refract = "refract",

        // Functions of float matrices that have at least two rows and two columns.
        /// `left, right -> product`. This is `mul` of two matrices, or of a matrix and a vector in
        /// either order.
        MatrixMul = "matmul",
        /// `matrix -> matrix`
        Transpose = "transpose",
        /// `square_matrix -> scalar`
        Determinant = "determinant",
    }
}
