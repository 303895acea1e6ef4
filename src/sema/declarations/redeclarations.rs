//! Decides whether a function is a new overload or declares an earlier function again, and merges
//! the declarations of one function.
//!
//! ```text
//! float f(float x, int n = 1);        a new function
//! float f(int x);                     other parameters: a new overload
//! float f(float x, int n) { … }       the first function again, which keeps its default argument
//! int f(int x);                       an error: only the result differs from the second
//! ```

use super::DeclChecker;
use crate::base::{Code, Diagnostic};
use crate::sema::context::CheckResult;
use crate::sema::model::{Overload, OverloadList, ShortlistKind};
use crate::sema::tree::{Attributes, Direction, Function, FunctionId, Param, Specifiers};
use crate::syntax::ast::{Ident, Modifiers};
use crate::types::Ty;

/// Whether two functions of one name are the same function. They are if they agree in their
/// parameters' types, in which parameters are `in` or `groupshared`, and in the `const` of a
/// method.
pub fn has_same_params(first: &Function, second: &Function) -> bool {
    let key = |param: &Param| {
        (
            param.ty,
            param.direction == Direction::In,
            param.is_shared(),
        )
    };
    let first_keys = first.params.iter().map(key);
    let second_keys = second.params.iter().map(key);
    first.is_const == second.is_const && first_keys.eq(second_keys)
}

impl<'a> DeclChecker<'a, '_, '_> {
    /// Merges a function into the current scope's earlier declaration with the same parameters. If
    /// there is none, the function is added as a new overload, or is an error if it `must_exist`.
    pub fn redeclare_or_add(
        &mut self,
        function: Function<'a>,
        must_exist: bool,
    ) -> CheckResult<FunctionId> {
        let name = function.name;
        if let Some(id) = self.find_redeclared_function(&function)? {
            self.merge_redeclaration(id, function)?;
            return Ok(id);
        }

        if must_exist {
            let spelling = &self.cx.symbols[name.name];
            let message = format!("no earlier declaration of `{spelling}` has these parameters");
            return self.cx.error(Code::InvalidDeclaration, name.span, message);
        }

        let id = self.cx.model.program.functions.push(function);
        self.cx.add_overload(name, Overload::Function(id));
        Ok(id)
    }

    /// Returns the function of the current scope that has the name and the parameters of
    /// `function`, if there is one.
    pub(super) fn find_redeclared_function(
        &mut self,
        function: &Function<'a>,
    ) -> CheckResult<Option<FunctionId>> {
        for candidate in self.redeclaration_candidates(function.name, function.params)? {
            if let Overload::Function(id) = candidate
                && has_same_params(&self.cx.model.program.functions[id], function)
            {
                return Ok(Some(id));
            }
        }
        Ok(None)
    }

    /// Returns the overloads of the current scope that a function with these parameters might
    /// declare again. They include every template of that name.
    pub fn redeclaration_candidates(
        &mut self,
        name: Ident,
        params: &[Param],
    ) -> CheckResult<OverloadList> {
        let candidates = match self.innermost_overload_set(name) {
            Some(set) => {
                let param_types = params.iter().map(|param| param.ty);
                self.cx
                    .model
                    .shortlist_overloads(set, param_types, ShortlistKind::Exact)
            }
            None => OverloadList::new(),
        };
        self.cx.count_comparisons(candidates.len(), name.span)?;
        Ok(candidates)
    }

    /// Merges a later declaration into function `id`. Default arguments and attributes may stand on
    /// either declaration. A declaration that follows the function's body changes nothing.
    pub fn merge_redeclaration(&mut self, id: FunctionId, later: Function<'a>) -> CheckResult<()> {
        let earlier = self.cx.model.program.functions[id];
        self.require_same_result(&earlier, &later)?;
        if earlier.definition.is_some() || self.cx.model.pending_bodies.contains_key(&id) {
            return Ok(());
        }

        let param_pairs = later.params.iter().zip(earlier.params);
        let merged_params = param_pairs.map(|(later, earlier)| Param {
            default: later.default.or(earlier.default),
            ..*later
        });
        let params = self.cx.bump.alloc_slice_fill_iter(merged_params);
        let specifiers = self.merge_specifiers(earlier.specifiers, later.specifiers);

        let function = &mut self.cx.model.program.functions[id];
        function.params = params;
        function.specifiers = specifiers;
        Ok(())
    }

    /// Refuses a redeclaration with another result type, unless either type had an error.
    fn require_same_result(&mut self, earlier: &Function, later: &Function) -> CheckResult<()> {
        let has_error = earlier.result == Ty::ERROR || later.result == Ty::ERROR;
        if has_error || earlier.result == later.result {
            return Ok(());
        }

        let message = format!(
            "`{}` was declared to return `{}`",
            &self.cx.symbols[later.name.name],
            self.cx.model.type_name(earlier.result)
        );
        let diagnostic = Diagnostic::error(Code::Redefinition, later.name.span, message)
            .related(earlier.name.span, "declared here")
            .note("overloads must differ in their parameters");
        self.cx.fail(diagnostic)
    }

    /// Returns the specifiers of a function's later declaration, with the linkage, the semantic and
    /// the attributes of the earlier declaration added.
    fn merge_specifiers(&self, earlier: Specifiers<'a>, later: Specifiers<'a>) -> Specifiers<'a> {
        let linkage = earlier.modifiers & (Modifiers::EXPORT | Modifiers::STATIC);
        // A query finds the first use of an attribute, so the later declaration wins.
        let attributes = [later.attributes.0, earlier.attributes.0].concat();
        Specifiers {
            modifiers: later.modifiers | linkage,
            semantic: later.semantic.or(earlier.semantic),
            attributes: Attributes(self.cx.bump.alloc_slice_copy(&attributes)),
            ..later
        }
    }
}
