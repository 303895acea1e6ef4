//! Writes a module as text. Values and labels are numbered in order, so equal functions print alike.

use std::fmt::Write;

use indexmap::IndexSet;

use super::{mnemonic, suffixes};
use crate::base::IdMap;
use crate::ir::{
    BlockId, Constant, Context, Function, Global, GlobalKind, Inst, InstId, Local, LocalId, Module,
    Op, Value, ValueKind,
};
use crate::target::Majorness;
use crate::types::{Scalar, StructId, Ty, TyKind, Types};

pub fn print(module: &Module) -> String {
    let cx = &module.cx;
    let mut structs = IndexSet::new();
    let globals = cx.globals.iter().map(|(_, global)| global.ty);
    let locals = module
        .functions
        .iter()
        .flat_map(|(_, function)| types_in(cx, function));
    globals
        .chain(locals)
        .for_each(|ty| collect_structs(&cx.types, ty, &mut structs));

    let mut text: String = structs.iter().map(|&id| structure(&cx.types, id)).collect();
    text.extend(cx.globals.iter().map(|(_, declared)| global(cx, declared)));
    for (id, function) in module.functions.iter() {
        if !text.is_empty() {
            text.push('\n');
        }
        if let Some(entry) = module.entries.iter().find(|entry| entry.function == id) {
            text += &format!("entry {} ", entry.stage.name());
        }
        let (values, labels) = (Numbers::default(), Numbers::default());
        Printer {
            module,
            function,
            text: &mut text,
            values,
            labels,
        }
        .function();
    }
    text
}

fn types_in(cx: &Context, function: &Function) -> Vec<Ty> {
    let mut types = vec![function.result];
    types.extend(
        function.blocks[function.body]
            .params
            .iter()
            .map(|&param| function.locals[param].ty),
    );
    function.walk(function.body, &mut |_, inst| {
        let values = inst
            .args
            .iter()
            .copied()
            .chain(inst.results.iter().map(Value::from));
        types.extend(values.map(|value| cx.type_of(function, value)));
    });
    types
}

/// Adds the structs in `ty`, each after those that it holds.
fn collect_structs(types: &Types, ty: Ty, found: &mut IndexSet<StructId>) {
    match types.kind(ty) {
        TyKind::Array(inner, _) | TyKind::Reference(inner) => collect_structs(types, inner, found),
        TyKind::Resource(resource) => collect_structs(types, resource.element, found),
        TyKind::Struct(id) if !found.contains(&id) => {
            types[id]
                .fields
                .iter()
                .for_each(|field| collect_structs(types, field.ty, found));
            found.insert(id);
        }
        _ => {}
    }
}

fn list(items: impl Iterator<Item = String>) -> String {
    items.collect::<Vec<_>>().join(", ")
}

fn structure(types: &Types, id: StructId) -> String {
    let fields = types[id].fields.iter().map(|field| {
        let by_rows = field.majorness == Majorness::Row && types.innermost(field.ty).is_matrix();
        format!(
            "{}: {}{}",
            field.name,
            if by_rows { "row_major " } else { "" },
            types.name(field.ty)
        )
    });
    format!("struct {} {{ {} }}\n", types[id].name, list(fields))
}

fn global(cx: &Context, global: &Global) -> String {
    let number = |word: &str, number: Option<u32>| {
        number.map_or(String::new(), |number| format!(" {word} {number}"))
    };
    let kind = match &global.kind {
        GlobalKind::Static => "static".into(),
        GlobalKind::Persistent => "kept".into(),
        GlobalKind::GroupShared => "groupshared".into(),
        GlobalKind::Bundle(_) => "bundle".into(),
        GlobalKind::Pipeline(passed) => passed.name().into(),
        GlobalKind::Inline { storage_class } => format!("inline {storage_class}"),
        GlobalKind::Table(contents) => format!("table {}", constant(cx, *contents)),
        GlobalKind::Input(varying) => format!("input {} {}", varying.semantic, varying.index),
        GlobalKind::Output(varying) => format!("output {} {}", varying.semantic, varying.index),
        GlobalKind::Resource(binding) => {
            format!(
                "resource{}{}",
                number("register", binding.register),
                number("space", binding.space)
            )
        }
        GlobalKind::Specialization { id, default } => {
            format!("specialization {id} {}", constant(cx, *default))
        }
    };
    format!("@{}: {} = {kind}\n", global.name, cx.types.name(global.ty))
}

