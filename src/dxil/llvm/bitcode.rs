//! Writes a module as LLVM 3.7 bitcode.

use super::bitstream::Bitstream;
use super::debug::Location;
use super::numbering::Numbering;
use super::types::{VOID, is_float};
use super::{
    Attachment, Block, BlockData, Cast, Definition, Function, Kind, Metadata, Module, Node, Type, TypeKind, Value,
};

mod block {
    pub const MODULE: u32 = 8;
    pub const ATTRIBUTES: u32 = 9;
    pub const ATTRIBUTE_GROUPS: u32 = 10;
    pub const CONSTANTS: u32 = 11;
    pub const FUNCTION: u32 = 12;
    pub const SYMBOLS: u32 = 14;
    pub const METADATA: u32 = 15;
    pub const ATTACHMENTS: u32 = 16;
    pub const TYPES: u32 = 17;
}

/// The codes of records, each prefixed by the block that it is in.
mod code {
    pub const MODULE_VERSION: u32 = 1;
    pub const MODULE_TRIPLE: u32 = 2;
    pub const MODULE_DATA_LAYOUT: u32 = 3;
    pub const MODULE_GLOBAL: u32 = 7;
    pub const MODULE_FUNCTION: u32 = 8;
    pub const ATTRIBUTE_SET: u32 = 2;
    pub const ATTRIBUTE_GROUP: u32 = 3;
    pub const TYPE_COUNT: u32 = 1;
    pub const TYPE_VOID: u32 = 2;
    pub const TYPE_FLOAT: u32 = 3;
    pub const TYPE_DOUBLE: u32 = 4;
    pub const TYPE_INTEGER: u32 = 7;
    pub const TYPE_POINTER: u32 = 8;
    pub const TYPE_HALF: u32 = 10;
    pub const TYPE_ARRAY: u32 = 11;
    pub const TYPE_VECTOR: u32 = 12;
    pub const TYPE_METADATA: u32 = 16;
    pub const TYPE_LITERAL_STRUCT: u32 = 18;
    pub const TYPE_NAME: u32 = 19;
    pub const TYPE_NAMED_STRUCT: u32 = 20;
    pub const TYPE_FUNCTION: u32 = 21;
    pub const CONSTANT_TYPE: u32 = 1;
    pub const CONSTANT_NULL: u32 = 2;
    pub const CONSTANT_UNDEF: u32 = 3;
    pub const CONSTANT_INTEGER: u32 = 4;
    pub const CONSTANT_FLOAT: u32 = 6;
    pub const CONSTANT_AGGREGATE: u32 = 7;
    pub const CONSTANT_CAST: u32 = 11;
    pub const CONSTANT_ELEMENT: u32 = 20;
    pub const CONSTANT_DATA: u32 = 22;
    pub const METADATA_STRING: u32 = 1;
    pub const METADATA_VALUE: u32 = 2;
    pub const METADATA_NODE: u32 = 3;
    pub const METADATA_NAME: u32 = 4;
    pub const METADATA_DISTINCT: u32 = 5;
    pub const METADATA_KIND: u32 = 6;
    pub const METADATA_NAMED_NODE: u32 = 10;
    pub const ATTACHMENT: u32 = 11;
    pub const SYMBOL: u32 = 1;
    pub const FUNCTION_BLOCK_COUNT: u32 = 1;
    pub const FUNCTION_BINARY: u32 = 2;
    pub const FUNCTION_CAST: u32 = 3;
    pub const FUNCTION_EXTRACT_LANE: u32 = 6;
    pub const FUNCTION_INSERT_LANE: u32 = 7;
    pub const FUNCTION_RETURN: u32 = 10;
    pub const FUNCTION_BRANCH: u32 = 11;
    pub const FUNCTION_SWITCH: u32 = 12;
    pub const FUNCTION_UNREACHABLE: u32 = 15;
    pub const FUNCTION_PHI: u32 = 16;
    pub const FUNCTION_ALLOCA: u32 = 19;
    pub const FUNCTION_LOAD: u32 = 20;
    pub const FUNCTION_EXTRACT: u32 = 26;
    pub const FUNCTION_COMPARE: u32 = 28;
    pub const FUNCTION_SELECT: u32 = 29;
    pub const FUNCTION_SAME_LOCATION: u32 = 33;
    pub const FUNCTION_CALL: u32 = 34;
    pub const FUNCTION_LOCATION: u32 = 35;
    pub const FUNCTION_ATOMIC: u32 = 38;
    pub const FUNCTION_ELEMENT: u32 = 43;
    pub const FUNCTION_STORE: u32 = 44;
    pub const FUNCTION_COMPARE_EXCHANGE: u32 = 46;
}

