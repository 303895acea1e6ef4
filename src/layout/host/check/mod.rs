//! `hlslc layout --check-host`: compares the structs of a C++ header with a shader's buffers.
//!
//! ```text
//! StructuredBuffer<Particle> particles (vk) and `Particle`
//!   `particles[0].velocity` differs. host: offset 8; shader: offset 16
//! ```
//!
//! The caller runs the C++ compiler twice:
//!
//! 1. It preprocesses the header. [`HostCheck::new`] finds in that the struct for each buffer, by
//!    its name (`type_names`), and plans to measure each member, by its name too (`probes`).
//! 2. It compiles [`HostCheck::source`]. [`HostCheck::verdict`] reads the measurements from the
//!    object file, and compares them.
//!
//! Only offsets and sizes are compared, since an engine has its own types for vectors and matrices.

mod probes;
mod type_names;

use std::fmt::Write;

use indexmap::IndexSet;

use self::probes::{Measurement, Probe, Probes};
use super::c::is_reserved;
use super::identifiers::IdentifierScope;
use crate::layout::buffer::Buffer;
use crate::layout::files::{FileLayouts, all_buffers};
use crate::layout::inventory::BufferInventory;
use crate::layout::member::Member;
use crate::types::Shape;

/// A check that is waiting for the C++ compiler's measurements.
pub struct HostCheck<'f> {
    probes: Probes,
    pairs: Vec<Pair<'f>>,
    /// A line of the report for each buffer that has no struct in the header.
    unpaired: IndexSet<String>,
}

/// A buffer, and the C++ struct that should match it.
struct Pair<'f> {
    title: String,
    inventory: &'f BufferInventory,
    buffer: &'f Buffer,
    probe: Probe,
    members: Vec<ProbedMember<'f>>,
}

/// A member of a buffer, and the probes of its namesake in the C++ struct.
struct ProbedMember<'f> {
    member: Member<'f>,
    probe: Probe,
    /// The probe of `NAME_last`. `--emit c` splits that off an array or a matrix whose last
    /// register holds another member too.
    last_element: Option<Probe>,
    children: Vec<ProbedMember<'f>>,
}

impl<'f> HostCheck<'f> {
    /// Plans the check of every buffer of the files that holds a struct. `header` is preprocessed.
    pub fn new(files: &'f [FileLayouts], header: &str) -> HostCheck<'f> {
        let host_types = type_names::find(header);
        let mut check = HostCheck {
            probes: Probes::default(),
            pairs: Vec::new(),
            unpaired: IndexSet::new(),
        };
        for (inventory, buffer) in all_buffers(files) {
            if !inventory.holds_struct(buffer) {
                continue;
            }
            // `--emit c` gives a second layout of one struct the longer name.
            let name = host_name(&inventory.types.name(buffer.element));
            let longer_name = host_name(&format!("{name}_in_{}", buffer.label()));
            let host_type = host_types.get(&*longer_name).or(host_types.get(&*name));
            let Some(host_type) = host_type else {
                let title = &buffer.title;
                let line = format!("not compared: {title}, since the header has no `{name}`\n");
                check.unpaired.insert(line);
                continue;
            };

            let probe = check.probes.of_struct(host_type);
            let host_type = host_type.trim_start_matches("::");
            check.pairs.push(Pair {
                title: format!("{} and `{host_type}`", inventory.heading(buffer)),
                inventory,
                buffer,
                probe,
                members: probe_members(&inventory.contents(buffer), probe, &mut check.probes),
            });
        }
        check
    }

    /// The C++ source that measures the structs. It must be compiled after the header.
    pub fn source(&self) -> String {
        self.probes.source()
    }

    /// Returns the report, and whether something was compared and all of it matches. Returns `None`
    /// if `object`, the compiled [`Self::source`], does not show the measurements.
    pub fn verdict(&self, object: &[u8]) -> Option<(String, bool)> {
        let measurements = self.probes.read(object)?;

        // The sets drop what several files have in common.
        let mut matching = IndexSet::new();
        let mut differing = IndexSet::new();
        let mut skipped = self.unpaired.clone();
        for pair in &self.pairs {
            let mut comparison = Comparison::new(&measurements);
            comparison.compare_members(&pair.members, 0);
            comparison.compare_total_size(pair);

            let title = &pair.title;
            for member in &comparison.skipped {
                skipped.insert(format!("not compared: {member}, in {title}\n"));
            }
            if !comparison.differences.is_empty() {
                differing.insert(format!("{title}\n{}\n", comparison.differences));
            } else if comparison.has_compared_a_member {
                matching.insert(format!("same bytes: {title}\n"));
            }
        }

        let count = matching.len() + differing.len();
        let buffers = if count == 1 { "buffer" } else { "buffers" };
        let summary = match differing.len() {
            0 if count == 0 => "The header and the shader share no struct to compare.".into(),
            0 => format!("The header matches {count} {buffers}."),
            wrong => format!("The header differs from {wrong} of {count} {buffers}."),
        };
        let has_passed = count > 0 && differing.is_empty();

        let mut text: String = matching.into_iter().chain(skipped).collect();
        if !text.is_empty() {
            text.push('\n');
        }
        text.extend(differing);
        Some((format!("{text}{summary}\n"), has_passed))
    }
}

/// The identifier that C++ would have for a name of the shader, as `--emit c` writes it.
fn host_name(name: &str) -> String {
    IdentifierScope::new(is_reserved).claim(name)
}

/// Adds probes for the members of `parent`, at every depth. `owner` is the probe of `parent`.
fn probe_members<'f>(
    parent: &Member<'f>,
    owner: Probe,
    probes: &mut Probes,
) -> Vec<ProbedMember<'f>> {
    let mut members = Vec::new();
    for member in parent.children_by_offset() {
        // C++ finds the members of a base in the derived struct.
        if member.placement.as_ref().is_some_and(|at| at.field.is_base) {
            members.extend(probe_members(&member, owner, probes));
            continue;
        }
        let probe = probes.of_member(owner, &host_name(&member.name));
        let mut last_element = None;
        if member.is_array() || member.has_majorness() {
            let name = host_name(&format!("{}_last", member.name));
            last_element = Some(probes.of_member(owner, &name));
        }
        members.push(ProbedMember {
            children: probe_members(&member, probe, probes),
            member,
            probe,
            last_element,
        });
    }
    members
}

