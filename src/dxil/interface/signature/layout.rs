//! Makes an entry point's signatures from its inputs and outputs.

use super::element::SignatureElement;
use super::packing::{self, MAX_ROWS, PackClass, PackElement};
use super::semantics::{
    self, SemanticInterpretation, SemanticType, SigPoint, SignatureKind, semantic_info,
};
use super::{MAX_STREAMS, Signature, Signatures, VaryingLocation};
use crate::base::{Code, Diagnostic, Result, Span};
use crate::dxil::shader_kind;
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
    point: SigPoint,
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
            point: SigPoint::of(stage, is_output, varying.rate),
        }
    }

    fn signature_kind(&self) -> SignatureKind {
        match self.point {
            SigPoint::PatchConstant | SigPoint::MeshPrimitive => SignatureKind::PatchConstOrPrim,
            _ if self.is_output => SignatureKind::Output,
            _ => SignatureKind::Input,
        }
    }

    fn interpretation(&self) -> Result<SemanticInterpretation> {
        let name = &self.varying.semantic;
        let place = match self.point {
            SigPoint::PatchConstant => "a patch constant",
            SigPoint::MeshVertex => "in a vertex",
            SigPoint::MeshPrimitive => "in a primitive",
            _ if self.is_output => "an output",
            SigPoint::InterStage => "in an input vertex",
            _ => "an input",
        };
        semantics::interpretation(self.varying.system, self.point).ok_or_else(|| {
            let message = format!(
                "`{name}` cannot be {place} of {}",
                shader_kind::description(self.stage)
            );
            Diagnostic::error(Code::DxilSignature, self.global.span, message).into()
        })
    }

    fn element(&self, cx: &Context, interpretation: SemanticInterpretation) -> SignatureElement {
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
            varying
                .system
                .filter(|_| interpretation != SemanticInterpretation::Arbitrary),
        );
        let (mut scalar, (rows, columns)) = (numeric.element(), numeric.shape().grid());
        let columns = if numeric.is_matrix() && varying.majorness == Majorness::Column {
            rows
        } else {
            columns
        };
        if semantic_info(system).allowed_type == SemanticType::Uint && !scalar.is_float() {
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
                SigPoint::VertexInput
                | SigPoint::PixelOutput
                | SigPoint::PatchConstant
                | SigPoint::Invocation(_),
            ) => None,
            (_, SigPoint::MeshPrimitive) => Some(Interpolation::Flat),
            (Interpolation::Perspective(at), _) if system == Some(SystemValue::Position) => {
                Some(Interpolation::NoPerspective(at))
            }
            (written, _) => Some(written),
        };
        // One row too many is enough to refuse it for.
        let rows =
            (cx.types.contents(ty).leaves / u64::from(columns)).min(MAX_ROWS as u64 + 1) as u32;
        let counted = || {
            (0..rows)
                .map(|row| varying.index.wrapping_add(row))
                .collect()
        };
        let is_checked = self.is_output
            && (self.stage == Stage::Hull)
                == (self.signature_kind() == SignatureKind::PatchConstOrPrim);
        SignatureElement {
            name: system
                .map_or(varying.semantic.as_str(), |system| system.name())
                .into(),
            semantic_indices: if varying.indices.is_empty() {
                counted()
            } else {
                varying.indices.clone()
            },
            system_value: system,
            scalar,
            norm,
            interpolation,
            columns,
            stream: varying.stream,
            start: None,
            usage_mask: 0,
            dynamic_index_mask: 0,
            interpretation,
            is_required: is_checked
                && !matches!(
                    interpretation,
                    SemanticInterpretation::Arbitrary | SemanticInterpretation::Target
                ),
            span: global.span,
        }
    }
}

impl SignatureElement {
    /// Of one that is to be packed.
    fn shape(&self) -> Option<PackElement> {
        let class = match self.interpretation {
            SemanticInterpretation::Arbitrary => PackClass::Arbitrary,
            SemanticInterpretation::SystemValue => PackClass::SystemValue,
            SemanticInterpretation::TessFactor => PackClass::TessFactor,
            SemanticInterpretation::ClipCull => PackClass::ClipCull,
            SemanticInterpretation::SystemGenerated => PackClass::SystemGenerated,
            _ => return None,
        };
        let format = (self.interpolation_mode(), self.scalar.bits());
        Some(PackElement {
            class,
            rows: self.semantic_indices.len(),
            columns: self.columns.into(),
            format,
        })
    }
}

