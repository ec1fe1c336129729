//! Sweeps, FM and filtered waves against Chromium's `OfflineAudioContext`.

use std::process::Command;

use patchcue_tests::*;

/// A name, our nodes, and the same sound in Web Audio. Chromium scales saw and square by 0.848.
const SOUNDS: &[(&str, &str, &str)] = &[
    (
        "square sweep",
        r#""f": Envelope(start: 1400, segments: [Exp(to: 90, time: 0.8)]), "out": Oscillator(shape: Square, frequency: "f", gain: 0.848)"#,
        "const o = tone('square', 1400); o.frequency.setValueAtTime(1400, 0).exponentialRampToValueAtTime(90, 0.8); return o;",
    ),
    (
        "triangle under an envelope",
        r#""o": Oscillator(shape: Triangle, frequency: 330, detune: 40),
        "out": Envelope(input: "o", segments: [Line(to: 1, time: 0.05), Decay(to: 0, tau: 0.2)])"#,
        "const o = tone('triangle', 330), g = gain(0); o.detune.value = 40;
        g.gain.setValueAtTime(0, 0).linearRampToValueAtTime(1, 0.05).setTargetAtTime(0, 0.05, 0.2); return o.connect(g);",
    ),
    (
        "FM through zero",
        r#""m": Oscillator(frequency: 173, gain: 1500), "out": Oscillator(frequency: [440, "m"])"#,
        "const o = tone('sine', 440); tone('sine', 173).connect(gain(1500)).connect(o.frequency); return o;",
    ),
    (
        "saw through a swept resonant lowpass",
        r#""o": Oscillator(shape: Saw, frequency: 110, gain: 0.848), "f": Envelope(start: 5000, segments: [Exp(to: 200, time: 1)]),
        "out": Biquad(input: "o", frequency: "f", q: 3.981)"#,
        "const f = new BiquadFilterNode(c, {type: 'lowpass', Q: 12});
        f.frequency.setValueAtTime(5000, 0).exponentialRampToValueAtTime(200, 1); return tone('sawtooth', 110).connect(f);",
    ),
    (
        "square through a bandpass and a peak",
        r#""o": Oscillator(shape: Square, frequency: 147, gain: 0.848), "b": Biquad(input: "o", mode: Bandpass, frequency: 900, q: 2),
        "out": Biquad(input: "b", mode: Peak, frequency: 2500, q: 1.5, boost: 12)"#,
        "return tone('square', 147).connect(new BiquadFilterNode(c, {type: 'bandpass', frequency: 900, Q: 2}))
        .connect(new BiquadFilterNode(c, {type: 'peaking', frequency: 2500, Q: 1.5, gain: 12}));",
    ),
];

fn chromium_takes() -> Vec<Vec<f32>> {
    let builders: Vec<_> =
        SOUNDS.iter().map(|sound| format!("(c, tone, gain) => {{ {} }}", sound.2)).collect();
    let folder = tempfile::tempdir().unwrap();
    // The page's image keeps it from counting as loaded, and so from being dumped, until the sounds are rendered.
    let server = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let page = format!(
        "<img src='http://{}/'><script>Promise.all([{}].map(async build => {{
            const c = new OfflineAudioContext(1, 48000, 48000);
            const tone = (type, frequency) => {{ const o = new OscillatorNode(c, {{type, frequency}}); o.start(); return o; }};
            build(c, tone, gain => new GainNode(c, {{gain}})).connect(c.destination);
            return Array.from((await c.startRendering()).getChannelData(0));
        }})).then(takes => {{ document.body.append('@' + JSON.stringify(takes) + '@'); document.images[0].src = 'data:,'; }});</script>",
        server.local_addr().unwrap(),
        builders.join(",")
    );
    std::fs::write(folder.path().join("page.html"), page).unwrap();
    let mut command = Command::new("chromium");
    command.args([
        "--headless",
        "--disable-gpu",
        "--no-first-run",
        "--disable-background-networking",
        "--disable-quic",
    ]);
    command.args(["--disable-component-update", "--disable-sync", "--timeout=120000", "--dump-dom"]);
    // Chromium will not start its sandbox as root.
    if std::os::unix::fs::MetadataExt::uid(&folder.path().metadata().unwrap()) == 0 {
        command.arg("--no-sandbox");
    }
    command.arg(format!("--user-data-dir={}", folder.path().join("profile").display()));
    let output = command
        .arg(format!("file://{}/page.html", folder.path().display()))
        .output()
        .expect("chromium is on the PATH");
    let dump = String::from_utf8(output.stdout).unwrap();
    serde_json::from_str(dump.rsplit('@').nth(1).expect("the page holds the takes")).unwrap()
}

fn spectrogram(samples: &[f32]) -> Vec<f32> {
    samples
        .windows(2048)
        .step_by(512)
        .flat_map(|frame| spectrum(frame).into_iter().map(|bin| bin as f32))
        .collect()
}

#[test]
fn spectrograms_match_within_30_db() {
    for ((name, nodes, _), theirs) in SOUNDS.iter().zip(chromium_takes()) {
        let ours = spectrogram(&Rig::nodes(nodes).render(1.0));
        let theirs = spectrogram(&theirs);
        println!("{name}: {:.1} dB", error_db(&ours, &theirs));
        assert_close(&ours, &theirs, -30.0, name);
    }
}
