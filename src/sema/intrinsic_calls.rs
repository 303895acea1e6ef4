//! Fits a call to a row of the intrinsic table.

use super::builtin_types::Generic;
use super::calls::{Params, Site};
use super::conversion::{Cost, common_scalar, common_shape};
use super::initializers::Exprs;
use super::literals::LiteralRange;
use super::objects::ObjectTemplate;
use super::overloads::Misfit;
use super::tree::{Callee, Direction, Expr, ExprKind, Storage};
use super::{Checked, Checker};
use crate::base::{Code, Diagnostic, Span, Warning};
use crate::builtins::signature::{Elements, Form, Intrinsic, Passing, Shapes, Slot, Step};
use crate::ir::Op;
use crate::target::{LanguageVersion, Majorness};
use crate::types::{Object, Resource, Scalar, Shape, Ty};

struct Signature {
    params: Params,
    result: Ty,
    cost: Cost,
}

/// The shapes of `mul`'s operands and result. Where the inner sizes differ, the longer is cut.
fn product_shapes(left: Shape, right: Shape) -> [Shape; 3] {
    use Shape::{Matrix, Scalar, Vector};
    match (left, right) {
        (Scalar, other) => [Scalar, other, other],
        (other, Scalar) => [other, Scalar, other],
        (Vector(1), Vector(length)) | (Vector(length), Vector(1)) => {
            [Vector(length), Vector(length), Scalar]
        }
        (Vector(a), Vector(b)) => [Vector(a.min(b)), Vector(a.min(b)), Scalar],
        (Vector(a), Matrix(b, columns)) => {
            [Vector(a.min(b)), Matrix(a.min(b), columns), Vector(columns)]
        }
        (Matrix(rows, a), Vector(b)) => [Matrix(rows, a.min(b)), Vector(a.min(b)), Vector(rows)],
        (Matrix(rows, a), Matrix(b, columns)) => [
            Matrix(rows, a.min(b)),
            Matrix(a.min(b), columns),
            Matrix(rows, columns),
        ],
    }
}

/// Unlike an operator, an intrinsic cuts two matrices to the rows and the columns that both have.
fn meet(left: Shape, right: Shape) -> Option<Shape> {
    match (left, right) {
        (Shape::Matrix(a, b), Shape::Matrix(c, d)) if left.count() > 1 && right.count() > 1 => {
            Some(Shape::Matrix(a.min(c), b.min(d)))
        }
        _ => common_shape(left, right),
    }
}

fn settle_shape(row: &Intrinsic, given: &[(Slot, Ty)]) -> Result<Shape, Misfit> {
    let mut shapes = given
        .iter()
        .filter(|(slot, _)| slot.form == Form::Settled && slot.passing == Passing::In)
        .map(|(_, ty)| ty.shape());
    let first = shapes.next().unwrap_or(Shape::Scalar);
    let shape = shapes
        .try_fold(first, meet)
        .ok_or_else(|| Misfit::Other("the arguments' shapes do not fit each other".into()))?;
    match (row.shapes, shape) {
        (Shapes::Vectors, Shape::Matrix(rows, columns)) if rows == 1 || columns == 1 => {
            Ok(Shape::Vector(shape.count()))
        }
        (Shapes::Vectors, Shape::Matrix(..)) => {
            Err(Misfit::Other("it takes vectors, not matrices".into()))
        }
        (Shapes::Pairs, _) if !matches!(shape, Shape::Vector(2 | 4)) => Err(Misfit::Other(
            "it takes vectors of two lanes or four".into(),
        )),
        (Shapes::Matrices | Shapes::Squares, Shape::Scalar) => Ok(Shape::Matrix(1, 1)),
        (Shapes::Matrices | Shapes::Squares, Shape::Vector(_)) => {
            Err(Misfit::Other("it takes a matrix".into()))
        }
        (Shapes::Squares, Shape::Matrix(rows, columns)) => {
            Ok(Shape::Matrix(rows.min(columns), rows.min(columns)))
        }
        _ => Ok(shape),
    }
}

