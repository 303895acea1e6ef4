//! Writes the signature of a function with the names of its parameters.

use std::ops::Range;

use super::{Description, parameter_names};
use crate::builtins::methods::{Action, Method, Role};
use crate::builtins::nodes;
use crate::builtins::routines::{self, Param, Receiver, Routine};
use crate::builtins::signature::Intrinsic;
use crate::ir::{Atomic, HitOp, Op};
use crate::types::{NodeObject, Resource, Types};

/// A signature such as `T lerp(T x, T y, T s)`.
#[derive(Clone, Debug)]
pub struct NamedSignature {
    pub text: String,
    /// The bytes of `text` that each parameter takes.
    pub ranges: Vec<Range<usize>>,
    /// The name of each parameter. It is empty for a parameter that has none.
    pub names: Vec<String>,
}

impl NamedSignature {
    /// Makes a signature from all that stands before its `(`, and from the whole text of each
    /// parameter.
    pub fn new(head: &str, parameters: &[String]) -> NamedSignature {
        let mut text = format!("{head}(");
        let mut ranges = Vec::new();
        for parameter in parameters {
            if !ranges.is_empty() {
                text.push_str(", ");
            }
            ranges.push(text.len()..text.len() + parameter.len());
            text.push_str(parameter);
        }
        text.push(')');
        NamedSignature {
            text,
            ranges,
            names: Vec::new(),
        }
    }

    /// Makes a signature from the type and the name of each parameter. Those after the first
    /// `required_count` are put in square brackets.
    pub fn with_names(
        head: &str,
        types: impl IntoIterator<Item = String>,
        names: Vec<String>,
        required_count: usize,
    ) -> NamedSignature {
        let mut parameters = Vec::new();
        for (index, mut parameter) in types.into_iter().enumerate() {
            // The irregular intrinsics spell some of their parameters in full.
            if let Some(name) = names.get(index)
                && !name.is_empty()
                && !parameter.split(' ').any(|word| word == name || word == "…")
            {
                parameter = format!("{parameter} {name}");
            }
            if index >= required_count {
                parameter = format!("[{parameter}]");
            }
            parameters.push(parameter);
        }
        NamedSignature {
            names,
            ..NamedSignature::new(head, &parameters)
        }
    }
}

impl Intrinsic {
    /// The signature in the patterns of the table, such as `bool<> isnan(T x)`.
    pub fn named_signature(&self) -> NamedSignature {
        let spelling = self.spelling();
        let (head, list) = spelling.split_once('(').expect("a signature has a `(`");
        let types = list.trim_end_matches(')').split_terminator(", ");
        let names = parameter_names(super::function(self.name));
        NamedSignature::with_names(head, types.map(String::from), names, usize::MAX)
    }
}

impl Routine {
    pub fn description(&self) -> Option<&'static Description> {
        match self.receiver {
            Receiver::None => super::function(self.name),
            _ => super::method(self.name),
        }
    }

    pub fn parameter_names(&self) -> Vec<String> {
        let mut names = parameter_names(self.description());
        // This is the one overload that lacks the first parameter, and not the last.
        if let routines::Action::Op(Op::Hit(HitOp::ReorderByHint)) = self.action {
            names.remove(0);
        }
        names
    }

    /// The signature, with `T` for a type that the call decides.
    pub fn named_signature(&self, types: &Types) -> NamedSignature {
        let spell = |param: &Param| match *param {
            Param::In(ty) => types.name(ty),
            Param::Out(ty) => format!("out {}", types.name(ty)),
            Param::Structure => "RaytracingAccelerationStructure".into(),
            Param::Ray => "RayDesc".into(),
            Param::Payload => "inout T".into(),
            Param::OutData => "out T".into(),
            Param::Query => "RayQuery".into(),
            Param::HitObject => "dx::HitObject".into(),
            _ => "T".into(),
        };
        let result = match nodes::allocated_records(self) {
            Some(records) => format!("{}<T>", records.name()),
            None => types.name(self.result),
        };
        let head = format!("{result} {}", self.name);
        let params = self.params.iter().map(spell);
        NamedSignature::with_names(&head, params, self.parameter_names(), usize::MAX)
    }
}

impl NodeObject {
    /// The signature of the method `Get`. `head` is all that stands before its `(`.
    pub fn signature_of_get(self, head: &str) -> NamedSignature {
        let index = self.has_indexed_records().then(|| "uint".into());
        NamedSignature::with_names(head, index, vec!["index".into()], 0)
    }
}

impl Method {
    /// The names of the parameters that the method has on `resource`.
    pub fn parameter_names(&self, resource: Resource) -> Vec<String> {
        let (roles, _) = self.roles(resource);
        let roles: Vec<Role> = roles.collect();
        let count_among =
            |roles: &[Role], role| roles.iter().filter(|&&other| other == role).count();

        let mut names = Vec::new();
        for (index, &role) in roles.iter().enumerate() {
            let earlier = count_among(&roles[..index], role);
            let compares = matches!(self.action, Action::Atomic(Atomic::CompareExchange, _));
            names.push(match role {
                Role::Value if compares && earlier == 0 => "compare".into(),
                // A gather may have an offset for each of its texels.
                Role::Offset if count_among(&roles, role) > 1 => format!("offset{}", earlier + 1),
                _ => role_name(role, resource, &roles).into(),
            });
        }
        names
    }
}

/// Returns the name of a parameter. `roles` are those of all the method's parameters.
fn role_name(role: Role, resource: Resource, roles: &[Role]) -> &'static str {
    let is_array = resource.addressing().is_some_and(|shape| shape.is_array());
    match role {
        Role::Sampler | Role::ComparisonSampler | Role::AnySampler => "sampler",
        Role::Texture => "texture",
        Role::Location | Role::Direction | Role::Texel => "location",
        Role::TexelAndLevel => "locationAndLevel",
        Role::Compare => "compare",
        Role::Bias => "bias",
        Role::Level | Role::MipLevel => "level",
        Role::Ddx => "ddx",
        Role::Ddy => "ddy",
        Role::Offset => "offset",
        Role::Clamp => "minLevel",
        Role::Sample => "sampleIndex",
        Role::Status => "status",
        Role::Address if resource.is_structured() => "index",
        Role::Address => "byteOffset",
        Role::Value => "value",
        Role::Original => "original",
        Role::Width => "width",
        // The last size of an array of textures is its number of layers.
        Role::Height if is_array && !roles.contains(&Role::Depth) => "layers",
        Role::Depth if is_array => "layers",
        Role::Height => "height",
        Role::Depth => "depth",
        Role::Levels => "levels",
        Role::Samples => "samples",
        Role::Count if resource.is_structured() => "count",
        Role::Count => "bytes",
        Role::Stride => "stride",
    }
}
