//! Prints a module as text: its structs, then its globals, and then its functions.
//!
//! ```text
//! struct Light { colour: float3, range: float }
//! @lights: StructuredBuffer<Light> = resource register 1
//!
//! fn range(%0: uint) -> float {
//!   %1: StructuredBuffer<Light> = load @lights
//!   %2: float = load %1, %0, 1u
//!   return %2
//! }
//! ```
//!
//! Values (`%0`) and the labels of control flow (`^0`) are numbered in the order in which they are
//! printed, and not by their ids. So two functions with the same code print the same.

use indexmap::IndexSet;

use super::mnemonic::{SWIZZLE_LETTERS, flag_suffixes, mnemonic};
use crate::base::{Id, IdMap};
use crate::ir::{
    BlockId, Constant, Context, Function, Global, GlobalKind, Inst, InstId, Local, LocalId, Module,
    Op, Value, ValueKind,
};
use crate::target::Majorness;
use crate::types::{Scalar, StructId, Ty, TyKind, Types};

const INDENT: &str = "  ";

pub fn print(module: &Module) -> String {
    let cx = &module.cx;
    let mut text = String::new();
    for id in used_structs(module) {
        text += &format_struct(&cx.types, id);
    }
    for (_, global) in cx.globals.iter() {
        text += &format_global(cx, global);
    }

    for (id, function) in module.functions.iter() {
        if !text.is_empty() {
            text.push('\n');
        }
        if let Some(entry) = module.entries.iter().find(|entry| entry.function == id) {
            text += &format!("entry {} ", entry.stage.name());
        }
        let mut printer = FunctionPrinter {
            module,
            function,
            text: &mut text,
            value_numbers: Numbering::new(),
            label_numbers: Numbering::new(),
        };
        printer.print_function();
    }
    text
}

/// The structs that the module's globals and code use, each after the structs that it contains.
fn used_structs(module: &Module) -> IndexSet<StructId> {
    let cx = &module.cx;
    let mut structs = IndexSet::new();
    let mut visit_type = |ty: Ty| collect_structs(&cx.types, ty, &mut structs);

    for (_, global) in cx.globals.iter() {
        visit_type(global.ty);
    }
    for (_, function) in module.functions.iter() {
        visit_type(function.result);
        for &param in &function.blocks[function.body].params {
            visit_type(function.locals[param].ty);
        }
        function.walk(function.body, &mut |_, inst| {
            for &arg in &inst.args {
                visit_type(cx.type_of(function, arg));
            }
            for result in inst.results.iter() {
                visit_type(function.locals[result].ty);
            }
        });
    }
    structs
}

/// Adds the structs in `ty` to `structs`, each after the structs that it contains.
fn collect_structs(types: &Types, ty: Ty, structs: &mut IndexSet<StructId>) {
    match types.kind(ty) {
        TyKind::Array(inner, _) | TyKind::Reference(inner) => {
            collect_structs(types, inner, structs);
        }
        TyKind::Resource(resource) => collect_structs(types, resource.element, structs),
        TyKind::Struct(id) if !structs.contains(&id) => {
            for field in &types[id].fields {
                collect_structs(types, field.ty, structs);
            }
            structs.insert(id);
        }
        _ => {}
    }
}

fn comma_separated(items: impl Iterator<Item = String>) -> String {
    items.collect::<Vec<_>>().join(", ")
}

/// The line that declares a struct.
fn format_struct(types: &Types, id: StructId) -> String {
    let mut fields = Vec::new();
    for field in &types[id].fields {
        let is_row_major =
            field.majorness == Majorness::Row && types.innermost(field.ty).is_matrix();
        let modifier = if is_row_major { "row_major " } else { "" };
        let ty = types.name(field.ty);
        fields.push(format!("{}: {modifier}{ty}", field.name));
    }
    format!("struct {} {{ {} }}\n", types[id].name, fields.join(", "))
}

