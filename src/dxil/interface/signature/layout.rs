//! Makes an entry point's signatures from its inputs and outputs.
//!
//! Lowering has split the entry point's parameters into *varyings*: global variables that have one
//! semantic each. For a pixel shader:
//!
//! ```text
//! float4 position : SV_Position      input element 0, in row 0
//! float2 uv[2]    : TEXCOORD0        input element 1, in rows 1 and 2
//! uint coverage   : SV_Coverage      no element, because `dx.op.coverage` reads it
//! ```
//!
//! 1. Look up how each varying's semantic is interpreted at its place in the pipeline.
//! 2. If the varying belongs in a signature, make its element and check that.
//! 3. Pack the elements of each stream into rows.
//! 4. Check the rules that concern several elements.

use super::element::{InterpolationMode, SignatureElement};
use super::packing::{self, MAX_ROWS, PackClass, PackElement, RowFormat, StartPosition};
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
use crate::types::Ty;

/// One of the packing algorithms. It returns each element's position, if there is room for it.
type Packer = fn(&[PackElement]) -> Vec<Option<StartPosition>>;

impl Signatures {
    /// Builds and packs the signatures of an entry point, and checks Direct3D's rules for them.
    pub fn of(cx: &Context, entry: &EntryPoint, options: &Options) -> Result<Signatures> {
        let mut signatures = Signatures::default();
        let mut pixel_view_id = None;
        for &id in entry.inputs.iter().chain(&entry.outputs) {
            let variable = StageVariable::new(&cx.globals[id], entry.stage);
            let location = signatures.add_variable(cx, &variable)?;
            signatures.locations.insert(id, location);

            if variable.varying.system == Some(SystemValue::ViewId)
                && variable.point == SigPoint::PixelInput
            {
                pixel_view_id = Some(variable.global.span);
            }
        }

        let packer: Packer = if options.pack_optimised {
            packing::pack_optimised
        } else {
            packing::pack_prefix_stable
        };
        for kind in SignatureKind::ALL {
            let signature = &mut signatures.by_kind[kind as usize];
            if entry.stage == Stage::Vertex && kind == SignatureKind::Input {
                signature.pack(packing::pack_vertex_inputs)?;
            } else {
                signature.pack(packer)?;
            }
            signature.check_duplicate_semantics()?;
        }

        if let Some(span) = pixel_view_id {
            signatures[SignatureKind::Input].check_room_for_view_id(span, packer)?;
        }
        signatures.check_pixel_rules()?;
        Ok(signatures)
    }

    /// Adds the elements that a variable needs, if any, and returns where the code finds its value.
    fn add_variable(&mut self, cx: &Context, variable: &StageVariable) -> Result<VaryingLocation> {
        let interpretation = variable.interpretation()?;
        match interpretation {
            SemanticInterpretation::NotInSignature(op) => return Ok(VaryingLocation::Op(op)),
            SemanticInterpretation::Zero => return Ok(VaryingLocation::Zero),
            _ => {}
        }
        let element = variable.to_element(cx, interpretation);
        element.check()?;

        let signature_kind = variable.signature_kind();
        let signature = &mut self.by_kind[signature_kind as usize];
        let index = signature.elements.len() as u32;
        let rows = element.rows();
        match interpretation {
            SemanticInterpretation::Target => {
                signature.add_render_targets(&element);
                Ok(VaryingLocation::Targets {
                    first: index,
                    count: rows,
                })
            }
            // The signature lists such a value, but the code reads it with an op.
            SemanticInterpretation::Shadow(op) => {
                signature.elements.push(element);
                Ok(VaryingLocation::Op(op))
            }
            _ => {
                signature.elements.push(element);
                Ok(VaryingLocation::Element {
                    signature_kind,
                    index,
                    rows,
                })
            }
        }
    }
}

/// An input or an output variable of an entry point, with its place in the pipeline.
struct StageVariable<'a> {
    global: &'a Global,
    varying: &'a Varying,
    stage: Stage,
    is_output: bool,
    point: SigPoint,
}

