//! A stage's inputs and outputs: takes structs apart until each piece has one semantic, and checks that it may pass.

use std::collections::BTreeMap;

use super::inline_spirv;
use super::linker::Linker;
use crate::base::{Code, Diagnostic, Result, Span, limits};
use crate::builtins::attributes::Attribute;
use crate::builtins::semantics::{self, Points};
use crate::ir::{
    Context, Global, GlobalId, GlobalKind, Interpolation, Rate, Sampling, SystemValue, Varying,
};
use crate::sema::tree::Specifiers;
use crate::syntax::ast::Modifiers;
use crate::target::{Majorness, Options, Stage, Target};
use crate::types::{Norm, Scalar, Shape, Ty, TyKind, Types};

const INTERPOLATION: Modifiers = Modifiers::LINEAR
    .union(Modifiers::CENTROID)
    .union(Modifiers::NOINTERPOLATION)
    .union(Modifiers::NOPERSPECTIVE)
    .union(Modifiers::SAMPLE)
    .union(Modifiers::CENTER);

pub struct Interface {
    stage: Stage,
    pub inputs: Vec<GlobalId>,
    pub outputs: Vec<GlobalId>,
    /// By signature, upper-case name and first index: the end of the indices, and who has them.
    taken: BTreeMap<(Signature, String, u32), (u32, GlobalId)>,
    /// A patch function is being declared, which sees the varyings that its hull shader has.
    pub is_shared: bool,
}

/// The varyings among which a semantic must be unique: by direction, rate and stream.
type Signature = (bool, Option<Rate>, u8);

/// Where a parameter or a result passes.
#[derive(Clone, Copy)]
pub struct Slot {
    pub point: Points,
    pub is_output: bool,
    pub rate: Rate,
    /// How many vertices or primitives there are, if it is one of several.
    pub count: Option<u32>,
    pub stream: u8,
}

/// A parameter, a result or a part of one.
#[derive(Clone, Copy)]
pub struct Piece<'n, 'a> {
    pub ty: Ty,
    pub specifiers: Specifiers<'a>,
    pub name: &'n str,
    /// The semantic of one that the source does not spell out.
    pub implied: Option<&'static str>,
    pub span: Span,
}

/// The walk over one parameter or result.
struct Declaration<'d, 'p, 'a> {
    interface: &'d mut Interface,
    linker: &'d mut Linker<'p, 'a>,
    cx: &'d mut Context,
    slot: Slot,
    leaves: Vec<GlobalId>,
    /// A semantic on a struct numbers all that is in it. While one is in force: its name, and the indices it has given.
    inherited: Option<(String, u32, Span)>,

    /// For DXIL, the arrays of structs round the piece: the length of each, and the indices from an element to the next.
    arrays: Vec<(u32, u32)>,
    /// For SPIR-V, which element the piece is in, of the arrays of structs that have no semantic of their own.
    element: u32,
}

/// How many semantic indices a type takes.
fn rows(types: &Types, ty: Ty, majorness: Majorness) -> u32 {
    match types.kind(ty) {
        TyKind::Array(element, length) => length
            .unwrap_or(1)
            .saturating_mul(rows(types, element, majorness)),
        TyKind::Struct(_) if types.contents(ty).leaves == 0 => 0,
        TyKind::Struct(id) => types[id]
            .fields
            .iter()
            .map(|field| rows(types, field.ty, field.majorness))
            .sum(),
        TyKind::Numeric(_, Shape::Matrix(rows, columns)) => if majorness == Majorness::Row {
            rows
        } else {
            columns
        }
        .into(),
        _ => 1,
    }
}

fn interpolation(modifiers: Modifiers) -> Option<Interpolation> {
    let samplings = [
        (Modifiers::SAMPLE, Sampling::Sample),
        (Modifiers::CENTROID, Sampling::Centroid),
    ];
    let sampling = samplings
        .into_iter()
        .find(|&(keyword, _)| modifiers.contains(keyword))
        .map_or(Sampling::Center, |row| row.1);
    match modifiers {
        _ if modifiers.contains(Modifiers::NOINTERPOLATION) => Some(Interpolation::Flat),
        _ if modifiers.contains(Modifiers::NOPERSPECTIVE) => {
            Some(Interpolation::NoPerspective(sampling))
        }
        _ => modifiers
            .intersects(INTERPOLATION)
            .then_some(Interpolation::Perspective(sampling)),
    }
}

