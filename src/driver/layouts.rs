//! Reads a file for its buffers, which is where every layout report starts.

use std::path::Path;

use super::reports::text::printable;
use super::stages::Checked;
use super::{Caches, Job, Outcome, Report, Request};
use crate::base::files::FileSystem;
use crate::layout::{BufferInventory, Configuration};

impl Request {
    /// The packing rules and the majorness that the flags ask for.
    pub fn layout_configuration(&self) -> Configuration {
        let mut configuration = Configuration::of(&self.options);
        if self.has("-Zpc") {
            // The default majorness is named in a report only if a flag names it.
            configuration
                .majorness
                .get_or_insert(self.options.majorness);
        }
        configuration
    }
}

/// Lists the buffers of a file under `configuration`, which overrides the job's own. Most errors do
/// not stop that, and those that may explain a missing buffer are returned with the list.
pub fn take_inventory(
    path: &Path,
    job: &Job,
    configuration: Configuration,
    files: &dyn FileSystem,
    caches: &Caches,
) -> Outcome<(BufferInventory, Vec<Report>)> {
    let mut job = job.clone();
    configuration.apply(&mut job.options);

    let checked = Checked::from_file(path, &job.options, files, caches);
    checked.read_declarations(&job, |checked, program, errors| {
        let sources = checked.sources();
        let mut inventory = BufferInventory::new(program, checked.symbols(), sources, &job.options);
        // The options cannot tell `col` from no majorness at all, and a report names the one that
        // was asked for.
        inventory.configuration = configuration;
        inventory.file_name = printable(&path.display().to_string());

        let Some(errors) = errors else {
            return (inventory, Vec::new());
        };
        if let Some(point) = sources.point(sources.site(errors.first).start) {
            inventory.first_error = Some(printable(&format!("{}:{}", point.name, point.line)));
        }
        (inventory, errors.reports)
    })
}
