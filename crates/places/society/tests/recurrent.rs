use landwright_core::Cpu;
use landwright_core::hash::Dice;
use landwright_society::recurrent::Writer;
use std::collections::BTreeMap;

/// Each line ends with the letter that it began with, further back than a chain of three remembers.
fn lines(seed: u64, count: usize) -> String {
    let mut dice = Dice(seed);
    (0..count)
        .map(|_| ["a", "b", "c", "d"][dice.below(4)])
        .map(|mark| format!("{mark} is {mark}.\n"))
        .collect()
}

/// The bits for each letter that a chain of order 3 needs, smoothed as Witten and Bell (1991) do.
fn chain_surprise(known: &str, text: &str) -> f64 {
    let [known, text] = [known, text].map(|text| Vec::from_iter(text.chars()));
    let mut followers = BTreeMap::<&[char], BTreeMap<char, f64>>::new();
    for (at, order) in (3..known.len()).flat_map(|at| (0..=3).map(move |order| (at, order))) {
        *followers.entry(&known[at - order..at]).or_default().entry(known[at]).or_default() += 1.0;
    }
    let bits = |at: usize| {
        let seen = (0..=3).filter_map(|order| followers.get(&text[at - order..at]));
        -libm::log2(seen.fold(1.0 / 256.0, |lower, seen| {
            (seen.get(&text[at]).unwrap_or(&0.0) + seen.len() as f64 * lower)
                / (seen.values().sum::<f64>() + seen.len() as f64)
        }))
    };
    (3..text.len()).map(bits).sum::<f64>() / (text.len() - 3) as f64
}

#[test]
fn it_remembers_further_than_a_chain_and_alike_on_every_cpu() {
    let (known, unseen) = (lines(1, 400), lines(2, 100));
    let learnt = |cpu, reading| Writer::learn(&known, [24, reading], cpu, &|_| Ok(())).unwrap();
    assert!(learnt(Cpu::best(), 500_000).surprise(&unseen) < 0.8 * chain_surprise(&known, &unseen));
    let [best, scalar] = [Cpu::best(), Cpu::scalar()].map(|cpu| learnt(cpu, 5000));
    assert_eq!(best.surprise(&unseen).to_bits(), scalar.surprise(&unseen).to_bits());
}

#[test]
#[ignore = "it learns the megabyte of text that LANDWRIGHT_TEXT names, or else the manual"]
fn it_predicts_real_text_better_than_a_chain() {
    let manual = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../../../docs"))
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let mut files = std::env::var("LANDWRIGHT_TEXT")
        .map_or_else(|_| Vec::from_iter(manual), |path| vec![path.into()]);
    files.sort();
    let text =
        String::from_iter(files.iter().filter_map(|path| std::fs::read_to_string(path).ok()));
    // Every twentieth run of lines is held out.
    let lines = Vec::from_iter(text.split_inclusive('\n'));
    let part = |is_held: bool| {
        String::from_iter(
            lines
                .chunks(20)
                .enumerate()
                .filter(|(run, _)| (run % 20 == 7) == is_held)
                .map(|(_, run)| run.concat()),
        )
    };
    let (known, unseen) = (part(false), part(true));
    let writer = Writer::learn(&known, [160, 6_000_000], Cpu::best(), &|_| Ok(())).unwrap();
    let (ours, chain) = (writer.surprise(&unseen), chain_surprise(&known, &unseen));
    println!(
        "{} letters: {ours:.3} bits, and the chain {chain:.3}\n{}",
        known.len(),
        writer.write("The ", 300, 0.6, Dice(1))
    );
    assert!(ours < chain);
}