fn norm(modifiers: Modifiers) -> Option<Norm> {
    let keywords = [
        (Modifiers::SNORM, Norm::Signed),
        (Modifiers::UNORM, Norm::Unsigned),
    ];
    keywords
        .into_iter()
        .find(|row| modifiers.contains(row.0))
        .map(|row| row.1)
}

impl Slot {
    pub fn single(point: Points, is_output: bool) -> Slot {
        Slot {
            point,
            is_output,
            rate: Rate::Single,
            count: None,
            stream: 0,
        }
    }

    pub fn each(point: Points, is_output: bool, count: u32) -> Slot {
        let rate = if point == Points::MESH_PRIMITIVE {
            Rate::Primitive
        } else {
            Rate::Vertex
        };
        Slot {
            rate,
            count: Some(count),
            ..Slot::single(point, is_output)
        }
    }

    fn side(self) -> &'static str {
        if self.is_output { "output" } else { "input" }
    }

    /// As in "cannot be …".
    fn description(self, stage: Stage) -> String {
        let whose = match self.rate {
            Rate::Vertex => "each vertex of ",
            Rate::Primitive => "each primitive of ",
            _ if self
                .point
                .intersects(Points::PATCH_INPUT | Points::PATCH_OUTPUT) =>
            {
                "the patch function of "
            }
            _ => "",
        };
        format!("an {} of {whose}{}", self.side(), stage.description())
    }
}

impl Interface {
    pub fn new(stage: Stage) -> Self {
        Interface {
            stage,
            inputs: Vec::new(),
            outputs: Vec::new(),
            taken: BTreeMap::new(),
            is_shared: false,
        }
    }

    /// The varyings of a parameter or a result, unless an error is reported.
    pub fn declare<'a>(
        &mut self,
        linker: &mut Linker<'_, 'a>,
        cx: &mut Context,
        piece: Piece<'_, 'a>,
        slot: Slot,
    ) -> Option<Vec<GlobalId>> {
        let errors = linker.diagnostics.error_count();
        let (leaves, inherited, arrays) = Default::default();
        let mut declaration = Declaration {
            interface: self,
            linker,
            cx,
            slot,
            leaves,
            inherited,
            arrays,
            element: 0,
        };
        declaration.piece(piece);
        let leaves = declaration.leaves;
        (linker.diagnostics.error_count() == errors).then_some(leaves)
    }
}

impl<'a> Declaration<'_, '_, 'a> {
    fn piece(&mut self, piece: Piece<'_, 'a>) {
        let contents = self.cx.types.contents(piece.ty);
        if !limits::VARYINGS.allows(contents.leaves) {
            return self
                .linker
                .diagnostics
                .push(limits::VARYINGS.exceeded(piece.span));
        } else if contents.leaves == 0 {
            return;
        }
        let written = piece
            .specifiers
            .semantic
            .map(|semantic| (&self.linker.symbols[semantic.name], semantic.span));
        let semantic = written
            .or(piece.implied.map(|name| (name, piece.span)))
            .filter(|_| self.inherited.is_none());
        if let Some((name, span)) = semantic {
            let mut stride = rows(&self.cx.types, piece.ty, piece.specifiers.majorness);
            self.inherited = Some((name.into(), self.element * stride, span));
            for array in self.arrays.iter_mut().rev() {
                (array.1, stride) = (stride, stride * array.0);
            }
        }
        match self.cx.types.kind(piece.ty) {
            TyKind::Struct(id) => self.fields(id, piece),
            TyKind::Array(element, Some(length))
                if self
                    .cx
                    .types
                    .as_struct(self.cx.types.innermost(element))
                    .is_some() =>
            {
                self.elements(
                    Piece {
                        ty: element,
                        ..piece
                    },
                    length,
                );
            }
            _ => match self.leaf(piece) {
                Ok(global) => self.leaves.push(global),
                Err(error) => self.linker.diagnostics.push(*error),
            },
        }
        self.inherited.take_if(|_| semantic.is_some());
    }

