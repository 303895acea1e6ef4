//! Sums up the measurements for one target, and prints them as two Markdown tables: one that
//! compares the compilers, and one that divides hlslc's time among its phases.
//!
//! Times and ratios are averaged by the geometric mean, so that each shader counts the same however
//! large it is.

use measure::compiles::Target;

use crate::contenders::{Contender, HLSLC};
use crate::cost::Cost;

const BYTES_IN_MIB: f64 = 1024.0 * 1024.0;

/// The measurements for one target. A contender is named by its index in `contenders`.
pub struct Table<'a> {
    pub target: Target,
    contenders: &'a [Contender],
    /// One row for each compile that hlslc accepts, with a cost for each contender that did it.
    pub rows: Vec<Vec<Option<Cost>>>,
}

impl<'a> Table<'a> {
    pub fn new(target: Target, contenders: &'a [Contender]) -> Table<'a> {
        Table {
            target,
            contenders,
            rows: Vec::new(),
        }
    }

    /// Returns whether a contender did any compile.
    pub fn has_measured(&self, contender: usize) -> bool {
        self.rows.iter().any(|row| row[contender].is_some())
    }

    /// Returns each contender that did any compile, with its index.
    pub fn measured_contenders(&self) -> impl Iterator<Item = (usize, &Contender)> {
        let contenders = self.contenders.iter().enumerate();
        contenders.filter(|&(index, _)| self.has_measured(index))
    }

    /// Returns the mean of a contender's time divided by hlslc's.
    pub fn mean_time_ratio(&self, contender: usize) -> f64 {
        geometric_mean(&self.time_ratios(contender))
    }

    pub fn print(&self) {
        self.print_comparison();
        self.print_phases();
    }

    fn print_comparison(&self) {
        println!(
            "\n| {} | Compiles | Time, ms | Time over hlslc's | Peak memory, MiB \
             | hlslc's instructions over its |",
            self.target
        );
        println!("|---|---|---|---|---|---|");
        for (index, contender) in self.measured_contenders() {
            if contender.is_phase() {
                continue;
            }
            let name = contender.name;
            let count = self.costs(index).count();
            let time = self.mean_milliseconds(index);
            let time_ratio = mean_and_range(&self.time_ratios(index));
            let memory = self.median_peak_bytes(index) / BYTES_IN_MIB;
            let size_ratio = mean_and_range(&self.size_ratios(index));
            println!(
                "| {name} | {count} | {time:.2} | {time_ratio} | {memory:.1} | {size_ratio} |"
            );
        }
    }

    /// Each phase is timed by a run that stops after it. The phase's own time is what that run adds
    /// to the run before it.
    fn print_phases(&self) {
        let mut phases = Vec::new();
        for (index, contender) in self.measured_contenders() {
            if contender.is_phase() {
                phases.push((contender.name, index));
            }
        }
        phases.push(("Lowering, passes and writing", HLSLC));

        println!(
            "\n| hlslc's phase, for {} | Time, ms | Share |",
            self.target
        );
        println!("|---|---|---|");
        let whole_time = self.mean_milliseconds(HLSLC);
        let mut start = 0.0;
        for (name, index) in phases {
            let end = whole_time * self.mean_time_ratio(index);
            let time = end - start;
            let percentage = time / whole_time * 100.0;
            println!("| {name} | {time:.2} | {percentage:.0}% |");
            start = end;
        }
    }

    /// Returns a contender's cost for each compile that it did.
    fn costs(&self, contender: usize) -> impl Iterator<Item = Cost> {
        self.rows.iter().filter_map(move |row| row[contender])
    }

    fn mean_milliseconds(&self, contender: usize) -> f64 {
        let seconds: Vec<f64> = self.costs(contender).map(|cost| cost.seconds).collect();
        geometric_mean(&seconds) * 1000.0
    }

    fn median_peak_bytes(&self, contender: usize) -> f64 {
        let mut peaks: Vec<f64> = self.costs(contender).map(|cost| cost.peak_bytes).collect();
        peaks.sort_by(f64::total_cmp);
        peaks[peaks.len() / 2]
    }

    /// Returns a contender's time divided by hlslc's, for each compile that it did.
    fn time_ratios(&self, contender: usize) -> Vec<f64> {
        let mut ratios = Vec::new();
        for row in &self.rows {
            if let (Some(theirs), Some(ours)) = (row[contender], row[HLSLC]) {
                ratios.push(theirs.seconds / ours.seconds);
            }
        }
        ratios
    }

    /// Returns hlslc's number of instructions divided by a contender's, wherever both are known.
    fn size_ratios(&self, contender: usize) -> Vec<f64> {
        let mut ratios = Vec::new();
        for row in &self.rows {
            let theirs = row[contender].and_then(|cost| cost.instructions);
            let ours = row[HLSLC].and_then(|cost| cost.instructions);
            if let (Some(theirs), Some(ours)) = (theirs, ours) {
                ratios.push(ours / theirs);
            }
        }
        ratios
    }
}

fn geometric_mean(values: &[f64]) -> f64 {
    let sum_of_logarithms: f64 = values.iter().map(|value| value.ln()).sum();
    (sum_of_logarithms / values.len() as f64).exp()
}

/// Returns text such as `2.00 (1.00 to 4.00)`, or nothing if there are no ratios.
fn mean_and_range(ratios: &[f64]) -> String {
    if ratios.is_empty() {
        return String::new();
    }
    let mut sorted = ratios.to_vec();
    sorted.sort_by(f64::total_cmp);
    let least = sorted[0];
    let greatest = sorted[sorted.len() - 1];
    format!(
        "{:.2} ({least:.2} to {greatest:.2})",
        geometric_mean(ratios)
    )
}
