//! One mistake gives one error, near the mistake: seeded slips of one token in the samples.

use std::fs;
use std::ops::Range;
use std::path::Path;

use serde_json::Value;

use crate::support::Folder;

const MISTAKES: usize = 200;

/// Knuth's linear congruential generator.
struct Random(u64);

impl Random {
    fn below(&mut self, bound: usize) -> usize {
        self.0 = self
            .0
            .wrapping_mul(6364136223846793005)
            .wrapping_add(1442695040888963407);
        (self.0 >> 33) as usize % bound
    }
}

struct Sample {
    text: String,
    /// The line and the bytes of each token that is written in the file, outside directives.
    tokens: Vec<(u64, Range<usize>)>,
}

impl Sample {
    fn read(path: &Path, folder: &Folder, flags: &str) -> Sample {
        let text = fs::read_to_string(path).unwrap();
        folder.write("a.hlsl", &text);
        assert_eq!(
            folder.run(&format!("check a.hlsl {flags}")).stderr,
            "",
            "{}",
            path.display()
        );
        let starts: Vec<usize> = [0]
            .into_iter()
            .chain(text.match_indices('\n').map(|(end, _)| end + 1))
            .collect();
        let locate = |row: &str| {
            let [line, column, _, spelling] = row
                .strip_prefix("a.hlsl:")?
                .splitn(4, [':', '\t'])
                .collect::<Vec<_>>()[..]
            else {
                return None;
            };
            let line: usize = line.parse().ok()?;
            let start = starts[line - 1] + column.parse::<usize>().ok()? - 1;
            text[start..]
                .starts_with(spelling)
                .then_some((line as u64, start..start + spelling.len()))
        };
        let tokens = folder
            .run(&format!("--emit tokens a.hlsl {flags}"))
            .stdout
            .lines()
            .filter_map(locate)
            .collect();
        Sample { text, tokens }
    }

    /// Drops a token, swaps two, or swaps two letters of a word. Returns the line and the text.
    fn slip(&self, random: &mut Random) -> (u64, String) {
        let (kind, text) = (random.below(3), &self.text);
        loop {
            let index = random.below(self.tokens.len() - 1);
            let [(line, token), (_, next)] =
                [index, index + 1].map(|index| self.tokens[index].clone());
            let word = &text[token.clone()];
            let (end, slipped) = match kind {
                0 => (
                    token.end,
                    if text[..token.start].ends_with(' ') {
                        ""
                    } else {
                        " "
                    }
                    .to_owned(),
                ),
                1 if token.end <= next.start => (
                    next.end,
                    [
                        " ",
                        &text[next.clone()],
                        " ",
                        &text[token.end..next.start],
                        word,
                        " ",
                    ]
                    .concat(),
                ),
                2 if word.len() > 2 && word.starts_with(char::is_alphabetic) => {
                    let (mut letters, at) = (
                        word.chars().collect::<Vec<_>>(),
                        random.below(word.len() - 1),
                    );
                    letters.swap(at, at + 1);
                    (token.end, letters.into_iter().collect())
                }
                _ => continue,
            };
            return (
                line,
                [&text[..token.start], &slipped, &text[end..]].concat(),
            );
        }
    }
}

#[test]
fn nine_in_ten_slips_give_one_error_that_shows_their_line() {
    let (folder, root) = (
        Folder::with(&[]),
        Path::new(env!("CARGO_MANIFEST_DIR")).join("samples"),
    );
    let mut paths: Vec<_> = fs::read_dir(root)
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .filter(|path| path.is_file())
        .collect();
    paths.sort();
    paths.iter().for_each(|path| {
        folder.write(
            path.file_name().unwrap().to_str().unwrap(),
            fs::read(path).unwrap(),
        )
    });
    paths.retain(|path| {
        path.extension()
            .is_some_and(|extension| extension == "hlsl")
    });
    let flags = "-fdiagnostics-format=json";
    let samples: Vec<Sample> = paths
        .iter()
        .map(|path| Sample::read(path, &folder, flags))
        .collect();

    let (mut random, mut reported, mut misses) = (Random(1), 0, Vec::new());
    for _ in 0..MISTAKES {
        let (line, text) = samples[random.below(samples.len())].slip(&mut random);
        folder.write("a.hlsl", &text);
        let output = folder.run(&format!("check a.hlsl {flags}"));
        assert!(
            matches!(output.status, Some(0 | 1)),
            "{}\n{text}",
            output.stderr
        );
        let reports = output
            .stderr
            .lines()
            .map(|report| serde_json::from_str::<Value>(report).unwrap());
        let errors: Vec<Value> = reports
            .filter(|report| report["severity"] == "error")
            .collect();
        // A misspelt declaration is noticed where the name is used, and the report quotes both lines.
        let is_near = |place: &Value| {
            place["span"]["file"] == "a.hlsl"
                && place["span"]["line"].as_u64().unwrap().abs_diff(line) <= 1
        };
        match &errors[..] {
            [] => continue,
            [only]
                if is_near(&only["primary"])
                    || only["related"].as_array().unwrap().iter().any(is_near) => {}
            _ => {
                let messages: Vec<_> = errors
                    .iter()
                    .map(|error| error["message"].as_str().unwrap())
                    .collect();
                misses.push(format!(
                    "{}\n    {messages:?}",
                    text.lines().nth(line as usize - 1).unwrap().trim()
                ));
            }
        }
        reported += 1;
    }
    println!(
        "{} of {reported} missed:\n{}",
        misses.len(),
        misses.join("\n")
    );
    assert!(reported > MISTAKES / 2 && misses.len() * 10 <= reported);
}
