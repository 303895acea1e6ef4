//! Questions about the call graph.

use crate::base::{Code, Diagnostic, Diagnostics, IdMap, Span, Symbols};
use crate::sema::Program;
use crate::sema::tree::{Function, FunctionId};

fn calls<'a>(program: &Program<'a>, id: FunctionId) -> &'a [(FunctionId, Span)] {
    program.functions[id]
        .definition
        .map_or(&[], |definition| definition.calls)
}

/// A call of `callee` in `root` or in a function that it reaches.
pub fn find_call(program: &Program, root: FunctionId, callee: FunctionId) -> Option<Span> {
    let (mut pending, mut seen) = (vec![root], IdMap::<Function, bool>::default());
    while let Some(caller) = pending.pop() {
        for &(called, span) in calls(program, caller) {
            if called == callee {
                return Some(span);
            } else if !std::mem::replace(&mut seen[called], true) {
                pending.push(called);
            }
        }
    }
    None
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Visit {
    #[default]
    Never,
    Open,
    Done,
}

/// Reports each call that closes a cycle.
pub fn refuse_recursion(
    program: &Program,
    symbols: &Symbols,
    roots: Vec<FunctionId>,
    diagnostics: &mut Diagnostics,
) {
    let mut visits: IdMap<Function, Visit> = IdMap::default();
    for root in roots {
        // Each function on the path, with how many of its calls have been followed.
        let mut path = if visits[root] == Visit::Never {
            vec![(root, 0)]
        } else {
            continue;
        };
        while let Some((caller, followed)) = path.last_mut() {
            let Some(&(callee, span)) = calls(program, *caller).get(*followed) else {
                visits[*caller] = Visit::Done;
                path.pop();
                continue;
            };
            (visits[*caller], *followed) = (Visit::Open, *followed + 1);
            match visits[callee] {
                Visit::Never => path.push((callee, 0)),
                Visit::Done => {}
                Visit::Open => {
                    let name = |id: FunctionId| &symbols[program.functions[id].name.name];
                    let error = Diagnostic::error(
                        Code::Recursion,
                        span,
                        format!("`{}` is called recursively", name(callee)),
                    );
                    let cycle = path[..path.len() - 1]
                        .iter()
                        .skip_while(|step| step.0 != callee);
                    let error = cycle.take(8).fold(error, |error, &(caller, followed)| {
                        let (next, span) = calls(program, caller)[followed - 1];
                        error.related(span, format!("`{}` calls `{}`", name(caller), name(next)))
                    });
                    diagnostics
                        .push(error.help("a shader has no call stack, so write it as a loop"));
                    return;
                }
            }
        }
    }
}

/// Which functions reach an atomic or a barrier.
#[derive(Default)]
pub struct Synchronising(IdMap<Function<'static>, Option<bool>>);

impl Synchronising {
    pub fn includes(&mut self, program: &Program, id: FunctionId) -> bool {
        self.0[id].unwrap_or_else(|| {
            // This ends the search in a cycle, which is refused anyway.
            self.0[id] = Some(false);
            let own = program.functions[id]
                .definition
                .is_some_and(|definition| definition.synchronises);
            let answer = own
                || calls(program, id)
                    .iter()
                    .any(|&(callee, _)| self.includes(program, callee));
            *self.0[id].insert(answer)
        })
    }
}