/// The comparison of one [`Pair`].
struct Comparison<'m> {
    measurements: &'m [Measurement],
    /// A line for each difference.
    differences: String,
    /// Each member that could not be compared, with the reason.
    skipped: Vec<String>,
    has_compared_a_member: bool,
}

impl<'m> Comparison<'m> {
    fn new(measurements: &'m [Measurement]) -> Comparison<'m> {
        Comparison {
            measurements,
            differences: String::new(),
            skipped: Vec::new(),
            has_compared_a_member: false,
        }
    }

    /// Compares the members of a struct that starts at `base` on the host.
    fn compare_members(&mut self, members: &[ProbedMember], base: u64) {
        for probed in members {
            let member = &probed.member;
            let path = &member.path;
            let host = self.measurements[probed.probe];
            if member.bits.is_some() {
                self.skipped.push(format!("the bit-field `{path}`"));
                continue;
            }
            if host.size == 0 {
                self.skipped.push(format!("`{path}`, which the host lacks"));
                continue;
            }
            self.has_compared_a_member = true;

            let offset = base + host.offset;
            let mut on_host = format!("offset {offset}");
            let mut in_shader = format!("offset {}", member.offset);
            let last_element = probed.last_element.map(|probe| self.measurements[probe]);
            let is_split = last_element.is_some_and(|last| {
                last.size > 0 && last.offset == host.offset + host.size && host.size < member.size()
            });
            if is_split {
                self.skipped
                    .push(format!("the size of `{path}`, which the host splits"));
            } else if !self.has_right_size(probed) {
                _ = write!(on_host, ", size {}", host.size);
                _ = write!(in_shader, ", size {}", member.size());
                if member.is_array() || member.matrix_stride().is_some() {
                    _ = write!(in_shader, ", stride {}", member.stride());
                }
            }
            if on_host != in_shader {
                let line = format!("`{path}` differs. host: {on_host}; shader: {in_shader}");
                _ = writeln!(self.differences, "  {line}");
            }
            self.compare_members(&probed.children, offset);
        }
    }

    /// Whether the host's member covers the bytes of the shader's, with or without the padding that
    /// would round off its last element.
    fn has_right_size(&self, probed: &ProbedMember) -> bool {
        let member = &probed.member;
        let host = self.measurements[probed.probe];
        let size = member.size();

        let dimensions = member.dimensions();
        let padded_size = match (member.numeric_type(), dimensions.last()) {
            // A struct's size matters only as the stride of an array.
            (None, None) => return true,
            (None, Some(innermost)) if size > innermost.stride => {
                return host.element_size == innermost.stride
                    && host.size == size.next_multiple_of(innermost.stride);
            }
            (None, Some(_)) => return true,
            (_, Some(_)) => size.next_multiple_of(member.stride()),
            (Some((_, Shape::Matrix(..))), None) => {
                size.next_multiple_of(member.matrix_stride().unwrap_or(size))
            }
            // A SIMD type holds three components in the room of four.
            (Some((_, Shape::Vector(3))), None) => size / 3 * 4,
            (Some(_), None) => size,
        };
        (size..=padded_size).contains(&host.size)
    }

    /// An element of a structured buffer must have exactly its stride. Any other struct must only
    /// reach the end of the last member.
    fn compare_total_size(&mut self, pair: &Pair) {
        let host_size = self.measurements[pair.probe].size;
        let size = pair.inventory.size(pair.buffer);
        let is_right = if pair.buffer.is_structured() {
            host_size == size
        } else {
            let end = |probed: &ProbedMember| probed.member.offset + probed.member.size();
            pair.members.iter().all(|probed| end(probed) <= host_size)
        };
        if !is_right {
            let line = format!("the size differs. host: {host_size}; shader: {size}");
            _ = writeln!(self.differences, "  {line}");
        }
    }
}
