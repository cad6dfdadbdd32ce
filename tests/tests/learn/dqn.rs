use clawfin::claw::{Machine, Policy, Settings, Snapshot};
use clawfin_learn::{AnyPolicy, Dqn, Weights};
use clawfin_tests::on_threads;
use clawfin_tests::tries::{fresh_wins, machine, wins};
use safetensors::Dtype;
use safetensors::tensor::TensorView;

fn play(machine: &mut Machine, player: &mut AnyPolicy, ticks: usize) -> u64 {
    for _ in 0..ticks {
        player.drive(machine);
        machine.step();
    }
    machine.hash()
}

/// A file of tensors that are each full of one number.
fn file(format: &str, tensors: &[(&str, &[usize], f32)]) -> Vec<u8> {
    let bytes: Vec<_> = tensors
        .iter()
        .map(|(_, shape, fill)| fill.to_le_bytes().repeat(shape.iter().product()))
        .collect();
    let views = tensors.iter().zip(&bytes).map(|((name, shape, _), bytes)| {
        (*name, TensorView::new(Dtype::F32, shape.to_vec(), bytes).unwrap())
    });
    safetensors::serialize(views, Some([("format".into(), format.into())].into())).unwrap()
}

#[test]
fn the_shipped_weights_beat_greedy() {
    let (learned, greedy) =
        (fresh_wins(400, 1.0, Dqn::default()), fresh_wins(400, 1.0, Policy::greedy()));
    assert!(learned > 1.2 * greedy, "{learned} against {greedy}");
}

#[test]
fn it_beats_greedy_on_worn_piles_and_plays_every_claw_but_a_spared_one() {
    let (learned, greedy) = (
        wins(1..5, 40, 1.0, &Dqn::default().into()),
        wins(1..5, 40, 1.0, &Policy::greedy().into()),
    );
    assert!(
        learned.iter().sum::<f64>() > greedy.iter().sum::<f64>(),
        "{learned:?} against {greedy:?}"
    );

    let mut three = Machine::new(Settings::new(108, 3)).unwrap();
    let mut player = AnyPolicy::from(Dqn::default()).without_claw(1);
    play(&mut three, &mut player, 10);
    assert_eq!([0, 1, 2].map(|claw| player.target(claw).is_some()), [true, false, true]);
    play(&mut three, &mut player, 1500);
    assert!(three.tries() >= 2);
}

#[test]
fn it_plays_odd_machines() {
    let mut empty = Machine::new(Settings::new(0, 1)).unwrap();
    play(&mut empty, &mut Dqn::default().into(), 1000);
    assert_eq!(empty.tries(), 0);

    let mut settings = Settings::new(5, 3);
    (settings.bins, settings.rules.widest_opening) = (1, 0.1);
    let mut crowded = Machine::new(settings).unwrap();
    play(&mut crowded, &mut Dqn::default().into(), 6000);
    assert!(crowded.tries() >= 3);
}

#[test]
fn it_goes_on_from_a_snapshot_at_any_moment_on_any_threads() {
    let straight = on_threads(1, || play(&mut machine(4, 1.0), &mut Dqn::default().into(), 2000));
    let (mut machine, mut player) = (machine(4, 1.0), AnyPolicy::from(Dqn::default()));
    for _ in 0..40 {
        on_threads(3, || play(&mut machine, &mut player, 50));
        let saved = Snapshot::from_bytes(&player.snapshot(&machine).to_bytes()).unwrap();
        (player, machine) = (AnyPolicy::from_snapshot(&saved).unwrap().unwrap(), saved.into());
    }
    assert_eq!(machine.hash(), straight);
}

#[test]
fn weights_from_elsewhere_are_read_or_refused_by_name() {
    const FORMAT: &str = "clawfin-claw-dqn-1";
    let shipped = include_bytes!("../../../crates/learn/weights/claw.safetensors");
    assert!(Weights::default().to_bytes() == shipped);

    let (weight, bias) =
        (("layers.0.weight", &[14, 254][..], 0.5), ("layers.0.bias", &[14][..], 0.0));
    let flat = Weights::from_bytes(&file(FORMAT, &[weight, bias])).unwrap();
    assert!(fresh_wins(40, 1.0, Dqn::new(flat)) < 0.5);

    let cases = [
        (shipped[..shipped.len() - 1].to_vec(), "not a whole safetensors file"),
        (Vec::new(), "not a whole safetensors file"),
        (Dqn::default().to_bytes(), "not the weights"),
        (file("pt", &[weight, bias]), "not for the claw"),
        (file("clawfin-claw-dqn-2", &[weight, bias]), "from a newer release"),
        (file(FORMAT, &[]), "`layers.0.bias` is missing"),
        (file(FORMAT, &[bias]), "`layers.0.weight` is missing"),
        (
            file(FORMAT, &[(weight.0, &[254, 14], 0.5), bias]),
            "is F32 [254, 14], but must be F32 [14, 254]",
        ),
        (file(FORMAT, &[weight, (bias.0, bias.1, f32::NAN)]), "`layers.0.bias` has NaN"),
    ];
    for (file, cause) in cases {
        let message = Weights::from_bytes(&file).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}
