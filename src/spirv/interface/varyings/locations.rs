//! Numbers the locations of an entry point's inputs, or of its outputs, as DXC does.
//!
//! A location holds four 32-bit components. A vector takes one location, or two if it is wider than
//! that, and an array or a matrix takes a location for each element or row. Unused varyings are
//! numbered too, so that two stages with the same struct agree.
//!
//! A *varying* is one input or output. Its *rate* says whether it belongs to a vertex, a primitive
//! or a whole patch.
//!
//! Either every varying has `[[vk::location]]` or none has. Without the attribute, `SV_TargetN` is
//! at location N, and the other varyings follow in a [`LocationOrder`].

use rustc_hash::FxHashMap;

use super::stage_varying::StageVarying;
use crate::base::limits::SPIRV_LOCATIONS;
use crate::base::{Code, Diagnostic, Result, Span};
use crate::ir::{Rate, SystemValue};
use crate::spirv::types::shapes::is_scalar_or_vector;
use crate::types::{Ty, TyKind, Types};

const COMPONENTS_PER_LOCATION: u32 = 4;
const COMPONENT_BYTES: u32 = 4;

/// How the varyings without a fixed location follow each other.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum LocationOrder {
    Declared,
    /// By their semantics.
    Alphabetical,
    /// Patch constants come first, and each varying shares the first locations that have room.
    Packed,
}

/// Where a varying starts.
#[derive(Clone, Copy, Default)]
pub struct Location {
    pub number: u32,
    pub component: u32,
}

/// Returns the location of each of `varyings`.
pub fn assign(
    types: &Types,
    varyings: &[StageVarying],
    order: LocationOrder,
) -> Result<Vec<Location>> {
    check_all_or_none_explicit(varyings)?;

    let mut locations = vec![Location::default(); varyings.len()];
    let mut occupants = Occupants::default();
    let mut packer = Packer::default();
    let mut next_free = 0;
    for position in numbering_order(varyings, order) {
        let varying = varyings[position];
        let footprint = Footprint::of_varying(types, varying);
        let fixed = fixed_location(varying);

        let number = fixed.unwrap_or(next_free);
        let end = u64::from(number) + u64::from(footprint.locations);
        SPIRV_LOCATIONS.check(end, varying.global.span)?;
        next_free = next_free.max(end as u32);

        if order == LocationOrder::Packed && fixed.is_none() {
            locations[position] = packer.place(PackingClass::of(types, varying), footprint);
        } else {
            occupants.claim(varying, number, footprint)?;
            locations[position].number = number;
        }
    }
    Ok(locations)
}

fn check_all_or_none_explicit(varyings: &[StageVarying]) -> Result<()> {
    let with = varyings
        .iter()
        .find(|candidate| candidate.varying.location.is_some());
    let without = varyings
        .iter()
        .find(|candidate| candidate.varying.location.is_none());
    let (Some(with), Some(without)) = (with, without) else {
        return Ok(());
    };
    let semantic = without.semantic();
    let message = format!("`{semantic}` needs `[[vk::location]]`, because another has it");
    let error = Diagnostic::error(Code::VulkanLocation, without.global.span, message);
    Err(error
        .related(with.global.span, "this has a location")
        .into())
}

/// The location that `[[vk::location]]` or `SV_TargetN` gives a varying.
fn fixed_location(StageVarying { varying, .. }: StageVarying) -> Option<u32> {
    match varying.location {
        None if varying.system == Some(SystemValue::Target) => Some(varying.index),
        explicit => explicit,
    }
}

/// The positions in `varyings`, in the order in which they are numbered: those with a fixed
/// location first. The sort is stable, so ties keep the order of their declarations.
fn numbering_order(varyings: &[StageVarying], order: LocationOrder) -> Vec<usize> {
    let mut positions: Vec<usize> = (0..varyings.len()).collect();
    match order {
        LocationOrder::Declared => {}
        LocationOrder::Alphabetical => {
            positions.sort_by_cached_key(|&position| varyings[position].semantic());
        }
        LocationOrder::Packed => {
            positions.sort_by_key(|&position| varyings[position].varying.rate != Rate::Patch);
        }
    }
    positions.sort_by_key(|&position| fixed_location(varyings[position]).is_none());
    positions
}

