//! `hlslc layout`: its options, and the reading of a shader for each report.
//!
//! A *configuration* is a set of packing rules and a majorness, such as `vk+row`. The shader is
//! checked once for each configuration that the report needs, which gives an inventory of its
//! buffers. `crate::layout` turns the inventories into text.

mod host_compiler;

use std::path::{Path, PathBuf};

use clap::ValueEnum;

use super::Status;
use super::arguments::Invocation;
use super::compile::write_unless_read;
use super::outputs::{OutputKind, write};
use super::render::Style;
use crate::base::files::{Disk, FileSystem};
use crate::base::{Result, Span, limits};
use crate::driver::flags::usage_error;
use crate::driver::reports::text::printable;
use crate::driver::{self, Caches, Report};
use crate::layout::{self, BufferInventory, BufferKind, Configuration, FileLayouts, Selection};

#[derive(clap::Args)]
pub struct LayoutArguments {
    /// The shaders and headers to read
    #[arg(value_name = "FILE", required = true)]
    pub files: Vec<PathBuf>,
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
    /// Put configurations such as `dx,vk+row` side by side, or all of them
    #[arg(
        long,
        value_name = "LIST",
        num_args = 0..=1,
        default_missing_value = "",
        conflicts_with_all = ["check", "check_host", "explain", "decode"]
    )]
    compare: Option<String>,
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
    /// Fail if the bytes of any buffer differ between these configurations
    #[arg(long, value_name = "LIST")]
    check: Option<String>,
    /// Fail if the structs of this C++ header do not match the buffers
    #[arg(long, value_name = "HEADER")]
    check_host: Option<PathBuf>,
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

/// The extensions by which `-o` chooses a format, if no option chooses a report.
const EXTENSIONS: [(&str, LayoutFormat); 5] = [
    ("h", LayoutFormat::C),
    ("hpp", LayoutFormat::C),
    ("rs", LayoutFormat::Rust),
    ("json", LayoutFormat::Json),
    ("svg", LayoutFormat::Svg),
];

/// A valid `hlslc layout` command.
pub struct LayoutCommand {
    arguments: LayoutArguments,
    /// The configurations that the report needs, in the order in which it takes them.
    configurations: Vec<Configuration>,
    /// The file that `-o` names for the report.
    output: Option<PathBuf>,
}

/// All that has been read for a report.
#[derive(Default)]
struct ReadFiles {
    files: Vec<FileLayouts>,
    /// The errors that were passed over for each inventory, file after file.
    passed_errors: Vec<Vec<Report>>,
    /// Every path that was read or looked for, which `-o` must not replace.
    paths: Vec<PathBuf>,
}

impl LayoutCommand {
    /// Validates the options against the other flags, and works out the configurations.
    pub fn new(mut arguments: LayoutArguments, invocation: &Invocation) -> Result<LayoutCommand> {
        let output = output_path(invocation)?;
        let report = &mut arguments.report;
        if report.is_table()
            && let Some(extension) = output.as_deref().and_then(Path::extension)
        {
            let row = EXTENSIONS.iter().find(|(name, _)| extension == *name);
            report.emit = row.map(|&(_, format)| format);
        }
        if arguments.compare.is_some() && !matches!(report.emit, None | Some(LayoutFormat::Svg)) {
            let error = usage_error("`--compare` makes only a table, a `--map` or an SVG picture");
            return Err(error.into());
        }

        // The job is made only to find flags that contradict each other.
        let request = &invocation.request;
        request.job()?;

        let from_flags = request.layout_configuration();
        let mut configurations = vec![from_flags];
        if let Some(list) = arguments.compare.as_ref().or(report.check.as_ref()) {
            configurations = from_flags.list(list)?;
        } else if report.explain.is_some() {
            configurations.extend(from_flags.with_each_majorness());
        }
        Ok(LayoutCommand {
            arguments,
            configurations,
            output,
        })
    }

    /// Prints the report, or writes it to its file.
    pub fn run(&self, invocation: &Invocation, caches: &Caches) -> Result<Status> {
        let report = &self.arguments.report;
        let Some(mut read) = self.read_files(invocation, caches)? else {
            return Ok(Status::Failure);
        };
        let files = &mut read.files;
        let selection = Selection {
            name: self.arguments.name.as_deref(),
            kind: self.arguments.kind.map(|kind| match kind {
                KindOfBuffer::Constant => BufferKind::Constant,
                KindOfBuffer::Structured => BufferKind::Structured,
                KindOfBuffer::Push => BufferKind::Push,
            }),
        };
        selection.apply(files)?;

        // The sound buffers are still worth showing, but a file must not be left incomplete.
        let is_complete = report_unsound_buffers(files, &read.passed_errors, invocation.style);
        let is_empty = files.iter().flatten().all(BufferInventory::is_empty);
        if !is_complete && (is_empty || self.output.is_some()) {
            return Ok(Status::Failure);
        }

        let (text, has_passed) = if report.check.is_some() {
            layout::check(files)
        } else if let Some(header) = &report.check_host {
            host_compiler::check(header, files, &invocation.request.options)?
        } else {
            (self.text(files)?, true)
        };

        // `--check` has this in its report.
        let mut inventories = files.iter().flatten();
        if report.check.is_none()
            && !invocation.request.warnings.silent
            && let Some(place) = inventories.find_map(|each| each.first_error.as_ref())
        {
            let note = "any buffer that only code with an error uses is left out";
            write::print_error(&format!("note: {note}, as at {place}\n"));
        }

        match &self.output {
            Some(path) => {
                let plain = anstream::adapter::strip_str(&text).to_string();
                write_unless_read(&[(path.clone(), plain.as_bytes().into())], &read.paths)?;
            }
            None => write::print_coloured(&text, invocation.style.color)?,
        }
        Ok(Status::from_success(has_passed && is_complete))
    }

