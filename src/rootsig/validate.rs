//! The rules that a root signature obeys, alone and beside a shader.

use std::collections::BTreeMap;

use super::keywords::{self, DATA_FLAGS, DATA_STATIC, DESCRIPTORS_VOLATILE, VISIBLE_TO_ALL};
use super::{APPEND, ParameterKind, Range, RootSignature, StaticSampler, UNBOUNDED};
use crate::base::{Code, Diagnostic, Result, Span};
use crate::target::{RegisterClass, Stage};

/// Direct3D keeps this register space and those above it.
const FIRST_RESERVED_SPACE: u32 = 0xffff_fff0;

/// The registers of one resource that a shader uses.
#[derive(Clone, Copy, Debug)]
pub struct Binding<'a> {
    pub name: &'a str,
    pub span: Span,
    pub class: RegisterClass,
    pub space: u32,
    pub first: u32,
    /// `None` for an unbounded array, of which only the first register must be bound.
    pub count: Option<u32>,
    pub shape: BindingShape,
}

/// A root descriptor is only an address, so it carries neither a format nor a counter.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BindingShape {
    Plain,
    Typed,
    Counted,
}

#[derive(Clone, Copy)]
struct Claim<'a> {
    range: &'a Range,
    visibility: u32,
    root_descriptor: bool,
}

/// Claims that do not overlap, for each visibility, by class, space and first register.
#[derive(Default)]
struct Claims<'a>(
    [BTreeMap<(RegisterClass, u32, u32), Claim<'a>>; keywords::VISIBILITIES.values.len()],
);

impl<'a> Claims<'a> {
    fn overlapping(
        &self,
        visibility: u32,
        class: RegisterClass,
        space: u32,
        first: u32,
        last: u32,
    ) -> Option<Claim<'a>> {
        let (_, claim) = self.0[visibility as usize]
            .range(..=(class, space, last))
            .next_back()?;
        ((claim.range.class, claim.range.space) == (class, space) && claim.range.last() >= first)
            .then_some(*claim)
    }
}

impl Range {
    fn last(&self) -> u32 {
        if self.count == UNBOUNDED {
            u32::MAX
        } else {
            self.first.saturating_add(self.count.saturating_sub(1))
        }
    }

    fn check(&self) -> Result<()> {
        let data = self.flags & DATA_FLAGS;
        let fault = if self.count == 0 {
            "`numDescriptors` cannot be 0"
        } else if self.count != UNBOUNDED && self.first.checked_add(self.count - 1).is_none() {
            "this range runs past the last register"
        } else if self.space >= FIRST_RESERVED_SPACE {
            "this register space is reserved for Direct3D"
        } else if self.class == RegisterClass::S && data != 0 {
            "a range of samplers cannot have a `DATA_` flag"
        } else if data.count_ones() > 1 {
            "only one `DATA_` flag may be given"
        } else if data == DATA_STATIC && self.flags & DESCRIPTORS_VOLATILE != 0 {
            "`DATA_STATIC` cannot go with `DESCRIPTORS_VOLATILE`"
        } else {
            return Ok(());
        };
        Err(invalid(self.span, fault).into())
    }
}

fn invalid(span: Span, message: &str) -> Diagnostic {
    Diagnostic::error(Code::RootSignatureInvalid, span, message)
}

fn check_table(ranges: &[Range]) -> Result<()> {
    const SLOTS: u64 = 1 << 32;
    let mut next = 0;
    for range in ranges {
        let start = if range.offset == APPEND {
            next
        } else {
            u64::from(range.offset)
        };
        next = if range.count == UNBOUNDED {
            SLOTS
        } else {
            start + u64::from(range.count)
        };
        let fault = if (range.class == RegisterClass::S) != (ranges[0].class == RegisterClass::S) {
            "a descriptor table cannot mix samplers with other resources"
        } else if start >= SLOTS {
            "a range that follows an unbounded one needs an `offset`"
        } else if next > SLOTS {
            "this range runs past the end of its table"
        } else {
            continue;
        };
        return Err(invalid(range.span, fault).into());
    }
    Ok(())
}

fn check_sampler(sampler: &StaticSampler) -> Result<()> {
    let [filter, _, _, _, bias, anisotropy, comparison, ..] = sampler.state;
    let fault = if !(-16.0..=15.99).contains(&f32::from_bits(bias)) {
        "`mipLODBias` must lie between -16 and 15.99"
    } else if anisotropy > 16 {
        "`maxAnisotropy` cannot exceed 16"
    } else if filter & keywords::REDUCTION_BITS == keywords::COMPARISON_REDUCTION && comparison == 0
    {
        "a comparison filter needs a `comparisonFunc` other than `COMPARISON_NONE`"
    } else {
        return Ok(());
    };
    Err(invalid(sampler.register.span, fault).into())
}

