//! Prints a module in LLVM 3.7's assembly language, as `dxc -dumpbin` would.

use std::fmt::{self, Display, Formatter};

use super::debug_metadata::{DebugField, DebugLocation, DebugNodeKind};
use super::instruction::{BinaryOp, BlockData, Edge, ValueKind};
use super::metadata::{AttachmentKind, MdNode, Metadata};
use super::module::{Function, GlobalVariable, Module, TRIPLE, Value, ValueData};
use super::numbering::Numbering;
use super::types::{AddressSpace, F16, I1, Type, TypeKind, VOID, is_float};
use crate::base::IdMap;

/// Text that is made when it is written.
struct Lazy<F>(F);

impl<F: Fn(&mut Formatter) -> fmt::Result> Display for Lazy<F> {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        self.0(f)
    }
}

fn lazy(write: impl Fn(&mut Formatter) -> fmt::Result) -> impl Display {
    Lazy(write)
}

fn list<T: Display>(items: impl Iterator<Item = T> + Clone) -> impl Display {
    lazy(move |f| {
        items
            .clone()
            .enumerate()
            .try_for_each(|(at, item)| write!(f, "{}{item}", [", ", ""][usize::from(at == 0)]))
    })
}

fn quoted(text: &str) -> impl Display {
    let escaped = lazy(move |f| {
        text.bytes().try_for_each(|byte| match byte {
            b' '..=b'~' if byte != b'"' && byte != b'\\' => write!(f, "{}", char::from(byte)),
            _ => write!(f, "\\{byte:02X}"),
        })
    });
    lazy(move |f| write!(f, "\"{escaped}\""))
}

fn name(name: &str) -> impl Display {
    let plain = name
        .bytes()
        .all(|byte| byte.is_ascii_alphanumeric() || b"-._".contains(&byte));
    lazy(move |f| {
        if plain {
            f.write_str(name)
        } else {
            quoted(name).fmt(f)
        }
    })
}

/// An operator's variant, which is named as LLVM spells it.
fn spelling(operator: impl fmt::Debug) -> String {
    format!("{operator:?}").to_lowercase()
}

fn address_space(space: AddressSpace) -> &'static str {
    if space == AddressSpace::GroupShared {
        " addrspace(3)"
    } else {
        ""
    }
}

struct Printer<'m> {
    module: &'m Module,
    numbering: Numbering<'m>,
    /// In text, blocks and instructions share one run of numbers in each function, and only tuples have one.
    values: IdMap<ValueData, u32>,
    blocks: IdMap<BlockData, u32>,
    nodes: IdMap<Metadata, usize>,
}

impl Display for Module {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let numbering = Numbering::of(self, &self.named_metadata, true);
        let (mut values, mut blocks, mut nodes) =
            (IdMap::default(), IdMap::default(), IdMap::default());
        for function in &numbering.functions {
            (0..)
                .zip(&function.parameters)
                .for_each(|(number, &parameter)| values[parameter] = number);
            let mut next = function.parameters.len() as u32;
            for &block in &function.blocks {
                blocks[block] = next;
                next += 1;
                for value in self.blocks[block]
                    .instructions()
                    .filter(|&value| self[value].ty != VOID)
                {
                    values[value] = next;
                    next += 1;
                }
            }
        }
        let is_tuple = |node: &&MdNode| {
            !matches!(
                self.metadata[node.index()],
                Metadata::String(_) | Metadata::Value(_)
            )
        };
        numbering
            .nodes
            .iter()
            .filter(is_tuple)
            .enumerate()
            .for_each(|(number, &node)| nodes[node] = number);
        Printer {
            module: self,
            numbering,
            values,
            blocks,
            nodes,
        }
        .module(f)
    }
}