/// The room that a varying takes.
#[derive(Clone, Copy)]
struct Footprint {
    locations: u32,
    /// The components that it takes in each of those locations.
    components: u32,
}

impl Footprint {
    /// The array over vertices or primitives takes no locations of its own.
    fn of_varying(types: &Types, varying: StageVarying) -> Footprint {
        let ty = varying.global.ty;
        if varying.is_arrayed() {
            Footprint::of_type(types, types.part(ty, 0))
        } else {
            Footprint::of_type(types, ty)
        }
    }

    fn of_type(types: &Types, ty: Ty) -> Footprint {
        if is_scalar_or_vector(ty) {
            let components = ty.element().bytes().div_ceil(COMPONENT_BYTES) * u32::from(ty.lanes());
            return Footprint {
                locations: components.div_ceil(COMPONENTS_PER_LOCATION),
                components: components.min(COMPONENTS_PER_LOCATION),
            };
        }

        let part_count = match types.kind(ty) {
            TyKind::Array(_, length) => length.unwrap_or(1),
            _ => {
                let (rows, _) = ty.shape().grid();
                rows.into()
            }
        };
        let part = Footprint::of_type(types, types.part(ty, 0));
        Footprint {
            locations: part.locations.saturating_mul(part_count),
            components: part.components,
        }
    }
}

/// The declaration that occupies each location, keyed by the location and by `[[vk::index]]`. The
/// two sources of dual-source blending share a location and differ in that index.
#[derive(Default)]
struct Occupants(FxHashMap<(u32, u32), Span>);

impl Occupants {
    /// Gives a varying the locations from `first` on, or fails if one of them is taken.
    fn claim(&mut self, claimant: StageVarying, first: u32, footprint: Footprint) -> Result<()> {
        let span = claimant.global.span;
        let blend_index = claimant.varying.blend_index.unwrap_or(0);
        for location in first..first + footprint.locations {
            if let Some(earlier) = self.0.insert((location, blend_index), span) {
                let message = format!("location {location} is taken");
                let error = Diagnostic::error(Code::VulkanLocation, span, message);
                return Err(error.related(earlier, "by this").into());
            }
        }
        Ok(())
    }
}

/// What Vulkan wants to be the same for all the varyings that share a location.
#[derive(Clone, Copy, PartialEq, Eq)]
struct PackingClass {
    rate: Rate,
    stream: u8,
    is_float: bool,
    bits: u32,
}

impl PackingClass {
    fn of(
        types: &Types,
        StageVarying {
            global, varying, ..
        }: StageVarying,
    ) -> PackingClass {
        let element = types.innermost(global.ty).element();
        PackingClass {
            rate: varying.rate,
            stream: varying.stream,
            is_float: element.is_float(),
            bits: element.bits(),
        }
    }
}

/// A location that the packer has begun to fill.
#[derive(Clone, Copy)]
struct PackedLocation {
    class: PackingClass,
    used_components: u32,
}

/// Packs varyings into shared locations, each into the first that fit.
#[derive(Default)]
struct Packer {
    /// The locations from 0 on.
    locations: Vec<PackedLocation>,
}

impl Packer {
    fn place(&mut self, class: PackingClass, footprint: Footprint) -> Location {
        let count = footprint.locations as usize;
        let has_room = |location: &PackedLocation| {
            location.class == class
                && location.used_components + footprint.components <= COMPONENTS_PER_LOCATION
        };
        // `windows` panics on a length of 0.
        let mut runs = self.locations.windows(count.max(1));
        let first = match runs.position(|run| run.iter().all(has_room)) {
            Some(first) => first,
            None => {
                let end = self.locations.len();
                self.locations.resize(
                    end + count,
                    PackedLocation {
                        class,
                        used_components: 0,
                    },
                );
                end
            }
        };

        // A varying starts at the same component in each of its locations.
        let run = &mut self.locations[first..first + count];
        let component = run
            .iter()
            .map(|location| location.used_components)
            .max()
            .unwrap_or(0);
        for location in run {
            location.used_components = component + footprint.components;
        }
        Location {
            number: first as u32,
            component,
        }
    }
}
