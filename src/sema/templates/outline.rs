//! Compares declarations of templates by how their types are spelt, since those have no meaning without arguments.

use super::deduction::{param_index, split_array};
use super::{Pattern, Subject};
use crate::base::Symbol;
use crate::syntax::ast::{self, ExprKind, Literal, Path, TemplateArg, TypeKind};

#[derive(Clone, Copy, PartialEq)]
enum Word {
    /// One of the template's parameters, by its position.
    Param(usize),
    Name(Symbol),
    Integer(u64),
    /// What comes before a `::`, or is computed.
    Other,
}

/// The words of some types in order, each with how many lists of arguments and dimensions it is in.
struct Outline<'a> {
    pattern: Pattern<'a>,
    words: Vec<(usize, Word)>,
}

impl<'a> Outline<'a> {
    fn of_arguments(pattern: Pattern<'a>, written: &[TemplateArg]) -> Vec<(usize, Word)> {
        let mut outline = Outline { pattern, words: Vec::new() };
        written.iter().for_each(|&arg| outline.argument(arg, 0));
        outline.words
    }

    fn of_params(pattern: Pattern<'a>) -> Vec<(usize, Word)> {
        let params = if let Subject::Function(function, _) = pattern.subject { function.params } else { &[] };
        let mut outline = Outline { pattern, words: Vec::new() };
        for param in params {
            outline.argument(TemplateArg::Type(param.ty), 0);
            for length in param.declarator.dimensions.iter().filter_map(|dimension| dimension.length) {
                outline.argument(TemplateArg::Expr(length), 1);
            }
        }
        outline.words
    }

    fn argument(&mut self, written: TemplateArg, depth: usize) {
        let word = match written {
            TemplateArg::Type(ast::Type { kind: TypeKind::Named(path), .. })
            | TemplateArg::Expr(&ast::Expr { kind: ExprKind::Path(path), .. }) => return self.path(path, depth),
            TemplateArg::Expr(&ast::Expr { kind: ExprKind::Name(name), .. }) => self.name(name),
            TemplateArg::Expr(&ast::Expr { kind: ExprKind::Literal(Literal::Int { value, .. }), .. }) => {
                Word::Integer(value)
            }
            TemplateArg::Expr(&ast::Expr { kind: ExprKind::Index(..), .. }) => {
                let (element, lengths) = split_array(written);
                let depth = depth + lengths.len();
                lengths.into_iter().chain([element]).for_each(|part| self.argument(part, depth));
                Word::Other
            }
            _ => Word::Other,
        };
        self.words.push((depth, word));
    }

    fn name(&self, name: Symbol) -> Word {
        param_index(self.pattern, name).map_or(Word::Name(name), Word::Param)
    }

    fn path(&mut self, path: &Path, depth: usize) {
        if path.qualifiers().iter().any(|qualifier| qualifier.args.is_some()) {
            self.words.push((depth, Word::Other));
        }
        self.words.push((depth, self.name(path.ident.name)));
        path.args().into_iter().flatten().for_each(|&arg| self.argument(arg, depth + 1));
    }
}

/// Orders specializations, the most specific first: at the first depth where two differ, it has fewer parameters.
pub fn openness(pattern: Pattern, written: &[TemplateArg]) -> (Vec<usize>, usize) {
    let mut counts = Vec::new();
    for (depth, _) in Outline::of_arguments(pattern, written).into_iter().filter(|it| matches!(it.1, Word::Param(_))) {
        counts.resize(counts.len().max(depth + 1), 0);
        counts[depth] += 1;
    }
    (counts, pattern.params.len())
}

/// Whether two declarations have the same parameters, whatever they call the template's own.
pub fn look_alike<'a>(first: Pattern<'a>, second: Pattern<'a>) -> bool {
    first.params.len() == second.params.len() && Outline::of_params(first) == Outline::of_params(second)
}

/// Whether a prototype only declares `earlier` again. Templates that look alike may differ in a condition on the result.
pub fn repeats<'a>(earlier: Pattern<'a>, prototype: Pattern<'a>) -> bool {
    let (Subject::Function(first, _), Subject::Function(second, _)) = (earlier.subject, prototype.subject) else {
        return false;
    };
    let result =
        |pattern, function: &ast::Function| Outline::of_arguments(pattern, &[TemplateArg::Type(function.result)]);
    let is_certain = |words: Vec<(usize, Word)>| words.iter().all(|it| it.1 != Word::Other);
    second.body.is_none()
        && look_alike(earlier, prototype)
        && result(earlier, first) == result(prototype, second)
        && is_certain([result(earlier, first), Outline::of_params(earlier)].concat())
}