impl Printer<'_> {
    fn module(&self, f: &mut Formatter) -> fmt::Result {
        let (module, numbering) = (self.module, &self.numbering);
        writeln!(
            f,
            "target datalayout = \"{}\"\ntarget triple = \"{}\"\n",
            module.data_layout(),
            TRIPLE
        )?;
        for &ty in &numbering.types {
            if let TypeKind::Struct(Some(_), members) = &module.types[ty] {
                writeln!(f, "{} = type {}", self.ty(ty), self.members(members))?;
            }
        }
        numbering
            .globals
            .iter()
            .try_for_each(|global| self.global(f, global))?;
        numbering
            .functions
            .iter()
            .try_for_each(|function| self.function(f, function))?;
        writeln!(f)?;
        for (number, attributes) in numbering.attributes.iter().enumerate() {
            let known = attributes
                .enum_attributes()
                .map(|(name, _)| name.to_string());
            let textual = attributes
                .string_attributes()
                .map(|(key, value)| match value {
                    Some(value) => format!("{}={}", quoted(key), quoted(value)),
                    None => quoted(key).to_string(),
                });
            let words = known.chain(textual).collect::<Vec<_>>().join(" ");
            writeln!(f, "attributes #{number} = {{ {words} }}")?;
        }
        writeln!(f)?;
        for (name, nodes) in numbering.named_lists() {
            writeln!(
                f,
                "!{name} = !{{{}}}",
                list(nodes.map(|node| self.node(Some(node))))
            )?;
        }
        writeln!(f)?;
        for &node in &numbering.nodes {
            let (prefix, operands) = match &module.metadata[node.index()] {
                Metadata::Tuple(operands) => ("", operands),
                Metadata::Distinct(operands) => ("distinct ", operands),
                Metadata::Debug(debug) => {
                    let prefix = if debug.distinct.is_some() {
                        "distinct "
                    } else {
                        ""
                    };
                    writeln!(
                        f,
                        "!{} = {prefix}{}",
                        self.nodes[node],
                        self.debug(debug.kind, &debug.fields)
                    )?;
                    continue;
                }
                Metadata::String(_) | Metadata::Value(_) => continue,
            };
            writeln!(
                f,
                "!{} = {prefix}!{{{}}}",
                self.nodes[node],
                list(operands.iter().map(|&node| self.node(node)))
            )?;
        }
        Ok(())
    }

    fn debug(&self, form: DebugNodeKind, fields: &[(&str, DebugField)]) -> String {
        let fields = fields.iter().map(|&(name, field)| {
            let value = match field {
                DebugField::Number(number) => number.to_string(),
                DebugField::Flag(flag) => flag.to_string(),
                DebugField::Symbolic(word, _) => word.into(),
                DebugField::Node(node) => match &self.module.metadata[node.index()] {
                    Metadata::String(text) => quoted(text).to_string(),
                    _ => self.node(Some(node)),
                },
            };
            if name.is_empty() {
                value
            } else {
                format!("{name}: {value}")
            }
        });
        format!("!DI{form:?}({})", list(fields))
    }

    fn located(&self, location: Option<DebugLocation>) -> String {
        location.map_or(String::new(), |location| {
            format!(
                ", !dbg {}",
                self.debug(DebugNodeKind::Location, &location.fields())
            )
        })
    }

    fn members(&self, members: &[Type]) -> String {
        if members.is_empty() {
            "{}".into()
        } else {
            format!("{{ {} }}", self.types(members))
        }
    }

    fn types(&self, types: &[Type]) -> String {
        list(types.iter().map(|&ty| self.ty(ty))).to_string()
    }

    fn ty(&self, ty: Type) -> String {
        match &self.module.types[ty] {
            TypeKind::Void => "void".into(),
            TypeKind::Metadata => "metadata".into(),
            TypeKind::Label => "label".into(),
            TypeKind::Integer(bits) => format!("i{bits}"),
            TypeKind::Float(16) => "half".into(),
            TypeKind::Float(32) => "float".into(),
            TypeKind::Float(_) => "double".into(),
            TypeKind::Pointer(pointee, space) => {
                format!("{}{}*", self.ty(*pointee), address_space(*space))
            }
            TypeKind::Array(element, length) => format!("[{length} x {}]", self.ty(*element)),
            TypeKind::Vector(element, length) => format!("<{length} x {}>", self.ty(*element)),
            TypeKind::Struct(Some(text), _) => format!("%{}", name(text)),
            TypeKind::Struct(None, members) => self.members(members),
            TypeKind::Function(parts) => {
                format!("{} ({})", self.ty(parts[0]), self.types(&parts[1..]))
            }
        }
    }

    fn pointee(&self, pointer: Value) -> String {
        self.ty(self.module.types.pointee(self.module[pointer].ty))
    }

    fn typed(&self, values: &[Value]) -> String {
        list(
            values
                .iter()
                .map(|&value| format!("{} {}", self.ty(self.module[value].ty), self.value(value))),
        )
        .to_string()
    }

    fn value(&self, value: Value) -> String {
        let module = self.module;
        let (kind, ty, operands) = module.value_key(value);
        match (
            kind,
            module.as_const_float(value),
            module.as_const_signed(value),
        ) {
            (ValueKind::Scalar(bits), ..) if ty == I1 => (bits != 0).to_string(),
            (ValueKind::Scalar(bits), ..) if ty == F16 => format!("0xH{bits:04X}"),
            (_, Some(real), _) => {
                // Decimal is used only where six digits are exact.
                let decimal = format!("{real:.6e}");
                match decimal
                    .split_once('e')
                    .and_then(|(digits, power)| Some((digits, power.parse::<i32>().ok()?)))
                {
                    Some((digits, power)) if decimal.parse() == Ok(real) => {
                        format!("{digits}e{power:+03}")
                    }
                    _ => format!("0x{:X}", real.to_bits()),
                }
            }
            (_, _, Some(integer)) => integer.to_string(),
            (ValueKind::Metadata(node), ..) => self.node(Some(node)),
            (ValueKind::Undef, ..) => "undef".into(),
            (ValueKind::Aggregate, ..) if module.is_null_value(value) => "zeroinitializer".into(),
            (ValueKind::Aggregate, ..) if matches!(module.types[ty], TypeKind::Array(..)) => {
                format!("[{}]", self.typed(operands))
            }
            (ValueKind::Aggregate, ..) if matches!(module.types[ty], TypeKind::Vector(..)) => {
                format!("<{}>", self.typed(operands))
            }
            (ValueKind::Aggregate, ..) => format!("{{ {} }}", self.typed(operands)),
            (ValueKind::ConstantGep, ..) => {
                format!(
                    "getelementptr inbounds ({}, {})",
                    self.pointee(operands[0]),
                    self.typed(operands)
                )
            }
            (ValueKind::ConstantBitcast, ..) => {
                format!("bitcast ({} to {})", self.typed(operands), self.ty(ty))
            }
            (ValueKind::Global(index), ..) => {
                format!("@{}", name(&module.globals[index as usize].name))
            }
            (ValueKind::Function(index), ..) => {
                format!("@{}", name(&module.functions[index as usize].name))
            }
            _ => format!("%{}", self.values[value]),
        }
    }

    fn node(&self, node: Option<MdNode>) -> String {
        let Some(node) = node else {
            return "null".into();
        };
        match &self.module.metadata[node.index()] {
            Metadata::String(text) => format!("!{}", quoted(text)),
            Metadata::Value(value) => self.typed(&[*value]),
            _ => format!("!{}", self.nodes[node]),
        }
    }

    fn global(&self, f: &mut Formatter, global: &GlobalVariable) -> fmt::Result {
        let (name, alignment) = (
            self.value(global.value),
            self.module.pointee_alignment(global.value),
        );
        let kind = if global.constant {
            "constant"
        } else {
            "global"
        };
        let Some(initializer) = global.initializer else {
            let (space, ty) = (
                address_space(self.module.address_space(global.value)),
                self.pointee(global.value),
            );
            return write!(
                f,
                "\n{name} = external{space} {kind} {ty}, align {alignment}\n"
            );
        };
        let address = if global.is_unnamed_addr() {
            " unnamed_addr"
        } else {
            ""
        };
        write!(
            f,
            "\n{name} = internal{address} {kind} {}, align {alignment}\n",
            self.typed(&[initializer])
        )
    }

    fn function(&self, f: &mut Formatter, function: &Function) -> fmt::Result {
        let module = self.module;
        let parts = module.types[module.types.pointee(module[function.value].ty)].contained_types();
        let keyword = if function.blocks.is_empty() {
            "declare"
        } else if function.internal {
            "define internal"
        } else {
            "define"
        };
        write!(
            f,
            "\n{keyword} {} {}({})",
            self.ty(parts[0]),
            self.value(function.value),
            self.types(&parts[1..])
        )?;
        self.numbering
            .attribute_set(function)
            .into_iter()
            .try_for_each(|set| write!(f, " #{set}"))?;
        for (position, &block) in function.blocks.iter().enumerate() {
            match position {
                0 => writeln!(f, " {{")?,
                _ => writeln!(f, "\n; <label>:{}", self.blocks[block])?,
            }
            let (block, end) = (
                &module.blocks[block],
                self.located(module.debug_locations.terminators[block]),
            );
            for instruction in block.instructions() {
                let result = if module[instruction].ty == VOID {
                    String::new()
                } else {
                    self.value(instruction) + " = "
                };
                write!(
                    f,
                    "  {result}{}{}{}",
                    self.instruction(instruction),
                    self.located(module.debug_locations.instructions[instruction]),
                    self.attached(module.attachment(instruction))
                )?;
                match module[instruction].kind {
                    ValueKind::CallOp(op, _) => writeln!(f, "  ; {op:?}")?,
                    _ => writeln!(f)?,
                }
            }
            writeln!(
                f,
                "  {}{end}{}",
                self.terminator(block),
                self.attached(block.terminator.attachment)
            )?;
        }
        writeln!(f, "{}", if function.blocks.is_empty() { "" } else { "}" })
    }

    fn attached(&self, attachment: Option<(AttachmentKind, MdNode)>) -> String {
        attachment.map_or(String::new(), |(kind, node)| {
            format!(", !{} {}", kind.name(), self.node(Some(node)))
        })
    }

    fn instruction(&self, instruction: Value) -> String {
        let module = self.module;
        let ValueData {
            kind, ty, precise, ..
        } = module[instruction];
        let operands = module.operands(instruction);
        let (float, all) = (
            operands
                .first()
                .is_some_and(|&first| is_float(module[first].ty)),
            self.typed(operands),
        );
        let fast = if float && !precise { " fast" } else { "" };
        let pair = || {
            format!(
                "{}, {}",
                self.typed(&operands[..1]),
                self.value(operands[1])
            )
        };
        let alignment = || module.pointee_alignment(operands[0]);
        match kind {
            ValueKind::Binary(op) if float => format!("f{}{fast} {}", spelling(op), pair()),
            ValueKind::Binary(op @ (BinaryOp::Div | BinaryOp::Rem)) => {
                format!("s{} {}", spelling(op), pair())
            }
            ValueKind::Binary(op) => format!("{} {}", spelling(op), pair()),
            ValueKind::Compare(op) => format!(
                "{}cmp{fast} {} {}",
                if float { 'f' } else { 'i' },
                spelling(op),
                pair()
            ),
            ValueKind::Cast(op) => format!("{} {all} to {}", spelling(op), self.ty(ty)),
            ValueKind::Select => format!("select {all}"),
            ValueKind::ExtractValue(member) => format!("extractvalue {all}, {member}"),
            ValueKind::ExtractElement => format!("extractelement {all}"),
            ValueKind::InsertElement => format!("insertelement {all}"),
            ValueKind::Phi(block, position) => {
                let edges = self.numbering.incoming[block]
                    .iter()
                    .map(|&(from, edge)| (edge.phi_inputs[position as usize], from));
                let edges = edges.map(|(value, from)| {
                    format!("[ {}, %{} ]", self.value(value), self.blocks[from])
                });
                format!("phi {} {}", self.ty(ty), list(edges))
            }
            ValueKind::Alloca => {
                format!(
                    "alloca {}, align {}",
                    self.pointee(instruction),
                    module.pointee_alignment(instruction)
                )
            }
            ValueKind::GetElementPtr => {
                let promise = if module.is_in_bounds(instruction) {
                    " inbounds"
                } else {
                    ""
                };
                format!(
                    "getelementptr{promise} {}, {all}",
                    self.pointee(operands[0])
                )
            }
            ValueKind::Load => format!("load {}, {all}, align {}", self.ty(ty), alignment()),
            ValueKind::Store => format!(
                "store {}, align {}",
                self.typed(&[operands[1], operands[0]]),
                alignment()
            ),
            ValueKind::AtomicRmw(op) => format!("atomicrmw {} {all} seq_cst", spelling(op)),
            ValueKind::CmpXchg => format!("cmpxchg {all} seq_cst seq_cst"),
            ValueKind::CallOp(_, callee) | ValueKind::CallFunction(callee) => {
                format!(
                    "call {} {}({all})",
                    self.ty(ty),
                    self.value(module.functions[callee as usize].value)
                )
            }
            _ => unreachable!("a finished block holds only instructions, not {kind:?}"),
        }
    }

    fn terminator(&self, block: &BlockData) -> String {
        let (terminator, label) = (&block.terminator, |edge: &Edge| {
            format!("label %{}", self.blocks[edge.target])
        });
        let operand = terminator.operand.map(|operand| self.typed(&[operand]));
        match (&terminator.edges[..], operand) {
            _ if terminator.unreachable => "unreachable".into(),
            ([], result) => format!("ret {}", result.as_deref().unwrap_or("void")),
            ([default, targets @ ..], Some(selector)) if !terminator.cases.is_empty() => {
                let cases = terminator.cases.iter().zip(targets);
                let cases: Vec<_> = cases
                    .map(|(&case, to)| format!("    {}, {}\n", self.typed(&[case]), label(to)))
                    .collect();
                format!(
                    "switch {selector}, {} [\n{}  ]",
                    label(default),
                    cases.concat()
                )
            }
            (targets, operand) => format!(
                "br {}",
                list(operand.into_iter().chain(targets.iter().map(label)))
            ),
        }
    }
}
