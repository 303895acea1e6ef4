//! Gives locations to the inputs, or to the outputs, of an entry point, as DXC does. Unused ones are numbered too.
//!
//! Either all have `[[vk::location]]` or none does. Without it `SV_TargetN` is at N, and the rest follow in order.

use rustc_hash::FxHashMap;

use crate::base::limits::SPIRV_LOCATIONS;
use crate::base::{Code, Diagnostic, Result};
use crate::ir::{Global, Rate, SystemValue, Varying};
use crate::types::{Ty, TyKind, Types};

/// How the varyings without a fixed location follow each other.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Order {
    Declared,
    Alphabetical,
    /// Patch constants first, and each in the first locations that have room for it beside others of its kind.
    Packed,
}

#[derive(Clone, Copy, Default)]
pub struct Location {
    pub first: u32,
    pub component: u32,
}

/// A varying's semantic with its index, which is left out if it is 0 and was not written.
pub fn semantic(global: &Global, varying: &Varying) -> String {
    let indexed = format!("{}{}", varying.semantic, varying.index);
    if varying.index > 0 || global.name == indexed {
        indexed
    } else {
        varying.semantic.clone()
    }
}

/// Whether the outermost level of its type picks a vertex or a primitive.
pub fn is_arrayed(varying: &Varying) -> bool {
    matches!(varying.rate, Rate::Vertex | Rate::Primitive)
}

/// How many locations a type takes, and how many of the four components in each. Each row of a matrix has its own.
fn extent(types: &Types, ty: Ty) -> (u32, u32) {
    let count = match types.kind(ty) {
        TyKind::Array(_, length) => length.unwrap_or(1),
        _ if crate::spirv::types::builder::is_flat(ty) => {
            let components = ty.element().bytes().div_ceil(4) * u32::from(ty.lanes());
            return (components.div_ceil(4), components.min(4));
        }
        _ => ty.shape().grid().0.into(),
    };
    let (locations, components) = extent(types, types.part(ty, 0));
    (locations.saturating_mul(count), components)
}

/// What Vulkan wants alike in all that shares a location.
type Kind = (Rate, u8, bool, u32);

/// The locations that packing has used, from 0 on, with the number of their components that are taken.
#[derive(Default)]
struct Shelves(Vec<(Kind, u32)>);

impl Shelves {
    fn put(&mut self, kind: Kind, count: usize, components: u32) -> Location {
        let fits = |run: &[(Kind, u32)]| {
            run.iter()
                .all(|shelf| shelf.0 == kind && shelf.1 + components <= 4)
        };
        let first = self
            .0
            .windows(count.max(1))
            .position(fits)
            .unwrap_or(self.0.len());
        self.0.resize(self.0.len().max(first + count), (kind, 0));
        let run = &mut self.0[first..first + count];
        let component = run.iter().map(|shelf| shelf.1).max().unwrap_or(0);
        run.fill((kind, component + components));
        Location {
            first: first as u32,
            component,
        }
    }
}

/// Where each of `varyings` starts.
pub fn assign(
    types: &Types,
    varyings: &[(&Global, &Varying)],
    order: Order,
) -> Result<Vec<Location>> {
    if let Some((placed, _)) = varyings
        .iter()
        .find(|(_, varying)| varying.location.is_some())
        && let Some((unplaced, varying)) = varyings
            .iter()
            .find(|(_, varying)| varying.location.is_none())
    {
        let message = format!(
            "`{}` needs `[[vk::location]]`, because another has it",
            semantic(unplaced, varying)
        );
        let error = Diagnostic::error(Code::VulkanLocation, unplaced.span, message);
        return Err(error.related(placed.span, "this has a location").into());
    }
    let fixed = |varying: &Varying| {
        varying
            .location
            .or((varying.system == Some(SystemValue::Target)).then_some(varying.index))
    };
    let mut sorted: Vec<usize> = (0..varyings.len()).collect();
    sorted.sort_by_cached_key(|&at| {
        let (global, varying) = varyings[at];
        let name = (order == Order::Alphabetical).then(|| semantic(global, varying));
        (
            fixed(varying).is_none(),
            order == Order::Packed && varying.rate != Rate::Patch,
            name,
        )
    });
    let mut locations = vec![Location::default(); varyings.len()];
    let (mut taken, mut shelves, mut next) = (FxHashMap::default(), Shelves::default(), 0);
    for at in sorted {
        let (global, varying) = varyings[at];
        let (count, components) = extent(
            types,
            if is_arrayed(varying) {
                types.part(global.ty, 0)
            } else {
                global.ty
            },
        );
        let first = fixed(varying).unwrap_or(next);
        SPIRV_LOCATIONS.check(u64::from(first) + u64::from(count), global.span)?;
        next = next.max(first + count);
        if order == Order::Packed && fixed(varying).is_none() {
            let element = types.innermost(global.ty).element();

            locations[at] = shelves.put(
                (
                    varying.rate,
                    varying.stream,
                    element.is_float(),
                    element.bits(),
                ),
                count as usize,
                components,
            );
            continue;
        }
        for location in first..first + count {
            if let Some(earlier) =
                taken.insert((location, varying.blend_index.unwrap_or(0)), global.span)
            {
                let error = Diagnostic::error(
                    Code::VulkanLocation,
                    global.span,
                    format!("location {location} is taken"),
                );
                return Err(error.related(earlier, "by this").into());
            }
        }
        locations[at].first = first;
    }
    Ok(locations)
}
