use std::ops::Deref;

use bevy_asset::{AssetServer, Assets, LoadState};
use bevy_ecs::change_detection::Tick;
use bevy_ecs::prelude::*;
use patchcue::{Ending, Error, Handle, State};

use crate::space::Places;
use crate::{Patch, PatchPlayer, Patchcue};

/// What a [`PatchPlayer`] is playing, with all the calls of a [`Handle`].
#[derive(Component, Debug)]
pub struct Voice(Handle, Tick);

impl Deref for Voice {
    type Target = Handle;

    fn deref(&self) -> &Handle {
        &self.0
    }
}

impl Drop for Voice {
    fn drop(&mut self) {
        self.0.stop();
    }
}

/// Triggered when a player's sound is over or could not start, just before its entity is despawned.
#[derive(EntityEvent, Clone, Debug)]
pub struct VoiceEnded {
    /// The player's entity.
    pub entity: Entity,
    /// How it ended; or the fault in the call or the file that kept it from starting.
    pub result: Result<Ending, Error>,
}

pub(crate) fn start(
    mut commands: Commands,
    audio: Res<Patchcue>,
    (server, patches): (Res<AssetServer>, Res<Assets<Patch>>),
    players: Query<(Entity, Ref<PatchPlayer>), Without<Voice>>,
    voices: Query<&Voice>,
    places: Places,
) {
    for (entity, player) in &players {
        let mut assets = std::iter::once(&player.patch).chain(&player.input);
        if let Some(missing) = assets.find(|&asset| !patches.contains(asset)) {
            // Bevy has logged it. Left waiting, such players would all sound once the file is mended.
            if let LoadState::Failed(error) = server.load_state(missing) {
                finish(&mut commands, entity, Err(Error::Invalid(error.to_string())));
            }
            continue;
        }
        let Some(patch) = patches.get(&player.patch) else { continue };
        let mut sound = places.place(entity, player.prepare(audio.sound(patch)));
        if let Some(recording) = player.input.as_ref().and_then(|input| patches.get(input)) {
            sound = sound.input(recording);
        }
        if let Some((old, seconds)) = player.crossfade.filter(|&(old, _)| old != entity) {
            // If that were to start later than this, nothing would end it.
            if players.contains(old) {
                continue;
            }
            if let Ok(old) = voices.get(old) {
                sound = sound.crossfade_from(old, seconds);
            }
        }
        match sound.play() {
            Ok(handle) => _ = commands.entity(entity).try_insert(Voice(handle, player.last_changed())),
            Err(Error::Refused(cause)) => finish(&mut commands, entity, Ok(Ending::Refused(cause))),
            Err(error) => {
                tracing::error!("{}: {error}", patch.name);
                finish(&mut commands, entity, Err(error));
            }
        }
    }
}

pub(crate) fn end(mut commands: Commands, voices: Query<(Entity, &Voice, Option<Ref<PatchPlayer>>)>) {
    for (entity, voice, player) in &voices {
        let is_replaced = player.is_none_or(|player| player.is_changed() && player.last_changed() != voice.1);
        match voice.state() {
            // Before any that replaces it starts, so that it does not count against the patch's limit.
            _ if is_replaced => _ = commands.entity(entity).try_remove::<Voice>(),
            State::Ended(ending) => finish(&mut commands, entity, Ok(ending)),
            _ => {}
        }
    }
}

/// The player is taken off first, so that an observer can go on with another.
fn finish(commands: &mut Commands, entity: Entity, result: Result<Ending, Error>) {
    commands.queue(move |world: &mut World| {
        let Ok(mut holder) = world.get_entity_mut(entity) else { return };
        let Some(player) = holder.remove::<Voice>().take::<PatchPlayer>() else { return };
        world.trigger(VoiceEnded { entity, result });
        world.flush();
        if let Ok(holder) = world.get_entity_mut(entity)
            && !player.keeps_entity
            && !holder.contains::<PatchPlayer>()
        {
            holder.despawn();
        }
    });
}
