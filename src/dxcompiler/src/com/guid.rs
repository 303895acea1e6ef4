//! The 128-bit identifiers of classes and interfaces.

/// A GUID, laid out as the host has it.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Guid {
    data1: u32,
    data2: u16,
    data3: u16,
    data4: [u8; 8],
}

impl Guid {
    /// Reads the form `00112233-4455-6677-8899-aabbccddeeff`. It is meant for constants, where a
    /// mistake stops the build.
    pub const fn parse(text: &str) -> Guid {
        assert!(text.len() == 36, "a GUID has 32 digits and 4 hyphens");
        let mut bits = 0_u128;
        let mut index = 0;
        while index < text.len() {
            let character = text.as_bytes()[index] as char;
            match character.to_digit(16) {
                Some(digit) => bits = bits << 4 | digit as u128,
                None => assert!(matches!(index, 8 | 13 | 18 | 23), "expected a digit"),
            }
            index += 1;
        }
        Guid {
            data1: (bits >> 96) as u32,
            data2: (bits >> 80) as u16,
            data3: (bits >> 64) as u16,
            data4: (bits as u64).to_be_bytes(),
        }
    }
}
