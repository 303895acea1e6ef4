//! Reads one `shadertoolsconfig.json` into flags, and finds the mistakes in it.
//!
//! ```text
//! {
//!   "root": true,
//!   "hlsl.preprocessorDefinitions": { "FOG": "1" },            -D FOG=1
//!   "hlsl.additionalIncludeDirectories": ["inc"],              -I inc
//!   "hlsl.virtualDirectoryMappings": { "/Engine": "../ue" },   --virtual-dir /Engine=../ue
//!   "hlslc.flags": ["-spirv"]                                  -spirv
//! }
//! ```
//!
//! The first four keys are those of HLSL Tools for Visual Studio. Like that tool, this takes
//! comments and trailing commas. A setting that is wrong is reported and left out.

use std::ffi::OsString;
use std::ops::Range;
use std::path::Path;

use jsonc_parser::ast::{ObjectProp, Value};
use jsonc_parser::common::Ranged;
use jsonc_parser::{CollectOptions, ParseOptions, parse_to_ast};

use super::resolve_folders;
use crate::base::{Diagnostic, closest};
use crate::cli::arguments::response_files::split_line;
use crate::driver::flags::{self, FlagUse, table, usage_error};
use crate::driver::{Request, Severity};

const ROOT: &str = "root";
const DEFINITIONS: &str = "hlsl.preprocessorDefinitions";
const INCLUDE_FOLDERS: &str = "hlsl.additionalIncludeDirectories";
const VIRTUAL_FOLDERS: &str = "hlsl.virtualDirectoryMappings";
const FLAGS: &str = "hlslc.flags";
const KEYS: [&str; 5] = [ROOT, DEFINITIONS, INCLUDE_FOLDERS, VIRTUAL_FOLDERS, FLAGS];

/// A mistake in a settings file.
pub struct SettingsProblem {
    pub severity: Severity,
    /// The bytes of the file that it concerns.
    pub range: Range<usize>,
    pub message: String,
}

/// What one file says.
#[derive(Default)]
pub struct SettingsFile {
    pub is_root: bool,
    pub problems: Vec<SettingsProblem>,
    /// Each flag, with the bytes that ask for it.
    flags: Vec<(FlagUse, Range<usize>)>,
    /// The bytes of the value of `hlslc.flags`.
    flags_range: Range<usize>,
}

impl SettingsFile {
    /// Reads the `text` of a file in `folder`.
    pub fn parse(text: &str, folder: &Path) -> SettingsFile {
        let mut file = SettingsFile::default();
        let options = ParseOptions {
            allow_missing_commas: false,
            ..ParseOptions::default()
        };
        match parse_to_ast(text, &CollectOptions::default(), &options).map(|tree| tree.value) {
            Ok(None) => {}
            Ok(Some(Value::Object(object))) => {
                for property in &object.properties {
                    file.read_property(property);
                }
            }
            Ok(Some(other)) => file.expected("an object", &other),
            Err(error) => {
                let range = error.range().start..error.range().end;
                file.report(Severity::Error, range, error.kind().to_string());
            }
        }
        for (flag, _) in &mut file.flags {
            resolve_folders(flag, folder);
        }
        file.warn_of_missing_folders();
        file
    }

    fn read_property(&mut self, property: &ObjectProp) {
        match (property.name.as_str(), &property.value) {
            (_, Value::NullKeyword(_)) => {}
            (ROOT, Value::BooleanLit(flag)) => self.is_root = flag.value,
            (ROOT, other) => self.expected("`true` or `false`", other),
            (DEFINITIONS, Value::Object(macros)) => {
                for definition in &macros.properties {
                    self.read_definition(definition);
                }
            }
            (DEFINITIONS, other) => self.expected("an object of macros and their values", other),
            (INCLUDE_FOLDERS, Value::Array(folders)) => {
                for folder in &folders.elements {
                    if let Some(path) = self.string(folder) {
                        self.add_flag("-I", path, bytes_of(folder));
                    }
                }
            }
            (INCLUDE_FOLDERS, other) => self.expected("a list of folders", other),
            (VIRTUAL_FOLDERS, Value::Object(mappings)) => {
                for mapping in &mappings.properties {
                    if let Some(path) = self.string(&mapping.value) {
                        let value = format!("{}={path}", mapping.name.as_str());
                        self.add_flag("--virtual-dir", value, bytes_of(mapping));
                    }
                }
            }
            (VIRTUAL_FOLDERS, other) => self.expected("an object of names and folders", other),
            (FLAGS, value) => self.read_flags(value),
            (key, _) => {
                // Other tools may keep keys of their own here.
                if let Some(meant) = closest(key, KEYS) {
                    let message = format!("there is no setting `{key}`; did you mean `{meant}`?");
                    self.report(Severity::Warning, bytes_of(&property.name), message);
                }
            }
        }
    }

    fn read_definition(&mut self, definition: &ObjectProp) {
        let replacement = match &definition.value {
            Value::StringLit(text) => text.value.as_ref(),
            Value::NumberLit(number) => number.value,
            Value::BooleanLit(flag) if flag.value => "1",
            Value::BooleanLit(_) => "0",
            Value::NullKeyword(_) => "",
            other => return self.expected("a string or a number", other),
        };
        let name = definition.name.as_str();
        let (identifier, _parameters) = name.split_once('(').unwrap_or((name, ""));
        let is_name_character = |character: char| character.is_alphanumeric() || character == '_';
        let starts_well = identifier.starts_with(|first: char| !first.is_numeric());
        if starts_well && identifier.chars().all(is_name_character) {
            self.add_flag("-D", format!("{name}={replacement}"), bytes_of(definition));
        } else {
            let message = format!("`{name}` cannot be the name of a macro");
            self.report(Severity::Error, bytes_of(&definition.name), message);
        }
    }

