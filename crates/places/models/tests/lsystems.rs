use glam::DVec3;
use landwright_core::Result;
use landwright_core::hash::Dice;
use landwright_models::lsystem::turtle::{Drawing, Turtle};
use landwright_models::lsystem::{Grammar, Spelling, Word};
use std::collections::BTreeSet;

fn grow(text: &str, steps: usize, seed: u64) -> Result<(Grammar, Word)> {
    let mut grammar = Grammar::new(Spelling::Letters);
    grammar.read("rules", text)?;
    let axiom = grammar.axiom(seed).unwrap_or_default();
    grammar.foresee(&axiom, steps)?;
    grammar.derive(axiom, steps, seed).map(|word| (grammar, word))
}

fn spelt(text: &str, steps: usize) -> String {
    let (grammar, word) = grow(text, steps, 1).unwrap();
    grammar.spell(&word)
}

fn drawn(text: &str, steps: usize, angle: f64) -> Drawing {
    let (grammar, word) = grow(text, steps, 1).unwrap();
    Turtle { angle, length: 1.0, width: 0.1, tropism: 0.0, drawing: "F" }.draw(&grammar, &word)
}

fn places(drawing: &Drawing) -> BTreeSet<[i32; 3]> {
    drawing
        .strokes
        .iter()
        .flat_map(|stroke| &stroke.knots)
        .map(|knot| knot.0.as_ivec3().to_array())
        .collect()
}

#[test]
fn algae_have_fibonacci_lengths() {
    let (mut length, mut next) = (1, 2);
    for steps in 0..24 {
        assert_eq!(spelt("A\nA -> AB\nB -> A", steps).len(), length);
        (length, next) = (next, length + next);
    }
}

#[test]
fn the_classic_curves_have_their_counts_and_ends() {
    let mut dragon_end = DVec3::Z;
    for steps in 0..7 {
        let koch = drawn("F\nF -> F+F--F+F", steps, 60.0);
        assert_eq!(koch.lines(), 1 << (2 * steps));
        assert!(koch.end.distance(f64::from(3u32.pow(steps as u32)) * DVec3::Z) < 1e-6);

        // Each fold multiplies the span by 1 + i.
        let dragon = drawn("FX\nX -> X+YF+\nY -> -FX-Y", steps, 90.0);
        assert_eq!((dragon.lines(), dragon.end), (1 << steps, dragon_end));
        dragon_end += DVec3::new(-dragon_end.z, 0.0, dragon_end.x);

        let (hilbert, side) =
            (drawn("L\nL -> +RF-LFL-FR+\nR -> -LF+RFR+FL-", steps, 90.0), 1 << steps);
        assert_eq!((hilbert.lines(), hilbert.end), (side * side - 1, (side - 1) as f64 * DVec3::Z));
        assert!(steps == 0 || places(&hilbert).len() == side * side);
    }
}

#[test]
fn the_turtle_fills_a_cube_with_hilberts_curve() {
    let rules = r"A
        A -> B-F+CFC+F-D&F^D-F+&&CFC+F+B//
        B -> A&F^CFB^F^D^^-F-D^|F^B|FC^F^A//
        C -> |D^|F^B-F+C^F^A&&FA&F^C+F+B^F^D//
        D -> |CFB-F+B|FA&F^A&&FB-F+B|FC//";
    let places = places(&drawn(rules, 3, 90.0));
    assert_eq!(places.len(), 512);
    assert!(places.iter().flatten().all(|at| at.abs() < 8));
}

#[test]
fn parameters_follow_conditions() {
    let rules = "ω : B(2)A(4,4)
        p1 : A(x,y) : y <= 3 → A(x ∗ 2, x + y)
        p2 : A(x,y) : y > 3 → B(x)A(x/y, 0)
        p3 : B(x) : x < 1 → C
        p4 : B(x) : x >= 1 → B(x − 1)";
    assert_eq!(spelt(rules, 3), "CB(2)A(4,3)");
    assert_eq!(
        spelt("#define R 2\naxiom: A(-R^2, 2^R^3, 7 % -4, 1 < 2 & !0, 0/0)", 0),
        "A(-4,256,-1,1,0)"
    );
}

