//! Draws the place from above, with what the walker hears of each source.

use egui::{Align2, Color32, FontId, Pos2, Rect, Shape, Ui, Vec2, emath::Rot2};

use crate::sounds::Sounds;
use crate::world::{CAVE, SIZE, WALKER_RADIUS, WALLS, World};

const GRASS: Color32 = Color32::from_rgb(28, 44, 30);
const ROCK: Color32 = Color32::from_rgb(26, 26, 38);

pub fn draw(world: &World, sounds: &Sounds, ui: &Ui) {
    let scale = (ui.max_rect().size() / SIZE).min_elem();
    let field = Rect::from_center_size(ui.max_rect().center(), SIZE * scale);
    let painter = ui.painter_at(field);
    let on_screen = |place: Pos2| field.min + place.to_vec2() * scale;
    let fill = |area: Rect, color| {
        painter.rect_filled(Rect::from_min_max(on_screen(area.min), on_screen(area.max)), 0.0, color)
    };
    // A triangle that opens from `place` towards `reach`.
    let wedge = |place: Pos2, reach: Vec2, color| {
        let corners = [Vec2::ZERO, Rot2::from_angle(-0.7) * reach, Rot2::from_angle(0.7) * reach];
        let corners = corners.map(|corner| on_screen(place + corner));
        painter.add(Shape::convex_polygon(corners.into(), color, (0.0, color)))
    };
    let text = |place, text: &str, size| {
        painter.text(
            on_screen(place),
            Align2::CENTER_BOTTOM,
            text,
            FontId::proportional(size),
            Color32::WHITE,
        )
    };

    painter.rect_filled(field, 0.0, GRASS);
    fill(CAVE, ROCK);
    for wall in &WALLS {
        fill(wall.area, Color32::GRAY);
    }
    // The gems flash on each beat of the music.
    let flash = sounds.audio.beat().map_or(0.0, |beat| 1.0 - beat.rem_euclid(1.0) as f32);
    for &gem in &world.gems {
        painter.circle_filled(on_screen(gem), (0.2 + 0.2 * flash) * scale, Color32::LIGHT_BLUE);
    }
    for (source, voice) in sounds.sources() {
        let color = match voice.why_unheard() {
            Some(_) => Color32::DARK_GRAY,
            None => Color32::LIGHT_GREEN.lerp_to_gamma(Color32::RED, world.occlusion(source.place)),
        };
        painter.line_segment([on_screen(world.walker), on_screen(source.place)], (1.0, color));
        if let Some(facing) = source.facing {
            wedge(source.place, facing * 3.0, Color32::from_white_alpha(24));
        }
        painter.circle_filled(on_screen(source.place), 0.4 * scale, Color32::ORANGE);
        text(source.place + Vec2::UP * 0.6, source.name, 14.0);
    }
    wedge(world.walker, Vec2::angled(world.heading) * 1.5, Color32::from_white_alpha(70));
    painter.circle_filled(on_screen(world.walker), WALKER_RADIUS * scale, Color32::WHITE);
    if let Some(words) = sounds.subtitle() {
        text(Pos2::new(SIZE.x / 2.0, SIZE.y - 0.5), words, 18.0);
    }
}
