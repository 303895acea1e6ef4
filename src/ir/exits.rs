//! Routes an exit that leaves several constructs at once, for back ends that cannot branch so far.
//!
//! In the IR, an [`Op::Exit`](super::Op::Exit) may leave any enclosing construct. An early `return`
//! of an inlined function is the usual example:
//!
//! ```text
//! scope {
//!     loop {
//!         if found { exit scope }
//!         if done { exit loop }
//!         repeat
//!     }
//!     not_found()
//! }
//! ```
//!
//! SPIR-V forbids a branch from inside the loop to the end of the scope. DXIL allows it, but
//! whoever reads DXIL must then find the structure again. So both back ends stop the exit at the
//! end of the loop, where a boolean phi, the *flag*, tells it from the loop's own exits and sends
//! it on:
//!
//! ```text
//! scope {
//!     flag = loop {
//!         if found { exit loop (true) }
//!         if done { exit loop (false) }
//!         repeat
//!     }
//!     if flag { exit scope }
//!     not_found()
//! }
//! ```
//!
//! A back end drives an [`ExitRouter`] while it writes a function:
//!
//! 1. It calls [`ExitRouter::open`] at the start of each construct.
//! 2. For each exit it calls [`ExitRouter::add_edge`], which picks the construct at whose end the
//!    exit stops next, and it branches there.
//! 3. At the end of a construct it calls [`ExitRouter::close`]. The [`Dispatch`] of the result says
//!    which flags to test. An exit that is sent on is a new exit, and goes through step 2 again.
//!
//! The blocks, the branches and the phis are the back end's business.

use smallvec::SmallVec;

/// Names an open construct by its position in the stack. The outermost construct has depth 0.
pub type ConstructDepth = usize;

/// What a construct is, as far as the routing of exits is concerned.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ConstructKind {
    /// An `if`, a scope, or a function's body.
    Plain,
    Switch,
    Loop,
    /// The part of a loop's body that `continue` leaves, if the target has such a branch.
    Continue,
}

/// How a target's branches may leave a switch. Every target stops an exit at each loop it crosses.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SwitchRule {
    /// A branch may break or continue the innermost loop from inside a switch. Any other exit stops
    /// at the end of each switch that it crosses.
    LoopExitsPass,
    /// Every exit stops at the end of each switch that it crosses. It also stops at the end of each
    /// construct that lies in a switch with no loop between the two.
    EveryExitStops,
}

/// The stack of open constructs. `T` is what the back end keeps for each, such as its end block.
pub struct ExitRouter<T> {
    rule: SwitchRule,
    stack: Vec<OpenConstruct<T>>,
}

struct OpenConstruct<T> {
    kind: ConstructKind,
    data: T,
    /// For each edge into this construct's end, the construct that the exit finally leaves.
    edge_targets: SmallVec<[ConstructDepth; 4]>,
    surroundings: Surroundings,
}

/// What encloses the code of a construct, the construct itself included.
///
/// A depth of 0 also stands for "none", because no exit can cross the outermost construct.
#[derive(Clone, Copy, Default)]
struct Surroundings {
    innermost_loop: ConstructDepth,
    /// The innermost construct that stops the exits which cross it.
    innermost_stop: ConstructDepth,
    /// Whether there is a switch inside the innermost loop.
    in_switch: bool,
}

/// A construct that has ended, with the exits that arrive at its end.
pub struct ClosedConstruct<T> {
    pub depth: ConstructDepth,
    pub kind: ConstructKind,
    pub data: T,
    /// For each edge into the end, in the order of [`ExitRouter::add_edge`], the construct that the
    /// exit finally leaves.
    pub edge_targets: SmallVec<[ConstructDepth; 4]>,
}

/// How the end of a construct tells apart the exits that arrive there.
#[derive(Debug, PartialEq, Eq)]
pub struct Dispatch {
    /// The outer constructs whose exits are sent on by testing a flag, from the outermost in.
    pub flagged: SmallVec<[ConstructDepth; 4]>,
    /// The target of the exits that remain after those tests. It is the closed construct itself if
    /// anything leaves only that, and then the code after the construct is reachable.
    pub remaining: ConstructDepth,
}

impl<T> ExitRouter<T> {
    pub fn new(rule: SwitchRule) -> Self {
        ExitRouter {
            rule,
            stack: Vec::new(),
        }
    }

    /// The number of open constructs.
    pub fn nesting(&self) -> usize {
        self.stack.len()
    }

    pub fn kind(&self, depth: ConstructDepth) -> ConstructKind {
        self.stack[depth].kind
    }

