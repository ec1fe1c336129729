//! The runtime, as a game uses it.

mod banks;
#[cfg(feature = "decode")]
mod clips;
#[cfg(all(feature = "device", target_os = "linux"))]
mod device;
mod endurance;
mod guard;
mod limits;
mod mixer;
mod output;
mod playing;
#[cfg(feature = "decode")]
mod project;
mod reload;
mod rig;
mod scenes;
mod space;
mod storm;
mod timing;
