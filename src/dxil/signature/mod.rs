//! The input and output signatures of an entry point: their elements, where each lies, and which are used.

mod packing;
mod semantics;

use rustc_hash::{FxHashMap, FxHashSet};

pub use semantics::{Side, facts};

use self::packing::{Packer, ROWS, Rank, Shape};
use self::semantics::{Form, Role};
use super::llvm::{Kind, Module, Value};
use super::ops::Op;
use crate::base::{Code, Diagnostic, Result, Span};
use crate::ir::{Context, EntryPoint, Global, GlobalId, GlobalKind, Interpolation, Sampling, SystemValue, Varying};
use crate::target::{Majorness, ShaderModel, Stage};
use crate::types::Scalar;

const LONGEST_SEMANTIC: usize = 64;

/// How the code reaches an input or an output.
#[derive(Clone, Copy, Debug)]
pub enum Port {
    Op(Op),
    Element {
        index: u32,
        rows: u32,
    },
    /// An array of render targets has an element for each.
    Targets {
        first: u32,
        count: u32,
    },
}

#[derive(Clone, Debug)]
pub struct Element {
    pub name: String,
    /// The semantic index of its first row.
    pub index: u32,
    /// `None` where it is packed as plain data.
    pub system: Option<SystemValue>,
    pub scalar: Scalar,
    /// `None` on a side that is not interpolated.
    pub interpolation: Option<Interpolation>,
    pub rows: u32,
    pub columns: u8,
    /// Its first row and column.
    pub start: Option<(u32, u8)>,
    /// A bit for each column that the code reads or writes, and for each that it indexes at run time.
    pub used: u8,
    pub indexed: u8,
    span: Span,
}

impl Element {
    pub fn interpolation_code(&self) -> u8 {
        let sampled = |sampling, center, centroid, sample| match sampling {
            Sampling::Center => center,
            Sampling::Centroid => centroid,
            Sampling::Sample => sample,
        };
        match self.interpolation {
            None => 0,
            Some(Interpolation::Flat) => 1,
            Some(Interpolation::Perspective(sampling)) => sampled(sampling, 2, 3, 6),
            Some(Interpolation::NoPerspective(sampling)) => sampled(sampling, 4, 5, 7),
        }
    }

    /// Moves a mask of its columns to where they lie in the row.
    pub fn in_row(&self, columns: u8) -> u8 {
        columns << self.start.map_or(0, |(_, column)| column)
    }

    pub fn mask(&self) -> u8 {
        self.in_row((1 << self.columns) - 1)
    }

    pub fn is_depth(&self) -> bool {
        matches!(self.system, Some(SystemValue::Depth | SystemValue::DepthGreaterEqual | SystemValue::DepthLessEqual))
    }

    fn error(&self, fault: &str) -> Box<Diagnostic> {
        Diagnostic::error(Code::DxilSignature, self.span, format!("`{}` {fault}", self.name)).into()
    }

    fn check(&self) -> Result<()> {
        let (facts, float) = (facts(self.system), self.scalar.is_float());
        let last_index = self.index.checked_add(self.rows.saturating_sub(1));
        let fault = match facts.form {
            _ if self.name.len() > LONGEST_SEMANTIC => format!("is longer than {LONGEST_SEMANTIC} characters"),
            _ if self.scalar.bits() == 64 => "cannot have a 64-bit type".into(),
            _ if self.rows as usize > ROWS => format!("takes more than the {ROWS} rows of a signature"),
            _ if last_index.is_none_or(|last| last > facts.highest_index) => {
                format!("cannot have an index above {}", facts.highest_index)
            }
            Form::Floats(0) if !float => "must have a floating-point type".into(),
            Form::Floats(1) if !float || self.columns != 1 => "must be a `float`".into(),
            Form::Floats(lanes @ 2..) if !float || self.columns != lanes => format!("must be a `float{lanes}`"),
            Form::Floats(2..) if self.interpolation == Some(Interpolation::Flat) => {
                "cannot be `nointerpolation`".into()
            }
            Form::Count if float || self.columns != 1 => "must be a `uint`".into(),
            _ if !float && self.interpolation_code() > 1 => "is an integer, so it cannot be interpolated".into(),
            _ => return Ok(()),
        };
        Err(self.error(&fault))
    }
}

#[derive(Clone, Debug, Default)]
pub struct Signature {
    pub elements: Vec<Element>,
}

impl Signature {
    pub fn find(&self, system: SystemValue) -> Option<&Element> {
        self.elements.iter().find(|element| element.system == Some(system))
    }

    /// One more than the last component that is taken, counting four for each row.
    pub fn scalars(&self) -> u32 {
        let end = |element: &Element| {
            element.start.map(|(row, column)| (row + element.rows - 1) * 4 + u32::from(column + element.columns))
        };
        self.elements.iter().filter_map(end).max().unwrap_or(0)
    }

    pub fn rows(&self) -> u32 {
        self.scalars().div_ceil(4)
    }