impl<'a> StageVariable<'a> {
    fn new(global: &'a Global, stage: Stage) -> StageVariable<'a> {
        let (varying, is_output) = match &global.kind {
            GlobalKind::Input(varying) => (varying, false),
            GlobalKind::Output(varying) => (varying, true),
            _ => unreachable!("an entry point lists only inputs and outputs"),
        };
        StageVariable {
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

    /// Returns how the variable appears in its signature, or an error if its semantic is not
    /// allowed here.
    fn interpretation(&self) -> Result<SemanticInterpretation> {
        if let Some(interpretation) = semantics::interpretation(self.varying.system, self.point) {
            return Ok(interpretation);
        }
        let role = match self.point {
            SigPoint::PatchConstant => "a patch constant",
            SigPoint::MeshVertex => "in a vertex",
            SigPoint::MeshPrimitive => "in a primitive",
            _ if self.is_output => "an output",
            SigPoint::InterStage => "in an input vertex",
            _ => "an input",
        };
        let message = format!(
            "`{}` cannot be {role} of {}",
            self.varying.semantic,
            shader_kind::description(self.stage)
        );
        Err(Diagnostic::error(Code::DxilSignature, self.global.span, message).into())
    }

    /// Makes the variable's element, which is not packed yet.
    fn to_element(&self, cx: &Context, interpretation: SemanticInterpretation) -> SignatureElement {
        let varying = self.varying;
        let system_value = match interpretation {
            SemanticInterpretation::Arbitrary => None,
            _ => varying.system,
        };
        // A system value gets its standard spelling, and loses any `snorm` or `unorm`.
        let (name, norm) = match system_value {
            Some(system_value) => (system_value.name(), None),
            None => (varying.semantic.as_str(), varying.norm),
        };

        // The rate says what the varying has one value for. If that is each vertex or primitive,
        // the outermost array is not part of the element.
        let ty = match varying.rate {
            Rate::Vertex | Rate::Primitive => cx.types.part(self.global.ty, 0),
            Rate::Single | Rate::Patch => self.global.ty,
        };
        let numeric = cx.types.innermost(ty);
        let columns = self.column_count(numeric);
        let rows = cx.types.contents(ty).leaves / u64::from(columns);

        // A `uint` system value may be declared as an `int` or a `bool`.
        let mut scalar = numeric.element();
        if semantic_info(system_value).allowed_type == SemanticType::Uint && !scalar.is_float() {
            let is_signed = false;
            scalar = scalar.integer(is_signed);
        }
        let default_interpolation = if scalar.is_float() && norm.is_none() {
            Interpolation::Perspective(Sampling::Center)
        } else {
            Interpolation::Flat
        };

        SignatureElement {
            name: name.into(),
            semantic_indices: self.semantic_indices(rows),
            system_value,
            scalar,
            norm,
            interpolation: self.interpolation(system_value, default_interpolation),
            columns,
            stream: varying.stream,
            start: None,
            usage_mask: 0,
            dynamic_index_mask: 0,
            interpretation,
            must_be_fully_written: self.must_be_fully_written(interpretation),
            span: self.global.span,
        }
    }

    /// Returns how many components of a signature row a scalar, a vector or a matrix takes. A
    /// column-major matrix puts each of its columns into one row.
    fn column_count(&self, numeric: Ty) -> u8 {
        let (rows, columns) = numeric.shape().grid();
        if numeric.is_matrix() && self.varying.majorness == Majorness::Column {
            rows as u8
        } else {
            columns as u8
        }
    }

    /// Returns the semantic index of each of the element's rows.
    fn semantic_indices(&self, rows: u64) -> Vec<u32> {
        // A field of an array of structs lists its indices, because they do not simply count up.
        if !self.varying.indices.is_empty() {
            return self.varying.indices.clone();
        }
        // One row too many is enough for the element to be refused, however long the array is. An
        // index that wraps round is refused too, by `SignatureElement::check`.
        let rows = rows.min(MAX_ROWS as u64 + 1) as u32;
        (0..rows)
            .map(|row| self.varying.index.wrapping_add(row))
            .collect()
    }

    /// Returns the element's interpolation. `default` applies if the source has no modifier.
    fn interpolation(
        &self,
        system_value: Option<SystemValue>,
        default: Interpolation,
    ) -> Option<Interpolation> {
        match self.point {
            SigPoint::VertexInput
            | SigPoint::PixelOutput
            | SigPoint::PatchConstant
            | SigPoint::Invocation(_) => None,
            SigPoint::MeshPrimitive => Some(Interpolation::Flat),
            _ => match self.varying.interpolation.unwrap_or(default) {
                // `SV_Position` never has perspective correction.
                Interpolation::Perspective(sampling)
                    if system_value == Some(SystemValue::Position) =>
                {
                    Some(Interpolation::NoPerspective(sampling))
                }
                interpolation => Some(interpolation),
            },
        }
    }

    /// Whether the validator wants every column to be written. It checks the system values, other
    /// than render targets, among a hull shader's patch constants and any other stage's outputs.
    fn must_be_fully_written(&self, interpretation: SemanticInterpretation) -> bool {
        let checked_signature = match self.stage {
            Stage::Hull => SignatureKind::PatchConstOrPrim,
            _ => SignatureKind::Output,
        };
        let is_exempt = matches!(
            interpretation,
            SemanticInterpretation::Arbitrary | SemanticInterpretation::Target
        );
        self.is_output && self.signature_kind() == checked_signature && !is_exempt
    }
}

impl Signature {
    /// Adds an element for each row of `targets`, in the row that its semantic index names.
    fn add_render_targets(&mut self, targets: &SignatureElement) {
        for &index in &targets.semantic_indices {
            self.elements.push(SignatureElement {
                semantic_indices: vec![index],
                start: Some((index, 0)),
                ..targets.clone()
            });
        }
    }

    /// Gives a position to each element that needs packing. Each stream has rows of its own.
    fn pack(&mut self, packer: Packer) -> Result<()> {
        for stream in 0..MAX_STREAMS {
            let mut elements = Vec::new();
            let mut shapes = Vec::new();
            for element in &mut self.elements {
                if element.stream == stream
                    && let Some(shape) = shape_to_pack(element)
                {
                    elements.push(element);
                    shapes.push(shape);
                }
            }
            if shapes.is_empty() {
                continue;
            }

            for (element, position) in elements.into_iter().zip(packer(&shapes)) {
                let Some(position) = position else {
                    return Err(no_room_error(element));
                };
                element.start = Some((position.row as u32, position.column as u8));
            }
        }
        Ok(())
    }

    /// Checks that a pixel shader's inputs leave room for `SV_ViewID`, which Direct3D may pass as
    /// one more element.
    fn check_room_for_view_id(&self, span: Span, packer: Packer) -> Result<()> {
        let mut shapes: Vec<PackElement> = self.elements.iter().filter_map(shape_to_pack).collect();
        shapes.push(PackElement {
            class: PackClass::SystemGenerated,
            rows: 1,
            columns: 1,
            format: RowFormat {
                interpolation: InterpolationMode::Constant,
                bits: 32,
            },
        });

        if packer(&shapes).contains(&None) {
            let message = "the other inputs leave no room for `SV_ViewID`";
            return Err(Diagnostic::error(Code::DxilSignature, span, message).into());
        }
        Ok(())
    }
}

/// Describes an element to the packer, or returns `None` if the packer does not place the element.
fn shape_to_pack(element: &SignatureElement) -> Option<PackElement> {
    let class = match element.interpretation {
        SemanticInterpretation::Arbitrary => PackClass::Arbitrary,
        SemanticInterpretation::SystemValue => PackClass::SystemValue,
        SemanticInterpretation::TessFactor => PackClass::TessFactor,
        SemanticInterpretation::ClipCull => PackClass::ClipCull,
        SemanticInterpretation::SystemGenerated => PackClass::SystemGenerated,
        _ => return None,
    };
    Some(PackElement {
        class,
        rows: element.semantic_indices.len(),
        columns: element.columns.into(),
        format: RowFormat {
            interpolation: element.interpolation_mode(),
            bits: element.scalar.bits(),
        },
    })
}

fn no_room_error(element: &SignatureElement) -> Box<Diagnostic> {
    if element.interpretation == SemanticInterpretation::ClipCull {
        element.error("does not fit in the two rows that clip and cull distances share")
    } else {
        element.error("does not fit in the 32 rows of a signature")
    }
}
