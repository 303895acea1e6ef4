//! Writes a module as LLVM 3.7 bitcode.
//!
//! Drivers and translation layers read DXIL with readers of their own, which have been tested on DXC's output alone. So
//! this writer leaves nothing to choice: it has the blocks, the abbreviations and the order of DXC's.

mod abbreviations;
mod bitstream;
mod codes;
mod function;

use self::abbreviations::SharedAbbreviations;
use self::bitstream::Encoding::{Array, Char6, Fixed, Literal, Variable};
use self::bitstream::{Abbreviation, Bitstream, char6};
use self::codes::{block, code};
use super::debug::Form;
use super::numbering::Numbering;
use super::types::is_float;
use super::{AddressSpace, Cast, Kind, Metadata, Module, Node, Type, TypeKind, Value};

const MAGIC: u32 = u32::from_le_bytes(*b"BC\xc0\xde");
/// Version 1 has operands that count back from their instruction.
const RELATIVE_OPERANDS: u64 = 1;
const INTERNAL_LINKAGE: u64 = 3;

/// The kinds of attachment that LLVM lists in every module, before the module's own.
const BUILT_IN_ATTACHMENTS: [&str; 14] = [
    "dbg",
    "tbaa",
    "prof",
    "fpmath",
    "range",
    "tbaa.struct",
    "invariant.load",
    "alias.scope",
    "noalias",
    "nontemporal",
    "llvm.mem.parallel_loop_access",
    "nonnull",
    "dereferenceable",
    "dereferenceable_or_null",
];

/// The sign goes in the lowest bit.
fn signed(value: i64) -> u64 {
    value.unsigned_abs() << 1 | u64::from(value < 0)
}

fn alignment(bytes: u64) -> u64 {
    u64::from(bytes.ilog2()) + 1
}

/// The number of bits in a field that holds values up to `largest`.
fn width_of(largest: u64) -> u32 {
    u64::BITS - largest.leading_zeros()
}

fn is_char6(text: &str) -> bool {
    text.bytes().all(|character| char6(character).is_some())
}

fn characters(text: &str) -> impl Iterator<Item = u64> {
    text.bytes().map(u64::from)
}

struct Writer<'m> {
    module: &'m Module,
    numbering: &'m Numbering<'m>,
    abbreviations: &'m SharedAbbreviations,
    stream: Bitstream,
    /// The record being made.
    fields: Vec<u64>,
    /// The number of each value. Every function numbers its own values, and its own constants, after the module's.
    value_numbers: Vec<u32>,
    /// How many values have a number at this point in the stream.
    value_count: u32,
}

impl Module {
    pub fn bitcode(&self) -> Vec<u8> {
        self.write(&Numbering::of(self, &self.named_metadata, true))
    }

    /// The module without its code, and with this named metadata in place of its own.
    pub fn declarations_bitcode(&self, named: &[(&'static str, Node)]) -> Vec<u8> {
        self.write(&Numbering::of(self, named, false))
    }

    fn write(&self, numbering: &Numbering) -> Vec<u8> {
        let mut stream = Bitstream::new();
        stream.fixed(MAGIC, 32);
        stream.enter(block::MODULE, 3);
        stream.record(code::MODULE_VERSION, &[RELATIVE_OPERANDS]);
        let abbreviations =
            SharedAbbreviations::write(&mut stream, width_of(numbering.types.len() as u64));
        let mut writer = Writer {
            module: self,
            numbering,
            abbreviations: &abbreviations,
            stream,
            fields: Vec::with_capacity(32),
            value_numbers: vec![0; self.value_count()],
            value_count: 0,
        };
        writer.module();
        writer.stream.leave();
        writer.stream.into_bytes()
    }
}

impl Writer<'_> {
    fn block(&mut self, block: u32, contents: impl FnOnce(&mut Self)) {
        let entry_width = match block {
            block::TYPES | block::CONSTANTS | block::SYMBOLS | block::FUNCTION => 4,
            _ => 3,
        };
        self.stream.enter(block, entry_width);
        contents(self);
        self.stream.leave();
    }

    fn finish_record(&mut self, code: u32) {
        self.stream.record(code, &self.fields);
        self.fields.clear();
    }

    fn record(&mut self, code: u32, fields: impl IntoIterator<Item = u64>) {
        self.fields.extend(fields);
        self.finish_record(code);
    }

    /// Writes a record, in the format of `abbreviation` if there is one.
    fn abbreviated<'a>(
        &mut self,
        abbreviation: impl Into<Option<&'a Abbreviation>>,
        code: u32,
        fields: impl IntoIterator<Item = u64>,
    ) {
        self.fields.extend(fields);
        match abbreviation.into() {
            Some(abbreviation) => self.stream.abbreviated(abbreviation, code, &self.fields),
            None => self.stream.record(code, &self.fields),
        }
        self.fields.clear();
    }