/// `T`, and whether only literals gave it.
fn settle_element(
    row: &Intrinsic,
    given: &[(Slot, Ty)],
    args: &[&Expr],
) -> Result<(Scalar, bool), Misfit> {
    let deciding = if row
        .params
        .first()
        .is_some_and(|slot| slot.passing == Passing::Place)
    {
        Passing::Place
    } else {
        Passing::In
    };
    let elements = given
        .iter()
        .filter(|(slot, _)| slot.element.is_none() && slot.passing == deciding)
        .map(|(_, ty)| ty.element());
    let Some(combined) = elements.reduce(common_scalar) else {
        return Ok((Scalar::F32, false));
    };
    let refusal = || {
        Misfit::Other(format!(
            "it takes {}, not `{}`",
            row.elements.description(),
            combined.name()
        ))
    };
    if combined == Scalar::LiteralInt
        && let Some(by_value) = literal_element(row.elements, LiteralRange::of(args))
    {
        return Ok((by_value, false));
    }
    Ok((
        row.elements.admit(combined).ok_or_else(refusal)?,
        combined.is_literal(),
    ))
}

/// `T` where integer literals alone decide it, unless it is the `int` that they have by default.
fn literal_element(elements: Elements, range: LiteralRange) -> Option<Scalar> {
    let narrowest = range.narrowest_type();
    match elements {
        // The functions on bits see a literal as unsigned, so `reversebits(1)` is positive.
        Elements::Integers | Elements::Unsigned => Some(narrowest.integer(range.has_negatives())),
        Elements::Any | Elements::Numbers => {
            Some(narrowest).filter(|&scalar| scalar != Scalar::I32)
        }
        _ => None,
    }
    .filter(|&scalar| elements.admit(scalar) == Some(scalar))
}

