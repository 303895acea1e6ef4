//! The signatures of an entry point: their elements, where each lies, and which are used.

mod layout;
mod packing;
mod semantics;

use rustc_hash::{FxHashMap, FxHashSet};

pub use semantics::{Side, facts};

use self::packing::ROWS;
use self::semantics::{Form, Role};
use super::llvm::{Kind, Module, Value};
use super::ops::Op;
use crate::base::{Code, Diagnostic, Result, Span};
use crate::ir::{GlobalId, Interpolation, Sampling, SystemValue};
use crate::types::{Norm, Scalar};

const LONGEST_SEMANTIC: usize = 64;
/// How many a geometry shader can have.
pub const STREAMS: u8 = 4;

/// How the code reaches an input or an output.
#[derive(Clone, Copy, Debug)]
pub enum Port {
    Op(Op),
    Zero,
    Element {
        side: Side,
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
    /// The semantic index of each row.
    pub indices: Vec<u32>,
    /// `None` where it is packed as plain data.
    pub system: Option<SystemValue>,
    pub scalar: Scalar,
    /// As in DXC, `snorm` or `unorm` makes an element of no known format, which by default is not interpolated.
    pub norm: Option<Norm>,
    /// `None` on a side that is not interpolated.
    pub interpolation: Option<Interpolation>,
    pub columns: u8,
    pub stream: u8,
    /// Its first row and column.
    pub start: Option<(u32, u8)>,
    /// A bit for each column that the code reads or writes, and for each that it indexes at run time.
    pub used: u8,
    pub indexed: u8,
    role: Role,
    /// The validator wants every column of it written.
    is_required: bool,
    span: Span,
}

impl Element {
    pub fn rows(&self) -> u32 {
        self.indices.len() as u32
    }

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
        matches!(
            self.system,
            Some(SystemValue::Depth | SystemValue::DepthGreaterEqual | SystemValue::DepthLessEqual)
        )
    }

    fn error(&self, fault: &str) -> Box<Diagnostic> {
        Diagnostic::error(
            Code::DxilSignature,
            self.span,
            format!("`{}` {fault}", self.name),
        )
        .into()
    }

