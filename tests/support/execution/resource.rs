//! Parses the directives of an execution test that declare resources.
//!
//! ```text
//! //@ t0 = int 7 -7                    a structured or byte-address buffer
//! //@ u1 texture uint 4x2 => 0*8       a writable texture
//! //@ s0 linear less                   a comparison sampler
//! //@ t2 scene                         an acceleration structure, whose instances follow
//! ```

use std::fmt;

use serde_json::{Value as Json, json};

use super::values::{Contents, parse_extents, parse_number, to_hex};

/// The texel formats. The columns are the name of the element type, the `VkFormat` with one
/// channel, the step from one `VkFormat` to that with another channel, and an element's bytes.
const FORMATS: [(&str, i32, i32, u32); 9] = [
    ("uint16", 74, 7, 2),
    ("int16", 75, 7, 2),
    ("half", 76, 7, 2),
    ("uint64", 110, 3, 8),
    ("int64", 111, 3, 8),
    ("uint", 98, 3, 4),
    ("int", 99, 3, 4),
    ("float", 100, 3, 4),
    ("depth", 126, 0, 4),
];

/// The transform of an instance whose directive gives none: three rows of the identity matrix.
#[rustfmt::skip]
const IDENTITY_TRANSFORM: [f32; 12] = [
    1.0, 0.0, 0.0, 0.0,
    0.0, 1.0, 0.0, 0.0,
    0.0, 0.0, 1.0, 0.0,
];

/// A resource that the runner binds.
pub struct Resource {
    pub register: Register,
    pub kind: ResourceKind,
    pub contents: Contents,
    /// The hidden counter of a structured buffer, if it has one.
    pub counter: Option<Contents>,
    /// The instances of an acceleration structure, in the form that the runner reads.
    pub instances: Vec<Json>,
}

/// A register in space 0. It displays as HLSL spells it, such as `t3`.
#[derive(Clone, Copy)]
pub struct Register {
    pub class: RegisterClass,
    pub number: u32,
}

/// One of Direct3D's four classes of register.
#[derive(Clone, Copy, PartialEq)]
pub enum RegisterClass {
    Cbv,
    Srv,
    Uav,
    Sampler,
}

/// What kind of descriptor a resource needs.
#[derive(Clone, Copy)]
pub enum ResourceKind {
    /// A constant, structured or byte-address buffer.
    Buffer,
    TypedBuffer(TexelFormat),
    Texture(Texture),
    Sampler(Sampler),
    /// A texture and a sampler in one descriptor.
    Combined(Texture, Sampler),
    /// An acceleration structure.
    Scene,
}

/// The format of a texture or of a typed buffer.
#[derive(Clone, Copy)]
pub struct TexelFormat {
    pub vk_format: i32,
    /// The size of one texel in bytes.
    pub size: u32,
}

/// A two-dimensional texture.
#[derive(Clone, Copy)]
pub struct Texture {
    pub format: TexelFormat,
    pub width: u32,
    pub height: u32,
    pub mip_levels: u32,
}

/// A sampler that clamps its coordinates.
#[derive(Clone, Copy)]
pub struct Sampler {
    /// Whether it filters linearly, instead of taking the nearest texel.
    pub is_linear: bool,
    /// Whether it is a comparison sampler, which compares by "less than".
    pub compares: bool,
}

impl RegisterClass {
    pub const ALL: [RegisterClass; 4] = [Self::Cbv, Self::Srv, Self::Uav, Self::Sampler];

    pub fn letter(self) -> char {
        match self {
            Self::Cbv => 'b',
            Self::Srv => 't',
            Self::Uav => 'u',
            Self::Sampler => 's',
        }
    }

    /// Returns what is added to a register's number to make its Vulkan binding. The bindings below
    /// 100 are left free for the counters of buffers.
    pub fn binding_shift(self) -> u32 {
        match self {
            Self::Cbv => 100,
            Self::Srv => 200,
            Self::Uav => 300,
            Self::Sampler => 400,
        }
    }
}

