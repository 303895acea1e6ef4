//! Expands patterns such as `shaders\*.hlsl`, which Windows' shells leave to the program.
//!
//! Only the words that name shaders come here, so an output or a macro is never expanded. The only
//! wildcards are `*` and `?`, because Windows forbids those in a file's name and allows brackets.

use std::path::{Component, Path, PathBuf};

use wildmatch::WildMatch;

use crate::base::files::{self, Disk, FileSystem};

/// The files that `word` names, sorted. A word that matches nothing stands for itself, so that it
/// is reported as a missing file. So does every word outside Windows, where the shell expands it.
pub fn expand(word: &Path) -> Vec<PathBuf> {
    let is_pattern = cfg!(windows) && word.components().any(has_wildcard) && !word.exists();
    if is_pattern {
        let matches = matching_files(word);
        if !matches.is_empty() {
            return matches;
        }
    }
    vec![word.to_owned()]
}

/// The `?` in the prefix of `\\?\C:\a.hlsl` is not a wildcard.
fn has_wildcard(part: Component) -> bool {
    matches!(part, Component::Normal(name) if name.to_string_lossy().contains(['*', '?']))
}

/// Walks the pattern one component at a time, keeping the paths that match so far.
fn matching_files(pattern: &Path) -> Vec<PathBuf> {
    // The folder before the first wildcard keeps its spelling, separators included.
    let fixed_folder = pattern
        .ancestors()
        .find(|folder| !folder.components().any(has_wildcard))
        .expect("neither a root nor an empty path has a wildcard");

    let mut paths = vec![fixed_folder.to_owned()];
    for part in pattern.components().skip(fixed_folder.components().count()) {
        let mut longer_paths = Vec::new();
        for folder in &paths {
            for name in matching_names(folder, part) {
                longer_paths.push(files::join_like(pattern, folder, &name));
            }
        }
        paths = longer_paths;
    }
    paths.retain(|path| path.is_file());
    paths
}

/// The names in `folder` that one component of a pattern matches in any letter case, sorted.
fn matching_names(folder: &Path, part: Component) -> Vec<PathBuf> {
    if !has_wildcard(part) {
        return vec![part.as_os_str().into()];
    }
    let pattern = WildMatch::new_case_insensitive(&part.as_os_str().to_string_lossy());
    let mut names = Disk.list(folder);
    names.retain(|name| pattern.matches(name));
    names.sort();
    names.into_iter().map(PathBuf::from).collect()
}
