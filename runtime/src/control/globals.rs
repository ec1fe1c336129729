//! Parameters that are set for every voice, or for one bus's effect, and the checks of their names.

use indexmap::{IndexMap, IndexSet};
use patchcue_graph::Plan;

use crate::link::{Key, KeyedValue, MAX_GLOBALS, MixOp};
use crate::{Audio, Error, MixChange, Notice, ParamValue};

/// The name of each parameter that any patch has had, with all its choices.
#[derive(Clone, Default)]
pub struct ParamNames(IndexMap<String, IndexSet<String>>);

impl ParamNames {
    pub fn covers(&self, plan: &Plan) -> bool {
        plan.params().iter().all(|(name, param)| {
            self.0.get(name).is_some_and(|known| param.choices.iter().all(|choice| known.contains(choice)))
        })
    }

    pub fn add(&mut self, plan: &Plan) {
        for (name, param) in plan.params() {
            self.0.entry(name.clone()).or_default().extend(param.choices.iter().cloned());
        }
    }

    /// The length of the names that [`add`](Self::add) would add.
    #[cfg(feature = "link")]
    pub fn bytes_to_add(&self, plan: &Plan) -> usize {
        let mut bytes = 0;
        for (name, param) in plan.params() {
            let known = self.0.get(name);
            let choices =
                param.choices.iter().filter(|choice| known.is_none_or(|known| !known.contains(*choice)));
            bytes += choices.chain(known.is_none().then_some(name)).map(String::len).sum::<usize>();
        }
        bytes
    }

    fn check(&self, name: &str, value: ParamValue) -> Result<(), Error> {
        let choices = self.0.get(name).ok_or_else(|| Error::unknown("parameter", name, self.0.keys()))?;
        match value {
            ParamValue::Choice(choice) if choices.is_empty() => Err(Error::takes_number(name, choice)),
            ParamValue::Choice(choice) if !choices.contains(choice) => {
                Err(Error::unknown("choice", choice, choices))
            }
            _ => Ok(()),
        }
    }
}

impl Audio {
    pub(super) fn global_op(&self, key: Key, name: &str, value: ParamValue) -> Result<Option<MixOp>, Error> {
        let amount = match value {
            ParamValue::Number(number) if number.is_nan() => return Ok(None),
            ParamValue::Number(number) => KeyedValue::Number(number),
            ParamValue::Choice(choice) => KeyedValue::choice(choice),
        };
        let too_many =
            || Error::Invalid(format!("`{name}` is past the limit of {MAX_GLOBALS} global parameters"));
        self.0.controls.globals.claim(key).ok_or_else(too_many)?;
        Ok(Some(MixOp::Global(key, amount)))
    }

    pub(super) fn bus_param_op(
        &self,
        bus: &str,
        name: &str,
        value: ParamValue,
    ) -> Result<Option<MixOp>, Error> {
        let index = self.bus_control(bus)?.index;
        let mixer = &self.0.names.load().mixer;
        let effect = mixer.buses.get(bus).and_then(|design| design.effect.as_ref());
        let (plan, _) =
            effect.ok_or_else(|| Error::Invalid(format!("bus `{bus}` has no effect to set `{name}` on")))?;
        value.check(name, plan)?;
        self.global_op(Key::of(name).on_bus(index), name, value)
    }

    /// An error if a global is a slip for what some patch has. One that is like nothing may be meant
    /// for a bank that is yet to be loaded, so it only gets a notice.
    pub(super) fn check_global(&self, change: MixChange) -> Result<(), Error> {
        let MixChange::Global(name, value) = change else { return Ok(()) };
        match self.0.names.load().params.check(name, value) {
            Err(error @ Error::Unknown { near: None, .. }) => {
                self.note_unused(&error);
                Ok(())
            }
            checked => checked,
        }
    }

    /// Tells of each such global once.
    pub(crate) fn note_unused(&self, error: &Error) {
        let message = error.to_string();
        if let Ok(mut told) = self.0.unused_globals.try_lock()
            && told.len() < MAX_GLOBALS
            && told.insert(message.clone())
        {
            self.0.sender.notices.force_push(Notice::Unused(message));
        }
    }
}
