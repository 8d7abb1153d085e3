use landwright_core::Rect;
use landwright_terrain::diamond_square::DiamondSquare;

fn method(roughness: f32, period: Option<[i64; 2]>) -> DiamondSquare {
    DiamondSquare { seed: 5, roughness, period }
}

#[test]
fn a_level_keeps_the_points_of_the_last() {
    let method = method(0.6, None);
    let coarse = method.points(3, Rect::spanning(-7..9, 2..11));
    let fine = method.points(4, Rect::spanning(-14..18, 4..22));
    assert!((0..9).all(|y| (0..16).all(|x| coarse.at(x, y) == fine.at(2 * x, 2 * y))));
}

#[test]
fn it_tiles_only_when_asked_to() {
    for period in [Some([2, 3]), None] {
        let points = |x, y| method(0.6, period).points(4, Rect { x, y, width: 40, height: 50 });
        assert_eq!(points(-3, 1) == points(32 - 3, 1 - 48), period.is_some());
    }
}

#[test]
fn roughness_sets_how_differences_grow_with_distance() {
    for roughness in [0.6, 0.75] {
        let heights = method(roughness, None).points(7, Rect::sized(600, 600));
        let spread = |step: usize| {
            let pairs = heights.values.iter().zip(&heights.values[600 * step..]);
            (pairs.map(|(a, b)| (a - b) * (a - b)).sum::<f32>() / (600 - step) as f32).sqrt()
        };
        let ratio = spread(8) / spread(16);
        assert!((ratio - roughness).abs() < 0.07, "{ratio} for {roughness}");
    }
}
