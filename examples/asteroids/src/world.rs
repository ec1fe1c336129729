//! The rules of the game. They know nothing of sound or drawing.

use std::f32::consts::TAU;

use egui::{Vec2, vec2};

pub const SIZE: Vec2 = vec2(800.0, 600.0);
pub const SHIP_RADIUS: f32 = 12.0;
const CENTRE: Vec2 = vec2(SIZE.x / 2.0, SIZE.y / 2.0);
const POINTS_FOR_A_LIFE: u32 = 2000;

/// What the player does on one frame.
#[derive(Default)]
pub struct Pilot {
    pub turn: f32,
    pub thrusts: bool,
    pub fires: bool,
    pub jumps: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Happening {
    Shot,
    RockBroke { size: u8 },
    ShieldHit,
    ShipLost,
    Jumped,
    WaveCleared,
    ExtraLife,
    Healed,
}

#[derive(Clone, Copy, Default)]
pub struct Body {
    pub place: Vec2,
    pub velocity: Vec2,
    pub age: f32,
}

impl Body {
    fn at(place: Vec2, velocity: Vec2) -> Self {
        Self { place, velocity, age: 0.0 }
    }

    fn drift(&mut self, seconds: f32) {
        let place = self.place + self.velocity * seconds;
        self.place = vec2(place.x.rem_euclid(SIZE.x), place.y.rem_euclid(SIZE.y));
        self.age += seconds;
    }

    fn is_within(&self, distance: f32, other: &Self) -> bool {
        (self.place - other.place).length() < distance
    }
}

pub struct Rock {
    pub body: Body,
    /// From 1 to 3.
    pub size: u8,
    pub shape: u64,
}

impl Rock {
    fn new(place: Vec2, size: u8) -> Self {
        let velocity = Vec2::angled(fastrand::f32() * TAU) * (130.0 - 30.0 * f32::from(size));
        Self { body: Body::at(place, velocity), size, shape: fastrand::u64(..) }
    }

    pub fn radius(&self) -> f32 {
        15.0 * f32::from(self.size)
    }
}

#[derive(Default)]
pub struct World {
    pub ship: Body,
    pub heading: f32,
    pub is_thrusting: bool,
    pub has_shield: bool,
    /// Seconds for which rocks still pass through the ship.
    pub grace: f32,
    pub rocks: Vec<Rock>,
    pub shots: Vec<Body>,
    /// Restores the shield. There is one whenever the shield is down.
    pub pickup: Option<Body>,
    pub score: u32,
    pub lives: u32,
    wave: u32,
    reload: f32,
}

fn anywhere() -> Vec2 {
    vec2(fastrand::f32(), fastrand::f32()) * SIZE
}

impl World {
    pub fn new() -> Self {
        let pickup = Some(Body::at(CENTRE - vec2(0.0, 120.0), Vec2::ZERO));
        let mut world = Self {
            ship: Body::at(CENTRE, Vec2::ZERO),
            heading: -TAU / 4.0,
            lives: 3,
            pickup,
            ..Self::default()
        };
        world.next_wave();
        world
    }

    /// Moves on, and returns what happened and where.
    pub fn advance(&mut self, pilot: &Pilot, seconds: f32) -> Vec<(Happening, Vec2)> {
        let mut happenings = Vec::new();
        let bodies = self.rocks.iter_mut().map(|rock| &mut rock.body).chain(&mut self.shots);
        bodies.chain([&mut self.ship]).for_each(|body| body.drift(seconds));
        self.shots.retain(|shot| shot.age < 0.9);
        self.is_thrusting = pilot.thrusts && self.lives > 0;
        if self.lives > 0 {
            happenings.extend(self.fly(pilot, seconds).map(|happening| (happening, self.ship.place)));
            self.collide(&mut happenings);
        }
        if self.rocks.is_empty() {
            self.next_wave();
            happenings.push((Happening::WaveCleared, CENTRE));
        }
        happenings
    }

    fn next_wave(&mut self) {
        self.wave += 1;
        self.grace = 2.0;
        self.rocks.extend((0..self.wave + 2).map(|_| Rock::new(anywhere() * vec2(1.0, 0.0), 3)));
    }

    fn fly(&mut self, pilot: &Pilot, seconds: f32) -> Option<Happening> {
        self.heading += pilot.turn * 4.5 * seconds;
        self.grace -= seconds;
        self.reload -= seconds;
        let forward = Vec2::angled(self.heading);
        self.ship.velocity +=
            (forward * 300.0 * f32::from(pilot.thrusts) - self.ship.velocity * 0.6) * seconds;
        if pilot.jumps {
            self.ship = Body::at(anywhere(), Vec2::ZERO);
            Some(Happening::Jumped)
        } else if pilot.fires && self.reload <= 0.0 {
            self.reload = 0.16;
            self.shots.push(Body::at(
                self.ship.place + forward * SHIP_RADIUS,
                self.ship.velocity + forward * 450.0,
            ));
            Some(Happening::Shot)
        } else if self.pickup.take_if(|pickup| pickup.is_within(2.0 * SHIP_RADIUS, &self.ship)).is_some() {
            self.has_shield = true;
            Some(Happening::Healed)
        } else {
            None
        }
    }

    fn collide(&mut self, happenings: &mut Vec<(Happening, Vec2)>) {
        for rock in std::mem::take(&mut self.rocks) {
            if let Some(shot) = self.shots.iter().position(|shot| shot.is_within(rock.radius(), &rock.body)) {
                self.shots.swap_remove(shot);
            } else if self.grace <= 0.0 && self.ship.is_within(rock.radius() + SHIP_RADIUS, &rock.body) {
                happenings.push((
                    if self.has_shield { Happening::ShieldHit } else { Happening::ShipLost },
                    self.ship.place,
                ));
                self.take_hit();
            } else {
                self.rocks.push(rock);
                continue;
            }
            happenings.push((Happening::RockBroke { size: rock.size }, rock.body.place));
            if rock.size > 1 {
                self.rocks.extend([(); 2].map(|()| Rock::new(rock.body.place, rock.size - 1)));
            }
            let lives_earned = self.score / POINTS_FOR_A_LIFE;
            self.score += 120 / u32::from(rock.size);
            if self.score / POINTS_FOR_A_LIFE > lives_earned {
                self.lives += 1;
                happenings.push((Happening::ExtraLife, CENTRE));
            }
        }
    }

    fn take_hit(&mut self) {
        if !std::mem::take(&mut self.has_shield) {
            self.lives -= 1;
            self.ship = Body::at(CENTRE, Vec2::ZERO);
        }
        self.grace = 2.0;
        self.pickup.get_or_insert(Body::at(anywhere(), Vec2::ZERO));
    }
}
