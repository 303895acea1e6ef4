//! Turns the measurements into Markdown tables and a chart.

use crate::Cost;
use crate::contenders::{Contender, Role};

/// One target's measurements: for each compile that hlslc accepts, what each contender took.
pub struct Table<'a> {
    pub target: &'static str,
    pub contenders: &'a [Contender],
    pub rows: Vec<Vec<Option<Cost>>>,
}

fn geometric_mean(values: &[f64]) -> f64 {
    (values.iter().map(|value| value.ln()).sum::<f64>() / values.len() as f64).exp()
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

/// The mean, and then the least and the most.
fn spread(ratios: &[f64]) -> String {
    match (
        ratios.iter().copied().reduce(f64::min),
        ratios.iter().copied().reduce(f64::max),
    ) {
        (Some(least), Some(most)) => {
            format!("{:.2} ({least:.2} to {most:.2})", geometric_mean(ratios))
        }
        _ => String::new(),
    }
}

impl Table<'_> {
    /// What a figure is for each compile that a contender did, from its cost and hlslc's.
    fn column(&self, index: usize, figure: impl Fn(Cost, Cost) -> Option<f64>) -> Vec<f64> {
        self.rows
            .iter()
            .filter_map(|row| figure(row[index]?, row[0]?))
            .collect()
    }

    fn milliseconds(&self, index: usize) -> f64 {
        geometric_mean(&self.column(index, |cost, _| Some(cost.seconds * 1000.0)))
    }

    fn relative_times(&self, index: usize) -> Vec<f64> {
        self.column(index, |cost, ours| Some(cost.seconds / ours.seconds))
    }

    /// The contenders that did anything: either the phases or the others.
    fn measured(&self, phases: bool) -> impl Iterator<Item = (usize, &str)> {
        let is_wanted = move |&(index, contender): &(usize, &Contender)| {
            matches!(contender.role, Role::Phase(_)) == phases
                && self.rows.iter().any(|row| row[index].is_some())
        };
        self.contenders
            .iter()
            .enumerate()
            .filter(is_wanted)
            .map(|(index, contender)| (index, contender.name))
    }

    pub fn print(&self) {
        println!(
            "\n| {} | Compiles | Time, ms | Time over hlslc's | Peak memory, MiB | hlslc's instructions over its |",
            self.target
        );
        println!("|---|---|---|---|---|---|");
        for (index, name) in self.measured(false) {
            let times = self.relative_times(index);
            let memory =
                median(self.column(index, |cost, _| Some(cost.peak_bytes / f64::from(1 << 20))));
            let sizes = self.column(index, |cost, ours| {
                Some(ours.instructions? / cost.instructions?)
            });
            let (count, time) = (times.len(), self.milliseconds(index));
            println!(
                "| {name} | {count} | {time:.2} | {} | {memory:.1} | {} |",
                spread(&times),
                spread(&sizes)
            );
        }
        println!(
            "\n| hlslc's phase, for {} | Time, ms | Share |\n|---|---|---|",
            self.target
        );
        let (whole, mut before) = (self.milliseconds(0), 0.0);
        for (index, name) in self
            .measured(true)
            .chain([(0, "Lowering, passes and writing")])
        {
            let end = whole * geometric_mean(&self.relative_times(index));
            println!(
                "| {name} | {:.2} | {:.0}% |",
                end - before,
                (end - before) / whole * 100.0
            );
            before = end;
        }
    }
}

/// An SVG with a bar for each contender's time over hlslc's.
pub fn chart(tables: &[Table]) -> String {
    let bars = tables.iter().flat_map(|table| {
        table.measured(false).map(|(index, name)| {
            (
                table.target,
                name,
                geometric_mean(&table.relative_times(index)),
            )
        })
    });
    let bars: Vec<_> = bars.collect();
    let (longest, height) = (
        bars.iter().map(|bar| bar.2).fold(1.0, f64::max),
        24 * bars.len() + 30,
    );
    let mut svg = format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="640" height="{height}" font-family="sans-serif" font-size="13">"#
    );
    svg += "\n<rect width=\"100%\" height=\"100%\" fill=\"white\"/><text x=\"190\" y=\"16\">Time of a whole process, over hlslc's</text>\n";
    for (row, (target, name, ratio)) in bars.into_iter().enumerate() {
        let (y, width) = (24 * row + 28, ratio / longest * 390.0);
        let fill = if name == "hlslc" {
            "steelblue"
        } else {
            "silver"
        };
        svg += &format!(
            "<rect x=\"190\" y=\"{y}\" width=\"{width:.0}\" height=\"18\" fill=\"{fill}\"/>"
        );
        svg += &format!(
            "<text x=\"184\" y=\"{}\" text-anchor=\"end\">{name}, {target}</text>",
            y + 14
        );
        svg += &format!(
            "<text x=\"{:.0}\" y=\"{}\">{ratio:.1}</text>\n",
            196.0 + width,
            y + 14
        );
    }
    svg + "</svg>\n"
}