const MAGIC: u32 = u32::from_le_bytes(*b"BC\xc0\xde");
/// Version 1 has operands that count back from their instruction.
const RELATIVE_OPERANDS: u64 = 1;
const ALL_FAST_MATH_FLAGS: u64 = 31;
const SEQUENTIALLY_CONSISTENT: u64 = 6;
const CROSS_THREAD: u64 = 1;
const INTERNAL_LINKAGE: u64 = 3;
/// LLVM reserves the kinds of attachment below this.
const FIRST_ATTACHMENT_KIND: u64 = 14;

/// The sign goes in the lowest bit.
fn signed(value: i64) -> u64 {
    value.unsigned_abs() << 1 | u64::from(value < 0)
}

fn alignment(bytes: u64) -> u64 {
    u64::from(bytes.ilog2()) + 1
}

struct Writer<'m> {
    module: &'m Module,
    numbering: &'m Numbering<'m>,
    stream: Bitstream,
    /// The record being made.
    fields: Vec<u64>,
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
        let mut writer = Writer { module: self, numbering, stream: Bitstream::new(), fields: Vec::with_capacity(32) };
        writer.stream.fixed(MAGIC, 32);
        writer.block(block::MODULE, Writer::module);
        writer.stream.into_bytes()
    }
}

impl Writer<'_> {
    fn block(&mut self, block: u32, contents: impl FnOnce(&mut Self)) {
        self.stream.enter(block);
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

    fn module(&mut self) {
        let (module, numbering) = (self.module, self.numbering);
        self.record(code::MODULE_VERSION, [RELATIVE_OPERANDS]);
        if !numbering.attributes.is_empty() {
            self.block(block::ATTRIBUTE_GROUPS, Writer::attribute_groups);
            let groups = 1..=numbering.attributes.len() as u64;
            self.block(block::ATTRIBUTES, |writer| {
                groups.for_each(|group| writer.record(code::ATTRIBUTE_SET, [group]))
            });
        }
        self.block(block::TYPES, Writer::types);
        self.stream.record_with_text(code::MODULE_TRIPLE, &[], super::TRIPLE);
        self.stream.record_with_text(code::MODULE_DATA_LAYOUT, &[], module.data_layout());
        self.declarations();
        self.block(block::CONSTANTS, Writer::constants);
        self.block(block::METADATA, Writer::metadata);
        self.block(block::METADATA, |writer| {
            for kind in Attachment::ALL {
                writer.stream.record_with_text(
                    code::METADATA_KIND,
                    &[FIRST_ATTACHMENT_KIND + kind as u64],
                    kind.name(),
                );
            }
        });
        self.block(block::SYMBOLS, |writer| {
            let globals = numbering.globals.iter().map(|global| (global.value, &global.name));
            for (value, name) in globals.chain(numbering.functions.iter().map(|f| (f.value, &f.name))) {
                writer.stream.record_with_text(code::SYMBOL, &[numbering.value(value)], name);
            }
        });
        for function in numbering.functions.iter().filter(|function| numbering.defines(function)) {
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
            self.fields.extend(attributes.known().flat_map(|(_, number)| [KNOWN, number]));
            for (key, value) in attributes.textual() {
                self.fields.push(if value.is_some() { KEY_AND_VALUE } else { KEY });
                let texts = [key].into_iter().chain(value);
                self.fields.extend(texts.flat_map(|text| text.bytes().chain([0])).map(u64::from));
            }
            self.finish_record(code::ATTRIBUTE_GROUP);
        }
    }

    fn types(&mut self) {
        let numbering = self.numbering;
        self.record(code::TYPE_COUNT, [numbering.types.len() as u64]);
        for &ty in &numbering.types {
            let kind = &self.module.types[ty];
            let (code, before, after) = match *kind {
                TypeKind::Void => (code::TYPE_VOID, None, None),
                TypeKind::Metadata => (code::TYPE_METADATA, None, None),
                TypeKind::Integer(bits) => (code::TYPE_INTEGER, Some(bits), None),
                TypeKind::Float(16) => (code::TYPE_HALF, None, None),
                TypeKind::Float(32) => (code::TYPE_FLOAT, None, None),
                TypeKind::Float(_) => (code::TYPE_DOUBLE, None, None),
                TypeKind::Pointer(_, space) => (code::TYPE_POINTER, None, Some(space as u32)),
                TypeKind::Array(_, length) => (code::TYPE_ARRAY, Some(length), None),
                TypeKind::Vector(_, length) => (code::TYPE_VECTOR, Some(length), None),
                TypeKind::Struct(None, _) => (code::TYPE_LITERAL_STRUCT, Some(0), None),
                TypeKind::Struct(Some(ref name), _) => {
                    self.stream.record_with_text(code::TYPE_NAME, &[], name);
                    (code::TYPE_NAMED_STRUCT, Some(0), None)
                }
                TypeKind::Function(_) => (code::TYPE_FUNCTION, Some(0), None),
            };
            let parts = kind.parts().iter().map(|&part| numbering.type_numbers[part]);
            self.record(code, before.into_iter().chain(parts).chain(after).map(u64::from));
        }
    }

    fn pointee(&self, pointer: Value) -> u64 {
        self.numbering.ty(self.module.types.pointee(self.module[pointer].ty))
    }

    fn declarations(&mut self) {
        const EXPLICIT_TYPE: u64 = 2;
        let (module, numbering) = (self.module, self.numbering);
        for global in &numbering.globals {
            let flags = (module.address_space(global.value) as u64) << 2 | EXPLICIT_TYPE | u64::from(global.constant);
            let (initializer, linkage) =
                global.initializer.map_or((0, 0), |value| (numbering.value(value) + 1, INTERNAL_LINKAGE));
            let alignment = alignment(module.alignment_behind(global.value));
            self.record(code::MODULE_GLOBAL, [self.pointee(global.value), flags, initializer, linkage, alignment, 0]);
        }
        for function in &numbering.functions {
            let attributes = numbering.attribute_set(function).map_or(0, |index| index as u64 + 1);
            let is_defined = numbering.defines(function);
            let linkage = if function.internal && is_defined { INTERNAL_LINKAGE } else { 0 };
            let fields = [self.pointee(function.value), 0, (!is_defined).into(), linkage, attributes];
            self.record(code::MODULE_FUNCTION, fields.into_iter().chain([0; 10]));
        }
    }

    fn constants(&mut self) {
        let (module, numbering) = (self.module, self.numbering);
        let mut current = None;
        for &constant in &numbering.constants {
            let (kind, ty, operands) = module.identity(constant);
            if current.replace(ty) != Some(ty) {
                self.record(code::CONSTANT_TYPE, [numbering.ty(ty)]);
            }
            match kind {
                _ if module.is_zero(constant) => self.record(code::CONSTANT_NULL, []),
                Kind::Scalar(bits) if is_float(ty) => self.record(code::CONSTANT_FLOAT, [bits]),
                Kind::Scalar(_) => self.record(code::CONSTANT_INTEGER, module.signed(constant).map(signed)),
                Kind::Aggregate if module.is_data(constant) => {
                    self.record(code::CONSTANT_DATA, operands.iter().filter_map(|&element| module.bits(element)));
                }
                Kind::Aggregate => {
                    self.record(code::CONSTANT_AGGREGATE, operands.iter().map(|&element| numbering.value(element)));
                }
                Kind::ConstantCast => {
                    let (from, value) = (numbering.ty(module[operands[0]].ty), numbering.value(operands[0]));
                    self.record(code::CONSTANT_CAST, [Cast::Bitcast as u64, from, value]);
                }
                Kind::ConstantElement => {
                    self.fields.push(self.pointee(operands[0]));
                    let typed = operands.iter().flat_map(|&v| [numbering.ty(module[v].ty), numbering.value(v)]);
                    self.record(code::CONSTANT_ELEMENT, typed);
                }
                _ => self.record(code::CONSTANT_UNDEF, []),
            }
        }
    }

    fn metadata(&mut self) {
        let numbering = self.numbering;
        self.nodes(&numbering.nodes);
        for (name, nodes) in numbering.named_lists() {
            self.stream.record_with_text(code::METADATA_NAME, &[], name);
            self.record(code::METADATA_NAMED_NODE, nodes.map(|node| numbering.node_numbers[node].into()));
        }
    }

    fn nodes(&mut self, nodes: &[Node]) {
        let (module, numbering) = (self.module, self.numbering);
        let number = |node| u64::from(numbering.node_numbers[node]);
        let optional = |node: &Option<_>| node.map_or(0, |node| number(node) + 1);
        for node in nodes {
            match &module.metadata[node.index()] {
                Metadata::Text(text) => self.stream.record_with_text(code::METADATA_STRING, &[], text),
                &Metadata::Value(value) => {
                    self.record(code::METADATA_VALUE, [numbering.ty(module[value].ty), numbering.value(value)]);
                }
                Metadata::Tuple(operands) => self.record(code::METADATA_NODE, operands.iter().map(optional)),
                Metadata::Distinct(operands) => self.record(code::METADATA_DISTINCT, operands.iter().map(optional)),
                Metadata::Debug(debug) => self.record(debug.form as u32, debug.record(number)),
            }
        }
    }

    fn function(&mut self, function: &Function) {
        let (module, numbering) = (self.module, self.numbering);
        self.record(code::FUNCTION_BLOCK_COUNT, [function.blocks.len() as u64]);
        let mut next_value = u64::from(numbering.module_values) + function.parameters.len() as u64;
        let (mut attachments, mut last_location) = (Vec::new(), None);
        if let nodes @ [_, ..] = &numbering.local_nodes[function.value][..] {
            self.block(block::METADATA, |writer| writer.nodes(nodes));
        }
        for &id in &function.blocks {
            let block = &module.blocks[id];
            for instruction in block.instructions() {
                self.instruction(instruction, next_value);
                self.location(module.locations.instructions[instruction], &mut last_location);
                next_value += u64::from(module[instruction].ty != VOID);
                attachments.push(module.attachment(instruction));
            }
            self.terminator(block, next_value);
            self.location(module.locations.terminators[id], &mut last_location);
            attachments.push(block.terminator.hint);
        }
        if attachments.iter().any(Option::is_some) {
            self.block(block::ATTACHMENTS, |writer| {
                for (position, (kind, node)) in (0..).zip(attachments).filter_map(|(at, each)| Some((at, each?))) {
                    let kind = FIRST_ATTACHMENT_KIND + kind as u64;
                    writer.record(code::ATTACHMENT, [position, kind, numbering.node_numbers[node].into()]);
                }
            });
        }
    }

    /// Of the instruction just written.
    fn location(&mut self, location: Option<Location>, last: &mut Option<Location>) {
        let Some(own @ Location { line, column, scope, inlined_at }) = location else { return };
        if last.replace(own) == location {
            return self.record(code::FUNCTION_SAME_LOCATION, []);
        }
        let optional = |node: Option<Node>| node.map_or(0, |node| self.numbering.node_numbers[node] + 1);
        self.record(
            code::FUNCTION_LOCATION,
            [line, column, optional(Some(scope)), optional(inlined_at)].map(u64::from),
        );
    }

    /// Only a phi refers forwards, so no operand needs its type spelled out.
    fn instruction(&mut self, instruction: Value, next_value: u64) {
        const EXPLICIT_CALL_TYPE: u64 = 1 << 15;
        const EXPLICIT_ALLOCA_TYPE: u64 = 1 << 6;
        let (module, numbering) = (self.module, self.numbering);
        let Definition { kind, ty, precise, .. } = module[instruction];
        let operands = module.operands(instruction);
        let relative = |value: Value| match module[value].kind {
            Kind::Metadata(node) => (next_value as u32).wrapping_sub(numbering.node_numbers[node]).into(),
            _ => next_value - numbering.value(value),
        };
        let all = operands.iter().copied().map(relative);
        let fast = || (is_float(module[operands[0]].ty) && !precise).then_some(ALL_FAST_MATH_FLAGS);
        let access = || [alignment(module.alignment_behind(operands[0])), 0];
        match kind {
            Kind::Binary(op) => self.record(code::FUNCTION_BINARY, all.chain([op as u64]).chain(fast())),
            Kind::Compare(op) => self.record(code::FUNCTION_COMPARE, all.chain([op as u64]).chain(fast())),
            Kind::Cast(op) => self.record(code::FUNCTION_CAST, all.chain([numbering.ty(ty), op as u64])),
            Kind::Select => self.record(code::FUNCTION_SELECT, [1, 2, 0].map(|index| relative(operands[index]))),
            Kind::Extract(member) => self.record(code::FUNCTION_EXTRACT, all.chain([member.into()])),
            Kind::ExtractLane => self.record(code::FUNCTION_EXTRACT_LANE, all),
            Kind::InsertLane => self.record(code::FUNCTION_INSERT_LANE, all),
            Kind::Phi(block, position) => {
                let distance = |value| signed(next_value as i64 - numbering.value(value) as i64);
                let edges =
                    numbering.incoming[block].iter().map(|&(from, edge)| (edge.inputs[position as usize], from));
                self.fields.push(numbering.ty(ty));
                self.record(
                    code::FUNCTION_PHI,
                    edges.flat_map(|(value, from)| [distance(value), numbering.block(from)]),
                );
            }
            Kind::Alloca => {
                let flags = alignment(module.alignment_behind(instruction)) | EXPLICIT_ALLOCA_TYPE;
                let (count_type, count) = (numbering.ty(module[operands[0]].ty), numbering.value(operands[0]));
                self.record(code::FUNCTION_ALLOCA, [self.pointee(instruction), count_type, count, flags]);
            }
            Kind::Element => self.record(code::FUNCTION_ELEMENT, [1, self.pointee(operands[0])].into_iter().chain(all)),
            Kind::Load => self.record(code::FUNCTION_LOAD, all.chain([numbering.ty(ty)]).chain(access())),
            Kind::Store => self.record(code::FUNCTION_STORE, all.chain(access())),
            Kind::Atomic(op) => {
                self.record(code::FUNCTION_ATOMIC, all.chain([op as u64, 0, SEQUENTIALLY_CONSISTENT, CROSS_THREAD]));
            }
            Kind::CompareExchange => {
                let ordering = [0, SEQUENTIALLY_CONSISTENT, CROSS_THREAD, SEQUENTIALLY_CONSISTENT, 0];
                self.record(code::FUNCTION_COMPARE_EXCHANGE, all.chain(ordering));
            }
            Kind::Call(_, callee) | Kind::CallFunction(callee) => {
                let callee = module.functions[callee as usize].value;
                self.fields.extend([0, EXPLICIT_CALL_TYPE, self.pointee(callee), relative(callee)]);
                self.record(code::FUNCTION_CALL, all);
            }
            _ => unreachable!("a finished block holds only instructions, not {kind:?}"),
        }
    }

    fn terminator(&mut self, block: &BlockData, next_value: u64) {
        let (numbering, terminator) = (self.numbering, &block.terminator);
        let relative = terminator.operand.map(|value| next_value - numbering.value(value));
        let mut targets = terminator.edges.iter().map(|edge| numbering.block(edge.target));
        if terminator.unreachable {
            self.record(code::FUNCTION_UNREACHABLE, []);
        } else if terminator.edges.is_empty() {
            self.record(code::FUNCTION_RETURN, relative);
        } else if let Some(&case) = terminator.cases.first() {
            self.fields.extend([numbering.ty(self.module[case].ty)].into_iter().chain(relative).chain(targets.next()));
            let cases = terminator.cases.iter().zip(targets);
            self.record(code::FUNCTION_SWITCH, cases.flat_map(|(&case, target)| [numbering.value(case), target]));
        } else {
            self.record(code::FUNCTION_BRANCH, targets.chain(relative));
        }
    }
}

impl Numbering<'_> {
    fn ty(&self, ty: Type) -> u64 {
        self.type_numbers[ty].into()
    }

    fn value(&self, value: Value) -> u64 {
        self.value_numbers[value.index()].into()
    }

    fn block(&self, block: Block) -> u64 {
        self.block_numbers[block].into()
    }
}
