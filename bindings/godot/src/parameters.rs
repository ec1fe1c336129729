//! A patch's parameters as the properties of a player.

use godot::prelude::*;
use godot::register::info::{PropertyHint, PropertyUsageFlags};
use patchcue::graph::{Param, Plan};
use patchcue::{Error, OwnedValue};

use crate::slips;

/// The name of the one property that is not the patch's.
pub const SEED: &str = "patchcue/seed";

/// What `variant` gives the parameter `name`. Null gives nothing, which stands for the patch's default.
pub fn value(name: &str, variant: &Variant) -> Result<Option<OwnedValue>, Error> {
    match variant.get_type() {
        VariantType::NIL => Ok(None),
        VariantType::STRING | VariantType::STRING_NAME => Ok(Some(OwnedValue::Choice(variant.to_string()))),
        _ => variant.try_to_relaxed::<f64>().map(|number| Some(number.into())).map_err(|_| {
            Error::Invalid(format!("`{name}` takes a number or the name of a choice, not {variant}"))
        }),
    }
}

/// The properties that a player of `plan` has.
pub fn describe(plan: &Plan) -> Vec<VarDictionary> {
    let shown = PropertyUsageFlags::DEFAULT;
    let params = plan.params().iter().map(|(name, param)| match &param.choices[..] {
        [] => {
            let range = format!("{},{},{}", param.min, param.max, step(param));
            property(name, VariantType::FLOAT, PropertyHint::RANGE, &range, shown)
        }
        choices => property(name, VariantType::STRING, PropertyHint::ENUM, &choices.join(","), shown),
    });
    let seed =
        property(SEED, VariantType::INT, PropertyHint::NONE, "", shown | PropertyUsageFlags::CHECKABLE);
    let hidden =
        |name: String| property(&name, VariantType::NIL, PropertyHint::NONE, "", PropertyUsageFlags::NONE);
    params.chain([seed]).chain(slips::of(plan).into_iter().map(hidden)).collect()
}

/// A slider's step. It is fine, since the inspector rounds to it.
pub fn step(param: &Param) -> f64 {
    10f64.powf(f64::from(param.max - param.min).max(1e-6).log10().floor() - 3.0).min(1.0)
}

/// The value of the seed's property.
pub fn seed(value: &Variant) -> Result<Option<u64>, Error> {
    if value.is_nil() {
        return Ok(None);
    }
    let seed = value.try_to_relaxed::<i64>();
    seed.map(|seed| Some(seed.cast_unsigned()))
        .map_err(|_| Error::Invalid(format!("`{SEED}` takes a whole number, not {value}")))
}

/// Each is null until it is set. A player keeps the first default that it is told of, which would
/// then override a reloaded file's, or another preset's.
fn property(
    name: &str,
    kind: VariantType,
    hint: PropertyHint,
    hint_string: &str,
    usage: PropertyUsageFlags,
) -> VarDictionary {
    vdict! {
        "name" => name,
        "type" => kind.ord(),
        "hint" => hint.ord(),
        "hint_string" => hint_string,
        "usage" => usage.ord() as i64,
        "default_value" => &Variant::nil(),
    }
}
