//! Timing, and tables of results.

use std::time::Instant;

/// A result, and the microseconds that it took.
pub fn timed<T>(work: impl FnOnce() -> T) -> (T, f64) {
    let began = Instant::now();
    let result = std::hint::black_box(work());
    (result, began.elapsed().as_secs_f64() * 1e6)
}

pub fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

pub fn percentile(values: &[f64], percent: usize) -> f64 {
    let mut sorted = values.to_vec();
    sorted.sort_by(f64::total_cmp);
    sorted[(sorted.len() * percent / 100).min(sorted.len() - 1)]
}

/// Prints each row as it comes.
pub struct Table {
    rows: Vec<(String, Vec<f64>)>,
}

impl Table {
    pub fn new(title: &str, columns: &[&str]) -> Self {
        println!("\n## {title}\n\n| | {} |", columns.join(" | "));
        println!("| --- |{}", " ---: |".repeat(columns.len()));
        Self { rows: Vec::new() }
    }

    pub fn row(&mut self, name: &str, values: &[f64]) {
        let digits = |value: f64| if value < 10.0 { 2 } else { usize::from(value < 100.0) };
        let texts: Vec<_> = values.iter().map(|&it| format!("{it:.*}", digits(it))).collect();
        println!("| {name} | {} |", texts.join(" | "));
        self.rows.push((name.into(), values.into()));
    }

    /// Adds a row with the geometric mean of the rows whose names are chosen.
    pub fn summarise(&mut self, name: &str, chosen: impl Fn(&str) -> bool) {
        let rows: Vec<_> =
            self.rows.iter().filter(|row| chosen(&row.0)).map(|row| &row.1).collect();
        let column = |nth: usize| {
            mean(&rows.iter().map(|row| row[nth].max(0.001).ln()).collect::<Vec<_>>()).exp()
        };
        let means: Vec<_> = (0..rows.first().map_or(0, |row| row.len())).map(column).collect();
        self.row(&format!("**{name}**"), &means);
        self.rows.pop();
    }
}
