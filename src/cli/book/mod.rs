//! Tests that hold the generated parts of the book to the tables that they come from.
//!
//! A generated part stands between the comments `<!-- name -->` and `<!-- /name -->` on its page.
//! `UPDATE_BOOK=1 cargo test --lib` writes them all again.

mod reference;

use std::fs;
use std::path::Path;
use std::sync::Mutex;

use super::arguments::help;
use super::explain;

/// Compares `text` with the part `name` of `page` or, under `UPDATE_BOOK`, replaces that part.
#[track_caller]
fn assert_section(page: &str, name: &str, text: &str) {
    // Two tests may rewrite parts of one page.
    static PAGES: Mutex<()> = Mutex::new(());
    let _guard = PAGES.lock();

    let path = Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("book/src")
        .join(page);
    let old = fs::read_to_string(&path).unwrap().replace("\r\n", "\n");
    let open = format!("<!-- {name} -->\n");
    let close = format!("<!-- /{name} -->");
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

#[test]
fn the_book_lists_every_flag() {
    let mut text = String::new();
    for section in help::sections() {
        text += &format!("### {}\n\n| Flag | Meaning |\n|---|---|\n", section.title);
        for row in section.rows {
            text += &format!("| `{}` | {} |\n", row.synopsis, row.help);
        }
        text.push('\n');
    }
    text += "### Refused by name\n\n| Flags | Why |\n|---|---|\n";
    for (reason, names) in help::refusals() {
        text += &format!("| `{}` | {reason} |\n", names.join("` `"));
    }
    assert_section("command-line.md", "flags", &text);
}

#[test]
fn the_books_index_lists_every_error_and_warning() {
    let mut index = String::from("| Code | Meaning |\n|---|---|\n");
    for (name, page) in explain::PAGES {
        for explain::Entry { code, title, .. } in explain::entries_of(page) {
            // This is how mdBook makes an anchor from a heading.
            let anchor = format!("{code} {title}").to_lowercase().replace(' ', "-");
            let anchor = anchor.replace(|c: char| !c.is_alphanumeric() && !"-_".contains(c), "");
            index += &format!("| [`{code}`](errors/{name}#{anchor}) | {title} |\n");
        }
    }
    assert_section("diagnostics.md", "index", &index);
}

/// The limits are constants and not a list, so they are read from their source.
#[test]
fn the_book_states_every_limit() {
    let mut text = String::from("| At most | Of |\n|--:|---|\n");
    for definition in include_str!("../../base/limits.rs")
        .split("pub const ")
        .skip(1)
    {
        let (what, most) = parse_limit(definition).expect("a limit is a text and a number");
        text += &format!("| {} | {what} |\n", with_commas(most));
    }
    assert_section("limits.md", "limits", &text);
}

/// Reads a definition such as `Limit { what: "nested includes", most: 1 << 8 }`. Returns its `what`
/// and its `most`.
fn parse_limit(definition: &str) -> Option<(&str, u64)> {
    let (_, after_quote) = definition.split_once('"')?;
    let (what, rest) = after_quote.split_once('"')?;
    let (_, after_label) = rest.split_once("most:")?;
    let number = after_label
        .split([',', '}'])
        .next()?
        .replace(['_', ' '], "");
    let (base, shift) = number.split_once("<<").unwrap_or((&number, "0"));
    Some((
        what,
        base.parse::<u64>().ok()? << shift.parse::<u32>().ok()?,
    ))
}

/// Spells 65536 as `65,536`.
fn with_commas(number: u64) -> String {
    match number {
        0..1000 => number.to_string(),
        _ => format!("{},{:03}", with_commas(number / 1000), number % 1000),
    }
}
