mod clicks;
mod faults;
mod library;

use std::collections::HashMap;

use patchcue::Registry;
use patchcue_tools::Progress;
use patchcue_tools::check::{Checker, Finding};

/// A patch whose output is the node `out`. `rest` starts its fields, and its first node is on line 2.
fn patch(rest: &str, nodes: &[&str]) -> String {
    format!("Patch(version: 1, {rest} output: \"out\", nodes: {{\n{}\n}})", nodes.join(",\n"))
}

/// Checks the first of `files`.
fn check_files(checker: Checker, files: &[(&str, String)]) -> Vec<Finding> {
    let texts: HashMap<_, _> = files.iter().map(|(path, text)| (path.to_string(), text.clone())).collect();
    checker.with_files(&texts).check(files[0].0, &Progress::default()).unwrap()
}

fn check(rest: &str, nodes: &[&str]) -> Vec<Finding> {
    check_files(Checker::new(&Registry::default()), &[("a.ron", patch(rest, nodes))])
}

/// Each finding as its kind and its node.
fn brief(findings: &[Finding]) -> Vec<String> {
    let brief = |one: &Finding| format!("{} {}", one.kind, one.diagnostic.place.node().unwrap_or("-"));
    findings.iter().map(brief).collect()
}

#[track_caller]
fn assert_finds(expected: &[&str], rest: &str, nodes: &[&str]) {
    let findings = check(rest, nodes);
    let shown = Vec::from_iter(findings.iter().map(Finding::to_string)).join("\n");
    assert_eq!(brief(&findings), expected, "{}\n{shown}", nodes.join("\n"));
}