    /// Gives these values the next numbers.
    fn number_values(&mut self, values: impl IntoIterator<Item = Value>) {
        for value in values {
            self.value_numbers[value.index()] = self.value_count;
            self.value_count += 1;
        }
    }

    fn value(&self, value: Value) -> u64 {
        self.value_numbers[value.index()].into()
    }

    fn ty(&self, ty: Type) -> u64 {
        self.numbering.type_numbers[ty].into()
    }

    fn type_of(&self, value: Value) -> u64 {
        self.ty(self.module[value].ty)
    }

    fn pointee(&self, pointer: Value) -> u64 {
        self.ty(self.module.types.pointee(self.module[pointer].ty))
    }

    fn module(&mut self) {
        let numbering = self.numbering;
        self.number_values(numbering.globals.iter().map(|global| global.value));
        self.number_values(numbering.functions.iter().map(|function| function.value));
        self.number_values(numbering.constants.iter().copied());

        if !numbering.attributes.is_empty() {
            self.block(block::ATTRIBUTE_GROUPS, Writer::attribute_groups);
            self.block(block::ATTRIBUTES, |writer| {
                for group in 1..=numbering.attributes.len() as u64 {
                    writer.record(code::ATTRIBUTE_SET, [group]);
                }
            });
        }
        self.block(block::TYPES, Writer::types);
        self.stream
            .record_with_text(code::MODULE_TRIPLE, &[], super::TRIPLE);
        self.stream
            .record_with_text(code::MODULE_DATA_LAYOUT, &[], self.module.data_layout());
        self.globals();
        self.function_declarations();
        self.block(block::CONSTANTS, Writer::module_constants);
        self.block(block::METADATA, Writer::metadata);
        self.block(block::METADATA, Writer::attachment_kinds);
        self.symbols();
        for function in numbering
            .functions
            .iter()
            .filter(|function| numbering.defines(function))
        {
            self.block(block::FUNCTION, |writer| writer.function(function));
        }
    }

    fn attribute_groups(&mut self) {
        const ON_THE_FUNCTION: u64 = u32::MAX as u64;
        const KNOWN: u64 = 0;
        const KEY: u64 = 3;
        const KEY_AND_VALUE: u64 = 4;
        for (group, attributes) in (1..).zip(&self.numbering.attributes) {
            self.fields.extend([group, ON_THE_FUNCTION]);
            self.fields
                .extend(attributes.known().flat_map(|(_, number)| [KNOWN, number]));
            for (key, value) in attributes.textual() {
                self.fields
                    .push(if value.is_some() { KEY_AND_VALUE } else { KEY });
                let texts = [key].into_iter().chain(value);
                self.fields.extend(
                    texts
                        .flat_map(|text| text.bytes().chain([0]))
                        .map(u64::from),
                );
            }
            self.finish_record(code::ATTRIBUTE_GROUP);
        }
    }

    fn types(&mut self) {
        let numbering = self.numbering;
        let index = Fixed(width_of(numbering.types.len() as u64));
        let pointer = self.stream.define(&[
            Literal(code::TYPE_POINTER),
            index,
            Literal(AddressSpace::Private as u32),
        ]);
        let function = self
            .stream
            .define(&[Literal(code::TYPE_FUNCTION), Fixed(1), Array, index]);
        let literal_struct =
            self.stream
                .define(&[Literal(code::TYPE_LITERAL_STRUCT), Fixed(1), Array, index]);
        let plain_name = self
            .stream
            .define(&[Literal(code::TYPE_NAME), Array, Char6]);
        let named_struct =
            self.stream
                .define(&[Literal(code::TYPE_NAMED_STRUCT), Fixed(1), Array, index]);
        let array = self
            .stream
            .define(&[Literal(code::TYPE_ARRAY), Variable(8), index]);

        self.record(code::TYPE_COUNT, [numbering.types.len() as u64]);
        for &ty in &numbering.types {
            let kind = &self.module.types[ty];
            // A record has the type's parts, and may have one number before them or after them.
            let (code, abbreviation, before, after) = match *kind {
                TypeKind::Void => (code::TYPE_VOID, None, None, None),
                TypeKind::Metadata => (code::TYPE_METADATA, None, None, None),
                TypeKind::Label => (code::TYPE_LABEL, None, None, None),
                TypeKind::Integer(bits) => (code::TYPE_INTEGER, None, Some(bits), None),
                TypeKind::Float(16) => (code::TYPE_HALF, None, None, None),
                TypeKind::Float(32) => (code::TYPE_FLOAT, None, None, None),
                TypeKind::Float(_) => (code::TYPE_DOUBLE, None, None, None),
                TypeKind::Pointer(_, AddressSpace::Private) => {
                    (code::TYPE_POINTER, Some(&pointer), None, Some(0))
                }
                TypeKind::Pointer(_, space) => (code::TYPE_POINTER, None, None, Some(space as u32)),
                TypeKind::Array(_, length) => (code::TYPE_ARRAY, Some(&array), Some(length), None),
                TypeKind::Vector(_, length) => (code::TYPE_VECTOR, None, Some(length), None),
                TypeKind::Struct(None, _) => (
                    code::TYPE_LITERAL_STRUCT,
                    Some(&literal_struct),
                    Some(0),
                    None,
                ),
                TypeKind::Struct(Some(ref name), _) => {
                    self.abbreviated(
                        is_char6(name).then_some(&plain_name),
                        code::TYPE_NAME,
                        characters(name),
                    );
                    (code::TYPE_NAMED_STRUCT, Some(&named_struct), Some(0), None)
                }
                TypeKind::Function(_) => (code::TYPE_FUNCTION, Some(&function), Some(0), None),
            };
            let parts = kind
                .parts()
                .iter()
                .map(|&part| numbering.type_numbers[part]);
            self.abbreviated(
                abbreviation,
                code,
                before.into_iter().chain(parts).chain(after).map(u64::from),
            );
        }
    }