    fn fields(&mut self, id: crate::types::StructId, whole: Piece<'_, 'a>) {
        for (field, specifiers) in self.cx.types[id]
            .fields
            .clone()
            .iter()
            .zip(self.linker.program.field_specifiers[id])
        {
            // A field's own interpolation wins over its struct's.
            let has_own = specifiers.modifiers.intersects(INTERPOLATION);
            let inherited = if has_own {
                Modifiers::PRECISE
            } else {
                INTERPOLATION | Modifiers::PRECISE
            };
            let specifiers = Specifiers {
                modifiers: specifiers.modifiers | whole.specifiers.modifiers & inherited,
                ..*specifiers
            };
            self.piece(Piece {
                ty: field.ty,
                specifiers,
                name: &field.name,
                implied: None,
                span: field.span,
            });
        }
    }

    fn elements(&mut self, element: Piece<'_, 'a>, length: u32) {
        if self.linker.options.target == Target::Spirv {
            let outer = self.element;
            for index in 0..length {
                self.element = outer * length + index;
                self.piece(element);
            }
            self.element = outer;
            return;
        }
        let stride = rows(&self.cx.types, element.ty, element.specifiers.majorness);
        self.arrays.push((length, stride));
        self.piece(element);
        self.arrays.pop();
        if let Some((_, used, _)) = &mut self.inherited {
            *used += (length - 1) * stride;
        }
    }

    fn leaf(&mut self, piece: Piece<'_, 'a>) -> Result<GlobalId> {
        let (specifiers, slot, stage, types) = (
            piece.specifiers,
            self.slot,
            self.interface.stage,
            &mut self.cx.types,
        );
        if !types.innermost(piece.ty).is_numeric() {
            let message = format!(
                "a `{}` cannot be an {} of a stage",
                types.name(piece.ty),
                slot.side()
            );
            return Err(
                Diagnostic::error(Code::InvalidSemantic, piece.span, message)
                    .help("declare it as a global")
                    .into(),
            );
        }
        let Some((written, used, span)) = &mut self.inherited else {
            let example = if slot.point == Points::PIXEL_OUTPUT {
                "SV_Target"
            } else {
                "TEXCOORD0"
            };
            let message = format!("the {} `{}` has no semantic", slot.side(), piece.name);
            let error = Diagnostic::error(Code::MissingSemantic, piece.span, message);
            return Err(error
                .help(format!("say what it is after a colon, as in `: {example}`"))
                .into());
        };
        let (count, (semantic, first)) = (
            rows(types, piece.ty, specifiers.majorness),
            semantics::split_index(written),
        );
        let is_legacy =
            self.linker.options.backward_compatible && self.linker.options.target == Target::Dxil;
        let semantic = semantics::modern_name(semantic, slot.point)
            .filter(|_| is_legacy)
            .unwrap_or(semantic);
        let (index, span) = (first.saturating_add(*used), *span);
        let name = if *used == 0 {
            written.clone()
        } else {
            format!("{semantic}{index}")
        };
        *used += count;
        let (mut ty, mut indices) = (
            piece.ty,
            (0..count)
                .map(|row| index.saturating_add(row))
                .collect::<Vec<_>>(),
        );
        for &(length, stride) in self.arrays.iter().rev() {
            let element = |at: u32| {
                indices
                    .iter()
                    .map(move |index| index.saturating_add(at * stride))
            };
            (ty, indices) = (
                types.array(ty, Some(length)),
                (0..length).flat_map(element).collect(),
            );
        }
        let last = indices[indices.len() - 1];
        let system = semantics::system_value(semantic);
        let is_constant = !matches!(
            system,
            Some(SystemValue::DomainLocation | SystemValue::PrimitiveId | SystemValue::ViewId)
        ) && slot
            .point
            .intersects(Points::PATCH_OUTPUT | Points::DOMAIN_INPUT);
        let varying = Varying {
            semantic: semantic.into(),
            index,
            indices: if last - index + 1 > indices.len() as u32 {
                indices
            } else {
                Vec::new()
            },
            rate: if is_constant { Rate::Patch } else { slot.rate },
            stream: slot.stream,
            system,
            interpolation: interpolation(specifiers.modifiers),
            norm: norm(specifiers.modifiers),
            majorness: specifiers.majorness,
            precise: specifiers.modifiers.contains(Modifiers::PRECISE),
            location: specifiers.attributes.integer(Attribute::Location),
            blend_index: specifiers.attributes.integer(Attribute::Index),
            builtin: specifiers.attributes.text(Attribute::Builtin),
        };

        check_interpolation(
            types.innermost(ty),
            &varying,
            slot,
            self.linker.options.target,
            piece.span,
        )?;
        let ty = checked_type(
            types,
            self.linker.options,
            &varying,
            (ty, last),
            (stage, slot),
            span,
        )?;
        let ty = slot.count.map_or(ty, |count| types.array(ty, Some(count)));
        let kind = if slot.is_output {
            GlobalKind::Output(varying.clone())
        } else {
            GlobalKind::Input(varying.clone())
        };
        let global = self.claim(
            Global {
                name,
                ty,
                kind,
                span,
            },
            &varying,
            last,
        )?;
        inline_spirv::decorate(self.cx, global, specifiers.attributes);
        Ok(global)
    }

