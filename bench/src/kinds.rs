//! The cost of each node kind, with patches written from its descriptor alone.
//!
//! A node's cost is that of a patch in which it runs, less that of the same patch without it.

use std::sync::Arc;

use patchcue::Registry;
use patchcue::graph::Plan;
use patchcue::nodes::{Field, Flow, Form, Kind, Role, Scale};

use crate::offline::{self, CALLBACK, OfflineRuntime};
use crate::table::{Table, number};
use crate::{Options, Result, timing};

const VOICES: usize = 16;
/// Four periods of the clock that fires the node's triggers.
const CALLBACKS: usize = 48;
const FEEDS: &str = r#""hiss": Noise(gain: 0.5), "clip": Capture(input: "hiss"),
    "clock": Clock(rate: 7.8125), "lfo": Oscillator(frequency: 3.90625),"#;

/// One node with one choice of its first setting.
struct Case {
    is_moving: bool,
    choice: usize,
    /// The nodes that move its inputs.
    movers: Vec<String>,
}

impl Case {
    fn fields(&mut self, fields: &[Field]) -> String {
        fields.iter().map(|field| format!("{}: {}, ", field.name, self.value(field))).collect()
    }

    fn value(&mut self, field: &Field) -> String {
        match field.form {
            Form::Signal => self.signal(field),
            Form::Signals => format!("[{}]", [(); 3].map(|()| self.signal(field)).join(", ")),
            Form::Trigger => "\"clock\"".into(),
            Form::Clip => "\"clip\"".into(),
            Form::Clips => "[\"clip\"]".into(),
            Form::Choice(names) => names[std::mem::take(&mut self.choice)].into(),
            Form::Items(kinds) => {
                let items: Vec<_> =
                    kinds.iter().map(|item| format!("{}({})", item.name, self.fields(item.fields))).collect();
                format!("[{}]", items.join(", "))
            }
            // A wavetable takes only short waves from its clip.
            Form::Count if field.name == "waves" => "32".into(),
            Form::Number | Form::Count | Form::Loop | Form::Path | Form::Params => field.default.to_string(),
        }
    }

    fn signal(&mut self, field: &Field) -> String {
        if field.flow == Flow::Audio {
            return "\"hiss\"".into();
        }
        if !self.is_moving {
            return field.default.to_string();
        }
        let reach = match field.scale {
            Scale::Logarithmic if field.default > 0.0 => field.default * 0.3,
            _ => (field.slider.1 - field.slider.0) * 0.1,
        };
        let [low, high] = [-reach, reach].map(|step| (field.default + step).clamp(field.min, field.max));
        let id = format!("\"{}\"", self.movers.len());
        self.movers.push(format!("{id}: Map(input: \"lfo\", from_min: -1, to_min: {low}, to_max: {high}),"));
        id
    }
}

/// A patch in which a node runs, and the same without it.
fn plans(kind: &Kind, choice: usize, is_moving: bool) -> Result<[Arc<Plan>; 2]> {
    let mut case = Case { is_moving, choice, movers: Vec::new() };
    let node = format!("\"node\": {}({})", kind.name, case.fields(kind.fields));
    let text = format!(
        "Patch(version: 1, voices: (limit: {VOICES}), output: \"hiss\", nodes: {{ {FEEDS} {} {node} }})",
        case.movers.concat()
    );
    let mut taps: Vec<_> = (0..case.movers.len()).map(|mover| mover.to_string()).collect();
    taps.push("clock".into());
    let without = offline::compile(&text, &taps)?;
    taps.extend(kind.outputs.iter().map(|output| format!("node.{}", output.name)));
    Ok([offline::compile(&text, &taps)?, without])
}

fn cost(plans: &[Arc<Plan>; 2], options: &Options) -> Result<f64> {
    let times = timing::best_of(options.rounds, plans, |plan| {
        let mut runtime = OfflineRuntime::new(options.level()?)?;
        runtime.play(plan, VOICES)?;
        runtime.run(CALLBACKS / 2);
        Ok(runtime.run(CALLBACKS).min(runtime.run(CALLBACKS)))
    })?;
    Ok(offline::cost((times[0] - times[1]).max(0.0), VOICES, CALLBACKS * CALLBACK))
}

fn settings(kind: &Kind) -> &'static [&'static str] {
    let names = |field: &Field| if let Form::Choice(names) = field.form { Some(names) } else { None };
    kind.fields.iter().find_map(names).unwrap_or(&[""])
}

fn kernels() -> Vec<&'static Kind> {
    // Neither end of a feedback loop runs alone, and a `Notify` runs even where nothing reads it.
    let runs_alone = |kind: &&Kind| {
        matches!(kind.role, Role::Kernel(_)) && !["Feedback", "FeedbackSend", "Notify"].contains(&kind.name)
    };
    Registry::default().iter().filter(runs_alone).collect()
}

pub fn report(options: &Options) -> Result<()> {
    let mut rows = Vec::new();
    for kind in kernels().into_iter().filter(|kind| options.wants(kind.name)) {
        let mut own = Vec::new();
        for (choice, setting) in settings(kind).iter().enumerate() {
            let (steady, moving) = (plans(kind, choice, false)?, plans(kind, choice, true)?);
            let bytes = moving[0].voice_bytes() - moving[1].voice_bytes();
            own.push((kind.name, setting, cost(&steady, options)?, cost(&moving, options)?, bytes));
        }
        own.sort_by(|a, b| (b.2 + b.3).total_cmp(&(a.2 + a.3)));
        rows.extend(own.into_iter().take(if options.verbose { usize::MAX } else { 1 }));
    }
    rows.sort_by(|a, b| b.3.total_cmp(&a.3));
    let mut table = Table::new(["Kind", "Dearest setting", "Steady", "Moving", "Bytes"]);
    for (name, setting, steady, moving, bytes) in rows {
        table.row([name.into(), setting.to_string(), number(steady), number(moving), bytes.to_string()]);
    }
    table.print(
        "### Node kinds\n\nNanoseconds for each frame, with inputs at their defaults and with all of them \
         moving. Audio inputs get noise, and triggers fire eight times a second.",
    );
    Ok(())
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_kind_runs_in_one_patch_and_not_in_the_other() -> crate::Result<()> {
        for kind in super::kernels() {
            let [with, without] = super::plans(kind, 0, true)?;
            assert!(with.step_count() > without.step_count(), "{}", kind.name);
        }
        Ok(())
    }
}