impl<'a> Checker<'a, '_> {
    fn signature(&self, row: &Intrinsic, args: &[&Expr]) -> Result<Signature, Misfit> {
        if args.len() != row.params.len() {
            return Err(Misfit::Count {
                least: row.params.len(),
                most: row.params.len(),
            });
        }
        let mut given = smallvec::SmallVec::<[(Slot, Ty); 4]>::new();
        for (index, (&slot, arg)) in row.params.iter().zip(args).enumerate() {
            let not_a_number = || {
                Misfit::Other(format!(
                    "argument {} is `{}`, which is not a number",
                    index + 1,
                    self.type_name(arg.ty)
                ))
            };
            given.push((slot, self.as_number(arg.ty).ok_or_else(not_a_number)?));
        }
        let (element, is_literal) = settle_element(row, &given, args)?;
        let (params, mut result): (Params, Ty) = if row.shapes == Shapes::Product {
            let [left, right, result] = product_shapes(given[0].1.shape(), given[1].1.shape())
                .map(|shape| Ty::numeric(element, shape));
            (
                [(left, Direction::In), (right, Direction::In)]
                    .into_iter()
                    .collect(),
                result,
            )
        } else {
            let shape = settle_shape(row, &given)?;
            let param = |slot: &Slot| {
                (
                    slot.instantiate(element, shape),
                    [
                        Direction::In,
                        Direction::In,
                        Direction::Out,
                        Direction::InOut,
                    ][slot.passing as usize],
                )
            };
            (
                row.params.iter().map(param).collect(),
                row.result
                    .map_or(Ty::VOID, |slot| slot.instantiate(element, shape)),
            )
        };
        self.keep_lanes(
            row.params
                .iter()
                .map(|slot| slot.form == Form::Fixed(Shape::Scalar)),
            &params,
            args,
        )?;
        // `h * sqrt(2.0)` stays `half`, as `h * 1.4` does.
        if is_literal
            && row.result.is_some_and(|slot| slot.element.is_none())
            && !self.is_at_least(LanguageVersion::V202x)
        {
            match element {
                Scalar::F32 => result = result.with_element(Scalar::LiteralFloat),
                Scalar::I32 => result = result.with_element(Scalar::LiteralInt),
                _ => {}
            }
        }
        Ok(Signature {
            cost: self.fit(params.iter().copied(), args)?,
            params,
            result,
        })
    }

    /// A built-in cuts no argument down to a parameter that is always a scalar. `WaveActiveAnyTrue(v > 0)` would test
    /// only `v.x`.
    pub(super) fn keep_lanes(
        &self,
        is_scalar: impl Iterator<Item = bool>,
        params: &Params,
        args: &[&Expr],
    ) -> Result<(), Misfit> {
        let is_cut = |(is_scalar, arg): (bool, &&Expr)| {
            is_scalar
                && arg
                    .ty
                    .as_numeric()
                    .is_some_and(|(_, shape)| shape.count() > 1)
        };
        match is_scalar.zip(args).position(is_cut) {
            Some(index) => Err(Misfit::Argument {
                index,
                wanted: params[index].0,
            }),
            None => Ok(()),
        }
    }

    pub(super) fn intrinsic_cost(&self, rows: &[Intrinsic], site: Site) -> Option<Cost> {
        rows.iter()
            .find_map(|row| self.signature(row, site.args).ok())
            .map(|signature| signature.cost)
    }

    pub(super) fn intrinsic_call(
        &mut self,
        rows: &'static [Intrinsic],
        site: Site<'_, 'a>,
    ) -> Checked<&'a Expr<'a>> {
        match rows[0].steps {
            [Step::Barrier] => {
                self.check_barrier_flags(site.args)?;
                if let &[memory, semantics] = site.args
                    && self
                        .program
                        .types
                        .as_resource(memory.ty)
                        .is_some_and(Resource::is_writable)
                {
                    return self.resource_barrier(&rows[0], memory, semantics, site);
                }
            }
            [Step::Print] => return self.print(&rows[0], site),
            [Step::Mode(_)] if !site.args.is_empty() => return self.execution_mode(&rows[0], site),
            &[Step::PointerCast { is_checked }] => {
                return self.pointer_cast(&rows[0], is_checked, site);
            }
            [Step::AddressLoad | Step::AddressStore] => return self.address_access(&rows[0], site),
            _ => {}
        }
        let Some((row, signature)) = rows
            .iter()
            .find_map(|row| Some((row, self.signature(row, site.args).ok()?)))
        else {
            return match (rows[0].steps, site.args) {
                // `select` also chooses between two samplers.
                ([Step::Op(Op::Select)], &[test, then, otherwise])
                    if self.program.types.as_resource(then.ty).is_some() =>
                {
                    self.conditional(test, then, otherwise, site.span)
                }
                _ => {
                    let rejected = rows.iter().filter_map(|row| {
                        Some((
                            row.spelling(),
                            Span::NONE,
                            self.signature(row, site.args).err()?,
                        ))
                    });
                    Err(self.no_match(site, rejected.collect()))
                }
            };
        };
        match (row.steps, site.args) {
            ([Step::Op(Op::Select)], &[test, then, otherwise])
                if signature.result.element().is_literal() =>
            {
                let operands = [
                    (test, signature.params[0].0),
                    (then, signature.result),
                    (otherwise, signature.result),
                ];
                let operands = operands.map(|(operand, ty)| self.converted(operand, ty));
                return Ok(self.value(
                    ExprKind::Apply(Op::Select, self.bump.alloc(operands)),
                    signature.result,
                    site.span,
                ));
            }
            ([Step::Atomic(_)], [destination, ..]) => self.require_shared_memory(destination)?,
            (_, &[left, right]) if row.shapes == Shapes::Product => {
                let cut =
                    [left, right].map(|operand| self.as_number(operand.ty).unwrap_or(operand.ty));
                if cut
                    .iter()
                    .zip(&signature.params)
                    .any(|(given, (wanted, _))| wanted.lanes() < given.lanes())
                {
                    return self.truncated_product(row, &signature, site);
                }
            }
            _ => {}
        }
        if matches!(
            row.steps,
            [Step::Atomic(_) | Step::Perform(_) | Step::Barrier]
        ) {
            self.body.synchronises = true;
        }
        let mut args = Exprs::from(site.args);
        for (arg, _) in args
            .iter_mut()
            .zip(row.params)
            .filter(|(_, slot)| slot.passing == Passing::Constant)
        {
            *arg = self.folded(arg, "this argument")?;
        }
        self.call_node(
            Callee::Intrinsic(row, Majorness::default()),
            &signature.params,
            signature.result,
            Site {
                args: &args,
                ..site
            },
        )
    }

    fn resource_barrier(
        &mut self,
        row: &'static Intrinsic,
        resource: &'a Expr<'a>,
        semantics: &'a Expr<'a>,
        site: Site<'_, 'a>,
    ) -> Checked<&'a Expr<'a>> {
        self.body.synchronises = true;
        let args = [resource, self.folded(semantics, "this argument")?];
        let params = [(resource.ty, Direction::In), (Ty::UINT, Direction::In)];
        self.call_node(
            Callee::Intrinsic(row, Majorness::default()),
            &params,
            Ty::VOID,
            Site {
                args: &args,
                ..site
            },
        )
    }

    fn folded(&mut self, arg: &'a Expr<'a>, what: &str) -> Checked<&'a Expr<'a>> {
        let number = self.integer_of(arg, what)?;
        Ok(self.constant(Scalar::U32, Scalar::U32.encode_int(number), arg.span))
    }

    fn print(&mut self, row: &'static Intrinsic, site: Site<'_, 'a>) -> Checked<&'a Expr<'a>> {
        let field = |arg: &&Expr| {
            self.as_number(arg.ty)
                .filter(|ty| !ty.is_matrix())
                .map(Ty::concrete)
        };
        let fields: Option<Vec<Ty>> = site.args.iter().skip(1).map(field).collect();
        let (
            Some(Expr {
                kind: ExprKind::Text(_),
                ..
            }),
            Some(fields),
        ) = (site.args.first(), fields)
        else {
            let misfit =
                Misfit::Other("it takes a string literal, and then scalars and vectors".into());
            return Err(self.no_match(site, vec![(row.spelling(), Span::NONE, misfit)]));
        };
        let params: Params = [Ty::STRING]
            .into_iter()
            .chain(fields)
            .map(|ty| (ty, Direction::In))
            .collect();
        self.call_node(
            Callee::Intrinsic(row, Majorness::default()),
            &params,
            Ty::VOID,
            site,
        )
    }

    fn execution_mode(
        &mut self,
        row: &'static Intrinsic,
        site: Site<'_, 'a>,
    ) -> Checked<&'a Expr<'a>> {
        let args: Exprs = site
            .args
            .iter()
            .map(|arg| self.folded_scalar(arg))
            .collect::<Checked<_>>()?;
        let are_ids = matches!(row.steps, [Step::Mode(crate::ir::Vulkan::ExecutionModeId)]);
        let param = |(index, arg): (usize, &&Expr)| {
            (
                if are_ids && index > 0 {
                    arg.ty
                } else {
                    Ty::UINT
                },
                Direction::In,
            )
        };
        let params: Params = args.iter().enumerate().map(param).collect();
        self.call_node(
            Callee::Intrinsic(row, Majorness::default()),
            &params,
            Ty::VOID,
            Site {
                args: &args,
                ..site
            },
        )
    }

    fn pointer_cast(
        &mut self,
        row: &Intrinsic,
        is_checked: bool,
        site: Site<'_, 'a>,
    ) -> Checked<&'a Expr<'a>> {
        let to = self
            .generic_type(
                Generic::Object(ObjectTemplate::Pointer),
                site.name.args.unwrap_or(&[]),
                site.span,
            )?
            .ty;
        let pointee = |ty| {
            if let Some(Object::Pointer(pointee, _)) = self.program.types.as_object(ty) {
                Some(pointee)
            } else {
                None
            }
        };
        let reason = match (site.args, pointee(to)) {
            ([pointer], Some(wanted)) if let Some(given) = pointee(pointer.ty) => {
                // An alignment of 0 is the natural one.
                let alignment = |ty| match self.program.types.as_object(ty) {
                    Some(Object::Pointer(_, alignment)) => alignment,
                    _ => 0,
                };
                if alignment(pointer.ty) != 0 && alignment(to) > alignment(pointer.ty) {
                    "a cast cannot promise a greater alignment".into()
                } else if is_checked && !self.is_or_derives_from(given, wanted) {
                    format!(
                        "`{}` is not a base of `{}`",
                        self.type_name(wanted),
                        self.type_name(given)
                    )
                } else {
                    return Ok(self.value(ExprKind::Cast(pointer), to, site.span));
                }
            }
            _ => "it takes one buffer pointer".into(),
        };
        Err(self.no_match(
            site,
            vec![(row.spelling(), Span::NONE, Misfit::Other(reason))],
        ))
    }

    /// `vk::RawBufferLoad` and `vk::RawBufferStore`. The alignment always becomes the last argument.
    fn address_access(
        &mut self,
        row: &'static Intrinsic,
        site: Site<'_, 'a>,
    ) -> Checked<&'a Expr<'a>> {
        let stores = matches!(row.steps, [Step::AddressStore]);
        let least = 1 + usize::from(stores);
        if !(least..=least + 1).contains(&site.args.len()) {
            return Err(self.no_match(
                site,
                vec![(
                    row.spelling(),
                    Span::NONE,
                    Misfit::Count {
                        least,
                        most: least + 1,
                    },
                )],
            ));
        }
        let moved = self.type_argument(site)?.unwrap_or(
            if stores {
                site.args[1].ty.concrete()
            } else {
                Ty::UINT
            }
            .into(),
        );
        // Unlike a byte-address buffer, an address may also hold a `vk::SpirvType` that has a size.
        self.require_complete(moved.ty, site.span)?;
        if !self.is_storable(moved.ty) {
            self.require_storable(moved.ty, site.span)?;
        }
        let alignment = self.folded(
            site.args
                .get(least)
                .copied()
                .unwrap_or(self.constant(Scalar::U32, 4, site.span)),
            "an alignment",
        )?;
        if !matches!(alignment.kind, ExprKind::Constant(bytes) if bytes.is_power_of_two()) {
            return self.error(
                Code::InvalidOperand,
                alignment.span,
                "an alignment must be a power of two",
            );
        }
        let args: Exprs = site.args[..least]
            .iter()
            .copied()
            .chain([alignment])
            .collect();
        let params: Params = [Ty::scalar(Scalar::U64), moved.ty][..least]
            .iter()
            .chain([&Ty::UINT])
            .map(|&ty| (ty, Direction::In))
            .collect();
        let callee = Callee::Intrinsic(row, self.majorness(moved).0);
        self.call_node(
            callee,
            &params,
            if stores { Ty::VOID } else { moved.ty },
            Site {
                args: &args,
                ..site
            },
        )
    }

    fn truncated_product(
        &mut self,
        row: &'static Intrinsic,
        signature: &Signature,
        site: Site<'_, 'a>,
    ) -> Checked<&'a Expr<'a>> {
        let args = [0, 1].map(|index| self.converted(site.args[index], signature.params[index].0));
        let [given, used] = [[site.args[0], site.args[1]], args]
            .map(|pair| pair.map(|operand| self.type_name(operand.ty)));
        let message = format!(
            "implicit truncation in `mul` of `{}` by `{}`",
            given[0], given[1]
        );
        let label = format!(
            "this multiplies `{}` by `{}`, and gives `{}`",
            used[0],
            used[1],
            self.type_name(signature.result)
        );
        let rule = "the left operand needs as many columns as the right one has rows";
        self.report(
            Diagnostic::warning(Warning::Conversion, site.span, message)
                .label(label)
                .note(rule),
        );
        self.call_node(
            Callee::Intrinsic(row, Majorness::default()),
            &signature.params,
            signature.result,
            Site {
                args: &args,
                ..site
            },
        )
    }

    /// An atomic's destination must be one scalar that other threads can see.
    fn require_shared_memory(&mut self, destination: &'a Expr<'a>) -> Checked<()> {
        let is_shared = destination.outwards().find_map(|part| match part.kind {
            ExprKind::BitField { .. } => Some(false),
            ExprKind::Texel { .. } => Some(part.ty.is_numeric() && part.ty.lanes() == 1),
            ExprKind::Index(whole, _) if self.program.types.as_resource(whole.ty).is_some() => {
                Some(true)
            }
            ExprKind::Global(id) => Some(matches!(
                self.program.globals[id].storage,
                Storage::GroupShared
            )),
            ExprKind::Local(id) => Some(self.body.references.contains(&id)),
            ExprKind::This => Some(true),
            ExprKind::Contents(_) => Some(part.assignable),
            _ => None,
        });
        if is_shared == Some(true) && destination.ty.is_numeric() && destination.ty.lanes() == 1 {
            return Ok(());
        }
        let message = "an atomic needs a scalar in groupshared memory, a structured buffer, or an image of scalars";
        self.error(Code::InvalidAtomic, destination.span, message)
    }
}
