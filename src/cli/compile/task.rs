//! One compile of the command, from a shader's name to its files.

use std::borrow::Cow;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::collisions;
use super::permute::{self, Setting};
use crate::base::files::Disk;
use crate::base::{Code, Diagnostic, Result, Span};
use crate::cli::arguments::{Invocation, LastStage};
use crate::cli::outputs::{OutputFile, OutputKind, dependencies, header, write};
use crate::driver::{self, BackEnd, Caches, Outcome, Product, Report, Request, Reuse};
use crate::sema::{self, entry::FoundEntry};

/// The most bytes that common file systems allow in the last part of a path.
const LONGEST_FILE_NAME: usize = 255;

/// One shader under one permutation of macros.
#[derive(Clone)]
pub struct Task {
    pub source: PathBuf,
    /// A value for each macro of `--permute`.
    pub settings: Vec<Setting>,
    /// The entry point that `--all-entries` has found.
    pub entry: Option<FoundEntry>,
    /// The files to write, in the order of [`OutputKind`].
    pub outputs: Vec<OutputFile>,
    /// The flags of the command line, and of the task's own line under `--jobs`.
    pub invocation: Arc<Invocation>,
}

/// What is left to say of a task once it has run.
#[derive(Default)]
pub struct Finished {
    /// The reports that are still to be shown. There are none if `-Fe` has written them.
    pub reports: Vec<Report>,
    pub has_succeeded: bool,
    /// A hash of the product, by which a batch tells which permutations are identical.
    pub digest: Option<u64>,
    pub reuse: Reuse,
    /// Every path that the compile read or looked for.
    paths: Vec<PathBuf>,
}

impl Task {
    pub fn new(
        source: PathBuf,
        settings: Vec<Setting>,
        entry: Option<FoundEntry>,
        invocation: Arc<Invocation>,
    ) -> Task {
        let mut task = Task {
            source,
            settings,
            entry,
            outputs: Vec::new(),
            invocation,
        };
        let target = task.invocation.request.options.target;
        let fits = |output: &OutputFile| {
            output.path.file_name().unwrap_or_default().len() <= LONGEST_FILE_NAME
        };
        for suffix in permute::suffixes(&task.settings) {
            let suffix = task.entry_suffix() + &suffix;
            task.outputs = task.invocation.outputs.files(&task.source, &suffix, target);
            if task.outputs.iter().all(fits) {
                break;
            }
        }
        task
    }

    /// What the entry point adds to the names of the outputs.
    fn entry_suffix(&self) -> String {
        match &self.entry {
            Some(entry) if !entry.stands_for_library => format!(".{}", entry.name),
            _ => String::new(),
        }
    }

    /// How a message names the task, such as "`lit.hlsl` with FOG=1".
    pub fn title(&self) -> String {
        let mut title = format!("`{}`", self.source.display());
        if let Some(entry) = &self.entry {
            title = format!("`{}` of {title}", entry.name);
        }
        if !self.settings.is_empty() {
            title += " with";
        }
        for setting in &self.settings {
            title += &format!(" {setting}");
        }
        if let Some(line) = &self.invocation.job_line {
            title += &format!(" at {line}");
        }
        title
    }

    /// The file by which a build system knows the task: its main output, or else its source.
    pub fn main_output(&self) -> &Path {
        match self.outputs.last() {
            Some(output) if !matches!(output.kind, OutputKind::Log | OutputKind::Depfile) => {
                &output.path
            }
            _ => &self.source,
        }
    }

    /// The command line's request, with this task's macros and the name of its PDB.
    pub fn request(&self) -> Result<Request> {
        let mut request = self.invocation.request.clone();
        if let Some(entry) = &self.entry {
            request.set("-E", &[&entry.name])?;
            if entry.stands_for_library {
                // The shaders that the library ignores have tasks of their own.
                request.set("-W", &["no-misplaced-attributes"])?;
            }
        }
        for setting in &self.settings {
            if !setting.value.is_empty() {
                request.set("-D", &[&setting.to_string()])?;
            }
        }
        if let Some(pdb) = self.output(OutputKind::Pdb)
            && !pdb.is_in_folder
        {
            let debug = &mut request.options.debug;
            debug.pdb_name = Some(debug.recorded_name(&pdb.path.to_string_lossy()));
        }
        Ok(request)
    }

