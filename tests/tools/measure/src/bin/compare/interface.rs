//! What a shader reads and writes, found in its SPIR-V.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::mem::discriminant;

use anyhow::{Context, Result, bail, ensure};
use rspirv::dr::{Instruction, Module, Operand};
use rspirv::spirv::{Decoration, Dim, ImageFormat, Op, StorageClass, Word};

/// What four bytes hold.
#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Kind {
    Float,
    Halves,
    Signed,
    Unsigned,
}

/// The words at the start of a buffer, and those that repeat after them.
#[derive(Clone, Default, PartialEq)]
pub struct Layout {
    pub head: Vec<Kind>,
    pub element: Vec<Kind>,
}

#[derive(Clone, Copy, PartialEq)]
pub struct Picture {
    pub dim: Dim,
    pub is_arrayed: bool,
    pub kind: Kind,
    pub channels: u32,
    pub is_writable: bool,
    pub has_sampler: bool,
}

#[derive(Clone, PartialEq)]
pub enum Shape {
    Constants(Layout),
    Storage(Layout),
    Picture(Picture),
    Sampler,
}

#[derive(Clone)]
pub struct Binding {
    pub name: String,
    pub shape: Shape,
    /// `None` for an unbounded array.
    pub count: Option<u32>,
    /// Whether it takes part in a comparing sample.
    pub compares: bool,
}

#[derive(Default)]
pub struct Interface {
    /// By set and binding.
    pub bindings: BTreeMap<(u32, u32), Binding>,
    pub push_constants: Layout,
    /// By location.
    pub inputs: BTreeMap<u32, [Kind; 4]>,
    pub outputs: BTreeMap<u32, [Kind; 4]>,
}

impl Interface {
    /// Adds what a module uses. What is known already stays as it is.
    pub fn add(&mut self, module: &Module) -> Result<()> {
        let reader = Reader::new(module);
        let (compared, mut own) = (compared(module), BTreeMap::new());
        for variable in module
            .types_global_values
            .iter()
            .filter(|each| each.class.opcode == Op::Variable)
        {
            let (id, class) = (
                variable.result_id.unwrap_or(0),
                variable.operands[0].unwrap_storage_class(),
            );
            let pointee = reader.inner(reader.types[&variable.result_type.unwrap_or(0)], 1);
            let number = |decoration| reader.decorations.get(&(id, None, decoration)).copied();
            if let (Some(set), Some(binding)) = (
                number(Decoration::DescriptorSet),
                number(Decoration::Binding),
            ) {
                let (count, single) = match pointee.class.opcode {
                    Op::TypeArray => (Some(reader.length(pointee)?), reader.inner(pointee, 0)),
                    Op::TypeRuntimeArray => (None, reader.inner(pointee, 0)),
                    _ => (Some(1), pointee),
                };
                let shape = reader.shape(single, class)?;
                // One buffer may be declared with several types.
                let kind = (
                    discriminant(&shape),
                    if let Shape::Picture(picture) = shape {
                        Some(picture)
                    } else {
                        None
                    },
                );
                ensure!(
                    *own.entry((set, binding)).or_insert(kind) == kind,
                    "resources of different kinds share a binding"
                );
                let name = reader
                    .names
                    .get(&id)
                    .map_or(format!("{set}.{binding}"), |name| name.to_string());
                self.bindings.entry((set, binding)).or_insert(Binding {
                    name,
                    shape,
                    count,
                    compares: compared.contains(&id),
                });
            } else if let Some(location) = number(Decoration::Location) {
                let rows = if class == StorageClass::Input {
                    &mut self.inputs
                } else {
                    &mut self.outputs
                };
                let (kind, count) = reader.rows(pointee)?;
                for row in location..location + count {
                    let lanes = rows.entry(row).or_insert([kind; 4]);
                    lanes[number(Decoration::Component).unwrap_or(0) as usize] = kind;
                }
            } else if class == StorageClass::PushConstant && self.push_constants.head.is_empty() {
                self.push_constants = reader.layout(pointee)?;
            }
        }
        Ok(())
    }
}

