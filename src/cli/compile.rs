//! One compile of the command: from a source's name to its files.

use std::borrow::Cow;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};

use super::invocation::Invocation;
use super::outputs::{Kind, Place};
use super::permute::Setting;
use super::{collisions, depfile, header, write};
use crate::base::files::FileSystem;
use crate::base::{Code, Diagnostic, Result, Span};
use crate::driver::text::printable_line;
use crate::driver::{Goal, Product, Report, Request, Session};

pub struct Task {
    pub source: PathBuf,
    /// A value for each macro of `--permute`.
    pub settings: Vec<Setting>,
    pub places: Vec<Place>,
}

pub struct Finished {
    /// Those that are still to be shown.
    pub reports: Vec<Report>,
    pub succeeded: bool,
    /// Of the binary, when there are permutations to compare.
    pub digest: Option<u64>,
}

impl Task {
    pub fn new(source: PathBuf, settings: Vec<Setting>, invocation: &Invocation) -> Task {
        let places = invocation.outputs.places(
            &source,
            &suffix(&settings),
            invocation.request.options.target,
        );
        Task {
            source,
            settings,
            places,
        }
    }

    /// How a message names it.
    pub fn title(&self) -> String {
        let settings: Vec<String> = self.settings.iter().map(Setting::to_string).collect();
        let with = if settings.is_empty() { "" } else { " with " };
        format!("`{}`{with}{}", self.source.display(), settings.join(" "))
    }

    /// The file that a build system knows it by.
    pub fn output(&self) -> &Path {
        self.places
            .last()
            .filter(|place| place.kind > Kind::Depfile)
            .map_or(&self.source, |place| &place.path)
    }

    pub fn run(
        &self,
        invocation: &Invocation,
        session: &mut Session,
        files: &dyn FileSystem,
    ) -> Finished {
        let (mut reports, mut digest) = (Vec::new(), None);
        let mut paths = Vec::new();
        let mut compile = || -> Result<bool> {
            let mut request = self.request(invocation)?;
            let goal = invocation.goal.unwrap_or(Goal::Binary);
            let outcome = request.compile(session, &self.source, goal, files)?;
            reports = outcome.reports;
            paths = outcome.paths;
            let Some(product) = outcome.product else {
                return Ok(false);
            };
            if !self.settings.is_empty() {
                let mut hasher = DefaultHasher::new();
                (if product.binary.is_empty() {
                    product.text.as_bytes()
                } else {
                    &product.binary
                })
                .hash(&mut hasher);
                digest = Some(hasher.finish());
            }
            self.deliver(&product, &paths, &request.options.entry, invocation)
                .map(|()| true)
        };
        let mut succeeded = compile().unwrap_or_else(|fault| {
            reports.push(Report::unplaced(*fault));
            false
        });
        if let Some(place) = self.places.iter().find(|place| place.kind == Kind::Reports) {
            let text = invocation.style.plain_text(&reports);
            let log = [(place.path.clone(), text.as_bytes().into())];
            match make_folder(place).and_then(|()| write_unless_read(&log, &paths)) {
                Ok(()) => reports.clear(),
                Err(fault) => {
                    reports.push(Report::unplaced(*fault));
                    succeeded = false;
                }
            }
        }
        Finished {
            reports,
            succeeded,
            digest,
        }
    }

    pub fn request(&self, invocation: &Invocation) -> Result<Request> {
        let mut request = invocation.request.clone();
        for setting in self
            .settings
            .iter()
            .filter(|setting| !setting.value.is_empty())
        {
            request.set("-D", &[&setting.to_string()])?;
        }
        let pdb = self
            .places
            .iter()
            .find(|place| place.kind == Kind::Pdb && !place.is_in_folder);
        let debug = &mut request.options.debug;
        debug.pdb_name = pdb.map(|place| debug.recorded_name(&place.path.to_string_lossy()));
        Ok(request)
    }