#[test]
fn contexts_pass_over_branches_and_ignored_modules() {
    assert_eq!(spelt("baaa\nb < a -> b\nb -> a", 2), "aaba");
    assert_eq!(spelt("#ignore: +-\nb[+a]a[-a]a\nb < a -> b", 1), "b[+b]b[-a]a");
    assert_eq!(spelt("#ignore: +-\na[+a]a[-a]b\na > b -> b", 1), "a[+a]b[-a]b");
    assert_eq!(spelt("ABC[DE][SG[HI[JK]L]MNO]\nBC < S > G[H]M -> X", 1), "ABC[DE][XG[HI[JK]L]MNO]");
    assert_eq!(
        spelt("A(1)A(2,3)B(4)C(5)\nA(a)A(b,c) < B(d) > C(e) -> B(a,b,c,d,e)", 1),
        "A(1)A(2,3)B(1,2,3,4,5)C(5)"
    );
}

#[test]
fn chances_are_kept_in_either_notation() {
    for rules in ["A -> x : 0.2\nA -> y : 0.8", "A ->(1) x\nA ->(4) y"] {
        let word = spelt(&format!("{}\n{rules}", "A".repeat(10_000)), 1);
        assert!((1850..2150).contains(&word.matches('x').count()) && !word.contains('A'));
    }
}

#[test]
fn branches_polygons_and_cuts_are_drawn() {
    let drawing = drawn("F[+F%FF[F]]F{f+f+f}", 0, 90.0);
    assert_eq!((drawing.lines(), drawing.strokes.len(), drawing.polygons[0].0.len()), (3, 2, 4));
}

#[test]
fn rules_read_alike_however_they_are_saved() {
    let clean = "n=3, δ=20°\nX\nX -> F[+X]\n    F[-X]+X\nF -> FF";
    for saved in [
        clean.replace('\n', "\r\n"),
        clean.replace('\n', "\r"),
        clean.replace('\n', " /* a -> b */\n\n"),
        format!("\u{feff}# A weed\n{clean}\n"),
    ] {
        assert_eq!(spelt(&saved, 3), spelt(clean, 3));
    }
}

#[test]
fn an_explosion_is_refused() {
    for rules in ["A\nA -> AAAA", "A(1)\nA(x) : x > 0 -> A(x)A(x)A(x)A(x)"] {
        assert!(grow(rules, 60, 1).unwrap_err().to_string().contains("would make more than"));
    }
    let (grammar, axiom) = grow("A\nA -> AAAA", 0, 1).unwrap();
    assert!(grammar.foresee(&axiom, 11).is_ok() && grammar.foresee(&axiom, 12).is_err());
}

#[test]
fn a_bad_rule_is_shown_with_its_column() {
    for (rule, column) in [
        ("A -> F[+F", 7),
        ("A -> F]", 7),
        ("A(x) -> A(y)", 11),
        ("A(x) -> A(x +)", 14),
        ("AB -> A", 1),
        ("A AB", 1),
        ("A(x) : sine(x) -> B", 8),
        ("B -> C", 1),
    ] {
        let text = grow(&format!("A\nB -> A\n{rule}"), 1, 1).unwrap_err().to_string();
        assert!(text.contains(&format!("rules:3:{column}\n")), "{text}");
    }
}

#[test]
fn any_text_gives_a_word_or_an_error() {
    let parts = [
        "A", "B(x)", "A(1)", "->", "→", "\n", " ", "[", "]", "(", ")", ":", "<", ">", "*", "#",
        "define", "ignore", "x", "/*", "*/", "0.5", ",", "−", "F", "{", "}", "%", "n=", "ω:",
    ];
    let (mut dice, mut grown) = (Dice(1), 0);
    for _ in 0..30_000 {
        let text: String = (0..dice.below(12)).map(|_| parts[dice.below(parts.len())]).collect();
        if let Ok((grammar, word)) = grow(&text, 3, 1) {
            let drawing =
                Turtle { angle: 30.0, length: 1.0, width: 0.1, tropism: 0.2, drawing: "F" }
                    .draw(&grammar, &word);
            assert!(drawing.model(|_| 0).positions.iter().all(|at| at.is_finite()), "{text}");
            grown += 1;
        }
    }
    assert!(grown > 1000);
}
