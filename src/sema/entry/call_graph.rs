//! Searches the call graph, for recursion and for calls from one function to another.
//!
//! The graph has every call that is written in a function's body, even one that can never run.

use crate::base::{Code, Diagnostic, IdMap, Result, Span, Symbols};
use crate::sema::Program;
use crate::sema::tree::{Function, FunctionId};

/// How many calls of a cycle the error for recursion points at.
const MAX_CALLS_SHOWN: usize = 8;

/// The functions that `caller` calls, each with the place of the call.
pub(super) fn calls_in<'a>(program: &Program<'a>, caller: FunctionId) -> &'a [(FunctionId, Span)] {
    match program.functions[caller].definition {
        Some(definition) => definition.calls,
        None => &[],
    }
}

/// Finds a call of `wanted` in `start`, or in a function that `start` calls at any depth.
pub(super) fn find_call(program: &Program, start: FunctionId, wanted: FunctionId) -> Option<Span> {
    let mut pending = vec![start];
    let mut seen = IdMap::<Function, bool>::default();
    while let Some(caller) = pending.pop() {
        for &(callee, span) in calls_in(program, caller) {
            if callee == wanted {
                return Some(span);
            }
            if !seen[callee] {
                seen[callee] = true;
                pending.push(callee);
            }
        }
    }
    None
}

/// How far the depth-first search has come with a function.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum SearchState {
    #[default]
    Unvisited,
    /// The function is on the path from the start to the function being searched.
    OnPath,
    /// No cycle can be reached from the function.
    Finished,
}

/// One function on the path of the depth-first search.
struct PathStep {
    function: FunctionId,
    /// How many of the function's calls the search has followed.
    calls_followed: usize,
}

/// Returns an error for the first cycle of calls that can be reached from `starts`.
///
/// The search is depth-first, so a call of a function that is on the current path closes a cycle.
/// The path is kept in a vector, because a chain of calls may be too long for the stack.
pub(super) fn refuse_recursion(
    program: &Program,
    symbols: &Symbols,
    starts: &[FunctionId],
) -> Result<()> {
    let mut states = IdMap::<Function, SearchState>::default();
    let mut path = Vec::new();
    for &start in starts {
        if states[start] != SearchState::Unvisited {
            continue;
        }
        states[start] = SearchState::OnPath;
        path.push(PathStep {
            function: start,
            calls_followed: 0,
        });

        while let Some(step) = path.last_mut() {
            let calls = calls_in(program, step.function);
            let Some(&(callee, span)) = calls.get(step.calls_followed) else {
                states[step.function] = SearchState::Finished;
                path.pop();
                continue;
            };
            step.calls_followed += 1;

            match states[callee] {
                SearchState::Unvisited => {
                    states[callee] = SearchState::OnPath;
                    path.push(PathStep {
                        function: callee,
                        calls_followed: 0,
                    });
                }
                SearchState::OnPath => {
                    return Err(recursion_error(program, symbols, &path, callee, span).into());
                }
                SearchState::Finished => {}
            }
        }
    }
    Ok(())
}

/// The error for the call at `span`, from the last function on `path` back to `callee`.
fn recursion_error(
    program: &Program,
    symbols: &Symbols,
    path: &[PathStep],
    callee: FunctionId,
    span: Span,
) -> Diagnostic {
    let name = |id: FunctionId| &symbols[program.functions[id].name.name];
    let message = format!("`{}` is called recursively", name(callee));
    let mut error = Diagnostic::error(Code::Recursion, span, message);

    // The error itself points at the last call of the cycle.
    let earlier_steps = &path[..path.len() - 1];
    let cycle = earlier_steps
        .iter()
        .skip_while(|step| step.function != callee);
    for step in cycle.take(MAX_CALLS_SHOWN) {
        let (next, call_span) = calls_in(program, step.function)[step.calls_followed - 1];
        let label = format!("`{}` calls `{}`", name(step.function), name(next));
        error = error.related(call_span, label);
    }
    error.help("a shader has no call stack, so write it as a loop")
}
