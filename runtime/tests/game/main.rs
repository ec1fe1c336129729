//! The runtime, as a game uses it.

mod banks;
mod built;
#[cfg(feature = "decode")]
mod clips;
mod containers;
#[cfg(all(feature = "device", target_os = "linux"))]
mod device;
mod doppler;
mod earshot;
mod endurance;
mod guard;
mod limits;
mod memory;
mod mixer;
mod output;
mod pauses;
mod player;
mod playing;
#[cfg(feature = "decode")]
mod project;
mod reload;
mod rig;
mod scenes;
mod space;
mod storm;
mod timing;
mod whole_game;
