//! Points in space: x to the right, y up, and z towards the viewer.

pub type Vector = [f64; 3];

/// Points that are nearer than this are one. Files give three decimals.
pub const CLOSE: f64 = 0.01;

pub fn along(point: Vector, way: Vector, far: f64) -> Vector {
    std::array::from_fn(|axis| point[axis] + way[axis] * far)
}

pub fn minus(a: Vector, b: Vector) -> Vector {
    along(a, b, -1.0)
}

pub fn times(way: Vector, factor: f64) -> Vector {
    way.map(|part| part * factor)
}

pub fn dot(a: Vector, b: Vector) -> f64 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

pub fn cross(a: Vector, b: Vector) -> Vector {
    [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]]
}

pub fn length(way: Vector) -> f64 {
    dot(way, way).sqrt()
}

pub fn unit(way: Vector) -> Vector {
    times(way, 1.0 / length(way).max(f64::MIN_POSITIVE))
}

pub fn middle(points: &[Vector]) -> Vector {
    points.iter().fold([0.0; 3], |sum, &point| along(sum, point, 1.0 / points.len() as f64))
}

/// At right angles to a polygon, and twice as long as its area.
pub fn area(polygon: &[Vector]) -> Vector {
    let edges = polygon.iter().zip(polygon.iter().cycle().skip(1));
    edges.fold([0.0; 3], |sum, (&from, &to)| along(sum, cross(from, to), 1.0))
}

/// Anticlockwise, as seen from the tip of a unit `axis` through the origin.
pub fn rotated(point: Vector, axis: Vector, angle: f64) -> Vector {
    let (sine, cosine) = angle.sin_cos();
    along(along(times(point, cosine), cross(axis, point), sine), axis, dot(axis, point) * (1.0 - cosine))
}

/// To the right and upwards on a plane that faces the way of `normal`.
pub fn bearings(normal: Vector) -> [Vector; 2] {
    let right =
        unit(cross(if normal[1].abs() > 1.0 - CLOSE { [0.0, 0.0, -normal[1]] } else { [0.0, 1.0, 0.0] }, normal));
    [right, cross(normal, right)]
}

/// The part of a convex polygon that lies beyond `depth` along `way`.
pub fn beyond(polygon: &[Vector], way: Vector, depth: f64) -> Vec<Vector> {
    let mut kept = Vec::new();
    for (&from, &to) in polygon.iter().zip(polygon.iter().cycle().skip(1)) {
        let [before, after] = [from, to].map(|point| dot(point, way) - depth);
        kept.extend((before > -CLOSE).then_some(from));
        if before.min(after) < -CLOSE && before.max(after) > CLOSE {
            kept.push(along(from, minus(to, from), before / (before - after)));
        }
    }
    kept
}
