//! What an expression names, so that it can be read, written or both with its indices evaluated once.
//!
//! A part of a value is extracted from that value and never goes through memory. A write to part of a variable or a
//! buffer stores that part alone, because another thread may own its neighbours.

use smallvec::{SmallVec, smallvec};

use super::body::Body;
use super::cast::{self, cast};
use super::raw_buffers::Address;
use crate::ir::{Args, Binary, Builder, Image, Op, Operands, Value};
use crate::sema::tree::{Expr, ExprKind};
use crate::syntax::ast::Modifiers;
use crate::types::{Dimension, Object, Scalar, Shape, Ty};

#[derive(Clone)]
pub struct Place {
    pub root: Root,
    /// One index for each level. A value has none: its parts are extracted at once.
    pub path: Args,
    /// The type that the root and the path lead to.
    ty: Ty,
    view: View,
    pub precise: bool,
}

#[derive(Clone, Copy)]
pub enum Root {
    /// Behind a buffer pointer. It has no path: each index moves the address.
    Address(Address),
    Value(Value),
    /// A reference or a buffer.
    Memory(Value),
    /// An image is read and written a whole texel at a time.
    Texel {
        image: Value,
        at: Value,
        plane: Option<Value>,
        element: Ty,
    },
}

#[derive(Clone)]
enum View {
    Whole,
    /// Several scalars of a vector or a matrix, counted row by row.
    Lanes(SmallVec<[u8; 4]>),
    Bits {
        offset: u8,
        width: u8,
        ty: Ty,
    },
}

impl Place {
    fn new(root: Root, ty: Ty) -> Place {
        Place {
            root,
            path: Args::new(),
            ty,
            view: View::Whole,
            precise: false,
        }
    }

    /// The IR's operands for it, if it is a whole object in memory.
    pub fn operands(&self) -> Option<Args> {
        match (self.root, &self.view) {
            (Root::Memory(root), View::Whole) => {
                Some([root].iter().chain(&self.path).copied().collect())
            }
            _ => None,
        }
    }

    fn descend(mut self, b: &mut Builder, index: Value) -> Place {
        let whole = self.ty;
        self.ty = b.cx.part_type(whole, index);
        match &mut self.root {
            Root::Address(address) => *address = address.indexed(b, whole, index),
            Root::Value(value) => *value = b.emit(Op::Extract, &[*value, index], self.ty),
            _ => self.path.push(index),
        }
        self
    }

    /// Whether it is all of what its root and path name, and not some lanes or bits of that.
    pub fn is_whole(&self) -> bool {
        matches!(self.view, View::Whole)
    }

    /// One scalar of a numeric place, by its position row by row.
    fn scalar(self, b: &mut Builder, position: Value) -> Place {
        let whole = Place {
            view: View::Whole,
            ..self
        };
        match whole.ty.shape() {
            Shape::Scalar => whole,
            Shape::Vector(_) | Shape::Matrix(_, 1) => whole.descend(b, position),
            Shape::Matrix(_, columns) => {
                let columns = b.uint(columns.into());
                let (row, column) = (
                    b.binary(Binary::Div, position, columns),
                    b.binary(Binary::Rem, position, columns),
                );
                whole.descend(b, row).descend(b, column)
            }
        }
    }

    fn lane(&self, b: &mut Builder, lane: u8) -> Place {
        let position = b.uint(lane.into());
        self.clone().scalar(b, position)
    }

    fn swizzled(self, b: &mut Builder, lanes: &[u8]) -> Place {
        let lanes: SmallVec<[u8; 4]> = match &self.view {
            View::Lanes(earlier) => lanes
                .iter()
                .map(|&lane| earlier[usize::from(lane)])
                .collect(),
            View::Bits { .. } if lanes.len() == 1 => return self,
            View::Bits { .. } => {
                unreachable!("a bit-field is read before it is copied to several lanes")
            }
            View::Whole => lanes.into(),
        };
        match lanes[..] {
            [only] => self.lane(b, only),
            _ if self.ty.is_vector() && lanes.iter().copied().eq(0..self.ty.lanes()) => Place {
                view: View::Whole,
                ..self
            },
            _ => Place {
                view: View::Lanes(lanes),
                ..self
            },
        }
    }

    fn indexed(self, b: &mut Builder, index: Value) -> Place {
        match &self.view {
            View::Lanes(lanes) => {
                let positions: Args = lanes.iter().map(|&lane| b.uint(lane.into())).collect();
                let positions = b.vector(&positions);
                let position = b.emit(Op::Extract, &[positions, index], Ty::UINT);
                self.scalar(b, position)
            }
            // A vector of one is a scalar here.
            _ if self.ty.is_scalar() => self,
            _ => self.descend(b, index),
        }
    }
}

