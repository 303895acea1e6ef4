//! `hlslc check`: reports the errors in files, and writes nothing.
//!
//! Any file can be checked, a header too. If the flags name an entry point, it is compiled as well
//! and the binary is thrown away, so the errors are exactly those that a build would meet.

use std::path::{Path, PathBuf};

use super::arguments::Invocation;
use super::{Status, watch};
use crate::base::files::Disk;
use crate::base::{Diagnostics, Result};
use crate::driver::flags::usage_error;
use crate::driver::stages::Checked;
use crate::driver::{self, Caches, Outcome, Product, Report, Request, Reuse};
use crate::target::ProfileKind;

#[derive(clap::Args)]
pub struct CheckArguments {
    /// The shaders and headers to check
    #[arg(value_name = "FILE", required = true)]
    pub files: Vec<PathBuf>,
    /// Check again when a file or an include changes
    #[arg(long)]
    watch: bool,
}

impl CheckArguments {
    /// Fails if the other flags of the command line do not suit a check.
    pub fn validate(&self, invocation: &Invocation) -> Result<()> {
        if invocation.names_output() {
            let message = "`hlslc check` writes nothing, so it takes no flag that names an output";
            return Err(usage_error(message).into());
        }
        // The job is made only to find flags that contradict each other.
        invocation.request.job()?;
        Ok(())
    }
}

/// Checks each file. Under `--watch` it never returns.
pub fn run(arguments: &CheckArguments, invocation: &Invocation, caches: &Caches) -> Status {
    let check_and_show = |path: &Path| {
        let outcome = check(path, &invocation.request, caches).unwrap_or_else(|error| Outcome {
            product: None,
            reports: vec![Report::unplaced(*error)],
            paths: vec![path.to_owned()],
            reuse: Reuse::Made,
        });
        invocation.style.show(&outcome.reports);
        outcome
    };
    if arguments.watch {
        watch::watch(&arguments.files, check_and_show, invocation.style);
    }
    let mut has_succeeded = true;
    for path in &arguments.files {
        has_succeeded &= check_and_show(path).product.is_some();
    }
    Status::from_success(has_succeeded)
}

/// Checks one file. The outcome has a product, perhaps an empty one, if there are no errors.
fn check(path: &Path, request: &Request, caches: &Caches) -> Result<Outcome> {
    let job = request.job()?;
    let is_root_signature = matches!(job.options.profile.kind, ProfileKind::RootSignature { .. });
    if request.has("-E") || is_root_signature {
        return driver::compile(
            path,
            &mut request.clone(),
            &Disk,
            caches,
            driver::emit_binary,
        );
    }

    // `-T` alone also says how to read a header, so there need be no entry point.
    let checked = Checked::from_file(path, &job.options, &Disk, caches);
    if let Some(program) = checked.program()
        && request.has("-T")
        && driver::has_entry_point(program, checked.symbols(), &job.options)
    {
        return Ok(checked.compile(&job, driver::emit_binary));
    }
    Ok(checked.conclude(&job, Some(Product::default()), Diagnostics::default()))
}
