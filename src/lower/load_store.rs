//! Reads and writes what an [`AccessPath`] names.
//!
//! A write to part of a variable or a buffer stores that part alone, because another thread may own
//! its neighbours. So `buffer[i].xz = v` is two stores of one scalar each. A texel and a bit-field
//! cannot be stored in part, so there the whole is loaded, changed and stored again. The whole of a
//! bit-field is its *unit*, the integer that it shares with its neighbours.

use std::slice;

use smallvec::smallvec;

use super::access_paths::{AccessPath, PathRoot, Selection, Texel};
use super::cast::cast;
use super::function_lowerer::FunctionLowerer;
use crate::ir::{Args, Builder, Image, Op, Operands, Value};
use crate::types::{Dimension, Resource, Ty};

impl FunctionLowerer<'_, '_, '_> {
    pub fn read(&mut self, path: &AccessPath) -> Value {
        match path.selection {
            Selection::Whole => self.read_whole(path),
            Selection::Bits { range, ty } => {
                let unit = self.read_whole(path);
                range.extract(&mut self.b, unit, ty)
            }
            // The IR swizzles only vectors, so a matrix's entries are read one by one.
            Selection::Lanes(ref lanes) if path.ty.is_matrix() => {
                let mut scalars = Args::new();
                for &lane in lanes {
                    let entry = path.lane(&mut self.b, lane);
                    scalars.push(self.read_whole(&entry));
                }
                self.b.vector(&scalars)
            }
            Selection::Lanes(ref lanes) => {
                let vector = self.read_whole(path);
                self.b.swizzle(vector, lanes)
            }
        }
    }

    /// Reads the object that the path's indices lead to, whatever lanes or bits are selected.
    fn read_whole(&mut self, path: &AccessPath) -> Value {
        match path.root {
            PathRoot::Value(value) => value,
            PathRoot::Memory(root) => self.b.emit(Op::Load, &path.operands_from(root), path.ty),
            PathRoot::Texel(texel) => {
                let mut value = texel.load(&mut self.b);
                for &index in &path.indices {
                    value = self.b.extract_at(value, index);
                }
                value
            }
            PathRoot::Address(address) => {
                if !self.check_elementwise_limit(path.ty, self.b.loc.span) {
                    return self.undefined(path.ty);
                }
                address.load(&mut self.b, path.ty)
            }
        }
    }

    /// Returns what the path holds afterwards, which for a bit-field may not be all of `value`.
    pub fn write(&mut self, path: &AccessPath, value: Value) -> Value {
        match path.selection {
            Selection::Whole => self.write_whole(path, value),
            Selection::Bits { range, ty } => {
                let old_unit = self.read_whole(path);
                let new_unit = range.insert(&mut self.b, old_unit, value);
                self.write_whole(path, new_unit);
                return range.extract(&mut self.b, new_unit, ty);
            }
            Selection::Lanes(ref lanes) if matches!(path.root, PathRoot::Texel(_)) => {
                self.write_texel_lanes(path, lanes, value);
            }
            Selection::Lanes(ref lanes) => {
                for (index, &lane) in lanes.iter().enumerate() {
                    let destination = path.lane(&mut self.b, lane);
                    let scalar = self.b.extract(value, index as u32);
                    self.write_whole(&destination, scalar);
                }
            }
        }
        value
    }

    /// Writes the object that the path's indices lead to, whatever lanes or bits are selected.
    fn write_whole(&mut self, path: &AccessPath, value: Value) {
        match path.root {
            PathRoot::Value(_) => unreachable!("the checker allows no assignment to a value"),
            PathRoot::Memory(root) => self.store(value, &path.operands_from(root), path.is_precise),
            PathRoot::Texel(texel) if path.indices.is_empty() => texel.store(&mut self.b, value),
            PathRoot::Texel(texel) => {
                let old = texel.load(&mut self.b);
                let new = self.b.insert_at(old, &path.indices, value);
                texel.store(&mut self.b, new);
            }
            PathRoot::Address(address) => {
                if self.check_elementwise_limit(path.ty, self.b.loc.span) {
                    address.store(&mut self.b, value);
                }
            }
        }
    }

    /// Replaces several lanes of a texel, with one store for all of them.
    fn write_texel_lanes(&mut self, path: &AccessPath, lanes: &[u16], value: Value) {
        let mut whole = self.read_whole(path);
        for (index, &lane) in lanes.iter().enumerate() {
            // A path with a root in memory only collects indices, which is all that is needed here.
            let within_whole = AccessPath::new(PathRoot::Memory(whole), path.ty);
            let indices = within_whole.lane(&mut self.b, lane).indices;
            let scalar = self.b.extract(value, index as u32);
            whole = self.b.insert_at(whole, &indices, scalar);
        }
        self.write_whole(path, whole);
    }

    /// Writes `scalars` to the first scalars of an aggregate, and leaves the rest of it alone.
    pub fn write_leading_scalars(&mut self, path: AccessPath, scalars: &mut slice::Iter<Value>) {
        let Some(part_count) = self.b.cx.types.part_count(path.ty) else {
            if let Some(&scalar) = scalars.next() {
                self.write_whole(&path, scalar);
            }
            return;
        };
        for index in 0..part_count {
            if scalars.as_slice().is_empty() {
                break;
            }
            let index = self.b.uint(index);
            let part = path.clone().part(&mut self.b, index);
            self.write_leading_scalars(part, scalars);
        }
    }
}

impl Texel {
    /// An image load always gives four lanes, which are then cast to the texel's own type.
    fn load(self, b: &mut Builder) -> Value {
        let four_lanes = Ty::vector(self.resource(b).element.element(), 4);
        let (operands, args) = self.operands(b);
        let loaded = b.emit(Op::Image(Image::Load, operands), &args, four_lanes);
        cast(b, loaded, self.element)
    }

    fn store(self, b: &mut Builder, value: Value) {
        let stored_type = self.resource(b).element;
        let (operands, mut args) = self.operands(b);
        args.push(cast(b, value, stored_type));
        b.perform(Op::Image(Image::Store, operands | Operands::TEXEL), &args);
    }

    /// The operands of an image op on this texel, and the flags that say which they are. An image
    /// that has samples or mip levels always gets one, which is 0 unless the source gave another.
    fn operands(self, b: &mut Builder) -> (Operands, Args) {
        let resource = self.resource(b);
        let extra = match resource.dimension() {
            Some(dimension) if dimension.is_multisampled() => Operands::SAMPLE,
            Some(dimension) if dimension != Dimension::Buffer && !resource.is_writable() => {
                Operands::LEVEL
            }
            _ => return (Operands::COORDINATE, smallvec![self.image, self.coordinate]),
        };
        let level_or_sample = self.level_or_sample.unwrap_or_else(|| b.int(Ty::INT, 0));
        let args = smallvec![self.image, self.coordinate, level_or_sample];
        (Operands::COORDINATE | extra, args)
    }

    fn resource(self, b: &Builder) -> Resource {
        b.cx.types
            .as_resource(b.ty(self.image))
            .expect("a texel is in an image")
    }
}