    /// Reads each file under each configuration, or returns `None` if one cannot be read. A file is
    /// read afresh each time, because macros and `[[vk::…]]` attributes depend on the target.
    fn read_files(&self, invocation: &Invocation, caches: &Caches) -> Result<Option<ReadFiles>> {
        let report = &self.arguments.report;
        let mut read = ReadFiles::default();
        read.paths.extend(report.decode.clone());
        read.paths.extend(report.check_host.clone());

        let job = invocation.request.job()?;
        let mut has_errors = false;
        for path in &self.arguments.files {
            let mut inventories = Vec::new();
            for &configuration in &self.configurations {
                let outcome = driver::take_inventory(path, &job, configuration, &Disk, caches);
                // The later readings would repeat the warnings of the first.
                if inventories.is_empty() || outcome.product.is_none() {
                    invocation.style.show(&outcome.reports);
                }
                read.paths.extend(outcome.paths);
                let Some((inventory, errors)) = outcome.product else {
                    has_errors = true;
                    break;
                };
                inventories.push(inventory);
                read.passed_errors.push(errors);
            }
            read.files.push(inventories);
        }
        Ok(if has_errors { None } else { Some(read) })
    }

    /// The text of any report that is not a check.
    fn text(&self, files: &[FileLayouts]) -> Result<String> {
        let report = &self.arguments.report;
        if let Some(member) = &report.explain {
            return Ok(printable(&layout::explain(files, member)?));
        }
        if let Some(dump) = &report.decode {
            return layout::decode(files, &read_dump(dump)?);
        }
        match report.emit {
            Some(LayoutFormat::C) => layout::c(files),
            Some(LayoutFormat::Rust) => layout::rust(files),
            Some(LayoutFormat::Json) => layout::json(files),
            Some(LayoutFormat::Svg) => layout::svg(files),
            None if report.map => layout::map(files),
            None if self.arguments.compare.is_some() => layout::compare(files),
            None => layout::table(files),
        }
    }
}

impl ReportChoice {
    fn is_table(&self) -> bool {
        !self.map
            && self.check.is_none()
            && self.check_host.is_none()
            && self.explain.is_none()
            && self.decode.is_none()
            && self.emit.is_none()
    }
}

/// The file that `-o` names, if it is given. Fails if any other flag asks for an output.
fn output_path(invocation: &Invocation) -> Result<Option<PathBuf>> {
    let mut others = invocation.clone();
    let mut path = None;
    if invocation.is_short_form
        && let Some(named) = invocation.outputs.file(OutputKind::Binary)
    {
        path = Some(named.to_owned());
        others.outputs.retain(|kind| kind != OutputKind::Binary);
    }
    if others.names_output() {
        let message = "`hlslc layout` makes one report, so it takes no flag for another output";
        let help = "`-o` names a file for it, and `--emit` takes `c`, `rust`, `json` or `svg`";
        return Err(usage_error(message).help(help).into());
    }
    Ok(path)
}

/// Reports each buffer that has been left out because its struct has an error, after the errors of
/// its file. Returns whether there was none.
fn report_unsound_buffers(files: &[FileLayouts], errors: &[Vec<Report>], style: Style) -> bool {
    let mut are_all_sound = true;
    let mut errors_of_inventories = errors.iter();
    for file in files {
        // The other configurations would most likely repeat the errors of the first.
        let mut has_reported = false;
        for (inventory, errors) in file.iter().zip(&mut errors_of_inventories) {
            if has_reported || inventory.unsound_buffers.is_empty() {
                continue;
            }
            has_reported = true;
            are_all_sound = false;
            let titles = inventory.unsound_buffers.join("`, `");
            let message = format!("`{titles}` of `{}` has no layout", inventory.file_name);
            let error = usage_error(message).note("one of its members has an error");
            style.show(errors);
            style.show(&[Report::unplaced(error)]);
        }
    }
    are_all_sound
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
