//! A recursive-descent parser for the text that the printer writes, so that tests can be in IR.
//!
//! This file parses declarations, types and constants, and [`functions`] parses code. A struct, a
//! global or a function must be declared before it is used. Each instruction's span is the number
//! of its line, counted from 1. A mistake in the text is a panic.
//!
//! The parser covers what the tests need. It does not read `persistent`, `bundle` or `inline`
//! globals, nor the ops `unset`, `debug_value`, `print`, `inline` and `import`.

mod functions;
mod op_table;
mod tokens;

use std::collections::HashMap;

use self::tokens::{LINE_END, Tokens};
use crate::ir::{
    Binding, EntryPoint, Global, GlobalKind, InstId, Module, Op, PipelineStorage, SystemValue,
    Value, Varying, verify,
};
use crate::target::{Majorness, Stage};
use crate::types::{Field, Resource, Scalar, Shape, Ty};

/// The stages that an `entry` may have. The others need settings that the text does not hold.
const SUPPORTED_STAGES: [Stage; 3] = [Stage::Vertex, Stage::Pixel, Stage::Compute];

/// Parses a module without folding anything, and panics if the verifier rejects it.
pub fn parse(text: &str) -> Module {
    let module = parse_unverified(text);
    if let Err(problem) = verify(&module) {
        panic!("{problem}");
    }
    module
}

/// Parses a module that may break the IR's rules.
pub fn parse_unverified(text: &str) -> Module {
    let mut parser = Parser {
        tokens: Tokens::new(text),
        module: Module::default(),
        structs: HashMap::new(),
        values: HashMap::new(),
        labels: HashMap::new(),
        ops_by_mnemonic: op_table::ops_by_mnemonic(),
    };
    while !parser.tokens.is_at_end() {
        parser.parse_declaration();
    }
    parser.module
}

struct Parser<'a> {
    tokens: Tokens<'a>,
    module: Module,
    /// The type of each struct, by its name.
    structs: HashMap<&'a str, Ty>,
    /// The latest definition of each `%local` and `@global`. The key includes the sigil.
    values: HashMap<&'a str, Value>,
    /// The latest instruction to have each `^label`.
    labels: HashMap<&'a str, InstId>,
    ops_by_mnemonic: HashMap<String, Op>,
}

impl<'a> Parser<'a> {
    /// Parses items with commas between them. The list is empty if one of `terminators` is next.
    fn parse_list<T>(
        &mut self,
        terminators: &[&str],
        mut parse_item: impl FnMut(&mut Self) -> T,
    ) -> Vec<T> {
        if terminators.contains(&self.tokens.peek()) {
            return Vec::new();
        }
        let mut items = vec![parse_item(self)];
        while self.tokens.eat(",") {
            items.push(parse_item(self));
        }
        items
    }

    fn parse_declaration(&mut self) {
        match self.tokens.take() {
            LINE_END => {}
            "struct" => self.parse_struct(),
            "entry" => self.parse_entry_point(),
            "fn" => {
                self.parse_function();
            }
            name => self.parse_global(name),
        }
    }

    /// Parses `pixel fn main() { … }`. The entry point gets every input and output declared so far.
    fn parse_entry_point(&mut self) {
        let word = self.tokens.take();
        let Some(&stage) = SUPPORTED_STAGES.iter().find(|stage| stage.name() == word) else {
            self.tokens.unexpected(word);
        };
        self.tokens.expect("fn");
        let id = self.parse_function();

        let function = &self.module.functions[id];
        let mut entry = EntryPoint::new(function.name.clone(), stage, id, function.span);
        for (global_id, global) in self.module.cx.globals.iter() {
            match global.kind {
                GlobalKind::Input(_) => entry.inputs.push(global_id),
                GlobalKind::Output(_) => entry.outputs.push(global_id),
                _ => {}
            }
        }
        if stage == Stage::Compute {
            entry.threads = Some([1, 1, 1]);
        }
        self.module.entries.push(entry);
    }

    /// Parses `Light { range: float, basis: row_major float2x2 }`.
    fn parse_struct(&mut self) {
        let name = self.tokens.take();
        let span = self.tokens.span();
        self.tokens.expect("{");
        let fields = self.parse_list(&["}"], Self::parse_field);
        self.tokens.expect("}");

        let (id, ty) = self.module.cx.types.declare_struct(name.into(), span);
        self.module.cx.types.define_struct(id, fields);
        self.structs.insert(name, ty);
    }

    fn parse_field(&mut self) -> Field {
        let name = self.tokens.take();
        self.tokens.expect(":");
        let majorness = self.parse_majorness();
        let ty = self.parse_type();
        Field {
            majorness,
            ..Field::new(name, ty, self.tokens.span())
        }
    }

    fn parse_majorness(&mut self) -> Majorness {
        if self.tokens.eat("row_major") {
            Majorness::Row
        } else {
            Majorness::Column
        }
    }

    /// Parses the rest of `@name: type = kind`, after the name.
    fn parse_global(&mut self, name: &'a str) {
        self.tokens.expect(":");
        let ty = self.parse_type();
        self.tokens.expect("=");
        let kind = self.parse_global_kind();

        let id = self.module.cx.globals.push(Global {
            name: name.trim_start_matches('@').into(),
            ty,
            kind,
            span: self.tokens.span(),
        });
        self.values.insert(name, id.into());
    }

