//! The globals that are neither descriptors nor varyings: groupshared memory, tables, specialization constants and
//! payloads. Each is declared when it is first used.

use indexmap::IndexMap;
use rspirv::spirv::{Decoration, Op, StorageClass, Word};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::descriptors::Declarer;
use crate::base::{Result, limits};
use crate::ir::{Constant, GlobalId, GlobalKind, Value};
use crate::spirv::module::writer::{Literal, Words};
use crate::spirv::module::{composite, features};
use crate::spirv::types::builder::{Builder, Typed};
use crate::spirv::types::inline_decorations;
use crate::spirv::types::place::{self, Place};
use crate::spirv::types::storage::Form;
use crate::target::Stage;
use crate::types::{Scalar, Ty};

/// A constant table that is too long for one instruction is an array of runs of this many elements.
const RUN: u32 = 1 << 15;

#[derive(Default)]
pub struct Globals {
    memory: FxHashMap<(GlobalId, StorageClass), Word>,
    constants: FxHashMap<GlobalId, Word>,
    /// What goes to other stages, by its type. A variable's place here is its location.
    passed: IndexMap<(StorageClass, Ty), Place, FxBuildHasher>,
}

impl Globals {
    /// The variable that takes a value of this type to another stage of a ray's pipeline, and its location.
    pub fn passed(&mut self, b: &mut Builder, class: StorageClass, ty: Ty) -> (Place, u32) {
        let slot = self.passed.entry((class, ty));
        let location = slot.index() as u32;
        let place = slot.or_insert_with(|| {
            let variable = place::variable(b, class, ty, None);
            if matches!(
                class,
                StorageClass::RayPayloadKHR | StorageClass::CallableDataKHR
            ) {
                b.w.decorate(variable, Decoration::Location, location);
            }
            Place::new(class, variable, ty)
        });
        (place.clone(), location)
    }

    /// The payload of an amplification shader, which is an `Output`, or of a mesh shader.
    pub fn mesh_payload(
        &mut self,
        b: &mut Builder,
        declarer: &mut Declarer,
        ty: Ty,
        side: StorageClass,
    ) -> Result<Place> {
        if !features::has_nv_meshes(b.spirv()) {
            return Ok(self.passed(b, StorageClass::TaskPayloadWorkgroupEXT, ty).0);
        }
        if !self.passed.contains_key(&(side, ty)) {
            let form = declarer.task_block(b, ty)?;
            let block = form.type_id(b, ty);
            let variable = b.w.variable(side, block, None);
            self.passed
                .insert((side, ty), Place::new(side, variable, ty).within([], form));
        }
        Ok(self.passed[&(side, ty)].clone())
    }

    /// A place in a global that holds a value in its own type.
    pub fn memory(
        &mut self,
        b: &mut Builder,
        id: GlobalId,
        class: StorageClass,
        path: &[Typed],
    ) -> Result<Place> {
        let global = &b.cx.globals[id];
        let table = if let GlobalKind::Table(value) = global.kind {
            value.as_constant()
        } else {
            None
        };
        let long = table.and_then(|table| match &b.cx.constants[table] {
            Constant::Composite(parts) if !limits::SPIRV_WORDS.allows(parts.len() as u64 + 3) => {
                Some(parts)
            }
            _ => None,
        });
        let variable = *self.memory.entry((id, class)).or_insert_with(|| {
            let variable = match long {
                Some(parts) => table_of_runs(b, parts),
                None if matches!(global.kind, GlobalKind::Persistent) => {
                    let ty = b.ty(global.ty);
                    let zero = composite::zero(&mut b.w, ty);
                    place::variable(b, class, global.ty, Some(zero))
                }
                None => {
                    let initial = table.map(|table| b.constant(table).id);
                    place::variable(b, class, global.ty, initial)
                }
            };
            b.w.name(variable, &global.name);
            inline_decorations::decorate_global(b, variable, id);
            let is_integer =
                b.cx.types
                    .innermost(global.ty)
                    .as_numeric()
                    .is_some_and(|(element, _)| element.is_integer());
            if is_integer && class == StorageClass::Input && b.stage == Some(Stage::Pixel) {
                b.w.mark(variable, Decoration::Flat);
            }
            variable
        });
        if long.is_none() {
            return Ok(Place::new(class, variable, global.ty).at(b, path));
        }
        let (index, rest) = path
            .split_first()
            .ok_or_else(|| limits::SPIRV_WORDS.exceeded(b.w.span))?;
        let indices = [
            (Op::ShiftRightLogical, RUN.ilog2()),
            (Op::BitwiseAnd, RUN - 1),
        ]
        .map(|(op, operand)| {
            let operand = b.uint(operand);
            b.op(op, Ty::UINT, &[index.id, operand]).id
        });
        Ok(Place::new(class, variable, b.cx.types.part(global.ty, 0))
            .within(indices, Form::Value)
            .at(b, rest))
    }

    pub fn specialization(&mut self, b: &mut Builder, id: GlobalId) -> Typed {
        let global = &b.cx.globals[id];
        let constant = *self.constants.entry(id).or_insert_with(|| {
            let GlobalKind::Specialization { id, default } = global.kind else {
                unreachable!("the caller checked")
            };
            let (element, bits) = (
                global.ty.element(),
                b.cx.constants.bits(default).unwrap_or(0),
            );
            let (op, operands) = match element {
                Scalar::Bool => (
                    if bits == 0 {
                        Op::SpecConstantFalse
                    } else {
                        Op::SpecConstantTrue
                    },
                    Vec::new(),
                ),
                _ => (
                    Op::SpecConstant,
                    Builder::literal(element, bits).map(Literal).collect(),
                ),
            };
            let ty = b.ty(global.ty);
            let constant = b.w.declare(op, Some(ty), operands);
            b.w.decorate(constant, Decoration::SpecId, id);
            b.w.name(constant, &global.name);
            constant
        });
        Typed::new(constant, global.ty)
    }
}

fn table_of_runs(b: &mut Builder, parts: &[Value]) -> Word {
    let elements: Words = parts
        .iter()
        .filter_map(|part| part.as_constant())
        .map(|part| b.constant(part).id)
        .collect();
    let run_type = b.array_type(b.w.type_of(elements[0]), Some(RUN));
    let run = |run: &[Word]| {
        let padded: Vec<Word> = run.iter().copied().cycle().take(RUN as usize).collect();
        composite::constant(&mut b.w, run_type, &padded)
    };
    let runs: Words = elements.chunks(RUN as usize).map(run).collect();
    let ty = b.array_type(run_type, Some(runs.len() as u32));
    let table = composite::constant(&mut b.w, ty, &runs);
    b.w.variable(StorageClass::Private, ty, Some(table))
}
