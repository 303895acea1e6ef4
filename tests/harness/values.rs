//! The contents of a buffer, as a case writes them: `float 1 2.5 uint 0xff 7*3 _`.

use half::f16;

#[derive(Clone, Copy, PartialEq)]
enum Class {
    Signed,
    Unsigned,
    Float,
}

const TYPES: [(&str, Class, usize); 10] = [
    ("int", Class::Signed, 4),
    ("uint", Class::Unsigned, 4),
    ("float", Class::Float, 4),
    ("byte", Class::Unsigned, 1),
    ("int16", Class::Signed, 2),
    ("uint16", Class::Unsigned, 2),
    ("half", Class::Float, 2),
    ("int64", Class::Signed, 8),
    ("uint64", Class::Unsigned, 8),
    ("double", Class::Float, 8),
];

#[derive(Clone, Copy)]
struct Value {
    class: Class,
    size: usize,
    /// `None` stands for anything.
    bits: Option<u64>,
    tolerance: f64,
}

impl Value {
    fn float(self, bits: u64) -> f64 {
        match self.size {
            2 => f16::from_bits(bits as u16).to_f64(),
            4 => f32::from_bits(bits as u32).into(),
            _ => f64::from_bits(bits),
        }
    }

    fn encode(self, text: &str) -> Option<u64> {
        let bits = match (text.strip_prefix("0x"), self.class, self.size) {
            (Some(digits), ..) => u64::from_str_radix(digits, 16).ok()?,
            (_, Class::Float, 2) => f16::from_f64(text.parse().ok()?).to_bits().into(),
            (_, Class::Float, 4) => text.parse::<f32>().ok()?.to_bits().into(),
            (_, Class::Float, _) => text.parse::<f64>().ok()?.to_bits(),
            _ => text.parse::<i128>().ok()? as u64,
        };
        Some(bits & u64::MAX >> (64 - 8 * self.size))
    }

    fn show(self, bits: u64) -> String {
        let spare = 64 - 8 * self.size;
        match self.class {
            Class::Float => self.float(bits).to_string(),
            Class::Signed => ((bits << spare) as i64 >> spare).to_string(),
            Class::Unsigned => bits.to_string(),
        }
    }

    fn accepts(self, actual: u64) -> bool {
        self.bits.is_none_or(|expected| {
            let (a, b) = (self.float(actual), self.float(expected));
            actual == expected
                || self.class == Class::Float
                    && ((a - b).abs() <= self.tolerance || a.is_nan() && b.is_nan())
        })
    }
}

#[derive(Clone, Default)]
pub struct Values {
    list: Vec<Value>,
    /// The offset of each address among them, and the register of the buffer that it points into.
    pub pointers: Vec<(usize, String)>,
}

pub fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

pub fn unhex(text: &str) -> Vec<u8> {
    (0..text.len())
        .step_by(2)
        .map(|at| u8::from_str_radix(&text[at..at + 2], 16).expect("hex digits"))
        .collect()
}

impl Values {
    /// One `Values` for each element of an array of resources. The type carries over a `|`.
    pub fn parse(words: &[&str]) -> Result<Vec<Values>, String> {
        let mut elements = vec![Values::default()];
        let mut next = Value {
            class: Class::Unsigned,
            size: 4,
            bits: None,
            tolerance: 0.0,
        };
        for &word in words {
            let bad = || format!("`{word}` is not a value");
            if let Some(&(_, class, size)) = TYPES.iter().find(|row| row.0 == word) {
                next = Value {
                    class,
                    size,
                    ..next
                };
            } else if let Some(tolerance) = word.strip_prefix('~') {
                next.tolerance = tolerance.parse().map_err(|_| bad())?;
            } else if let Some(pointer) = word.strip_prefix('&') {
                let (register, offset) = pointer.split_once('+').unwrap_or((pointer, "0"));
                let (values, bits) = (
                    elements.last_mut().expect("there is a first"),
                    Some(offset.parse().map_err(|_| bad())?),
                );
                values.pointers.push((values.size(), register.into()));
                values.list.push(Value {
                    class: Class::Unsigned,
                    size: 8,
                    bits,
                    tolerance: 0.0,
                });
            } else if word == "|" {
                elements.push(Values::default());
            } else {
                let (text, count) = word.split_once('*').unwrap_or((word, "1"));
                let bits = if text == "_" {
                    None
                } else {
                    Some(next.encode(text).ok_or_else(bad)?)
                };
                let values =
                    std::iter::repeat_n(Value { bits, ..next }, count.parse().map_err(|_| bad())?);
                elements
                    .last_mut()
                    .expect("there is a first")
                    .list
                    .extend(values);
            }
        }
        Ok(elements)
    }

    pub fn size(&self) -> usize {
        self.list.iter().map(|value| value.size).sum()
    }

    pub fn bytes(&self) -> Vec<u8> {
        self.list
            .iter()
            .flat_map(|value| {
                value
                    .bits
                    .unwrap_or(0)
                    .to_le_bytes()
                    .into_iter()
                    .take(value.size)
            })
            .collect()
    }

    /// Says where `actual` first differs, and what all of it holds.
    pub fn check(&self, mut actual: &[u8]) -> Result<(), String> {
        if actual.len() != self.size() {
            return Err(format!(
                "has {} bytes, but {} are expected",
                actual.len(),
                self.size()
            ));
        }
        let mut read = |value: &Value| {
            let bytes = actual.split_off(..value.size).expect("the sizes agree");
            bytes
                .iter()
                .rev()
                .fold(0, |bits, &byte| bits << 8 | u64::from(byte))
        };
        let found: Vec<(Value, u64)> = self
            .list
            .iter()
            .map(|value| (*value, read(value)))
            .collect();
        let Some(index) = found.iter().position(|&(value, bits)| !value.accepts(bits)) else {
            return Ok(());
        };
        let shown: Vec<String> = found
            .iter()
            .map(|&(value, bits)| value.show(bits))
            .collect();
        let expected = self.list[index].show(self.list[index].bits.unwrap_or(0));
        Err(format!(
            "has {} as value {index}, but {expected} is expected\n  it holds: {}",
            shown[index],
            shown.join(" ")
        ))
    }
}
