use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use bevy_math::Vec3;
use bevy_transform::components::{GlobalTransform, Transform};
use patchcue::{Pose, Sound};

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

/// An [`Emitter`] that sounds towards its `Transform`'s forward, and is quieter and duller outside its
/// patch's cone.
#[derive(Component, Clone, Copy, Debug, Default)]
#[require(Emitter)]
pub struct Directional;

/// How much is in the way of the entity's sound: from 0 for a clear path to 1 for a thick wall.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq)]
pub struct Occlusion(pub f32);

/// Insert it on an entity as you teleport it, or cut its camera. That frame's move of it and of its
/// descendants has no Doppler shift. It is then removed.
#[derive(Component, Clone, Copy, Debug, Default)]
pub struct Jumped;

/// It has moved, or has just become a `T`.
type Moved<T> = (With<T>, Or<(Changed<GlobalTransform>, Added<T>)>);

/// An emitter that is new, or has another velocity.
type Accelerated = (With<Emitter>, Or<(Changed<DopplerVelocity>, Added<Emitter>)>);

/// Where each sound is as it starts.
#[derive(SystemParam)]
pub(crate) struct Places<'w, 's> {
    emitters: Query<'w, 's, (&'static GlobalTransform, Has<Directional>), With<Emitter>>,
    velocities: Query<'w, 's, &'static DopplerVelocity, With<Emitter>>,
    occlusions: Query<'w, 's, &'static Occlusion>,
}

impl Places<'_, '_> {
    pub fn place<'a>(&self, entity: Entity, mut sound: Sound<'a>) -> Sound<'a> {
        if let Ok((transform, is_directional)) = self.emitters.get(entity) {
            sound = sound.position(transform.translation());
            if is_directional {
                sound = sound.facing(forward_of(transform));
            }
        }
        if let Ok(velocity) = self.velocities.get(entity) {
            sound = sound.velocity(velocity.0);
        }
        if let Ok(occlusion) = self.occlusions.get(entity) {
            sound = sound.occlusion(occlusion.0);
        }
        sound
    }
}

/// Bevy's own is NaN for an entity that is scaled to nothing.
fn forward_of(transform: &GlobalTransform) -> [f32; 3] {
    (-transform.affine().matrix3.z_axis).into()
}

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
    let axes = ears.affine().matrix3;
    let place = Pose {
        position: ears.translation().into(),
        right: axes.x_axis.into(),
        forward: forward_of(&ears),
        up: axes.y_axis.into(),
    };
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

pub(crate) fn turn_emitters(
    emitters: Query<(&Voice, &GlobalTransform), Moved<Directional>>,
    mut removed: RemovedComponents<Directional>,
    voices: Query<&Voice, Without<Directional>>,
) {
    for voice in voices.iter_many(removed.read()) {
        voice.set_facing(Vec3::ZERO);
    }
    for (voice, transform) in &emitters {
        voice.set_facing(forward_of(transform));
    }
}

pub(crate) fn occlude(
    occluded: Query<(&Voice, &Occlusion), Changed<Occlusion>>,
    mut removed: RemovedComponents<Occlusion>,
    voices: Query<&Voice, Without<Occlusion>>,
) {
    for voice in voices.iter_many(removed.read()) {
        voice.set_occlusion(0.0);
    }
    for (voice, occlusion) in &occluded {
        voice.set_occlusion(occlusion.0);
    }
}

pub(crate) fn forget_jumps(mut commands: Commands, jumped: Query<Entity, With<Jumped>>) {
    for entity in &jumped {
        commands.entity(entity).try_remove::<Jumped>();
    }
}
