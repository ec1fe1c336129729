//! Which of the system's outputs plays.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::thread;

use cpal::traits::{DeviceTrait, HostTrait};

use super::apartment;
use super::stream::Finder;
use crate::{Audio, Error};

/// One of the system's outputs.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Device {
    /// What to [choose](Audio::set_device) it by, and to keep in the game's options.
    pub id: String,
    /// What the system calls it.
    pub name: String,
    /// How many speakers it has.
    pub channels: usize,
    /// Whether the system would choose it.
    pub is_default: bool,
}

pub fn name_of(device: &cpal::Device) -> String {
    device.description().map_or_else(|_| "default".into(), |about| about.name().to_owned())
}

/// The output with this id, if it is there, or else the default.
pub fn pick(host: &cpal::Host, id: Option<&str>) -> Option<cpal::Device> {
    let chosen = id.and_then(|id| host.device_by_id(&id.parse().ok()?)).filter(DeviceTrait::supports_output);
    chosen.or_else(|| host.default_output_device())
}

fn list() -> Result<Vec<Device>, String> {
    if cfg!(windows) {
        apartment::hold();
    }
    let host = Finder::default().host()?;
    let default = host.default_output_device().and_then(|device| device.id().ok());
    let describe = |device: cpal::Device| {
        let id = device.id().ok()?;
        // One that cannot be asked may be the one that is playing.
        let channels = device.default_output_config().map_or(2, |config| config.channels().into());
        Some(Device { id: id.to_string(), name: name_of(&device), channels, is_default: Some(id) == default })
    };
    Ok(host.output_devices().map_err(|error| error.to_string())?.filter_map(describe).collect())
}

impl Audio {
    /// The system's outputs. It waits for the system's answer, so call it when a menu opens.
    pub fn devices() -> Result<Vec<Device>, Error> {
        // On Windows this sets up COM for its thread, which the game's window may not want.
        let asked = thread::Builder::new().name("patchcue devices".into()).spawn(list);
        let listed = asked
            .map_err(|error| error.to_string())
            .and_then(|thread| thread.join().map_err(|_| "it failed")?);
        listed.map_err(|cause| Error::Invalid(format!("the outputs cannot be listed: {cause}")))
    }

    /// Moves the sound to the output with this [id](Device::id), or with `None` to the default. While that
    /// output is missing, the default plays.
    pub fn set_device<'a>(&self, id: impl Into<Option<&'a str>>) {
        let id = id.into().map(|id| Arc::new(id.to_owned()));
        if let Some(remote) = self.0.device.get()
            && remote.choice.swap(id.clone()) != id
        {
            remote.has_new_choice.store(true, Relaxed);
            remote.supervisor.unpark();
        }
    }
}
