use std::path::PathBuf;
use std::process::ExitCode;

use clap::Args;
use patchcue::Registry;
use patchcue_tools::check::{Budget, Checker, Fault, Finding, with_refusals};
use patchcue_tools::find_patches;
use serde_json::{Value, json};

use crate::flags::seconds;
use crate::{Outcome, terminal};

#[derive(Args)]
pub struct Check {
    /// Patches, presets, or folders of them
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
    /// The folder that the game loads, where PATH is only a part of it
    #[arg(long, value_name = "FOLDER")]
    bank: Option<PathBuf>,
    /// Print the findings as JSON
    #[arg(long)]
    json: bool,
    /// The most of one core that a voice may take
    #[arg(long, value_name = "PERCENT", value_parser = percent)]
    max_cost: Option<f64>,
    /// The longest that a one-shot, or a held sound after its release, may last
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    max_length: Option<f64>,
    /// The loudest that a play may be
    #[arg(long, value_name = "LUFS", value_parser = loudness, allow_negative_numbers = true)]
    max_loudness: Option<f32>,
}

impl Check {
    pub fn run(self) -> Outcome {
        let sources =
            self.paths.iter().map(|path| find_patches(path)).collect::<Result<Vec<_>, _>>()?.concat();
        let registry = Registry::default();
        let budget = Budget { load: self.max_cost, seconds: self.max_length, loudness: self.max_loudness };
        let checker = Checker::new(&registry).with_budget(budget);
        let mut findings = terminal::with_bar(|progress| checker.check_all(&sources, progress))?;
        for path in &self.paths {
            findings = with_refusals(findings, checker.check_loading(path, self.bank.as_deref())?);
        }
        if self.json {
            terminal::print(
                json!({"checked": sources.len(), "findings": Vec::from_iter(findings.iter().map(to_json))}),
            )?;
        } else {
            for finding in &findings {
                match finding.kind {
                    Fault::Invalid => terminal::tell(format_args!("error: {finding}\n")),
                    _ => terminal::print(format_args!("{finding}\n"))?,
                }
            }
            let count = |count: usize, one: &str, many: &str| {
                format!("{count} {}", if count == 1 { one } else { many })
            };
            terminal::print(format_args!(
                "{} in {}",
                count(findings.len(), "finding", "findings"),
                count(sources.len(), "patch", "patches")
            ))?;
        }
        Ok(if findings.is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
    }
}

fn to_json(Finding { kind, diagnostic, via, reproduce, .. }: &Finding) -> Value {
    json!({
        "file": diagnostic.file,
        "line": diagnostic.line,
        "node": diagnostic.place.node(),
        "via": via,
        "kind": kind.to_string(),
        "message": diagnostic.message,
        "remedy": diagnostic.help,
        "reproduce": reproduce,
    })
}

fn percent(text: &str) -> Result<f64, &'static str> {
    let number = text.trim_end_matches('%').parse::<f64>().ok().filter(|percent| *percent > 0.0);
    number.map(|percent| percent / 100.0).ok_or("it must be a number above 0")
}

fn loudness(text: &str) -> Result<f32, &'static str> {
    text.parse()
        .ok()
        .filter(|loudness| (-70.0..=0.0).contains(loudness))
        .ok_or("it must be a number from -70 to 0")
}