    /// Compiles the shader and writes its files.
    pub fn run(&self, caches: &Caches) -> Finished {
        let mut finished = Finished::default();
        if let Err(error) = self.compile_and_write(caches, &mut finished) {
            finished.fail(*error);
        }
        // The log is written after a failure too.
        if let Some(log) = self.output(OutputKind::Log) {
            let text = self.invocation.style.plain_text(&finished.reports);
            let files = [(log.path.clone(), text.as_bytes().into())];
            match log
                .make_folder()
                .and_then(|()| write_unless_read(&files, &finished.paths))
            {
                Ok(()) => finished.reports.clear(),
                Err(error) => finished.fail(*error),
            }
        }
        finished
    }

    fn output(&self, kind: OutputKind) -> Option<&OutputFile> {
        self.outputs.iter().find(|output| output.kind == kind)
    }

    fn compile_and_write(&self, caches: &Caches, finished: &mut Finished) -> Result<()> {
        let invocation = &*self.invocation;
        let mut request = self.request()?;
        let outcome = if invocation.reads_container {
            driver::load_container(&self.source, &request, &Disk)?
        } else {
            compile(&self.source, &mut request, caches, invocation.last_stage)?
        };
        finished.reports = outcome.reports;
        finished.paths = outcome.paths;
        finished.reuse = outcome.reuse;
        let Some(product) = outcome.product else {
            return Ok(());
        };
        if !self.settings.is_empty() {
            finished.digest = Some(digest(&product));
        }
        let result = Compiled {
            task: self,
            product: &product,
            entry: &request.options.entry,
            paths: &finished.paths,
        };
        result.write_files()?;
        result.print()?;
        finished.has_succeeded = true;
        Ok(())
    }
}

impl Finished {
    fn fail(&mut self, error: Diagnostic) {
        self.reports.push(Report::unplaced(error));
        self.has_succeeded = false;
    }
}

/// Runs the stages up to `last_stage`, or all of them.
fn compile(
    path: &Path,
    request: &mut Request,
    caches: &Caches,
    last_stage: Option<LastStage>,
) -> Result<Outcome> {
    let back_end: BackEnd = match last_stage {
        Some(LastStage::Preprocessed) => {
            return Ok(driver::preprocess(
                path,
                &request.job()?,
                &Disk,
                caches,
                |file| Product::from_text(file.source_text()),
            ));
        }
        Some(LastStage::Tokens) => {
            return Ok(driver::preprocess(
                path,
                &request.job()?,
                &Disk,
                caches,
                |file| Product::from_text(file.token_list()),
            ));
        }
        Some(LastStage::Ast) => {
            return Ok(driver::analyse(
                path,
                &request.job()?,
                &Disk,
                caches,
                |checked, program| Product::from_text(sema::print(program, checked.symbols())),
            ));
        }
        Some(LastStage::Lowered) => |lowered, _| Some(Product::from_text(lowered.text())),
        Some(LastStage::Ir) => driver::print_ir,
        Some(LastStage::Assembly) | None => driver::emit_binary,
    };
    driver::compile(path, request, &Disk, caches, back_end)
}

/// A hash of the binary or, if the compile stopped before there was one, of the text.
fn digest(product: &Product) -> u64 {
    let mut hasher = DefaultHasher::new();
    if product.binary.is_empty() {
        product.text.hash(&mut hasher);
    } else {
        product.binary.hash(&mut hasher);
    }
    hasher.finish()
}

/// A successful compile whose outputs are still to be written.
struct Compiled<'a> {
    task: &'a Task,
    product: &'a Product,
    /// The entry point's name, which may have been inferred.
    entry: &'a str,
    /// Every path that the compile read or looked for.
    paths: &'a [PathBuf],
}

