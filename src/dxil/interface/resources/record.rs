//! What Direct3D is told about one resource, and the rules that the resource must keep.

use crate::base::{Code, Diagnostic, Requirement, Result, Span};
use crate::dxil::abi::TypeConverter;
use crate::dxil::interface::component_type::component_type;
use crate::dxil::llvm::types::Type;
use crate::dxil::llvm::{Module, Value};
use crate::ir::{Context, GlobalId};
use crate::rootsig::{Binding, BindingShape};
use crate::target::{RegisterClass, ShaderModel, Stage};
use crate::types::{Access, Dimension, LayoutRule, Resource, ResourceKind, Scalar, Ty, Types};

const MOST_CONSTANT_BYTES: u32 = 65536;

const WIDEST_STRIDE: u32 = 2048;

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
    pub globally_coherent: bool,
    /// How many registers the resource takes. `None` is unbounded.
    pub range_size: Option<u32>,
    pub is_array: bool,
    /// The size of a constant buffer, or the stride of a structured buffer, in bytes.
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
    pub(super) fn new(types: &Types, ty: Ty, coherent: bool, span: Span) -> ResourceRecord {
        let resource = types
            .as_resource(types.innermost(ty))
            .expect("a resource's type");
        let (
            Resource {
                element, majorness, ..
            },
            count,
        ) = (resource, types.flat_length(ty));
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
            globally_coherent: coherent && resource.is_writable(),
            range_size: count,
            is_array: types.innermost(ty) != ty,
            symbol: None,
            size_or_stride: types.layout(element, majorness, rule).size,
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
        self.range_size.map_or(u32::MAX, |count| {
            self.register.wrapping_add(count.saturating_sub(1))
        })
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
            ResourceKind::Feedback(dimension) => 17 + u32::from(dimension.is_array()),
        }
    }

    /// Returns the component type of a typed resource. 64-bit components and the registers of a
    /// texture buffer are read as `uint`.
    pub fn component_type(&self) -> Option<u32> {
        match self.resource.kind {
            ResourceKind::Image(_) if self.resource.element.element().bits() < 64 => Some(
                component_type(self.resource.element.element(), self.resource.norm),
            ),
            ResourceKind::Image(_) | ResourceKind::TextureBuffer => {
                Some(component_type(Scalar::U32, None))
            }
            _ => None,
        }
    }

    /// Returns DXIL's `SamplerFeedbackType` for a feedback texture.
    pub fn feedback_type(&self) -> Option<u32> {
        matches!(self.resource.kind, ResourceKind::Feedback(_))
            .then_some(self.resource.samples.into())
    }

    /// Returns the number of components in a texel, or 0 if the resource has no texels.
    pub fn component_count(&self) -> u32 {
        self.resource
            .dimension()
            .map_or(0, |_| self.resource.element.lanes().into())
    }

    /// Returns the two words of the `%dx.types.ResourceProperties` that `annotateHandle` takes.
    pub fn resource_properties(&self) -> [u32; 2] {
        let resource = self.resource;
        let last_flag = self.has_counter() || resource.kind == ResourceKind::ComparisonSampler;
        let flags = (12..).zip([
            resource.is_writable(),
            self.is_rasterizer_ordered(),
            self.globally_coherent,
            last_flag,
        ]);
        let detail = match self
            .component_type()
            .filter(|_| resource.dimension().is_some())
        {
            Some(component) => {
                component | self.component_count() << 8 | u32::from(resource.samples) << 16
            }
            None => self.feedback_type().unwrap_or(self.size_or_stride),
        };
        [
            flags.fold(self.dxil_kind(), |word, (bit, set)| {
                word | u32::from(set) << bit
            }),
            detail,
        ]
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
        let shape = match self.component_type().or(self.feedback_type()) {
            Some(_) => BindingShape::Typed,
            None if self.has_counter() => BindingShape::Counted,
            None => BindingShape::Plain,
        };
        let ResourceRecord {
            span,
            space,
            register: first,
            range_size: count,
            ..
        } = *self;
        Binding {
            name: &self.name,
            span,
            class: self.class(),
            space,
            first,
            count,
            shape,
        }
    }

    /// Checks Direct3D's rules for a resource that the code uses.
    pub(super) fn check(&self, stage: Option<Stage>, model: ShaderModel) -> Result<()> {
        let (name, resource) = (&self.name, self.resource);
        let message =
            if self.is_rasterizer_ordered() && stage.is_some_and(|stage| stage != Stage::Pixel) {
                format!("`{name}` is rasterizer-ordered, so only a pixel shader can use it")
            } else if model < ShaderModel(7)
                && resource.is_writable()
                && resource.dimension().is_some_and(|it| it.is_multisampled())
            {
                let message = format!(
                    "`{name}` is writable and multisampled, which needs shader model 6.7 or later"
                );
                let error = Diagnostic::error(Code::DxilResource, self.span, message);
                return Err(error.requires(Requirement::ShaderModel(7)).into());
            } else if self.has_counter() && self.globally_coherent {
                format!("`{name}` cannot be `globallycoherent` and have its counter used")
            } else if resource.kind == ResourceKind::ConstantBuffer
                && self.size_or_stride > MOST_CONSTANT_BYTES
            {
                format!(
                    "`{name}` takes {} bytes, and a constant buffer holds {MOST_CONSTANT_BYTES}",
                    self.size_or_stride
                )
            } else if resource.is_structured() && self.size_or_stride > WIDEST_STRIDE {
                format!(
                    "an element of `{name}` takes {} bytes, and the most is {WIDEST_STRIDE}",
                    self.size_or_stride
                )
            } else if resource.dimension().is_some() && self.size_or_stride > 16 {
                format!(
                    "an element of `{name}` takes {} bytes, and a texel holds 16",
                    self.size_or_stride
                )
            } else {
                return Ok(());
            };
        Err(Diagnostic::error(Code::DxilResource, self.span, message).into())
    }
}