fn load_texel(
    b: &mut Builder,
    image: Value,
    at: Value,
    plane: Option<Value>,
    element: Ty,
) -> Value {
    let resource =
        b.cx.types
            .as_resource(b.ty(image))
            .expect("a texel is in an image");
    let (operands, args) = texel_operands(b, image, at, plane);
    let texel = b.emit(
        Op::Image(Image::Load, operands),
        &args,
        Ty::vector(resource.element.element(), 4),
    );
    cast(b, texel, element)
}

fn texel_operands(
    b: &mut Builder,
    image: Value,
    at: Value,
    plane: Option<Value>,
) -> (Operands, Args) {
    let resource =
        b.cx.types
            .as_resource(b.ty(image))
            .expect("a texel is in an image");
    let extra = match resource.dimension() {
        Some(dimension) if dimension.is_multisampled() => Operands::SAMPLE,
        Some(dimension) if dimension != Dimension::Buffer && !resource.is_writable() => {
            Operands::LEVEL
        }
        _ => return (Operands::COORDINATE, smallvec![image, at]),
    };
    (
        Operands::COORDINATE | extra,
        smallvec![image, at, plane.unwrap_or_else(|| b.int(Ty::INT, 0))],
    )
}

impl<'a> Body<'_, '_, 'a> {
    fn named(&mut self, value: Value, precise: bool) -> Place {
        let place = match self.b.ty(value).referent() {
            Some(ty) => Place::new(Root::Memory(value), ty),
            None => Place::new(Root::Value(value), self.b.ty(value)),
        };
        Place { precise, ..place }
    }

    pub fn place(&mut self, expr: &Expr<'a>) -> Place {
        let program = self.linker.program;
        match expr.kind {
            ExprKind::Local(id) => {
                // A variable has no value yet in its own initializer.
                let ty = self.stored(expr.ty);
                let value =
                    self.linker.locals[id].unwrap_or_else(|| self.b.cx.constants.undefined(ty));
                self.named(value, program.locals[id].precise)
            }
            ExprKind::Global(id) => {
                let value = self.linker.global(self.b.cx, id);
                self.named(value, program.globals[id].precise)
            }
            ExprKind::This => self.named(self.this.expect("`this` is in a method"), false),
            ExprKind::Contents(pointer)
                if let Some(Object::Pointer(_, alignment)) =
                    self.b.cx.types.as_object(pointer.ty) =>
            {
                let (base, ty) = (self.value(pointer), self.stored(expr.ty));
                Place::new(
                    Root::Address(Address::pointee(
                        &mut self.b,
                        base,
                        ty,
                        alignment,
                        self.linker.options,
                    )),
                    ty,
                )
            }
            ExprKind::Contents(buffer) => Place::new(Root::Memory(self.value(buffer)), expr.ty),
            ExprKind::Field(whole, field) => {
                let specifiers = self
                    .b
                    .cx
                    .types
                    .as_struct(whole.ty)
                    .map_or(&[][..], |id| program.field_specifiers[id]);
                let (mut place, index) = (self.place(whole), self.b.uint(field));
                place.precise |= specifiers
                    .get(field as usize)
                    .is_some_and(|specifiers| specifiers.modifiers.contains(Modifiers::PRECISE));
                place.descend(self.at(expr.span), index)
            }
            ExprKind::BitField {
                unit,
                offset,
                width,
            } => Place {
                view: View::Bits {
                    offset,
                    width,
                    ty: self.stored(expr.ty),
                },
                ..self.place(unit)
            },
            ExprKind::Index(buffer, index) if self.b.cx.types.as_resource(buffer.ty).is_some() => {
                let root = Root::Memory(self.value(buffer));
                Place {
                    path: smallvec![self.value(index)],
                    ..Place::new(root, self.stored(expr.ty))
                }
            }
            ExprKind::Index(whole, index) => {
                let (place, index) = (self.place(whole), self.value(index));
                place.indexed(self.at(expr.span), index)
            }
            ExprKind::Swizzle(whole, lanes) => {
                let place = if lanes.len() > 1 && whole.ty.is_scalar() {
                    self.temporary(whole)
                } else {
                    self.place(whole)
                };
                place.swizzled(self.at(expr.span), lanes)
            }
            ExprKind::Texel { image, at, plane } => {
                let (image, plane, at) = (
                    self.value(image),
                    plane.map(|plane| self.value(plane)),
                    self.value(at),
                );
                let (at, element) = (self.b.convert(at, Scalar::I32), self.stored(expr.ty));
                Place::new(
                    Root::Texel {
                        image,
                        at,
                        plane,
                        element,
                    },
                    element,
                )
            }
            ExprKind::Assign(..) | ExprKind::Update { .. } if expr.assignable => {
                self.assignment(expr).1
            }
            ExprKind::Sequence(first, second) if expr.assignable => {
                self.value(first);
                self.place(second)
            }
            _ => self.temporary(expr),
        }
    }

