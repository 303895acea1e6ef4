//! The words for each built-in function and method: the names of its parameters, and a sentence on
//! what it does. Errors and the editor show them.
//!
//! The tables that say what a call computes have only types. A [`NamedSignature`] joins the two:
//!
//! ```text
//! T lerp(T, T, T)   and   "x y s"   give   T lerp(T x, T y, T s)
//! ```

mod functions;
mod methods;
mod signatures;

pub use self::signatures::NamedSignature;

/// The words for all the overloads of one name.
#[derive(Clone, Copy, Debug)]
pub struct Description {
    pub name: &'static str,
    /// The names of the parameters, with spaces between them. A shorter overload has the first few.
    /// A method of a resource has none here, because its parameters are named for their roles.
    parameters: &'static str,
    /// What a call does, in Markdown.
    pub summary: &'static str,
}

const fn row(name: &'static str, parameters: &'static str, summary: &'static str) -> Description {
    Description {
        name,
        parameters,
        summary,
    }
}

/// Describes the intrinsic or the pipeline function with this name, which includes any namespace.
pub fn function(name: &str) -> Option<&'static Description> {
    functions::TABLE.iter().find(|row| row.name == name)
}

/// Describes the methods with this name, whichever built-in type has them.
pub fn method(name: &str) -> Option<&'static Description> {
    methods::TABLE.iter().find(|row| row.name == name)
}

/// Returns the names of the parameters in a description, if there is one.
fn parameter_names(description: Option<&Description>) -> Vec<String> {
    let Some(description) = description else {
        return Vec::new();
    };
    let names = description.parameters.split_whitespace();
    names.map(String::from).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::builtins::{intrinsics, methods as resource_methods, nodes, routines};
    use crate::types::{NodeObject, Types};

    /// Every row of every table, with its description and its signature if that needs no resource.
    fn rows() -> Vec<(
        &'static str,
        Option<&'static Description>,
        Option<NamedSignature>,
    )> {
        let mut rows = Vec::new();
        for row in intrinsics::TABLE {
            rows.push((row.name, function(row.name), Some(row.named_signature())));
        }
        let node_methods = NodeObject::all().flat_map(nodes::methods);
        let node_rows = node_methods.chain([&nodes::REMAINING_RECURSION]);
        for row in routines::TABLE.iter().chain(node_rows) {
            let signature = row.named_signature(&Types::default());
            rows.push((row.name, row.description(), Some(signature)));
        }
        for row in resource_methods::TABLE {
            rows.push((row.name, method(row.name), None));
        }
        rows
    }

    #[test]
    fn every_builtin_has_a_sentence_and_a_name_for_each_parameter() {
        let mut lacking = Vec::new();
        for (name, description, signature) in rows() {
            let has_sentence = description.is_some_and(|row| row.summary.ends_with('.'));
            let has_names = signature.is_none_or(|named| named.names.len() >= named.ranges.len());
            if !has_sentence || !has_names {
                lacking.push(name);
            }
        }
        assert!(lacking.is_empty(), "{lacking:?}");
    }

    #[test]
    fn every_description_is_of_a_builtin_and_stands_once() {
        let rows = rows();
        for description in functions::TABLE.iter().chain(methods::TABLE) {
            let mut found = rows.iter().filter_map(|(_, found, _)| *found);
            let is_used = found.any(|found| std::ptr::eq(found, description));
            assert!(is_used, "{}", description.name);
        }
    }
}
