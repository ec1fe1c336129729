use bevy_ecs::prelude::*;
use bevy_transform::components::{GlobalTransform, Transform};

use crate::{Patchcue, Voice};

/// Puts the entity's [`PatchPlayer`](crate::PatchPlayer) in the world, where it follows the entity's
/// `Transform`. A unit is a metre.
#[derive(Component, Clone, Copy, Debug, Default)]
#[require(Transform)]
pub struct Emitter;

/// The ears, usually on the camera. With none they stay where they last were, at first the origin.
#[derive(Component, Clone, Copy, Debug, Default)]
#[require(Transform)]
pub struct Listener;

/// It has moved, or has just become a `T`.
type Moved<T> = (With<T>, Or<(Changed<GlobalTransform>, Added<T>)>);

pub(crate) fn move_listener(audio: Res<Patchcue>, listeners: Query<&GlobalTransform, Moved<Listener>>) {
    if let Some(ears) = listeners.iter().next() {
        let right = ears.affine().matrix3.x_axis.into();
        audio.set_listener(patchcue::Listener { position: ears.translation().into(), right });
    }
}

pub(crate) fn move_emitters(emitters: Query<(&Voice, &GlobalTransform), Moved<Emitter>>) {
    for (voice, transform) in &emitters {
        voice.set_position(transform.translation());
    }
}
