//! The `SRCI` part of a PDB: the source files and the arguments of the compile.

use super::words::WriteWords;
use crate::dxil::debug::DebugSources;

/// The kinds of section in a `SRCI` part.
#[derive(Clone, Copy)]
enum Section {
    Contents,
    Names,
    Arguments,
}

impl<'a> DebugSources<'a> {
    /// Returns the contents of the `SRCI` part.
    pub fn source_info_part(&self) -> Vec<u8> {
        let (count, mut names, mut contents) = (self.files.len() as u32, Vec::new(), Vec::new());
        for (name, text) in &self.files {
            let [name_size, text_size] = [name, text].map(|text| text.len() as u32 + 1);
            names.extend(sized(&[0, name_size, text_size], &terminated(name)));
            contents.extend(sized(&[0, text_size], &terminated(text)));
        }
        // The header of the names is packed, and ends in a size of 16 bits.
        let names = [&(names.len() as u16).to_le_bytes()[..], &names].concat();
        let (size, pairs) = (contents.len() as u32, self.pairs());
        let arguments: Vec<u8> = pairs
            .iter()
            .flatten()
            .flat_map(|text| terminated(text))
            .collect();
        let section = |kind: Section, header: &[u32], data| {
            sized(&[&[(kind as u32) << 16], header].concat(), data)
        };
        let sections = [
            section(Section::Names, &[0, count], &names),
            section(Section::Contents, &[0, 0, size, size, count], &contents),
            section(
                Section::Arguments,
                &[0, arguments.len() as u32, pairs.len() as u32],
                &arguments,
            ),
        ];
        sized(&[(sections.len() as u32) << 16], &sections.concat())
    }

    /// Each flag without its dash, and its value. The compiled file is the value of a flag without a name.
    fn pairs(&self) -> Vec<[&str; 2]> {
        let mut pairs = vec![["", &self.files[0].0]];
        for word in self.arguments {
            match (word.strip_prefix('-'), pairs.last_mut()) {
                (None, Some([_, value @ ""])) => *value = word,
                (flag, _) => pairs.push(flag.map_or(["", word], |flag| [flag, ""])),
            }
        }
        pairs
    }
}

fn terminated(text: &str) -> Vec<u8> {
    [text.as_bytes(), &[0]].concat()
}

/// A record that starts with its own size, and is padded to a whole word.
fn sized(header: &[u32], data: &[u8]) -> Vec<u8> {
    let (size, mut bytes) = (
        4 + 4 * header.len() + data.len().next_multiple_of(4),
        Vec::new(),
    );
    bytes.write_words([size as u32].into_iter().chain(header.iter().copied()));
    bytes.extend(data);
    bytes.resize(size, 0);
    bytes
}
