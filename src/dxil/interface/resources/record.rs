//! What Direct3D is told about one resource, and the rules that the resource must keep.
//!
//! A [`ResourceRecord`] starts with what the resource's type says. Binding then adds how the code
//! uses the resource, and its registers. The metadata, the container and the ops that create
//! handles are all written from the finished record.

use crate::base::{Code, Diagnostic, Requirement, Result, Span};
use crate::dxil::abi::TypeConverter;
use crate::dxil::interface::component_type::component_type;
use crate::dxil::llvm::types::Type;
use crate::dxil::llvm::{Module, Value};
use crate::ir::availability::REORDER;
use crate::ir::{Context, GlobalId};
use crate::rootsig::{Binding, BindingShape};
use crate::target::{RegisterClass, ShaderModel, Stage};
use crate::types::{
    Access, Coherence, Dimension, LayoutRule, Resource, ResourceKind, Scalar, Ty, Types,
};

/// The size of the largest constant buffer, which has 4,096 registers of 16 bytes.
const MAX_CONSTANT_BUFFER_BYTES: u32 = 65536;

/// The size of the largest element of a structured buffer.
const MAX_STRIDE_BYTES: u32 = 2048;

/// The size of the largest element of a texture or a typed buffer.
const MAX_TEXEL_BYTES: u32 = 16;

/// The first shader model in which a multisampled texture can be writable.
const WRITABLE_MSAA_MODEL: ShaderModel = ShaderModel(7);

/// The space or register of a library's resource that the linker is to choose.
pub const UNBOUND: u32 = u32::MAX;

/// One resource or array of resources, with all that the metadata and the container say about it.
#[derive(Debug)]
pub struct ResourceRecord {
    /// The resource's variable, or `None` for a resource taken from a descriptor heap.
    pub global: Option<GlobalId>,
    pub name: String,
    pub span: Span,
    pub resource: Resource,
    pub coherence: Coherence,
    /// How many registers the resource takes. `None` is unbounded.
    pub range_size: Option<u32>,
    pub is_array: bool,
    /// The size in bytes of a constant buffer, of a structured buffer's element, or of a texel.
    pub size_or_stride: u32,

    /// Whether the live code uses the resource.
    pub(super) used: bool,
    /// What the live code adds to the buffer's hidden counter, if it uses the counter.
    pub counter_step: Option<i64>,
    pub has_64bit_atomics: bool,

    /// The range ID: the resource's position among the bound resources of its class.
    pub id: u32,
    pub space: u32,
    /// The first register of the range.
    pub register: u32,
    /// The global variable that stands for the resource in a library.
    pub symbol: Option<Value>,
}

impl ResourceRecord {
    /// Makes the record of a resource of type `ty` that is not used or bound yet.
    pub(super) fn new(types: &Types, ty: Ty, coherence: Coherence, span: Span) -> ResourceRecord {
        let resource = types
            .as_resource(types.innermost(ty))
            .expect("a resource's type");
        let rule = if resource.holds_constants() {
            LayoutRule::Registers
        } else {
            LayoutRule::Packed
        };
        ResourceRecord {
            global: None,
            name: types.name(ty),
            span,
            resource,
            coherence: if resource.is_writable() {
                coherence
            } else {
                Coherence::Plain
            },
            range_size: types.flat_length(ty),
            is_array: types.innermost(ty) != ty,
            symbol: None,
            size_or_stride: types
                .layout(resource.element, resource.majorness, rule)
                .size,
            used: false,
            counter_step: None,
            has_64bit_atomics: false,
            id: 0,
            space: 0,
            register: 0,
        }
    }

    /// Returns the class of register that the resource is bound to.
    pub fn class(&self) -> RegisterClass {
        self.resource.register_class()
    }

    /// Returns the last register of the range, or `u32::MAX` if the range is unbounded.
    pub fn last_register(&self) -> u32 {
        match self.range_size {
            // The sum wraps round for an array whose register is still `UNBOUND`.
            Some(count) => self.register.wrapping_add(count.saturating_sub(1)),
            None => u32::MAX,
        }
    }

    /// Whether the resource is taken from `ResourceDescriptorHeap` or `SamplerDescriptorHeap`.
    pub fn is_from_heap(&self) -> bool {
        self.global.is_none()
    }

    /// Whether the resource is a multisampled texture, or an array texture of that kind.
    pub fn is_multisampled(&self) -> bool {
        self.resource
            .dimension()
            .is_some_and(Dimension::is_multisampled)
    }