impl Compiled<'_> {
    /// Writes every output but the log.
    fn write_files(&self) -> Result<()> {
        let outputs = &self.task.invocation.outputs;
        let mut files = Vec::new();
        for output in &self.task.outputs {
            if output.kind == OutputKind::Log
                || (outputs.only_dependencies && output.kind != OutputKind::Depfile)
            {
                continue;
            }
            let Some(contents) = self.contents(output.kind)? else {
                if output.kind.is_optional() && !outputs.extracts_root_signature {
                    continue;
                }
                return Err(nothing_to_write(output.kind).into());
            };
            let mut path = output.path.clone();
            // In a folder, a PDB has the name by which a debugger looks for it.
            if output.kind == OutputKind::Pdb
                && output.is_in_folder
                && let Some(pdb) = &self.product.pdb
            {
                path.set_file_name(&pdb.name);
            }
            output.make_folder()?;
            files.push((path, contents));
        }
        if self.task.invocation.reads_container
            && let Some(binary) = self.task.output(OutputKind::Binary)
        {
            // The edited container may replace the stored one, which was the first file to be read.
            let others = files
                .iter()
                .map(|(path, _)| path.as_path())
                .filter(|&path| path != binary.path);
            collisions::check_includes(&others.collect::<Vec<_>>(), self.paths)?;
            return write_unless_read(&files, &self.paths[1..]);
        }
        write_unless_read(&files, self.paths)
    }

    /// The bytes of an output, or `None` if the compile has not made it.
    fn contents(&self, kind: OutputKind) -> Result<Option<Cow<'_, [u8]>>> {
        let product = self.product;
        Ok(match kind {
            OutputKind::Binary => Some(product.binary.as_slice().into()),
            OutputKind::Text => Some(product.text.as_bytes().into()),
            OutputKind::Header => {
                let variable = self.task.invocation.outputs.header_variable.as_deref();
                let [settings, ..] = permute::suffixes(&self.task.settings);
                // Without `-Vn`, the name has the entry point anyway.
                let suffix = match variable {
                    Some(_) => self.task.entry_suffix() + &settings,
                    None => settings,
                };
                let name = header::array_name(variable, self.entry, &suffix);
                Some(
                    header::text(&name, &product.binary, &product.text)
                        .into_bytes()
                        .into(),
                )
            }
            OutputKind::Depfile => Some(self.make_rule()?.into()),
            OutputKind::Reflection => product
                .reflection
                .as_ref()
                .map(|reflection| reflection.to_json().into_bytes().into()),
            OutputKind::ReflectionPart => product.reflection_container.as_deref().map(Cow::from),
            OutputKind::RootSignature => product.root_signature.as_deref().map(Cow::from),
            OutputKind::PrivateData => product.private_data.as_deref().map(Cow::from),
            OutputKind::Hash => product.hash.as_deref().map(Cow::from),
            OutputKind::Pdb => product.pdb.as_ref().map(|pdb| pdb.bytes.as_slice().into()),
            OutputKind::Log => None,
        })
    }

    /// Prints what has no file of its own: the list of `-H`, the rule of `-M`, or the text.
    fn print(&self) -> Result<()> {
        let outputs = &self.task.invocation.outputs;
        if outputs.lists_includes {
            write::print(dependencies::include_list(&self.task.source, self.paths).as_bytes())?;
        }
        if outputs.verifies_root_signature {
            // Scripts look for these words of DXC's.
            write::print(b"root signature verification succeeded.\n")?;
        }
        if outputs.only_dependencies && !outputs.has(OutputKind::Depfile) {
            write::print(&self.make_rule()?)?;
        } else if outputs.prints_text() {
            write::print(self.product.text.as_bytes())?;
        }
        Ok(())
    }

    fn make_rule(&self) -> Result<Vec<u8>> {
        let empty_rules = self.task.invocation.outputs.empty_rules;
        dependencies::make_rule(
            self.task.main_output(),
            &self.task.source,
            self.paths,
            empty_rules,
        )
    }
}

/// Writes the files, unless one of them would replace a file that the compile has `read`.
pub fn write_unless_read(files: &[(PathBuf, Cow<[u8]>)], read: &[PathBuf]) -> Result<()> {
    let outputs: Vec<&Path> = files.iter().map(|(path, _)| path.as_path()).collect();
    collisions::check_includes(&outputs, read)?;
    write::files(files)
}

fn nothing_to_write(kind: OutputKind) -> Diagnostic {
    let error = |flag| {
        let message = format!("there is nothing for `{flag}` to write");
        Diagnostic::error(Code::CannotWrite, Span::NONE, message)
    };
    match kind {
        OutputKind::RootSignature => error("-extractrootsignature")
            .help("give the entry point a `[RootSignature]`, or name one with `-rootsig-define`"),
        OutputKind::PrivateData => error(kind.flag()).note("the container has no private data"),
        _ => error(kind.flag()).note("this profile or container does not have it"),
    }
}
