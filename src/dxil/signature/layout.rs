//! Makes an entry point's signatures from its inputs and outputs.

use super::packing::{self, Class, ROWS, Shape};
use super::semantics::{self, Form, Point, Role};
use super::{Element, Port, STREAMS, Side, Signature, Signatures, facts};
use crate::base::{Code, Diagnostic, Result, Span};
use crate::dxil::kind;
use crate::ir::{
    Context, EntryPoint, Global, GlobalKind, Interpolation, Rate, Sampling, SystemValue, Varying,
};
use crate::target::{Majorness, Options, Stage};

/// An input or an output at its place in the pipeline.
struct Declared<'a> {
    global: &'a Global,
    varying: &'a Varying,
    stage: Stage,
    is_output: bool,
    point: Point,
}

impl<'a> Declared<'a> {
    fn new(global: &'a Global, stage: Stage) -> Declared<'a> {
        let (varying, is_output) = match &global.kind {
            GlobalKind::Input(varying) => (varying, false),
            GlobalKind::Output(varying) => (varying, true),
            _ => unreachable!("an entry point lists only inputs and outputs"),
        };
        Declared {
            global,
            varying,
            stage,
            is_output,
            point: Point::of(stage, is_output, varying.rate),
        }
    }

    fn side(&self) -> Side {
        match self.point {
            Point::PatchConstant | Point::MeshPrimitive => Side::Patch,
            _ if self.is_output => Side::Output,
            _ => Side::Input,
        }
    }

    fn role(&self) -> Result<Role> {
        let name = &self.varying.semantic;
        let place = match self.point {
            Point::PatchConstant => "a patch constant",
            Point::MeshVertex => "in a vertex",
            Point::MeshPrimitive => "in a primitive",
            _ if self.is_output => "an output",
            Point::Between => "in an input vertex",
            _ => "an input",
        };
        semantics::role(self.varying.system, self.point).ok_or_else(|| {
            let message = format!(
                "`{name}` cannot be {place} of {}",
                kind::described(self.stage)
            );
            Diagnostic::error(Code::DxilSignature, self.global.span, message).into()
        })
    }

    fn element(&self, cx: &Context, role: Role) -> Element {
        let Declared {
            global,
            varying,
            point,
            ..
        } = *self;
        let ty = if matches!(varying.rate, Rate::Vertex | Rate::Primitive) {
            cx.types.part(global.ty, 0)
        } else {
            global.ty
        };
        let (numeric, system) = (
            cx.types.innermost(ty),
            varying.system.filter(|_| role != Role::Arbitrary),
        );
        let (mut scalar, (rows, columns)) = (numeric.element(), numeric.shape().grid());
        let columns = if numeric.is_matrix() && varying.majorness == Majorness::Column {
            rows
        } else {
            columns
        };
        if facts(system).form == Form::Count && !scalar.is_float() {
            scalar = scalar.integer(false);
        }
        let norm = varying.norm.filter(|_| system.is_none());
        let natural = if scalar.is_float() && norm.is_none() {
            Interpolation::Perspective(Sampling::Center)
        } else {
            Interpolation::Flat
        };
        let interpolation = match (varying.interpolation.unwrap_or(natural), point) {
            (
                _,
                Point::VertexInput
                | Point::PixelOutput
                | Point::PatchConstant
                | Point::Invocation(_),
            ) => None,
            (_, Point::MeshPrimitive) => Some(Interpolation::Flat),
            (Interpolation::Perspective(at), _) if system == Some(SystemValue::Position) => {
                Some(Interpolation::NoPerspective(at))
            }
            (written, _) => Some(written),
        };
        // One row too many is enough to refuse it for.
        let rows = (cx.types.contents(ty).leaves / u64::from(columns)).min(ROWS as u64 + 1) as u32;
        let counted = || {
            (0..rows)
                .map(|row| varying.index.wrapping_add(row))
                .collect()
        };
        let is_checked =
            self.is_output && (self.stage == Stage::Hull) == (self.side() == Side::Patch);
        Element {
            name: system
                .map_or(varying.semantic.as_str(), |system| system.name())
                .into(),
            indices: if varying.indices.is_empty() {
                counted()
            } else {
                varying.indices.clone()
            },
            system,
            scalar,
            norm,
            interpolation,
            columns,
            stream: varying.stream,
            start: None,
            used: 0,
            indexed: 0,
            role,
            is_required: is_checked && !matches!(role, Role::Arbitrary | Role::Target),
            span: global.span,
        }
    }
}

impl Element {
    /// Of one that is to be packed.
    fn shape(&self) -> Option<Shape> {
        let class = match self.role {
            Role::Arbitrary => Class::Arbitrary,
            Role::System => Class::System,
            Role::Factor => Class::Factor,
            Role::Distance => Class::Distance,
            Role::Generated => Class::Generated,
            _ => return None,
        };
        let format = (self.interpolation_code(), self.scalar.bits());
        Some(Shape {
            class,
            rows: self.indices.len(),
            columns: self.columns.into(),
            format,
        })
    }
}

/// The input assembler gives each element rows of its own.
fn one_below_another(shapes: &[Shape]) -> Vec<Option<packing::Place>> {
    let mut end = 0;
    let place = |shape: &Shape| {
        end += shape.rows;
        (end <= ROWS).then_some((end - shape.rows, 0))
    };
    shapes.iter().map(place).collect()
}

type Packing = fn(&[Shape]) -> Vec<Option<packing::Place>>;

impl Signature {
    fn add(&mut self, side: Side, element: Element) -> Port {
        let (index, rows, role) = (self.elements.len() as u32, element.rows(), element.role);
        if role == Role::Target {
            let target = |&index: &u32| Element {
                indices: vec![index],
                start: Some((index, 0)),
                ..element.clone()
            };
            self.elements.extend(element.indices.iter().map(target));
            return Port::Targets {
                first: index,
                count: rows,
            };
        }
        self.elements.push(element);
        if let Role::Shadow(op) = role {
            Port::Op(op)
        } else {
            Port::Element { side, index, rows }
        }
    }