/// The variables from which a comparing sample takes its texture and its sampler.
fn compared(module: &Module) -> BTreeSet<Word> {
    let by_id: HashMap<Word, &Instruction> = module
        .all_inst_iter()
        .filter_map(|each| Some((each.result_id?, each)))
        .collect();
    let compares = |each: &&Instruction| each.class.opname.contains("Dref");
    let mut pending: Vec<Word> = module
        .all_inst_iter()
        .filter(compares)
        .map(|each| each.operands[0].unwrap_id_ref())
        .collect();
    let mut found = BTreeSet::new();
    while let Some(id) = pending.pop() {
        let sources = if by_id[&id].class.opcode == Op::SampledImage {
            2
        } else {
            1
        };
        if found.insert(id) {
            pending.extend(
                by_id[&id]
                    .operands
                    .iter()
                    .take(sources)
                    .filter_map(Operand::id_ref_any),
            );
        }
    }
    found
}

struct Reader<'a> {
    types: HashMap<Word, &'a Instruction>,
    names: HashMap<Word, &'a str>,
    /// By id, member and decoration. One that has no number has 0.
    decorations: HashMap<(Word, Option<u32>, Decoration), u32>,
}

impl<'a> Reader<'a> {
    fn new(module: &'a Module) -> Self {
        let types = module
            .types_global_values
            .iter()
            .filter_map(|each| Some((each.result_id?, each)))
            .collect();
        let name = |each: &'a Instruction| match &each.operands[..] {
            [Operand::IdRef(id), Operand::LiteralString(name)] if !name.is_empty() => {
                Some((*id, name.as_str()))
            }
            _ => None,
        };
        let decoration = |each: &Instruction| {
            let (member, rest) = match &each.operands[1..] {
                [Operand::LiteralBit32(member), rest @ ..] => (Some(*member), rest),
                rest => (None, rest),
            };
            let number = if let Some(Operand::LiteralBit32(number)) = rest.get(1) {
                *number
            } else {
                0
            };
            (
                (
                    each.operands[0].unwrap_id_ref(),
                    member,
                    rest[0].unwrap_decoration(),
                ),
                number,
            )
        };
        let names = module.debug_names.iter().filter_map(name).collect();
        Reader {
            types,
            names,
            decorations: module.annotations.iter().map(decoration).collect(),
        }
    }

    fn inner(&self, outer: &Instruction, operand: usize) -> &'a Instruction {
        self.types[&outer.operands[operand].unwrap_id_ref()]
    }

    fn decoration(
        &self,
        of: &Instruction,
        member: Option<u32>,
        decoration: Decoration,
    ) -> Option<u32> {
        self.decorations
            .get(&(of.result_id?, member, decoration))
            .copied()
    }

    fn length(&self, array: &Instruction) -> Result<u32> {
        let Some(&Operand::LiteralBit32(length)) = self.inner(array, 1).operands.first() else {
            bail!("an array's length is computed")
        };
        Ok(length)
    }

    /// That of the scalars in a type that is not a struct.
    fn kind(&self, of: &Instruction) -> Result<Kind> {
        Ok(match (of.class.opcode, &of.operands[..]) {
            (Op::TypeFloat, [Operand::LiteralBit32(16), ..]) => Kind::Halves,
            (Op::TypeFloat, _) => Kind::Float,
            (Op::TypeInt, [_, Operand::LiteralBit32(1)]) => Kind::Signed,
            (Op::TypeInt, _) => Kind::Unsigned,
            (Op::TypeVector | Op::TypeMatrix | Op::TypeArray, _) => self.kind(self.inner(of, 0))?,
            _ => bail!("no data can be made for an Op{}", of.class.opname),
        })
    }

    /// The kind of an input or an output, and the locations that it takes.
    fn rows(&self, of: &Instruction) -> Result<(Kind, u32)> {
        let count = match of.class.opcode {
            Op::TypeArray => self.length(of)? * self.rows(self.inner(of, 0))?.1,
            Op::TypeMatrix => of.operands[1].unwrap_literal_bit32(),
            _ => 1,
        };
        let kind = self.kind(of)?;
        ensure!(kind != Kind::Halves, "an input or an output has 16 bits");
        Ok((kind, count))
    }

    fn shape(&self, of: &Instruction, class: StorageClass) -> Result<Shape> {
        Ok(match of.class.opcode {
            Op::TypeSampler => Shape::Sampler,
            Op::TypeImage => Shape::Picture(self.picture(of)?),
            Op::TypeSampledImage => Shape::Picture(Picture {
                has_sampler: true,
                ..self.picture(self.inner(of, 0))?
            }),
            Op::TypeStruct
                if class == StorageClass::Uniform
                    && self.decoration(of, None, Decoration::Block).is_some() =>
            {
                Shape::Constants(self.layout(of)?)
            }
            Op::TypeStruct => Shape::Storage(self.layout(of)?),
            _ => bail!("no data can be made for an Op{}", of.class.opname),
        })
    }

    fn picture(&self, image: &Instruction) -> Result<Picture> {
        let (number, dim) = (
            |at: usize| image.operands[at].unwrap_literal_bit32(),
            image.operands[1].unwrap_dim(),
        );
        ensure!(
            number(4) == 0 && dim != Dim::DimSubpassData,
            "it reads a multisampled texture or a subpass"
        );
        let channels = match image.operands[6].unwrap_image_format() {
            ImageFormat::R32f | ImageFormat::R32i | ImageFormat::R32ui => 1,
            ImageFormat::Rg32f | ImageFormat::Rg32i | ImageFormat::Rg32ui => 2,
            _ => 4,
        };
        let kind = self.kind(self.inner(image, 0))?;
        Ok(Picture {
            dim,
            is_arrayed: number(3) == 1,
            kind,
            channels,
            is_writable: number(5) == 2,
            has_sampler: false,
        })
    }

    fn layout(&self, block: &Instruction) -> Result<Layout> {
        let mut layout = Layout::default();
        let last = self.inner(
            block,
            block
                .operands
                .len()
                .checked_sub(1)
                .context("an empty buffer")?,
        );
        if last.class.opcode == Op::TypeRuntimeArray {
            let stride = self
                .decoration(last, None, Decoration::ArrayStride)
                .context("an array has no stride")?;
            self.lay_out(self.inner(last, 0), 0, &mut layout.element)?;
            layout
                .element
                .resize(stride.div_ceil(4) as usize, Kind::Float);
        } else {
            self.lay_out(block, 0, &mut layout.head)?;
        }
        Ok(layout)
    }

    /// A vector or a matrix is given room for the largest of its kind, and the members after it take that back.
    fn lay_out(&self, of: &Instruction, offset: u32, words: &mut Vec<Kind>) -> Result<()> {
        match of.class.opcode {
            Op::TypeStruct => (0..of.operands.len()).try_for_each(|member| {
                let within = self
                    .decoration(of, Some(member as u32), Decoration::Offset)
                    .unwrap_or(0);
                self.lay_out(self.inner(of, member), offset + within, words)
            }),
            Op::TypeArray => {
                let stride = self
                    .decoration(of, None, Decoration::ArrayStride)
                    .context("an array has no stride")?;
                (0..self.length(of)?).try_for_each(|index| {
                    self.lay_out(self.inner(of, 0), offset + index * stride, words)
                })
            }
            opcode => {
                let (start, kind) = (offset as usize / 4, self.kind(of)?);
                let end = start + if opcode == Op::TypeMatrix { 16 } else { 4 };
                words.resize(words.len().max(end), kind);
                words[start..end].fill(kind);
                Ok(())
            }
        }
    }
}
