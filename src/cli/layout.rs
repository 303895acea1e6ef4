//! `hlslc layout`: its options, and the reading of a shader for each report.
//!
//! A *configuration* is a set of packing rules and a majorness, such as `vk+row`. The shader is
//! checked once for each configuration that the report needs, which gives an inventory of its
//! buffers. `crate::layout` turns the inventories into text.

use std::path::{Path, PathBuf};

use clap::ValueEnum;

use super::Status;
use super::arguments::Invocation;
use super::outputs::write;
use crate::base::files::{Disk, FileSystem};
use crate::base::{Result, Span, limits};
use crate::driver::flags::usage_error;
use crate::driver::reports::text::printable;
use crate::driver::{self, Caches};
use crate::layout::{self, BufferInventory, BufferKind, Configuration};

#[derive(clap::Args)]
pub struct LayoutArguments {
    /// The shader or header to read
    pub file: PathBuf,
    /// Keep to this struct or buffer
    #[arg(long = "type", value_name = "NAME")]
    name: Option<String>,
    /// Keep to `constant` buffers, `structured` buffers or `push` constants
    #[arg(
        long = "as",
        value_name = "KIND",
        ignore_case = true,
        hide_possible_values = true
    )]
    kind: Option<KindOfBuffer>,
    #[command(flatten)]
    report: ReportChoice,
}

// At most one of these may be given. With none, the report is a table.
#[derive(clap::Args)]
#[group(multiple = false)]
struct ReportChoice {
    /// Draw the 16-byte rows
    #[arg(long)]
    map: bool,
    /// Put configurations such as `dx,vk+row` side by side, or all of them
    #[arg(long, value_name = "LIST", num_args = 0..=1, default_missing_value = "")]
    compare: Option<String>,
    /// Fail if the bytes of any buffer differ between these configurations
    #[arg(long, value_name = "LIST")]
    check: Option<String>,
    /// Say which rule put it there, and what each cast of it reads
    #[arg(long, value_name = "MEMBER")]
    explain: Option<String>,
    /// Print the values that the shader would see in this raw dump
    #[arg(long, value_name = "FILE")]
    decode: Option<PathBuf>,
    /// Print the layouts as `c`, `rust`, `json` or `svg`
    #[arg(
        long,
        value_name = "FORMAT",
        ignore_case = true,
        hide_possible_values = true
    )]
    emit: Option<LayoutFormat>,
}

#[derive(Clone, Copy, ValueEnum)]
enum KindOfBuffer {
    Constant,
    Structured,
    Push,
}

#[derive(Clone, Copy, ValueEnum)]
enum LayoutFormat {
    C,
    Rust,
    Json,
    Svg,
}

/// A valid `hlslc layout` command.
pub struct LayoutCommand {
    arguments: LayoutArguments,
    /// The configurations that the report needs, in the order in which it takes them.
    configurations: Vec<Configuration>,
}

impl LayoutCommand {
    /// Validates the options against the other flags, and works out the configurations.
    pub fn new(arguments: LayoutArguments, invocation: &Invocation) -> Result<LayoutCommand> {
        if invocation.names_output() {
            let message = "`hlslc layout` prints one report, so it takes no flag that asks for another output";
            let help = "its `--emit` takes `c`, `rust`, `json` or `svg`";
            return Err(usage_error(message).help(help).into());
        }
        // The job is made only to find flags that contradict each other.
        let request = &invocation.request;
        request.job()?;

        let mut from_flags = Configuration::of(&request.options);
        if request.has("-Zpc") {
            // The default majorness is named in a report only if a flag names it.
            from_flags
                .majorness
                .get_or_insert(request.options.majorness);
        }
        let report = &arguments.report;
        let mut configurations = vec![from_flags];
        if let Some(list) = report.compare.as_ref().or(report.check.as_ref()) {
            configurations = from_flags.list(list)?;
        } else if report.explain.is_some() {
            configurations.extend(from_flags.with_each_majorness());
        }
        Ok(LayoutCommand {
            arguments,
            configurations,
        })
    }

    /// Prints the report.
    pub fn run(&self, invocation: &Invocation, caches: &Caches) -> Result<Status> {
        let Some(mut inventories) = self.inventories(invocation, caches)? else {
            return Ok(Status::Failure);
        };
        let mut status = Status::Success;
        let text = if self.arguments.report.check.is_some() {
            let (text, agrees) = layout::check(&mut inventories);
            status = Status::from_success(agrees);
            text
        } else {
            self.arguments.report.text(&inventories)?
        };
        write::print_coloured(&text, invocation.style.color)?;
        Ok(status)
    }

    /// The shader's buffers under each configuration, or `None` if it has errors. It is read afresh
    /// each time, because macros and `[[vk::…]]` attributes depend on the target.
    fn inventories(
        &self,
        invocation: &Invocation,
        caches: &Caches,
    ) -> Result<Option<Vec<BufferInventory>>> {
        let kind = self.arguments.kind.map(|kind| match kind {
            KindOfBuffer::Constant => BufferKind::Constant,
            KindOfBuffer::Structured => BufferKind::Structured,
            KindOfBuffer::Push => BufferKind::Push,
        });
        let mut job = invocation.request.job()?;
        let mut inventories = Vec::new();
        for &configuration in &self.configurations {
            configuration.apply(&mut job.options);
            let outcome = driver::analyse(
                &self.arguments.file,
                &job,
                &Disk,
                caches,
                |checked, program| {
                    BufferInventory::new(
                        program,
                        checked.symbols(),
                        checked.sources(),
                        &job.options,
                    )
                },
            );
            // The later readings would repeat the warnings of the first.
            if inventories.is_empty() || outcome.product.is_none() {
                invocation.style.show(&outcome.reports);
            }
            let Some(mut inventory) = outcome.product else {
                return Ok(None);
            };
            // The options cannot tell `col` from no majorness at all, and the report names the one
            // that was asked for.
            inventory.configuration = configuration;
            inventory.select(self.arguments.name.as_deref(), kind)?;
            inventories.push(inventory);
        }
        Ok(Some(inventories))
    }
}

impl ReportChoice {
    /// The text of any report but `--check`.
    fn text(&self, inventories: &[BufferInventory]) -> Result<String> {
        let first = &inventories[0];
        if self.compare.is_some() {
            return Ok(layout::compare(inventories));
        }
        if let Some(member) = &self.explain {
            // `LayoutCommand::new` has put the `-Zpc` and `-Zpr` configurations after the first.
            let under_each_majorness = [&inventories[1], &inventories[2]];
            return Ok(printable(&layout::explain(
                first,
                under_each_majorness,
                member,
            )?));
        }
        if let Some(dump) = &self.decode {
            return layout::decode(first, &read_dump(dump)?);
        }
        match self.emit {
            Some(LayoutFormat::C) => layout::c(first),
            Some(LayoutFormat::Rust) => layout::rust(first),
            Some(LayoutFormat::Json) => layout::json(first),
            Some(LayoutFormat::Svg) => layout::svg(first),
            None if self.map => layout::map(first),
            None => layout::table(first),
        }
    }
}

fn read_dump(path: &Path) -> Result<Vec<u8>> {
    let bytes = Disk.read(path).map_err(|error| {
        usage_error(format!(
            "cannot read `{}`: {}",
            path.display(),
            error.kind()
        ))
    })?;
    limits::FILE_SIZE.check(bytes.len() as u64, Span::NONE)?;
    Ok(bytes)
}
