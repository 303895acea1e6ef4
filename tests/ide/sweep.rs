//! Asks every query at seeded places in real shaders, whole and cut short. None may panic, and each
//! range that comes back must lie in its file.
//!
//! `HLSLC_SWEEP` names another folder of shaders, and `HLSLC_SWEEPS` chooses the seeds.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::{env, fs, io, thread};

use hlslc::ide::{Analysis, Files};
use hlslc::{Compiler, Options, Target};

use crate::support::random::{Random, seeds};
use crate::support::{files_under, repository};

/// The disk, with another text for one file.
struct EditedDisk<'a> {
    path: &'a Path,
    text: &'a str,
}

impl Files for EditedDisk<'_> {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        if path == self.path {
            Ok(self.text.into())
        } else {
            fs::read(path)
        }
    }
}

#[test]
fn no_query_fails_at_any_place_in_a_whole_or_a_cut_shader() {
    let sweep = thread::Builder::new().stack_size(hlslc::dxc::STACK_SIZE);
    sweep.spawn(sweep_folder).unwrap().join().unwrap();
}

fn sweep_folder() {
    let folder = env::var_os("HLSLC_SWEEP").map_or(repository().join("tests/cases"), PathBuf::from);
    let shaders = files_under(&folder, "hlsl");
    let compiler = Compiler::new();
    let mut answered = 0;
    for seed in seeds("HLSLC_SWEEPS", 0..150) {
        let mut random = seed;
        let path = random.pick(&shaders);
        let whole = String::from_utf8_lossy(&fs::read(&path).unwrap()).replace('\u{feff}', "");
        let offset = whole.floor_char_boundary(random.below(whole.len() + 1));
        let line_end = whole[offset..]
            .find('\n')
            .map_or(whole.len(), |length| offset + length);
        let options = Options::new(random.pick(&[Target::Dxil, Target::Spirv]));
        println!("seed {seed}: {}, offset {offset}", path.display());

        // The file as it is, cut off at the place, and without the rest of that line.
        for text in [
            &whole,
            &whole[..offset],
            &[&whole[..offset], &whole[line_end..]].concat(),
        ] {
            let files = EditedDisk { path: &path, text };
            let analysis = Analysis::new(&compiler, &path, &options, &files).unwrap();
            answered += ask_at(&analysis, &files, offset);
            ask_of_file(&analysis, &path);
        }
    }
    assert!(answered > 0, "no name had a definition");
}

fn assert_in_file(analysis: &Analysis, path: &Path, range: Range<usize>) {
    assert!(
        analysis.text(path).unwrap().get(range.clone()).is_some(),
        "{range:?}"
    );
}

/// Asks the queries that take a place, and returns how many definitions were found.
fn ask_at(analysis: &Analysis, files: &EditedDisk, offset: usize) -> usize {
    let path = files.path;
    assert_in_file(
        analysis,
        path,
        analysis.completions(path, offset, files).range,
    );
    analysis.signature_help(path, offset);
    if let Some(hover) = analysis.hover(path, offset) {
        assert!(hover.range.start <= offset && offset <= hover.range.end);
    }
    for place in analysis
        .rename(path, offset, "a_fresh_name")
        .unwrap_or_default()
    {
        assert_in_file(analysis, &place.path, place.range);
    }

    let references = analysis.references(path, offset);
    let Some(definition) = analysis.definition(path, offset) else {
        return 0;
    };
    let is_include = definition.range.is_empty();
    assert!(
        is_include || references.iter().any(|found| found.place == definition),
        "{definition:?}"
    );
    1
}

fn ask_of_file(analysis: &Analysis, path: &Path) {
    for place in analysis
        .diagnostics()
        .iter()
        .filter_map(|found| found.place.clone())
    {
        assert_in_file(analysis, &place.path, place.range);
    }
    let mut end = 0;
    for token in analysis.semantic_tokens(path) {
        assert!(end <= token.range.start, "{token:?} overlaps");
        end = token.range.end;
        assert!(!analysis.text(path).unwrap()[token.range].contains('\n'));
    }
    for symbol in analysis.document_symbols(path) {
        assert_in_file(analysis, path, symbol.range);
    }
    for hint in analysis.inlay_hints(path) {
        assert_in_file(analysis, path, hint.offset..hint.offset);
    }
    for fold in analysis.folding_ranges(path) {
        assert_in_file(analysis, path, fold.range);
    }
}
