//! One typo should give one error, near the typo, and no cascade of further errors.
//!
//! The test makes random typos in the shaders of `samples/`, one at a time, from a fixed seed.
//!
//! ```text
//! float x = 1;   ->   float x 1;      a token is dropped
//!                     float = x 1;    two tokens are swapped
//!                     flaot x = 1;    two letters are swapped
//! ```

use std::fs;
use std::ops::Range;

use serde_json::Value as Json;

use crate::support::{Folder, repository};

const TYPO_COUNT: usize = 200;

/// The arguments that check the shader under test, and print one diagnostic to a line.
const CHECK: &str = "check a.hlsl -fdiagnostics-format=json";

#[test]
fn nine_in_ten_typos_give_one_error_that_shows_their_line() {
    let folder = Folder::with(&[]);
    let samples = load_samples(&folder);

    let mut random = Lcg(1);
    let mut typos_with_errors = 0;
    let mut badly_reported = Vec::new();
    for _ in 0..TYPO_COUNT {
        let sample = &samples[random.below(samples.len())];
        let typo = sample.with_typo(&mut random);

        // Some typos leave the shader correct.
        let errors = errors_in(&folder, &typo.source);
        if errors.is_empty() {
            continue;
        }
        typos_with_errors += 1;
        if errors.len() > 1 || !shows_line(&errors[0], typo.line) {
            badly_reported.push(describe(&typo, &errors));
        }
    }

    println!(
        "{} of {typos_with_errors} missed:\n{}",
        badly_reported.len(),
        badly_reported.join("\n")
    );
    assert!(typos_with_errors > TYPO_COUNT / 2);
    assert!(badly_reported.len() * 10 <= typos_with_errors);
}

/// Checks a shader, which must not crash the compiler, and returns its errors.
fn errors_in(folder: &Folder, source: &str) -> Vec<Json> {
    folder.write("a.hlsl", source);
    let output = folder.run(CHECK);
    let has_ended_normally = matches!(output.status, Some(0 | 1));
    assert!(has_ended_normally, "{}\n{source}", output.stderr);

    let mut errors = Vec::new();
    for line in output.stderr.lines() {
        let diagnostic: Json = serde_json::from_str(line).unwrap();
        if diagnostic["severity"] == "error" {
            errors.push(diagnostic);
        }
    }
    errors
}

/// Returns whether an error points at this line or the one next to it. A related location counts
/// too, because a misspelt declaration is noticed where the name is used, and both are quoted.
fn shows_line(error: &Json, line: usize) -> bool {
    let is_near = |label: &Json| {
        let span = &label["span"];
        span["file"] == "a.hlsl" && span["line"].as_u64().unwrap().abs_diff(line as u64) <= 1
    };
    is_near(&error["primary"]) || error["related"].as_array().unwrap().iter().any(is_near)
}

/// Returns the line that has the typo, followed by the messages of the errors.
fn describe(typo: &Typo, errors: &[Json]) -> String {
    let line = typo.source.lines().nth(typo.line - 1).unwrap();
    let mut description = line.trim().to_owned();
    for error in errors {
        description += &format!("\n    {}", error["message"]);
    }
    description
}

/// Copies the files of `samples/` into the folder, where the shaders find their includes, and
/// returns the shaders in the order of their names.
fn load_samples(folder: &Folder) -> Vec<Sample> {
    let mut shader_names = Vec::new();
    for entry in fs::read_dir(repository().join("samples")).unwrap() {
        let path = entry.unwrap().path();
        if !path.is_file() {
            continue;
        }
        let name = path.file_name().unwrap().to_str().unwrap();
        folder.write(name, fs::read(&path).unwrap());
        if name.ends_with(".hlsl") {
            shader_names.push(name.to_owned());
        }
    }
    shader_names.sort();

    let names = shader_names.iter();
    names.map(|name| Sample::load(folder, name)).collect()
}

/// A correct shader.
struct Sample {
    source: String,
    /// The tokens that are written in the file itself, outside directives.
    tokens: Vec<Token>,
}

struct Token {
    /// The token's line, counting from 1.
    line: usize,
    bytes: Range<usize>,
}

/// A shader with one typo.
struct Typo {
    source: String,
    /// The typo's line, counting from 1.
    line: usize,
}

