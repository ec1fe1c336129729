//! The flags that several commands share.

use std::sync::Arc;

use clap::{Args, ValueEnum};
use patchcue::graph::{Param, Plan, limits, nearest};
use patchcue_tools::export::{self, Encoding};
use patchcue_tools::{DEFAULT_RATE, Error, Play, Setting, Timed};

use crate::terminal;

#[derive(Args)]
#[command(next_help_heading = "The play")]
pub struct PlayFlags {
    /// The same seed gives the same sound [default: 0, but a new one for `play`]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// Give a parameter a number or a choice
    #[arg(long, value_name = "NAME=VALUE", value_parser = assignment)]
    set: Vec<String>,
    /// Move a parameter while it plays
    #[arg(long, value_name = "NAME=VALUE@SECONDS", value_parser = |text: &str| timed(text).and_then(|(what, at)| Ok((assignment(&what)?, at))))]
    change: Vec<(String, f64)>,
    /// Fire a trigger
    #[arg(long, value_name = "NAME@SECONDS", value_parser = timed)]
    trigger: Vec<(String, f64)>,
    /// When to release it
    #[arg(long, value_name = "SECONDS", default_value_t = Play::default().hold, value_parser = seconds, allow_negative_numbers = true)]
    hold: f64,
    /// Change its pitch and speed, by up to 24 either way
    #[arg(long, value_name = "SEMITONES", default_value_t = 0.0, value_parser = semitones, allow_negative_numbers = true)]
    pitch: f32,
}

impl PlayFlags {
    /// The play for each of `plans`. A name applies to those that have it, and one at least must.
    pub fn plays(&self, plans: &[Arc<Plan>]) -> Result<Vec<Play>, Error> {
        let base =
            Play { seed: self.seed.unwrap_or(0), pitch: self.pitch, hold: self.hold, ..Play::default() };
        let mut plays = vec![base; plans.len()];
        let changes = self.change.iter().map(|(text, at)| (text, Some(*at)));
        for (text, at) in self.set.iter().map(|text| (text, None)).chain(changes) {
            let (name, value) = split_assignment(text, plans)?;
            for (play, plan) in plays.iter_mut().zip(plans) {
                let Some(param) = plan.params().get(name) else { continue };
                let setting = setting(name, param, value)?;
                match at {
                    Some(at) => play.events.push((at, Timed::Set(name.into(), setting))),
                    None => play.params.push((name.into(), setting)),
                }
            }
        }
        for (name, at) in &self.trigger {
            if !plans.iter().any(|plan| plan.triggers().contains(name)) {
                return Err(unknown("trigger", name, plans.iter().flat_map(|plan| plan.triggers())));
            }
            for (play, _) in plays.iter_mut().zip(plans).filter(|(_, plan)| plan.triggers().contains(name)) {
                play.events.push((*at, Timed::Trigger(name.clone())));
            }
        }
        Ok(plays)
    }

    /// The play of one patch.
    pub fn play(&self, plan: &Arc<Plan>) -> Result<Play, Error> {
        self.refuse_late_triggers()?;
        Ok(self.plays(std::slice::from_ref(plan))?.pop().unwrap_or_default())
    }

    /// A voice that is released takes no triggers.
    pub fn refuse_late_triggers(&self) -> Result<(), Error> {
        match self.trigger.iter().find(|(_, at)| *at >= self.hold) {
            Some((name, at)) => Err(Error::Call(format!(
                "the trigger `{name}` at {at} s is not before the release at {} s; raise `--hold`",
                self.hold
            ))),
            None => Ok(()),
        }
    }
}

/// A name may itself hold `=`.
fn split_assignment<'a>(text: &'a str, plans: &[Arc<Plan>]) -> Result<(&'a str, &'a str), Error> {
    let mut splits = text.rmatch_indices('=').map(|(at, _)| (&text[..at], &text[at + 1..]));
    splits.find(|(name, _)| plans.iter().any(|plan| plan.params().contains_key(*name))).ok_or_else(|| {
        let name = text.split('=').next().unwrap_or(text);
        unknown("parameter", name, plans.iter().flat_map(|plan| plan.params().keys()))
    })
}

fn setting(name: &str, param: &Param, text: &str) -> Result<Setting, Error> {
    if param.choices.iter().any(|choice| choice == text) {
        return Ok(Setting::Choice(text.into()));
    }
    let number = text.trim().parse::<f32>().ok().filter(|number| number.is_finite());
    match number.map(|number| (number, param.accept(number).unwrap_or(number))) {
        Some((number, held)) if number == held => Ok(Setting::Number(number)),
        _ if !param.choices.is_empty() => Err(unknown("choice", text, param.choices.iter())),
        Some((number, held)) => {
            terminal::tell(format_args!(
                "note: `{name}` spans {} to {}, so {number} plays as {held}",
                param.min, param.max
            ));
            Ok(Setting::Number(held))
        }
        None => Err(Error::Call(format!("the parameter `{name}` takes a number, not `{text}`"))),
    }
}

fn unknown<'a>(what: &str, name: &str, known: impl Iterator<Item = &'a String>) -> Error {
    const MAX_LISTED: usize = 20;
    let known = std::collections::BTreeSet::from_iter(known.map(String::as_str));
    let help = match nearest(name, known.iter().copied()) {
        Some(meant) => format!("did you mean `{meant}`?"),
        None if known.is_empty() => "there are none".into(),
        None if known.len() > MAX_LISTED => "`patchcue inspect` lists them".into(),
        None => format!("there are `{}`", Vec::from_iter(known).join("`, `")),
    };
    Error::Call(format!("unknown {what} `{name}`; {help}"))
}

fn assignment(text: &str) -> Result<String, String> {
    if text.contains('=') {
        Ok(text.into())
    } else {
        Err("write a name, `=` and a value, as in `rpm=900`".into())
    }
}

fn timed(text: &str) -> Result<(String, f64), String> {
    let (what, at) = text.rsplit_once('@').ok_or("end it with `@` and a time in seconds, as in `@0.5`")?;
    Ok((what.into(), seconds(at)?))
}

pub fn seconds(text: &str) -> Result<f64, &'static str> {
    let seconds = text.parse::<f64>().ok().filter(|seconds| seconds.is_finite() && *seconds >= 0.0);
    seconds.ok_or("a time is a number of seconds, 0 or more")
}

fn semitones(text: &str) -> Result<f32, &'static str> {
    text.parse::<f32>()
        .ok()
        .filter(|semitones| semitones.abs() <= 24.0)
        .ok_or("it must be a number from -24 to 24")
}

pub fn rate(text: &str) -> Result<u32, String> {
    let (min, max) = limits::RATES.into_inner();
    text.parse()
        .ok()
        .filter(|rate| (min..=max).contains(rate))
        .ok_or(format!("it must be a whole number from {min} to {max}"))
}

#[derive(Args)]
#[command(next_help_heading = "The file")]
pub struct EncodingFlags {
    /// Frames a second
    #[arg(long, value_name = "HZ", default_value_t = DEFAULT_RATE, value_parser = rate)]
    rate: u32,
    /// How a sample is stored
    #[arg(long, value_enum, default_value_t = Format::I16)]
    format: Format,
    /// Add triangular dither before rounding to i16 or i24
    #[arg(long)]
    dither: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    I16,
    I24,
    F32,
}

impl EncodingFlags {
    pub fn encoding(&self) -> Encoding {
        let format = match self.format {
            Format::I16 => export::Format::I16,
            Format::I24 => export::Format::I24,
            Format::F32 => export::Format::F32,
        };
        Encoding { rate: self.rate, format, dither: self.dither }
    }
}
