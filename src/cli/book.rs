//! Holds the generated parts of the book to the tables that they come from.

use std::fs;
use std::path::Path;
use std::sync::Mutex;

/// Compares `text` with what `page` has between `<!-- name -->` and `<!-- /name -->`. With `UPDATE_BOOK` set, rewrites it.
#[track_caller]
pub fn assert_section(page: &str, name: &str, text: &str) {
    // Two tests may rewrite sections of one page.
    static PAGES: Mutex<()> = Mutex::new(());
    let _guard = PAGES.lock();
    let path = Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("book/src")
        .join(page);
    let (open, close) = (format!("<!-- {name} -->\n"), format!("<!-- /{name} -->"));
    let old = fs::read_to_string(&path).unwrap().replace("\r\n", "\n");
    let (before, rest) = old.split_once(&open).expect("the page opens the section");
    let (section, after) = rest
        .split_once(&close)
        .expect("the page closes the section");
    if std::env::var_os("UPDATE_BOOK").is_some() {
        fs::write(path, [before, &open, text, &close, after].concat()).unwrap();
    } else {
        assert!(
            section == text,
            "{page} is out of date; `UPDATE_BOOK=1 cargo test --lib` rewrites it"
        );
    }
}

/// A row of `limits.rs`, such as `what: "nested includes", most: 1 << 8 }`, as a row of the book.
fn limit_row(definition: &str) -> Option<String> {
    let (what, rest) = definition.split_once('"')?.1.split_once('"')?;
    let most = rest
        .split_once("most:")?
        .1
        .split([',', '}'])
        .next()?
        .replace(['_', ' '], "");
    let (base, shift) = most.split_once("<<").unwrap_or((&most, "0"));
    let digits = (base.parse::<u64>().ok()? << shift.parse::<u32>().ok()?).to_string();
    let groups: Vec<_> = digits
        .as_bytes()
        .rchunks(3)
        .rev()
        .map(String::from_utf8_lossy)
        .collect();
    Some(format!("| {} | {what} |\n", groups.join(",")))
}

#[test]
fn the_book_states_every_limit() {
    let definitions = include_str!("../base/limits.rs")
        .split("pub const ")
        .skip(1);
    let rows: String = definitions
        .map(|definition| limit_row(definition).expect("a limit is a number"))
        .collect();
    assert_section(
        "limits.md",
        "limits",
        &format!("| At most | Of |\n|--:|---|\n{rows}"),
    );
}
