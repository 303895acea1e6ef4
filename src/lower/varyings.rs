//! A stage's inputs and outputs: takes structs apart until each piece has one semantic, and checks that it may pass.

use std::collections::BTreeMap;

use super::cast::{build, cast};
use super::linker::Linker;
use crate::base::{Code, Diagnostic, Result, Span, limits};
use crate::builtins::attributes::Attribute;
use crate::builtins::semantics;
use crate::ir::{Builder, Flags, Global, GlobalId, GlobalKind, Interpolation, Sampling, SystemValue, Value, Varying};
use crate::sema::tree::Port;
use crate::syntax::ast::Modifiers;
use crate::target::{Majorness, Stage, Stages, Target};
use crate::types::{Shape, Ty, TyKind, Types};

const INTERPOLATION: Modifiers = Modifiers::LINEAR
    .union(Modifiers::CENTROID)
    .union(Modifiers::NOINTERPOLATION)
    .union(Modifiers::NOPERSPECTIVE)
    .union(Modifiers::SAMPLE)
    .union(Modifiers::CENTER);

pub struct Interface<'l, 'p, 'a> {
    pub linker: &'l mut Linker<'p, 'a>,
    stage: Stage,
    /// The inputs, then the outputs.
    sides: [Side; 2],
    /// A semantic on a struct numbers all that is in it. This is the next piece's, while one is in force.
    inherited: Option<(String, u32, Span)>,
    /// So does `[[vk::location]]`.
    location: Option<u32>,
}

#[derive(Default)]
struct Side {
    globals: Vec<GlobalId>,
    /// By upper-case name and first index: the end of the indices, and who has them.
    taken: BTreeMap<(String, u32), (u32, GlobalId)>,
}

/// A parameter, a result or a part of one.
#[derive(Clone, Copy)]
struct Piece<'n, 'a> {
    ty: Ty,
    port: Port<'a>,
    name: &'n str,
    span: Span,
    is_output: bool,
}

/// How many semantic indices a numeric type or an array of them takes.
fn rows(types: &Types, ty: Ty, majorness: Majorness) -> u32 {
    match types.kind(ty) {
        TyKind::Array(element, length) => length.unwrap_or(1).saturating_mul(rows(types, element, majorness)),
        TyKind::Numeric(_, Shape::Matrix(rows, columns)) => {
            if majorness == Majorness::Row { rows } else { columns }.into()
        }
        _ => 1,
    }
}

fn interpolation(modifiers: Modifiers) -> Option<Interpolation> {
    let samplings = [(Modifiers::SAMPLE, Sampling::Sample), (Modifiers::CENTROID, Sampling::Centroid)];
    let sampling =
        samplings.into_iter().find(|&(keyword, _)| modifiers.contains(keyword)).map_or(Sampling::Center, |row| row.1);
    match modifiers {
        _ if modifiers.contains(Modifiers::NOINTERPOLATION) => Some(Interpolation::Flat),
        _ if modifiers.contains(Modifiers::NOPERSPECTIVE) => Some(Interpolation::NoPerspective(sampling)),
        _ => modifiers.intersects(INTERPOLATION).then_some(Interpolation::Perspective(sampling)),
    }
}

impl<'l, 'p, 'a> Interface<'l, 'p, 'a> {
    pub fn new(linker: &'l mut Linker<'p, 'a>, stage: Stage) -> Self {
        Interface { linker, stage, sides: Default::default(), inherited: None, location: None }
    }

    /// The inputs and the outputs.
    pub fn finish(self) -> (Vec<GlobalId>, Vec<GlobalId>) {
        self.sides.map(|side| side.globals).into()
    }

    pub fn read(&mut self, b: &mut Builder, ty: Ty, port: Port<'a>, name: &str, span: Span) -> Value {
        self.pass(b, Piece { ty, port, name, span, is_output: false }, None)
    }

    pub fn write(&mut self, b: &mut Builder, value: Value, port: Port<'a>, name: &str, span: Span) {
        self.pass(b, Piece { ty: b.ty(value), port, name, span, is_output: true }, Some(value));
    }