    /// Adds the varying, unless its semantic is taken. Then it is the earlier one, if the two may be one.
    fn claim(&mut self, global: Global, varying: &Varying, last: u32) -> Result<GlobalId> {
        let (interface, slot) = (&mut *self.interface, self.slot);
        let signature = (
            slot.is_output,
            Some(varying.rate).filter(|&rate| rate > Rate::Vertex),
            slot.stream,
        );
        let key = |index| (signature, varying.semantic.to_ascii_uppercase(), index);
        let runs: Vec<(u32, u32)> = match self.linker.options.target {
            // Vulkan goes by location, so there only the same first index is a clash.
            Target::Spirv => vec![(varying.index, varying.index.saturating_add(1))],
            Target::Dxil if varying.indices.is_empty() => {
                vec![(varying.index, last.saturating_add(1))]
            }
            Target::Dxil => varying
                .indices
                .iter()
                .map(|&index| (index, index.saturating_add(1)))
                .collect(),
        };
        let clash = runs.iter().find_map(|&(start, end)| {
            interface
                .taken
                .range(key(0)..key(end))
                .next_back()
                .filter(|(_, taken)| taken.0 > start)
                .map(|(_, taken)| taken.1)
        });
        let error = |rule: &str| {
            Diagnostic::error(
                Code::InvalidSemantic,
                global.span,
                format!("the semantic `{}` {rule}", global.name),
            )
        };
        let may_repeat = Points::SYSTEM_ONLY.contains(slot.point)
            || interface.is_shared && slot.rate == Rate::Vertex;
        match clash.map(|other| (other, &self.cx.globals[other])) {
            Some((other, earlier)) if may_repeat && earlier.ty == global.ty => Ok(other),
            Some((_, earlier)) => {
                let rule = if may_repeat {
                    "has two types"
                } else {
                    "is used twice"
                };
                Err(error(rule).related(earlier.span, "first used here").into())
            }
            None if interface.is_shared && slot.point == Points::HULL_OUTPUT => {
                Err(error("is not among the hull shader's outputs").into())
            }
            None => {
                let id = self.cx.globals.push(global);
                interface
                    .taken
                    .extend(runs.into_iter().map(|(start, end)| (key(start), (end, id))));
                if slot.is_output {
                    &mut interface.outputs
                } else {
                    &mut interface.inputs
                }
                .push(id);
                Ok(id)
            }
        }
    }
}