    fn deliver(
        &self,
        product: &Product,
        paths: &[PathBuf],
        entry: &str,
        invocation: &Invocation,
    ) -> Result<()> {
        let outputs = &invocation.outputs;
        let rule = || depfile::rule(self.output(), &self.source, paths, outputs.empty_rules);
        let is_wanted =
            |kind| kind == Kind::Depfile || kind != Kind::Reports && !outputs.only_dependencies;
        let mut files = Vec::new();
        for place in self.places.iter().filter(|place| is_wanted(place.kind)) {
            let mut path = place.path.clone();
            let contents: Option<Cow<[u8]>> = match place.kind {
                Kind::Binary => Some(product.binary[..].into()),
                Kind::Text => Some(product.text.as_bytes().into()),
                Kind::Header => {
                    let name = header::array_name(
                        outputs.variable.as_deref(),
                        entry,
                        &suffix(&self.settings),
                    );
                    Some(header::text(&name, &product.binary).into_bytes().into())
                }
                Kind::Depfile => Some(rule()?.into()),
                Kind::Reflection => product
                    .reflection
                    .as_ref()
                    .map(|it| it.to_json().into_bytes().into()),
                Kind::ReflectionPart => product.reflection_container.as_deref().map(Cow::from),
                Kind::RootSignature => product.root_signature.as_deref().map(Cow::from),
                Kind::Hash => product.hash.as_deref().map(Cow::from),
                Kind::Pdb => product.pdb.as_ref().map(|pdb| {
                    if place.is_in_folder {
                        path.set_file_name(&pdb.name);
                    }
                    pdb.bytes[..].into()
                }),
                Kind::Reports => continue,
            };
            // A build passes `-Frs` and its kin for every shader, and DXC writes them only for those that have the part.
            let is_optional = matches!(
                place.kind,
                Kind::RootSignature | Kind::Hash | Kind::ReflectionPart
            );
            match contents {
                Some(contents) => files.push((path, contents)),
                None if is_optional && !outputs.extracts_root_signature => continue,
                None => return Err(nothing_for(place.kind).into()),
            }
            make_folder(place)?;
        }
        write_unless_read(&files, paths)?;
        if outputs.lists_includes {
            write::print(include_list(&self.source, paths).as_bytes())?;
        }
        if outputs.only_dependencies && !outputs.has(Kind::Depfile) {
            write::print(&rule()?)?;
        } else if outputs.prints_text() {
            write::print(product.text.as_bytes())?;
        }
        Ok(())
    }
}

fn suffix(settings: &[Setting]) -> String {
    settings.iter().map(Setting::suffix).collect()
}

fn write_unless_read(files: &[(PathBuf, Cow<[u8]>)], read: &[PathBuf]) -> Result<()> {
    collisions::check_includes(files.iter().map(|(path, _)| path.as_path()), read)?;
    write::files(files)
}

/// The text of `-H`, in DXC's words, because build tools search it for a shader's dependencies.
fn include_list(source: &Path, tried: &[PathBuf]) -> String {
    let mut text = String::new();
    for (index, path) in tried
        .iter()
        .filter(|path| *path != source && path.is_file())
        .enumerate()
    {
        let path = if path.starts_with(".") {
            path.clone()
        } else {
            Path::new(".").join(path)
        };
        text += &format!(
            "; Opening file [{}], stack top [{index}]\n",
            printable_line(&path.to_string_lossy())
        );
    }
    text
}

fn make_folder(place: &Place) -> Result<()> {
    place
        .path
        .parent()
        .filter(|_| place.is_in_folder)
        .map_or(Ok(()), write::folder)
}

fn nothing_for(kind: Kind) -> Diagnostic {
    let flag = if kind == Kind::RootSignature {
        "-extractrootsignature"
    } else {
        kind.flag()
    };
    let fault = Diagnostic::error(
        Code::CannotWrite,
        Span::NONE,
        format!("there is nothing for `{flag}` to write"),
    );
    match kind {
        Kind::RootSignature => fault
            .help("give the entry point a `[RootSignature]`, or name one with `-rootsig-define`"),
        _ => fault.note("this profile does not make it"),
    }
}
