//! The runtime, as a game uses it.

#[cfg(feature = "decode")]
mod audio_files;
mod banks;
mod budget;
mod built;
#[cfg(feature = "decode")]
mod clips;
#[cfg(feature = "decode")]
mod containers;
#[cfg(all(feature = "device", target_os = "linux"))]
mod device;
mod doppler;
mod earshot;
mod endurance;
mod guard;
mod headphones;
mod library;
mod limits;
#[cfg(feature = "link")]
mod link;
#[cfg(feature = "link")]
mod link_peers;
mod memory;
mod mixer;
#[cfg(feature = "decode")]
mod music;
mod output;
mod pauses;
mod player;
mod playing;
#[cfg(feature = "decode")]
mod project;
mod reload;
mod rig;
mod routing;
mod scenes;
mod seeks;
mod space;
mod storm;
#[cfg(feature = "decode")]
mod streams;
mod surround;
mod timing;
mod whole_game;