    fn globals(&mut self) {
        const EXPLICIT_TYPE: u64 = 2;
        let module = self.module;
        let globals = &self.numbering.globals;
        let Some(last_type) = globals
            .iter()
            .map(|global| self.pointee(global.value))
            .max()
        else {
            return;
        };
        let alignments = globals
            .iter()
            .map(|global| alignment(module.alignment_behind(global.value)));
        let plain = self.stream.define(&[
            Literal(code::MODULE_GLOBAL),
            Fixed(width_of(last_type)),
            Variable(6),
            Variable(6),
            Fixed(5),
            Fixed(width_of(alignments.max().unwrap_or(0))),
            Literal(0),
        ]);
        for global in globals {
            let flags = (module.address_space(global.value) as u64) << 2
                | EXPLICIT_TYPE
                | u64::from(global.constant);
            let initializer = global.initializer.map_or(0, |value| self.value(value) + 1);
            let linkage = if global.initializer.is_some() {
                INTERNAL_LINKAGE
            } else {
                0
            };
            let alignment = alignment(module.alignment_behind(global.value));
            let fields = [
                self.pointee(global.value),
                flags,
                initializer,
                linkage,
                alignment,
                0,
            ];
            if global.is_table() {
                // After the visibility and the thread-local mode comes `unnamed_addr`, and then three more fields.
                self.record(
                    code::MODULE_GLOBAL,
                    fields.into_iter().chain([0, 0, 1, 0, 0, 0]),
                );
            } else {
                self.abbreviated(&plain, code::MODULE_GLOBAL, fields);
            }
        }
    }

    fn function_declarations(&mut self) {
        let numbering = self.numbering;
        for function in &numbering.functions {
            let attributes = numbering
                .attribute_set(function)
                .map_or(0, |index| index as u64 + 1);
            let is_defined = numbering.defines(function);
            let linkage = if function.internal && is_defined {
                INTERNAL_LINKAGE
            } else {
                0
            };
            let fields = [
                self.pointee(function.value),
                0,
                (!is_defined).into(),
                linkage,
                attributes,
            ];
            self.record(code::MODULE_FUNCTION, fields.into_iter().chain([0; 10]));
        }
    }

    fn module_constants(&mut self) {
        let index = Fixed(width_of(self.value_count.into()));
        let aggregate = self
            .stream
            .define(&[Literal(code::CONSTANT_AGGREGATE), Array, index]);
        self.stream
            .define(&[Literal(code::CONSTANT_STRING), Array, Fixed(8)]);
        self.stream
            .define(&[Literal(code::CONSTANT_C_STRING), Array, Fixed(7)]);
        self.stream
            .define(&[Literal(code::CONSTANT_C_STRING), Array, Char6]);
        self.constants(&self.numbering.constants, Some(&aggregate));
    }