/// The line that declares a global.
fn format_global(cx: &Context, global: &Global) -> String {
    let kind = match &global.kind {
        GlobalKind::Static => "static".into(),
        GlobalKind::Persistent => "persistent".into(),
        GlobalKind::GroupShared => "groupshared".into(),
        GlobalKind::Bundle(_) => "bundle".into(),
        GlobalKind::Pipeline(storage) => storage.name().into(),
        GlobalKind::Inline { storage_class } => format!("inline {storage_class}"),
        GlobalKind::Table(contents) => format!("table {}", format_constant(cx, *contents)),
        GlobalKind::Input(varying) => format!("input {} {}", varying.semantic, varying.index),
        GlobalKind::Output(varying) => format!("output {} {}", varying.semantic, varying.index),
        GlobalKind::Resource(binding) => {
            let mut text = String::from("resource");
            if let Some(register) = binding.register {
                text += &format!(" register {register}");
            }
            if let Some(space) = binding.space {
                text += &format!(" space {space}");
            }
            text
        }
        GlobalKind::Specialization { id, default } => {
            format!("specialization {id} {}", format_constant(cx, *default))
        }
    };
    format!("@{}: {} = {kind}\n", global.name, cx.types.name(global.ty))
}

/// Formats a `bool`, an `int`, a `uint` or a `float` as a bare literal, such as `1u`. Any other
/// constant is its type and then its contents in parentheses, such as `int2(1, 2)`.
fn format_constant(cx: &Context, value: Value) -> String {
    let id = value
        .as_constant()
        .expect("a constant's parts are constants");
    let ty = cx.constants.ty(id);

    let contents = match &cx.constants[id] {
        Constant::Zero => "zero".into(),
        Constant::Undefined => "undef".into(),
        Constant::Composite(parts) => {
            comma_separated(parts.iter().map(|&part| format_constant(cx, part)))
        }
        &Constant::Scalar(bits) => match ty.element() {
            Scalar::Bool => return (bits != 0).to_string(),
            Scalar::I32 => return (bits as i32).to_string(),
            Scalar::U32 => return format!("{bits}u"),
            Scalar::F32 => return format!("{:?}", f32::from_bits(bits as u32)),
            scalar if scalar.is_float() => format!("{:?}", scalar.decode_float(bits)),
            scalar => scalar.decode_int(bits).to_string(),
        },
    };
    format!("{}({contents})", cx.types.name(ty))
}

/// Numbers ids from 0, in the order in which they are first asked for.
struct Numbering<T> {
    numbers: IdMap<T, Option<u32>>,
    next_number: u32,
}

impl<T> Numbering<T> {
    fn new() -> Self {
        Numbering {
            numbers: IdMap::default(),
            next_number: 0,
        }
    }

    fn number_of(&mut self, id: Id<T>) -> u32 {
        if let Some(number) = self.numbers[id] {
            return number;
        }
        let number = self.next_number;
        self.numbers[id] = Some(number);
        self.next_number += 1;
        number
    }
}

/// Appends one function to `text`. In its methods, `depth` is the level of indentation.
struct FunctionPrinter<'a> {
    module: &'a Module,
    function: &'a Function,
    text: &'a mut String,
    value_numbers: Numbering<Local>,
    /// The label of each instruction that owns blocks, by which an `exit` names it.
    label_numbers: Numbering<Inst>,
}

