use patchcue_nodes::BLOCK;
use patchcue_tests::*;

fn body(fields: &str) -> Rig {
    Rig::nodes(&format!(r#""hiss": Noise(), "out": Body({fields})"#))
}

#[test]
fn its_modes_are_as_many_as_asked_and_spaced_as_those_of_a_beam() {
    let tuned = |shape: u32| {
        let fields = "lowest: 400, highest: 10000, rolloff: 0, decay: 8, damping: 0, modes: 40, diffusion: 0";
        // A bin is a hertz.
        let bins = spectrum(&body(&format!("{fields}, ripple: 0, shape: {shape}")).render(1.0));
        let is_mode = |&bin: &usize| bins[bin] > 3e-4 && bins[bin] > bins[bin - 1].max(bins[bin + 1]);
        Vec::from_iter((20..20_000).filter(is_mode))
    };
    let modes = tuned(0);
    assert_eq!((modes.len(), modes[0]), (40, 400));
    for (number, &hertz) in modes.iter().enumerate() {
        assert!(((hertz as f64).sqrt() - (20.0 + 2.0 * number as f64)).abs() < 1.0, "{hertz} Hz");
    }
    assert!(tuned(1).iter().filter(|hertz| modes.contains(hertz)).count() < 5);
}

/// The mean level in decibels of the octave round `hertz`, over 0.1 s from each of two times, in many objects.
fn octave_levels(fields: &str, rate: u32, hertz: &[f64]) -> Vec<[f64; 2]> {
    let rig = body(&format!("shape: (min: 0, max: 9999), lowest: 100, highest: 12800, ripple: 0, {fields}"))
        .rate(rate);
    let takes = Vec::from_iter((0..40).map(|seed| rig.clone().seed(seed).render(0.3)));
    let level = |hertz: f64, tenths: usize| {
        let tenth = rate as usize / 10;
        let band =
            |take: &Vec<f32>| band_rms(&take[tenths * tenth..][..tenth], rate, hertz / 1.414, hertz * 1.414);
        db((takes.iter().map(|take| band(take).powi(2)).sum::<f64>() / takes.len() as f64).sqrt())
    };
    hertz.iter().map(|&hertz| [level(hertz, 0), level(hertz, 2)]).collect()
}

#[test]
fn modes_and_noise_have_the_same_slopes_and_level_at_every_rate() {
    // The power in each octave is (f / 800)² below the peak and (800 / f)² above, and 0.2² / 2 in all.
    let area = (2.0 - 8f64.powi(-2) - 16f64.powi(-2)) / 4f64.ln();
    let expected = |octaves: f64| {
        let power = 0.02 / area * 4f64.powf(-octaves) * 1.5 / 4f64.ln();
        // By the middle of the first tenth of a second it has fallen by 0.15 dB.
        db(power.sqrt()) - 0.15
    };
    for (diffusion, rate) in [(0, 48_000), (1, 48_000), (1, 32_000), (1, 96_000)] {
        let fields =
            format!("peak: 800, rolloff: 6.02, decay: 20, damping: 0, modes: 64, diffusion: {diffusion}");
        let levels = octave_levels(&fields, rate, &[400.0, 1600.0, 3200.0, 6400.0]);
        for ([level, _], octaves) in levels.iter().zip([1.0, 1.0, 2.0, 3.0]) {
            assert!((level - expected(octaves)).abs() < 1.5, "{diffusion} at {rate} Hz: {levels:?}");
        }
    }
}

#[test]
fn ripple_gives_the_modes_and_the_noise_the_same_humps() {
    // What it does to each third of an octave from 1.6 to 5 kHz, in several objects.
    let humps = |diffusion: u32| {
        let mut changes = Vec::new();
        for shape in 0..8 {
            let fields = format!(
                "lowest: 1200, highest: 7000, decay: 20, modes: 64, shape: {shape}, diffusion: {diffusion}"
            );
            let [flat, rippled] =
                [0, 1].map(|ripple| body(&format!("{fields}, ripple: {ripple}")).render(0.2));
            for low in (0..5).map(|third| 1600.0 * f64::exp2(f64::from(third) / 3.0)) {
                let level = |take: &[f32]| db(band_rms(take, 48_000, low, 1.26 * low));
                changes.push((level(&rippled) - level(&flat)) as f32);
            }
        }
        let mean = changes.iter().sum::<f32>() / changes.len() as f32;
        Vec::from_iter(changes.iter().map(|change| change - mean))
    };
    // Three sines of 6 dB deviate by 7.4 dB, and a little less once they are averaged over a band.
    assert!((rms(&humps(0)) - 7.0).abs() < 1.5, "{}", rms(&humps(0)));
    // The noise follows only the broader ones.
    assert_close(&humps(1), &humps(0), -5.0, "humps");
}

#[test]
fn each_octave_dies_as_damping_and_linger_say() {
    for (fields, seconds) in [
        ("diffusion: 0, decay: 4, peak: 800", 4.0),
        ("diffusion: 1, decay: 1, linger: 3, peak: 800", 3.0),
        ("diffusion: 1, decay: 2, size: 1.25, peak: 1000", 2.5),
    ] {
        let levels = octave_levels(&format!("{fields}, damping: 0.5, rolloff: 0"), 48_000, &[1600.0, 6400.0]);
        for ([early, late], octaves) in levels.iter().zip([1.0, 3.0]) {
            let expected = 60.0 * 0.2 / seconds * f64::exp2(0.5 * octaves);
            assert!((early - late - expected).abs() < 1.2, "{fields}: {levels:?}");
        }
    }
}

#[test]
fn rubbing_convolves_with_a_strike_and_is_as_loud_at_every_rate() {
    let hiss = Rig::nodes(r#""out": Noise(seed: "hiss")"#).render(0.02);
    let response = body("diffusion: 0").render(0.02);
    let convolved = |n: usize| (0..=n).map(|k| hiss[k] * response[n - k]).sum::<f32>();
    let expected = Vec::from_iter((0..hiss.len()).map(convolved));
    let rubbed = body(r#"diffusion: 0, strike: 0, input: "hiss""#).render(0.02);
    let scale = (rms(&rubbed) / rms(&expected)) as f32;
    assert_close(&rubbed, &Vec::from_iter(expected.iter().map(|x| x * scale)), -60.0, "rubbed");

    let level = |diffusion: u32, rate: u32| {
        let fields = format!(
            r#"diffusion: {diffusion}, damping: 0, variation: 0, ripple: 0, strike: 0, input: "hiss""#
        );
        db(rms(&body(&fields).rate(rate).render(3.0)))
    };
    let levels = [level(0, 48_000), level(0, 96_000), level(1, 32_000), level(1, 48_000), level(1, 96_000)];
    assert!(levels.iter().all(|level| (level - levels[0]).abs() < 1.5), "{levels:?}");

    // These reach up to half of any rate.
    let grit = Rig::nodes(r#""grit": Particles(density: 9000), "out": Body(input: "grit", diffusion: 1)"#);
    let [usual, high] = [48_000, 192_000].map(|rate| rms(&grit.clone().rate(rate).render(2.0)));
    assert!(db(high / usual).abs() < 0.7, "{}", db(high / usual));
}

#[test]
fn a_soft_strike_is_duller_and_a_stream_of_them_leaves_no_offset() {
    let brightness = |velocity: f32| {
        let take = Rig::steered(r#""out": Body(decay: 2, ripple: 0, trigger: "$hit")"#)
            .hit(0.0, velocity)
            .render(0.1);
        db(band_rms(&take, 48_000, 4000.0, 6000.0) / band_rms(&take, 48_000, 100.0, 600.0))
    };
    // Two halvings of the velocity and three octaves, at 0.9 dB for each pair.
    assert!((brightness(1.0) - brightness(0.25) - 5.4).abs() < 1.0);

    let scraped = Rig::nodes(r#""scrape": Bumps(rate: 4000), "out": Body(trigger: "scrape")"#).render(2.0);
    let offset = scraped.iter().sum::<f32>() / scraped.len() as f32;
    assert!(f64::from(offset.abs()) < 0.002 * rms(&scraped), "{offset}");
}

#[test]
fn it_ends_once_it_is_silent_and_dies_away_while_the_voice_is_virtual() {
    let rig = body("decay: 0.3, linger: 3");
    let take = rig.take(3.0);
    let last_sound = take.left.iter().rposition(|x| x.abs() > 1e-4).unwrap() as f64 / 48_000.0;
    assert!((last_sound - 0.01..last_sound + 0.15).contains(&take.ended.unwrap()), "{last_sound}");

    let (mut voice, mut scratch) = rig.voice();
    voice.skip(&mut scratch, 1.0, 16, &[]);
    voice.skip(&mut scratch, 1.0, 16, &[]);
    let resumed = rig.resume(&mut voice, &mut scratch, 0.2).left;
    assert!(db(rms(&resumed) / rms(&take.left[32 * BLOCK..][..9600])).abs() < 3.0);
}