    /// Only the module's own block of constants has an abbreviation for aggregates.
    fn constants(&mut self, constants: &[Value], aggregate: Option<&Abbreviation>) {
        let module = self.module;
        let abbreviations = self.abbreviations;
        let mut current_type = None;
        for &constant in constants {
            let (kind, ty, operands) = module.identity(constant);
            if current_type.replace(ty) != Some(ty) {
                self.abbreviated(
                    &abbreviations.constant_type,
                    code::CONSTANT_TYPE,
                    [self.ty(ty)],
                );
            }
            match kind {
                _ if module.is_zero(constant) => self.record(code::CONSTANT_NULL, []),
                Kind::Scalar(bits) if is_float(ty) => self.record(code::CONSTANT_FLOAT, [bits]),
                Kind::Scalar(_) => {
                    let value = module.signed(constant).map(signed);
                    self.abbreviated(
                        &abbreviations.constant_integer,
                        code::CONSTANT_INTEGER,
                        value,
                    );
                }
                Kind::Aggregate if module.is_data(constant) => {
                    self.record(
                        code::CONSTANT_DATA,
                        operands.iter().filter_map(|&element| module.bits(element)),
                    );
                }
                Kind::Aggregate => {
                    for &element in operands {
                        self.fields.push(self.value(element));
                    }
                    self.abbreviated(aggregate, code::CONSTANT_AGGREGATE, []);
                }
                Kind::ConstantCast => {
                    let fields = [
                        Cast::Bitcast as u64,
                        self.type_of(operands[0]),
                        self.value(operands[0]),
                    ];
                    self.abbreviated(&abbreviations.constant_cast, code::CONSTANT_CAST, fields);
                }
                Kind::ConstantElement => {
                    self.fields.push(self.pointee(operands[0]));
                    for &operand in operands {
                        self.fields
                            .extend([self.type_of(operand), self.value(operand)]);
                    }
                    self.finish_record(code::CONSTANT_ELEMENT);
                }
                _ => self.record(code::CONSTANT_UNDEF, []),
            }
        }
    }

    fn metadata(&mut self) {
        let module = self.module;
        let numbering = self.numbering;
        let is_location = |node: &Node| matches!(&module.metadata[node.index()], Metadata::Debug(it) if it.form == Form::Location);
        let string = self
            .stream
            .define(&[Literal(code::METADATA_STRING), Array, Fixed(8)]);
        let location = numbering.nodes.iter().any(is_location).then(|| {
            let (line, column, node) = (Variable(6), Variable(8), Variable(6));
            self.stream.define(&[
                Literal(code::METADATA_LOCATION),
                Fixed(1),
                line,
                column,
                node,
                node,
            ])
        });
        let name = self
            .stream
            .define(&[Literal(code::METADATA_NAME), Array, Fixed(8)]);

        let number = |node| u64::from(numbering.node_numbers[node]);
        let optional = |node: &Option<_>| node.map_or(0, |node| number(node) + 1);
        for node in &numbering.nodes {
            match &module.metadata[node.index()] {
                Metadata::Text(text) => {
                    self.abbreviated(&string, code::METADATA_STRING, characters(text))
                }
                &Metadata::Value(value) => self.value_node(value),
                Metadata::Tuple(operands) => {
                    self.record(code::METADATA_NODE, operands.iter().map(optional))
                }
                Metadata::Distinct(operands) => {
                    self.record(code::METADATA_DISTINCT, operands.iter().map(optional))
                }
                Metadata::Debug(debug) => {
                    let abbreviation = location.as_ref().filter(|_| debug.form == Form::Location);
                    self.abbreviated(abbreviation, debug.form as u32, debug.record(number));
                }
            }
        }
        for (text, nodes) in numbering.named_lists() {
            self.abbreviated(&name, code::METADATA_NAME, characters(text));
            self.record(code::METADATA_NAMED_NODE, nodes.map(number));
        }
    }

    fn value_node(&mut self, value: Value) {
        self.record(
            code::METADATA_VALUE,
            [self.type_of(value), self.value(value)],
        );
    }

    fn attachment_kinds(&mut self) {
        let own = self.numbering.attachments.iter().map(|kind| kind.name());
        for (number, name) in (0..).zip(BUILT_IN_ATTACHMENTS.into_iter().chain(own)) {
            self.stream
                .record_with_text(code::METADATA_KIND, &[number], name);
        }
    }

    /// The names of the globals and the functions, in alphabetical order.
    fn symbols(&mut self) {
        let numbering = self.numbering;
        let abbreviations = self.abbreviations;
        let globals = numbering
            .globals
            .iter()
            .map(|global| (&global.name, global.value));
        let functions = numbering
            .functions
            .iter()
            .map(|function| (&function.name, function.value));
        let mut symbols: Vec<_> = globals.chain(functions).collect();
        if symbols.is_empty() {
            return;
        }
        symbols.sort_unstable();
        self.block(block::SYMBOLS, |writer| {
            for (name, value) in symbols {
                let abbreviation = if is_char6(name) {
                    &abbreviations.symbol_char6
                } else if name.is_ascii() {
                    &abbreviations.symbol_7_bits
                } else {
                    &abbreviations.symbol_8_bits
                };
                writer.fields.push(writer.value(value));
                writer.abbreviated(abbreviation, code::SYMBOL, characters(name));
            }
        });
    }
}