/// The input assembler gives each element rows of its own.
fn one_below_another(shapes: &[PackElement]) -> Vec<Option<packing::StartPosition>> {
    let mut end = 0;
    let place = |shape: &PackElement| {
        end += shape.rows;
        (end <= MAX_ROWS).then_some((end - shape.rows, 0))
    };
    shapes.iter().map(place).collect()
}

type Packing = fn(&[PackElement]) -> Vec<Option<packing::StartPosition>>;

impl Signature {
    fn add(&mut self, signature_kind: SignatureKind, element: SignatureElement) -> VaryingLocation {
        let (index, rows, interpretation) = (
            self.elements.len() as u32,
            element.rows(),
            element.interpretation,
        );
        if interpretation == SemanticInterpretation::Target {
            let target = |&index: &u32| SignatureElement {
                semantic_indices: vec![index],
                start: Some((index, 0)),
                ..element.clone()
            };
            self.elements
                .extend(element.semantic_indices.iter().map(target));
            return VaryingLocation::Targets {
                first: index,
                count: rows,
            };
        }
        self.elements.push(element);
        if let SemanticInterpretation::Shadow(op) = interpretation {
            VaryingLocation::Op(op)
        } else {
            VaryingLocation::Element {
                signature_kind,
                index,
                rows,
            }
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
            let problem = match element.interpretation {
                SemanticInterpretation::ClipCull => {
                    "does not fit in the two rows that clip and cull distances share"
                }
                _ => "does not fit in the 32 rows of a signature",
            };
            let (row, column) = place.ok_or_else(|| element.error(problem))?;
            element.start = Some((row as u32, column as u8));
        }
        Ok(())
    }

    /// Direct3D may pass `SV_ViewID` to a pixel shader as one more element.
    fn check_room_for_view(&self, span: Span, packing: Packing) -> Result<()> {
        let view = PackElement {
            class: PackClass::SystemGenerated,
            rows: 1,
            columns: 1,
            format: (1, 32),
        };
        let shapes: Vec<PackElement> = self
            .elements
            .iter()
            .filter_map(SignatureElement::shape)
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
    /// Builds and packs the signatures of an entry point, and checks Direct3D's rules for them.
    pub fn of(cx: &Context, entry: &EntryPoint, options: &Options) -> Result<Signatures> {
        let (mut signatures, mut view) = (Signatures::default(), None);
        for &id in entry.inputs.iter().chain(&entry.outputs) {
            let declared = Declared::new(&cx.globals[id], entry.stage);
            let location = match declared.interpretation()? {
                SemanticInterpretation::NotInSignature(op) => VaryingLocation::Op(op),
                SemanticInterpretation::Zero => VaryingLocation::Zero,
                interpretation => {
                    let element = declared.element(cx, interpretation);
                    element.check()?;
                    signatures.by_kind[declared.signature_kind() as usize]
                        .add(declared.signature_kind(), element)
                }
            };
            signatures.locations.insert(id, location);
            if (declared.varying.system, declared.point)
                == (Some(SystemValue::ViewId), SigPoint::PixelInput)
            {
                view = Some(declared.global.span);
            }
        }
        let packing = if options.pack_optimised {
            packing::pack_optimised
        } else {
            packing::pack_prefix_stable
        };
        for (signature_kind, signature) in
            SignatureKind::ALL.into_iter().zip(&mut signatures.by_kind)
        {
            let packing = if (entry.stage, signature_kind) == (Stage::Vertex, SignatureKind::Input)
            {
                one_below_another
            } else {
                packing
            };
            (0..MAX_STREAMS).try_for_each(|stream| signature.pack(stream, packing))?;
            signature.check_overlaps()?;
        }
        view.into_iter().try_for_each(|span| {
            signatures[SignatureKind::Input].check_room_for_view(span, packing)
        })?;
        signatures.check_pixel_rules()?;
        Ok(signatures)
    }
}