/// Refuses a keyword that asks to interpolate what cannot be. DXIL's signatures have their own rule for integers.
fn check_interpolation(
    element: Ty,
    varying: &Varying,
    slot: Slot,
    target: Target,
    span: Span,
) -> Result<()> {
    let what = match target {
        _ if matches!(varying.interpolation, None | Some(Interpolation::Flat)) => return Ok(()),
        Target::Dxil if slot.point == Points::MESH_PRIMITIVE => "belongs to a whole primitive",
        Target::Spirv if slot.point == Points::PIXEL_INPUT && !element.element().is_float() => {
            "is an integer"
        }
        _ => return Ok(()),
    };
    let message = format!(
        "`{}` {what}, so it cannot be interpolated",
        varying.semantic
    );
    Err(Diagnostic::error(Code::InvalidSemantic, span, message).into())
}

/// The type of the varying's global, if this stage has such a varying. `last` is its highest semantic index.
fn checked_type(
    types: &Types,
    options: &Options,
    varying: &Varying,
    (ty, last): (Ty, u32),
    (stage, slot): (Stage, Slot),
    span: Span,
) -> Result<Ty> {
    let error = |rule: String| {
        Diagnostic::error(
            Code::InvalidSemantic,
            span,
            format!("`{}` {rule}", varying.semantic),
        )
    };
    let misplaced = || error(format!("cannot be {}", slot.description(stage)));
    let (is_given, is_dxil) = (
        Points::SYSTEM_ONLY.contains(slot.point),
        options.target == Target::Dxil,
    );
    if varying.blend_index.is_some() && slot.point != Points::PIXEL_OUTPUT {
        return Err(error(
            "cannot have `[[vk::index]]`, which is for a pixel shader's outputs".into(),
        )
        .into());
    }
    let system = match varying.system {
        _ if varying.builtin.is_some() => return Ok(ty),
        Some(SystemValue::Barycentrics) if varying.interpolation == Some(Interpolation::Flat) => {
            return Err(error("cannot be `nointerpolation`".into()).into());
        }
        Some(system) if semantics::rule(system).ordinary.contains(slot.point) => return Ok(ty),
        Some(system) => system,
        None if varying
            .semantic
            .get(..3)
            .is_some_and(|prefix| prefix.eq_ignore_ascii_case("SV_")) =>
        {
            let names = SystemValue::ALL.iter().map(|system| system.name());
            return Err(error("is not a system value".into())
                .did_you_mean(span, &varying.semantic, names)
                .into());
        }
        None if is_given => return Err(misplaced().into()),
        None if slot.point == Points::PIXEL_OUTPUT && is_dxil => {
            return Err(misplaced()
                .suggest("a colour goes to `SV_Target`", span, "SV_Target")
                .into());
        }
        None => return Ok(ty),
    };
    let (rule, element) = (semantics::rule(system), types.innermost(ty));
    let is_list = rule.last_index > 0 && system != SystemValue::Barycentrics;
    let suits = match system {
        SystemValue::Target => true,
        SystemValue::Position if is_dxil && element.lanes() != 4 => false,
        SystemValue::Position if !is_dxil && slot.point == Points::VERTEX_OUTPUT => {
            let scalar = element.element();
            element.is_vector()
                && element.lanes() == 4
                && scalar.is_float()
                && ![Scalar::F16, Scalar::F64].contains(&scalar)
        }
        SystemValue::InnerCoverage if !is_dxil => element == Ty::UINT,
        _ if rule.ty.element().is_float() => element.element().is_float(),
        _ => {
            is_given && !element.is_matrix()
                || !is_given && (!is_dxil || !element.element().is_float())
        }
    };
    if !rule.points.contains(slot.point) {
        Err(misplaced().into())
    } else if is_dxil && options.profile.model < rule.model {
        Err(error(format!("needs shader model {}", rule.model)).into())
    } else if last > rule.last_index {
        Err(error(format!("has no index above {}", rule.last_index)).into())
    } else if !suits || !is_list && (element != ty || element.lanes() > rule.ty.lanes()) {
        Err(error(format!(
            "is a `{}`, not a `{}`",
            types.name(rule.ty),
            types.name(ty)
        ))
        .into())
    } else {
        Ok(if is_given { rule.ty } else { ty })
    }
}
