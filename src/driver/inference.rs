//! Compiles a request that may leave the entry point, the stage and the shader model to be found from the shader.

use std::path::Path;

use super::{Goal, Outcome, Report, Request, Session, Severity};
use crate::base::files::FileSystem;
use crate::base::{Code, Diagnostic, Result};
use crate::sema::entry::{self as entries, Choice};
use crate::target::{Profile, ProfileKind, ShaderModel, Target};

/// `None` is the default, Vulkan 1.0.
const ENVIRONMENTS: [Option<&str>; 4] = [
    None,
    Some("vulkan1.1"),
    Some("vulkan1.2"),
    Some("vulkan1.3"),
];

impl Request {
    /// What is inferred is added to the request, as if its flags had been given. Only wrong flags give `Err`.
    pub fn compile(
        &mut self,
        session: &mut Session,
        path: &Path,
        goal: Goal,
        files: &dyn FileSystem,
    ) -> Result<Outcome> {
        let needs_entry = !matches!(goal, Goal::Preprocessed | Goal::Tokens | Goal::Ast);
        if self.has("-T") || !needs_entry {
            let outcome = session.compile(path, &self.job(goal)?, files);
            let may_look =
                self.infers_entry && !self.has("-E") && self.options.profile.stage().is_some();
            if !(may_look && has_error(&outcome, Code::EntryPoint)) {
                return Ok(outcome);
            }
        }
        let mut inventory = self.job(Goal::Entries)?;
        // They come with shader model 6.7, which the shader may not be written for.
        inventory.options.payload_qualifiers.get_or_insert(false);
        *session = Session::default();
        let outcome = session.compile(path, &inventory, files);
        if outcome.product.is_none() {
            return Ok(outcome);
        }
        let named = self.has("-E").then_some(self.options.entry.as_str());
        let Choice { entry, kind } =
            match entries::choose(&session.candidates, named, self.options.profile.stage()) {
                Ok(choice) => choice,
                Err(fault) => return Ok(session.fail(outcome, *fault)),
            };
        entry.map_or(Ok(()), |entry| self.set("-E", &[&entry]))?;
        let mut best: Option<Outcome> = None;
        for attempt in self.attempts(kind)? {
            *session = Session::default();
            let outcome = session.compile(path, &attempt.job(goal)?, files);
            if outcome.product.is_some() || has_error(&outcome, Code::LimitExceeded) {
                *self = attempt;
                return Ok(outcome);
            }
            // The errors that a newer profile does not cure are the shader's own.
            best = best
                .filter(|best| errors(best).count() < errors(&outcome).count())
                .or(Some(outcome));
        }
        Ok(best.expect("every kind has a profile"))
    }

    /// The requests to try in turn, from the one that most machines can run.
    fn attempts(&self, kind: ProfileKind) -> Result<Vec<Request>> {
        if self.has("-T") {
            return Ok(vec![self.clone()]);
        }
        let oldest = match kind {
            // Older libraries are for DXC's offline linker only.
            ProfileKind::Library => 3,
            _ if self.options.native_16bit || self.has("-denorm") => 2,
            _ => 0,
        };
        let profiles = Profile::all()
            .filter(|profile| profile.kind == kind && profile.model >= ShaderModel(oldest));
        let mut profiles: Vec<String> = profiles.map(|profile| profile.to_string()).collect();
        let mut environments = &[None][..];
        if self.options.target == Target::Spirv {
            // Here a shader model only allows and forbids, so those between the ends have nothing to offer.
            profiles.drain(1..profiles.len() - 1);
            if !self.has("-fspv-target-env") {
                environments = &ENVIRONMENTS;
            }
        }
        let attempt = |profile: &str, environment: Option<&str>| {
            let mut request = self.clone();
            request.set("-T", &[profile])?;
            environment
                .map_or(Ok(()), |name| request.set("-fspv-target-env", &[name]))
                .map(|()| request)
        };
        profiles
            .iter()
            .flat_map(|profile| environments.iter().map(move |&name| attempt(profile, name)))
            .collect()
    }
}

impl Session {
    /// `outcome` with one more error, which is about the sources of this session.
    fn fail(&self, mut outcome: Outcome, fault: Diagnostic) -> Outcome {
        outcome
            .reports
            .push(Report::new(Severity::Error, fault, &self.sources));
        Outcome {
            product: None,
            ..outcome
        }
    }
}

fn errors(outcome: &Outcome) -> impl Iterator<Item = &Report> {
    outcome
        .reports
        .iter()
        .filter(|report| report.severity == Severity::Error)
}

fn has_error(outcome: &Outcome, code: Code) -> bool {
    errors(outcome).any(|report| report.code == Some(code.to_string()))
}