    /// Whether the live code uses the buffer's hidden counter.
    pub fn has_counter(&self) -> bool {
        self.counter_step.is_some()
    }

    /// Whether the resource is a rasterizer-ordered view (ROV).
    pub fn is_rasterizer_ordered(&self) -> bool {
        self.resource.access == Access::RasterOrdered
    }

    /// Returns the number of the resource's shape in DXIL's `ResourceKind`.
    pub fn dxil_kind(&self) -> u32 {
        match self.resource.kind {
            ResourceKind::Image(Dimension::D1) => 1,
            ResourceKind::Image(Dimension::D2) | ResourceKind::SubpassInput => 2,
            ResourceKind::Image(Dimension::D2Ms) | ResourceKind::SubpassInputMs => 3,
            ResourceKind::Image(Dimension::D3) => 4,
            ResourceKind::Image(Dimension::Cube) => 5,
            ResourceKind::Image(Dimension::D1Array) => 6,
            ResourceKind::Image(Dimension::D2Array) => 7,
            ResourceKind::Image(Dimension::D2MsArray) => 8,
            ResourceKind::Image(Dimension::CubeArray) => 9,
            ResourceKind::Image(Dimension::Buffer) => 10,
            ResourceKind::ByteAddress => 11,
            ResourceKind::Structured | ResourceKind::Append | ResourceKind::Consume => 12,
            ResourceKind::ConstantBuffer => 13,
            ResourceKind::Sampler | ResourceKind::ComparisonSampler => 14,
            ResourceKind::TextureBuffer => 15,
            ResourceKind::AccelerationStructure => 16,
            ResourceKind::Feedback(dimension) if dimension.is_array() => 18,
            ResourceKind::Feedback(_) => 17,
        }
    }

    /// Returns DXIL's `ComponentType` for a typed resource. 64-bit components and the registers of
    /// a texture buffer are read as `uint`.
    pub fn component_type(&self) -> Option<u32> {
        let uint = component_type(Scalar::U32, None);
        match self.resource.kind {
            ResourceKind::Image(_) => {
                let texel = self.resource.element;
                let scalar = texel.element();
                if scalar.bits() < 64 {
                    Some(component_type(scalar, self.resource.norm))
                } else {
                    Some(uint)
                }
            }
            ResourceKind::TextureBuffer => Some(uint),
            _ => None,
        }
    }

    /// Returns DXIL's `SamplerFeedbackType` for a feedback texture.
    pub fn feedback_type(&self) -> Option<u32> {
        match self.resource.kind {
            // A feedback texture keeps its type where other textures keep their sample count.
            ResourceKind::Feedback(_) => Some(self.resource.samples.into()),
            _ => None,
        }
    }

    /// Returns the number of components in a texel, or 0 if the resource has no texels.
    pub fn component_count(&self) -> u32 {
        match self.resource.dimension() {
            Some(_) => self.resource.element.lanes().into(),
            None => 0,
        }
    }

    /// Returns the two words of the `%dx.types.ResourceProperties` that `annotateHandle` takes.
    /// DXC declares their fields in `DxilResourceProperties`.
    pub fn resource_properties(&self) -> [u32; 2] {
        [self.basic_properties(), self.element_properties()]
    }

    /// Returns the first word of the properties: the `ResourceKind` in the low byte, and flags.
    fn basic_properties(&self) -> u32 {
        const IS_UAV: u32 = 1 << 12;
        const IS_ROV: u32 = 1 << 13;
        const IS_GLOBALLY_COHERENT: u32 = 1 << 14;
        const SAMPLER_CMP_OR_HAS_COUNTER: u32 = 1 << 15;
        const IS_REORDER_COHERENT: u32 = 1 << 16;

        let mut word = self.dxil_kind();
        if self.resource.is_writable() {
            word |= IS_UAV;
        }
        if self.is_rasterizer_ordered() {
            word |= IS_ROV;
        }
        match self.coherence {
            Coherence::Plain => {}
            Coherence::Reorder => word |= IS_REORDER_COHERENT,
            Coherence::Global => word |= IS_GLOBALLY_COHERENT,
        }
        if self.resource.kind == ResourceKind::ComparisonSampler || self.has_counter() {
            word |= SAMPLER_CMP_OR_HAS_COUNTER;
        }
        word
    }

