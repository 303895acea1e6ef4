//! A rule set and a majorness, by the names that `--compare` and `--check` take.

use std::fmt;

use crate::base::{Code, Diagnostic, Result, Span};
use crate::target::{Majorness, Options, Target, VulkanLayout};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RuleSet {
    pub name: &'static str,
    pub target: Target,
    pub layout: VulkanLayout,
}

/// A bare `--compare` leaves out the last, which differs from the first only where `[[vk::...]]` attributes apply.
const RULE_SETS: [RuleSet; 5] = [
    RuleSet {
        name: "dx",
        target: Target::Dxil,
        layout: VulkanLayout::Direct3D,
    },
    RuleSet {
        name: "vk",
        target: Target::Spirv,
        layout: VulkanLayout::Relaxed,
    },
    RuleSet {
        name: "gl",
        target: Target::Spirv,
        layout: VulkanLayout::OpenGl,
    },
    RuleSet {
        name: "scalar",
        target: Target::Spirv,
        layout: VulkanLayout::Scalar,
    },
    RuleSet {
        name: "vkdx",
        target: Target::Spirv,
        layout: VulkanLayout::Direct3D,
    },
];

const MAJORNESSES: [(&str, Majorness); 2] = [("col", Majorness::Column), ("row", Majorness::Row)];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Configuration {
    pub rules: RuleSet,
    /// `None` when no flag names one.
    pub majorness: Option<Majorness>,
}

impl Configuration {
    /// What a command line's flags ask for. A `-fvk-use-*-layout` flag implies `-spirv`.
    pub fn of(options: &Options) -> Configuration {
        let is_vulkan =
            options.target == Target::Spirv || options.spirv.layout != VulkanLayout::default();
        let vulkan = RULE_SETS[1..]
            .iter()
            .find(|rules| is_vulkan && rules.layout == options.spirv.layout);
        let majorness =
            Some(options.majorness).filter(|&majorness| majorness != Majorness::default());
        Configuration {
            rules: *vulkan.unwrap_or(&RULE_SETS[0]),
            majorness,
        }
    }

    pub fn apply(self, options: &mut Options) {
        (options.target, options.spirv.layout) = (self.rules.target, self.rules.layout);
        options.majorness = self.majorness.unwrap_or_default();
    }

    /// These rules under `-Zpc` and under `-Zpr`.
    pub fn with_each_majorness(self) -> [Configuration; 2] {
        MAJORNESSES.map(|(_, majorness)| Configuration {
            majorness: Some(majorness),
            ..self
        })
    }

    /// Reads a list such as `dx,vk+row`. What an item leaves out is as in `self`. An empty list means them all.
    pub fn list(self, text: &str) -> Result<Vec<Configuration>> {
        if text.is_empty() {
            let each = |&rules| Configuration { rules, ..self }.with_each_majorness();
            return Ok(RULE_SETS[..4].iter().flat_map(each).collect());
        }
        let list: Vec<_> = text
            .split(',')
            .map(|item| self.amended(item))
            .collect::<Result<_>>()?;
        if list.len() < 2 {
            return Err(refusal(format!(
                "`{text}` is one configuration, and it takes two to compare"
            ))
            .into());
        }
        Ok(list)
    }

    fn amended(self, item: &str) -> Result<Configuration> {
        let (mut rules, mut majorness) = (None, None);
        for word in item.split('+').map(str::trim) {
            let is_second = if let Some(&named) = RULE_SETS.iter().find(|rules| rules.name == word)
            {
                rules.replace(named).is_some()
            } else if let Some(&(_, named)) = MAJORNESSES.iter().find(|(name, _)| *name == word) {
                majorness.replace(named).is_some()
            } else {
                return Err(refusal(format!("there is no rule set or majorness `{word}`")).into());
            };
            if is_second {
                return Err(
                    refusal(format!("`{item}` names two rule sets or two majornesses")).into(),
                );
            }
        }
        Ok(Configuration {
            rules: rules.unwrap_or(self.rules),
            majorness: majorness.or(self.majorness),
        })
    }
}

fn refusal(message: String) -> Diagnostic {
    let names = RULE_SETS.map(|rules| rules.name).join("`, `");
    Diagnostic::error(Code::CommandLine, Span::NONE, message).help(format!(
        "write a list such as `dx,vk+row`, of rule sets (`{names}`), `row` and `col`"
    ))
}

impl fmt::Display for Configuration {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.rules.name)?;
        let named = MAJORNESSES
            .iter()
            .find(|&&(_, majorness)| Some(majorness) == self.majorness);
        named.map_or(Ok(()), |(name, _)| write!(f, "+{name}"))
    }
}
