//! Holds the generated parts of the book to the tables that they come from.

use std::fs;
use std::path::Path;

/// Compares `text` with what `page` has between `<!-- name -->` and `<!-- /name -->`. With `UPDATE_BOOK` set, rewrites it.
#[track_caller]
pub fn assert_section(page: &str, name: &str, text: &str) {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("book/src").join(page);
    let (open, close) = (format!("<!-- {name} -->\n"), format!("<!-- /{name} -->"));
    let old = fs::read_to_string(&path).unwrap().replace("\r\n", "\n");
    let (before, rest) = old.split_once(&open).expect("the page opens the section");
    let (section, after) = rest.split_once(&close).expect("the page closes the section");
    if std::env::var_os("UPDATE_BOOK").is_some() {
        fs::write(path, [before, &open, text, &close, after].concat()).unwrap();
    } else {
        assert!(section == text, "{page} is out of date; `UPDATE_BOOK=1 cargo test --lib` rewrites it");
    }
}
