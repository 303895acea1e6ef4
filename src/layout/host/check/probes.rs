//! Has a C++ compiler measure structs and their members, without running anything.
//!
//! Each *probe* is a C++ type whose constants are the measurements of one struct or member. They
//! all go into one array after a marker, which is then found in the object file. CMake measures
//! types in the same way. So a cross compiler works too, and the header need not link.

use std::fmt::Write;

/// The bytes that the measurements follow.
const MARKER: &[u8] = b"hlslc's measurements:";

/// The start of the C++ source, which is C++11. A member that does not exist, or that is private,
/// static or a bit-field, has a size of 0.
const PRELUDE: &str = "\
#include <array>
#include <cstddef>
#include <type_traits>

template <class T> struct hlslc_element { typedef T type; };
template <class T, std::size_t N> struct hlslc_element<T[N]> : hlslc_element<T> {};
template <class T, std::size_t N> struct hlslc_element<std::array<T, N>> : hlslc_element<T> {};

template <class T, std::size_t Offset, std::size_t Size> struct hlslc_measure : hlslc_element<T> {
    static const std::size_t offset = Offset, size = Size;
};

#define HLSLC_STRUCT(probe, name) typedef hlslc_measure<name, 0, sizeof(name)> probe;

#define HLSLC_MEMBER(probe, owner, name) \\
    template <class T, class = std::true_type> struct probe##_of : hlslc_measure<char, 0, 0> {}; \\
    template <class T> \\
    struct probe##_of<T, typename std::is_member_object_pointer<decltype(&T::name)>::type> \\
        : hlslc_measure<decltype(T::name), offsetof(T, name), sizeof(T::name)> {}; \\
    typedef probe##_of<owner::type> probe;

#define HLSLC_WORD(n) (n) & 255, (n) >> 8 & 255, (n) >> 16 & 255, (n) >> 24 & 255,
#define HLSLC_BYTES(probe) \\
    HLSLC_WORD(probe::offset) HLSLC_WORD(probe::size) HLSLC_WORD(sizeof(probe::type))

";

/// The index of a probe, and of its [`Measurement`].
pub type Probe = usize;

/// What the C++ compiler says of a struct or a member, in bytes.
#[derive(Clone, Copy)]
pub struct Measurement {
    /// The offset from the start of the struct that has the member.
    pub offset: u64,
    /// The size, or 0 if there is no such member.
    pub size: u64,
    /// The size of an array's innermost element.
    pub element_size: u64,
}

/// The probes so far.
#[derive(Default)]
pub struct Probes {
    definitions: String,
    count: usize,
}

impl Probes {
    /// Adds a probe of the struct that has this full name.
    pub fn of_struct(&mut self, name: &str) -> Probe {
        self.add("HLSLC_STRUCT", name)
    }

    /// Adds a probe of a member of `owner`, or of its elements if `owner` is an array.
    pub fn of_member(&mut self, owner: Probe, name: &str) -> Probe {
        self.add("HLSLC_MEMBER", &format!("hlslc_{owner}, {name}"))
    }

    fn add(&mut self, macro_name: &str, arguments: &str) -> Probe {
        let probe = self.count;
        self.count += 1;
        _ = writeln!(self.definitions, "{macro_name}(hlslc_{probe}, {arguments})");
        probe
    }

    /// The C++ source, which must be compiled after the user's header.
    pub fn source(&self) -> String {
        let mut text = format!("{PRELUDE}{}\n", self.definitions);
        text += "extern const unsigned char hlslc_measurements[] = {\n";
        for byte in MARKER {
            _ = write!(text, "{byte}, ");
        }
        for probe in 0..self.count {
            _ = write!(text, "\nHLSLC_BYTES(hlslc_{probe})");
        }
        text + "\n};\n"
    }

    /// Reads each probe's measurement from the compiled source, if they are there.
    pub fn read(&self, object: &[u8]) -> Option<Vec<Measurement>> {
        let start = memchr::memmem::find(object, MARKER)? + MARKER.len();
        let (words, _) = object[start..].as_chunks();
        let (records, _) = words.as_chunks();

        let mut measurements = Vec::new();
        for record in records.get(..self.count)? {
            let [offset, size, element_size] = record.map(|word| u32::from_le_bytes(word).into());
            measurements.push(Measurement {
                offset,
                size,
                element_size,
            });
        }
        Some(measurements)
    }
}
