//! Parses the numbers in the directives of an execution test, and compares a buffer with them.
//!
//! ```text
//! float ~0.01 1 2.5 uint 0xff 7*3 _
//! ```
//!
//! That is two floats that may be 0.01 off, and then five unsigned integers: 255, three sevens,
//! and any value. `tests/cases/README.md` has the whole notation.

use half::f16;

/// What a buffer starts with and must end with. Each list has one entry for each element of an
/// array of resources, and is empty if the directive does not give it.
#[derive(Clone)]
pub struct Contents {
    /// The values after `=`.
    pub initial: Vec<Values>,
    /// The values after `=>`.
    pub expected: Vec<Values>,
}

impl Contents {
    /// Removes the `=` and `=>` parts from the end of a directive, and parses them.
    pub fn take_from(words: &mut Vec<&str>) -> Result<Contents, String> {
        let expected = take_values_after("=>", words)?;
        let initial = take_values_after("=", words)?;
        Ok(Contents { initial, expected })
    }

    /// Returns the bytes of all the initial values, in hexadecimal.
    pub fn initial_hex(&self) -> String {
        self.initial
            .iter()
            .map(|values| to_hex(&values.bytes()))
            .collect()
    }
}

/// Removes `sign` and the words that follow it, and parses those words.
fn take_values_after(sign: &str, words: &mut Vec<&str>) -> Result<Vec<Values>, String> {
    match words.iter().position(|&word| word == sign) {
        Some(index) => parse_values(&words.split_off(index)[1..]),
        None => Ok(Vec::new()),
    }
}

/// The scalars of one buffer, packed without padding.
#[derive(Clone, Default)]
pub struct Values {
    scalars: Vec<ScalarValue>,
    /// The byte offset of each address among the scalars, and the register of the buffer that it
    /// points into. The runner adds that buffer's address to the scalar.
    pub pointers: Vec<(usize, String)>,
}

impl Values {
    /// Returns the size of the buffer in bytes.
    pub fn size(&self) -> usize {
        self.scalars.iter().map(|scalar| scalar.ty.size).sum()
    }

    /// Returns the bytes of the buffer. A `_` becomes zero.
    pub fn bytes(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        for scalar in &self.scalars {
            bytes.extend(&scalar.bits.unwrap_or(0).to_le_bytes()[..scalar.ty.size]);
        }
        bytes
    }

    /// Compares a buffer with these values. A failure gives the first difference and the whole
    /// buffer, worded to follow the buffer's name.
    pub fn check(&self, buffer: &[u8]) -> Result<(), String> {
        if buffer.len() != self.size() {
            return Err(format!(
                "has {} bytes, but {} are expected",
                buffer.len(),
                self.size()
            ));
        }

        let actual = self.split_into_scalars(buffer);
        for (index, scalar) in self.scalars.iter().enumerate() {
            if let Some(expected) = scalar.bits
                && !scalar
                    .ty
                    .is_close(actual[index], expected, scalar.tolerance)
            {
                let shown: Vec<String> = (self.scalars.iter().zip(&actual))
                    .map(|(scalar, &bits)| scalar.ty.show(bits))
                    .collect();
                return Err(format!(
                    "has {} as value {index}, but {} is expected\n  it holds: {}",
                    shown[index],
                    scalar.ty.show(expected),
                    shown.join(" ")
                ));
            }
        }
        Ok(())
    }

    /// Returns the bits of each scalar of a buffer that has the same types as these values.
    fn split_into_scalars(&self, buffer: &[u8]) -> Vec<u64> {
        let mut all_bits = Vec::new();
        let mut offset = 0;
        for scalar in &self.scalars {
            let size = scalar.ty.size;
            let mut bytes = [0; 8];
            bytes[..size].copy_from_slice(&buffer[offset..][..size]);
            all_bits.push(u64::from_le_bytes(bytes));
            offset += size;
        }
        all_bits
    }

    /// Adds the address that `u1` or `u1+16` stands for. Returns `None` if the text is malformed.
    fn push_pointer(&mut self, text: &str) -> Option<()> {
        let (register, offset) = text.split_once('+').unwrap_or((text, "0"));
        self.pointers.push((self.size(), register.into()));
        self.scalars.push(ScalarValue {
            ty: ScalarType::ADDRESS,
            bits: Some(offset.parse().ok()?),
            tolerance: 0.0,
        });
        Some(())
    }

    /// Adds the scalars that `7`, `7*4` or `_` stands for. Returns `None` if the word is malformed.
    fn push_scalars(&mut self, word: &str, ty: ScalarType, tolerance: f64) -> Option<()> {
        let (text, count) = word.split_once('*').unwrap_or((word, "1"));
        let bits = if text == "_" {
            None
        } else {
            Some(ty.encode(text)?)
        };
        for _ in 0..count.parse::<usize>().ok()? {
            self.scalars.push(ScalarValue {
                ty,
                bits,
                tolerance,
            });
        }
        Some(())
    }
}