impl RootSignature {
    /// Marks it as a ray tracing shader's own, whether it says so or not.
    pub fn make_local(&mut self) {
        self.flags |= keywords::LOCAL_ROOT_SIGNATURE;
    }

    pub fn require_global(&self) -> Result<()> {
        match self.flags & keywords::LOCAL_ROOT_SIGNATURE {
            0 => Ok(()),
            _ => Err(invalid(
                self.span,
                "a global root signature cannot have `LOCAL_ROOT_SIGNATURE`",
            )
            .into()),
        }
    }

    pub(super) fn check(&self) -> Result<()> {
        self.claims()?;
        for parameter in &self.parameters {
            if let ParameterKind::Table(ranges) = &parameter.kind {
                check_table(ranges)?;
            }
        }
        self.samplers.iter().try_for_each(check_sampler)
    }

    /// Every range, once it is known that no stage sees a register twice.
    fn claims(&self) -> Result<Claims<'_>> {
        let parameters = self.parameters.iter().flat_map(|parameter| {
            let ranges = match &parameter.kind {
                ParameterKind::Table(ranges) => ranges,
                ParameterKind::Constants(range, _) | ParameterKind::Descriptor(range) => {
                    std::slice::from_ref(range)
                }
            };
            let root_descriptor = matches!(parameter.kind, ParameterKind::Descriptor(_));
            ranges.iter().map(move |range| Claim {
                range,
                visibility: parameter.visibility,
                root_descriptor,
            })
        });
        let samplers = self.samplers.iter().map(|sampler| Claim {
            range: &sampler.register,
            visibility: sampler.visibility,
            root_descriptor: false,
        });
        let mut claims = Claims::default();
        for claim in parameters.chain(samplers) {
            let Range {
                class,
                space,
                first,
                span,
                ..
            } = *claim.range;
            claim.range.check()?;
            let rival = (keywords::VISIBILITIES
                .values
                .iter()
                .map(|&(_, visibility)| visibility))
            .filter(|&other| {
                [other, VISIBLE_TO_ALL].contains(&claim.visibility) || other == VISIBLE_TO_ALL
            })
            .find_map(|other| claims.overlapping(other, class, space, first, claim.range.last()));
            if let Some(rival) = rival {
                let register = first.max(rival.range.first);
                let message = format!(
                    "the root signature binds `{}{register}` in space {space} twice",
                    class.letter()
                );
                return Err(invalid(span, &message)
                    .related(rival.range.span, "first bound here")
                    .into());
            }
            claims.0[claim.visibility as usize].insert((class, space, first), claim);
        }
        Ok(claims)
    }

    /// Checks that a shader of `stage` can reach all of `bindings` through this root signature.
    pub fn check_bindings<'a>(
        &self,
        stage: Stage,
        bindings: impl IntoIterator<Item = Binding<'a>>,
    ) -> Result<()> {
        self.require_global()?;
        let (claims, (visibility, denial)) = (self.claims()?, keywords::stage_access(stage));
        for Binding {
            name,
            span,
            class,
            space,
            first,
            count,
            shape,
        } in bindings
        {
            let last = first.saturating_add(count.unwrap_or(1).saturating_sub(1));
            let claim = [VISIBLE_TO_ALL, visibility]
                .into_iter()
                .find_map(|visibility| claims.overlapping(visibility, class, space, first, last))
                .filter(|claim| claim.range.first <= first && last <= claim.range.last());
            let register = || format!("`{}{first}` in space {space}", class.letter());
            let (message, related) = match claim {
                _ if self.flags & denial != 0 => (
                    format!(
                        "the root signature denies {} shaders access to `{name}`",
                        stage.name()
                    ),
                    self.span,
                ),
                None if last > first => {
                    let count = last - first + 1;
                    (
                        format!(
                            "no range of the root signature binds `{name}`, {count} registers from {}",
                            register()
                        ),
                        self.span,
                    )
                }
                None => (
                    format!(
                        "the root signature does not bind `{name}`, at {}",
                        register()
                    ),
                    self.span,
                ),
                Some(claim) if claim.root_descriptor && shape != BindingShape::Plain => {
                    let lacks = if shape == BindingShape::Typed {
                        "format"
                    } else {
                        "counter"
                    };
                    (
                        format!(
                            "`{name}` needs a descriptor table, because a root descriptor has no {lacks}"
                        ),
                        claim.range.span,
                    )
                }
                Some(_) => continue,
            };
            let error = Diagnostic::error(Code::RootSignatureMismatch, span, message);
            return Err(error.related(related, "in this root signature").into());
        }
        Ok(())
    }
}
