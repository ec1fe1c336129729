//! A waveform over a spectrogram, on one axis of time, as a PNG.

use std::convert::Infallible;
use std::io;

use embedded_graphics::mono_font::MonoTextStyle;
use embedded_graphics::mono_font::iso_8859_1::FONT_7X13;
use embedded_graphics::pixelcolor::Rgb888;
use embedded_graphics::prelude::*;
use embedded_graphics::primitives::Rectangle;
use embedded_graphics::text::{Alignment, Baseline, Text, TextStyleBuilder};

use super::{Spectrogram, decibels, peak, waveform};
use crate::Recording;

const SIZE: Size = Size::new(1200, 640);
const WAVES: Rectangle = Rectangle::new(Point::new(56, 32), Size::new(1128, 200));
const SPECTRUM: Rectangle = Rectangle::new(Point::new(56, 240), Size::new(1128, 372));
const LOWEST_HERTZ: f32 = 20.0;
const HIGHEST_HERTZ: f32 = 24_000.0;
/// The decibels from the loudest cell to black.
const DEPTH: f32 = 90.0;

const PAPER: Rgb888 = Rgb888::new(24, 26, 32);
const WELL: Rgb888 = Rgb888::new(10, 11, 16);
const GRID: Rgb888 = Rgb888::new(58, 62, 74);
const INK: Rgb888 = Rgb888::new(200, 204, 214);
const WAVE: Rgb888 = Rgb888::new(86, 200, 190);
const SHADES: [[f32; 3]; 5] =
    [[10., 11., 16.], [52., 24., 104.], [176., 54., 110.], [246., 142., 60.], [252., 250., 200.]];

/// The bytes of a PNG file of the sound, under a title.
pub fn picture(recording: &Recording, title: &str) -> io::Result<Vec<u8>> {
    let mut canvas = Canvas(vec![[PAPER.r(), PAPER.g(), PAPER.b()]; (SIZE.width * SIZE.height) as usize]);
    canvas.label(
        &deunicode::deunicode(title).replace(char::is_control, " "),
        WAVES.top_left - Point::new(0, 16),
        Alignment::Left,
    );
    canvas.waves(recording);
    canvas.spectrum(recording);
    canvas.time_axis(recording.seconds());

    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, SIZE.width, SIZE.height);
    encoder.set_color(png::ColorType::Rgb);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(canvas.0.as_flattened())?;
    writer.finish()?;
    Ok(bytes)
}

struct Canvas(Vec<[u8; 3]>);

impl Canvas {
    /// A lane for each channel, scaled to the peak.
    fn waves(&mut self, recording: &Recording) {
        let Ok(()) = self.fill_solid(&WAVES, WELL);
        let reach = peak(&recording.samples).max(1e-5);
        let lane = WAVES.size.height as i32 / recording.channels as i32;
        for channel in 0..recording.channels {
            let middle = WAVES.top_left.y + lane * channel as i32 + lane / 2;
            let y = |sample: f32| middle - (sample / reach * (lane / 2 - 4) as f32).round() as i32;
            self.rule(Point::new(WAVES.top_left.x, middle), Size::new(WAVES.size.width, 1), GRID);
            self.label(
                &format!("{:.0} dB", decibels(reach)),
                Point::new(WAVES.top_left.x - 6, y(reach) + 3),
                Alignment::Right,
            );
            for (x, [low, high]) in
                WAVES.columns().zip(waveform(recording, channel, WAVES.size.width as usize))
            {
                self.rule(Point::new(x, y(high)), Size::new(1, (y(low) - y(high) + 1) as u32), WAVE);
            }
        }
    }

    fn spectrum(&mut self, recording: &Recording) {
        let Size { width, height } = SPECTRUM.size;
        let top = HIGHEST_HERTZ.min(recording.rate as f32 / 2.0);
        let cells = Spectrogram::of(recording, width as usize, height as usize, LOWEST_HERTZ..=top).decibels;
        let loudest = cells.iter().copied().fold(-DEPTH, f32::max);
        let Ok(()) =
            self.fill_contiguous(&SPECTRUM, cells.iter().map(|cell| shade(1.0 + (cell - loudest) / DEPTH)));
        for (hertz, text) in [
            (30.0, "30 Hz"),
            (100.0, "100"),
            (300.0, "300"),
            (1e3, "1k"),
            (3e3, "3k"),
            (1e4, "10k"),
            (2e4, "20k"),
        ] {
            let down = (top / hertz).ln() / (top / LOWEST_HERTZ).ln() * height as f32;
            if down >= 0.0 {
                let at = SPECTRUM.top_left + Point::new(-4, down as i32);
                self.rule(at, Size::new(4, 1), INK);
                self.label(text, at - Point::new(3, 0), Alignment::Right);
            }
        }
    }

    fn time_axis(&mut self, seconds: f64) {
        let least = seconds.max(1e-4) / 12.0;
        let decade = 10_f64.powf(least.log10().floor());
        let step = [1.0, 2.0, 5.0]
            .map(|digit| digit * decade)
            .into_iter()
            .find(|&step| step >= least)
            .unwrap_or(10.0 * decade);
        for time in (0..=12).map(|tick| f64::from(tick) * step).take_while(|&time| time <= seconds * 0.985) {
            let at = SPECTRUM.top_left
                + Point::new(
                    (time / seconds * f64::from(SPECTRUM.size.width)) as i32,
                    SPECTRUM.size.height as i32,
                );
            self.rule(at, Size::new(1, 4), INK);
            self.label(&format!("{} s", time as f32), at + Point::new(0, 13), Alignment::Center);
        }
    }

    fn rule(&mut self, at: Point, size: Size, color: Rgb888) {
        let Ok(()) = self.fill_solid(&Rectangle::new(at, size), color);
    }

    fn label(&mut self, text: &str, at: Point, alignment: Alignment) {
        let placement = TextStyleBuilder::new().alignment(alignment).baseline(Baseline::Middle).build();
        let Ok(_) =
            Text::with_text_style(text, at, MonoTextStyle::new(&FONT_7X13, INK), placement).draw(self);
    }
}

/// From 0 for silence to 1 for the loudest.
fn shade(level: f32) -> Rgb888 {
    let place = level.clamp(0.0, 0.9999) * (SHADES.len() - 1) as f32;
    let (low, high) = (SHADES[place as usize], SHADES[place as usize + 1]);
    let [red, green, blue] =
        [0, 1, 2].map(|part| (low[part] + (high[part] - low[part]) * place.fract()) as u8);
    Rgb888::new(red, green, blue)
}

impl OriginDimensions for Canvas {
    fn size(&self) -> Size {
        SIZE
    }
}

impl DrawTarget for Canvas {
    type Color = Rgb888;
    type Error = Infallible;

    fn draw_iter<I: IntoIterator<Item = Pixel<Rgb888>>>(&mut self, pixels: I) -> Result<(), Infallible> {
        let bounds = self.bounding_box();
        for Pixel(at, color) in pixels.into_iter().filter(|pixel| bounds.contains(pixel.0)) {
            self.0[(at.y * SIZE.width as i32 + at.x) as usize] = [color.r(), color.g(), color.b()];
        }
        Ok(())
    }
}
