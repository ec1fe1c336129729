//! A patch's parameters as the properties of a player.

use godot::prelude::*;
use godot::register::info::{PropertyHint, PropertyUsageFlags};
use patchcue::graph::Plan;
use patchcue::{Error, ParamValue};

/// The name of the one property that is not the patch's.
pub const SEED: &str = "patchcue/seed";

/// A parameter's value, apart from Godot's types, which must not cross threads.
pub enum Value {
    Number(f32),
    Choice(String),
    /// Whatever the patch says.
    Default,
}

impl Value {
    pub fn of(name: &str, variant: &Variant) -> Result<Self, Error> {
        match variant.get_type() {
            VariantType::NIL => Ok(Self::Default),
            VariantType::STRING | VariantType::STRING_NAME => Ok(Self::Choice(variant.to_string())),
            _ => variant.try_to_relaxed::<f64>().map(|number| Self::Number(number as f32)).map_err(|_| {
                Error::Invalid(format!("`{name}` takes a number or the name of a choice, not {variant}"))
            }),
        }
    }

    pub fn resolve(&self, name: &str, plan: &Plan) -> ParamValue<'_> {
        match self {
            Self::Number(number) => ParamValue::Number(*number),
            Self::Choice(choice) => ParamValue::Choice(choice),
            Self::Default => {
                ParamValue::Number(plan.params().get(name).map_or(f32::NAN, |param| param.default))
            }
        }
    }
}

pub fn describe(plan: &Plan) -> impl Iterator<Item = VarDictionary> {
    let params = plan.params().iter().map(|(name, param)| match &param.choices[..] {
        [] => {
            // Fine steps, since the inspector rounds to them.
            let step = 10f64.powf(f64::from(param.max - param.min).max(1e-6).log10().floor() - 3.0).min(1.0);
            property(
                name,
                VariantType::FLOAT,
                PropertyHint::RANGE,
                &format!("{},{},{step}", param.min, param.max),
            )
        }
        choices => property(name, VariantType::STRING, PropertyHint::ENUM, &choices.join(",")),
    });
    params.chain([property(SEED, VariantType::INT, PropertyHint::NONE, "")])
}

/// Each is null until it is set. A player keeps the first default that it is told of, which would
/// then override a reloaded file's, or another preset's.
fn property(name: &str, kind: VariantType, hint: PropertyHint, hint_string: &str) -> VarDictionary {
    vdict! {
        "name" => name,
        "type" => kind.ord(),
        "hint" => hint.ord(),
        "hint_string" => hint_string,
        "usage" => (PropertyUsageFlags::DEFAULT | PropertyUsageFlags::CHECKABLE).ord() as i64,
        "default_value" => &Variant::nil(),
    }
}
