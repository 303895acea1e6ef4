//! Converts between the source locations of the IR and those of a DXIL module.
//!
//! The two hold the same facts. They are separate types so that `llvm/` need not know the IR.

use super::llvm::SourceLoc;
use crate::base::Id;
use crate::ir::Loc;

impl From<Loc> for SourceLoc {
    fn from(loc: Loc) -> SourceLoc {
        SourceLoc {
            span: loc.span,
            call_site: loc.inlined_at.map(|site| site.index() as u32),
        }
    }
}

impl From<SourceLoc> for Loc {
    fn from(loc: SourceLoc) -> Loc {
        Loc {
            span: loc.span,
            inlined_at: loc.call_site.map(|site| Id::new(site as usize)),
        }
    }
}