    /// Whether a pixel shader with these inputs runs once for each sample.
    pub fn is_per_sample(&self) -> bool {
        self.elements
            .iter()
            .any(|element| element.interpolation_code() >= 6 || element.system == Some(SystemValue::SampleIndex))
    }

    fn check_overlaps(&self) -> Result<()> {
        let mut taken = FxHashSet::default();
        for element in &self.elements {
            let name = element.name.to_ascii_uppercase();
            if let Some(index) =
                (element.index..).take(element.rows as usize).find(|&index| !taken.insert((name.clone(), index)))
            {
                return Err(element.error(&format!("has the index {index} twice")));
            }
        }
        Ok(())
    }
}

#[derive(Debug, Default)]
pub struct Signatures {
    /// By [`Side`].
    sides: [Signature; 2],
    ports: FxHashMap<GlobalId, Port>,
}

impl std::ops::Index<Side> for Signatures {
    type Output = Signature;

    fn index(&self, side: Side) -> &Signature {
        &self.sides[side as usize]
    }
}

/// An op's access to a signature.
pub struct Access {
    pub side: Side,
    pub element: usize,
    /// `None` when it is chosen at run time.
    pub row: Option<u32>,
    pub column: u8,
}

impl Access {
    pub fn of(module: &Module, instruction: Value) -> Option<Access> {
        let side = match module[instruction].kind {
            Kind::Call(
                Op::LoadInput | Op::EvalCentroid | Op::EvalSampleIndex | Op::EvalSnapped | Op::AttributeAtVertex,
                _,
            ) => Side::Input,
            Kind::Call(Op::StoreOutput, _) => Side::Output,
            _ => return None,
        };
        let [element, row, column] = [1, 2, 3].map(|position| module.bits(module.operands(instruction)[position]));
        Some(Access { side, element: element? as usize, row: row.map(|row| row as u32), column: column? as u8 })
    }
}

/// One signature, as its elements are added.
struct Layout<'a> {
    cx: &'a Context,
    stage: Stage,
    side: Side,
    model: ShaderModel,
    signature: Signature,
    packer: Packer,
}

impl Layout<'_> {
    fn add(&mut self, global: &Global) -> Result<Port> {
        let (GlobalKind::Input(varying) | GlobalKind::Output(varying)) = &global.kind else {
            unreachable!("an entry point lists only inputs and outputs")
        };
        let role = self.role(varying, global.span)?;
        if let Role::Absent(op) = role {
            return Ok(Port::Op(op));
        }
        let mut element = self.element(global, varying, role);
        element.check()?;
        let (index, rows) = (self.signature.elements.len() as u32, element.rows);
        if role == Role::Target {
            let targets = (element.index..).take(rows as usize);
            self.signature.elements.extend(targets.map(|index| Element {
                index,
                rows: 1,
                start: Some((index, 0)),
                ..element.clone()
            }));
            return Ok(Port::Targets { first: index, count: rows });
        }
        if !matches!(role, Role::Unpacked | Role::Shadow(_)) {
            let fault = match role {
                Role::Distance => "does not fit in the two rows that clip and cull distances share",
                _ => "does not fit in the 32 rows of a signature",
            };
            element.start = Some(self.place(&element, role).ok_or_else(|| element.error(fault))?);
        }
        self.signature.elements.push(element);
        Ok(if let Role::Shadow(op) = role { Port::Op(op) } else { Port::Element { index, rows } })
    }

    fn role(&self, varying: &Varying, span: Span) -> Result<Role> {
        let (name, side) = (&varying.semantic, ["input", "output"][self.side as usize]);
        let message = match semantics::role(varying.system, self.stage, self.side) {
            Some((role, minor)) if minor <= self.model.0 => return Ok(role),
            Some((_, minor)) => format!("`{name}` needs shader model 6.{minor} or later"),
            None => format!("`{name}` cannot be an {side} of a {} shader", self.stage.name()),
        };
        Err(Diagnostic::error(Code::DxilSignature, span, message).into())
    }

    fn element(&self, global: &Global, varying: &Varying, role: Role) -> Element {
        let (numeric, system) =
            (self.cx.types.innermost(global.ty), varying.system.filter(|_| role != Role::Arbitrary));
        let (mut scalar, (rows, columns)) = (numeric.element(), numeric.shape().grid());
        let columns = if numeric.is_matrix() && varying.majorness == Majorness::Column { rows } else { columns };
        if facts(system).form == Form::Count && !scalar.is_float() {
            scalar = scalar.integer(false);
        }
        let natural =
            if scalar.is_float() { Interpolation::Perspective(Sampling::Center) } else { Interpolation::Flat };
        let interpolation = match (varying.interpolation.unwrap_or(natural), self.stage, self.side) {
            (_, Stage::Vertex, Side::Input) | (_, Stage::Pixel, Side::Output) => None,
            (Interpolation::Perspective(at), ..) if system == Some(SystemValue::Position) => {
                Some(Interpolation::NoPerspective(at))
            }
            (written, ..) => Some(written),
        };
        Element {
            name: system.map_or(varying.semantic.as_str(), |system| system.name()).into(),
            index: varying.index,
            system,
            scalar,
            interpolation,
            rows: (self.cx.types.contents(global.ty).leaves / u64::from(columns)) as u32,
            columns,
            start: None,
            used: 0,
            indexed: 0,
            span: global.span,
        }
    }

    /// Direct3D may pass `SV_ViewID` to a pixel shader as one more element.
    fn check_room_for_view(&mut self, globals: &[GlobalId]) -> Result<()> {
        let is_view =
            |global: &&Global| matches!(&global.kind, GlobalKind::Input(it) if it.system == Some(SystemValue::ViewId));
        let view = globals.iter().map(|&id| &self.cx.globals[id]).find(is_view).filter(|_| self.stage == Stage::Pixel);
        let shape = Shape { rank: Rank::Generated, rows: 1, columns: 1, format: (1, 32), is_distance: false };
        match view.filter(|_| self.packer.pack(shape).is_none()) {
            Some(view) => {
                Err(Diagnostic::error(Code::DxilSignature, view.span, "the other inputs leave no room for `SV_ViewID`")
                    .into())
            }
            None => Ok(()),
        }
    }

    /// The input assembler gives each element rows of its own.
    fn place(&mut self, element: &Element, role: Role) -> Option<(u32, u8)> {
        if (self.stage, self.side) == (Stage::Vertex, Side::Input) {
            let row = self.signature.rows();
            return ((row + element.rows) as usize <= ROWS).then_some((row, 0));
        }
        let rank = match role {
            Role::Arbitrary => Rank::Arbitrary,
            Role::Generated => Rank::Generated,
            _ => Rank::System,
        };
        let (rows, columns, format) =
            (element.rows as usize, element.columns.into(), (element.interpolation_code(), element.scalar.bits()));
        let (row, column) =
            self.packer.pack(Shape { rank, rows, columns, format, is_distance: role == Role::Distance })?;
        Some((row as u32, column as u8))
    }
}

