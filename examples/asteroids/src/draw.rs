//! Draws the world in lines, as large as fits.

use std::f32::consts::TAU;

use egui::{Align2, Color32, FontId, Rect, Shape, Stroke, Ui, Vec2, vec2};

use crate::world::{SHIP_RADIUS, SIZE, World};

pub fn draw(world: &World, ui: &Ui) {
    let scale = (ui.max_rect().size() / SIZE).min_elem();
    let field = Rect::from_center_size(ui.max_rect().center(), SIZE * scale);
    let painter = ui.painter_at(field);
    let on_screen = |place: Vec2| field.min + place * scale;
    // Corners are angles and distances from the centre.
    let outline = |centre: Vec2, corners: &[(f32, f32)], color: Color32| {
        let points =
            corners.iter().map(|&(angle, distance)| on_screen(centre + Vec2::angled(angle) * distance));
        painter.add(Shape::closed_line(points.collect(), Stroke::new(1.5, color)));
    };

    for rock in &world.rocks {
        let mut dents = fastrand::Rng::with_seed(rock.shape);
        let corner = |n: usize| {
            (n as f32 * TAU / 11.0 + rock.body.age * 0.4, rock.radius() * (0.75 + 0.35 * dents.f32()))
        };
        outline(rock.body.place, &std::array::from_fn::<_, 11, _>(corner), Color32::LIGHT_GRAY);
    }
    for shot in &world.shots {
        painter.circle_filled(on_screen(shot.place), 2.0, Color32::WHITE);
    }
    let text = |place, anchor, text: &str, color| {
        painter.text(on_screen(place), anchor, text, FontId::monospace(20.0 * scale.max(0.1)), color)
    };
    if let Some(pickup) = &world.pickup {
        painter.circle_stroke(on_screen(pickup.place), 10.0 * scale, (1.5, Color32::LIGHT_GREEN));
        text(pickup.place, Align2::CENTER_CENTER, "+", Color32::LIGHT_GREEN);
    }
    text(
        vec2(12.0, 10.0),
        Align2::LEFT_TOP,
        &format!("{}  lives {}", world.score, world.lives),
        Color32::WHITE,
    );
    if world.lives == 0 {
        text(SIZE / 2.0, Align2::CENTER_CENTER, "Game over. Enter starts again.", Color32::WHITE);
        return;
    }

    let ship = world.ship.place;
    let heading = world.heading;
    let hull = [0.0, 2.5, -2.5].map(|angle| (heading + angle, SHIP_RADIUS));
    outline(ship, &hull, if world.grace > 0.0 { Color32::GRAY } else { Color32::WHITE });
    if world.is_thrusting {
        let flame = [(heading + 2.8, SHIP_RADIUS), (heading + TAU / 2.0, 22.0), (heading - 2.8, SHIP_RADIUS)];
        outline(ship, &flame, Color32::ORANGE);
    }
    if world.has_shield {
        painter.circle_stroke(on_screen(ship), 18.0 * scale, (1.0, Color32::LIGHT_GREEN));
    }
}
