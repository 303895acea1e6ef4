//! The pipeline, from a file's name to bytes and reports. It prints nothing and writes nothing.

pub mod flags;
mod inference;
mod report;
mod request;
mod targets;
pub mod text;
mod warnings;

use std::path::{Path, PathBuf};

use bumpalo::Bump;

pub use self::report::{Location, Report, Severity};
pub use self::request::Request;
pub use self::warnings::WarningFlags;
use crate::base::files::FileSystem;
use crate::base::{Diagnostics, Result, SourceMap, Symbols};
use crate::layout::{self, BufferInventory};
use crate::sema::entry as entries;
use crate::syntax::{self, Damage, Parsed, Preprocessed};
use crate::target::{Options, ProfileKind, Target};
use crate::{dxil, ir, lower, passes, sema, spirv};

/// The checker and the passes recurse over trees whose depth the limits bound. Only what is touched costs memory.
pub const STACK_SIZE: usize = 512 << 20;

/// How far a compile goes. Each goal but `Check`, `Entries`, `Layout` and `Binary` gives text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Goal {
    Preprocessed,
    Tokens,
    /// Only the reports of the front end, which needs no entry point.
    Check,
    /// As `Check`, and leaves an inventory of the buffers in the session.
    Layout,
    /// As `Check`, and leaves the functions that could be entry points in the session.
    Entries,
    Ast,
    Lowered,
    Ir,
    Binary,
    /// The binary and its assembly.
    Assembly,
}

#[derive(Clone, Debug)]
pub struct Job {
    pub options: Options,
    pub warnings: WarningFlags,
    pub goal: Goal,
    /// Reports stop after this many errors.
    pub error_limit: usize,
}

#[derive(Debug, Default)]
pub struct Product {
    pub binary: Vec<u8>,
    pub text: String,
    pub reflection: Option<crate::reflect::record::Reflection>,
    /// DXIL with `-Zi` or `-Zs`.
    pub pdb: Option<Pdb>,
    /// DXIL: the container that `-Fre` writes.
    pub reflection_container: Option<Vec<u8>>,
    /// DXIL that has a root signature, stripped or not: the container that `-Frs` writes.
    pub root_signature: Option<Vec<u8>>,
    /// DXIL: what `-Fsh` writes.
    pub hash: Option<Vec<u8>>,
}

/// A shader's debug information, as a file for PIX and RenderDoc.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Pdb {
    /// The name that the container records, by which a debugger looks for the file.
    pub name: String,
    /// The file's contents.
    pub bytes: Vec<u8>,
}

impl From<String> for Product {
    fn from(text: String) -> Product {
        Product {
            text,
            ..Product::default()
        }
    }
}

#[derive(Debug)]
pub struct Outcome {
    /// `None` after an error.
    pub product: Option<Product>,
    /// In source order.
    pub reports: Vec<Report>,
    /// Every path that was read or looked for.
    pub paths: Vec<PathBuf>,
}

/// The memory of one compile. A process that is about to end saves time by not freeing it.
#[derive(Default)]
pub struct Session {
    /// The syntax tree and the typed tree. The second starts in the memory that the tokens leave.
    arenas: [Bump; 2],
    symbols: Symbols,
    sources: SourceMap,
    diagnostics: Diagnostics,
    /// What the later stages reported, which a syntax error may explain.
    later: Diagnostics,
    damage: Damage,
    pub inventory: Option<BufferInventory>,
    candidates: Vec<entries::Candidate>,
    module: Option<ir::Module>,
}

impl Session {
    pub fn compile(&mut self, path: &Path, job: &Job, files: &dyn FileSystem) -> Outcome {
        let is_fault = |(name, value): &(String, String)| name == "__HLSLC_FAULT" && value == "1";
        debug_assert!(
            !job.options.defines.iter().any(is_fault),
            "a test has asked for a fault"
        );
        let Session {
            symbols,
            sources,
            diagnostics,
            ..
        } = self;
        let mut input =
            syntax::preprocess(path, files, &job.options, symbols, sources, diagnostics);
        let product = self.run(&mut input, job).unwrap_or_else(|fault| {
            self.later.push(*fault);
            None
        });
        let mut diagnostics = std::mem::take(&mut self.diagnostics).into_vec();
        let later = std::mem::take(&mut self.later).into_vec().into_iter();
        diagnostics.extend(
            later.filter(|later| !self.damage.explains(later, &self.sources, &self.symbols)),
        );
        let graded = job
            .warnings
            .grade(diagnostics, &input.pragmas, &self.sources);
        let failed = graded
            .iter()
            .any(|(severity, _)| *severity == Severity::Error);
        assert!(
            failed || product.is_some(),
            "a stage that stops has reported an error"
        );
        let reports = report::resolve(graded, job.error_limit, &self.sources);
        Outcome {
            product: product.filter(|_| !failed),
            reports,
            paths: input.paths,
        }
    }

    /// Returns `None` when a stage has reported an error.
    fn run(&mut self, input: &mut Preprocessed, job: &Job) -> Result<Option<Product>> {
        let Session {
            arenas,
            symbols,
            sources,
            diagnostics,
            later,
            damage,
            inventory,
            candidates,
            module,
        } = self;
        let Job { options, goal, .. } = job;
        match (goal, options.profile.kind) {
            _ if input.is_cut_short => return Ok(None),
            (Goal::Preprocessed, _) => return Ok(Some(input.to_source(symbols, sources).into())),
            (Goal::Tokens, _) => return Ok(Some(input.to_list(symbols, sources).into())),
            (_, ProfileKind::RootSignature { minor }) => {
                return targets::root_signature(input.root_signature.as_deref(), minor, options)
                    .map(Some);
            }
            _ => {}
        }
        let Parsed {
            declarations,
            strings,
            damage: found,
        } = syntax::parse(input, &arenas[0], symbols, sources, diagnostics);
        *damage = found;
        let Some(declarations) = declarations else {
            return Ok(None);
        };
        let program = sema::check(&arenas[1], declarations, symbols, options, later);
        if diagnostics.error_count() + later.error_count() > 0 {
            return Ok(None);
        }
        layout::warn_of_differences(&program, options, later);
        match goal {
            Goal::Layout => {
                *inventory = Some(BufferInventory::new(&program, symbols, sources, options));
                return Ok(Some(Product::default()));
            }
            Goal::Entries => {
                *candidates = entries::candidates(&program, symbols);
                return Ok(Some(Product::default()));
            }
            Goal::Check => return Ok(Some(Product::default())),
            Goal::Ast => return Ok(Some(sema::print(&program, symbols).into())),
            _ => {}
        }
        *module = lower::lower(&program, symbols, options, later);
        let Some(module) = module else {
            return Ok(None);
        };
        // The passes and the back end take over the trees' pages, which costs less than touching new ones.
        *arenas = Default::default();
        if *goal == Goal::Lowered {
            return Ok(Some(ir::print(module).into()));
        }
        let pipeline = match options.target {
            Target::Dxil => dxil::pipeline(options),
            Target::Spirv => spirv::pipeline(options),
        };
        passes::run(module, &pipeline, options, later)?;
        if later.error_count() > 0 {
            return Ok(None);
        }
        if *goal == Goal::Ir {
            return Ok(Some(ir::print(module).into()));
        }
        // The macro of `-rootsig-define` takes the place of the entry point's own root signature.
        let own_root = || {
            module
                .entries
                .first()?
                .root_signature
                .map(|span| strings.pieces(span, symbols))
        };
        let root = input.root_signature.clone().or_else(own_root);
        targets::emit(module, root.as_deref(), job, sources, later).map(Some)
    }
}
