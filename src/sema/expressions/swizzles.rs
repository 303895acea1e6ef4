//! Checks a swizzle of a scalar, a vector or a matrix, such as `v.zyx` or `m._m00_m11`.

use smallvec::SmallVec;

use super::ExprChecker;
use crate::base::{Code, Diagnostic, Span};
use crate::sema::context::CheckResult;
use crate::sema::tree::{Expr, ExprKind};
use crate::syntax::ast::Ident;
use crate::types::{Shape, Ty};

type Lanes = SmallVec<[u8; 4]>;

/// `zyx` or `bgr`, as positions.
fn vector_lanes(name: &str) -> Option<Lanes> {
    ["xyzw", "rgba"].iter().find_map(|set| {
        name.bytes()
            .map(|letter| {
                set.bytes()
                    .position(|known| known == letter)
                    .map(|lane| lane as u8)
            })
            .collect()
    })
}

/// `_m00_m21` or `_11_32`, as rows and columns.
fn matrix_entries(name: &str) -> Option<SmallVec<[(u8, u8); 4]>> {
    let entry = |text: &str| match *text.as_bytes() {
        [b'm', row @ b'0'..=b'3', column @ b'0'..=b'3'] => Some((row - b'0', column - b'0')),
        [row @ b'1'..=b'4', column @ b'1'..=b'4'] => Some((row - b'1', column - b'1')),
        _ => None,
    };
    name.strip_prefix('_')?.split('_').map(entry).collect()
}

/// The positions that a swizzle names, or why it names none.
fn swizzle_lanes(name: &str, shape: Shape) -> Result<Lanes, String> {
    let (rows, columns) = shape.grid();
    let lanes = if let Shape::Matrix(..) = shape {
        let entries = matrix_entries(name)
            .ok_or("a matrix's elements are `_m00` to `_m33`, or `_11` to `_44`")?;
        let position = |(row, column): (u8, u8)| {
            (row < rows && column < columns).then_some(row * columns + column)
        };
        entries
            .into_iter()
            .map(position)
            .collect::<Option<Lanes>>()
            .ok_or_else(|| format!("it has {rows} rows and {columns} columns"))?
    } else {
        let lanes = vector_lanes(name)
            .ok_or("a swizzle takes all its letters from `xyzw`, or all from `rgba`")?;
        let available = || {
            format!(
                "it has only `{}`, or `{}`",
                &"xyzw"[..columns.into()],
                &"rgba"[..columns.into()]
            )
        };
        Some(lanes)
            .filter(|lanes| lanes.iter().all(|&lane| lane < columns))
            .ok_or_else(available)?
    };
    if lanes.len() > 4 {
        Err("a swizzle names at most four elements".into())
    } else {
        Ok(lanes)
    }
}

impl<'a> ExprChecker<'a, '_, '_> {
    /// Checks `whole.ident` of a scalar, a vector or a matrix.
    pub(super) fn check_swizzle(
        &mut self,
        whole: &'a Expr<'a>,
        ident: Ident,
        span: Span,
    ) -> CheckResult<&'a Expr<'a>> {
        let name = &self.cx.symbols[ident.name];
        match swizzle_lanes(name, whole.ty.shape()) {
            Ok(lanes) => {
                let distinct =
                    (1..lanes.len()).all(|index| !lanes[..index].contains(&lanes[index]));
                let ty = Ty::vector(whole.ty.element(), lanes.len() as u8);
                Ok(self.cx.lvalue(
                    ExprKind::Swizzle(whole, self.cx.bump.alloc_slice_copy(&lanes)),
                    ty,
                    span,
                    whole.assignable && distinct,
                ))
            }
            Err(reason) => {
                let message = format!(
                    "`{}` has no swizzle `{name}`",
                    self.cx.model.type_name(whole.ty)
                );
                let diagnostic =
                    Diagnostic::error(Code::InvalidSwizzle, ident.span, message).note(reason);
                // A mixture of the two alphabets, or GLSL's third, has one plain reading.
                let lane = |letter| {
                    ["xyzw", "rgba", "stpq"]
                        .iter()
                        .find_map(|set| set.find(letter))
                };
                let respelt: Option<String> = name
                    .chars()
                    .map(|letter| Some(char::from(b"xyzw"[lane(letter)?])))
                    .collect();
                self.cx.fail(
                    match respelt.filter(|respelt| swizzle_lanes(respelt, whole.ty.shape()).is_ok())
                    {
                        Some(respelt) => diagnostic.suggest(
                            format!("did you mean `{respelt}`?"),
                            ident.span,
                            respelt,
                        ),
                        None => diagnostic,
                    },
                )
            }
        }
    }
}
