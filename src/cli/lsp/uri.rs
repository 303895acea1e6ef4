//! Converts between the protocol's URIs and paths.
//!
//! | URI | Path on Windows | Elsewhere |
//! |---|---|---|
//! | `file:///a%20b/100%25.hlsl` | `\a b\100%.hlsl` | `/a b/100%.hlsl` |
//! | `file:///c%3A/a.hlsl`, `file:///C:/a.hlsl` | `C:\a.hlsl` | `/c:/a.hlsl`, `/C:/a.hlsl` |
//! | `file://server/share/a.hlsl` | `\\server\share\a.hlsl` | `//server/share/a.hlsl` |
//!
//! The crate `url` does this too, but its tables for domain names would slow every start of hlslc.

use std::path::{Path, PathBuf};

use lsp_types::Uri;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

use crate::api::normalised;
use crate::base::files::portable_name;

/// The characters that are escaped in the path of a URI.
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'/')
    .remove(b':')
    .remove(b'-')
    .remove(b'.')
    .remove(b'_')
    .remove(b'~');

/// The rules by which a system spells paths.
#[derive(Clone, Copy, PartialEq, Eq)]
enum PathStyle {
    Unix,
    Windows,
}

const NATIVE: PathStyle = if cfg!(windows) {
    PathStyle::Windows
} else {
    PathStyle::Unix
};

/// The path that `uri` names. A document that is no file, such as `untitled:1`, gets a made-up name
/// in the current folder.
pub fn to_path(uri: &Uri) -> PathBuf {
    match decode(&uri.0, NATIVE) {
        Some(path) => normalised(Path::new(&path)),
        None => {
            let name = utf8_percent_encode(&uri.0, NON_ALPHANUMERIC).to_string();
            absolute(Path::new(&name))
        }
    }
}

pub fn from_path(path: &Path) -> Uri {
    Uri(encode(&portable_name(&absolute(path).to_string_lossy())))
}

/// Joins `path` to the current folder, if that can be found.
pub fn absolute(path: &Path) -> PathBuf {
    std::path::absolute(path).unwrap_or_else(|_| path.to_owned())
}

/// Returns the path in a `file` URI.
fn decode(uri: &str, style: PathStyle) -> Option<String> {
    let (scheme, rest) = uri.split_once(':')?;
    if !scheme.eq_ignore_ascii_case("file") {
        return None;
    }
    // A host other than this machine stays in the path, after two slashes.
    let mut prefixes = ["///", "//localhost/"].into_iter();
    let path = match prefixes.find(|prefix| rest.starts_with(prefix)) {
        Some(prefix) => &rest[prefix.len() - 1..],
        None => rest,
    };
    let mut path = percent_decode_str(path).decode_utf8_lossy().into_owned();

    if style == PathStyle::Windows {
        if let [b'/', drive, b':', ..] = *path.as_bytes() {
            path.replace_range(..2, &char::from(drive).to_ascii_uppercase().to_string());
        }
        path = path.replace('/', "\\");
    }
    Some(path)
}

/// Returns the URI of an absolute path that is written with forward slashes.
fn encode(path: &str) -> String {
    let start = if path.starts_with("//") {
        "file:"
    } else if path.starts_with('/') {
        "file://"
    } else {
        "file:///"
    };
    format!("{start}{}", utf8_percent_encode(path, ESCAPED))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn windows_drives_and_shares_are_read_as_editors_write_them() {
        for (uri, path) in [
            ("file:///c%3A/a%20b/100%25.hlsl", r"C:\a b\100%.hlsl"),
            ("file:///C:/a.hlsl", r"C:\a.hlsl"),
            ("file://localhost/d:/a.hlsl", r"D:\a.hlsl"),
            ("file://server/share/a.hlsl", r"\\server\share\a.hlsl"),
        ] {
            assert_eq!(decode(uri, PathStyle::Windows).as_deref(), Some(path));
        }
        assert_eq!(decode("untitled:1", PathStyle::Windows), None);
        assert_eq!(encode("C:/a b/é#.hlsl"), "file:///C:/a%20b/%C3%A9%23.hlsl");
        assert_eq!(encode("//server/share/a"), "file://server/share/a");
    }
}
