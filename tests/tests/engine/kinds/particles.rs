use patchcue_nodes::kinds::particles::Stream;
use patchcue_tests::*;

#[test]
fn sparse_ones_come_at_their_density_and_fall_at_their_decay() {
    let samples = Rig::nodes(r#""out": Particles(density: 10, decay: 0.004, scatter: 0)"#).render(40.0);
    let starts: Vec<_> = (100..samples.len() - 200)
        .filter(|&at| samples[at].abs() > 0.02 && peak(&samples[at - 100..at]) <= 0.02)
        .collect();
    // A Poisson count of 400 has a deviation of 20.
    assert!((340..460).contains(&starts.len()), "{}", starts.len());
    let level = |lag: usize| {
        let mut levels: Vec<_> = starts.iter().map(|at| db(rms(&samples[at + lag..][..24]))).collect();
        levels.sort_by(f64::total_cmp);
        levels[levels.len() / 2]
    };
    assert!((level(4) - level(100) - 30.0).abs() < 1.0, "{} dB in half the decay", level(4) - level(100));
}

#[test]
fn a_stream_has_its_stated_power_in_each_hertz_at_every_rate() {
    for (density, decay, scatter) in [(500.0, 0.002, 0.0), (3000.0, 0.01, 30.0), (48_000.0, 0.05, 6.0)] {
        let white = 1000.0 / 24_000.0 / 3.0;
        let expected = db((white * f64::from(Stream { density, decay, scatter }.power())).sqrt());
        for rate in [8000, 48_000, 96_000] {
            let nodes =
                format!(r#""out": Particles(density: {density}, decay: {decay}, scatter: {scatter})"#);
            let found = db(band_rms(&Rig::nodes(&nodes).rate(rate).render(6.0), rate, 2000.0, 3000.0));
            assert!((found - expected).abs() < 0.8, "{density}/s at {rate} Hz: {found}, not {expected}");
        }
    }
}

#[test]
fn it_ends_once_its_density_has() {
    let take = Rig::nodes(
        r#""fall": Envelope(start: 2000, segments: [Line(to: 0, time: 0.2)]),
        "out": Particles(density: "fall", decay: 0.15, scatter: 0)"#,
    )
    .take(1.0);
    assert!((0.3..0.45).contains(&take.ended.unwrap()), "{:?}", take.ended);
}
