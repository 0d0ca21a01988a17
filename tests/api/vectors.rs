//! The README's example, with each maths library's vector and no conversions or annotations.

use drove::{Agent, FormationShape, Level, Move, Steering, SteeringParams};

const PLAYER: u64 = u64::MAX;

/// `$new` makes a vector from its two ground coordinates, and `$advance` is `position + velocity * dt`.
macro_rules! readme {
    ($name:ident, $axes:literal, $new:expr, $advance:expr) => {
        #[test]
        fn $name() {
            let mut steering = Steering::new(SteeringParams::new(0.4, 4.0)).unwrap();
            let mut enemies: Vec<_> = (0..12).map(|i| $new(10.0 + i as f32, 0.0)).collect();
            let (player, dt, mut hits) = ($new(0.0, 0.0), 1.0 / 60.0, 0);
            for _ in 0..600 {
                let agents = (0..).zip(&enemies).map(|(id, &at)| Agent::new(id, at).chase(PLAYER));
                let agents = agents.chain([Agent::new(PLAYER, player).scripted()]);
                let moves: &[Move<_>] = steering.step(agents, dt).unwrap();
                for (enemy, step) in enemies.iter_mut().zip(moves) {
                    *enemy = $advance(*enemy, step.velocity, dt);
                    hits += u32::from(step.attack);
                }
            }
            for enemy in enemies {
                let enemy: [f32; $axes] = enemy.into();
                assert!(enemy.iter().map(|x| x * x).sum::<f32>().sqrt() < 2.5);
            }
            assert!(hits > 50, "{hits}");
        }
    };
}

fn with_operators<V: std::ops::Add<Output = V> + std::ops::Mul<f32, Output = V>>(
    at: V,
    velocity: V,
    dt: f32,
) -> V {
    at + velocity * dt
}

fn by_axis<V: drove::Vector<N>, const N: usize>(at: V, velocity: V, dt: f32) -> V {
    let (at, velocity): ([f32; N], [f32; N]) = (at.into(), velocity.into());
    V::from(std::array::from_fn(|axis| at[axis] + velocity[axis] * dt))
}

readme!(current_glam_in_2d, 2, glam::Vec2::new, with_operators);
readme!(current_glam_in_3d, 3, |x, z| glam::Vec3A::new(x, 0.0, z), with_operators);
readme!(old_glam_in_2d, 2, old_glam::Vec2::new, with_operators);
readme!(old_glam_in_3d, 3, |x, z| old_glam::Vec3::new(x, 0.0, z), with_operators);
readme!(nalgebra_in_2d, 2, nalgebra::Vector2::<f32>::new, with_operators);
readme!(nalgebra_in_3d, 3, |x: f32, z| nalgebra::Vector3::new(x, 0.0, z), with_operators);
readme!(mint_in_2d, 2, |x: f32, y| mint::Vector2 { x, y }, by_axis);
readme!(arrays_in_3d, 3, |x: f32, z| [x, 0.0, z], by_axis);
readme!(tuples_in_2d, 2, |x: f32, y: f32| (x, y), by_axis);

#[test]
fn a_list_of_points_may_be_lent_or_given() {
    macro_rules! check {
        ($new:expr) => {
            let points = vec![$new(0.0, 0.0), $new(4.0, 0.0), $new(0.0, 4.0)];
            let lent =
                (Level::new().add_polygon(&points).unwrap(), FormationShape::custom(&points));
            assert_eq!(Level::new().add_polygon(points.clone()), Ok(lent.0));
            assert_eq!(FormationShape::custom(points), lent.1);
        };
    }
    check!(glam::Vec2::new);
    check!(old_glam::Vec2::new);
    check!(nalgebra::Vector2::<f32>::new);
    check!(|x: f32, y| mint::Vector2 { x, y });
    check!(|x, y| [x, y]);
    check!(|x, y| (x, y));
}