    /// Reads a list of words, or one string that is split as a line of a response file is.
    fn read_flags(&mut self, value: &Value) {
        let words = match value {
            Value::StringLit(line) => split_line(&line.value),
            Value::Array(list) => {
                let elements = list.elements.iter();
                elements.filter_map(|word| self.string(word)).collect()
            }
            other => return self.expected("a list of flags", other),
        };
        self.flags_range = bytes_of(value);

        let known: Vec<_> = table::all().map(|flag| &flag.spec).collect();
        let arguments = match flags::split(words.into_iter().map(OsString::from).collect(), &known)
        {
            Ok(arguments) => arguments,
            Err(error) => return self.report_flag_error(*error, bytes_of(value)),
        };
        for word in arguments.words {
            let not_a_flag = || usage_error(format!("`{}` is not a flag", word.text.display()));
            let error = word.unknown_flag.unwrap_or_else(not_a_flag);
            self.report_flag_error(error, bytes_of_word(value, &word.text.to_string_lossy()));
        }
        for flag in arguments.flags {
            let range = bytes_of_word(value, flag.spec.name);
            self.flags.push((flag, range));
        }
    }

    fn add_flag(&mut self, name: &str, value: String, range: Range<usize>) {
        let flag = FlagUse {
            spec: &table::named(name).spec,
            values: vec![value.into()],
        };
        self.flags.push((flag, range));
    }

    fn warn_of_missing_folders(&mut self) {
        for (flag, range) in self.flags.clone() {
            let folder = match flag.spec.name {
                "-I" => flag.text(0).ok(),
                "--virtual-dir" => flag.text(0).ok().and_then(|text| text.split('=').nth(1)),
                _ => None,
            };
            if let Some(folder) = folder
                && !Path::new(folder).is_dir()
            {
                let message = format!("there is no folder `{folder}`");
                self.report(Severity::Warning, range, message);
            }
        }
    }

    /// Returns the flags of `outer` with those of this file. If they do not go together, it leaves
    /// out all but this file's macros and folders.
    pub fn apply_over(&mut self, outer: &Request) -> Request {
        let request = self.merge(outer);
        let Err(error) = request.job() else {
            return request;
        };
        self.report_flag_error(*error, self.flags_range.clone());
        let is_harmless = |flag: &FlagUse| matches!(flag.spec.name, "-D" | "-I" | "--virtual-dir");
        self.flags.retain(|(flag, _)| is_harmless(flag));
        self.merge(outer)
    }

    fn merge(&mut self, outer: &Request) -> Request {
        // The first `-I` is searched first, and of other flags the last wins.
        let (searched_later, mut merged): (Vec<_>, Vec<_>) = outer
            .flags
            .iter()
            .cloned()
            .partition(|flag| flag.spec.name == "-I");
        for (flag, range) in std::mem::take(&mut self.flags) {
            if let Err(error) = Request::default().apply(flag.clone()) {
                self.report_flag_error(*error, range);
                continue;
            }
            if let Some(name) = macro_name(&flag) {
                merged.retain(|earlier| macro_name(earlier) != Some(name));
            }
            merged.push(flag.clone());
            self.flags.push((flag, range));
        }

        let mut request = Request::default();
        for flag in merged.into_iter().chain(searched_later) {
            if let Err(error) = request.apply(flag) {
                self.report_flag_error(*error, self.flags_range.clone());
            }
        }
        request
    }

    /// The text of `value`, which is reported if it is not a string.
    fn string(&mut self, value: &Value) -> Option<String> {
        let Value::StringLit(text) = value else {
            self.expected("a string", value);
            return None;
        };
        Some(text.value.to_string())
    }

    fn expected(&mut self, wanted: &str, found: &Value) {
        let message = format!("expected {wanted}");
        self.report(Severity::Error, bytes_of(found), message);
    }

    fn report_flag_error(&mut self, error: Diagnostic, range: Range<usize>) {
        let mut lines = vec![error.message];
        lines.extend(error.suggestion.map(|suggestion| suggestion.message));
        lines.extend(error.help);
        self.report(Severity::Error, range, lines.join("\n"));
    }

    fn report(&mut self, severity: Severity, range: Range<usize>, message: String) {
        self.problems.push(SettingsProblem {
            severity,
            range,
            message,
        });
    }
}

/// The macro that `flag` defines, if it is a `-D`.
fn macro_name(flag: &FlagUse) -> Option<&str> {
    if flag.spec.name != "-D" {
        return None;
    }
    flag.text(0).ok()?.split(['=', '(']).next()
}

fn bytes_of(node: &impl Ranged) -> Range<usize> {
    node.start()..node.end()
}

/// The bytes of the element of `list` that starts with `word`, or else those of the whole list.
fn bytes_of_word(list: &Value, word: &str) -> Range<usize> {
    if let Value::Array(array) = list {
        for element in &array.elements {
            if matches!(element, Value::StringLit(text) if text.value.starts_with(word)) {
                return bytes_of(element);
            }
        }
    }
    bytes_of(list)
}