    /// Stores `output`, or without one loads the piece.
    fn pass(&mut self, b: &mut Builder, piece: Piece<'_, 'a>, output: Option<Value>) -> Value {
        let starts_numbering = self.inherited.is_none() && piece.port.semantic.is_some();
        if let Some(semantic) = piece.port.semantic.filter(|_| starts_numbering) {
            self.inherited = Some((self.linker.symbols[semantic.name].into(), 0, semantic.span));
        }
        let location = piece.port.attributes.integer(Attribute::Location).filter(|_| self.location.is_none());
        self.location = self.location.or(location);
        let passed = match b.cx.types.contents(piece.ty) {
            contents if !limits::VARYINGS.allows(contents.leaves) => Err(limits::VARYINGS.exceeded(piece.span).into()),
            contents if contents.leaves == 0 => Ok(b.cx.constants.zero(piece.ty)),
            _ if b.cx.types.as_struct(b.cx.types.innermost(piece.ty)).is_some() => {
                Ok(self.pass_parts(b, piece, output))
            }
            _ => self.pass_whole(b, piece, output),
        };
        self.inherited.take_if(|_| starts_numbering);
        self.location.take_if(|_| location.is_some());
        passed.unwrap_or_else(|error| {
            self.linker.diagnostics.push(*error);
            b.cx.constants.undefined(piece.ty)
        })
    }

    fn pass_parts(&mut self, b: &mut Builder, whole: Piece<'_, 'a>, output: Option<Value>) -> Value {
        let record = b.cx.types.as_struct(whole.ty);
        build(b, whole.ty, |b, index, ty| {
            let field = record.map(|id| {
                (b.cx.types[id].fields[index as usize].clone(), self.linker.program.field_ports[id][index as usize])
            });
            let part = match &field {
                Some((field, port)) => {
                    // A field's own interpolation wins over its struct's.
                    let inherited = if port.modifiers.intersects(INTERPOLATION) {
                        Modifiers::PRECISE
                    } else {
                        INTERPOLATION | Modifiers::PRECISE
                    };
                    let port = Port { modifiers: port.modifiers | whole.port.modifiers & inherited, ..*port };
                    Piece { ty, port, name: &field.name, span: field.span, ..whole }
                }
                None => Piece { ty, ..whole },
            };
            let output = output.map(|value| b.extract(value, index));
            self.pass(b, part, output)
        })
    }

    fn pass_whole(&mut self, b: &mut Builder, piece: Piece<'_, 'a>, output: Option<Value>) -> Result<Value> {
        b.loc = piece.span.into();
        let global = self.declare(b, piece)?;
        let Some(value) = output else {
            let loaded = b.load(&[global.into()]);
            return Ok(cast(b, loaded, piece.ty));
        };
        b.flags.set(Flags::PRECISE, piece.port.modifiers.contains(Modifiers::PRECISE));
        b.store(value, &[global.into()]);
        b.flags.remove(Flags::PRECISE);
        Ok(value)
    }

