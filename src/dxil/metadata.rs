//! The named metadata that describes a shader: its versions, resources, signatures and properties.

use rustc_hash::{FxHashMap, FxHashSet};

use super::dependence::{self, Dependence};
use super::flags::Flags;
use super::llvm::types::{I1, I8, I32, I64};
use super::llvm::{AddressSpace, Kind, Module, Node, Type, TypeKind};
use super::resources::{self, Record};
use super::signature::{self, Element, Side};
use super::translate::{in_buffer, register_type};
use super::{Program, VALIDATOR_MINOR};
use crate::ir::WaveSize;
use crate::target::RegisterClass;
use crate::types::{ResourceKind, Shape, Ty, TyKind, Types};

/// The tags in lists of optional properties.
mod tag {
    pub const ELEMENT_TYPE: u32 = 0;
    pub const STRIDE: u32 = 1;
    pub const FEEDBACK_TYPE: u32 = 2;
    pub const ATOMICS_64: u32 = 3;
    pub const INDEXED_COLUMNS: u32 = 2;
    pub const USED_COLUMNS: u32 = 3;
    pub const SHADER_FLAGS: u32 = 0;
    pub const THREADS: u32 = 4;
    pub const WAVE_SIZE: u32 = 11;
    pub const WAVE_SIZE_RANGE: u32 = 23;
}

pub fn describe(module: &mut Module, program: &Program, flags: Flags, dependence: &Dependence) {
    let (model, entry) = (u32::from(program.model.0), program.entry);
    let compiler = module.text(concat!("hlslc ", env!("CARGO_PKG_VERSION")));
    let shader_model = [module.text(entry.stage.prefix()), module.number(6), module.number(model)];
    let (resources, signatures) = (resource_lists(module, program), signature_lists(module, program));
    let function = module.value_node(module.functions[0].value);
    let entry =
        [Some(function), Some(module.text(&entry.name)), signatures, resources, properties(module, program, flags)];
    let named = [
        ("llvm.ident", Some(module.tuple([compiler]))),
        ("dx.version", Some(module.numbers([1, model]))),
        ("dx.valver", Some(module.numbers([1, VALIDATOR_MINOR]))),
        ("dx.shaderModel", Some(module.tuple(shader_model))),
        ("dx.resources", resources),
        ("dx.viewIdState", view_state(module, program, dependence)),
        ("dx.entryPoints", Some(module.tuple(entry))),
    ];
    module.named_metadata = named.into_iter().filter_map(|(name, node)| Some((name, node?))).collect();
}

/// A tuple, or nothing if all its operands are nothing.
fn optional(module: &mut Module, operands: impl IntoIterator<Item = Option<Node>>) -> Option<Node> {
    let operands: Vec<_> = operands.into_iter().collect();
    operands.iter().any(Option::is_some).then(|| module.tuple(operands))
}

/// Each tag that has a value, followed by that value.
fn tagged(module: &mut Module, pairs: &[(u32, Option<Node>)]) -> Option<Node> {
    let present = pairs.iter().filter(|(_, value)| value.is_some());
    let operands: Vec<_> = present.flat_map(|&(tag, value)| [Some(module.number(tag)), value]).collect();
    optional(module, operands)
}

fn properties(module: &mut Module, program: &Program, flags: Flags) -> Option<Node> {
    let flags = (!flags.is_empty()).then(|| module.scalar_node(I64, flags.bits()));
    let threads = program.threads().map(|threads| module.numbers(threads));
    let wave_size = match program.entry.wave_size {
        Some(WaveSize { least, most, preferred }) if program.model.0 >= 8 => (
            tag::WAVE_SIZE_RANGE,
            Some(module.numbers(if most > least { [least, most, preferred] } else { [least, 0, 0] })),
        ),
        size => (tag::WAVE_SIZE, size.map(|size| module.numbers([size.least]))),
    };
    tagged(module, &[(tag::SHADER_FLAGS, flags), (tag::THREADS, threads), wave_size])
}

fn view_state(module: &mut Module, program: &Program, dependence: &Dependence) -> Option<Node> {
    let [inputs, outputs] = [Side::Input, Side::Output].map(|side| program.signatures[side].scalars());
    let sets = dependence.on_view.iter().chain(&dependence.on_inputs).flat_map(|&set| dependence::words(set, outputs));
    let words: Vec<_> = [inputs, outputs].into_iter().chain(sets).map(|word| module.int(word)).collect();
    let ty = module.types.array(I32, words.len() as u32);
    let state = module.constant(Kind::Aggregate, ty, &words);
    let state = (inputs + outputs > 0).then(|| module.value_node(state));
    optional(module, [state])
}

fn signature_lists(module: &mut Module, program: &Program) -> Option<Node> {
    let [inputs, outputs] = [Side::Input, Side::Output].map(|side| {
        let elements = (0..).zip(&program.signatures[side].elements);
        let elements: Vec<_> = elements.map(|(id, element)| Some(signature_element(module, id, element))).collect();
        optional(module, elements)
    });
    optional(module, [inputs, outputs, None])
}

