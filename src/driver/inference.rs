//! Compiles a request that may leave the entry point, the stage and the shader model to be found from the shader.

use std::path::Path;

use super::entries::{self, Choice};
use super::{Goal, Outcome, Report, Request, Session, Severity};
use crate::base::files::FileSystem;
use crate::base::{Code, Diagnostic, Result};
use crate::target::{Profile, ProfileKind, ShaderModel, Target};

const ENVIRONMENTS: [&str; 4] = ["vulkan1.0", "vulkan1.1", "vulkan1.2", "vulkan1.3"];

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
            let may_look = self.infers_entry && !self.has("-E") && self.options.profile.stage().is_some();
            if !(may_look && has_error(&outcome, Code::EntryPoint)) {
                return Ok(outcome);
            }
        }
        let mut survey = self.job(Goal::Entries)?;
        // They come with shader model 6.7, which the shader may not be written for.
        survey.options.payload_qualifiers.get_or_insert(false);
        *session = Session::default();
        let outcome = session.compile(path, &survey, files);
        if outcome.product.is_none() {
            return Ok(outcome);
        }
        let named = self.has("-E").then_some(self.options.entry.as_str());
        let (entry, kind) = match entries::choose(&session.candidates, named, self.options.profile.stage()) {
            Ok(Choice { entry, kind }) => (entry, kind),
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
            best = best.filter(|best| errors(best).count() < errors(&outcome).count()).or(Some(outcome));
        }
        Ok(best.expect("every kind has a profile"))
    }

    /// The requests to try in turn, from the one that most machines can run.
    fn attempts(&self, kind: ProfileKind) -> Result<Vec<Request>> {
        let with = |request: &Request, flag, value: &str| {
            let mut request = request.clone();
            request.set(flag, &[value]).map(|()| request)
        };
        if self.has("-T") {
            return Ok(vec![self.clone()]);
        }
        if self.options.target == Target::Spirv {
            // SPIR-V has no shader models, so the newest takes nothing away.
            let mut request = with(self, "-T", &Profile { kind, model: ShaderModel::NEWEST }.to_string())?;
            request.options.payload_qualifiers.get_or_insert(false);
            return match self.has("-fspv-target-env") {
                true => Ok(vec![request]),
                false => ENVIRONMENTS.iter().map(|name| with(&request, "-fspv-target-env", name)).collect(),
            };
        }
        let oldest = match kind {
            // Older libraries are for DXC's offline linker only.
            ProfileKind::Library => 3,
            _ if self.options.native_16bit || self.has("-denorm") => 2,
            _ => 0,
        };
        let profiles = Profile::all().filter(|profile| profile.kind == kind && profile.model >= ShaderModel(oldest));
        profiles.map(|profile| with(self, "-T", &profile.to_string())).collect()
    }
}

impl Session {
    /// `outcome` with one more error, which is about the sources of this session.
    fn fail(&self, mut outcome: Outcome, fault: Diagnostic) -> Outcome {
        outcome.reports.push(Report::new(Severity::Error, fault, &self.sources));
        Outcome { product: None, ..outcome }
    }
}

fn errors(outcome: &Outcome) -> impl Iterator<Item = &Report> {
    outcome.reports.iter().filter(|report| report.severity == Severity::Error)
}

fn has_error(outcome: &Outcome, code: Code) -> bool {
    errors(outcome).any(|report| report.code == Some(code.to_string()))
}
