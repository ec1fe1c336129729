//! Markdown tables, aligned so that they also read well in a terminal.

pub struct Table {
    rows: Vec<Vec<String>>,
}

/// What a figure should be.
#[derive(Clone, Copy)]
pub enum Target {
    AtLeast(f64),
    AtMost(f64),
    None,
}

impl Table {
    pub fn new(headings: impl IntoIterator<Item = impl ToString>) -> Self {
        Self { rows: vec![headings.into_iter().map(|heading| heading.to_string()).collect()] }
    }

    /// A table for [`figure`](Self::figure).
    pub fn of_figures() -> Self {
        Self::new(["Figure", "Measured", "Target", "Met"])
    }

    pub fn row(&mut self, cells: impl IntoIterator<Item = String>) {
        self.rows.push(cells.into_iter().collect());
    }

    pub fn figure(&mut self, name: &str, value: f64, unit: &str, target: Target) {
        let verdict = |is_met| if is_met { "yes" } else { "**no**" };
        let (target, verdict) = match target {
            Target::AtLeast(least) => (format!("at least {least}{unit}"), verdict(value >= least)),
            Target::AtMost(most) => (format!("at most {most}{unit}"), verdict(value <= most)),
            Target::None => (String::new(), ""),
        };
        self.row([name.into(), number(value) + unit, target, verdict.into()]);
    }

    /// Prints it, if it has any rows.
    pub fn print(&self, caption: &str) {
        let [headings, rows @ ..] = &self.rows[..] else { return };
        if rows.is_empty() {
            return;
        }
        let width =
            |column: usize| self.rows.iter().map(|row| row[column].chars().count()).fold(3, usize::max);
        let widths: Vec<usize> = (0..headings.len()).map(width).collect();
        let rule: Vec<String> = widths.iter().map(|&width| "-".repeat(width)).collect();
        if !caption.is_empty() {
            println!("{caption}\n");
        }
        for row in [headings, &rule].into_iter().chain(rows) {
            let cells: Vec<String> =
                row.iter().zip(&widths).map(|(cell, width)| format!("{cell:width$}")).collect();
            println!("| {} |", cells.join(" | "));
        }
        println!();
    }
}

/// To about three digits.
pub fn number(value: f64) -> String {
    let decimals = [10.0, 100.0].iter().filter(|&&limit| value < limit).count();
    format!("{value:.decimals$}")
}