    fn temporary(&mut self, expr: &Expr<'a>) -> Place {
        let value = self.value(expr);
        Place::new(Root::Value(value), self.b.ty(value))
    }

    fn read_whole(&mut self, place: &Place) -> Value {
        if matches!(place.root, Root::Address(_)) && !self.can_take_apart(place.ty, self.b.loc.span)
        {
            return self.b.cx.constants.undefined(place.ty);
        }
        let b = &mut self.b;
        match place.root {
            Root::Value(value) => value,
            Root::Address(address) => address.load(b, place.ty),
            Root::Memory(root) => b.emit(
                Op::Load,
                &[root].iter().chain(&place.path).copied().collect::<Args>(),
                place.ty,
            ),
            Root::Texel {
                image,
                at,
                plane,
                element,
            } => place
                .path
                .iter()
                .fold(load_texel(b, image, at, plane, element), |whole, &index| {
                    b.extract_at(whole, index)
                }),
        }
    }

    pub fn read(&mut self, place: &Place) -> Value {
        match place.view {
            View::Whole => self.read_whole(place),
            View::Bits { offset, width, ty } => {
                let unit = self.read_whole(place);
                cast::read_bits(&mut self.b, unit, offset, width, ty)
            }
            View::Lanes(ref lanes) if place.ty.is_matrix() => {
                let entry = |&lane| {
                    let entry = place.lane(&mut self.b, lane);
                    self.read_whole(&entry)
                };
                let entries: Args = lanes.iter().map(entry).collect();
                self.b.vector(&entries)
            }
            View::Lanes(ref lanes) => {
                let vector = self.read_whole(place);
                self.b.swizzle(vector, lanes)
            }
        }
    }

    fn write_whole(&mut self, place: &Place, value: Value) {
        match place.root {
            Root::Address(address) if self.can_take_apart(place.ty, self.b.loc.span) => {
                address.store(&mut self.b, value)
            }
            Root::Address(_) => {}
            Root::Value(_) => unreachable!("the checker allows no assignment to a value"),
            Root::Memory(root) => self.store(
                value,
                &[root].iter().chain(&place.path).copied().collect::<Args>(),
                place.precise,
            ),
            Root::Texel {
                image,
                at,
                plane,
                element,
            } => {
                let b = &mut self.b;
                let old = if place.path.is_empty() {
                    value
                } else {
                    load_texel(b, image, at, plane, element)
                };
                let texel = b.insert_at(old, &place.path, value);
                let (operands, mut args) = texel_operands(b, image, at, plane);
                let stored =
                    b.cx.types
                        .as_resource(b.ty(image))
                        .expect("a texel is in an image")
                        .element;
                args.push(cast(b, texel, stored));
                b.perform(Op::Image(Image::Store, operands | Operands::TEXEL), &args);
            }
        }
    }

    /// Writes the scalars to the first ones of an aggregate, and leaves the rest alone.
    pub fn write_leading(
        &mut self,
        place: Place,
        scalars: &mut std::iter::Peekable<impl Iterator<Item = Value>>,
    ) {
        let Some(count) = self.b.cx.types.part_count(place.ty) else {
            return scalars
                .next()
                .into_iter()
                .for_each(|scalar| self.write_whole(&place, scalar));
        };
        for index in 0..count {
            if scalars.peek().is_some() {
                let index = self.b.uint(index);
                let part = place.clone().descend(&mut self.b, index);
                self.write_leading(part, scalars);
            }
        }
    }

    /// Gives what the place then holds, which for a bit-field may not be all of `value`.
    pub fn write(&mut self, place: &Place, value: Value) -> Value {
        match place.view {
            View::Whole => self.write_whole(place, value),
            View::Bits { offset, width, ty } => {
                let unit = self.read_whole(place);
                let unit = cast::write_bits(&mut self.b, unit, offset, width, value);
                self.write_whole(place, unit);
                return cast::read_bits(&mut self.b, unit, offset, width, ty);
            }
            View::Lanes(ref lanes) if matches!(place.root, Root::Texel { .. }) => {
                let mut texel = self.read_whole(place);
                for (from, &lane) in lanes.iter().enumerate() {
                    let entry = Place::new(Root::Memory(texel), place.ty).lane(&mut self.b, lane);
                    let scalar = self.b.extract(value, from as u32);
                    texel = self.b.insert_at(texel, &entry.path, scalar);
                }
                self.write_whole(place, texel);
            }
            View::Lanes(ref lanes) => {
                for (from, &lane) in lanes.iter().enumerate() {
                    let (entry, scalar) = (
                        place.lane(&mut self.b, lane),
                        self.b.extract(value, from as u32),
                    );
                    self.write_whole(&entry, scalar);
                }
            }
        }
        value
    }
}
