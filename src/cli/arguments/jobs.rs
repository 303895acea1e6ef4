//! `--jobs FILE`: a file with the arguments of one compile on each line.
//!
//! A line is read as if its words came after those of the command line, so the flags that all
//! compiles share need be written only once. A mistake on any line stops the whole batch before
//! anything is compiled.

use std::ffi::OsString;
use std::path::Path;

use super::Invocation;
use super::response_files::split_line;
use crate::base::Result;
use crate::base::files::{Disk, FileSystem};
use crate::cli::Command;
use crate::cli::compile::{Task, check_planned};
use crate::driver::flags::usage_error;

/// The batch of all the compiles in the file at `path`.
pub fn plan(path: &Path, invocation: &mut Invocation) -> Result<Command> {
    let name = path.display();
    let bytes = Disk
        .read(path)
        .map_err(|error| usage_error(format!("cannot read `{name}`: {}", error.kind())))?;
    let (text, _encoding, _had_errors) = encoding_rs::UTF_8.decode(&bytes);
    invocation.response_files.push(path.into());

    let mut tasks = Vec::new();
    for (index, line) in text.lines().enumerate() {
        let words = split_line(line);
        if words.is_empty() || line.trim_start().starts_with('#') {
            continue;
        }
        let place = format!("{name}:{}", index + 1);
        let mut own = Invocation {
            warnings: Vec::new(),
            job_line: Some(place.clone()),
            ..invocation.clone()
        };
        match tasks_of_line(words, &mut own, invocation) {
            Ok(own_tasks) => tasks.extend(own_tasks),
            Err(mut error) => {
                error.message = format!("{place}: {}", error.message);
                return Err(error);
            }
        }
        for mut warning in own.warnings {
            warning.message = format!("{place}: {}", warning.message);
            invocation.warnings.push(warning);
        }
    }
    check_planned(&tasks)?;
    Ok(Command::Batch(tasks))
}

/// Adds a line's words to `own`, which is a copy of the `shared` flags, and plans its compiles.
fn tasks_of_line(
    words: Vec<String>,
    own: &mut Invocation,
    shared: &Invocation,
) -> Result<Vec<Task>> {
    let words = words.into_iter().map(OsString::from).collect();
    let tasks = match super::parse(words, own)? {
        Command::Compile(task) => vec![task],
        Command::Batch(tasks) => tasks,
        _ => return Err(usage_error("this line does not ask for a compile").into()),
    };
    if own.threads != shared.threads {
        let error = usage_error("`-j` holds for the whole batch");
        return Err(error.help("put it on the command line").into());
    }
    if own.outputs.prints_text() || own.outputs.kinds().next().is_none() {
        let error = usage_error("there is no place for the output");
        return Err(error.help("name a file with `-Fo`").into());
    }
    Ok(tasks)
}
