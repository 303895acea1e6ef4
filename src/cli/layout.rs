//! `hlslc layout`: its flags, and the surveys that each of its reports needs.

use std::path::{Path, PathBuf};

use super::invocation::{Command, Invocation};
use super::{Status, write};
use crate::base::files::{Disk, FileSystem};
use crate::base::{Result, Span, limits};
use crate::driver::flags::usage;
use crate::driver::text::printable;
use crate::driver::{Goal, Job, Session};
use crate::layout::{self, BufferInventory, BufferKind, Configuration};

/// A report that needs one inventory and nothing else.
pub type Plain = fn(&BufferInventory) -> Result<String>;

pub const FORMATS: &[(&str, Plain)] = &[
    ("c", layout::c),
    ("rust", layout::rust),
    ("json", layout::json),
    ("svg", layout::svg),
];

pub const KINDS: &[(&str, BufferKind)] = &[
    ("constant", BufferKind::Constant),
    ("structured", BufferKind::Structured),
    ("push", BufferKind::Push),
];

pub enum View {
    Plain(Plain),
    /// With the list of configurations as it was written.
    Compare(String),
    Check(String),
    Explain(String),
    Decode(PathBuf),
}

/// What the flags of `hlslc layout` have said.
#[derive(Default)]
pub struct Request {
    /// Each with its flag.
    pub views: Vec<(&'static str, View)>,
    pub name: Option<String>,
    pub kind: Option<BufferKind>,
}

impl Request {
    /// The other commands take none of these flags.
    pub fn require_unused(&self) -> Result<()> {
        let selecting = [
            self.name.as_ref().map(|_| "--type"),
            self.kind.map(|_| "--as"),
        ];
        match self
            .views
            .iter()
            .map(|&(flag, _)| flag)
            .chain(selecting.into_iter().flatten())
            .next()
        {
            Some(flag) => Err(usage(format!("this `{flag}` goes with `hlslc layout`")).into()),
            None => Ok(()),
        }
    }
}

/// The command, with every configuration that it has to inspect.
pub fn command(invocation: &Invocation, files: Vec<PathBuf>) -> Result<Command> {
    let Ok([file]) = <[PathBuf; 1]>::try_from(files) else {
        return Err(usage("`hlslc layout` takes one file").into());
    };
    let (options, request) = (&invocation.request.options, &invocation.layout);
    if invocation.names_output() || invocation.watch {
        let fault = usage(
            "`hlslc layout` prints one report, so it takes no flag that asks for another output",
        );
        return Err(fault
            .help("its `--emit` takes `c`, `rust`, `json` or `svg`")
            .into());
    }
    let mut flagged = Configuration::of(options);
    flagged.majorness = flagged
        .majorness
        .or(invocation.request.has("-Zpc").then_some(options.majorness));
    let configurations = match &request.views[..] {
        [(first, _), (second, _), ..] => {
            return Err(usage(format!(
                "`{first}` and `{second}` each ask for a report; name one"
            ))
            .into());
        }
        [(_, View::Compare(list) | View::Check(list))] => flagged.list(list)?,
        [(_, View::Explain(_))] => [flagged]
            .into_iter()
            .chain(flagged.with_each_majorness())
            .collect(),
        _ => vec![flagged],
    };
    Ok(Command::Layout(
        file,
        invocation.request.job(Goal::Layout)?.into(),
        configurations,
    ))
}

pub fn run(
    path: &Path,
    mut job: Job,
    configurations: &[Configuration],
    invocation: &Invocation,
) -> Result<Status> {
    let (request, mut surveys) = (&invocation.layout, Vec::new());
    for &configuration in configurations {
        // Each is read afresh, because macros and `[[vk::...]]` attributes depend on the target.
        configuration.apply(&mut job.options);
        let mut session = Session::default();
        let outcome = session.compile(path, &job, &Disk);
        let inventory = outcome.product.and(session.inventory);
        if inventory.is_none() || surveys.is_empty() {
            invocation.style.show(&outcome.reports);
        }
        let Some(mut inventory) = inventory else {
            return Ok(Status::Failure);
        };
        inventory.configuration = configuration;
        inventory.select(request.name.as_deref(), request.kind)?;
        surveys.push(inventory);
    }
    let mut agrees = true;
    let text = match request
        .views
        .first()
        .map_or(&View::Plain(layout::table), |(_, view)| view)
    {
        View::Plain(report) => report(&surveys[0])?,
        View::Compare(_) => layout::compare(&surveys),
        View::Check(_) => {
            let text;
            (text, agrees) = layout::check(&mut surveys);
            text
        }
        View::Explain(member) => printable(&layout::explain(
            &surveys[0],
            [&surveys[1], &surveys[2]],
            member,
        )?),
        View::Decode(dump) => layout::decode(&surveys[0], &read_dump(dump)?)?,
    };
    write::print_coloured(&text, invocation.style.color)?;
    Ok(if agrees {
        Status::Success
    } else {
        Status::Failure
    })
}

fn read_dump(path: &Path) -> Result<Vec<u8>> {
    let bytes = Disk.read(path).map_err(|error| {
        usage(format!(
            "cannot read `{}`: {}",
            path.display(),
            error.kind()
        ))
    })?;
    limits::FILE_SIZE.check(bytes.len() as u64, Span::NONE)?;
    Ok(bytes)
}
