use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use bevy_math::Vec3;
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

/// The velocity of an [`Emitter`] or the [`Listener`] in metres a second, such as a physics engine
/// knows it. Doppler shift then follows this, and not the entity's moves. Once it is removed, the
/// velocity is zero.
#[derive(Component, Clone, Copy, Debug, Default)]
pub struct DopplerVelocity(pub Vec3);

/// Insert it on an entity as you teleport it, or cut its camera. That frame's move of it and of its
/// descendants has no Doppler shift. It is then removed.
#[derive(Component, Clone, Copy, Debug, Default)]
pub struct Jumped;

/// It has moved, or has just become a `T`.
type Moved<T> = (With<T>, Or<(Changed<GlobalTransform>, Added<T>)>);

/// An emitter that is new, or has another velocity.
type Accelerated = (With<Emitter>, Or<(Changed<DopplerVelocity>, Added<Emitter>)>);

#[derive(SystemParam)]
pub(crate) struct Jumps<'w, 's> {
    jumped: Query<'w, 's, (), With<Jumped>>,
    parents: Query<'w, 's, &'static ChildOf>,
}

impl Jumps<'_, '_> {
    fn include(&self, entity: Entity) -> bool {
        let mut lineage = std::iter::once(entity).chain(self.parents.iter_ancestors(entity));
        !self.jumped.is_empty() && lineage.any(|entity| self.jumped.contains(entity))
    }
}

pub(crate) fn move_listener(
    audio: Res<Patchcue>,
    listeners: Query<(Entity, Ref<Listener>, Ref<GlobalTransform>)>,
    velocities: Query<&DopplerVelocity>,
    jumps: Jumps,
    mut current: Local<Option<Entity>>,
    mut last_velocity: Local<Option<Vec3>>,
) {
    // Of several, the newest: to follow whichever had moved would throw the sound between them.
    let newest = listeners.iter().filter(|(_, listener, _)| listener.is_added()).last();
    let Some((entity, listener, ears)) =
        newest.or_else(|| listeners.get((*current)?).ok()).or_else(|| listeners.iter().next())
    else {
        return;
    };
    if listener.is_added() && listeners.iter().len() > 1 {
        tracing::warn!("several entities have a Patchcue `Listener`, and only {entity} is heard from");
    }
    let right = ears.affine().matrix3.x_axis.into();
    let place = patchcue::Listener { position: ears.translation().into(), right };
    let is_another = current.replace(entity) != Some(entity);
    if is_another || jumps.include(entity) {
        audio.jump_listener(place);
    } else if ears.is_changed() {
        audio.set_listener(place);
    }
    let velocity = velocities.get(entity).ok().map(|velocity| velocity.0);
    if std::mem::replace(&mut *last_velocity, velocity) != velocity {
        audio.set_listener_velocity(velocity.unwrap_or_default());
    }
}

pub(crate) fn move_emitters(
    emitters: Query<(Entity, &Voice, &GlobalTransform), Moved<Emitter>>,
    jumps: Jumps,
) {
    for (entity, voice, transform) in &emitters {
        if jumps.include(entity) {
            voice.jump_to(transform.translation());
        } else {
            voice.set_position(transform.translation());
        }
    }
}

pub(crate) fn give_velocities(
    emitters: Query<(&Voice, &DopplerVelocity), Accelerated>,
    mut removed: RemovedComponents<DopplerVelocity>,
    voices: Query<&Voice>,
) {
    for voice in voices.iter_many(removed.read()) {
        voice.set_velocity(Vec3::ZERO);
    }
    for (voice, velocity) in &emitters {
        voice.set_velocity(velocity.0);
    }
}

pub(crate) fn forget_jumps(mut commands: Commands, jumped: Query<Entity, With<Jumped>>) {
    for entity in &jumped {
        commands.entity(entity).try_remove::<Jumped>();
    }
}
