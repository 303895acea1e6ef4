//! Draws ratios of times as an SVG chart of horizontal bars.

// The chart's dimensions, in pixels.
const CHART_WIDTH: usize = 640;
const TITLE_BASELINE: usize = 16;
const FIRST_BAR_TOP: usize = 28;
const BOTTOM_MARGIN: usize = 2;
const ROW_HEIGHT: usize = 24;
const BAR_HEIGHT: usize = 18;
/// The distance from the top of a bar to the baseline of the text beside it.
const TEXT_BASELINE: usize = 14;
/// The labels stand to the left of this, and the bars and the title start here.
const BARS_LEFT: f64 = 190.0;
const LONGEST_BAR_WIDTH: f64 = 390.0;
const TEXT_GAP: f64 = 6.0;

/// One row of the chart.
pub struct Bar {
    pub label: String,
    /// A compiler's time divided by hlslc's.
    pub time_ratio: f64,
    pub is_highlighted: bool,
}

/// Returns the text of the SVG file.
pub fn draw(title: &str, bars: &[Bar]) -> String {
    let mut greatest_ratio: f64 = 1.0;
    for bar in bars {
        greatest_ratio = greatest_ratio.max(bar.time_ratio);
    }

    let height = FIRST_BAR_TOP + ROW_HEIGHT * bars.len() + BOTTOM_MARGIN;
    let mut svg = format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{CHART_WIDTH}\" height=\"{height}\" \
         font-family=\"sans-serif\" font-size=\"13\">\n"
    );
    svg += r#"<rect width="100%" height="100%" fill="white"/>"#;
    svg += &format!(r#"<text x="{BARS_LEFT}" y="{TITLE_BASELINE}">{title}</text>"#);
    svg += "\n";

    for (row, bar) in bars.iter().enumerate() {
        let top = FIRST_BAR_TOP + ROW_HEIGHT * row;
        let width = bar.time_ratio / greatest_ratio * LONGEST_BAR_WIDTH;
        svg += &draw_bar(bar, top, width);
        svg += "\n";
    }
    svg + "</svg>\n"
}

/// Draws a bar, with its label on its left and its ratio on its right.
fn draw_bar(bar: &Bar, top: usize, width: f64) -> String {
    let label = &bar.label;
    let ratio = bar.time_ratio;
    let fill = if bar.is_highlighted {
        "steelblue"
    } else {
        "silver"
    };
    let baseline = top + TEXT_BASELINE;
    let label_end = BARS_LEFT - TEXT_GAP;
    let ratio_start = BARS_LEFT + TEXT_GAP + width;

    let size = format!(r#"width="{width:.0}" height="{BAR_HEIGHT}""#);
    let mut svg = format!(r#"<rect x="{BARS_LEFT}" y="{top}" {size} fill="{fill}"/>"#);
    svg += &format!(r#"<text x="{label_end}" y="{baseline}" text-anchor="end">{label}</text>"#);
    svg += &format!(r#"<text x="{ratio_start:.0}" y="{baseline}">{ratio:.1}</text>"#);
    svg
}