    fn check(&self) -> Result<()> {
        let (facts, float) = (facts(self.system), self.scalar.is_float());

        let fault = match facts.form {
            _ if self.name.len() > LONGEST_SEMANTIC => {
                format!("is longer than {LONGEST_SEMANTIC} characters")
            }
            _ if self.scalar.bits() == 64 => "cannot have a 64-bit type".into(),
            _ if self.indices.len() > ROWS => {
                format!("takes more than the {ROWS} rows of a signature")
            }
            _ if !self.indices.is_sorted() => format!("cannot have an index above {}", u32::MAX),
            Form::Floats(0) if !float => "must have a floating-point type".into(),
            Form::Floats(1) if !float || self.columns != 1 => "must be a `float`".into(),
            Form::Floats(lanes @ 2..) if !float || self.columns != lanes => {
                format!("must be a `float{lanes}`")
            }
            Form::Floats(2..) if self.interpolation == Some(Interpolation::Flat) => {
                "cannot be `nointerpolation`".into()
            }
            Form::Count if float || self.columns != 1 => "must be a `uint`".into(),
            Form::Flag if self.scalar != Scalar::Bool || self.columns != 1 => {
                "must be a `bool`".into()
            }
            _ if self.role == Role::Factor && self.indices[0] > 0 => "must start at index 0".into(),
            _ if !float && self.interpolation_code() > 1 => {
                "is an integer, so it cannot be interpolated".into()
            }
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
        self.elements
            .iter()
            .find(|element| element.system == Some(system))
    }

    /// One more than the last component that is taken in a stream, counting four for each row.
    pub fn scalars(&self, stream: u8) -> u32 {
        let end = |element: &Element| {
            element.start.map(|(row, column)| {
                (row + element.rows() - 1) * 4 + u32::from(column + element.columns)
            })
        };
        self.elements
            .iter()
            .filter(|element| element.stream == stream)
            .filter_map(end)
            .max()
            .unwrap_or(0)
    }

    pub fn rows(&self, stream: u8) -> u32 {
        self.scalars(stream).div_ceil(4)
    }

    /// Whether a pixel shader with these inputs runs once for each sample.
    pub fn is_per_sample(&self) -> bool {
        self.elements.iter().any(|element| {
            element.interpolation_code() >= 6 || element.system == Some(SystemValue::SampleIndex)
        })
    }

    fn check_overlaps(&self) -> Result<()> {
        let mut taken = FxHashSet::default();
        for element in &self.elements {
            let name = element.name.to_ascii_uppercase();
            if let Some(index) = element
                .indices
                .iter()
                .find(|&&index| !taken.insert((name.clone(), index, element.stream)))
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
    sides: [Signature; 3],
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
    pub writes: bool,
    pub element: usize,
    /// `None` when it is chosen at run time.
    pub row: Option<u32>,
    pub column: u8,
}

impl Access {
    pub fn of(module: &Module, instruction: Value) -> Option<Access> {
        let Kind::Call(op, _) = module[instruction].kind else {
            return None;
        };
        let (side, writes) = match op {
            Op::LoadInput
            | Op::EvalCentroid
            | Op::EvalSampleIndex
            | Op::EvalSnapped
            | Op::AttributeAtVertex => (Side::Input, false),
            Op::LoadOutputControlPoint => (Side::Output, false),
            Op::StoreOutput | Op::StoreVertexOutput => (Side::Output, true),
            Op::LoadPatchConstant => (Side::Patch, false),
            Op::StorePatchConstant | Op::StorePrimitiveOutput => (Side::Patch, true),
            _ => return None,
        };
        let [element, row, column] =
            [1, 2, 3].map(|position| module.bits(module.operands(instruction)[position]));
        Some(Access {
            side,
            writes,
            element: element? as usize,
            row: row.map(|row| row as u32),
            column: column? as u8,
        })
    }
}

impl Signatures {
    pub fn element(&self, access: &Access) -> &Element {
        &self[access.side].elements[access.element]
    }

    pub fn port(&self, global: GlobalId) -> Port {
        self.ports[&global]
    }

    fn check_pixel_rules(&self) -> Result<()> {
        let (inputs, mut depths) = (
            &self[Side::Input],
            self[Side::Output]
                .elements
                .iter()
                .filter(|each| each.is_depth()),
        );
        let bounded = depths
            .next()
            .is_some_and(|depth| depth.system != Some(SystemValue::Depth));
        if let Some(second) = depths.next() {
            return Err(second.error("is a second depth output"));
        }
        let at_center = |position: &&Element| {
            position.interpolation == Some(Interpolation::NoPerspective(Sampling::Center))
        };
        if let Some(position) = inputs
            .find(SystemValue::Position)
            .filter(at_center)
            .filter(|_| bounded && !inputs.is_per_sample())
        {
            return Err(position
                .error("must be `centroid` or `sample` in a shader that writes a bounded depth"));
        }
        let weights = inputs
            .elements
            .iter()
            .filter(|element| element.system == Some(SystemValue::Barycentrics));
        let corrected = |element: &Element| {
            matches!(element.interpolation, Some(Interpolation::Perspective(_)))
        };
        match weights.collect::<Vec<_>>()[..] {
            [first, second] if corrected(first) == corrected(second) => {
                Err(second.error("can come twice only if exactly one is `noperspective`"))
            }
            _ => Ok(()),
        }
    }

    /// Notes what the live code reads and writes. A system value must be written whole.
    pub fn note_uses(&mut self, module: &Module, code: impl Iterator<Item = Value>) -> Result<()> {
        for access in code.filter_map(|instruction| Access::of(module, instruction)) {
            let element = &mut self.sides[access.side as usize].elements[access.element];
            element.used |= u8::from(access.writes || access.side != Side::Output) << access.column;
            element.indexed |= u8::from(access.row.is_none()) << access.column;
        }
        let mut elements = self.sides.iter().flat_map(|signature| &signature.elements);
        match elements.find(|each| each.is_required && each.in_row(each.used) != each.mask()) {
            Some(element) => Err(element.error("is not written in full")),
            None => Ok(()),
        }
    }
}
