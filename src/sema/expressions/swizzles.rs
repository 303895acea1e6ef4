//! Checks a swizzle of a scalar, a vector or a matrix.
//!
//! A swizzle becomes a list of lanes, which are the positions of scalars, counted row by row:
//!
//! ```text
//! float4 v;      v.zyx  or  v.bgr             lanes 2, 1, 0
//! float3x3 m;    m._m00_m21  or  m._11_32     lanes 0, 7
//! ```

use smallvec::SmallVec;

use super::ExprChecker;
use crate::base::{Code, Diagnostic, Span};
use crate::sema::context::CheckResult;
use crate::sema::tree::{Expr, ExprKind};
use crate::syntax::ast::Ident;
use crate::types::{MAX_SHORT_LANES, Shape, Ty};

const MOST_LANES: usize = 4;

/// The alphabets that name a vector's lanes. HLSL has the first two, and GLSL has all three.
const POSITION_LETTERS: &str = "xyzw";
const COLOR_LETTERS: &str = "rgba";
const GLSL_TEXTURE_LETTERS: &str = "stpq";

type Lanes = SmallVec<[u16; MOST_LANES]>;

impl<'a> ExprChecker<'a, '_, '_> {
    /// Checks `whole.ident`, where `whole` is numeric.
    pub(super) fn check_swizzle(
        &mut self,
        whole: &'a Expr<'a>,
        ident: Ident,
        span: Span,
    ) -> CheckResult<&'a Expr<'a>> {
        let lanes = match parse_swizzle(&self.cx.symbols[ident.name], whole.ty.shape()) {
            Ok(lanes) => lanes,
            Err(reason) => return self.report_invalid_swizzle(whole.ty, ident, reason),
        };

        let ty = Ty::vector(whole.ty.element(), lanes.len() as u16);
        let assignable = whole.assignable && !repeats_a_lane(&lanes);
        let swizzle = ExprKind::Swizzle(whole, self.cx.bump.alloc_slice_copy(&lanes));
        Ok(self.cx.lvalue(swizzle, ty, span, assignable))
    }

    #[cold]
    fn report_invalid_swizzle<T>(
        &mut self,
        whole: Ty,
        ident: Ident,
        reason: String,
    ) -> CheckResult<T> {
        let name = &self.cx.symbols[ident.name];
        let owner = self.cx.model.type_name(whole);
        let message = format!("`{owner}` has no swizzle `{name}`");
        let mut error = Diagnostic::error(Code::InvalidSwizzle, ident.span, message).note(reason);

        if let Some(respelt) = respell_as_positions(name)
            && parse_swizzle(&respelt, whole.shape()).is_ok()
        {
            error = error.suggest(format!("did you mean `{respelt}`?"), ident.span, respelt);
        }
        self.cx.fail(error)
    }
}

/// Returns the type of `whole.name`, if that is a swizzle of the numeric type `whole`.
pub fn swizzle_type(whole: Ty, name: &str) -> Option<Ty> {
    let lanes = parse_swizzle(name, whole.shape()).ok()?;
    Some(Ty::vector(whole.element(), lanes.len().try_into().ok()?))
}

fn repeats_a_lane(lanes: &[u16]) -> bool {
    (1..lanes.len()).any(|index| lanes[..index].contains(&lanes[index]))
}

/// Returns the lanes that `name` selects from a value of this shape, or the reason why it is not a
/// swizzle of that value.
fn parse_swizzle(name: &str, shape: Shape) -> Result<Lanes, String> {
    let lanes = match shape {
        Shape::Matrix(rows, columns) => parse_matrix_swizzle(name, rows, columns)?,
        Shape::Vector(length) if length > MAX_SHORT_LANES => {
            return Err("a vector of more than four elements has only `[index]`".into());
        }
        Shape::Scalar | Shape::Vector(_) => parse_vector_swizzle(name, shape.count())?,
    };
    if lanes.len() > MOST_LANES {
        return Err("a swizzle names at most four elements".into());
    }
    Ok(lanes)
}

/// Parses `zyx` or `bgr`, for a vector of `length` elements.
fn parse_vector_swizzle(name: &str, length: u16) -> Result<Lanes, String> {
    let lanes = lanes_in_alphabet(name, POSITION_LETTERS)
        .or_else(|| lanes_in_alphabet(name, COLOR_LETTERS))
        .ok_or("a swizzle takes all its letters from `xyzw`, or all from `rgba`")?;

    if lanes.iter().any(|&lane| lane >= length) {
        let positions = &POSITION_LETTERS[..length.into()];
        let colors = &COLOR_LETTERS[..length.into()];
        return Err(format!("it has only `{positions}`, or `{colors}`"));
    }
    Ok(lanes)
}

/// Returns the position of each letter of `name` in `alphabet`, if they are all in it.
fn lanes_in_alphabet(name: &str, alphabet: &str) -> Option<Lanes> {
    let mut lanes = Lanes::new();
    for letter in name.bytes() {
        let lane = alphabet.bytes().position(|known| known == letter)?;
        lanes.push(lane as u16);
    }
    Some(lanes)
}

/// Parses `_m00_m21` or `_11_32`, for a matrix of this size.
fn parse_matrix_swizzle(name: &str, rows: u16, columns: u16) -> Result<Lanes, String> {
    let elements = parse_matrix_elements(name)
        .ok_or("a matrix's elements are `_m00` to `_m33`, or `_11` to `_44`")?;

    let mut lanes = Lanes::new();
    for (row, column) in elements {
        if row >= rows || column >= columns {
            return Err(format!("it has {rows} rows and {columns} columns"));
        }
        lanes.push(row * columns + column);
    }
    Ok(lanes)
}

/// Returns the row and the column of each element in a matrix swizzle, counted from 0.
fn parse_matrix_elements(name: &str) -> Option<SmallVec<[(u16, u16); MOST_LANES]>> {
    let mut elements = SmallVec::new();
    for element in name.strip_prefix('_')?.split('_') {
        let (row, column) = match *element.as_bytes() {
            [b'm', row @ b'0'..=b'3', column @ b'0'..=b'3'] => (row - b'0', column - b'0'),
            [row @ b'1'..=b'4', column @ b'1'..=b'4'] => (row - b'1', column - b'1'),
            _ => return None,
        };
        elements.push((row.into(), column.into()));
    }
    Some(elements)
}

/// Rewrites a swizzle that mixes alphabets, or that uses GLSL's, with the letters `xyzw`.
fn respell_as_positions(name: &str) -> Option<String> {
    let mut respelt = String::new();
    for letter in name.chars() {
        let lane = [POSITION_LETTERS, COLOR_LETTERS, GLSL_TEXTURE_LETTERS]
            .iter()
            .find_map(|alphabet| alphabet.find(letter))?;
        respelt.push_str(&POSITION_LETTERS[lane..=lane]);
    }
    Some(respelt)
}
