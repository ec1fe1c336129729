use patchcue_tests::*;

#[test]
fn it_holds_the_input_of_each_triggers_frame() {
    let tone = r#""tone": Oscillator(frequency: 31), "clock": Clock(rate: 480)"#;
    let input = Rig::nodes(&format!(r#"{tone}, "out": Gain(input: "tone")"#)).render(0.1);
    let expected: Vec<_> = (0..4800).map(|frame| input[frame / 100 * 100]).collect();
    assert!(
        Rig::nodes(&format!(r#"{tone}, "out": SampleHold(input: "tone", trigger: "clock")"#)).render(0.1)
            == expected
    );
}

#[test]
fn it_holds_a_velocity_or_a_parameter() {
    let velocity =
        Rig::steered(r#""out": SampleHold(input: "$hit", trigger: "$hit")"#).hit(0.01, 0.25).render(0.1);
    assert_eq!([velocity[479], velocity[480], velocity[4799]], [0.0, 0.25, 0.25]);
    let fixed = Rig::steered(r#""out": SampleHold(input: "$x")"#).set(0.0, 3.0).set(0.01, 5.0).render(0.1);
    assert!(fixed.iter().all(|&value| value == 3.0));
}

#[test]
fn it_ends_once_it_has_read_an_input_that_has() {
    Rig::nodes(
        r#""fall": Envelope(start: 1, segments: [Line(to: 0, time: 0.15)]), "clock": Clock(rate: 10),
           "out": SampleHold(input: "fall", trigger: "clock")"#,
    )
    .assert_ends_at(0.2);
}