    /// Returns the second word of the properties. A resource with texels has a byte each for
    /// `CompType`, `CompCount` and `SampleCount`. Any other has its feedback type, stride or size.
    fn element_properties(&self) -> u32 {
        if let Some(component_type) = self.component_type()
            && self.resource.dimension().is_some()
        {
            let sample_count = u32::from(self.resource.samples);
            return component_type | (self.component_count() << 8) | (sample_count << 16);
        }
        self.feedback_type().unwrap_or(self.size_or_stride)
    }

    /// Returns `element`, or an array of it if the resource is an array. An array of any rank is
    /// one range.
    pub fn wrap_in_array(&self, module: &mut Module, element: Type) -> Type {
        if self.is_array {
            module.types.array(element, self.range_size.unwrap_or(0))
        } else {
            element
        }
    }

    /// Returns the LLVM type that the resource's variable is declared with.
    pub fn declared_type(
        &self,
        cx: &Context,
        module: &mut Module,
        converter: &mut TypeConverter,
    ) -> Type {
        let declared = cx.globals[self.global.expect("a bound resource is a global")].ty;
        let element = converter.convert(module, cx.types.innermost(declared));
        self.wrap_in_array(module, element)
    }

    /// Describes the resource's registers, to be checked against a root signature.
    pub fn root_signature_binding(&self) -> Binding<'_> {
        let shape = if self.component_type().is_some() || self.feedback_type().is_some() {
            BindingShape::Typed
        } else if self.has_counter() {
            BindingShape::Counted
        } else {
            BindingShape::Plain
        };
        Binding {
            name: &self.name,
            span: self.span,
            class: self.class(),
            space: self.space,
            first: self.register,
            count: self.range_size,
            shape,
        }
    }

    /// Checks Direct3D's rules for a resource that the code uses. A library has no `stage`.
    pub(super) fn check(&self, stage: Option<Stage>, model: ShaderModel) -> Result<()> {
        let name = &self.name;
        if self.is_rasterizer_ordered() && stage.is_some_and(|stage| stage != Stage::Pixel) {
            let message =
                format!("`{name}` is rasterizer-ordered, so only a pixel shader can use it");
            return Err(self.error(message).into());
        }
        if self.resource.is_writable() && self.is_multisampled() && model < WRITABLE_MSAA_MODEL {
            let message = format!(
                "`{name}` is writable and multisampled, which needs shader model \
                 {WRITABLE_MSAA_MODEL} or later"
            );
            let requirement = Requirement::ShaderModel(WRITABLE_MSAA_MODEL.0);
            return Err(self.error(message).requires(requirement).into());
        }
        if self.coherence == Coherence::Reorder && model < REORDER.model {
            let needed = REORDER.model;
            let message = format!(
                "`{name}` is `reordercoherent`, which needs shader model {needed} or later"
            );
            let requirement = Requirement::ShaderModel(needed.0);
            return Err(self.error(message).requires(requirement).into());
        }
        if self.has_counter() && self.coherence != Coherence::Plain {
            let keyword = self.coherence.keyword();
            let message = format!("`{name}` cannot be `{keyword}` and have its counter used");
            return Err(self.error(message).into());
        }
        self.check_size()
    }

    /// Checks the size of a constant buffer, of a structured buffer's element, or of a texel.
    fn check_size(&self) -> Result<()> {
        let name = &self.name;
        let size = self.size_or_stride;
        let is_constant_buffer = self.resource.kind == ResourceKind::ConstantBuffer;

        let message = if is_constant_buffer && size > MAX_CONSTANT_BUFFER_BYTES {
            format!(
                "`{name}` takes {size} bytes, and a constant buffer holds \
                 {MAX_CONSTANT_BUFFER_BYTES}"
            )
        } else if self.resource.is_structured() && size > MAX_STRIDE_BYTES {
            format!("an element of `{name}` takes {size} bytes, and the most is {MAX_STRIDE_BYTES}")
        } else if self.resource.dimension().is_some() && size > MAX_TEXEL_BYTES {
            format!(
                "an element of `{name}` takes {size} bytes, and a texel holds {MAX_TEXEL_BYTES}"
            )
        } else {
            return Ok(());
        };
        Err(self.error(message).into())
    }

    fn error(&self, message: String) -> Diagnostic {
        Diagnostic::error(Code::DxilResource, self.span, message)
    }
}