impl Signatures {
    pub fn of(cx: &Context, entry: &EntryPoint, model: ShaderModel) -> Result<Signatures> {
        let mut signatures = Signatures::default();
        for (side, globals) in [(Side::Input, &entry.inputs), (Side::Output, &entry.outputs)] {
            let mut layout = Layout {
                cx,
                stage: entry.stage,
                side,
                model,
                signature: Signature::default(),
                packer: Packer::default(),
            };
            for &id in globals {
                signatures.ports.insert(id, layout.add(&cx.globals[id])?);
            }
            layout.signature.check_overlaps()?;
            layout.check_room_for_view(globals)?;
            signatures.sides[side as usize] = layout.signature;
        }
        signatures.check_pixel_rules()?;
        Ok(signatures)
    }

    pub fn port(&self, global: GlobalId) -> Port {
        self.ports[&global]
    }

    fn check_pixel_rules(&self) -> Result<()> {
        let (inputs, mut depths) =
            (&self[Side::Input], self[Side::Output].elements.iter().filter(|each| each.is_depth()));
        let bounded = depths.next().is_some_and(|depth| depth.system != Some(SystemValue::Depth));
        if let Some(second) = depths.next() {
            return Err(second.error("is a second depth output"));
        }
        let at_center =
            |position: &&Element| position.interpolation == Some(Interpolation::NoPerspective(Sampling::Center));
        if let Some(position) =
            inputs.find(SystemValue::Position).filter(at_center).filter(|_| bounded && !inputs.is_per_sample())
        {
            return Err(position.error("must be `centroid` or `sample` in a shader that writes a bounded depth"));
        }
        let weights = inputs.elements.iter().filter(|element| element.system == Some(SystemValue::Barycentrics));
        let corrected = |element: &Element| matches!(element.interpolation, Some(Interpolation::Perspective(_)));
        match weights.collect::<Vec<_>>()[..] {
            [first, second] if corrected(first) == corrected(second) => {
                Err(second.error("can come twice only if exactly one is `noperspective`"))
            }
            _ => Ok(()),
        }
    }

    /// Notes what the live code reads and writes. A system value must be written whole.
    pub fn note_uses(&mut self, module: &Module) -> Result<()> {
        for access in module.instructions().filter_map(|instruction| Access::of(module, instruction)) {
            let element = &mut self.sides[access.side as usize].elements[access.element];
            element.used |= 1 << access.column;
            element.indexed |= u8::from(access.row.is_none()) << access.column;
        }
        let required = |element: &&Element| !matches!(element.system, None | Some(SystemValue::Target));
        match self[Side::Output].elements.iter().filter(required).find(|each| each.in_row(each.used) != each.mask()) {
            Some(element) => Err(element.error("is not written in full")),
            None => Ok(()),
        }
    }
}
