//! Loads and stores a *varying* (an input or an output) that lives in a built-in variable.
//!
//! The variable has the type that Vulkan gives it, whatever type the shader declares:
//!
//! ```text
//! int2 id : SV_DispatchThreadID       the first two lanes of a uint3
//! float2 clip[2] : SV_ClipDistance    four elements of an array of float
//! ```
//!
//! So both are treated as flat lists of scalars, which are matched one by one and converted.

use rspirv::spirv::Op;

use super::builtins::BuiltInVariable;
use crate::spirv::module::IdList;
use crate::spirv::types::conversions::convert;
use crate::spirv::types::{AccessChain, Builder, TypedId, TypedIds};
use crate::types::{Scalar, Ty};

/// The lane of a position that `-fvk-invert-y` negates.
const Y_LANE: u32 = 1;

/// A varying, or a part of one, as a run of the scalars in a built-in variable.
pub struct BuiltInAccess {
    variable: BuiltInVariable,
    /// The variable, or the part of it that belongs to one vertex or primitive.
    chain: AccessChain,
    /// The index of the run's first scalar. It need not be a constant.
    first: TypedId,
    /// The type that the shader sees.
    ty: Ty,
    /// Whether the run is the whole varying.
    is_whole: bool,
}

impl BuiltInAccess {
    /// The part at `path` of a varying that has the type `ty` and begins at the scalar `start`.
    pub fn new(
        b: &mut Builder,
        variable: BuiltInVariable,
        chain: AccessChain,
        start: u32,
        mut ty: Ty,
        path: &[TypedId],
    ) -> BuiltInAccess {
        let types = &b.cx.types;
        let mut first = b.typed_uint(start);
        // Each index moves the start on by the number of scalars (`leaves`) in one part. With only
        // one part, the index can be nothing but 0.
        for &index in path {
            let has_one_part = types.part_count(ty) == Some(1);
            ty = types.part(ty, 0);
            if !has_one_part {
                let index = convert(b, index, Scalar::U32);
                first = b.scaled_index(index, types.contents(ty).leaves as u32, first);
            }
        }
        BuiltInAccess {
            variable,
            chain,
            first,
            ty,
            is_whole: path.is_empty(),
        }
    }

    /// The variable's scalar at `index`.
    fn scalar_chain(&self, b: &mut Builder, index: TypedId) -> AccessChain {
        let chain = self.chain.clone();
        if self.variable.is_array() {
            chain.with_outer_index(b.chain_index(index))
        } else {
            chain.follow(b, &[index])
        }
    }

    /// Loads the run. Lanes that the variable lacks read as zero. If the variable is not an array,
    /// its value passes through `adjust` first.
    pub fn load(
        &self,
        b: &mut Builder,
        adjust: impl FnOnce(&mut Builder, TypedId) -> TypedId,
    ) -> TypedId {
        let scalars = if self.variable.is_array() {
            self.load_elements(b)
        } else {
            let whole = self.chain.load(b);
            let whole = adjust(b, whole);
            self.lanes_from_first(b, whole)
        };

        let mut scalars = scalars.into_iter();
        b.construct_from_scalars(self.ty, &mut |b, element| match scalars.next() {
            Some(scalar) => convert(b, scalar, element).id,
            None => b.splat(Ty::scalar(element), 0),
        })
    }

    fn load_elements(&self, b: &mut Builder) -> TypedIds {
        let mut elements = TypedIds::new();
        for offset in 0..b.cx.types.contents(self.ty).leaves as u32 {
            let index = b.offset_index(self.first, offset);
            elements.push(self.scalar_chain(b, index).load(b));
        }
        elements
    }

    /// The lanes of the variable's value from the start of the run on. A run whose start is known
    /// only at run time is one lane long.
    fn lanes_from_first(&self, b: &mut Builder, whole: TypedId) -> TypedIds {
        if self.first.constant_bits.is_none() && whole.ty.is_vector() {
            let lane_type = Ty::scalar(whole.ty.element());
            let lane = b.op(
                Op::VectorExtractDynamic,
                lane_type,
                &[whole.id, self.first.id],
            );
            return TypedIds::from_slice(&[lane]);
        }
        let first = self.first.constant_bits.unwrap_or(0) as usize;
        b.scalars(whole).into_iter().skip(first).collect()
    }

    /// Stores to the run. With `negates_y`, what goes into the variable's second lane is negated.
    pub fn store(&self, b: &mut Builder, value: TypedId, negates_y: bool) {
        let element = self.variable.ty.element();
        let mut scalars = b.scalars(value);
        for scalar in &mut scalars {
            *scalar = convert(b, *scalar, element);
        }

        let lanes = usize::from(self.variable.ty.lanes());
        let replaces_variable = self.is_whole || lanes == 1 || scalars.len() >= lanes;
        if replaces_variable && !self.variable.is_array() {
            self.store_whole(b, scalars, negates_y);
            return;
        }

        for (offset, mut scalar) in (0..).zip(scalars) {
            let index = b.offset_index(self.first, offset);
            let chain = self.scalar_chain(b, index);
            if negates_y {
                scalar = negate_if_y(b, scalar, index);
            }
            chain.store(b, scalar);
        }
    }

    /// Stores a whole scalar or vector variable. The lanes that the varying lacks become zero.
    fn store_whole(&self, b: &mut Builder, scalars: TypedIds, negates_y: bool) {
        let ty = self.variable.ty;
        let zero = b.scalar(ty.element(), 0);
        let mut lanes: IdList = scalars.iter().map(|scalar| scalar.id).collect();
        lanes.resize(ty.lanes().into(), zero.id);
        if negates_y {
            let y = &mut lanes[Y_LANE as usize];
            *y = b.op(Op::FNegate, Ty::FLOAT, &[*y]).id;
        }
        let whole = b.construct(ty, &lanes);
        self.chain.store(b, whole);
    }
}

/// Negates a float if `lane`, which may be known only at run time, is the y lane.
fn negate_if_y(b: &mut Builder, value: TypedId, lane: TypedId) -> TypedId {
    match lane.constant_bits {
        Some(lane) if lane == u64::from(Y_LANE) => b.op(Op::FNegate, Ty::FLOAT, &[value.id]),
        Some(_) => value,
        None => {
            let negated = b.op(Op::FNegate, Ty::FLOAT, &[value.id]);
            let y_lane = b.uint(Y_LANE);
            let is_y = b.op(Op::IEqual, Ty::BOOL, &[lane.id, y_lane]);
            b.op(Op::Select, Ty::FLOAT, &[is_y.id, negated.id, value.id])
        }
    }
}