    fn declare(&mut self, b: &mut Builder, piece: Piece<'_, 'a>) -> Result<GlobalId> {
        let (port, side) = (piece.port, if piece.is_output { "output" } else { "input" });
        if !b.cx.types.innermost(piece.ty).is_numeric() {
            let message = format!("a `{}` cannot be an {side} of a stage", b.cx.types.name(piece.ty));
            return Err(Diagnostic::error(Code::InvalidSemantic, piece.span, message)
                .help("declare it as a global")
                .into());
        }
        let Some((written, used, span)) = &mut self.inherited else {
            let example = if piece.is_output && self.stage == Stage::Pixel { "SV_Target" } else { "TEXCOORD0" };
            let error = Diagnostic::error(
                Code::MissingSemantic,
                piece.span,
                format!("the {side} `{}` has no semantic", piece.name),
            );
            return Err(error.help(format!("say what it is after a colon, as in `: {example}`")).into());
        };
        let (count, (semantic, first)) = (rows(&b.cx.types, piece.ty, port.majorness), semantics::split_index(written));
        let (index, span) = (first.saturating_add(*used), *span);
        let name = if *used == 0 { written.clone() } else { format!("{semantic}{index}") };
        *used += count;
        let varying = Varying {
            semantic: semantic.into(),
            index,
            system: semantics::system_value(semantic),
            interpolation: interpolation(port.modifiers),
            majorness: port.majorness,
            precise: port.modifiers.contains(Modifiers::PRECISE),
            location: self.location,
            blend_index: port.attributes.integer(Attribute::Index),
            builtin: port.attributes.text(Attribute::Builtin),
            ..Varying::default()
        };
        self.location = self.location.map(|location| location + count);
        let ty = self.checked_type(&b.cx.types, &varying, piece, span)?;
        // Vulkan goes by location, so there only the same first index is a clash.
        let end = index.saturating_add(if self.linker.options.target == Target::Dxil { count } else { 1 });
        let (key, side) = (varying.semantic.to_ascii_uppercase(), &mut self.sides[usize::from(piece.is_output)]);
        let before = side.taken.range((key.clone(), 0)..(key.clone(), end)).next_back();
        if let Some((_, &(_, other))) = before.filter(|(_, taken)| taken.0 > index) {
            let error = Diagnostic::error(Code::InvalidSemantic, span, format!("the semantic `{name}` is used twice"));
            return if self.stage == Stage::Compute {
                Ok(other)
            } else {
                Err(error.related(b.cx.globals[other].span, "first used here").into())
            };
        }
        let kind = if piece.is_output { GlobalKind::Output(varying) } else { GlobalKind::Input(varying) };
        let global = b.cx.globals.push(Global { name, ty, kind, span });
        side.taken.insert((key, index), (end, global));
        side.globals.push(global);
        Ok(global)
    }

    /// The type of the varying's global, if this stage has such a varying.
    fn checked_type(&self, types: &Types, varying: &Varying, piece: Piece, span: Span) -> Result<Ty> {
        let (options, stage) = (self.linker.options, Stages::from_bits_retain(1 << self.stage as u16));
        let error =
            |rule: String| Diagnostic::error(Code::InvalidSemantic, span, format!("`{}` {rule}", varying.semantic));
        let misplaced = || {
            error(format!(
                "cannot be an {} of a {} shader",
                if piece.is_output { "output" } else { "input" },
                self.stage.name()
            ))
        };
        let system = match varying.system {
            _ if varying.builtin.is_some() => return Ok(piece.ty),
            Some(system) if semantics::is_ordinary(system, stage, piece.is_output) => return Ok(piece.ty),
            Some(system) => system,
            None if varying.semantic.get(..3).is_some_and(|prefix| prefix.eq_ignore_ascii_case("SV_")) => {
                let names = SystemValue::ALL.iter().map(|system| system.name());
                return Err(error("is not a system value of this stage".into())
                    .did_you_mean(span, &varying.semantic, names)
                    .into());
            }
            None if self.stage == Stage::Compute => return Err(misplaced().into()),
            None if self.stage == Stage::Pixel && piece.is_output && options.target == Target::Dxil => {
                return Err(misplaced().suggest("a colour goes to `SV_Target`", span, "SV_Target").into());
            }
            None => return Ok(piece.ty),
        };
        let (rule, element) = (semantics::rule(system), types.innermost(piece.ty));
        let is_list = matches!(system, SystemValue::Target | SystemValue::ClipDistance | SystemValue::CullDistance);
        let suits = match system {
            SystemValue::Target => true,
            SystemValue::Position if options.target == Target::Dxil && element.lanes() != 4 => false,
            _ if rule.ty.element().is_float() => element.element().is_float(),
            _ => self.stage == Stage::Compute || options.target == Target::Spirv || !element.element().is_float(),
        };
        if !if piece.is_output { rule.outputs } else { rule.inputs }.has(self.stage) {
            Err(misplaced().into())
        } else if options.target == Target::Dxil && options.profile.model < rule.model {
            Err(error(format!("needs shader model {}", rule.model)).into())
        } else if varying.index.saturating_add(rows(types, piece.ty, varying.majorness) - 1) > rule.last_index {
            Err(error(format!("has no index above {}", rule.last_index)).into())
        } else if !suits || !is_list && (element != piece.ty || element.lanes() > rule.ty.lanes()) {
            Err(error(format!("is a `{}`, not a `{}`", types.name(rule.ty), types.name(piece.ty))).into())
        } else {
            Ok(if self.stage == Stage::Compute { rule.ty } else { piece.ty })
        }
    }
}