fn signature_element(module: &mut Module, id: u32, element: &Element) -> Node {
    let (row, column) = element.start.unwrap_or((u32::MAX, u8::MAX));
    let [indexed, used] = [element.indexed, element.used].map(|mask| (mask != 0).then(|| module.number(mask.into())));
    let fields = [
        module.number(id),
        module.text(&element.name),
        module.scalar_node(I8, resources::component_type(element.scalar, None).into()),
        module.scalar_node(I8, signature::facts(element.system).kind.into()),
        module.numbers((0..element.rows).map(|row| element.index + row)),
        module.scalar_node(I8, element.interpolation_code().into()),
        module.number(element.rows),
        module.scalar_node(I8, element.columns.into()),
        module.number(row),
        module.scalar_node(I8, column.into()),
    ];
    let extra = tagged(module, &[(tag::INDEXED_COLUMNS, indexed), (tag::USED_COLUMNS, used)]);
    module.tuple(fields.map(Some).into_iter().chain([extra]))
}

fn resource_lists(module: &mut Module, program: &Program) -> Option<Node> {
    let mut types = TypeMirror { source: &program.cx.types, known: FxHashMap::default(), names: FxHashSet::default() };
    let lists = [RegisterClass::T, RegisterClass::U, RegisterClass::B, RegisterClass::S].map(|class| {
        let records = program.resources.of_class(class);
        let records: Vec<_> = records.map(|record| Some(resource(module, &mut types, program, record))).collect();
        optional(module, records)
    });
    optional(module, lists)
}

fn resource(module: &mut Module, types: &mut TypeMirror, program: &Program, record: &Record) -> Node {
    let declared = program.cx.globals[record.global.expect("a bound resource is a global")].ty;
    let mut ty = types.mirror(module, program.cx.types.innermost(declared));
    if !matches!(program.cx.types.kind(declared), TyKind::Resource(_)) {
        ty = module.types.array(ty, record.count.unwrap_or(0));
    }
    let pointer = module.types.pointer(ty, AddressSpace::Private);
    let (symbol, name) = (module.undef(pointer), if program.options.dxil.strip_names { "" } else { &record.name });
    let mut fields = vec![module.number(record.id), module.value_node(symbol), module.text(name)];
    fields.extend([record.space, record.register, record.count.unwrap_or(u32::MAX)].map(|word| module.number(word)));
    match record.class() {
        RegisterClass::T => {
            fields.extend([record.kind(), record.resource.samples.into()].map(|word| module.number(word)))
        }
        RegisterClass::U => {
            fields.push(module.number(record.kind()));
            let flags = [record.coherent, record.has_counter(), record.is_ordered()];
            fields.extend(flags.map(|flag| module.scalar_node(I1, flag.into())));
        }
        RegisterClass::B => fields.push(module.number(record.bytes)),
        RegisterClass::S => {
            fields.push(module.number((record.resource.kind == ResourceKind::ComparisonSampler).into()))
        }
    }
    let extra = [
        (tag::ELEMENT_TYPE, record.component_type()),
        (tag::STRIDE, record.resource.is_structured().then_some(record.bytes)),
        (tag::FEEDBACK_TYPE, record.feedback_type()),
        (tag::ATOMICS_64, record.has_64bit_atomics.then_some(1)),
    ];
    let extra = extra.map(|(tag, value)| (tag, value.map(|value| module.number(value))));
    let extra = tagged(module, &extra);
    module.tuple(fields.into_iter().map(Some).chain([extra]))
}

/// The LLVM types that stand for resources and their contents. No code uses them: they are read from the metadata.
struct TypeMirror<'a> {
    source: &'a Types,
    known: FxHashMap<Ty, Type>,
    names: FxHashSet<String>,
}

impl TypeMirror<'_> {
    fn mirror(&mut self, module: &mut Module, ty: Ty) -> Type {
        if let Some(&known) = self.known.get(&ty) {
            return known;
        }
        let source = self.source;
        let mirrored = match source.kind(ty) {
            TyKind::Numeric(scalar, Shape::Scalar) if scalar.is_min_precision() => register_type(scalar),
            TyKind::Numeric(scalar, Shape::Scalar) => register_type(in_buffer(scalar)),
            TyKind::Numeric(scalar, Shape::Vector(lanes)) => {
                let lane = self.mirror(module, Ty::scalar(scalar));
                module.types.intern(TypeKind::Vector(lane, lanes.into()))
            }
            TyKind::Numeric(scalar, Shape::Matrix(rows, columns)) => {
                let row = self.mirror(module, Ty::numeric(scalar, Shape::Vector(columns)));
                let all = module.types.array(row, rows.into());
                self.named(module, format!("class.matrix.{}.{rows}.{columns}", scalar.name()), vec![all])
            }
            TyKind::Array(element, length) => {
                let element = self.mirror(module, element);
                module.types.array(element, length.unwrap_or(0))
            }
            TyKind::Struct(id) => {
                let members = source[id].fields.iter().map(|field| self.mirror(module, field.ty)).collect();
                self.named(module, format!("struct.{}", source[id].name), members)
            }
            TyKind::Resource(resource) if resource.holds_constants() => self.mirror(module, resource.element),
            TyKind::Resource(resource) if resource.element == Ty::VOID => {
                self.named(module, format!("struct.{}", resource.name()), vec![I32])
            }
            TyKind::Resource(resource) => {
                let element = self.mirror(module, resource.element);
                self.named(module, format!("class.{}", source.name(ty)), vec![element])
            }
            other => unreachable!("the IR has no {other:?} in a resource"),
        };
        self.known.insert(ty, mirrored);
        mirrored
    }

    /// Structs from different scopes can have one name, which LLVM does not allow.
    fn named(&mut self, module: &mut Module, mut name: String, members: Vec<Type>) -> Type {
        while !self.names.insert(name.clone()) {
            name = format!("{name}.{}", self.names.len());
        }
        module.types.named(name, members)
    }
}