impl FunctionPrinter<'_> {
    fn print_function(&mut self) {
        let function = self.function;
        let params = self.format_params(function.body);
        *self.text += &format!("fn {}({params})", function.name);
        if function.result != Ty::VOID {
            *self.text += &format!(" -> {}", self.module.cx.types.name(function.result));
        }
        self.print_block(function.body, 0);
        self.text.push('\n');
    }

    fn start_line(&mut self, depth: usize) {
        self.text.push('\n');
        for _ in 0..depth {
            self.text.push_str(INDENT);
        }
    }

    /// Prints a block's instructions between braces.
    fn print_block(&mut self, block: BlockId, depth: usize) {
        *self.text += " {";
        for &id in &self.function.blocks[block].insts {
            self.start_line(depth + 1);
            self.print_inst(id);
            self.print_owned_blocks(id, depth + 1);
        }
        self.start_line(depth);
        self.text.push('}');
    }

    /// Prints `results = mnemonic.flags immediate operands`, without the parts that are empty.
    fn print_inst(&mut self, id: InstId) {
        let inst = &self.function.insts[id];
        if !inst.results.is_empty() {
            let results = self.format_definitions(inst.results.iter());
            *self.text += &format!("{results} = ");
        }
        *self.text += &mnemonic(inst.op);
        *self.text += &flag_suffixes(inst.flags);

        let immediate = self.format_immediate(id);
        let operands = comma_separated(inst.args.iter().map(|&arg| self.format_value(arg)));
        for part in [immediate, operands] {
            if !part.is_empty() {
                self.text.push(' ');
                *self.text += &part;
            }
        }
    }

    /// Prints the blocks of an `if`, a `loop`, a `switch` or a `scope`.
    fn print_owned_blocks(&mut self, id: InstId, depth: usize) {
        let inst = &self.function.insts[id];
        for (position, block) in inst.blocks.iter().enumerate() {
            if let Op::Switch(_) = inst.op {
                self.start_line(depth);
                self.print_case_labels(block);
            } else if position > 0 {
                *self.text += " else";
            }

            let params = self.format_params(block);
            if !params.is_empty() {
                *self.text += &format!(" ({params})");
            }
            self.print_block(block, depth);
        }
    }

    fn print_case_labels(&mut self, case: BlockId) {
        *self.text += "case";
        for label in &self.function.blocks[case].labels {
            match label {
                Some(bits) => *self.text += &format!(" {bits}"),
                None => *self.text += " default",
            }
        }
    }

    /// The word between the mnemonic and the operands, which is a swizzle, a name or a label. For
    /// most ops it is empty.
    fn format_immediate(&mut self, id: InstId) -> String {
        let inst = &self.function.insts[id];
        let names = &self.module.cx.names;
        match inst.op {
            Op::Swizzle(lanes) => {
                let length = self.function.locals[inst.results.at(0)].ty.lanes();
                let letter = |&lane: &u8| SWIZZLE_LETTERS[usize::from(lane)];
                lanes[..length.into()].iter().map(letter).collect()
            }
            Op::Var(name) | Op::Unset(name) => names[name].clone(),
            Op::Print(string) | Op::DebugValue(string) => format!("{:?}", names[string]),
            Op::Call(callee) => self.module.functions[callee].name.clone(),
            Op::Exit(target) => format!("^{}", self.label_numbers.number_of(target)),
            _ if !inst.blocks.is_empty() => format!("^{}", self.label_numbers.number_of(id)),
            _ => String::new(),
        }
    }

    fn format_params(&mut self, block: BlockId) -> String {
        let params = &self.function.blocks[block].params;
        self.format_definitions(params.iter().copied())
    }

    /// Formats values where they are defined, with their types: `%0: int, %1: float`.
    fn format_definitions(&mut self, locals: impl Iterator<Item = LocalId>) -> String {
        let mut definitions = Vec::new();
        for id in locals {
            let number = self.value_numbers.number_of(id);
            let ty = self.module.cx.types.name(self.function.locals[id].ty);
            definitions.push(format!("%{number}: {ty}"));
        }
        definitions.join(", ")
    }

    fn format_value(&mut self, value: Value) -> String {
        match value.kind() {
            ValueKind::Local(id) => format!("%{}", self.value_numbers.number_of(id)),
            ValueKind::Constant(_) => format_constant(&self.module.cx, value),
            ValueKind::Global(id) => format!("@{}", self.module.cx.globals[id].name),
        }
    }
}
