//! Reads the arguments of DXC's library.
//!
//! Most are the flags of `driver::flags::table`, which change a compile. The table here has those
//! that choose and name the outputs. They mean less than in the command, since no file is written.

use std::collections::BTreeMap;
use std::fmt;
use std::path::Path;

use super::OutputKind;
use crate::api::Error;
use crate::base::Result;
use crate::driver::flags::{self, Flag, FlagSpec, FlagUse, Word, flags, table, usage_error};
use crate::driver::reports::text::{msvc_lines, vi_lines};
use crate::driver::{Report, Request};
use crate::target::{DebugLevel, Extras, Target};

/// The name that DXC gives a source when the arguments give it none.
const DEFAULT_SOURCE_NAME: &str = "hlsl.hlsl";

/// Writes a report as lines of text.
type ReportFormat = fn(&Report) -> String;

/// The arguments of one compile, read and checked.
#[derive(Clone)]
pub struct Arguments {
    pub(super) request: Request,
    pub(super) source_name: String,
    pub(super) primary_output: OutputKind,
    pub(super) output_names: BTreeMap<OutputKind, String>,
    /// Whether `-H` is given.
    pub(super) lists_includes: bool,
    pub(super) format_report: ReportFormat,
    wants_wide_text: bool,
    /// Whether `-Zi` alone puts the debug information in the object.
    pub(super) embeds_debug_info: bool,
}

const OUTPUT_FLAGS: &[Flag<Arguments>] = flags! { arguments, flag:
    "-Fo" "FILE": "Name the object" => arguments.name_output(OutputKind::Object, flag)?;
    "-Fe" "FILE": "Name the errors" => arguments.name_output(OutputKind::Errors, flag)?;
    "-Fd" "FILE": "Name the PDB" => arguments.name_output(OutputKind::Pdb, flag)?;
    "-Fsh" "FILE": "Name the hash" => arguments.name_output(OutputKind::Hash, flag)?;
    "-Fre" "FILE": "Name the reflection" => arguments.name_output(OutputKind::Reflection, flag)?;
    "-Frs" "FILE": "Name the root signature" => arguments.name_output(OutputKind::RootSignature, flag)?;
    "-Fi" "FILE": "Name the text of `-P`" => arguments.name_output(OutputKind::Preprocessed, flag)?;
    "-P": "Only preprocess" => arguments.primary_output = OutputKind::Preprocessed;
    "-Po": "The same as `-P`" => arguments.primary_output = OutputKind::Preprocessed;
    "-M": "Only find the dependencies" => arguments.ask_for_dependencies();
    "-MD": "The same as `-M`" => arguments.ask_for_dependencies();
    "-MF" "FILE": "The same as `-M`" => arguments.ask_for_dependencies();
    "-H": "List the includes in the remarks" => arguments.lists_includes = true;
    "-Vi": "The same as `-H`" => arguments.lists_includes = true;
    "-fdiagnostics-format" "FORMAT": "The form of a message's place"
        => arguments.format_report = flag.choice(REPORT_FORMATS)?;
    "-encoding" "ENCODING": "The encoding of text" => arguments.choose_encoding(flag)?;
};

/// The flags that only DXC's command takes. Its library refuses them as unknown.
const COMMAND_FLAGS: &[Flag<Arguments>] = flags! { arguments, flag:
    "-Fc" "FILE": "disassemble the object to get its listing";
    "-Fh" "FILE": "the library gives the object's bytes, and makes no C header";
    "-Vn" "NAME": "the library gives the object's bytes, and makes no C header";
    "-extractrootsignature": "the root signature is an output of every compile that has one";
};

const REPORT_FORMATS: &[(&str, ReportFormat)] = &[
    ("clang", Report::to_string),
    ("msvc", msvc_lines),
    ("msvc-fallback", msvc_lines),
    ("vi", vi_lines),
];

/// The other name that `-encoding` takes for `wide`.
const WIDE_ENCODING: &str = if cfg!(windows) { "utf16" } else { "utf32" };