#[derive(Clone, Copy)]
enum TypoKind {
    DropToken,
    SwapTokens,
    SwapLetters,
}

impl Sample {
    fn load(folder: &Folder, name: &str) -> Sample {
        let source = folder.text(name);
        folder.write("a.hlsl", &source);
        assert_eq!(folder.run(CHECK).stderr, "", "{name}");

        let mut line_starts = vec![0];
        for (newline, _) in source.match_indices('\n') {
            line_starts.push(newline + 1);
        }

        // Each row reads `file:line:column`, the kind and the spelling, with tabs between.
        let mut tokens = Vec::new();
        for row in folder.run("--emit tokens a.hlsl").stdout.lines() {
            let Some(row) = row.strip_prefix("a.hlsl:") else {
                continue;
            };
            let fields: Vec<&str> = row.splitn(4, [':', '\t']).collect();
            let line: usize = fields[0].parse().unwrap();
            let column: usize = fields[1].parse().unwrap();
            let spelling = fields[3];

            // A token that a macro made is not in the source at its location.
            let start = line_starts[line - 1] + column - 1;
            if source[start..].starts_with(spelling) {
                let bytes = start..start + spelling.len();
                tokens.push(Token { line, bytes });
            }
        }
        Sample { source, tokens }
    }

    /// Draws a kind of typo, and then draws tokens until one suits it.
    fn with_typo(&self, random: &mut Lcg) -> Typo {
        let kinds = [
            TypoKind::DropToken,
            TypoKind::SwapTokens,
            TypoKind::SwapLetters,
        ];
        let kind = kinds[random.below(kinds.len())];
        loop {
            let index = random.below(self.tokens.len() - 1);
            let token = &self.tokens[index];
            let source = match kind {
                TypoKind::DropToken => Some(self.drop_token(token)),
                TypoKind::SwapTokens => self.swap_tokens(token, &self.tokens[index + 1]),
                TypoKind::SwapLetters => self.swap_letters(token, random),
            };
            if let Some(source) = source {
                let line = token.line;
                return Typo { source, line };
            }
        }
    }

    fn drop_token(&self, token: &Token) -> String {
        // A space keeps the token's neighbours from joining.
        let follows_space = self.source[..token.bytes.start].ends_with(' ');
        self.replace(token.bytes.clone(), if follows_space { "" } else { " " })
    }

    /// Returns `None` if the second token does not follow the first in the source.
    fn swap_tokens(&self, first: &Token, second: &Token) -> Option<String> {
        if first.bytes.end > second.bytes.start {
            return None;
        }
        let between = &self.source[first.bytes.end..second.bytes.start];
        let swapped = format!(" {} {between}{} ", self.text(second), self.text(first));
        Some(self.replace(first.bytes.start..second.bytes.end, &swapped))
    }

    /// Returns `None` unless the token is a word of three letters or more.
    fn swap_letters(&self, token: &Token, random: &mut Lcg) -> Option<String> {
        let word = self.text(token);
        if word.len() < 3 || !word.starts_with(char::is_alphabetic) {
            return None;
        }
        let mut letters: Vec<char> = word.chars().collect();
        let position = random.below(letters.len() - 1);
        letters.swap(position, position + 1);
        Some(self.replace(token.bytes.clone(), &String::from_iter(letters)))
    }

    fn text(&self, token: &Token) -> &str {
        &self.source[token.bytes.clone()]
    }

    /// Returns a copy of the source in which these bytes are replaced.
    fn replace(&self, bytes: Range<usize>, replacement: &str) -> String {
        let mut source = self.source.clone();
        source.replace_range(bytes, replacement);
        source
    }
}

/// Knuth's linear congruential generator of random numbers.
struct Lcg(u64);

impl Lcg {
    const MULTIPLIER: u64 = 6364136223846793005;
    const INCREMENT: u64 = 1442695040888963407;

    /// Returns a number in `0..end`.
    fn below(&mut self, end: usize) -> usize {
        let product = self.0.wrapping_mul(Lcg::MULTIPLIER);
        self.0 = product.wrapping_add(Lcg::INCREMENT);
        (self.0 >> 33) as usize % end
    }
}