fn constant(cx: &Context, value: Value) -> String {
    let id = value
        .as_constant()
        .expect("a constant's parts are constants");
    let ty = cx.constants.ty(id);
    let contents = match &cx.constants[id] {
        Constant::Zero => "zero".into(),
        Constant::Undefined => "undef".into(),
        Constant::Composite(parts) => list(parts.iter().map(|&part| constant(cx, part))),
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

/// Numbers in the order of first mention.
struct Numbers<K> {
    given: IdMap<K, Option<u32>>,
    count: u32,
}

impl<K> Default for Numbers<K> {
    fn default() -> Self {
        Numbers {
            given: IdMap::default(),
            count: 0,
        }
    }
}

impl<K> Numbers<K> {
    fn of(&mut self, id: crate::base::Id<K>) -> u32 {
        *self.given[id].get_or_insert_with(|| {
            self.count += 1;
            self.count - 1
        })
    }
}

struct Printer<'a> {
    module: &'a Module,
    function: &'a Function,
    text: &'a mut String,
    values: Numbers<Local>,
    labels: Numbers<Inst>,
}

impl Printer<'_> {
    fn function(&mut self) {
        let function = self.function;
        let params = self.definitions(function.blocks[function.body].params.iter().copied());
        *self.text += &format!("fn {}({params})", function.name);
        if function.result != Ty::VOID {
            *self.text += &format!(" -> {}", self.module.cx.types.name(function.result));
        }
        self.block(function.body, 0);
        self.text.push('\n');
    }

    fn definitions(&mut self, locals: impl Iterator<Item = LocalId>) -> String {
        let (types, function) = (&self.module.cx.types, self.function);
        list(locals.map(|id| {
            format!(
                "%{}: {}",
                self.values.of(id),
                types.name(function.locals[id].ty)
            )
        }))
    }

    fn value(&mut self, value: Value) -> String {
        match value.kind() {
            ValueKind::Local(id) => format!("%{}", self.values.of(id)),
            ValueKind::Constant(_) => constant(&self.module.cx, value),
            ValueKind::Global(id) => format!("@{}", self.module.cx.globals[id].name),
        }
    }

    fn new_line(&mut self, depth: usize) {
        write!(self.text, "\n{:1$}", "", 2 * depth).expect("a string takes any text");
    }

    fn block(&mut self, block: BlockId, depth: usize) {
        *self.text += " {";
        for &id in &self.function.blocks[block].insts {
            self.new_line(depth + 1);
            self.inst(id, depth + 1);
        }
        self.new_line(depth);
        self.text.push('}');
    }

    fn inst(&mut self, id: InstId, depth: usize) {
        let (function, inst) = (self.function, &self.function.insts[id]);
        let results = self.definitions(inst.results.iter());
        let detail = match inst.op {
            Op::Swizzle(lanes) => {
                let count = function.locals[inst.results.at(0)].ty.lanes();
                lanes[..count.into()]
                    .iter()
                    .map(|&lane| char::from(b"xyzw"[usize::from(lane)]))
                    .collect()
            }
            Op::Var(name) | Op::Unset(name) => self.module.cx.names[name].clone(),
            Op::Print(format) | Op::DebugValue(format) => {
                format!("{:?}", self.module.cx.names[format])
            }
            Op::Call(callee) => self.module.functions[callee].name.clone(),
            Op::Exit(construct) => format!("^{}", self.labels.of(construct)),
            _ if inst.blocks.is_empty() => String::new(),
            _ => format!("^{}", self.labels.of(id)),
        };
        let words = [
            if results.is_empty() {
                results
            } else {
                results + " ="
            },
            mnemonic(inst.op) + &suffixes(inst.flags),
            detail,
            list(inst.args.iter().map(|&arg| self.value(arg))),
        ];
        *self.text += &words
            .into_iter()
            .filter(|word| !word.is_empty())
            .collect::<Vec<_>>()
            .join(" ");
        for (index, inner) in inst.blocks.iter().enumerate() {
            let block = &function.blocks[inner];
            if let Op::Switch(_) = inst.op {
                self.new_line(depth);
                *self.text += "case";
                for label in &block.labels {
                    *self.text += &label.map_or(" default".into(), |bits| format!(" {bits}"));
                }
            } else if index > 0 {
                *self.text += " else";
            }
            if !block.params.is_empty() {
                let params = self.definitions(block.params.iter().copied());
                *self.text += &format!(" ({params})");
            }
            self.block(inner, depth);
        }
    }
}