impl Arguments {
    /// Reads the words that DXC's library would take: flags, and perhaps the source's name.
    pub fn parse(
        words: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> std::result::Result<Arguments, Error> {
        let words = words.into_iter().map(|word| word.as_ref().into());
        let mut arguments = Arguments {
            request: Request::default(),
            source_name: DEFAULT_SOURCE_NAME.into(),
            primary_output: OutputKind::Object,
            output_names: BTreeMap::new(),
            lists_includes: false,
            format_report: Report::to_string,
            wants_wide_text: false,
            embeds_debug_info: false,
        };
        match arguments.read(words.collect()) {
            Ok(()) => Ok(arguments),
            Err(error) => Err(Error::in_options(*error)),
        }
    }

    /// Whether `-encoding wide` is given. It asks for text in `wchar_t`, both in sources that do
    /// not state their encoding and in outputs. Converting that text is left to the caller.
    pub fn wants_wide_text(&self) -> bool {
        self.wants_wide_text
    }

    /// Makes `-Zi` alone put the debug information and the sources in a DXIL object, as the command
    /// does. This is for a caller that has no way to take the PDB. Otherwise they are only in the
    /// PDB, unless `-Qembed_debug` is given.
    pub fn embed_debug_info(&mut self) {
        self.embeds_debug_info = true;
    }

    fn read(&mut self, words: Vec<std::ffi::OsString>) -> Result<()> {
        let own_flags = OUTPUT_FLAGS.iter().chain(COMMAND_FLAGS);
        let mut known: Vec<_> = own_flags.map(|flag| &flag.spec).collect();
        known.extend(table::all().map(|flag| &flag.spec));
        let split = flags::split(words, &known)?;
        let ignores_unknown_flags = split.ignores_unknown_flags();

        let mut names = Vec::new();
        for word in split.words {
            if !word.is_unknown_dashed_flag() {
                names.push(word);
            } else if !ignores_unknown_flags && let Some(error) = word.unknown_flag {
                return Err(error.into());
            }
        }
        for flag in split.flags {
            let is_named = |row: &&Flag<Arguments>| row.spec.name == flag.spec.name;
            if let Some(row) = OUTPUT_FLAGS.iter().find(is_named) {
                (row.apply)(self, &flag)?;
            } else if !COMMAND_FLAGS.iter().any(|row| is_named(&row)) {
                self.request.apply(flag)?;
            } else if !ignores_unknown_flags {
                let message = format!("`{}` is a flag of the command alone", flag.spec.name);
                return Err(usage_error(message).note(flag.spec.help).into());
            }
        }
        self.choose_source_name(names);
        self.request_outputs()?;
        self.request.job()?;
        Ok(())
    }

    fn name_output(&mut self, kind: OutputKind, flag: &FlagUse) -> Result<()> {
        self.output_names.insert(kind, flag.text(0)?.into());
        Ok(())
    }

    /// `-P` wins over `-M`, in either order.
    fn ask_for_dependencies(&mut self) {
        if self.primary_output == OutputKind::Object {
            self.primary_output = OutputKind::Dependencies;
        }
    }

    fn choose_encoding(&mut self, flag: &FlagUse) -> Result<()> {
        self.wants_wide_text =
            flag.choice(&[("utf8", false), ("wide", true), (WIDE_ENCODING, true)])?;
        if self.wants_wide_text {
            return Ok(());
        }
        // Debug information records this flag, as it does under the command.
        self.request.apply(flag.clone())
    }

    /// Takes the last word that is not a flag as the source's name, and passes over the others in
    /// silence, as DXC does.
    fn choose_source_name(&mut self, mut words: Vec<Word>) {
        // In FXC's form, `-P out.i a.hlsl`, the word after the flag names the output.
        let follows_flag = |word: &Word| matches!(word.after_flag, Some("-P" | "-Po"));
        if words.len() > 1
            && let Some(position) = words.iter().position(follows_flag)
        {
            let name = words.remove(position).text.display().to_string();
            let output_name = self.output_names.entry(OutputKind::Preprocessed);
            output_name.or_insert(name);
        }

        // A word such as `/Gpp` is more likely a flag of FXC's than a name.
        let last_plain_word = words.iter().rfind(|word| word.unknown_flag.is_none());
        if let Some(word) = last_plain_word.or(words.last()) {
            self.source_name = word.text.display().to_string();
        }
    }

    /// Asks the compile for each output that DXC would make.
    fn request_outputs(&mut self) -> Result<()> {
        if self.primary_output == OutputKind::Preprocessed {
            let default_name = Path::new(&self.source_name).with_extension("i");
            let output_name = self.output_names.entry(OutputKind::Preprocessed);
            output_name.or_insert(default_name.display().to_string());
            return Ok(());
        }
        if !self.request.has("-T") {
            let help = "name the stage and the shader model, as in `-T ps_6_0`";
            return Err(usage_error("there is no `-T`").help(help).into());
        }

        let options = &mut self.request.options;
        if options.target == Target::Spirv {
            for (kind, flag) in [(OutputKind::Pdb, "-Fd"), (OutputKind::Reflection, "-Fre")] {
                if self.output_names.contains_key(&kind) {
                    let message =
                        format!("`{flag}` names a part of DXIL, and the target is SPIR-V");
                    return Err(usage_error(message).into());
                }
            }
            return Ok(());
        }

        options.extras = Extras::HASH | Extras::REFLECTION_CONTAINER | Extras::ROOT_SIGNATURE;
        if options.debug.level != DebugLevel::None {
            options.extras |= Extras::PDB;
        }
        if let Some(name) = self.output_names.get(&OutputKind::Pdb) {
            self.request.separates_debug_info = true;
            // In a folder, the PDB is named by the shader's hash.
            if !name.ends_with(['/', '\\']) {
                options.debug.pdb_name = Some(options.debug.recorded_name(name));
            }
        }
        Ok(())
    }

    /// What the rule of `-M` says depends on the files: the object, or else the source.
    pub(super) fn rule_target(&self) -> &str {
        let object_name = self.output_names.get(&OutputKind::Object);
        object_name.unwrap_or(&self.source_name)
    }
}

impl fmt::Debug for Arguments {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Arguments")
            .field("source_name", &self.source_name)
            .field("primary_output", &self.primary_output)
            .finish_non_exhaustive()
    }
}
