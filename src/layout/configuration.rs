//! The configurations under which `hlslc layout` can lay out a shader's buffers.
//!
//! A configuration is a rule set (a target and its packing rules) and a default matrix majorness.
//! It is written as `dx`, `row` or `vk+row`. `--compare` and `--check` take a list of them, and the
//! other reports take their one configuration from the compiler's flags.

use std::fmt;

use crate::base::{Code, Diagnostic, Result, Span};
use crate::target::{Majorness, Options, Target, VulkanLayout};

/// A target together with the packing rules to use on it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RuleSet {
    /// The name on the command line and in reports.
    pub name: &'static str,
    pub target: Target,
    pub layout: VulkanLayout,
}

#[rustfmt::skip]
impl RuleSet {
    const DX: Self =     Self::new("dx",     Target::Dxil,  VulkanLayout::Direct3D);
    const VK: Self =     Self::new("vk",     Target::Spirv, VulkanLayout::Relaxed);
    const GL: Self =     Self::new("gl",     Target::Spirv, VulkanLayout::OpenGl);
    const SCALAR: Self = Self::new("scalar", Target::Spirv, VulkanLayout::Scalar);
    const VKDX: Self =   Self::new("vkdx",   Target::Spirv, VulkanLayout::Direct3D);
}

impl RuleSet {
    const ALL: [Self; 5] = [Self::DX, Self::VK, Self::GL, Self::SCALAR, Self::VKDX];

    /// The rule sets that `--compare` shows when it is given no list. `vkdx` is left out, because
    /// it differs from `dx` only where `[[vk::...]]` attributes apply.
    const COMPARED_BY_DEFAULT: [Self; 4] = [Self::DX, Self::VK, Self::GL, Self::SCALAR];

    const fn new(name: &'static str, target: Target, layout: VulkanLayout) -> RuleSet {
        RuleSet {
            name,
            target,
            layout,
        }
    }

    fn named(name: &str) -> Option<RuleSet> {
        RuleSet::ALL.into_iter().find(|rules| rules.name == name)
    }

    /// The rule set that the flags ask for. A `-fvk-use-*-layout` flag implies `-spirv`.
    fn of(options: &Options) -> RuleSet {
        match options.spirv.layout {
            VulkanLayout::Relaxed if options.target == Target::Dxil => RuleSet::DX,
            VulkanLayout::Relaxed => RuleSet::VK,
            VulkanLayout::OpenGl => RuleSet::GL,
            VulkanLayout::Scalar => RuleSet::SCALAR,
            VulkanLayout::Direct3D => RuleSet::VKDX,
        }
    }
}

const MAJORNESSES: [Majorness; 2] = [Majorness::Column, Majorness::Row];

/// The word for a majorness in the name of a configuration.
fn majorness_name(majorness: Majorness) -> &'static str {
    match majorness {
        Majorness::Column => "col",
        Majorness::Row => "row",
    }
}

fn majorness_named(name: &str) -> Option<Majorness> {
    MAJORNESSES
        .into_iter()
        .find(|&majorness| majorness_name(majorness) == name)
}

/// The settings that decide how a shader's buffers are laid out. It displays as its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Configuration {
    pub rules: RuleSet,
    /// The majorness of matrices that have no keyword or pragma, or `None` if nothing names one.
    pub majorness: Option<Majorness>,
}

impl Configuration {
    /// The configuration that a command line's flags ask for. The options cannot tell `-Zpc` from
    /// no flag, so both give a `majorness` of `None`.
    pub fn of(options: &Options) -> Configuration {
        let majorness = if options.majorness == Majorness::default() {
            None
        } else {
            Some(options.majorness)
        };
        Configuration {
            rules: RuleSet::of(options),
            majorness,
        }
    }

    /// Changes `options` so that a compile uses this configuration.
    pub fn apply(self, options: &mut Options) {
        options.target = self.rules.target;
        options.spirv.layout = self.rules.layout;
        options.majorness = self.majorness.unwrap_or_default();
    }

    /// This configuration's rule set under `-Zpc`, and then under `-Zpr`.
    pub fn with_each_majorness(self) -> [Configuration; 2] {
        MAJORNESSES.map(|majorness| Configuration {
            rules: self.rules,
            majorness: Some(majorness),
        })
    }

    /// Parses a list of at least two configurations, such as `dx,vk+row`. Whatever an item leaves
    /// out is taken from `self`. An empty list stands for the usual rule sets under each majorness.
    pub fn list(self, text: &str) -> Result<Vec<Configuration>> {
        let mut list = Vec::new();
        if text.is_empty() {
            for rules in RuleSet::COMPARED_BY_DEFAULT {
                list.extend(Configuration { rules, ..self }.with_each_majorness());
            }
            return Ok(list);
        }

        for item in text.split(',') {
            list.push(self.parse_item(item)?);
        }
        if list.len() < 2 {
            let message = format!("`{text}` is one configuration, and it takes two to compare");
            return Err(list_error(message));
        }
        Ok(list)
    }

    /// Parses one item of a list, such as `vk+row`. Whatever it leaves out is taken from `self`.
    fn parse_item(self, item: &str) -> Result<Configuration> {
        let mut rules = None;
        let mut majorness = None;
        for word in item.split('+').map(str::trim) {
            let is_repeated = if let Some(named) = RuleSet::named(word) {
                rules.replace(named).is_some()
            } else if let Some(named) = majorness_named(word) {
                majorness.replace(named).is_some()
            } else {
                let message = format!("there is no rule set or majorness `{word}`");
                return Err(list_error(message));
            };
            if is_repeated {
                let message = format!("`{item}` names two rule sets or two majornesses");
                return Err(list_error(message));
            }
        }
        Ok(Configuration {
            rules: rules.unwrap_or(self.rules),
            majorness: majorness.or(self.majorness),
        })
    }
}

/// The error for a malformed list of configurations, with help that shows the syntax.
fn list_error(message: String) -> Box<Diagnostic> {
    let names = RuleSet::ALL.map(|rules| rules.name).join("`, `");
    let help =
        format!("write a list such as `dx,vk+row`, of rule sets (`{names}`), `row` and `col`");
    Diagnostic::error(Code::CommandLine, Span::NONE, message)
        .help(help)
        .into()
}

impl fmt::Display for Configuration {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.rules.name)?;
        if let Some(majorness) = self.majorness {
            write!(f, "+{}", majorness_name(majorness))?;
        }
        Ok(())
    }
}