impl Register {
    fn parse(word: &str) -> Option<Register> {
        let class = RegisterClass::ALL
            .into_iter()
            .find(|class| word.starts_with(class.letter()))?;
        let number = word[1..].parse().ok()?;
        Some(Register { class, number })
    }
}

impl fmt::Display for Register {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}{}", self.class.letter(), self.number)
    }
}

impl Resource {
    /// Reads a directive that starts with a register. Returns `None` for any other directive.
    pub fn parse(words: &[&str], contents: &Contents) -> Result<Option<Resource>, String> {
        let Some(register) = words.first().and_then(|word| Register::parse(word)) else {
            return Ok(None);
        };
        let kind = match words[1..] {
            [] if register.class != RegisterClass::Sampler => ResourceKind::Buffer,
            ["scene"] => ResourceKind::Scene,
            ["buffer", format] => ResourceKind::TypedBuffer(parse_format(format)?),
            ["texture", format, size] => ResourceKind::Texture(parse_texture(format, size)?),
            ["texture", format, size, ref sampler @ ..] => {
                ResourceKind::Combined(parse_texture(format, size)?, parse_sampler(sampler)?)
            }
            ref sampler => ResourceKind::Sampler(parse_sampler(sampler)?),
        };
        Ok(Some(Resource {
            register,
            kind,
            contents: contents.clone(),
            counter: None,
            instances: Vec::new(),
        }))
    }

    /// Adds the geometry of a `triangles` or `boxes` directive to this scene's last instance.
    pub fn add_geometry(&mut self, words: &[&str], contents: &Contents) -> Result<(), String> {
        let instance = self
            .instances
            .last_mut()
            .ok_or("a geometry follows its instance")?;
        let geometries = instance["geometries"]
            .as_array_mut()
            .expect("an instance has a list of geometries");
        geometries.push(json!({
            "is_procedural": words.contains(&"boxes"),
            "is_opaque": words.contains(&"opaque"),
            "data": contents.initial_hex(),
        }));
        Ok(())
    }
}

/// Reads an `instance` directive into the form that the runner reads. `settings` are pairs of
/// words such as `mask 3`.
pub fn parse_instance(settings: &[&str], transform: &Contents) -> Result<Json, String> {
    let transform = if transform.initial.is_empty() {
        to_hex(IDENTITY_TRANSFORM.map(f32::to_le_bytes).as_flattened())
    } else {
        transform.initial_hex()
    };
    let mut instance = json!({
        "transform": transform,
        "id": 0,
        "mask": 255,
        "hit_group": 0,
        "flags": 0,
        "geometries": [],
    });

    for pair in settings.chunks(2) {
        let [name @ ("id" | "mask" | "hit_group" | "flags"), value] = *pair else {
            return Err(format!(
                "`{}` is not a setting of an instance",
                pair.join(" ")
            ));
        };
        instance[name] = json!(parse_number(value)?);
    }
    Ok(instance)
}

/// Reads a format such as `float` or `uint4`.
fn parse_format(word: &str) -> Result<TexelFormat, String> {
    for (element, one_channel_format, step, element_size) in FORMATS {
        let channels: u8 = match word.strip_prefix(element) {
            Some("") => 1,
            Some("2") => 2,
            Some("3") => 3,
            Some("4") => 4,
            _ => continue,
        };
        return Ok(TexelFormat {
            vk_format: one_channel_format + step * i32::from(channels - 1),
            size: element_size * u32::from(channels),
        });
    }
    Err(format!("`{word}` is not a format"))
}

fn parse_texture(format: &str, size: &str) -> Result<Texture, String> {
    let [width, height, mip_levels] = parse_extents(size)?;
    Ok(Texture {
        format: parse_format(format)?,
        width,
        height,
        mip_levels,
    })
}

fn parse_sampler(words: &[&str]) -> Result<Sampler, String> {
    match words {
        ["point" | "linear"] | ["point" | "linear", "less"] => Ok(Sampler {
            is_linear: words.contains(&"linear"),
            compares: words.contains(&"less"),
        }),
        _ => Err(format!("`{}` is not a kind of resource", words.join(" "))),
    }
}