/// Parses the values of each element of an array of resources. A `|` parts the elements, and the
/// type and the tolerance carry over it.
fn parse_values(words: &[&str]) -> Result<Vec<Values>, String> {
    let mut elements = Vec::new();
    let mut current = Values::default();
    let mut ty = ScalarType::UINT;
    let mut tolerance = 0.0;

    for &word in words {
        let malformed = || format!("`{word}` is not a value");
        if word == "|" {
            elements.push(std::mem::take(&mut current));
        } else if let Some(named) = ScalarType::named(word) {
            ty = named;
        } else if let Some(text) = word.strip_prefix('~') {
            tolerance = text.parse().map_err(|_| malformed())?;
        } else if let Some(text) = word.strip_prefix('&') {
            current.push_pointer(text).ok_or_else(malformed)?;
        } else {
            current
                .push_scalars(word, ty, tolerance)
                .ok_or_else(malformed)?;
        }
    }
    elements.push(current);
    Ok(elements)
}

/// One scalar of a buffer.
#[derive(Clone, Copy)]
struct ScalarValue {
    ty: ScalarType,
    /// The bits of the value, or `None` if any value will do.
    bits: Option<u64>,
    /// How far a float may be from the value.
    tolerance: f64,
}

#[derive(Clone, Copy)]
struct ScalarType {
    class: NumberClass,
    /// The size in bytes.
    size: usize,
}

#[derive(Clone, Copy, PartialEq)]
enum NumberClass {
    Signed,
    Unsigned,
    Float,
}

impl ScalarType {
    const UINT: ScalarType = ScalarType::new(NumberClass::Unsigned, 4);
    const ADDRESS: ScalarType = ScalarType::new(NumberClass::Unsigned, 8);

    const fn new(class: NumberClass, size: usize) -> ScalarType {
        ScalarType { class, size }
    }

    fn named(name: &str) -> Option<ScalarType> {
        use NumberClass::{Float, Signed, Unsigned};
        let ty = match name {
            "int16" => ScalarType::new(Signed, 2),
            "int" => ScalarType::new(Signed, 4),
            "int64" => ScalarType::new(Signed, 8),
            "byte" => ScalarType::new(Unsigned, 1),
            "uint16" => ScalarType::new(Unsigned, 2),
            "uint" => ScalarType::new(Unsigned, 4),
            "uint64" => ScalarType::new(Unsigned, 8),
            "half" => ScalarType::new(Float, 2),
            "float" => ScalarType::new(Float, 4),
            "double" => ScalarType::new(Float, 8),
            _ => return None,
        };
        Some(ty)
    }

    /// Returns how many of the 64 bits that hold a value this type leaves unused.
    fn spare_bits(self) -> usize {
        64 - 8 * self.size
    }

    /// Returns the bits of a written number. A hexadecimal number gives them directly.
    fn encode(self, text: &str) -> Option<u64> {
        let bits = if let Some(digits) = text.strip_prefix("0x") {
            u64::from_str_radix(digits, 16).ok()?
        } else if self.class == NumberClass::Float {
            match self.size {
                2 => f16::from_f64(text.parse().ok()?).to_bits().into(),
                4 => text.parse::<f32>().ok()?.to_bits().into(),
                _ => text.parse::<f64>().ok()?.to_bits(),
            }
        } else {
            // An `i128` holds the values of both `int64` and `uint64`.
            text.parse::<i128>().ok()? as u64
        };
        Some(bits & (u64::MAX >> self.spare_bits()))
    }

    fn decode_float(self, bits: u64) -> f64 {
        match self.size {
            2 => f16::from_bits(bits as u16).to_f64(),
            4 => f32::from_bits(bits as u32).into(),
            _ => f64::from_bits(bits),
        }
    }

    fn show(self, bits: u64) -> String {
        match self.class {
            NumberClass::Float => self.decode_float(bits).to_string(),
            NumberClass::Unsigned => bits.to_string(),
            NumberClass::Signed => {
                let sign_extended = ((bits << self.spare_bits()) as i64) >> self.spare_bits();
                sign_extended.to_string()
            }
        }
    }

    /// Returns whether two values are the same, or are floats that are within `tolerance` or are
    /// both NaN.
    fn is_close(self, actual: u64, expected: u64, tolerance: f64) -> bool {
        if actual == expected {
            return true;
        }
        if self.class != NumberClass::Float {
            return false;
        }
        let actual = self.decode_float(actual);
        let expected = self.decode_float(expected);
        (actual - expected).abs() <= tolerance || (actual.is_nan() && expected.is_nan())
    }
}

/// Parses a count or an id.
pub fn parse_number(word: &str) -> Result<u32, String> {
    word.parse()
        .map_err(|_| format!("`{word}` is not a number"))
}

/// Parses `4`, `4x2` or `4x2x3`. An extent that is left out is 1.
pub fn parse_extents(word: &str) -> Result<[u32; 3], String> {
    let mut extents = [1; 3];
    for (extent, part) in extents.iter_mut().zip(word.split('x')) {
        *extent = parse_number(part)?;
    }
    Ok(extents)
}

/// Spells each byte as two hexadecimal digits, which is how the runners read and print bytes.
pub fn to_hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

/// Reverses [`to_hex`].
pub fn from_hex(text: &str) -> Vec<u8> {
    (0..text.len())
        .step_by(2)
        .map(|start| {
            u8::from_str_radix(&text[start..start + 2], 16).expect("the text is hexadecimal")
        })
        .collect()
}