    fn pack(&mut self, stream: u8, packing: Packing) -> Result<()> {
        let own = self
            .elements
            .iter_mut()
            .filter(|element| element.stream == stream);
        let (shapes, elements): (Vec<_>, Vec<_>) = own
            .filter_map(|element| Some((element.shape()?, element)))
            .unzip();
        if shapes.is_empty() {
            return Ok(());
        }
        for (element, place) in elements.into_iter().zip(packing(&shapes)) {
            let fault = match element.role {
                Role::Distance => "does not fit in the two rows that clip and cull distances share",
                _ => "does not fit in the 32 rows of a signature",
            };
            let (row, column) = place.ok_or_else(|| element.error(fault))?;
            element.start = Some((row as u32, column as u8));
        }
        Ok(())
    }

    /// Direct3D may pass `SV_ViewID` to a pixel shader as one more element.
    fn check_room_for_view(&self, span: Span, packing: Packing) -> Result<()> {
        let view = Shape {
            class: Class::Generated,
            rows: 1,
            columns: 1,
            format: (1, 32),
        };
        let shapes: Vec<Shape> = self
            .elements
            .iter()
            .filter_map(Element::shape)
            .chain([view])
            .collect();
        match packing(&shapes).contains(&None) {
            true => Err(Diagnostic::error(
                Code::DxilSignature,
                span,
                "the other inputs leave no room for `SV_ViewID`",
            )
            .into()),
            false => Ok(()),
        }
    }
}

impl Signatures {
    pub fn of(cx: &Context, entry: &EntryPoint, options: &Options) -> Result<Signatures> {
        let (mut signatures, mut view) = (Signatures::default(), None);
        for &id in entry.inputs.iter().chain(&entry.outputs) {
            let declared = Declared::new(&cx.globals[id], entry.stage);
            let port = match declared.role()? {
                Role::Absent(op) => Port::Op(op),
                Role::Zero => Port::Zero,
                role => {
                    let element = declared.element(cx, role);
                    element.check()?;
                    signatures.sides[declared.side() as usize].add(declared.side(), element)
                }
            };
            signatures.ports.insert(id, port);
            if (declared.varying.system, declared.point)
                == (Some(SystemValue::ViewId), Point::PixelInput)
            {
                view = Some(declared.global.span);
            }
        }
        let packing = if options.pack_optimised {
            packing::optimised
        } else {
            packing::prefix_stable
        };
        for (side, signature) in Side::ALL.into_iter().zip(&mut signatures.sides) {
            let packing = if (entry.stage, side) == (Stage::Vertex, Side::Input) {
                one_below_another
            } else {
                packing
            };
            (0..STREAMS).try_for_each(|stream| signature.pack(stream, packing))?;
            signature.check_overlaps()?;
        }
        view.into_iter()
            .try_for_each(|span| signatures[Side::Input].check_room_for_view(span, packing))?;
        signatures.check_pixel_rules()?;
        Ok(signatures)
    }
}
