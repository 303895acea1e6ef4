//! Tests of what the preprocessor gives besides tokens: their origins, a root signature, and text.

use super::{default_options, preprocess_files, preprocess_text};
use crate::syntax::token::spell;
use crate::target::Options;

#[test]
fn the_root_signature_macro_is_read_after_the_file_ends() {
    let text = r#"
        #define RS FLAGS ", CBV(b" SLOT ")"
        #define FLAGS "RootFlags(0)"
        #define SLOT "1""#;
    let options = Options {
        root_signature_macro: Some("RS".into()),
        ..default_options()
    };
    let run = preprocess_files(&[("a", text)], &options);

    let pieces = run.output.root_signature.unwrap();
    let joined: String = pieces.into_iter().map(|(text, _span)| text).collect();
    assert_eq!(joined, "RootFlags(0), CBV(b1)");
}

#[test]
fn a_token_is_traced_through_its_macros_and_includes() {
    let files = [
        ("a", "\n#include \"b\""),
        ("b", "#define IN(x) x##y\n#define OUT(x) (IN(x))\n OUT(z)"),
    ];
    let run = preprocess_files(&files, &default_options());
    let sources = &run.sources;
    let pasted = run.output.tokens[1].span;
    assert_eq!(sources.text(pasted), "OUT(z)");

    let mut macros = Vec::new();
    for expansion in sources.expansions(pasted) {
        macros.push((expansion.name, sources.text(expansion.definition)));
    }
    assert_eq!(macros, [("IN", "x##y"), ("OUT", "IN(x)")]);

    let includes: Vec<&str> = sources
        .includes(pasted)
        .map(|include| sources.text(include))
        .collect();
    assert_eq!(includes, ["\"b\""]);
}

#[test]
fn preprocessed_text_reads_back_as_the_same_tokens_on_the_same_lines() {
    let original = preprocess_text(
        "#define N -1
         #define E
         #define I(x) x
         -N I(a)I(b) +E+
         #pragma pack_matrix(row_major)
         #line 90
         E c",
    );
    let printed = original
        .output
        .to_source(&original.symbols, &original.sources);

    let reread = preprocess_text(&printed);
    assert_eq!(reread.words(), "- - 1 a b + + c");
    assert_eq!(spell(&reread.output.tokens[..3], &reread.symbols), "- -1");
    // Token 7 is the `c`, which follows the pragma and the `#line`.
    assert_eq!(reread.output.pragmas[0].index, 7);
    assert_eq!(reread.line_of(reread.output.tokens[7].span), 90);
}