    /// Whether any edge leads to the end of this construct so far.
    pub fn has_edges(&self, depth: ConstructDepth) -> bool {
        !self.stack[depth].edge_targets.is_empty()
    }

    /// Starts a construct inside the innermost open one.
    pub fn open(&mut self, kind: ConstructKind, data: T) -> ConstructDepth {
        let depth = self.stack.len();
        let mut surroundings = self.surroundings();
        match kind {
            ConstructKind::Loop => {
                surroundings.innermost_loop = depth;
                surroundings.innermost_stop = depth;
                surroundings.in_switch = false;
            }
            ConstructKind::Switch => {
                surroundings.innermost_stop = depth;
                surroundings.in_switch = true;
            }
            ConstructKind::Plain | ConstructKind::Continue => {
                if surroundings.in_switch && self.rule == SwitchRule::EveryExitStops {
                    surroundings.innermost_stop = depth;
                }
            }
        }
        self.stack.push(OpenConstruct {
            kind,
            data,
            edge_targets: SmallVec::new(),
            surroundings,
        });
        depth
    }

    fn surroundings(&self) -> Surroundings {
        match self.stack.last() {
            Some(innermost) => innermost.surroundings,
            None => Surroundings::default(),
        }
    }

    /// Where an exit from `target` that starts in the innermost construct goes first: to the end of
    /// the innermost construct that stops it, or else to the end of `target` itself.
    pub fn next_stop(&self, target: ConstructDepth) -> ConstructDepth {
        let surroundings = self.surroundings();
        if self.rule == SwitchRule::LoopExitsPass {
            if surroundings.innermost_loop > target {
                return surroundings.innermost_loop;
            }
            if let ConstructKind::Loop | ConstructKind::Continue = self.kind(target) {
                return target;
            }
        }
        surroundings.innermost_stop.max(target)
    }

    /// Records an exit from `target`. Returns its next stop and the back end's data for that stop.
    pub fn add_edge(&mut self, target: ConstructDepth) -> (ConstructDepth, &mut T) {
        let stop = self.next_stop(target);
        let construct = &mut self.stack[stop];
        construct.edge_targets.push(target);
        (stop, &mut construct.data)
    }

    /// Ends the innermost construct.
    pub fn close(&mut self) -> ClosedConstruct<T> {
        let construct = self.stack.pop().expect("a construct is open");
        ClosedConstruct {
            depth: self.stack.len(),
            kind: construct.kind,
            data: construct.data,
            edge_targets: construct.edge_targets,
        }
    }
}

impl<T> ClosedConstruct<T> {
    /// Plans the tests at the construct's end, or returns `None` if nothing reaches the end.
    pub fn dispatch(&self) -> Option<Dispatch> {
        let mut flagged = self.edge_targets.clone();
        flagged.sort_unstable();
        flagged.dedup();
        // The deepest target needs no flag: its exits are those that no test has sent on.
        let remaining = flagged.pop()?;
        Some(Dispatch { flagged, remaining })
    }
}

#[cfg(test)]
mod tests {
    use super::ConstructKind::{Continue, Loop, Plain, Switch};
    use super::*;

    fn nest(rule: SwitchRule, kinds: &[ConstructKind]) -> ExitRouter<()> {
        let mut router = ExitRouter::new(rule);
        for &kind in kinds {
            router.open(kind, ());
        }
        router
    }

    #[test]
    fn an_exit_passes_branches_and_stops_at_a_loop() {
        for rule in [SwitchRule::LoopExitsPass, SwitchRule::EveryExitStops] {
            assert_eq!(nest(rule, &[Plain, Plain, Plain]).next_stop(0), 0);
            assert_eq!(nest(rule, &[Plain, Loop, Plain]).next_stop(0), 1);
        }
    }

    #[test]
    fn the_rule_decides_whether_a_loop_exit_passes_a_switch() {
        let kinds = [Loop, Continue, Switch, Plain];
        let passing = nest(SwitchRule::LoopExitsPass, &kinds);
        assert_eq!([passing.next_stop(0), passing.next_stop(1)], [0, 1]);
        let stopping = nest(SwitchRule::EveryExitStops, &kinds);
        assert_eq!([stopping.next_stop(0), stopping.next_stop(1)], [3, 3]);
    }

    #[test]
    fn every_target_but_the_innermost_needs_a_flag() {
        let mut router = nest(SwitchRule::LoopExitsPass, &[Plain, Plain, Loop]);
        for target in [2, 0, 1, 0] {
            router.add_edge(target);
        }
        let dispatch = router.close().dispatch().unwrap();
        assert_eq!(dispatch.flagged[..], [0, 1]);
        assert_eq!(dispatch.remaining, 2);
        assert_eq!(router.close().dispatch(), None);
    }
}
