//! Checks a call of an intrinsic that hlslc cannot compile, such as `tex2D` or `abort`.
//!
//! Shared headers keep old helpers that no shader calls any more, and DXC lets them pass:
//!
//! ```text
//! float4 legacy(sampler s, float2 uv) { return tex2D(s, uv); }
//! ```
//!
//! So the call gets its type here like any other, and is an error only if an entry point reaches
//! it. These names are looked up last, so they never hide or compete with a declared function.

use super::{CallSite, ParamType, ParamTypes};
use crate::builtins::refused::{self, RefusedFunction};
use crate::sema::context::CheckResult;
use crate::sema::expressions::ExprChecker;
use crate::sema::tree::{Callee, Expr};
use crate::types::{Resource, Scalar, Shape, Ty};

impl<'a> ExprChecker<'a, '_, '_> {
    /// Builds the node for the call, if it fits one of the refused intrinsics.
    pub(super) fn try_refused_function(
        &mut self,
        site: CallSite<'_, 'a>,
    ) -> Option<CheckResult<&'a Expr<'a>>> {
        let name = &self.cx.symbols[site.name.ident.name];
        let (row, params) = refused::FUNCTIONS
            .iter()
            .filter(|row| row.name == name)
            .find_map(|row| Some((row, self.fitting_params(row, site.args)?)))?;

        let result = match row.result {
            Some((element, lanes)) => Ty::numeric(element, Shape::of_lanes(lanes)),
            None => Ty::VOID,
        };
        Some(self.build_call(Callee::Refused(row), &params, result, site))
    }

    /// Returns the parameters of `row`, if the arguments convert to them.
    fn fitting_params(&self, row: &RefusedFunction, args: &[&Expr]) -> Option<ParamTypes> {
        let mut params = ParamTypes::new();
        if !row.coordinates.is_empty() {
            let sampler = args.first()?.ty;
            if !self
                .types()
                .as_resource(sampler)
                .is_some_and(Resource::is_sampler)
            {
                return None;
            }
            params.push(ParamType::input(sampler));
        }
        for &lanes in row.coordinates {
            let ty = Ty::numeric(Scalar::F32, Shape::of_lanes(lanes));
            params.push(ParamType::input(ty));
        }

        let cost = self.cx.model.argument_cost(params.iter().copied(), args);
        if params.len() == args.len() && cost.is_ok() {
            Some(params)
        } else {
            None
        }
    }
}
