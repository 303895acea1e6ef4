//! What a compiler keeps from one compile for the next.
//!
//! | Cache | Holds | Key | Spares |
//! |---|---|---|---|
//! | `syntax::FileCache` | A file's tokens | Its path and its bytes | Lexing a header again |
//! | [`Analyses`] | A checked file, or its start | Its tokens | Parsing and checking them again |
//! | [`Products`] | A compile's outputs | Its tokens and its options | The back end |
//!
//! Every key is made of contents, and every file is read again by each compile, so no entry can be
//! stale. A cache changes the time of a compile and nothing else.
//!
//! The first two hold symbols, so they belong to one table of symbols. Together they are a
//! [`Workspace`]. A compile has a workspace to itself and needs no lock, so there are as many
//! workspaces as compiles that have run at once. The products are shared by all.

mod analyses;
mod products;

use std::fmt;
use std::ops::{Deref, DerefMut};
use std::sync::{Mutex, MutexGuard};

pub use self::analyses::{Analyses, Analysis, EditorAnalyses, Input};
pub use self::products::{Products, Reuse};
use crate::base::Symbols;
use crate::syntax::FileCache;

/// The most memory that all workspaces together keep, in bytes. Each gets an equal share, and is
/// emptied when it outgrows that.
const MOST_WORKSPACE_BYTES: usize = 128 << 20;

/// A workspace with more symbols than this is emptied too. Every compile makes tables with an entry
/// for each symbol, so many old ones would slow it.
const MOST_SYMBOLS: usize = 1 << 16;

/// All the caches of one compiler.
#[derive(Default)]
pub struct Caches {
    workspaces: Mutex<WorkspacePool>,
    pub(super) products: Products,
    /// Whether no compile will follow the first, so that to fingerprint its tokens would be wasted.
    pub(super) serves_one_compile: bool,
}

#[derive(Default)]
struct WorkspacePool {
    idle: Vec<Workspace>,
    /// How many are in use.
    leased: usize,
}

/// A table of symbols, and the caches whose entries refer to it.
#[derive(Default)]
pub struct Workspace {
    pub symbols: Symbols,
    pub files: FileCache,
    pub analyses: Analyses,
    pub editor_analyses: EditorAnalyses,
}

/// A workspace that one compile is using. Dropping this gives it back.
pub struct Lease<'c> {
    pub caches: &'c Caches,
    /// This is `None` only during the drop.
    workspace: Option<Workspace>,
}

impl Caches {
    /// Makes caches that keep no analysis and no product, for a process that compiles once.
    pub fn for_one_compile() -> Caches {
        Caches {
            serves_one_compile: true,
            ..Caches::default()
        }
    }

    /// Takes the workspace that was used last, or a new one if all are in use.
    pub(super) fn lease(&self) -> Lease<'_> {
        let mut pool = self.pool();
        pool.leased += 1;
        Lease {
            caches: self,
            workspace: Some(pool.idle.pop().unwrap_or_default()),
        }
    }

    /// Frees all that no compile is using.
    pub fn clear(&self) {
        self.pool().idle = Vec::new();
        self.products.clear();
    }

    fn pool(&self) -> MutexGuard<'_, WorkspacePool> {
        let pool = self.workspaces.lock();
        pool.expect("nothing panics under this lock")
    }
}

impl Drop for Lease<'_> {
    fn drop(&mut self) {
        let workspace = self.workspace.take().expect("a lease is dropped once");
        let size = workspace.symbols.size()
            + workspace.files.size()
            + workspace.analyses.size()
            + workspace.editor_analyses.size();

        let mut pool = self.caches.pool();
        let share = MOST_WORKSPACE_BYTES / (pool.idle.len() + pool.leased);
        pool.leased -= 1;
        // A panic may have left the workspace half changed.
        if size <= share && workspace.symbols.count() <= MOST_SYMBOLS && !std::thread::panicking() {
            pool.idle.push(workspace);
        }
    }
}

impl Deref for Lease<'_> {
    type Target = Workspace;

    fn deref(&self) -> &Workspace {
        self.workspace.as_ref().expect("the lease has not ended")
    }
}

impl DerefMut for Lease<'_> {
    fn deref_mut(&mut self) -> &mut Workspace {
        self.workspace.as_mut().expect("the lease has not ended")
    }
}

impl fmt::Debug for Caches {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Caches").finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::{Diagnostics, Fingerprint};
    use crate::driver::Product;

    #[test]
    fn a_workspace_is_kept_until_it_outgrows_its_share() {
        let caches = Caches::default();
        caches.lease().symbols.intern("kept");
        assert_eq!(caches.lease().symbols.count(), 1);

        // With 64 workspaces, this text alone fills a share.
        let leases = Vec::from_iter((0..64).map(|_| caches.lease()));
        drop(leases);
        let text = "x".repeat(MOST_WORKSPACE_BYTES / 64);
        caches.lease().symbols.intern(&text);
        assert_eq!(caches.pool().idle.len(), 63);
    }

    #[test]
    fn products_are_reused_until_they_outgrow_their_bound() {
        let products = Products::default();
        let reuse_of = |key: u32| {
            let back_end = || {
                let product = Product::from_text(" ".repeat(1 << 20));
                (Some(product), Diagnostics::default())
            };
            products.get_or_make(Fingerprint::of(key), back_end).1
        };
        assert_eq!([reuse_of(0), reuse_of(0)], [Reuse::Made, Reuse::Reused]);
        for key in 1..20 {
            assert_eq!(reuse_of(key), Reuse::Made);
        }
        assert_eq!([reuse_of(19), reuse_of(0)], [Reuse::Reused, Reuse::Made]);
    }
}
