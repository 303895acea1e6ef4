//! Names and layouts of DXIL's buffers, from the comments in DXC's listing. dxil-spirv's translation has lost them.

use std::collections::HashMap;

use measure::job::fixed_binding;

use crate::interface::{Interface, Kind, Layout, Shape};

pub fn restore(interface: &mut Interface, listing: &str) {
    let mut layouts: HashMap<&str, Vec<Kind>> = HashMap::new();
    let (mut current, mut words) = ("", Vec::new());
    for line in listing.lines().filter_map(|line| line.strip_prefix(';')) {
        let tokens: Vec<&str> = line.split_whitespace().collect();
        match tokens[..] {
            ["cbuffer", name] | ["Resource", "bind", "info", "for", name] => {
                (current, words) = (name, Vec::new())
            }
            // Each member's kind lasts until the next member.
            [ref member @ .., ";", "Offset:", offset] if member[0] != "}" => {
                words.resize(
                    offset.parse::<usize>().unwrap_or(0) / 4,
                    words.last().copied().unwrap_or(Kind::Float),
                );
                words.push(kind(member));
            }
            [ref member @ .., ";", "Offset:", _, "Size:", size] => {
                words.resize(
                    size.parse::<usize>().unwrap_or(0).div_ceil(4),
                    words.last().copied().unwrap_or(kind(member)),
                );
                layouts.insert(current, std::mem::take(&mut words));
            }
            // A row of the table of resources.
            [name, _, _, _, _, register, _] => {
                let Some(binding) =
                    binding(register).and_then(|number| interface.bindings.get_mut(&(0, number)))
                else {
                    continue;
                };
                binding.name = name.into();
                match (&mut binding.shape, layouts.remove(name)) {
                    (Shape::Constants(layout), Some(head)) => {
                        *layout = Layout {
                            head,
                            element: Vec::new(),
                        }
                    }
                    (Shape::Storage(layout), Some(element)) => {
                        *layout = Layout {
                            head: Vec::new(),
                            element,
                        }
                    }
                    _ => {}
                }
            }
            _ => {}
        }
    }
}

fn kind(declaration: &[&str]) -> Kind {
    let has = |prefixes: &[&str]| {
        declaration
            .iter()
            .rev()
            .nth(1)
            .is_some_and(|word| prefixes.iter().any(|prefix| word.starts_with(prefix)))
    };
    match () {
        () if has(&["float", "min16float", "double"]) => Kind::Float,
        () if has(&["half"]) => Kind::Halves,
        () => Kind::Unsigned,
    }
}

/// From `cb2` or `t0,space1`.
fn binding(register: &str) -> Option<u32> {
    let (register, space) = register
        .trim_start_matches('c')
        .split_once(",space")
        .unwrap_or((register.trim_start_matches('c'), "0"));
    let class = register
        .chars()
        .next()
        .filter(|class| "btus".contains(*class))?;
    Some(fixed_binding(
        class,
        space.parse().ok()?,
        register[1..].parse().ok()?,
    ))
}