    fn parse_global_kind(&mut self) -> GlobalKind {
        match self.tokens.take() {
            "static" => GlobalKind::Static,
            "groupshared" => GlobalKind::GroupShared,
            "table" => GlobalKind::Table(self.parse_value()),
            "input" => GlobalKind::Input(self.parse_varying()),
            "output" => GlobalKind::Output(self.parse_varying()),
            "specialization" => GlobalKind::Specialization {
                id: self.tokens.number(),
                default: self.parse_value(),
            },
            "resource" => GlobalKind::Resource(Binding {
                register: self.tokens.number_after("register"),
                space: self.tokens.number_after("space"),
                ..Binding::default()
            }),
            word => {
                let mut storages = PipelineStorage::ALL.iter();
                match storages.find(|storage| storage.name() == word) {
                    Some(&storage) => GlobalKind::Pipeline(storage),
                    None => self.tokens.unexpected(word),
                }
            }
        }
    }

    /// Parses a semantic and its index, as in `TEXCOORD 1`.
    fn parse_varying(&mut self) -> Varying {
        let semantic = self.tokens.take();
        let mut system_values = SystemValue::ALL.iter().copied();
        Varying {
            semantic: semantic.into(),
            index: self.tokens.number(),
            system: system_values.find(|system| system.name() == semantic),
            ..Varying::default()
        }
    }

    /// Parses a type, such as `float3`, `&Light[4]` or `Texture2D<float4>[]`.
    fn parse_type(&mut self) -> Ty {
        if self.tokens.eat("&") {
            return self.parse_type().reference();
        }

        let name = self.tokens.take();
        let base = if let Some(resource) = Resource::named(name) {
            self.parse_resource_arguments(resource)
        } else if let Some(&ty) = self.structs.get(name) {
            ty
        } else if let Some(ty) = numeric_type(name) {
            ty
        } else {
            self.tokens.unexpected(name)
        };
        self.parse_array_dimensions(base)
    }

    /// Parses the `<element>` or `<element, samples>` that may follow the name of a resource type.
    fn parse_resource_arguments(&mut self, mut resource: Resource) -> Ty {
        if self.tokens.eat("<") {
            resource.majorness = self.parse_majorness();
            resource.element = self.parse_type();
            resource.samples = self.tokens.number_after(",").unwrap_or(0);
            self.tokens.expect(">");
        }
        self.module.cx.types.resource(resource)
    }

    /// Parses any number of `[length]` or `[]`, of which the first is the outermost.
    fn parse_array_dimensions(&mut self, base: Ty) -> Ty {
        if !self.tokens.eat("[") {
            return base;
        }
        let length = match self.tokens.peek() {
            "]" => None,
            _ => Some(self.tokens.number()),
        };
        self.tokens.expect("]");

        let element = self.parse_array_dimensions(base);
        self.module.cx.types.array(element, length)
    }

    /// Parses an operand: `%local`, `@global`, a literal, or a constant such as `int2(1, 2)`.
    fn parse_value(&mut self) -> Value {
        let word = self.tokens.peek();
        if word.starts_with(['%', '@']) {
            self.tokens.take();
            return match self.values.get(word) {
                Some(&value) => value,
                None => self.tokens.unexpected(word),
            };
        }
        if let Some((scalar, bits)) = literal(word) {
            self.tokens.take();
            return self.module.cx.constants.scalar(scalar, bits);
        }

        let ty = self.parse_type();
        self.tokens.expect("(");
        let constant = self.parse_constant_contents(ty);
        self.tokens.expect(")");
        constant
    }

    /// Parses what stands between the parentheses of a constant of type `ty`.
    fn parse_constant_contents(&mut self, ty: Ty) -> Value {
        if self.tokens.eat("zero") {
            return self.module.cx.constants.zero(ty);
        }
        if self.tokens.eat("undef") {
            return self.module.cx.constants.undefined(ty);
        }
        if !ty.is_scalar() {
            let parts = self.parse_list(&[")"], Self::parse_value);
            return self.module.cx.constants.composite(ty, &parts);
        }

        let scalar = ty.element();
        let bits = if scalar.is_float() {
            scalar.encode_float(self.tokens.number())
        } else {
            scalar.encode_int(self.tokens.number())
        };
        self.module.cx.constants.scalar(scalar, bits)
    }
}

/// The type and the bits of a literal such as `true`, `-1`, `1u` or `1.0`.
fn literal(word: &str) -> Option<(Scalar, u64)> {
    if let Ok(truth) = word.parse::<bool>() {
        return Some((Scalar::Bool, truth.into()));
    }
    if let Ok(number) = word.parse::<i64>() {
        return Some((Scalar::I32, Scalar::I32.encode_int(number)));
    }
    if let Some(digits) = word.strip_suffix('u') {
        return Some((Scalar::U32, digits.parse().ok()?));
    }
    let number = word.parse::<f32>().ok()?;
    Some((Scalar::F32, number.to_bits().into()))
}

/// The type with a name such as `float`, `int3` or `float2x4`.
fn numeric_type(name: &str) -> Option<Ty> {
    for scalar in Scalar::all() {
        let is_ir_type = scalar.stored() == scalar;
        if is_ir_type && let Some(suffix) = name.strip_prefix(scalar.name()) {
            let shape = match *suffix.as_bytes() {
                [] => Shape::Scalar,
                [length] => Shape::Vector((length - b'0').into()),
                [rows, b'x', columns] => {
                    Shape::Matrix((rows - b'0').into(), (columns - b'0').into())
                }
                // The name starts with that of another scalar, as `int16_t` starts with `int`.
                _ => continue,
            };
            return Some(Ty::numeric(scalar, shape));
        }
    }
    None
}
