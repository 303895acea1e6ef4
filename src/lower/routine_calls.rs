//! Calls of the functions and methods that work the pipeline, as their table rows direct.

use super::body::Body;
use crate::base::{Code, Diagnostic, Span};
use crate::builtins::routines::{Action, Param, Routine};
use crate::builtins::tessellation;
use crate::ir::{Args, Barrier, Emit, GlobalKind, Math, Op, Ray, Value};
use crate::sema::tree::{Call, Expr};
use crate::types::{Object, Scalar, Ty, TyKind};

impl<'a> Body<'_, '_, 'a> {
    pub fn routine(&mut self, row: &Routine, call: &Call<'a>, ty: Ty, span: Span) -> Value {
        self.require(row.model, None, format_args!("`{}`", row.name), span);
        let (mut operands, mut outputs): (Args, Vec<_>) = (
            call.object
                .map(|object| self.value(object))
                .into_iter()
                .collect(),
            Vec::new(),
        );
        for (&param, arg) in row.params.iter().zip(call.args) {
            match param {
                Param::Out(_) => outputs.push((self.place(arg.expr), arg.expr)),
                Param::Payload => {
                    if matches!(row.action, Action::Op(Op::Ray(crate::ir::Ray::Trace)))
                        && let Err(error) = super::rules::check_payload_use(
                            self.linker,
                            &self.b.cx.types,
                            arg.expr.ty,
                            arg.expr.span,
                        )
                    {
                        self.linker.diagnostics.push(*error);
                    }
                    let place = self.place(arg.expr);
                    operands.push(self.read(&place));
                    outputs.push((place, arg.expr));
                }
                Param::Ray => {
                    let ray = self.value(arg.expr);
                    operands.extend((0..4).map(|field| self.b.extract(ray, field)));
                }
                Param::Data if matches!(row.action, Action::Op(Op::Emit(Emit::DispatchMesh))) => {
                    operands.push(self.mesh_payload(arg.expr))
                }
                _ => operands.push(self.value(arg.expr)),
            }
        }
        self.at(span);
        let results: Args = match row.action {
            Action::Transposed(op) => {
                let plain = self.b.emit(op, &operands, Ty::matrix(Scalar::F32, 3, 4));
                return self.b.emit(Op::Math(Math::Transpose), &[plain], ty);
            }
            Action::Op(op) if ty != Ty::VOID => return self.b.emit(op, &operands, ty),
            Action::Op(op) => {
                let payload = outputs
                    .first()
                    .map(|_| self.b.ty(operands[operands.len() - 1]));
                let inst = self.b.append(op, &operands, payload.as_slice());
                self.b.function.insts[inst]
                    .results
                    .iter()
                    .map(Value::from)
                    .collect()
            }
            Action::Factors(factors) if let Some(partitioning) = self.linker.partitioning => {
                tessellation::process(&mut self.b, factors, &operands, partitioning)
            }
            Action::Factors(_) => {
                let message = format!(
                    "`{}` needs a hull shader, and one partitioning for all that there are",
                    row.name
                );
                self.linker
                    .diagnostics
                    .push(Diagnostic::error(Code::WrongStage, span, message));
                Args::new()
            }
        };
        for (value, (place, argument)) in results.into_iter().zip(&outputs) {
            self.copy_out(value, place, argument);
        }
        self.nothing()
    }

    /// A whole groupshared variable is passed itself. A part of one is copied, once the group has finished writing it.
    fn mesh_payload(&mut self, payload: &Expr<'a>) -> Value {
        let place = self.place(payload);
        let root = place
            .operands()
            .and_then(|operands| operands[0].as_global());
        match root.filter(|&root| matches!(self.b.cx.globals[root].kind, GlobalKind::GroupShared)) {
            Some(root) if place.path.is_empty() => return root.into(),
            Some(_) => self
                .b
                .perform(Op::Barrier(Barrier::SYNC | Barrier::GROUP_MEMORY), &[]),
            None => {}
        }
        self.read(&place)
    }

    pub fn new_query(&mut self, flags: u32, span: Span) -> Value {
        self.require(crate::target::ShaderModel(5), None, "a `RayQuery`", span);
        let flags = self.b.uint(flags);
        self.at(span)
            .emit(Op::Ray(Ray::NewQuery), &[flags], Ty::UINT)
    }

    /// Gives each ray query in a new variable a query of its own. `declared` is the checker's type for the place.
    pub fn start_queries(&mut self, declared: Ty, place: &mut Args) {
        let types = &self.b.cx.types;
        let parts: Vec<Ty> = match types.kind(declared) {
            _ if !types.contents(declared).has_objects => return,
            TyKind::Object(Object::RayQuery(flags)) => {
                let query = self.new_query(flags, self.b.loc.span);
                return self.b.store(query, place);
            }
            TyKind::Array(element, length) => vec![element; length.unwrap_or(0) as usize],
            TyKind::Struct(id) => types[id]
                .fields
                .iter()
                .map(|field| field.declared)
                .collect(),
            _ => return,
        };
        for (part, index) in parts.into_iter().zip(0..) {
            place.push(self.b.uint(index));
            self.start_queries(part, place);
            place.pop();
        }
    }
}
