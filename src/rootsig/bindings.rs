//! Checks that a root signature provides every resource that a shader uses.
//!
//! ```text
//! Texture2D maps[2] : register(t1);               used by a pixel shader
//!
//! DescriptorTable(SRV(t0, numDescriptors = 3))    provides it
//! DescriptorTable(SRV(t1), SRV(t2))               does not: one range must cover the whole array
//! ```
//!
//! The range must also be visible to the shader's stage, and the root flags must not deny that
//! stage access.

use super::RootSignature;
use super::keywords::{self, VISIBLE_TO_ALL};
use super::register_map::{BoundRange, RegisterMap};
use crate::base::{Code, Diagnostic, Result, Span};
use crate::target::{RegisterClass, Stage};

/// The registers that one of a shader's resources occupies.
#[derive(Clone, Copy, Debug)]
pub struct Binding<'a> {
    /// The name of the resource.
    pub name: &'a str,
    /// The declaration of the resource.
    pub span: Span,
    pub class: RegisterClass,
    pub space: u32,
    /// The number of the first register.
    pub first: u32,
    /// The number of registers, or `None` for an unbounded array. Only the first register of an
    /// unbounded array has to be bound.
    pub count: Option<u32>,
    pub shape: BindingShape,
}

/// What a resource needs from its descriptor besides an address. A root descriptor is only an
/// address, so it can provide only a `Plain` resource.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BindingShape {
    /// Nothing more.
    Plain,
    /// A format, as a texture or a typed buffer needs.
    Typed,
    /// A hidden counter, as an append buffer needs.
    Counted,
}

impl RootSignature {
    /// Checks that a shader of `stage` can reach all of `bindings` through this root signature.
    pub fn check_bindings<'a>(
        &self,
        stage: Stage,
        bindings: impl IntoIterator<Item = Binding<'a>>,
    ) -> Result<()> {
        self.require_global()?;
        let map = self.register_map()?;
        let visibility = keywords::stage_visibility(stage);
        let is_denied = self.flags & keywords::deny_flag(stage) != 0;

        for binding in bindings {
            if is_denied {
                let message = format!(
                    "the root signature denies {} shaders access to `{}`",
                    stage.name(),
                    binding.name
                );
                return Err(binding.mismatch(message, self.span));
            }
            let Some(bound) = binding.covering_range(&map, visibility) else {
                return Err(binding.mismatch(binding.unbound_message(), self.span));
            };
            if bound.is_root_descriptor {
                binding.check_root_descriptor(bound.range.span)?;
            }
        }
        Ok(())
    }
}

impl Binding<'_> {
    /// The number of the last register that has to be bound.
    fn last(&self) -> u32 {
        let count = self.count.unwrap_or(1);
        self.first.saturating_add(count.saturating_sub(1))
    }

    /// Finds the range that binds all of these registers, for a stage that has this `visibility`.
    fn covering_range<'m>(&self, map: &RegisterMap<'m>, visibility: u32) -> Option<BoundRange<'m>> {
        let overlapping = |visibility| {
            map.overlapping(visibility, self.class, self.space, self.first..=self.last())
        };
        let bound = overlapping(VISIBLE_TO_ALL).or_else(|| overlapping(visibility))?;
        if bound.range.first <= self.first && self.last() <= bound.range.last() {
            Some(bound)
        } else {
            None
        }
    }

    /// Checks that the resource can be bound by the root descriptor at `descriptor`.
    fn check_root_descriptor(&self, descriptor: Span) -> Result<()> {
        let missing = match self.shape {
            BindingShape::Plain => return Ok(()),
            BindingShape::Typed => "format",
            BindingShape::Counted => "counter",
        };
        let message = format!(
            "`{}` needs a descriptor table, because a root descriptor has no {missing}",
            self.name
        );
        Err(self.mismatch(message, descriptor))
    }

    /// The message for a resource that no range covers.
    fn unbound_message(&self) -> String {
        let name = self.name;
        let letter = self.class.letter();
        let register = format!("`{letter}{}` in space {}", self.first, self.space);
        if self.last() == self.first {
            return format!("the root signature does not bind `{name}`, at {register}");
        }
        let count = self.last() - self.first + 1;
        format!("no range of the root signature binds `{name}`, {count} registers from {register}")
    }

    /// An error at the resource's declaration, which also points at `in_root_signature`.
    fn mismatch(&self, message: String, in_root_signature: Span) -> Box<Diagnostic> {
        Diagnostic::error(Code::RootSignatureMismatch, self.span, message)
            .related(in_root_signature, "in this root signature")
            .into()
    }
}
