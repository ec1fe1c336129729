use std::collections::HashMap;

use bevy_ecs::prelude::*;
use patchcue::Event;

use crate::{Patchcue, Voice};

/// A beat, a marker, a patch's `Notify` or the end of a play. The plugin takes these from the runtime on
/// each frame, so read them here and not from [`Audio::events`](patchcue::Audio::events).
#[derive(Message, Clone, Debug, PartialEq)]
pub struct AudioEvent {
    /// What has happened.
    pub event: Event,
    /// The entity of the [`PatchPlayer`](crate::PatchPlayer) that it came from. It may have been despawned since.
    pub entity: Option<Entity>,
}

/// Runs just after voices start, so it sees each of them.
pub(crate) fn forward(
    audio: Res<Patchcue>,
    voices: Query<(Entity, &Voice), Changed<Voice>>,
    mut messages: MessageWriter<AudioEvent>,
    mut entities: Local<HashMap<u64, Entity>>,
) {
    entities.extend(voices.iter().map(|(entity, voice)| (voice.id(), entity)));
    for event in audio.events() {
        let entity = match &event {
            Event::Ended { voice, .. } => entities.remove(voice),
            Event::Marker { voice, .. } | Event::Trigger { voice, .. } => entities.get(voice).copied(),
            _ => None,
        };
        messages.write(AudioEvent { event, entity });
    }
}
