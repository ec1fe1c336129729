use serde_json::Value;

use super::{Desk, TONE, patch, peak, rms, sine};

const HISS: &str = r#""out": Noise(color: Pink, gain: 0.3)"#;

#[test]
fn variants_are_the_next_seeds_and_a_folder_keeps_its_shape() {
    let desk = Desk::new();
    desk.write("bank/wind/hiss.ron", &patch(HISS));
    desk.write("bank/tone.v2.ron", TONE);
    desk.ok("patchcue render bank -o wavs --variants 2 --seed 5 --set hz=200");
    assert_eq!(desk.list("wavs"), ["tone.v2_01.wav", "tone.v2_02.wav", "wind"]);
    desk.ok("patchcue render tone.ron -o takes/ --variants 1");
    assert_eq!(desk.list("takes"), ["tone_01.wav"]);
    desk.render("bank/wind/hiss.ron --seed 6");
    assert!(desk.read("wavs/wind/hiss_02.wav") == desk.read("out.wav"));
    assert!(desk.read("wavs/wind/hiss_01.wav") != desk.read("out.wav"));

    desk.write("bank/long.ron", &patch(r#""out": Envelope(segments: [Hold(time: 3600), Hold(time: 9), Line(to: 1, time: 1), Step(to: 0)])"#));
    desk.fails("patchcue render bank -o more", 1, "long.ron");
    assert!(!desk.path("more").exists());
}

#[test]
fn sox_and_ffmpeg_read_every_format_alike_and_without_a_warning() {
    let desk = Desk::new();
    desk.write("wide.ron", &patch(r#""hiss": Noise(gain: 0.3), "out": Pan(input: "hiss", pan: 0.5)"#));
    for format in ["i16", "i24", "f32"] {
        // The loop has an odd number of frames, so 24 bits of mono need a byte of padding.
        for source in
            ["tone.ron", "wide.ron --dither", "tone.ron --loop 0.11 --rate 44100", "wide.ron --loop 0.1"]
        {
            let wav = desk.render(&format!("{source} --format {format} --hold 0.1"));
            // Plain PCM has no channel mask, and ffmpeg would remark that one channel is mono.
            for reader in [
                "sox -V2 out.wav -t f32 raw",
                "ffmpeg -v warning -y -guess_layout_max 0 -i out.wav -f f32le raw",
            ] {
                assert_eq!(desk.ok(reader).err, "", "{source} {format}");
                let raw = desk.read("raw");
                assert_eq!(raw.len(), 4 * wav.samples.len());
                let read = raw.as_chunks().0.iter().map(|bytes| f64::from(f32::from_le_bytes(*bytes)));
                assert!(peak(read.zip(&wav.samples).map(|(a, b)| a - b)) < 1e-6);
            }
        }
    }
}

#[test]
fn a_loop_played_twice_has_no_step_and_no_dip() {
    let desk = Desk::new();
    let chord = r#""a": Oscillator(frequency: 220.3, gain: 0.3), "b": Oscillator(frequency: 331.7, gain: 0.3), "out": Gain(input: ["a", "b"])"#;
    desk.write("chord.ron", &patch(chord));
    desk.write("hiss.ron", &patch(r#""out": Noise(gain: 0.3)"#));
    // Half a cycle over is the worst case: the end meets the start in opposite phase.
    for (source, decibels) in [
        ("tone.ron --set hz=440.5", 0.2),
        ("tone.ron --set hz=55.5", 0.3),
        ("chord.ron", 1.0),
        ("hiss.ron", 0.5),
    ] {
        let once = desk.render(&format!("{source} --loop 1 --format f32")).samples;
        assert_eq!(once.len(), 48_000);
        let twice = once.repeat(2);
        let plain = desk.render(&format!("{source} --format f32")).samples;
        let roughness = |samples: &[f64]| peak(samples.windows(3).map(|x| x[0] - 2.0 * x[1] + x[2]));
        assert!(roughness(&twice) < 1.4 * roughness(&plain[..90_000]), "{source}");
        let levels = twice
            .windows(4800)
            .step_by(480)
            .map(|window| 20.0 * (rms(window) / rms(&plain[..90_000])).log10());
        let worst = peak(levels);
        assert!(worst < decibels, "{source}: {worst} dB");
    }
}

#[test]
fn a_loop_has_its_points_and_a_one_shot_rings_on_under_its_next_round() {
    let desk = Desk::new();
    desk.write("ping.ron", &patch(r#""tone": Oscillator(), "out": Envelope(input: "tone", start: 0.4, segments: [Line(to: 0, time: 0.5)])"#));
    let whole = desk.render("ping.ron --format f32").samples;
    let looped = desk.render("ping.ron --loop 0.2 --format f32").samples;
    assert_eq!(looped.len(), 9600);
    assert!(
        peak((0..9600).map(|frame| looped[frame] - whole[frame..].iter().step_by(9600).sum::<f64>())) < 1e-6
    );

    let bytes = desk.read("out.wav");
    let words =
        Vec::from_iter(bytes[bytes.len() - 68..].as_chunks().0.iter().map(|word| u32::from_le_bytes(*word)));
    let [name, size, loops, kind, first, last] = [0, 1, 9, 12, 13, 14].map(|index| words[index]);
    assert_eq!((&name.to_le_bytes(), size, loops, kind, first, last), (b"smpl", 60, 1, 0, 0, 9599));
    assert_eq!(bytes[4..8], (bytes.len() as u32 - 8).to_le_bytes());
}

#[test]
fn godot_and_a_sampler_both_repeat_a_loop_exactly() {
    let desk = Desk::new();
    desk.write("game/project.godot", "");
    desk.ok("patchcue render tone.ron --loop 0.25 --format i24 --dither -o plain.wav");
    desk.ok("patchcue render tone.ron --loop 0.25 --format i24 --dither -o game/sounds/inside.wav");
    desk.ok("patchcue render tone.ron --loop 0.25 --format i24 --dither --godot -o flag.wav");
    assert!(desk.read("flag.wav") == desk.read("game/sounds/inside.wav"));
    let round = desk.wav("plain.wav").samples;
    assert_eq!(round.len(), 12_000);

    // Godot takes the points of the last chunk, plays up to and with the end, and goes back by their distance.
    let bytes = desk.read("flag.wav");
    let chunk = bytes.windows(4).rposition(|name| name == b"smpl").unwrap();
    let [begin, end] =
        [52, 56].map(|at| u32::from_le_bytes(*bytes[chunk + at..].first_chunk().unwrap()) as usize);
    let frames =
        std::iter::successors(Some(0), |&at| Some(if at < end { at + 1 } else { at + 1 - (end - begin) }));
    let stored = desk.wav("flag.wav").samples;
    assert!(frames.map(|at| stored[at]).take(40_000).eq(round.iter().copied().cycle().take(40_000)));

    for file in ["plain.wav", "flag.wav"] {
        let nodes = format!(r#""clip": File(path: "{file}"), "out": Sampler(sources: ["clip"], mode: Loop)"#);
        desk.write("player.ron", &patch(&nodes));
        let played = desk.render("player.ron --format f32").samples;
        let error = peak((1000..90_000).map(|frame| played[frame] - round[frame % 12_000]));
        assert!(error < 1e-3, "{file}: {error}");
    }
}

#[test]
fn a_sampler_plays_a_files_intro_once_and_then_its_loop() {
    let desk = Desk::new();
    let tones = "aevalsrc=0.5*sin(2*PI*t*(1000-600*lt(t\\,0.1)))";
    let tags = "-metadata LOOPSTART=9600 -metadata LOOPLENGTH=4800";
    desk.ok(&format!("ffmpeg -f lavfi -i '{tones}:s=48000:d=0.4' {tags} music.flac"));
    desk.write(
        "player.ron",
        &patch(r#""clip": File(path: "music.flac"), "out": Sampler(sources: ["clip"], mode: Loop)"#),
    );
    let played = desk.render("player.ron --format f32").samples;
    let error = |hertz, frames: std::ops::Range<usize>| {
        peak(frames.map(|at| played[at] - 0.5 * sine(hertz, at, 48_000)))
    };
    assert!(error(400.0, 500..4700) < 1e-3 && error(1000.0, 4900..90_000) < 1e-3);
}

#[test]
fn an_audio_file_given_as_a_patch_is_named_and_not_printed() {
    let desk = Desk::new();
    desk.ok("ffmpeg -f lavfi -i sine=d=0.1 x.ogg");
    desk.fails("patchcue inspect x.ogg", 1, "this is an audio file");
    desk.ok("cp x.ogg x.ron");
    let said = desk.run("patchcue inspect x.ron").err;
    assert!(said.contains("this is an Ogg file") && !said.contains("OggS"), "{said}");
}

#[test]
fn loudness_is_met_as_ffmpeg_measures_it_unless_the_peak_is_in_the_way() {
    let desk = Desk::new();
    desk.write("hiss.ron", &patch(HISS));
    desk.render("hiss.ron --loudness -27");
    let report = desk.ok("ffmpeg -nostats -i out.wav -af ebur128 -f null -").err;
    let measured: f64 =
        report.rsplit(" I:").next().unwrap().split_whitespace().next().unwrap().parse().unwrap();
    assert!((measured + 27.0).abs() < 0.15, "{measured}");

    assert!(
        desk.ok("patchcue render tone.ron --loudness -1 -o out.wav").err.contains("reaches only -4.0 LUFS")
    );
    assert!((peak(desk.wav("out.wav").samples) - 0.891).abs() < 0.005);
    assert!((peak(desk.render("tone.ron --peak -20").samples) - 0.1).abs() < 0.001);
}

#[test]
fn dither_keeps_a_tone_that_is_under_one_step() {
    let desk = Desk::new();
    desk.write("faint.ron", &patch(r#""out": Oscillator(frequency: 1000, gain: 0.00001)"#));
    assert_eq!(peak(desk.render("faint.ron").samples), 0.0);
    let samples = &desk.render("faint.ron --dither").samples[..96_000];
    let level =
        samples.iter().enumerate().map(|(frame, x)| x * sine(1000.0, frame, 48_000)).sum::<f64>() / 48_000.0;
    assert!((level / 1e-5 - 1.0).abs() < 0.03, "{level}");
    // Triangular dither and rounding together leave half a step of noise.
    let noise =
        Vec::from_iter(samples.iter().enumerate().map(|(frame, x)| x - 1e-5 * sine(1000.0, frame, 48_000)));
    assert!((rms(&noise) * 32768.0 - 0.5).abs() < 0.01);
}

#[test]
fn inspect_lists_the_cost_of_each_node_that_runs_by_its_path() {
    let desk = Desk::new();
    desk.write(
        "outer.ron",
        r#"Patch(version: 1, output: "room", nodes: {
            "inner": Subpatch(path: "tone.ron"), "room": Reverb(input: "inner"), "unused": Noise() })"#,
    );
    let printed: Value = serde_json::from_str(&desk.ok("patchcue inspect outer.ron --json").out).unwrap();
    let nodes = printed["patches"][0]["nodes"].as_array().unwrap();
    let paths: Vec<_> = nodes.iter().map(|node| node["path"].as_str().unwrap()).collect();
    assert!(
        paths.contains(&"room") && paths.contains(&"inner..out") && !paths.contains(&"unused"),
        "{paths:?}"
    );
    assert!(nodes.is_sorted_by_key(|node| -node["cost_percent"].as_f64().unwrap()));
    assert!(desk.ok("patchcue inspect outer.ron").out.contains("% of the cost: node \"room\""));
}

#[test]
fn inspect_gives_a_sines_known_figures_and_draws_it() {
    let desk = Desk::new();
    let printed: Value =
        serde_json::from_str(&desk.ok("patchcue inspect tone.ron --json --png a.png").out).unwrap();
    let figure = |name: &str| printed["patches"][0][name].as_f64().unwrap();
    for (name, value, error) in
        [("seconds", 2.01, 0.002), ("peak_dbfs", -6.02, 0.01), ("loudness_lufs", -9.03, 0.1)]
    {
        assert!((figure(name) - value).abs() <= error, "{name}: {printed}");
    }
    assert!(figure("cost_percent") > 0.0 && figure("voice_bytes") > 0.0);
    assert!(desk.ok("patchcue inspect tone.ron").out.contains("parameter \"hz\": 20 to 8000, default 1000"));

    let mut reader = png::Decoder::new(std::io::Cursor::new(desk.read("a.png"))).read_info().unwrap();
    let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
    let width = reader.next_frame(&mut pixels).unwrap().width as usize;
    // The spectrogram has 372 rows from y = 240, from 24 kHz down to 20 Hz.
    let brightest = (240..612).max_by_key(|y| pixels[3 * (y * width + 600) + 1]).unwrap();
    assert!((brightest as f64 - 240.0 - 372.0 * 24_f64.ln() / 1200_f64.ln()).abs() < 2.0, "{brightest}");
}

#[test]
fn variants_never_repeat_a_pick_and_begin_with_the_seed() {
    let desk = Desk::new();
    desk.write(
        "pick.ron",
        &patch(r#""note": Pick(values: [200, 300, 400]), "out": Oscillator(frequency: "note", gain: 0.3)"#),
    );
    desk.ok("patchcue render pick.ron -o take.wav --variants 30 --seed 5 --hold 0.01");
    let takes: Vec<_> = (1..=30).map(|number| desk.read(&format!("take_{number:02}.wav"))).collect();
    assert!(takes.windows(2).all(|pair| pair[0] != pair[1]));
    desk.render("pick.ron --seed 5 --hold 0.01");
    assert!(desk.read("out.wav") == takes[0]);
}
